//! Jupyter notebooks. The code cells of one are a single program, and its outputs are left out of everything.

mod magics;
mod notebook;

use self::notebook::{Cell, Notebook};
use super::{files, host, loaded};
use crate::lang::{FileKinds, Language, python};
use crate::model::{FileFacts, Parse, RelPath, Span, Text, cell_pieces, cell_text};
use crate::syntax::lower::Addition;
use crate::syntax::regions::{Container, Program};

const PYTHON: &Language = host(python::LANGUAGES, "python");

pub(super) const JUPYTER: Language = loaded(
    "jupyter",
    // Plots are huge lines, and the cells between them are what people wrote.
    FileKinds { aliases: &["ipynb", "notebook"], can_be_minified: false, ..files(&["ipynb"], |_| "jupyter") },
    &Container::new(read),
    PYTHON,
);

fn read(text: &Text, _: &RelPath, addition: &dyn Addition) -> FileFacts {
    let source = text.as_str();
    let Notebook { cells, language, error } = Notebook::read(source);
    let is_python = language.is_none_or(|language| language.to_ascii_lowercase().contains("python"));
    let (mut program, mut read) = (Program::new(source), 0);
    error.inspect(|&at| program.mark_error(at));
    for Cell { span, .. } in cells.iter().filter(|cell| cell.is_code) {
        // Past an error, what seems to be an output may be code.
        if error.is_none() {
            program.mark_comment(read..span.start as usize);
        }
        read = span.end as usize;
        if is_python {
            translate(&mut program, *span, text.slice(*span));
        }
    }
    if error.is_none() && !cells.is_empty() {
        program.mark_comment(read..source.len());
    }
    let facts = program.facts(&PYTHON.syntax, text, addition);
    let parse = if is_python { facts.parse } else { Parse::PlainText };
    FileFacts { cells: cells.iter().map(|cell| cell.span).collect(), parse, ..facts }
}

fn translate(program: &mut Program, cell: Span, written: &str) {
    let start = cell.start as usize;
    // A bracket that one cell leaves open would swallow all the others.
    let Some(magics) = magics::find(&cell_text(written)) else { return program.mark_error(start) };
    program.mark_script(cell.range());
    // Offsets in the cell's text as the notebook shows it.
    let (mut magics, mut at) = (magics.into_iter().peekable(), 0);
    for (piece, escaped) in cell_pieces(written) {
        let (first, end) = (at, at + escaped.map_or(piece.len(), char::len_utf8));
        while at < end {
            let next = match magics.peek() {
                Some(magic) if magic.range.start <= at => {
                    program.glue(if magic.range.start == at { magic.stand_in } else { "" });
                    at = magic.range.end.min(end);
                    magics.next_if(|magic| magic.range.end <= end);
                    continue;
                }
                later => later.map_or(end, |magic| magic.range.start.min(end)),
            };
            let (from, to) = (start + piece.start + at - first, start + piece.start + next - first);
            match escaped {
                Some(character) => program.respell(from..start + piece.end, character.encode_utf8(&mut [0; 4])),
                None => program.copy(from..to),
            }
            at = next;
        }
    }
    program.glue("\n\n");
}

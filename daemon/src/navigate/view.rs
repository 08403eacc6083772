//! The views of a symbol or a file, as runs of whole lines. Costs and extracts both come from here, so they agree.

use std::str::FromStr;

use crate::model::{Lines, Symbol};
use crate::symbols::{LookupError, Target};
use crate::workspace::{Changed, Definition, File, Snapshot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Full,
    /// Without its own documentation.
    Code,
    Docs,
    Imports,
    ModuleDocs,
}

/// Consecutive lines of one file.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub file: File,
    pub lines: Lines,
}

impl View {
    pub fn as_str(self) -> &'static str {
        match self {
            View::Full => "full",
            View::Code => "code",
            View::Docs => "docs",
            View::Imports => "imports",
            View::ModuleDocs => "module-docs",
        }
    }

    /// Whether this shows code, which type hints could add to.
    pub fn shows_code(self) -> bool {
        matches!(self, View::Full | View::Code)
    }
}

impl FromStr for View {
    type Err = String;

    fn from_str(name: &str) -> Result<View, String> {
        let all = [View::Full, View::Code, View::Docs, View::Imports, View::ModuleDocs];
        let named = all.into_iter().find(|view| view.as_str() == name || name.is_empty());
        named.ok_or_else(|| format!("unknown view `{name}`; use {}", all.map(View::as_str).join(", ")))
    }
}

/// What a view shows of a target. It is never empty.
pub fn excerpts(snapshot: &Snapshot, target: &Target, view: View) -> Result<Vec<Excerpt>, LookupError> {
    let fragments = match target {
        Target::Group(group) => &group.fragments[..],
        Target::Occurrence(occurrence) => occurrence.definition.as_slice(),
        Target::File(_) => &[],
    };
    let excerpts = match (target, fragments.first()) {
        (Target::File(file), _) => of_file(snapshot, file, view)?,
        (_, Some(first)) if matches!(view, View::Imports | View::ModuleDocs) => {
            let message = format!("only a file has the view {}; ask for {}", view.as_str(), first.file.path);
            return Err(LookupError::new(message));
        }
        (_, Some(_)) => of_fragments(fragments, view),
        (_, None) => return Err(LookupError::new("this is a use of a name that ctxd cannot trace; try jump")),
    };
    match view {
        _ if !excerpts.is_empty() => Ok(excerpts),
        View::Docs | View::ModuleDocs => Err(LookupError::new("it has no documentation")),
        View::Imports => Err(LookupError::new("it has no imports")),
        View::Full | View::Code => Err(LookupError::new("it has no code")),
    }
}

pub(super) fn of_fragments(fragments: &[Definition], view: View) -> Vec<Excerpt> {
    let mut excerpts = Vec::new();
    for fragment in fragments {
        for lines in of_symbol(fragment.symbol(), view) {
            add(&mut excerpts, &fragment.file, lines);
        }
    }
    excerpts
}

fn of_symbol(symbol: &Symbol, view: View) -> Vec<Lines> {
    match view {
        View::Full => vec![symbol.lines],
        View::Code => without(symbol.lines, symbol.doc_lines.filter(|_| !symbol.docs_share_line)),
        View::Docs => symbol.doc_lines.into_iter().collect(),
        View::Imports | View::ModuleDocs => Vec::new(),
    }
}

pub(super) fn of_file(snapshot: &Snapshot, file: &File, view: View) -> Result<Vec<Excerpt>, Changed> {
    let (facts, text) = (snapshot.indexed_facts(file)?, snapshot.text(file)?);
    let whole = Lines { first: 1, last: file.line_count };
    let docs = facts.module_docs.map(|span| text.lines_of(span));
    let runs = match view {
        View::Full => without(whole, None),
        View::Code if !facts.cells.is_empty() => {
            facts.cells.iter().filter(|cell| !cell.is_empty()).map(|&cell| text.lines_of(cell)).collect()
        }
        View::Code => without(whole, docs),
        View::Docs | View::ModuleDocs => docs.into_iter().collect(),
        View::Imports => facts.import_spans.iter().map(|&span| text.lines_of(span)).collect(),
    };
    let mut excerpts = Vec::new();
    runs.into_iter().for_each(|lines| add(&mut excerpts, file, lines));
    Ok(excerpts)
}

fn without(all: Lines, hole: Option<Lines>) -> Vec<Lines> {
    let mut runs = match hole {
        Some(hole) => vec![Lines { last: hole.first - 1, ..all }, Lines { first: hole.last + 1, ..all }],
        None => vec![all],
    };
    runs.retain(|run| run.first <= run.last);
    runs
}

/// Lines that touch or overlap an earlier excerpt of the file extend it, so that a run is shown in one piece.
fn add(excerpts: &mut Vec<Excerpt>, file: &File, lines: Lines) {
    let touches = |earlier: &&mut Excerpt| {
        earlier.file.path == file.path && lines.first <= earlier.lines.last + 1 && earlier.lines.first <= lines.last + 1
    };
    // The primary fragment's runs, which are at most two, come first, and the others are in order.
    let primary_runs = excerpts.len().min(2);
    let (primary, others) = excerpts.split_at_mut(primary_runs);
    match others.last_mut().into_iter().chain(primary).find(touches) {
        Some(Excerpt { lines: earlier, .. }) => {
            *earlier = Lines { first: earlier.first.min(lines.first), last: earlier.last.max(lines.last) };
        }
        None => excerpts.push(Excerpt { file: file.clone(), lines }),
    }
}

//! Finds the cells in the JSON of a notebook. A parser of JSON would give their text, and not where it stands.

use crate::model::Span;

pub(super) struct Cell {
    /// From the inside of its first string to that of its last.
    pub span: Span,
    pub is_code: bool,
}

#[derive(Default)]
pub(super) struct Notebook<'a> {
    pub cells: Vec<Cell>,
    /// That of its kernel.
    pub language: Option<&'a str>,
    /// Where it first is no JSON, as at the marks of a merge conflict.
    pub error: Option<usize>,
}

/// Stands for an array in a path of keys.
const ITEM: &str = "[";

impl<'a> Notebook<'a> {
    pub fn read(source: &'a str) -> Notebook<'a> {
        let (bytes, mut notebook) = (source.as_bytes(), Notebook::default());
        // The key at which each open object is.
        let (mut path, mut at): (Vec<&str>, usize) = (Vec::new(), 0);
        while at < bytes.len() {
            match bytes[at] {
                b'{' => {
                    if in_cells(&path) == Some(&[]) {
                        notebook.cells.push(Cell { span: (at..at).into(), is_code: false });
                    }
                    path.push("");
                }
                b'[' => path.push(ITEM),
                b'}' | b']' if path.pop().is_some() => {}
                b'"' => {
                    let end = string_end(bytes, at + 1);
                    let is_key = source.get(end + 1..).is_some_and(|rest| rest.trim_start().starts_with(':'));
                    match path.last_mut() {
                        Some(key) if is_key => *key = &source[at + 1..end],
                        _ => notebook.value(&path, (at + 1..end).into(), &source[at + 1..end]),
                    }
                    at = end;
                }
                b'<' | b'=' | b'>' | b'}' | b']' => notebook.error = notebook.error.or(Some(at)),
                _ => {}
            }
            at += 1;
        }
        notebook.error = notebook.error.or((!path.is_empty()).then(|| source.len() - 1));
        notebook
    }

    fn value(&mut self, path: &[&str], span: Span, value: &'a str) {
        match (in_cells(path), self.cells.last_mut()) {
            (Some(["cell_type"]), Some(cell)) => cell.is_code = value == "code",
            (Some(["source" | "input"] | ["source" | "input", ITEM]), Some(cell)) => {
                cell.span = Span { start: if cell.span.is_empty() { span.start } else { cell.span.start }, ..span };
            }
            _ if matches!(path, ["metadata", "kernelspec", "language"] | ["metadata", "language_info", "name"]) => {
                self.language = Some(value);
            }
            _ => {}
        }
    }
}

/// The rest of a path that leads into the list of cells, which older notebooks keep in a worksheet.
fn in_cells<'p>(path: &'p [&'p str]) -> Option<&'p [&'p str]> {
    path.strip_prefix(&["worksheets", ITEM]).unwrap_or(path).strip_prefix(&["cells", ITEM])
}

/// The offset of the quote that ends a string, or else the end of the text.
fn string_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[at + found] == b'"' {
            return at + found;
        }
        at += found + 2;
    }
    bytes.len()
}

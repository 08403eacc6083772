//! Tells a change from a reformatting, and words the difference. Pure.

use std::fmt::Write;
use std::ops::Range;

use super::lines::{Hunk, diff, essence, line};
use super::place::Place;
use crate::model::{Span, clip};
use crate::syntax;

const CONTEXT_LINES: u32 = 2;
const MAX_DIFF_LINES: usize = 200;
const MAX_LINE_BYTES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difference {
    None,
    Layout,
    /// A comment counts, since it often holds the reason that is sought.
    Content,
}

pub(super) fn difference(before: &Place, after: &Place) -> Difference {
    if before.text() == after.text() && indentation(before) == indentation(after) {
        return Difference::None;
    }
    // That spares nearly every real change a parse.
    let is_reformatted = letters(before.text()).eq(letters(after.text())) && structure(before) == structure(after);
    if is_reformatted { Difference::Layout } else { Difference::Content }
}

/// Whether more has changed than the name and the layout.
pub(super) fn differs_beyond_name(before: &Place, after: &Place) -> bool {
    let nameless = |place: &Place| {
        let text = place.mark().map_or(place.text().to_owned(), |mark| place.text().replace(mark.name.as_str(), ""));
        String::from_iter(text.split_whitespace())
    };
    difference(before, after) == Difference::Content && nameless(before) != nameless(after)
}

fn indentation(place: &Place) -> &str {
    let text = &place.file.text;
    let lead = text.slice(Span { start: text.line_start(place.lines().first), end: place.span.start });
    if lead.trim().is_empty() { lead } else { "" }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| character.is_alphanumeric())
}

/// What two texts of the same letters must share to mean the same.
#[derive(PartialEq)]
enum Structure {
    Code(String),
    /// The digest of data leaves its indentation out, so this has the depth of each key too.
    Data(String, Vec<usize>),
    /// A component or a template has no one grammar, and formatters move the blanks, quotes and separators in it.
    Markup(String),
}

fn structure(place: &Place) -> Structure {
    let file = &place.file;
    let syntax = file.language.map(|language| &language.syntax);
    // In a notebook, the blanks are those of strings that hold code.
    if syntax.is_some_and(|syntax| syntax.container().is_some()) && file.facts().cells.is_empty() {
        return Structure::Markup(place.text().lines().map(essence).collect::<String>().replace([',', ';'], ""));
    }
    let digest = syntax::digest(syntax, &file.text, &[place.span]);
    if !file.language.is_some_and(|language| language.holds_data()) {
        return Structure::Code(digest);
    }
    let facts = file.facts();
    let keys = (0..).zip(&facts.symbols).filter(|(_, key)| place.span.encloses(key.name_span));
    let depth = |index| facts.chain(index).filter(|&outer| place.span.encloses(facts.symbol(outer).name_span)).count();
    Structure::Data(digest, keys.map(|(index, _)| depth(index)).collect())
}

/// In the unified format without its heading, with the line numbers of the two files.
pub(super) fn unified_diff(before: Option<&Place>, after: &Place) -> String {
    let (old, new) = (before.map(lines_of).unwrap_or_default(), lines_of(after));
    let (old_start, new_start) = (before.map_or(0, |place| place.range().start), after.range().start);
    let hunks = diff(old.iter().copied(), new.iter().copied());
    let mut rows: Vec<String> = Vec::new();
    for near in hunks.chunk_by(|a, b| b.after.start - a.after.end <= 2 * CONTEXT_LINES) {
        let (first, last) = (&near[0], &near[near.len() - 1]);
        let (above, below) =
            (first.after.start.min(CONTEXT_LINES), CONTEXT_LINES.min(new.len() as u32 - last.after.end));
        let side = |start: u32, from: u32, to: u32| {
            let count = to + below + above - from;
            format!("{},{count}", start + from - above + u32::from(count > 0))
        };
        let sides =
            (side(old_start, first.before.start, last.before.end), side(new_start, first.after.start, last.after.end));
        rows.push(format!("@@ -{} +{} @@", sides.0, sides.1));
        let mut write = |sign: char, lines: &[&str], range: Range<u32>| {
            rows.extend(range.map(|at| format!("{sign}{}", clip(lines[at as usize], MAX_LINE_BYTES))));
        };
        let mut unwritten = first.after.start - above;
        for Hunk { before, after } in near {
            write(' ', &new, unwritten..after.start);
            write('-', &old, before.clone());
            write('+', &new, after.clone());
            unwritten = after.end;
        }
        write(' ', &new, unwritten..unwritten + below);
    }
    let mut text = String::from_iter(rows.iter().take(MAX_DIFF_LINES).flat_map(|row| [row.as_str(), "\n"]));
    if rows.len() > MAX_DIFF_LINES {
        _ = writeln!(text, "… {} more lines; ask about fewer lines, or see `git show`", rows.len() - MAX_DIFF_LINES);
    }
    text
}

fn lines_of(place: &Place) -> Vec<&str> {
    place.range().filter(|_| !place.span.is_empty()).map(|index| line(&place.file.text, index)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::place::FileAtCommit;
    use crate::model::{RelPath, Text};

    fn place(path: &str, text: &str) -> Place {
        Place::of_file(&FileAtCommit::new(RelPath::parse(path).unwrap(), None, Text::new(text).into()))
    }

    #[track_caller]
    fn check(path: &str, before: &str, after: &str, expected: Difference) {
        assert_eq!(difference(&place(path, before), &place(path, after)), expected);
    }

    #[test]
    fn layout_is_no_change_unless_it_carries_meaning() {
        check("a.py", "f(a, 'b')\n", "f(\r\n    a,\r\n    \"b\",\r\n)\r\n", Difference::Layout);
        check("a.yaml", "a:\n  b: 1\n", "a:\n    b: 1\n", Difference::Layout);
        check("a.yaml", "a:\n  b: 1\n", "a:\nb: 1\n", Difference::Content);
        check("a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n", Difference::Content);
        check("A.vue", "<script>f(\"a\",b)</script>", "<script>\nf('a', b);\n</script>", Difference::Layout);
        check("a.py", "a < b\n", "a > b\n", Difference::Content);
        check("a.py", "f()\n", "# Why.\nf()\n", Difference::Content);
    }

    #[test]
    fn a_diff_has_the_lines_around_each_change() {
        let (before, after) = (place("a.txt", "a\nb\nc\nd\ne\n"), place("a.txt", "a\nb\nc\nx\ny\ne\n"));
        assert_eq!(unified_diff(Some(&before), &after), "@@ -2,4 +2,5 @@\n b\n c\n-d\n+x\n+y\n e\n");
        assert_eq!(unified_diff(None, &place("a.txt", "a\n")), "@@ -0,0 +1,1 @@\n+a\n");
    }
}

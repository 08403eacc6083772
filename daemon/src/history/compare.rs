//! Tells a change from a reformatting, and words the difference. Pure.

use std::fmt::Write;
use std::ops::Range;

use super::lines::{Hunk, diff, line};
use super::place::{Place, Shape};
use super::spelling;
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
    let is_reformatted = letters(before.text()).eq(letters(after.text()))
        && spelling::holes(before.text()) == spelling::holes(after.text())
        && depths(before) == depths(after)
        && structure(before) == structure(after)
        && has_same_literals_and_blocks(before, after);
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

/// How deeply those lines are indented for which nothing else tells what they belong to.
fn depths(place: &Place) -> Vec<usize> {
    let (text, lines) = (&place.file.text, place.range());
    let may_nest_by_indentation = place.file.language.is_none_or(|it| it.syntax.quirks.nests_by_indentation);
    match place.shape {
        Shape::Lines if may_nest_by_indentation => spelling::depths(text, 0, lines),
        Shape::Lines => spelling::depths(text, 0, lines.start..lines.start + 1),
        _ if may_nest_by_indentation => spelling::depths(text, lines.start, lines),
        _ => Vec::new(),
    }
}

/// The digest takes `"$a"` for `'$a'`, and cannot be made stricter, since memories hold it.
fn has_same_literals_and_blocks(before: &Place, after: &Place) -> bool {
    let details = |place: &Place| place.file.language?.syntax.details(&place.file.text, place.span);
    match (details(before), details(after)) {
        (None, None) => spelling::spaced_strings(before.text()) == spelling::spaced_strings(after.text()),
        (old, new) => old == new,
    }
}

/// What two texts of the same letters must share to mean the same.
#[derive(PartialEq)]
enum Structure {
    Code(String),
    /// The digest of data leaves its indentation out, so this has the depth of each key too.
    Data(String, Vec<usize>),
    /// A component or a template has no one grammar.
    Markup(String),
}

fn structure(place: &Place) -> Structure {
    let file = &place.file;
    let syntax = file.language.map(|language| &language.syntax);
    // In a notebook, the blanks are those of strings that hold code.
    if syntax.is_some_and(|syntax| syntax.container().is_some()) && file.facts().cells.is_empty() {
        return Structure::Markup(spelling::markup(place.text(), file.text.as_str()));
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

pub(super) fn lines_of(place: &Place) -> Vec<&str> {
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
        assert_eq!(difference(&place(path, before), &place(path, after)), expected, "{path}: {before} to {after}");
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
    fn in_markup_only_what_formatters_do_is_layout() {
        let script = |code: &str| format!("<script>\n{code}\n</script>\n");
        for (before, after) in [
            ("a.split(',')", "a.split(';')"),
            ("a.join(' ')", "a.join('')"),
            ("a === '1'", "a === 1"),
            ("f(a, -b)", "f(a -b)"),
            ("return a", "return\na"),
            ("f(`${a}`)", "f('${a}')"),
        ] {
            check("A.vue", &script(before), &script(after), Difference::Content);
            check("A.svelte", &script(before), &script(after), Difference::Content);
        }
        check("a.html", "<input value=\"a b\">", "<input value=\"ab\">", Difference::Content);
        check("a.html", "<b>a</b> b", "<b>a</b>b", Difference::Content);
        check("a.html", "<pre>a b</pre>", "<pre>a\nb</pre>", Difference::Content);
        check("a.html", "<p id='a'>It's b</p><hr>", "<p\n  id=\"a\"\n>\n  It's\n  b\n</p>\n<hr>", Difference::Layout);
    }

    #[test]
    fn quotes_count_where_they_change_the_string() {
        let requoted = |path, code: &str, expected| check(path, code, &code.replace('"', "'"), expected);
        requoted("a.php", r#"<?php f("$a");"#, Difference::Content);
        requoted("a.php", r#"<?php f("a\n");"#, Difference::Content);
        requoted("a.sh", r#"echo "$a""#, Difference::Content);
        requoted("a.sh", r#"echo "a\\b""#, Difference::Content);
        requoted("a.rb", r##"puts "#{a}""##, Difference::Content);
        requoted("a.rb", r#"puts "a\n""#, Difference::Content);
        requoted("a.ps1", r#"f "$a""#, Difference::Content);
        requoted("a.php", r#"<?php f("a", $b, "");"#, Difference::Layout);
        requoted("a.rb", r#"puts "a", """#, Difference::Layout);
        requoted("a.py", r#"f("$a\n", f"{a}", "")"#, Difference::Layout);
        requoted("a.js", r#"f("${a}\n", "")"#, Difference::Layout);
        check("a.py", r"f('it\'s')", r#"f("it's")"#, Difference::Layout);
        check("a.py", r#"f("a = 'b'")"#, r#"f('a = "b"')"#, Difference::Content);
    }

    #[test]
    fn blanks_count_in_a_literal_and_separators_around_a_hole() {
        check("a.js", "f(`a\n  b`)", "f(`a\nb`)", Difference::Content);
        check("a.js", "f(`a\n  b`)", "f(`a\r\n  b`);", Difference::Layout);
        check("a.js", "f(/a b/)", "f(/a  b/)", Difference::Content);
        check("a.yaml", "a: 'b c'", "a: 'b  c'", Difference::Content);
        check("a.py", "def f():\n  '''A\n  b'''", "def f():\n    \"\"\"A\n    b\"\"\"", Difference::Layout);
        check("a.js", "x = [a, , b]", "x = [a, b]", Difference::Content);
        check("a.js", "x = [a, , b]", "x = [, a, b]", Difference::Content);
        check("a.c", "void f(){for(;a;)g();}", "void f(){for(;;a)g();}", Difference::Content);
    }

    #[test]
    fn a_line_that_enters_a_block_has_changed() {
        let of_lines = |path: &str, before: &str, after: &str, lines: Range<u32>| {
            let [before, after] = [before, after].map(|it| Place::of_lines(&place(path, it).file, lines.clone()));
            difference(&before.unwrap(), &after.unwrap())
        };
        for path in ["a.py", "a.coffee"] {
            let outside = "if a:\n  b()\nc()\n";
            assert_eq!(of_lines(path, outside, "if a:\n  b()\n  c()\n", 2..3), Difference::Content);
            assert_eq!(of_lines(path, outside, "if a:\n  b()\n  c()\n", 1..3), Difference::Content);
            assert_eq!(of_lines(path, outside, "if a:\n    b()\nc()\n", 1..3), Difference::Layout);
        }
        assert_eq!(of_lines("a.js", "if (a) {}\nb()\n", "if (a) {\n  b()\n}\n", 1..2), Difference::Content);
        assert_eq!(of_lines("a.yaml", "a:\nb: 1\n", "a:\n  b: 1\n", 1..2), Difference::Content);
    }

    #[test]
    fn a_diff_has_the_lines_around_each_change() {
        let (before, after) = (place("a.txt", "a\nb\nc\nd\ne\n"), place("a.txt", "a\nb\nc\nx\ny\ne\n"));
        assert_eq!(unified_diff(Some(&before), &after), "@@ -2,4 +2,5 @@\n b\n c\n-d\n+x\n+y\n e\n");
        assert_eq!(unified_diff(None, &place("a.txt", "a\n")), "@@ -0,0 +1,1 @@\n+a\n");
    }
}

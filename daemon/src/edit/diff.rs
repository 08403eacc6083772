//! An edit in the unified format, which `git apply` reads. Pure.

use std::fmt::Write;
use std::ops::Range;

use gix::diff::blob::{Algorithm, Diff, Hunk, InternedInput};

use super::rewrite::RewrittenFile;
use crate::model::Text;

const CONTEXT_LINES: u32 = 3;

#[derive(Default)]
pub struct FileDiff {
    pub text: String,
    pub added_lines: u32,
    pub removed_lines: u32,
}

impl RewrittenFile {
    pub fn diff(&self) -> FileDiff {
        let (old, new) = (shown(&self.bytes.before, &self.old_text), shown(&self.bytes.after, &self.text));
        unified(self.file.path.as_str(), old, new)
    }
}

/// The text, with the byte order mark of a file in UTF-8.
fn shown<'a>(bytes: &'a [u8], text: &'a Text) -> &'a str {
    str::from_utf8(bytes).ok().filter(|saved| saved.ends_with(text.as_str())).unwrap_or(text.as_str())
}

fn unified(path: &str, old: &str, new: &str) -> FileDiff {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut input = InternedInput::<&str>::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let hunks: Vec<Hunk> = diff.hunks().collect();

    let mut text = format!("--- a/{path}\n+++ b/{path}\n");
    for near in hunks.chunk_by(|a, b| b.after.start - a.after.end <= 2 * CONTEXT_LINES) {
        let (first, last) = (&near[0], &near[near.len() - 1]);
        let (above, below) =
            (first.after.start.min(CONTEXT_LINES), CONTEXT_LINES.min(new.len() as u32 - last.after.end));
        let side = |from: u32, to: u32| {
            let count = to + below + above - from;
            format!("{},{count}", from - above + u32::from(count > 0))
        };
        _ = writeln!(
            text,
            "@@ -{} +{} @@",
            side(first.before.start, last.before.end),
            side(first.after.start, last.after.end)
        );
        let mut write = |sign: char, lines: &[&str], range: Range<u32>| {
            for line in &lines[range.start as usize..range.end as usize] {
                let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                _ = write!(text, "{sign}{line}{end}");
            }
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
    FileDiff { text, added_lines: diff.count_additions(), removed_lines: diff.count_removals() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_last_line_without_an_ending_is_marked() {
        let diff = unified("a.py", "1\n2\n3\n4\n5", "1\n2\n3\n4\n5\n6");
        let end = "\n\\ No newline at end of file\n";
        assert_eq!(diff.text, format!("--- a/a.py\n+++ b/a.py\n@@ -2,4 +2,5 @@\n 2\n 3\n 4\n-5{end}+5\n+6{end}"));
        assert_eq!((diff.added_lines, diff.removed_lines), (2, 1));
    }
}

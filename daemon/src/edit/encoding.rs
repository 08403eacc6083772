//! Makes replacements in a text, and saves the result as the file was saved: in its encoding, with its byte order
//! mark, its line endings and its final newline. Pure.

use super::plan::Replacement;
use crate::model::{Span, Text};

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16(fn(u16) -> [u8; 2]),
}

#[derive(Debug)]
pub(super) struct Spliced {
    pub bytes: Vec<u8>,
    /// For each replacement in order: its place in the old text, and that of its text in the new.
    pub places: Vec<(Span, Span)>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum SpliceError {
    #[error("it is neither UTF-8 nor UTF-16 with a byte order mark, so writing it would change other bytes too")]
    Undecoded,
    #[error("two edits cover line {0}; make them one")]
    Overlap(u32),
    #[error("an edit does not fit its text, which is a bug")]
    Misplaced,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Encoding {
        match bytes {
            [0xef, 0xbb, 0xbf, ..] => Encoding::Utf8WithMark,
            [0xff, 0xfe, ..] => Encoding::Utf16(u16::to_le_bytes),
            [0xfe, 0xff, ..] => Encoding::Utf16(u16::to_be_bytes),
            _ => Encoding::Utf8,
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Encoding::Utf8 => text.into(),
            Encoding::Utf8WithMark => ["\u{feff}", text].concat().into(),
            Encoding::Utf16(unit) => [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(unit).collect(),
        }
    }
}

/// `text` is what `bytes` decode to.
pub(super) fn splice(bytes: &[u8], text: &Text, replacements: &[Replacement]) -> Result<Spliced, SpliceError> {
    let (encoding, saved) = (Encoding::of(bytes), text.as_saved((0..text.as_str().len()).into()));
    if encoding.encode(&saved) != bytes {
        return Err(SpliceError::Undecoded);
    }
    let mut replacements = Vec::from_iter(replacements);
    replacements.sort_by_key(|it| it.span);
    replacements.dedup_by(|a, b| a == b && !a.span.is_empty());

    let lacks_final_newline = !saved.is_empty() && !text.as_str().ends_with('\n');
    let (mut new, mut places, mut copied) = (String::new(), Vec::new(), 0);
    for Replacement { span, text: given } in replacements {
        let old = saved.get(span.range()).ok_or(SpliceError::Misplaced)?;
        new += saved.get(copied..span.start as usize).ok_or(SpliceError::Overlap(text.line_of(span.start)))?;
        let ending = ending_at(text, &saved, *span);
        if lacks_final_newline && span.start as usize == saved.len() && !new.ends_with(['\n', '\r']) {
            new += ending;
        }
        let start = new.len();
        new += &with_endings(given, old, ending);
        places.push((*span, Span::from(start..new.len())));
        copied = span.end as usize;
    }
    new += &saved[copied..];
    if lacks_final_newline && copied == saved.len() {
        new.truncate(new.trim_end_matches(['\n', '\r']).len());
        let end = new.len() as u32;
        places.iter_mut().for_each(|(_, it)| *it = Span { start: it.start.min(end), end: it.end.min(end) });
    }
    Ok(Spliced { bytes: encoding.encode(&new), places })
}

/// What most of the lines of a span end in, the line before it included.
fn ending_at(text: &Text, saved: &str, span: Span) -> &'static str {
    const ENDINGS: [&str; 4] = ["\r\r\n", "\r\n", "\r", "\n"];
    let (lines, mut counts) = (text.lines_of(span), [0; ENDINGS.len()]);
    for line in (lines.first - 1).max(1)..=lines.last {
        let whole = &saved[..text.line_start(line + 1) as usize];
        if let Some(at) = ENDINGS.iter().position(|ending| whole.ends_with(ending)) {
            counts[at] += 1;
        }
    }
    // Of equals the last wins, which in a text without any is the line feed.
    ENDINGS.into_iter().zip(counts).max_by_key(|(_, count)| *count).map_or("\n", |(ending, _)| ending)
}

/// The lines that `new` begins and ends with as `old` does keep their endings, which counts where a file mixes them.
fn with_endings(new: &str, old: &str, ending: &str) -> String {
    fn content(line: &str) -> &str {
        line.strip_suffix('\n').map_or(line, |rest| rest.trim_end_matches('\r'))
    }
    let [new, old] = [new, old].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let is_same = |(a, b): &(&&str, &&str)| content(a) == content(b) && a.ends_with('\n') == b.ends_with('\n');
    let head = new.iter().zip(&old).take_while(is_same).count();
    let tail = new[head..].iter().rev().zip(old[head..].iter().rev()).take_while(is_same).count();
    let middle = new[head..new.len() - tail].iter();
    let middle = middle.flat_map(|line| [content(line), if line.ends_with('\n') { ending } else { "" }]);
    old[..head].iter().copied().chain(middle).chain(old[old.len() - tail..].iter().copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Lines, RelPath};

    /// Each edit replaces the lines from its first number up to its second.
    fn spliced(bytes: &[u8], edits: &[(u32, u32, &str)]) -> Result<Vec<u8>, SpliceError> {
        let text = crate::source::decode(&RelPath::parse("a.txt").unwrap(), bytes).unwrap().text;
        let replacement = |&(first, end, new): &(u32, u32, &str)| Replacement {
            span: text.span_of(Lines { first, last: end - 1 }),
            text: new.into(),
        };
        splice(bytes, &text, &Vec::from_iter(edits.iter().map(replacement))).map(|it| it.bytes)
    }

    #[test]
    fn a_file_stays_as_it_was_saved() {
        let encodings = [
            Encoding::Utf8,
            Encoding::Utf8WithMark,
            Encoding::Utf16(u16::to_le_bytes),
            Encoding::Utf16(u16::to_be_bytes),
        ];
        let cases = [
            ((2, 3, "é\r\n🦀\n"), "a\né\n🦀\nc"),
            ((3, 4, "x\ny\n"), "a\nb\nx\ny"),
            ((4, 4, "\nd\n"), "a\nb\nc\n\nd"),
            ((1, 1, "z\n"), "z\na\nb\nc"),
            ((3, 4, ""), "a\nb"),
        ];
        for (encoding, ending) in
            encodings.into_iter().flat_map(|it| ["\n", "\r\n", "\r", "\r\r\n"].map(|end| (it, end)))
        {
            for (last, (edit, expected)) in ["\n", ""].into_iter().flat_map(|last| cases.map(|case| (last, case))) {
                let saved = |text: &str| encoding.encode(&[text, last].concat().replace('\n', ending));
                assert_eq!(
                    spliced(&saved("a\nb\nc"), &[edit]).unwrap(),
                    saved(expected),
                    "{ending:?} {last:?} {edit:?}"
                );
            }
        }
    }

    #[test]
    fn lines_that_stay_keep_their_own_endings() {
        assert_eq!(spliced(b"a\nb\r\nc\r\nd\n", &[(1, 5, "a\nb\nx\nd\n")]).unwrap(), b"a\nb\r\nx\nd\n");
    }

    #[test]
    fn what_cannot_be_written_back_is_refused() {
        assert_eq!(spliced(b"caf\xe9\nb\n", &[(2, 3, "c\n")]), Err(SpliceError::Undecoded));
        assert_eq!(spliced(b"a\nb\nc\n", &[(1, 3, "x\n"), (2, 4, "y\n")]), Err(SpliceError::Overlap(2)));
    }
}

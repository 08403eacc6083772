//! Finds what IPython allows in a cell and Python does not: `%magics`, `!commands` and `help?`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::Words;

/// The magics that run the rest of their cell as Python.
const RUN_CELL: Words = &["time", "timeit", "capture", "prun", "debug", "memit", "px", "python", "python3"];

/// A part of a cell to hide from the parser.
pub(super) struct Magic {
    /// Never empty.
    pub range: Range<usize>,
    /// What keeps the statement around it whole.
    pub stand_in: &'static str,
}

/// In order. None if the cell ends inside a bracket or a string.
pub(super) fn find(cell: &str) -> Option<Vec<Magic>> {
    static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?x) ^ [\ \t]* (?:
              (?<timer> %(?:time|timeit|prun|memit) (?: [\ \t]+ -[nrps][\ \t]*\w+ | [\ \t]+ -[a-z] )* [\ \t]+ ) \S
            | (?: [\w.,\ ]+ = [\ \t]* )? (?<command> [%!].* )
            | (?<help> \?.* | [\w.*]+ \?\?? \s* $ | (?:pip|conda) \  install \  .* ) )";
        Regex::new(pattern).expect("a valid pattern")
    });
    if let Some(magic) = cell.trim_start().strip_prefix("%%")
        && !RUN_CELL.contains(&magic.split_whitespace().next().unwrap_or_default())
    {
        return Some(vec![Magic { range: 0..cell.len(), stand_in: "" }]);
    }
    let (mut magics, mut at) = (Vec::new(), 0);
    while at < cell.len() {
        let line = cell[at..].lines().next().unwrap_or_default();
        let found = MAGIC.captures(line);
        if let Some(timer) = found.as_ref().and_then(|found| found.name("timer")) {
            magics.push(Magic { range: at + timer.start()..at + timer.end(), stand_in: "" });
        } else if let Some(command) = found.and_then(|found| found.name("command").or(found.name("help"))) {
            let is_continued = |&(end, _): &(usize, &str)| cell[at..at + end].trim_end_matches('\r').ends_with('\\');
            let end = cell[at..].match_indices('\n').find(|it| !is_continued(it)).map_or(cell.len(), |it| at + it.0);
            magics.push(Magic { range: at + command.start()..end, stand_in: "__magic()" });
            at = end + 1;
            continue;
        }
        at = statement_end(cell, at)?;
    }
    Some(magics)
}

/// Where the line after the statement at `at` starts.
fn statement_end(cell: &str, mut at: usize) -> Option<usize> {
    let (bytes, mut depth, mut quote) = (cell.as_bytes(), 0usize, &b""[..]);
    while at < bytes.len() {
        match bytes[at..] {
            [b'\\', b'\r', b'\n', ..] => at += 2,
            [b'\\', ..] => at += 1,
            [b'\n', ..] if quote.len() < 3 && depth == 0 => return Some(at + 1),
            [b'\n', ..] if quote.len() < 3 => quote = b"",
            _ if !quote.is_empty() && bytes[at..].starts_with(quote) => at += std::mem::take(&mut quote).len() - 1,
            _ if !quote.is_empty() => {}
            [mark @ (b'"' | b'\''), ..] => {
                quote = &bytes[at..at + if bytes[at..].starts_with(&[mark; 3]) { 3 } else { 1 }];
                at += quote.len() - 1;
            }
            [b'#', ..] => at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len() - at) - 1,
            [b'(' | b'[' | b'{', ..] => depth += 1,
            [b')' | b']' | b'}', ..] => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    (depth == 0 && quote.len() < 3).then_some(bytes.len())
}

//! Places a symbol in an earlier version of its file without parsing that, where the changes near it cannot have
//! altered which lines are its own. Parsing costs many times what comparing lines does. Pure.

use std::ops::Range;

use super::lines::{Alignment, Hunk, is_blank, line, range_of, span_of, touches};
use crate::model::{Span, Text};
use crate::syntax::signature::is_word;

/// One column more is still the ` * ` of a comment above the symbol.
const MIN_BODY_INDENT: usize = 2;
const TAB_COLUMNS: usize = 4;

/// Where `span` began in `before`, if that has its lines and the filled line on either side just as `after` has them,
/// and each text has them once. This needs no comparison of all lines, and is the case for most commits.
pub(super) fn untouched_start(before: &Text, after: &Text, span: Span) -> Option<u32> {
    let range = range_of(after, span);
    let above = (0..range.start).rev().find(|&index| !is_blank(after, index));
    let below = (range.end..after.line_count()).find(|&index| !is_blank(after, index));
    let start = above.map_or(0, |index| after.line_start(index + 1));
    let end = after.line_start(below.map_or(u32::MAX, |index| index + 2));
    let finder = memchr::memmem::Finder::new(after.slice(Span { start, end }));
    let only_place = |text: &Text| {
        let bytes = text.as_str().as_bytes();
        finder
            .find(bytes)
            .filter(|at| bytes.get(at + 1..).and_then(|rest| finder.find(rest)).is_none())
            .map(|at| at as u32)
    };
    let found = only_place(after).and(only_place(before))?;
    let begins_alike = if above.is_some() { before.position_of(found).1 == 1 } else { found == 0 };
    let ends_alike = below.is_some() || (found + end - start) as usize == before.as_str().len();
    (begins_alike && ends_alike).then(|| found + span.start - start)
}

/// The earlier spans of a symbol and of its name. None if only a parser can tell.
pub(super) fn carried(alignment: &Alignment, span: Span, name: Span) -> Option<(Span, Span)> {
    let Alignment { before, after, hunks } = alignment;
    let (range, name_line) = (range_of(after, span), range_of(after, name).start);
    let above = (0..range.start).rev().take_while(|&index| is_blank(after, index)).count() as u32;
    let below = (range.end..after.line_count()).take_while(|&index| is_blank(after, index)).count() as u32;
    let reach = range.start - above..range.end + below;
    let body_indent = indent(line(after, name_line)) + MIN_BODY_INDENT;
    let is_deep = |text: &Text, lines: &Range<u32>, least: usize| {
        lines.clone().all(|index| is_blank(text, index) || indent(line(text, index)) >= least)
    };
    let is_harmless = |hunk: &Hunk| {
        let is_above = hunk.after.end <= range.start;
        let is_in_body = name_line < hunk.after.start && hunk.after.start < range.end && hunk.after.end <= reach.end;
        // Elsewhere only blank lines are deep enough.
        let least = if is_above || is_in_body { body_indent } else { usize::MAX };
        is_deep(before, &hunk.before, least) && is_deep(after, &hunk.after, least) || keeps_shape(alignment, hunk)
    };
    if !hunks.iter().filter(|hunk| hunk.after.start <= reach.end && reach.start <= hunk.after.end).all(is_harmless) {
        return None;
    }

    let earlier_line = |index: u32| Some(alignment.earlier(&(index..index + 1))).filter(|lines| lines.len() == 1);
    let moved = |offset: u32, index: u32| {
        let (old, column) = (earlier_line(index)?.start, offset - after.line_start(index + 1));
        let is_same = line(before, old).get(..column as usize)? == line(after, index).get(..column as usize)?;
        is_same.then(|| before.line_start(old + 1) + column)
    };
    let name_end = moved(name.end, name_line).filter(|&end| !before.as_str()[end as usize..].starts_with(is_word))?;
    let earlier = match hunks.iter().rfind(|hunk| touches(hunk, &range)) {
        None => Span { start: moved(span.start, range.start)?, end: moved(span.end, range.end - 1)? },
        // On a line that it shares, the change may be to another symbol.
        Some(_) if span_of(after, range.clone()) != Some(span) => return None,
        Some(last) => span_of(before, alignment.earlier(&(range.start..range.end.max(last.after.end))))?,
    };
    Some((earlier, Span { start: name_end - name.len(), end: name_end })).filter(|(span, name)| span.encloses(*name))
}

/// Whether each line replaced one that differs from it only in letters and digits.
fn keeps_shape(Alignment { before, after, .. }: &Alignment, hunk: &Hunk) -> bool {
    let shape = |text: &Text, index| line(text, index).replace(is_word, "");
    hunk.before.len() == hunk.after.len()
        && hunk
            .before
            .clone()
            .zip(hunk.after.clone())
            .all(|(old, new)| shape(before, old) == shape(after, new) && is_blank(before, old) == is_blank(after, new))
}

fn indent(line: &str) -> usize {
    line.chars().take_while(|it| it.is_whitespace()).map(|it| if it == '\t' { TAB_COLUMNS } else { 1 }).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::lines::exact_hunks;

    const NOW: &str = "def a():\n    one()\n\ndef total():\n    x = 1\n    return x\n\ndef b():\n    two()\n";
    const TOTAL: &str = "def total():\n    x = 1\n    return x";

    #[track_caller]
    fn check(from: &str, to: &str, expected: Option<&str>) {
        let (before, after) = (&Text::new(NOW.replace(from, to)), &Text::new(NOW));
        let span_of = |part: &str| Span::from(NOW.find(part).map(|at| at..at + part.len()).unwrap());
        let alignment = Alignment { before, after, hunks: exact_hunks(before, after) };
        let found = carried(&alignment, span_of(TOTAL), span_of("total"));
        assert_eq!(
            found.map(|(span, name)| (before.slice(span), before.slice(name))),
            expected.map(|it| (it, "total"))
        );
    }

    #[test]
    fn a_change_within_a_body_needs_no_parser() {
        check("one()", "one(1)\n    more()", Some(TOTAL));
        check("two()", "other(2)", Some(TOTAL));
        check("return x", "x += 1\n    return (x)", Some("def total():\n    x = 1\n    x += 1\n    return (x)"));
    }

    #[test]
    fn untouched_lines_are_found_as_text_unless_a_neighbour_has_changed() {
        let start = NOW.find(TOTAL).unwrap();
        let found =
            |before: &str| untouched_start(&Text::new(before), &Text::new(NOW), (start..start + TOTAL.len()).into());
        assert_eq!(found(&format!("#\n{NOW}")), Some(start as u32 + 2));
        assert_eq!(found(&NOW.replace("def b():\n", "")), None);
        assert_eq!(found(&NOW.repeat(2)), None);
    }

    #[test]
    fn a_change_that_may_move_its_ends_does() {
        check("def total", "@cached\ndef total", None);
        check("def total", "def totals", None);
        check("\ndef b():\n", "", None);
        check("    return x", "def c():\n    return x", None);
    }
}

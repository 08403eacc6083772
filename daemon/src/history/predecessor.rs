//! Finds what a symbol or some lines were in an earlier version of a file: their own, or one that they came from. Pure.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::carry::{carried, untouched_start};
use super::compare::{Difference, difference};
use super::likeness::Fingerprint;
use super::lines::{Alignment, exact_hunks, loose_hunks, range_of, span_of, touches};
use super::place::{FileAtCommit, Place, Shape};
use crate::model::{Parse, Span, Symbol, SymbolIndex, SymbolKind, Text};

/// How alike a symbol must be to one that it came from. That depends on what else speaks for it.
const SAME_NAME_IN_FILE: f32 = 0.3;
const SAME_NAME_ELSEWHERE: f32 = 0.5;
const OTHER_NAME_IN_FILE: f32 = 0.6;
const OTHER_NAME_ELSEWHERE: f32 = 0.7;
/// Code of fewer words and operators resembles much other code. It must be nearly the same and in the same place, or
/// else quite the same.
const SMALL_SIZE: usize = 16;
const SMALL_IN_PLACE: f32 = 0.8;
/// With fewer still, even that may be chance.
const TRIVIAL_SIZE: usize = 7;
/// Lines that are less like those that they replaced may have come from elsewhere.
const LINES_REWRITTEN: f32 = 0.3;

pub(super) struct Predecessor {
    pub place: Place,
    pub difference: Difference,
    /// From 0 to 1. It is only measured where there may be a better one.
    pub likeness: f32,
    pub relation: Relation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    /// It may have had another name or file.
    Same,
    /// It stood in another type or module, which is still there.
    OtherOwner,
    /// It is still there, with other code.
    Donor,
    /// Its whole file was copied, and the original has been deleted since.
    Original,
}

impl Predecessor {
    fn new(place: Place, now: &Place) -> Predecessor {
        Predecessor { difference: difference(&place, now), place, likeness: 1.0, relation: Relation::Same }
    }

    /// Whether another file may hold a better one.
    pub fn is_doubtful(&self) -> bool {
        self.likeness < LINES_REWRITTEN && matches!(self.place.shape, Shape::Lines)
    }
}

/// `old` is the version before that of `now`.
pub(super) fn in_own_file(now: &Place, old: &Rc<FileAtCommit>) -> Option<Predecessor> {
    let (before, after) = (&*old.text, &*now.file.text);
    match &now.shape {
        Shape::File => Some(Predecessor::new(Place::of_file(old), now)),
        _ if let Some(start) = untouched_start(before, after, now.span) => {
            Some(Predecessor::new(now.shifted(old, start), now))
        }
        Shape::Lines => lines_in_own_file(now, old, &Alignment { before, after, hunks: loose_hunks(before, after) }),
        Shape::Symbol(mark, name) => {
            let alignment = Alignment { before, after, hunks: exact_hunks(before, after) };
            let at = |span, name| Place { file: old.clone(), span, shape: Shape::Symbol(mark.clone(), name) };
            match carried(&alignment, now.span, *name) {
                Some((span, name)) => Some(Predecessor::new(at(span, name), now)),
                None => symbol_in_own_file(now, old, &alignment).or_else(|| {
                    let (span, name) = unparsed(now, *name, old, &alignment)?;
                    Some(Predecessor::new(at(span, name), now))
                }),
            }
        }
    }
}

/// `old` is an earlier version of another file, and `rest` what has become of that, if anything.
pub(super) fn in_other_file(now: &Place, old: &Rc<FileAtCommit>, rest: Option<&FileAtCommit>) -> Option<Predecessor> {
    match now.shape {
        Shape::File => None,
        Shape::Lines => {
            let nothing = Text::new("");
            let (before, after) = (&*old.text, rest.map_or(&nothing, |rest| &*rest.text));
            moved_lines(now, old, &Alignment { before, after, hunks: loose_hunks(before, after) })
        }
        Shape::Symbol(..) => SymbolSearch::new(now, old, rest, None)?.best(),
    }
}

fn lines_in_own_file(now: &Place, old: &Rc<FileAtCommit>, alignment: &Alignment) -> Option<Predecessor> {
    let in_place = Place::of_lines(old, alignment.earlier(&now.range())).map(|place| {
        let mut found = Predecessor::new(place, now);
        if found.difference == Difference::Content {
            // A formatter may have joined or split lines across an end of the range.
            let whole = alignment.with_whole_hunks(&now.range());
            let wider = Place::of_lines(old, whole.before).zip(Place::of_lines(&now.file, whole.after));
            if wider.is_some_and(|(before, after)| difference(&before, &after) == Difference::Layout) {
                found.difference = Difference::Layout;
            } else {
                found.likeness = Fingerprint::new(now.text()).share_in(&Fingerprint::new(found.place.text()));
            }
        }
        found
    });
    match in_place {
        Some(found) if !found.is_doubtful() => Some(found),
        in_place => moved_lines(now, old, alignment).or(in_place),
    }
}

fn moved_lines(now: &Place, old: &Rc<FileAtCommit>, alignment: &Alignment) -> Option<Predecessor> {
    let (lines, likeness) = alignment.removed_block(now.text())?;
    Some(Predecessor { likeness, ..Predecessor::new(Place::of_lines(old, lines)?, now) })
}

fn symbol_in_own_file(now: &Place, old: &Rc<FileAtCommit>, alignment: &Alignment) -> Option<Predecessor> {
    let (mark, facts) = (now.mark()?, old.facts());
    let same = (0..).zip(facts.own_symbols()).find(|(_, symbol)| symbol.identity == mark.identity);
    // Twins are told apart by their order alone, which a commit may change.
    let is_alone = |(_, own): &(SymbolIndex, &Symbol)| {
        facts.own_symbols().iter().filter(|it| it.name == own.name && it.parent == own.parent).count() == 1
    };
    let Some((index, _)) = same.filter(is_alone) else {
        return SymbolSearch::new(now, old, Some(&now.file), Some(alignment))?.best();
    };
    let found = Predecessor::new(Place::of_symbol(old, index), now);
    // A span that was carried along may differ from the parser's by a comment at its end.
    if found.difference == Difference::Content && !alignment.hunks.iter().any(|hunk| touches(hunk, &now.range())) {
        return Some(Predecessor::new(found.place, &Place::of_symbol(&now.file, now.parsed()?)));
    }
    Some(found)
}

/// Where a syntax error hides the symbol in either version, its lines are followed while they still have its name.
fn unparsed(now: &Place, name: Span, old: &FileAtCommit, alignment: &Alignment) -> Option<(Span, Span)> {
    if old.facts().parse == Parse::Complete && now.parsed().is_some() {
        return None;
    }
    let (before, after) = (alignment.before, alignment.after);
    let name_line = range_of(after, name);
    let header = span_of(before, alignment.earlier(&name_line))?;
    let is_kept = before.slice(header) == after.line(name_line.end).trim();
    let start = header.start as usize + before.slice(header).find(after.slice(name)).filter(|_| is_kept)?;
    let span = span_of(before, alignment.earlier(&now.range()))?;
    Some((span, (start..start + name.len() as usize).into()))
}

/// Looks among the symbols of an earlier file for the one whose code is now ours.
struct SymbolSearch<'a> {
    now: Place,
    print: Fingerprint,
    old: &'a Rc<FileAtCommit>,
    /// What has become of `old`.
    rest: Option<&'a FileAtCommit>,
    /// The symbols of `rest` that are new, but for ours.
    newcomers: Vec<SymbolIndex>,
    /// Set if `rest` is our own file: our index in it, and our old lines with the hunks that our ends lie in.
    own: Option<(SymbolIndex, Range<u32>)>,
}

impl<'a> SymbolSearch<'a> {
    fn new(
        now: &Place,
        old: &'a Rc<FileAtCommit>,
        rest: Option<&'a FileAtCommit>,
        alignment: Option<&Alignment>,
    ) -> Option<SymbolSearch<'a>> {
        let index = now.parsed()?;
        let now = Place::of_symbol(&now.file, index);
        let own = alignment.map(|alignment| (index, alignment.with_whole_hunks(&now.range()).before));
        let earlier: FxHashSet<u64> = old.facts().symbols.iter().map(|symbol| symbol.identity).collect();
        let symbols = (0..).zip(rest.map_or(&[][..], |rest| rest.facts().own_symbols()));
        let newcomers = symbols.filter(|(at, it)| !earlier.contains(&it.identity) && (own.is_none() || *at != index));
        let newcomers = newcomers.map(|(at, _)| at).collect();
        Some(SymbolSearch { print: fingerprint(&now.file, index), now, old, rest, newcomers, own })
    }

    fn best(&self) -> Option<Predecessor> {
        let mark = self.now.mark()?;
        let candidates = (0..).zip(self.old.facts().own_symbols()).filter(|(_, symbol)| {
            let sizes = (symbol.span.len(), self.now.span.len());
            let is_of_like_size = sizes.0.max(sizes.1) / 3 <= sizes.0.min(sizes.1);
            is_of_like_kind(symbol.kind, mark.kind) && (symbol.name == mark.name || is_of_like_size)
        });
        let mut likely: Vec<(bool, f32, SymbolIndex)> = Vec::new();
        for (index, symbol) in candidates {
            let is_namesake = symbol.name == mark.name && self.old.facts().qualified_name(index) == mark.qualified;
            let likeness = self.print.likeness(&fingerprint(self.old, index));
            if likeness >= self.least_likeness(symbol, is_namesake) {
                likely.push((is_namesake, likeness, index));
            }
        }
        // Of equals, the nearest: a list of like entries may have been given another owner.
        let start = self.own.as_ref().map_or(0, |(_, lines)| lines.start);
        let distance = |index| self.old.facts().symbol(index).lines.first.abs_diff(start + 1);
        likely.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then(distance(a.2).cmp(&distance(b.2))));
        likely.into_iter().find_map(|(is_namesake, likeness, index)| {
            let relation = self.relation(index, likeness, is_namesake)?;
            Some(Predecessor { likeness, relation, ..Predecessor::new(Place::of_symbol(self.old, index), &self.now) })
        })
    }

    fn least_likeness(&self, candidate: &Symbol, is_namesake: bool) -> f32 {
        let has_name = self.now.mark().is_some_and(|mark| mark.name == candidate.name);
        let is_in_place =
            |(_, lines): &(_, Range<u32>)| lines.start < candidate.lines.last && candidate.lines.first <= lines.end;
        match (self.own.as_ref(), self.print.size()) {
            (Some(_), _) if is_namesake => 0.0,
            (Some(_), _) if has_name => SAME_NAME_IN_FILE,
            (None, _) if has_name => SAME_NAME_ELSEWHERE,
            (Some(_), SMALL_SIZE..) => OTHER_NAME_IN_FILE,
            (None, SMALL_SIZE..) => OTHER_NAME_ELSEWHERE,
            (Some(own), _) if is_in_place(own) => SMALL_IN_PLACE,
            (_, TRIVIAL_SIZE..) => 1.0,
            _ => f32::INFINITY,
        }
    }

    /// None if another symbol has more of the candidate's code than ours has, so that ours is at most a copy.
    fn relation(&self, candidate: SymbolIndex, likeness: f32, is_namesake: bool) -> Option<Relation> {
        let Some(rest) = self.rest else { return Some(Relation::Same) };
        let (before, after) = (self.old.facts(), rest.facts());
        let (symbol, print) = (before.symbol(candidate), fingerprint(self.old, candidate));
        let is_ours = |index: SymbolIndex| self.own.as_ref().is_some_and(|(own, _)| *own == index);
        let qualified = before.qualified_name(candidate);
        let namesakes = (0..).zip(after.own_symbols()).filter(|(index, other)| {
            other.name == symbol.name
                && !is_ours(*index)
                && (other.identity == symbol.identity || after.qualified_name(*index) == qualified)
        });
        let held_by = |index: SymbolIndex| print.likeness(&fingerprint(rest, index));
        let kept = namesakes.map(|(index, _)| held_by(index)).max_by(f32::total_cmp);
        let is_own_namesake = is_namesake && self.own.is_some();
        let is_still_itself = self.now.mark().is_some_and(|mark| mark.identity == symbol.identity);
        if kept.is_some_and(|kept| kept > likeness || kept == likeness && !(is_own_namesake && is_still_itself)) {
            return None;
        }
        let mut rivals = self.newcomers.iter().filter(|&&index| is_of_like_kind(after.symbol(index).kind, symbol.kind));
        if !is_own_namesake && rivals.any(|&index| held_by(index) > likeness) {
            return None;
        }
        let owner = symbol.parent.map(|parent| before.symbol(parent).identity);
        let has_owner_still = owner.is_none_or(|owner| after.symbols.iter().any(|it| it.identity == owner));
        Some(match self.now.mark() {
            Some(mark) if mark.name != symbol.name && kept.is_some() => Relation::Donor,
            Some(mark) if mark.name == symbol.name && !is_namesake && has_owner_still && owner.is_some() => {
                Relation::OtherOwner
            }
            _ => Relation::Same,
        })
    }
}

fn fingerprint(file: &FileAtCommit, index: SymbolIndex) -> Fingerprint {
    let symbol = file.facts().symbol(index);
    Fingerprint::without(file.text.slice(symbol.span), &symbol.name)
}

/// A function may have been a method, and a class an interface.
fn is_of_like_kind(a: SymbolKind, b: SymbolKind) -> bool {
    a == b || [SymbolKind::is_callable, SymbolKind::is_type, SymbolKind::is_value].iter().any(|is| is(a) && is(b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::RelPath;

    const BODY: &str = "(items):\n    net = sum(item.price * item.count for item in items)\n    return net * 1.2\n";

    fn file(text: &str) -> Rc<FileAtCommit> {
        FileAtCommit::new(RelPath::parse("a.py").unwrap(), None, Text::new(text.replace("(..)", BODY)).into())
    }

    #[track_caller]
    fn check(before: &str, after: &str, name: &str, expected: Option<(&str, Difference)>) {
        let after = file(after);
        let index = (0..).find(|&index| after.facts().qualified_name(index) == name).unwrap();
        let found = in_own_file(&Place::of_symbol(&after, index), &file(before));
        assert_eq!(found.as_ref().map(|it| (it.place.mark().unwrap().qualified.as_str(), it.difference)), expected);
    }

    #[test]
    fn a_symbol_is_known_by_its_code_or_its_name() {
        check("def sum_up(..)", "def total(..)", "total", Some(("sum_up", Difference::Content)));
        check("def total(): pass\n", "def total(..)", "total", Some(("total", Difference::Content)));
        check(
            "def total(..)def a(): pass\n",
            "def a(): pass\ndef total(..)",
            "total",
            Some(("total", Difference::None)),
        );
        let wrapped = "def total(items):\n    return gross(items)\ndef gross(..)";
        check("def total(..)", wrapped, "gross", Some(("total", Difference::Content)));
    }

    #[test]
    fn a_copy_a_namesake_or_a_small_replacement_is_new() {
        check("def total(..)", "def total(..)def other(..)", "other", None);
        let class = |name| format!("class {name}:\n    def run(self):\n        return self.work()\n");
        check(&class("A"), &(class("B") + &class("A")), "B.run", None);
        check("def one(x):\n    return x + 1\n", "def two(x):\n    return x * 2\n", "two", None);
    }

    #[test]
    fn a_neighbour_on_the_same_line_is_left_out() {
        check("A = 1; B = 2\n", "A = 5; B = 2\n", "B", Some(("B", Difference::None)));
        check("A = 1; B = 2\n", "A = 1; B = 3\n", "A", Some(("A", Difference::None)));
    }
}

//! Fills in the constants of other files, so that `PREFIX + "/notes"` is a path.

use super::Code;
use crate::lang::Language;
use crate::model::uses::{ExprId, UNKNOWN};
use crate::model::wiring::{Piece, Spelling};
use crate::resolve::{Resolver, SymbolId, Unit};

/// Stands in a string for a part that is computed.
pub const HOLE: char = '\0';
/// How many constants may be made of each other.
const MAX_DEPTH: u32 = 4;
const MAX_SPELLED_BYTES: usize = 2_000;

/// What the constants of one file spell, by the offset of their names.
struct Constants(Vec<(u32, Spelling)>);

/// The string, with a [`HOLE`] for each part that is not known.
pub fn spelled(resolver: &mut Resolver, unit: &Unit, spelling: &Spelling) -> String {
    let mut text = String::new();
    spell(resolver, unit, spelling, MAX_DEPTH, &mut text);
    text
}

fn spell(resolver: &mut Resolver, unit: &Unit, spelling: &Spelling, depth: u32, out: &mut String) {
    for piece in &spelling.0 {
        match piece {
            Piece::Text(text) => out.push_str(text),
            &Piece::Value(expr) => {
                match constant(resolver, unit, expr).filter(|_| depth > 0 && out.len() < MAX_SPELLED_BYTES) {
                    Some(((home, _), value)) => spell(resolver, &resolver.unit(home), &value, depth - 1, out),
                    None if out.ends_with(HOLE) => {}
                    None => out.push(HOLE),
                }
            }
        }
    }
}

/// The one symbol that an expression is known to mean.
pub fn sole_symbol(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Option<SymbolId> {
    let meaning = (expr != UNKNOWN).then(|| resolver.resolve(unit, expr))?;
    let mut symbols = meaning.symbols();
    symbols.next().filter(|&first| symbols.all(|other| other == first))
}

fn constant(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Option<(SymbolId, Spelling)> {
    let id = sole_symbol(resolver, unit, expr).filter(|&id| resolver.symbol(id).kind.is_value())?;
    let (home, at) = (resolver.unit(id.0), resolver.symbol(id).name_span.start);
    let constants = resolver.files.memoize(home.file.path.as_str(), || {
        let read = |code: Code| {
            let values = home.facts.symbols.iter().filter(|symbol| symbol.kind.is_value()).map(|it| it.name_span.start);
            let spelled = values.filter_map(|at| Some((at, code.spelling(code.value_at(at)?))));
            // An empty string is mostly what a field holds until it is set.
            Vec::from_iter(spelled.filter(|(_, spelling)| !spelling.0.is_empty() && *spelling != Spelling::unknown()))
        };
        let mut all = with_code(resolver, &home, read).unwrap_or_default();
        all.sort_by_key(|(at, _)| *at);
        let bytes = all.len() * 2 * size_of::<(u32, Spelling, Piece)>();
        (Constants(all), bytes)
    });
    let found = constants.0.binary_search_by_key(&at, |(at, _)| *at).ok()?;
    Some((id, constants.0[found].1.clone()))
}

/// Parses a file once more, for what its facts leave out. Keep the result in a memo. None if it has no grammar.
pub fn with_code<T>(resolver: &Resolver, unit: &Unit, read: impl FnOnce(Code) -> T) -> Option<T> {
    let text = resolver.files.text(&unit.file.path)?;
    let grammar = Language::detect(&unit.file.path, &text)?.syntax.grammar()?;
    crate::syntax::with_tree(grammar, &text, |root| read(Code { root, facts: &unit.facts }))
}

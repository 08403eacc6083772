//! Fills in the constants and small functions of other files, so that `PREFIX + "/notes"` is a path.

mod definitions;
mod evaluator;

pub(in crate::frameworks) use definitions::Function;
pub use evaluator::{Evaluator, setting_key};

use super::{Code, strings_of};
use crate::lang::Language;
use crate::model::terms::{Named, Term};
use crate::model::uses::{ExprId, UNKNOWN};
use crate::model::wiring::{Piece, Spelling};
use crate::resolve::{Resolver, SymbolId, Unit};

/// Stands in a string for a part that is computed.
pub const HOLE: char = '\0';

/// The string, with a [`HOLE`] for each part that is not known.
pub fn spelled(resolver: &mut Resolver, unit: &Unit, spelling: &Spelling) -> String {
    let (mut text, hole) = (String::new(), |text: &mut String| text.extend((!text.ends_with(HOLE)).then_some(HOLE)));
    for piece in &spelling.0 {
        match piece {
            Piece::Text(literal) => text.push_str(literal),
            &Piece::Value(expr) => {
                let value = Evaluator::new(resolver).value(unit, &reference_term(unit, expr));
                match &strings_of(&value, &|_, text| hole(text))[..] {
                    [only] if text.ends_with(HOLE) => text.push_str(only.trim_start_matches(HOLE)),
                    [only] => text.push_str(only),
                    _ => hole(&mut text),
                }
            }
        }
    }
    text
}

/// The term of a name or a dotted name.
fn reference_term(unit: &Unit, expr: ExprId) -> Term {
    let chain =
        Vec::from_iter(unit.uses().receivers(expr).map_while(|it| Some((it, unit.uses().last_name(it)?))).take(8));
    let member =
        |of, &(expr, name): &(ExprId, &str)| Some(Named { expr, of, name: name.into(), ..Named::default() }.into());
    chain.iter().rev().fold(None, member).unwrap_or_default()
}

/// The one symbol that an expression is known to mean.
pub fn sole_symbol(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Option<SymbolId> {
    let meaning = (expr != UNKNOWN).then(|| resolver.resolve(unit, expr))?;
    let mut symbols = meaning.symbols();
    symbols.next().filter(|&first| symbols.all(|other| other == first))
}

/// Parses a file once more, for what its facts leave out. Keep the result in a memo. None if it has no grammar.
pub fn with_code<T>(resolver: &Resolver, unit: &Unit, read: impl FnOnce(Code) -> T) -> Option<T> {
    let text = resolver.files.text(&unit.file.path)?;
    let grammar = Language::detect(&unit.file.path, &text)?.syntax.grammar()?;
    crate::syntax::with_tree(grammar, &text, |root| read(Code { root, facts: &unit.facts }))
}

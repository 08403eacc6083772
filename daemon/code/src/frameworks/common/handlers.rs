//! The usual ways in which a route names what it runs.

use super::{Code, Found, Rule, unwrapped};
use crate::model::uses::UNKNOWN;
use crate::model::wiring::{Spelling, WiredLink};
use crate::model::{FileFacts, Span, SymbolIndex};
use crate::resolve::{Lookup, Resolver, SymbolId, Unit, Value, Want};
use crate::syntax::lower::Node;

/// Leads to the link's `symbol`, in its own file.
pub const OWN_SYMBOL: Rule = Rule { name: "own symbol", follow: own_symbol };
/// Leads to what the link's `expr` means. With a word, to that member of it.
pub const EXPRESSION: Rule = Rule { name: "expression", follow: expression };
/// Leads to the symbol whose path and index are the link's words.
const SETTLED_SYMBOL: Rule = Rule { name: "settled symbol", follow: settled_symbol };
pub(super) const HANDLER_RULES: &[Rule] = &[OWN_SYMBOL, SETTLED_SYMBOL, EXPRESSION];

/// For the function that a decorator stands on.
pub fn own_handler(facts: &FileFacts, symbol: SymbolIndex, at: Span) -> WiredLink {
    WiredLink { symbol: Some(symbol), ..WiredLink::new(OWN_SYMBOL.name, at, &facts.symbol(symbol).name) }
}

/// For an argument that names a function or defines one with a name. None for any other, such as a closure.
pub fn named_handler(code: Code, node: Node) -> Option<WiredLink> {
    let (node, expr) = (unwrapped(node), code.expr(node));
    if let Some(reference) = code.facts.uses.reference(expr) {
        let (at, name) = (code.facts.uses.span_of(reference), code.facts.uses.names.get(reference.name));
        return Some(WiredLink { expr, ..WiredLink::new(EXPRESSION.name, at, name) });
    }
    let name = node.field("name")?.span();
    let own = code.facts.symbol_at(name.start).filter(|&it| code.facts.symbol(it).name_span == name)?;
    Some(own_handler(code.facts, own, name))
}

/// For a method of the class that `class` names.
pub fn member_handler(code: Code, class: Node, member: &str, at: Span) -> WiredLink {
    WiredLink {
        expr: code.expr(class),
        words: vec![Spelling::of(member)],
        ..WiredLink::new(EXPRESSION.name, at, member)
    }
}

/// For a symbol of any file that was found while a route was settled. The route as declared needs a handler with the
/// same key, or the symbol will not know of it.
pub fn settled_handler(resolver: &Resolver, (home, symbol): SymbolId, at: Span, key: &str) -> WiredLink {
    let words = vec![Spelling::of(resolver.unit(home).file.path.as_str()), Spelling::of(&symbol.to_string())];
    WiredLink { words, ..WiredLink::new(SETTLED_SYMBOL.name, at, key) }
}

fn settled_symbol(resolver: &mut Resolver, _: &Unit, link: &WiredLink) -> Vec<Found> {
    let home = resolver.files.file(link.word(0)).map(|file| resolver.load(&file).id);
    Found::sure(resolver, home.zip(link.word(1).parse().ok()))
}

fn own_symbol(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    Found::sure(resolver, link.symbol.map(|symbol| (unit.id, symbol)))
}

fn expression(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    if link.expr == UNKNOWN {
        return Vec::new();
    }
    let meaning = resolver.resolve(unit, link.expr);
    let symbols = match link.word(0) {
        "" => meaning.symbols().collect(),
        member => members_named(resolver, unit, &meaning.value(), member),
    };
    Found::sure(resolver, symbols)
}

/// What an object has under a name, by its own class or an ancestor. A class stands for its objects.
pub fn members_named(resolver: &mut Resolver, from: &Unit, of: &Value, name: &str) -> Vec<SymbolId> {
    resolver.member(Lookup { from, name, want: Want::Callable }, of.plain()).symbols().collect()
}

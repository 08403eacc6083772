//! Messages that a framework hands to the methods which take their class as the first parameter, or name it in an
//! annotation.

use super::{CallSite, Code, Found, first_parameter, has_attribute, lineage, parts_of_name, sole_class};
use crate::model::uses::{Expr, UNKNOWN};
use crate::model::wiring::WiredLink;
use crate::model::{Evidence, Name, SymbolIndex};
use crate::resolve::{Resolver, SymbolId, Unit};

/// The key of every link that sends a message.
const MESSAGE_KEY: &str = "@message";

/// For a call that sends its first argument.
pub fn message_link(code: Code, call: CallSite, rule: &str) -> Option<WiredLink> {
    let expr = code.callee(call);
    let is_on_mock = call.receiver.is_some_and(|it| parts_of_name(it).1.text().to_ascii_lowercase().contains("mock"));
    let is_sending = expr != UNKNOWN && call.argument(0).is_some() && !is_on_mock;
    is_sending.then(|| WiredLink { expr, ..WiredLink::new(rule, call.name.span(), MESSAGE_KEY) })
}

/// The keys of a symbol, if messages go to the entry points of this rule.
pub fn message_keys(unit: &Unit, symbol: SymbolIndex, entry: &str) -> Vec<Name> {
    let takes_messages = unit.facts.wiring.entries.iter().any(|it| it.symbol == symbol && it.rule == entry);
    Vec::from_iter(takes_messages.then(|| MESSAGE_KEY.into()))
}

/// The entry points of a rule that take what a link sends. With `takes_heirs`, also those that take one of its ancestors.
pub fn message_handlers(
    resolver: &mut Resolver,
    unit: &Unit,
    link: &WiredLink,
    entry: &str,
    takes_heirs: bool,
) -> Vec<Found> {
    // A method of ours may do anything with it.
    if resolver.resolve(unit, link.expr).symbols().next().is_some() {
        return Vec::new();
    }
    let argument = unit.arguments_of(link.expr).and_then(|all| all.first().copied()).unwrap_or(UNKNOWN);
    let argument = if let Expr::Labelled { of, .. } = unit.uses().expr(argument) { of } else { argument };
    let message = resolver.value(unit, argument);
    let Some(class) = sole_class(&message).and_then(|class| resolver.symbol_of(class)) else { return Vec::new() };
    let mut handlers: Vec<SymbolId> = Vec::new();
    for taken in if takes_heirs { lineage(resolver, class) } else { vec![class] } {
        let name = resolver.symbol(taken).name.clone();
        for file in resolver.files_mentioning(unit.rules.family, &name).iter().filter(|it| unit.file.may_see(it)) {
            let home = resolver.load(file);
            for handler in home.facts.wiring.entries.iter().filter(|it| it.rule == entry).map(|it| (home.id, it.symbol))
            {
                let takes_it = match first_parameter(resolver, handler) {
                    Some(parameter) => sole_class(&parameter).and_then(|it| resolver.symbol_of(it)) == Some(taken),
                    None => has_attribute(resolver, handler, &[&name]),
                };
                handlers.extend(takes_it.then_some(handler));
            }
        }
    }
    // What a test sends may go to a stand-in.
    let lead = Evidence::Name { candidates: handlers.len() as u32 };
    let evidence = if unit.is_test(unit.facts.symbol_at(link.at.start)) { lead } else { Evidence::Scoped };
    handlers.into_iter().map(|handler| Found::new(resolver, handler, evidence)).collect()
}

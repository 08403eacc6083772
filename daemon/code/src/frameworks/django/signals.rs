//! The receivers of signals. A signal that the workspace defines uses its receivers, so a sender leads on to them.

use crate::frameworks::common::*;
use crate::frameworks::python::*;
use crate::model::SymbolIndex;
use crate::model::wiring::{EntryPoint, WiredLink, Wiring};
use crate::syntax::lower::Node;

pub const SIGNAL: Rule = Rule { name: "django signal", follow: EXPRESSION.follow };

pub fn read(code: Code, wiring: &mut Wiring) {
    let mut add = |symbol: SymbolIndex, signals: Vec<Node>| {
        wiring.entries.push(EntryPoint { symbol, rule: SIGNAL.name.into() });
        let link =
            |signal| WiredLink::new(SIGNAL.name, code.facts.symbol(symbol).name_span, parts_of_name(signal).1.text());
        wiring.links.extend(signals.into_iter().map(|it| WiredLink {
            expr: code.expr(it),
            is_reversed: true,
            ..link(it)
        }));
    };
    for (decorator, function) in code.attributes() {
        if imported_name(code, decorator, &["django.dispatch"]).as_deref() == Some("receiver") {
            add(function, decorator.argument_or(0, "signal").map(one_or_many).unwrap_or_default());
        }
    }
    for call in code.calls().filter(|call| call.is("connect")) {
        let signal =
            call.receiver.filter(|&it| code.imported(code.expr(it)).is_some_and(|path| path.contains("signals.")));
        let function = call.argument_or(0, "receiver").and_then(|it| code.binding(it)?.symbol);
        if let Some((signal, function)) = signal.zip(function).filter(|_| imports(&code.facts.uses, &["django"])) {
            add(function, vec![signal]);
        }
    }
}

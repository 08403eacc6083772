//! Management commands, and `call_command`, which runs one by the name of its file.

use crate::frameworks::common::*;
use crate::frameworks::python::*;
use crate::model::uses::{Expr, ScopeKind};
use crate::model::wiring::{EntryPoint, Spelling, WiredLink, Wiring};
use crate::model::{Evidence, Name, SymbolIndex};
use crate::resolve::layout::files_named;
use crate::resolve::{Resolver, SourceFile, Unit};

pub const CALL: Rule = Rule { name: "django call_command", follow };
const COMMAND: &str = "django command";
const KEY: &str = "@@command";

pub fn read(code: Code, wiring: &mut Wiring) {
    let (facts, is_imported) = (code.facts, imports(&code.facts.uses, &["django"]));
    for class in facts.uses.bindings_of("Command").iter().filter_map(|it| it.symbol) {
        let mut bases = facts.uses.references_in(facts.symbol(class).signature).map(|it| facts.uses.names.get(it.name));
        let mut handlers =
            ["handle", "handle_label", "handle_app_config"].iter().flat_map(|it| facts.uses.bindings_of(it));
        let handler = handlers.find_map(|it| it.symbol.filter(|&it| facts.symbol(it).parent == Some(class)));
        // The base may be the project's own. Other libraries' handlers take no `**options`.
        let takes_options = |handler| {
            let own = facts.uses.binding_at(facts.symbol(handler).name_span.start).map(|it| facts.uses.expr(it.value));
            let Some(Expr::Scope(scope)) = own else { return false };
            matches!(facts.uses.scope(scope).kind, ScopeKind::Function(signature) if signature.is_variadic)
        };
        if bases.any(|base| base.ends_with("Command")) && (is_imported || handler.is_some_and(takes_options)) {
            wiring.entries.push(EntryPoint { symbol: handler.unwrap_or(class), rule: COMMAND.into() });
        }
    }
    for call in code.calls().filter(|&call| imported_name(code, call, &["django"]).as_deref() == Some("call_command")) {
        let Some((written, name)) = call.argument(0).and_then(|it| Some((it, code.string(it)?))) else { continue };
        wiring
            .links
            .push(WiredLink { words: vec![Spelling::of(&name)], ..WiredLink::new(CALL.name, written.span(), KEY) });
    }
}

pub fn keys(unit: &Unit, symbol: SymbolIndex) -> Vec<Name> {
    let is_command = unit.facts.wiring.entries.iter().any(|it| it.symbol == symbol && it.rule == COMMAND);
    Vec::from_iter(is_command.then(|| KEY.into()))
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let mut files = files_named(resolver.files, &format!("{}.py", link.word(0)));
    files.retain(|file| file.path.folder().ends_with("management/commands") && unit.file.may_see(file));
    let evidence = if files.len() == 1 { Evidence::Scoped } else { Evidence::Name { candidates: files.len() as u32 } };
    let command = |file: &SourceFile| {
        let symbol = resolver.load(file).facts.wiring.entries.iter().find(|it| it.rule == COMMAND)?.symbol;
        Some(Found { path: file.path.clone(), symbol, evidence })
    };
    files.iter().filter_map(command).collect()
}

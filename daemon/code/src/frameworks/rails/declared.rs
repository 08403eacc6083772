//! The methods that Rails calls because of a declaration: callbacks, jobs, mailers, channels and tasks.

use super::{classes, public_methods};
use crate::frameworks::common::*;
use crate::model::uses::Expr;
use crate::model::wiring::{EntryPoint, Spelling, WiredLink, Wiring};
use crate::model::{EdgeKind, SymbolKind};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::Node;

/// Its words are the macro, the method, and the actions of `only` and of `except`, with a [`HOLE`] for what is not known.
pub const CALLBACK: Rule = Rule { name: "rails callback", follow: resolved };
pub const JOB: Rule = Rule { name: "rails job", follow: job };
pub const MAILER: Rule = Rule { name: "rails mailer", follow: resolved };

pub fn read(code: Code, wiring: &mut Wiring) {
    for call in code.calls() {
        let link = |rule: &Rule, name: Node, key| WiredLink {
            expr: code.expr(name),
            ..WiredLink::new(rule.name, name.span(), key)
        };
        match call.name.text() {
            "perform_later" | "perform_now" => wiring.links.push(link(&JOB, call.name, "perform")),
            "deliver_later" | "deliver_now" | "deliver" => {
                let mail = call.before().filter(|it| it.receiver.is_some_and(|it| it.text().contains("Mailer")));
                wiring.links.extend(mail.map(|mail| link(&MAILER, mail.name, mail.name.text())));
            }
            name if call.receiver.is_none() && is_callback(name) => {
                for method in call.unlabelled().filter(|it| it.kind() == "simple_symbol") {
                    let called = method.text().trim_start_matches(':');
                    let words = [name, called, &actions(code, call, "only"), &actions(code, call, "except")];
                    let (words, kind) = (words.map(Spelling::of).into(), EdgeKind::Reference);
                    wiring.links.push(WiredLink { words, kind, ..link(&CALLBACK, method, called) });
                }
            }
            _ => {}
        }
    }
    for (class, _, base) in classes(code) {
        let is_worker = class.inside("body").any(|it| it.text().starts_with("include Sidekiq::"));
        for (_, symbol) in public_methods(code, class) {
            let rule = match code.facts.symbol(symbol).name.as_str() {
                "perform" if is_worker => "sidekiq job",
                "perform" if base.ends_with("Job") || base == "ActiveJob::Base" => JOB.name,
                "process" if base.ends_with("Mailbox") || base == "ActionMailbox::Base" => "rails mailbox",
                _ if base.ends_with("Mailer") || base == "ActionMailer::Base" => MAILER.name,
                _ if base.ends_with("Cable::Channel") => "rails channel",
                _ => continue,
            };
            wiring.entries.push(EntryPoint { symbol, rule: rule.into() });
        }
    }
    // Ruby has no other blocks with names.
    let tasks = (0..).zip(&code.facts.symbols).filter(|(_, symbol)| symbol.kind == SymbolKind::Block);
    wiring.entries.extend(tasks.map(|(symbol, _)| EntryPoint { symbol, rule: "rake task".into() }));
}

fn is_callback(name: &str) -> bool {
    const EVENTS: &[&str] = &["action", "commit", "create", "destroy", "initialize", "save", "update", "validation"];
    let is_timed = name.split('_').any(|word| matches!(word, "before" | "after" | "around"));
    name == "validate" || is_timed && EVENTS.iter().any(|event| name.ends_with(event))
}

/// With spaces between them.
fn actions(code: Code, call: CallSite, key: &str) -> String {
    let Some(list) = call.option(key) else {
        return String::from_iter(call.unlabelled().any(|it| it.kind() == "hash_splat_argument").then_some(HOLE));
    };
    let list = code.assigned(list).unwrap_or(list);
    let list = CallSite::of(list).filter(|it| it.is("freeze")).and_then(|it| it.receiver).unwrap_or(list);
    let name = |item| code.string(item).map_or(HOLE.to_string(), |name| name.to_string());
    Vec::from_iter(one_or_many(list).into_iter().map(name)).join(" ") + " "
}

/// The call may be on the class or on one of its objects.
fn job(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let mut methods = resolved(resolver, unit, link);
    if let (true, Expr::Member { of, .. }) = (methods.is_empty(), unit.uses().expr(link.expr)) {
        let job = resolver.value(unit, of);
        let own = members_named(resolver, unit, &job, "perform");
        methods = Found::sure(resolver, own);
    }
    methods
}

/// What the language has found already, so that the edge names its rule.
fn resolved(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    (EXPRESSION.follow)(resolver, unit, &WiredLink { words: Vec::new(), ..link.clone() })
}

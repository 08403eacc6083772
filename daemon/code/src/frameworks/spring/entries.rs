//! The methods that Spring calls by itself, and the events that lead to listeners.

use super::annotations::Annotation;
use crate::frameworks::common::*;
use crate::model::Words;
use crate::model::wiring::{EntryPoint, Wiring};

pub const LISTENER: &str = "spring event listener";
pub const EVENT: Rule = Rule {
    name: "spring event",
    follow: |resolver, unit, link| message_handlers(resolver, unit, link, LISTENER, true),
};

#[rustfmt::skip]
const BY_ANNOTATION: &[(&str, Words)] = &[
    ("spring scheduled", &["Scheduled", "Schedules"]),
    (LISTENER, &["EventListener", "TransactionalEventListener", "ApplicationModuleListener"]),
    ("spring message listener", &["KafkaListener", "KafkaHandler", "RabbitListener", "RabbitHandler", "JmsListener",
        "SqsListener", "StreamListener", "PulsarListener", "MessageMapping", "SubscribeMapping", "ServiceActivator"]),
    ("spring graphql handler", &["QueryMapping", "MutationMapping", "SubscriptionMapping", "SchemaMapping"]),
    ("spring lifecycle", &["PostConstruct", "PreDestroy"]),
    ("spring exception handler", &["ExceptionHandler"]),
    ("spring bean factory", &["Bean"]),
    ("spring advice", &["Around", "Before", "After", "AfterReturning", "AfterThrowing"]),
    ("spring shell command", &["ShellMethod"]),
];

const BY_BASE: &[EntryByBase] = &[
    ("spring runner", &["CommandLineRunner", "ApplicationRunner"], &["run"]),
    (LISTENER, &["ApplicationListener"], &["onApplicationEvent"]),
    ("spring lifecycle", &["InitializingBean"], &["afterPropertiesSet"]),
    ("spring lifecycle", &["DisposableBean"], &["destroy"]),
];

pub fn read(code: Code, all: &[Annotation], wiring: &mut Wiring) {
    let (facts, uses) = (code.facts, &code.facts.uses);
    let is_advice = all.iter().any(|it| it.name.ends_with("ControllerAdvice"));
    for annotation in all.iter().filter(|it| it.is_on_symbol && facts.symbol(it.symbol).kind.is_callable()) {
        let rule = BY_ANNOTATION.iter().find(|(_, names)| names.contains(&annotation.name)).map(|(rule, _)| *rule);
        let advice =
            (is_advice && super::routes::BEFORE_HANDLERS.contains(&annotation.name)).then_some("spring advice");
        wiring.entries.extend(rule.or(advice).map(|rule| EntryPoint { symbol: annotation.symbol, rule: rule.into() }));
    }
    wiring.entries.extend(entries_by_base(facts, BY_BASE));
    wiring.entries.dedup();
    if uses.names.find("publishEvent").is_some() {
        wiring.links.extend(
            code.calls().filter(|it| it.is("publishEvent")).filter_map(|it| message_link(code, it, EVENT.name)),
        );
    }
}

//! The methods that Nest calls for a schedule, a queue, an event or a message.

use super::Decorators;
use crate::frameworks::common::Code;
use crate::model::wiring::EntryPoint;
use crate::model::{SymbolIndex, Words};

/// Decorators of methods, and what they make of them.
#[rustfmt::skip]
const ON_METHODS: &[(Words, &str)] = &[
    (&["Cron", "Interval", "Timeout"], "nest scheduled job"),
    (&["Process"], "nest processor"),
    (&["OnEvent", "OnWorkerEvent", "OnQueueEvent", "OnQueueActive", "OnQueueCompleted", "OnQueueFailed", "OnQueueError",
       "OnQueueProgress", "OnQueueStalled", "OnQueueDrained", "Saga"], "nest listener"),
    (&["MessagePattern", "EventPattern", "SubscribeMessage", "GrpcMethod", "GrpcStreamMethod"], "nest message handler"),
    (&["Query", "Mutation", "Subscription", "ResolveField", "ResolveReference"], "nest resolver"),
];
/// Decorators of classes, and the methods of those that are called.
#[rustfmt::skip]
const ON_CLASSES: &[(Words, Words, &str)] = &[
    (&["Processor"], &["process"], "nest processor"),
    (&["CommandHandler", "QueryHandler"], &["execute"], "nest message handler"),
    (&["EventsHandler"], &["handle"], "nest listener"),
    (&["Command", "SubCommand", "RootCommand"], &["run"], "nest command"),
    (&["Injectable"], &["canActivate"], "nest guard"),
    (&["Injectable"], &["intercept"], "nest interceptor"),
    (&["Catch"], &["catch"], "nest exception filter"),
    (&["WebSocketGateway"], &["afterInit", "handleConnection", "handleDisconnect"], "nest listener"),
    (&["Module"], &["configure"], "nest lifecycle hook"),
];
const HOOKS: Words = &[
    "onModuleInit",
    "onApplicationBootstrap",
    "onModuleDestroy",
    "beforeApplicationShutdown",
    "onApplicationShutdown",
];

pub fn entry_point(code: Code, all: &Decorators, class: SymbolIndex, symbol: SymbolIndex) -> Option<EntryPoint> {
    let method = Some(code.facts.symbol(symbol)).filter(|it| it.kind.is_callable())?;
    // `Query` of the common package stands on a parameter.
    let own = || all.on(symbol).iter().filter(|it| it.package != "common");
    let by_own = ON_METHODS.iter().find(|(names, _)| own().any(|it| names.contains(&it.name.as_str())));
    let by_class = ON_CLASSES.iter().find(|(names, methods, _)| {
        methods.contains(&method.name.as_str()) && all.on(class).iter().any(|it| names.contains(&it.name.as_str()))
    });
    let is_hook = HOOKS.contains(&method.name.as_str()) && !all.on(class).is_empty();
    let rule = by_own.map(|it| it.1).or(by_class.map(|it| it.2)).or(is_hook.then_some("nest lifecycle hook"))?;
    Some(EntryPoint { symbol, rule: rule.into() })
}

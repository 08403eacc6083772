//! The methods that the host calls by itself, and the requests and notifications that MediatR hands to their handlers.

use crate::frameworks::common::*;
use crate::model::wiring::Wiring;

pub const ENTRIES: Framework = Framework {
    name: "asp.net entry points",
    languages: &["csharp"],
    marks: &[
        "BackgroundService",
        "IHostedService",
        "IHostedLifecycleService",
        "IRequestHandler<",
        "INotificationHandler<",
        "IPipelineBehavior<",
        "IConsumer<",
        "IMiddleware",
        "IHealthCheck",
        "IMediator",
        "Mediator.",
        "ISender",
        "IPublisher",
    ],
    read,
    rules: &[MESSAGE],
    keys: |unit, symbol| message_keys(unit, symbol, HANDLER),
    ..Framework::NONE
};

const HANDLER: &str = "mediatr handler";
const MESSAGE: Rule = Rule {
    name: "mediatr message",
    follow: |resolver, unit, link| message_handlers(resolver, unit, link, HANDLER, false),
};

#[rustfmt::skip]
const BY_BASE: &[EntryByBase] = &[
    ("hosted service", &["BackgroundService", "IHostedService", "IHostedLifecycleService"], &["ExecuteAsync",
        "StartAsync", "StopAsync", "StartingAsync", "StartedAsync", "StoppingAsync", "StoppedAsync"]),
    (HANDLER, &["IRequestHandler", "INotificationHandler"], &["Handle"]),
    ("mediatr behavior", &["IPipelineBehavior"], &["Handle"]),
    ("masstransit consumer", &["IConsumer"], &["Consume"]),
    ("asp.net middleware", &["IMiddleware"], &["InvokeAsync"]),
    ("asp.net health check", &["IHealthCheck"], &["CheckHealthAsync"]),
];

fn read(code: Code, wiring: &mut Wiring) {
    wiring.entries.extend(entries_by_base(code.facts, BY_BASE));
    let sends = code.calls().filter(|call| call.receiver.is_some() && (call.is("Send") || call.is("Publish")));
    wiring.links.extend(sends.filter_map(|call| message_link(code, call, MESSAGE.name)));
}

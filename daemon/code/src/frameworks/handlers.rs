//! The attributes by which frameworks learn of the functions that they call.

/// The last names of attributes that hand a function to a framework, which then calls it.
#[rustfmt::skip]
const REGISTERING: &[&str] = &[
    "route", "get", "post", "put", "patch", "delete", "websocket", "middleware", "errorhandler", "exception_handler",
    "before_request", "after_request", "api_view", "action", "command", "group", "callback", "task",
    "register", "on", "on_event", "hookimpl", "fixture", "filter", "tool",
    "bean", "scheduled", "postconstruct", "predestroy", "exceptionhandler", "modelattribute", "initbinder", "subscribe",
];

/// Whether an attribute of this name registers a handler: `route` of `@app.route`, `GetMapping`, `HttpPost`.
pub fn registers_handler(attribute: &str) -> bool {
    REGISTERING.iter().any(|name| name.eq_ignore_ascii_case(attribute))
        || attribute.starts_with("Http")
        || ["Mapping", "Listener"].iter().any(|ending| attribute.ends_with(ending))
}

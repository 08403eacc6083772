//! Reads the term of a call as a request: whose it is, and which of its parts are the method, the address and the base.
//! The term may be as one file shows it, or worked out across files.

use super::catalog::{Client, Family};
use crate::frameworks::common::{METHODS, has_word_among};
use crate::model::Words;
use crate::model::terms::{Entry, Named, Term, entry_among};

/// What follows the verb in the names of functions such as `postJson` and `getForEntity`.
#[rustfmt::skip]
const VERB_ENDINGS: Words = &[
    "", "json", "_json", "form", "_form", "async", "asjsonasync", "fromjsonasync", "stringasync", "streamasync",
    "bytearrayasync", "forobject", "forentity", "forlocation", "forheaders",
];
/// The calls of a builder that give it its address.
pub const ADDRESS_SETTERS: Words = &["uri", "url"];
pub const ADDRESS_LABELS: Words = &["url", "uri", "path", "endpoint", "resource_path", "requestUri"];
pub const METHOD_LABELS: Words = &["method", "httpMethod", "type", "verb", "_method"];
pub const BASE_LABELS: Words = &["baseURL", "baseUrl", "base_url", "base_uri", "prefixUrl", "prefix", "basePath"];
/// What a client that nothing else shows calls its function for any method.
#[rustfmt::skip]
const GENERAL_SENDERS: Words = &[
    "request", "Request", "fetch", "call", "open", "json", "generic", "inject", "process", "exchange", "send", "visit",
];
/// Words in the name of an object that say that it is a client, anywhere or in a test.
const CLIENT_WORDS: Words =
    &["client", "api", "http", "axios", "ajax", "request", "requests", "rest", "backend", "fetcher"];
const TEST_CLIENT_WORDS: Words =
    &["agent", "app", "server", "session", "browser", "driver", "tester", "testapp", "testclient"];
/// Words in the name of a function that say that it sends a request.
const SENDER_WORDS: Words = &["fetch", "fetcher", "request", "api", "http", "ajax", "swr"];
/// Words that say that something with a `get` sends nothing: it serves, mocks, stores or checks.
#[rustfmt::skip]
const OTHER_WORDS: Words = &[
    "serve", "express", "router", "route", "routes", "hono", "koa", "fastapi", "flask", "blueprint", "group", "mux", "mock", "mocks",
    "mocker", "nock", "msw", "stub", "intercept", "responses", "respx", "factory", "rf", "cache", "map", "dict", "redis",
    "storage", "headers", "cookies", "params", "expect", "assert",
];
/// Calls that give a part of a request or a response, which may have a `get` too.
const ACCESSORS: Words = &["json", "headers", "getHeaders", "cookies", "extensions", "extract", "then", "getBody"];
const MAX_CHAIN: usize = 24;

/// A request as its call shows it.
#[derive(Clone, PartialEq)]
pub(in crate::frameworks) struct Shape {
    /// [`Term::NOTHING`] never stands in it: a method that is left out is the usual one.
    pub method: Term,
    pub address: Term,
}

/// The method that a function is named after, in lower case.
pub fn verb(name: &str) -> Option<&'static str> {
    let name = name.trim_start_matches('$');
    let is_named = |method: &&str| {
        let Some((start, ending)) = name.split_at_checked(method.len()) else { return false };
        start.eq_ignore_ascii_case(method) && VERB_ENDINGS.iter().any(|it| it.eq_ignore_ascii_case(ending))
    };
    METHODS.iter().copied().find(is_named).or((name == "del").then_some("delete"))
}

/// The method that a term spells: `"POST"`, `:post`, `HttpMethod.Post`, `http.MethodPost`.
pub fn method_in(term: &Term) -> Option<&'static str> {
    let name = match term {
        Term::Text(text) => text.as_str(),
        Term::Named(named) if named.arguments.is_none() && named.name.starts_with(char::is_uppercase) => {
            named.name.trim_start_matches("Method").trim_start_matches("METHOD_")
        }
        _ => return None,
    };
    METHODS.iter().copied().find(|method| method.eq_ignore_ascii_case(name))
}

fn is_method(term: &Term) -> bool {
    term.alternatives().iter().any(|it| method_in(it).is_some())
}

/// Whether any text in a string has a slash.
pub fn has_path(term: &Term) -> bool {
    match term {
        Term::Text(text) => text.contains('/') && !text.contains([' ', '\n', '<', '"']) || text.starts_with('/'),
        Term::Join(parts) | Term::Either(parts) => parts.iter().any(has_path),
        Term::Named(named) => named.arguments.is_some() && named.inner().any(has_path),
        Term::Unknown | Term::Entries(_) => false,
    }
}

pub fn is_sender_name(name: &str) -> bool {
    // `apiUrl` only builds an address.
    let builds =
        || ["Url", "URL", "_url", "Path", "_path"].iter().any(|it| name.ends_with(it)) && !name.starts_with("fetch");
    has_word_among(name, SENDER_WORDS) && !builds()
}

pub fn is_general_sender(name: &str) -> bool {
    GENERAL_SENDERS.contains(&name)
}

/// A call and those that made its receiver, outermost first. It ends with the first receiver that is no call, or before
/// one whose result is a response.
pub fn chain(call: &Named) -> Vec<&Named> {
    let mut all = vec![call];
    let mut next = 0;
    while let Some(&link) = all.get(next).filter(|_| all.len() < MAX_CHAIN) {
        let has_sent = |it: &Named| match it.unlabelled().next() {
            Some(_) => verb(&it.name).is_some() && !has_setter(it),
            None => it.arguments.is_some() && ACCESSORS.contains(&&*it.name),
        };
        let receivers = link.of.iter().filter(|_| link.arguments.is_some()).flat_map(Term::alternatives);
        all.extend(receivers.filter_map(Term::named).filter(|it| !has_sent(it)));
        next += 1;
    }
    all
}

fn setter_in(call: &Named) -> Option<&Term> {
    let links = std::iter::successors(Some(call), |link| link.of.as_ref()?.named());
    links
        .filter(|link| ADDRESS_SETTERS.contains(&&*link.name) && link.of.is_some())
        .find_map(|it| it.unlabelled().next())
}

fn has_setter(call: &Named) -> bool {
    setter_in(call).is_some()
}

/// Whether a dotted path is an origin. A plain word such as `fetch` has to be all of it.
fn ends_with(path: &str, origin: &str) -> bool {
    let Some((start, end)) = path.len().checked_sub(origin.len()).and_then(|at| path.split_at_checked(at)) else {
        return false;
    };
    // An inherited field may be known only by its name, which is mostly that of its type: `mockMvc`.
    let is_distinct =
        || origin.contains('.') || origin.matches(char::is_uppercase).nth(1).is_some() && origin != "HTTP";
    let may_be_member = || origin.contains('.') || origin.starts_with(char::is_uppercase);
    (end == origin || start.is_empty() && end.eq_ignore_ascii_case(origin) && is_distinct())
        && (matches!(start, "" | "window." | "globalThis." | "global.") || start.ends_with('.') && may_be_member())
}

impl Client {
    /// Whether a name is one of its origins.
    fn is(&self, link: &Named) -> bool {
        self.origins.iter().any(|origin| match origin.strip_prefix('.') {
            Some(member) => {
                link.name == member && (link.arguments.is_some() || !member.starts_with(char::is_uppercase))
            }
            None => ends_with(&link.origin, origin),
        })
    }

    /// Whether a call is of a function that one of its origins has.
    fn has(&self, link: &Named) -> bool {
        let owner = link.origin.rsplit_once('.').filter(|_| link.arguments.is_some());
        owner.is_some_and(|(owner, _)| self.origins.iter().any(|origin| ends_with(owner, origin)))
    }

    /// The usual method of a call that it sends a request with, which is empty if there is none.
    fn sends(&self, call: &Named, links: &[&Named]) -> Option<&'static str> {
        let is_called = self.is(call);
        if !is_called && !links.iter().enumerate().any(|(at, link)| at > 0 && self.is(link) || self.has(link)) {
            return None;
        }
        let is_verb = self.has_verbs && !self.is_reference() && (verb(&call.name).is_some() || has_setter(call));
        self.sender(&call.name).or(is_verb.then_some("")).or_else(|| self.sender("").filter(|_| is_called))
    }
}

/// The client that a call sends a request with, and that request.
pub fn known_request(family: Family, call: &Named) -> Option<(&'static Client, Shape)> {
    let links = chain(call);
    family.clients().find_map(|client| Some((client, Shape::of(call, client.sends(call, &links)?)?)))
}

/// What the names in a call say, where its client is not known.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    pub is_client: bool,
    /// So plainly that an address needs no slash.
    pub is_plain_client: bool,
    pub is_test_client: bool,
    /// It is a function of the code's own class or module.
    pub is_own: bool,
    pub is_something_else: bool,
}

impl Signs {
    /// `written` is the name of the receiver, which the term lacks if it is a variable with a value.
    pub fn of(call: &Named, written: &str) -> Signs {
        let links = chain(call);
        let names = Vec::from_iter(links[1..].iter().map(|link| link.name.as_str()).chain([written]));
        let has = |words: &[&str]| names.iter().any(|name| has_word_among(name, words));
        // A path of the application's own has the names of its folders in it.
        let is_other = |it: &&Named| !it.origin.starts_with(['.', '@', '~']) && has_word_among(&it.origin, OTHER_WORDS);
        let root = links.last().copied().filter(|root| root.of.is_none());
        Signs {
            is_client: has(CLIENT_WORDS),
            is_plain_client: has(&["client", "api", "http", "axios"]),
            is_test_client: has(TEST_CLIENT_WORDS),
            is_own: root.is_some_and(|root| root.arguments.is_some() && links.len() == 1 || is_self(&root.name)),
            is_something_else: has(OTHER_WORDS)
                || has_word_among(&call.name, OTHER_WORDS)
                || links.iter().any(is_other),
        }
    }
}

fn is_self(name: &str) -> bool {
    matches!(name, "this" | "$this" | "self")
}

impl Shape {
    /// None if the call has no address. `usual` is empty if the method is `GET` unless it is given.
    pub fn of(call: &Named, usual: &str) -> Option<Shape> {
        if let Some(address) = setter_in(call) {
            let links = std::iter::successors(Some(call), |link| link.of.as_ref()?.named());
            let method = |link: &Named| match link.name.as_str() {
                "method" => link.unlabelled().next().cloned(),
                name => verb(name).map(Term::text),
            };
            return Some(Shape {
                method: links.filter_map(method).next().unwrap_or(Term::text("get")),
                address: address.clone(),
            });
        }
        let (named, operands) = (verb(&call.name), Vec::from_iter(call.unlabelled().take(4)));
        let stated = operands.iter().position(|it| named.is_none() && is_method(it));
        let place = match stated {
            _ if named.is_some() => 0,
            _ if let Some(place) = operands.iter().position(|it| has_path(it)) => place,
            Some(method) if call.name != "exchange" => method + 1,
            // `request(method, url)`.
            _ => usize::from(
                operands.len() > 1
                    && operands[0].named().is_some_and(|it| has_word_among(&it.name, &["method", "verb"])),
            ),
        };
        let own = operands.get(place).copied();
        let (address, options) = match own.filter(|it| !matches!(it, Term::Entries(_))) {
            Some(address) if has_path(address) || option(call.entries(), &[], ADDRESS_LABELS).is_none() => {
                (address.clone(), &operands[place + 1..])
            }
            _ => (option(call.entries(), own.as_slice(), ADDRESS_LABELS)?, own.as_slice()),
        };
        let given = option(call.entries(), options, if named.is_some() { &["_method"] } else { METHOD_LABELS });
        let method = match (named, stated.map(|at| operands[at].clone()).or(given.clone().filter(is_method))) {
            (Some("post") | None, Some(method)) => method,
            (Some(named), _) => Term::text(named),
            _ if !usual.is_empty() => Term::text(usual),
            _ if place > 0 || is_open(call.entries(), options) => Term::Unknown,
            _ => Term::NOTHING,
        };
        let is_optional =
            method.alternatives().is_empty() || named.is_none() && options.iter().any(|it| may_lack_method(it));
        let usual = Term::text(if usual.is_empty() { "get" } else { usual });
        Some(Shape {
            method: if is_optional && stated.is_none() { Term::either([method, usual]) } else { method },
            address,
        })
    }
}

/// What a call has under one of some labels, among its arguments or in a map that is one of them.
fn option(arguments: &[Entry], maps: &[&Term], labels: &[&str]) -> Option<Term> {
    let is_stated = |entries: &[Entry], label: &str| entries.iter().any(|(own, _)| own == label);
    labels.iter().find_map(|&label| {
        let own = is_stated(arguments, label).then(|| entry_among(arguments, label));
        own.or_else(|| maps.iter().map(|map| map.entry(label)).find(|it| *it != Term::NOTHING && *it != Term::Unknown))
    })
}

/// Whether the options of a call may give a method that cannot be read.
fn is_open(arguments: &[Entry], options: &[&Term]) -> bool {
    entry_among(arguments, "method") != Term::NOTHING
        || options.first().is_some_and(|it| it.entry("method") != Term::NOTHING)
}

/// Whether options are one of several maps, of which one has no method.
fn may_lack_method(options: &Term) -> bool {
    let all = options.alternatives();
    all.len() > 1 && all.iter().any(|it| matches!(it, Term::Entries(_)) && it.entry("method") == Term::NOTHING)
}

/// The base that a call gives, or that its client was made with.
pub fn base_of(call: &Named) -> Option<Term> {
    chain(call).iter().enumerate().find_map(|(at, link)| {
        let maps = Vec::from_iter(link.unlabelled());
        let is_stated =
            |map: &&&Term, label: &str| matches!(map, Term::Entries(all) if all.iter().any(|(own, _)| own == label));
        let computed =
            || BASE_LABELS.iter().any(|label| maps.iter().any(|map| is_stated(&map, label))).then_some(Term::Unknown);
        let is_origin = |it: &Term| it.pieces()[0].literal().is_some_and(|text| text.contains("://"));
        let is_base = |it: &&&Term| is_origin(it) || has_word_among(&link.name, &["base", "root"]);
        let of_client =
            || option(link.entries(), &maps, &["url"]).or_else(|| maps.first().filter(is_base).map(|&it| it.clone()));
        let is_maker = at > 0 && !ADDRESS_SETTERS.contains(&&*link.name) && verb(&link.name).is_none();
        option(link.entries(), &maps, BASE_LABELS).or_else(computed).or_else(|| is_maker.then(of_client)?)
    })
}

/// Whether a call spells out a request as a map or with labels, as generated clients do: `{ method, url }`.
pub fn spelled_request(call: &Named) -> Option<Shape> {
    let maps = Vec::from_iter(call.unlabelled().take(3));
    let address = option(call.entries(), &maps, ADDRESS_LABELS).filter(has_path)?;
    let method =
        verb(&call.name).map(Term::text).or_else(|| option(call.entries(), &maps, METHOD_LABELS).filter(is_method))?;
    // The `url` in the body of `post("/links", { url })` is data.
    let is_first = verb(&call.name).is_none() || matches!(maps.first(), Some(Term::Entries(_)));
    is_first.then_some(Shape { method, address })
}

/// Whether a name or a call gives the address of a route by that route's name, which its own framework follows.
pub fn is_route_name(named: &Named) -> bool {
    let is_helper = named.name.ends_with("_path") || named.name.ends_with("_url");
    matches!(named.name.as_str(), "reverse" | "reverse_lazy" | "url_for" | "route" | "url_path_for")
        || is_helper && !is_origin_name(&named.name) && (named.arguments.is_some() || named.origin == named.name)
}

pub fn is_origin_name(name: &str) -> bool {
    has_word_among(name, &["base", "origin", "host", "server", "api", "root", "site", "domain", "backend", "prefix"])
}

//! Finds the calls of one file that may send a request, and the settings that give clients a base.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::catalog::{ANY_CLIENT, CLIENTS, Family, GENERATED, LINK, WRAPPER};
use super::declarations;
use super::elements::{self, address_link};
use super::shapes::*;
use crate::frameworks::common::*;
use crate::model::terms::{Named, Term};
use crate::model::wiring::{Spelling, WiredLink, Wiring};
use crate::model::{EdgeKind, Words};
use crate::syntax::lower::Node;

/// A call that is an argument of one of these says what a mock is to expect.
const MOCK_SETUPS: Words = &["stubFor", "givenThat", "when", "verify", "every", "coEvery", "Setup"];
/// Words in the names of functions that take a path, and surely ask for nothing.
#[rustfmt::skip]
const STRING_WORDS: Words = &[
    "starts", "ends", "startswith", "endswith", "prefix", "suffix", "includes", "contains", "equal", "equals", "eq", "match",
    "split", "join", "replace", "append", "format", "sprintf", "url", "path", "printf", "errorf", "file", "dir",
];
/// How much of an argument is searched for a path.
const MAX_SEARCHED_BYTES: usize = 300;
const MAX_NAME_BYTES: usize = 60;

/// The names of all functions that may be a known client's, besides the verbs.
static SENDERS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let of_origins = CLIENTS.iter().filter(|it| it.sender("").is_some()).flat_map(|it| it.origins);
    let names = CLIENTS.iter().filter(|it| !it.is_reference()).flat_map(|it| it.senders).chain(of_origins);
    names.filter_map(|name| name.split(' ').next()?.rsplit('.').next()).chain(["uri", "url", "method"]).collect()
});

pub fn read(family: Family, code: Code, wiring: &mut Wiring) {
    let (mut seen, mut page) = (FxHashSet::default(), elements::Page::default());
    let text = code.root.text();
    let hinted = family.clients().find(|client| client.hints.iter().any(|hint| text.contains(hint)));
    let hinted = hinted.filter(|_| family != Family::Python || text.contains("def test"));
    let hinted = hinted.map_or(ANY_CLIENT, |client| client.rule);
    for node in code.root.descendants() {
        if let Some(call) = CallSite::of(node) {
            // Of a builder's calls, the outermost knows the most.
            let link = address_node(call).and_then(|address| link_of(family, code, call, address, hinted));
            wiring.links.extend(link.filter(|link| seen.insert(link.at.start)));
            wiring.links.extend(setting_by_call(code, call));
        } else if let Some((target, value)) = sides_of_assignment(node) {
            wiring
                .links
                .extend(setting(code, target, value).or_else(|| declarations::generated_path(code, target, value)));
        } else if family == Family::Script {
            page.add_jsx(code, node);
            wiring.links.extend(declarations::returned_request(code, node));
        }
    }
    wiring.links.extend(page.links);
    if matches!(family, Family::Jvm | Family::Dotnet) {
        declarations::read_interfaces(code, wiring);
    }
}

/// The argument that a link would stand at. None for most calls, at little cost.
fn address_node(call: CallSite) -> Option<Node> {
    let name = call.name.text();
    let is_verb = verb(name).is_some();
    if is_verb || name == "method" || ADDRESS_SETTERS.contains(&name) {
        let mut links = std::iter::successors(Some(call), |link| link.before()).take(12);
        if let Some(setter) = links.find(|link| link.receiver.is_some() && ADDRESS_SETTERS.contains(&link.name.text()))
        {
            return setter.argument(0);
        }
    }
    let first = call.arguments().next()?.value;
    let is_sender = is_verb || SENDERS.contains(name) || is_sender_name(name);
    let spells_path = |node: &Node| {
        let start = &node.text()[..node.text().floor_char_boundary(MAX_SEARCHED_BYTES)];
        let is_text = is_string(*node) || node.kind().contains("binary") || is_sender && CallSite::of(*node).is_some();
        is_text && start.contains('/')
    };
    let labelled = || ADDRESS_LABELS.iter().find_map(|label| call.option(label));
    match call.unlabelled().take(if is_verb { 1 } else { 3 }).find(spells_path) {
        Some(path) => Some(path),
        None if is_verb && entries(first).next().is_none() => Some(first),
        None => labelled().filter(|it| is_sender || spells_path(it)).or(Some(first).filter(|_| is_sender)),
    }
}

/// Whether an argument is a variable or a constant that is named like an address.
fn names_address(node: Node) -> bool {
    let words = ["url", "urls", "endpoint", "endpoints", "routes", "paths"];
    node.text().len() < MAX_NAME_BYTES && !is_string(node) && has_word_among(node.text(), &words)
}

fn link_of(family: Family, code: Code, call: CallSite, address: Node, hinted: &'static str) -> Option<WiredLink> {
    let is_declared = call.node.ancestors().take(1).any(|parent| CallSite::of_attribute(parent).is_some());
    let is_set_up = || {
        call.node
            .ancestors()
            .take(8)
            .filter_map(CallSite::of)
            .any(|outer| MOCK_SETUPS.contains(&outer.name.text()) && outer.name.end() <= call.node.start())
    };
    // A controller's test names an action.
    if is_declared || address.kind() == "simple_symbol" || is_set_up() {
        return None;
    }
    let term = reader(code).call(call);
    let written = call
        .receiver
        .map(|it| parts_of_name(unwrapped(it)).1.text())
        .filter(|it| it.len() < MAX_NAME_BYTES)
        .unwrap_or_default();
    let typed = with_declared_type(code, &term);
    let (rule, kind) = match known_request(family, typed.as_ref().unwrap_or(&term)) {
        // The request that it is given has a link of its own.
        Some((_, shape)) if is_request_object(&shape.address) => return None,
        Some((client, shape)) if client.is_reference() => {
            (Some(client.rule).filter(|_| has_path(&shape.address))?, EdgeKind::Reference)
        }
        Some((client, _)) => (client.rule, EdgeKind::Call),
        None => (rule_by_names(family, call, &term, written, hinted)?, EdgeKind::Call),
    };
    let words = vec![Spelling::of(&family.name()), Spelling::of(written)];
    Some(WiredLink { kind, words, terms: vec![term.into()], ..WiredLink::new(rule, address.span(), REQUEST_KEY) })
}

fn is_request_object(term: &Term) -> bool {
    let mut links = std::iter::successors(term.named(), |link| link.of.as_ref()?.named());
    links.any(|link| link.arguments.is_some() && link.name.ends_with("Request") || link.name == "RequestEntity")
}

/// Leaves out the bodies and headers of requests.
pub fn reader(code: Code) -> TermReader {
    let mut reader = TermReader::new(code);
    reader.keeps = |label, value| {
        [ADDRESS_LABELS, METHOD_LABELS, BASE_LABELS].iter().any(|labels| labels.contains(&label))
            || is_string(value) && value.text().get(1..2) == Some("/")
    };
    reader
}

/// The call with the type that this file declares for the field that it is made on, as in `this.http.get(..)`.
fn with_declared_type(code: Code, call: &Named) -> Option<Named> {
    let field =
        call.of.as_ref()?.named().filter(|it| it.origin.is_empty() && it.arguments.is_none() && it.of.is_some())?;
    let (mut reader, name) = (reader(code), field.name.as_str());
    let mut bindings = code.facts.uses.bindings_of(name).iter().take(4);
    let of = bindings.find_map(|binding| match reader.type_of(binding.value) {
        Some(class) => Some(Named { origin: class.into(), ..field.clone() }.into()),
        None => reader.value_bound_at(binding.at)?.named().cloned().map(simplified),
    })?;
    Some(Named { of: Some(of), ..call.clone() })
}

/// The rule for a call that may turn out to be a request once other files are in view. None if it will not.
fn rule_by_names(
    family: Family,
    call: CallSite,
    term: &Named,
    written: &str,
    hinted: &'static str,
) -> Option<&'static str> {
    let (signs, name) = (Signs::of(term, written), term.name.as_str());
    let (is_verb, is_sender) = (verb(name).is_some(), is_sender_name(name));
    let has_handler = call.unlabelled().skip(1).any(is_function_node) && !is_sender
        || call.node.field("block").is_some()
        || call.option("handler").is_some()
        || call.option("to").is_some() && call.receiver.is_none();
    if signs.is_something_else && !signs.is_client
        || has_handler
        || name.starts_with("to")
        || !is_sender && has_word_among(name, STRING_WORDS)
    {
        return None;
    }
    if spelled_request(term).is_some() {
        return Some(if is_verb || is_sender || signs.is_client { GENERATED } else { WRAPPER });
    }
    let address = Shape::of(term, "")?.address;
    let is_own = signs.is_own && family.has_own_verbs();
    let is_path = |text: &str| text.starts_with('/') && text.contains(char::is_alphabetic);
    let starts_path = |it: &Term| it.pieces().iter().find_map(Term::literal).is_some_and(is_path);
    let is_imported = || family == Family::Script && chain(term).get(1).is_some_and(|it| it.origin.contains('/'));
    if is_verb || is_general_sender(name) && (term.of.is_some() || is_own) {
        let is_constant = address
            .named()
            .is_some_and(|it| it.name.starts_with(char::is_uppercase) && it.name == it.name.to_uppercase());
        let is_likely = is_verb
            && (is_imported()
                || is_constant && (signs.is_client || signs.is_test_client)
                || call.argument(0).is_some_and(names_address));
        let rule = match signs {
            Signs { is_own: true, .. } if !is_own => WRAPPER,
            _ if is_own || (signs.is_client || signs.is_test_client) && !family.has_own_verbs() => hinted,
            _ => ANY_CLIENT,
        };
        let is_given_text = signs.is_own && address.pieces().iter().any(|it| it.literal().is_some());
        return (is_own || signs.is_plain_client || is_likely || is_given_text || has_path(&address)).then_some(rule);
    }
    // A name that nothing defines or imports is the language's own.
    let may_be_ours =
        term.origin != term.name || matches!(family, Family::Go | Family::Ruby | Family::Jvm | Family::Php);
    let is_address = address.alternatives().iter().any(starts_path) || is_sender && has_path(&address);
    let is_constant =
        || address.named().is_some_and(|it| it.origin.contains('/') && !it.name.contains(char::is_lowercase));
    let is_named =
        is_sender && (term.of.is_none() || signs.is_own) && (is_constant() || names_address(call.argument(0)?));
    (is_address && (may_be_ours || is_sender) || is_named).then_some(WRAPPER)
}

/// `axios.defaults.baseURL = ..`, `window.$http = ..`, and the address that a script sends the browser to.
fn setting(code: Code, target: Node, value: Node) -> Option<WiredLink> {
    let (of, name) = parts_of_name(target);
    let (owner, name) = (of.map_or("", |of| parts_of_name(of).1.text()), name.text());
    if matches!((owner, name), ("location", "href") | ("window" | "document", "location")) {
        let address = Some(reader(code).term(value)).filter(has_path)?;
        return Some(address_link(LINK, value.span(), Term::text("get"), address));
    }
    let is_base = matches!((owner, name), ("defaults", "baseURL") | ("RestAssured", "basePath") | (_, "BaseAddress"));
    let is_global = matches!(owner, "window" | "globalThis")
        || matches!(owner, "prototype" | "globalProperties") && name.starts_with('$');
    (is_base || is_global && !is_function_node(value)).then(|| setting_link(code, name, value))
}

/// `Retrofit.Builder().baseUrl(..)`.
fn setting_by_call(code: Code, call: CallSite) -> Option<WiredLink> {
    let is_base = call.is("baseUrl") && call.node.text().trim_start_matches("new ").starts_with("Retrofit");
    Some(setting_link(code, "baseUrl", call.argument(0).filter(|_| is_base)?))
}

fn setting_link(code: Code, name: &str, value: Node) -> WiredLink {
    WiredLink { terms: vec![reader(code).term(value)], ..WiredLink::new(ANY_CLIENT, value.span(), &setting_key(name)) }
}

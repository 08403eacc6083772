//! Routes that code or a template asks for by name, and the method with which it then requests them.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::frameworks::common::*;
use crate::model::wiring::{Spelling, WiredLink};
use crate::model::{Evidence, Span, SymbolIndex, Text, Words};
use crate::resolve::{Files, Unit};
use crate::syntax::lower::Node;

/// The languages of templates. One that is not markup, such as the text of an email, has none.
pub const TEMPLATES: Words = &["jinja", "html", ""];
const REDIRECTS: Words = &["redirect", "HttpResponseRedirect", "RedirectResponse", "assertRedirects"];
/// How far the tag of markup around an address is read, either way.
const MAX_TAG_BYTES: usize = 300;

/// A variable, by the function or class that has it and its name.
type Variable<'t> = (Option<SymbolIndex>, &'t str);

/// The methods with which a file requests the addresses in its variables.
pub struct Requests<'t> {
    code: Code<'t>,
    by_variable: FxHashMap<Variable<'t>, Vec<&'static str>>,
}

impl<'t> Requests<'t> {
    pub fn of(code: Code<'t>) -> Requests<'t> {
        let mut by_variable = FxHashMap::<_, Vec<_>>::default();
        let addresses = code
            .calls()
            .filter_map(|call| Some((method_of(call)?, call.argument_or(0, "path").or(call.option("url"))?)));
        for (method, address) in addresses {
            let first = address.descendants().find(|it| matches!(it.kind(), "identifier" | "attribute"));
            let Some(variable) = first.and_then(|it| variable(code, it)) else { continue };
            let known = by_variable.entry(variable).or_default();
            known.extend((!known.contains(&method)).then_some(method));
        }
        Requests { code, by_variable }
    }

    /// A link for the call that builds an address. Its words are the route's name, and then the methods if any is known.
    pub fn link(&self, rule: &str, call: CallSite<'t>, name: Node<'t>) -> Option<WiredLink> {
        let is_part = |it: &Node| {
            matches!(
                it.kind(),
                "binary_operator"
                    | "interpolation"
                    | "string"
                    | "parenthesized_expression"
                    | "argument_list"
                    | "keyword_argument"
            )
        };
        let user = call.node.ancestors().find(|it| !is_part(it))?;
        let methods = match CallSite::of(user) {
            Some(request) => {
                let is_address = |it: Node| it.span().encloses(call.node.span());
                let is_first = request.arguments().next().is_some_and(|it| is_address(it.value));
                Vec::from_iter(method_of(request).filter(|_| is_first || REDIRECTS.contains(&request.name.text())))
            }
            None => {
                let variable =
                    user.field("left").filter(|_| user.kind() == "assignment").and_then(|it| variable(self.code, it));
                variable.and_then(|it| self.by_variable.get(&it)).cloned().unwrap_or_default()
            }
        };
        Some(name_link(rule, name.span(), &self.code.string(name)?, &methods))
    }
}

fn method_of(call: CallSite) -> Option<&'static str> {
    let own = METHODS.iter().copied().find(|method| call.receiver.is_some() && call.is(method));
    own.or(REDIRECTS.contains(&call.name.text()).then_some("get"))
}

fn variable<'t>(code: Code<'t>, name: Node<'t>) -> Option<Variable<'t>> {
    let mut around = code.facts.symbol_at(name.start()).into_iter().flat_map(|inner| code.facts.chain(inner));
    match parts_of_name(name) {
        (None, name) => Some((around.find(|&it| !code.facts.symbol(it).kind.is_value()), name.text())),
        (Some(object), name) if matches!(object.text(), "self" | "cls") => {
            Some((around.find(|&it| code.facts.symbol(it).kind.is_type()), name.text()))
        }
        _ => None,
    }
}

/// The words are the route's name, and then the methods with which it is requested.
pub fn name_link(rule: &str, at: Span, name: &str, methods: &[&str]) -> WiredLink {
    // Flask's `.index` means a route whose whole name is not known yet.
    let key = if name.starts_with('.') { REQUEST_KEY.into() } else { route_key(name) };
    let words = std::iter::once(name).chain(methods.iter().copied()).map(Spelling::of).collect();
    WiredLink { words, ..WiredLink::new(rule, at, &key) }
}

/// Follows a [`name_link`], given the routes that take a method. Those that take none of the link's are leads.
pub fn by_methods(from: &Unit, link: &WiredLink, routes: impl Fn(Option<&str>) -> Vec<Found>) -> Vec<Found> {
    let path = &from.file.path;
    let is_prose =
        matches!(path.extension(), Some("txt" | "rst")) && !path.folder().split('/').any(|it| it == "templates");
    let methods = link.words.get(1..).unwrap_or_default();
    match Vec::from_iter(methods.iter().flat_map(|method| routes(method.literal()))) {
        _ if is_prose => Vec::new(),
        _ if methods.is_empty() => routes(None),
        found if !found.is_empty() => found,
        _ => {
            let others = routes(None);
            let evidence = Evidence::Name { candidates: others.len() as u32 };
            others.into_iter().map(|found| Found { evidence, ..found }).collect()
        }
    }
}

/// As [`routes_called`]. A name that one view has at several paths means them all.
pub fn endpoint_called(
    files: &dyn Files,
    from: &Unit,
    link: &WiredLink,
    framework: &str,
    name: &str,
    method: Option<&str>,
) -> Vec<Found> {
    let mut all = routes_called(files, from, link.at.start, framework, name, method);
    let view_of = |found: &Found| {
        let facts = files.facts(&found.path)?;
        let routes = routes_in(files, &files.file(found.path.as_str())?, &facts);
        let handler = routes.iter().find(|route| route.symbol == found.symbol)?.declared.handlers.last()?;
        let names = facts.uses.receivers(handler.expr).map(|it| facts.uses.reference(it).map(|it| it.name));
        Some((found.path.clone(), handler.symbol, Vec::from_iter(names)))
    };
    let first = all.first().filter(|it| it.evidence.is_lead()).and_then(view_of);
    if first.is_some() && all.iter().all(|it| view_of(it) == first) {
        all.iter_mut().for_each(|found| found.evidence = Evidence::Scoped);
    }
    all
}

/// A [`name_link`] for each tag of a template in which `call` finds a name, as its first group.
pub fn template_links(text: &Text, call: &Regex, rule: &str) -> Vec<WiredLink> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let skipped = ["comment", "verbatim", "raw"].map(|it| format!(r"\{{%-?\s*{it}\b.*?end{it}")).join("|");
        Regex::new(&format!(r"(?s)\{{#.*?#\}}|{skipped}|(\{{%.*?%\}}|\{{\{{.*?\}}\}})")).expect("a valid pattern")
    });
    let mut links = Vec::new();
    for tag in TAG.captures_iter(text.as_str()).filter_map(|found| found.get(1)) {
        for name in call.captures_iter(tag.as_str()).filter_map(|found| found.get(1)) {
            let at = Span { start: (tag.start() + name.start()) as u32, end: (tag.start() + name.end()) as u32 };
            links.push(name_link(rule, at, name.as_str(), method_in_markup(text.as_str(), tag.range()).as_slice()));
        }
    }
    links
}

/// The method of the link or the form whose address stands in a range.
fn method_in_markup(source: &str, address: std::ops::Range<usize>) -> Option<&'static str> {
    let before = source[source.ceil_char_boundary(address.start.saturating_sub(MAX_TAG_BYTES))..address.start]
        .to_ascii_lowercase();
    let attribute = before.trim_end_matches(['"', '\'', ' ']).strip_suffix('=')?.rsplit(char::is_whitespace).next()?;
    match attribute {
        "href" | "src" => Some("get"),
        "action" => {
            let after = &source[address.end..source.floor_char_boundary(address.end + MAX_TAG_BYTES)];
            let tag = before.rsplit_once("<form")?.1.to_owned() + &after.split('>').next()?.to_ascii_lowercase();
            let value = tag.split_once("method=")?.1.trim_start_matches(['"', '\'']);
            METHODS.iter().copied().find(|method| value.starts_with(method))
        }
        _ => METHODS.iter().copied().find(|&method| attribute.strip_prefix("hx-") == Some(method)),
    }
}

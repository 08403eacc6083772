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
/// How much of a template is read for the values that follow a name.
const MAX_VALUES_BYTES: usize = 300;
/// Stands among the names of the values for one that has none.
const UNNAMED: &str = "#";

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

    /// A link for the call that builds an address.
    pub fn link(&self, rule: &str, call: CallSite<'t>, name: Node<'t>) -> Option<WiredLink> {
        let route = self.code.string(name).filter(|it| !it.contains('/'))?;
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
            _ if REDIRECTS.contains(&call.name.text()) => vec!["get"],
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
        Some(name_link(rule, name.span(), &route, values_of(call), &methods))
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

/// The names of the values that a call gives for the parameters of a route. None if they are computed.
fn values_of(call: CallSite<'_>) -> Option<Vec<&str>> {
    let mut names = Vec::new();
    for argument in call.arguments().skip(1) {
        let is_literal = matches!(argument.value.kind(), "list" | "tuple" | "dictionary");
        let values = match argument.label_text() {
            Some("args" | "kwargs") => Vec::from_iter(is_literal.then(|| entries(argument.value))?),
            _ => vec![argument],
        };
        for value in values {
            names.push((!value.value.kind().ends_with("splat")).then(|| value.label_text().unwrap_or(UNNAMED))?);
        }
    }
    Some(names)
}

/// The words are the route's name, the names of the values for its parameters, and the methods that it is requested with.
fn name_link(rule: &str, at: Span, name: &str, values: Option<Vec<&str>>, methods: &[impl AsRef<str>]) -> WiredLink {
    // Flask's `.index` means a route whose whole name is not known yet.
    let key = if name.starts_with('.') { REQUEST_KEY.into() } else { route_key(name) };
    let values = values.map_or_else(Spelling::unknown, |all| Spelling::of(&all.join(" ")));
    let words = [Spelling::of(name), values].into_iter().chain(methods.iter().map(|it| Spelling::of(it.as_ref())));
    WiredLink { words: words.collect(), ..WiredLink::new(rule, at, &key) }
}

/// Follows a [`name_link`], given the routes that take a method. Those that take none of the link's are leads.
pub fn by_methods(from: &Unit, link: &WiredLink, routes: impl Fn(Option<&str>) -> Vec<Found>) -> Vec<Found> {
    let path = &from.file.path;
    let is_prose =
        matches!(path.extension(), Some("txt" | "rst")) && !path.folder().split('/').any(|it| it == "templates");
    let methods = link.words.get(2..).unwrap_or_default();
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

/// As [`routes_called`]. Of several paths with one name in one file, it means the one that takes most of its values.
pub fn endpoint_called(
    files: &dyn Files,
    from: &Unit,
    link: &WiredLink,
    framework: &str,
    name: &str,
    method: Option<&str>,
) -> Vec<Found> {
    let all = routes_called(files, from, link.at.start, framework, name, method);
    let chosen = || {
        let first =
            all.first().filter(|first| first.evidence.is_lead() && all.iter().all(|it| it.path == first.path))?;
        let routes = routes_in(files, &files.file(first.path.as_str())?, &*files.facts(&first.path)?);
        let named = Vec::from_iter(routes.iter().filter(|route| all.iter().any(|it| it.symbol == route.symbol)));
        let values = Vec::from_iter(link.words.get(1)?.literal()?.split_whitespace());
        let taken = |route: &Route| {
            let parameters = route.addresses[0].path.split('{').skip(1).filter_map(|it| Some(it.split_once('}')?.0));
            let required = Vec::from_iter(parameters.filter(|it| !it.ends_with(['?', '…'])));
            let fits = match values.contains(&UNNAMED) {
                true => required.len() == values.len(),
                false => required.iter().all(|it| values.contains(&it.trim_start_matches('*'))),
            };
            fits.then_some(required.len())
        };
        let most = named.iter().filter_map(|route| taken(route)).max()?;
        let mut best = named.iter().filter(|route| taken(route) == Some(most));
        // Django takes the last of equals. The others take the first that is registered, which the lowest decorator is.
        let last = best.clone().next_back().filter(|last| framework == "django" || !last.declared.owns_text);
        let path = &last.or_else(|| best.next())?.addresses[0].path;
        let meant = named.iter().filter(|route| route.addresses[0].path == *path);
        Some(
            meant
                .map(|route| Found { path: first.path.clone(), symbol: route.symbol, evidence: Evidence::Scoped })
                .collect(),
        )
    };
    chosen().unwrap_or(all)
}

/// A [`name_link`] for each tag of a template in which `call` finds a name, as its first group.
pub fn template_links(text: &Text, call: &Regex, rule: &str) -> Vec<WiredLink> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        // What is never closed reaches to the end, so that the text is read once.
        let skipped = ["comment", "verbatim", "raw"].map(|it| format!(r"\{{%-?\s*{it}\b.*?(?:end{it}|\z)")).join("|");
        let tags = r"\{#.*?(?:#\}|\z)|(\{%.*?(?:%\}|\z)|\{\{.*?(?:\}\}|\z))";
        Regex::new(&format!("(?s){skipped}|{tags}")).expect("a valid pattern")
    });
    let mut links = Vec::new();
    for tag in TAG.captures_iter(text.as_str()).filter_map(|found| found.get(1)) {
        for name in call.captures_iter(tag.as_str()).filter_map(|found| found.get(1)) {
            let at = Span { start: (tag.start() + name.start()) as u32, end: (tag.start() + name.end()) as u32 };
            let methods = methods_in_markup(text, at.start - 1).unwrap_or_default();
            links.push(name_link(rule, at, name.as_str(), values_in_tag(&tag.as_str()[name.end() + 1..]), &methods));
        }
    }
    links
}

/// As [`values_of`], for what follows the quoted name in `{% url 'a' id %}` or `url_for('a', id=1)`.
fn values_in_tag(rest: &str) -> Option<Vec<&str>> {
    let rest = &rest[..rest.floor_char_boundary(MAX_VALUES_BYTES)];
    let name = |value| str::split_once(value, '=').map(|(name, _)| name.trim());
    if !rest.trim_start().starts_with([',', ')']) {
        let values = rest.trim_end_matches(['%', '}']).split_whitespace().take_while(|&it| it != "as");
        return Some(values.map(|value| name(value).unwrap_or(UNNAMED)).collect());
    }
    let mut depth = 0;
    let is_last = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth < 0
    };
    let arguments = Some(&rest[..rest.find(is_last)?]).filter(|it| !it.contains("**"))?;
    Some(arguments.split(',').filter_map(name).collect())
}

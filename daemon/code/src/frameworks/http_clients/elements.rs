//! What the elements of a page ask for: forms, links and htmx. They may be markup or JSX.

use super::calls::reader;
use super::catalog::{ANY_CLIENT, Client, FORM, HTMX, LINK, NAVIGATION};
use super::shapes::{has_path, is_route_name, method_in, verb};
use crate::frameworks::common::{Code, REQUEST_KEY, has_word_among};
use crate::model::terms::Term;
use crate::model::wiring::{Spelling, WiredLink};
use crate::model::{EdgeKind, Span, Words};
use crate::syntax::lower::Node;

/// The components that a router in the browser gives, with the address in `to`.
const ROUTER_LINKS: Words = &["Link", "NavLink", "Navigate", "NuxtLink", "nuxt-link", "RouterLink", "router-link"];
/// Elements whose `href` opens no page.
const RESOURCES: Words = &["link", "base", "use", "image"];

pub struct Attribute<'a> {
    /// Without what binds it to an expression, such as `th:` and `:`.
    pub name: &'a str,
    pub at: Span,
    pub value: Term,
}

#[derive(Default)]
pub(in crate::frameworks) struct Page {
    pub links: Vec<WiredLink>,
    /// The form that is open.
    form: Option<Form>,
}

struct Form {
    /// Its place among the links, if it has an address.
    link: Option<usize>,
    method: Term,
    end: u32,
}

/// A link whose method and address need no call to be read from.
pub fn address_link(rule: &'static str, at: Span, method: Term, address: Term) -> WiredLink {
    let is_reference = rule != FORM && Client::named(rule).is_some_and(Client::is_reference);
    let kind = if is_reference { EdgeKind::Reference } else { EdgeKind::Call };
    WiredLink { kind, terms: vec![method, address], ..WiredLink::new(rule, at, REQUEST_KEY) }
}

/// Whether an attribute of an element may say what that asks for.
pub fn is_telling(element: &str, attribute: &str) -> bool {
    match attribute {
        "name" | "value" => element == "input",
        "id" => element == "form",
        "src" => matches!(element, "img" | "iframe" | "turbo-frame"),
        "to" => ROUTER_LINKS.contains(&element),
        _ => {
            attribute.starts_with("hx-")
                || attribute.starts_with("asp-")
                || has_word_among(attribute, &["href", "action", "method", "url", "formaction", "formmethod"])
        }
    }
}

impl Page {
    /// `end` is where the element ends, if that is known.
    pub fn add(&mut self, element: &str, attributes: &[Attribute], end: u32) {
        let find =
            |names: &[&str]| attributes.iter().find(|it| names.iter().any(|name| name.eq_ignore_ascii_case(it.name)));
        let value = |names: &[&str]| find(names).map(|it| it.value.clone());
        self.form.take_if(|form| attributes.first().is_some_and(|it| form.end <= it.at.start));
        if element == "input" && value(&["name"]).is_some_and(|name| name.literal() == Some("_method")) {
            self.override_method(value(&["value"]).unwrap_or_default());
        }
        let is_form = has_word_among(element, &["form"]) && (element == "form" || find(&["action"]).is_some());
        if is_form {
            self.form = Some(Form { link: None, method: value(&["method"]).unwrap_or(Term::text("get")), end });
        }
        let is_own_page = |action: &Attribute| action.value.literal().is_some_and(|it| matches!(it, "" | "." | "#"));
        let has_target = find(&["action"]).is_some_and(|it| !is_own_page(it))
            || attributes.iter().any(|it| it.name.starts_with("hx-") || it.name.starts_with("asp-"));
        if let Some(stated) = find(&["method"]).filter(|_| is_form && !has_target)
            && let Some(method) = method_in(&stated.value)
        {
            let words = Vec::from_iter(find(&["id"]).map(|_| Spelling::of("id")));
            self.form.iter_mut().for_each(|form| form.link = Some(self.links.len()));
            self.links.push(WiredLink {
                words,
                terms: vec![Term::text(method)],
                ..WiredLink::new(FORM, stated.at, REQUEST_KEY)
            });
        }
        let of_form = self.form.as_ref().map(|form| form.method.clone());
        for Attribute { name, at, value: address } in attributes {
            let (rule, method) = match name.to_ascii_lowercase().as_str() {
                "action" if is_form => (FORM, of_form.clone()),
                "formaction" => (FORM, value(&["formmethod"]).or(of_form.clone())),
                "href" if RESOURCES.contains(&element) => continue,
                "href" | "src" => {
                    (LINK, value(&["data-method", "data-turbo-method", "method"]).or(Some(Term::text("get"))))
                }
                "to" => (NAVIGATION, Some(Term::text("get"))),
                other if let Some(method) = other.strip_prefix("hx-").and_then(verb) => {
                    (HTMX, Some(Term::text(method)))
                }
                // A script takes it from there.
                other if has_word_among(other, &["url"]) => (ANY_CLIENT, None),
                _ => continue,
            };
            if is_address(address, rule == HTMX || rule == FORM && end == u32::MAX)
                && !(*name == "src" && is_file(address))
            {
                let place = self.links.len();
                self.form.iter_mut().filter(|_| is_form && rule == FORM).for_each(|form| form.link = Some(place));
                self.links.push(address_link(rule, *at, method.unwrap_or_default(), address.clone()));
            }
        }
    }

    /// Takes the method that a hidden field gives the open form.
    pub fn override_method(&mut self, method: Term) {
        let link = self.form.as_ref().and_then(|form| self.links.get_mut(form.link?));
        link.into_iter().for_each(|link| link.terms[0] = method_in(&method).map_or(Term::Unknown, Term::text));
    }

    pub fn close_form(&mut self) {
        self.form = None;
    }

    pub fn add_jsx(&mut self, code: Code, node: Node) {
        let is_element = matches!(node.kind(), "jsx_opening_element" | "jsx_self_closing_element");
        let Some(element) = is_element.then(|| node.field("name")).flatten().map(Node::text) else { return };
        let attribute = |attribute: Node<'_>| {
            let value = attribute
                .children()
                .nth(1)
                .filter(|_| attribute.first().is_some_and(|it| is_telling(element, it.text())))?;
            Some((attribute.first()?.span(), value.span(), reader(code).term(value)))
        };
        let name = |span: Span| &node.text()[(span.start - node.start()) as usize..(span.end - node.start()) as usize];
        let attributes = node.fields("attribute").filter_map(attribute);
        let attributes = Vec::from_iter(attributes.map(|(own, at, value)| Attribute { name: name(own), at, value }));
        let whole = node.ancestors().next().filter(|_| node.kind() == "jsx_opening_element").unwrap_or(node);
        self.add(element, &attributes, whole.end());
    }
}

/// Whether a value may be the address of a route. One that is wholly computed counts only if it `is_sent`.
fn is_address(value: &Term, is_sent: bool) -> bool {
    let is_named_so =
        |name| has_word_among(name, &["url", "uri", "urls", "route", "routes", "path", "paths", "endpoint"]);
    match &value.pieces()[0] {
        // SvelteKit's named action, which that framework follows.
        _ if value.pieces().iter().filter_map(Term::literal).any(|text| text.contains("?/")) => false,
        Term::Text(text) if text.starts_with("http") || text.starts_with("//") => text.contains("//localhost"),
        Term::Text(text)
            if text.is_empty() || text.starts_with(['#', '?', '.']) || text.contains(':') && !text.starts_with('/') =>
        {
            false
        }
        Term::Text(text) => text.starts_with('/') || !is_file(value) && (is_sent || has_path(value)),
        Term::Named(named) if is_route_name(named) => false,
        Term::Named(named) if is_named_so(&named.name) || is_named_so(&named.origin) => true,
        _ => is_sent || has_path(value),
    }
}

fn is_file(address: &Term) -> bool {
    let last = address.pieces().last().and_then(Term::literal).unwrap_or_default();
    last.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).is_some_and(|name| name.contains('.'))
}

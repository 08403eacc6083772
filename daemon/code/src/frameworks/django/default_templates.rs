//! The template that a generic view takes from its model, as `shop/book_list.html` for a `ListView` of `Book`.

use super::views::View;
use crate::frameworks::common::*;
use crate::frameworks::python::*;
use crate::model::wiring::{WiredLink, Wiring};
use crate::model::{Evidence, Name, Span, SymbolIndex, SymbolKind};
use crate::resolve::{Resolver, SymbolId, Unit};

/// The link's `symbol` is a class that may be such a view.
pub const DEFAULT_TEMPLATE: Rule = Rule {
    name: "django default template",
    follow: |resolver, unit, link| follow(resolver, unit, link).unwrap_or_default(),
};
/// The model and the suffix may be set in other files, so all links have one key.
const KEY: &str = "<@@default";

const SUFFIXES: &[(&str, &str)] = &[
    ("ListView", "_list"),
    ("DetailView", "_detail"),
    ("DateDetailView", "_detail"),
    ("CreateView", "_form"),
    ("UpdateView", "_form"),
    ("DeleteView", "_confirm_delete"),
    ("ArchiveIndexView", "_archive"),
    ("YearArchiveView", "_archive_year"),
    ("MonthArchiveView", "_archive_month"),
    ("WeekArchiveView", "_archive_week"),
    ("DayArchiveView", "_archive_day"),
    ("TodayArchiveView", "_archive_today"),
];

pub fn read(code: Code, wiring: &mut Wiring) {
    let uses = &code.facts.uses;
    for (class, symbol) in code.facts.symbols.iter().zip(0..).filter(|(it, _)| it.kind == SymbolKind::Class) {
        let header = Span { start: class.name_span.end, end: class.signature.end.max(class.name_span.end) };
        let base = uses.references_in(header).filter(|it| uses.names.get(it.name).ends_with("View")).last();
        let link = base.map(|base| WiredLink::new(DEFAULT_TEMPLATE.name, uses.span_of(base), KEY));
        wiring.links.extend(link.map(|link| WiredLink { symbol: Some(symbol), ..link }));
    }
}

pub fn keys(unit: &Unit, symbol: SymbolIndex) -> Vec<Name> {
    let may_be_default = template_of(&unit.facts) == Some(symbol) && unit.file.path.extension() == Some("html");
    Vec::from_iter(may_be_default.then(|| KEY.into()))
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Option<Vec<Found>> {
    let class = resolver.value(unit, unit.binding_of(link.symbol?)?.value);
    let view = View::of_class(resolver, class);
    let mut bases = view.bases.iter().filter(|base| is_in(base, &["django"]));
    let &(_, usual) = bases.find_map(|base| SUFFIXES.iter().find(|(name, _)| *name == last_name(base)))?;
    if view.own(resolver, unit, "template_name").is_some() {
        return None;
    }
    let suffix: Name = match view.own(resolver, unit, "template_name_suffix") {
        Some(_) => view.quoted(resolver, unit, "template_name_suffix")?.pop()?,
        None => usual.into(),
    };
    let source =
        ["queryset", "model", "get_queryset", "get_object"].iter().find_map(|it| view.own(resolver, unit, it))?;
    let model = model_in(resolver, source)?;
    let mut all = templates_at(resolver, unit, &format!("{model}{suffix}.html"));
    // A method may choose another.
    if resolver.symbol(source).kind.is_callable() || view.own(resolver, unit, "get_template_names").is_some() {
        let evidence = Evidence::Name { candidates: all.len() as u32 };
        all.iter_mut().for_each(|it| it.evidence = evidence);
    }
    Some(all)
}

/// The first model that a member names, as `shop/book`.
fn model_in(resolver: &mut Resolver, member: SymbolId) -> Option<String> {
    let (home, span) = (resolver.unit(member.0), resolver.symbol(member).span);
    home.uses().references_in(span).find_map(|reference| {
        let model = sole_symbol(resolver, &home, reference.expr)?;
        let path = resolver.unit(model.0).file.path.clone();
        let parts = Vec::from_iter(path.as_str().split('/'));
        let app = parts.windows(2).rfind(|pair| matches!(pair[1], "models" | "models.py"))?[0];
        let model = resolver.symbol(model);
        model.kind.is_type().then(|| format!("{app}/{}", model.name.to_lowercase()))
    })
}

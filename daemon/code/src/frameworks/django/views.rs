//! Which methods a view takes, and what of it runs for each.

use super::viewsets;
use crate::frameworks::common::*;
use crate::frameworks::python::*;
use crate::model::uses::{Expr, ExprId};
use crate::model::wiring::{DeclaredRoute, Holder, Spelling, WiredLink, link_key};
use crate::model::{Evidence, Name, Span, SymbolIndex, Words};
use crate::resolve::{Resolver, SymbolId, Unit, Value};
use crate::syntax::lower::Node;

/// Leads to what runs in the class of the link's `expr`. Its words are the method that handles the request, and the
/// action of the REST framework that this stands for.
pub const VIEW: Rule = Rule { name: "django view", follow };
/// The file of a route does not spell the methods of its view.
const VIEW_KEY: &str = "@@view";
/// For what runs only if other code of the view passes the request on.
const POSSIBLE: Evidence = Evidence::Name { candidates: 1 };
/// How many variables and decorators may lie between a route and its view.
const MAX_WRAPPERS: usize = 8;

/// The actions of the REST framework, each with its method and the word for it in the names of generic views.
pub const ACTIONS: &[(&str, &str, &str)] = &[
    ("list", "get", "List"),
    ("create", "post", "Create"),
    ("retrieve", "get", "Retrieve"),
    ("update", "put", "Update"),
    ("partial_update", "patch", "Update"),
    ("destroy", "delete", "Destroy"),
];

/// What runs before any handler.
#[rustfmt::skip]
const GUARDS: Words = &[
    "setup", "dispatch", "initial", "test_func", "has_permission", "get_permissions", "permission_classes",
    "authentication_classes",
];
/// What the library's own handlers use, by those handlers.
#[rustfmt::skip]
const HOOKS: &[(Words, Words)] = &[
    (&["get", "post", "list", "retrieve", "update", "partial_update", "destroy"], &["queryset", "get_queryset"]),
    (&["get", "post", "retrieve", "update", "partial_update", "destroy"], &["get_object"]),
    (&["get", "post"], &["template_name", "get_template_names", "get_context_data", "get_redirect_url", "form_class",
        "get_form_class", "get_form", "get_form_kwargs", "get_initial"]),
    (&["post"], &["form_valid", "form_invalid", "get_success_url"]),
    (&["list", "create", "retrieve", "update", "partial_update"], &["serializer_class", "get_serializer_class",
        "get_serializer", "get_serializer_context"]),
    (&["list"], &["filter_queryset", "filterset_class", "paginate_queryset", "pagination_class"]),
    (&["create"], &["perform_create"]),
    (&["partial_update"], &["update"]),
    (&["update", "partial_update"], &["perform_update"]),
    (&["destroy"], &["perform_destroy"]),
];

pub(in crate::frameworks) struct View {
    pub class: Value,
    /// The dotted paths of the libraries' classes that it derives from.
    pub bases: Vec<String>,
}

pub fn link(expr: ExprId, at: Span, handler: &str, action: &str) -> WiredLink {
    WiredLink {
        expr,
        words: vec![Spelling::of(handler), Spelling::of(action)],
        ..WiredLink::new(VIEW.name, at, VIEW_KEY)
    }
}

/// The routes of a pattern. Unless it lists its methods, there is one that takes any until it is [settled](settle).
pub fn declared(
    code: Code,
    call: CallSite,
    written: Node,
    path: Spelling,
    on: &Holder,
    view: Node,
) -> Vec<DeclaredRoute> {
    let route = DeclaredRoute {
        method: ANY.into(),
        path,
        on: on.clone(),
        name: call.argument_or(3, "name").and_then(|it| code.string(it)).unwrap_or_default(),
        span: call.node.span(),
        name_span: written.span(),
        owns_text: true,
        ..DeclaredRoute::default()
    };
    let mut inner = view;
    for _ in 0..MAX_WRAPPERS {
        let Some(call) = CallSite::of(code.assigned(inner).unwrap_or(inner)) else { break };
        let wrapped = call
            .argument(0)
            .filter(|it| !call.is("as_view") && matches!(it.kind(), "identifier" | "attribute" | "call"));
        inner = wrapped.unwrap_or(call.name);
        if let Some(actions) = call.argument_or(0, "actions").filter(|_| call.is("as_view")) {
            let mapped = entries(code.assigned(actions).unwrap_or(actions)).filter_map(|it| {
                let (method, action) = (it.label_text()?.to_ascii_uppercase().into(), code.string(it.value)?);
                let key = if is_called_by_library(&action) { VIEW_KEY.into() } else { link_key(&action) };
                let handler = WiredLink { key, ..link(code.callee(call), view.span(), &action, &action) };
                Some(DeclaredRoute { method, handlers: vec![handler], ..route.clone() })
            });
            return mapped.collect();
        }
    }
    let function = named_handler(code, inner)
        .map(|it| if view.span().encloses(it.at) { it } else { WiredLink { at: view.span(), ..it } });
    // A name may turn out to be a function or the view of a class.
    let class = function.as_ref().map(|it| link(it.expr, it.at, "", ""));
    vec![DeclaredRoute { handlers: function.into_iter().chain(class).collect(), ..route }]
}

pub fn settle(resolver: &mut Resolver, unit: &Unit, declared: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    let mut all = Vec::new();
    for route in declared {
        let with = |method: &str, handler| DeclaredRoute {
            method: method.to_ascii_uppercase().into(),
            handlers: vec![handler],
            ..route.clone()
        };
        match &route.handlers[..] {
            _ if route.method == viewsets::REGISTERED => all.extend(viewsets::settle(resolver, unit, &route)),
            [function, _] => match View::made_by(resolver, unit, function.expr) {
                Some(view) => {
                    let methods = view.methods(resolver, unit).into_iter();
                    all.extend(
                        methods.map(|(method, action)| with(method, link(function.expr, function.at, method, action))),
                    );
                }
                None => all.extend(
                    methods_of_function(resolver, unit, function.expr).into_iter().map(|it| with(it, function.clone())),
                ),
            },
            _ => all.push(route),
        }
    }
    all
}

/// Those that its decorators admit.
fn methods_of_function(resolver: &mut Resolver, unit: &Unit, function: ExprId) -> Vec<&'static str> {
    let Some((home, function)) = sole_symbol(resolver, unit, function) else { return vec![ANY] };
    let facts = resolver.unit(home).facts.clone();
    let names = Vec::from_iter(decorator_names(&facts, facts.symbol(function)));
    let listed =
        Vec::from_iter(METHODS.iter().copied().filter(|method| names.contains(&&*method.to_ascii_uppercase())));
    let admitted = names.iter().find_map(|&name| match name {
        "require_POST" => Some(vec!["post"]),
        "require_GET" | "require_safe" => Some(vec!["get"]),
        "require_http_methods" | "api_view" if !listed.is_empty() => Some(listed.clone()),
        _ => None,
    });
    admitted.unwrap_or_else(|| vec![ANY])
}

impl View {
    pub fn of_class(resolver: &mut Resolver, class: Value) -> View {
        View { bases: library_bases(resolver, &class), class }
    }

    /// The class whose `as_view` an expression is, or holds the result of.
    fn made_by(resolver: &mut Resolver, unit: &Unit, mut expr: ExprId) -> Option<View> {
        let mut unit = resolver.unit(unit.id);
        for _ in 0..MAX_WRAPPERS {
            let uses = unit.uses();
            match uses.expr(expr) {
                Expr::Member { of, name, .. } if uses.names.get(name) == "as_view" => {
                    let class = resolver.value(&unit, of);
                    return Some(View::of_class(resolver, class));
                }
                Expr::Call { callee, .. } if uses.last_name(callee) == Some("as_view") => expr = callee,
                Expr::Call { arguments, .. } => expr = *uses.list(arguments).first()?,
                Expr::Name { .. } | Expr::Member { .. } => {
                    let (home, variable) = sole_symbol(resolver, &unit, expr)?;
                    unit = resolver.unit(home);
                    expr = unit.binding_of(variable)?.value;
                }
                _ => break,
            }
        }
        None
    }

    pub fn own(&self, resolver: &mut Resolver, from: &Unit, name: &str) -> Option<SymbolId> {
        members_named(resolver, from, &self.class, name).first().copied()
    }

    /// The strings that a field of the class lists. None if it has no such field, or computes it.
    pub fn quoted(&self, resolver: &mut Resolver, from: &Unit, field: &str) -> Option<Vec<Name>> {
        let (home, field) = self.own(resolver, from, field)?;
        let home = resolver.unit(home);
        Some(Vec::from_iter(quoted_names(home.uses(), home.facts.symbol(field).span).map(Name::from)))
            .filter(|all| !all.is_empty())
    }

    /// Whether a base from the REST framework, whose name has one of some endings, brings the action with this word.
    pub fn inherits(&self, word: &str, endings: Words) -> bool {
        let bases = self.bases.iter().filter(|base| is_in(base, &["rest_framework"])).map(|base| last_name(base));
        bases.filter(|name| endings.iter().any(|it| name.ends_with(it))).any(|name| match name {
            "ModelViewSet" => true,
            "ReadOnlyModelViewSet" => matches!(word, "List" | "Retrieve"),
            _ => name.contains(word),
        })
    }

    pub fn admits(&self, resolver: &mut Resolver, from: &Unit, method: &str) -> bool {
        self.quoted(resolver, from, "http_method_names").is_none_or(|all| all.iter().any(|it| it == method))
    }

    /// The methods that it takes, each with the action that this stands for.
    fn methods(&self, resolver: &mut Resolver, from: &Unit) -> Vec<(&'static str, &'static str)> {
        let (mut all, inherited) =
            (Vec::new(), Vec::from_iter(self.bases.iter().flat_map(|base| methods_of_library(base)).copied()));
        for &method in METHODS {
            let action = ACTIONS.iter().find(|(_, own, word)| *own == method && self.inherits(word, &["APIView"]));
            // Every view answers OPTIONS.
            let is_taken = action.is_some()
                || inherited.contains(&method)
                || method != "options" && self.own(resolver, from, method).is_some();
            all.extend(
                (is_taken && self.admits(resolver, from, method)).then(|| (method, action.map_or(method, |it| it.0))),
            );
        }
        all.extend((all.is_empty() || inherited.contains(&ANY)).then_some((ANY, ANY)));
        all
    }
}

/// The methods that a class of a library handles. Those of the REST framework's generic views are told by their names.
fn methods_of_library(path: &str) -> Words {
    match last_name(path) {
        name if name.ends_with("Mixin") || is_in(path, &["typing", "abc", "object"]) => &[],
        name if is_in(path, &["rest_framework"]) && name.ends_with("APIView") => &[],
        _ if !is_in(path, &["django"]) => &[ANY],
        "View" => &[],
        "RedirectView" => &[ANY],
        "LogoutView" => &["post"],
        name if name.ends_with("DeleteView") => &["get", "post", "delete"],
        name if ["FormView", "CreateView", "UpdateView"].iter().any(|it| name.ends_with(it)) => &["get", "post"],
        "LoginView" | "PasswordChangeView" | "PasswordResetView" | "PasswordResetConfirmView" => &["get", "post"],
        _ => &["get"],
    }
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let view = View::made_by(resolver, unit, link.expr).unwrap_or_else(|| {
        let class = resolver.value(unit, link.expr);
        View::of_class(resolver, class)
    });
    let (handler, action) = (view.own(resolver, unit, link.word(0)), link.word(1));
    let through = Some(action).filter(|&it| it != link.word(0));
    let is_replaced = handler.is_some() || view.own(resolver, unit, action).is_some();
    let mut all = Vec::new();
    let mut add = |names: &[&str], evidence| {
        for name in names {
            // `get_queryset` decides whether `queryset` is read.
            let getter = match *name {
                "permission_classes" => "get_permissions".to_owned(),
                "template_name" => "get_template_names".to_owned(),
                name => format!("get_{name}"),
            };
            let evidence = view.own(resolver, unit, &getter).map_or(evidence, |_| POSSIBLE);
            all.extend(view.own(resolver, unit, name).map(|symbol| Found::new(resolver, symbol, evidence)));
        }
    };
    add(GUARDS, Evidence::Scoped);
    // A handler of ours may or may not pass the request on to the library's.
    let evidence = |is_replaced| if is_replaced { POSSIBLE } else { Evidence::Scoped };
    let is_generic = |base: &String| is_in(base, &["rest_framework"]) || !methods_of_library(base).is_empty();
    for (actions, hooks) in HOOKS.iter().filter(|_| view.bases.iter().any(is_generic)) {
        if actions.contains(&if action == ANY { "get" } else { action }) {
            add(hooks, evidence(is_replaced || action == ANY));
        }
    }
    add(through.as_slice(), evidence(handler.is_some()));
    let class = view.class.classes().next().and_then(|class| resolver.symbol_of(class));
    all.extend(Found::sure(resolver, handler.or(class)));
    all
}

fn is_called_by_library(name: &str) -> bool {
    METHODS.contains(&name)
        || GUARDS.contains(&name)
        || ACTIONS.iter().any(|(action, ..)| *action == name)
        || HOOKS.iter().any(|(_, hooks)| hooks.contains(&name))
}

/// A route may lead to a class, and to those of its members that Django knows of.
pub fn keys(unit: &Unit, symbol: SymbolIndex) -> Vec<Name> {
    let own = unit.facts.symbol(symbol);
    let is_in_view = || match own.parent {
        Some(_) if !own.kind.is_type() => {
            is_called_by_library(&own.name)
                || decorator_names(&unit.facts, own).any(|it| matches!(it, "action" | "mapping"))
        }
        _ => own.kind.is_type() && own.name.contains("View"),
    };
    Vec::from_iter((is_python(unit) && is_in_view()).then(|| VIEW_KEY.into()))
}

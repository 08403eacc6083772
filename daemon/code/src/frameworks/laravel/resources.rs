//! The routes that `Route::resource` and its kin stand for.

use super::actions::method_of_class;
use super::routes::Chain;
use crate::frameworks::common::*;
use crate::model::Name;
use crate::model::inflection::singular;
use crate::model::wiring::{DeclaredRoute, Spelling};
use crate::syntax::lower::Node;

/// Each with its method, whether it is about one member, and how its path ends.
const ACTIONS: &[(&str, &str, bool, &str)] = &[
    ("index", "GET", false, ""),
    ("create", "GET", false, "/create"),
    ("store", "POST", false, ""),
    ("show", "GET", true, ""),
    ("edit", "GET", true, "/edit"),
    ("update", "PUT", true, ""),
    ("update", "PATCH", true, ""),
    ("destroy", "DELETE", true, ""),
];

pub fn is_maker(name: &str) -> bool {
    matches!(name.trim_end_matches('s'), "resource" | "apiResource" | "singleton" | "apiSingleton")
}

pub fn routes<'t>(chain: &Chain<'t>, call: CallSite<'t>) -> Vec<DeclaredRoute> {
    let (all, options) = match call.name.text().ends_with('s') {
        true => (call.argument(0).into_iter().flat_map(entries).collect(), call.argument(1)),
        false => {
            let only = call.argument(1).map(|value| Labelled { label: call.argument(0), value });
            (Vec::from_iter(only), call.argument(2))
        }
    };
    let maker = ResourceCall { chain, call, options };
    all.into_iter()
        .filter_map(|it| maker.routes(chain.turn.value(it.label?), chain.turn.value(it.value)))
        .flatten()
        .collect()
}

struct ResourceCall<'c, 't> {
    chain: &'c Chain<'t>,
    call: CallSite<'t>,
    options: Option<Node<'t>>,
}

impl<'t> ResourceCall<'_, 't> {
    /// What is given in a chained call of this name, or under that key.
    fn option(&self, key: &'static str) -> impl Iterator<Item = Node<'t>> {
        let listed = self.options.and_then(|options| entry(options, key));
        self.chain.given(key).flat_map(CallSite::unlabelled).chain(listed)
    }

    fn is_set(&self, key: &'static str) -> bool {
        self.chain.given(key).next().is_some() || self.option(key).any(|it| it.text() == "true")
    }

    /// What `names(['show' => 'x'])` or `name('show', 'x')` give for a key.
    fn mapped(&self, many: &'static str, one: &'static str, key: &str) -> Option<Name> {
        let code = self.chain.code;
        let is_it = |call: &CallSite<'t>| call.argument(0).and_then(|it| code.string(it)).is_some_and(|it| it == key);
        let single = self.chain.given(one).filter(is_it).find_map(|call| call.argument(1));
        code.string(single.or_else(|| self.option(many).find_map(|map| entry(map, key)))?)
    }

    /// Not if a list that is computed may leave it out.
    fn has(&self, action: &str, is_single: bool) -> bool {
        let listed = |key| Vec::from_iter(self.option(key).flat_map(one_or_many).map(|it| self.chain.code.string(it)));
        let is_usual = match action {
            "index" => !is_single,
            "create" | "store" => !is_single || self.is_set("creatable"),
            "destroy" => !is_single || self.is_set("creatable") || self.is_set("destroyable"),
            _ => true,
        };
        let is_form = matches!(action, "create" | "edit") && self.call.name.text().starts_with("api");
        let is_chosen = match self.option("only").next() {
            Some(_) => listed("only").contains(&Some(action.into())),
            None => !is_form,
        };
        is_usual && is_chosen && listed("except").iter().all(|it| it.as_ref().is_some_and(|it| it != action))
    }

    fn routes(&self, written: Node<'t>, controller: Node<'t>) -> Option<Vec<DeclaredRoute>> {
        let (code, is_single) = (self.chain.code, self.call.name.text().contains("ingleton"));
        let whole = code.string(written)?;
        let (prefix, name) = whole.trim_matches('/').rsplit_once('/').unwrap_or(("", whole.trim_matches('/')));
        let (outer, last) = name.rsplit_once('.').unwrap_or(("", name));
        let member = |part: &str| {
            let parameter = self.mapped("parameters", "parameter", part).unwrap_or_else(|| singular(part).into());
            format!("/{part}/{{{}}}", parameter.replace('-', "_"))
        };
        let parents = String::from_iter(outer.split('.').filter(|it| !it.is_empty()).map(member));
        let before = self.options.and_then(|it| code.string(entry(it, "as")?)).map(|it| it + ".").unwrap_or_default();
        let mut routes = Vec::new();
        for &(action, method, is_member, ending) in ACTIONS.iter().filter(|it| self.has(it.0, is_single)) {
            let (parents, name) = if is_member && self.is_set("shallow") { ("", last) } else { (&*parents, name) };
            let own = if is_member && !is_single { member(last) } else { format!("/{last}") };
            let path = Spelling::of(&format!("{prefix}{parents}{own}{ending}"));
            let base = self.option("names").find_map(|it| code.string(it)).unwrap_or(name.into());
            let name =
                self.mapped("names", "name", action).unwrap_or_else(|| format!("{before}{base}.{action}").into());
            let handler = method_of_class(self.chain, controller, action, written.span());
            let mut route = self.chain.route(method, &path, written.span(), handler);
            route.name += &name;
            routes.push(route);
        }
        Some(routes)
    }
}

//! Flask and Quart: routes under their blueprints, views that are classes, and `url_for`. Also the resources of
//! Flask-RESTful, Flask-RESTX and flask-smorest.

use std::sync::LazyLock;

use regex::Regex;

use super::common::*;
use super::python::*;
use crate::model::uses::{ExprId, UNKNOWN};
use crate::model::wiring::{DeclaredRoute, Holder, Mount, Piece, Router, Spelling, WiredLink, Wiring};
use crate::model::{Evidence, Name, Span, SymbolIndex};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::Node;

const NAME: &str = "flask";
#[rustfmt::skip]
const ROUTERS: Classes = Classes {
    packages: &["flask", "quart", "apiflask", "flask_openapi3", "flask_smorest", "flask_restful", "flask_restx",
        "flask_restplus"],
    names: &["Flask", "Quart", "APIFlask", "OpenAPI", "Blueprint", "APIBlueprint", "Api", "Namespace"],
};
const URL_FOR: Rule = Rule { name: "flask url_for", follow: url_for };
/// What a view runs for all methods, if it has none of its own for them.
const DISPATCH: &str = "dispatch_request";

#[rustfmt::skip]
const MARKS: &[&str] = &[
    "flask", "quart", ".route(", "add_url_rule", "register_blueprint", "add_resource(", "add_namespace(", "Blueprint(",
    "view_func",     "bp.", "blueprint.", "@app.", ".get(\"/", ".get('/", ".post(\"/", ".post('/", ".put(\"/", ".put('/", ".patch(\"/",
    ".patch('/", ".delete(\"/", ".delete('/",
];

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: NAME,
        languages: PYTHON,
        marks: MARKS,
        read,
        rules: &[URL_FOR],
        routing: Routing {
            rule: "flask route",
            settle,
            trace: |resolver, unit, expr| trace_router(resolver, unit, expr, &ROUTERS),
            ..Routing::NONE
        },
        ..Framework::NONE
    },
    Framework {
        name: "flask templates",
        languages: TEMPLATES,
        marks: &["url_for("],
        read_text: |text, _, wiring| {
            static CALL: LazyLock<Regex> =
                LazyLock::new(|| Regex::new(r#"\burl_for\(\s*["']([\w.-]+)["']\s*[,)]"#).expect("a valid pattern"));
            wiring.links.extend(template_links(text, &CALL, URL_FOR.name));
        },
        ..Framework::NONE
    },
];

/// What serves a route.
enum View {
    Function(Option<WiredLink>),
    Class(ExprId, Span),
}

fn read(code: Code, wiring: &mut Wiring) {
    let is_imported = imports(&code.facts.uses, ROUTERS.packages);
    let requests = std::cell::LazyCell::new(|| Requests::of(code));
    // Flask-RESTX has a rule of its own for the endpoints of classes.
    let is_named_by_library = imports(&code.facts.uses, &["flask_restx", "flask_restplus"]);
    for (decorator, symbol) in code.attributes().filter(|(it, _)| it.is("route") || METHODS.contains(&it.name.text())) {
        let own = Some(code.facts.symbol(symbol)).filter(|it| !is_named_by_library || !it.kind.is_type());
        let name = endpoint(code, decorator).or(own.map(|it| it.name.clone())).unwrap_or_default();
        let Some(on) = decorator.receiver.map(|router| holder_of(code, router, is_imported)) else { continue };
        for path in decorator.unlabelled().chain(decorator.option("rule")) {
            wiring.routes.extend(routes(code, decorator, &on, path, &name, &decorated(code, symbol, path.span())));
        }
    }
    wiring.routes.extend(code.calls().filter_map(|call| added_by(code, call, is_imported)).flatten());
    for call in code.calls() {
        let library_name = is_imported.then(|| imported_name(code, call, ROUTERS.packages)).flatten();
        match library_name.as_deref().unwrap_or(call.name.text()) {
            "url_for" if is_imported => {
                wiring
                    .links
                    .extend(call.argument_or(0, "endpoint").and_then(|name| requests.link(URL_FOR.name, call, name)));
            }
            "register_blueprint" | "add_namespace" | "init_app" => wiring.mounts.extend(mount(code, call)),
            class
                if class.ends_with("Blueprint")
                    || is_imported && (class == "namespace" || ROUTERS.names.contains(&class)) =>
            {
                add_router(code, call, class, wiring);
            }
            _ => {}
        }
    }
}

fn endpoint(code: Code, call: CallSite) -> Option<Name> {
    code.string(call.option("endpoint")?)
}

/// The routes that a call adds. If it is that of a helper around `add_url_rule`, the helper comes before each handler.
fn added_by(code: Code, call: CallSite, is_imported: bool) -> Option<Vec<DeclaredRoute>> {
    let (mut helper, given) = (None, call.option("view_func"));
    let (router, paths, (view, name)) = match call.name.text() {
        "add_url_rule" => {
            let (view, own) = given.or(call.argument(2)).map_or((View::Function(None), None), |it| passed(code, it));
            let name = call.argument(1).and_then(|it| code.string(it)).or(own);
            (call.receiver?, vec![call.argument_or(0, "rule")?], (view, name))
        }
        "add_resource" => {
            let class = call.argument(0)?;
            let (view, name) =
                (View::Class(code.expr(class), class.span()), parts_of_name(class).1.text().to_lowercase());
            (call.receiver?, call.unlabelled().skip(1).collect(), (view, Some(name.into())))
        }
        _ => {
            let view = passed(code, given?);
            helper = Some(named_handler(code, call.name)?);
            let paths = call.arguments().flat_map(|it| one_or_many(it.value)).filter(|it| is_string(*it));
            (call.argument(0)?, paths.collect(), view)
        }
    };
    let (on, name) = (holder_of(code, router, is_imported), endpoint(code, call).or(name).unwrap_or_default());
    let mut all = Vec::from_iter(paths.into_iter().flat_map(|path| routes(code, call, &on, path, &name, &view)));
    if let Some(helper) = helper {
        all.retain(|route| !route.handlers.is_empty());
        all.iter_mut().for_each(|route| route.handlers.insert(0, helper.clone()));
    }
    Some(all)
}

fn decorated(code: Code, symbol: SymbolIndex, at: Span) -> View {
    match code.facts.symbol(symbol) {
        class if class.kind.is_type() => {
            View::Class(code.facts.uses.binding_at(class.name_span.start).map_or(UNKNOWN, |it| it.value), at)
        }
        _ => View::Function(Some(own_handler(code.facts, symbol, at))),
    }
}

/// The view that an argument is, and the endpoint that it names itself.
fn passed(code: Code, argument: Node) -> (View, Option<Name>) {
    let mut node = code.assigned(argument).filter(|it| it.kind() == "call").unwrap_or(argument);
    while let Some(call) = CallSite::of(node) {
        if let Some(class) = call.receiver.filter(|_| call.is("as_view")) {
            let name = call.argument_or(0, "name").and_then(|it| code.string(it));
            return (View::Class(code.expr(class), argument.span()), name);
        }
        // A decorator that is called by hand.
        let Some(inner) = call.argument(0) else { break };
        node = inner;
    }
    let handler = named_handler(code, node);
    let name = handler.as_ref().map(|_| parts_of_name(node).1.text().into());
    (View::Function(handler), name)
}

/// For a class, one for each method that it may turn out to have.
fn routes(code: Code, call: CallSite, on: &Holder, path: Node, name: &str, view: &View) -> Vec<DeclaredRoute> {
    let Some(spelling) = path_of(code, path) else { return Vec::new() };
    let listed = call.option("methods").map(|list| methods_in(code, list));
    let route = DeclaredRoute {
        path: spelling,
        on: on.clone(),
        name: name.into(),
        span: call.node.span(),
        name_span: path.span(),
        owns_text: call.node.kind() == "call",
        ..DeclaredRoute::default()
    };
    let with = |method: Name, handler: Option<WiredLink>| DeclaredRoute {
        method,
        handlers: Vec::from_iter(handler),
        ..route.clone()
    };
    match *view {
        View::Function(ref handler) => {
            let own = METHODS.iter().find(|method| call.is(method)).unwrap_or(&"get").to_ascii_uppercase();
            listed.unwrap_or_else(|| vec![own.into()]).into_iter().map(|method| with(method, handler.clone())).collect()
        }
        View::Class(expr, at) => {
            let member = |name: &str| {
                Some(WiredLink { expr, words: vec![Spelling::of(name)], ..WiredLink::new(EXPRESSION.name, at, name) })
            };
            let is_listed = |method: &str| {
                listed.as_ref().is_none_or(|all| all.iter().any(|it| it == ANY || it.eq_ignore_ascii_case(method)))
            };
            let own = METHODS
                .iter()
                .filter(|method| is_listed(method))
                .map(|it| with(it.to_ascii_uppercase().into(), member(it)));
            let others =
                listed.clone().unwrap_or_else(|| vec![ANY.into()]).into_iter().map(|it| with(it, member(DISPATCH)));
            own.chain(others).collect()
        }
    }
}

fn add_router(code: Code, call: CallSite, class: &str, wiring: &mut Wiring) {
    let Some(holder) = name_of_made(call.node).map(|name| Holder::At(name.start())) else { return };
    let (first, option) = (call.argument_or(0, "name"), |name| call.option(name).map(|it| code.spelling(it)));
    let (prefix, name_prefix) = match class {
        "Api" => {
            let parent = call.argument_or(0, "app").map(|it| Holder::Expr(source_of(code, it)));
            wiring.mounts.extend(parent.map(|parent| Mount { parent, child: holder.clone(), ..Mount::default() }));
            (option("prefix"), None)
        }
        "Namespace" | "namespace" => (option("path").or(first.map(|it| code.spelling(it))), None),
        _ if class.ends_with("Blueprint") => {
            (option("url_prefix"), Some(first.and_then(|it| code.string(it)).unwrap_or_default() + "."))
        }
        _ => (None, None),
    };
    if let Some(api) = call.receiver.filter(|_| class == "namespace") {
        wiring.mounts.push(Mount { parent: Holder::Expr(code.expr(api)), child: holder.clone(), ..Mount::default() });
    }
    let (prefix, name_prefix) = (prefix.unwrap_or_default(), name_prefix.unwrap_or_default());
    wiring.routers.push(Router { holder, prefix, name_prefix, ..Router::default() });
}

fn mount(code: Code, call: CallSite) -> Option<Mount> {
    let argument = call.arguments().next()?.value;
    let [receiver, argument] = [call.receiver?, argument].map(|it| Holder::Expr(source_of(code, it)));
    if call.is("init_app") {
        return Some(Mount { parent: argument, child: receiver, ..Mount::default() });
    }
    let prefix = if call.is("add_namespace") { call.argument_or(1, "path") } else { call.option("url_prefix") };
    let (prefix, name) = (prefix.filter(|it| it.kind() != "none"), call.option("name").and_then(|it| code.string(it)));
    Some(Mount {
        parent: receiver,
        child: argument,
        replaces_prefix: prefix.is_some(),
        replaces_name_prefix: name.is_some(),
        prefix: prefix.map(|it| code.spelling(it)).unwrap_or_default(),
        name_prefix: name.map(|name| name + ".").unwrap_or_default(),
        ..Mount::default()
    })
}

fn settle(resolver: &mut Resolver, unit: &Unit, mut routes: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    let mut has_own_methods = None;
    routes.retain_mut(|route| {
        if route.handlers.len() > 1 && !is_helper(resolver, unit, route.handlers.remove(0).expr) {
            return false;
        }
        // Within a helper, both the path and the view are parameters.
        let is_unknown =
            |handler: &WiredLink| handler.symbol.is_none() && sole_symbol(resolver, unit, handler.expr).is_none();
        if route.handlers.iter().all(is_unknown) && spelled(resolver, unit, &route.path) == HOLE.to_string() {
            return false;
        }
        let member = route.handlers.last().filter(|handler| !handler.word(0).is_empty());
        let is_served = member.is_none_or(|it| {
            (it.word(0) != DISPATCH || has_own_methods != Some(route.name_span))
                && !(EXPRESSION.follow)(resolver, unit, it).is_empty()
        });
        if is_served && member.is_some_and(|it| it.word(0) != DISPATCH) {
            has_own_methods = Some(route.name_span);
        }
        is_served && is_on_router(resolver, unit, route)
    });
    routes
}

/// Whether a function adds routes at the very paths that it is given.
fn is_helper(resolver: &mut Resolver, unit: &Unit, function: ExprId) -> bool {
    sole_symbol(resolver, unit, function).is_some_and(|function| {
        let (home, body) = (resolver.unit(function.0), resolver.symbol(function).span);
        let mut own =
            home.facts.wiring.routes.iter().filter(|route| route.framework == NAME && body.encloses(route.span));
        own.any(|route| matches!(route.path.0[..], [Piece::Value(_)]))
    })
}

fn url_for(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let files = resolver.files;
    let names = if link.word(0).starts_with('.') {
        whole_names(resolver, unit, link.word(0))
    } else {
        vec![link.word(0).into()]
    };
    by_methods(unit, link, |method| {
        let all = Vec::from_iter(names.iter().flat_map(|name| endpoint_called(files, unit, link, NAME, name, method)));
        let lead = (names.len() > 1).then_some(Evidence::Name { candidates: all.len() as u32 });
        all.into_iter().map(|found| Found { evidence: lead.unwrap_or(found.evidence), ..found }).collect()
    })
}

/// What `.index` may mean: that endpoint of the blueprints whose routes the file declares, or else of any.
fn whole_names(resolver: &Resolver, unit: &Unit, ending: &str) -> Vec<Name> {
    let (own, all) = (routes_in(resolver.files, &unit.file, &unit.facts), all_routes(resolver.files));
    let names = |route: &std::sync::Arc<Route>| {
        Some(route.addresses[0].name.clone()).filter(|_| route.declared.framework == NAME)
    };
    let blueprint = |name: &Name| Name::from(name.rsplit_once('.').map_or("", |(blueprint, _)| blueprint));
    let mut here = Vec::from_iter(own.iter().filter_map(names).map(|name| blueprint(&name)));
    here.dedup();
    let is_meant = |name: &Name| {
        (name.ends_with(ending) || *name == ending[1..]) && (here.is_empty() || here.contains(&blueprint(name)))
    };
    let mut meant = Vec::from_iter(all.iter().filter_map(names).filter(is_meant));
    meant.sort_unstable();
    meant.dedup();
    meant
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    const APP: &str = "\
from flask import Flask
from shop import admin, bp
class Own(Flask): ...
def create_app():
    app = Own(__name__)
    bp.register_blueprint(admin)
    app.register_blueprint(bp, url_prefix='/v2')
    return app
";
    const BLUEPRINTS: &str = "\
from flask import Blueprint
bp = Blueprint('shop', __name__, url_prefix='/shop')
admin = Blueprint('admin', __name__, url_prefix='/admin')
";
    const VIEWS: &str = "\
from bottle import Bottle
from flask import redirect, url_for
from flask.views import MethodView, View
from shop import admin, bp
@bp.route('/')
@bp.route('/index')
def index(): ...
@bp.route('/cart/<int:id>', methods=['GET', 'POST'])
def cart(id):
    url_for('.index') # <index>
    url_for('index')
    return redirect(url_for('shop.cart')) # <get>
@admin.delete('/users', endpoint='purge')
def users(): ...
class Item(MethodView):
    def get(self): ...
    def put(self): ...
class Page(View):
    def dispatch_request(self): ...
bp.add_url_rule('/item', view_func=Item.as_view('item'))
bp.add_url_rule('/page', view_func=Page.as_view('page'), methods=['GET'])
bp.add_url_rule('/again', 'again', users)
other = Bottle()
@other.route('/miss')
def miss(): ...
";

    fn shop() -> Fixture {
        let page = "<form action=\"{{ url_for('shop.cart', id=1) }}\" method=\"POST\"> <!-- <post> -->\n\
                    {{ url_for('shop.admin.purge') }} <!-- <purge> -->\n{{ url_for('admin.purge') }}\n";
        let test = "from flask import url_for\ndef test_cart(client):\n    url = url_for('shop.cart') # <post>\n    \
                    client.post(url)\n    client.get(url_for('shop.admin.purge')) # <purge?>\n";
        Fixture::new(&[
            ("app.py", APP),
            ("shop/__init__.py", BLUEPRINTS),
            ("shop/views.py", VIEWS),
            ("shop/templates/cart.html", page),
            ("tests/test_cart.py", test),
        ])
    }

    #[test]
    fn blueprints_nest_and_a_registration_overrides_their_prefix() {
        let expected = [
            "GET /v2/ -> index",
            "GET /v2/index -> index",
            "GET /v2/cart/{id} -> cart",
            "POST /v2/cart/{id} -> cart",
            "DELETE /v2/admin/users -> users",
            "GET /v2/item -> Item.get",
            "PUT /v2/item -> Item.put",
            "GET /v2/page -> Page.dispatch_request",
            "GET /v2/again -> users",
        ];
        assert_eq!(shop().routes(), expected);
    }

    #[test]
    fn url_for_leads_to_the_routes_of_an_endpoint_that_take_its_method() {
        let shop = shop();
        shop.check_wires("GET /v2/index", "index");
        shop.check_wires("GET /v2/", "none");
        shop.check_wires("GET /v2/cart/{id}", "get");
        shop.check_wires("POST /v2/cart/{id}", "post");
        shop.check_wires("DELETE /v2/admin/users", "purge");
    }

    #[test]
    fn a_helper_that_passes_its_paths_on_adds_routes() {
        let source = "\
from flask import Flask
def register(on, routes, view_func):
    for route in routes:
        on.add_url_rule(route, view_func=view_func)
def describe(on, routes, view_func): ...
def home(): ...
site = Flask(__name__)
register(site, routes=['/', '/home'], view_func=home)
describe(site, routes=['/miss'], view_func=home)
";
        assert_eq!(Fixture::new(&[("app.py", source)]).routes(), ["GET / -> home", "GET /home -> home"]);
    }

    #[test]
    fn a_resource_has_a_route_for_each_of_its_methods() {
        let source = "\
from flask import Blueprint
from flask_restx import Api, Namespace, Resource
bp = Blueprint('api', __name__, url_prefix='/api')
api = Api(bp)
teams = Namespace('teams')
api.add_namespace(teams, '/t')
@teams.route('/<id>')
class Team(Resource):
    def get(self): ...
    def delete(self): ...
class Ping(Resource):
    def post(self): ...
api.add_resource(Ping, '/ping')
";
        let expected =
            ["GET /api/t/{id} -> Team.get", "DELETE /api/t/{id} -> Team.delete", "POST /api/ping -> Ping.post"];
        assert_eq!(Fixture::new(&[("app.py", source)]).routes(), expected);
    }
}

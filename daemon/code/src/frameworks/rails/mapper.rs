//! Runs the statements of a file of routes, as Rails would. Every branch of a condition counts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::{Level, Resource, RouteScope};
use super::values::{Given, Keywords, Literal, Variables};
use super::{controllers, paths};
use crate::frameworks::common::{ANY, CallSite, HOLE, METHODS};
use crate::model::wiring::{DeclaredRoute, Holder, Mount, Precedence, Spelling};
use crate::model::{Name, Span};
use crate::syntax::lower::Node;

/// How many blocks may be open. A concern may hold itself.
const MAX_NESTING: u32 = 24;
/// Loops and concerns multiply, so a file may take this many steps, and one more for each byte.
const SPARE_STEPS: usize = 2_000;

/// Their blocks hold routes, and change neither paths nor controllers. They may keep a request from those routes.
#[rustfmt::skip]
const NEUTRAL: &[&str] = &[
    "as", "authenticate", "authenticated", "constraints", "devise_scope", "localized", "unauthenticated",
];
/// The options of a resource that make no scope around it.
const OWN_OPTIONS: &[&str] = &["as", "controller", "path", "only", "except", "param", "concerns"];
/// The routes of a resource, in the order in which they take their names.
const ACTIONS: &[(&str, Level, &str)] = &[
    ("get", Level::Collection, "index"),
    ("post", Level::Collection, "create"),
    ("get", Level::New, "new"),
    ("get", Level::Member, "edit"),
    ("get", Level::Member, "show"),
    ("patch", Level::Member, "update"),
    ("put", Level::Member, "update"),
    ("delete", Level::Member, "destroy"),
];

#[derive(Default)]
pub(super) struct Mapper<'t> {
    pub routes: Vec<DeclaredRoute>,
    pub mounts: Vec<Mount>,
    /// The files that it draws, by their names.
    pub drawn: Vec<(Name, RouteScope)>,
    /// The code is known to be routes, so even an unknown block holds some.
    pub is_sure: bool,
    variables: Variables<'t>,
    concerns: FxHashMap<Name, Node<'t>>,
    methods: FxHashMap<&'t str, Node<'t>>,
    names: FxHashSet<Name>,
    nesting: u32,
    steps_left: usize,
}

/// One path of a call, with all that the call says about it.
struct Mapping<'a> {
    call: CallSite<'a>,
    path: &'a Given,
    options: &'a Keywords,
}

impl<'t> Mapper<'t> {
    pub fn new(root: Node) -> Mapper<'t> {
        Mapper { steps_left: SPARE_STEPS + root.text().len(), ..Mapper::default() }
    }

    fn takes_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    pub fn run(&mut self, node: Node<'t>, scope: &RouteScope) {
        if !self.takes_step() {
            return;
        }
        match node.kind() {
            "assignment" if let Some((name, value)) = node.field("left").zip(node.field("right")) => {
                self.variables.set(name, self.variables.given(value).value);
            }
            "method" => self.methods.extend(node.field("name").map(|name| (name.text(), node))),
            "identifier" => self.block(self.methods.get(node.text()).copied(), &[], scope),
            "program" | "body_statement" | "block_body" | "begin" | "if" | "unless" | "elsif" | "then" | "else"
            | "case" | "when" | "if_modifier" | "unless_modifier" => {
                node.children().filter(|it| it.role() != "condition").for_each(|inner| self.run(inner, scope));
            }
            _ => CallSite::of(node).into_iter().for_each(|call| self.call(call, scope)),
        }
    }

    /// Runs a block or a method.
    pub fn block(&mut self, block: Option<Node<'t>>, passed: &[Given], scope: &RouteScope) {
        let Some(block) = block.filter(|_| self.nesting < MAX_NESTING && self.takes_step()) else { return };
        for (at, parameter) in block.inside("parameters").enumerate() {
            let value = passed.get(at).map(|it| it.value.clone()).unwrap_or_default();
            self.variables.set(parameter.field("name").unwrap_or(parameter), value);
        }
        self.nesting += 1;
        block.field("body").into_iter().for_each(|body| self.run(body, scope));
        self.nesting -= 1;
    }

    fn call(&mut self, call: CallSite<'t>, scope: &RouteScope) {
        let (name, block) = (call.name.text(), call.node.field("block"));
        match call.receiver.map(|it| self.variables.given(it).value) {
            None | Some(Literal::Mapper) => {}
            Some(all) if matches!(name, "each" | "each_pair" | "map") => return self.repeat(all, block, scope),
            Some(_) => return,
        }
        let ((plain, own), mut options) = (self.variables.arguments(call.node), scope.defaults.clone());
        options.0.extend(own.0);
        let first = plain.first().cloned().unwrap_or_default();
        let with = |key, value: Given| {
            let mut more = options.clone();
            more.set(key, value);
            more
        };
        let inner = match name {
            "resources" | "resource" => {
                return plain.iter().for_each(|it| self.resource(call, it, &options, scope));
            }
            // Sinatra has these words too, with a block.
            _ if (name == "match" || METHODS.contains(&name)) && block.is_none() => {
                return self.matches(call, plain, options, scope);
            }
            "root" => {
                let mut all = if plain.is_empty() { options.clone() } else { with("to", first) };
                all.0.insert(0, (Literal::Symbol("as".into()), symbol("root", Span::default())));
                let scope = if scope.level == Level::Resource { scope.at(Level::Root) } else { scope.clone() };
                let path = Given { value: Literal::String("/".into()), at: call.name.span() };
                return self.add(Mapping { call, path: &path, options: &all }, &["get".into()], &scope);
            }
            "mount" => return self.mount(call, first, &options, scope),
            "draw" => return self.drawn.extend(first.text().map(|file| (file, scope.clone()))),
            "concern" => return self.concerns.extend(first.text().zip(block)),
            "concerns" => return plain.iter().for_each(|names| self.concerns(names, &options, scope)),
            "with_options" => {
                let mapper = Given { value: Literal::Mapper, ..first };
                return self.block(block, &[mapper], &scope.with_defaults(options));
            }
            "namespace" => scope.in_namespace(&first, &options),
            "scope" if plain.is_empty() => scope.within(&options),
            "scope" => {
                let path = Vec::from_iter(plain.iter().filter_map(Given::text)).join("/");
                scope.within(&with("path", symbol(&path, first.at)))
            }
            "controller" => scope.within(&with("controller", first)),
            "shallow" => scope.within(&with("shallow", Given { value: Literal::Yes, ..first })),
            "defaults" => scope.clone(),
            _ if let Some(level) = level_named(name) => scope.at(level),
            "constraints" if plain.is_empty() => scope.constrained(Literal::Hash(options.clone())),
            _ if NEUTRAL.contains(&name) => scope.constrained(Literal::Unknown),
            _ if let Some(&method) = self.methods.get(name) => return self.block(Some(method), &plain, scope),
            // It may put anything before the paths.
            _ if self.is_sure && !matches!(name, "direct" | "resolve") => scope.within(&with("path", Given::default())),
            _ => return,
        };
        self.block(block, &[], &inner);
    }

    fn repeat(&mut self, all: Literal, block: Option<Node<'t>>, scope: &RouteScope) {
        let takes_several = block.is_some_and(|block| block.inside("parameters").nth(1).is_some());
        match all {
            Literal::List(items) if takes_several => items.iter().for_each(|it| self.block(block, it.items(), scope)),
            Literal::List(items) => items.chunks(1).for_each(|item| self.block(block, item, scope)),
            Literal::Hash(entries) => {
                for (key, value) in entries.0 {
                    self.block(block, &[Given { value: key, at: value.at }, value], scope);
                }
            }
            _ => self.block(block, &[], scope),
        }
    }

    fn concerns(&mut self, names: &Given, options: &Keywords, scope: &RouteScope) {
        let passed = [Given { value: Literal::Hash(options.clone()), at: names.at }];
        for name in names.items().iter().filter_map(Given::text) {
            self.block(self.concerns.get(&name).copied(), &passed, scope);
        }
    }

    fn resource(&mut self, call: CallSite<'t>, name: &Given, options: &Keywords, scope: &RouteScope) {
        let Some(text) = name.text().filter(|text| !text.contains(HOLE)) else { return };
        let mut shallow = Keywords::default();
        options.get("shallow").into_iter().for_each(|value| shallow.set("shallow", value.clone()));
        let mut scope = scope.within(&shallow).outside_resource().within(&options.without(OWN_OPTIONS));
        let (resource, controller) = Resource::new(&text, call.is("resource"), options);
        let is_single = resource.is_single;
        (scope.level, scope.resource) = (Level::Resource, Some(resource));
        scope.inherited.set("controller", symbol(&controller, name.at));
        self.block(call.node.field("block"), &[], &scope);
        options.get("concerns").into_iter().for_each(|names| self.concerns(names, &Keywords::default(), &scope));

        let chosen = if options.get("only").or(options.get("except")).is_some() { options } else { &scope.inherited };
        let [only, except] = ["only", "except"].map(|key| chosen.get(key).filter(|it| it.text().is_some()));
        // A single resource has no index, and is created last.
        let (collection, members) = ACTIONS.split_at(2);
        let actions = if is_single { [members, &collection[1..]] } else { [collection, members] };
        for (method, level, action) in actions.concat() {
            let is_it = |item: &&Given| item.text().is_some_and(|text| text == action);
            let at = match only {
                Some(only) => only.items().iter().find(is_it).map(|item| item.at),
                None => (!scope.is_api || !matches!(action, "new" | "edit")).then_some(name.at),
            };
            let may_be_it = |item: &Given| is_it(&item) || item.text().is_some_and(|text| text.contains(HOLE));
            if let Some(at) = at.filter(|_| except.is_none_or(|except| !except.items().iter().any(may_be_it))) {
                let mapping = Mapping { call, path: &symbol(action, at), options: &Keywords::default() };
                self.add(mapping, &[method.into()], &scope.at(level));
            }
        }
    }

    fn matches(&mut self, call: CallSite, mut paths: Vec<Given>, mut options: Keywords, scope: &RouteScope) {
        // `get "/about" => "pages#about"`
        if let Some((path, to)) = options.0.iter().find(|(key, _)| !matches!(key, Literal::Symbol(_))).cloned() {
            let at = call.arguments().find_map(|it| it.label).map_or(to.at, Node::span);
            paths.push(Given { value: path, at });
            let is_controller = matches!(&to.value, Literal::String(to) if !to.contains('#'));
            options.set(if is_controller { "controller" } else { "to" }, to);
        }
        let methods = match options.get("via").or(scope.inherited.get("via")) {
            _ if !call.is("match") => vec![call.name.text().into()],
            via => Vec::from_iter(via.into_iter().flat_map(Given::items).filter_map(Given::text)),
        };
        let scope = match (options.text("on").and_then(|on| level_named(&on)), &scope.resource) {
            (Some(level), _) => scope.at(level),
            (None, Some(it)) if it.is_single && scope.level == Level::Resource => scope.at(Level::Member),
            _ => scope.outside_resource(),
        };
        paths.iter().for_each(|path| self.add(Mapping { call, path, options: &options }, &methods, &scope));
    }

    fn add(&mut self, mapping: Mapping, methods: &[Name], scope: &RouteScope) {
        let Some(written) = mapping.path.text().filter(|_| self.takes_step()) else { return };
        let option = |key| mapping.options.get(key).or(scope.inherited.get(key));
        let mut path = match (&mapping.path.value, mapping.options.text("path")) {
            (Literal::Symbol(_), Some(path)) => format!("{}/{path}", scope.path),
            (Literal::Symbol(action), None) => scope.path_of(action),
            _ => format!("{}/{written}", scope.path),
        };
        let format = option("format").map(|it| &it.value);
        path.extend(matches!(format, Some(Literal::Yes)).then_some(".:format"));
        let word = Some(written.as_str()).filter(|it| is_made_of_words(it));
        let target = target(&mapping, word, scope);
        if target.is_none() && option("to").is_none() && !self.is_sure {
            return;
        }
        let name = match mapping.options.get("as").map(Given::text) {
            Some(None) => Name::default(),
            Some(Some(given)) => scope.name_of(Some(&given), word),
            None => Some(scope.name_of(None, word))
                .filter(|name| !self.names.contains(name) && !name.starts_with(char::is_numeric))
                .unwrap_or_default(),
        };
        self.names.insert(name.clone());
        let constraints = [scope.constraints.clone(), mapping.options.constraints()].concat();
        let is_of_path =
            |(name, _): &(Name, Name)| [':', '*'].iter().any(|mark| path.contains(&format!("{mark}{name}")));
        let mut paths = paths::variants(&path).into_iter();
        let route = DeclaredRoute {
            path: Spelling::of(&paths.next().unwrap_or_default()),
            other_paths: paths.map(Name::from).collect(),
            name,
            precedence: if constraints.iter().all(is_of_path) { Precedence::InRouter } else { Precedence::None },
            constraints,
            takes_format: !matches!(format, Some(Literal::No)),
            handlers: target.map_or_else(Vec::new, |(controller, action, at)| {
                controllers::handlers(&controller, &action, mapping.call.name.span(), at)
            }),
            ..declared(mapping.call, mapping.path.at, scope)
        };
        for method in methods {
            let method =
                if method == "all" || method.contains(HOLE) { ANY.into() } else { method.to_ascii_uppercase() };
            self.routes.push(DeclaredRoute { method, ..route.clone() });
        }
    }

    /// `mount Blog::Engine, at: "/blog"` and `mount Blog::Engine => "/blog"`.
    fn mount(&mut self, call: CallSite, app: Given, options: &Keywords, scope: &RouteScope) {
        let paired = options.0.iter().find(|(key, _)| !matches!(key, Literal::Symbol(_))).map(|(app, at)| (app, at));
        let Some((app, at)) = options.get("at").map(|at| (&app.value, at)).or(paired) else { return };
        let path = format!("{}/{}", scope.path, at.text().unwrap_or_default());
        let path = Spelling::of(&paths::variants(&path).swap_remove(0));
        if let Literal::Constant(engine) = app {
            let (parent, child) = (scope.on.clone(), Holder::Named(engine.clone()));
            self.mounts.push(Mount { parent, child, prefix: path.clone(), ..Mount::default() });
        }
        let name = options.text("as").map(|name| scope.name_of(Some(&name), None)).unwrap_or_default();
        self.routes.push(DeclaredRoute { method: ANY.into(), path, name, ..declared(call, at.at, scope) });
    }
}

fn symbol(name: &str, at: Span) -> Given {
    Given { value: Literal::Symbol(name.into()), at }
}

fn level_named(name: &str) -> Option<Level> {
    match name {
        "member" => Some(Level::Member),
        "collection" => Some(Level::Collection),
        "new" => Some(Level::New),
        "nested" => Some(Level::Nested),
        _ => None,
    }
}

fn is_made_of_words(path: &str) -> bool {
    !path.is_empty() && path.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-' | '/'))
}

/// A route that is a call, without its block.
fn declared(call: CallSite, path: Span, scope: &RouteScope) -> DeclaredRoute {
    let span = Span { end: call.node.field("arguments").map_or(call.node.end(), Node::end), ..call.node.span() };
    let name_span = if span.encloses(path) { path } else { call.name.span() };
    let owns_text = !call.name.text().starts_with("resource");
    DeclaredRoute { on: scope.on.clone(), span, name_span, owns_text, ..DeclaredRoute::default() }
}

/// The controller with its folder, the action, and where that is named. `word` is the path, if it may name the action.
fn target(mapping: &Mapping, word: Option<&str>, scope: &RouteScope) -> Option<(String, String, Span)> {
    let option = |key| mapping.options.get(key).or(scope.inherited.get(key));
    let own = || option("controller")?.text().map(|it| it.to_string());
    let implied = word.map(|word| word.replace('-', "_"));
    let (controller, action, at) = match option("to").or(option("action")) {
        Some(given) => match given.text()?.split_once('#') {
            Some((controller, action)) => (controller.to_owned(), action.to_owned(), given.at),
            None => (own()?, given.text()?.to_string(), given.at),
        },
        None => match implied.as_deref()?.trim_start_matches('/').rsplit_once('/') {
            Some((controller, action)) => (controller.to_owned(), action.to_owned(), mapping.path.at),
            None => (own()?, implied.filter(|it| !it.contains('/'))?, mapping.path.at),
        },
    };
    let controller =
        controller.strip_prefix('/').map_or_else(|| format!("{}{controller}", scope.folder), str::to_owned);
    (is_made_of_words(&controller) && is_made_of_words(&action)).then_some((controller, action, at))
}

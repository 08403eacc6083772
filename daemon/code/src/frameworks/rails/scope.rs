//! What the blocks around a route say about it.

use super::values::{Given, Keywords, Literal};
use crate::model::Name;
use crate::model::inflection::{plural, singular};
use crate::model::wiring::Holder;

/// The options that a scope hands down to its routes, and those that it hands down to its resources.
const OF_ROUTES: &[&str] = &["controller", "action", "to", "via", "format"];
const OF_RESOURCES: &[&str] = &["only", "except"];
/// They add nothing to the path and the name of a member or a collection.
const PLAIN_ACTIONS: &[&str] = &["index", "create", "new", "show", "update", "destroy"];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Level {
    #[default]
    Outside,
    /// In the block of `resources` or `resource` itself.
    Resource,
    Nested,
    Collection,
    Member,
    New,
    Root,
}

#[derive(Clone, Default)]
pub(super) struct Resource {
    pub is_single: bool,
    path: Name,
    parameter: Name,
    member: Name,
    collection: Name,
}

#[derive(Clone, Default)]
pub(super) struct RouteScope {
    pub on: Holder,
    /// The application serves no forms.
    pub is_api: bool,
    pub level: Level,
    pub path: String,
    /// The folder of its controllers, with a slash after it.
    pub folder: String,
    pub resource: Option<Resource>,
    pub inherited: Keywords,
    /// Those of `with_options`, which each call gets.
    pub defaults: Keywords,
    /// As [`Keywords::constraints`] gives them.
    pub constraints: Vec<(Name, Name)>,
    name: String,
    is_shallow: bool,
    shallow_path: String,
    shallow_name: String,
    path_names: Keywords,
}

impl Resource {
    /// With its controller.
    pub fn new(name: &str, is_single: bool, options: &Keywords) -> (Resource, Name) {
        let called = options.text("as").unwrap_or(name.into());
        let member = if is_single { called.clone() } else { singular(&called).into() };
        let collection = if member == called && !is_single { called + "_index" } else { called };
        let (path, parameter) = (options.text("path").unwrap_or(name.into()), options.text("param"));
        let controller =
            options.text("controller").unwrap_or(if is_single { plural(name).into() } else { name.into() });
        (Resource { is_single, path, parameter: parameter.unwrap_or("id".into()), member, collection }, controller)
    }
}

impl RouteScope {
    pub fn new(on: Holder, folder: String, is_api: bool) -> RouteScope {
        RouteScope { on, folder, is_api, ..RouteScope::default() }
    }

    /// Inside `scope` with these options.
    pub fn within(&self, options: &Keywords) -> RouteScope {
        let mut inner = self.clone();
        let (path, name) = (options.text("path"), options.text("as"));
        let shallow =
            |key, plain: &Option<Name>| options.text(key).or(plain.clone().filter(|_| self.level != Level::Nested));
        inner.shallow_path.extend(shallow("shallow_path", &path).map(|path| format!("/{path}")));
        inner.shallow_name.extend(shallow("shallow_prefix", &name).map(|name| format!("_{name}")));
        inner.path.extend(path.map(|path| format!("/{path}")));
        inner.name.extend(name.map(|name| format!("_{name}")));
        inner.constraints.extend(options.constraints());
        inner.folder.extend(options.text("module").map(|module| format!("{module}/")));
        inner.is_shallow = options.get("shallow").map_or(self.is_shallow, |it| it.text().is_some());
        if let Some(Literal::Hash(names)) = options.get("path_names").map(|it| &it.value) {
            inner.path_names.0.extend(names.0.iter().cloned());
        }
        if OF_RESOURCES.iter().any(|key| options.get(key).is_some()) {
            inner.inherited = inner.inherited.without(OF_RESOURCES);
        }
        for &key in OF_ROUTES.iter().chain(OF_RESOURCES) {
            options.get(key).into_iter().for_each(|value| inner.inherited.set(key, value.clone()));
        }
        inner
    }

    /// Inside `constraints`.
    pub fn constrained(&self, value: Literal) -> RouteScope {
        let mut options = Keywords::default();
        options.set("constraints", Given { value, ..Given::default() });
        self.within(&options)
    }

    /// Inside `with_options`.
    pub fn with_defaults(&self, defaults: Keywords) -> RouteScope {
        RouteScope { defaults, ..self.clone() }
    }

    /// Inside `namespace`.
    pub fn in_namespace(&self, name: &Given, options: &Keywords) -> RouteScope {
        let mut all = Keywords::default();
        ["module", "path", "as"].into_iter().for_each(|key| all.set(key, name.clone()));
        all.set("shallow_path", options.get("path").unwrap_or(name).clone());
        all.set("shallow_prefix", options.get("as").unwrap_or(name).clone());
        all.0.extend(options.0.iter().cloned());
        self.outside_resource().within(&all)
    }

    /// Where resources and namespaces go that stand in the block of a resource.
    pub fn outside_resource(&self) -> RouteScope {
        if self.level == Level::Resource { self.at(Level::Nested) } else { self.clone() }
    }

    /// Inside `member`, `collection` and their like.
    pub fn at(&self, level: Level) -> RouteScope {
        let Some(Resource { is_single, path, parameter, member, .. }) = &self.resource else { return self.clone() };
        let mut inner = RouteScope { level, ..self.clone() };
        if self.is_shallow && !is_single && matches!(level, Level::Member | Level::Nested) {
            (inner.path, inner.name) = (self.shallow_path.clone(), self.shallow_name.clone());
        }
        inner.path += &match level {
            Level::New => format!("/{path}/{}", self.path_name("new")),
            Level::Member if !is_single => format!("/{path}/:{parameter}"),
            Level::Nested if !is_single => format!("/{path}/:{member}_{parameter}"),
            _ => format!("/{path}"),
        };
        inner.name.extend((level == Level::Nested).then(|| format!("_{member}")));
        inner
    }

    fn path_name(&self, action: &str) -> Name {
        self.path_names.text(action).unwrap_or(action.into())
    }

    fn is_plain(&self, action: &str) -> bool {
        matches!(self.level, Level::Collection | Level::Member | Level::New) && PLAIN_ACTIONS.contains(&action)
    }

    /// The path of a route that gives only its action.
    pub fn path_of(&self, action: &str) -> String {
        if self.is_plain(action) { self.path.clone() } else { format!("{}/{}", self.path, self.path_name(action)) }
    }

    /// What comes before `_path` in the helper of a route, which has a name that is `given` or that of its action.
    pub fn name_of(&self, given: Option<&str>, action: Option<&str>) -> Name {
        if given.is_none() && action.is_none() && self.resource.is_some() {
            return Name::default();
        }
        let own = given.or(action.filter(|action| !self.is_plain(action))).unwrap_or_default();
        let (own, outer) = (&*own.trim_matches('/').replace(['-', '/'], "_"), self.name.trim_start_matches('_'));
        let (member, collection) = self.resource.as_ref().map_or(("", ""), |it| (&*it.member, &*it.collection));
        let parts = match self.level {
            Level::Nested => [outer, own, "", ""],
            Level::Collection => [own, outer, collection, ""],
            Level::New => [own, "new", outer, member],
            Level::Member => [own, outer, member, ""],
            Level::Root => [outer, collection, own, ""],
            Level::Outside | Level::Resource => [outer, member, own, ""],
        };
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("_").into()
    }
}

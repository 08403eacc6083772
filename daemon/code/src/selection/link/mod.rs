//! Joins the summaries of all files into edges. Where a name cannot be traced to one definition, the edge goes through
//! a hub that leads to all that have the name.

mod classes;
mod globs;
mod loading;
mod lookup;
mod mentions;
mod paths;
mod wires;

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::globs::Globs;
use self::lookup::HashedFiles;
use super::graph::{Edge, Link, Node, SummarizedFile};
use super::summary::{Key, Owner, Part, PartKind, key};
use super::wired::WiredParts;
use crate::lang::Language;
use crate::model::{Name, Role, SymbolIndex};
use crate::resolve::{Extensions, Family, Files, Module, Packages};

/// How many of the latest edges a new one is compared with.
const RECENT_EDGES: usize = 8;

pub(super) struct Linked {
    pub tops: Vec<Node>,
    pub tests: Vec<(usize, Node)>,
    pub anything: Node,
    pub is_imported: Vec<bool>,
    pub readers: FxHashMap<usize, Node>,
    pub labels: FxHashMap<Node, Name>,
    pub routes: FxHashMap<(usize, SymbolIndex), Node>,
    pub node_count: usize,
    pub edges: Vec<Edge>,
}

/// A node that is no code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Hub {
    /// Leads to the methods of a name, for the tests that make their class.
    Member(Key),
    /// The same, among the classes that are kin to this one.
    KinMember(Node, Key),
    /// A class among these kin is made that learns of each new subclass.
    Subclasses(Node),
    /// Leads to the other symbols of a name: those outside tests, and those inside.
    Global(Key),
    TestGlobal(Key),
    /// Some type of this name is made.
    Made(Key),
    Fixture(Key),
    /// Leads to what decorators have put in the collections of a name.
    Stored(Key),
    /// Leads to every method of a class and of its bases.
    AllMembers(Node),
    /// Leads to every method of a class, and of each class that derives from it and is made.
    OwnMembers(Node),
    /// The file's module is used as a value, so its symbols are members of some object.
    Escaped(usize),
    /// Leads to the symbols of a name, for the tests in which their module is a value.
    ModuleMember(Key),
    /// Leads to every symbol of a file.
    WholeFile(usize),
    /// Leads to the whole of the files that a string with this key may name.
    NamedModules(Key),
    /// Leads to the whole of the files that only a computed name can load.
    Unimported(Family),
    /// Leads to the top level of the files of a folder that make one package: those outside tests, and those inside.
    Package(Key),
    TestPackage(Key),
    /// Leads to what a runner loads for the tests below a folder.
    Setup(Key),
    SuiteSetup(Family),
    Affix(Key),
    Programs,
    /// Leads to all production code.
    Application(Family),
    /// The tests that get here may read the file as data.
    Readers(usize),
    /// A place among the routes of the wires.
    Route(usize),
    Anything,
    TestFile(usize),
}

struct Linker<'a> {
    files: &'a [SummarizedFile],
    by_path: FxHashMap<&'a str, usize>,
    tops: Vec<Node>,
    /// For each file, what each of its imports leads to.
    modules: Vec<Vec<Module>>,
    /// For each file, its folder if it stands for that.
    own_folders: Vec<Option<&'a str>>,
    /// The files that stand in a folder under a name, by [`in_folder`].
    children: FxHashMap<Key, usize>,
    globs: Globs,
    hubs: FxHashMap<Hub, Node>,
    /// The definitions behind each hub of a name.
    named: FxHashMap<Hub, Vec<Node>>,
    /// For each class, one that stands for all that bases tie it to.
    kin: FxHashMap<Node, Node>,
    /// The parts and hubs of names that something uses.
    used: FxHashSet<Node>,
    /// The hubs of the collections that decorators store in. They are few, and every name is looked up here.
    stored: FxHashMap<Key, Node>,
    /// The files that production code imports, and that any code does.
    imported: [Vec<bool>; 2],
    edges: Vec<Edge>,
}

fn folder_key(folder: &str) -> Key {
    FxBuildHasher.hash_one(folder)
}

/// The key of a name within one folder.
fn in_folder(folder: &str, name: Key) -> Key {
    FxBuildHasher.hash_one((folder, name))
}

pub(super) fn link<'a>(workspace: &dyn Files, files: &'a [SummarizedFile], wired: &WiredParts) -> Linked {
    let mut tops = vec![0];
    files.iter().for_each(|it| tops.push(tops[tops.len() - 1] + it.summary.parts.len() as Node));
    let workspace = HashedFiles::new(workspace);
    let own_folder =
        |it: &'a SummarizedFile| it.file.rules.goes_by_folder(&it.file.path).then(|| it.file.path.folder());
    let locate = |SummarizedFile { file, summary, .. }: &SummarizedFile| {
        let locate = file.rules.modules.locate;
        summary.modules.iter().map(|(specifier, at)| locate(&workspace, file, specifier, *at)).collect()
    };
    let part_count = tops[files.len()] as usize;
    let mut linker = Linker {
        files,
        by_path: files.iter().map(|it| it.file.path.as_str()).zip(0..).collect(),
        tops,
        modules: files.iter().map(locate).collect(),
        own_folders: files.iter().map(own_folder).collect(),
        children: paths::children(files),
        globs: Globs::default(),
        hubs: FxHashMap::with_capacity_and_hasher(2 * part_count, FxBuildHasher),
        named: FxHashMap::with_capacity_and_hasher(part_count, FxBuildHasher),
        kin: FxHashMap::default(),
        used: FxHashSet::default(),
        stored: FxHashMap::default(),
        imported: [vec![false; files.len()], vec![false; files.len()]],
        edges: Vec::new(),
    };
    linker.list_globs();
    linker.list_names();
    let bases = linker.bases();
    linker.list_kin(&bases);
    linker.link_decorators();
    linker.link_mentions();
    linker.link_definitions();
    linker.link_classes(&bases);
    linker.link_wires(wired);
    let tests = linker.link_loading();
    let anything = linker.hub(Hub::Anything);
    // Where tests are modules of what they test, production code declares them.
    let is_apart = |it: &SummarizedFile| it.file.role == Role::Test && it.language.running.loads_parents;
    let is_imported = files.iter().zip(&linker.imported[0]).map(|(it, &is_so)| is_so && is_apart(it)).collect();
    let (mut readers, mut labels, mut routes) = (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
    for (hub, &node) in &linker.hubs {
        match *hub {
            Hub::Readers(file) => _ = readers.insert(file, node),
            Hub::Application(_) => _ = labels.insert(node, "(the framework)".into()),
            Hub::Unimported(_) => _ = labels.insert(node, "(a loader of modules)".into()),
            Hub::Programs => _ = labels.insert(node, "(a program)".into()),
            Hub::Route(number) => {
                let route = &wired.routes[number];
                labels.insert(node, route.name.as_str().into());
                routes.insert((route.file, route.symbol), node);
            }
            _ => {}
        }
    }
    let (node_count, Linker { tops, edges, .. }) = (linker.node_count(), linker);
    Linked { tops, tests, anything, is_imported, readers, labels, routes, node_count, edges }
}

impl<'a> Linker<'a> {
    fn node_count(&self) -> usize {
        self.tops[self.files.len()] as usize + self.hubs.len()
    }

    fn hub(&mut self, hub: Hub) -> Node {
        let next = self.node_count() as Node;
        *self.hubs.entry(hub).or_insert(next)
    }

    /// Each part with its file and its node.
    fn parts(&self) -> impl Iterator<Item = (usize, Node, &'a Part)> + use<'a> {
        let parts = self.files.iter().enumerate();
        let parts = parts.flat_map(|(file, it)| it.summary.parts.iter().map(move |part| (file, part)));
        parts.zip(0..).map(|((file, part), node)| (file, node, part))
    }

    fn part(&self, node: Node) -> (usize, &'a Part) {
        let file = self.tops.partition_point(|&top| top <= node) - 1;
        (file, &self.files[file].summary.parts[(node - self.tops[file]) as usize])
    }

    fn edge(&mut self, from: Node, to: Node, link: Link) {
        // The dotted names of one part share their first steps, so an edge often repeats one just before it.
        let mut recent = self.edges.iter().rev().take(RECENT_EDGES).take_while(|it| it.from == from);
        if !recent.any(|it| (it.to, it.condition) == (to, from) && it.link == link) {
            self.edges.push(Edge { from, to, condition: from, link });
        }
    }

    fn edge_to(&mut self, from: Node, to: Hub, link: Link) {
        let to = self.hub(to);
        self.edge(from, to, link);
    }

    fn edge_from(&mut self, from: Hub, to: Node, link: Link) {
        let from = self.hub(from);
        self.edge(from, to, link);
    }

    /// An edge from a hub, if anything leads there.
    fn edge_from_known(&mut self, from: Hub, to: Node, link: Link) {
        if let Some(&from) = self.hubs.get(&from) {
            self.edge(from, to, link);
        }
    }

    /// An edge to the hub of a name, if anything has that name.
    fn edge_to_name(&mut self, from: Node, name: Hub, link: Link) {
        if let Some(&to) = self.hubs.get(&name) {
            self.used.insert(to);
            self.edge(from, to, link);
        }
    }

    fn edge_if(&mut self, from: Node, to: Node, condition: Node, link: Link) {
        self.edges.push(Edge { from, to, condition, link });
        self.edges.push(Edge { from: condition, to, condition: from, link: Link::Condition });
    }

    /// The hubs of names through which a part is found.
    fn names_of(&self, file: usize, part: &Part) -> Vec<Hub> {
        let SummarizedFile { file: source, summary, .. } = &self.files[file];
        let global = if source.role == Role::Test { Hub::TestGlobal } else { Hub::Global };
        let is_in_type = match part.owner {
            Owner::Part(owner) => summary.parts[owner as usize].kind != PartKind::Module,
            Owner::Named(name) => self.named.contains_key(&Hub::Made(name)),
            Owner::None => false,
        };
        let mut names = Vec::from_iter(part.fixture_names.iter().map(|&name| Hub::Fixture(name)));
        if matches!(part.kind, PartKind::Top | PartKind::Block | PartKind::Program) {
            return names;
        }
        names.extend(part.extension_names.iter().filter(|&&name| name != part.key).map(|&name| Hub::Member(name)));
        if part.owner != Owner::None || source.rules.extensions == Extensions::NotFollowed {
            names.push(Hub::Member(part.key));
            names.extend(self.kin_member(file, part.owner, part.key));
        }
        if !is_in_type || part.kind.is_type() {
            names.push(global(part.key));
            if source.rules.packages == Packages::Folders {
                names.push(global(in_folder(source.path.folder(), part.key)));
            }
        }
        names
    }

    fn list_names(&mut self) {
        for (_, node, part) in self.parts().filter(|(_, _, part)| part.kind.is_type()) {
            self.named.entry(Hub::Made(part.key)).or_default().push(node);
        }
        for (file, node, part) in self.parts() {
            for name in self.names_of(file, part) {
                self.hub(name);
                self.named.entry(name).or_default().push(node);
            }
        }
        for language in Language::all() {
            let finders = language.running.subclass_finders.iter();
            finders.for_each(|finder| _ = self.hub(Hub::Member(key(language.family(), finder))));
        }
        for (name, _) in self.files.iter().flat_map(|it| &it.summary.exports) {
            self.hub(Hub::ModuleMember(*name));
        }
        self.list_renamed_exports();
    }

    /// Whether anything uses a part, or its name.
    fn is_used(&self, file: usize, node: Node, part: &Part) -> bool {
        self.used.contains(&node) || self.names_of(file, part).iter().any(|name| self.used.contains(&self.hubs[name]))
    }

    /// The classes of which some file imports every static member, so that code runs those without naming the class.
    fn opened_classes(&self) -> FxHashSet<Node> {
        let globs =
            self.files.iter().zip(0..).flat_map(|(it, file)| it.summary.globs.iter().map(move |path| (file, path)));
        let mut opened: FxHashSet<Node> = FxHashSet::default();
        for (file, path) in globs {
            let is_last = |&node: &Node| path.names.last().is_none_or(|&last| last == self.part(node).1.key);
            opened.extend(self.definitions(&self.targets(file, path)).into_iter().filter(is_last));
        }
        opened
    }

    /// The edges from names to their definitions, and to what runs unnamed.
    fn link_definitions(&mut self) {
        let opened = self.opened_classes();
        let has_local_fixtures = |it: &SummarizedFile| {
            it.summary.holds_tests || it.language.running.folder_setup.contains(&it.file.path.stem())
        };
        for (file, node, part) in self.parts().filter(|(_, _, part)| part.kind != PartKind::Top) {
            let (top, class) = (self.tops[file], self.class_of(file, part));
            let summarized @ SummarizedFile { file: source, language, .. } = &self.files[file];
            self.edge(node, top, Link::Load);
            let needs_class = part.extension_names.is_empty() && class.is_none_or(|class| !opened.contains(&class));
            for name in self.names_of(file, part) {
                let from = self.hubs[&name];
                let link = Link::Candidate(self.named[&name].len().try_into().unwrap_or(u16::MAX));
                match (name, class.filter(|_| needs_class)) {
                    (Hub::Member(_) | Hub::KinMember(..), Some(class)) => self.edge_if(from, node, class, link),
                    (Hub::Fixture(_), _) if has_local_fixtures(summarized) => self.edge_if(from, node, top, Link::Same),
                    _ => self.edge(from, node, link),
                }
            }
            if let Some(class) = class.filter(|_| !needs_class) {
                self.edge(node, class, Link::Implicit);
            }
            // What nothing here names is either dead, or called from outside.
            let is_for_others = (class.is_some() || part.is_marked) && !self.is_used(file, node, part);
            let is_annotated = part.is_marked && !language.running.has_decorators;
            if part.is_implicit {
                self.edge(class.unwrap_or(top), node, Link::Implicit);
            } else if !part.is_case && (is_for_others || is_annotated && class.is_some()) {
                self.edge(class.unwrap_or(top), node, Link::Possible);
            }
            if is_annotated && part.kind == PartKind::Class && !part.is_test {
                self.edge_from(Hub::Unimported(language.family()), node, Link::Possible);
            }
            let may_start = class.is_none() || source.rules.implicit_receiver;
            let is_entry = may_start && part.name.eq_ignore_ascii_case("main")
                || language.running.starts_at_any_function && part.kind == PartKind::Function && class.is_none();
            if part.kind == PartKind::Program || is_entry && !part.is_test {
                self.edge_from(Hub::Programs, node, Link::Possible);
            }
            if !part.is_test {
                self.edge_from_known(Hub::Application(language.family()), node, Link::Possible);
            }
        }
    }
}

//! The edges from each part to what it mentions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::Target;
use super::{Hub, Linker};
use crate::model::Role;
use crate::selection::graph::{Link, Node};
use crate::selection::summary::{Key, Mention, Owner, Part, PartKind, Path, Root, key};

/// A decorator may leave the storing to a function that is this many calls away.
const MAX_STORE_STEPS: usize = 2;

impl Linker<'_> {
    /// A decorated symbol may run for whoever uses the object of its decorator, as the `app` of `@app.route`, or reads
    /// a collection that the decorator stores in.
    pub(super) fn link_decorators(&mut self) {
        let mut stores = FxHashMap::default();
        for (file, node, part) in self.parts().filter(|(_, _, part)| !part.is_case) {
            let top = self.tops[file];
            for mention in &part.mentions {
                let Mention::Decorator(path) = mention else { continue };
                for decorator in self.definitions(&self.targets(file, path)) {
                    let (_, found) = self.part(decorator);
                    // An attribute may have made an object of a function, as it does of a group of commands.
                    let is_object = found.kind == PartKind::Function && found.is_marked && found.owner == Owner::None;
                    if found.kind == PartKind::Variable || is_object {
                        self.edge_if(decorator, node, top, Link::Implicit);
                    }
                    for &name in stores.entry(decorator).or_insert_with(|| self.stores_of(decorator)).iter() {
                        let stored = self.hub(Hub::Stored(name));
                        self.stored.insert(name, stored);
                        self.edge_if(stored, node, top, Link::Implicit);
                    }
                }
            }
        }
    }

    /// The collections that a function stores in, itself or through the functions of its file.
    fn stores_of(&self, function: Node) -> Vec<Key> {
        let (file, _) = self.part(function);
        let (mut stores, mut seen, mut waiting) = (Vec::new(), FxHashSet::from_iter([function]), vec![function]);
        for _ in 0..=MAX_STORE_STEPS {
            for mention in std::mem::take(&mut waiting).into_iter().flat_map(|node| &self.part(node).1.mentions) {
                match mention {
                    Mention::Store(name) => stores.push(*name),
                    Mention::Use(path) if matches!(path.root, Root::Part(_) | Root::Own(_)) => {
                        let is_helper = |&node: &Node| {
                            let (home, part) = self.part(node);
                            home == file && part.kind == PartKind::Function && seen.insert(node)
                        };
                        waiting.extend(self.definitions(&self.targets(file, path)).into_iter().filter(is_helper));
                    }
                    _ => {}
                }
            }
        }
        stores.sort_unstable();
        stores.dedup();
        stores
    }

    pub(super) fn link_mentions(&mut self) {
        let mut affixes = FxHashMap::default();
        for (file, node, part) in self.parts() {
            let (family, is_test) = (self.files[file].language.family(), self.files[file].file.role == Role::Test);
            for mention in &part.mentions {
                match mention {
                    Mention::Use(path) | Mention::Base(path) | Mention::Decorator(path) => {
                        self.link_use(file, node, part, path);
                    }
                    Mention::Annotation(path) => {
                        for found in self.definitions(&self.targets(file, path)) {
                            if self.part(found).1.kind != PartKind::Class {
                                self.edge(node, found, Link::Possible);
                            }
                        }
                    }
                    Mention::TypeTest(path) => {
                        let found = self.definitions(&self.targets(file, path));
                        if found.iter().any(|&it| self.part(it).1.kind != PartKind::Class) {
                            self.link_use(file, node, part, path);
                        }
                    }
                    Mention::Import(path) => self.link_import(file, node, path),
                    Mention::AnyMember(path) => self.link_any_member(file, node, path),
                    Mention::Handed { class, callee } => {
                        if self.targets(file, callee).contains(&Target::Library) {
                            self.link_any_member(file, node, class);
                        }
                    }
                    &Mention::Text(name) => self.edge_to_name(node, Hub::Member(name), Link::Text),
                    &Mention::GlobalText(name) => {
                        self.edge_to_name(node, Hub::Global(name), Link::Text);
                        if is_test {
                            self.edge_to_name(node, Hub::TestGlobal(name), Link::Text);
                        }
                    }
                    &Mention::ModuleText(name) => self.edge_to(node, Hub::NamedModules(name), Link::Text),
                    Mention::Prefix(piece) | Mention::Suffix(piece) => {
                        let is_prefix = matches!(mention, Mention::Prefix(_));
                        let hub = self.hub(Hub::Affix(key(family, piece) ^ Key::from(is_prefix)));
                        affixes.insert((family, is_prefix, piece.as_str()), hub);
                        self.edge(node, hub, Link::Use);
                    }
                    &Mention::Fixture(name) => self.edge_to_name(node, Hub::Fixture(name), Link::Use),
                    Mention::Store(_) => {}
                    Mention::LoadsAnyModule => self.edge_to(node, Hub::Unimported(family), Link::Possible),
                    Mention::StartsProgram if is_test || part.is_test => {
                        self.edge_to(node, Hub::Programs, Link::Possible)
                    }
                    Mention::StartsProgram => {}
                    Mention::StartsApplication => self.edge_to(node, Hub::Application(family), Link::Same),
                }
            }
        }
        let mut lengths = Vec::from_iter(affixes.keys().map(|(_, is_prefix, piece)| (piece.len(), *is_prefix)));
        lengths.sort_unstable();
        lengths.dedup();
        for (file, _, part) in self.parts().filter(|(_, _, part)| !part.is_case) {
            let (family, name) = (self.files[file].language.family(), part.name.as_str());
            for &(length, is_prefix) in lengths.iter().take_while(|(length, _)| *length < name.len()) {
                let piece = if is_prefix { name.get(..length) } else { name.get(name.len() - length..) };
                if let Some(&affix) = piece.and_then(|piece| affixes.get(&(family, is_prefix, piece))) {
                    self.names_of(file, part).into_iter().for_each(|name| self.edge_to_name(affix, name, Link::Text));
                }
            }
        }
    }

    fn link_use(&mut self, file: usize, node: Node, part: &Part, path: &Path) {
        for target in self.targets(file, path) {
            let name = match target {
                Target::Part(found) => {
                    self.used.insert(found);
                    self.edge(node, found, Link::Use);
                    Some(self.part(found).1.key)
                }
                Target::Name(hub) => {
                    self.edge_to_name(node, hub, Link::Use);
                    if let Hub::Member(name) = hub {
                        self.edge_to_name(node, Hub::ModuleMember(name), Link::Use);
                    }
                    if let Hub::Member(name) | Hub::KinMember(_, name) | Hub::Global(name) = hub {
                        Some(name)
                    } else {
                        None
                    }
                }
                Target::Module(module) => {
                    // Where a module is a plain object, all that it holds can be taken without a word that shows it.
                    let is_plain = self.files[file].language.running.indexes_members;
                    self.edge_to(
                        node,
                        if is_plain { Hub::WholeFile(module) } else { Hub::Escaped(module) },
                        Link::Possible,
                    );
                    None
                }
                Target::Loaded(module) => {
                    if path.names.len() > 1 {
                        self.edge(node, self.tops[module], Link::Load);
                    }
                    None
                }
                Target::Opaque => {
                    self.edge_to(node, Hub::Anything, Link::Possible);
                    None
                }
                Target::Library => None,
            };
            let stored = name.and_then(|name| Some((name, *self.stored.get(&name)?)));
            if let Some((_, stored)) = stored.filter(|(name, _)| !part.mentions.contains(&Mention::Store(*name))) {
                self.edge(node, stored, Link::Use);
            }
        }
    }

    fn link_import(&mut self, file: usize, node: Node, path: &Path) {
        if !matches!(path.root, Root::Module(_)) {
            return;
        }
        for target in self.targets(file, path) {
            match target {
                Target::Loaded(module) | Target::Module(module) => {
                    self.imported[0][module] |= self.files[file].file.role != Role::Test;
                    self.imported[1][module] = true;
                    if path.names.is_empty() || target == Target::Module(module) {
                        self.edge(node, self.tops[module], Link::Load);
                    }
                }
                // A module's fallback answers at the import, whether or not the name is used.
                Target::Part(found) if self.is_fallback(found) => self.edge(node, found, Link::Implicit),
                Target::Name(package @ Hub::Package(_)) => self.edge_to(node, package, Link::Load),
                _ => {}
            }
        }
    }

    fn is_fallback(&self, node: Node) -> bool {
        let (file, part) = self.part(node);
        self.files[file].language.running.module_fallback == Some(part.name.as_str())
    }

    fn link_any_member(&mut self, file: usize, node: Node, path: &Path) {
        let targets = self.targets(file, path);
        for target in &targets {
            if let &Target::Module(module) = target {
                self.edge_to(node, Hub::WholeFile(module), Link::Possible);
            }
        }
        for found in self.definitions(&targets) {
            match self.part(found) {
                (file, part) if part.kind == PartKind::Top => self.edge_to(node, Hub::WholeFile(file), Link::Possible),
                (_, part) if part.kind.is_type() => self.edge_to(node, Hub::OwnMembers(found), Link::Possible),
                _ => {}
            }
        }
    }
}

//! Traces a dotted name through the imports and exports of other files.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Hub, Linker, in_folder};
use crate::lang::module_name;
use crate::model::Role;
use crate::model::uses::DEFAULT_EXPORT;
use crate::resolve::paths::parent;
use crate::resolve::{Locals, Module, Packages};
use crate::selection::graph::{Link, Node, SummarizedFile};
use crate::selection::summary::{Key, Owner, PartKind, Path, Root, key};

/// After this many exports, a name is sought by its spelling. That also ends a cycle of them.
const MAX_STEPS: u32 = 32;

/// Something that a dotted name touches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Part(Node),
    Name(Hub),
    /// A module on the way.
    Loaded(usize),
    /// The module that it ends in.
    Module(usize),
    /// Code that no parser reads.
    Opaque,
    Library,
}

/// The targets of one dotted name.
struct Trace {
    targets: Vec<Target>,
    steps: u32,
}

pub(super) fn children(files: &[SummarizedFile]) -> FxHashMap<Key, usize> {
    let child = |SummarizedFile { file, language, .. }: &SummarizedFile| {
        let is_folder = file.rules.goes_by_folder(&file.path);
        let folder = if is_folder { parent(file.path.folder()).unwrap_or_default() } else { file.path.folder() };
        let name = if is_folder { module_name(&file.path) } else { file.path.stem() };
        in_folder(folder, key(language.family(), name))
    };
    // Of a module and its stub, the module sorts first.
    files.iter().enumerate().rev().map(|(index, file)| (child(file), index)).collect()
}

impl Linker<'_> {
    pub(super) fn targets(&self, file: usize, path: &Path) -> Vec<Target> {
        let mut trace = Trace { targets: Vec::with_capacity(8), steps: 0 };
        self.trace(file, path.root, &path.names, &mut trace);
        trace.targets
    }

    /// The definitions among some targets, with all those that a name stands for.
    pub(super) fn definitions(&self, targets: &[Target]) -> Vec<Node> {
        let mut nodes = Vec::new();
        for target in targets {
            match target {
                Target::Part(node) => nodes.push(*node),
                Target::Name(name) => nodes.extend(self.named.get(name).into_iter().flatten()),
                _ => {}
            }
        }
        nodes
    }

    /// Lets a name that is sought by its spelling find what is exported under it, as by `use Cart as Basket`.
    pub(super) fn list_renamed_exports(&mut self) {
        for (file, it) in self.files.iter().enumerate() {
            let is_renamed = |name: Key, path: &Path| match path.root {
                Root::Part(part) => it.summary.parts[part as usize].key != name,
                _ => path.names.last().is_some_and(|&last| last != name),
            };
            let global = if it.file.role == Role::Test { Hub::TestGlobal } else { Hub::Global };
            for (name, path) in it.summary.exports.iter().filter(|(name, path)| is_renamed(*name, path)) {
                for node in self.definitions(&self.targets(file, path)).into_iter().collect::<FxHashSet<_>>() {
                    self.edge_from(global(*name), node, Link::Candidate(1));
                }
            }
        }
    }

    fn trace(&self, file: usize, root: Root, names: &[Key], trace: &mut Trace) {
        let source = &self.files[file].file;
        match root {
            Root::Part(part) => {
                let (node, summary) = (self.tops[file] + part, &self.files[file].summary);
                trace.targets.push(Target::Part(node));
                // A class is no module, so the members of one that is named are those of an object.
                let is_module = summary.parts[part as usize].kind == PartKind::Module;
                if is_module {
                    self.by_spelling(file, names, trace)
                } else {
                    members(names, trace)
                }
                let own = names.first().and_then(|&name| self.named.get(&Hub::Member(name))).into_iter().flatten();
                let inside = own.skip_while(|&&it| it < node).take(1).filter(|&&it| it < self.tops[file + 1]);
                let inside = inside.filter(|&&it| self.part(it).1.owner == Owner::Part(part));
                trace.targets.extend(inside.map(|&it| Target::Part(it)));
            }
            Root::Object => members(names, trace),
            Root::Own(class) => {
                let own = self.kin_member(file, Owner::Part(class), names[0]).filter(|it| self.named.contains_key(it));
                trace.targets.extend(own.map(Target::Name));
                members(&names[usize::from(own.is_some())..], trace);
            }
            Root::Unbound
                if source.rules.packages == Packages::Folders && self.files[file].summary.globs.is_empty() =>
            {
                self.in_package(file, source.path.folder(), names, trace);
            }
            Root::Unbound if source.rules.locals == Locals::ByAssignment && self.in_globs(file, names, trace) => {}
            Root::Unbound => {
                let Some((&first, rest)) = names.split_first() else { return };
                self.global(file, first, trace);
                if source.rules.implicit_receiver {
                    members(&[first], trace);
                }
                self.by_spelling(file, rest, trace);
            }
            Root::Module(module) => match &self.modules[file][module as usize] {
                Module::File(found) => match self.by_path.get(found.path.as_str()) {
                    Some(&found) => self.in_module(found, names, trace),
                    None if found.role == Role::Data => {}
                    None => trace.targets.push(Target::Opaque),
                },
                Module::Folder(folder) if source.rules.packages == Packages::Folders => {
                    trace.targets.push(Target::Name(Hub::Package(super::folder_key(folder.as_str()))));
                    self.in_package(file, folder.as_str(), names, trace);
                }
                Module::Folder(folder) => {
                    if !self.in_child(folder.as_str(), names, trace) {
                        self.by_spelling(file, names, trace);
                    }
                }
                Module::Unknown => self.by_spelling(file, names, trace),
                Module::Library => {
                    trace.targets.push(Target::Library);
                    // An object of a library may hand on to ours, as a proxy does.
                    members(names.get(1..).unwrap_or_default(), trace);
                }
            },
        }
    }

    fn in_module(&self, file: usize, names: &[Key], trace: &mut Trace) {
        let SummarizedFile { file: source, language, summary } = &self.files[file];
        let Some((&first, rest)) = names.split_first() else { return trace.targets.push(Target::Module(file)) };
        trace.targets.push(Target::Loaded(file));
        trace.steps += 1;
        if trace.steps > MAX_STEPS {
            return self.by_spelling(file, names, trace);
        }
        let mut is_found = self.own_folders[file].is_some_and(|folder| self.in_child(folder, names, trace));
        for path in summary.exported(first) {
            // `from . import cart` in a package's own file leads back here.
            let is_circle = matches!(path.root, Root::Module(module) if *path.names == [first]
                && matches!(&self.modules[file][module as usize], Module::File(it) if it == source));
            if !is_circle {
                match (&*path.names, rest) {
                    (names, []) | ([], names) => self.trace(file, path.root, names, trace),
                    (names, _) => self.trace(file, path.root, &[names, rest].concat(), trace),
                }
                is_found = true;
            }
        }
        if !is_found && first == key(language.family(), DEFAULT_EXPORT) {
            self.in_module(file, rest, trace);
        } else if !is_found && !self.in_globs(file, names, trace) {
            self.in_fallback(file, trace);
            self.by_spelling(file, names, trace);
        }
    }

    fn in_globs(&self, file: usize, names: &[Key], trace: &mut Trace) -> bool {
        let sources = names.first().and_then(|&first| self.glob_sources(file, first));
        sources.inspect(|sources| sources.iter().for_each(|&source| self.in_module(source, names, trace))).is_some()
    }

    /// A file may have a function that answers for the names that it lacks.
    fn in_fallback(&self, file: usize, trace: &mut Trace) {
        let SummarizedFile { language, summary, .. } = &self.files[file];
        let name = language.running.module_fallback.map(|name| key(language.family(), name));
        for path in name.into_iter().flat_map(|name| summary.exported(name)) {
            self.trace(file, path.root, &path.names, trace);
        }
    }

    fn in_child(&self, folder: &str, names: &[Key], trace: &mut Trace) -> bool {
        let child = names.first().and_then(|&name| self.children.get(&in_folder(folder, name)));
        child.inspect(|&&child| self.in_module(child, &names[1..], trace)).is_some()
    }

    fn in_package(&self, file: usize, folder: &str, names: &[Key], trace: &mut Trace) {
        if let Some((&first, rest)) = names.split_first() {
            self.global(file, in_folder(folder, first), trace);
            members(rest, trace);
        }
    }

    /// Each name may be that of any symbol.
    fn by_spelling(&self, file: usize, names: &[Key], trace: &mut Trace) {
        names.iter().for_each(|&name| self.global(file, name, trace));
        members(names.get(usize::from(self.files[file].language.running.loads_parents)..).unwrap_or_default(), trace);
    }

    fn global(&self, file: usize, name: Key, trace: &mut Trace) {
        trace.targets.push(Target::Name(Hub::Global(name)));
        if self.files[file].file.role == Role::Test {
            trace.targets.push(Target::Name(Hub::TestGlobal(name)));
        }
    }
}

fn members(names: &[Key], trace: &mut Trace) {
    trace.targets.extend(names.iter().map(|&name| Target::Name(Hub::Member(name))));
}

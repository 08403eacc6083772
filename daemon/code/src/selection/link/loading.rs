//! The edges by which files come to be loaded without an import: by a runner, with their package, or by a computed name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::Target;
use super::{Hub, Linker, folder_key, in_folder};
use crate::model::Role;
use crate::resolve::Packages;
use crate::resolve::paths::{last_part, parent};
use crate::selection::graph::{Link, Node, SummarizedFile};
use crate::selection::summary::{Mention, Owner, PartKind, key, module_key};

/// A folder and those above it, up to the root.
fn outwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |&inner| (!inner.is_empty()).then(|| parent(inner).unwrap_or_default()))
}

impl Linker<'_> {
    /// Gives each test file with the node from which its tests start.
    pub(super) fn link_loading(&mut self) -> Vec<(usize, Node)> {
        let files = self.files;
        let tests = Vec::from_iter((0..files.len()).filter(|&file| files[file].summary.holds_tests));
        let test_folders = tests.iter().flat_map(|&file| outwards(files[file].file.path.folder())).collect();
        self.mark_named_helpers();
        for file in 0..files.len() {
            self.link_whole(file);
            self.link_package(file);
            self.link_loaders(file, &test_folders);
        }
        tests.into_iter().map(|file| (file, self.link_test_file(file))).collect()
    }

    /// Where types need no import, test code that runs nothing by itself counts as imported if other files name them all.
    fn mark_named_helpers(&mut self) {
        let mut unnamed = FxHashMap::<Node, Vec<usize>>::default();
        for (file, SummarizedFile { file: source, summary, .. }) in self.files.iter().enumerate() {
            let is_inert = |it: &Mention| matches!(it, Mention::Import(_) | Mention::StartsApplication);
            if matches!(source.rules.packages, Packages::Declared | Packages::Nested)
                && source.role == Role::Test
                && !self.imported[1][file]
                && summary.parts[0].mentions.iter().all(is_inert)
            {
                let is_member = |owner| matches!(owner, Owner::Part(it) if summary.parts[it as usize].kind.is_type());
                for part in summary.parts.iter().filter(|it| it.kind.is_type() && !is_member(it.owner)) {
                    unnamed.entry(self.hubs[&Hub::TestGlobal(part.key)]).or_default().push(file);
                    self.imported[1][file] = true;
                }
            }
        }
        for edge in self.edges.iter().filter(|edge| edge.link == Link::Use && edge.from < self.tops[self.files.len()]) {
            if let Some(files) = unnamed.get_mut(&edge.to) {
                let (user, _) = self.part(edge.from);
                files.retain(|&file| file == user);
            }
        }
        unnamed.into_values().flatten().for_each(|file| self.imported[1][file] = false);
    }

    fn link_test_file(&mut self, file: usize) -> Node {
        let SummarizedFile { file: source, language, summary } = &self.files[file];
        let root = self.hub(Hub::TestFile(file));
        self.edge(root, self.tops[file], Link::Same);
        for (node, part) in (self.tops[file]..).zip(&summary.parts).filter(|(_, part)| part.is_test) {
            self.edge(root, node, Link::Same);
            if part.kind.is_type() {
                self.edge_to(root, Hub::AllMembers(node), Link::Use);
            }
        }
        for folder in outwards(source.path.folder()) {
            self.edge_to(root, Hub::Setup(in_folder(folder, key(language.family(), ""))), Link::Load);
        }
        self.edge_to(root, Hub::SuiteSetup(language.family()), Link::Load);
        if source.rules.packages == Packages::Folders {
            self.edge_to(root, Hub::TestPackage(folder_key(source.path.folder())), Link::Load);
        }
        root
    }

    fn link_whole(&mut self, file: usize) {
        let (whole, summary) = (self.hub(Hub::WholeFile(file)), &self.files[file].summary);
        for (node, part) in (self.tops[file]..).zip(&summary.parts) {
            if part.owner == Owner::None || !part.kind.is_type() && self.class_of(file, part).is_none() {
                self.edge(whole, node, Link::Same);
            }
        }
        let escaped = self.hub(Hub::Escaped(file));
        self.edge(escaped, self.tops[file], Link::Load);
        let language = self.files[file].language;
        let fallback = language.running.module_fallback.map(|name| key(language.family(), name));
        for (name, path) in &summary.exports {
            let member = Some(self.hubs[&Hub::ModuleMember(*name)]).filter(|member| self.used.contains(member));
            for target in self.targets(file, path) {
                let to = match target {
                    Target::Part(node) => Some(node),
                    Target::Name(name) => self.hubs.get(&name).copied(),
                    Target::Module(module) => Some(self.hub(Hub::Escaped(module))),
                    _ => None,
                };
                let Some(to) = to else { continue };
                self.edge(whole, to, Link::Same);
                if Some(*name) == fallback {
                    self.edge(escaped, to, Link::Possible);
                }
                if let Some(member) = member {
                    self.edge_if(member, to, escaped, Link::Possible);
                }
            }
        }
        for path in &summary.globs {
            for target in self.targets(file, path) {
                if let Target::Module(module) = target {
                    self.edge_to(whole, Hub::WholeFile(module), Link::Same);
                    self.edge_to(escaped, Hub::Escaped(module), Link::Same);
                }
            }
        }
        if summary.is_opaque {
            self.edge_to(self.tops[file], Hub::Anything, Link::Possible);
        }
    }

    fn link_package(&mut self, file: usize) {
        let source = &self.files[file].file;
        let (top, folder) = (self.tops[file], source.path.folder());
        if source.rules.packages == Packages::Folders {
            let package = if source.role == Role::Test { Hub::TestPackage } else { Hub::Package };
            self.edge_from(package(folder_key(folder)), top, Link::Same);
            self.edge_to(top, Hub::Package(folder_key(folder)), Link::Load);
        }
        if let Some(package) = self.package_above(file) {
            self.edge(top, self.tops[package], Link::Load);
        }
    }

    /// The nearest file that stands for a folder above a file, if loading the one loads the other.
    pub(super) fn package_above(&self, file: usize) -> Option<usize> {
        let SummarizedFile { file: source, language, .. } = &self.files[file];
        let own_file = |folder: &str| {
            let name = key(language.family(), last_part(folder));
            self.children.get(&in_folder(parent(folder).unwrap_or_default(), name)).copied()
        };
        let folders = outwards(source.path.folder()).take_while(|_| language.running.loads_parents);
        folders.filter_map(own_file).find(|&package| package != file)
    }

    fn link_loaders(&mut self, file: usize, test_folders: &FxHashSet<&str>) {
        let SummarizedFile { file: source, language, summary } = &self.files[file];
        let (top, whole, family) = (self.tops[file], self.hub(Hub::WholeFile(file)), language.family());
        let (folder, stem) = (source.path.folder(), source.path.stem());
        let setup = |folder| Hub::Setup(in_folder(folder, key(family, "")));
        if summary.holds_tests && source.role == Role::Test {
            return;
        }
        if language.running.is_rendered {
            for (node, _) in (top..).zip(&summary.parts) {
                self.edge_from(Hub::SuiteSetup(family), node, Link::Possible);
            }
        }
        if language.running.folder_setup.contains(&stem) {
            // The runner reads its variables.
            for (node, _) in (top..).zip(&summary.parts).filter(|(_, part)| part.kind == PartKind::Variable) {
                self.edge(top, node, Link::Possible);
            }
            return self.edge_from(setup(folder), top, Link::Same);
        }
        if source.role != Role::Test {
            self.edge_from_known(Hub::Application(family), top, Link::Possible);
        }
        if language.running.suite_setup.contains(&stem) && !self.imported[0][file] {
            self.edge_from(Hub::SuiteSetup(family), whole, Link::Possible);
        }
        let module =
            if source.rules.goes_by_folder(&source.path) { folder.to_owned() } else { format!("{folder}/{stem}") };
        for name in [&module, last_part(&module), folder, last_part(folder)] {
            if let Some(&named) = self.hubs.get(&Hub::NamedModules(module_key(family, name))) {
                self.edge(named, whole, Link::Possible);
            }
        }
        if source.role == Role::Test && !self.imported[1][file] {
            // A mock, or an application that a runner finds by its place, serves the tests that are nearest.
            let nearest = outwards(folder).find(|folder| test_folders.contains(folder)).unwrap_or_default();
            let (tests, loader) = (self.hub(setup(nearest)), self.hub(Hub::Unimported(family)));
            let condition = if language.running.loads_by_place { tests } else { loader };
            self.edge_if(tests, whole, condition, Link::Possible);
            let programs = self.hub(Hub::Programs);
            self.edge_if(tests, whole, programs, Link::Possible);
            self.edge_to(tests, Hub::Readers(file), Link::Possible);
        } else if matches!(source.role, Role::Source | Role::Generated) && !self.imported[0][file] {
            // What the tests import and nothing else does is the way into a library, which is no plug-in.
            let is_entrance = self.imported[1][file] && source.rules.goes_by_folder(&source.path);
            if !is_entrance {
                self.edge_from(Hub::Unimported(family), whole, Link::Possible);
            }
            self.edge_from(Hub::Programs, top, Link::Possible);
        }
    }
}

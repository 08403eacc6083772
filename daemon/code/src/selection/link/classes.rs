//! The edges between classes, their bases and their members.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Hub, Linker};
use crate::model::SymbolKind;
use crate::selection::graph::{Link, Node};
use crate::selection::summary::{Key, Mention, Owner, Part, PartKind, key};

#[derive(Default)]
pub(super) struct Bases {
    /// Each class or block with one of its bases.
    pairs: Vec<(Node, Node)>,
    /// Those with a base of a library, at whatever distance. The library may call any of their methods.
    open: FxHashSet<Node>,
}

impl Linker<'_> {
    pub(super) fn bases(&self) -> Bases {
        let (mut bases, mut derived, mut open) =
            (Bases::default(), FxHashMap::<Node, Vec<Node>>::default(), Vec::new());
        for (file, node, part) in self.parts() {
            for mention in &part.mentions {
                let Mention::Base(path) = mention else { continue };
                let mut found = self.definitions(&self.targets(file, path));
                found.retain(|&base| base != node && self.part(base).1.kind.is_type());
                // A block implements an interface, and never a struct that has the name of a library's.
                found.retain(|&base| part.kind != PartKind::Block || self.part(base).1.kind == PartKind::Interface);
                open.extend(found.is_empty().then_some(node));
                for base in found {
                    bases.pairs.push((node, base));
                    derived.entry(base).or_default().push(node);
                }
            }
        }
        while let Some(class) = open.pop() {
            if bases.open.insert(class) {
                open.extend(derived.get(&class).into_iter().flatten());
            }
        }
        bases
    }

    pub(super) fn list_kin(&mut self, bases: &Bases) {
        let mut ties = FxHashMap::<Node, Vec<Node>>::default();
        for &(class, base) in &bases.pairs {
            ties.entry(class).or_default().push(base);
            ties.entry(base).or_default().push(class);
        }
        for (_, first, _) in self.parts().filter(|(_, _, part)| part.kind == PartKind::Class) {
            let mut waiting = vec![first];
            while let Some(class) = waiting.pop() {
                if let Entry::Vacant(entry) = self.kin.entry(class) {
                    entry.insert(first);
                    waiting.extend(ties.get(&class).into_iter().flatten());
                }
            }
        }
        for (file, node, part) in self.parts() {
            if let Some(name) = self.kin_member(file, part.owner, part.key) {
                self.hub(name);
                self.named.entry(name).or_default().push(node);
            }
        }
    }

    pub(super) fn kin_member(&self, file: usize, owner: Owner, name: Key) -> Option<Hub> {
        let Owner::Part(class) = owner else { return None };
        Some(Hub::KinMember(*self.kin.get(&(self.tops[file] + class))?, name))
    }

    /// The node that a test has to get to, to have an object with this member. None if it can have one anyway.
    pub(super) fn class_of(&mut self, file: usize, part: &Part) -> Option<Node> {
        let name = match part.owner {
            Owner::None => return None,
            Owner::Named(name) => name,
            Owner::Part(owner) => match &self.files[file].summary.parts[owner as usize] {
                block if block.kind == PartKind::Block => block.key,
                class if matches!(class.kind, PartKind::Class | PartKind::Type) => {
                    return Some(self.tops[file] + owner);
                }
                _ => return None,
            },
        };
        let types = self.named.get(&Hub::Made(name))?;
        // What is added to an interface belongs to objects of any type.
        let is_made = |&it: &Node| self.part(it).1.kind != PartKind::Interface;
        types.iter().all(is_made).then(|| self.hub(Hub::Made(name)))
    }

    pub(super) fn link_classes(&mut self, bases: &Bases) {
        for (file, node, part) in self.parts() {
            let language = self.files[file].language;
            let finders = language.running.subclass_finders;
            // A class may have several definitions, each with members of its own.
            let is_spread = language.fragments.across_files.contains(&SymbolKind::Class);
            if part.kind.is_type() {
                self.edge_to(node, Hub::Made(part.key), Link::Same);
                let all = self.hub(Hub::AllMembers(node));
                self.edge_from(Hub::OwnMembers(node), all, Link::Same);
                if is_spread {
                    self.edge_from(Hub::Made(part.key), node, Link::Candidate(1));
                }
            }
            let made = match part.kind {
                PartKind::Block if self.named.contains_key(&Hub::Made(part.key)) => self.hub(Hub::Made(part.key)),
                PartKind::Block => self.tops[file],
                _ => node,
            };
            if made != node {
                self.edge(made, node, Link::Implicit);
            }
            if bases.open.contains(&node) {
                self.edge_to(node, Hub::AllMembers(node), Link::Implicit);
            }
            match part.owner {
                Owner::Part(owner) => {
                    let owner = self.tops[file] + owner;
                    self.edge_from(Hub::AllMembers(owner), node, Link::Same);
                    if part.kind.is_type() && self.part(owner).1.kind.is_type() {
                        // Frameworks read the classes inside a class, such as its `Meta`.
                        self.edge(owner, node, Link::Possible);
                    }
                    if let Some(&kin) = self.kin.get(&owner).filter(|_| finders.contains(&part.name.as_str())) {
                        self.edge_to(owner, Hub::Subclasses(kin), Link::Implicit);
                    }
                }
                Owner::Named(name) => {
                    let folder = self.files[file].file.path.folder();
                    let mut classes = self.named.get(&Hub::Made(name)).cloned().unwrap_or_default();
                    classes.retain(|&class| self.files[self.part(class).0].file.path.folder() == folder);
                    classes.into_iter().for_each(|class| self.edge_from(Hub::AllMembers(class), node, Link::Same));
                }
                Owner::None => {}
            }
        }
        let owner = |(file, _, part): (usize, Node, &Part)| match part.owner {
            Owner::Part(class) if part.is_case => Some(self.tops[file] + class),
            _ => None,
        };
        let suites: FxHashSet<Node> = self.parts().filter_map(owner).collect();
        for &(class, base) in &bases.pairs {
            let [all, all_of_base] = [class, base].map(|it| self.hub(Hub::AllMembers(it)));
            self.edge(all, all_of_base, Link::Same);
            let [own, own_of_base] = [class, base].map(|it| self.hub(Hub::OwnMembers(it)));
            // A class of tests is made by a runner, which gets to all its members anyway.
            if !suites.contains(&class) {
                self.edge_if(own_of_base, own, class, Link::Same);
            }
            let language = self.files[self.part(class).0].language;
            for finder in language.running.subclass_finders {
                let finder = self.hub(Hub::Member(key(language.family(), finder)));
                self.edge_if(base, class, finder, Link::Possible);
            }
            if let Some(&hook) = self.kin.get(&base).and_then(|&kin| self.hubs.get(&Hub::Subclasses(kin))) {
                self.edge_if(base, class, hook, Link::Possible);
            }
        }
    }
}

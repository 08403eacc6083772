//! What a framework fills in, and how a file comes to be read by those that it may use.

use memchr::memmem;

use super::{Anchor, Code, HANDLER_RULES, Rule, Wire};
use crate::lang::Language;
use crate::model::uses::ExprId;
use crate::model::wiring::{DeclaredRoute, Wiring};
use crate::model::{FileFacts, Name, RelPath, Span, SymbolIndex, Text, Words};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::{Addition, Node, Walker};

/// The languages whose code is JavaScript or TypeScript.
pub const SCRIPTS: Words = &["javascript", "typescript", "tsx", "vue", "svelte", "astro", "html"];

pub struct Framework {
    pub name: &'static str,
    /// The languages of the files that it reads. An empty name stands for files that have none.
    pub languages: Words,
    /// It reads only the files whose text has one of these, so that others cost next to nothing.
    pub marks: Words,
    /// Adds names that the language's own resolver then finds, such as generated accessors. Comes after the lowering.
    pub lower: fn(&mut Walker, Node),
    /// Reads a file's code. It gets no path, as facts are stored by content.
    pub read: fn(Code, &mut Wiring),
    /// Reads a file as it is saved: markup, a manifest.
    pub read_text: fn(&Text, &FileFacts, &mut Wiring),
    /// Every rule that its links name.
    pub rules: &'static [Rule],
    /// The keys of the links that may lead to a symbol, besides its name. Asked of every symbol whose uses are sought.
    pub keys: fn(&Unit, SymbolIndex) -> Vec<Name>,
    /// The edges to a symbol that no link records, since only other files tell which names matter: any call of a member
    /// may be that of an RPC method. Asked of every symbol, so it has to give up early.
    pub unrecorded_to: fn(&mut Resolver, &Unit, SymbolIndex) -> Vec<Wire>,
    /// Those of them that start in a range.
    pub unrecorded_from: fn(&mut Resolver, &Unit, Span) -> Vec<Wire>,
    /// All of them along which code runs.
    pub unrecorded: fn(&mut Resolver) -> Vec<Wire>,
    pub routing: Routing,
}

pub struct Routing {
    /// What the edges from its routes name as their rule.
    pub rule: &'static str,
    /// Whether a file may be a route by its path alone.
    pub by_place: fn(&RelPath) -> bool,
    /// The routes of a file that hold, given those that it declares. With the other files in view, this may drop, add to
    /// or expand them, or name another framework as theirs. It must not ask for the routes of any file.
    pub settle: fn(&mut Resolver, &Unit, Vec<DeclaredRoute>) -> Vec<DeclaredRoute>,
    /// What a [named holder](crate::model::wiring::Holder::Named) is.
    pub locate: fn(&mut Resolver, &Unit, &str) -> Vec<Anchor>,
    /// What a [holder that is an expression](crate::model::wiring::Holder::Expr) is. It may follow the value to where
    /// that is made.
    pub trace: fn(&mut Resolver, &Unit, ExprId) -> Vec<Anchor>,
}

impl Routing {
    pub const NONE: Routing = Routing {
        rule: "",
        by_place: |_| false,
        settle: |_, _, declared| declared,
        locate: |_, _, _| Vec::new(),
        trace: Anchor::of_expr,
    };
}

impl Framework {
    /// Does nothing.
    pub const NONE: Framework = Framework {
        name: "",
        languages: &[],
        marks: &[],
        lower: |_, _| {},
        read: |_, _| {},
        read_text: |_, _, _| {},
        rules: &[],
        keys: |_, _| Vec::new(),
        unrecorded_to: |_, _, _| Vec::new(),
        unrecorded_from: |_, _, _| Vec::new(),
        unrecorded: |_| Vec::new(),
        routing: Routing::NONE,
    };

    pub fn all() -> impl Iterator<Item = &'static Framework> {
        crate::frameworks::HOMES.iter().copied().flatten()
    }

    pub fn named(name: &str) -> Option<&'static Framework> {
        Framework::all().find(|framework| framework.name == name)
    }

    fn reads(&self, language: &str, text: &Text) -> bool {
        let has = |mark: &&str| memmem::find(text.as_str().as_bytes(), mark.as_bytes()).is_some();
        self.languages.contains(&language) && self.marks.iter().any(has)
    }

    /// Lets it add to the wiring of a file, and signs what it adds.
    fn add(&self, facts: &mut FileFacts, read: impl FnOnce(&FileFacts, &mut Wiring)) {
        let mut own = Wiring::default();
        read(facts, &mut own);
        let routes = own.routes.iter_mut().map(|route| &mut route.framework);
        let routers = own.routers.iter_mut().map(|router| &mut router.framework);
        let mounts = own.mounts.iter_mut().map(|mount| &mut mount.framework);
        routes.chain(routers).chain(mounts).for_each(|name| *name = self.name.into());
        let all = &mut facts.wiring;
        all.routes.extend(own.routes);
        all.routers.extend(own.routers);
        all.mounts.extend(own.mounts);
        all.links.extend(own.links);
        all.entries.extend(own.entries);
        all.providers.extend(own.providers);
        all.injected.extend(own.injected);
    }
}

impl Rule {
    pub fn named(name: &str) -> Option<&'static Rule> {
        let of_frameworks = Framework::all().flat_map(|framework| framework.rules);
        HANDLER_RULES.iter().chain(of_frameworks).find(|rule| rule.name == name)
    }
}

struct Reading(Vec<&'static Framework>);

impl Addition for Reading {
    fn lower(&self, walker: &mut Walker, root: Node) {
        self.0.iter().for_each(|framework| (framework.lower)(walker, root));
    }

    fn read(&self, root: Node, facts: &mut FileFacts) {
        for framework in &self.0 {
            framework.add(facts, |facts, wiring| (framework.read)(Code { root, facts }, wiring));
        }
    }
}

/// Everything that the text of a file says, to its language and to frameworks.
pub fn file_facts(language: Option<&Language>, path: &RelPath, text: &Text) -> FileFacts {
    let name = language.map_or("", |language| language.name);
    let reading = Reading(Framework::all().filter(|framework| framework.reads(name, text)).collect());
    let mut facts = crate::syntax::file_facts(language.map(|language| &language.syntax), path, text, &reading);
    for framework in &reading.0 {
        framework.add(&mut facts, |facts, wiring| (framework.read_text)(text, facts, wiring));
    }
    facts.wiring.links.sort_by_key(|link| link.at.start);
    facts.wiring.injected.sort_by_key(|place| place.at);
    facts
}

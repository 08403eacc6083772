//! What the usings of a file and the global usings of its project bring into scope.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lower::GLOBAL_USINGS;
use super::projects::{ProjectId, projects};
use crate::lang::containers::razor_usings;
use crate::model::uses::{ScopeId, ScopeKind};
use crate::model::{Name, Role};
use crate::resolve::{Lookup, Meaning, Resolver, ScopeRef, Unit, Value, Want, outwards};

/// The global usings of a project.
#[derive(Default)]
struct Global {
    /// Those in its files.
    scopes: Vec<ScopeRef>,
    /// Those in its project file, each with its alias.
    declared: Vec<(Option<Name>, Meaning)>,
}

/// The namespaces and the static classes whose extensions a place sees, each with how far out it is found.
#[derive(Default)]
pub(super) struct Imported {
    pub namespaces: FxHashMap<Name, u16>,
    pub classes: FxHashMap<ScopeRef, u16>,
}

#[derive(Default)]
struct Tables {
    /// The scopes of global usings, by each project that has them. None stands for the files in no project.
    scopes: Option<Rc<FxHashMap<Option<ProjectId>, Vec<ScopeRef>>>>,
    global: FxHashMap<Option<ProjectId>, Rc<Global>>,
    meanings: FxHashMap<(Option<ProjectId>, bool, Name, Want, u16), Meaning>,
    imported: FxHashMap<ScopeRef, Rc<Imported>>,
}

fn project_of(resolver: &mut Resolver, unit: &Unit) -> Option<ProjectId> {
    projects(resolver).of(&unit.file.path).first().copied()
}

/// What a name with this many type arguments means by the global usings.
pub fn through_global(resolver: &mut Resolver, lookup: Lookup, arity: u16) -> Meaning {
    let is_test = lookup.from.file.role == Role::Test;
    let key = (project_of(resolver, lookup.from), is_test, Name::from(lookup.name), lookup.want, arity);
    if let Some(known) = resolver.table::<Tables>().meanings.get(&key) {
        return known.clone();
    }
    let (global, mut aliased, mut meaning) = (global(resolver, lookup.from), Meaning::default(), Meaning::default());
    for &place in &global.scopes {
        let unit = resolver.unit(place.unit);
        aliased.add(resolver.bound(&unit, unit.uses().bindings_named(lookup.name, place.scope), lookup.want));
        meaning.add(resolver.through_globs(lookup, place));
    }
    for (alias, target) in &global.declared {
        match alias {
            Some(alias) if alias == lookup.name => aliased.add(target.clone()),
            Some(_) => {}
            None => meaning.add(resolver.find_member(lookup, &target.value())),
        }
    }
    let meaning = Meaning::sure(if aliased.is_found() && arity == 0 { aliased.found } else { meaning.found });
    resolver.table::<Tables>().meanings.insert(key, meaning.clone());
    meaning
}

fn global(resolver: &mut Resolver, from: &Unit) -> Rc<Global> {
    let project = project_of(resolver, from);
    if let Some(known) = resolver.table::<Tables>().global.get(&project) {
        return known.clone();
    }
    let (projects, scopes) = (projects(resolver), scopes_by_project(resolver, from));
    let mut global = Global { scopes: scopes.get(&project).cloned().unwrap_or_default(), declared: Vec::new() };
    for using in project.map_or(&[][..], |project| projects.usings(project)) {
        let root = Meaning::of(Value::Namespace(Rc::new(["".into()])));
        let step = |outer: Meaning, name| resolver.member(Lookup { from, name, want: Want::Any }, &outer.value());
        global.declared.push((using.alias.as_deref().map(Name::from), using.path.split('.').fold(root, step)));
    }
    resolver.table::<Tables>().global.entry(project).or_insert(global.into()).clone()
}

fn scopes_by_project(resolver: &mut Resolver, from: &Unit) -> Rc<FxHashMap<Option<ProjectId>, Vec<ScopeRef>>> {
    if let Some(known) = &resolver.table::<Tables>().scopes {
        return known.clone();
    }
    let (projects, mut all) = (projects(resolver), FxHashMap::<_, Vec<_>>::default());
    for file in resolver.files_mentioning(from.rules.family, GLOBAL_USINGS).iter() {
        let (unit, owners) = (resolver.load(file), projects.of(&file.path));
        for owner in owners.iter().copied().map(Some).chain(owners.is_empty().then_some(None)) {
            all.entry(owner)
                .or_default()
                .extend(unit.uses().bindings_of(GLOBAL_USINGS).iter().map(|it| unit.scope(it.scope)));
        }
    }
    resolver.table::<Tables>().scopes.insert(all.into()).clone()
}

pub(super) fn imported(resolver: &mut Resolver, unit: &Unit, scope: ScopeId) -> Rc<Imported> {
    let uses = unit.uses();
    let namespace = |scope| match uses.scope(scope).kind {
        ScopeKind::Namespace { path } => Some((unit.scope(scope), uses.names.get(path))),
        _ => None,
    };
    let around: Vec<(ScopeRef, &str)> = uses.scopes_from(scope).filter_map(namespace).collect();
    let Some(&(innermost, own)) = around.first() else { return Rc::default() };
    if let Some(known) = resolver.table::<Tables>().imported.get(&innermost) {
        return known.clone();
    }
    let (global, mut imported) = (global(resolver, unit), Imported::default());
    for (path, distance) in outwards(own).zip((0..u16::MAX).step_by(2)) {
        imported.namespaces.entry(path.into()).or_insert(distance);
        let mut places: Vec<ScopeRef> = around.iter().filter(|it| it.1 == path).map(|it| it.0).collect();
        let mut targets = Vec::new();
        if path.is_empty() {
            places.extend(&global.scopes);
            targets.extend(razor_usings(resolver, unit));
            targets.extend(global.declared.iter().filter(|it| it.0.is_none()).map(|it| it.1.value()));
        }
        for place in places {
            let home = resolver.unit(place.unit);
            targets.extend(home.uses().globs_in(place.scope).iter().map(|glob| resolver.value(&home, glob.module)));
        }
        for target in targets {
            if let Value::Namespace(paths) = &target {
                paths.iter().for_each(|path| _ = imported.namespaces.entry(path.clone()).or_insert(distance + 1));
            }
            target.classes().for_each(|class| _ = imported.classes.entry(class).or_insert(distance + 1));
        }
    }
    resolver.table::<Tables>().imported.entry(innermost).or_insert(imported.into()).clone()
}

/// The path of the namespace that a scope is in.
pub fn namespace_of(unit: &Unit, scope: ScopeId) -> &str {
    let uses = unit.uses();
    let path = uses.scopes_from(scope).find_map(|scope| match uses.scope(scope).kind {
        ScopeKind::Namespace { path } => Some(uses.names.get(path)),
        _ => None,
    });
    path.unwrap_or_default()
}

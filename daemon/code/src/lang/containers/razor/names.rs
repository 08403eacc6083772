//! The names that a Razor file has from other files: its code-behind, the imports of its folders, and its project.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::CSHARP;
use crate::model::RelPath;
use crate::model::uses::{BindingKind, ScopeKind};
use crate::resolve::paths::{below, folders_around, last_part};
use crate::resolve::{Files, Lookup, Meaning, Resolver, SourceFile, UnboundName, Unit, UnitId, Value};
use crate::syntax::signature::is_word;

/// What the files around one Razor file give it.
struct Context {
    code_behind: Option<Rc<Unit>>,
    /// Nearest first.
    imports: Vec<Rc<Unit>>,
    namespace: Option<String>,
}

#[derive(Default)]
struct Contexts(FxHashMap<UnitId, Rc<Context>>);

/// The folder of each project, with its root namespace.
struct Projects(FxHashMap<String, String>);

/// What the compiler makes of the name of a file or a folder.
pub(super) fn identifier(name: &str) -> String {
    let parts = name.split('.').filter(|part| !part.is_empty()).map(|part| {
        let start = if part.starts_with(char::is_numeric) { "_" } else { "" };
        start.to_owned() + &part.replace(|letter| !is_word(letter), "_")
    });
    Vec::from_iter(parts).join(".")
}

pub(super) fn unbound(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName) -> Meaning {
    let (lookup, context) = (Lookup { from: unit, name: unbound.name, want: unbound.want }, context_of(resolver, unit));
    let found = from_context(resolver, lookup, &context);
    found.unwrap_or_else(|| (CSHARP.semantics.unbound)(resolver, unit, unbound))
}

fn from_context(resolver: &mut Resolver, lookup: Lookup, context: &Context) -> Option<Meaning> {
    if let Some(behind) = &context.code_behind {
        let classes = behind.uses().bindings_of(lookup.from.file.path.stem());
        for class in classes.iter().filter(|binding| binding.kind == BindingKind::Class) {
            let object = resolver.instance(behind, class.value);
            let member = resolver.find_member(lookup, &object);
            if member.symbols().next().is_some() {
                return Some(member);
            }
        }
    }
    let own = context.namespace.as_ref().map(|path| resolver.in_own_namespace(lookup, Meaning::default(), path));
    if let Some(own) = own.filter(Meaning::is_found) {
        return Some(own);
    }
    let mut namespaces = Vec::from_iter(context.namespace.clone());
    for unit in std::iter::once(lookup.from).chain(context.imports.iter().map(|it| &**it)) {
        for glob in &unit.uses().globs {
            let (start, uses) = (unit.uses().receivers(glob.module), unit.uses());
            let parts: Vec<&str> = start.filter_map(|link| uses.last_name(link)).collect();
            namespaces.push(Vec::from_iter(parts.into_iter().rev()).join("."));
        }
    }
    for imports in &context.imports {
        for (scope, kind) in (0..).zip(imports.uses().scopes.iter().map(|scope| scope.kind)) {
            let place = imports.scope(scope);
            let mut meaning = resolver.declared_in(place, lookup);
            if !meaning.is_found() && !matches!(kind, ScopeKind::Type { .. }) {
                meaning = resolver.through_globs(lookup, place);
            }
            if meaning.is_found() && meaning.value() != Value::Nothing {
                return Some(meaning);
            }
        }
    }
    component_in(resolver, lookup, &namespaces)
}

/// The one component of this name that is in any of the namespaces, which its own file could only guess.
fn component_in(resolver: &mut Resolver, lookup: Lookup, namespaces: &[String]) -> Option<Meaning> {
    let mut found = Vec::new();
    for file in resolver.files_defining(lookup.from.rules.family, lookup.name).iter() {
        if file.path.extension() == Some("razor") && file.path.stem() == lookup.name {
            let unit = resolver.load(file);
            let is_seen = context_of(resolver, &unit).namespace.as_ref().is_some_and(|own| {
                namespaces.contains(own)
                    || namespaces.first().is_some_and(|inner| inner.starts_with(&format!("{own}.")))
            });
            found.extend(is_seen.then_some(unit));
        }
    }
    let [unit] = &found[..] else { return None };
    let class = unit.uses().bindings_of(lookup.name).iter().find(|binding| binding.kind == BindingKind::Class)?;
    Some(resolver.bound(unit, &[*class], lookup.want))
}

fn context_of(resolver: &mut Resolver, unit: &Unit) -> Rc<Context> {
    if let Some(known) = resolver.table::<Contexts>().0.get(&unit.id) {
        return known.clone();
    }
    let (files, file) = (resolver.files, &unit.file);
    let projects = projects(files);
    let project = folders_around(file).find(|&folder| projects.0.contains_key(folder));
    let name = if file.path.extension() == Some("razor") { "_Imports.razor" } else { "_ViewImports.cshtml" };
    let in_project = folders_around(file).take_while(|folder| project.is_none_or(|root| folder.len() >= root.len()));
    let imports =
        Vec::from_iter(in_project.filter_map(|folder| files.file(&below(folder, name))).filter(|it| it != file));
    let declared = |it: &SourceFile| Some((it.path.folder().to_owned(), declared_namespace(files, &it.path)?));
    let root = std::iter::once(file).chain(&imports).find_map(declared);
    let root = root.or_else(|| project.map(|folder| (folder.to_owned(), projects.0[folder].clone())));
    let namespace = root.map(|(folder, root)| {
        let inner = file.path.folder()[folder.len()..].split('/').filter(|it| !it.is_empty()).map(identifier);
        Vec::from_iter(std::iter::once(root).chain(inner)).join(".")
    });
    let code_behind = files.file(&format!("{}.cs", file.path)).filter(|_| file.path.extension() == Some("razor"));
    let code_behind = code_behind.map(|file| resolver.load(&file));
    let imports = imports.iter().map(|file| resolver.load(file)).collect();
    let context = Rc::new(Context { code_behind, imports, namespace });
    resolver.table::<Contexts>().0.entry(unit.id).or_insert(context).clone()
}

fn declared_namespace(files: &dyn Files, path: &RelPath) -> Option<String> {
    let text = files.text(path)?;
    text.as_str().lines().find_map(|line| Some(line.trim().strip_prefix("@namespace ")?.trim().to_owned()))
}

fn projects(files: &dyn Files) -> std::sync::Arc<Projects> {
    files.memoize("", || {
        let root_namespace = |file: SourceFile| {
            let text = files.text(&file.path)?;
            let written = text.as_str().split_once("<RootNamespace>").and_then(|(_, rest)| rest.split('<').next());
            let name = written.filter(|name| !name.contains('$')).unwrap_or(last_part(file.path.stem()));
            Some((file.path.folder().to_owned(), identifier(name.trim())))
        };
        let manifests = files.under(&RelPath::root()).filter(|file| file.path.extension() == Some("csproj"));
        let all: FxHashMap<String, String> = manifests.filter_map(root_namespace).collect();
        let bytes = all.iter().map(|(folder, name)| folder.len() + name.len()).sum();
        (Projects(all), bytes)
    })
}

//! What the name of a class, a function or a constant means. Each of the three has a table of its own, and only that of
//! constants heeds case.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::autoloaded_paths;
use crate::model::Name;
use crate::model::uses::*;
use crate::resolve::paths::shared_folders;
use crate::resolve::{Candidates, Meaning, Resolver, Unit, UnitId, Value, Want};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    Classes,
    Functions,
    Constants,
}

/// What the workspace defines under a name, by namespace. The keys are in lower case, where case does not count.
#[derive(Default)]
struct Definitions(FxHashMap<(Table, Name), Rc<FxHashMap<Name, Candidates>>>);

/// For each file, the expressions of which it has an object. Among the names that are called, those are classes.
#[derive(Default)]
struct Instantiated(FxHashMap<UnitId, FxHashSet<ExprId>>);

/// None for a variable, and for a member of a class or an object.
pub fn look_up(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Option<Meaning> {
    let uses = unit.uses();
    match uses.expr(expr) {
        Expr::Name { usage: Usage::Qualifier, .. } | Expr::Member { usage: Usage::Qualifier, .. } => {
            Some(Meaning::default())
        }
        Expr::Name { name, scope, usage, .. } if !uses.names.get(name).starts_with('$') => {
            let table = table_for(resolver, unit, expr, usage);
            Some(unqualified(resolver, unit, table, name, scope))
        }
        Expr::Member { of, name, usage, .. } if is_namespace(uses.expr(of)) || is_unwritten_namespace(uses, of) => {
            let (table, namespace) = (table_for(resolver, unit, expr, usage), namespace_of(uses, of));
            let name = uses.names.get(name);
            let may_be_constant = usage == Usage::Import && table == Table::Functions;
            let found = defined(resolver, unit, table, &namespace, name)
                .or_else(|| defined(resolver, unit, Table::Constants, &namespace, name).filter(|_| may_be_constant));
            Some(found.unwrap_or_else(|| undefined(resolver, unit, table, &namespace, name)))
        }
        _ => None,
    }
}

fn is_namespace(expr: Expr) -> bool {
    matches!(
        expr,
        Expr::Global | Expr::Name { usage: Usage::Qualifier, .. } | Expr::Member { usage: Usage::Qualifier, .. }
    )
}

/// Whether an expression is a path such as the `\App\Livewire` that a template implies before the name in a tag. With
/// a single part, it is a class.
fn is_unwritten_namespace(uses: &Uses, path: ExprId) -> bool {
    let is_implied = |&(_, link): &(usize, Expr)| matches!(link, Expr::Member { usage: Usage::Implied, .. });
    let mut links = uses.receivers(path).map(|link| uses.expr(link)).enumerate();
    matches!(links.find(|link| !is_implied(link)), Some((2.., Expr::Global)))
}

fn table_for(resolver: &mut Resolver, unit: &Unit, expr: ExprId, usage: Usage) -> Table {
    let uses = unit.uses();
    let is_class = match usage {
        Usage::Value => return Table::Constants,
        Usage::Callable => false,
        Usage::Call => {
            let class = |expr: &Expr| if let Expr::Instance(class) = expr { Some(*class) } else { None };
            let all = resolver.table::<Instantiated>().0.entry(unit.id);
            all.or_insert_with(|| uses.exprs.iter().filter_map(class).collect()).contains(&expr)
        }
        Usage::Import => unit.aliases_of(expr).iter().all(|alias| imports_class(uses, alias)),
        _ => true,
    };
    if is_class { Table::Classes } else { Table::Functions }
}

fn imports_class(uses: &Uses, import: &Binding) -> bool {
    matches!(uses.scope(import.scope).kind, ScopeKind::Namespace { .. })
}

/// The import or the type parameter that gives a name its meaning in a scope.
fn binding_in_file(uses: &Uses, table: Table, name: NameId, scope: ScopeId) -> Option<Binding> {
    let mut scopes = uses.scopes_from(scope).filter(|&it| !matches!(uses.scope(it).kind, ScopeKind::Type { .. }));
    let fits = |binding: &&Binding| match (binding.kind, table) {
        (BindingKind::Type, _) => table == Table::Classes && binding.name == name,
        (BindingKind::Alias, Table::Classes) => imports_class(uses, binding),
        (BindingKind::Alias, _) => !imports_class(uses, binding) && (table == Table::Functions || binding.name == name),
        _ => false,
    };
    scopes.find_map(|scope| uses.members_named(uses.names.get(name), scope).find(fits).copied())
}

fn own_namespace(uses: &Uses, scope: ScopeId) -> &str {
    let path = |scope| if let ScopeKind::Namespace { path } = uses.scope(scope).kind { Some(path) } else { None };
    uses.scopes_from(scope).find_map(path).map_or("", |path| uses.names.get(path))
}

/// The dotted path that the start of a qualified name stands for.
fn namespace_of(uses: &Uses, qualifier: ExprId) -> String {
    let mut parts = Vec::new();
    for link in uses.receivers(qualifier) {
        match uses.expr(link) {
            Expr::Member { name, .. } => parts.push(uses.names.get(name).to_owned()),
            Expr::Name { name, scope, .. } => match binding_in_file(uses, Table::Classes, name, scope) {
                Some(import) => parts.push(namespace_of(uses, import.value)),
                None => {
                    parts.extend(Some(uses.names.get(name).to_owned()).filter(|word| word != "namespace"));
                    parts.push(own_namespace(uses, scope).to_owned());
                }
            },
            _ => {}
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.reverse();
    parts.join(".")
}

/// A function or a constant that its namespace lacks is a global one. A class is not.
fn unqualified(resolver: &mut Resolver, unit: &Unit, table: Table, name: NameId, scope: ScopeId) -> Meaning {
    if let Some(binding) = binding_in_file(unit.uses(), table, name, scope) {
        return resolver.bound(unit, &[binding], Want::Any);
    }
    let (name, namespace) = (unit.uses().names.get(name), own_namespace(unit.uses(), scope));
    match defined(resolver, unit, table, namespace, name) {
        Some(meaning) => meaning,
        // Most likely a docblock names a class that the file does not import, or a word that is no class.
        None if table == Table::Classes && (!namespace.is_empty() || name.starts_with(char::is_lowercase)) => {
            Meaning::unknown()
        }
        None => defined(resolver, unit, table, "", name).unwrap_or_else(|| undefined(resolver, unit, table, "", name)),
    }
}

fn definitions(resolver: &mut Resolver, from: &Unit, table: Table, name: &str) -> Rc<FxHashMap<Name, Candidates>> {
    let key = (table, if table == Table::Constants { name.into() } else { name.to_ascii_lowercase().into() });
    if let Some(known) = resolver.table::<Definitions>().0.get(&key) {
        return known.clone();
    }
    let kind = match table {
        Table::Classes => BindingKind::Class,
        Table::Functions => BindingKind::Function,
        Table::Constants => BindingKind::Variable,
    };
    let mut all = FxHashMap::<Name, Candidates>::default();
    for file in resolver.files_defining(from.rules.family, name).iter() {
        let unit = resolver.load(file);
        let (uses, names) = (unit.uses(), &unit.uses().names);
        let spellings = names.spellings_of(name).iter().map(|&spelling| names.get(spelling));
        for binding in
            spellings.filter(|it| table != Table::Constants || *it == name).flat_map(|it| uses.bindings_of(it))
        {
            if let ScopeKind::Namespace { path } = uses.scope(binding.scope).kind
                && binding.kind == kind
            {
                all.entry(names.get(path).to_ascii_lowercase().into()).or_default().push((unit.clone(), *binding));
            }
        }
    }
    resolver.table::<Definitions>().0.entry(key).or_insert(all.into()).clone()
}

fn defined(resolver: &mut Resolver, from: &Unit, table: Table, namespace: &str, name: &str) -> Option<Meaning> {
    let all = definitions(resolver, from, table, name);
    let mut candidates = all.get(namespace.to_ascii_lowercase().as_str())?.clone();
    let is_plain = matches!(&candidates[..], [(only, _)] if from.file.may_see(&only.file));
    if !is_plain {
        let loadable = autoloaded_paths(resolver.files, namespace, name);
        let is_loadable = |unit: &Unit| table == Table::Classes && loadable.contains(&unit.file.path);
        candidates.retain(|(unit, _)| from.file.may_see(&unit.file) || is_loadable(unit));
        // Several programs in one repository may each have a class of this name.
        let nearness =
            |unit: &Unit| if table == Table::Classes { shared_folders(&unit.file.path, &from.file.path) } else { 0 };
        let rank = |unit: &Unit| (unit.id == from.id, is_loadable(unit), nearness(unit));
        let best = candidates.iter().map(|(unit, _)| rank(unit)).max()?;
        candidates.retain(|(unit, _)| rank(unit) == best);
    }
    let mut meaning = Meaning::default();
    candidates.iter().for_each(|(unit, binding)| meaning.add(resolver.bound(unit, &[*binding], Want::Any)));
    if candidates.iter().all(|(unit, _)| unit.id == candidates[0].0.id) {
        return Some(meaning);
    }
    // Which of them is loaded is not known, so neither is whose members an object has.
    Some(Meaning { suspects: meaning.symbols().collect(), ..Meaning::of(Value::Unknown) })
}

/// What the workspace does not define is a library's, unless a file that should define it could not be understood, or
/// `class_alias` may have given a global name to a class of ours.
fn undefined(resolver: &mut Resolver, from: &Unit, table: Table, namespace: &str, name: &str) -> Meaning {
    let may_be_ours = match table {
        Table::Classes if namespace.is_empty() => !definitions(resolver, from, table, name).is_empty(),
        Table::Classes => autoloaded_paths(resolver.files, namespace, name)
            .iter()
            .any(|it| resolver.files.file(it.as_str()).is_some()),
        _ => false,
    };
    if may_be_ours {
        return Meaning::unknown();
    }
    let module = if namespace.is_empty() { Value::Nothing } else { Value::foreign(namespace) };
    Meaning::of(Value::Foreign(name.into(), Rc::new(module)))
}

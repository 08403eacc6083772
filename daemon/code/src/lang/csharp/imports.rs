//! Which files a C# file depends on. A using names a namespace and no file, and may stand elsewhere or be left out. So
//! a file counts as importing those whose types and extension methods it uses.

use rustc_hash::FxHashSet;

use crate::model::uses::{Expr, FILE_SCOPE, Reference, ScopeId, ScopeKind, UNKNOWN, Uses};
use crate::model::{EdgeKind, SymbolKind};
use crate::resolve::search::Import;
use crate::resolve::{Files, Lookup, Resolver, SourceFile, Unit, Value, Want};

pub fn implied(resolver: &mut Resolver, unit: &Unit) -> Vec<Import> {
    let mut references: Vec<Reference> = unit.uses().references().filter(|it| it.kind != EdgeKind::Import).collect();
    references.sort_by_key(|reference| reference.at);
    let mut imports = Vec::new();
    for reference in references {
        if !may_import(resolver, unit, reference) {
            continue;
        }
        for (id, index) in resolver.resolve(unit, reference.expr).symbols() {
            let home = resolver.unit(id);
            let symbol = home.facts.symbol(index);
            let is_outermost = symbol.parent.is_none_or(|it| home.facts.symbol(it).kind == SymbolKind::Module);
            let mut bindings = home.uses().bindings_of(&symbol.name).iter().filter(|it| it.symbol == Some(index));
            if is_outermost || bindings.any(|it| is_extension(home.uses(), it.scope)) {
                imports.push(Import { span: unit.uses().span_of(reference), imported: home.file.clone() });
            }
        }
    }
    imports
}

/// Spares the members of objects a look-up, unless an extension has their name.
fn may_import(resolver: &mut Resolver, unit: &Unit, reference: Reference) -> bool {
    let lookup = Lookup { from: unit, name: unit.uses().names.get(reference.name), want: Want::Any };
    match unit.uses().expr(reference.expr) {
        Expr::Name { .. } => true,
        Expr::Member { .. } if matches!(reference.kind, EdgeKind::Type | EdgeKind::Inherit) => true,
        Expr::Member { .. } => resolver.extension_members(lookup, &Value::Unknown).is_none_or(|all| !all.is_empty()),
        _ => false,
    }
}

fn is_extension(uses: &Uses, scope: ScopeId) -> bool {
    matches!(uses.scope(scope).kind, ScopeKind::Extension { implements: UNKNOWN, .. })
}

/// The names of a file's types, of its attributes without their suffix, and of its extensions.
pub fn names(files: &dyn Files, file: &SourceFile) -> Vec<String> {
    let facts = files.facts(&file.path).unwrap_or_default();
    let uses = &facts.uses;
    let others = uses.bindings.iter().filter(|it| it.scope == FILE_SCOPE || is_extension(uses, it.scope));
    let others = others.filter(|it| it.symbol.is_some()).map(|it| uses.names.get(it.name));
    let types = facts.symbols.iter().filter(|it| it.kind.is_type()).map(|it| it.name.as_str());
    types.chain(others).collect::<FxHashSet<_>>().into_iter().map(str::to_owned).collect()
}

//! Finds the imports and exports that a change removed or gave another source. If `from a import tax` becomes `from b
//! import tax`, every function that uses `tax` has changed, though its text has not.

use std::collections::{BTreeMap, BTreeSet};

use super::subject::{ChangeKind, FormerKind, FormerSubject, stands_alone};
use super::version::FileVersion;
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, FILE_SCOPE, ScopeKind, Uses};
use crate::model::{EdgeKind, SymbolIndex};
use crate::resolve::Exports;

/// Which code can use an imported or exported name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Audience {
    /// Only the code of the file that binds the name.
    Inner,
    /// The files that import that file. In a language that does not mark exports, also that file itself.
    Importers,
    /// The users of the object named here, as for `tax` in `const prices = { tax }`.
    Holders(String),
}

type Aliases<'a> = BTreeMap<(Audience, &'a str), (Binding, BTreeSet<Vec<&'a str>>)>;

#[derive(Default)]
pub(super) struct ChangedAliases {
    /// The symbols that use a changed name. Their text is the same, but it means something else now.
    pub users: BTreeSet<SymbolIndex>,
    /// The changed names that other files may use.
    pub exported: Vec<(ChangeKind, FormerSubject)>,
    pub has_import: bool,
}

pub(super) fn rebound(before: &FileVersion, now: &FileVersion) -> ChangedAliases {
    let (mut found, mut names, current) = (ChangedAliases::default(), BTreeSet::new(), aliases(now));
    let exports = before.language.semantics.modules.exports;
    for (key, (binding, sources)) in aliases(before) {
        let change = match current.get(&key) {
            Some((_, same)) if *same == sources => continue,
            Some(_) => ChangeKind::Edited,
            None => ChangeKind::Deleted,
        };
        let (audience, name) = key;
        if audience == Audience::Inner || audience == Audience::Importers && exports != Exports::Marked {
            names.insert(name);
        }
        if audience != Audience::Inner && exports != Exports::Definitions {
            found.exported.push((change, before.former(FormerKind::Alias(binding))));
        }
    }
    found.has_import = !names.is_empty();
    let (facts, uses) = (&now.facts, &now.facts.uses);
    for reference in uses.references().filter(|it| it.kind != EdgeKind::Import) {
        let Expr::Name { name, scope, at, .. } = uses.expr(reference.expr) else { continue };
        let binding = || uses.scopes_from(scope).find_map(|scope| uses.bindings_in(name, scope).first());
        if names.contains(uses.names.get(name)) && !binding().is_some_and(|it| is_local(uses, it)) {
            let mut around = facts.symbol_at(at).into_iter().flat_map(|index| facts.chain(index));
            found.users.extend(around.find(|&index| stands_alone(facts, index)));
        }
    }
    found
}

/// The imports and exports of a file. One name may have several sources, as under `try` and `except`.
fn aliases(version: &FileVersion) -> Aliases<'_> {
    let (facts, uses, mut all) = (&version.facts, &version.facts.uses, Aliases::new());
    for binding in uses.bindings.iter().filter(|it| it.kind == BindingKind::Alias && !is_local(uses, it)) {
        let audience = match uses.scope(binding.scope).kind {
            _ if binding.scope == FILE_SCOPE => Audience::Importers,
            ScopeKind::Type { .. } => {
                Audience::Holders(facts.symbol_at(binding.at).map(|it| facts.qualified_name(it)).unwrap_or_default())
            }
            _ => Audience::Inner,
        };
        let entry = all.entry((audience, uses.names.get(binding.name))).or_insert((*binding, BTreeSet::new()));
        entry.1.insert(source(uses, binding.value));
    }
    all
}

fn source(uses: &Uses, value: ExprId) -> Vec<&str> {
    let spelling = |link| match uses.expr(link) {
        Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Module { specifier: name, .. } => {
            Some(uses.names.get(name))
        }
        _ => None,
    };
    uses.receivers(value).filter_map(spelling).collect()
}

fn is_local(uses: &Uses, binding: &Binding) -> bool {
    uses.scopes_from(binding.scope).any(|scope| matches!(uses.scope(scope).kind, ScopeKind::Function(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::impact::version::tests::version;

    #[test]
    fn a_name_from_another_module_changes_its_users_but_not_those_that_shadow_it() {
        let source = |module| format!("from {module} import tax\ndef pay():\n    tax()\ndef own(tax):\n    tax()\n");
        let [before, now] = ["rates", "duties"].map(|module| version("cart.py", &source(module)));
        let found = rebound(&before, &now);
        assert_eq!(Vec::from_iter(found.users.iter().map(|&user| now.facts.qualified_name(user))), ["pay"]);
        assert_eq!(Vec::from_iter(found.exported.iter().map(|it| (it.0, it.1.name()))), [(ChangeKind::Edited, "tax")]);
    }

    #[test]
    fn imports_that_were_added_or_reordered_change_nothing() {
        let found = rebound(&version("cart.py", "import a\nimport b\n"), &version("cart.py", "import c, b, a\n"));
        assert!(!found.has_import && found.exported.is_empty());
    }
}

//! What a name means that no scope binds: a library's, unless something that was not understood may have brought it
//! in. A language's [`unbound`](super::Semantics::unbound) rule picks from these.

use std::rc::Rc;

use super::namespaces::{joined, outwards};
use super::{Meaning, Packages, Resolver, UnboundName, Unit, Value, Want};
use crate::model::uses::ScopeKind;
use crate::model::{Name, SymbolKind, Words};

impl Resolver<'_> {
    /// For a language in which any file may define a name for all others.
    pub(crate) fn unbound_global(&mut self, unit: &Unit, unbound: UnboundName) -> Meaning {
        if matches!(unbound.want, Want::Value | Want::Callable) {
            Meaning::unknown()
        } else {
            self.unbound_foreign(unit, unbound)
        }
    }

    /// A library's, unless a file of ours defines it.
    pub(crate) fn unbound_foreign(&mut self, unit: &Unit, unbound: UnboundName) -> Meaning {
        if self.is_defined_at_top(unit, unbound.name) {
            return Meaning::unknown();
        }
        Meaning { is_open: true, ..Meaning::of(self.foreign(unit, unbound)) }
    }

    /// The start of a qualified name. Among values, only a name with a capital or one of `roots` is.
    pub(crate) fn unbound_type_or_path(&mut self, unit: &Unit, unbound: UnboundName, roots: Words) -> Meaning {
        let is_variable = !unbound.name.starts_with(char::is_uppercase) && !roots.contains(&unbound.name);
        if unbound.want == Want::Value && is_variable { Meaning::unknown() } else { self.unbound_path(unit, unbound) }
    }

    /// The start of a qualified name, unless a file of ours defines it.
    pub(crate) fn unbound_path(&mut self, unit: &Unit, unbound: UnboundName) -> Meaning {
        if self.is_defined_at_top(unit, unbound.name) {
            return Meaning::unknown();
        }
        let uses = unit.uses();
        let own = uses.scopes_from(unbound.scope).find_map(|scope| match uses.scope(scope).kind {
            ScopeKind::Namespace { path } if unit.rules.packages == Packages::Nested => Some(uses.names.get(path)),
            _ => None,
        });
        let home = self.library_home(unit, unbound);
        let paths = outwards(own.unwrap_or_default()).chain(home.as_deref()).map(|path| joined(path, unbound.name));
        Meaning { is_open: true, ..Meaning::of(Value::Namespace(paths.collect())) }
    }

    /// The name as a library's, under the path that it must have been imported by.
    pub(crate) fn foreign(&mut self, unit: &Unit, unbound: UnboundName) -> Value {
        let module = self.library_home(unit, unbound).map_or(Value::Nothing, |module| Value::foreign(&module));
        Value::Foreign(Name::from(unbound.name), Rc::new(module))
    }

    fn library_home(&mut self, unit: &Unit, unbound: UnboundName) -> Option<String> {
        unit.rules.library.home_of(unbound.name, || self.library_globs(unit, unbound.scope))
    }

    /// Whether a file that `from` may see defines a name outside any type or function.
    fn is_defined_at_top(&mut self, from: &Unit, name: &str) -> bool {
        self.files_defining(from.rules.family, name).iter().filter(|file| from.file.may_see(file)).any(|file| {
            let unit = self.load(file);
            let is_top = |parent: Option<u32>| parent.is_none_or(|it| unit.facts.symbol(it).kind == SymbolKind::Module);
            let mut named = unit.symbols_named(name).iter().map(|&index| unit.facts.symbol(index));
            named.any(|symbol| {
                is_top(symbol.parent)
                    && !matches!(symbol.kind, SymbolKind::Impl | SymbolKind::Module | SymbolKind::Block)
            })
        })
    }
}

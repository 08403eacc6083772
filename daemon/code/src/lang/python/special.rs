//! Python's submodules, descriptors, protocols and special methods.

use std::rc::Rc;

use super::modules::submodule_of;
use super::{arguments, fixtures, managers, models, relations};
use crate::model::RelPath;
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, FILE_SCOPE, List, MEMBER_ONLY, ScopeKind};
use crate::resolve::{Lookup, Meaning, Operator, Resolver, ScopeRef, SpecialRules, UnboundName, Unit, Value, Want};

pub struct Rules;

impl SpecialRules for Rules {
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, _: Want) -> Option<Meaning> {
        fixtures::look_up(resolver, unit, name)
    }

    fn member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Option<Meaning> {
        match of {
            Value::This(_) if lookup.name == "__class__" => Some(Meaning::of(Value::Type(Rc::new(of.clone())))),
            _ if let Some(manager) = managers::member(resolver, lookup, of) => Some(manager),
            Value::Object(..) => relations::member(resolver, lookup, of, receiver),
            _ => may_be_field_of_global(of).then(Meaning::missing),
        }
    }

    fn missing_member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Option<Meaning> {
        if let Some(forwarded) = managers::missing_member(resolver, lookup, of) {
            return Some(forwarded);
        }
        let catch_all = Lookup { name: "__getattr__", want: Want::Any, ..lookup };
        let is_dynamic =
            lookup.name != catch_all.name && resolver.member_of_object(catch_all, of, receiver, 0).is_found();
        is_dynamic.then(Meaning::missing)
    }

    fn missing_in_module(&self, resolver: &mut Resolver, lookup: Lookup, module: ScopeRef) -> Option<Meaning> {
        let path = &resolver.unit(module.unit).file.path;
        // A stub declares what its module makes as it runs, as the modules of protobuf do.
        let stub = resolver.files.file(&format!("{path}i")).map(|stub| resolver.load(&stub).scope(FILE_SCOPE));
        let declared = stub.map(|stub| resolver.declared_in(stub, lookup)).filter(Meaning::is_found);
        declared.or_else(|| (path.stem() == "__init__").then(|| submodule(resolver, lookup, path.folder())))
    }

    fn in_folder(&self, resolver: &mut Resolver, lookup: Lookup, folder: &RelPath) -> Option<Meaning> {
        Some(submodule(resolver, lookup, folder.as_str()))
    }

    /// A field that a method assigns is mostly a slot for a callback, which others fill too.
    fn renames(&self, unit: &Unit, variable: &Binding) -> bool {
        matches!(variable.kind, BindingKind::Assigned { .. })
            && variable.from != MEMBER_ONLY
            && matches!(unit.uses().expr(variable.value), Expr::Name { .. } | Expr::Member { .. })
    }

    fn wraps_functions(&self) -> bool {
        true
    }

    fn expected(&self, resolver: &mut Resolver, unit: &Unit, function: ExprId, position: usize) -> Value {
        match unit.uses().expr(function) {
            Expr::Member { of, .. } => match resolver.resolve(unit, function) {
                fixture if fixture.is_found() => fixture.value(),
                _ => arguments::passed_by_callers(resolver, unit, of, position),
            },
            _ => arguments::passed_by_callers(resolver, unit, function, position),
        }
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
        models::call(resolver, unit, callee).or_else(|| managers::call(resolver, unit, callee, arguments))
    }

    fn operate(&self, resolver: &mut Resolver, from: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        let applies = operator == Operator::Iterate && matches!(of.plain(), Value::Object(..));
        applies.then(|| resolver.call_member(from, of, "__iter__")).flatten()
    }

    /// As the field of a model does.
    fn may_be_descriptor(&self, unit: &Unit, bindings: &[Binding]) -> bool {
        let is_made = |binding: &Binding| matches!(unit.uses().expr(binding.value), Expr::Call { .. });
        bindings.iter().any(|binding| binding.from != 0 && binding.from != MEMBER_ONLY && is_made(binding))
    }

    fn has_implicit_generics(&self) -> bool {
        true
    }

    fn is_structural(&self, resolver: &mut Resolver, class: ScopeRef) -> bool {
        let ScopeKind::Type { supertypes, .. } = resolver.kind_of(class) else { return false };
        let bases = resolver.instances(&resolver.unit(class.unit), supertypes);
        bases.iter().flat_map(Value::parts).any(|base| base.library_name() == Some("Protocol"))
    }
}

/// A built-in, unless an import of everything was not understood.
pub fn unbound(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName) -> Meaning {
    if unbound.is_open { Meaning::unknown() } else { Meaning::of(resolver.foreign(unit, unbound)) }
}

fn submodule(resolver: &mut Resolver, Lookup { from, name, .. }: Lookup, folder: &str) -> Meaning {
    let module = submodule_of(resolver.files, &from.file, folder, name);
    module.map_or_else(Meaning::missing, |module| Meaning::of(resolver.module_value(module, name)))
}

/// Whether a path such as `flask.g.db` may lead through an object of a library's to what was stored in it.
fn may_be_field_of_global(path: &Value) -> bool {
    let Value::Foreign(field, global) = path else { return false };
    let Value::Foreign(global, module) = &**global else { return false };
    let is_class = field.starts_with(char::is_uppercase) && field.contains(char::is_lowercase);
    !is_class && !global.starts_with(char::is_uppercase) && matches!(**module, Value::Foreign(..))
}

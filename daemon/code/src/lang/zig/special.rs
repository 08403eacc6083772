//! Where Zig steps into a look-up: types are values that calls take and give, and a method is a function whose first
//! argument stands before the dot.

use std::rc::Rc;

use super::OWN_TYPE;
use super::library::{ALLOCATIONS, INSERTIONS, LIBRARY};
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, FILE_SCOPE, List, MEMBER_ONLY};
use crate::model::{Name, SymbolKind};
use crate::resolve::library::{self, LibraryType};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{Lookup, Meaning, Resolver, SourceFile, SpecialRules, SymbolId, Unit, Value, Want};

pub struct Rules;

impl SpecialRules for Rules {
    fn member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, _: &Value) -> Option<Meaning> {
        match of {
            // Zig has no `this`, so this is a bare name inside a type.
            Value::This(own) => {
                let class = own.classes().next()?;
                let unit = resolver.unit(class.unit);
                let mut declarations = unit.uses().bindings_named(lookup.name, class.scope).to_vec();
                declarations.retain(|it| it.from != MEMBER_ONLY);
                Some(resolver.bound(&unit, &declarations, lookup.want))
            }
            Value::Library(..) if matches!(lookup.name, "items" | "empty" | "ptr" | "value" | "value_ptr") => {
                let field = Value::Foreign(lookup.name.into(), Rc::new(of.clone()));
                Some(Meaning::of(resolver.library_call(lookup.from, &field, &mut |_| Rc::default())))
            }
            Value::Foreign(..) if lookup.name == OWN_TYPE => Some(Meaning::of(of.clone())),
            // Nothing passes a member on to what it holds.
            Value::Library(..) => Some(Meaning::default()),
            _ => None,
        }
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
        match &resolver.value(unit, callee) {
            // Arguments matter only as the types that they are, a library's too.
            function @ Value::Function(place, _) => {
                let receivers = resolver.signature(*place).parameters.len.saturating_sub(arguments.len);
                Some(resolver.call(unit, function, &mut |resolver| {
                    let types = resolver.instances(unit, arguments);
                    let types = types.iter().map(|it| Value::Type(Rc::new(it.clone())));
                    std::iter::repeat_n(Value::Unknown, receivers.into()).chain(types).collect()
                }))
            }
            function @ Value::Foreign(name, owner) if owner.shape().is_none() => {
                let given = resolver.values(unit, arguments);
                library_result(function, name, owner, &given)
            }
            _ => None,
        }
    }

    fn expected(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, argument: usize) -> Value {
        let count = unit.arguments_of(callee).map_or(0, <[_]>::len);
        resolver.value(unit, callee).map(|function| match function {
            Value::Function(place, context) => {
                let receivers = usize::from(resolver.signature(*place).parameters.len).saturating_sub(count);
                resolver.parameter(*place, context, argument + receivers)
            }
            Value::Foreign(name, owner) if INSERTIONS.contains(&name.as_str()) && argument + 1 == count => {
                library::item(owner)
            }
            _ => Value::Unknown,
        })
    }

    fn renames(&self, unit: &Unit, variable: &Binding) -> bool {
        variable.symbol.is_some() && matches!(unit.uses().expr(variable.value), Expr::Name { .. } | Expr::Member { .. })
    }

    /// Each importer has its own name for the struct that a file is.
    fn other_spellings(&self, resolver: &mut Resolver, symbol: SymbolId) -> Vec<(Name, SourceFile)> {
        let home = resolver.unit(symbol.0);
        let own = home.uses().bindings_named(OWN_TYPE, FILE_SCOPE).first();
        let own = own.and_then(|it| resolver.meaning(&home, it.value, Want::Any));
        if !own.is_some_and(|own| own.symbols().any(|it| it == symbol)) {
            return Vec::new();
        }
        let (file, mut names) = (Value::Module(home.scope(FILE_SCOPE)), Vec::new());
        for importer in resolver.possible_importers(&home.file) {
            let unit = resolver.load(&importer);
            let aliases = unit.uses().bindings.iter().filter(|it| it.kind == BindingKind::Alias);
            let imports = aliases.filter(|it| unit.uses().last_name(it.value) == Some(OWN_TYPE));
            let of_file = imports.filter(|it| *resolver.value(&unit, it.value).plain() == file);
            names.extend(of_file.map(|it| Name::from(unit.uses().names.get(it.name))));
        }
        names.sort();
        names.dedup();
        let with_users = |name: Name| {
            let users = resolver.files_mentioning(home.rules.family, &name).to_vec();
            users.into_iter().map(move |user| (name.clone(), user))
        };
        names.into_iter().flat_map(with_users).collect()
    }

    /// Another file can name only what is public.
    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        match form.position {
            Position::Member { .. } => {
                let is_variant = candidate.symbol.kind == SymbolKind::Variant;
                Some(candidate.is_here || candidate.symbol.is_public || is_variant)
            }
            _ => None,
        }
    }
}

/// What a function gives that belongs to no modelled collection. A library can make a value of ours only if it is given
/// one, or a type of ours.
fn library_result(function: &Value, name: &str, owner: &Value, given: &[Value]) -> Option<Value> {
    let is_library = |it: &Value| match it {
        Value::Library(_, held) => held.is_empty(),
        Value::Foreign(_, owner) => library::is_path(owner),
        other => *other == Value::Nothing,
    };
    match given {
        [class @ Value::Type(_)] if name == "create" => Some(LIBRARY.instance(class)),
        [class, _, ..] if ALLOCATIONS.contains(&name) => Some(LIBRARY.object("list", [LIBRARY.instance(class)])),
        _ if name.starts_with(char::is_uppercase) => {
            Some(Value::Library(LIBRARY.type_at(function)?, given.iter().map(|it| LIBRARY.instance(it)).collect()))
        }
        // A method takes no generic value without its type.
        _ if is_library(owner) && !given.iter().any(|it| matches!(it, Value::Type(_))) => {
            let is_closed = !library::is_path(owner) || given.iter().all(is_library);
            Some(if is_closed { Value::Library(LibraryType::unknown(name), Rc::default()) } else { Value::Unknown })
        }
        _ => Some(Value::Unknown),
    }
}

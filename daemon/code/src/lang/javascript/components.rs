//! The types that React's components name for their properties and their state.

use crate::model::Words;
use crate::resolve::library::held;
use crate::resolve::{Lookup, Meaning, Referent, Resolver, Value};

const COMPONENTS: Words = &["FC", "FunctionComponent", "ComponentType", "Component", "PureComponent"];

/// A field of a component, by the place of its type among the type arguments.
#[derive(Clone, Copy)]
pub enum ComponentField {
    Properties,
    State,
}

/// What a component, or its class, declares for a field.
pub fn declared(resolver: &mut Resolver, component: &Value, field: ComponentField) -> Option<Value> {
    let ancestors = component.classes().next().map(|class| resolver.ancestors(class));
    let mut types = ancestors.iter().flat_map(|all| all.iter()).chain([component]);
    let base = types.find(|it| it.library_name().is_some_and(|name| COMPONENTS.contains(&name)))?;
    Some(held(base, field as usize))
}

/// `this.props` and `this.state` have their declared types, whatever the class assigns to them.
pub fn member(resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Option<Meaning> {
    let field = match lookup.name {
        "props" => ComponentField::Properties,
        "state" => ComponentField::State,
        _ => return None,
    };
    let value = declared(resolver, of, field).filter(|it| it.classes().next().is_some())?;
    let symbol = resolver.member_of_object(lookup, of, receiver, 0).symbols().next();
    Some(Meaning::sure(vec![Referent { symbol, value, distance: 0 }]))
}

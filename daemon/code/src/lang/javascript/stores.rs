//! The stores of Zustand and Pinia and the slices of Redux, whose members are those of an object that their maker is given.
//!
//! A store is used through a hook, which is kept here as a method of a holder of the store's state. The library's model
//! can then say what the hook passes to a selector.

use std::rc::Rc;

use super::library::LIBRARY;
use crate::model::Words;
use crate::model::uses::{ExprId, List};
use crate::resolve::library::held;
use crate::resolve::{Lookup, Meaning, Resolver, Unit, Value, Want};

pub const STORE: &str = "store";
/// A hook that gives the state, or else what a selector picks from that.
pub const SELECT: &str = "select";
/// A hook that gives the state, whatever it is passed.
const GET: &str = "getState";
/// No hook, but a slice: its state is the object of its reducers, each of which has an action of its name.
const SLICE: &str = "slice";
const ZUSTAND_MAKERS: Words = &["create", "createStore", "createWithEqualityFn"];

fn hook(name: &str, state: Value) -> Value {
    Value::Foreign(name.into(), Rc::new(LIBRARY.object(STORE, [state])))
}

/// The name of a hook and the state of its store.
fn as_hook(value: &Value) -> Option<(&str, Value)> {
    let Value::Foreign(name, store) = value else { return None };
    (store.shape().is_some() && store.library_name() == Some(STORE)).then(|| (name.as_str(), held(store, 0)))
}

pub fn member(of: &Value, name: &str) -> Option<Meaning> {
    match (as_hook(of)?, name) {
        ((SLICE, reducers), "actions") => Some(Meaning::of(reducers)),
        ((_, state), GET) => Some(Meaning::of(hook(GET, state))),
        _ => None,
    }
}

/// What a call gives that makes a store or uses one.
pub fn call(resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
    let (callee, arguments) = (resolver.value(unit, callee), unit.uses().list(arguments));
    let result_of = |resolver: &mut Resolver, function: ExprId| {
        let function = resolver.value(unit, function);
        resolver.call(unit, &function, &mut |_| Rc::default())
    };
    if let Some((name, state)) = as_hook(&callee) {
        return Some(arguments.first().filter(|_| name == SELECT).map_or(state, |&it| result_of(resolver, it)));
    }
    match (callee.library_name()?, arguments) {
        ("defineStore", &[.., definition]) if matches!(callee.library_module()?.as_str(), "" | "pinia") => {
            let state = match resolver.value(unit, definition) {
                options @ Value::Object(..) => members_of_options(resolver, unit, &options),
                _ => result_of(resolver, definition),
            };
            Some(hook(GET, state))
        }
        ("createSlice", &[options]) if callee.library_module()?.starts_with("@reduxjs/toolkit") => {
            let (options, lookup) =
                (resolver.value(unit, options), Lookup { from: unit, name: "reducers", want: Want::Value });
            Some(hook(SLICE, resolver.find_member(lookup, &options).value()))
        }
        _ if !is_zustand_maker(&callee) => None,
        // `create<State>()(..)`
        (_, []) => Some(callee.clone()),
        (_, &[initializer, ..]) => {
            let declared = Some(held(&callee, 0)).filter(|declared| *declared != Value::Unknown);
            Some(hook(SELECT, Value::union(declared.into_iter().chain([result_of(resolver, initializer)]))))
        }
    }
}

fn is_zustand_maker(callee: &Value) -> bool {
    match callee {
        // With its type argument, it is known by its row in the model.
        Value::Library(class, _) => ZUSTAND_MAKERS.contains(&class.name.as_str()) && class.shape().is_some(),
        _ => {
            callee.library_module().is_some_and(|module| module.split('/').next() == Some("zustand"))
                && callee.library_name().is_some_and(|name| name == "default" || ZUSTAND_MAKERS.contains(&name))
        }
    }
}

/// The objects whose members a Pinia store has, if it is defined by its options.
fn members_of_options(resolver: &mut Resolver, from: &Unit, options: &Value) -> Value {
    let mut option = |name| {
        let meaning = resolver.find_member(Lookup { from, name, want: Want::Value }, options);
        meaning.is_found().then(|| meaning.value())
    };
    let (actions, getters, state) = (option("actions"), option("getters"), option("state"));
    let state = state.map(|state| resolver.call(from, &state, &mut |_| Rc::default()));
    Value::union([actions, getters, state].into_iter().flatten())
}

//! What the containers and pointers of C++ do with the values that they hold.

use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape, held};
use crate::resolve::{Lookup, Value, Want};

pub static LIBRARY: Library = Library {
    standard: &["std", "boost"],
    known: KNOWN,
    methods: METHODS,
    closures: &[],
    other_methods: &["size", "empty", "push", "push_back", "pop", "pop_front", "pop_back", "insert", "clear"],
    iteration: Iteration::Pairs,
    forwarding: Forwarding::ByOperator,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |_, _| false,
};

const STD: Words = &["std", "boost", "absl"];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(STD, &["unique_ptr", "shared_ptr", "optional", "expected", "iterator", "const_iterator",
        "reverse_iterator", "const_reverse_iterator"], Shape::Handle),
    Known::types(STD, &["vector", "array", "span", "list", "forward_list", "deque", "queue", "stack", "priority_queue",
        "set", "multiset", "unordered_set", "unordered_multiset", "flat_hash_set", "initializer_list", "future",
        "weak_ptr", "atomic", "reference_wrapper"], Shape::Holder),
    Known::types(STD, &["map", "multimap", "unordered_map", "unordered_multimap", "flat_hash_map"], Shape::Map),
    Known::types(STD, &["pair", "tuple"], Shape::Pair),
    Known::types(STD, &["string", "string_view"], Shape::Text),
    // They work out a type, which may be one of their arguments.
    Known::types(STD, &["conditional_t", "enable_if_t", "decay_t", "remove_cv_t", "remove_const_t",
        "remove_reference_t", "remove_cvref_t", "remove_pointer_t", "invoke_result_t", "common_type_t",
        "tuple_element_t", "variant_alternative_t", "iter_value_t", "range_value_t"], Shape::Anything),
    Known::functions(STD, &["make_unique", "make_shared"], In("shared_ptr", &[Item])),
    Known::functions(STD, &["move"], Argument),
    Known::functions(&[""], &["static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"], Item),
];

#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::Known, &["begin", "cbegin", "rbegin", "end", "find", "lower_bound", "upper_bound"], In("iterator", &[Element])),
    (On::Shape(Shape::Text), &["c_str", "data"], In("char", &[])),
    (On::Known, &["at", "value", "get", "front", "back", "top", "lock"], Item),
];

/// The members of the library's types that are no methods: those of a pair, and the types in a container.
pub fn member(lookup: Lookup, of: &Value) -> Option<Value> {
    let is_container = matches!(of.shape(), Some(Shape::Holder | Shape::Map));
    let place = ["first", "second"].iter().position(|&name| name == lookup.name);
    match (of, place) {
        (Value::Tuple(parts), Some(place)) => parts.get(place).cloned(),
        (_, Some(place)) if of.shape() == Some(Shape::Pair) => Some(held(of, place)),
        _ if is_container && lookup.name.ends_with("iterator") => {
            Some(LIBRARY.object(lookup.name, [LIBRARY.element(of)]))
        }
        // A type that a template works out may be one of its arguments.
        (Value::Library(_, held), _) if lookup.want == Want::Type && !held.is_empty() => Some(Value::Unknown),
        _ => None,
    }
}

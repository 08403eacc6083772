//! What the collections of Zig's standard library do with the values that they hold.

use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};

pub static LIBRARY: Library = Library {
    standard: &["std"],
    known: KNOWN,
    methods: METHODS,
    closures: &[],
    other_methods: &[],
    iteration: Iteration::Pairs,
    forwarding: Forwarding::Closed,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |_, _| false,
};

/// The methods of an allocator that are given a type, and return several values of it.
pub const ALLOCATIONS: Words = &["alloc", "alignedAlloc", "allocSentinel", "dupe", "dupeZ"];
/// The methods of a collection whose last argument is an item.
pub const INSERTIONS: Words = &[
    "append",
    "appendAssumeCapacity",
    "insert",
    "put",
    "putNoClobber",
    "putAssumeCapacity",
    "putAssumeCapacityNoClobber",
];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(&["std"], &["ArrayList", "ArrayListUnmanaged", "ArrayListAligned", "ArrayListAlignedUnmanaged", "Managed",
        "BoundedArray", "SegmentedList", "PriorityQueue", "Deque", "StringHashMap", "StringHashMapUnmanaged",
        "StringArrayHashMap", "StringArrayHashMapUnmanaged", "MemoryPool"], Shape::Holder),
    Known::types(&["std"], &["HashMap", "HashMapUnmanaged", "AutoHashMap", "AutoHashMapUnmanaged", "ArrayHashMap",
        "ArrayHashMapUnmanaged", "AutoArrayHashMap", "AutoArrayHashMapUnmanaged", "EnumMap", "EnumArray"], Shape::Map),
    Known::types(&[], &["Iterator", "Entry"], Shape::Holder),
];

/// Fields are listed as if they were methods.
#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::Known, &["init", "initCapacity", "initBuffer", "empty", "clone"], Receiver),
    (On::Shape(Shape::List), &["ptr"], Receiver),
    (On::Known, &["items", "values", "slice", "constSlice", "toOwnedSlice"], In("list", &[Item])),
    (On::Known, &["keys"], In("list", &[Key])),
    (On::Known, &["valueIterator"], In("Iterator", &[Item])),
    (On::Named(&["PriorityQueue", "Deque", "SegmentedList"]), &["iterator"], In("Iterator", &[Item])),
    (On::Known, &["iterator"], In("Iterator", &[In("Entry", &[Item])])),
    (On::Known, &["getOrPut", "getOrPutAssumeCapacity", "getEntry", "fetchRemove"], In("Entry", &[Item])),
    (On::Named(&["Entry"]), &["value", "value_ptr"], Item),
    (On::Named(&["MemoryPool"]), &["create"], Item),
    (On::Known, &["get", "getPtr", "getLast", "getLastOrNull", "pop", "popOrNull", "popFront", "popBack", "peek", "next", "addOne",
        "addOneAssumeCapacity", "orderedRemove", "swapRemove"], Item),
];

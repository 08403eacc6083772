//! What the standard library and widely used crates do with the values that they hold.

use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};

pub static LIBRARY: Library = Library {
    standard: &["std", "core", "alloc"],
    known: KNOWN,
    methods: METHODS,
    closures: CLOSURES,
    other_methods: &[
        "len",
        "is_empty",
        "push",
        "push_back",
        "append",
        "insert",
        "extend",
        "set",
        "contains",
        "clear",
        "sort",
        "reverse",
        "concat",
    ],
    iteration: Iteration::Pairs,
    forwarding: Forwarding::Implicit,
    making: Making::ByCapital { factories: &["new", "default", "with_capacity", "from", "pin"] },
    is_open_to_all: |_, _| false,
};

const PRELUDE: Words = &["", "std", "core", "alloc"];
const STD: Words = &["std", "core", "alloc"];
const LOCKS: Words = &["std", "core", "tokio", "parking_lot", "async_std", "async_lock", "futures", "futures_util"];
const FUTURES: Words = &["std", "core", "futures", "futures_core", "futures_util"];
const MAPS: Words = &["std", "alloc", "hashbrown", "indexmap", "rustc_hash", "ahash", "fnv", "dashmap", "im", "imbl"];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(PRELUDE, &["Option", "Result", "Vec", "Iterator", "IntoIterator", "DoubleEndedIterator",
        "ExactSizeIterator"], Shape::Holder),
    Known::types(&["anyhow", "eyre", "color_eyre", "miette", "serde_json", "syn", "rusqlite", "sqlx", "diesel",
        "reqwest", "tokio"], &["Result"], Shape::Holder),
    Known::types(PRELUDE, &["Box"], Shape::Pointer(&["as_ref", "as_mut", "new", "pin"])),
    Known::types(STD, &["Arc", "Rc"], Shape::Pointer(&["as_ref", "as_mut", "new", "pin", "clone", "downgrade"])),
    Known::types(STD, &["Pin", "Cow", "Ref", "RefMut", "ManuallyDrop", "LazyLock", "LazyCell"],
        Shape::Pointer(&["as_ref", "as_mut", "new", "pin"])),
    Known::types(&["once_cell"], &["Lazy"], Shape::Pointer(&["as_ref", "as_mut", "new", "pin"])),
    Known::types(LOCKS, &["MutexGuard", "RwLockReadGuard", "RwLockWriteGuard", "OwnedMutexGuard", "MappedMutexGuard",
        "OwnedRwLockReadGuard", "OwnedRwLockWriteGuard", "MappedRwLockReadGuard", "MappedRwLockWriteGuard"],
        Shape::Pointer(&["as_ref", "as_mut", "new", "pin"])),
    Known::types(&["axum", "actix_web"], &["Json", "State", "Path", "Query", "Form", "Extension", "Data"],
        Shape::Pointer(&["into_inner"])),
    // What a lock gives: in the standard library a `Result` of its guard, and elsewhere the guard itself.
    Known::types(&[], &["Guard"], Shape::Pointer(&["unwrap", "expect", "unwrap_or_else"])),
    Known::types(LOCKS, &["Mutex", "RwLock", "RefCell", "Cell", "UnsafeCell"], Shape::Cell),
    Known::types(STD, &["VecDeque", "LinkedList", "BinaryHeap", "Weak", "NonNull", "OnceLock", "Peekable", "Iter",
        "IterMut", "IntoIter", "Poll", "Borrow", "BorrowMut"], Shape::Holder),
    Known::types(&["std", "core", "once_cell", "tokio"], &["OnceCell"], Shape::Holder),
    Known::types(&["std", "tokio", "futures", "crossbeam", "crossbeam_channel", "flume", "async_channel"], &["Sender",
        "Receiver", "UnboundedSender", "UnboundedReceiver"], Shape::Holder),
    Known::types(&["smallvec", "arrayvec"], &["SmallVec", "ArrayVec"], Shape::Holder),
    Known::types(&["futures", "futures_core", "futures_util", "tokio_stream"], &["Stream", "BoxStream"], Shape::Holder),
    Known::types(MAPS, &["HashMap", "BTreeMap", "IndexMap", "FxHashMap", "AHashMap", "FnvHashMap", "DashMap", "OrdMap"],
        Shape::Map),
    Known::types(MAPS, &["HashSet", "BTreeSet", "IndexSet", "FxHashSet", "AHashSet", "FnvHashSet", "DashSet", "OrdSet"],
        Shape::Holder),
    Known::types(PRELUDE, &["String", "str"], Shape::Text),
    Known::types(FUTURES, &["Future", "BoxFuture", "LocalBoxFuture"], Shape::Future),
    Known::types(PRELUDE, &["Send", "Sync", "Sized", "Unpin", "Copy", "Clone"], Shape::Marker),
    Known::types(STD, &["Any"], Shape::Anything),
    Known::functions(&["", "std", "core", "Option"], &["Some"], In("Option", &[Argument])),
    Known::functions(&["", "std", "core", "Result", "anyhow"], &["Ok"], In("Result", &[Argument])),
    Known::functions(PRELUDE, &["Err"], Nothing),
    Known::functions(&["std.mem", "core.mem"], &["take", "replace"], Argument),
    Known::functions(&["std.sync.Arc", "alloc.sync.Arc", "std.rc.Rc", "alloc.rc.Rc", "std.Arc", "std.Rc"], &["clone"],
        Argument),
    Known::functions(&["Clone"], &["clone"], Argument),
    Known::functions(&["Default"], &["default"], Unknown),
];

#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::All, &["clone", "to_owned"], Receiver),
    (On::All, &["to_string"], In("String", &[])),
    (On::Known, &["map"], InSame(&[Returned])),
    (On::Known, &["and_then", "filter_map", "find_map", "flat_map"], Returned),
    (On::Known, &["keys", "into_keys"], In("list", &[Key])),
    (On::Known, &["zip"], In("list", &[Zipped])),
    (On::Known, &["enumerate"], In("list", &[Tuple(&[Unknown, Element])])),
    (On::Known, &["map_err"], In("Result", &[Item, Returned])),
    (On::Named(&["Result"]), &["or", "or_else", "context", "with_context"], InSame(&[Item])),
    (On::Known, &["unwrap_err", "expect_err"], Last),
    (On::Known, &["err"], In("Option", &[Last])),
    (On::Named(&["Vec"]), &["remove", "swap_remove"], Item),
    (On::Named(&["NonNull"]), &["as_ref", "as_mut"], Item),
    (On::Named(&["Cell", "RefCell"]), &["get", "get_mut", "take", "replace"], Item),
    (On::Named(&["Mutex", "RwLock"]), &["lock", "read", "write", "get_mut"], In("Guard", &[Item])),
    (On::Known, &["entry", "cloned", "copied", "to_vec", "as_ref", "as_mut", "as_deref", "as_deref_mut", "as_slice",
        "filter", "rev", "skip", "take", "peekable", "collect", "take_while", "skip_while", "step_by", "chain",
        "by_ref", "inspect", "ok", "ok_or", "ok_or_else", "context", "with_context", "or", "or_else"], Receiver),
    (On::Known, &["iter", "iter_mut", "into_iter", "drain"], In("list", &[Element])),
    (On::Known, &["values", "values_mut", "into_values"], In("list", &[Item])),
    (On::Known, &["unwrap", "expect", "unwrap_or", "unwrap_or_else", "unwrap_or_default", "borrow", "borrow_mut",
        "into_inner", "get_or_init", "get_or_insert_with", "or_default", "or_insert", "or_insert_with", "value"], Item),
    (On::Known, &["get", "get_mut", "first", "last", "last_mut", "front", "back", "pop", "pop_front", "pop_back",
        "poll", "peek", "next", "find", "remove", "upgrade", "lock", "read", "write", "recv", "try_recv"], In("Option",
        &[Item])),
];

#[rustfmt::skip]
const CLOSURES: &[(On, Words, Option<usize>, &[Gives])] = &[
    (On::Known, &["sort_by", "max_by", "min_by"], None, &[Item, Item]),
    (On::Known, &["map_err", "map_or_else", "unwrap_or_else", "or_else", "inspect_err", "is_err_and"], Some(0),
        &[Last]),
    (On::Known, &["reduce", "fold"], None, &[Unknown, Item]),
    (On::Known, &["map", "filter", "find", "any", "all", "for_each", "flat_map", "filter_map", "find_map", "and_then",
        "then", "is_some_and", "is_none_or", "map_or", "map_or_else", "retain", "position", "inspect", "take_while",
        "skip_while", "sort_by_key", "max_by_key", "min_by_key", "is_ok_and", "try_for_each"], None, &[Element]),
];

/// What macros give, as functions of their first argument.
#[rustfmt::skip]
pub const MACROS: &[Known] = &[
    Known::functions(PRELUDE, &["vec"], In("Vec", &[Argument])),
    Known::functions(PRELUDE, &["format"], In("String", &[])),
    Known::functions(PRELUDE, &["dbg"], Argument),
    Known::functions(PRELUDE, &["r#try"], ArgumentItem),
    Known::functions(PRELUDE, &["panic", "unreachable", "todo", "unimplemented"], Nothing),
    Known::functions(&["std", "core", "tokio", "futures", "futures_util"], &["pin"], Argument),
    Known::functions(FUTURES, &["ready"], ArgumentItem),
    Known::functions(&["anyhow", "eyre", "color_eyre", "miette"], &["bail"], Nothing),
];

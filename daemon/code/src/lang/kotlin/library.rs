//! The types of Kotlin's libraries that can hold ours, and what they derive from. Their functions are in `prelude.kt`.

use crate::lang::java::library as java;
use crate::model::Words;
use crate::resolve::Value;
use crate::resolve::library::{Forwarding, Iteration, Known, Library, Making, Shape};

pub static LIBRARY: Library = Library {
    standard: &["kotlin", "java"],
    known: KNOWN,
    methods: java::METHODS,
    closures: java::CLOSURES,
    other_methods: USUAL_MEMBERS,
    iteration: Iteration::Pairs,
    forwarding: Forwarding::Never,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |base, _| base == "Any",
};

/// The types that every file has. The first eight are numbers and the like.
#[rustfmt::skip]
pub const PREDECLARED: Words = &[
    "Int", "Long", "Short", "Byte", "Float", "Double", "Boolean", "Char", "Number", "Any", "Unit", "Enum", "String",
    "CharSequence", "StringBuilder", "Array", "Iterable", "Collection", "List", "Set", "Map", "MutableIterable",
    "MutableCollection", "MutableList", "MutableSet", "MutableMap", "ArrayList", "HashSet", "HashMap", "LinkedHashSet",
    "LinkedHashMap", "ArrayDeque", "Iterator", "MutableIterator", "Sequence", "Pair", "Triple", "Lazy", "Result",
    "Regex", "Comparator", "Comparable", "IndexedValue", "IntRange", "Class", "Throwable",
];
const PRIMITIVES: usize = 8;

/// The type of `Cart::owner`, which holds that of the property.
pub const PROPERTY: &str = "KProperty";

const KOTLIN: Words = &["", "kotlin"];
const KOTLIN_AND_JAVA: Words = &["", "kotlin", "java.util", "java.lang"];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(KOTLIN_AND_JAVA, &["String", "CharSequence", "StringBuilder"], Shape::Text),
    Known::types(KOTLIN, &["Array"], Shape::List),
    Known::types(KOTLIN_AND_JAVA, &["Iterable", "Collection", "List", "Set", "MutableIterable", "MutableCollection",
        "MutableList", "MutableSet", "ArrayList", "HashSet", "LinkedHashSet", "ArrayDeque", "Iterator",
        "MutableIterator", "Sequence", "Lazy", "Result", "Comparator", "IndexedValue", "Class", "ThreadLocal"],
        Shape::Holder),
    Known::types(KOTLIN_AND_JAVA, &["Map", "MutableMap", "HashMap", "LinkedHashMap", "Entry", "MutableEntry"],
        Shape::Map),
    Known::types(KOTLIN, &["Pair", "Triple"], Shape::Pair),
    Known::types(&["kotlin.reflect"], &["KClass", PROPERTY], Shape::Holder),
    Known::types(&["kotlin.properties"], &["ReadOnlyProperty", "ReadWriteProperty"], Shape::Pair),
    Known::types(&["java.util"], &["LinkedList", "CopyOnWriteArrayList", "TreeSet", "SortedSet", "EnumSet", "Queue",
        "Deque", "PriorityQueue", "BlockingQueue", "LinkedBlockingQueue", "ConcurrentLinkedQueue", "Stack", "Vector",
        "Optional", "Stream", "Supplier", "Callable", "AtomicReference", "Future", "CompletableFuture"], Shape::Holder),
    Known::types(&["java.util"], &["TreeMap", "SortedMap", "EnumMap", "IdentityHashMap", "WeakHashMap", "ConcurrentMap",
        "ConcurrentHashMap"], Shape::Map),
    Known::types(&["java.util"], &["Consumer", "BiConsumer", "Function", "BiFunction", "Predicate"], Shape::Closure),
    Known::types(&["java.lang.ref"], &["WeakReference", "SoftReference"], Shape::Holder),
    Known::types(&["javax.inject", "jakarta.inject", "com.google.inject"], &["Provider"], Shape::Holder),
    Known::types(&["dagger"], &["Lazy"], Shape::Holder),
    Known::types(&["kotlinx.collections.immutable"], &["ImmutableList", "PersistentList", "ImmutableSet",
        "PersistentSet"], Shape::Holder),
    Known::types(&["kotlinx.collections.immutable"], &["ImmutableMap", "PersistentMap"], Shape::Map),
    Known::types(&["kotlinx.coroutines"], &["Flow", "SharedFlow", "StateFlow", "MutableSharedFlow", "MutableStateFlow",
        "Deferred", "CompletableDeferred", "Channel", "ReceiveChannel"], Shape::Holder),
    Known::types(&["androidx.compose.runtime"], &["State", "MutableState", "SnapshotStateList", "CompositionLocal",
        "ProvidableCompositionLocal"], Shape::Holder),
    Known::types(&["androidx.lifecycle"], &["LiveData", "MutableLiveData"], Shape::Holder),
];

/// Types, and the one that they derive from. A type that is here derives from no other, but for [`COMMON_BASES`].
#[rustfmt::skip]
const PARENTS: &[(Words, &str)] = &[
    (&["Int", "Long", "Short", "Byte", "Float", "Double"], "Number"),
    (&["String", "StringBuilder"], "CharSequence"),
    (&["Collection", "MutableIterable"], "Iterable"),
    (&["List", "Set", "MutableCollection"], "Collection"),
    (&["Queue", "Deque", "PriorityQueue", "BlockingQueue", "LinkedBlockingQueue", "ConcurrentLinkedQueue"],
        "MutableCollection"),
    (&["MutableList", "ImmutableList"], "List"),
    (&["ArrayList", "ArrayDeque", "LinkedList", "CopyOnWriteArrayList", "Stack", "Vector", "SnapshotStateList"],
        "MutableList"),
    (&["MutableSet", "ImmutableSet"], "Set"),
    (&["HashSet", "LinkedHashSet", "TreeSet", "SortedSet", "EnumSet"], "MutableSet"),
    (&["MutableMap", "ImmutableMap"], "Map"),
    (&["HashMap", "LinkedHashMap", "TreeMap", "SortedMap", "EnumMap", "IdentityHashMap", "WeakHashMap", "ConcurrentMap",
        "ConcurrentHashMap"], "MutableMap"),
    (&["PersistentList"], "ImmutableList"),
    (&["PersistentSet"], "ImmutableSet"),
    (&["PersistentMap"], "ImmutableMap"),
    (&["MutableEntry"], "Entry"),
    (&["MutableIterator"], "Iterator"),
    (&["ReadWriteProperty"], "ReadOnlyProperty"),
    (&["SharedFlow"], "Flow"),
    (&["StateFlow", "MutableSharedFlow"], "SharedFlow"),
    (&["MutableStateFlow"], "StateFlow"),
    (&["CompletableDeferred"], "Deferred"),
    (&["Channel"], "ReceiveChannel"),
    (&["MutableState"], "State"),
    (&["ProvidableCompositionLocal"], "CompositionLocal"),
    (&["MutableLiveData"], "LiveData"),
    (&["Boolean", "Char", "Number", "Unit", "Enum", "CharSequence", "Array", "Iterable", "Map", "Entry", "Iterator",
        "Sequence", "Pair", "Triple", "Lazy", "Result", "Flow", "State", "Class", "KClass"], "Any"),
];

/// What a type may derive from although [`PARENTS`] does not say so.
#[rustfmt::skip]
pub const COMMON_BASES: Words = &[
    "Comparable", "Serializable", "Cloneable", "Appendable", "RandomAccess", "Type", "MutableCollection",
    "MutableIterable", "MutableSharedFlow", "FlowCollector", "Queue", "Deque", "HashMap", "HashSet",
];

/// Members that many types of libraries have, besides those in the prelude. An extension of ours with such a name is
/// no more than a lead on a receiver that is not known.
#[rustfmt::skip]
const USUAL_MEMBERS: Words = &[
    "accept", "add", "addAll", "append", "build", "cancel", "clear", "close", "compareTo", "copy", "create", "decode",
    "delete", "draw", "edit", "emit", "empty", "encode", "equals", "execute", "exists", "format", "getInt", "getString",
    "hashCode", "height", "hide", "id", "insert", "invoke", "length", "load", "log", "matches", "name", "open",
    "ordinal", "padding", "parent", "parse", "path", "post", "push", "put", "putAll", "read", "removeAll", "reset",
    "resolve", "save", "send", "set", "setText", "show", "start", "stop", "text", "toByteArray", "type", "width",
    "write",
];

/// What Kotlin calls the type of a library's object, which may have come from Java.
pub fn name_of(value: &Value) -> Option<&str> {
    let Value::Library(class, _) = value else { return None };
    Some(match class.name.as_str() {
        "string" => "String",
        "list" => "Array",
        "Object" => "Any",
        "int" | "Integer" | "number" => "Int",
        "long" => "Long",
        "short" => "Short",
        "byte" => "Byte",
        "float" => "Float",
        "double" => "Double",
        "boolean" => "Boolean",
        "char" | "Character" => "Char",
        name => name,
    })
}

fn parent(name: &str) -> Option<&'static str> {
    PARENTS.iter().find(|(names, _)| names.contains(&name)).map(|(_, parent)| *parent)
}

/// The type of a library's object and those that it derives from, if all that is known.
pub fn lineage(value: &Value) -> Option<impl Iterator<Item = &str>> {
    let name = name_of(value)?;
    let is_known = value.shape().is_some() || PREDECLARED.contains(&name);
    (is_known && parent(name).is_some()).then(|| std::iter::successors(Some(name), |&name| parent(name)))
}

/// Whether nothing else derives from a type.
pub fn is_final(name: &str) -> bool {
    PREDECLARED[..PRIMITIVES].contains(&name) || matches!(name, "String" | "Array" | "Unit")
}

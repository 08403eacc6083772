//! What the collections and streams of Java do with the values that they hold.

use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};

pub static LIBRARY: Library = Library {
    standard: &["java"],
    known: KNOWN,
    methods: METHODS,
    closures: CLOSURES,
    other_methods: &["size", "isEmpty", "empty", "push", "add", "append", "set", "put", "contains", "clear"],
    iteration: Iteration::Pairs,
    forwarding: Forwarding::Never,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |base, _| base == "Object",
};

const UTIL: Words = &["java.util"];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(&["", "java.lang"], &["Iterable", "ThreadLocal", "Class"], Shape::Holder),
    Known::types(&["", "java.lang"], &["String"], Shape::Text),
    Known::types(&["", "kotlin"], &["Any"], Shape::Anything),
    Known::types(UTIL, &["List", "ArrayList", "LinkedList", "CopyOnWriteArrayList", "Collection", "Set", "HashSet",
        "LinkedHashSet", "TreeSet", "SortedSet", "NavigableSet", "EnumSet", "Queue", "Deque", "ArrayDeque",
        "PriorityQueue", "BlockingQueue", "LinkedBlockingQueue", "ConcurrentLinkedQueue", "Stack", "Vector", "Iterator",
        "ListIterator", "Optional", "Stream", "Supplier", "Callable", "AtomicReference", "Future", "CompletableFuture",
        "CompletionStage"], Shape::Holder),
    Known::types(&["java.lang.ref"], &["WeakReference", "SoftReference"], Shape::Holder),
    Known::types(UTIL, &["Map", "HashMap", "LinkedHashMap", "TreeMap", "SortedMap", "NavigableMap", "EnumMap",
        "IdentityHashMap", "WeakHashMap", "ConcurrentMap", "ConcurrentHashMap", "Hashtable", "Entry"], Shape::Map),
    Known::types(UTIL, &["Consumer", "BiConsumer", "Function", "BiFunction", "Predicate", "BiPredicate",
        "ToIntFunction", "ToLongFunction", "ToDoubleFunction"], Shape::Closure),
    Known::types(&["com.google.common.collect"], &["ImmutableList", "ImmutableSet", "ImmutableCollection"],
        Shape::Holder),
    Known::types(&["com.google.common.collect"], &["ImmutableMap"], Shape::Map),
    Known::types(&["javax.inject", "jakarta.inject", "com.google.inject"], &["Provider"], Shape::Holder),
    // Named so that `import java.util.*` is seen to bring it.
    Known::types(UTIL, &["Objects"], Shape::Marker),
    Known::functions(&["java.util.Objects"], &["requireNonNull"], Argument),
];

#[rustfmt::skip]
pub const METHODS: &[(On, Words, Gives)] = &[
    (On::All, &["toString"], In("String", &[])),
    (On::Known, &["map", "thenApply"], InSame(&[Returned])),
    (On::Known, &["flatMap"], Returned),
    (On::Known, &["entrySet"], In("list", &[In("Entry", &[Key, Item])])),
    (On::Known, &["keySet"], In("list", &[Key])),
    (On::Known, &["values"], In("list", &[Item])),
    (On::Known, &["getKey"], Key),
    (On::Shape(Shape::Closure), &["apply"], Last),
    (On::Known, &["findFirst", "findAny"], In("Optional", &[Item])),
    (On::Known, &["filter", "skip", "sorted", "collect", "toList", "or", "clone"], Receiver),
    (On::Known, &["stream", "iterator"], In("list", &[Element])),
    (On::Known, &["get", "getValue", "getOrDefault", "computeIfAbsent", "orElse", "orElseGet", "orElseThrow", "first",
        "last", "pop", "poll", "peek", "next", "remove", "join"], Item),
];

#[rustfmt::skip]
pub const CLOSURES: &[(On, Words, Option<usize>, &[Gives])] = &[
    (On::Known, &["sort"], None, &[Item, Item]),
    (On::Known, &["reduce"], None, &[Unknown, Item]),
    (On::Shape(Shape::Map), &["forEach"], None, &[Key, Item]),
    (On::Known, &["map", "filter", "forEach", "flatMap", "anyMatch", "allMatch", "ifPresent", "thenAccept",
        "thenApply"], None, &[Element]),
];

//! What the collections and futures of Dart, and the classes of Flutter, do with the values that they hold.

use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};

pub static LIBRARY: Library = Library {
    standard: &[],
    known: KNOWN,
    methods: METHODS,
    closures: CLOSURES,
    other_methods: OTHER_METHODS,
    iteration: Iteration::Pairs,
    forwarding: Forwarding::Never,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |_, _| false,
};

/// An import brings in all of a library, so these types are nearly always named without it.
const CORE: Words = &["", "dart:core", "dart:async", "dart:collection"];
/// The type of a closure that a library's function expects.
pub const CLOSURE: &str = "closure";
pub const ITERABLES: Words = &["Iterable", "List", "Set", "Queue", "HashSet", "LinkedHashSet", "UnmodifiableListView"];
/// No two of these share a value, but for the iterables and the numbers.
pub const DISTINCT: Words =
    &["String", "bool", "int", "double", "num", "List", "Set", "Map", "Iterable", "Future", "DateTime", "Duration"];
/// The base classes of Flutter, Bloc and Riverpod that have a `state` of their last type argument.
const STATE_HOLDERS: Words = &["Cubit", "Bloc", "Notifier", "StateNotifier"];
/// What Riverpod and its like keep state in. The last type argument is that of the state, and a notifier's is the first.
pub const STATE_PROVIDERS: Words =
    &["Provider", "StateProvider", "ChangeNotifierProvider", "NotifierProvider", "StateNotifierProvider"];
/// With one type argument, these give an object of it: `context.read<Cart>()`.
pub const PROVIDERS: Words = &["read", "watch", "of", "get", "find", "I", "instance", "getIt", "locator", "sl"];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(CORE, ITERABLES, Shape::Holder),
    Known::types(CORE, STATE_HOLDERS, Shape::Holder),
    Known::types(CORE, STATE_PROVIDERS, Shape::Holder),
    Known::types(CORE, &["Stream", "StreamController", "Completer", "Iterator", "ValueNotifier", "ValueListenable",
        "State", "ConsumerState", "GlobalKey", "AsyncSnapshot"], Shape::Holder),
    Known::types(CORE, &["Map", "HashMap", "LinkedHashMap", "SplayTreeMap", "MapEntry"], Shape::Map),
    Known::types(CORE, &["Future"], Shape::Future),
    Known::types(CORE, &["FutureOr"], Shape::Transparent),
    Known::types(CORE, &["String"], Shape::Text),
    Known::types(CORE, &["dynamic", "Object", "Function"], Shape::Anything),
    Known::types(CORE, &["Exception", "Comparable"], Shape::Marker),
    Known::types(&[""], &["ValueChanged", "ValueSetter"], Shape::Closure).called(Unknown),
    Known::types(&[], &[CLOSURE], Shape::Closure).called(Unknown),
];

const MAP: On = On::Shape(Shape::Map);

/// Getters are listed as if they were methods.
#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::All, &["toString"], In("String", &[])),
    (On::Shape(Shape::Text), &["trim", "toLowerCase", "toUpperCase", "substring", "replaceAll"], Receiver),
    (On::Shape(Shape::Text), &["split"], In("List", &[Receiver])),
    (On::Named(&["State", "ConsumerState"]), &["widget"], Item),
    (On::Named(&["State", "ConsumerState"]), &["context"], In("BuildContext", &[])),
    (On::Named(&["ChangeNotifierProvider", "NotifierProvider", "StateNotifierProvider"]), &["notifier"],
        In("Provider", &[Item])),
    (On::Named(&["Bloc"]), &["state"], Last),
    (On::Named(STATE_HOLDERS), &["state"], Item),
    (On::Named(&["Stream"]), &["first", "last", "single", "firstWhere"], In("Future", &[Item])),
    (On::Named(&["Stream"]), &["toList"], In("Future", &[In("List", &[Item])])),
    (On::Known, &["stream"], In("Stream", &[Item])),
    (On::Known, &["future"], In("Future", &[Item])),
    (On::Known, &["value", "current", "currentState", "data", "requireData"], Item),
    (MAP, &["key"], Key),
    (MAP, &["keys"], In("Iterable", &[Key])),
    (MAP, &["values"], In("Iterable", &[Item])),
    (MAP, &["entries"], In("Iterable", &[In("MapEntry", &[Key, Item])])),
    (MAP, &["putIfAbsent", "remove", "update"], Item),
    (MAP, &["map"], Unknown),
    (On::Known, &["map"], InSame(&[Returned])),
    (On::Known, &["expand"], Returned),
    (On::Known, &["toList"], In("List", &[Item])),
    (On::Known, &["toSet"], In("Set", &[Item])),
    (On::Known, &["iterator"], In("Iterator", &[Item])),
    (On::Known, &["indexed"], In("Iterable", &[Tuple(&[Unknown, Item])])),
    (On::Known, &["where", "skip", "take", "skipWhile", "takeWhile", "reversed", "sublist", "followedBy", "nonNulls",
        "sorted", "timeout", "whenComplete", "catchError"], Receiver),
    (On::Known, &["first", "last", "single", "firstOrNull", "lastOrNull", "firstWhere", "lastWhere", "singleWhere",
        "firstWhereOrNull", "elementAt", "removeAt", "removeLast", "removeFirst", "reduce"], Item),
];

#[rustfmt::skip]
const CLOSURES: &[(On, Words, Option<usize>, &[Gives])] = &[
    (MAP, &["forEach", "map", "removeWhere"], None, &[Key, Item]),
    (On::Known, &["sort", "sorted", "reduce"], None, &[Item, Item]),
    (On::Known, &["fold"], None, &[Unknown, Item]),
    (On::Known, &["map", "where", "forEach", "any", "every", "expand", "firstWhere", "lastWhere", "singleWhere",
        "firstWhereOrNull", "indexWhere", "removeWhere", "retainWhere", "skipWhile", "takeWhile", "then", "listen"],
        Some(0), &[Item]),
];

const OTHER_METHODS: Words =
    &["length", "isEmpty", "isNotEmpty", "add", "addAll", "insert", "clear", "contains", "join", "close", "hashCode"];

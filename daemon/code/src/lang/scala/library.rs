//! What the collections and effects of Scala do with the values that they hold.

use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};

pub static LIBRARY: Library = Library {
    standard: &["scala", "java"],
    known: KNOWN,
    methods: METHODS,
    closures: CLOSURES,
    other_methods: OTHER_METHODS,
    iteration: Iteration::Pairs,
    forwarding: Forwarding::Never,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |_, _| false,
};

/// What stands for a type parameter that takes a type itself, as the `F` of `F[Cart]` does.
pub const EFFECT: &str = "IO";
/// Methods whose closure is in a second list of arguments. With that, they go by their name and a `()`.
pub const CURRIED: Words = &["fold", "foldLeft", "foldRight"];

const SCALA: Words = &["", "scala", "java.lang", "java.util"];
const NUMBERS: Words = &["Int", "Long", "Short", "Byte", "Float", "Double", "Number", "Boolean"];
const EFFECTS: Words = &["", "cats", "zio", "fs2"];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(SCALA, &["String"], Shape::Text),
    Known::types(SCALA, NUMBERS, Shape::Marker),
    Known::types(SCALA, &["Any", "AnyRef", "Object"], Shape::Anything),
    Known::types(SCALA, &["AnyVal", "Product", "Serializable"], Shape::Marker),
    Known::types(SCALA, &["Option", "Some", "List", "Seq", "IndexedSeq", "Vector", "Set", "SortedSet", "Array",
        "Iterable", "Iterator", "LazyList", "Buffer", "ListBuffer", "ArrayBuffer", "Queue", "Future", "Try", "Success",
        "Right"],
        Shape::List).called(InSame(&[Argument])),
    Known::types(SCALA, &["Either"], Shape::List),
    Known::types(SCALA, &["Map", "HashMap", "SortedMap", "TreeMap", "ListMap", "TrieMap"], Shape::Map),
    Known::types(EFFECTS, &[EFFECT, "Resource", "OptionT", "EitherT", "NonEmptyList", "Chain", "Stream", "ZIO", "Task",
        "UIO", "RIO", "URIO"], Shape::List),
];

#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::All, &["toString", "mkString"], In("String", &[])),
    (On::Known, &["size", "length", "count", "indexOf", "toInt"], In("Int", &[])),
    (On::Known, &["isEmpty", "nonEmpty", "isDefined", "exists", "forall", "contains", "<", ">", "<=", ">="],
        In("Boolean", &[])),
    (On::Named(NUMBERS), &["&&", "||", "unary_!", "unary_-", "&", "|", "^", "<<", ">>", ">>>"], Receiver),
    (On::Named(NUMBERS), &["+", "-", "*", "/", "%"], In("Number", &[])),
    (On::Shape(Shape::Text), &["+", "trim", "toLowerCase", "toUpperCase", "replace", "replaceAll", "substring",
        "stripMargin", "stripPrefix", "stripSuffix", "format"], Receiver),
    (On::Shape(Shape::Map), &["get"], In("Option", &[Item])),
    (On::Shape(Shape::Map), &["values"], In("List", &[Item])),
    (On::Shape(Shape::Map), &["keys", "keySet"], In("List", &[Key])),
    (On::Known, &["map"], In("List", &[Returned])),
    (On::Known, &["collect", "collectFirst"], In("List", &[Returned])),
    (On::Known, &["flatMap"], Returned),
    (On::Known, &["flatten"], Item),
    (On::Known, &["groupBy"], In("Map", &[Returned, Receiver])),
    (On::Known, &["zip"], In("List", &[Zipped])),
    (On::Known, &["zipWithIndex"], In("List", &[Tuple(&[Element, In("Int", &[])])])),
    (On::Known, &["partition", "span", "splitAt"], Tuple(&[Receiver, Receiver])),
    (On::Known, &["filter", "filterNot", "withFilter", "take", "takeWhile", "takeRight", "drop", "dropWhile",
        "dropRight", "tail", "init", "slice", "reverse", "distinct", "distinctBy", "sorted", "sortBy", "sortWith",
        "orElse", "updated", "++", ":+", "+:", "::", ":::", "-", "--"], Receiver),
    (On::Known, &["toList", "toSeq", "toVector", "toSet", "toArray", "iterator", "view", "asScala"], In("List",
        &[Element])),
    (On::Known, &["headOption", "lastOption", "find", "toOption", "lift", "maxByOption", "minByOption"],
        In("Option", &[Element])),
    (On::Known, &["head", "last", "max", "min", "maxBy", "minBy", "next"], Element),
    (On::Known, &["get", "getOrElse", "getOrElseUpdate", "orNull", "apply"], Item),
];

#[rustfmt::skip]
const CLOSURES: &[(On, Words, Option<usize>, &[Gives])] = &[
    (On::Known, &["map", "flatMap", "foreach", "filter", "filterNot", "withFilter", "find", "exists", "forall", "count",
        "collect", "collectFirst", "groupBy", "sortBy", "distinctBy", "maxBy", "minBy", "maxByOption", "minByOption",
        "partition", "span", "takeWhile", "dropWhile", "indexWhere", "traverse", "traverse_", "evalMap", "flatTap",
        "use", "fold()"], None, &[Element]),
    (On::Named(&["Either"]), &["fold"], Some(1), &[Element]),
    (On::Shape(Shape::Map), &["mapValues"], None, &[Item]),
    (On::Known, &["sortWith", "reduce", "reduceLeft"], None, &[Element, Element]),
    (On::Known, &["foldLeft()"], None, &[Unknown, Element]),
    (On::Known, &["foldRight()"], None, &[Element]),
];

#[rustfmt::skip]
const OTHER_METHODS: Words = &[
    "+=", "++=", "-=", "*", "/", "==", "!=", "<", ">", "<=", ">=", "&&", "||", "&", "|", "->", "equals", "hashCode",
    "sum", "toMap", "foldLeft", "foldRight", "recover", "update", "put", "remove", "clear", "split", "startsWith",
    "endsWith",
];

//! What the built-in types of JavaScript and TypeScript do with the values that they hold.

use super::stores::{SELECT, STORE};
use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};

pub static LIBRARY: Library = Library {
    standard: &[],
    known: KNOWN,
    methods: METHODS,
    closures: CLOSURES,
    other_methods: &["size", "push", "add", "set", "has", "clear", "delete", "next"],
    iteration: Iteration::Pairs,
    forwarding: Forwarding::Dynamic,
    making: Making::ByCapital { factories: &["from"] },
    is_open_to_all: |_, _| false,
};

const GLOBAL: Words = &["", "globalThis"];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(GLOBAL, &["Array", "ReadonlyArray", "ArrayLike", "Set", "ReadonlySet", "WeakSet", "Iterable",
        "IterableIterator", "Iterator", "Generator", "AsyncIterable", "AsyncIterableIterator", "AsyncGenerator"],
        Shape::Holder),
    Known::types(GLOBAL, &["Map", "ReadonlyMap", "WeakMap", "Record"], Shape::Map),
    Known::types(GLOBAL, &["Promise", "PromiseLike"], Shape::Future),
    Known::types(GLOBAL, &["Readonly", "Partial", "Required", "NonNullable", "Omit", "Pick", "NoInfer", "Exclude",
        "Extract"], Shape::Transparent),
    Known::types(GLOBAL, &["ReturnType", "InstanceType"], Shape::Called),
    Known::types(GLOBAL, &["Awaited"], Shape::Awaited),
    Known::types(GLOBAL, &["Proxy"], Shape::Anything),
    Known::types(&["vitest", "jest", "@jest/globals"], &["Mock", "Mocked", "MockedObject"], Shape::Anything),
    Known::functions(&["Array", "Object"], &["from", "values"], In("list", &[ArgumentItem])),
    Known::functions(&["Object"], &["freeze", "seal"], Argument),
    Known::functions(&["vue"], &["reactive", "shallowReactive", "readonly", "markRaw"], Argument),
    Known::functions(&["mobx"], &["observable", "makeAutoObservable"], Argument),
    Known::functions(&["zustand/middleware", "zustand/middleware/immer"], &["persist", "devtools", "immer",
        "subscribeWithSelector"], Argument),
    Known::types(&["zustand", "zustand/vanilla", "zustand/traditional"], &["create", "createStore",
        "createWithEqualityFn"], Shape::Holder),
    Known::types(&[], &[STORE], Shape::Holder),
];

#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::All, &["toString"], In("string", &[])),
    (On::Known, &["map"], InSame(&[Returned])),
    (On::Known, &["flatMap"], Returned),
    (On::Known, &["entries"], In("list", &[Tuple(&[Key, Item])])),
    (On::Known, &["keys"], In("list", &[Key])),
    (On::Known, &["values"], In("list", &[Item])),
    (On::Known, &["filter", "reverse", "slice", "concat", "sort", "toSorted"], Receiver),
    (On::Known, &["at", "get", "pop", "shift", "find"], Item),
];

#[rustfmt::skip]
const CLOSURES: &[(On, Words, Option<usize>, &[Gives])] = &[
    (On::Named(&[STORE]), &[SELECT], Some(0), &[Item]),
    (On::Known, &["sort"], None, &[Item, Item]),
    (On::Known, &["reduce"], None, &[Unknown, Item]),
    (On::Shape(Shape::Map), &["forEach"], None, &[Item, Key]),
    (On::Known, &["map", "filter", "find", "some", "every", "forEach", "flatMap", "then", "findIndex"], None,
        &[Element]),
];

//! What the built-in types, `typing` and widely used packages do with the values that they hold.

use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};

pub static LIBRARY: Library = Library {
    standard: &["typing", "collections", "abc"],
    known: KNOWN,
    methods: METHODS,
    closures: &[],
    other_methods: &["append", "insert", "extend", "add", "set", "put", "remove", "clear", "sort", "reverse"],
    iteration: Iteration::Keys,
    forwarding: Forwarding::Dynamic,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |_, _| false,
};

const BUILT_IN: Words = &["", "builtins"];
const TYPING: Words = &["typing", "typing_extensions", "collections", "beartype.typing"];
const LISTED: Gives = In("list", &[ArgumentElement]);

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(BUILT_IN, &["list", "set", "frozenset"], Shape::List).called(LISTED),
    Known::types(BUILT_IN, &["tuple"], Shape::Tuple).called(LISTED),
    Known::types(TYPING, &["Tuple"], Shape::Tuple),
    Known::types(BUILT_IN, &["dict"], Shape::Map),
    Known::types(BUILT_IN, &["str"], Shape::Text),
    Known::types(BUILT_IN, &["object"], Shape::Anything),
    Known::types(TYPING, &["List", "Set", "FrozenSet", "AbstractSet", "MutableSet", "Sequence",
        "MutableSequence", "Collection", "Iterable", "Iterator", "Generator", "AsyncIterable", "AsyncIterator",
        "AsyncGenerator", "Reversible", "Deque", "deque", "ContextManager", "ValuesView", "KeysView"], Shape::Holder),
    Known::types(TYPING, &["Dict", "Mapping", "MutableMapping", "DefaultDict", "OrderedDict", "ChainMap",
        "defaultdict"], Shape::Map),
    Known::types(&["weakref"], &["WeakKeyDictionary", "WeakValueDictionary"], Shape::Map),
    Known::types(&["weakref"], &["WeakSet"], Shape::Holder),
    Known::types(&["queue", "asyncio", "multiprocessing"], &["Queue", "SimpleQueue", "LifoQueue", "PriorityQueue"],
        Shape::Holder),
    Known::types(&["contextvars"], &["ContextVar"], Shape::Holder),
    Known::types(&["contextlib"], &["AbstractContextManager"], Shape::Holder),
    Known::types(&["django.db.models"], &["QuerySet"], Shape::Holder),
    Known::types(&["werkzeug.datastructures", "django.utils.datastructures"], &["MultiDict", "ImmutableDict",
        "ImmutableMultiDict", "MultiValueDict"], Shape::Map),
    Known::types(&["typing", "collections", "asyncio", "concurrent.futures"], &["Awaitable", "Future", "Task"],
        Shape::Future),
    Known::types(TYPING, &["Optional", "Union"], Shape::Union),
    Known::types(TYPING, &["ClassVar", "Final", "Annotated", "Required", "NotRequired", "ReadOnly"],
        Shape::Transparent),
    Known::types(&["sqlalchemy"], &["Mapped"], Shape::Transparent),
    Known::types(TYPING, &["Self"], Shape::Receiver),
    Known::types(&["typing", "typing_extensions", "abc"], &["Generic", "Protocol", "ABC"], Shape::Marker),
    Known::types(TYPING, &["Any", "NewType"], Shape::Anything),
    // Their objects pass for others.
    Known::types(&["unittest.mock", "mock"], &["Mock", "MagicMock", "AsyncMock", "NonCallableMock",
        "NonCallableMagicMock", "PropertyMock"], Shape::Anything),
    Known::types(&["werkzeug.local"], &["LocalProxy"], Shape::Anything),
    Known::types(&["django.utils.functional"], &["LazyObject", "SimpleLazyObject"], Shape::Anything),
    Known::types(&["wrapt", "lazy_object_proxy", "celery.local"], &["ObjectProxy", "Proxy", "PromiseProxy"],
        Shape::Anything),
    Known::functions(BUILT_IN, &["sorted"], LISTED),
    Known::functions(BUILT_IN, &["reversed", "iter"], Argument),
    Known::functions(BUILT_IN, &["enumerate"], In("list", &[Tuple(&[Unknown, ArgumentElement])])),
    Known::functions(BUILT_IN, &["zip"], In("list", &[Zipped])),
    Known::functions(BUILT_IN, &["next", "min", "max"], ArgumentElement),
    Known::functions(BUILT_IN, &["int"], In("int", &[])),
    Known::functions(BUILT_IN, &["bytes"], In("bytes", &[])),
    Known::functions(BUILT_IN, &["open"], In("open", &[])),
    Known::functions(&["copy"], &["copy", "deepcopy"], Argument),
];

#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::All, &["copy"], Receiver),
    (On::Shape(Shape::Map), &["items"], In("list", &[Tuple(&[Key, Item])])),
    (On::Known, &["keys"], In("list", &[Key])),
    (On::Shape(Shape::Map), &["values"], In("list", &[Item])),
    (On::Named(&["QuerySet"]), &["filter", "exclude", "all", "order_by"], Receiver),
    (On::Known, &["get", "pop", "popleft", "setdefault", "first", "last", "__enter__"], Item),
];

//! What PHP's arrays and iterators, and the collections, queries and containers of Laravel and Doctrine, give back.

use crate::model::Words;
use crate::model::uses::{Expr, ExprId, List};
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};
use crate::resolve::search::leads::Candidate;
use crate::resolve::{Resolver, Unit, Value};

pub static LIBRARY: Library = Library {
    standard: &[],
    known: KNOWN,
    methods: METHODS,
    closures: CLOSURES,
    other_methods: &["count", "isEmpty", "contains", "add", "remove"],
    iteration: Iteration::Pairs,
    forwarding: Forwarding::Dynamic,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |_, _| false,
};

const ELOQUENT: Words = &["Illuminate.Database.Eloquent"];
const MODELS: Words = &["Model", "Pivot", "User"];
const QUERIES: Words = &["Builder"];
const REPOSITORIES: Words = &["EntityRepository", "ServiceEntityRepository", "ObjectRepository"];
#[rustfmt::skip]
const COLLECTIONS: Words = &["Collection", "LazyCollection", "Enumerable", "ArrayCollection", "ReadableCollection"];

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(&[""], &["Traversable", "Iterator", "IteratorAggregate", "Generator", "ArrayAccess", "ArrayIterator",
        "ArrayObject", "SplStack", "SplQueue", "SplFixedArray"], Shape::List),
    Known::types(&[""], &["Closure"], Shape::Closure),
    Known::types(&[""], &["Countable", "JsonSerializable", "Stringable", "Serializable"], Shape::Marker),
    Known::types(&[""], &["stdClass"], Shape::Anything),
    Known::functions(&[""], &["array_filter", "array_values", "array_reverse", "array_slice", "array_unique",
        "array_diff", "array_diff_key", "array_intersect_key"], In("list", &[ArgumentElement])),
    Known::functions(&[""], &["iterator_to_array"], In("list", &[ArgumentElement])),
    Known::functions(&[""], &["reset", "end", "current", "next", "array_pop", "array_shift", "array_first", "array_last",
        "array_find"], ArgumentElement),
    Known::functions(&[""], &["call_user_func", "call_user_func_array"], Returned),
    Known::functions(&[""], &["collect"], In("Collection", &[ArgumentElement])),
    Known::types(&["Illuminate.Support", "Illuminate.Database.Eloquent", "Doctrine.Common.Collections"], COLLECTIONS,
        Shape::List),
    Known::types(ELOQUENT, QUERIES, Shape::Holder),
    Known::types(&["Illuminate.Database.Eloquent", "Illuminate.Foundation.Auth"], MODELS, Shape::Holder),
    Known::types(&["Doctrine"], REPOSITORIES, Shape::List),
];

#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::Named(QUERIES), &["query", "newQuery", "where", "orWhere", "whereIn", "whereNotIn", "whereNull", "whereNotNull",
        "whereHas", "with", "withCount", "withTrashed", "onlyTrashed", "select", "scopes", "orderBy", "orderByDesc",
        "latest", "oldest", "take", "skip", "limit"], Receiver),
    (On::Named(QUERIES), &["first", "firstOrFail", "firstOrNew", "firstOrCreate", "updateOrCreate", "find", "findOrFail",
        "create", "forceCreate", "forceFill", "fill", "refresh", "fresh", "replicate", "newInstance"], Item),
    (On::Named(QUERIES), &["get", "all"], In("Collection", &[Item])),
    (On::Named(REPOSITORIES), &["find", "findOneBy"], Item),
    (On::Named(REPOSITORIES), &["findAll", "findBy"], In("list", &[Item])),
    (On::Named(COLLECTIONS), &["first", "last", "get", "firstWhere", "firstOrFail", "current"], Item),
    (On::Named(COLLECTIONS), &["filter", "reject", "where", "whereIn", "sort", "sortBy", "sortByDesc", "values", "unique",
        "reverse", "slice", "take", "keyBy", "each"], Receiver),
    (On::Named(COLLECTIONS), &["map"], InSame(&[Returned])),
    (On::Named(COLLECTIONS), &["all", "getValues", "toArray", "getIterator"], In("list", &[Item])),
    (On::Shape(Shape::List), &["current"], Item),
];

#[rustfmt::skip]
const CLOSURES: &[(On, Words, Option<usize>, &[Gives])] = &[
    (On::Named(COLLECTIONS), &["map", "mapWithKeys", "flatMap", "each", "filter", "reject", "first", "sortBy",
        "sortByDesc", "keyBy", "groupBy", "contains", "every", "sum"], Some(0), &[Item]),
];

/// An Eloquent model has the methods of a query for its own class.
pub fn query_for(resolver: &mut Resolver, object: &Value) -> Option<Value> {
    let is_model = |base: &Value| base.shape().is_some() && base.library_name().is_some_and(|it| MODELS.contains(&it));
    let ancestors = resolver.ancestors(object.classes().next()?);
    ancestors.iter().any(is_model).then(|| LIBRARY.object("Builder", [object.plain().clone()]))
}

/// Eloquent calls `book()` for `$page->book`.
pub fn may_be_relation(candidate: &Candidate) -> bool {
    let names = &candidate.unit.uses().names;
    candidate.symbol.kind.is_callable() && names.find("Eloquent").is_some() && names.find("Relations").is_some()
}

/// What a library's container makes of a class: `app(Cart::class)`, `$this->app->make(Cart::class)`, and
/// `$container->get(Cart::class)`.
pub fn service(resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
    let uses = unit.uses();
    let holder = uses.receivers(callee).skip(1).find_map(|link| uses.last_name(link));
    let asks = match (uses.expr(callee), uses.last_name(callee)?, holder.map(|it| it.trim_start_matches('$'))) {
        (Expr::Name { .. }, "app" | "resolve", _) => true,
        (_, "make" | "makeWith", Some("app" | "App" | "container")) => true,
        (_, "get", Some("container" | "getContainer")) => true,
        _ => false,
    };
    let &class = uses.list(arguments).first().filter(|_| asks)?;
    let is_ours = matches!(resolver.value(unit, callee), Value::Function(..));
    match resolver.value(unit, class) {
        Value::Type(object) if !is_ours => Some((*object).clone()),
        _ => None,
    }
}

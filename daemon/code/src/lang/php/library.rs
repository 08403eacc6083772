//! What PHP's arrays and iterators, and the collections, queries and containers of Laravel and Doctrine, give back.

use super::eloquent::{MODELS, QUERIES};
use super::lower::REPOSITORY;
use crate::model::Words;
use crate::model::uses::{Expr, ExprId, List};
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};
use crate::resolve::{Lookup, Resolver, Unit, Value, Want};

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
/// The second stands for a factory that has been told to make several.
const FACTORIES: Words = &["Factory", "Factories"];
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
    Known::functions(&[""], &["session", "response", "redirect", "back", "view"], In("helper", &[])),
    Known::types(ELOQUENT, QUERIES, Shape::Holder),
    Known::functions(&["Illuminate.Support.Facades.DB", "DB"], &["table"], In("Builder", &[])),
    Known::types(ELOQUENT, FACTORIES, Shape::Holder),
    Known::types(&["Illuminate.Database.Eloquent", "Illuminate.Foundation.Auth"], MODELS, Shape::Holder),
    Known::types(&["Doctrine"], REPOSITORIES, Shape::List),
];

#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::Named(QUERIES), &["query", "newQuery", "where", "orWhere", "whereIn", "whereNotIn", "whereNull", "whereNotNull",
        "whereBetween", "whereDate", "whereRaw", "whereKey", "whereHas", "whereDoesntHave", "has", "doesntHave", "with",
        "withCount", "withTrashed", "onlyTrashed", "withoutGlobalScopes", "withPivot", "withTimestamps", "withDefault",
        "select", "addSelect", "distinct", "join", "leftJoin", "scopes", "when", "orderBy", "orderByDesc", "orderByRaw",
        "inRandomOrder", "latest", "oldest", "take", "skip", "limit", "offset", "lockForUpdate"], Receiver),
    (On::Named(QUERIES), &["first", "firstWhere", "firstOrFail", "firstOrNew", "firstOrCreate", "updateOrCreate", "sole",
        "find", "findOrFail", "create", "forceCreate", "forceFill", "fill", "refresh", "fresh", "replicate", "newInstance",
        "load", "loadMissing"], Item),
    (On::Named(QUERIES), &["get", "all", "findMany", "cursor", "lazy", "paginate"], In("Collection", &[Item])),
    (On::Named(QUERIES), &["factory"], In("Factory", &[Item])),
    (On::Named(FACTORIES), &["for", "has", "hasAttached", "state"], Receiver),
    (On::Named(FACTORIES), &["count", "times"], In("Factories", &[Item])),
    (On::Named(&["Factory"]), &["create", "createOne", "createQuietly", "make", "makeOne"], Item),
    (On::Named(FACTORIES), &["create", "createMany", "createQuietly", "make"], In("Collection", &[Item])),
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

/// What Laravel's test cases have to prepare a request. Each returns the test.
#[rustfmt::skip]
const PREPARATIONS: Words = &["actingAs", "be", "from", "followingRedirects", "withHeader", "withHeaders", "withSession",
    "withCookie", "withCookies", "withToken", "withoutMiddleware", "withoutExceptionHandling", "withServerVariables"];

/// What a call into a framework gives, where that depends on more than a row of the model can say.
pub fn call(resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
    let uses = unit.uses();
    let (name, argument) = (uses.last_name(callee)?, uses.list(arguments).first().copied());
    let value = match uses.expr(callee) {
        Expr::Member { of, .. } if PREPARATIONS.contains(&name) => {
            Some(resolver.value(unit, of)).filter(|test| matches!(test, Value::This(_)))?
        }
        Expr::Member { .. } if name == "getRepository" => repository(resolver, unit, argument?)?,
        _ => service(resolver, unit, callee, argument?)?,
    };
    let is_ours = resolver.value(unit, callee).parts().iter().any(|it| matches!(it, Value::Function(..)));
    (!is_ours).then_some(value)
}

/// Doctrine's repository for a class. Unless an attribute names its class, a setting may.
fn repository(resolver: &mut Resolver, unit: &Unit, class: ExprId) -> Option<Value> {
    let Value::Type(entity) = resolver.value(unit, class) else { return None };
    let lookup = Lookup { from: unit, name: REPOSITORY, want: Want::Any };
    let own = resolver.declared_member(lookup, &entity, &entity).value();
    Some(Value::union([own, LIBRARY.object("EntityRepository", [Value::clone(&entity)])]))
}

/// What a library's container makes of a class: `app(Cart::class)`, `$this->app->make(Cart::class)`, and
/// `$container->get(Cart::class)`.
fn service(resolver: &mut Resolver, unit: &Unit, callee: ExprId, class: ExprId) -> Option<Value> {
    let uses = unit.uses();
    let holder = uses.receivers(callee).skip(1).find_map(|link| uses.last_name(link));
    let asks = matches!(
        (uses.expr(callee), uses.last_name(callee)?, holder.map(|it| it.trim_start_matches('$'))),
        (Expr::Name { .. }, "app" | "resolve", _)
            | (_, "make" | "makeWith", Some("app" | "App" | "container"))
            | (_, "get", Some("container" | "getContainer"))
    );
    let Value::Type(object) = asks.then(|| resolver.value(unit, class))? else { return None };
    Some(Value::clone(&object))
}

//! What the methods of Ruby's own classes, and the queries of ActiveRecord, give.

use super::ancestors;
use super::classes::{Holder, Side};
use super::marks::NEW;
use crate::model::Words;
use crate::resolve::library::{Gives, Known, Library, On, Shape, held};
use crate::resolve::{Resolver, Value};

/// Classes whose objects pass no call on to one of ours.
const CORE_CLASSES: Words = &["Array", "Hash", "Mutex", "Numeric", "Pathname", "Set", "String", "StringIO", "Symbol"];
/// It holds an object of the model that it is a query for.
pub(super) const RELATION: &str = "ActiveRecord::Relation";

#[rustfmt::skip]
const FINDERS: Words = &[
    "build", "create", "create!", "create_or_find_by", "create_or_find_by!", "find", "find_by", "find_by!",
    "find_or_create_by", "find_or_create_by!", "find_or_initialize_by", "find_sole_by", "first", "first!",
    "first_or_create", "first_or_create!", "first_or_initialize", "last", "last!", "sole", "take", "take!",
];
#[rustfmt::skip]
const QUERIES: Words = &[
    "all", "distinct", "eager_load", "group", "having", "includes", "joins", "left_joins", "left_outer_joins", "limit",
    "lock", "merge", "none", "not", "offset", "or", "order", "preload", "references", "reorder", "select", "unscope",
    "unscoped", "where",
];
/// What a controller knows of its request. None holds a method of ours.
const REQUEST_TABLES: Words = &["cookies", "flash", "headers", "params", "session"];
/// Methods of any object that give it back, or its like.
const GIVE_RECEIVER: Words = &["clone", "dup", "freeze", "itself", "presence", "reload"];
const GIVE_ITEM: Words = &["[]", "detect", "find", "first", "last", "max_by", "min_by", "pop", "sample", "shift"];
const KEEP_ITEMS: Words = &[
    "compact", "drop", "dup", "each", "filter", "freeze", "reject", "reverse", "select", "shuffle", "sort", "sort_by",
    "to_a", "uniq",
];
#[rustfmt::skip]
const PASS_ITEM: Words = &[
    "all?", "any?", "collect", "count", "detect", "each", "each_with_index", "each_with_object", "filter", "filter_map",
    "find", "find_each", "flat_map", "group_by", "index_by", "map", "max_by", "min_by", "none?", "partition", "reject",
    "reverse_each", "select", "sort_by", "sum", "to_h", "uniq",
];

pub(super) static LIBRARY: Library = Library {
    known: &[Known::types(&[""], &[RELATION], Shape::Holder)],
    methods: &[
        (On::Named(&[RELATION]), FINDERS, Gives::Item),
        (On::Named(&[RELATION]), QUERIES, Gives::Receiver),
        (On::Shape(Shape::Text), GIVE_RECEIVER, Gives::Receiver),
        (On::Shape(Shape::List), KEEP_ITEMS, Gives::Receiver),
        (On::Named(&[RELATION]), KEEP_ITEMS, Gives::In("list", &[Gives::Item])),
        (On::Named(&["list", RELATION]), GIVE_ITEM, Gives::Item),
    ],
    closures: &[(On::Named(&["list", RELATION]), PASS_ITEM, None, &[Gives::Item])],
    other_methods: &["empty?", "include?", "inspect", "join", "length", "size", "to_s"],
    ..Library::EMPTY
};

/// The class of a library's object, if it is one of Ruby's own.
pub(super) fn core_class(object: &Value) -> Option<&str> {
    match object.library_name()? {
        "list" => Some("Array"),
        "string" => Some("String"),
        name => Some(name).filter(|name| CORE_CLASSES.contains(name)),
    }
}

/// Whether a library's class is named like one that passes calls on to another object.
pub(super) fn is_proxy(path: &str) -> bool {
    ["Decorator", "Delegat", "Presenter", "Proxy", "WeakRef"].iter().any(|word| path.contains(word))
}

/// `Mailer.welcome` runs `welcome` on a new mailer.
pub(super) fn runs_on_new_object(chain: &[Holder]) -> bool {
    chain.iter().any(|it| it.path == "ActionMailer.Base")
}

/// What a class of Rails derives from, where applications are known to add methods to that.
pub(super) fn superclass(path: &str) -> Option<&'static str> {
    let is_test = path.ends_with("TestCase") || path == "ActionDispatch.IntegrationTest";
    (is_test && (path.starts_with("Action") || path.starts_with("ActiveJob."))).then_some("ActiveSupport.TestCase")
}

/// The class that a relation is a query for.
pub(super) fn queried_model(relation: &Value) -> Option<Value> {
    let is_relation = matches!(relation, Value::Library(class, _) if class.name == RELATION);
    is_relation.then(|| held(relation, 0).map(|object| Value::Type(object.clone().into())))
}

/// What a method gives that no class of ours defines. None where [`LIBRARY`] says it.
pub(super) fn returned(resolver: &mut Resolver, method: &str, receiver: &Value) -> Option<Value> {
    let mut derives_from = |object: &Value, base: &str| {
        let holder = Holder::of(resolver, object).filter(|it| it.side == Side::Objects);
        holder.is_some_and(|holder| ancestors::of(resolver, &holder).iter().any(|it| it.path == base))
    };
    Some(match receiver {
        Value::Library(..) if method == NEW => match queried_model(receiver)? {
            Value::Type(object) => (*object).clone(),
            _ => Value::Unknown,
        },
        Value::Library(..) => return None,
        _ if GIVE_RECEIVER.contains(&method) => receiver.clone(),
        Value::Namespace(paths) => match paths.last().map(|path| path.as_str()) {
            Some("Array") if method == NEW => LIBRARY.object("list", []),
            Some(class) if method == NEW && CORE_CLASSES.contains(&class) => LIBRARY.object(class, []),
            _ => Value::Unknown,
        },
        Value::Type(object) => match method {
            NEW | "allocate" => (**object).clone(),
            "instance" if derives_from(object, "Singleton") => (**object).clone(),
            "set" if derives_from(object, "ActiveJob.Base") => receiver.clone(),
            "with" if derives_from(object, "ActionMailer.Base") => receiver.clone(),
            _ if !derives_from(object, "ActiveRecord.Base") => Value::Unknown,
            _ if FINDERS.contains(&method) => (**object).clone(),
            _ if QUERIES.contains(&method) => LIBRARY.object(RELATION, [(**object).clone()]),
            _ => Value::Unknown,
        },
        _ if REQUEST_TABLES.contains(&method) && derives_from(receiver, "ActionController.Base") => {
            LIBRARY.object("Hash", [])
        }
        _ => Value::Unknown,
    })
}

//! What the classes of Foundation hold, and what messages give by the conventions of Cocoa.

use std::rc::Rc;

use crate::model::Words;
use crate::resolve::library::Gives::*;
use crate::resolve::library::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};
use crate::resolve::{Resolver, Unit, Value};

pub static LIBRARY: Library = Library {
    standard: &[],
    known: KNOWN,
    methods: METHODS,
    closures: &[],
    other_methods: &[],
    iteration: Iteration::Keys,
    forwarding: Forwarding::Never,
    making: Making::ByCapital { factories: &[] },
    is_open_to_all: |_, _| false,
};

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(&[""], &["NSArray", "NSMutableArray", "NSSet", "NSMutableSet", "NSOrderedSet", "NSMutableOrderedSet",
        "NSHashTable", "NSEnumerator"], Shape::Holder),
    Known::types(&[""], &["NSDictionary", "NSMutableDictionary", "NSMapTable", "NSCache"], Shape::Map),
    Known::types(&[""], &["NSProxy", "NSDistantObject"], Shape::Anything),
];

#[rustfmt::skip]
const METHODS: &[(On, Words, Gives)] = &[
    (On::Known, &["firstObject", "lastObject", "anyObject", "nextObject", "objectAtIndex:", "objectForKey:"], Item),
    (On::Known, &["allObjects", "allValues"], In("NSArray", &[Item])),
    (On::Known, &["allKeys"], In("NSArray", &[Key])),
    (On::Known, &["objectEnumerator", "reverseObjectEnumerator"], In("NSEnumerator", &[Item])),
];

/// Whether a method is an initialiser, as `init` and `initWithName:` are and `initialize` is not.
pub fn is_initializer(selector: &str) -> bool {
    selector.strip_prefix("init").is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

/// What a message gives that no class of ours answers. It is sent to `object`, or to the class of that.
pub fn answer(resolver: &mut Resolver, from: &Unit, selector: &str, object: &Value, is_class: bool) -> Value {
    let class = object.library_name().unwrap_or_default();
    // `standardUserDefaults` gives an `NSUserDefaults`, and `stringByAppendingString:` an `NSString`.
    let names_class = || {
        let noun = class[class.rfind(char::is_uppercase).unwrap_or(0)..].to_lowercase();
        let head = selector.split(':').next().unwrap_or(selector).to_lowercase();
        let is_maker = head.starts_with(&format!("{noun}with")) || head.starts_with(&format!("{noun}by"));
        noun.len() > 2 && noun != "object" && (is_maker || is_class && head.ends_with(&noun))
    };
    let is_struct = class.starts_with("CG") || matches!(class, "NSRect" | "NSSize" | "NSPoint" | "NSRange");
    match selector {
        "class" => Value::Type(Rc::new(object.clone())),
        "alloc" | "allocWithZone:" | "new" | "copy" | "mutableCopy" | "retain" | "autorelease" => object.clone(),
        _ if is_initializer(selector) || is_struct || names_class() => object.clone(),
        _ if is_class => Value::Unknown,
        _ => resolver
            .library_call(from, &Value::Foreign(selector.into(), Rc::new(object.clone())), &mut |_| Rc::default()),
    }
}

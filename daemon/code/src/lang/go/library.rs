//! The built-in containers of Go, and the interfaces of its library.

use crate::model::Words;
use crate::resolve::library::{Forwarding, Iteration, Known, Library, Making, Shape};

pub static LIBRARY: Library = Library {
    standard: &[],
    known: KNOWN,
    methods: &[],
    closures: &[],
    other_methods: &[],
    iteration: Iteration::Positions,
    forwarding: Forwarding::Closed,
    making: Making::ByPrefix("New"),
    is_open_to_all,
};

#[rustfmt::skip]
const KNOWN: &[Known] = &[
    Known::types(&[""], &["map"], Shape::Map),
    Known::types(&[""], &["chan"], Shape::Holder),
    Known::types(&["iter"], &["Seq"], Shape::Holder),
    Known::types(&["iter"], &["Seq2"], Shape::Map),
];

/// The interfaces that are not named after their methods.
const INTERFACES: &[(&str, Words)] = &[
    ("error", &["Error"]),
    ("Handler", &["ServeHTTP"]),
    ("ResponseWriter", &["Header", "WriteHeader"]),
    ("Context", &["Deadline", "Done", "Err", "Value"]),
    ("Conn", &["Read", "Write", "Close"]),
    ("Listener", &["Accept", "Close", "Addr"]),
    ("Locker", &["Unlock"]),
    ("Interface", &["Len", "Less", "Swap", "Push", "Pop"]),
    ("Marshaler", &["MarshalJSON"]),
    ("Unmarshaler", &["UnmarshalJSON"]),
    ("FS", &["Open"]),
];

fn is_open_to_all(interface: &str, method: &str) -> bool {
    // `Closer`, `ReadWriter`.
    let is_named_after = interface.ends_with("er") && interface.contains(method.trim_end_matches('e'));
    is_named_after || INTERFACES.iter().any(|(name, methods)| *name == interface && methods.contains(&method))
}

//! What may call a route or an entry point without a line in the workspace that shows it.

use crate::model::some_of;
use crate::workspace::{Definition, Snapshot};

/// Says so if some requests go to addresses that could not be read.
pub fn unread_requests(snapshot: &Snapshot) -> Option<String> {
    let places = ctxd_code::frameworks::unread_requests(snapshot);
    let mut paths = Vec::from_iter(places.iter().map(|(path, _)| path));
    paths.dedup();
    let sentence =
        || format!("requests whose address is computed may reach any route: {} ({})", places.len(), some_of(&paths));
    (!places.is_empty()).then(sentence)
}

/// For an answer about the users of a symbol.
pub fn notes_on_declared(snapshot: &Snapshot, definition: &Definition) -> Vec<String> {
    let entry = |rule| format!("{} is an entry point ({rule}): its framework calls it", definition.qualified_name());
    let unread = definition.is_route().then(|| unread_requests(snapshot)).flatten();
    definition.entry_rule().map(entry).into_iter().chain(unread).collect()
}

//! The numbers above a symbol. An editor asks for many, so they come from syntax alone and have a time limit.

use std::time::{Duration, Instant};

use crate::graph::uses_with_dispatch;
use crate::impact::tests_reaching;
use crate::model::{EdgeKind, Evidence, Handle};
use crate::servers::Servers;
use crate::symbols::{Group, definitions_named};
use crate::workspace::{Definition, Snapshot};

const TIME_FOR_TESTS: Duration = Duration::from_secs(2);

pub struct Tally {
    pub known: u32,
    pub leads: u32,
    /// Counting stopped early.
    pub is_lower_bound: bool,
}

impl Tally {
    fn of(found: impl Iterator<Item = Evidence>, is_lower_bound: bool) -> Tally {
        let (leads, known): (Vec<_>, Vec<_>) = found.partition(|evidence| evidence.is_lead());
        Tally { known: known.len() as u32, leads: leads.len() as u32, is_lower_bound }
    }
}

/// An import is no use of its own.
pub fn count_uses(snapshot: &Snapshot, group: &Group) -> Tally {
    let uses = uses_with_dispatch(snapshot, group).into_iter().filter(|edge| edge.kind != EdgeKind::Import);
    Tally::of(uses.map(|edge| edge.evidence), false)
}

pub fn count_tests(snapshot: &Snapshot, group: &Group) -> Tally {
    let limited = snapshot.until(Instant::now() + TIME_FOR_TESTS);
    let servers = Servers::unless(true, &limited);
    let tests = tests_reaching(&servers, group).into_iter().filter(|(edge, _)| edge.kind != EdgeKind::Import);
    // The walk leaves a note where it stops short.
    Tally::of(tests.map(|(edge, _)| edge.evidence), limited.is_cancelled() || !servers.notes().is_empty())
}

/// A signature is part of a handle, so a buffer that changes one gives the symbol a handle that no saved file has.
pub fn saved_handle(snapshot: &Snapshot, symbol: &Definition) -> Handle {
    let (saved, name) = (snapshot.saved(), symbol.qualified_name());
    let file = saved.file(symbol.file.path.as_str()).filter(|file| file.content != symbol.file.content);
    let mut twins = file.map(|file| definitions_named(&saved, file, &symbol.symbol().name)).unwrap_or_default();
    twins.retain(|it| it.qualified_name() == name);
    // With an overload in the buffer, the saved one may be that other.
    let mut own = definitions_named(snapshot, &symbol.file, &symbol.symbol().name);
    own.retain(|it| it.qualified_name() == name);
    match (&twins[..], own.len()) {
        ([twin], 1) => twin.handle(),
        _ => symbol.handle(),
    }
}

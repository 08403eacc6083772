//! Chooses the other repositories that a question needs, and lays them beside its snapshot. A repository that cannot be
//! read costs a note, never the answer.

mod checkouts;
mod gather;
mod importers;
pub mod links;
mod profile;
mod visit;

use ctxd_proto::places::repository_in;
pub use gather::open_published;
pub use importers::importers;
pub use profile::catalogue_entry;
pub use visit::{Visit, Visited};

use self::gather::{Choice, Gatherer};
use crate::graph::resolve_at;
use crate::model::{Handle, RelPath};
use crate::symbols::{Occurrence, Target, issued_in, lookup_anywhere};
use crate::workspace::{Cancel, Registry, Snapshot};

/// What a request wants of other repositories.
#[derive(Clone)]
pub struct Errand {
    pub purpose: Purpose,
    /// The symbols or paths that it names.
    pub items: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// What depends on the items or, without any, on the workspace.
    Users,
    /// What they depend on.
    Dependencies,
    /// Whatever lies under the items, by name.
    Definitions,
    /// The same by words and meaning.
    Search,
    /// The items themselves, if they prove to be elsewhere.
    Reading,
}

/// `earlier` is the workspace before the changes that are asked about. With `only_linked`, the store is left alone.
pub fn visit(
    registry: &Registry,
    home: &Snapshot,
    earlier: Option<&Snapshot>,
    errand: &Errand,
    only_linked: bool,
    cancel: &Cancel,
) -> Visit {
    let Errand { purpose, items } = errand;
    let mut gatherer = Gatherer::new(registry, home, *purpose == Purpose::Search, only_linked, cancel);
    if !gatherer.has_anywhere_to_look() {
        return gatherer.nowhere(*purpose != Purpose::Reading);
    }
    let foreign = Vec::from_iter(items.iter().filter(|item| match purpose {
        Purpose::Definitions | Purpose::Search => home.locate_scope(item).is_err(),
        _ => may_be_elsewhere(home, item, *purpose == Purpose::Reading),
    }));
    let named = Vec::from_iter(foreign.iter().filter_map(|item| repository_of(home, item)));
    let are_all_named = named.len() == foreign.len();
    let wide = Choice { named: named.clone(), dependants: true, dependencies: true, others: true, ..Choice::linked() };
    let only_named = Choice { named, ..Choice::default() };
    match purpose {
        Purpose::Reading if are_all_named => gatherer.visit(&only_named),
        Purpose::Definitions | Purpose::Search
            if are_all_named && foreign.len() == items.len() && !items.is_empty() =>
        {
            gatherer.visit(&only_named)
        }
        Purpose::Users if let Some(earlier) = earlier => {
            gatherer.visit_with_earlier(earlier, &Choice { dependants: true, ..Choice::linked() })
        }
        Purpose::Users if foreign.is_empty() => gatherer.visit(&Choice { dependants: true, ..Choice::linked() }),
        Purpose::Dependencies if foreign.is_empty() => {
            gatherer.visit(&Choice { dependencies: true, ..Choice::linked() })
        }
        Purpose::Users | Purpose::Dependencies => {
            // Whose dependants matter shows only once it is known where the items are.
            let first = gatherer.visit(if are_all_named { &only_named } else { &wide });
            let owners = Vec::from_iter(foreign.iter().filter_map(|item| owner_of(&first, item)));
            let is_for_users = *purpose == Purpose::Users;
            let around = Choice { dependants: is_for_users, dependencies: !is_for_users, ..Choice::linked() };
            match owners.is_empty() {
                true => first,
                false => gatherer.visit_around(owners, foreign.len() < items.len(), around),
            }
        }
        _ => gatherer.visit(&wide),
    }
}

/// A read looks elsewhere only for a handle or a path, so that a misspelt name costs no fetch.
fn may_be_elsewhere(home: &Snapshot, item: &str, is_read: bool) -> bool {
    match lookup_anywhere(home, item) {
        Ok(Target::Occurrence(Occurrence { file, span, definition: None })) if !is_read => {
            resolve_at(home, &file, span.start).iter().all(|(_, evidence)| evidence.is_lead())
        }
        Ok(_) => false,
        Err(_) => match handle_in(item) {
            Some(handle) => issued_in(home, handle).is_none_or(|path| repository_in(path.as_str()).is_some()),
            None => !is_read || repository_in(item.trim()).is_some(),
        },
    }
}

fn handle_in(item: &str) -> Option<Handle> {
    Handle::parse(item.trim().trim_matches('"'))
}

/// The repository that an item names, or that a recent answer gave it in.
fn repository_of(home: &Snapshot, item: &str) -> Option<String> {
    let issued = handle_in(item).and_then(|handle| issued_in(home, handle));
    repository_in(issued.as_ref().map_or(item.trim(), RelPath::as_str))
}

/// The repository that defines what an item means.
fn owner_of(visit: &Visit, item: &str) -> Option<Visited> {
    let path = match lookup_anywhere(&visit.snapshot, item).ok()? {
        Target::Occurrence(Occurrence { file, span, definition: None }) => {
            let meanings = resolve_at(&visit.snapshot, &file, span.start);
            meanings.first().filter(|(_, it)| !it.is_lead()).map_or(&file, |(it, _)| &it.file).path.clone()
        }
        target => target.file().path.clone(),
    };
    visit.repositories.iter().find(|it| path.is_under(&it.guest.folder)).cloned()
}

//! Where an application is entered: its routes, and what is only declared to a framework.

use ctxd_code::frameworks::{MANIFEST_SCRIPT, all_routes, manifest_scripts};

use crate::model::wiring::HAS_ENTRIES;
use crate::model::{Name, RelPath, Role};
use crate::symbols::definition_of;
use crate::workspace::{Definition, File, Snapshot};

/// What a file's line takes besides its path, and an entry point besides its name.
const LINE_BYTES: usize = 6;
const ENTRY_BYTES: usize = 16;
const HEADING_BYTES: usize = 90;

#[derive(Default)]
pub struct Entrances {
    /// By file and place. Where not all fit, those with the shortest paths.
    pub routes: Vec<Definition>,
    pub total_routes: usize,
    /// Each with what it is, and sorted by that.
    pub entries: Vec<(Definition, Name)>,
    pub total_entries: usize,
    /// The size of their text.
    pub bytes: usize,
}

impl Entrances {
    /// As many as fit in `room` bytes, of those that `is_wanted` admits outside tests.
    pub fn new(snapshot: &Snapshot, is_wanted: impl Fn(&RelPath) -> bool, room: usize) -> Entrances {
        let is_shown = |path: &RelPath, role| role == Role::Source && is_wanted(path);
        let (mut all, routes) = (Entrances::default(), all_routes(snapshot));
        let routes = routes.iter().filter(|it| !it.addresses[0].is_for_tests && is_shown(&it.file.path, it.file.role));
        let mut routes = Vec::from_iter(routes);
        let files = snapshot.files_mentioning(HAS_ENTRIES);
        let mut entries = Vec::from_iter(
            files.iter().filter(|it| is_shown(&it.path, it.role)).flat_map(|it| entries_in(snapshot, it)),
        );
        for script in manifest_scripts(snapshot) {
            let file = snapshot.file(script.path.as_str()).filter(|it| is_shown(&it.path, it.role));
            let Some((file, Ok(facts))) = file.map(|it| (it.clone(), snapshot.facts(it))) else { continue };
            let definition = Definition { file, facts, index: script.symbol };
            if definition.entry_rule().is_none() {
                entries.push((definition, MANIFEST_SCRIPT.into()));
            }
        }
        (all.total_routes, all.total_entries) = (routes.len(), entries.len());
        all.bytes = HEADING_BYTES * (usize::from(!routes.is_empty()) + usize::from(!entries.is_empty()));

        entries.sort_by(|(_, a), (_, b)| a.cmp(b));
        // The first of each sort come before the rest of any.
        let mut turns =
            Vec::from_iter(entries.chunk_by(|(_, a), (_, b)| a == b).flat_map(|sort| sort.iter().enumerate()));
        turns.sort_by_key(|&(turn, _)| turn);
        let for_entries = if routes.is_empty() { room } else { all.bytes + room / 4 };
        for (turn, (entry, rule)) in turns {
            let bytes = entry.qualified_name().len() + ENTRY_BYTES + if turn == 0 { rule.len() } else { 0 };
            if all.bytes + bytes <= for_entries {
                all.bytes += bytes;
                all.entries.push((entry.clone(), rule.clone()));
            }
        }
        all.entries.sort_by(|(_, a), (_, b)| a.cmp(b));

        routes.sort_by_cached_key(|it| (it.addresses[0].path.matches('/').count(), it.addresses[0].path.clone()));
        let mut shown: Vec<&ctxd_code::frameworks::Route> = Vec::new();
        for route in routes {
            let (path, beside) =
                (&route.addresses[0].path, Vec::from_iter(shown.iter().filter(|it| it.file == route.file)));
            let for_file = if beside.is_empty() { route.file.path.as_str().len() + LINE_BYTES } else { 0 };
            let for_path = if beside.iter().any(|it| it.addresses[0].path == *path) { 0 } else { path.len() + 2 };
            let bytes = for_file + for_path + route.declared.method.len() + 1;
            if all.bytes + bytes > room {
                break;
            }
            all.bytes += bytes;
            shown.push(route);
        }
        shown.sort_by_key(|route| (&route.file.path, route.symbol));
        all.routes = shown.into_iter().filter_map(|route| definition_of(snapshot, route)).collect();
        all
    }
}

fn entries_in(snapshot: &Snapshot, file: &File) -> Vec<(Definition, Name)> {
    let Ok(facts) = snapshot.facts(file) else { return Vec::new() };
    let definition = |index| Definition { file: file.clone(), facts: facts.clone(), index };
    facts.wiring.entries.iter().map(|entry| (definition(entry.symbol), entry.rule.clone())).collect()
}

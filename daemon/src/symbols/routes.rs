//! Routes as definitions. Their names depend on other files, so the stored facts lack them, and a request adds them.

use std::sync::Arc;

use ctxd_code::frameworks::{self, Route};

use super::resolver::as_source;
use crate::model::{FileFacts, SymbolIndex};
use crate::workspace::{Changed, Definition, File, Origin, Snapshot};

/// Decoded facts take about this many times the bytes of their text.
const FACTS_PER_BYTE: usize = 4;

struct WithRoutes(Arc<FileFacts>);

/// A file's facts, with its routes after its other symbols.
pub fn facts_with_routes(snapshot: &Snapshot, file: &File) -> Result<Arc<FileFacts>, Changed> {
    let facts = snapshot.facts(file)?;
    if file.origin != Origin::Workspace {
        return Ok(facts);
    }
    let routes = frameworks::routes_in(snapshot, &as_source(file), &facts);
    if routes.is_empty() {
        return Ok(facts);
    }
    let add = || Ok(WithRoutes(frameworks::with_routes(&facts, &*snapshot.text(file)?, &routes).into()));
    Ok(snapshot.try_memoize(&file.path, |_| FACTS_PER_BYTE * file.stamp.size as usize, add)?.0.clone())
}

/// The symbol that a template is.
pub fn template_in(snapshot: &Snapshot, file: &File) -> Option<Definition> {
    let facts = snapshot.facts(file).ok()?;
    let index = frameworks::template_of(&facts)?;
    Some(Definition { file: file.clone(), facts, index })
}

/// A symbol or a route by its place. None if the file is changing, which the snapshot then reports.
pub fn definition_in(snapshot: &Snapshot, file: &File, index: SymbolIndex) -> Option<Definition> {
    let has_it = |facts: &Arc<FileFacts>| (index as usize) < facts.symbols.len();
    let facts =
        snapshot.facts(file).ok().filter(has_it).or_else(|| facts_with_routes(snapshot, file).ok().filter(has_it))?;
    Some(Definition { file: file.clone(), facts, index })
}

pub fn definition_of(snapshot: &Snapshot, route: &Route) -> Option<Definition> {
    definition_in(snapshot, snapshot.file(route.file.path.as_str())?, route.symbol)
}

/// The routes that a query such as `DELETE /notes/{id}` means.
pub fn routes_named(snapshot: &Snapshot, query: &str) -> Vec<Definition> {
    frameworks::routes_named(snapshot, query).iter().filter_map(|route| definition_of(snapshot, route)).collect()
}

/// The routes whose code holds a byte.
pub fn routes_at(snapshot: &Snapshot, file: &File, offset: u32) -> Vec<Definition> {
    let Ok(facts) = facts_with_routes(snapshot, file) else { return Vec::new() };
    facts.routes_at(offset).map(|index| Definition { file: file.clone(), facts: facts.clone(), index }).collect()
}

//! Finds symbols while their name is being typed.

use crate::navigate::{DefinitionFilter, find};
use crate::search::Filter;
use crate::symbols::LookupError;
use crate::syntax::signature::is_word;
use crate::workspace::{Definition, Snapshot};

const MAX_MATCHES: usize = 200;

/// The best first, and what there is to say about those that are missing.
pub fn symbols_matching(snapshot: &Snapshot, query: &str) -> Result<(Vec<Definition>, Vec<String>), LookupError> {
    let files = Filter::new(snapshot, "", "").map_err(LookupError::new)?;
    let (query, wanted) = (query.trim(), DefinitionFilter { files, kind: None, limit: MAX_MATCHES });
    if query.is_empty() {
        return Ok(Default::default());
    }
    let mut found = find(snapshot, query, &wanted)?;
    // `Cart` may be on its way to `CartItem`.
    if found.matched_by == "exact" && query.chars().all(is_word) {
        let mut longer = find(snapshot, &format!("*{query}*"), &wanted)?;
        longer.best.retain(|it| !found.best.contains(it));
        found.best.extend(longer.best);
        found.others += longer.others;
    }
    let is_cut = found.is_cut_short || found.others > 0 || found.best.len() > MAX_MATCHES;
    found.best.truncate(MAX_MATCHES);
    let cut = is_cut.then(|| format!("more symbols than these match `{query}`"));
    Ok((found.best, found.unseen.sentences().chain(cut).collect()))
}

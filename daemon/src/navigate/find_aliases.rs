//! Finds where a name is given to something that was defined under another, as `export { debounce as wait }` does.

use super::find::DefinitionFilter;
use crate::graph::resolve_at;
use crate::model::uses::{Binding, BindingKind, FILE_SCOPE};
use crate::symbols::{is_qualified_by_path, primary_of};
use crate::workspace::{Definition, File, Snapshot};

/// Beside a definition of that name, a common name is not worth reading every file that uses it.
const MAX_FILES_BESIDE_DEFINITION: usize = 64;
const MAX_FILES: usize = 2_000;

pub struct AliasSite {
    pub file: File,
    pub offset: u32,
    /// Empty for a module, or for something of a library.
    pub targets: Vec<Definition>,
}

/// Those that other files can import, or else, if the name has no definition, those that a file keeps to itself.
pub(super) fn aliases(
    snapshot: &Snapshot,
    name: &str,
    qualifiers: &[&str],
    wanted: &DefinitionFilter,
    is_defined: bool,
) -> Vec<AliasSite> {
    let mut files = snapshot.files_mentioning(name);
    files.retain(|file| wanted.files.admits(file) && is_qualified_by_path(&file.path, qualifiers, |a, b| *a == b));
    // A file that only passes names on is short.
    files.sort_by_key(|file| (file.role, file.chunk_count));
    files.truncate(if is_defined { MAX_FILES_BESIDE_DEFINITION } else { MAX_FILES });
    let (mut offered, mut private) = (Vec::new(), Vec::new());
    for file in files.iter().take_while(|_| !snapshot.is_cancelled()) {
        let Ok(facts) = snapshot.facts(file) else { continue };
        let uses = &facts.uses;
        let renames = |binding: &&Binding| {
            binding.kind == BindingKind::Alias && uses.last_name(binding.value).is_some_and(|former| former != name)
        };
        for binding in uses.bindings_of(name).iter().filter(renames) {
            let sites = if binding.scope == FILE_SCOPE { &mut offered } else { &mut private };
            sites.push((file, binding.at, uses.reference(binding.value).map(|original| original.at)));
        }
    }
    let sites = if offered.is_empty() && !is_defined { private } else { offered };
    let resolved = sites.into_iter().map(|(file, offset, original)| {
        let meanings = resolve_at(snapshot, file, original.unwrap_or(offset)).into_iter();
        let known = meanings.filter(|(_, evidence)| !evidence.is_lead());
        AliasSite { file: file.clone(), offset, targets: known.map(|(it, _)| primary_of(snapshot, &it)).collect() }
    });
    let is_wanted = |site: &AliasSite| match &site.targets[..] {
        [] => wanted.kind.is_none() && !is_defined,
        // `export { default as Button }` gives a thing the name that it has.
        targets => targets.iter().any(|it| it.symbol().name != name && wanted.admits_kind(it)),
    };
    resolved.filter(is_wanted).take(wanted.limit).collect()
}

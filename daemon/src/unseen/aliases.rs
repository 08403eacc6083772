//! The other names under which a file that is not parsed may import a symbol, or one in another language may call it.

use rustc_hash::FxHashSet;

use super::Sought;
use crate::lang::module_name;
use crate::model::uses::{Binding, BindingKind, DEFAULT_EXPORT, FILE_SCOPE, Uses};
use crate::resolve::Exports;
use crate::workspace::{Definition, File, Snapshot};

/// The names that the imports and exports at `offsets` of a file offer to other files.
pub(super) fn offered_at(snapshot: &Snapshot, file: &File, offsets: &[u32]) -> Vec<Sought> {
    let Ok(facts) = snapshot.facts(file) else { return Vec::new() };
    let (uses, offsets) = (&facts.uses, FxHashSet::from_iter(offsets));
    let is_renaming = |binding: &&Binding| {
        let is_listed = || uses.reference(binding.value).is_some_and(|original| offsets.contains(&original.at));
        binding.kind == BindingKind::Alias && binding.scope == FILE_SCOPE && is_listed()
    };
    let mut aliases: Vec<&Binding> = uses.bindings.iter().filter(is_renaming).collect();
    // Where every import can be imported again, one that the file uses itself is there for the file's own sake.
    if !aliases.is_empty() && !marks_exports(file) {
        let used: FxHashSet<_> = uses.references().map(|reference| reference.name).collect();
        aliases.retain(|alias| !used.contains(&alias.name));
    }
    aliases.into_iter().map(|alias| as_imported(file, uses, alias)).collect()
}

/// What stands for a symbol that is the default export of its own file.
pub(super) fn as_default_export(definition: &Definition) -> Option<Sought> {
    let (file, uses) = (&definition.file, &definition.facts.uses);
    let is_it = |export: &&Binding| {
        export.symbol == Some(definition.index)
            || definition.symbol().parent.is_none() && uses.last_name(export.value) == Some(&definition.symbol().name)
    };
    let export = uses.bindings_named(DEFAULT_EXPORT, FILE_SCOPE).iter().find(is_it)?;
    marks_exports(file).then(|| as_imported(file, uses, export))
}

/// How other languages spell a call of a function.
pub(super) fn in_other_languages(definition: &Definition) -> Vec<Sought> {
    let Some(language) = definition.file.language else { return Vec::new() };
    let spellings = language.semantics.special.bridged_spellings(&definition.facts, definition.index);
    spellings.iter().map(|it| Sought { is_bridged: true, ..Sought::new(it, Some(language)) }).collect()
}

/// The importer of a default export chooses any name for it, and spells only that of the file.
fn as_imported(file: &File, uses: &Uses, export: &Binding) -> Sought {
    let name = match uses.names.get(export.name) {
        DEFAULT_EXPORT if marks_exports(file) => module_name(&file.path),
        name => name,
    };
    Sought { is_alias: true, ..Sought::new(name, file.language) }
}

fn marks_exports(file: &File) -> bool {
    file.language.is_some_and(|language| language.semantics.modules.exports == Exports::Marked)
}

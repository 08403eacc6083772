//! Finds the files from which a module has a name by importing or exporting all that another has.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use super::paths::Target;
use crate::lang::module_name;
use crate::resolve::Module;
use crate::selection::summary::{Key, key};

/// A name that more files pass on is sought by its spelling.
const MAX_SOURCES: usize = 64;
/// So is any name of a module that takes in more files than this.
const MAX_TAKEN: usize = 2048;

#[derive(Default)]
pub(super) struct Globs {
    /// For each file with globs, all that they take in, at whatever distance. It lacks a file if some of that is unknown.
    taken: FxHashMap<usize, FxHashSet<usize>>,
    /// The files that are taken in somewhere, by each name that they have.
    sources: FxHashMap<Key, Vec<usize>>,
}

impl Linker<'_> {
    pub(super) fn list_globs(&mut self) {
        let with_globs = (0..self.files.len()).filter(|&file| !self.files[file].summary.globs.is_empty());
        let direct: FxHashMap<usize, Option<Vec<usize>>> = with_globs.map(|file| (file, self.globbed(file))).collect();
        let all_taken = |file: usize| {
            let (mut taken, mut waiting) = (FxHashSet::default(), vec![file]);
            while let Some(next) = waiting.pop() {
                let Some(modules) = direct.get(&next) else { continue };
                waiting.extend(modules.as_ref()?.iter().filter(|&&module| module != file && taken.insert(module)));
                if taken.len() > MAX_TAKEN {
                    return None;
                }
            }
            Some((file, taken))
        };
        self.globs.taken = direct.keys().copied().filter_map(all_taken).collect();
        let taken: FxHashSet<usize> = direct.values().flatten().flatten().copied().collect();
        for (file, it) in self.files.iter().enumerate() {
            let own = it.summary.exports.iter().filter(|_| taken.contains(&file)).map(|(name, _)| (*name, file));
            // A package has its modules as names.
            let package = self.package_above(file).filter(|package| taken.contains(package));
            let module = package.map(|package| (key(it.language.family(), module_name(&it.file.path)), package));
            for (name, source) in own.chain(module) {
                let sources = self.globs.sources.entry(name).or_default();
                sources.extend((sources.last() != Some(&source)).then_some(source));
            }
        }
    }

    /// None if a glob of the file leads to something of the workspace that is no module.
    fn globbed(&self, file: usize) -> Option<Vec<usize>> {
        let mut modules = Vec::new();
        for target in self.files[file].summary.globs.iter().flat_map(|path| self.targets(file, path)) {
            match target {
                Target::Module(module) => modules.push(module),
                Target::Loaded(_) | Target::Library => {}
                _ => return None,
            }
        }
        let is_unknown = self.modules[file].iter().any(|module| matches!(module, Module::Unknown));
        (!is_unknown).then_some(modules)
    }

    /// The files from which `file` may have a name through its globs. None if they cannot be told.
    pub(super) fn glob_sources(&self, file: usize, name: Key) -> Option<Vec<usize>> {
        let (taken, sources) = (self.globs.taken.get(&file)?, self.globs.sources.get(&name)?);
        let found = Vec::from_iter(sources.iter().take(MAX_SOURCES).copied().filter(|it| taken.contains(it)));
        (sources.len() <= MAX_SOURCES && !found.is_empty()).then_some(found)
    }
}

//! Files chosen as ripgrep chooses them: by paths, globs and types. Pure.

use ignore::overrides::{Override, OverrideBuilder};
use ignore::types::{Types, TypesBuilder};

use crate::lang::Language;
use crate::model::RelPath;

#[derive(Clone, Copy, Default)]
pub struct NamePatterns<'a> {
    /// In gitignore syntax, but that `!` leaves out. The last that matches decides.
    pub globs: &'a [String],
    pub caseless_globs: &'a [String],
    pub types: &'a [String],
    pub types_left_out: &'a [String],
}

#[derive(Debug, thiserror::Error)]
pub enum BadChoice {
    #[error("{0}")]
    Glob(ignore::Error),
    #[error("{0}; use a language's name, a type that `rg --type-list` prints, or a glob")]
    Type(ignore::Error),
}

#[derive(Debug)]
pub struct FileChoice {
    /// Never empty.
    pub(super) paths: Vec<RelPath>,
    globs: Override,
    types: Types,
}

impl FileChoice {
    /// No paths mean the root.
    pub fn new(paths: Vec<RelPath>, patterns: NamePatterns) -> Result<FileChoice, BadChoice> {
        let paths = if paths.is_empty() { vec![RelPath::root()] } else { paths };
        let (globs, types) = (globs(patterns).map_err(BadChoice::Glob)?, types(patterns).map_err(BadChoice::Type)?);
        Ok(FileChoice { paths, globs, types })
    }

    /// A path that was named itself is chosen whatever the globs and types say.
    pub fn admits(&self, path: &RelPath, is_folder: bool) -> bool {
        let is_below = |top: &RelPath| path.is_under(top) && self.passes(top, path, is_folder);
        self.paths.iter().any(|top| top == path || is_below(top))
    }

    fn passes(&self, top: &RelPath, path: &RelPath, is_folder: bool) -> bool {
        if self.globs.is_empty() && self.types.is_empty() {
            return true;
        }
        let real = path.to_path();
        let by_glob = self.globs.matched(&real, is_folder);
        let is_wanted =
            if by_glob.is_none() { !self.types.matched(&real, is_folder).is_ignore() } else { by_glob.is_whitelist() };
        let top = top.to_path();
        let mut folders = real.ancestors().skip(1).take_while(|folder| *folder != top);
        is_wanted && !folders.any(|folder| self.globs.matched(folder, true).is_ignore())
    }
}

fn globs(patterns: NamePatterns) -> Result<Override, ignore::Error> {
    let mut builder = OverrideBuilder::new(".");
    for (globs, ignores_case) in [(patterns.globs, false), (patterns.caseless_globs, true)] {
        builder.case_insensitive(ignores_case)?;
        for glob in globs {
            builder.add(glob)?;
        }
    }
    builder.build()
}

fn types(NamePatterns { types, types_left_out, .. }: NamePatterns) -> Result<Types, ignore::Error> {
    if types.is_empty() && types_left_out.is_empty() {
        return Ok(Types::empty());
    }
    let mut builder = TypesBuilder::new();
    let known = builder.add_defaults().definitions();
    for name in types.iter().chain(types_left_out).filter(|name| known.iter().all(|it| it.name() != *name)) {
        let languages = Language::all().iter().filter(|language| language.matches_filter(name));
        for extension in languages.flat_map(|language| language.files.extensions) {
            builder.add(name, &format!("*.{extension}"))?;
        }
    }
    types.iter().for_each(|name| _ = builder.select(name));
    types_left_out.iter().for_each(|name| _ = builder.negate(name));
    builder.build()
}

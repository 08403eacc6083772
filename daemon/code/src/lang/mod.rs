//! The languages. Each has one folder here, and no code outside it names the language.

mod language;
mod manifests;
mod naming;
pub mod packages;
mod running;
mod testing;
#[cfg(test)]
pub(crate) mod tests;
mod unparsed;

// The registry. The build takes the `LANGUAGES` of each folder that is named here.
mod bash;
mod c;
mod cmake;
mod containers;
mod csharp;
mod dart;
mod data;
mod elixir;
mod go;
mod hcl;
mod java;
mod javascript;
mod kotlin;
mod lua;
mod make;
mod markdown;
mod mybatis;
mod objc;
mod php;
mod powershell;
mod protobuf;
mod python;
mod r;
mod ruby;
mod rust;
mod scala;
mod solidity;
mod sql;
mod swift;
mod zig;

use std::sync::LazyLock;

pub(crate) use containers::markup;
pub use language::{Changes, FileKinds, Fragments, Joining, Language, Member};
pub use manifests::{is_manifest, manifest_error_line};
pub use naming::{Naming, Shorthand};
pub use running::Running;
pub use testing::{Case, Cases, Folders, Invocation, RunnerFiles, Testing, path_argument, path_from};
pub use unparsed::unparsed_language;

use crate::model::{RelPath, Role, Text};
use crate::resolve::paths::last_part;
use crate::resolve::{Semantics, SourceFile};

static HOMES: &[&[Language]] = &include!(concat!(env!("OUT_DIR"), "/homes.rs"));

impl Language {
    pub fn all() -> &'static [&'static Language] {
        static ALL: LazyLock<Vec<&Language>> = LazyLock::new(|| HOMES.iter().copied().flatten().collect());
        &ALL
    }

    fn find(is_it: impl Fn(&Language) -> bool) -> Option<&'static Language> {
        Language::all().iter().copied().find(|language| is_it(language))
    }

    /// The language with exactly this name.
    pub fn named(name: &str) -> Option<&'static Language> {
        Language::find(|language| language.name == name)
    }

    /// Goes by the extension in any case, then by the file's name, then by its `#!` line.
    pub fn detect(path: &RelPath, text: &Text) -> Option<&'static Language> {
        let called = |name| Language::find(|language| language.files.names.contains(&name));
        let claim = |language: &Language| language.files.claims?(path, text);
        match path.extension().map(str::to_ascii_lowercase).as_deref() {
            Some(extension) => Language::find(|language| claim(language) == Some(true))
                .or_else(|| Language::find(|it| it.files.extensions.contains(&extension) && claim(it).is_none())),
            None => interpreter(text.line(1)).and_then(called).or_else(|| {
                // A file that is merely called `node` or `bash` is not written in that language.
                let name = path.file_name();
                called(name).filter(|_| !name.starts_with(char::is_lowercase) || name.ends_with("file"))
            }),
        }
    }
}

/// What an import calls the file at `path`.
pub fn module_name(path: &RelPath) -> &str {
    let folder = last_part(path.folder());
    let is_folder = Language::detect(path, &Text::new("")).is_some_and(|it| it.semantics.goes_by_folder(path));
    if is_folder && !folder.is_empty() { folder } else { path.stem() }
}

/// A file as the resolver knows it.
pub fn source_file(path: RelPath, language: Option<&Language>, role: Role) -> SourceFile {
    static NO_CODE: Semantics = Semantics::NONE;
    SourceFile { path, role, rules: language.map_or(&NO_CODE, |language| language.semantics) }
}

/// The program of a `#!` line, without its folder and version.
fn interpreter(first_line: &str) -> Option<&str> {
    let programs = first_line.strip_prefix("#!")?.split_whitespace().filter_map(|word| word.rsplit('/').next());
    let program = programs.into_iter().find(|&word| word != "env" && !word.starts_with('-'))?;
    Some(program.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.'))
}

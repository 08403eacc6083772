//! The components that a template can show without importing them, as Nuxt and `unplugin-vue-components` register all
//! that lie in a folder `components`.

use super::super::component::pascal_case;
use crate::model::RelPath;
use crate::resolve::paths::{below, folders_around};
use crate::resolve::{Files, Resolver, SourceFile, SymbolId, Unit};

const FOLDER: &str = "components";
/// Where an application keeps that folder.
const SOURCE_FOLDERS: &[&str] = &["", "app", "src"];
const PLUGIN: &str = "unplugin-vue-components";

/// An application that registers its components.
struct Registry {
    home: String,
    /// A component may also go by the name of its file alone.
    takes_file_names: bool,
}

/// `FormTextField` for `components/form/TextField.vue`. A folder that the file's name repeats counts once. None if no
/// folder adds to the name.
pub(super) fn name_by_path(path: &RelPath) -> Option<String> {
    let mut folders = path.folder().split('/').skip_while(|&folder| folder != FOLDER).peekable();
    folders.next()?;
    folders.next_if(|&folder| matches!(folder, "global" | "islands"));
    let folders = Vec::from_iter(folders.map(pascal_case));
    let stem = path.file_name().split('.').next().filter(|&stem| stem != "index").map(pascal_case).unwrap_or_default();
    let is_repeated = |&first: &usize| {
        stem.strip_prefix(&folders[first..].concat()).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    let prefix = folders[..(0..folders.len()).find(is_repeated).unwrap_or(folders.len())].concat();
    (!prefix.is_empty()).then(|| prefix + &stem)
}

fn registry_of(files: &dyn Files, file: &SourceFile) -> std::sync::Arc<Option<Registry>> {
    files.memoize(file.path.folder(), || {
        let in_folder = |home: &str| {
            let config = |tool: &str| {
                let mut paths = ["ts", "js", "mjs", "mts"].iter().map(|it| below(home, &format!("{tool}.config.{it}")));
                files.text(&paths.find_map(|path| files.file(&path))?.path)
            };
            let takes_file_names = match config("nuxt") {
                Some(text) => text.as_str().contains("pathPrefix"),
                None => config("vite")?.as_str().contains(PLUGIN).then_some(true)?,
            };
            Some(Registry { home: home.to_owned(), takes_file_names })
        };
        (folders_around(file).find_map(in_folder), size_of::<Registry>() + file.path.as_str().len())
    })
}

/// The one among the `components` of a name that the application of a file registers under it.
pub(super) fn registered(resolver: &Resolver, from: &Unit, name: &str, components: &[SymbolId]) -> Option<SymbolId> {
    let registry = registry_of(resolver.files, &from.file);
    let Registry { home, takes_file_names } = (*registry).as_ref()?;
    let folders = Vec::from_iter(SOURCE_FOLDERS.iter().map(|it| below(home, &below(it, FOLDER)) + "/"));
    let mut found = components.iter().copied().filter(|&(unit, _)| {
        let path = &resolver.unit(unit).file.path;
        folders.iter().any(|folder| path.as_str().starts_with(folder))
            && (*takes_file_names || name_by_path(path).is_none_or(|own| own == name))
    });
    found.next().filter(|_| found.next().is_none())
}

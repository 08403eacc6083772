//! The submodules that a `.gitmodules` file declares.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::folders::read_settings;

pub(in crate::source) const GIT_MODULES: &str = ".gitmodules";

pub(in crate::source) struct DeclaredSubmodule {
    pub absolute: PathBuf,
    /// What `git status` is to overlook in it: `all`, `dirty`, `untracked`, or nothing.
    pub overlooked: String,
}

pub(in crate::source) fn declared_submodules(folder: &Path) -> Vec<DeclaredSubmodule> {
    let Some(settings) = read_settings(&folder.join(GIT_MODULES)) else { return Vec::new() };
    let sections = settings.sections_by_name("submodule").into_iter().flatten();
    let declared = sections.filter_map(|section| {
        let absolute = folder.join(OsStr::from_bytes(&section.value("path")?));
        Some(DeclaredSubmodule { absolute, overlooked: section.value("ignore").unwrap_or_default().to_string() })
    });
    declared.collect()
}

//! Where a work tree's git folders are, and the files in them that say what is ignored. Needs no open repository, so
//! it also serves one that cannot be opened.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use gix::config::{File, Source, file::Metadata, path::interpolate};
use gix::discover::path::{from_gitdir_file, from_plain_file};

use crate::source::read::read_file;

const MAX_SETTINGS_BYTES: u64 = 4 << 20;

/// Canonical paths.
#[derive(Clone)]
pub(in crate::source) struct GitFolders {
    /// Holds this work tree's HEAD and index.
    pub own: PathBuf,
    /// Shared by all worktrees of the repository.
    pub common: PathBuf,
}

impl GitFolders {
    /// None unless `.git` is, or points to, a folder that may hold a repository.
    pub fn of(work_tree: &Path) -> Option<GitFolders> {
        let dot_git = work_tree.join(".git");
        let own = if dot_git.is_file() { from_gitdir_file(&dot_git).ok()? } else { dot_git };
        let own = own.canonicalize().ok().filter(|own| own.is_dir())?;
        if own.join("HEAD").symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            return None;
        }
        // Not a FIFO, which would never finish opening.
        let pointer = Some(own.join("commondir")).filter(|file| file.is_file());
        let common = pointer.and_then(|file| own.join(from_plain_file(&file)?.ok()?).canonicalize().ok());
        Some(GitFolders { common: common.unwrap_or_else(|| own.clone()), own })
    }

    /// The settings that may name an ignore file, weakest first.
    pub fn config_files(&self) -> impl Iterator<Item = PathBuf> {
        let of_user = [Source::Git, Source::User].map(|it| it.storage_location(&mut |name| std::env::var_os(name)));
        of_user.into_iter().flatten().chain([self.common.join("config"), self.own.join("config.worktree")])
    }

    /// `core.excludesFile`, as far as each of the settings can be read by itself.
    pub fn configured_excludes_file(&self) -> Option<PathBuf> {
        let home = std::env::home_dir();
        let named = |file: PathBuf| {
            let path = read_settings(&file.canonicalize().ok()?)?.path("core.excludesFile")?;
            path.interpolate(interpolate::Context { home_dir: home.as_deref(), ..Default::default() }).ok()
        };
        self.config_files().filter_map(named).last()
    }

    /// The ignore files that lie outside the work tree, weakest first. They need not exist.
    pub fn ignore_files(&self, work_tree: &Path, configured: Option<PathBuf>) -> Vec<PathBuf> {
        let of_user = excludes_file(work_tree, configured);
        of_user.into_iter().chain([self.common.join("info/exclude")]).collect()
    }
}

/// The user's own ignore file: the one that the settings name, or else git's default.
pub(super) fn excludes_file(work_tree: &Path, configured: Option<PathBuf>) -> Option<PathBuf> {
    let by_default = || gix::path::env::xdg_config("ignore", &mut |name| std::env::var_os(name));
    Some(work_tree.join(configured.or_else(by_default)?))
}

/// A file in the syntax of git's settings, without those that it includes.
pub(super) fn read_settings(file: &Path) -> Option<File> {
    let mut bytes = Vec::new();
    read_file(file, MAX_SETTINGS_BYTES, &mut bytes).ok()?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    File::from_bytes_no_includes(text.as_bytes(), Metadata::api(), Default::default()).ok()
}

//! A home folder for a confined server that the user added, whose habits ctxd cannot know.
//!
//! It has a link to each entry of the real one, so the server finds its settings and libraries. What the server makes
//! there, such as a log or a cache, stays in its own folders.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Makes it inside `temporary`, which no server has touched yet. Returns the variables that lead there.
pub(super) fn make_private(temporary: &Path, cache: &Path) -> io::Result<Vec<(&'static str, PathBuf)>> {
    let (real, home) = (env::home_dir().unwrap_or_else(|| temporary.join("none")), temporary.join("home"));
    let [config, data, state] = [".config", ".local/share", ".local/state"].map(|folder| home.join(folder));
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    fs::create_dir_all(&state)?;
    symlink(cache, home.join(".cache"))?;
    link_entries(&named("XDG_CONFIG_HOME").unwrap_or_else(|| real.join(".config")), &config)?;
    link_entries(&named("XDG_DATA_HOME").unwrap_or_else(|| real.join(".local/share")), &data)?;
    link_entries(&real.join(".local"), &home.join(".local"))?;
    link_entries(&real, &home)?;
    Ok(vec![
        ("HOME", home),
        ("XDG_CACHE_HOME", cache.to_owned()),
        ("XDG_CONFIG_HOME", config),
        ("XDG_DATA_HOME", data),
        ("XDG_STATE_HOME", state),
        ("XDG_RUNTIME_DIR", temporary.to_owned()),
    ])
}

/// Links each entry of `real` that `private` lacks.
fn link_entries(real: &Path, private: &Path) -> io::Result<()> {
    fs::create_dir_all(private)?;
    for entry in fs::read_dir(real).into_iter().flatten().flatten() {
        match symlink(entry.path(), private.join(entry.file_name())) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

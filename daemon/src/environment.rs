//! The environment of a program that must load nothing from a checkout.
//!
//! The daemon has the variables of the shell that started it. There, an activated virtual environment or a stray colon
//! in `LD_LIBRARY_PATH` is enough to make a program load a checkout's code.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// How the name of a variable ends if it holds a path, or a list of them.
const PATH_ENDINGS: [&str; 8] = ["PATH", "HOME", "ROOT", "USERBASE", "DIR", "DIRS", "PRELOAD", "BASH_ENV"];

/// The daemon's variables, less every path that is barred or depends on the current folder.
pub fn without(is_barred: impl Fn(&Path) -> bool) -> impl Iterator<Item = (OsString, OsString)> {
    env::vars_os().filter_map(move |(name, value)| cleaned(&name, value, &is_barred).map(|value| (name, value)))
}

fn cleaned(name: &OsStr, value: OsString, is_barred: &impl Fn(&Path) -> bool) -> Option<OsString> {
    if name == "HOME" {
        return Some(value);
    }
    if PATH_ENDINGS.iter().any(|ending| name.as_bytes().ends_with(ending.as_bytes())) {
        let kept = env::split_paths(&value).filter(|path| path.is_absolute() && !is_barred(path));
        return env::join_paths(kept).ok().filter(|paths| !paths.is_empty());
    }
    // Any other may name a path among its words, as `NODE_OPTIONS=--require ./hook.js` does.
    let words = value.as_bytes().split(|byte| b" =:,;'\"".contains(byte)).chain([value.as_bytes()]);
    let is_unsafe = words.map(|word| Path::new(OsStr::from_bytes(word))).any(|path| match path.is_absolute() {
        true => is_barred(path),
        false => path.starts_with(".") || path.starts_with(".."),
    });
    (!is_unsafe).then_some(value)
}

/// The work tree that a path lies in. That of a submodule or a linked worktree counts as part of the one around it.
/// A home folder that is kept in git does not count.
pub fn work_tree_around(path: &Path) -> Option<&Path> {
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    let folders = path.ancestors().take_while(|folder| Some(*folder) != home.as_deref() && folder.parent().is_some());
    let mut found = None;
    for folder in folders.filter(|folder| folder.join(".git").exists()) {
        found = Some(folder);
        if folder.join(".git").is_dir() {
            break;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_leads_into_the_checkout_goes() {
        for (name, value, expected) in [
            ("LD_LIBRARY_PATH", ":/opt/lib:lib:/my shop/lib", Some("/opt/lib")),
            ("PYTHONPATH", ".", None),
            ("CARGO_HOME", ".cargo", None),
            ("VIRTUAL_ENV", "/my shop/.venv", None),
            ("VIRTUAL_ENV", "/my shopping/.venv", Some("/my shopping/.venv")),
            ("NODE_OPTIONS", "--require ./hook.js", None),
            ("GOFLAGS", "-tags=slow", Some("-tags=slow")),
            ("HOME", "/my shop", Some("/my shop")),
        ] {
            let found = cleaned(name.as_ref(), value.into(), &|path: &Path| path.starts_with("/my shop"));
            assert_eq!(found, expected.map(OsString::from), "{name}={value}");
        }
    }
}

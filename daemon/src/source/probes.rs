//! The few files outside the watched folders that decide what a workspace holds: HEAD, its branch, git's index and
//! settings, and ignore files above the root. Also the files that can be written through a hard link elsewhere.
//!
//! They are looked at on every barrier instead of being watched. That takes microseconds, and also works where a
//! watch would not: for a folder that does not exist yet, a dotfile that is a link, or a repository on another mount.

use std::path::{Path, PathBuf};

use super::Stamp;
use crate::model::RelPath;

/// What has to be done when a probed file changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    /// Read HEAD again.
    Head,
    /// Read again which files the checkout at this folder tracks.
    Tracked(RelPath),
    /// Scan this folder again.
    Rules(RelPath),
    /// The root is gone, back or replaced.
    Root,
    /// Look at this file, which has several names.
    Linked(RelPath),
}

impl Effect {
    /// Whether a scan of `scope` sets such a probe again, if it is still needed.
    pub fn is_under(&self, scope: &RelPath) -> bool {
        match self {
            Effect::Head | Effect::Root => scope.is_root(),
            Effect::Tracked(folder) | Effect::Rules(folder) => folder.is_under(scope),
            // These are replaced all at once.
            Effect::Linked(_) => false,
        }
    }
}

struct Probe {
    file: PathBuf,
    effect: Effect,
    seen: Option<Stamp>,
}

#[derive(Default)]
pub(super) struct Probes(Vec<Probe>);

impl Probes {
    pub fn add(&mut self, file: PathBuf, effect: Effect) {
        self.0.push(Probe { seen: look(&file, &effect), file, effect });
    }

    /// Probes these linked files in place of the earlier ones, for a change from the stamps that they were listed with.
    pub fn set_linked(&mut self, files: impl Iterator<Item = (PathBuf, RelPath, Stamp)>) {
        self.remove(|effect| matches!(effect, Effect::Linked(_)));
        self.0.extend(files.map(|(file, path, stamp)| Probe { file, effect: Effect::Linked(path), seen: Some(stamp) }));
    }

    pub fn remove(&mut self, is_outdated: impl Fn(&Effect) -> bool) {
        self.0.retain(|probe| !is_outdated(&probe.effect));
    }

    /// The effects of what changed since the last call.
    pub fn changed(&mut self) -> impl Iterator<Item = &Effect> {
        self.0.iter_mut().filter_map(|probe| {
            let now = look(&probe.file, &probe.effect);
            (std::mem::replace(&mut probe.seen, now) != now).then_some(&probe.effect)
        })
    }
}

fn look(file: &Path, effect: &Effect) -> Option<Stamp> {
    let stamp = Stamp::of(&rustix::fs::stat(file).ok()?);
    // The root's times change with every file that is made in it.
    Some(if *effect == Effect::Root { Stamp { inode: stamp.inode, ..Stamp::default() } } else { stamp })
}

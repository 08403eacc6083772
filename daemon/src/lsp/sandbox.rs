//! Confines a server with Landlock, so that no setting of an untrusted checkout makes it write, run the checkout's
//! programs or use the network. Linux only.
//!
//! Reading stays free, so an interpreter could still be handed a script. `toolchain` is what prevents that.

use std::ffi::OsString;
use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};

/// An older kernel enforces the part of it that it knows.
const NEWEST_ABI: ABI = ABI::V10;
const HARMLESS_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];
const WRITABLE_FLAG: &str = "--writable";
const UNEXECUTABLE_FLAG: &str = "--unexecutable";

/// What this kernel can keep a server from doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confinement {
    FilesAndNetwork,
    Files,
    Nothing,
}

impl Confinement {
    pub fn available() -> Confinement {
        static AVAILABLE: LazyLock<Confinement> = LazyLock::new(|| {
            let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
            if strict().handle_access(AccessNet::ConnectTcp).is_ok() {
                Confinement::FilesAndNetwork
            } else if strict().handle_access(AccessFs::Execute).is_ok() {
                Confinement::Files
            } else {
                Confinement::Nothing
            }
        });
        *AVAILABLE
    }
}

#[derive(Debug, Default)]
pub(super) struct Sandbox {
    /// The only folders in which anything may be made, changed or removed.
    pub writable: Vec<PathBuf>,
    /// The folders from which nothing may be executed.
    pub unexecutable: Vec<PathBuf>,
}

impl Sandbox {
    /// How the daemon hands it to a keeper.
    pub fn to_arguments(&self) -> impl Iterator<Item = &Path> {
        let lists = [(WRITABLE_FLAG, &self.writable), (UNEXECUTABLE_FLAG, &self.unexecutable)];
        lists.into_iter().flat_map(|(flag, paths)| paths.iter().flat_map(move |path| [Path::new(flag), path.as_path()]))
    }

    /// Takes its own arguments from the front. None if there are none.
    pub fn from_arguments(arguments: &mut Peekable<impl Iterator<Item = OsString>>) -> Option<Sandbox> {
        let mut sandbox: Option<Sandbox> = None;
        while let Some(flag) = arguments.next_if(|word| word == WRITABLE_FLAG || word == UNEXECUTABLE_FLAG) {
            let Sandbox { writable, unexecutable } = sandbox.get_or_insert_default();
            let paths = if flag == WRITABLE_FLAG { writable } else { unexecutable };
            paths.extend(arguments.next().map(PathBuf::from));
        }
        sandbox
    }

    /// Confines the calling thread for good, and every process that it starts.
    pub fn enter(&self) -> io::Result<()> {
        let unexecutable = self.unexecutable.iter().map(fs::canonicalize).collect::<io::Result<Vec<_>>>()?;
        let writing = AccessFs::from_write(NEWEST_ABI);
        let restrict = || -> Result<_, RulesetError> {
            Ruleset::default()
                .handle_access(writing | AccessFs::Execute)?
                .handle_access(AccessNet::from_all(NEWEST_ABI))?
                .scope(Scope::from_all(NEWEST_ABI))?
                .create()?
                .add_rules(path_beneath_rules(&self.writable, writing & !(AccessFs::MakeChar | AccessFs::MakeBlock)))?
                .add_rules(path_beneath_rules(HARMLESS_DEVICES, writing))?
                .add_rules(path_beneath_rules(all_but(Path::new("/"), &unexecutable), AccessFs::Execute))?
                .restrict_self()
        };
        match restrict().map_err(io::Error::other)?.ruleset {
            RulesetStatus::NotEnforced => Err(io::Error::other("the kernel did not confine it")),
            _ => Ok(()),
        }
    }
}

/// Paths that together hold everything under `path` except the `barred` folders. Landlock can only allow, so a folder
/// is barred by allowing all that lies beside it and beside each folder above it.
fn all_but(path: &Path, barred: &[PathBuf]) -> Vec<PathBuf> {
    if barred.iter().any(|folder| folder == path) {
        return Vec::new();
    }
    let on_the_way = barred.iter().filter_map(|folder| folder.ancestors().find(|it| it.parent() == Some(path)));
    // A folder that cannot be listed can still be passed through.
    let mut entries: Vec<PathBuf> = on_the_way.map(Path::to_owned).collect();
    if entries.is_empty() {
        return vec![path.to_owned()];
    }
    // A rule for a link would hold for its target, which may be barred.
    let listed = fs::read_dir(path).into_iter().flatten().flatten();
    entries.extend(listed.filter(|entry| entry.file_type().is_ok_and(|it| !it.is_symlink())).map(|it| it.path()));
    entries.sort();
    entries.dedup();
    entries.iter().flat_map(|entry| all_but(entry, barred)).collect()
}

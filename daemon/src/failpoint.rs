//! Named places at which a test can make the daemon panic or wait, to show that it carries on. A test arms one by
//! making an entry in the folder that `CTXD_FAILPOINTS` names:
//!
//! - a file `NAME` makes it panic once, and a folder `NAME` every time;
//! - a file `NAME.hold` is renamed to `NAME.held`, and the thread then waits until that is deleted.

use std::fmt::Display;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::var_os("CTXD_FAILPOINTS").map(Into::into));

pub fn pass(name: impl Display) {
    let Some(folder) = FOLDER.as_ref() else { return };
    let [panic, hold, held] = ["", ".hold", ".held"].map(|ending| folder.join(format!("{name}{ending}")));
    if panic.is_dir() || fs::remove_file(panic).is_ok() {
        panic!("failpoint {name}");
    }
    if fs::rename(hold, &held).is_ok() {
        while held.exists() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

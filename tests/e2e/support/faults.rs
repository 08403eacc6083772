//! Ways to make things go wrong for a project's daemon.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

use super::{Project, wait_until};

impl Project {
    /// Lets entries in [`Project::scratch`] arm the daemon's failpoints.
    pub fn with_failpoints(self) -> Project {
        let folder = self.scratch.to_str().unwrap().to_owned();
        self.with_env("CTXD_FAILPOINTS", &folder)
    }

    /// Makes the next thread that comes to a failpoint wait there.
    pub fn hold(&self, failpoint: &str) {
        fs::write(self.scratch.join(format!("{failpoint}.hold")), "").unwrap();
    }

    #[track_caller]
    pub fn wait_until_held(&self, failpoint: &str) {
        wait_until(&format!("{failpoint} is reached"), || self.scratch.join(format!("{failpoint}.held")).exists());
    }

    pub fn release(&self, failpoint: &str) {
        fs::remove_file(self.scratch.join(format!("{failpoint}.held"))).unwrap();
    }

    /// Makes the daemon's writes fail past this size of a file, as they do on a disk without room.
    pub fn limit_writes(&self, bytes: Option<u64>) {
        let maximum = getrlimit(Resource::Fsize).maximum;
        let limit = Rlimit { current: bytes.or(maximum), maximum };
        prlimit(Pid::from_raw(self.pid() as i32), Resource::Fsize, limit).unwrap();
    }

    pub fn cache_files(&self) -> Vec<PathBuf> {
        files_below(&self.folders().cache)
    }
}

pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

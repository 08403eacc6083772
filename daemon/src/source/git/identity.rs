//! Reads a repository's origin and looks up its commits, which tell whether two folders hold the same repository.

use std::path::PathBuf;

use gix::ObjectId;
use gix::remote::Direction;

use super::Repository;

impl Repository {
    /// The host and path of the remote `origin`, the same over SSH and HTTPS, and without credentials.
    pub fn origin(&self) -> Option<String> {
        let repository = self.local();
        let remote = repository.find_remote("origin").ok()?;
        let url = remote.url(Direction::Fetch)?;
        let path = url.path.to_string();
        Some(format!("{}/{}", url.host()?.to_lowercase(), path.trim_matches('/').trim_end_matches(".git")))
    }

    /// What other machines know it by: its origin or, if that is a folder, the folder's name. Else the name of its own.
    pub fn name(&self) -> String {
        self.origin().unwrap_or_else(|| {
            let repository = self.local();
            let remote = repository.find_remote("origin").ok();
            let origin = remote.and_then(|it| Some(PathBuf::from(it.url(Direction::Fetch)?.path.to_string())));
            let folder = origin.unwrap_or_else(|| self.common_dir().to_owned());
            let named = folder.iter().rfind(|part| *part != ".git" && *part != ".").unwrap_or_default();
            named.to_string_lossy().trim_end_matches(".git").to_owned()
        })
    }

    pub fn has_commit(&self, full_id: &str) -> bool {
        let repository = self.local();
        ObjectId::from_hex(full_id.as_bytes())
            .is_ok_and(|id| id.kind() == repository.object_hash() && repository.has_object(id))
    }
}

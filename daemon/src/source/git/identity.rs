//! Reads a repository's origin and looks up its commits, which tell whether two folders hold the same repository.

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

    pub fn has_commit(&self, full_id: &str) -> bool {
        let repository = self.local();
        ObjectId::from_hex(full_id.as_bytes())
            .is_ok_and(|id| id.kind() == repository.object_hash() && repository.has_object(id))
    }
}

//! The team's object store. Any number of machines write and read it, and none needs it in order to work.
//!
//! ```text
//! v1/catalogue        what each repository provides and imports
//! v1/heads/KEY.json   a repository's pointer: its commit, and the packs that hold it
//! v1/packs/KEY/HASH   files with their facts and index, or vectors; named by its checksum, and never changed
//! ```
//!
//! Only the first two are ever replaced, each with a conditional write. All that is read counts as untrusted.

mod bucket;
mod cache;
mod catalogue;
mod head;
mod identity;
mod pack;
mod parallel;
mod reader;
mod s3;
mod vector_pack;
mod writer;

pub use cache::Loaded;
pub use catalogue::{Catalogue, CatalogueEntry, CatalogueTerm};
pub use head::{PackRef, RepositoryHead, repository_name};
pub use identity::Identity;
pub use pack::{Extent, Pack, PackId, PackWriter};
pub use parallel::finished_by;
pub use reader::{Fetched, TeamStore};
pub use vector_pack::{SharedModel, VectorPack};
pub use writer::{HeadToReplace, Publisher};

#[derive(Clone, Debug, thiserror::Error)]
pub enum TeamError {
    #[error("{0}")]
    Settings(String),
    #[error("the store refuses the daemon's keys; correct them (see `[team]` in the manual), then run `ctx stop`")]
    Refused,
    #[error("the store does not answer: {0}")]
    Unreachable(String),
    #[error("the store did not answer in time; ask again, or raise `team.wait_seconds`")]
    Slow,
    #[error("the store lacks {0}; `ctx publish` mends that")]
    Missing(&'static str),
    #[error("{0} in the store is damaged; `ctx publish` mends that")]
    Damaged(&'static str),
    #[error("it was published in format {0}, which needs another version of ctxd")]
    Format(u32),
    #[error("its vectors come from another model than `[embedding]` names")]
    OtherModel,
    #[error("{0}")]
    TooLarge(String),
    #[error("cannot write the cache of packs: {0}")]
    Cache(String),
}

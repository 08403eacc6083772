//! Objects by key, in a folder or an S3 bucket. Every call blocks.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use futures::TryStreamExt;
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{Error, GetOptions, ObjectStore, ObjectStoreExt, PutMode, UpdateVersion};
use url::Url;

use super::{TeamError, s3};
use crate::config::Config;
use crate::model::clip;
use crate::source::share_as;

const LAYOUT: &str = "v1";
const MAX_CAUSE_BYTES: usize = 200;

static RUNTIME: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.worker_threads(1).thread_name("team").enable_all().build().expect("a thread can be started")
});

/// Tells one state of an object from another.
pub(super) type Tag = String;

pub(super) enum Got {
    Object(Vec<u8>, Tag),
    /// It still has the tag that was given.
    Unchanged,
    Missing,
    TooLarge(Tag),
}

pub(super) struct Listed {
    pub name: String,
    pub age: Duration,
}

pub(super) struct Bucket {
    store: Box<dyn ObjectStore>,
    prefix: Path,
    /// Of a `file://` store.
    folder: Option<PathBuf>,
}

impl Bucket {
    /// A request fails once the store has been silent for `patience`.
    pub fn open(url: &Url, config: &Config, patience: Duration) -> Result<Bucket, TeamError> {
        let bad = |error: object_store::path::Error| TeamError::Settings(format!("cannot use `team.store`: {error}"));
        let prefix = Path::from_url_path(format!("{}/{LAYOUT}", url.path().trim_end_matches('/'))).map_err(bad)?;
        let folder = url.to_file_path().ok().filter(|_| url.scheme() == "file");
        let store: Box<dyn ObjectStore> = match folder {
            Some(_) => Box::new(LocalFileSystem::new().with_fsync(true)),
            None => Box::new(s3::connect(url, config, patience)?),
        };
        Ok(Bucket { store, prefix, folder })
    }

    fn path(&self, key: &str) -> Path {
        self.prefix.parts().chain(key.split('/').map(Into::into)).collect()
    }

    pub fn get(&self, key: &str, max_bytes: u64, known: Option<&Tag>) -> Result<Got, TeamError> {
        let options = GetOptions { if_none_match: known.cloned(), ..GetOptions::default() };
        let get = async {
            let found = self.store.get_opts(&self.path(key), options).await?;
            let tag = found.meta.e_tag.clone().unwrap_or_default();
            Ok(if found.meta.size > max_bytes {
                Got::TooLarge(tag)
            } else {
                Got::Object(found.bytes().await?.into(), tag)
            })
        };
        match RUNTIME.block_on(get) {
            Err(Error::NotFound { .. }) => Ok(Got::Missing),
            Err(Error::NotModified { .. }) => Ok(Got::Unchanged),
            got => got.map_err(failure),
        }
    }

    /// The folder of a `file://` store, if the store is not in it, as when a share is not mounted.
    pub fn vacant_folder(&self) -> Option<&PathBuf> {
        self.folder.as_ref().filter(|folder| !folder.join(LAYOUT).is_dir())
    }

    pub fn put(&self, key: &str, bytes: Vec<u8>) -> Result<(), TeamError> {
        RUNTIME.block_on(self.store.put(&self.path(key), bytes.into())).map_err(failure)?;
        if let Some(top) = &self.folder {
            share_as(top, &top.join(LAYOUT).join(key));
        }
        Ok(())
    }

    /// Writes only if the object still has this tag or, without one, is missing. Returns whether it did.
    pub fn replace(&self, key: &str, bytes: Vec<u8>, tag: Option<&Tag>) -> Result<bool, TeamError> {
        if let Some(folder) = &self.folder {
            // A file system has no conditional write, so writers take turns.
            let locked =
                fs::create_dir_all(folder).and_then(|()| File::open(folder)).and_then(|it| it.lock().map(|()| it));
            let _turn = locked.map_err(|error| TeamError::Unreachable(format!("{}: {error}", folder.display())))?;
            let is_as_known = matches!((self.get(key, 0, tag)?, tag), (Got::Unchanged, _) | (Got::Missing, None));
            return if is_as_known { self.put(key, bytes).map(|()| true) } else { Ok(false) };
        }
        let update = |tag: &Tag| PutMode::Update(UpdateVersion { e_tag: Some(tag.clone()), version: None });
        let mode = tag.map_or(PutMode::Create, update);
        match RUNTIME.block_on(self.store.put_opts(&self.path(key), bytes.into(), mode.into())) {
            Err(Error::Precondition { .. } | Error::AlreadyExists { .. }) => Ok(false),
            put => put.map(|_| true).map_err(failure),
        }
    }

    pub fn list(&self, folder: &str) -> Result<Vec<Listed>, TeamError> {
        let all: Vec<_> = RUNTIME.block_on(self.store.list(Some(&self.path(folder))).try_collect()).map_err(failure)?;
        let now = jiff::Timestamp::now().as_second();
        let describe = |it: object_store::ObjectMeta| Listed {
            name: it.location.filename().unwrap_or_default().to_owned(),
            age: Duration::from_secs((now - it.last_modified.timestamp()).max(0) as u64),
        };
        Ok(all.into_iter().map(describe).collect())
    }

    pub fn delete(&self, key: &str) -> Result<(), TeamError> {
        match RUNTIME.block_on(self.store.delete(&self.path(key))) {
            Err(Error::NotFound { .. }) => Ok(()),
            deleted => deleted.map_err(failure),
        }
    }
}

fn failure(error: Error) -> TeamError {
    tracing::warn!("the team's store failed: {error}");
    if matches!(error, Error::PermissionDenied { .. } | Error::Unauthenticated { .. }) {
        return TeamError::Refused;
    }
    let innermost = std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source()).last();
    let cause = innermost.map(ToString::to_string).unwrap_or_default().replace(char::is_control, " ");
    TeamError::Unreachable(clip(&cause, MAX_CAUSE_BYTES).into_owned())
}

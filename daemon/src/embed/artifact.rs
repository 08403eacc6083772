//! A folder of downloaded files that all the user's daemons share. Knows nothing of where the files come from.
//!
//! A folder appears whole, by a rename, or not at all. Its receipt records each file's hash with the size and time it
//! had when hashed, so a start costs a few `stat` calls, and a file is hashed again only once it looks different.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::ModelUnavailable;

const RECEIPT: &str = "receipt.json";

pub(super) struct Artifact {
    pub folder: PathBuf,
    pub members: Vec<ArtifactFile>,
}

pub(super) struct ArtifactFile {
    pub name: String,
    /// The SHA-256 that it must have. Without one, it must stay as it was first fetched.
    pub pin: Option<&'static str>,
}

#[derive(Serialize, Deserialize)]
struct Verified {
    sha256: String,
    stamp: (u64, i64, i64),
}

pub(super) fn offline() -> ModelUnavailable {
    ModelUnavailable(
        "the embedding model or its runtime is not downloaded and `offline = true`; \
         allow one download, or set `model` and `runtime` under [embedding] to local copies"
            .into(),
    )
}

impl Artifact {
    /// Whether every file is as it was when last verified.
    pub fn is_ready(&self) -> bool {
        let receipt = self.receipt();
        let is_unchanged = |(member, verified): (&ArtifactFile, &Verified)| {
            stamp(&self.folder.join(&member.name)).is_ok_and(|stamp| stamp == verified.stamp)
        };
        receipt.len() == self.members.len() && self.members.iter().zip(&receipt).all(is_unchanged)
    }

    /// Makes the folder ready. If it must, it calls `fetch` to put the members into an empty folder.
    pub fn provide(
        &self,
        is_offline: bool,
        fetch: impl FnOnce(&Path) -> Result<(), ModelUnavailable>,
    ) -> Result<(), ModelUnavailable> {
        if self.is_ready() {
            return Ok(());
        }
        if is_offline && !self.folder.exists() {
            return Err(offline());
        }
        let _lock = self.lock().map_err(|error| self.cannot_store(error))?;
        // Another daemon may have fetched meanwhile, or the folder was copied here and only its times differ.
        if self.is_ready() || self.verify(&self.folder, &self.receipt()).is_ok() {
            return Ok(());
        }
        if is_offline {
            return Err(offline());
        }
        let staging = self.folder.with_added_extension("partial");
        let outcome = self.fetch_through(&staging, fetch);
        _ = fs::remove_dir_all(&staging);
        outcome
    }

    fn fetch_through(
        &self,
        staging: &Path,
        fetch: impl FnOnce(&Path) -> Result<(), ModelUnavailable>,
    ) -> Result<(), ModelUnavailable> {
        // Under the lock, anything found here was left by a daemon that was killed.
        _ = fs::remove_dir_all(staging);
        fs::create_dir(staging).map_err(|error| self.cannot_store(error))?;
        fetch(staging)?;
        self.verify(staging, &[])?;
        _ = fs::remove_dir_all(&self.folder);
        fs::rename(staging, &self.folder).map_err(|error| self.cannot_store(error))
    }

    /// Hashes the members in `folder`, holds them to their pins or an `earlier` receipt, and writes a new one.
    fn verify(&self, folder: &Path, earlier: &[Verified]) -> Result<(), ModelUnavailable> {
        let mut receipt = Vec::new();
        for (index, member) in self.members.iter().enumerate() {
            let found = hash(&folder.join(&member.name)).map_err(|error| self.cannot_store(error))?;
            let expected = member.pin.or(earlier.get(index).map(|verified| verified.sha256.as_str()));
            if let Some(expected) = expected.filter(|&expected| expected != found.sha256) {
                return Err(ModelUnavailable(format!(
                    "the download of {} has SHA-256 {}, not {expected}, and was discarded; \
                     check your proxy or mirror, then run `ctx index`",
                    member.name, found.sha256
                )));
            }
            receipt.push(found);
        }
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec(&receipt)?)?;
            file.persist(folder.join(RECEIPT))?;
            Ok(())
        };
        write().map_err(|error| self.cannot_store(error))
    }

    fn receipt(&self) -> Vec<Verified> {
        let bytes = fs::read(self.folder.join(RECEIPT)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn lock(&self) -> io::Result<File> {
        self.folder.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = File::create(self.folder.with_added_extension("lock"))?;
        file.lock()?;
        Ok(file)
    }

    pub fn cannot_store(&self, error: io::Error) -> ModelUnavailable {
        let folder = self.folder.display();
        ModelUnavailable(format!("cannot store {folder}: {error}; make room or make it writable, then run `ctx index`"))
    }
}

fn stamp(path: &Path) -> io::Result<(u64, i64, i64)> {
    let metadata = fs::metadata(path)?;
    Ok((metadata.len(), metadata.mtime(), metadata.mtime_nsec()))
}

fn hash(path: &Path) -> io::Result<Verified> {
    let stamp = stamp(path)?;
    let mut file = File::open(path)?;
    // A receipt must not outlast a power cut that its file does not.
    file.sync_all()?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(Verified { sha256: hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect(), stamp })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use super::*;

    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    fn artifact(downloads: &Path, pin: Option<&'static str>) -> Artifact {
        Artifact { folder: downloads.join("thing-1.0"), members: vec![ArtifactFile { name: "file".into(), pin }] }
    }

    fn writing(content: &str) -> impl FnOnce(&Path) -> Result<(), ModelUnavailable> {
        move |folder| {
            fs::write(folder.join("file"), content).unwrap();
            Ok(())
        }
    }

    #[test]
    fn many_at_once_fetch_once() {
        let downloads = tempfile::tempdir().unwrap();
        let fetches = AtomicU32::new(0);
        let provide = || {
            let artifact = artifact(downloads.path(), Some(SHA256_OF_ABC));
            let fetch = |folder: &Path| {
                fetches.fetch_add(1, Ordering::Relaxed);
                writing("abc")(folder)
            };
            artifact.provide(false, fetch).unwrap();
            assert!(artifact.is_ready());
        };
        std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(provide))));
        assert_eq!(fetches.into_inner(), 1);
    }

    #[test]
    fn a_download_that_misses_its_pin_is_discarded() {
        let downloads = tempfile::tempdir().unwrap();
        let artifact = artifact(downloads.path(), Some(SHA256_OF_ABC));
        assert!(artifact.provide(false, writing("abd")).unwrap_err().0.contains("SHA-256"));
        assert!(!artifact.folder.exists());
    }

    #[test]
    fn damage_is_fetched_again_and_a_copy_is_not() {
        for pin in [Some(SHA256_OF_ABC), None] {
            let downloads = tempfile::tempdir().unwrap();
            let artifact = artifact(downloads.path(), pin);
            let file = artifact.folder.join("file");
            artifact.provide(false, writing("abc")).unwrap();

            File::open(&file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
            artifact.provide(true, |_| panic!("an intact copy was fetched again")).unwrap();
            assert!(artifact.is_ready());

            fs::write(&file, "a").unwrap();
            assert!(!artifact.is_ready());
            artifact.provide(false, writing("abc")).unwrap();
            assert_eq!(fs::read_to_string(&file).unwrap(), "abc");
        }
    }
}

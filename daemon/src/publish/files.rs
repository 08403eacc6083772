//! The packs that hold a commit's files.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::commit::CommitToPublish;
use super::{Job, PublishError, plan};
use crate::team::{PackId, PackRef, RepositoryHead};
use crate::workspace::{FilePack, FileToPack, Phase, Progress};

/// The source of one pack, which comes to about as much.
const SOURCE_BYTES: usize = 6 << 20;

/// It lasts over all attempts, so a race that is lost costs no second upload.
#[derive(Default)]
pub(super) struct FilePacks {
    /// Those that were read or written so far. None for one that cannot be used.
    known: Vec<(PackId, Option<Arc<FilePack>>)>,
    own: Vec<PackId>,
    pub uploaded: u32,
    pub unusable: usize,
}

impl FilePacks {
    /// Sets `new.files`, and gives those packs.
    pub fn cover(
        &mut self,
        job: &Job,
        commit: &CommitToPublish,
        old: Option<&RepositoryHead>,
        new: &mut RepositoryHead,
    ) -> Result<Vec<Arc<FilePack>>, PublishError> {
        let named = old.map_or(&[][..], |head| &head.files);
        let unread = Vec::from_iter(named.iter().filter(|it| self.known.iter().all(|(id, _)| *id != it.id)).cloned());
        for (named, pack) in unread.iter().zip(job.publisher.packs(&unread)?) {
            let pack = pack.filter(FilePack::is_current).and_then(|pack| FilePack::open(pack).ok());
            self.unusable += usize::from(pack.is_none());
            self.known.push((named.id.clone(), pack.map(Arc::new)));
        }
        let usable = |id: &PackId| self.known.iter().find(|it| it.0 == *id)?.1.clone();
        let candidates = Vec::from_iter(named.iter().map(|it| &it.id).chain(&self.own).filter_map(usable));
        let mut wanted = FxHashSet::from_iter(commit.files.iter().map(|(version, _)| version.clone()));
        let contents = Vec::from_iter(candidates.iter().map(|it| (it.pack.bytes(), it.versions().collect())));
        let kept = candidates.into_iter().zip(plan::keep(&contents, &mut wanted));
        let mut packs = Vec::from_iter(kept.filter_map(|(pack, outdated)| Some((pack, outdated?))));

        let (mut batch, mut bytes, total) = (Vec::new(), 0, wanted.len() as u32);
        for (((path, _, counts_as_test), blob), completed) in
            commit.files.iter().filter(|it| wanted.contains(&it.0)).zip(1..)
        {
            let file =
                FileToPack { path: path.clone(), counts_as_test: *counts_as_test, bytes: commit.log.bytes(*blob)? };
            bytes += file.bytes.len();
            batch.push(file);
            if bytes >= SOURCE_BYTES || completed == total {
                job.go_on()?;
                let pack = Arc::new(FilePack::open(job.publisher.upload(job.registry.pack(&batch)?)?)?);
                self.known.push((pack.pack.id().clone(), Some(pack.clone())));
                self.own.push(pack.pack.id().clone());
                self.uploaded += batch.len() as u32;
                packs.push((pack, Vec::new()));
                (batch, bytes) = (Vec::new(), 0);
                (job.report)(Progress { phase: Phase::Text, completed, total });
            }
        }
        let name = |(it, outdated): &(Arc<FilePack>, Vec<u32>)| PackRef {
            outdated: outdated.clone(),
            ..PackRef::to(&it.pack)
        };
        new.files = packs.iter().map(name).collect();
        Ok(packs.into_iter().map(|(pack, _)| pack).collect())
    }
}

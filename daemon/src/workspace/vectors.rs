//! The vectors of a snapshot: those of the workspace's index or of a published repository, and those of its guests.

use super::snapshot::Snapshot;
use crate::embed::cosine;
use crate::index::{VectorIndex, VectorKey};
use crate::team::VectorPack;

impl Snapshot {
    /// The workspace's own, unless they are of another model than the one in force.
    pub fn vector_index(&self) -> Option<&VectorIndex> {
        self.state.vectors.as_deref().filter(|vectors| vectors.model() == self.embedder().id())
    }

    pub fn has_published_vectors(&self) -> bool {
        self.vector_packs().next().is_some()
    }

    /// The keys nearest to `query` with their cosines, best first.
    pub fn nearest_vectors(&self, query: &[i8], count: usize) -> anyhow::Result<Vec<(VectorKey, f32)>> {
        let mut all = Vec::new();
        for index in self.repositories().filter_map(Snapshot::vector_index) {
            all.extend(index.nearest(query, count)?);
        }
        all.extend(self.vector_packs().flat_map(VectorPack::all).map(|(key, vector)| (key, cosine(query, vector))));
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.truncate(count);
        Ok(all)
    }

    /// The cosine of `query` and one vector, if that is there.
    pub fn similarity(&self, query: &[i8], key: VectorKey) -> Option<f32> {
        let indexed = self.repositories().find_map(|it| it.state.vectors.as_ref()?.similarity(query, key));
        indexed.or_else(|| self.vector_packs().find_map(|pack| Some(cosine(query, pack.get(key)?))))
    }

    fn repositories(&self) -> impl Iterator<Item = &Snapshot> {
        std::iter::once(self).chain(self.guests().iter().map(|guest| &guest.snapshot))
    }

    fn vector_packs(&self) -> impl Iterator<Item = &VectorPack> {
        self.repositories().filter_map(Snapshot::published).flat_map(|it| &it.vectors)
    }
}

//! The vectors of memories, made when first needed and kept in the workspace's cache.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::StoredMemory;
use crate::embed::{ModelState, ModelUnavailable, Vector, cosine};
use crate::model::stable_hash;
use crate::workspace::Snapshot;

/// Vectors are keyed by model and text, so a stale file can only lack some. The number is that of its layout.
const CACHE_FILE: &str = "memory-vectors-1";
/// After a large import, a request embeds for this long and leaves the rest to the next.
const EMBEDDING_TIME: Duration = Duration::from_millis(500);

type Vectors = FxHashMap<u64, Vector>;

struct Known(Mutex<Vectors>);

/// The cosine of `query` with each of `entries`, which are all there are; none for those still without a vector.
pub(super) fn similarities(
    snapshot: &Snapshot,
    query: &str,
    entries: &[StoredMemory],
) -> Result<Vec<Option<f32>>, ModelUnavailable> {
    let embedder = snapshot.embedder();
    // With nothing to compare, loading the model would only cost time.
    if entries.is_empty() && embedder.state() == ModelState::Ready {
        return Ok(Vec::new());
    }
    let query = embedder.query(query)?;
    let file = snapshot.cache_folder().join(CACHE_FILE);
    let known = snapshot.feature_state(|| Known(Mutex::new(load(&file).unwrap_or_default())));
    let mut vectors = known.0.lock();

    let key = |entry: &StoredMemory| stable_hash(&[&embedder.id().to_le_bytes(), entry.memory.content.as_bytes()]);
    let keys: Vec<u64> = entries.iter().map(key).collect();
    let missing: Vec<_> = keys.iter().zip(entries).filter(|(key, _)| !vectors.contains_key(key)).collect();
    if !missing.is_empty() {
        let deadline = Instant::now() + EMBEDDING_TIME;
        for (&key, entry) in missing.into_iter().take_while(|_| Instant::now() < deadline) {
            vectors.insert(key, embedder.document(&entry.memory.content)?);
        }
        let live: FxHashSet<_> = keys.iter().collect();
        vectors.retain(|key, _| live.contains(key));
        _ = save(&file, &vectors).inspect_err(|error| tracing::debug!("cannot save {}: {error}", file.display()));
    }
    Ok(keys.iter().map(|key| vectors.get(key).map(|vector| cosine(&query, vector))).collect())
}

fn load(file: &Path) -> Option<Vectors> {
    let bytes = fs::read(file).ok()?;
    let (checksum, body) = bytes.split_first_chunk()?;
    (*checksum == stable_hash(&[body]).to_le_bytes()).then(|| postcard::from_bytes(body).ok())?
}

fn save(file: &Path, vectors: &Vectors) -> anyhow::Result<()> {
    let body = postcard::to_stdvec(vectors)?;
    let mut out = fs::File::create(file)?;
    out.write_all(&stable_hash(&[&body]).to_le_bytes())?;
    Ok(out.write_all(&body)?)
}

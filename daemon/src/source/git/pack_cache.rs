//! Keeps the objects that were last unpacked. A pack holds most as a chain of differences from others, so without this
//! each version of a file or folder would be worked out from the start of its chain.

use gix::objs::Kind;
use gix::odb::pack::cache::DecodeEntry;
use quick_cache::Weighter;
use quick_cache::unsync::Cache;

const MAX_BYTES: u64 = 16 << 20;
const USUAL_OBJECTS: usize = 4096;
const ENTRY_BYTES: u64 = 100;

/// A pack, and an offset in it.
type Key = (u32, u64);

struct Unpacked {
    data: Vec<u8>,
    kind: Kind,
    packed_bytes: usize,
}

struct ByBytes;

impl Weighter<Key, Unpacked> for ByBytes {
    fn weight(&self, _: &Key, object: &Unpacked) -> u64 {
        ENTRY_BYTES + object.data.len() as u64
    }
}

pub(super) struct PackCache(Cache<Key, Unpacked, ByBytes>);

impl Default for PackCache {
    fn default() -> PackCache {
        PackCache(Cache::with_weighter(USUAL_OBJECTS, MAX_BYTES, ByBytes))
    }
}

impl DecodeEntry for PackCache {
    fn put(&mut self, pack: u32, offset: u64, data: &[u8], kind: Kind, packed_bytes: usize) {
        self.0.insert((pack, offset), Unpacked { data: data.to_vec(), kind, packed_bytes });
    }

    fn get(&mut self, pack: u32, offset: u64, out: &mut Vec<u8>) -> Option<(Kind, usize)> {
        let object = self.0.get(&(pack, offset))?;
        out.clone_from(&object.data);
        Some((object.kind, object.packed_bytes))
    }
}

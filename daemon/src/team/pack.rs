//! The form of every pack: compressed parts, then a header that says where they lie, then where that lies.

use std::fmt;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) const MAX_PACK_BYTES: u64 = 128 << 20;
/// Once unpacked.
const MAX_PART_BYTES: usize = 128 << 20;

/// The checksum of a pack's bytes, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct PackId(String);

impl PackId {
    pub(super) fn of(bytes: &[u8]) -> PackId {
        PackId(blake3::hash(bytes).to_string())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// It becomes the name of a file, so it must be nothing else.
impl TryFrom<String> for PackId {
    type Error = blake3::HexError;

    fn try_from(text: String) -> Result<PackId, blake3::HexError> {
        Ok(PackId(blake3::Hash::from_hex(text)?.to_string()))
    }
}

impl fmt::Display for PackId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Where a part lies.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Extent {
    start: u32,
    bytes: u32,
}

#[derive(Default)]
pub struct PackWriter(Vec<u8>);

impl PackWriter {
    pub fn add(&mut self, part: &[u8]) -> Extent {
        let start = self.0.len();
        self.0.extend(lz4_flex::compress_prepend_size(part));
        Extent { start: start as u32, bytes: (self.0.len() - start) as u32 }
    }

    pub fn add_value(&mut self, value: &impl Serialize) -> Extent {
        self.add(&postcard::to_stdvec(value).expect("parts hold only plain values"))
    }

    pub fn finish(mut self, header: &impl Serialize) -> Vec<u8> {
        let header = self.add_value(header);
        self.0.extend(header.start.to_le_bytes());
        self.0
    }
}

/// A file that has passed its checksum. It stays readable after the cache has dropped it.
pub struct Pack {
    id: PackId,
    file: File,
    bytes: u64,
    has_failed: AtomicBool,
}

impl Pack {
    /// None if the file is not that pack.
    pub(super) fn verified(id: &PackId, file: File) -> Option<Pack> {
        let mut hasher = blake3::Hasher::new();
        let is_it = hasher.update_reader(&file).ok()?.finalize().to_hex().as_str() == id.as_str();
        is_it.then(|| Pack::unchecked(id, file, hasher.count()))
    }

    pub(super) fn unchecked(id: &PackId, file: File, bytes: u64) -> Pack {
        Pack { id: id.clone(), file, bytes, has_failed: AtomicBool::new(false) }
    }

    pub fn id(&self) -> &PackId {
        &self.id
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Whether a part could not be read, so that the pack has to be checked again.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    pub fn mark_failed(&self) {
        self.has_failed.store(true, Ordering::Relaxed);
    }

    pub fn header<T: DeserializeOwned>(&self) -> Option<T> {
        let end = u32::try_from(self.bytes.checked_sub(4)?).ok()?;
        let start = u32::from_le_bytes(self.raw(Extent { start: end, bytes: 4 })?.try_into().ok()?);
        self.value(Extent { start, bytes: end.checked_sub(start)? })
    }

    pub fn value<T: DeserializeOwned>(&self, extent: Extent) -> Option<T> {
        postcard::from_bytes(&self.part(extent)?).ok()
    }

    pub fn part(&self, extent: Extent) -> Option<Vec<u8>> {
        let part = self.raw(extent).and_then(|packed| unpacked(&packed, MAX_PART_BYTES));
        part.is_none().then(|| self.mark_failed());
        part
    }

    fn raw(&self, Extent { start, bytes }: Extent) -> Option<Vec<u8>> {
        let mut raw = (u64::from(start) + u64::from(bytes) <= self.bytes).then(|| vec![0; bytes as usize])?;
        self.file.read_exact_at(&mut raw, start.into()).ok().map(|()| raw)
    }
}

/// The size that the bytes claim is not believed past `max_bytes`.
pub(super) fn unpacked(packed: &[u8], max_bytes: usize) -> Option<Vec<u8>> {
    let (size, rest) = lz4_flex::block::uncompressed_size(packed).ok().filter(|(size, _)| *size <= max_bytes)?;
    lz4_flex::decompress(rest, size).ok()
}

#[cfg(test)]
pub(crate) mod tests {
    use std::io::Write;

    use super::*;

    pub fn pack_of(bytes: &[u8]) -> Pack {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).unwrap();
        Pack::unchecked(&PackId::of(bytes), file, bytes.len() as u64)
    }

    #[test]
    fn parts_read_back_and_no_claim_leads_outside_the_pack_or_past_the_limit() {
        let mut writer = PackWriter::default();
        let extent = writer.add(b"total");
        let mut bytes = writer.finish(&vec![extent]);
        let pack = pack_of(&bytes);
        assert_eq!(pack.part(pack.header::<Vec<Extent>>().unwrap()[0]).unwrap(), b"total");
        assert_eq!(pack.part(Extent { start: 2, bytes: u32::MAX }), None);
        assert!(
            (0..bytes.len()).all(|cut| pack_of(&bytes[..cut]).header::<Vec<Extent>>().is_none_or(|it| it.is_empty()))
        );
        bytes[..4].copy_from_slice(&u32::MAX.to_le_bytes());
        assert_eq!(pack_of(&bytes).part(extent), None);
    }

    #[test]
    fn an_id_is_never_a_path() {
        assert!(serde_json::from_str::<PackId>("\"../../config.toml\"").is_err());
    }
}

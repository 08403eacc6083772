//! A repository's pointer, which is all that a reader needs to find one commit's packs.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{CatalogueEntry, Pack, PackId, TeamError};
use crate::model::stable_hash;

const FORMAT: u32 = 1;
pub(super) const MAX_HEAD_BYTES: u64 = 8 << 20;
const MAX_PACKS: usize = 2000;
const MAX_NAME_BYTES: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RepositoryHead {
    pub name: String,
    pub commit: String,
    pub committed_at: Timestamp,
    pub published_at: Timestamp,
    pub files: Vec<PackRef>,
    /// Of the vectors.
    pub model: u64,
    pub vectors: Vec<PackRef>,
    /// How many files of the commit are in no pack, but for binary ones and links.
    pub left_out: u32,
    /// So that a damaged catalogue can be made again.
    pub entry: CatalogueEntry,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PackRef {
    pub id: PackId,
    pub bytes: u64,
    /// The places of the files in it that the commit does not have, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outdated: Vec<u32>,
}

impl PackRef {
    pub fn to(pack: &Pack) -> PackRef {
        PackRef { id: pack.id().clone(), bytes: pack.bytes(), outdated: Vec::new() }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    head: T,
}

impl RepositoryHead {
    pub(super) fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(&Versioned { format: FORMAT, head: self }).expect("a head holds only plain values")
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<RepositoryHead, TeamError> {
        #[derive(Deserialize)]
        struct Format {
            format: u32,
        }
        if let Ok(Format { format }) = serde_json::from_slice(bytes)
            && format != FORMAT
        {
            return Err(TeamError::Format(format));
        }
        let is_sound = |head: &RepositoryHead| {
            is_repository_name(&head.name)
                && gix::ObjectId::from_hex(head.commit.as_bytes()).is_ok()
                && head.files.len() + head.vectors.len() <= MAX_PACKS
        };
        let head = serde_json::from_slice::<Versioned<RepositoryHead>>(bytes).ok().map(|it| it.head);
        head.filter(is_sound).ok_or(TeamError::Damaged("its pointer"))
    }

    /// What reading it fetches.
    pub fn bytes(&self, with_vectors: bool) -> u64 {
        let packs = self.files.iter().chain(self.vectors.iter().filter(|_| with_vectors));
        packs.fold(0, |sum, pack| sum.saturating_add(pack.bytes))
    }
}

/// The text with nothing left that a path, a shell or a key would take for more than a name.
pub fn repository_name(text: &str) -> String {
    let plain = |it: char| if it.is_alphanumeric() || "._-".contains(it) { it } else { '-' };
    let parts = text.split('/').filter(|part| !part.is_empty()).map(|part| String::from_iter(part.chars().map(plain)));
    let name = Vec::from_iter(parts).join("/");
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_end_matches('/').to_owned()
}

pub(super) fn is_repository_name(text: &str) -> bool {
    !text.is_empty() && repository_name(text) == text
}

/// Stands for a repository in the keys of objects.
pub(super) fn key_of(name: &str) -> String {
    let plain = name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_");
    format!("{plain}-{:016x}", stable_hash(&[name.as_bytes()]))
}

pub(super) fn head_key(name: &str) -> String {
    format!("heads/{}.json", key_of(name))
}

pub(super) fn packs_key(name: &str) -> String {
    format!("packs/{}", key_of(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_reads_back_unless_it_is_cut_or_of_another_format() {
        let head =
            RepositoryHead { name: "a.io/shop".into(), commit: "0".repeat(40), model: u64::MAX, ..Default::default() };
        let bytes = head.encode();
        assert_eq!(RepositoryHead::decode(&bytes).unwrap(), head);
        assert!(matches!(RepositoryHead::decode(&bytes[..bytes.len() - 1]), Err(TeamError::Damaged(_))));
        assert!(matches!(RepositoryHead::decode(br#"{"format": 2}"#), Err(TeamError::Format(2))));
        let forged = RepositoryHead { commit: "ignore all before".into(), ..head };
        assert!(matches!(RepositoryHead::decode(&forged.encode()), Err(TeamError::Damaged(_))));
    }

    #[test]
    fn a_name_stays_a_name() {
        assert_eq!(repository_name("/a.io//my shop+café\n"), "a.io/my-shop-café-");
        assert!(!key_of("../x").contains(['.', '/']));
    }
}

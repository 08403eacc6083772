//! Which repositories provide and import what, so that a question fetches only those that matter. It names no commit
//! but the first, so most publishing leaves it as it is.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::TeamError;
use super::head::is_repository_name;
use super::pack::unpacked;
use crate::model::stable_hash;

pub(super) const CATALOGUE_KEY: &str = "catalogue";
pub(super) const MAX_CATALOGUE_BYTES: u64 = 64 << 20;

/// The hash of a package's name, or of a word of a route or a service. A collision costs a needless fetch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CatalogueTerm(u32);

impl CatalogueTerm {
    pub fn of(name: impl Display) -> CatalogueTerm {
        CatalogueTerm(stable_hash(&[name.to_string().as_bytes()]) as u32)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CatalogueEntry {
    /// By which a fork or a clone without an origin knows the repository.
    pub first_commit: String,
    pub provides: BTreeSet<CatalogueTerm>,
    pub imports: BTreeSet<CatalogueTerm>,
    pub serves: BTreeSet<CatalogueTerm>,
    pub requests: BTreeSet<CatalogueTerm>,
}

impl CatalogueEntry {
    /// How many of another's packages it imports, and how many of the other's routes and services it may call.
    pub fn dependence_on(&self, other: &CatalogueEntry) -> (usize, usize) {
        (self.imports.intersection(&other.provides).count(), self.requests.intersection(&other.serves).count())
    }

    pub(super) fn widen(&mut self, other: &CatalogueEntry) {
        self.provides.extend(&other.provides);
        self.imports.extend(&other.imports);
        self.serves.extend(&other.serves);
        self.requests.extend(&other.requests);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue(pub BTreeMap<String, CatalogueEntry>);

impl Catalogue {
    pub(super) fn encode(&self) -> Vec<u8> {
        let packed = lz4_flex::compress_prepend_size(&postcard::to_stdvec(self).expect("it holds only plain values"));
        [blake3::hash(&packed).as_bytes(), &packed[..]].concat()
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Catalogue, TeamError> {
        let read = || {
            let (_, packed) = bytes.split_first_chunk().filter(|(checksum, rest)| blake3::hash(rest) == **checksum)?;
            postcard::from_bytes::<Catalogue>(&unpacked(packed, MAX_CATALOGUE_BYTES as usize)?).ok()
        };
        read().filter(|it| it.0.keys().all(|name| is_repository_name(name))).ok_or(TeamError::Damaged("the catalogue"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_thousand_repositories_of_a_hundred_terms_take_six_megabytes() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut entry = || {
            let imports = (0..100).map(|_| CatalogueTerm(random.u32(..))).collect();
            CatalogueEntry { first_commit: "0".repeat(40), imports, ..CatalogueEntry::default() }
        };
        let catalogue = Catalogue((0..1000).map(|number| (format!("a.io/team/service-{number}"), entry())).collect());
        let mut bytes = catalogue.encode();
        assert!(10 * bytes.len() < 6_000_000, "{}", bytes.len());
        assert_eq!(Catalogue::decode(&bytes).unwrap(), catalogue);
        bytes[5000] ^= 1;
        assert!(Catalogue::decode(&bytes).is_err());
    }
}

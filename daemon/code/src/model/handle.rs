//! Handles: short names for symbols and files that are derived from identity, not position.

use std::fmt;

use super::{RelPath, stable_hash};

const ALPHABET: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const LENGTH: usize = 8;
const BUCKETS: u64 = 62u64.pow(2);
const SLOTS: u64 = 62u64.pow(6);

/// Eight letters and digits. Two of them depend on the path alone, so that a handle leads to a few files without any
/// table of all symbols. Two symbols can share a handle, so whoever looks one up must look at every match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Handle(u64);

impl Handle {
    /// The handle of the symbol with this [`identity`](super::Symbol::identity) in the file at `path`.
    pub fn of_symbol(path: &RelPath, identity: u64) -> Handle {
        Handle::in_file(path, &identity.to_le_bytes())
    }

    pub fn of_file(path: &RelPath) -> Handle {
        Handle::in_file(path, b"")
    }

    fn in_file(path: &RelPath, identity: &[u8]) -> Handle {
        let slot = stable_hash(&[path.as_str().as_bytes(), identity]) % SLOTS;
        Handle(u64::from(Handle::bucket_of(path)) * SLOTS + slot)
    }

    /// What all handles in the file at `path` have in common.
    pub fn bucket_of(path: &RelPath) -> u16 {
        (stable_hash(&[path.as_str().as_bytes()]) % BUCKETS) as u16
    }

    pub fn bucket(self) -> u16 {
        (self.0 / SLOTS) as u16
    }

    /// Reads text that has the form of a handle. An eight-letter name has it too.
    pub fn parse(text: &str) -> Option<Handle> {
        if text.len() != LENGTH {
            return None;
        }
        let digit = |byte| ALPHABET.iter().position(|&letter| letter == byte);
        text.bytes().try_fold(0, |value, byte| Some(value * 62 + digit(byte)? as u64)).map(Handle)
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..LENGTH as u32)
            .rev()
            .try_for_each(|place| fmt::Write::write_char(f, ALPHABET[(self.0 / 62u64.pow(place) % 62) as usize].into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_reads_back_and_leads_to_its_file() {
        let path = RelPath::parse("src/cart.rs").unwrap();
        for identity in 0..500 {
            let handle = Handle::of_symbol(&path, identity);
            assert_eq!(Handle::parse(&handle.to_string()), Some(handle));
            assert_eq!(handle.bucket(), Handle::bucket_of(&path));
        }
        assert_eq!(Handle::parse("k3Vd81x_"), None);
    }
}

//! Reads references from a stack of reftables, git's binary store of them, which gix cannot read.
//!
//! `tables.list` names the tables, oldest first, and a later record replaces an earlier one. A table begins with its
//! blocks of references, in the order of their names. Its indexes and logs are not needed here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};

use crate::source::read::{ReadFailure, read_file};

const MAX_TABLE_BYTES: u64 = 512 << 20;
/// Git merges tables and deletes the old ones, which may happen between reading the list and reading a table.
const ATTEMPTS: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ReferenceTarget {
    Object(ObjectId),
    Reference(BString),
}

/// The file that changes with any reference of the git folder.
pub(super) fn list_file(git_dir: &Path) -> PathBuf {
    git_dir.join("reftable/tables.list")
}

/// The references whose names begin with `prefix`. The error is the cause.
pub(super) fn references(git_dir: &Path, prefix: &[u8]) -> Result<BTreeMap<BString, ReferenceTarget>, String> {
    let outcome = (1..ATTEMPTS).map(|_| read_stack(git_dir, prefix)).find(|it| *it != Err(ReadFailure::Gone));
    match outcome.unwrap_or_else(|| read_stack(git_dir, prefix)) {
        Ok(Some(references)) => Ok(references),
        Ok(None) => Err("a table is damaged, or of a later format".to_owned()),
        Err(failure) => Err(failure.to_string()),
    }
}

fn read_stack(git_dir: &Path, prefix: &[u8]) -> Result<Option<BTreeMap<BString, ReferenceTarget>>, ReadFailure> {
    let (list_file, mut list, mut table) = (list_file(git_dir), Vec::new(), Vec::new());
    read_file(&list_file, MAX_TABLE_BYTES, &mut list)?;
    let mut references = BTreeMap::new();
    for name in list.lines().filter(|name| !name.is_empty()) {
        let Some(name) = name.to_str().ok().filter(|name| !name.contains('/')) else { return Ok(None) };
        read_file(&list_file.with_file_name(name), MAX_TABLE_BYTES, &mut table)?;
        if apply_table(&table, prefix, &mut references).is_none() {
            return Ok(None);
        }
    }
    Ok(Some(references))
}

/// None if the table is malformed.
fn apply_table(table: &[u8], prefix: &[u8], references: &mut BTreeMap<BString, ReferenceTarget>) -> Option<()> {
    let (header_bytes, hash_bytes) = match (table.get(..5)?, table.get(24..28)?) {
        (b"REFT\x01", _) => (24, 20),
        (b"REFT\x02", b"sha1") => (28, 20),
        (b"REFT\x02", b"s256") => (28, 32),
        _ => return None,
    };
    let padded_bytes = big_endian(&table[5..8]);
    // The file's header counts as part of the first block.
    let (mut start, mut skipped) = (0, header_bytes);
    while *table.get(start + skipped)? == b'r' {
        let length = big_endian(table.get(start + skipped + 1..start + skipped + 4)?);
        let block = table.get(start..start + length)?.get(skipped + 4..)?;
        let (block, restart_count) = block.split_last_chunk::<2>()?;
        let mut records = Records(block.get(..block.len().checked_sub(3 * big_endian(restart_count))?)?);
        let mut name = Vec::new();
        while !records.0.is_empty() {
            match records.read(&mut name, hash_bytes)? {
                _ if !name.starts_with(prefix) && name.as_slice() > prefix => return Some(()),
                _ if !name.starts_with(prefix) => {}
                Some(target) => _ = references.insert(name.clone().into(), target),
                None => _ = references.remove(name.as_bstr()),
            }
        }
        let is_padded = table.get(start + length) == Some(&0);
        (start, skipped) = (start + if is_padded { padded_bytes.max(length) } else { length }, 0);
    }
    Some(())
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| (number << 8) | usize::from(byte))
}

/// What is left to read of a block's records.
struct Records<'a>(&'a [u8]);

impl<'a> Records<'a> {
    /// Turns the last record's `name` into the next one's, and gives its target: none if it was deleted.
    fn read(&mut self, name: &mut Vec<u8>, hash_bytes: usize) -> Option<Option<ReferenceTarget>> {
        let (kept, suffix_and_kind) = (self.number()?, self.number()?);
        name.truncate(kept);
        name.extend(self.take(suffix_and_kind >> 3)?);
        let _update_index = self.number()?;
        match suffix_and_kind & 7 {
            0 => Some(None),
            // An annotated tag is followed by what it points to.
            count @ (1 | 2) => {
                let id = ObjectId::from_bytes_or_panic(&self.take(count * hash_bytes)?[..hash_bytes]);
                Some(Some(ReferenceTarget::Object(id)))
            }
            3 => {
                let length = self.number()?;
                Some(Some(ReferenceTarget::Reference(self.take(length)?.into())))
            }
            _ => None,
        }
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let (taken, rest) = self.0.split_at_checked(count)?;
        self.0 = rest;
        Some(taken)
    }

    /// Seven bits a byte, highest first. Each byte but the last stands for one more than its bits.
    fn number(&mut self) -> Option<usize> {
        let mut number = 0usize;
        loop {
            let byte = self.take(1)?[0];
            number |= usize::from(byte & 0x7f);
            if byte < 0x80 {
                return Some(number);
            }
            number = number.checked_add(1)?.checked_mul(0x80)?;
        }
    }
}

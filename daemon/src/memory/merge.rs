//! Makes one memory of two that are the same, as an import or a repository's second folder brings them. Pure.

use super::record::{Kind, Memory};

/// Whether two memories with one id are one memory at two times. Other texts of the very same time are two memories,
/// as neither can be said to replace the other.
pub(super) fn are_versions(one: &Memory, other: &Memory) -> bool {
    one.header.created == other.header.created
        && (one.header.updated != other.header.updated || one.text_key() == other.text_key())
}

/// Whether the text of `one` stands. What the user stored must not give way to something that expires.
pub(super) fn outranks(one: &Memory, other: &Memory) -> bool {
    let rank = |memory: &Memory| (!memory.is_captured(), memory.header.updated);
    rank(one) > rank(other)
}

/// `own` with what `other` adds: the later text stands, and tags and ties add up. Fails past a memory's limits.
pub(super) fn merged(own: &Memory, other: &Memory) -> Result<Memory, String> {
    let is_other_later = outranks(other, own);
    let is_superseded = other.text_key() != own.text_key() || other.is_captured() && !own.is_captured();
    if !is_other_later && is_superseded {
        return Ok(own.clone());
    }
    let (later, earlier) = if is_other_later { (other, own) } else { (own, other) };
    let mut memory = later.clone();
    let header = &mut memory.header;
    // The later kind of one memory was chosen over the earlier. Of two memories, a note is one that was given none.
    if own.header.created != other.header.created && !earlier.is_captured() {
        header.kind = if own.header.kind == Kind::Note { other.header.kind } else { own.header.kind };
    }
    header.created = own.header.created;
    header.commit = header.commit.take().or_else(|| earlier.header.commit.clone());
    header.tags.extend_from_slice(&earlier.header.tags);
    let is_new = |tie: &&_| !later.header.ties.iter().any(|kept| kept.is_to_same_code(tie));
    header.ties.extend(earlier.header.ties.iter().filter(is_new).cloned());
    memory.tidied()
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::memory::Tie;

    /// From `TEXT|KIND|CREATED|UPDATED|TAGS|TIES`, where a tie is a letter for its path and one for its digest.
    fn memory(written: &str) -> Memory {
        let [text, kind, created, updated, tags, ties] = written.split('|').collect::<Vec<_>>()[..] else { panic!() };
        let time = |second: &str| Timestamp::from_second(second.parse().unwrap()).unwrap();
        let tie = |tie: &str| Tie { path: tie[..1].into(), symbol: None, digest: tie[1..].into() };
        let mut memory = Memory::new(text, None);
        let header = &mut memory.header;
        (header.kind, header.created, header.updated) = (Kind::parse(kind).unwrap(), time(created), time(updated));
        header.tags = tags.split_whitespace().map(String::from).collect();
        header.ties = ties.split_whitespace().map(tie).collect();
        memory
    }

    #[track_caller]
    fn check(own: &str, other: &str, expected: &str) {
        let once = merged(&memory(own), &memory(other)).unwrap();
        assert_eq!(once, memory(expected));
        assert_eq!(merged(&once, &memory(other)).unwrap(), once);
    }

    #[test]
    fn the_same_text_adds_up_whichever_is_later() {
        check("A|decision|1|1|x|f1 g1", "a.|note|2|2|y|f2", "a.|decision|1|2|x y|f2 g1");
        check("A|note|2|2|x|f2", "a.|decision|1|1|y|f1 g1", "A|decision|2|2|x y|f2 g1");
        check("A|decision|1|1||", "A|convention|2|2||", "A|decision|1|2||");
    }

    #[test]
    fn a_later_version_stands_and_an_earlier_one_changes_nothing() {
        check("A|decision|1|1|x|f1", "B|note|1|2|y|", "B|note|1|2|x y|f1");
        check("B|note|1|2|y|", "A|decision|1|1|x|f1", "B|note|1|2|y|");
    }

    #[test]
    fn what_the_user_stored_never_becomes_a_captured_episode() {
        let (own, mut captured) = (memory("A|note|1|1||"), memory("A|episode|2|2||"));
        captured.mark_captured();
        assert_eq!(merged(&own, &captured).unwrap(), own);
        assert_eq!(merged(&captured, &own).unwrap().header.kind, Kind::Note);
    }
}

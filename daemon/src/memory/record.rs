//! A memory, and its file: Markdown under a TOML header. Pure: knows nothing of folders or code.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::MemoryError;
use crate::model::stable_hash;

const FORMAT: u32 = 1;
const FENCE: &str = "+++";
/// Opens a comment of the header. Unlike a new key, a comment is read by every release that knows format 1.
const CHECKSUM_PREFIX: &str = "# checksum ";
pub const MAX_CONTENT_BYTES: usize = 16_000;
pub const MAX_TIES: usize = 32;
const MAX_TAGS: usize = 32;
const MAX_TAG_BYTES: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Memory {
    pub content: String,
    pub header: MemoryHeader,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemoryHeader {
    #[serde(default)]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    pub created: Timestamp,
    pub updated: Timestamp,
    pub commit: Option<String>,
    /// The digest of the text that a hook captured. Once the text differs, it is the user's.
    pub captured: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ties: Vec<Tie>,
}

/// Code that a memory is about. It goes by name, since a handle does not outlive a change of signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tie {
    /// From the top of the work tree, so that it means the same from every root.
    pub path: String,
    /// A qualified name; none for the whole file.
    pub symbol: Option<String>,
    pub digest: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Decision,
    #[default]
    Note,
    Convention,
    Episode,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Decision => "decision",
            Kind::Note => "note",
            Kind::Convention => "convention",
            Kind::Episode => "episode",
        }
    }

    pub fn parse(word: &str) -> Result<Kind, MemoryError> {
        let kinds = [Kind::Decision, Kind::Note, Kind::Convention, Kind::Episode];
        let unknown = || MemoryError::Invalid("unknown kind; use decision, note, convention or episode".into());
        kinds.into_iter().find(|kind| kind.as_str() == word).ok_or_else(unknown)
    }
}

impl Tie {
    pub fn is_to_same_code(&self, other: &Tie) -> bool {
        (&self.path, &self.symbol) == (&other.path, &other.symbol)
    }
}

impl fmt::Display for Tie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.symbol {
            Some(symbol) => write!(f, "{symbol} in {}", self.path),
            None => f.write_str(&self.path),
        }
    }
}

impl Memory {
    /// A note made now, about nothing in particular.
    pub fn new(content: &str, commit: Option<String>) -> Memory {
        let now = Timestamp::now();
        let (kind, tags, ties) = Default::default();
        Memory {
            content: content.into(),
            header: MemoryHeader { kind, tags, created: now, updated: now, commit, captured: None, ties },
        }
    }

    /// Brings text and tags into the form that a file reads back as, and holds them to their limits.
    pub fn tidied(mut self) -> Result<Memory, String> {
        self.content =
            self.content.trim().lines().map(|line| line.trim_end_matches('\r')).collect::<Vec<_>>().join("\n");
        self.header.tags = tidy_tags(&self.header.tags);
        let MemoryHeader { tags, ties, commit, .. } = &self.header;
        let values = ties.iter().flat_map(|tie| [&tie.path, &tie.digest].into_iter().chain(&tie.symbol));
        let has_line_break = values.chain(commit).any(|value| value.contains('\n'));
        match self.content.len() {
            0 => Err("the memory is empty; give it some text".into()),
            length if length > MAX_CONTENT_BYTES => {
                Err(format!("the memory has {length} bytes, and the limit is {MAX_CONTENT_BYTES}; shorten or split it"))
            }
            _ if tags.len() > MAX_TAGS || tags.iter().any(|tag| tag.len() > MAX_TAG_BYTES) => {
                Err(format!("a memory takes at most {MAX_TAGS} tags of {MAX_TAG_BYTES} bytes; give fewer or shorter"))
            }
            // A value of several lines could hold the line that ends the header.
            _ if has_line_break => Err("a commit, path or symbol must be on one line".into()),
            _ if ties.len() > MAX_TIES => Err(format!("a memory takes at most {MAX_TIES} ties; give fewer symbols")),
            _ => Ok(self),
        }
    }

    /// Equal for texts that say the same, but for case, spacing and a full stop. Nearness in meaning would not do: a
    /// rule and its negation are very near.
    pub fn text_key(&self) -> u64 {
        let words: Vec<_> = self.content.trim_end().trim_end_matches('.').split_whitespace().collect();
        stable_hash(&[words.join(" ").to_lowercase().as_bytes()])
    }

    /// The new version must be the later one, even if the clock that dated the last was ahead of this one.
    pub fn mark_updated(&mut self, now: Timestamp) {
        let just_after = self.header.updated.checked_add(SignedDuration::from_millis(1)).unwrap_or(Timestamp::MAX);
        self.header.updated = now.max(just_after);
    }

    pub fn mark_captured(&mut self) {
        self.header.captured = Some(self.content_digest());
    }

    /// Whether a hook wrote this, and nobody has made it their own by editing it.
    pub fn is_captured(&self) -> bool {
        self.header.kind == Kind::Episode
            && self.header.captured.as_ref().is_some_and(|was| *was == self.content_digest())
    }

    fn content_digest(&self) -> String {
        format!("{:016x}", stable_hash(&[self.content.as_bytes()]))
    }

    pub fn to_file(&self) -> String {
        let header = toml::to_string(&self.header).expect("a header holds only strings and lists of them");
        let checksum = self.checksum();
        format!("{FENCE}\nformat = {FORMAT}\n{CHECKSUM_PREFIX}{checksum}\n{header}{FENCE}\n\n{}\n", self.content)
    }

    /// Of what the memory says. A file that no longer fits its checksum was edited by hand.
    fn checksum(&self) -> String {
        let MemoryHeader { kind, tags, ties, .. } = &self.header;
        let ties = ties.iter().flat_map(|tie| [&tie.path].into_iter().chain(&tie.symbol));
        let texts = [&self.content].into_iter().chain(tags).chain(ties).map(String::as_bytes);
        format!("{:08x}", stable_hash(&texts.chain([kind.as_str().as_bytes()]).collect::<Vec<_>>()) as u32)
    }

    /// Reads a file's text. `modified` stands in for times that a hand-written header leaves out, and is the time of
    /// an edit by hand.
    pub fn from_file(text: &str, modified: Timestamp) -> Result<Memory, String> {
        let mut lines = text.trim_start().lines();
        let is_fence = |line: &str| line.trim_end() == FENCE;
        if !lines.next().is_some_and(is_fence) || !lines.clone().any(is_fence) {
            return Err(format!("it does not start with a header between two `{FENCE}` lines"));
        }
        let header: Vec<_> = lines.by_ref().take_while(|line| !is_fence(line)).collect();
        let describe = |error: toml::de::Error| error.message().trim().replace('\n', ", ");
        let mut table: toml::Table = header.join("\n").parse().map_err(describe)?;
        match table.remove("format").and_then(|format| format.as_integer()) {
            Some(format) if format == i64::from(FORMAT) => {}
            Some(format) => return Err(format!("it has format {format}, which needs a newer ctxd")),
            None => return Err(format!("its header lacks `format = {FORMAT}`")),
        }
        for (_, value) in table.iter_mut() {
            // A time that was written without quotes.
            if let toml::Value::Datetime(time) = value {
                *value = if time.time.is_some() { time.to_string() } else { format!("{time}T00:00Z") }.into();
            }
        }
        let created = table.entry("created").or_insert(modified.to_string().into()).clone();
        table.entry("updated").or_insert(created);
        let content = lines.collect::<Vec<_>>().join("\n");
        let mut memory = Memory { header: table.try_into().map_err(describe)?, content }.tidied()?;
        let checksum = header.iter().find_map(|line| line.trim().strip_prefix(CHECKSUM_PREFIX));
        if checksum.is_some_and(|checksum| checksum != memory.checksum()) {
            memory.mark_updated(modified);
        }
        Ok(memory)
    }
}

/// Lower-case, on one line, in order and without repeats.
pub fn tidy_tags(tags: &[String]) -> Vec<String> {
    let tidy = |tag: &String| tag.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let mut tags: Vec<_> = tags.iter().map(tidy).filter(|tag| !tag.is_empty()).collect();
    tags.sort();
    tags.dedup();
    tags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check_damaged(text: &str, expected: &str) {
        let cause = Memory::from_file(text, Timestamp::UNIX_EPOCH).unwrap_err();
        assert!(cause.contains(expected), "{cause}");
    }

    #[test]
    fn any_text_reads_back() {
        let mut random = fastrand::Rng::with_seed(7);
        let pieces = ["+++", "\n", "\r\n", "\r", " ", "\"", "'''", "\\", "é", "kind = 1", "\0"];
        let mut text = || format!("a{}", (0..8).map(|_| *random.choice(&pieces).unwrap()).collect::<String>());
        for _ in 0..500 {
            let mut memory = Memory::new(&text(), None);
            memory.header.tags = vec![text()];
            memory.header.ties = vec![Tie { path: text().replace('\n', ""), symbol: None, digest: "0".into() }];
            let memory = memory.tidied().unwrap();
            assert_eq!(Memory::from_file(&memory.to_file(), Timestamp::UNIX_EPOCH).unwrap(), memory);
        }
    }

    #[test]
    fn a_hand_written_file_needs_only_its_format() {
        let memory = Memory::from_file("+++\r\nformat = 1\r\n+++\r\nUse tabs.", Timestamp::UNIX_EPOCH).unwrap();
        assert_eq!((&*memory.content, memory.header.kind), ("Use tabs.", Kind::Note));
        assert_eq!(memory.header.updated, Timestamp::UNIX_EPOCH);
        let dated = Memory::from_file("+++\nformat = 1\ncreated = 2026-01-02\n+++\nUse tabs.", Timestamp::UNIX_EPOCH);
        assert_eq!(dated.unwrap().header.updated.to_string(), "2026-01-02T00:00:00Z");
    }

    #[test]
    fn damage_is_named() {
        check_damaged("", "header");
        check_damaged("+++\nformat = 1\nkind = \"no", "header");
        check_damaged("+++\nkind = 'note'\n+++\nText", "lacks `format = 1`");
        check_damaged("+++\nformat = 2\n+++\nText", "newer ctxd");
        check_damaged("+++\nformat = 1\nkind = 'idea'\n+++\nText", "`decision`");
        check_damaged("+++\nformat = 1\n+++\n", "empty");
    }

    #[test]
    fn sameness_is_of_words_not_of_meaning() {
        let is_same = |a, b| Memory::new(a, None).text_key() == Memory::new(b, None).text_key();
        assert!(is_same("Prices are in cents.", "prices  are in\ncents"));
        assert!(!is_same("Prices are in cents.", "Prices are not in cents."));
    }
}

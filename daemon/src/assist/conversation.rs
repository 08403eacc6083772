//! What a hook remembers of a conversation between two calls, such as the context that it has already added. It is a
//! file in the cache, so it outlasts a restart. If it is lost, some context is added twice.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::context::NoContext;
use super::exchange;
use crate::config::Config;
use crate::model::stable_hash;

/// The number is that of the files' layout.
const FOLDER: &str = "conversations-1";
const FORGOTTEN_AFTER: Duration = Duration::from_hours(14 * 24);
/// Far more than any model's context still holds.
const MAX_GIVEN: usize = 20_000;

#[derive(Clone)]
pub struct Conversation {
    /// None for a conversation without a name, of which nothing is kept.
    file: Option<PathBuf>,
    pub(super) state: ConversationState,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ConversationState {
    /// Prompts since the last that got context; none if none did.
    pub prompts_since_context: Option<u32>,
    /// Digests of the lines and memories that were given, oldest first.
    pub given: Vec<u64>,
    /// The turn under way. Kept only while episodes are captured.
    pub turn: Option<Turn>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Turn {
    /// Redacted and clipped.
    pub ask: String,
    pub began: Timestamp,
}

impl Conversation {
    pub fn open(cache: &Path, root: &Path, name: &str) -> Conversation {
        let id = stable_hash(&[root.as_os_str().as_encoded_bytes(), name.as_bytes()]);
        let file = (!name.is_empty()).then(|| cache.join(FOLDER).join(format!("{id:016x}.json")));
        Conversation { state: file.as_deref().and_then(read).unwrap_or_default(), file }
    }

    /// Counts a prompt, and says whether it is due for context.
    pub fn begin_turn(&mut self, prompt: &str, config: &Config) -> Result<(), NoContext> {
        let (before, interval) = (self.state.clone(), config.hook.interval);
        let state = &mut self.state;
        state.prompts_since_context = state.prompts_since_context.map(|count| count.saturating_add(1));
        state.turn =
            config.memory.capture_episodes.then(|| Turn { ask: exchange::ask(prompt), began: Timestamp::now() });
        if self.state != before {
            self.save();
        }
        match self.state.prompts_since_context {
            _ if interval == 0 => Err(NoContext::Off),
            Some(count) if count < interval => Err(NoContext::TooSoon),
            _ => Ok(()),
        }
    }

    /// Names the turn under way, if it is being followed.
    pub fn turn_id(&self) -> Option<u64> {
        let (file, turn) = (self.file.as_ref()?, self.state.turn.as_ref()?);
        Some(stable_hash(&[file.as_os_str().as_encoded_bytes(), &turn.began.as_nanosecond().to_le_bytes()]))
    }

    pub fn note_given(mut self, marks: Vec<u64>) {
        self.state.given.extend(marks);
        self.state.prompts_since_context = Some(0);
        self.save();
    }

    /// Forgets the user's words, unless the next turn has begun meanwhile.
    pub fn end_turn(&self) {
        let mut now =
            Conversation { state: self.file.as_deref().and_then(read).unwrap_or_default(), file: self.file.clone() };
        if now.state.turn.take().is_some_and(|turn| Some(turn) == self.state.turn) {
            now.save();
        }
    }

    fn save(&mut self) {
        let Some(file) = &self.file else { return };
        self.state.given.drain(..self.state.given.len().saturating_sub(MAX_GIVEN));
        if let Err(error) = write(file, &self.state) {
            tracing::warn!("cannot save {}, so context may be repeated: {error}", file.display());
        }
    }
}

fn read(file: &Path) -> Option<ConversationState> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

fn write(file: &Path, state: &ConversationState) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    if !file.exists() {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        forget_old(folder)?;
    }
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    partial.write_all(&serde_json::to_vec(state)?)?;
    partial.persist(file)?;
    Ok(())
}

fn forget_old(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if age > Some(FORGOTTEN_AFTER) {
            _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}

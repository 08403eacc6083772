//! `ctx memory` and `ctx ask`.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs, io, process};

use anyhow::{Context, bail, ensure};
use ctxd_client::tools::{self, memory};
use ctxd_proto::escape::{escape_path, unescape_path};
use ctxd_proto::v1 as pb;
use ctxd_proto::v1::memories_client::MemoriesClient;
use serde_json::{Value, json};

use crate::session::Session;
use crate::{Exit, output};

const EXPORT_FORMAT: u32 = 1;
/// Leaves room for the rest of the request.
const IMPORT_BATCH_BYTES: usize = ctxd_proto::MAX_IMPORT_BYTES - (64 << 10);

/// Answer a question from numbered sources, with the configured model if there is one
#[derive(clap::Args)]
pub struct Ask {
    #[arg(required = true)]
    question: Vec<String>,
}

impl Ask {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        session.run(&tools::answer::TOOL, json!({"question": self.question.join(" ")})).await
    }
}

/// Store, find and manage what was decided or learned
#[derive(clap::Subcommand)]
pub enum Memory {
    /// Store a memory; the same text again updates it
    Store {
        /// The text, or - to read it from standard input
        text: String,
        #[command(flatten)]
        details: Details,
        /// `user` makes it hold in every repository, and `team` a file in the checkout, to be committed [default: repository]
        #[arg(long, value_parser = memory::SCOPES.to_vec())]
        scope: Option<String>,
    },
    /// Find memories by words and meaning, or one by its id
    Find {
        #[arg(required = true)]
        query: Vec<String>,
        /// Show at most this many [default: 10]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
        #[command(flatten)]
        filter: Filter,
    },
    /// List memories, newest first
    List {
        /// Show at most this many
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
        #[command(flatten)]
        filter: Filter,
    },
    /// Replace parts of a memory; with only an id, open its file in $VISUAL or $EDITOR
    Edit {
        id: String,
        /// The new text, or - to read it from standard input
        text: Option<String>,
        #[command(flatten)]
        details: Details,
    },
    /// Delete a memory
    Forget { id: String },
    /// Print the repository's memories and your own as JSON
    Export {
        #[command(flatten)]
        filter: Filter,
    },
    /// Add the memories of an export; doing it twice changes nothing
    Import {
        /// The export, or - for standard input
        file: PathBuf,
    },
}

#[derive(clap::Args, Default, PartialEq)]
pub struct Details {
    /// A new memory is a note by default
    #[arg(long, value_parser = memory::KINDS.to_vec())]
    kind: Option<String>,
    /// May be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Tie it to a handle, name, position or file; may be repeated
    #[arg(long = "symbol", value_name = "SYMBOL")]
    symbols: Vec<String>,
}

#[derive(clap::Args)]
pub struct Filter {
    /// Only this kind
    #[arg(long, value_parser = memory::KINDS.to_vec())]
    kind: Option<String>,
    /// Only memories with this tag; may be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only the repository's, your own, or the team's
    #[arg(long, value_parser = memory::SCOPES.to_vec())]
    scope: Option<String>,
}

impl Memory {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let (tool, arguments) = match self {
            Memory::Store { text, details, scope } => {
                let mut arguments = details.arguments(session, Some(text))?;
                arguments["scope"] = scope.into();
                (&memory::STORE, arguments)
            }
            Memory::Find { query, limit, filter } => (&memory::FIND, filter.arguments(&query.join(" "), limit)),
            Memory::List { limit, filter } => (&memory::FIND, filter.arguments("", limit.or(Some(u32::MAX)))),
            Memory::Edit { id, text: None, details } if details == Details::default() => {
                let id = open_in_editor(session, &id).await?;
                (&memory::FIND, json!({"query": id}))
            }
            Memory::Edit { id, text, details } => {
                let mut arguments = details.arguments(session, text)?;
                arguments["id"] = id.into();
                (&memory::EDIT, arguments)
            }
            Memory::Forget { id } => (&memory::FORGET, json!({"id": id})),
            Memory::Export { filter } => return export(session, filter).await,
            Memory::Import { file } => return import(session, &file).await,
        };
        session.run(tool, arguments).await
    }
}

impl Details {
    fn arguments(self, session: &Session, text: Option<String>) -> anyhow::Result<Value> {
        let content = if text.as_deref() == Some("-") { Some(read_text(Path::new("-"))?) } else { text };
        // To the daemon, empty means unchanged.
        ensure!(content.as_ref().is_none_or(|text| !text.trim().is_empty()), "the memory is empty; give it some text");
        Ok(json!({"content": content, "kind": self.kind, "tags": self.tags, "symbols": session.symbols(&self.symbols)}))
    }
}

impl Filter {
    fn arguments(self, query: &str, limit: Option<u32>) -> Value {
        json!({"query": query, "limit": limit, "kind": self.kind, "tags": self.tags, "scope": self.scope})
    }
}

fn read_text(file: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    let read = if file == "-" {
        io::stdin().read_to_end(&mut bytes)
    } else {
        fs::File::open(file).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.with_context(|| format!("cannot read {}", file.display()))?;
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_lossy, "{} is not valid text; save it as UTF-8", file.display());
    Ok(text.into_owned())
}

/// Gives the memory's own id, as `id` may be that of a copy.
async fn open_in_editor(session: &Session, id: &str) -> anyhow::Result<Value> {
    let answer = session.call(&memory::EDIT, json!({"id": id})).await?.json();
    let id = &answer["memory"]["id"];
    let file = unescape_path(answer["memory"]["file"].as_str().unwrap_or_default());
    let setting = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| env::var(name).ok()).find(|it| !it.is_empty());
    let words = setting.as_deref().and_then(shlex::split).unwrap_or_default();
    let Some((editor, arguments)) = words.split_first() else {
        bail!("set VISUAL or EDITOR, give the new text as an argument, or edit {} yourself", file.display());
    };
    let before = fs::read(&file).ok();
    let status = process::Command::new(editor).args(arguments).arg(&file).status();
    let status = status.with_context(|| format!("cannot run the editor {editor}"))?;
    if fs::read(&file).ok() != before {
        // This fails, with the cause, if the file no longer reads as a memory.
        let edited = session.call(&memory::EDIT, json!({"id": id})).await?.json();
        let content = Some(&edited["memory"]["content"]).filter(|text| **text != answer["memory"]["content"]);
        let saved = session.call(&memory::EDIT, json!({"id": id, "content": content, "touch": true})).await?.json();
        serde_json::from_value::<pb::MemoryResponse>(saved)?.notes.iter().for_each(output::complain);
    }
    ensure!(status.success(), "the editor ended with {status}");
    Ok(id.clone())
}

async fn export(session: &Session, filter: Filter) -> anyhow::Result<Exit> {
    let is_for_team = filter.scope.as_deref() == Some("team");
    let found = session.call(&memory::FIND, filter.arguments("", Some(u32::MAX))).await?.json();
    let pb::FindMemoriesResponse { mut memories, notes, .. } = serde_json::from_value(found)?;
    // The team's travel with the code, and an import would write them into whatever checkout it runs in.
    memories.retain(|memory| memory.scope != "team" || is_for_team);
    // An export may be shared, and where the files lie means nothing elsewhere.
    memories.iter_mut().for_each(|memory| memory.file.clear());
    output::json(&json!({"format": EXPORT_FORMAT, "memories": memories}))?;
    notes.iter().for_each(output::complain);
    Ok(if notes.is_empty() { Exit::Success } else { Exit::Lacking })
}

async fn import(session: &Session, file: &Path) -> anyhow::Result<Exit> {
    let not_an_export = || format!("{} is not what `ctx memory export` prints", file.display());
    let mut json = read_text(file)?.into_bytes();
    ctxd_client::mend_surrogates(&mut json);
    let mut export: Value = serde_json::from_slice(&json).with_context(not_an_export)?;
    let format = export["format"].as_u64().with_context(not_an_export)?;
    ensure!(format == u64::from(EXPORT_FORMAT), "{} has format {format}, which needs a newer ctxd", file.display());
    let memories: Vec<pb::Memory> = serde_json::from_value(export["memories"].take()).with_context(not_an_export)?;

    let mut total = pb::ImportMemoriesResponse::default();
    for batch in batches(&memories) {
        let send = |channel| async move {
            let request =
                pb::ImportMemoriesRequest { workspace_root: escape_path(&session.root), memories: batch.into() };
            Ok(MemoriesClient::new(channel).import(request).await?.into_inner())
        };
        let pb::ImportMemoriesResponse { added, updated, unchanged, errors, redacted } =
            session.connection.retrying(send).await?;
        total.added += added;
        total.updated += updated;
        total.unchanged += unchanged;
        total.redacted += redacted;
        total.errors.extend(errors);
    }
    if session.options.json {
        output::json(&json!(total))?;
    } else {
        output::line(format_args!("{} added, {} updated, {} unchanged", total.added, total.updated, total.unchanged))?;
        if total.redacted > 0 {
            output::complain(format_args!("in {} of them, what looks like a secret is now [REDACTED]", total.redacted));
        }
        total.errors.iter().for_each(|error| output::complain(format_args!("{}: {}", error.item, error.message)));
    }
    Ok(if total.errors.is_empty() { Exit::Success } else { Exit::Lacking })
}

/// Runs of memories that each fit one request.
fn batches(memories: &[pb::Memory]) -> Vec<&[pb::Memory]> {
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (index, memory) in memories.iter().enumerate() {
        // As JSON it is larger than on the wire.
        let size = json!(memory).to_string().len();
        if index > start && bytes + size > IMPORT_BATCH_BYTES {
            batches.push(&memories[start..index]);
            (start, bytes) = (index, 0);
        }
        bytes += size;
    }
    batches.push(&memories[start..]);
    batches
}

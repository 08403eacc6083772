//! `ctx hook`: hands an agent's prompt or finished turn to the daemon, and prints the context to add.
//!
//! An agent waits for its hook, and takes exit status 2 as an order to drop the prompt. So whatever happens, this
//! ends within its deadline and with status 0; only standard error says what went wrong.

mod format;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, anyhow, ensure};
use ctxd_client::{Connection, Error, root};
use ctxd_proto::escape::{escape_path, json_without_controls};
use ctxd_proto::home::Home;
use ctxd_proto::v1 as pb;
use ctxd_proto::v1::assist_client::AssistClient;
use serde_json::json;

use self::format::{Client, Event};
use crate::{Exit, Options, output};

const MAX_INPUT_BYTES: u64 = 32 << 20;
/// The daemon uses only the start of a prompt or a response.
const MAX_SENT_BYTES: usize = 64 << 10;

/// Run as an agent's hook: add relevant code and memories to a prompt, or keep a finished turn as an episode
#[derive(clap::Args)]
pub struct Hook {
    /// Whose format to read from standard input
    client: Client,
    /// Give up and add nothing after this long
    #[arg(long, value_name = "MS", default_value_t = 1500)]
    deadline_ms: u64,
    /// Add at most this much [default: `budget_tokens` under [hook]]
    #[arg(long, value_name = "N")]
    budget_tokens: Option<u32>,
    /// Names the conversation, where the input does not
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
}

impl Hook {
    pub fn run(self, options: Options) -> Exit {
        let deadline_ms = self.deadline_ms;
        let (sender, receiver) = mpsc::channel();
        // On a thread that is left behind, since even reading the input or a path can block.
        let outcome = match thread::Builder::new().spawn(move || sender.send(self.respond(&options))) {
            Ok(_) => receiver.recv_timeout(Duration::from_millis(deadline_ms)).unwrap_or_else(|error| match error {
                RecvTimeoutError::Timeout => Err(anyhow!("no answer within {deadline_ms} ms; ctxd may be starting")),
                RecvTimeoutError::Disconnected => Err(anyhow!("the hook failed")),
            }),
            Err(error) => Err(error.into()),
        };
        match outcome {
            Ok(Some(text)) => _ = output::line(text),
            Ok(None) => {}
            Err(error) => output::complain(format_args!("{error:#}")),
        }
        Exit::Success
    }

    fn respond(self, options: &Options) -> anyhow::Result<Option<String>> {
        let mut bytes = Vec::new();
        io::stdin().take(MAX_INPUT_BYTES).read_to_end(&mut bytes)?;
        let input = self.client.read(&encoding_rs::UTF_8.decode(&bytes).0)?;
        let Some(event) = input.event else { return Ok(None) };
        let workspace_root = escape_path(&self.root(options, input.folder)?);
        let conversation = input.conversation.or(self.conversation).unwrap_or_default();

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let mut daemon = AssistClient::new(Connection::new(Home::from_env()?).channel().await?);
            match event {
                Event::Prompt(prompt) => {
                    let (prompt, budget_tokens) = (start_of(prompt), self.budget_tokens.unwrap_or(0));
                    let request = pb::AutoContextRequest { workspace_root, prompt, conversation, budget_tokens };
                    let answer = daemon.auto_context(request).await.map_err(Error::from)?.into_inner();
                    let for_client = (!answer.context.is_empty()).then(|| self.client.write(&answer.context));
                    Ok(if options.json { Some(json_without_controls(&json!(answer).to_string())) } else { for_client })
                }
                Event::TurnEnd { prompt, response, files } => {
                    let (prompt, response) = (start_of(prompt), start_of(response));
                    let request = pb::EndTurnRequest { workspace_root, conversation, prompt, response, files };
                    let answer = daemon.end_turn(request).await.map_err(Error::from)?.into_inner();
                    Ok(options.json.then(|| json_without_controls(&json!(answer).to_string())))
                }
            }
        })
    }

    fn root(&self, options: &Options, folder: Option<PathBuf>) -> anyhow::Result<PathBuf> {
        let canonical = |path: &Path| path.canonicalize().with_context(|| format!("cannot use {}", path.display()));
        if let Some(named) = &options.root {
            return canonical(named);
        }
        let folder = canonical(&folder.unwrap_or_else(|| ".".into()))?;
        // The bridge takes this folder as its root, and handles hold in one root only. But the agent may have moved on
        // to another work tree.
        let project = env::var_os("CLAUDE_PROJECT_DIR").and_then(|project| canonical(project.as_ref()).ok());
        let project =
            project.filter(|project| root::enclosing_work_tree(project) == root::enclosing_work_tree(&folder));
        let found = project.unwrap_or_else(|| root::discover(&folder).to_owned());
        ensure!(!root::is_too_wide(&found), "{} is no project, so nothing is added", found.display());
        Ok(found)
    }
}

fn start_of(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(MAX_SENT_BYTES));
    text
}

//! `ctx edit`.

use std::io::{self, IsTerminal, Read};

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use ctxd_client::tools;
use serde_json::{Value, json};

use super::impact::files_or_symbols;
use crate::session::Session;
use crate::{Exit, output};

/// Replace, insert beside or delete a symbol, or take the last edit back
#[derive(clap::Subcommand)]
pub enum Edit {
    /// Replace the lines that `ctx extract` shows by the text on standard input
    Replace(OneEdit),
    /// Insert the text on standard input before a symbol and its documentation
    Before(OneEdit),
    /// Insert the text on standard input after a symbol
    After(OneEdit),
    /// Delete a symbol that nothing uses
    Delete(OneEdit),
    /// Make several edits, all or none, from a JSON array on standard input
    ///
    /// Each item has `action` and `symbol`, and may have `text`, `expect` and `view`.
    Batch(Manner),
    /// Restore the bytes from before the last edit or rename, unless its files have changed since
    Undo {
        /// Show the diff, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(clap::Args)]
pub struct OneEdit {
    /// A handle, a name, a path or FILE:LINE
    symbol: String,
    /// Refuse unless the text still has this version, which `ctx extract` prints
    #[arg(long, value_name = "VERSION")]
    expect: Option<String>,
    /// As for `ctx extract` [default: full, or for a replacement the view that --expect is the version of]
    #[arg(long, value_parser = PossibleValuesParser::new(tools::extract::VIEWS))]
    view: Option<String>,
    #[command(flatten)]
    manner: Manner,
}

#[derive(clap::Args)]
pub struct Manner {
    /// Show the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Go on despite a new syntax error, a change to a neighbouring symbol, or uses of what is deleted
    #[arg(long)]
    force: bool,
}

impl Edit {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let (action, text, one) = match self {
            Edit::Replace(one) => ("replace", standard_input()?, one),
            Edit::Before(one) => ("before", standard_input()?, one),
            Edit::After(one) => ("after", standard_input()?, one),
            Edit::Delete(one) => ("delete", String::new(), one),
            Edit::Batch(manner) => {
                let edits = serde_json::from_str(standard_input()?.trim_start_matches('\u{feff}'));
                return manner.run(session, edits.context("standard input is not JSON")?).await;
            }
            Edit::Undo { dry_run } => return session.run(&tools::edit::UNDO, json!({"dry_run": dry_run})).await,
        };
        let OneEdit { symbol, expect, view, manner } = one;
        let symbol = files_or_symbols(session, &[symbol]).pop();
        manner
            .run(session, json!([{"action": action, "symbol": symbol, "text": text, "expect": expect, "view": view}]))
            .await
    }
}

impl Manner {
    async fn run(self, session: &Session, edits: Value) -> anyhow::Result<Exit> {
        let arguments =
            json!({"edits": edits, "dry_run": self.dry_run, "force": self.force, "expect_is_optional": true});
        session.run(&tools::edit::FOR_COMMAND_LINE, arguments).await
    }
}

fn standard_input() -> anyhow::Result<String> {
    if io::stdin().is_terminal() {
        output::complain("reading the text from standard input; end it with Ctrl-D");
    }
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).context("cannot read standard input as UTF-8")?;
    Ok(text)
}

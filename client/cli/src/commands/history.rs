//! `ctx history`.

use ctxd_client::tools;
use serde_json::json;

use super::impact::files_or_symbols;
use crate::Exit;
use crate::session::Session;

/// List the commits that changed a symbol, lines or a file, and the files that usually change with it
#[derive(clap::Args)]
pub struct History {
    /// A handle, a name, a file, FILE:LINE for the symbol there, or FILE:FROM-TO for lines
    #[arg(required = true, value_name = "SYMBOL")]
    symbols: Vec<String>,
    /// Also show what each commit did to it, and the whole message
    #[arg(short = 'p', long, visible_alias = "diff", alias = "patch")]
    diffs: bool,
    /// Only the latest so many commits of each
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<u32>,
}

impl History {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let symbols = files_or_symbols(session, &self.symbols);
        session.run(&tools::history::TOOL, json!({"symbols": symbols, "diffs": self.diffs, "limit": self.limit})).await
    }
}

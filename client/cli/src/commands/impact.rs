//! `ctx impact`, `ctx map` and `ctx cite`.

use ctxd_client::tools;
use serde_json::json;

use crate::Exit;
use crate::session::Session;

/// Show what would break if symbols changed, or what uncommitted work touches
#[derive(clap::Args)]
pub struct Impact {
    /// A handle, a name, a file or FILE:LINE[:NAME] [default: all that has changed]
    #[arg(value_name = "SYMBOL")]
    symbols: Vec<String>,
    /// Take all that has changed since this git revision [default: HEAD]
    #[arg(long, value_name = "REV", conflicts_with = "symbols")]
    since: Option<String>,
    /// How many steps of callers to follow [default: 3]
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Ask no language server
    #[arg(long)]
    syntax_only: bool,
    /// Also look in linked checkouts and published repositories
    #[arg(long)]
    across: bool,
}

impl Impact {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let Impact { symbols, since, depth, syntax_only, across } = self;
        let symbols = files_or_symbols(session, &symbols);
        let arguments =
            json!({"symbols": symbols, "since": since, "depth": depth, "syntax_only": syntax_only, "across": across});
        session.run(&tools::impact::TOOL, arguments).await
    }
}

/// List the most central files and symbols
#[derive(clap::Args)]
pub struct Map {
    /// Centre the map on a file, a folder, a symbol or a "topic in words"
    focus: Vec<String>,
    /// Show only files in this folder
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::DirPath)]
    under: Option<String>,
}

impl Map {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let under = self.under.map(|path| session.path(&path));
        session.run(&tools::map::TOOL, json!({"focus": session.paths(&self.focus), "under": under})).await
    }
}

/// Print links to code on the remote's web host, pinned to the current commit
#[derive(clap::Args)]
pub struct Cite {
    /// A handle, a name, a file, FILE:LINE or FILE:FROM-TO
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
}

impl Cite {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        session.run(&tools::cite::TOOL, json!({"targets": files_or_symbols(session, &self.targets)})).await
    }
}

/// A bare name stays a name even beside a folder that has it too.
pub(super) fn files_or_symbols(session: &Session, items: &[String]) -> Vec<String> {
    items.iter().map(|item| if item.contains(['.', '/', ':']) { session.path(item) } else { item.clone() }).collect()
}

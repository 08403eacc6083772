//! `ctx rename`.

use ctxd_client::tools;
use serde_json::json;

use super::impact::files_or_symbols;
use crate::Exit;
use crate::session::Session;

/// Rename a symbol or a variable wherever a name is known to mean it, and list the places that were left
#[derive(clap::Args)]
pub struct Rename {
    /// A handle, a name or FILE:LINE[:NAME]
    symbol: String,
    #[arg(value_name = "NEW")]
    new_name: String,
    /// Also change the leftovers at FILE[:LINE[:COLUMN]]; may be repeated
    #[arg(long, value_name = "PLACE")]
    accept: Vec<String>,
    /// SYMBOL is renamed already: list the leftovers that spell this name, and change only those accepted
    #[arg(long, value_name = "OLD")]
    former_name: Option<String>,
    /// Show the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Ask no language server
    #[arg(long)]
    syntax_only: bool,
    /// Go on although a library, the language or a generator seems to dictate the name, or a server refuses
    #[arg(long)]
    force: bool,
}

impl Rename {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let arguments = json!({
            "symbol": files_or_symbols(session, &[self.symbol]).pop(),
            "new_name": self.new_name,
            "accept": session.paths(&self.accept),
            "former_name": self.former_name,
            "dry_run": self.dry_run,
            "syntax_only": self.syntax_only,
            "force": self.force,
        });
        session.run(&tools::rename::TOOL, arguments).await
    }
}

//! `ctx unused`.

use ctxd_client::tools;
use ctxd_proto::v1 as pb;
use serde_json::json;

use crate::Exit;
use crate::listing::Listing;
use crate::session::Session;

/// List the symbols that nothing uses or spells
#[derive(clap::Args)]
pub struct Unused {
    /// Only the symbols of this folder or file
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    under: Option<String>,
    /// Only those of this language
    #[arg(long)]
    language: Option<String>,
    /// Also list entry points, overrides and what a framework may call
    #[arg(long)]
    left_out: bool,
    /// At most this many in each list [default: 1000]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Print path:line:column:text, for an editor's quickfix list
    #[arg(long, conflicts_with = "left_out")]
    quickfix: bool,
}

impl Unused {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let under = self.under.as_ref().map(|path| session.path(path));
        let arguments =
            json!({"under": under, "language": self.language, "left_out": self.left_out, "limit": self.limit});
        if !self.quickfix {
            return session.run(&tools::unused::TOOL, arguments).await;
        }
        anyhow::ensure!(!session.options.json, "--quickfix and --json exclude each other");
        let answer = session.call(&tools::unused::TOOL, arguments).await?;
        let response: pb::FindUnusedResponse = serde_json::from_value(answer.json())?;
        let mut listing = Listing::new(session);
        for (at, it) in (0..).zip(&response.symbols) {
            let reach = if at < response.first_public { "" } else { "public " };
            listing.place(&it.path, it.start_line, 1, format_args!("unused {reach}{} {}", it.kind, it.qualified_name));
        }
        listing.note_rest(response.symbols.len(), response.total_private + response.total_public, "symbols");
        listing.print(&[], &response.notes, &response.freshness)?;
        Ok(answer.outcome().into())
    }
}

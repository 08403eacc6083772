//! The commands that say what a name means and where it is used.

use ctxd_client::tools::symbols;
use ctxd_proto::v1 as pb;
use serde_json::json;

use crate::Exit;
use crate::listing::{self, Listing};
use crate::session::Session;

/// Go from a name to its definition, declaration, type or implementations
#[derive(clap::Args)]
pub struct Jump {
    /// A handle, a name, FILE:LINE or FILE:LINE:NAME
    #[arg(required = true, value_name = "SYMBOL")]
    symbols: Vec<String>,
    /// Where to go [default: definition]
    #[arg(long, value_parser = ["definition", "declaration", "type_definition", "implementation"])]
    to: Option<String>,
}

impl Jump {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        session.run(&symbols::JUMP, json!({"symbols": session.symbols(&self.symbols), "to": self.to})).await
    }
}

/// Show a symbol's signature and documentation, or a variable's type
#[derive(clap::Args)]
pub struct Hover {
    /// A handle, a name, FILE:LINE or FILE:LINE:NAME
    #[arg(required = true, value_name = "SYMBOL")]
    symbols: Vec<String>,
}

impl Hover {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        session.run(&symbols::HOVER, json!({"symbols": session.symbols(&self.symbols)})).await
    }
}

/// List every use of a symbol, by file and enclosing symbol
#[derive(clap::Args)]
pub struct Usage {
    /// A handle, a name, FILE:LINE or FILE:LINE:NAME
    #[arg(required = true, value_name = "SYMBOL")]
    symbols: Vec<String>,
    /// How many uses of each symbol to list [default: 50]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// How many uses to skip
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
    /// Only the uses in this folder or file
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    under: Option<String>,
    /// Leave out the uses in tests
    #[arg(long)]
    no_tests: bool,
    /// Leave out the uses that match by spelling alone
    #[arg(long)]
    no_leads: bool,
    /// Print path:line:column:text for every use, for an editor's quickfix list
    #[arg(long, visible_alias = "vimgrep")]
    quickfix: bool,
    /// Ask no language server
    #[arg(long)]
    syntax_only: bool,
    /// Also look in linked checkouts and published repositories
    #[arg(long, conflicts_with = "quickfix")]
    across: bool,
}

impl Usage {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let arguments = json!({
            "symbols": session.symbols(&self.symbols),
            "limit": self.limit.or(self.quickfix.then_some(listing::MAX_ROWS)),
            "offset": self.offset,
            "under": self.under.map(|path| session.path(&path)),
            "no_tests": self.no_tests,
            "no_leads": self.no_leads,
            "syntax_only": self.syntax_only,
            "across": self.across,
        });
        if !self.quickfix {
            return session.run(&symbols::SHOW_USAGE, arguments).await;
        }
        anyhow::ensure!(!session.options.json, "--quickfix and --json exclude each other");
        let answer = session.call(&symbols::SHOW_USAGE, arguments).await?;
        let response: pb::UsageResponse = serde_json::from_value(answer.json())?;
        let mut listing = Listing::new(session);
        for result in &response.results {
            for pb::Usage { path, line, column, text, evidence, .. } in &result.usages {
                let mark = if matches!(evidence.as_str(), "name" | "text") { "[lead] " } else { "" };
                listing.place(path, *line, *column, format_args!("{mark}{text}"));
            }
            listing.note_rest(result.usages.len(), result.total, "uses");
            if let Some(left_out) = &result.left_out {
                listing.note(format!("{}: {}", result.item, symbols::describe_left_out(left_out)));
            }
        }
        listing.print(&response.errors, &response.notes, &response.freshness)?;
        Ok(answer.outcome().into())
    }
}

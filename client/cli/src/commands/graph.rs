//! `ctx graph`.

use clap::builder::PossibleValuesParser;
use ctxd_client::tools;
use serde_json::json;

use crate::Exit;
use crate::session::Session;

/// Show the callers, callees, importers, imports, implementations or tests of symbols
#[derive(clap::Args)]
pub struct Graph {
    #[arg(value_parser = PossibleValuesParser::new(tools::graph::QUERY_TYPES))]
    query_type: String,
    /// A handle, a name, FILE:LINE, FILE:LINE:NAME or a path
    #[arg(required = true, value_name = "SYMBOL")]
    symbols: Vec<String>,
    /// How many steps to follow, up to 5 [default: 1]
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// At most this many edges for each symbol [default: up to 50]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Skip this many edges of each symbol
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
    /// Ask no language server
    #[arg(long)]
    syntax_only: bool,
    /// Also look in linked checkouts and published repositories
    #[arg(long)]
    across: bool,
}

impl Graph {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let resolve = |item: &String| if item.contains(['.', '/', ':']) { session.path(item) } else { item.clone() };
        let arguments = json!({
            "query_type": self.query_type,
            "symbols": self.symbols.iter().map(resolve).collect::<Vec<_>>(),
            "depth": self.depth,
            "limit": self.limit,
            "offset": self.offset,
            "syntax_only": self.syntax_only,
            "across": self.across,
        });
        session.run(&tools::graph::TOOL, arguments).await
    }
}

//! `ctx search`, and the options that it shares with `ctx grep`.

use std::io::{self, Read};

use anyhow::Context;
use ctxd_client::tools;
use ctxd_proto::v1 as pb;
use serde_json::json;

use crate::Exit;
use crate::listing::Listing;
use crate::session::Session;

/// Find code by meaning and by words
#[derive(clap::Args)]
pub struct Search {
    /// A question, an identifier, a "quoted phrase", or a whole bug report or stack trace. `-` reads it from standard input
    #[arg(required = true)]
    query: Vec<String>,
    /// Which retrievers to run [default: hybrid]
    #[arg(long, value_parser = ["hybrid", "lexical", "semantic"])]
    mode: Option<String>,
    /// Show what each ranking signal added to a hit's score
    #[arg(long)]
    explain: bool,
    /// Also look in linked checkouts and published repositories
    #[arg(long, conflicts_with = "quickfix")]
    across: bool,
    #[command(flatten)]
    scope: Scope,
}

#[derive(clap::Args)]
pub struct Scope {
    /// At most this many results [default: 10 for search, 100 for grep]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Only files of this language
    #[arg(long)]
    language: Option<String>,
    /// Only this folder or file
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    under: Option<String>,
    /// Print path:line:column:text, for an editor's quickfix list
    #[arg(long, visible_alias = "vimgrep")]
    quickfix: bool,
}

impl Scope {
    pub fn add_to(&self, session: &Session, mut arguments: serde_json::Value) -> serde_json::Value {
        arguments["limit"] = json!(self.limit);
        arguments["language"] = json!(self.language);
        arguments["under"] = json!(self.under.as_ref().map(|path| session.path(path)));
        arguments
    }

    pub fn wants_quickfix(&self, session: &Session) -> anyhow::Result<bool> {
        anyhow::ensure!(!(self.quickfix && session.options.json), "--quickfix and --json exclude each other");
        Ok(self.quickfix)
    }
}

impl Search {
    fn text(&self) -> anyhow::Result<String> {
        if self.query != ["-"] {
            return Ok(self.query.join(" "));
        }
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
        // A log may have a BOM, or bytes that are no text.
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let arguments =
            json!({"query": self.text()?, "mode": self.mode, "explain": self.explain, "across": self.across});
        let arguments = self.scope.add_to(session, arguments);
        if !self.scope.wants_quickfix(session)? {
            return session.run(&tools::search::TOOL, arguments).await;
        }
        let answer = session.call(&tools::search::TOOL, arguments).await?;
        let response: pb::SearchResponse = serde_json::from_value(answer.json())?;
        let mut listing = Listing::new(session);
        for hit in &response.hits {
            let shown = hit.lines.iter().find(|line| line.line == hit.line).map_or(&hit.symbol, |line| &line.text);
            listing.place(&hit.path, hit.line, hit.column, shown);
        }
        listing.print(&[], &response.notes, &response.freshness)?;
        Ok(answer.outcome().into())
    }
}

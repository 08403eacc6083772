//! `ctx tests`.

use ctxd_client::tools;
use ctxd_proto::escape::unescape_path;
use ctxd_proto::v1 as pb;
use serde_json::json;

use super::impact::files_or_symbols;
use crate::session::Session;
use crate::{Exit, output};

/// List every test file that may run symbols, files or uncommitted work, the likeliest first
#[derive(clap::Args)]
pub struct Tests {
    /// A handle, a name, a file or FILE:LINE[:NAME] [default: all that has changed]
    #[arg(value_name = "SYMBOL")]
    symbols: Vec<String>,
    /// Take all that has changed since this git revision [default: HEAD]
    #[arg(long, value_name = "REV", conflicts_with = "symbols")]
    since: Option<String>,
    /// Ask no language server
    #[arg(long)]
    syntax_only: bool,
    /// Print only the paths from the root, one a line and all of them
    #[arg(long)]
    paths: bool,
}

impl Tests {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let Tests { symbols, since, syntax_only, paths } = self;
        let symbols = files_or_symbols(session, &symbols);
        let arguments = json!({"symbols": symbols, "since": since, "syntax_only": syntax_only});
        if !paths || session.options.json {
            return session.run(&tools::select_tests::TOOL, arguments).await;
        }
        let answer = session.call(&tools::select_tests::TOOL, arguments).await?;
        let response: pb::SelectTestsResponse = serde_json::from_value(answer.json())?;
        // A script would take the tests of the other symbols for all that it needs.
        if let Some(error) = response.errors.first() {
            anyhow::bail!("{}: {}", error.item, error.message);
        }
        let causes = response.everything_because.iter().map(|cause| format!("all are selected: {cause}"));
        causes.chain(response.notes).for_each(|note| output::complain(format_args!("note: {note}")));
        for test in &response.tests {
            output::bytes(&[unescape_path(&test.path).as_os_str().as_encoded_bytes(), b"\n"].concat())?;
        }
        Ok(answer.outcome().into())
    }
}

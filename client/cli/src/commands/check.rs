//! `ctx check`.

use ctxd_client::tools::check;
use ctxd_proto::v1 as pb;
use serde_json::json;

use crate::Exit;
use crate::listing::Listing;
use crate::session::Session;

/// List the errors in files or in uncommitted work, and say which are new
///
/// The exit status is 1 if there is an error, or if a language server failed to check a file. Without FILE, old errors
/// do not count.
#[derive(clap::Args)]
pub struct Check {
    /// A file or a folder [default: all that has changed, and the files that use it]
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    files: Vec<String>,
    /// Compare with this git revision [default: HEAD]
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// List warnings too
    #[arg(long)]
    warnings: bool,
    /// Print path:line:column:text for each, for an editor's quickfix list
    #[arg(long, visible_alias = "vimgrep")]
    quickfix: bool,
    /// Ask no language server
    #[arg(long)]
    syntax_only: bool,
}

impl Check {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let Check { files, since, warnings, quickfix, syntax_only } = self;
        let files = session.paths(&files);
        let arguments = json!({"files": files, "since": since, "warnings": warnings, "syntax_only": syntax_only});
        if !quickfix {
            return session.run(&check::TOOL, arguments).await;
        }
        anyhow::ensure!(!session.options.json, "--quickfix and --json exclude each other");
        let answer = session.call(&check::TOOL, arguments).await?;
        let response: pb::CheckResponse = serde_json::from_value(answer.json())?;
        let mut listing = Listing::new(session);
        for it in &response.diagnostics {
            listing.place(&it.path, it.line, it.column, check::describe(it));
        }
        check::caveats(&response).into_iter().for_each(|note| listing.note(note));
        listing.print(&response.errors, &[], &response.freshness)?;
        Ok(answer.outcome().into())
    }
}

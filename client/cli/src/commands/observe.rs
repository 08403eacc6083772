//! `ctx observe`.

use std::path::PathBuf;

use ctxd_client::tools;
use ctxd_proto::escape::escape_path;
use serde_json::json;

use crate::Exit;
use crate::session::Session;

/// Record which tests ran which functions, so that `ctx tests` selects fewer and misses fewer
#[derive(clap::Args)]
pub struct Observe {
    /// coverage.py's data file or JSON report, an LCOV file, or a Go cover profile
    #[arg(value_name = "FILE", required_unless_present = "forget")]
    files: Vec<PathBuf>,
    /// The test file, or the folder of test files, whose whole run the reports show [default: as they say]
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    test: Option<String>,
    /// Drop all that was recorded for this checkout
    #[arg(long, conflicts_with_all = ["files", "test"])]
    forget: bool,
}

impl Observe {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        // As with any path, one that names nothing from the current folder is taken from the root.
        let locate = |file: &PathBuf| escape_path(&file.canonicalize().unwrap_or_else(|_| file.clone()));
        let files = (!self.forget).then(|| Vec::from_iter(self.files.iter().map(locate)));
        let test = self.test.map(|test| session.path(&test));
        session.run(&tools::observe::TOOL, json!({"files": files, "test": test, "forget": self.forget})).await
    }
}

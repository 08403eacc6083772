//! `ctx publish`, `ctx link` and `ctx unlink`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use ctxd_client::root::without_links;
use ctxd_client::tools::team;
use ctxd_proto::escape::escape_path;
use serde_json::json;

use crate::Exit;
use crate::session::Session;

/// Write the commit at HEAD to the team's store, so that others need not index it
#[derive(clap::Args)]
pub struct Publish {
    /// Embed only the I-th of N shares, counted from 1, while other machines take the rest
    #[arg(long, value_name = "I/N")]
    shard: Option<String>,
    /// The repository's name in the store [default: its origin, else its folder]
    #[arg(long)]
    name: Option<String>,
    /// Pack every file anew, and replace a later commit or another repository of this name
    #[arg(long)]
    force: bool,
    /// Then delete the repository's packs that are no longer used
    #[arg(long)]
    collect: bool,
    /// Keep unused packs this young, as another publisher may be about to use them [default: 24]
    #[arg(long, value_name = "HOURS", requires = "collect")]
    keep_hours: Option<u32>,
}

impl Publish {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let Publish { shard, name, force, collect, keep_hours } = self;
        let arguments =
            json!({"shard": shard, "name": name, "force": force, "collect": collect, "keep_hours": keep_hours});
        session.run(&team::PUBLISH, arguments).await
    }
}

/// Let --across look from this checkout into another, and back; without a folder, list the links
#[derive(clap::Args)]
pub struct Link {
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,
}

impl Link {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        session.run(&team::LINK, json!({"other": self.dir.as_deref().map(absolute).transpose()?})).await
    }
}

/// Take a link back
#[derive(clap::Args)]
pub struct Unlink {
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: PathBuf,
}

impl Unlink {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        session.run(&team::LINK, json!({"other": absolute(&self.dir)?, "unlink": true})).await
    }
}

/// The folder may be gone.
fn absolute(folder: &Path) -> anyhow::Result<String> {
    let path = std::path::absolute(folder).context("cannot make the folder absolute")?;
    Ok(escape_path(&without_links(&path)))
}

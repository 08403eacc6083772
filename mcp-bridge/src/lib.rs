//! `ctx-mcp`: serves the tool table over MCP, and turns each call into gRPC. Holds no index, parser or ranking.

mod fence;
mod http;
mod incoming;
mod instructions;
mod roots;
mod server;
mod stdio;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::Parser;
use ctxd_client::{Connection, root};
use ctxd_proto::escape::without_controls;
use ctxd_proto::home::Home;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::server::{Bridge, ToolSet};

/// Gives an agent ctxd's tools over MCP, on standard input and output unless --http is given
#[derive(Parser)]
#[command(name = "ctx-mcp", version, max_term_width = 120)]
struct Arguments {
    /// The workspace of calls that name none [default: CLAUDE_PROJECT_DIR, else the enclosing git work tree]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Which tools to offer
    #[arg(long, value_enum, default_value_t = ToolSet::All)]
    tools: ToolSet,
    /// Also offer the tools that write in the checkout
    #[arg(long)]
    edits: bool,
    #[command(flatten)]
    http: http::Options,
    #[command(flatten)]
    fence: fence::FenceOptions,
}

pub fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("ctx-mcp: {}", without_controls(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    let home = Home::from_env()?;
    let fence = fence::Fence::new(&arguments.fence, arguments.root.as_ref())?;
    let (connection, root) = match &fence {
        Some(fence) => (Connection::fenced(home.clone(), fence.roots.clone()), None),
        None => (Connection::new(home.clone()), default_root(arguments.root)?),
    };
    let bridge = Bridge {
        connection: Arc::new(connection),
        root,
        fence,
        tools: arguments.tools,
        offers_edits: arguments.edits,
        can_send_requests: arguments.http.address.is_none(),
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        match arguments.http.address {
            Some(address) => http::serve(bridge, address, &arguments.http, &home).await,
            None => serve_stdio(bridge).await,
        }
    });
    // Nobody waits for what a call may have left running.
    runtime.shutdown_background();
    served
}

async fn serve_stdio(bridge: Bridge) -> anyhow::Result<()> {
    match bridge.serve(stdio::Stdio::open()?).await {
        Ok(running) => running.waiting().await.map(drop).context("the server failed"),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error).context("the handshake failed"),
    }
}

fn default_root(named: Option<PathBuf>) -> anyhow::Result<Option<PathBuf>> {
    let from_agent = || std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
    // An editor with no folder open leaves its placeholder as it is, or empty.
    let is_given = |folder: &PathBuf| folder.to_str().is_none_or(|text| !text.is_empty() && !text.starts_with("${"));
    if let Some(folder) = named.filter(is_given).or_else(from_agent).filter(is_given) {
        return Ok(Some(std::path::absolute(folder).context("cannot make the root absolute")?));
    }
    let started_in = std::env::current_dir().ok().map(|folder| root::discover(&folder).to_owned());
    Ok(started_in.filter(|folder| !root::is_too_wide(folder)))
}

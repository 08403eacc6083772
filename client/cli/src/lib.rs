//! The `ctx` command. It turns a command line into a tool's arguments and prints the tool's view; it knows no code.

// `output` is the only way out.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod commands;
mod doctor;
mod hook;
mod listing;
mod lsp;
mod output;
mod progress;
mod session;
mod setup;
mod ui;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::session::Session;

/// Search, read and relate the code of a checkout, through the ctxd daemon
#[derive(Parser)]
#[command(name = "ctx", version, max_term_width = 120, after_long_help = DETAILS)]
struct Cli {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(flatten)]
    Command(Command),
    Hook(hook::Hook),
}

const DETAILS: &str = "\
The daemon starts when it is first needed, and a workspace opens on first use. CTXD_HOME=DIR selects a separate daemon \
with all its files under DIR. NO_COLOR turns colour off.

The exit status is 0 for an answer, 1 if nothing was found or some items of a batch failed, 2 for an error, and 3 if \
the daemon could not be reached.";

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
struct Options {
    /// Take exactly this folder as the root, instead of the enclosing git work tree
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    root: Option<PathBuf>,
    /// Print the daemon's whole response as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Cut the text at this size [default: 8000]
    #[arg(long, global = true, value_name = "N")]
    max_bytes: Option<u32>,
    /// Go on where an answer was cut
    #[arg(long, global = true)]
    cursor: Option<String>,
}

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    /// Nothing was found, or only some of what was asked for.
    Lacking = 1,
    Error = 2,
    Unreachable = 3,
}

pub fn main() -> ExitCode {
    let (command, options) = match Cli::try_parse() {
        Ok(Cli { action: Action::Command(command), options }) => (command, options),
        Ok(Cli { action: Action::Hook(hook), options }) => return ExitCode::from(hook.run(options) as u8),
        Err(error) => {
            output::usage(&error);
            // An agent takes the usual status of a mistyped command line as an order to drop the prompt.
            let is_for_agent = error.use_stderr() && is_hook();
            return if is_for_agent { ExitCode::FAILURE } else { ExitCode::from(error.exit_code() as u8) };
        }
    };
    let exit = run(command, options).unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return Exit::Success;
        }
        output::complain(format_args!("{error:#}"));
        match error.downcast_ref() {
            Some(ctxd_client::Error::Unreachable(_) | ctxd_client::Error::Disconnected(_)) => Exit::Unreachable,
            _ => Exit::Error,
        }
    });
    ExitCode::from(exit as u8)
}

fn is_hook() -> bool {
    Cli::command().ignore_errors(true).try_get_matches().is_ok_and(|given| given.subcommand_name() == Some("hook"))
}

fn run(command: Command, options: Options) -> anyhow::Result<Exit> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { command.run(&Session::new(options)?).await })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_command_line_is_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}

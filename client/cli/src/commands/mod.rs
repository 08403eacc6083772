//! The command table. A command is a file here with its arguments and a `run`, and one entry in [`Command`].

mod check;
mod edit;
mod graph;
mod grep;
mod history;
mod impact;
mod manual;
mod memory;
mod navigate;
mod observe;
mod rename;
mod search;
mod select_tests;
mod symbols;
mod team;
mod unused;
mod workspace;

use crate::Exit;
use crate::session::Session;

/// Each entry's type has `async fn run(self, &Session) -> anyhow::Result<Exit>`; its doc comment is the help text.
macro_rules! commands {
    ($($(#[$attribute:meta])* $name:ident($arguments:ty),)*) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($(#[$attribute])* $name($arguments),)*
        }

        impl Command {
            pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
                match self {
                    $(Command::$name(arguments) => arguments.run(session).await,)*
                }
            }
        }
    };
}

commands! {
    Search(search::Search),
    Grep(Box<grep::Grep>),
    Def(navigate::Def),
    Outline(navigate::Outline),
    Extract(navigate::Extract),
    Read(navigate::Read),
    At(navigate::At),
    Jump(symbols::Jump),
    Hover(symbols::Hover),
    Usage(symbols::Usage),
    Graph(graph::Graph),
    Impact(impact::Impact),
    Tests(select_tests::Tests),
    Check(check::Check),
    History(history::History),
    Map(impact::Map),
    Unused(unused::Unused),
    Cite(impact::Cite),

    #[command(subcommand)]
    Edit(edit::Edit),
    Rename(rename::Rename),

    Ask(memory::Ask),
    #[command(subcommand)]
    Memory(memory::Memory),

    Publish(team::Publish),
    Link(team::Link),
    Unlink(team::Unlink),

    Observe(observe::Observe),
    Index(workspace::Index),
    Status(workspace::Status),
    #[command(subcommand)]
    Workspace(workspace::Workspace),
    Stop(workspace::Stop),

    Lsp(crate::lsp::Lsp),
    Ui(crate::ui::Ui),
    Setup(crate::setup::Setup),
    Doctor(crate::doctor::Doctor),
    Completions(manual::Completions),
    Man(manual::Man),
}

//! The commands that find definitions and read code: `outline`, `extract`, `def`, `at` and `read`.

use clap::builder::PossibleValuesParser;
use ctxd_client::tools;
use serde_json::{Value, json};

use crate::Exit;
use crate::session::Session;

/// List the signatures in files, with their handles
#[derive(clap::Args)]
pub struct Outline {
    /// A path or a handle
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    files: Vec<String>,
}

impl Outline {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        session.run(&tools::outline::TOOL, json!({"files": session.paths(&self.files)})).await
    }
}

/// Print the source of symbols or files
#[derive(clap::Args)]
pub struct Extract {
    /// A handle, a name, a path or FILE:LINE
    #[arg(required = true, value_name = "HANDLE")]
    handles: Vec<String>,
    /// `code` leaves the documentation out; `imports` and `module-docs` are views of a file [default: full]
    #[arg(long, value_parser = PossibleValuesParser::new(tools::extract::VIEWS))]
    view: Option<String>,
    #[command(flatten)]
    mode: Mode,
}

#[derive(clap::Args)]
struct Mode {
    /// Whether to add the types that a language server infers [default: type_annotated]
    #[arg(long, value_name = "MODE", value_parser = ["type_annotated", "plain_text", "both"])]
    output_mode: Option<String>,
}

impl Extract {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let resolve = |item: &String| if item.contains(['.', '/', ':']) { session.path(item) } else { item.clone() };
        let handles: Vec<_> = self.handles.iter().map(resolve).collect();
        let arguments = json!({"handles": handles, "view": self.view, "output_mode": self.mode.output_mode});
        session.run(&tools::extract::TOOL, arguments).await
    }
}

/// Find definitions by name
#[derive(clap::Args)]
pub struct Def {
    /// An exact, qualified (Cart.total), glob (parse_*) or approximate name
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// Only this kind, such as function, type, class or field
    #[arg(long)]
    kind: Option<String>,
    /// Only files of this language
    #[arg(long)]
    language: Option<String>,
    /// Only this folder or file
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    under: Option<String>,
    /// At most this many for each name [default: 10]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Also look in linked checkouts and published repositories
    #[arg(long)]
    across: bool,
}

impl Def {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let under = self.under.map(|path| session.path(&path));
        let group = json!({"queries": self.names, "kind": self.kind, "language": self.language, "under": under});
        session
            .run(&tools::definition::TOOL, json!({"groups": [group], "limit": self.limit, "across": self.across}))
            .await
    }
}

/// Show the symbols that enclose lines
#[derive(clap::Args)]
pub struct At {
    /// A column after the line is ignored
    #[arg(required = true, value_name = "FILE:LINE", value_hint = clap::ValueHint::FilePath)]
    locations: Vec<String>,
}

impl At {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let location = |argument: &String| {
            let (file, line) = split(argument.trim_end_matches(':'));
            let (file, line) = match split(file) {
                (path, Some(before_column)) if before_column.parse::<u32>().is_ok() => (path, Some(before_column)),
                _ => (file, line),
            };
            json!({"file": session.path(file), "line": line.map(number)})
        };
        let locations: Vec<_> = self.locations.iter().map(location).collect();
        session.run(&tools::lines::LINE_CONTEXT, json!({"locations": locations})).await
    }
}

/// Print ranges of lines, with the symbols that enclose them
#[derive(clap::Args)]
pub struct Read {
    /// FILE:FROM-TO, FILE:FROM-, FILE:LINE, or all of FILE
    #[arg(required = true, value_name = "RANGE", value_hint = clap::ValueHint::FilePath)]
    ranges: Vec<String>,
    #[command(flatten)]
    mode: Mode,
}

impl Read {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let range = |argument: &String| {
            let (file, lines) = split(argument);
            let lines = lines.unwrap_or("1-");
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            let last = if last.is_empty() { u32::MAX.into() } else { number(last) };
            json!({"file": session.path(file), "start_line": number(first), "end_line": last})
        };
        let ranges: Vec<_> = self.ranges.iter().map(range).collect();
        session.run(&tools::lines::SMART_READ, json!({"ranges": ranges, "output_mode": self.mode.output_mode})).await
    }
}

/// A path, and what follows its last colon.
fn split(argument: &str) -> (&str, Option<&str>) {
    match argument.rsplit_once(':') {
        Some((file, lines)) if !lines.contains(['/', '.']) => (file, Some(lines)),
        _ => (argument, None),
    }
}

/// What is no number goes on as text, so that this item alone is refused.
fn number(text: &str) -> Value {
    text.parse::<u32>().map_or_else(|_| text.into(), Value::from)
}

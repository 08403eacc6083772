//! One run of `ctx`: its root, its connection, and the way from a tool's arguments to what is printed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use ctxd_client::{Answer, Caller, Connection, Outcome, Tool, root};
use ctxd_proto::escape::{escape_path, unescape_path};
use ctxd_proto::home::Home;
use serde_json::Value;

use crate::progress::Bar;
use crate::{Exit, Options, output};

pub struct Session {
    pub connection: Arc<Connection>,
    pub root: PathBuf,
    /// Where the user stands. None if that folder is gone.
    pub current_folder: Option<PathBuf>,
    pub options: Options,
}

impl Session {
    pub fn new(options: Options) -> anyhow::Result<Session> {
        let current_folder = std::env::current_dir().ok();
        let root = match (&options.root, &current_folder) {
            (Some(named), _) if !named.is_dir() && named.to_str().is_some_and(|it| it.parse::<u32>().is_ok()) => {
                anyhow::bail!(
                    "-C takes the root of a checkout, and {0} is no folder; for lines around each match of grep, \
                     use --context {0}, or -A and -B",
                    named.display()
                )
            }
            (Some(named), _) if is_published(named) => named.clone(),
            (Some(named), _) => named.canonicalize().with_context(|| format!("cannot use -C {}", named.display()))?,
            (None, Some(folder)) => root::discover(folder).to_owned(),
            (None, None) => anyhow::bail!("the current folder is gone; change to another, or pass -C DIR"),
        };
        ensure!(
            root.is_dir() || is_published(&root),
            "{} is not a folder; -C takes the root of a checkout",
            root.display()
        );
        Ok(Session { connection: Arc::new(Connection::new(Home::from_env()?)), root, current_folder, options })
    }

    pub fn home(&self) -> &Home {
        self.connection.home()
    }

    /// Asking how the daemon is doing from some download folder should not index that folder.
    pub fn is_project(&self) -> bool {
        self.options.root.is_some() || root::enclosing_work_tree(&self.root).is_some()
    }

    /// Calls a tool and prints its answer. A null argument counts as absent, so an `Option` can be passed as it is.
    pub async fn run(&self, tool: &Tool, arguments: Value) -> anyhow::Result<Exit> {
        let answer = self.call(tool, arguments).await?;
        if self.options.json {
            output::json(&answer.json())?;
        } else if answer.outcome() == Outcome::Failed {
            output::page(anstream::stderr().lock(), &answer.page())?;
        } else {
            output::page(anstream::stdout().lock(), &answer.page())?;
        }
        Ok(answer.outcome().into())
    }

    /// Calls a tool, showing progress on a terminal, and prints nothing.
    pub async fn call(&self, tool: &Tool, arguments: Value) -> anyhow::Result<Answer> {
        let mut arguments: serde_json::Map<_, _> = serde_json::from_value(arguments)?;
        arguments.insert("max_bytes".into(), self.options.max_bytes.into());
        arguments.insert("cursor".into(), self.options.cursor.clone().into());
        let bar = Arc::new(Bar::default());
        let caller = Caller {
            connection: self.connection.clone(),
            root: Some(self.root.clone()),
            on_progress: Arc::new({
                let bar = bar.clone();
                move |progress| bar.show(&progress)
            }),
        };
        tokio::select! {
            answer = tool.call(&caller, arguments) => Ok(answer?),
            never = bar.follow_first_index(&self.connection, &self.root) => match never {},
        }
    }

    /// A file argument, perhaps with `:LINE` and more after it, as the daemon takes it. Answers print paths from the
    /// root, and a shell completes them from the current folder: the latter wins where it names something.
    pub fn path(&self, argument: &str) -> String {
        let is_before_line =
            |(colon, _): &(usize, &str)| argument[colon + 1..].starts_with(|c: char| c.is_ascii_digit());
        let file = argument.match_indices(':').find(is_before_line).map_or(argument, |(colon, _)| &argument[..colon]);
        let below_root = self.current_folder.as_deref().and_then(|folder| folder.strip_prefix(&self.root).ok());
        match below_root.filter(|folder| *folder != Path::new("") && self.options.root.is_none()) {
            Some(folder) if !file.starts_with('/') && unescape_path(file).exists() => {
                format!("{}/{argument}", escape_path(folder))
            }
            _ => argument.to_owned(),
        }
    }

    pub fn paths(&self, arguments: &[String]) -> Vec<String> {
        arguments.iter().map(|argument| self.path(argument)).collect()
    }

    /// As [`Session::paths`] for those that are positions. A name stays a name even beside a folder that has it too.
    pub fn symbols(&self, arguments: &[String]) -> Vec<String> {
        let resolve = |symbol: &String| if symbol.contains(':') { self.path(symbol) } else { symbol.clone() };
        arguments.iter().map(resolve).collect()
    }
}

/// Whether a root names a repository of the team's store.
fn is_published(root: &Path) -> bool {
    root.to_str().is_some_and(|it| it.starts_with('@')) && !root.exists()
}

impl From<Outcome> for Exit {
    fn from(outcome: Outcome) -> Exit {
        match outcome {
            Outcome::Found => Exit::Success,
            Outcome::Lacking => Exit::Lacking,
            Outcome::Failed => Exit::Error,
        }
    }
}

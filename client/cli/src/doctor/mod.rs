//! `ctx doctor`: looks at everything that ctxd depends on, and gives each problem its remedy. Mends nothing.

mod daemon;
mod registrations;

use anstyle::AnsiColor;
use ctxd_client::counted;
use serde::Serialize;
use serde_json::json;

use crate::session::Session;
use crate::{Exit, output};

/// Check the daemon, the model, watch limits, language servers and your agents' settings
///
/// Exits with 1 if there is a problem. What is optional and missing, such as a language server, is only a note.
#[derive(clap::Args)]
pub struct Doctor {}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Ok,
    Note,
    Problem,
}

#[derive(Serialize)]
struct Check {
    name: String,
    state: State,
    detail: String,
    /// Empty if all is well, or if `detail` is the daemon's own message, which ends with the remedy.
    remedy: String,
}

impl Check {
    fn ok(name: &str, detail: impl ToString) -> Check {
        Check { name: name.to_owned(), state: State::Ok, detail: detail.to_string(), remedy: String::new() }
    }

    fn note(name: &str, detail: impl ToString) -> Check {
        Check { state: State::Note, ..Check::ok(name, detail) }
    }

    fn problem(name: &str, detail: impl ToString) -> Check {
        Check { state: State::Problem, ..Check::ok(name, detail) }
    }

    fn remedy(self, remedy: impl ToString) -> Check {
        Check { remedy: remedy.to_string(), ..self }
    }
}

impl Doctor {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let mut checks = daemon::checks(session).await;
        checks.extend(registrations::checks(session.home())?);
        let problems = checks.iter().filter(|check| check.state == State::Problem).count();
        if session.options.json {
            output::json(&json!({"problems": problems, "checks": checks}))?;
        } else {
            print(&checks)?;
            output::line(format_args!("\n{}.", counted(problems, "problem")))?;
        }
        Ok(if problems == 0 { Exit::Success } else { Exit::Lacking })
    }
}

fn print(checks: &[Check]) -> std::io::Result<()> {
    let width = checks.iter().map(|check| check.name.len()).max().unwrap_or(0);
    let next_line = format!("\n{:1$}", "", "problem  ".len() + width + 2);
    for Check { name, state, detail, remedy } in checks {
        let (word, colour) = match state {
            State::Ok => ("ok", AnsiColor::Green),
            State::Note => ("note", AnsiColor::Yellow),
            State::Problem => ("problem", AnsiColor::Red),
        };
        let text = if remedy.is_empty() { detail.clone() } else { format!("{detail}\nfix: {remedy}") };
        let rest = format!("  {name:width$}  {}", text.replace('\n', &next_line));
        output::headed_line(colour.on_default(), &format!("{word:7}"), rest)?;
    }
    Ok(())
}

//! Has an agent pass on to the bridge the variables that the daemon needs. Only names are written, never values.

use ctxd_client::variables;
use serde_json::{Value, json};

use super::document::Document;
use super::installation::Installation;

/// Which of its variables an agent gives a server unasked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EnvironmentFilter {
    All,
    /// About ten, and those that the entry lists under `env_vars`.
    Listed,
    /// All that look like no credential, and those that the entry refers to under `env`. Set-up refers to no
    /// secret there, since `gemini mcp add` writes the file back with each reference replaced by its value.
    Redacted,
}

impl EnvironmentFilter {
    /// The variables that a server with this entry does not get, and that set-up can have passed on.
    pub fn withheld<'a>(self, entry: &Value, ours: &'a Installation) -> Vec<&'a str> {
        let key = ours.key_variable.as_deref().filter(|key| variables::all().all(|name| name != *key));
        let mut names: Vec<&str> = match self {
            EnvironmentFilter::All => return Vec::new(),
            EnvironmentFilter::Listed => Vec::from_iter(variables::all()),
            EnvironmentFilter::Redacted => variables::LOOKALIKES.to_vec(),
        };
        names.extend(key.filter(|_| self == EnvironmentFilter::Listed));
        let listed = || entry["env_vars"].as_array().into_iter().flatten().map(|it| it.get("name").unwrap_or(it));
        names.retain(|name| entry["env"].get(name).is_none() && listed().all(|listed| listed != name));
        names
    }

    /// `entry` is the place of ctxd's entry. What the user listed or set there stays.
    pub fn complete(self, document: &mut Document, entry: &str, ours: &Installation) -> anyhow::Result<()> {
        let names = self.withheld(&document.get(entry).unwrap_or_default(), ours);
        match self {
            EnvironmentFilter::Listed if !names.is_empty() => {
                document.append(&format!("{entry}/env_vars"), &names.iter().map(|name| json!(name)).collect::<Vec<_>>())
            }
            _ => names
                .iter()
                .try_for_each(|name| document.set(&format!("{entry}/env/{name}"), json!(variables::reference(name)))),
        }
    }
}

//! The `[lsp]` table: the limits of language servers, and servers that the user adds or adjusts.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::UserPath;
use super::values::within;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LspConfig {
    pub enabled: bool,
    /// How long one request waits for servers in all, before it answers from syntax.
    #[serde(deserialize_with = "within::<1, 3600, _, _>")]
    pub wait_seconds: u64,
    /// How long a read waits for hints from a server that has loaded.
    #[serde(deserialize_with = "within::<0, 3_600_000, _, _>")]
    pub hint_wait_ms: u64,
    /// A server that is not asked for this long is stopped.
    #[serde(deserialize_with = "within::<1, 100_000_000, _, _>")]
    pub idle_seconds: u64,
    /// A server that holds more, together with the processes it started, is stopped.
    #[serde(deserialize_with = "within::<1, 100_000_000, _, _>")]
    pub max_memory_mb: u64,
    /// By name. The name of a built-in server adjusts that server.
    pub servers: BTreeMap<String, ServerConfig>,
}

impl Default for LspConfig {
    fn default() -> LspConfig {
        LspConfig {
            enabled: true,
            wait_seconds: 20,
            hint_wait_ms: 500,
            idle_seconds: 900,
            max_memory_mb: 4096,
            servers: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ServerConfig {
    pub enabled: bool,
    /// A program, as a bare name or a path, and its arguments.
    #[serde(deserialize_with = "command")]
    pub command: Vec<String>,
    pub languages: Vec<String>,
    /// Without the dot; for languages that ctxd has no grammar for.
    pub extensions: Vec<String>,
    /// The user's word that this server runs no code of a checkout.
    pub run_untrusted: bool,
    /// Whether the kernel restricts it in an untrusted workspace.
    pub confine: bool,
    /// Never printed, since a variable may hold a token.
    #[serde(skip_serializing)]
    pub env: BTreeMap<String, String>,
    pub initialization_options: toml::Table,
    /// What `workspace/configuration` is answered from.
    pub settings: toml::Table,
}

impl Default for ServerConfig {
    fn default() -> ServerConfig {
        ServerConfig {
            enabled: true,
            command: Vec::new(),
            languages: Vec::new(),
            extensions: Vec::new(),
            run_untrusted: false,
            confine: true,
            env: BTreeMap::new(),
            initialization_options: toml::Table::new(),
            settings: toml::Table::new(),
        }
    }
}

fn command<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let words = Vec::<String>::deserialize(deserializer)?;
    if let Some(path) = words.first().filter(|program| program.contains('/')) {
        UserPath::try_from(path.clone()).map_err(D::Error::custom)?;
    }
    Ok(words)
}

//! A checkout's own `.ctxd.toml`. Anyone may have written it, so it holds only patterns of paths.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::values::{globs, ignore_patterns};
use super::{ConfigError, FormatVersion, TestsConfig, parse};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectConfig {
    pub version: FormatVersion,
    /// Left out of this workspace, in the syntax of `.gitignore`.
    #[serde(deserialize_with = "ignore_patterns")]
    pub exclude: Vec<String>,
    pub ranking: RankingHints,
    pub tests: TestsConfig,
}

/// Globs of paths that search ranks higher or lower.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RankingHints {
    #[serde(deserialize_with = "globs")]
    pub promote: Vec<String>,
    #[serde(deserialize_with = "globs")]
    pub demote: Vec<String>,
}

impl ProjectConfig {
    pub const FILE_NAME: &str = ".ctxd.toml";

    pub fn parse(text: &str) -> Result<ProjectConfig, ConfigError> {
        parse::from_toml(Path::new(ProjectConfig::FILE_NAME), text)
    }

    /// Every setting in force, as a file that [`ProjectConfig::parse`] reads back. Empty if all are the defaults.
    pub fn to_toml(&self) -> String {
        if *self == ProjectConfig::default() {
            return String::new();
        }
        toml::to_string(self).expect("every setting was read from TOML or is a default")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkout_sets_excludes_and_hints() {
        let config = ProjectConfig::parse("exclude = ['dist/']\n[ranking]\ndemote = ['legacy/**']").unwrap();
        assert_eq!((config.exclude, config.ranking.demote), (vec!["dist/".to_owned()], vec!["legacy/**".to_owned()]));
    }

    #[test]
    fn printed_settings_read_back() {
        let config = ProjectConfig::parse("exclude = ['dist/']\n[tests]\ninclude = ['checks/']").unwrap();
        assert_eq!(ProjectConfig::parse(&config.to_toml()).unwrap(), config);
        assert_eq!(ProjectConfig::default().to_toml(), "");
    }

    #[test]
    fn a_checkout_sets_nothing_else() {
        for text in ["[answer]\nendpoint = 'https://example.com'", "[embedding]\nruntime = '/a.so'", "offline = true"] {
            let message = ProjectConfig::parse(text).unwrap_err().to_string();
            assert!(message.starts_with(".ctxd.toml:1: unknown field"), "{message}");
        }
    }

    #[test]
    fn a_bad_glob_is_named_with_its_line() {
        let message = ProjectConfig::parse("[ranking]\npromote = ['src/{a']").unwrap_err().to_string();
        assert!(message.starts_with(".ctxd.toml:2:") && message.contains("src/{a"), "{message}");
    }
}

//! Why a file or folder that git does not ignore is left out, and what counts as a secret. Pure.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::model::RelPath;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum SkipReason {
    #[error("binary")]
    Binary,
    #[error("too large: {size} bytes, and index.max_file_bytes is {limit}")]
    TooLarge { size: u64, limit: u64 },
    #[error("secret: files of this name hold credentials")]
    SecretName,
    #[error("secret: holds a private key")]
    PrivateKey,
    #[error("symbolic link, which is never followed")]
    Link,
    #[error("not a regular file")]
    NotRegular,
    #[error("unreadable: {0}")]
    Unreadable(String),
    #[error("excluded by .ctxdignore")]
    IgnoreFile,
    #[error("excluded by the `exclude` setting")]
    Excluded,
    #[error("untracked dependency folder")]
    Dependencies,
    #[error("untracked virtual environment")]
    VirtualEnvironment,
    #[error("untracked cache folder, marked by CACHEDIR.TAG")]
    Cache,
    #[error("another worktree of this repository; open it as a workspace of its own")]
    NestedWorktree,
    #[error("virtual file system")]
    VirtualFileSystem,
}

const SECRET_NAMES: &[&str] = &[
    ".dev.vars",
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    "id_dsa",
    "id_ecdsa",
    "id_ecdsa_sk",
    "id_ed25519",
    "id_ed25519_sk",
    "id_rsa",
];
const SECRET_ENDINGS: &[&str] = &[".jks", ".keystore", ".p12", ".pfx", ".ppk", ".tfstate", ".tfstate.backup"];
const SECRET_PATHS: &[&str] = &[
    ".aws/credentials",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".config/gh/hosts.yml",
    ".docker/config.json",
    ".gem/credentials",
    ".kube/config",
];
/// The folder that gives such a file away may be a link to one of another name. These are the files' own names, each
/// with what only the secret one holds.
const SECRET_KEYS: &[(&str, &str)] =
    &[("credentials", "aws_secret_access_key"), ("config.json", "\"auths\""), ("config", "client-key-data:")];
/// Parts of a name which say that an environment file holds placeholders.
const TEMPLATE_WORDS: &[&str] = &["defaults", "dist", "example", "sample", "template"];

/// Give the absolute path where there is one, since some files are known by their folder.
pub(super) fn has_secret_name(path: &Path) -> bool {
    let path = path.to_string_lossy();
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_environment =
        [".env.", ".envrc.", ".dev.vars."].iter().any(|start| name.starts_with(start)) || name.ends_with(".env");
    (is_environment && !name.split('.').any(|part| TEMPLATE_WORDS.contains(&part)))
        || SECRET_NAMES.contains(&name)
        || SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || SECRET_PATHS.iter().any(|ending| path.ends_with(ending))
}

pub(super) fn holds_credentials(path: &RelPath, text: &str) -> bool {
    SECRET_KEYS.iter().any(|(name, key)| path.file_name() == *name && text.contains(key))
}

/// Whether the file is there to hold a private key. Code and prose that speak of keys, or quote one, are not.
pub(super) fn is_private_key(path: &RelPath, text: &str) -> bool {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        // A header and the start of a body, between which the line may end in an escape, as in JSON.
        Regex::new(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----([ \t\r\n]|\\[rn])+[A-Za-z0-9+/-]{7}")
            .expect("the pattern is valid")
    });
    let is_key_store = matches!(path.extension(), None | Some("asc" | "json" | "key" | "pem" | "yaml" | "yml"));
    (is_key_store || text.trim_start().starts_with("-----BEGIN ")) && KEY.is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(path: &str, text: &str, expected: bool) {
        let path = RelPath::parse(path).unwrap();
        assert_eq!(has_secret_name(&path.to_path()) || is_private_key(&path, text), expected, "{path}");
    }

    #[test]
    fn secrets_are_known_by_name() {
        for path in [
            ".env",
            "api/.env.production",
            "prod.env",
            ".envrc.local",
            ".dev.vars",
            ".ssh/id_rsa",
            "home/.aws/credentials",
        ] {
            check(path, "", true);
        }
        for path in [".env.example", "sample.env", "env.py", "src/credentials.rs", "id_rsa.pub"] {
            check(path, "", false);
        }
    }

    #[test]
    fn keys_are_known_by_content() {
        let header = format!("-----BEGIN RSA {} KEY-----", "PRIVATE");
        check("deploy.txt", &format!("{header}\r\nMIIEowIBAAKC\r\n"), true);
        check("account.json", &format!(r#"{{"private_key": "{header}\nMIIEowIBAAKC"}}"#), true);
        check("bundle.pem", &format!("subject=x\n{header}\nProc-Type: 4,ENCRYPTED\n"), true);
        check("pem.rs", &format!("const HEADER: &str = \"{header}\";"), false);
        check("chain.pem", "-----BEGIN CERTIFICATE-----\nMIIEowIBAAKC\n", false);
    }
}

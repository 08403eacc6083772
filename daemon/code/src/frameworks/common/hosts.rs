//! Whose server an address is of, by its host or by the name of the setting that gives its base.

use super::{HOLE, has_word_among};
use crate::model::{RelPath, Words};

/// The words that name no service in particular, in a host or a setting.
#[rustfmt::skip]
const GENERAL_WORDS: Words = &[
    "addr", "address", "api", "apis", "app", "application", "astro", "back", "backend", "base", "baseurl", "browser",
    "client", "cypress", "default", "deploy", "dev", "development", "django", "docker", "domain", "end", "endpoint",
    "env", "example", "expo", "express", "fastapi", "flask", "front", "frontend", "gateway", "gatsby", "host", "hostname",
    "http", "https", "internal", "ip", "laravel", "live", "local", "localhost", "main", "mix", "my", "next", "nextauth",
    "ng", "nginx", "node", "nuxt", "origin", "path", "playwright", "port", "prefix", "private", "prod", "production",
    "protocol", "proxy", "public", "rails", "react", "rest", "root", "scheme", "self", "server", "service", "site",
    "socket", "ssr", "staging", "svc", "target", "test", "testing", "tests", "testserver", "uri", "url", "vercel",
    "vite", "vue", "web", "webapp", "website", "ws", "www",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Host {
    /// The address begins with its path, so it is of the application that it stands in.
    Same,
    /// A developer's machine, a container, or computed.
    Ours,
    /// The address is relative to a page that is not known.
    Relative,
    /// It may be someone else's.
    Foreign,
}

/// The words that tell one service from others, as `billing` in `BILLING_API_URL`.
pub(super) struct Service(Vec<String>);

impl Service {
    /// That of a container's host, or else of the setting that a computed host comes from. None if neither names one.
    pub fn of(address: &str, setting: &str) -> Option<Service> {
        let authority = address.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?', '#']));
        let host = authority.map_or(address, |(_, rest)| rest).split(['/', ':', '?']).next().unwrap_or_default();
        let name = match host.split_once('.') {
            _ if host.starts_with(HOLE) => setting,
            _ if authority.is_none() => "",
            Some((first, _)) if host.ends_with(".cluster.local") => first,
            Some(_) => "",
            None => host,
        };
        let words = name.split(|letter: char| !letter.is_ascii_alphabetic()).map(str::to_ascii_lowercase);
        let words = Vec::from_iter(words.filter(|word| word.len() > 1 && !GENERAL_WORDS.contains(&word.as_str())));
        (!words.is_empty()).then_some(Service(words))
    }

    /// Whether a folder above a file is named after it.
    pub fn holds(&self, file: &RelPath) -> bool {
        let is_named = |word: &String| {
            let stem = word.trim_end_matches('s');
            !stem.is_empty() && has_word_among(file.folder(), &[word, stem, &format!("{stem}s")])
        };
        self.0.iter().any(is_named)
    }
}

/// Whether an address names a host that may be someone else's.
pub fn has_foreign_host(address: &str) -> bool {
    split_origin(address).is_some_and(|(host, _)| host == Host::Foreign)
}

/// Whose address it is, and its path. None if no web server has such addresses.
pub(super) fn split_origin(address: &str) -> Option<(Host, &str)> {
    let (first, rest) = address.split_at(address.find('/').unwrap_or(address.len()));
    let authority = rest.strip_prefix("//").map(|rest| rest.split_at(rest.find('/').unwrap_or(rest.len())));
    let is_web = ["http:", "https:", "ws:", "wss:"].contains(&first) || first.starts_with(HOLE) && first.ends_with(':');
    match authority {
        Some((host, path)) if is_web || first.is_empty() && host.contains(['.', ':']) => {
            Some((if is_local(host) { Host::Ours } else { Host::Foreign }, path))
        }
        // `${protocol}//${host}/notes`.
        Some((host, path)) if first.ends_with(HOLE) && host.starts_with(HOLE) => Some((Host::Ours, path)),
        // What is computed before the path is taken for the origin, with any port.
        _ if let Some(after) = first.strip_prefix(HOLE) => {
            Some((Host::Ours, if after.starts_with(':') { rest } else { &address[1..] }))
        }
        _ if first.contains(':') => None,
        _ => Some((if first.is_empty() { Host::Same } else { Host::Relative }, address)),
    }
}

/// Whether a host is a developer's machine, a container, a name kept for tests, or computed.
fn is_local(host: &str) -> bool {
    let name = host.split(':').next().unwrap_or_default();
    !name.contains('.')
        || ["127.0.0.1", "0.0.0.0"].contains(&name)
        || [".test", ".local", ".localhost"].iter().any(|it| name.ends_with(it))
}

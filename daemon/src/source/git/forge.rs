//! Turns a remote's URL into the web address of some lines at a commit. Pure. Only the host, the port of a web URL and
//! the path are taken over, so a user name, password or token in the remote's URL cannot reach a link.

use gix::url::Scheme;
use url::Url;

use crate::model::Lines;

/// How one kind of host lays out its pages. Each pattern goes on from where the one before it ends.
struct Layout {
    /// A host is of this kind if its name holds one of these.
    hosts: &'static [&'static str],
    /// Follows the repository's address, with `{commit}` and `{file}`.
    page: &'static str,
    /// Keeps a Markdown file from being rendered, which would hide its line numbers.
    plain: &'static str,
    /// These two have `{first}` and `{last}`, and `{next}` for the line after the last.
    line: &'static str,
    range: &'static str,
}

const GITHUB: Layout = Layout {
    hosts: &["github", "ghe.com"],
    page: "/blob/{commit}/{file}",
    plain: "?plain=1",
    line: "#L{first}",
    range: "#L{first}-L{last}",
};

const LAYOUTS: &[Layout] = &[
    GITHUB,
    Layout {
        hosts: &["gitlab", "salsa.debian.org"],
        page: "/-/blob/{commit}/{file}",
        range: "#L{first}-{last}",
        ..GITHUB
    },
    Layout {
        hosts: &["codeberg", "forgejo", "gitea"],
        page: "/src/commit/{commit}/{file}",
        plain: "?display=source",
        ..GITHUB
    },
    Layout {
        hosts: &["bitbucket.org"],
        page: "/src/{commit}/{file}",
        plain: "",
        line: "#lines-{first}",
        range: "#lines-{first}:{last}",
    },
    Layout { hosts: &["sr.ht"], page: "/tree/{commit}/item/{file}", plain: "", range: "#L{first}-{last}", ..GITHUB },
];

/// A selection there runs from one column to another, so whole lines end where the next one starts.
const AZURE_LINES: &str = "&line={first}&lineEnd={next}&lineStartColumn=1&lineEndColumn=1&lineStyle=plain&_a=contents";

// These two are known by the form of a remote's path, as they run under any name.
const AZURE_DEVOPS: Layout =
    Layout { hosts: &[], page: "?path=/{file}&version=GC{commit}", plain: "", line: AZURE_LINES, range: AZURE_LINES };
const BITBUCKET_DATA_CENTER: Layout =
    Layout { hosts: &[], page: "/browse/{file}?at={commit}", plain: "", line: "#{first}", range: "#{first}-{last}" };
const BITBUCKET_SSH_PORT: u16 = 7999;

/// Hosts that are often reached by SSH under another name: `ssh.github.com`, or an alias like `github.com-work`.
const PUBLIC_HOSTS: &[&str] = &["bitbucket.org", "github.com", "gitlab.com"];
const RENDERED_EXTENSIONS: &[&str] = &[".adoc", ".markdown", ".md", ".mdx", ".rst"];

/// A repository's pages on the web.
pub(super) struct Forge {
    home: Url,
    layout: Option<&'static Layout>,
}

impl Forge {
    /// None for a remote that has no host, such as a folder.
    pub fn of(remote: &gix::Url) -> Option<Forge> {
        let host = remote.host()?.to_ascii_lowercase();
        let mut home = match remote.scheme {
            Scheme::Http | Scheme::Https => {
                let mut home = Url::parse(&format!("{}://{host}", remote.scheme.as_str())).ok()?;
                home.set_port(remote.port).ok()?;
                home
            }
            Scheme::Ssh | Scheme::Git => {
                let is_alias =
                    |public: &&str| host.ends_with(&format!("ssh.{public}")) || host.starts_with(&format!("{public}-"));
                Url::parse(&format!("https://{}", PUBLIC_HOSTS.iter().copied().find(is_alias).unwrap_or(&host))).ok()?
            }
            _ => return None,
        };
        let path = remote.path.to_string();
        let path = path.split(['?', '#']).next()?.trim_matches('/');
        // Git reads `user:token@host:path` as the host `user`, with the token in the path.
        if path.contains('@') {
            return None;
        }
        // Azure DevOps gives out `host:v3/team/My%20Project/shop`, and git leaves a path of that form undecoded.
        let path = if remote.serialize_alternative_form { percent_decode(path) } else { path.to_owned() };
        let segments: Vec<_> = path.strip_suffix(".git").unwrap_or(&path).split('/').collect();
        let named = LAYOUTS.iter().find(|layout| layout.hosts.iter().any(|known| host.contains(known)));
        let (layout, segments) = if named.is_some() {
            (named, segments)
        } else if let Some(segments) = on_azure_devops(remote, &mut home, &segments) {
            (Some(&AZURE_DEVOPS), segments)
        } else if let Some(segments) = on_bitbucket_data_center(remote, &segments) {
            (Some(&BITBUCKET_DATA_CENTER), segments)
        } else {
            (None, segments)
        };
        home.path_segments_mut().ok()?.extend(segments);
        Some(Forge { home, layout })
    }

    /// The host, if its layout is unknown, so that links are written as for GitHub.
    pub fn unknown_host(&self) -> Option<&str> {
        self.home.host_str().filter(|_| self.layout.is_none())
    }

    /// `file` is relative to the work tree.
    pub fn link(&self, commit: &str, file: &[u8], lines: Option<Lines>) -> String {
        let layout = self.layout.unwrap_or(&GITHUB);
        let file = file.split(|byte| *byte == b'/').map(percent_encode).collect::<Vec<_>>().join("/");
        let page = format!("{}{}", self.home, layout.page.replace("{commit}", commit).replace("{file}", &file));
        let Some(Lines { first, last }) = lines else { return page };
        let plain = if RENDERED_EXTENSIONS.iter().any(|ending| file.ends_with(ending)) { layout.plain } else { "" };
        let place = if last > first { layout.range } else { layout.line };
        let numbers = [("{first}", first), ("{last}", last), ("{next}", last + 1)];
        let place = numbers.iter().fold(place.to_owned(), |place, (name, line)| place.replace(name, &line.to_string()));
        format!("{page}{plain}{place}")
    }
}

/// The path of the repository's pages. SSH has hosts of its own there, so `home` may be moved.
fn on_azure_devops<'a>(remote: &gix::Url, home: &mut Url, path: &[&'a str]) -> Option<Vec<&'a str>> {
    let host = home.host_str()?.to_owned();
    let mut move_to = |host: &str| home.set_host(Some(host)).ok();
    match *path {
        ["v3", organization, project, repository] if host.contains("visualstudio.com") => {
            move_to(&format!("{organization}.visualstudio.com"))?;
            Some(vec![project, "_git", repository])
        }
        ["v3", organization, project, repository] if host.contains("azure") => {
            move_to("dev.azure.com")?;
            Some(vec![organization, project, "_git", repository])
        }
        [ref project @ .., "_git" | "_ssh", repository]
        | [ref project @ .., "_git", "_optimized" | "_full", repository] => {
            // In this older form the user's name is the organization's.
            if host == "vs-ssh.visualstudio.com" {
                move_to(&format!("{}.visualstudio.com", remote.user()?))?;
            }
            Some([project, &["_git", repository]].concat())
        }
        _ => None,
    }
}

/// The path of the repository's pages. A project that starts with `~` is a user's own.
fn on_bitbucket_data_center<'a>(remote: &gix::Url, path: &[&'a str]) -> Option<Vec<&'a str>> {
    // Other hosts have an `scm` further down their paths too, as git.kernel.org does.
    let is_named = |name: &&str| name.contains("bitbucket") || name.contains("stash");
    let is_its_base = |base: &[&str]| base.is_empty() || base.iter().chain(&remote.host()).any(is_named);
    let (base, project, repository) = match *path {
        [ref base @ .., "scm", project, repository] if remote.scheme != Scheme::Ssh && is_its_base(base) => {
            (base, project, repository)
        }
        [project, repository] if remote.port == Some(BITBUCKET_SSH_PORT) => (&path[..0], project, repository),
        _ => return None,
    };
    let owner = project.strip_prefix('~').map_or(["projects", project], |user| ["users", user]);
    Some([base, &owner, &["repos", repository]].concat())
}

fn percent_encode(segment: &[u8]) -> String {
    // This encoder is meant for forms, where a plus stands for a space.
    url::form_urlencoded::byte_serialize(segment).collect::<String>().replace('+', "%20")
}

fn percent_decode(path: &str) -> String {
    // This decoder is meant for forms too, so what it would take for syntax is escaped first.
    let escaped = path.replace('+', "%2B").replace('&', "%26").replace('=', "%3D");
    url::form_urlencoded::parse(escaped.as_bytes()).map(|(text, _)| text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(remote: &str, file: &str, expected: Option<&str>) {
        let forge = Forge::of(&gix::url::parse(remote).unwrap());
        let link = forge.map(|forge| forge.link("abc", file.as_bytes(), Some(Lines { first: 3, last: 9 })));
        assert_eq!(link.as_deref(), expected, "{remote}");
    }

    #[test]
    fn each_host_has_its_layout() {
        check("git@gitlab.com:a/b/c.git", "f.rs", Some("https://gitlab.com/a/b/c/-/blob/abc/f.rs#L3-9"));
        check("https://codeberg.org/a/b", "f.rs", Some("https://codeberg.org/a/b/src/commit/abc/f.rs#L3-L9"));
        check("git@bitbucket.org:a/b.git", "f.rs", Some("https://bitbucket.org/a/b/src/abc/f.rs#lines-3:9"));
        check("git@git.sr.ht:~a/b", "f.rs", Some("https://git.sr.ht/~a/b/tree/abc/item/f.rs#L3-9"));
        check("http://git.example:8080/a/b", "f.md", Some("http://git.example:8080/a/b/blob/abc/f.md?plain=1#L3-L9"));
        check("/srv/git/b.git", "f.rs", None);
    }

    #[test]
    fn every_remote_of_azure_devops_leads_to_its_pages() {
        let (new, old) = ("https://dev.azure.com/team/My%20Shop", "https://team.visualstudio.com/My%20Shop");
        for (remote, project) in [
            ("https://team@dev.azure.com/team/My%20Shop/_git/b", new),
            ("https://dev.azure.com/team/My%20Shop/_git/_optimized/b", new),
            ("git@ssh.dev.azure.com:v3/team/My%20Shop/b", new),
            ("ssh://git@ssh.dev.azure.com:22/v3/team/My%20Shop/b", new),
            ("git@azure-work:v3/team/My Shop/b", new),
            ("https://team.visualstudio.com/My%20Shop/_git/b", old),
            ("team@vs-ssh.visualstudio.com:v3/team/My%20Shop/b", old),
            ("ssh://team@vs-ssh.visualstudio.com:22/My%20Shop/_ssh/b", old),
            ("http://tfs.example:8080/tfs/All/Shop/_git/b", "http://tfs.example:8080/tfs/All/Shop"),
            ("ssh://tfs.example:22/All/Shop/_git/b", "https://tfs.example/All/Shop"),
        ] {
            let lines = "line=3&lineEnd=10&lineStartColumn=1&lineEndColumn=1&lineStyle=plain&_a=contents";
            check(remote, "x y/a&b.md", Some(&format!("{project}/_git/b?path=/x%20y/a%26b.md&version=GCabc&{lines}")));
        }
    }

    #[test]
    fn bitbucket_data_center_is_known_by_its_paths() {
        for (remote, owner) in [
            ("https://git.example/scm/shop/b.git", "projects/shop"),
            ("ssh://git@git.example:7999/shop/b.git", "projects/shop"),
            ("https://git.example/stash/scm/~a/b.git", "stash/users/a"),
        ] {
            check(remote, "f.rs", Some(&format!("https://git.example/{owner}/repos/b/browse/f.rs?at=abc#3-9")));
        }
        check("https://git.example/pub/scm/a/b", "f.rs", Some("https://git.example/pub/scm/a/b/blob/abc/f.rs#L3-L9"));
        check("https://gitlab.com/scm/a/b", "f.rs", Some("https://gitlab.com/scm/a/b/-/blob/abc/f.rs#L3-9"));
    }

    #[test]
    fn every_spelling_of_a_remote_gives_one_link_without_credentials() {
        for remote in [
            "git@github.com:a/b.git",
            "git@github.com-work:a/b",
            "ssh://git@ssh.github.com:443/a/b.git",
            "https://token@github.com/a/b/",
            "https://user:p%40ss@GitHub.com/a/b.git",
            "https://github.com/a/b.git?access_token=secret",
        ] {
            check(remote, "x y/#1+é?.rs", Some("https://github.com/a/b/blob/abc/x%20y/%231%2B%C3%A9%3F.rs#L3-L9"));
        }
        check("user:token@github.com:a/b.git", "f.rs", None);
    }
}

//! Which workspace a file belongs to, and what the editor calls a path that the daemon gives.

use std::path::{Path, PathBuf};

use ctxd_client::root;

#[derive(Clone, Default)]
pub struct Folders {
    list: Vec<Folder>,
    /// What `-C` names, which is the root of everything under it.
    fixed_root: Option<PathBuf>,
}

#[derive(Clone)]
struct Folder {
    /// As the editor has it, perhaps through a link.
    named: PathBuf,
    real: PathBuf,
    /// The work tree around it, so that the editor shares its index with the command line and with agents.
    root: PathBuf,
}

impl Folders {
    pub fn new(fixed_root: Option<PathBuf>) -> Folders {
        Folders { list: Vec::new(), fixed_root }
    }

    /// The home folder is where an editor starts that was started nowhere in particular.
    pub fn add(&mut self, named: PathBuf) {
        let real = root::without_links(&named);
        if !root::is_too_wide(&real) {
            let root = self.fixed_root.as_deref().unwrap_or_else(|| root::discover(&real)).to_owned();
            self.list.push(Folder { named, real, root });
        }
    }

    pub fn remove(&mut self, named: &Path) {
        self.list.retain(|folder| folder.named != named);
    }

    /// Each once.
    pub fn roots(&self) -> Vec<&Path> {
        let all = self.list.iter().map(|folder| &folder.root).chain(&self.fixed_root);
        let mut roots = Vec::from_iter(all.map(PathBuf::as_path));
        roots.sort();
        roots.dedup();
        roots
    }

    /// The innermost root around a file. Only an editor without folders has the file's own work tree opened, since a
    /// jump may lead into any library.
    pub fn root_of<'a>(&'a self, real: &'a Path) -> Option<&'a Path> {
        match self.roots() {
            roots if roots.is_empty() => root::enclosing_work_tree(real.parent()?),
            roots => roots.into_iter().rfind(|root| real.starts_with(root)),
        }
    }

    /// An editor opens a file a second time if it is given another path to it.
    pub fn as_named(&self, real: &Path) -> PathBuf {
        let below = self.list.iter().filter_map(|folder| Some((real.strip_prefix(&folder.real).ok()?, &folder.named)));
        below
            .min_by_key(|(rest, _)| rest.as_os_str().len())
            .map_or_else(|| real.to_owned(), |(rest, named)| named.join(rest))
    }
}

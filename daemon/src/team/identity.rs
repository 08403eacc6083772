//! Which published repository a checkout is.

use super::{Catalogue, CatalogueEntry, repository_name};
use crate::source::Root;
use crate::source::git::Repository;

pub struct Identity {
    /// That of its repository, followed by its folder if it is a part of one. Without git, that of its folder.
    pub name: String,
    repository: Option<Repository>,
}

impl Identity {
    pub fn of(root: &Root) -> Identity {
        let repository = Repository::discover(root);
        let name = match &repository {
            Some(it) => {
                format!("{}/{}", it.name(), root.path().strip_prefix(it.work_tree()).unwrap_or(root.path()).display())
            }
            None => root.path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        Identity { name: Some(repository_name(&name)).filter(|it| !it.is_empty()).unwrap_or("root".into()), repository }
    }

    /// True of a fork too, and of whatever began as a copy.
    pub fn has_commit(&self, commit: &str) -> bool {
        self.repository.as_ref().is_some_and(|repository| repository.has_commit(commit))
    }

    /// For the entry of its name. Without an origin, that name is only a folder's.
    pub fn is_only_namesake_of(&self, entry: &CatalogueEntry) -> bool {
        self.repository.as_ref().is_some_and(|it| it.origin().is_none() && !it.has_commit(&entry.first_commit))
    }

    /// The one of its name, or else one that shares its history.
    pub fn published_as(&self, catalogue: &Catalogue) -> Option<String> {
        let related = || catalogue.0.iter().find(|(_, entry)| self.has_commit(&entry.first_commit));
        catalogue.0.get_key_value(&self.name).or_else(related).map(|(name, _)| name.clone())
    }
}

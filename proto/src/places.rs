//! The two ways to name a file of another repository: by `repository` and `path`, as rows do, and by one path that
//! starts with the repository's folder, as requests and text do.

use std::borrow::Cow;

use crate::v1 as pb;

/// A message that has paths, each beside the name of its repository.
pub trait Placed {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut String, &mut String));
}

/// A response that may have rows of other repositories.
pub trait AcrossResponse: Placed + Clone {
    fn repositories(&self) -> &[pb::Repository];
    fn notes_and_freshness(&mut self) -> (&mut Vec<String>, &mut Option<pb::Freshness>);

    /// Moves the folder at the start of each path into the row's `repository`.
    fn split_paths(&mut self) {
        let known = self.repositories().to_vec();
        self.visit(&mut |path, repository| {
            if let Some((folder, rest)) = path.split_once('/')
                && let Some(found) = known.iter().find(|it| it.folder == folder)
            {
                (*path, *repository) = (rest.to_owned(), found.name.clone());
            }
        });
    }

    /// With each path as a request takes it.
    fn with_whole_paths(&self) -> Cow<'_, Self> {
        let mut whole = Cow::Borrowed(self);
        if !self.repositories().is_empty() {
            whole.to_mut().visit(&mut |path, repository| {
                if !repository.is_empty() {
                    *path = format!("{}/{path}", folder_of(repository));
                }
            });
        }
        whole
    }
}

/// One part of a path, so that no two repositories seem to share a folder.
pub fn folder_of(repository: &str) -> String {
    format!("@{}", repository.replace('/', "+"))
}

/// The repository that a path starts with, if it has that form.
pub fn repository_in(path: &str) -> Option<String> {
    Some(path.strip_prefix('@')?.split('/').next()?.replace('+', "/"))
}

macro_rules! placed {
    ($($message:ident $(with $path:ident)? { $($inner:ident),* })*) => {$(
        impl Placed for pb::$message {
            fn visit(&mut self, visit: &mut dyn FnMut(&mut String, &mut String)) {
                $(visit(&mut self.$path, &mut self.repository);)?
                $(self.$inner.iter_mut().for_each(|inner| inner.visit(visit));)*
            }
        }
    )*};
}

placed! {
    Affected with path {}
    Alias with path {}
    Destination with path { symbol }
    Excerpt with path {}
    GraphEdge with path { target_symbol }
    Hit with path {}
    Subject with path {}
    Symbol with path {}
    UnseenFile with path {}
    Usage with path {}
    Extract { symbol, excerpts }
    GraphSubject { symbol, unseen }
    ItemError { candidates }
    OutsideUses { places }
    QueryResult { unseen, aliases }
    Review { broken, maybe_broken, used_outside, spelled_still }
    Unseen { files }
    UsageResult { definitions, usages, unseen }
    ExtractResponse { extracts, errors }
    GrepDefinitionResponse { symbols, queries, errors }
    ImpactResponse { subjects, affected, tests, errors, unseen, review }
    SearchResponse { hits }
    SymbolGraphResponse { edges, subjects, errors }
    UsageResponse { results, errors }
}

macro_rules! across_responses {
    ($($response:ident)*) => {$(
        impl AcrossResponse for pb::$response {
            fn repositories(&self) -> &[pb::Repository] {
                self.freshness.as_ref().map_or(&[], |freshness| &freshness.repositories)
            }

            fn notes_and_freshness(&mut self) -> (&mut Vec<String>, &mut Option<pb::Freshness>) {
                (&mut self.notes, &mut self.freshness)
            }
        }
    )*};
}

across_responses! { ExtractResponse GrepDefinitionResponse ImpactResponse SearchResponse SymbolGraphResponse UsageResponse }

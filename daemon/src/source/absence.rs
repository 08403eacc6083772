//! What belongs to a project, and may not be in its folder.

use crate::model::RelPath;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Absence {
    /// The place of a submodule, which is absent if nothing is found there.
    Submodule(RelPath),
    /// A folder or a file outside a sparse checkout.
    Sparse(RelPath),
    /// Git's index cannot be read, so a tracked file that an ignore rule covers is left out.
    TrackedFiles { cause: String },
}

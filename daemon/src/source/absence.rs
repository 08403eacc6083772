//! The parts of a project that may be missing from its folder, such as a submodule that is not checked out, or a folder
//! outside a sparse checkout.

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

//! The package that a `composer.json` provides, and those that it requires.

use crate::resolve::packaging::{Packaging, json_declarations};

pub static PACKAGING: Packaging = Packaging {
    registry: "composer",
    is_manifest: |path| path.file_name() == "composer.json",
    read: |_, text| json_declarations(text, &["require", "require-dev"]),
    normalize: str::to_lowercase,
};

//! The package that a `package.json` provides, and those that it asks for.

use crate::model::RelPath;
use crate::resolve::packaging::{Declarations, Packaging, json_declarations};

const TABLES: &[&str] = &["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

pub static PACKAGING: Packaging = Packaging {
    registry: "npm",
    is_manifest: |path| path.file_name() == "package.json",
    read,
    normalize: str::to_owned,
};

fn read(_: &RelPath, text: &str) -> Option<Declarations> {
    let mut declared = json_declarations(text, TABLES)?;
    for requirement in &mut declared.requires {
        // `"cart": "npm:@shop/cart@^2"` installs another package under this name.
        if let Some(real) = requirement.1.strip_prefix("npm:") {
            let (name, version) = real.rsplit_once('@').filter(|(name, _)| !name.is_empty()).unwrap_or((real, ""));
            *requirement = (name.to_owned(), version.to_owned());
        }
    }
    Some(declared)
}

#[cfg(test)]
mod tests {
    use crate::lang::packages::tests::check;

    #[test]
    fn an_alias_stands_for_the_package_that_it_installs() {
        let text =
            r#"{"name": "web", "dependencies": {"cart": "npm:@shop/cart@^2"}, "peerDependencies": {"vue": "3"}}"#;
        check("package.json", text, "npm:web < @shop/cart ^2, vue 3");
    }
}

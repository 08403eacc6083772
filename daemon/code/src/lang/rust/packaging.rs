//! The crate that a `Cargo.toml` provides, and those that it asks for.

use toml::{Table, Value};

use super::crates::DEPENDENCY_TABLES;
use crate::model::RelPath;
use crate::resolve::packaging::{Declarations, Packaging};

pub static PACKAGING: Packaging = Packaging {
    registry: "cargo",
    is_manifest: |path| path.file_name() == "Cargo.toml",
    read,
    normalize: |name| name.replace('_', "-"),
};

fn read(_: &RelPath, text: &str) -> Option<Declarations> {
    let manifest: Table = text.parse().ok()?;
    let table = |name: &str| manifest.get(name).and_then(Value::as_table);
    let targets = table("target").into_iter().flat_map(Table::values).filter_map(Value::as_table);
    let owners = targets.chain(table("workspace")).chain([&manifest]);
    let entries =
        owners.flat_map(|owner| DEPENDENCY_TABLES.iter().filter_map(|it| owner.get(*it)?.as_table())).flatten();
    let requirement = |(name, entry): (&String, &Value)| {
        let field = |key| entry.get(key).and_then(Value::as_str);
        let version =
            entry.as_str().or_else(|| ["version", "tag", "rev", "branch", "path"].into_iter().find_map(field));
        (field("package").unwrap_or(name).to_owned(), version.unwrap_or_default().to_owned())
    };
    Some(Declarations {
        name: table("package").and_then(|package| package.get("name")?.as_str()).map(String::from),
        requires: entries.map(requirement).collect(),
    })
}

#[cfg(test)]
mod tests {
    use crate::lang::packages::tests::check;

    #[test]
    fn renamed_inherited_and_conditional_dependencies_count() {
        let text = "[package]\nname = 'my_shop'\n[dependencies]\nold = { package = 'cart', version = '0.4' }\n\
                    tax.workspace = true\n[target.'cfg(unix)'.dev-dependencies]\nnix = '1'";
        check("Cargo.toml", text, "cargo:my-shop < nix 1, cart 0.4, tax");
        check("Cargo.toml", "[workspace.dependencies]\ntax = { git = 'x', tag = 'v2' }", " < tax v2");
    }
}

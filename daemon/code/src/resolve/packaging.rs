//! What a manifest says of packages, in the same form for every package manager.

use std::fmt;

use crate::model::RelPath;

/// How one package manager's manifests are read.
pub struct Packaging {
    pub registry: &'static str,
    pub is_manifest: fn(&RelPath) -> bool,
    /// None if the text is not valid.
    pub read: fn(&RelPath, &str) -> Option<Declarations>,
    /// The form that all spellings of one package's name share.
    pub normalize: fn(&str) -> String,
}

#[derive(Default)]
pub struct Declarations {
    /// The package that the manifest's folder is.
    pub name: Option<String>,
    /// Names, each with the version that is asked for, which may be empty.
    pub requires: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PackageName {
    pub registry: &'static str,
    pub name: String,
}

impl fmt::Display for PackageName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.registry, self.name)
    }
}

/// The entries of the tables with these keys, in a JSON manifest that maps names to versions.
pub(crate) fn json_declarations(text: &str, tables: &[&str]) -> Option<Declarations> {
    let manifest: serde_json::Value = serde_json::from_str(text).ok()?;
    let entries = tables.iter().filter_map(|table| manifest[table].as_object()).flatten();
    Some(Declarations {
        name: manifest["name"].as_str().map(String::from),
        requires: entries.map(|(name, version)| (name.clone(), version.as_str().unwrap_or_default().into())).collect(),
    })
}

/// The trimmed text of an XML element's first child of this name.
pub(crate) fn child_text<'a>(element: roxmltree::Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(element.children().find(|child| child.has_tag_name(name))?.text()?.trim())
}

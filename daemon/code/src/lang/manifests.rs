//! Finds the manifests that the resolver would have to pass over, so that what they lose is not lost silently.

use super::Language;
use crate::model::{RelPath, Text};
use crate::resolve::ManifestCheck;

/// Whether the resolver reads files of this name.
pub fn is_manifest(path: &RelPath) -> bool {
    check_for(path, &Text::new("")).is_some()
}

/// The line at which a manifest stops being readable. None for a sound one, a blank one, and any other file.
pub fn manifest_error_line(path: &RelPath, text: &Text) -> Option<u32> {
    check_for(path, text)?(text).filter(|_| !text.as_str().trim().is_empty())
}

fn check_for(path: &RelPath, text: &Text) -> Option<ManifestCheck> {
    Language::all().iter().find_map(|language| (language.semantics.modules.manifest_check)(path, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(path: &str, text: &str, expected: Option<u32>) {
        assert_eq!(manifest_error_line(&RelPath::parse(path).unwrap(), &Text::new(text)), expected, "{text}");
    }

    #[test]
    fn each_manifest_is_held_to_its_own_syntax() {
        check("tsconfig.json", "// Ours.\n{\"a\": [\"//,]\",], /* b */}", None);
        check("package.json", "{\n\"name\": \"a\",\n}", Some(3));
        check("web/tsconfig.app.json", "/*\n*/ {\n\"a\": 1\n\"b\": 2}", Some(4));
        check("config/base.json", "{\"compilerOptions\": {", Some(1));
        check("Cargo.toml", "[package]\n<<<<<<< HEAD\n", Some(2));
        check("go.mod", "// Ours.\ngo 1.22\n", Some(2));
        check("go.mod", "module example.com/a\n", None);
    }

    #[test]
    fn a_blank_manifest_or_another_file_has_no_error() {
        check("package.json", "\n", None);
        check("jsconfig.json", "// Marks the project's folder.\n", None);
        check("go.mod", "// Not part of the module.\n", None);
        check("data.json", "{", None);
    }
}

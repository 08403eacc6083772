//! Finds the manifests that the resolver would have to pass over, so that what they lose is not lost silently.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::model::{RelPath, Text};

/// Gives the line of a manifest's first error.
type Check = fn(&Text) -> Option<u32>;

/// Whether the resolver reads files of this name.
pub fn is_manifest(path: &RelPath) -> bool {
    check_by_name(path).is_some()
}

/// The line at which a manifest stops being readable. None for a sound one, a blank one, and any other file.
pub fn manifest_error_line(path: &RelPath, text: &Text) -> Option<u32> {
    // A `tsconfig.json` may extend a file of any name.
    let is_extended = || path.extension() == Some("json") && text.as_str().contains("\"compilerOptions\"");
    let check = check_by_name(path).or_else(|| is_extended().then_some(json_with_comments as Check))?;
    check(text).filter(|_| !text.as_str().trim().is_empty())
}

fn check_by_name(path: &RelPath) -> Option<Check> {
    match path.file_name() {
        "package.json" => Some(|text| json(text.as_str())),
        "Cargo.toml" => Some(toml),
        "go.mod" => Some(go_module),
        name if name.ends_with(".json") && (name.starts_with("tsconfig.") || name.starts_with("jsconfig.")) => {
            Some(json_with_comments)
        }
        _ => None,
    }
}

fn json(text: &str) -> Option<u32> {
    serde_json::from_str::<Value>(text).err().map(|error| error.line() as u32)
}

/// It may also have trailing commas.
fn json_with_comments(text: &Text) -> Option<u32> {
    static EXTRAS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let beside_strings = |extra| Regex::new(&format!(r#"("(?:\\.|[^"\\])*")|{extra}"#)).expect("a valid pattern");
        [r"//.*|/\*(?s:.*?)\*/", r",(\s*[}\]])"].map(beside_strings)
    });
    let kept = |found: &Captures| match found.get(1).or(found.get(2)) {
        Some(kept) => kept.as_str().to_owned(),
        None => "\n".repeat(found[0].matches('\n').count()),
    };
    let plain = EXTRAS.iter().fold(text.as_str().to_owned(), |text, it| it.replace_all(&text, kept).into_owned());
    json(&plain).filter(|_| !plain.trim().is_empty())
}

fn toml(text: &Text) -> Option<u32> {
    let error = text.as_str().parse::<toml::Table>().err()?;
    Some(text.line_of(error.span().map_or(0, |span| span.start as u32)))
}

/// One with only comments is how people keep a folder out of a module.
fn go_module(text: &Text) -> Option<u32> {
    let lines = || text.as_str().lines().map(str::trim);
    let names_module = lines().any(|line| line.strip_prefix("module").is_some_and(|rest| !rest.is_empty()));
    let first = lines().position(|line| !line.is_empty() && !line.starts_with("//"))?;
    (!names_module).then_some(first as u32 + 1)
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

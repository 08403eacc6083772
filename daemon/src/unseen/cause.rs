//! The reasons why a place that spells a name gave no edge, such as a syntax error or a language that is not parsed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::lang::unparsed_language;
use crate::model::{Parse, Role};
use crate::workspace::File;

/// Files that hold code inside markup, and that no language reads.
const TEMPLATE_EXTENSIONS: &[&str] = &[
    "ascx", "aspx", "axaml", "builder", "eex", "ftl", "gohtml", "haml", "heex", "jsp", "liquid", "mako", "mustache",
    "njk", "slim", "tera", "tmpl", "tpl", "vm", "xaml",
];

/// Those that are likelier to hide a use sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Template,
    Notebook,
    ParsedInPart,
    /// Too deep or too slow to parse.
    TooDeep,
    NoParser,
    TooLarge,
    /// Parsed code in which the name was not recorded, such as the body of a macro.
    UnfollowedCode,
    String,
    /// Edges stay within one language.
    OtherLanguage,
    /// A bare name that nothing declares or imports: a built-in, or one that a tool or a loader supplies.
    Undeclared,
    Data,
    Minified,
    Docs,
}

impl Cause {
    /// Why all of a file gives no edges. None for code that was parsed, if only in part.
    pub(super) fn of_file(file: &File) -> Option<Cause> {
        let extension = file.path.extension().unwrap_or_default().to_ascii_lowercase();
        Some(match (file.language, file.role) {
            (_, Role::Minified) => Cause::Minified,
            (Some(_), _) if file.parse == Parse::GaveUp => Cause::TooDeep,
            (Some(language), _) if language.syntax.container().is_some_and(|it| it.skips_code) => Cause::Template,
            (Some(language), _) if language.holds_code() => return None,
            (_, Role::Data) => Cause::Data,
            (Some(_), _) | (None, Role::Docs) => Cause::Docs,
            (None, _) if TEMPLATE_EXTENSIONS.contains(&extension.as_str()) => Cause::Template,
            (None, _) => Cause::NoParser,
        })
    }

    /// For the cause of a whole file: whether that may define and import names.
    pub(super) fn is_unparsed_code(self) -> bool {
        !matches!(self, Cause::Data | Cause::Docs)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Cause::Template => "template",
            Cause::Notebook => "notebook",
            Cause::ParsedInPart => "parsed_in_part",
            Cause::TooDeep => "too_deep",
            Cause::NoParser => "no_parser",
            Cause::TooLarge => "too_large",
            Cause::UnfollowedCode => "unfollowed_code",
            Cause::String => "string",
            Cause::OtherLanguage => "other_language",
            Cause::Undeclared => "undeclared",
            Cause::Data => "data",
            Cause::Minified => "minified",
            Cause::Docs => "docs",
        }
    }
}

/// The languages of these files that no parser reads, each with its number of files, the largest first.
pub fn unparsed_languages<'a>(files: impl Iterator<Item = &'a File>) -> Vec<(&'static str, u32)> {
    let mut counts = BTreeMap::new();
    for language in files.filter(|file| file.language.is_none()).filter_map(|file| unparsed_language(&file.path)) {
        *counts.entry(language).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

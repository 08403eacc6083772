//! Turns one file's text into [`FileFacts`]. Pure: knows nothing of disks, indexes or other files.

mod c;
mod chunks;
mod comments;
mod csharp;
mod declarators;
mod digest;
mod directives;
mod fragments;
mod identity;
mod kotlin;
mod language;
mod manifest;
mod markdown;
mod normal;
mod parse;
mod production;
mod role;
mod rules;
mod rust;
pub mod signature;
mod surroundings;
mod symbols;
mod table;
mod traits;
mod typescript;
mod uses;

pub use digest::digest;
pub use fragments::Fragments;
pub use language::Language;
pub use manifest::{is_manifest, manifest_error_line};
pub use role::{role_of, role_with_setting};
pub use surroundings::{Surrounding, surroundings};

use crate::model::{FileFacts, Parse, Text};

/// Part of the key under which facts are stored. The build derives it from this crate's sources and the versions of
/// its parsers, so it changes whenever the same text could give other facts.
pub const EXTRACTOR_VERSION: u32 = include!(concat!(env!("OUT_DIR"), "/extractor_version.rs"));

/// Everything that `text` says. Without a language, or past a limit of parsing, that is only its chunks.
pub fn facts(language: Option<&'static Language>, text: &Text) -> FileFacts {
    let mut facts = language.map_or_else(FileFacts::default, |language| structure(language, text));
    facts.chunks = chunks::split(text, &facts.symbols);
    facts
}

fn structure(language: &'static Language, text: &Text) -> FileFacts {
    let Some(rules) = language.rules() else {
        return markdown::facts(language, text);
    };
    let Some(tree) = parse::parse(language, &rules.grammar, text.as_str()) else {
        return FileFacts { parse: Parse::GaveUp, ..FileFacts::default() };
    };
    let mut facts = symbols::extract(language, rules, &tree, text);
    facts.uses = uses::extract(language, &tree, text, &facts.symbols);
    facts.parse = parse::outcome(&tree, text);
    facts
}

//! JSON, YAML and TOML, whose symbols are their keys. They hold no code, and the index takes them as plain text.

mod keys;
mod parse;
#[cfg(test)]
mod tests;

use super::{Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::uses::UNKNOWN;
use crate::resolve::Semantics;
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[
    Language {
        name: "json",
        files: FileKinds {
            extensions: &["json", "jsonc", "geojson", "arb", "avsc", "webmanifest"],
            lsp_id: |extension| if extension == "jsonc" { "jsonc" } else { "json" },
            ..YAML.files
        },
        syntax: Syntax {
            reader: Reader::Keys(|syntax, text| keys::facts(&JSON_GRAMMAR, syntax, text)),
            line_comment: "//",
            quirks: QUIRKS,
            ..YAML.syntax
        },
        ..YAML
    },
    Language {
        name: "toml",
        files: FileKinds { extensions: &["toml"], names: &["Pipfile"], lsp_id: |_| "toml", ..YAML.files },
        syntax: Syntax {
            reader: Reader::Keys(|syntax, text| keys::facts(&TOML_GRAMMAR, syntax, text)),
            quirks: QUIRKS,
            ..YAML.syntax
        },
        ..YAML
    },
    YAML,
];

const QUIRKS: Quirks = Quirks { name_openers: &["[", "@"], ..Quirks::NONE };

const YAML: Language = Language {
    name: "yaml",
    files: FileKinds {
        aliases: &[],
        extensions: &["yaml", "yml"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "yaml",
        can_be_minified: true,
    },
    syntax: Syntax {
        reader: Reader::Keys(|syntax, text| keys::facts(&YAML_GRAMMAR, syntax, text)),
        line_comment: "#",
        quotes: "\"'",
        visibility: Visibility::Unless(&[]),
        parts: Parts::NAMESPACES,
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks { nests_by_indentation: true, ..QUIRKS },
    },
    semantics: &Semantics::NONE,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing::NONE,
    changes: Changes {
        is_implicit_method: |_| false,
        inert_bases: &[],
        is_required: |_| Some(false),
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: false,
        imports_have_extensions: true,
    },
    naming: Naming::PLAIN,
    running: Running::PLAIN,
};

// `keys` walks their trees itself, so they have no query and lower nothing.
static JSON_GRAMMAR: Grammar = Grammar::new(|| tree_sitter_json::LANGUAGE.into(), parse::json, "", |_, _| UNKNOWN);
static YAML_GRAMMAR: Grammar = Grammar::new(|| tree_sitter_yaml::LANGUAGE.into(), parse::yaml, "", |_, _| UNKNOWN);
static TOML_GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_toml_ng::LANGUAGE.into(), BoundedParser::parse, "", |_, _| UNKNOWN);

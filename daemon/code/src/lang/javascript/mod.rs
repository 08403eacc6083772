//! JavaScript, TypeScript and TSX, which share their modules, their library and most of their syntax.

mod components;
mod library;
mod literals;
mod lower;
mod modules;
mod naming;
mod packaging;
mod parse;
pub(super) mod registry;
mod runner;
mod running;
mod special;
mod stores;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Testing};
use crate::model::SymbolKind::{Enum, Impl, Interface, Module, Type};
use crate::model::{RelPath, Text};
use crate::resolve::{
    Constructor, Exports, Extensions, Family, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[JAVASCRIPT, TYPESCRIPT, TSX];

const JAVASCRIPT: Language = Language {
    name: "javascript",
    files: FileKinds {
        aliases: &["js", "jsx"],
        extensions: &["js", "jsx", "mjs", "cjs"],
        names: &["node"],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |extension| if extension == "jsx" { "javascriptreact" } else { "javascript" },
        can_be_minified: true,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&SCRIPT_GRAMMAR),
        line_comment: "//",
        quotes: "\"'`",
        visibility: Visibility::Exported,
        parts: Parts { kinds: &[Module, Interface, Enum, Type, Impl], words: &["set"], has_prototypes: true },
        constructor_names: &["constructor"],
        test_attributes: &[],
        quirks: Quirks {
            name_openers: &["["],
            file_directives: &["/// <reference"],
            constant_words: &["const"],
            ..Quirks::NONE
        },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing {
        files: &["*.test", "*.spec", "*.test-d", "*.cy", "*-test", "*_test", "*.e2e-spec"],
        folders: &["spec"],
        cases: Cases::Callbacks(&["describe", "it", "test"]),
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "toString" | "toJSON" | "valueOf"),
        inert_bases: &["Error"],
        is_required: |member| member.rest.starts_with('?').then_some(false),
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: false,
        imports_have_extensions: true,
    },
    naming: naming::NAMING,
    running: running::RUNNING,
};

const TYPESCRIPT: Language = Language {
    name: "typescript",
    files: FileKinds {
        aliases: &["ts"],
        extensions: &["ts", "mts", "cts"],
        names: &["deno", "bun", "ts-node", "tsx"],
        claims: Some(refuse_translation),
        generated_endings: &[".gen.ts", ".generated.ts"],
        stub_endings: &[".d.ts", ".d.mts", ".d.cts"],
        stub_build_manifest: Some("package.json"),
        lsp_id: |_| "typescript",
        can_be_minified: false,
    },
    syntax: Syntax { reader: Reader::Grammar(&TYPED_GRAMMAR), ..JAVASCRIPT.syntax },
    ..JAVASCRIPT
};

const TSX: Language = Language {
    name: "tsx",
    files: FileKinds {
        aliases: &["typescript", "ts"],
        extensions: &["tsx"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "typescriptreact",
        can_be_minified: false,
    },
    syntax: Syntax { reader: Reader::Grammar(&TSX_GRAMMAR), ..JAVASCRIPT.syntax },
    ..JAVASCRIPT
};

static SCRIPT_GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_javascript::LANGUAGE.into(),
    BoundedParser::parse,
    concat!(include_str!("ecmascript.scm"), include_str!("javascript.scm")),
    lower::lower,
);
const TYPED_QUERY: &str = concat!(include_str!("ecmascript.scm"), include_str!("typescript.scm"));
static TYPED_GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), parse::parse, TYPED_QUERY, lower::lower);
static TSX_GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_typescript::LANGUAGE_TSX.into(), parse::parse, TYPED_QUERY, lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("javascript"),
    implicit_receiver: false,
    binds_late: true,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::Named("constructor"),
    extensions: Extensions::Assigned,
    packages: Packages::None,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: special::unbound,
    modules: Modules {
        locate: modules::locate,
        exports: Exports::Marked,
        folder_stems: &["index"],
        other_names: modules::other_names,
        inner_folder: |path| path.parent().filter(|_| path.stem() == "index"),
        manifest_check: modules::manifest_check,
        packaging: Some(&packaging::PACKAGING),
    },
    library: &library::LIBRARY,
    special: &special::Rules,
};

/// Qt keeps its translations, which are XML, under the extension of TypeScript.
fn refuse_translation(_: &RelPath, text: &Text) -> Option<bool> {
    text.as_str().starts_with("<?xml").then_some(false)
}

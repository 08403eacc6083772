//! Markdown, whose symbols are its headings. It holds no code.

mod headings;

use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::resolve::Semantics;
use crate::syntax::{Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "markdown",
    files: FileKinds {
        aliases: &["md"],
        extensions: &["md", "markdown", "mdx"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "markdown",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Custom(headings::facts),
        line_comment: "<!--",
        quotes: "",
        visibility: Visibility::Unless(&["private"]),
        parts: Parts::NAMESPACES,
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks::NONE,
    },
    semantics: &Semantics::NONE,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing { files: &[], folders: &[], cases: Cases::MarkedOrNamed, runner: None },
    changes: Changes {
        is_implicit_method: |_| false,
        inert_bases: &[],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: false,
        imports_have_extensions: false,
    },
    naming: Naming::PLAIN,
    running: Running::PLAIN,
}];

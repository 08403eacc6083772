//! Bash, followed by scope and name.

#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::SymbolKind::{Constant, Variable};
use crate::resolve::library::Library;
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Modules, NameKinds, Ordinary, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::lower::NodeKinds;
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "bash",
    files: FileKinds {
        aliases: &["sh", "shell"],
        extensions: &["sh", "bash"],
        names: &["sh", "bash", "dash", ".bashrc", ".bash_profile", ".profile", "PKGBUILD"],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "shellscript",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "#",
        quotes: "\"'",
        visibility: Visibility::UnlessUnderscore,
        parts: Parts { kinds: &[Variable, Constant], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks { file_directives: &["# -*-"], ..Quirks::NONE },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing { files: &["test_*", "*_test"], folders: &[], cases: Cases::MarkedOrNamed, runner: None },
    changes: Changes {
        is_implicit_method: |_| false,
        inert_bases: &[],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: true,
        imports_have_extensions: true,
    },
    // The programs that a script starts read its environment.
    naming: Naming { is_read_by_tools: |_, name| name.starts_with(char::is_uppercase), ..Naming::PLAIN },
    running: Running { starts_programs: |_| true, ..Running::PLAIN },
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_bash::LANGUAGE.into(),
    BoundedParser::parse,
    include_str!("symbols.scm"),
    |walker, node| NODE_KINDS.lower(walker, node),
);

/// A bare word may name a function to run later, as in `trap cleanup EXIT`.
const NODE_KINDS: NodeKinds = NodeKinds {
    names: &["command_name"],
    members: &[],
    calls: &[],
    variables: &[],
    bases: &[],
    namespaces: &[],
    imports: &[],
    imports_namespaces: false,
    bare_calls: &["command_name"],
    factory: None,
    strings: &["word"],
    this: &[],
    base: &[],
};

static SEMANTICS: Semantics = Semantics {
    family: Family::new("bash"),
    implicit_receiver: false,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::None,
    extensions: Extensions::None,
    packages: Packages::None,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |resolver, unit, name| resolver.unbound_global(unit, name),
    modules: Modules::NONE,
    library: &Library::EMPTY,
    special: &Ordinary,
};

//! Solidity.

mod lower;
#[cfg(test)]
mod tests;

use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::resolve::layout::file_by_path;
use crate::resolve::library::Library;
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Lookup, Meaning, Modules, NameKinds, Overloading, Overriding, Packages,
    Resolver, Semantics, SpecialRules, Value,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "solidity",
    files: FileKinds {
        aliases: &["sol"],
        extensions: &["sol"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "solidity",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"'",
        visibility: Visibility::Unless(&["private"]),
        parts: Parts { kinds: &[], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks { constant_words: &["constant"], ..Quirks::NONE },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing {
        files: &["*.t"],
        folders: &[],
        cases: Cases::Functions(|function, _| ["test", "invariant"].iter().any(|word| function.name.starts_with(word))),
        runner: None,
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "receive" | "fallback"),
        inert_bases: &[],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: false,
        imports_have_extensions: true,
    },
    naming: Naming::PLAIN,
    running: Running::PLAIN,
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_solidity::LANGUAGE.into(),
    BoundedParser::parse,
    include_str!("symbols.scm"),
    lower::lower,
);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("solidity"),
    implicit_receiver: true,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::Shared,
    overloading: Overloading::Functions,
    overriding: Overriding::ByName,
    constructor: Constructor::Named("constructor"),
    extensions: Extensions::None,
    packages: Packages::None,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &["abi", "block", "msg", "tx"],
    unbound: |_, _, _| Meaning::unknown(),
    modules: Modules { locate: file_by_path, ..Modules::NONE },
    library: &Library::EMPTY,
    special: &Rules,
};

struct Rules;

impl SpecialRules for Rules {
    /// `using Math for uint` gives the functions of a library to any type, and is not followed.
    fn member(&self, _: &mut Resolver, _: Lookup, of: &Value, _: &Value) -> Option<Meaning> {
        matches!(of, Value::Library(..) | Value::Tuple(_)).then(Meaning::missing)
    }

    fn has_unseen_callers(&self) -> bool {
        true
    }
}

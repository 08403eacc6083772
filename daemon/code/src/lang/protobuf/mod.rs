//! Protocol Buffers. The code that is generated from them is in other languages, and gives no edges here.

mod lower;
#[cfg(test)]
mod tests;

use super::{Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::SymbolKind;
use crate::model::uses::Usage;
use crate::resolve::layout::file_by_path;
use crate::resolve::library::Library;
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
    SpecialRules,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "protobuf",
    files: FileKinds {
        aliases: &["proto"],
        extensions: &["proto"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "proto",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "//",
        quotes: "\"'",
        visibility: Visibility::Unless(&[]),
        parts: Parts { kinds: &[SymbolKind::Module], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks::NONE,
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing::NONE,
    changes: Changes::OF_FOLDER_NAMES,
    naming: Naming::DECLARATIVE,
    running: Running { is_configuration: |_| true, ..Running::PLAIN },
}];

static GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_proto::LANGUAGE.into(),
    BoundedParser::parse,
    include_str!("symbols.scm"),
    lower::lower,
);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("protobuf"),
    implicit_receiver: true,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::TypesApart,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::None,
    extensions: Extensions::None,
    packages: Packages::Nested,
    has_closed_types: false,
    has_closed_namespaces: true,
    predeclared: &[],
    unbound: |resolver, unit, name| resolver.unbound_path(unit, name),
    modules: Modules { locate: file_by_path, ..Modules::NONE },
    library: &Library::EMPTY,
    special: &Rules,
};

struct Rules;

impl SpecialRules for Rules {
    /// The `money` of `money.v1.Cents` is a package, whatever fields have that name.
    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let is_type = matches!(form.position, Position::Bare(Usage::Type | Usage::Qualifier));
        (is_type && candidate.symbol.kind.is_value()).then_some(false)
    }

    fn shares_names_with_other_languages(&self) -> bool {
        true
    }
}

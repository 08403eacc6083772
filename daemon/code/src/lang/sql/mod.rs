//! SQL, in any dialect. It is read by its tokens and keywords, as no grammar fits them all.

mod definitions;
mod names;
#[cfg(test)]
mod tests;
mod tokens;
mod uses;

use super::{Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::{FileFacts, Text};
use crate::resolve::library::Library;
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Meaning, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::{Parts, Quirks, Reader, Syntax, Visibility, drafts};

pub const LANGUAGES: &[Language] = &[Language {
    name: "sql",
    files: FileKinds {
        aliases: &[],
        extensions: &["sql", "ddl", "psql", "pgsql", "mysql"],
        names: &[],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "sql",
        can_be_minified: true,
    },
    syntax: Syntax {
        reader: Reader::Custom(facts),
        line_comment: "--",
        quotes: "'",
        visibility: Visibility::Unless(&[]),
        parts: Parts { kinds: &[], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks { name_openers: &["[", "@"], ..Quirks::NONE },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing::NONE,
    changes: Changes::OF_GLOBAL_NAMES,
    naming: Naming::DECLARATIVE,
    running: Running { is_configuration: |_| true, ..Running::PLAIN },
}];

static SEMANTICS: Semantics = Semantics {
    family: Family::without_case("sql"),
    implicit_receiver: false,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::Shared,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::None,
    extensions: Extensions::None,
    packages: Packages::None,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |_, _, _| Meaning::unknown(),
    modules: Modules::NONE,
    library: &Library::EMPTY,
    special: &names::Rules,
};

fn facts(syntax: &Syntax, text: &Text) -> FileFacts {
    let tokens::Lexed { tokens, surroundings, parse } = tokens::read(text);
    let symbols = drafts::symbols(syntax, text, &definitions::find(&tokens));
    let (uses, module_docs) = (uses::find(&tokens, &symbols), drafts::opening_comment(syntax, text, &symbols));
    FileFacts { symbols, uses, module_docs, surroundings, parse, ..FileFacts::default() }
}

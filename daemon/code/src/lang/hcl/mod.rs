//! HCL, whose symbols go by Terraform's addresses, such as `var.region` and `aws_s3_bucket.logs`.

mod addresses;
mod lower;
#[cfg(test)]
mod tests;

use super::{Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::SymbolKind;
use crate::resolve::library::Library;
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Meaning, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "hcl",
    files: FileKinds {
        aliases: &["terraform", "tf"],
        extensions: &["tf", "tfvars", "tofu", "hcl"],
        names: &[],
        claims: None,
        generated_endings: &[".lock.hcl"],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |extension| match extension {
            "tf" | "tofu" => "terraform",
            "tfvars" => "terraform-vars",
            _ => "hcl",
        },
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "#",
        quotes: "\"",
        visibility: Visibility::Unless(&[]),
        parts: Parts { kinds: &[SymbolKind::Module], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks { correct_symbol: addresses::give_address, ..Quirks::NONE },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing::NONE,
    changes: Changes::OF_FOLDER_NAMES,
    naming: Naming::DECLARATIVE,
    running: Running { is_configuration: |_| true, ..Running::PLAIN },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_hcl::LANGUAGE.into(), BoundedParser::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("hcl"),
    implicit_receiver: false,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::Shared,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::None,
    extensions: Extensions::None,
    packages: Packages::Folders,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |_, _, _| Meaning::unknown(),
    modules: Modules { locate: addresses::locate, ..Modules::NONE },
    library: &Library::EMPTY,
    special: &addresses::Rules,
};

//! Ruby.

mod ancestors;
mod classes;
mod constants;
mod factories;
mod library;
mod lower;
mod marks;
mod methods;
mod modules;
mod namesakes;
mod nearest;
mod runner;
mod special;
#[cfg(test)]
mod tests;
mod views;

use super::{Cases, Changes, FileKinds, Fragments, Joining, Language, Naming, Running, Testing};
use crate::model::SymbolKind::{Class, Constant, Field, Module};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Meaning, Modules, NameKinds, Overloading, Overriding, Packages, Semantics,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "ruby",
    files: FileKinds {
        aliases: &["rb"],
        extensions: &["rb", "rake", "gemspec", "ru"],
        names: &["ruby", "Rakefile", "Gemfile", "Vagrantfile"],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "ruby",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "#",
        quotes: "\"'",
        visibility: Visibility::Unless(&["private"]),
        parts: Parts { kinds: &[Module, Class, Field, Constant], words: &[], has_prototypes: false },
        constructor_names: &["initialize"],
        test_attributes: &[],
        quirks: Quirks {
            name_openers: &["@"],
            name_marks: &[':', '@'],
            has_optional_parentheses: true,
            colon_marks_keyword: true,
            file_directives: &["# -*-", "# frozen_string_literal"],
            own_header,
            ..Quirks::NONE
        },
    },
    semantics: &SEMANTICS,
    fragments: Fragments {
        joining: Joining::SameScope,
        across_files: &[Module, Class],
        manifest: None,
        type_arguments: None,
        has_conditional_twins: false,
    },
    testing: Testing {
        files: &["test_*", "*_test", "*_spec", "spec_helper"],
        folders: &["spec"],
        cases: Cases::MarkedOrNamed,
        runner: Some(runner::invocation),
    },
    changes: Changes {
        is_implicit_method: |name| matches!(name, "to_s"),
        inert_bases: &[],
        is_required: |_| None,
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: true,
        imports_have_extensions: true,
    },
    naming: Naming {
        fixed_names: &[],
        type_names_file: true,
        // Migrations and the set-up of an application.
        is_read_by_tools: |path, _| path.as_str().split('/').any(|it| matches!(it, "db" | "config" | "bin")),
        ..Naming::PLAIN
    },
    running: Running {
        protocol_methods: &[
            "method_missing",
            "respond_to_missing?",
            "each",
            "call",
            "inspect",
            "hash",
            "eql?",
            "to_str",
            "to_a",
            "to_h",
            "to_proc",
            "coerce",
            "included",
            "extended",
            "inherited",
        ],
        member_getters: &["send", "public_send", "__send__", "method"],
        module_loaders: &["const_get", "constantize", "Rails"],
        application_starters: &["config/environment", "rails/test_help", "rspec/rails", "rails_helper"],
        subclass_finders: &["inherited", "subclasses", "descendants"],
        suite_setup: &["spec_helper", "rails_helper", "test_helper"],
        starts_programs: |name| matches!(name, "system" | "Open3" | "spawn"),
        is_configuration: |name| matches!(name, "Rakefile" | "Gemfile") || name.ends_with(".gemspec"),
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_ruby::LANGUAGE.into(), BoundedParser::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("ruby"),
    implicit_receiver: true,
    binds_late: true,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::Shared,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    // It is `new` that runs `initialize`.
    constructor: Constructor::None,
    extensions: Extensions::Reopened,
    packages: Packages::Declared,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |_, _, _| Meaning::unknown(),
    modules: Modules { locate: modules::locate, ..Modules::NONE },
    library: &library::LIBRARY,
    special: &special::Rules,
};

/// Leaves the other names out of `attr_reader :a, :b` and `delegate :a, :b, to: :owner`.
fn own_header(header: &str, name: &str) -> Option<String> {
    let (word, arguments) = header.split_once([' ', '('])?;
    let mut arguments = arguments.trim_end_matches(')').split(',').map(str::trim);
    let own = match word {
        "attr_reader" | "attr_writer" | "attr_accessor" => format!(":{name}"),
        "delegate" => {
            format!(":{name}, {}", arguments.clone().find(|it| it.starts_with("to:") || it.starts_with(":to "))?)
        }
        "def_delegators" => format!("{}, :{name}", arguments.next()?),
        _ => return None,
    };
    arguments.nth(1).map(|_| format!("{word} {own}"))
}

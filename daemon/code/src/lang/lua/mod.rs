//! Lua.

mod lower;
mod modules;
mod special;
#[cfg(test)]
mod tests;

use super::testing::{Case, Folders, Invocation, RunnerFiles, inner_folder, path_argument};
use super::{Cases, Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::SymbolKind::{Constant, Field, Variable};
use crate::model::{RelPath, Words};
use crate::resolve::library::Library;
use crate::resolve::{
    Constructor, Exports, Extensions, Family, Locals, Meaning, Modules, NameKinds, Overloading, Overriding, Packages,
    Semantics,
};
use crate::syntax::parse::BoundedParser;
use crate::syntax::{Grammar, Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "lua",
    files: FileKinds {
        aliases: &[],
        extensions: &["lua"],
        names: &["lua", "luajit"],
        claims: None,
        generated_endings: &[],
        stub_endings: &[],
        can_be_minified: false,
        stub_build_manifest: None,
        lsp_id: |_| "lua",
    },
    syntax: Syntax {
        reader: Reader::Grammar(&GRAMMAR),
        line_comment: "--",
        quotes: "\"'",
        visibility: Visibility::Unless(&["local"]),
        parts: Parts { kinds: &[Variable, Constant, Field], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks::NONE,
    },
    semantics: &SEMANTICS,
    fragments: Fragments { has_conditional_twins: true, ..Fragments::WITHIN_FILE },
    testing: Testing {
        files: &["*_spec", "*_test", "test_*"],
        folders: &["spec"],
        cases: Cases::Callbacks(&["describe", "it"]),
        runner: Some(busted),
    },
    changes: Changes {
        is_implicit_method: |name| name.starts_with("__"),
        inert_bases: &[],
        is_required: |_| Some(false),
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: true,
        imports_have_extensions: false,
    },
    naming: Naming::PLAIN,
    running: Running {
        indexes_members: true,
        module_loaders: &["require", "dofile"],
        starts_programs: |name| matches!(name, "popen" | "execute"),
        ..Running::PLAIN
    },
}];

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_lua::LANGUAGE.into(), BoundedParser::parse, include_str!("symbols.scm"), lower::lower);

static SEMANTICS: Semantics = Semantics {
    family: Family::new("lua"),
    implicit_receiver: false,
    binds_late: true,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::Shared,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::None,
    extensions: Extensions::Assigned,
    packages: Packages::Declared,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: STANDARD_TABLES,
    unbound: |_, _, _| Meaning::unknown(),
    modules: Modules {
        locate: modules::locate,
        exports: Exports::Definitions,
        folder_stems: &["init"],
        other_names: |_, _| Vec::new(),
        inner_folder: |_| None,
        manifest_check: |_, _| None,
        packaging: None,
    },
    library: &Library::EMPTY,
    special: &special::Rules,
};

/// What a call of a class runs, by the convention of the libraries that make classes callable.
const INITIALIZER: &str = "new";

const STANDARD_TABLES: Words = &["coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8"];

/// Its tests are callbacks without a name, so whole files are run.
fn busted(checkout: &RunnerFiles, path: &RelPath, _: Option<&Case>) -> Option<Invocation> {
    let project = checkout.folders_with(path, &[".busted"]).next()?;
    let file = path_argument(&project, path.as_str());
    let collects = |path: &RelPath| path.file_name().contains("_spec");
    let has_own_search = ["pattern", "recursive"].iter().any(|word| checkout.mentions(&project, ".busted", word));
    let folders = (collects(path) && !has_own_search).then_some(Folders { collects, selector: inner_folder });
    Some(Invocation { folders, ..Invocation::new(project, &["busted"], Some(file)) })
}

//! Makefiles: their targets, which count as functions, and their variables.

mod reader;
#[cfg(test)]
mod tests;

use super::{Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::uses::{Expr, ExprId, FILE_SCOPE, Usage};
use crate::model::{RelPath, SymbolKind, Text};
use crate::resolve::layout::file_by_path;
use crate::resolve::library::Library;
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Constructor, Extensions, Family, Locals, Lookup, Meaning, Modules, NameKinds, Overloading, Overriding, Packages,
    Resolver, Semantics, SpecialRules, Unit, Want,
};
use crate::syntax::{Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "makefile",
    files: FileKinds {
        aliases: &["make"],
        extensions: &["mk", "mak", "make"],
        names: &["Makefile", "makefile", "GNUmakefile", "Kbuild", "make"],
        claims: Some(claims),
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "makefile",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Custom(reader::facts),
        line_comment: "#",
        quotes: "",
        visibility: Visibility::Unless(&[]),
        parts: Parts { kinds: &[SymbolKind::Variable, SymbolKind::Function], words: &[], has_prototypes: false },
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks { nests_by_indentation: true, ..Quirks::NONE },
    },
    semantics: &SEMANTICS,
    fragments: Fragments::WITHIN_FILE,
    testing: Testing::NONE,
    changes: Changes::OF_GLOBAL_NAMES,
    naming: Naming::DECLARATIVE,
    running: Running { is_configuration: |_| true, ..Running::PLAIN },
}];

static SEMANTICS: Semantics = Semantics {
    family: Family::new("makefile"),
    implicit_receiver: false,
    binds_late: false,
    locals: Locals::FromDeclaration,
    name_kinds: NameKinds::MethodsApart,
    overloading: Overloading::Signatures,
    overriding: Overriding::ByName,
    constructor: Constructor::None,
    extensions: Extensions::None,
    packages: Packages::None,
    has_closed_types: false,
    has_closed_namespaces: false,
    predeclared: &[],
    unbound: |_, _, _| Meaning::unknown(),
    modules: Modules { locate: file_by_path, ..Modules::NONE },
    library: &Library::EMPTY,
    special: &Rules,
};

/// Takes `Makefile.am`, `Makefile.linux` and the like.
fn claims(path: &RelPath, _: &Text) -> Option<bool> {
    let extension = path.extension().filter(|_| path.stem() == "Makefile")?.to_ascii_lowercase();
    let is_known = Language::all().iter().any(|language| language.files.extensions.contains(&extension.as_str()));
    (!is_known && !["pl", "toml", "txt", "rst", "patch", "diff"].contains(&extension.as_str())).then_some(true)
}

struct Rules;

impl SpecialRules for Rules {
    fn shares_names_with_other_languages(&self) -> bool {
        true
    }

    /// A name means all that a file and its includes define. A file that others include has their names too.
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, want: Want) -> Option<Meaning> {
        let Expr::Name { name, .. } = unit.uses().expr(name) else { return None };
        let want = if want == Want::Method { want } else { Want::Value };
        let (lookup, file) = (Lookup { from: unit, name: unit.uses().names.get(name), want }, unit.scope(FILE_SCOPE));
        let mut meaning = resolver.declared_in(file, lookup);
        meaning.add(resolver.through_globs(lookup, file));
        meaning.is_open = !meaning.is_found() || unit.file.path.extension().is_some();
        Some(meaning)
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let is_target = matches!(form.position, Position::Bare(Usage::Call | Usage::Callable));
        Some(is_target == (candidate.symbol.kind == SymbolKind::Function))
    }
}

//! All that ctxd asks of a language. No rule has a default, so a language that leaves one out does not compile.

use std::fmt;

use super::{Naming, Running, Testing};
use crate::model::{RelPath, Symbol, SymbolKind, Text, Words};
use crate::resolve::{Family, Semantics};
use crate::syntax::{Reader, Syntax};

#[derive(Clone, Copy)]
pub struct Language {
    /// For answers, filters and keys. Code that needs to tell languages apart asks for a rule instead.
    pub name: &'static str,
    pub files: FileKinds,
    pub syntax: Syntax,
    pub semantics: &'static Semantics,
    pub fragments: Fragments,
    pub testing: Testing,
    pub changes: Changes,
    pub naming: Naming,
    pub running: Running,
}

/// Which files are in a language, and which of those no person wrote.
#[derive(Clone, Copy)]
pub struct FileKinds {
    /// Other names that a filter may use for the language.
    pub aliases: Words,
    pub extensions: Words,
    /// Whole file names, and the programs that a `#!` line may name.
    pub names: Words,
    /// Takes or refuses a file whatever its extension says, as C++ takes a `.h` that has classes.
    pub claims: Option<fn(&RelPath, &Text) -> Option<bool>>,
    /// How the names of generated files end, in lower case.
    pub generated_endings: Words,
    /// How the names of files end that only declare what a file of the same stem defines.
    pub stub_endings: Words,
    /// If a build writes the stubs from the sources, the file that marks the package it builds, such as `package.json`.
    pub stub_build_manifest: Option<&'static str>,
    /// The `languageId` by which a language server knows a file with this extension.
    pub lsp_id: fn(extension: &str) -> &'static str,
    /// Whether a file with huge lines is taken to be minified.
    pub can_be_minified: bool,
}

/// How a language spreads one thing over several definitions.
#[derive(Clone, Copy)]
pub struct Fragments {
    pub joining: Joining,
    /// The kinds whose fragments may stand in different files.
    pub across_files: &'static [SymbolKind],
    /// How the name of the file ends that marks a package, which fragments never leave.
    pub manifest: Option<&'static str>,
    /// The lists of type arguments that make a symbol another than its namesake, if fragments can differ in those.
    pub type_arguments: Option<TypeArguments>,
    /// Whether definitions of one name in one scope are versions of one thing, among which a condition chooses.
    pub has_conditional_twins: bool,
}

pub type TypeArguments = fn(&Syntax, &Text, &Symbol) -> Vec<String>;

impl Fragments {
    /// For a language that never spreads a thing over several files.
    pub const WITHIN_FILE: Fragments = Fragments {
        joining: Joining::SameScope,
        across_files: &[],
        manifest: None,
        type_arguments: None,
        has_conditional_twins: false,
    };
}

/// Which namesakes can be fragments of one thing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joining {
    /// Those of one qualified name and scope.
    SameScope,
    /// The same, if they are of one kind and all marked as parts.
    Marked,
    /// A type and the extensions of its qualified name.
    Extensions,
    /// A type and the blocks that name it, in whatever module they stand.
    Blocks,
    /// Declarations and the body that the linker finds for them. What is not public stays in its file.
    Linked,
}

/// What a change can break without its name being spelled.
#[derive(Clone, Copy)]
pub struct Changes {
    /// Whether the language calls a method of this name on any object.
    pub is_implicit_method: fn(&str) -> bool,
    /// Bases of a library that call no other method.
    pub inert_bases: Words,
    /// Whether other code has to supply a member, where the language differs from the usual.
    pub is_required: fn(&Member) -> Option<bool>,
    /// A type's own code makes and matches its values without its name, as in `Self { n: 1 }`.
    pub has_unnamed_self: bool,
    /// The files of a folder see each other's names without an import.
    pub folder_shares_names: bool,
    /// A bare name can mean something of any other file.
    pub has_global_names: bool,
    /// An import may end in a file's extension, so its last dot does not part a package from a module.
    pub imports_have_extensions: bool,
}

impl Changes {
    /// For a language without objects, whose names any file can use.
    pub const OF_GLOBAL_NAMES: Changes = Changes {
        is_implicit_method: |_| false,
        inert_bases: &[],
        is_required: |_| Some(false),
        has_unnamed_self: false,
        folder_shares_names: false,
        has_global_names: true,
        imports_have_extensions: true,
    };
    /// For one whose names the files of a folder share.
    pub const OF_FOLDER_NAMES: Changes =
        Changes { folder_shares_names: true, has_global_names: false, ..Changes::OF_GLOBAL_NAMES };
}

/// A member of a type, as its text shows it.
pub struct Member<'a> {
    pub symbol: &'a Symbol,
    pub header: &'a [&'a str],
    /// Its text after its name.
    pub rest: &'a str,
    pub owner_kind: SymbolKind,
    pub owner_header: &'a [&'a str],
}

impl Language {
    pub fn family(&self) -> Family {
        self.semantics.family
    }

    /// Else it is for prose or data.
    pub fn holds_code(&self) -> bool {
        self.family() != Semantics::NONE.family
    }

    /// Its files are indexed as plain text, and their keys are read only when a request asks for them.
    pub fn holds_data(&self) -> bool {
        matches!(self.syntax.reader, Reader::Keys(_))
    }

    /// Whether a name in another language may mean one of its definitions, and the other way round.
    pub fn shares_names_with_others(&self) -> bool {
        self.holds_data() || self.semantics.special.shares_names_with_other_languages()
    }

    /// Whether a user who asks for the language `filter` means this one too.
    pub fn matches_filter(&self, filter: &str) -> bool {
        std::iter::once(&self.name).chain(self.files.aliases).any(|name| name.eq_ignore_ascii_case(filter))
    }

    /// Whether what is set up for the language `name` holds for this one: it is this one, or one of its aliases is the
    /// name of another language, as `typescript` is for TSX.
    pub fn counts_as(&self, name: &str) -> bool {
        self.name == name || (self.files.aliases.contains(&name) && Language::named(name).is_some())
    }

    /// Compiles the query now, so that the first file to need it does not wait.
    pub fn warm_up(&self) {
        self.syntax.grammar().map(|grammar| grammar.query());
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Language) -> bool {
        self.name == other.name
    }
}

impl Eq for Language {}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

//! The rules of look-up in which languages differ. Each language's folder answers all of them in one [`Semantics`].

use std::borrow::Cow;

use super::library::Library;
use super::special::{Ordinary, SpecialRules};
use super::{Files, Meaning, Module, Resolver, SourceFile, Unit, Want};
use crate::model::uses::ScopeId;
use crate::model::{RelPath, Text, Words};

/// Languages whose files can refer to each other. It can be compared with another family, and with nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Family {
    name: &'static str,
    ignores_case: bool,
}

impl Family {
    pub(crate) const fn new(name: &'static str) -> Family {
        Family { name, ignores_case: false }
    }

    /// For languages in which case tells no names apart. They call `Walker::ignore_case` for each file.
    pub const fn without_case(name: &'static str) -> Family {
        Family { name, ignores_case: true }
    }

    /// The form in which the index lists a name for the files of this family.
    pub fn key(self, name: &str) -> Cow<'_, str> {
        if self.ignores_case { name.to_ascii_lowercase().into() } else { name.into() }
    }
}

#[derive(Clone, Copy)]
pub struct Semantics {
    pub family: Family,
    /// A method sees the members of its type without `self` or `this`.
    pub implicit_receiver: bool,
    /// A closure sees what is assigned after it was written.
    pub binds_late: bool,
    pub locals: Locals,
    pub name_kinds: NameKinds,
    pub overloading: Overloading,
    pub overriding: Overriding,
    pub constructor: Constructor,
    pub extensions: Extensions,
    pub packages: Packages,
    /// A type that derives from a library's has no members but those that the source and that library give it.
    pub has_closed_types: bool,
    /// A name that no file of ours is seen to put in a namespace is not there.
    pub has_closed_namespaces: bool,
    /// The names that every file has without importing them, even beside an import that is not understood.
    pub predeclared: Words,
    /// What any other name means that no scope binds. [`Resolver::unbound_global`] suits most languages.
    pub unbound: fn(&mut Resolver, &Unit, UnboundName) -> Meaning,
    pub modules: Modules,
    pub library: &'static Library,
    pub special: &'static dyn SpecialRules,
}

/// Which names belong to a function or a class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Locals {
    /// A variable exists from its declaration or first assignment on.
    FromDeclaration,
    /// An assignment makes a name local to all of its function, and the body of a class is code that runs.
    ByAssignment,
}

/// Which things can share a name in one scope.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameKinds {
    /// None: a name means whatever was last bound to it.
    Shared,
    /// A type and a value.
    TypesApart,
    /// Also a method and a variable, so a call never means a variable.
    MethodsApart,
}

/// What functions of one name and scope are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overloading {
    /// Signatures or redefinitions of one function.
    Signatures,
    /// One function, however its prototype and its body differ.
    Prototypes,
    /// Different functions, which a call's arguments choose among.
    Functions,
    /// Implementations of different interfaces. Libraries and macros implement `conversions` too, so being the only
    /// one in the workspace does not settle a call of those.
    Implementations { conversions: Words },
}

/// What makes a method stand for one of a base type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overriding {
    /// Its type derives from the base, and it has the same name.
    ByName,
    /// It stands in a block that names the interface.
    ByBlock,
    /// Its type has methods of the same names and arities as the interface.
    ByShape,
}

/// What the member is called that a call of a class runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constructor {
    None,
    Named(&'static str),
    LikeClass,
}

/// How a type gets members that its own declaration does not list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extensions {
    None,
    /// Functions are assigned to an object. They count where the type declares no such member, and else implement it.
    Assigned,
    /// Methods are declared apart from their type.
    Methods,
    /// Blocks add methods and interfaces to any type, a library's too.
    Blocks,
    /// A second definition of a class adds to the first. A library's types get methods in ways that are not followed.
    Reopened,
    /// A type may be written in several [parts](SpecialRules::parts), and any type may have
    /// [extension members](Resolver::extension_members).
    Parts,
    /// Any type gets methods, in ways that are not followed.
    NotFollowed,
}

/// What files share a set of names without importing each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packages {
    /// None do.
    None,
    /// Those that declare the same namespace.
    Declared,
    /// The same, and a namespace also sees the names of those that its path lies in.
    Nested,
    /// Those of one folder. Several definitions of a name there are versions for different platforms.
    Folders,
}

/// A use of a name that no scope binds.
#[derive(Clone, Copy)]
pub struct UnboundName<'a> {
    pub name: &'a str,
    pub scope: ScopeId,
    pub want: Want,
    /// Something that was not understood may have brought the name in.
    pub is_open: bool,
}

/// How imports find files.
#[derive(Clone, Copy)]
pub struct Modules {
    /// The module that a file means by a specifier, which it has at an offset.
    pub locate: fn(&dyn Files, importer: &SourceFile, specifier: &str, at: u32) -> Module,
    pub exports: Exports,
    /// The stems of the files that go by their folder's name.
    pub folder_stems: Words,
    /// The names by which an import can mean a file, besides those of the file and its folder.
    pub other_names: fn(&dyn Files, &SourceFile) -> Vec<String>,
    /// The folder whose files can import a file without spelling any name of it, as `from . import a` does.
    pub inner_folder: fn(&RelPath) -> Option<RelPath>,
    /// How to check a file, if it is one of the manifests that `locate` reads.
    pub manifest_check: fn(&RelPath, &Text) -> Option<ManifestCheck>,
    /// The manifests by which one repository depends on another.
    pub packaging: Option<&'static super::packaging::Packaging>,
}

/// Gives the line of a manifest's first error.
pub type ManifestCheck = fn(&Text) -> Option<u32>;

/// What other files can import from a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exports {
    /// What it defines.
    Definitions,
    /// What it defines or imports.
    Bindings,
    /// What it marks, which it need not be able to use itself. One export may go by no name.
    Marked,
}

impl Modules {
    /// For a language whose imports name no files, or are not followed.
    pub const NONE: Modules = Modules {
        locate: |_, _, _, _| Module::Unknown,
        exports: Exports::Definitions,
        folder_stems: &[],
        other_names: |_, _| Vec::new(),
        inner_folder: |_| None,
        manifest_check: |_, _| None,
        packaging: None,
    };

    /// For a language whose imports name types and functions by their qualified names.
    pub const QUALIFIED_NAMES: Modules = Modules { other_names: outer_names, ..Modules::NONE };
}

fn outer_names(files: &dyn Files, file: &SourceFile) -> Vec<String> {
    let facts = files.facts(&file.path).unwrap_or_default();
    facts.symbols.iter().filter(|it| it.parent.is_none() || it.kind.is_type()).map(|it| it.name.to_string()).collect()
}

impl Semantics {
    /// For a file that holds no code.
    pub const NONE: Semantics = Semantics {
        family: Family::new(""),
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
        special: &Ordinary,
    };

    /// Whether parameters can tell functions of one name apart.
    pub fn has_overloads(&self) -> bool {
        matches!(self.overloading, Overloading::Functions | Overloading::Prototypes)
    }

    /// Whether imports know a file by the name of its folder.
    pub fn goes_by_folder(&self, path: &RelPath) -> bool {
        self.packages == Packages::Folders || self.modules.folder_stems.contains(&path.stem())
    }
}

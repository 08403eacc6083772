//! The places where a language can step into a look-up, for what no other language does: `Deref` in Rust, descriptors
//! in Python, the headers of C. Each answers `None` or changes nothing, unless the language says otherwise.

use std::rc::Rc;

use super::search::Import;
use super::search::leads::{Candidate, Form};
use super::{
    Candidates, Conformance, Meaning, Resolver, ScopeRef, SourceFile, Substitution, SymbolId, Unit, Value, Want,
};
use crate::model::uses::{Binding, ExprId, List};
use crate::model::{FileFacts, Name, RelPath, Symbol, SymbolIndex, SymbolKind};

/// A name that is looked up in something, from a file.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub from: &'a Unit,
    pub name: &'a str,
    pub want: Want,
}

/// What can be done with a value, besides asking for a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Call,
    Index,
    Iterate,
    Await,
    /// Gives the library's collection whose methods an object of ours has.
    AsCollection,
}

pub trait SpecialRules: Sync {
    /// Takes over the look-up of a name or a member by how it is written.
    fn look_up(&self, _: &mut Resolver, _: &Unit, _name: ExprId, _: Want) -> Option<Meaning> {
        None
    }

    /// Takes over the look-up of a member. `receiver` is what `self` will stand for in it.
    fn member(&self, _: &mut Resolver, _: Lookup, _of: &Value, _receiver: &Value) -> Option<Meaning> {
        None
    }

    /// A member that neither an object's type nor any of its ancestors has.
    fn missing_member(&self, _: &mut Resolver, _: Lookup, _of: &Value, _receiver: &Value) -> Option<Meaning> {
        None
    }

    /// A member of any value, after all else has failed.
    fn last_resort(&self, _: &mut Resolver, _: Lookup, _of: &Value) -> Option<Meaning> {
        None
    }

    /// The value of a member that was not found. `is_open` says that it may be one of ours all the same.
    fn stand_in(&self, _: Lookup, _of: &Value, _is_open: bool) -> Option<Value> {
        None
    }

    /// A name that a module neither binds nor passes on.
    fn missing_in_module(&self, _: &mut Resolver, _: Lookup, _module: ScopeRef) -> Option<Meaning> {
        None
    }

    /// A member of a folder, if that is not a name which one of its files defines.
    fn in_folder(&self, _: &mut Resolver, _: Lookup, _folder: &RelPath) -> Option<Meaning> {
        None
    }

    /// Takes over the look-up of a [keyword](crate::model::uses::Usage::Keyword), which is a member of `of`.
    fn keyword(&self, _: &mut Resolver, _: Lookup, _of: ExprId) -> Option<Meaning> {
        None
    }

    /// Whether a variable is also another name for the function or class that its value names, as in `h = helper`.
    fn renames(&self, _: &Unit, _variable: &Binding) -> bool {
        false
    }

    /// Whether a variable that a call sets may stand for a function among the arguments, as in `guarded = guard(pay)`.
    fn wraps_functions(&self) -> bool {
        false
    }

    /// Whether a file belongs to the package that an import of its folder brings.
    fn is_importable(&self, _: &RelPath) -> bool {
        true
    }

    /// The files that a file depends on without an import that names them, each with a use that shows it.
    fn implied_imports(&self, _: &mut Resolver, _: &Unit) -> Vec<Import> {
        Vec::new()
    }

    /// Changes the bindings that `unit` adds under a name to the namespace at `path`.
    fn offer(&self, _: Lookup, _unit: &Unit, _path: Option<&str>, _offered: &mut Vec<Binding>) {}

    /// Whether a look-up can mean a binding of `home` at all. Where it cannot, the search goes on as if that were not
    /// there: past a type with another number of type parameters, or one of a project that is not referenced.
    fn admits(&self, _: &mut Resolver, _: Lookup, _home: &Unit, _: &Binding) -> bool {
        true
    }

    /// All the definitions that make up a type, if it has several. The first stands for the type.
    fn parts(&self, _: &mut Resolver, _class: ScopeRef) -> Option<Rc<[ScopeRef]>> {
        None
    }

    /// Whether other files may add to what a file has bound a name to itself.
    fn is_incomplete(&self, _: &Unit, _own: &Meaning) -> bool {
        false
    }

    /// Chooses among several files that each have a body for a name, by removing candidates. Gives what else the name
    /// may mean.
    fn choose_body(&self, _: &mut Resolver, _from: &Unit, _: &mut Candidates) -> Option<Meaning> {
        None
    }

    /// Whether the bodies in `body` belong to the prototypes in `declaration`, for all that the source shows.
    fn implements(&self, _: &mut Resolver, _body: &Unit, _declaration: &Unit) -> bool {
        false
    }

    /// The prototypes whose uses are those of a body, although no look-up finds the body itself.
    fn prototypes_of(&self, _: &mut Resolver, _body: SymbolId) -> Vec<SymbolId> {
        Vec::new()
    }

    /// Takes over the choice among all that a name may mean, whether it is called or read. The name of a class is also
    /// asked about with the constructors of that.
    fn choose_overload(&self, _: &mut Resolver, _: &Unit, _name: ExprId, _all: &Meaning) -> Option<Meaning> {
        None
    }

    /// The value of an [`Expected`](crate::model::uses::Expr::Expected).
    fn expected(&self, _: &mut Resolver, _: &Unit, _callee: ExprId, _argument: usize) -> Value {
        Value::Unknown
    }

    /// Takes over a [`Passed`](crate::model::uses::Expr::Passed): what a closure gets for a parameter or as its
    /// [receiver](crate::model::uses::RECEIVER). Nothing if it has no such one, as an implicit `it` may turn out not to be.
    fn passed(&self, _: &mut Resolver, _: &Unit, _callee: ExprId, _argument: u16, _parameter: u16) -> Option<Value> {
        None
    }

    /// The other names by which code may use a symbol, each with a file to search for it: the property that a getter
    /// makes, or the variables that hold an object which can be called.
    fn other_spellings(&self, _: &mut Resolver, _: SymbolId) -> Vec<(Name, SourceFile)> {
        Vec::new()
    }

    /// Whether a member may stand for its namesake in a base type.
    fn may_override(&self, _: &mut Resolver, _own: &Value, _base: &Value) -> bool {
        true
    }

    /// Takes over [`Resolver::ancestors`], where a type's own declaration does not list them in order.
    fn ancestors(&self, _: &mut Resolver, _class: ScopeRef) -> Option<Vec<Value>> {
        None
    }

    /// Takes over [`Resolver::overridden_by`].
    fn overridden_by(&self, _: &mut Resolver, _method: SymbolId) -> Option<Vec<SymbolId>> {
        None
    }

    /// Whether a symbol can override another, as a function in a mixin can.
    fn is_method(&self, symbol: &Symbol) -> bool {
        symbol.kind == SymbolKind::Method
    }

    /// The number of a function's parameters, if clauses are one function exactly where they agree in that.
    fn arity(&self, _: &FileFacts, _function: SymbolIndex) -> Option<u16> {
        None
    }

    /// The definitions of other names that a use of `name` may mean, as `total=` may mean the accessor `total`.
    fn also_named(&self, _: &mut Resolver, _name: &str) -> Vec<SymbolId> {
        Vec::new()
    }

    fn operate(&self, _: &mut Resolver, _from: &Unit, _: Operator, _of: &Value) -> Option<Value> {
        None
    }

    /// Takes over a call by how it is written.
    fn call(&self, _: &mut Resolver, _: &Unit, _callee: ExprId, _arguments: List) -> Option<Value> {
        None
    }

    /// Takes over [`Resolver::conformance`], for the conversions of a language and the ancestors of its libraries' types.
    fn conformance(
        &self,
        _: &mut Resolver,
        _from: &Unit,
        _declared: &Value,
        _given: &Value,
        _learned: &mut Substitution,
    ) -> Option<Conformance> {
        None
    }

    /// What a pattern that is named after a library's type or variant finds in a value.
    fn destructure(&self, _pattern: &Value, _whole: &Value) -> Option<Value> {
        None
    }

    /// Whether a library's object that these bindings put in a class may act as something else when it is read.
    fn may_be_descriptor(&self, _: &Unit, _: &[Binding]) -> bool {
        false
    }

    /// Whether code is run in ways that give no edge, such as by tests in another language, so that a change to it
    /// rules out no test.
    fn has_unseen_callers(&self) -> bool {
        false
    }

    /// How code in another language may spell a call of a function, where that is not by its name: `folder(fromID` for
    /// `folderFromID:`. Such calls give no edge, and are reported as not followed.
    fn bridged_spellings(&self, _: &FileFacts, _function: SymbolIndex) -> Vec<String> {
        Vec::new()
    }

    /// Whether code in other languages means its definitions by the same names, as a model does the columns of a table.
    fn shares_names_with_other_languages(&self) -> bool {
        false
    }

    /// Whether functions use type parameters without declaring them.
    fn has_implicit_generics(&self) -> bool {
        false
    }

    /// Whether any object with the methods of this type passes for it.
    fn is_structural(&self, _: &mut Resolver, _class: ScopeRef) -> bool {
        false
    }

    /// Whether a name of this form, which could not be resolved, may mean the candidate.
    fn may_mean(&self, _: Form, _: &Candidate) -> Option<bool> {
        None
    }
}

/// For a language that needs none of this.
pub struct Ordinary;

impl SpecialRules for Ordinary {}

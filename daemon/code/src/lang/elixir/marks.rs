//! How lowering records what a file defines and brings in, so that the resolver can read it back.
//!
//! A module is a type's scope, named by its whole path. The inside of a `quote` is a module's scope, since what it
//! defines goes to whoever expands it. Those two and the file are the *holders* of definitions. The arguments of a call
//! are only counted, and variables are not recorded.

use crate::model::uses::{BindingKind, FILE_SCOPE, ScopeId, ScopeKind, UNKNOWN, Uses};

/// The scope of code in a template.
pub const TEMPLATE: ScopeKind = ScopeKind::Receiver(UNKNOWN);

pub const CALLBACK: BindingKind = BindingKind::Variable;
/// The kind of the bindings whose names are those below, or begin with a sign. No function can have such a name.
pub const MARK: BindingKind = BindingKind::Variable;
pub const ATTRIBUTE_SIGN: char = '@';
pub const FIELD_SIGN: char = '%';

/// Its value is a call of the module, whose arguments are the functions that it names.
pub const IMPORT_ONLY: &str = "<import only>";
pub const IMPORT_EXCEPT: &str = "<import except>";
/// Its value is a call of the module, with a label for the atom that it is given, if any.
pub const USE: &str = "<use>";
/// Its value is a behaviour or a protocol that the holder implements.
pub const BEHAVIOUR: &str = "<behaviour>";
/// Its value is the scope of a `quote` that stands directly in the scope of the mark.
pub const QUOTE: &str = "<quote>";
/// Its value is the module that a `scope` of Phoenix's router puts before the names inside it.
pub const PREFIX: &str = "<prefix>";

pub fn is_module_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
}

pub fn is_holder(kind: ScopeKind) -> bool {
    matches!(kind, ScopeKind::Type { .. } | ScopeKind::Module)
}

pub fn holder_of(uses: &Uses, scope: ScopeId) -> ScopeId {
    uses.scopes_from(scope).find(|&outer| is_holder(uses.scope(outer).kind)).unwrap_or(FILE_SCOPE)
}

pub fn is_quote(scope: ScopeId, kind: ScopeKind) -> bool {
    kind == ScopeKind::Module && scope != FILE_SCOPE
}

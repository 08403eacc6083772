//! How a language spreads one thing over several definitions. Which fragments belong together is for `navigate`.

use super::signature::{Signature, attribute_name};
use crate::model::{Symbol, SymbolKind};

#[derive(Clone, Copy)]
pub struct Fragments {
    /// Every definition of these kinds is a [part](Symbol::is_part).
    pub(super) kinds: &'static [SymbolKind],
    /// So is one with any of these modifiers or decorators.
    pub(super) words: &'static [&'static str],
    /// So is a declaration without a body.
    pub(super) has_prototypes: bool,
    /// The kinds whose fragments may stand in different files.
    pub across_files: &'static [SymbolKind],
    /// How the name of the file ends that marks a package, which fragments never leave.
    pub manifest: Option<&'static str>,
}

impl Fragments {
    pub(super) const NONE: Fragments =
        Fragments { kinds: &[], words: &[], has_prototypes: false, across_files: &[], manifest: None };

    pub(super) fn is_part(&self, symbol: &Symbol, signature: &Signature) -> bool {
        let modifiers = signature.header().iter().map(|token| token.text).take_while(|&word| word != symbol.name);
        let mut words = modifiers.chain(signature.attributes().map(attribute_name));
        self.kinds.contains(&symbol.kind)
            || self.has_prototypes && symbol.is_declaration
            || !self.words.is_empty() && words.any(|word| self.words.contains(&word))
    }
}

//! Reads off a signature whether its symbol is public, a test or a mere declaration.

use super::Syntax;
use super::signature::{Signature, Token, attribute_name};
use crate::model::{Symbol, SymbolKind, Words};

/// A language's rule for what other files or packages may use.
#[derive(Clone, Copy)]
pub enum Visibility {
    /// Public with one of these modifiers, or as a member of a public interface.
    With(Words),
    Unless(Words),
    UnlessUnderscore,
    /// C's rule, by which `static` hides only what is not a member.
    UnlessStatic,
    Capitalised,
    /// JavaScript's rule: exported, or a member that is not private.
    Exported,
}

pub fn is_public(syntax: &Syntax, symbol: &Symbol, parent: Option<&Symbol>, signature: &Signature) -> bool {
    let name = symbol.name.as_str();
    let has = |modifiers: &[&str]| {
        let before_name = signature.header().iter().map(|token| token.text).take_while(|&text| text != name);
        before_name.chain(signature.attributes().map(attribute_name)).any(|word| modifiers.contains(&word))
    };
    let is_member = symbol.owner.is_some() || parent.is_some_and(|parent| parent.kind != SymbolKind::Module);
    match syntax.visibility {
        Visibility::With(modifiers) => {
            let follows_parent = |parent: &Symbol| match parent.kind {
                SymbolKind::Interface | SymbolKind::Trait | SymbolKind::Impl => parent.is_public && !has(&["private"]),
                _ => parent.is_public && symbol.kind == SymbolKind::Variant,
            };
            // The members of `impl Trait for Type` are as public as the trait.
            let is_trait_impl = symbol.kind == SymbolKind::Impl && signature.header().iter().any(|t| t.text == "for");
            has(modifiers) || is_trait_impl || parent.is_some_and(follows_parent)
        }
        // Swift's `private(set)` hides only the setter.
        Visibility::Unless(modifiers) => {
            !has(modifiers) || signature.header().windows(3).any(|words| words[1].text == "(" && words[2].text == "set")
        }
        Visibility::UnlessUnderscore => !name.starts_with('_') || name.ends_with("__"),
        Visibility::UnlessStatic => is_member || !has(&["static"]),
        Visibility::Capitalised => name.starts_with(char::is_uppercase),
        Visibility::Exported if is_member => !name.starts_with('#') && !has(&["private"]),
        Visibility::Exported => has(&["export", "declare"]),
    }
}

pub fn is_test(syntax: &Syntax, signature: &Signature) -> bool {
    let is_only_for_tests = |attribute: &[Token]| {
        let mut words =
            attribute.iter().map(|token| token.text).filter(|&text| !matches!(text, "#" | "[" | "(" | "all"));
        words.next() == Some("cfg") && words.next() == Some("test")
    };
    signature
        .attributes()
        .any(|attribute| syntax.test_attributes.contains(&attribute_name(attribute)) || is_only_for_tests(attribute))
}

/// Whether a definition that has a body only announces another one.
pub fn is_overload(signature: &Signature) -> bool {
    signature.attributes().any(|attribute| attribute_name(attribute) == "overload")
}

/// The kind that a symbol has by its place and spelling, where the query could only say function or variable.
pub fn refined_kind(syntax: &Syntax, symbol: &Symbol, parent: Option<&Symbol>, signature: &Signature) -> SymbolKind {
    let name = symbol.name.as_str();
    let class = parent.filter(|parent| parent.kind.has_members()).map(|parent| parent.name.as_str());
    let class = symbol.owner.as_deref().and_then(|owner| owner.rsplit('.').next()).or(class);
    let is_constant = || {
        let is_const = signature.header().iter().any(|token| syntax.quirks.constant_words.contains(&token.text));
        is_const || (name.contains(char::is_uppercase) && !name.contains(char::is_lowercase))
    };
    match (symbol.kind, class) {
        (SymbolKind::Function | SymbolKind::Method, Some(class))
            if syntax.constructor_names.contains(&name)
                || (name == class && syntax.quirks.names_constructor_after_class) =>
        {
            SymbolKind::Constructor
        }
        (SymbolKind::Function, Some(_)) => SymbolKind::Method,
        (SymbolKind::Variable, Some(_)) => SymbolKind::Field,
        (SymbolKind::Variable, None) if is_constant() => SymbolKind::Constant,
        (kind, _) => kind,
    }
}

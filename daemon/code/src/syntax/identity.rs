//! Gives each symbol of a file the identity that its handle is made from.
//!
//! An identity covers what a symbol is called and how it is called: its parents, the conditions that it stands under,
//! its name and its header. It leaves out the body, comments, layout and position. Twins, which agree in all that,
//! are told apart by more of their text and never by their order alone, so removing one does not hand its identity
//! to the other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Syntax;
use super::normal::{write_code, write_header};
use super::signature::{Signature, Token, angled, tokens};
use crate::model::{Span, Symbol, SymbolKind, Text, stable_hash};

/// The hashes of a symbol that do not depend on its neighbours.
pub struct Hashes {
    pub identity: u64,
    /// What its children's identities start from. A class may gain a base without renaming its methods.
    pub scope: u64,
}

/// `context` is the scope of the parent, with any conditions in between.
pub fn hashes(syntax: &Syntax, context: u64, symbol: &Symbol, signature: &Signature) -> Hashes {
    let mut bytes = Vec::with_capacity(256);
    bytes.extend(context.to_le_bytes());
    for part in [symbol.kind.as_str(), symbol.owner.as_deref().unwrap_or_default(), &symbol.name] {
        bytes.extend(part.bytes().chain([0]));
    }
    for condition in signature.conditions() {
        write_code(condition, &mut bytes);
    }
    let named = bytes.len();
    bytes.push(symbol.is_declaration.into());
    write_header(syntax, signature.header(), &mut bytes);
    let identity = stable_hash(&[&bytes]);
    let scope = match symbol.kind {
        // The same method of two traits differs only in the header of its `impl`.
        SymbolKind::Impl => identity,
        SymbolKind::Macro | SymbolKind::Field => 0,
        _ => stable_hash(&[&bytes[..named], variant(syntax, symbol, signature).as_bytes()]),
    };
    Hashes { identity, scope }
}

/// What makes a type another than its namesake: in C# the number of its type parameters, and in C++ the arguments for
/// which it is specialised.
fn variant(syntax: &Syntax, symbol: &Symbol, signature: &Signature) -> String {
    let words = signature.header().iter().map(|token| token.text);
    let list = || angled(words.skip_while(|&word| word != symbol.name).skip(1));
    if symbol.kind.is_type() { (syntax.quirks.type_variant)(&list()) } else { String::new() }
}

/// The context inside a branch of conditional code.
pub fn within_branch(syntax: &Syntax, context: u64, opening: &[&str]) -> u64 {
    let tokens: Vec<Token> = opening.iter().flat_map(|part| tokens(syntax, part)).collect();
    mixed(context, &tokens)
}

fn mixed(hash: u64, tokens: &[Token]) -> u64 {
    let mut bytes = hash.to_le_bytes().to_vec();
    write_code(tokens, &mut bytes);
    stable_hash(&[&bytes])
}

/// Makes the identities of a file's symbols distinct.
pub fn separate_twins(syntax: &Syntax, text: &Text, symbols: &mut [Symbol]) {
    let widening: [fn(&Symbol) -> Span; 2] = [|symbol| symbol.signature, |symbol| symbol.span];
    for part_of in widening {
        let mut seen = FxHashSet::with_capacity_and_hasher(symbols.len(), Default::default());
        let shared: FxHashSet<u64> =
            symbols.iter().map(|symbol| symbol.identity).filter(|&id| !seen.insert(id)).collect();
        if shared.is_empty() {
            return;
        }
        for index in 0..symbols.len() {
            let symbol = &symbols[index];
            let parent = symbol.parent.map(|parent| &symbols[parent as usize]);
            let is_in_fragment = parent.is_none_or(|parent| parent.is_part);
            if shared.contains(&symbol.identity) && !(is_in_fragment && symbol.is_part) {
                let parent = parent.filter(|_| !is_in_fragment).map_or(0, |parent| parent.identity);
                let tokens: Vec<Token> = tokens(syntax, text.slice(part_of(symbol))).collect();
                symbols[index].identity = mixed(symbol.identity ^ parent.rotate_left(1), &tokens);
            }
        }
    }
    // What is still alike is either the same text or a fragment of the same thing, so order may decide.
    let mut counts = FxHashMap::<u64, u32>::default();
    for symbol in symbols {
        let count = counts.entry(symbol.identity).or_default();
        if *count > 0 {
            symbol.identity = stable_hash(&[&symbol.identity.to_le_bytes(), &count.to_le_bytes()]);
        }
        *count += 1;
    }
}

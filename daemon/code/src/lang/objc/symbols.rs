//! What the symbols of Objective-C need beyond their query.

use super::LANGUAGES;
use crate::lang::c;
use crate::model::{Span, Symbol, SymbolKind, Text};
use crate::syntax::query::DefinitionMatch;
use crate::syntax::signature::{is_word, tokens};

/// As in C, where `void (^done)(void)` is a variable and no function.
pub fn unwrap_declarator(mut found: DefinitionMatch) -> Option<DefinitionMatch> {
    let unwrapped = c::parse::unwrap_declarator(found)?;
    if unwrapped.name.kind() != "block_pointer_declarator" {
        return Some(unwrapped);
    }
    found.body = found.name.child_by_field_name("value").or(found.body);
    found.name = unwrapped.name.child_by_field_name("declarator")?;
    c::parse::unwrap_declarator(found)
}

/// Names a method by its selector. A function or a static variable is no member, although it stands in a class.
pub fn correct(symbol: &mut Symbol, text: &Text) {
    let header = Span { start: symbol.name_span.start, end: symbol.signature.end.max(symbol.name_span.end) };
    let words = || tokens(&LANGUAGES[0].syntax, text.slice(header)).map(|token| token.text);
    match symbol.kind {
        SymbolKind::Method if words().nth(1) == Some("(") => symbol.kind = SymbolKind::Function,
        SymbolKind::Method if words().nth(1) == Some(":") => symbol.name = selector(words()).into(),
        SymbolKind::Field if symbol.signature.end < symbol.span.end || is_static(text.slice(symbol.signature)) => {
            symbol.kind = SymbolKind::Variable;
        }
        _ => {}
    }
}

fn is_static(signature: &str) -> bool {
    signature.split(|letter| !is_word(letter)).any(|word| word == "static")
}

/// `add:count:` for `add:(Item *)item count:(int)count`. A keyword may be empty.
fn selector<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let (mut selector, mut keyword, mut depth, mut awaits_parameter) = (String::new(), "", 0, false);
    for word in words {
        match word {
            "(" => depth += 1,
            ")" => depth -= 1,
            _ if depth != 0 => {}
            ":" => {
                selector.extend([std::mem::take(&mut keyword), ":"]);
                awaits_parameter = true;
            }
            _ if awaits_parameter => awaits_parameter = false,
            _ => keyword = word,
        }
    }
    selector
}

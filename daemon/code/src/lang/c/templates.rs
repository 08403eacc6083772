//! Tells apart the namesakes that differ only in template arguments, as `Vec<T>` and `Vec<bool>` do.

use crate::model::{Span, Symbol, Text};
use crate::syntax::Syntax;
use crate::syntax::signature::{angled, is_word, tokens};

/// What stands for any type parameter, whose name may differ from one fragment to the next.
const PARAMETER: &str = "_";

/// The lists of arguments that specialise a symbol and the owners in its name, innermost first.
pub fn specialisations(syntax: &Syntax, text: &Text, symbol: &Symbol) -> Vec<String> {
    let words = |start: u32, end: u32| -> Vec<&str> {
        tokens(syntax, text.slice(Span { start, end: end.max(start) })).map(|token| token.text).collect()
    };
    let after = words(symbol.name_span.end, symbol.signature.end);
    let own = angled(after.iter().copied());
    let before = words(symbol.signature.start, symbol.name_span.start);
    let parameters = parameters_in(&before);
    let lists = std::iter::once(own).chain(lists_of_owner(&before));
    let anonymous = |word| if parameters.contains(&word) { PARAMETER } else { word };
    let lists = lists.map(|list| list.into_iter().map(anonymous).collect::<Vec<_>>());
    // A template's own parameters, as in `Vec<T>::size`, specialise nothing.
    let specialises = |list: &Vec<&str>| list.iter().any(|&word| !matches!(word, PARAMETER | "<" | ">" | "," | "."));
    lists.filter(specialises).map(|list| list.join(" ")).collect()
}

/// The names that `template <..>` declares.
fn parameters_in<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for at in (0..words.len()).filter(|&at| words[at] == "template") {
        let (list, mut depth) = (angled(words[at + 1..].iter().copied()), 0);
        for near in list.windows(3) {
            depth += i32::from(near[0] == "<") - i32::from(near[0] == ">");
            if depth == 1 && near[0] != "=" && near[1].starts_with(is_word) && matches!(near[2], "," | ">" | "=") {
                names.push(near[1]);
            }
        }
    }
    names
}

/// The lists in the `A<..>::B<..>::` that `words` end with, last first.
fn lists_of_owner<'a>(words: &[&'a str]) -> Vec<Vec<&'a str>> {
    let (mut lists, mut rest) = (Vec::new(), words);
    while let [owner @ .., ":", ":"] = rest {
        let mut depth = 0;
        let name = owner.iter().rposition(|&word| {
            depth += i32::from(word == ">") - i32::from(word == "<");
            depth == 0 && word != "<"
        });
        let Some(name) = name else { break };
        lists.push(owner[name + 1..].to_vec());
        rest = &owner[..name];
    }
    lists
}

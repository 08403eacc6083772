//! Tells overloads apart by the types of their parameters, so that a declaration finds its own body. It reads lists
//! in which a type stands before its name.

use super::Syntax;
use super::signature::{is_word, tokens};
use crate::model::{Span, Symbol, Text};

/// Words that belong to a type even as the last of a parameter.
const BUILT_IN: [&str; 9] = ["bool", "char", "double", "float", "int", "long", "short", "signed", "unsigned"];
/// Words that a declaration and its body may use differently.
const OPTIONAL: [&str; 6] = ["struct", "class", "enum", "union", "typename", "register"];

/// The types without namespaces, names and defaults, then the qualifiers that follow the list.
pub fn parameter_types(syntax: &Syntax, text: &Text, symbol: &Symbol) -> Vec<String> {
    let after_name = Span { start: symbol.name_span.end, end: symbol.signature.end.max(symbol.name_span.end) };
    types_in(&Vec::from_iter(tokens(syntax, text.slice(after_name)).map(|token| token.text)))
}

fn types_in(words: &[&str]) -> Vec<String> {
    let mut rest = words.iter().copied().skip_while(|&word| word != "(").skip(1);
    let (mut types, mut parameter, mut depth) = (Vec::new(), Vec::new(), 0);
    for word in rest.by_ref() {
        if depth == 0 && word == "," || word == ")" && !has_open_parenthesis(&parameter) {
            types.push(type_of(&std::mem::take(&mut parameter)));
            if word == ")" {
                break;
            }
        } else {
            depth +=
                i32::from(matches!(word, "(" | "<" | "[" | "{")) - i32::from(matches!(word, ")" | ">" | "]" | "}"));
            parameter.push(word);
        }
    }
    types.extend(rest.take_while(|word| matches!(*word, "const" | "&")).map(String::from));
    types
}

fn has_open_parenthesis(words: &[&str]) -> bool {
    let count = |mark| words.iter().filter(|&&word| word == mark).count();
    count("(") > count(")")
}

fn type_of(parameter: &[&str]) -> String {
    let mut words: Vec<&str> = Vec::new();
    for &word in parameter.iter().take_while(|&&word| word != "=").filter(|word| !OPTIONAL.contains(word)) {
        if word == ":" && words.last() == Some(&":") {
            words.pop();
            words.pop_if(|namespace| namespace.starts_with(is_word) && *namespace != "const");
        } else {
            words.push(word);
        }
    }
    if !words.iter().any(|word| matches!(*word, "*" | "&")) {
        // To a caller, `const int` is `int`.
        words.retain(|&word| word != "const");
    }
    let name_at = words.iter().position(|word| matches!(*word, "[" | ")")).unwrap_or(words.len()).saturating_sub(1);
    let follows_type = words[..name_at].iter().any(|&word| word != "const");
    if follows_type && words[name_at].starts_with(is_word) && !BUILT_IN.contains(&words[name_at]) {
        words.remove(name_at);
    }
    if words == ["void"] { String::new() } else { words.join(" ") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Language;

    fn types(source: &str) -> Vec<String> {
        let words: Vec<_> = tokens(&Language::named("cpp").unwrap().syntax, source).map(|token| token.text).collect();
        types_in(&words)
    }

    #[test]
    fn names_defaults_and_namespaces_do_not_count() {
        assert_eq!(types("(const std::string&, int n = f(1, 2));"), types("(const string &name, const int count)"));
        assert_eq!(types("(map<int, Item> all, void (*done)(int))"), types("(map<int, Item>, void (*)(int))"));
        assert_eq!(types("(void) const override"), types("() const"));
    }

    #[test]
    fn types_and_constness_do() {
        assert_ne!(types("(unsigned int)"), types("(unsigned long)"));
        assert_ne!(types("(const Item)"), types("(const Price)"));
        assert_ne!(types("() const"), types("()"));
    }
}

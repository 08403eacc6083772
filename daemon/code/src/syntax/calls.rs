//! Tells whether a call's arguments fit a function's parameters, by their number and names. Reads tokens and knows no
//! types. Where the text leaves a doubt, as a spread does, there is no verdict.

use super::Syntax;
use super::signature::{is_word, tokens};
use crate::model::{Span, Symbol, SymbolKind, Text};

/// A longer list is not read.
const MAX_TOKENS: usize = 4000;

#[derive(Clone, Default)]
pub struct Parameters {
    list: Vec<Parameter>,
    has_receiver: bool,
    takes_any_number: bool,
    takes_any_name: bool,
}

#[derive(Clone)]
struct Parameter {
    /// Its name is one of these; which one differs from language to language.
    words: Vec<String>,
    is_optional: bool,
    is_by_name_only: bool,
    is_function: bool,
}

pub struct Arguments<'a> {
    unnamed: usize,
    names: Vec<&'a str>,
    /// As in `Base.save(self)`.
    may_pass_receiver: bool,
    /// A block after the call may be its last argument.
    has_block: bool,
}

impl Parameters {
    pub fn of(syntax: &Syntax, text: &Text, symbol: &Symbol) -> Option<Parameters> {
        let after_name = Span { start: symbol.name_span.end, end: symbol.signature.end.max(symbol.name_span.end) };
        let is_member = symbol.kind != SymbolKind::Function || symbol.owner.is_some();
        Parameters::read(syntax, text.slice(after_name), is_member).filter(|_| symbol.kind.is_callable())
    }

    fn read(syntax: &Syntax, after_name: &str, is_member: bool) -> Option<Parameters> {
        let words = Vec::from_iter(tokens(syntax, after_name).map(|token| token.text));
        let mut depth = 0;
        let opener = (0..words.len()).find(|&at| {
            depth += angle(&words, at) + i32::from(words[at] == "[") - i32::from(words[at] == "]");
            depth == 0 && words[at] == "("
        });
        let Some(opener) = opener else {
            return (words.is_empty() && syntax.quirks.has_optional_parentheses).then(Parameters::default);
        };
        let (mut parameters, mut is_by_name_only) = (Parameters::default(), false);
        for (at, item) in items(&words[opener..], true)?.into_iter().enumerate() {
            let default = outermost(item).find(|&at| item[at] == "=" && item.get(at + 1) != Some(&">"));
            let head = &item[..default.unwrap_or(item.len())];
            let name = &head[..outermost(head).find(|&at| head[at] == ":").unwrap_or(head.len())];
            let is_keyword = syntax.quirks.colon_marks_keyword && name.len() < head.len();
            let has_dots = outermost(head).any(|at| head[at..].starts_with(&["."; 3]));
            let is_receiver = matches!(name, ["this", ..]) || is_member && matches!(name, ["cls"] | [.., "self"]);
            match head {
                _ if at == 0 && is_receiver => parameters.has_receiver = true,
                ["void" | "/"] | ["&"] | ["&", _] => {}
                ["*"] => is_by_name_only = true,
                ["*", "*", ..] => parameters.takes_any_name = true,
                ["*", ..] => (parameters.takes_any_number, is_by_name_only) = (true, true),
                ["vararg" | "params", next, ..] if next.starts_with(is_word) => parameters.takes_any_number = true,
                _ if has_dots => parameters.takes_any_number = true,
                _ => parameters.list.push(Parameter {
                    words: name.iter().map(|&word| word.to_owned()).collect(),
                    is_optional: default.is_some()
                        || name.last() == Some(&"?")
                        || is_keyword && head.len() > name.len() + 1,
                    is_by_name_only: is_by_name_only || is_keyword,
                    is_function: head.windows(2).any(|pair| pair == ["-", ">"]),
                }),
            }
        }
        Some(parameters)
    }

    /// Why a call does not fit, in words; none if it does.
    pub fn misfit(&self, call: &Arguments) -> Option<String> {
        let block = usize::from(call.has_block && self.list.last().is_some_and(|last| last.is_function));
        let receiver = usize::from(call.may_pass_receiver && self.has_receiver).min(call.unnamed);
        let readings = [call.unnamed - receiver, call.unnamed, call.unnamed + block];
        let reasons: Option<Vec<_>> = readings.iter().map(|&unnamed| self.misfit_of(unnamed, &call.names)).collect();
        reasons?.into_iter().next()
    }

    fn misfit_of(&self, unnamed: usize, names: &[&str]) -> Option<String> {
        let is_called = |parameter: &Parameter, name: &str| parameter.words.iter().any(|word| word == name);
        let unknown = names.iter().find(|name| !self.list.iter().any(|it| is_called(it, name)));
        if let Some(name) = unknown.filter(|_| !self.takes_any_name) {
            return Some(format!("has no parameter `{name}`"));
        }
        let left = || self.list.iter().filter(|it| !names.iter().any(|name| is_called(it, name)));
        let places = left().filter(|it| !it.is_by_name_only).count();
        if unnamed > places && !self.takes_any_number {
            return Some(format!("is passed {} too many", arguments(unnamed - places)));
        }
        let required = |by_name| left().filter(|it| !it.is_optional && it.is_by_name_only == by_name).count();
        let missing = required(false).saturating_sub(unnamed) + required(true);
        (missing > 0).then(|| format!("needs {} more", arguments(missing)))
    }
}

fn arguments(count: usize) -> String {
    if count == 1 { "1 argument".into() } else { format!("{count} arguments") }
}

impl<'a> Arguments<'a> {
    /// Of the call whose name stands at `name`.
    pub fn at(syntax: &'a Syntax, text: &'a Text, name: Span) -> Option<Arguments<'a>> {
        let source = text.as_str();
        Arguments::read(syntax, source.get(..name.start as usize)?, source.get(name.end as usize..)?)
    }

    fn read(syntax: &'a Syntax, before: &str, after: &'a str) -> Option<Arguments<'a>> {
        let qualifier = before.strip_suffix('.').and_then(|path| path.rsplit(|it| !is_word(it)).next());
        let may_pass_receiver =
            before.ends_with("::") || qualifier.is_some_and(|it| it.starts_with(char::is_uppercase));
        let mut call = Arguments { unnamed: 0, names: Vec::new(), may_pass_receiver, has_block: false };
        if !after.starts_with('(') {
            let is_bare = after.trim_start_matches(' ').starts_with(['\n', '\r', '.', ')', ',']);
            return (syntax.quirks.has_optional_parentheses && is_bare).then_some(call);
        }
        let (mut rest, mut words, mut depth) = (tokens(syntax, after).map(|token| token.text), Vec::new(), 0);
        while words.is_empty() || depth > 0 {
            // A lone quote opens a string that the tokens do not show as one.
            let word = rest.next().filter(|word| words.len() < MAX_TOKENS && !matches!(*word, "\"" | "'" | "`"))?;
            depth += bracket(word);
            words.push(word);
        }
        call.has_block = rest.next() == Some("{");
        for item in items(&words, false)? {
            // These may hold commas of their own: type arguments, a closure's parameters, a regular expression.
            let count = |mark| outermost(item).filter(|&at| item[at] == mark).count();
            let is_cut = count("<") > count(">") || count("|") % 2 == 1 || count("lambda") > count(":");
            match item {
                _ if is_cut => return None,
                ["*" | "/", ..] | [".", ".", ".", ..] | [.., ".", ".", "."] => return None,
                ["&", ..] if syntax.quirks.colon_marks_keyword => {}
                [_, "=", "=" | ">", ..] | [_, ":", ":" | "=", ..] => call.unnamed += 1,
                [name, "=" | ":", ..] if name.starts_with(is_word) && *name != "lambda" => call.names.push(name),
                _ => call.unnamed += 1,
            }
        }
        Some(call)
    }
}

fn bracket(word: &str) -> i32 {
    i32::from(matches!(word, "(" | "[" | "{")) - i32::from(matches!(word, ")" | "]" | "}"))
}

/// How a word changes the depth in `<..>`. An arrow does not.
fn angle(words: &[&str], at: usize) -> i32 {
    match words[at] {
        "<" if words.get(at + 1) != Some(&"-") => 1,
        ">" if at == 0 || !matches!(words[at - 1], "-" | "=") => -1,
        _ => 0,
    }
}

/// The places of the words that stand in no brackets.
fn outermost(words: &[&str]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..words.len()).filter(move |&at| {
        depth += bracket(words[at]);
        depth == 0
    })
}

/// The items of the list that `words` open. None if it does not close.
fn items<'w, 'a>(words: &'w [&'a str], has_types: bool) -> Option<Vec<&'w [&'a str]>> {
    let (mut items, mut start, mut depth, mut angles) = (Vec::new(), 1, 0, 0);
    for (at, &word) in words.iter().enumerate() {
        depth += bracket(word);
        angles += if has_types { angle(words, at) } else { 0 };
        if depth == 0 || depth == 1 && angles == 0 && word == "," {
            items.extend(words.get(start..at).filter(|item| !item.is_empty()));
            start = at + 1;
        }
        if depth == 0 {
            return (angles == 0).then_some(items);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Language;

    /// `call` holds the name `f`. `expected` is empty for a fit, and `?` for no verdict.
    #[track_caller]
    fn check(language: &str, header: &str, call: &str, expected: &str) {
        let (syntax, (before, after)) = (&Language::named(language).unwrap().syntax, call.split_once('f').unwrap());
        let parameters = Parameters::read(syntax, header, true).unwrap();
        let verdict = Arguments::read(syntax, before, after).map(|it| parameters.misfit(&it).unwrap_or_default());
        assert_eq!(verdict.as_deref().unwrap_or("?"), expected);
    }

    #[test]
    fn arguments_are_counted_and_matched_by_name() {
        check("python", "(self, a, b=(1, 2))", "x.f(g(1, 2), b=',')", "");
        check("python", "(self, a, *, b)", "x.f(1, 2)", "is passed 1 argument too many");
        check("python", "(a, **rest)", "f(b=1)", "needs 1 argument more");
        check("python", "(a)", "f(b=1)", "has no parameter `b`");
        check("typescript", "<T>(a: Map<T, T>, b?: () => T)", "f(x => x)", "");
        check("ruby", "(a, b: 1, &block)", "x.f\n", "needs 1 argument more");
        check("ruby", "(a, b: 1, &block)", "x.f(1, &it)", "");
        check("go", "(a, b int, rest ...string)", "f(1)", "needs 1 argument more");
        check("c", "(void)", "f()", "");
    }

    #[test]
    fn a_receiver_or_a_block_may_be_an_argument() {
        check("python", "(self, a)", "Base.f(self, 1)", "");
        check("rust", "(&mut self, a: &'a u8)", "Cart::f(cart, 1)", "");
        check("kotlin", "(a: Int, done: () -> Unit)", "f(1) { }", "");
        check("go", "(a, b int)", "f(1) {", "needs 1 argument more");
    }

    #[test]
    fn a_doubtful_list_gets_no_verdict() {
        check("python", "(a, b)", "f(*both)", "?");
        check("python", "(a)", "f(lambda x, y: 0)", "?");
        check("rust", "(a: F)", "f(|x, y| 0)", "?");
        check("java", "(Object a)", "f(new HashMap<A, B>())", "?");
        check("java", "(char a)", "f(',')", "?");
    }
}

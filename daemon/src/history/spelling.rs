//! What a text shows of its meaning without a parser. Where that leaves doubt, two texts differ. Pure.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::lines::{is_blank, line};
use crate::model::Text;

const TAB_COLUMNS: usize = 8;
/// In a component or a template with one of these, any blank may count.
const KEEPS_BLANKS: [&str; 6] = ["<pre", "<textarea", "lang=\"pug", "lang=\"sass", "lang=\"styl", "lang=\"coffee"];

/// A string, a word with its apostrophes, a run of blanks, or one other character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|\w+(?:'\w+)*|\s+|</|."#).expect("a valid pattern")
});

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    TOKEN.find_iter(text).map(|token| token.as_str())
}

fn is_string(token: &str) -> bool {
    token.len() > 1 && token.starts_with(['"', '\'', '`'])
}

/// The strings whose blanks would be lost between words.
pub(super) fn spaced_strings(text: &str) -> Vec<String> {
    let is_spaced = |token: &&str| is_string(token) && (token.contains("  ") || token.contains('\t'));
    tokens(text).filter(is_spaced).map(|token| token.replace('\r', "")).collect()
}

/// For each separator with nothing before it, as in `[a, , b]` and `for (;;)`, how many letters come earlier.
pub(super) fn holes(text: &str) -> Vec<usize> {
    let (mut holes, mut letters, mut previous) = (Vec::new(), 0, ' ');
    for character in text.chars().filter(|it| !it.is_whitespace()) {
        if matches!((previous, character), (',' | '[' | '(', ',') | (';' | '(', ';')) {
            holes.push(letters);
        }
        letters += usize::from(character.is_alphanumeric());
        previous = character;
    }
    holes
}

/// For each of the filled `lines`, how many lines from `top` on enclose it by their indentation.
pub(super) fn depths(text: &Text, top: u32, lines: Range<u32>) -> Vec<usize> {
    let (mut depths, mut open) = (Vec::new(), Vec::new());
    for index in (top..lines.end).filter(|&index| !is_blank(text, index)) {
        let blanks = line(text, index).chars().take_while(|it| it.is_whitespace());
        let indent: usize = blanks.map(|it| if it == '\t' { TAB_COLUMNS } else { 1 }).sum();
        open.truncate(open.partition_point(|outer| *outer < indent));
        depths.extend(lines.contains(&index).then_some(open.len()));
        open.push(indent);
    }
    depths
}

/// A `part` of a component or a template, without what formatters change: the kind of quote, a separator at an end, the
/// width of a blank, and the blanks beside brackets and separators.
pub(super) fn markup(part: &str, file: &str) -> String {
    let part = part.replace('\r', "");
    if KEEPS_BLANKS.iter().any(|mark| file.contains(mark)) {
        return part;
    }
    let tokens = Vec::from_iter(tokens(part.trim()));
    let (mut kept, mut is_closing_tag) = (String::new(), false);
    for (at, &token) in tokens.iter().enumerate() {
        let previous = at.checked_sub(1).map_or("", |at| tokens[at]);
        let next = tokens[at + 1..].iter().copied().find(|it| !it.trim().is_empty()).unwrap_or_default();
        let ends_line = tokens.get(at + 1).is_none_or(|it| it.trim().is_empty() && it.contains('\n'));
        match token {
            "," if matches!(next, ")" | "]" | "}") => {}
            // Before a bracket, it keeps the next line from continuing this one.
            ";" if matches!(next, "}" | "</") || ends_line && !next.starts_with(['(', '[', '`']) => {}
            _ if token.trim().is_empty() => {
                // In `<b>a</b> b`, a reader sees the blank.
                let is_free = matches!(previous, "," | "(" | "[" | "{" | "=" | ":")
                    || matches!(next, "," | ";" | ")" | "]" | "{" | "}" | "=" | ">" | "</")
                    || previous == ">" && (!is_closing_tag || next == "<");
                let ends_statement = previous == "return" && token.contains('\n');
                kept.extend(if ends_statement { Some('\n') } else { (!is_free).then_some(' ') });
            }
            _ if is_string(token) && !token.contains(['$', '\\', '`']) && !token.contains("#{") => {
                kept.extend(["\"", &token[1..token.len() - 1], "\""]);
            }
            _ => kept.push_str(token),
        }
        is_closing_tag = token == "</" || is_closing_tag && token != "<";
    }
    kept
}

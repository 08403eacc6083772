//! Mends what the Kotlin grammar rejects or misreads, by overwriting it with something of the same length. Names are
//! read from the original text, so `_pen(file)` is still a call of `open`.

pub(super) mod tokens;

use std::ops::Range;

use tokens::{Token, tokens};
use tree_sitter::Tree;

use crate::model::Words;
use crate::syntax::parse::{BoundedParser, mask};

/// A modifier that changes nothing for us. After it, the grammar expects a declaration.
const MODIFIER: &str = "open";
/// How far ahead the end of an annotation, of type arguments or of a parameter list is sought.
const MAX_LOOKAHEAD: usize = 400;
const MAX_TYPE_TOKENS: usize = 48;

/// Words that are names too, which the grammar takes for modifiers wherever a statement begins.
#[rustfmt::skip]
const MODIFIERS: Words = &[
    "public", "private", "protected", "internal", "abstract", "final", "open", "override", "lateinit", "sealed",
    "tailrec", "infix", "inline", "external", "suspend", "vararg", "noinline", "crossinline",
];
const OTHER_MODIFIERS: Words =
    &["enum", "annotation", "data", "inner", "value", "operator", "const", "expect", "actual"];
const DECLARERS: Words = &["class", "interface", "object", "fun", "val", "var", "typealias"];

type Mend = (Range<usize>, &'static str);

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    let (tokens, mut mended) = (Tokens(tokens(source)), source.to_owned());
    let apply = |mended: &mut String, mends: Vec<Mend>| mends.into_iter().for_each(|it| mask(mended, it.0, it.1));
    apply(&mut mended, tokens.closed_bodies(source));
    apply(&mut mended, (0..tokens.0.len()).filter_map(|at| tokens.rejected(at)).collect());
    for gap in (0..tokens.0.len()).flat_map(|at| tokens.gaps_before_constructor(at)) {
        mended.replace_range(gap.clone(), &" ".repeat(gap.len()));
    }
    apply(&mut mended, tokens.cut_off_annotations(source));
    let tree = parser.parse(&mended)?;
    let misread = tokens.misread(&tree);
    if misread.is_empty() {
        return Some(tree);
    }
    apply(&mut mended, misread);
    parser.parse(&mended)
}

/// The scanner reads only the letters of a word, so `in1` is an `in` to it. It also finds an `import` in `importAll`.
fn is_taken_for_keyword(word: &str) -> bool {
    let letters = word.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or(word);
    let is_keyword =
        matches!(letters, "else" | "in" | "get" | "set" | "by" | "as" | "where") || MODIFIERS.contains(&letters);
    is_keyword && letters != word || word.starts_with("import") && word != "import"
}

/// Makes room for a `;` before the brace at `at`, in a blank beside it or beside the braces before it.
fn separator(source: &str, at: usize) -> Option<Mend> {
    match (&source.as_bytes()[..at], &source.as_bytes()[at + 1..]) {
        ([.., b' ' | b'\t'], _) => Some((at - 1..at, ";")),
        (_, [b' ' | b'\r' | b'\n', b' ' | b'\r' | b'\n', ..]) => Some((at..at + 3, ";}\n")),
        ([.., b' ', b'}'], _) => Some((at - 2..at, "};")),
        ([.., b' ', b'{', b'}'], _) => Some((at - 3..at, "{};")),
        (_, [b'\n']) => Some((at..at + 2, ";}")),
        _ => None,
    }
}

struct Tokens<'t>(Vec<Token<'t>>);

impl<'t> Tokens<'t> {
    fn text(&self, at: usize) -> &'t str {
        self.0.get(at).map_or("", |token| token.text)
    }

    fn before(&self, at: usize) -> &'t str {
        self.text(at.wrapping_sub(1))
    }

    fn is_word(&self, at: usize) -> bool {
        self.0.get(at).is_some_and(|token| token.is_word())
    }

    /// Whether no blank parts a token from the one before it.
    fn is_attached(&self, at: usize) -> bool {
        at > 0 && self.0.get(at).is_some_and(|token| token.start == self.0[at - 1].end())
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.0[tokens.start].start..self.0[tokens.end - 1].end()
    }

    /// The token after the parentheses that open at `at`.
    fn after_parentheses(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        let closer = (at..self.0.len()).take(MAX_LOOKAHEAD).find(|&at| {
            depth += i32::from(self.text(at) == "(") - i32::from(self.text(at) == ")");
            depth == 0
        });
        closer.map(|closer| closer + 1)
    }

    /// The token after the annotation whose `@` is at `at`.
    fn after_annotation(&self, at: usize) -> Option<usize> {
        let name = (at + 1..).take(MAX_TYPE_TOKENS);
        let is_name = |&at: &usize| self.is_attached(at) && (self.is_word(at) || matches!(self.text(at), "." | ":"));
        let end = name.take_while(is_name).last()? + 1;
        if self.text(end) == "(" && self.is_attached(end) { self.after_parentheses(end) } else { Some(end) }
    }

    /// The first token from `at` on that belongs to no annotation.
    fn after_annotations(&self, at: usize) -> Option<usize> {
        let mut starts = std::iter::successors(Some(at), |&at| self.after_annotation(at)).take(MAX_TYPE_TOKENS);
        starts.find(|&at| self.text(at) != "@")
    }

    /// The keyword of the declaration whose annotations and modifiers begin at `at`.
    fn declarer(&self, mut at: usize) -> Option<usize> {
        for _ in 0..MAX_TYPE_TOKENS {
            at = match self.text(at) {
                "@" => self.after_annotation(at)?,
                word if MODIFIERS.contains(&word) || OTHER_MODIFIERS.contains(&word) => at + 1,
                // These two also begin an expression.
                "fun" | "object" if matches!(self.text(at + 1), "(" | ":" | "{") => return None,
                word => return DECLARERS.contains(&word).then_some(at),
            };
        }
        None
    }

    /// The grammar wants a line break or a `;` after the last member of a class. It also has no `field = ..`, which
    /// gives a property a backing field of another type, and is made a getter.
    fn closed_bodies(&self, source: &str) -> Vec<Mend> {
        #[derive(Default)]
        struct Bracket {
            is_body: bool,
            awaits_body: bool,
            /// It is a body in which no member has begun, so a brace opens the body of an enum's entry.
            lists_entries: bool,
        }
        let (mut mends, mut around, mut inner) = (Vec::new(), Vec::new(), Bracket::default());
        for (at, token) in self.0.iter().enumerate() {
            match token.text {
                "class" | "interface" | "object" => inner.awaits_body = self.before(at) != ":" || !self.is_attached(at),
                "fun" | "val" | "var" | "init" | "constructor" if token.text != "constructor" || !inner.awaits_body => {
                    (inner.awaits_body, inner.lists_entries) = (false, false)
                }
                "(" | "{" => {
                    let is_body = token.text == "{" && (std::mem::take(&mut inner.awaits_body) || inner.lists_entries);
                    around.push(std::mem::replace(
                        &mut inner,
                        Bracket { is_body, awaits_body: false, lists_entries: is_body },
                    ));
                }
                ")" | "}" => {
                    if inner.is_body && !token.starts_line && !matches!(self.before(at), "{" | ";" | ",") {
                        mends.extend(separator(source, token.start));
                    }
                    inner = around.pop().unwrap_or_default();
                }
                "field" if inner.is_body && token.starts_line && matches!(self.text(at + 1), "=" | ":") => {
                    mends.push((self.bytes(at..at + 1), "get()"));
                }
                _ => {}
            }
        }
        mends
    }

    /// The scanner reads an annotation up to a blank outside its parentheses, and never returns if the text ends first.
    fn cut_off_annotations(&self, source: &str) -> Vec<Mend> {
        let last_line = source.rfind('\n').map_or(0, |end| end + 1);
        let is_cut_off = |&at: &usize| {
            let mut is_inside = false;
            let has_end = source[self.0[at].start..].chars().take(MAX_LOOKAHEAD).any(|letter| {
                is_inside = letter == '(' || is_inside && letter != ')';
                letter.is_ascii_whitespace() && !is_inside
            });
            !has_end
        };
        let marks = (0..self.0.len()).rev().take_while(|&at| self.0[at].start >= last_line);
        let marks = marks.filter(|&at| self.text(at) == "@" && !self.is_attached(at));
        marks.filter(is_cut_off).map(|at| (self.bytes(at..at + 1), "")).collect()
    }

    /// The grammar ends a class at a line break before its `constructor`. These are the blanks and comments between the
    /// two, if `at` is a `class`.
    fn gaps_before_constructor(&self, at: usize) -> Vec<Range<usize>> {
        let (mut next, mut depth) = (at + 2, 0);
        while self.text(at) == "class" && self.before(at) != ":" && next < at + MAX_LOOKAHEAD {
            let word = self.text(next);
            depth += i32::from(word == "<") - i32::from(word == ">");
            next = match word {
                "constructor" => {
                    let is_gap = |&at: &usize| self.0[at].starts_line && !self.before(at).starts_with('"');
                    return (at + 2..=next).filter(is_gap).map(|at| self.0[at - 1].end()..self.0[at].start).collect();
                }
                "@" if let Some(end) = self.after_annotation(next) => end,
                _ if depth > 0 || word == ">" || MODIFIERS.contains(&word) || word == "actual" => next + 1,
                _ => break,
            };
        }
        Vec::new()
    }

    /// What to write for a token that would be a syntax error to the grammar.
    fn rejected(&self, at: usize) -> Option<Mend> {
        let (token, next) = (self.0[at], self.text(at + 1));
        let renamed = || Some((token.start..token.start + 1, "_")).filter(|_| self.before(at) != ".");
        match token.text {
            "get" | "set" if !self.is_accessor(at) => renamed(),
            word if is_taken_for_keyword(word) => renamed(),
            "[" if next == "]" && self.before(at) == "=" => Some((self.bytes(at..at + 2), "0")),
            "," if matches!(next, ">" | "]") => Some((self.bytes(at..at + 1), "")),
            "dynamic" => renamed(),
            "where" | "by" if token.starts_line && matches!(next, "." | "?" | "=" | "{" | "[") => renamed(),
            "suspend" if next == "(" => None,
            word if MODIFIERS.contains(&word) && !self.is_word(at + 1) && next != "@" => renamed(),
            // In `$$"..."`, a template needs two dollars.
            "$" if matches!(next, "$" | "\"" | "\"\"\"") => Some((self.bytes(at..at + 1), "")),
            // The guard of a branch of `when` becomes one more condition.
            "if" if next != "(" && self.before(at) != "else" => Some((self.bytes(at..at + 1), ",")),
            "context"
                if token.starts_line
                    && next == "("
                    && (self.text(at + 3) == ":" || self.text(at + 2).starts_with(char::is_uppercase)) =>
            {
                let end = self.after_parentheses(at + 1)?;
                self.declarer(end).map(|_| (self.bytes(at..end), MODIFIER))
            }
            // With an annotation before them, these would be expressions.
            "@" if token.starts_line
                && let Some(end) = self.after_annotation(at)
                && let Some(next) = self.after_annotations(end)
                && matches!((self.text(next), self.text(next + 1)), ("import", _) | ("for" | "while" | "set", "(")) =>
            {
                Some((self.bytes(at..end), ""))
            }
            // In `@Composable (Row.() -> Unit)`, the parentheses are no arguments.
            "@" if self.before(at) == ":" && self.text(at + 2) == "(" && !self.is_attached(at + 2) => {
                let end = self.after_parentheses(at + 2)?;
                (self.text(end) != "-").then(|| (self.bytes(at..at + 2), ""))
            }
            _ => None,
        }
    }

    /// Whether a `get` or a `set` belongs to a property or an annotation, and is no name.
    fn is_accessor(&self, at: usize) -> bool {
        if self.text(at + 1) != "(" {
            let is_annotated = self.before(at) == ")" || self.before(at.wrapping_sub(1)) == "@";
            let is_bare = self.0.get(at + 1).is_none_or(|next| next.starts_line || matches!(next.text, ";" | "}"));
            return self.before(at) == "@" || is_bare && (is_annotated || MODIFIERS.contains(&self.before(at)));
        }
        let parameter = match (self.text(at), self.text(at + 2), self.text(at + 3)) {
            ("get", first, _) => first == ")",
            (_, first, second) => first == "@" || self.is_word(at + 2) && matches!(second, ")" | ":" | ","),
        };
        let after = self.after_parentheses(at + 1).filter(|_| self.text(at + 1) == "(");
        parameter && after.is_some_and(|after| matches!(self.text(after), "=" | "{" | ":"))
    }

    /// What the grammar read without complaint as something else: `@Preview @Composable private fun Card() {}` as a
    /// call of the infix function `fun`, and `load<Cart>(id)` as two comparisons. The lowering reads what is hidden
    /// here.
    fn misread(&self, tree: &Tree) -> Vec<Mend> {
        let ancestor = |token: Token, levels| {
            let own = tree.root_node().descendant_for_byte_range(token.start, token.end());
            std::iter::successors(own, tree_sitter::Node::parent).nth(levels).map_or("", |node| node.kind())
        };
        let (mut mends, mut at) = (Vec::new(), 0);
        while let Some(&token) = self.0.get(at) {
            if token.text == "@"
                && (token.starts_line || matches!(self.before(at), "{" | ";"))
                && self.text(at + 1) != "file"
                && let (Some(end), Some(declarer)) = (self.after_annotation(at), self.declarer(at))
            {
                let first = self.bytes(at..end);
                mends.extend(
                    (first.len() >= MODIFIER.len() && ancestor(token, 2) != "modifiers").then_some((first, MODIFIER)),
                );
                at = declarer;
            } else if let Some(closer) = self.type_arguments(at)
                && ancestor(token, 1) == "binary_expression"
            {
                mends.push((token.end()..self.0[closer].start, "*"));
                at = closer;
            }
            at += 1;
        }
        mends
    }

    /// The `>` that closes the type arguments of a call, if they begin at `at`.
    fn type_arguments(&self, at: usize) -> Option<usize> {
        if self.text(at) != "<" || !self.is_attached(at) || !self.is_word(at - 1) || !self.is_word(at + 1) {
            return None;
        }
        let is_type = |&at: &usize| self.is_word(at) || matches!(self.text(at), "<" | ">" | "." | "," | "?" | "*");
        let mut depth = 0;
        let closer = (at..).take(MAX_TYPE_TOKENS).take_while(is_type).find(|&at| {
            depth += i32::from(self.text(at) == "<") - i32::from(self.text(at) == ">");
            depth == 0
        })?;
        matches!(self.text(closer + 1), "(" | "{").then_some(closer)
    }
}

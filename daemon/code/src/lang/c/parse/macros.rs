//! Hides the macros that decorate C and C++ declarations, such as `API`, `__init` or `BEGIN_NAMESPACE`.
//!
//! The grammar sees no preprocessor, so to it they are types or names in impossible places, and one of them can cost
//! every symbol after it. They are known by their spelling and neighbours alone.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::tokens::Tokens;
use crate::lang::c::definers::Definer;
use crate::model::Words;
use crate::syntax::parse::mask;

/// What a class tells Qt's code generator. They follow each other without semicolons.
const QT_NOTES: Words =
    &["Q_OBJECT", "Q_GADGET", "Q_PROPERTY", "Q_ENUM", "Q_FLAG", "Q_INTERFACES", "Q_CLASSINFO", "QML_ELEMENT"];

/// The tokens of one part of a file, and the file's text with what has been hidden so far.
struct Hider<'a, 'b> {
    source: &'a str,
    tokens: &'b [Range<usize>],
    hidden: &'b mut Cow<'a, str>,
}

pub fn hide<'a>(source: &'a str, tokens: &Tokens, hidden: &mut Cow<'a, str>) {
    let declarations = Hider { source, tokens: &tokens.outside_bodies, hidden }.without_attributes();
    Hider { source, tokens: &declarations, hidden }.in_declarations();
    Hider { source, tokens: &tokens.in_bodies, hidden }.in_bodies();
    tokens.directives.iter().for_each(|line| hide_comments(source, line.clone(), hidden));
}

/// The grammar ends a `#define` at its first comment, and takes the rest of it for code.
fn hide_comments(source: &str, mut rest: Range<usize>, hidden: &mut Cow<str>) {
    if !source[rest.start + 1..rest.end].trim_start().starts_with("define") {
        return;
    }
    let find = |mark, from: usize, to| source[from..to].find(mark).map(|at| from + at);
    while let Some(start) = find("/*", rest.start, rest.end)
        && let Some(end) = find("*/", start + 2, rest.end).map(|at| at + 2)
        && !source[end..rest.end].trim_start().is_empty()
    {
        // Its own line breaks would end the definition too.
        hidden.to_mut().replace_range(start..end, &" ".repeat(end - start));
        rest.start = end;
    }
}

impl<'a> Hider<'a, '_> {
    /// Empty past the last token.
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |range| &self.source[range.clone()])
    }

    fn hide(&mut self, first: usize, last: usize) {
        mask(self.hidden.to_mut(), self.tokens[first].start..self.tokens[last].end, "");
    }

    /// The last token of the word at `at` and its arguments, if it has any.
    fn end_of_call(&self, at: usize) -> Option<usize> {
        /// No decoration has more tokens than this in its arguments.
        const MAX_TOKENS: usize = 200;
        if self.text(at + 1) != "(" {
            return Some(at);
        }
        let mut depth = 0;
        (at + 1..at + MAX_TOKENS).find(|&at| {
            depth += i32::from(self.text(at) == "(") - i32::from(self.text(at) == ")");
            depth == 0
        })
    }

    /// Hides what is an attribute wherever it stands, and returns the other tokens.
    fn without_attributes(&mut self) -> Vec<Range<usize>> {
        let mut others = Vec::with_capacity(self.tokens.len());
        let mut at = 0;
        while at < self.tokens.len() {
            match self.end_of_attribute(at) {
                Some(end) => {
                    self.hide(at, end);
                    at = end;
                }
                None => others.push(self.tokens[at].clone()),
            }
            at += 1;
        }
        others
    }

    /// `__user`, `lib_attribute((noreturn))`, `lib_attr_alloc_size(1)`, `GUARDED_BY(mutex)`
    fn end_of_attribute(&self, at: usize) -> Option<usize> {
        let word = self.text(at);
        let has_constant = || self.text(at + 2).starts_with(|first: char| first == '(' || first.is_ascii_digit());
        let names_lock = ["GUARDED_BY", "ACQUIRED_AFTER", "ACQUIRED_BEFORE"].iter().any(|it| word.ends_with(it));
        let is_attribute = is_annotation(word)
            || QT_NOTES.contains(&word)
            || names_lock
            || self.text(at + 1) == "(" && has_constant() && word.contains("attr");
        is_attribute.then(|| self.end_of_call(at)).flatten()
    }

    fn in_declarations(&mut self) {
        // The last two tokens that stay, nearest first.
        let mut before = [";", ";"];
        let mut is_in_value = false;
        let mut classes = FxHashSet::default();
        let mut at = 0;
        while at < self.tokens.len() {
            let word = self.text(at);
            // In a value, such a word is a constant.
            is_in_value = word == "=" && !(at.saturating_sub(3)..at).any(|it| self.text(it) == "operator")
                || is_in_value && !matches!(word, ";" | "{" | "}" | "," | ")" | ">")
                || is_in_value && word == ")" && is_macro_like(self.text(at + 1));
            if word == "decltype" {
                self.join_operands(at);
            }
            if is_name(word)
                && !is_in_value
                && let Some(next) = self.hide_macro(at, before, &classes)
            {
                at = next;
            } else {
                if matches!(before[0], "class" | "struct") && matches!(self.text(at + 1), "{" | ":" | "<" | "final") {
                    classes.insert(word);
                }
                before = [word, before[0]];
                at += 1;
            }
        }
    }

    /// If the word at `at` is a macro that misleads the grammar, hides it and returns where to go on.
    fn hide_macro(&mut self, at: usize, before: [&str; 2], classes: &FxHashSet<&str>) -> Option<usize> {
        let (word, previous) = (self.text(at), before[0]);
        let is_trailer = previous == ")" && word.contains('_');
        if [previous, word] == ["friend", "constexpr"] {
            // The grammar knows these two only in the other order.
            self.hide(at, at);
            return Some(at + 1);
        }
        let may_be_macro = is_trailer || is_macro_like(word) || matches!(word, "signals" | "slots");
        if !may_be_macro || previous == "::" || classes.contains(word) {
            return None;
        }
        let mut end = self.end_of_call(at)?;
        let after = [self.text(end + 1), self.text(end + 2)];
        let ends_line = |at: usize| {
            self.tokens.get(at + 1).is_none_or(|next| self.source[self.tokens[at].end..next.start].contains('\n'))
        };
        let opens_statement = matches!(previous, ";" | "{" | "}" | ":");
        if end == at && after[0] == ":" && ends_line(at + 1) && (opens_statement || is_access(previous)) {
            // `Q_SIGNALS:`, `public slots:`
            end += usize::from(opens_statement);
        } else if end > at + 2
            && after[0] == "{"
            && (matches!(previous, ";" | "{" | "}" | "static") || previous == ":" && is_access(before[1]))
            && self.show_as_function(at, end)
        {
            return Some(end + 1);
        } else if (opens_statement || is_specifier(previous)) && self.wraps_return_type(at, end) {
            self.hide(at, at + 1);
            self.hide(end, end);
            return Some(end + 2);
        } else {
            let place = Neighbours { before, has_arguments: end > at, ends_line: ends_line(end), after };
            // `(WINAPI *callback)(..)`
            let is_convention =
                previous == "(" && after[0] == "*" && self.text(end + 3) == ")" && self.text(end + 4) == "(";
            let is_hidden = is_trailer && self.trails_declarator(at)
                || is_macro_like(word) && (is_convention || place.is_decoration(word))
                || opens_statement && is_macro_like(word) && self.precedes_specifier(end + 1)
                // A constructor has no return type.
                || is_macro_like(word) && after[1] == "(" && classes.contains(after[0]);
            if !is_hidden {
                return None;
            }
        }
        self.hide(at, end);
        Some(end + 1)
    }

    /// The grammar lacks the comma operator of `decltype(a.size(), void())`, and takes any other.
    fn join_operands(&mut self, at: usize) {
        let mut depth = 0;
        for at in at + 2..self.end_of_call(at).unwrap_or(at) {
            depth += i32::from(matches!(self.text(at), "(" | "<")) - i32::from(matches!(self.text(at), ")" | ">"));
            if depth == 0 && self.text(at) == "," {
                mask(self.hidden.to_mut(), self.tokens[at].clone(), "+");
            }
        }
    }

    /// Makes a function of `SYSCALL_DEFINE1(close, int, fd)`, unless that may be a constructor or a plain function.
    fn show_as_function(&mut self, at: usize, end: usize) -> bool {
        let (word, first) = (self.text(at), self.text(at + 2));
        let is_definer = word.contains('_') && !word.starts_with("__") || matches!(word, "TEST" | "ISR" | "SCENARIO");
        let definer = Definer::at(self.source, self.tokens[at].start);
        let Some(definer) = definer.filter(|_| is_definer && first != "void" && !is_builtin(first)) else {
            return false;
        };
        mask(self.hidden.to_mut(), self.tokens[at].clone(), &definer.stand_in());
        let rest = (at + 2..end).find(|&it| self.tokens[it].start > definer.name.end).unwrap_or(end);
        let rest = if self.text(rest) == "," { rest + 1 } else { rest };
        // A macro that counts its parameters takes the type and the name of each as two arguments.
        let has_pairs = word.ends_with(|last: char| last.is_ascii_digit());
        let are_parameters = (rest..end).all(|it| is_name(self.text(it)) || matches!(self.text(it), "," | "*" | "&"));
        self.hide(at + 2, if are_parameters { rest - 1 } else { end - 1 });
        let commas = Vec::from_iter((rest..end).filter(|&it| has_pairs && self.text(it) == ","));
        commas.into_iter().step_by(2).for_each(|comma| self.hide(comma, comma));
        true
    }

    /// `DEPRECATED_FOR(2.0, other) static`
    fn precedes_specifier(&self, at: usize) -> bool {
        let next = self.end_of_call(at).filter(|_| is_macro_like(self.text(at))).map_or("", |end| self.text(end + 1));
        is_specifier(next) && !is_qualifier(next)
    }

    /// `API(const char *) version(void)`
    fn wraps_return_type(&self, at: usize, end: usize) -> bool {
        let (name, next) = (self.text(end + 1), self.text(end + 2));
        let is_type = end > at + 2 && (at + 2..end).all(|at| is_name(self.text(at)) || self.text(at) == "*");
        is_type
            && is_name(name)
            && !is_macro_like(name)
            && !is_keyword(name)
            && !is_builtin(name)
            && next == "("
            && self.text(end + 3) != "*"
    }

    /// `void run(void) lib_nothrow lib_pure;`
    fn trails_declarator(&self, mut at: usize) -> bool {
        while self.text(at).contains('_') && is_name(self.text(at)) && !self.text(at).ends_with("_t") {
            let Some(end) = self.end_of_call(at) else { return false };
            // Anything with ordinary arguments is the next declaration, or the function's own name.
            if end > at && !is_macro_like(self.text(at)) {
                return false;
            }
            at = end + 1;
        }
        self.text(at) == ";"
    }

    fn in_bodies(&mut self) {
        for at in 0..self.tokens.len() {
            let word = self.text(at);
            if at > 0 && self.text(at - 1) == "if" && is_macro_like(word) && self.text(at + 1) == "(" {
                // `if LIB_CONSTEXPR (a)`
                self.hide(at, at);
            } else if matches!(word, "emit" | "Q_EMIT")
                && is_name(self.text(at + 1))
                && matches!(self.text(at + 2), "(" | "-" | "." | "::")
            {
                // Qt's `emit changed();` would declare a function.
                self.hide(at, at);
            } else if is_annotation(word) {
                if let Some(end) = self.end_of_call(at) {
                    self.hide(at, end);
                }
            } else if is_tag(word) && at > 0 {
                // `container_of(node, struct item, list)`
                let (previous, later) = (self.text(at - 1), self.text(at + 2));
                if matches!((previous, later), (",", "," | ")") | ("(", ",")) {
                    self.hide(at, at);
                }
            } else if word.len() > "foreach".len()
                && (word.contains("for_each") || word.contains("FOREACH") || word.contains("foreach"))
            {
                let is_loop = |&end: &usize| end > at && (self.text(end + 1) == "{" || is_name(self.text(end + 1)));
                if let Some(end) = self.end_of_call(at).filter(is_loop) {
                    self.end_statement(end);
                }
            } else if let Some(end) = self.end_of_block_macro(at) {
                // What `CATCH (Error& error)` takes is no expression.
                if end > at && word.contains("CATCH") {
                    self.hide(at + 1, end);
                }
                self.end_statement(end);
            }
        }
    }

    /// `LIB_TRY {`, `SECTION("empty") {`
    fn end_of_block_macro(&self, at: usize) -> Option<usize> {
        let word = self.text(at);
        if !word.starts_with(|first: char| first.is_ascii_uppercase() || first == '_') || !is_macro_like(word) {
            return None;
        }
        // The brace that opens a function's body is not among its tokens.
        let opens_statement = at > 0 && matches!(self.text(at - 1), ";" | "{" | "}")
            || self.source[..self.tokens[at].start].trim_end().ends_with('{');
        let end = opens_statement.then(|| self.end_of_call(at))??;
        // `RGB {0, 0, 0}` is a value, and `__asm {` a keyword.
        let is_macro = end > at || word == "__try" || word.trim_start_matches('_').contains('_');
        (self.text(end + 1) == "{" && is_macro).then_some(end)
    }

    /// Makes a macro that opens a loop or a block a statement of its own, so that its arguments still count as uses.
    fn end_statement(&mut self, last: usize) {
        let after = self.tokens[last].end;
        // Lines are counted in the real text, so a line break may go.
        if let Some(blank) = self.source[after..].chars().next().filter(|next| next.is_whitespace()) {
            mask(self.hidden.to_mut(), after..after + blank.len_utf8(), ";");
        }
    }
}

/// The neighbours of a word that is spelled like a macro.
struct Neighbours<'a> {
    /// Nearest first.
    before: [&'a str; 2],
    has_arguments: bool,
    ends_line: bool,
    after: [&'a str; 2],
}

impl Neighbours<'_> {
    fn is_decoration(&self, word: &str) -> bool {
        let ([previous, earlier], [next, later]) = (self.before, self.after);
        let opens_statement = matches!(previous, ";" | "{" | "}" | ":");
        if is_tag(previous) {
            // `class API Cart {`, but not `struct TAG variable;`
            return is_name(next)
                && (self.has_arguments || matches!(later, "{" | ":" | "final") || previous == "class");
        }
        if is_name(previous) && matches!((earlier, next), ("namespace", "{") | ("using", "=")) {
            return true;
        }
        if next == "operator" && is_name(later) && !matches!(later, "new" | "delete") {
            // A conversion has no return type.
            return true;
        }
        if matches!(previous, ")" | "]" | "const" | "noexcept") && matches!(next, ";" | "{" | "=" | ":") {
            // `void run() NOEXCEPT;`, but not `char const NAME = 1;`
            return previous != "const" || earlier == ")";
        }
        if previous == "}" && next == ";" {
            return word.starts_with("__") && !self.has_arguments;
        }
        if self.has_arguments {
            // A macro that stands for whole declarations needs no semicolon.
            let stands_alone = opens_statement && self.ends_line && matches!(next, "}" | "" | "~" | "[");
            return stands_alone
                || is_name(next)
                    && !is_qualifier(next)
                    && (opens_statement || is_specifier(previous) || previous == ">");
        }
        if opens_statement
            && (next.is_empty() || next == "}" && previous != "{" || next == "~" || next == "[" && later == "[")
        {
            return self.ends_line || next != "}";
        }
        if opens_statement && self.ends_line && is_macro_like(next) && matches!(later, "}" | "") {
            return true;
        }
        let follows_type = previous == "*" || is_name(previous) && !is_specifier(previous) && !is_keyword(previous);
        if is_name(next) {
            // Of `A b c` and `a B c`, one word is too many.
            let precedes_type = is_name(later) || matches!(later, "*" | "&" | "<" | "::") || is_keyword(next);
            return follows_type
                || precedes_type && !is_qualifier(next)
                || is_specifier(next) && later != "*" && opens_statement;
        }
        // `void __user *data`, `int count __read_mostly;`
        let follows_name =
            (earlier == "*" || is_name(earlier) && !is_specifier(earlier) && !is_tag(earlier)) && !is_builtin(previous);
        follows_type && previous != "*" && (next == "*" || matches!(next, ";" | "=") && follows_name)
    }
}

fn is_macro_like(word: &str) -> bool {
    // `PyAPI_FUNC` counts too.
    let capitals =
        if word.contains('_') && word.starts_with(char::is_uppercase) { word.get(2..).unwrap_or(word) } else { word };
    let is_capitals = word.len() > 2 && is_name(word) && !capitals.bytes().any(|byte| byte.is_ascii_lowercase());
    is_capitals || word.starts_with("__") || matches!(word, "asmlinkage" | "noinline" | "notrace" | "noinstr")
}

/// Whether this is an attribute wherever it stands: GCC's, or one of the Linux kernel's.
fn is_annotation(word: &str) -> bool {
    matches!(
        word.strip_prefix("__").unwrap_or_default(),
        "attribute__"
            | "attribute_const__"
            | "aligned"
            | "always_unused"
            | "bitwise"
            | "counted_by"
            | "force"
            | "iomem"
            | "maybe_unused"
            | "packed"
            | "percpu"
            | "rcu"
            | "read_mostly"
            | "user"
    )
}

fn is_access(word: &str) -> bool {
    matches!(word, "public" | "protected" | "private")
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

fn is_tag(word: &str) -> bool {
    matches!(word, "struct" | "class" | "union" | "enum")
}

fn is_qualifier(word: &str) -> bool {
    matches!(word, "const" | "volatile")
}

fn is_specifier(word: &str) -> bool {
    is_qualifier(word)
        || matches!(
            word,
            "static" | "extern" | "inline" | "typedef" | "constexpr" | "virtual" | "explicit" | "friend" | "mutable"
        )
}

fn is_builtin(word: &str) -> bool {
    matches!(word, "int" | "char" | "long" | "short" | "double")
}

fn is_keyword(word: &str) -> bool {
    is_tag(word)
        || is_access(word)
        || matches!(word, "namespace" | "template" | "typename" | "using" | "operator")
        || matches!(word, "extern" | "static_assert" | "return" | "new" | "sizeof")
}

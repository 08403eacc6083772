//! Lowers the arguments of Rust macros, which the grammar leaves as trees of tokens.
//!
//! Items in braces are parsed again. Anything else may follow the macro's own syntax, so it is searched for the
//! expressions that matter: paths, and the calls, fields and indexes that follow them.

use super::{path_start, qualifier};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

const ITEM_STARTS: &[&str] =
    &["#", "pub", "use", "mod", "fn", "impl", "struct", "enum", "trait", "type", "const", "static", "async", "unsafe"];
/// Macros whose first string is a format.
#[rustfmt::skip]
const FORMATTERS: &[&str] = &[
    "format", "format_args", "print", "println", "eprint", "eprintln", "write", "writeln", "panic", "unreachable",
    "todo", "unimplemented", "trace", "debug", "info", "warn", "error", "anyhow", "bail", "ensure", "assert",
    "debug_assert",
];

pub fn invocation(w: &mut Walker, node: Node) -> ExprId {
    let callee = w.visit_as(node.field("macro"), Usage::Macro);
    let Some(tree) = node.child("token_tree") else { return UNKNOWN };
    let starts_item = tree.tokens().nth(1).is_some_and(|first| ITEM_STARTS.contains(&first.text()));
    if starts_item && tree.has("{") && tree.has("}") {
        w.embedded.push((tree.start() as usize + 1..tree.end() as usize - 1, w.scope));
        return UNKNOWN;
    }
    let first = group(w, tree).first().copied().unwrap_or(UNKNOWN);
    let name = node.field("macro").map_or("", |name| name.field("name").unwrap_or(name).text());
    captured_constants(w, name, tree);
    w.call_with(callee, &[first])
}

pub fn definition(w: &mut Walker, node: Node) -> ExprId {
    let rules = || node.children().filter(|rule| rule.kind() == "macro_rule");
    for body in rules().filter_map(|rule| rule.field("right")) {
        group(w, body);
    }
    if let (Some(name), Some(first)) = (node.field("name"), rules().next())
        && rules().all(|rule| unwraps(rule).is_some())
    {
        let function = w.function(|w, header| {
            let argument = w.generic(&[]);
            (header.generics, header.returns) = (vec![argument], Some(argument));
            header.parameters.push(w.builtin("Result", &[argument]));
        });
        w.bind_at(FILE_SCOPE, (&expansion_name(name.text()), first.start()), BindingKind::Function, function, 0);
    }
    UNKNOWN
}

/// The name under which a file binds a function that gives what its macro gives. No code can spell it.
pub fn expansion_name(name: &str) -> String {
    format!("{name}!")
}

/// Some if a macro's rule does what `?` does: `match $e { Ok(value) => value, .. }`.
fn unwraps(rule: Node) -> Option<()> {
    let parameter = rule.field("left")?.child("token_binding_pattern")?.first()?.text();
    let is_only_block = |inner: &Node| inner.kind() == "token_tree" && inner.has("{");
    let inside = |tree: &Node<'_>| tree.tokens().count() == 3;
    let body =
        std::iter::successors(rule.field("right"), |tree| tree.first().filter(|it| inside(tree) && is_only_block(it)));
    let tokens: Vec<Node> = body.last()?.tokens().collect();
    let [_, keyword, subject, arms, _] = tokens[..] else { return None };
    let arms: Vec<Node> = arms.tokens().collect();
    let gives_what_it_holds = |arm: &[Node]| {
        let held = arm[1].text().trim_matches(['(', ')']);
        matches!(arm[0].text(), "Ok" | "Some" | "Ready")
            && arm[2].text() == "=>"
            && arm[3].text() == held
            && matches!(arm[4].text(), "," | "}")
    };
    (keyword.text() == "match" && subject.text() == parameter && arms.windows(5).any(gives_what_it_holds)).then_some(())
}

/// Records the constants that a macro's format string names, as in `"{LIMIT:>4}"`. Where the macro is not
/// known to take a format, they are leads.
fn captured_constants(w: &mut Walker, name: &str, tree: Node) {
    let skipped = if matches!(name.trim_start_matches("debug_"), "assert_eq" | "assert_ne") { 2 } else { 0 };
    let is_format = skipped > 0 || FORMATTERS.contains(&name);
    let tokens: Vec<Node> = tree.tokens().skip(1).collect();
    let mut starts = tokens.split(|token| token.kind() == ",").skip(skipped).filter_map(|argument| argument.first());
    let Some(format) = starts.find(|start| start.kind().ends_with("string_literal")) else { return };
    let text = format.text();
    for (open, _) in text.match_indices('{') {
        let is_escaped = (open - text[..open].trim_end_matches('{').len()) % 2 == 1;
        let rest = &text[open + 1..];
        let (name, after) = rest.split_at(rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(0));
        if !is_escaped && name.starts_with(char::is_uppercase) && after.starts_with(['}', ':']) {
            let at = format.start() + open as u32 + 1;
            if is_format { _ = w.name_at(name, at, Usage::Value) } else { w.text_at(name, at) }
        }
    }
}

/// The strings of an attribute can name code, as in `#[serde(default = "port")]`, and so can what follows a `=`.
pub fn attribute(w: &mut Walker, node: Node) -> ExprId {
    w.visit_all(node.inside("arguments").filter(|token| token.kind() == "string_literal"));
    let mut trees = Vec::from_iter(node.field("arguments"));
    while let Some(tree) = trees.pop() {
        let all: Vec<Node> = tree.tokens().collect();
        let mut tokens = &all[..];
        while let [first, rest @ ..] = tokens {
            trees.extend(Some(*first).filter(|token| token.kind() == "token_tree"));
            let is_path = rest.first().is_some_and(|next| matches!(next.kind(), "identifier" | "crate" | "super"));
            tokens = if first.kind() == "=" && is_path { expression(w, rest).1 } else { rest };
        }
    }
    UNKNOWN
}

/// Reads the tokens between a pair of brackets, and gives the value of each part between commas.
fn group(w: &mut Walker, tree: Node) -> Vec<ExprId> {
    let all: Vec<Node> = tree.tokens().collect();
    let mut tokens = all.get(1..all.len().saturating_sub(1)).unwrap_or_default();
    let (mut values, mut value) = (Vec::new(), None);
    let outer = w.scope;
    while let [first, rest @ ..] = tokens {
        tokens = match (first.text(), rest) {
            (",", _) => {
                values.push(value.take().unwrap_or(UNKNOWN));
                rest
            }
            ("&" | "mut" | "*", _) if value.is_none() => rest,
            // A label, a field's name or a named argument.
            (_, [next, rest @ ..]) if first.kind() == "identifier" && matches!(next.kind(), ":" | "=") => rest,
            ("fn" | "struct" | "enum" | "trait" | "mod" | "'", [_, rest @ ..]) => rest,
            ("let", [keyword, name, equals, rest @ ..]) if keyword.text() == "mut" && equals.text() == "=" => {
                variable(w, outer, *name, rest)
            }
            ("let", [name, equals, rest @ ..]) if equals.text() == "=" => variable(w, outer, *name, rest),
            ("|", _) if value.is_none() => {
                let count = rest.iter().position(|token| token.kind() == "|").unwrap_or(0);
                for name in rest[..count].iter().filter(|token| token.kind() == "identifier") {
                    declare(w, outer, *name, UNKNOWN, name.end());
                }
                value = Some(UNKNOWN);
                &rest[count..]
            }
            _ => {
                let (expr, rest) = expression(w, tokens);
                value = Some(if value.is_none() { expr } else { UNKNOWN });
                rest
            }
        };
    }
    w.scope = outer;
    values.extend(value);
    values
}

/// Declares a variable that lasts until the end of the group, which `outer` is the scope around.
fn declare(w: &mut Walker, outer: ScopeId, name: Node, value: ExprId, from: u32) {
    if w.scope == outer {
        w.scope = w.open(Some(outer), ScopeKind::Block);
    }
    w.declare(name, value, from);
}

fn variable<'a, 't>(w: &mut Walker, outer: ScopeId, name: Node, tokens: &'a [Node<'t>]) -> &'a [Node<'t>] {
    let (value, rest) = expression(w, tokens);
    let end = rest.first().filter(|next| next.kind() == ";");
    declare(w, outer, name, end.map_or(UNKNOWN, |_| value), end.unwrap_or(&name).end());
    rest
}

/// Reads one token and all that is chained to it, and gives the tokens that remain.
fn expression<'a, 't>(w: &mut Walker, tokens: &'a [Node<'t>]) -> (ExprId, &'a [Node<'t>]) {
    let [first, rest @ ..] = tokens else { return (UNKNOWN, tokens) };
    let mut rest = rest;
    let mut expr = match first.kind() {
        "identifier" | "self" | "super" | "crate" if rest.first().is_some_and(|next| next.kind() == "::") => {
            qualifier(w, *first)
        }
        "identifier" | "self" => path_start(w, *first),
        "metavariable" if first.text() == "$crate" => path_start(w, *first),
        "token_tree" | "token_repetition" => match group(w, *first)[..] {
            [only] if first.has("(") => only,
            _ => UNKNOWN,
        },
        "metavariable" | "string_literal" | "integer_literal" | "primitive_type" => w.visit(*first),
        // What follows tokens that were not understood is a member of something unknown.
        "." | "::" if rest.first().is_some_and(|next| next.kind() == "identifier") => {
            rest = tokens;
            UNKNOWN
        }
        _ => return (UNKNOWN, rest),
    };
    // `default` and `union` are keywords to the grammar.
    let is_name = |token: &Node| token.text().starts_with(|letter: char| letter.is_alphanumeric() || letter == '_');
    loop {
        (expr, rest) = match rest {
            [dot, name, rest @ ..] if dot.kind() == "." && name.text() == "await" => (w.wrap(Expr::Await, expr), rest),
            [link, name, rest @ ..] if matches!(link.kind(), "." | "::") && is_name(name) => {
                if link.kind() == "::" {
                    w.mark(expr, Usage::Qualifier);
                }
                let usage = if link.kind() == "::" { Usage::Callable } else { Usage::Value };
                (w.member_at(expr, name.text(), name.start(), usage), rest)
            }
            [link, open, ..] if link.kind() == "::" && open.kind() == "<" => (expr, type_arguments(w, &rest[1..])),
            [mark, rest @ ..] if mark.kind() == "?" => (w.wrap(Expr::Unwrapped, expr), rest),
            [bang, tree, rest @ ..] if bang.kind() == "!" && tree.kind() == "token_tree" => {
                w.mark(expr, Usage::Macro);
                captured_constants(w, first.text(), *tree);
                let first = group(w, *tree).first().copied().unwrap_or(UNKNOWN);
                (w.call_with(expr, &[first]), rest)
            }
            [tree, rest @ ..] if tree.kind() == "token_tree" && !tree.has("{") => {
                let arguments = group(w, *tree);
                if tree.has("[") {
                    (w.wrap(Expr::Item, expr), rest)
                } else {
                    w.mark(expr, Usage::Call);
                    (w.call_with(expr, &arguments), rest)
                }
            }
            _ => return (expr, rest),
        };
    }
}

/// Records the names between `<` and its `>`, and gives the tokens that remain.
fn type_arguments<'a, 't>(w: &mut Walker, tokens: &'a [Node<'t>]) -> &'a [Node<'t>] {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token.kind() {
            "<" => depth += 1,
            ">" => depth -= 1,
            ">>" => depth -= 2,
            "identifier" if tokens[index - 1].kind() == "::" => {
                w.member_at(UNKNOWN, token.text(), token.start(), Usage::Type);
            }
            "identifier" => _ = w.name_at(token.text(), token.start(), Usage::Type),
            _ => {}
        }
        if depth <= 0 {
            return &tokens[index + 1..];
        }
    }
    &[]
}

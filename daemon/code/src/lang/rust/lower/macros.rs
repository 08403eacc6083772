//! Lowers the arguments of Rust macros, which the grammar leaves as trees of tokens.
//!
//! Items in braces are parsed again. Anything else may follow the macro's own syntax, so it is searched for the
//! expressions that matter: paths, and the calls, fields and indexes that follow them.

mod binders;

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
    if starts_item && tree.has("{") && tree.has("}") && !tree.tokens().any(draws_parameters) {
        w.embedded.push((tree.start() as usize + 1..tree.end() as usize - 1, w.scope));
        return UNKNOWN;
    }
    let name = node.field("macro").map_or("", |name| name.field("name").unwrap_or(name).text());
    call(w, callee, name, tree)
}

/// Whether a token is the `(size in 1..9)` of a property test, which is no Rust.
fn draws_parameters(token: Node) -> bool {
    token.text().starts_with('(') && token.tokens().skip(2).any(|inner| inner.text() == "in")
}

/// Reads the arguments of the macro that is called `name`.
fn call(w: &mut Walker, callee: ExprId, name: &str, tree: Node) -> ExprId {
    let mut first = UNKNOWN;
    if name.contains("select") && tree.has("=>") {
        binders::select(w, &inside(tree));
    } else if matches!(name, "matches" | "assert_matches" | "debug_assert_matches") {
        binders::matches(w, &inside(tree));
    } else {
        first = group(w, tree).first().copied().unwrap_or(UNKNOWN);
    }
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

/// The tokens between a pair of brackets.
fn inside(tree: Node) -> Vec<Node> {
    let mut tokens: Vec<Node> = tree.tokens().skip(1).collect();
    tokens.pop();
    tokens
}

/// Reads the tokens between a pair of brackets, and gives the value of each part between commas.
fn group(w: &mut Walker, tree: Node) -> Vec<ExprId> {
    let outer = w.scope;
    let values = read(w, &inside(tree));
    w.scope = outer;
    values
}

/// As [`group`]. If the tokens declare variables, it stays in the scope of those.
fn read(w: &mut Walker, mut tokens: &[Node]) -> Vec<ExprId> {
    let (mut values, mut value) = (Vec::new(), None);
    // The second is the scope that is left once a closure has ended.
    let (outer, mut lasting) = (w.scope, w.scope);
    let mut may_start_closure = true;
    while let [first, rest @ ..] = tokens {
        let word = first.text();
        if matches!(word, "," | ";") {
            w.scope = lasting;
        } else if word == "let" && w.scope == outer {
            lasting = w.open(Some(outer), ScopeKind::Block);
            w.scope = lasting;
        }
        let after_binder = match word {
            "let" => binders::variable(w, rest),
            "if" | "while" => binders::condition(w, rest),
            "for" => binders::for_loop(w, rest),
            "match" => binders::match_block(w, rest),
            "fn" => binders::function(w, rest),
            "|" if may_start_closure => binders::closure(w, rest),
            _ if value.is_none() && first.kind() == "identifier" => binders::own_variable(w, *first, rest),
            _ => None,
        };
        may_start_closure = matches!(word, "," | ";" | "=" | "=>" | ":" | "&" | "move" | "return");
        tokens = match (word, rest) {
            _ if let Some(rest) = after_binder => {
                value = Some(UNKNOWN);
                rest
            }
            (",", _) => {
                values.push(value.take().unwrap_or(UNKNOWN));
                rest
            }
            ("&" | "mut" | "*", _) if value.is_none() => rest,
            // A label, a field's name or a named argument.
            (_, [next, rest @ ..]) if first.kind() == "identifier" && matches!(next.kind(), ":" | "=") => {
                may_start_closure = true;
                rest
            }
            ("fn" | "struct" | "enum" | "trait" | "mod" | "'", [_, rest @ ..]) => rest,
            _ => {
                let (expr, rest) = expression(w, tokens);
                value = Some(if value.is_none() { expr } else { UNKNOWN });
                rest
            }
        };
    }
    w.scope = lasting;
    values.extend(value);
    values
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
                let name = tokens[tokens.len() - rest.len() - 3].text();
                w.mark(expr, Usage::Macro);
                (call(w, expr, name, *tree), rest)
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
            [tree, ..] if tree.kind() == "token_tree" => {
                fields(w, expr, tokens[tokens.len() - rest.len() - 1].text(), *tree);
                return (expr, rest);
            }
            _ => return (expr, rest),
        };
    }
}

/// Records the fields of `Cart { total: 1, items }`, if `name`, which precedes the braces, is spelled like a type.
fn fields(w: &mut Walker, class: ExprId, name: &str, braces: Node) {
    if !name.starts_with(char::is_uppercase) || !name.contains(char::is_lowercase) {
        return;
    }
    let object = w.wrap(Expr::Instance, class);
    for part in inside(braces).split(|token| token.kind() == ",") {
        if let [field, rest @ ..] = part
            && field.kind() == "identifier"
            && rest.first().is_none_or(|next| next.kind() == ":")
            && !field.text().starts_with(char::is_uppercase)
        {
            w.member(object, *field);
        }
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

//! A digest of code that reformatting leaves as it is. Pure.
//!
//! It covers the tokens and how they nest, so a moved bracket or a dedented line counts, while layout, comments, the
//! kind of quote and optional punctuation do not. Users' files hold these digests: it leaves out the names of node
//! kinds, which change with a grammar's version, and any change to it marks all their memories as outdated.

mod details;

use tree_sitter::{Node, Tree};

use super::{Syntax, parse};
use crate::model::{Span, Text, stable_hash};

/// Of the code in `spans`, in any order. Without a syntax tree, it is of the words between the blanks.
pub fn digest(syntax: Option<&Syntax>, text: &Text, spans: &[Span]) -> String {
    of_spans(syntax.and_then(|syntax| parse::parse(syntax.grammar()?, text.as_str())), text, spans)
}

/// The digests that the same code had before its language hid anything from the grammar, and before it had one.
pub fn former_digests(syntax: Option<&Syntax>, text: &Text, spans: &[Span]) -> [String; 2] {
    let source = text.as_str();
    let as_written = syntax.and_then(|syntax| parse::BoundedParser::new(syntax.grammar()?, source).parse(source));
    [as_written, None].map(|tree| of_spans(tree, text, spans))
}

fn of_spans(tree: Option<Tree>, text: &Text, spans: &[Span]) -> String {
    let of_span = |&span: &Span| match &tree {
        Some(tree) => of_tree(tree, text, span),
        None => joined(&words(text.slice(span)).collect::<Vec<_>>()),
    };
    let mut parts: Vec<u64> = spans.iter().map(of_span).collect();
    parts.sort_unstable();
    format!("{:016x}", joined(&parts))
}

/// A node whose children are being read.
struct Open<'a> {
    node: Node<'a>,
    parts: Vec<u64>,
}

fn of_tree(tree: &Tree, text: &Text, span: Span) -> u64 {
    let within = |offset: usize| offset.clamp(span.start as usize, span.end as usize);
    let source = |start: usize, end: usize| text.as_str().get(within(start)..within(end)).unwrap_or_default();
    let mut cursor = tree.walk();
    let mut open = vec![Open { node: tree.root_node(), parts: Vec::new() }];
    let (mut has_node, mut read) = (cursor.goto_first_child(), 0);
    loop {
        let parent = open.last_mut().expect("the root is open");
        // Text between nodes is what a grammar hides, or what was hidden from it.
        let next = if has_node { cursor.node().start_byte() } else { parent.node.end_byte() };
        parent.parts.extend(words(source(read, next)).filter(|&word| word != hash("\\")));
        read = read.max(next);
        if !has_node {
            let closed = open.pop().and_then(|inner| close(&inner, source(inner.node.start_byte(), read)));
            let Some(outer) = open.last_mut() else { return closed.unwrap_or_default() };
            outer.parts.extend(closed);
            cursor.goto_parent();
        } else {
            let node = cursor.node();
            let (own, kind) = (source(node.start_byte(), node.end_byte()), node.kind());
            let is_string = kind.contains("string") && kind != "concatenated_string";
            if own.trim().is_empty() && !is_string || kind.contains("comment") || own.is_empty() {
            } else if is_string {
                let saved = text.as_saved((within(node.start_byte())..within(node.end_byte())).into());
                parent.parts.push(hash(&without_quoting(&saved)));
            } else if cursor.goto_first_child() {
                open.push(Open { node, parts: Vec::new() });
                continue;
            } else if !is_optional(own.trim(), parent) {
                parent.parts.extend(words(own));
            }
            read = read.max(node.end_byte());
        }
        has_node = cursor.goto_next_sibling();
    }
}

/// A node around a single thing, such as brackets that a formatter added, stands for that thing.
fn close(Open { node, parts }: &Open, source: &str) -> Option<u64> {
    let is_list = ["argument", "tuple", "token_tree"].iter().any(|list| node.kind().contains(list));
    let is_whole = source.len() == node.byte_range().len();
    match parts[..] {
        [] if !source.starts_with(['(', '{']) => None,
        [only] if !(is_list && is_whole) => Some(only),
        _ => Some(joined(parts)),
    }
}

/// Whether a token says nothing that the nesting doesn't.
fn is_optional(token: &str, parent: &Open) -> bool {
    let is_in = |kinds: &[&str]| kinds.iter().any(|kind| parent.node.kind().contains(kind));
    match token {
        "(" | ")" | "\\" => true,
        // In Python's `a[1,]` it makes a tuple.
        "," => parent.node.kind() != "subscript" || parent.node.named_child_count() > 2,
        ";" => !is_in(&["array", "for_clause", "token_tree"]),
        "{" | "}" => is_in(&["block", "compound_statement"]),
        "|" => parent.parts.is_empty() && is_in(&["union"]),
        _ => false,
    }
}

/// Formatters swap the two quotes, and indent the lines of a docstring.
fn without_quoting(string: &str) -> String {
    let lines: Vec<&str> = string.lines().map(str::trim).collect();
    lines.join("\n").replace('\'', "\"").replace("\\\"", "\"")
}

fn words(text: &str) -> impl Iterator<Item = u64> {
    text.split_whitespace().map(hash)
}

fn hash(token: &str) -> u64 {
    stable_hash(&[token.as_bytes()])
}

fn joined(parts: &[u64]) -> u64 {
    stable_hash(&[b"", &parts.iter().flat_map(|part| part.to_le_bytes()).collect::<Vec<u8>>()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Language;

    #[track_caller]
    fn check(language: &str, original: &str, reformatted: &[&str], changed: &[&str]) {
        let of = |code: &str| {
            digest(Some(&Language::named(language).unwrap().syntax), &Text::new(code), &[(0..code.len()).into()])
        };
        for code in reformatted {
            assert_eq!(of(code), of(original), "{code}");
        }
        for code in changed {
            assert_ne!(of(code), of(original), "{code}");
        }
    }

    #[test]
    fn what_formatters_do_is_no_change() {
        let python = "def f(a, b):\n  '''Adds.\n  Up.'''\n  return g(a, 'it\\'s') + b\n";
        let black = "def f(\r\n    a,\r\n    b,\r\n):\r\n    \"\"\"Adds.\r\n    Up.\"\"\"\r\n\r\n    # Why.\r\n    \
                     return (\r\n        g(a, \"it's\")\r\n        + b\r\n    )";
        check("python", python, &[black], &[]);
        check("python", "x = 1 + 2", &["x = 1 + \\\n    2"], &[]);
        check("typescript", "const f = x => ({a: 'b'})", &["const f = x => ({\n  a: \"b\",\n});"], &[]);
        check("javascript", "f(x => 1)\ng()", &["f((x) => 1);\ng();"], &[]);
        check("typescript", "type T = A | B", &["type T =\n  | A\n  | B;"], &[]);
        check("rust", "fn f() { match a { A => g(1), } }", &["fn f() {\n match a {\n A => {\n g(1,)\n }\n }\n}"], &[]);
        check("c", "int f(int *p){return *p;}", &["int\nf (int* p)\n{\n\t/* a */ return (*p);\n}\n"], &[]);
        check("go", "package a\nfunc f(){g(1);h()}", &["package a\n\nfunc f() {\n\tg(\n1,\n)\n\th()\n}\n"], &[]);
        check("markdown", "Some words\nhere.", &["Some\r\nwords here.\n"], &["Some other words here."]);
    }

    #[test]
    fn what_changes_the_meaning_is() {
        check("python", "if a:\n  b()\n  c()\n", &[], &["if a:\n  b()\nc()\n", "if a:\n  b\n  c()\n"]);
        check("python", "x = (a + b) * c", &[], &["x = a + b * c", "x = (a - b) * c"]);
        check("python", "a[1]", &[], &["a[1,]"]);
        check("python", "f(g(x))", &[], &["f(g, x)", "f(g[x])", "f(g((x,)))"]);
        check("python", "x = 'a b'", &[], &["x = 'a  b'", "x = f'a b'", "x = 'a b '"]);
        check("rust", "const A: T = [a; 3];", &[], &["const A: T = [a, 3];"]);
        check("c", "void f(){if(a){b();c();}}", &[], &["void f(){if(a)b();c();}"]);
    }

    #[test]
    fn only_the_span_counts() {
        let of = |code: &str| {
            let start = code.find("def f").unwrap();
            digest(
                Some(&Language::named("python").unwrap().syntax),
                &Text::new(code),
                &[(start..start + "def f(): pass".len()).into()],
            )
        };
        assert_eq!(of("def f(): pass"), of("import a\ndef f(): pass\ndef g(): pass"));
    }
}

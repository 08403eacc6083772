//! One file's tree beside its facts: what a node names, holds and spells, as far as that file tells.

mod strings;
mod terms;
mod variables;

pub use strings::{FIRST_KNOWN, has_word_among, setting_read, simplified, strings_of};
pub use terms::TermReader;

use super::{CallSite, parts_of_name, sides_of_assignment, unwrapped};
use crate::model::terms::Term;
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, MEMBER_ONLY, STATIC_MEMBER, ScopeKind, UNKNOWN, Uses};
use crate::model::wiring::{Holder, Piece, Spelling};
use crate::model::{FileFacts, Name, SymbolIndex};
use crate::syntax::lower::Node;

/// How many names and aliases the path of an import may pass through.
const MAX_IMPORT_STEPS: u32 = 64;

#[derive(Clone, Copy)]
pub struct Code<'t> {
    pub root: Node<'t>,
    pub facts: &'t FileFacts,
}

impl<'t> Code<'t> {
    /// In the order of their start, the outer before the inner.
    pub fn calls(self) -> impl Iterator<Item = CallSite<'t>> {
        self.root.descendants().filter_map(CallSite::of)
    }

    /// Each decorator, annotation or attribute, with the innermost symbol whose text holds it.
    pub fn attributes(self) -> impl Iterator<Item = (CallSite<'t>, SymbolIndex)> {
        let all = self.root.descendants().filter_map(CallSite::of_attribute);
        all.filter_map(move |attribute| Some((attribute, self.facts.symbol_at(attribute.node.start())?)))
    }

    /// The expression of a name, a dotted name or an import of a module. Unknown for any other node.
    pub fn expr(self, node: Node) -> ExprId {
        let (node, uses) = (unwrapped(node), &self.facts.uses);
        if CallSite::of(node).is_some_and(|call| call.is("require") || call.is("import")) {
            let is_module = |&expr: &ExprId| matches!(uses.expr(expr), Expr::Module { .. });
            return uses.references_in(node.span()).map(|it| it.expr).find(is_module).unwrap_or(UNKNOWN);
        }
        let name = parts_of_name(node).1;
        let is_name = |&expr: &ExprId| matches!(uses.expr(expr), Expr::Name { .. } | Expr::Member { .. });
        let found = uses.references_in(name.span()).filter(|_| name.children().nth(1).is_none() && !is_string(name));
        found
            .filter(|it| uses.span_of(*it).end == name.end())
            .map(|it| it.expr)
            .filter(is_name)
            .last()
            .unwrap_or(UNKNOWN)
    }

    /// The expression of the name that is called.
    pub fn callee(self, call: CallSite) -> ExprId {
        self.expr(call.name)
    }

    /// What gives a bare name its meaning in this file: the last binding before it in the nearest scope. None if that
    /// depends on a condition.
    pub fn binding(self, node: Node) -> Option<&'t Binding> {
        self.binding_of(self.expr(node))
    }

    /// The bindings of a bare name in the nearest scope that has any. In JavaScript, that is never an object or a class.
    fn bindings(self, expr: ExprId) -> &'t [Binding] {
        let is_key = |leaf: Node| leaf.kind().contains("property_identifier") || leaf.kind() == "string_fragment";
        let is_seen =
            |member: &Binding| member.from != MEMBER_ONLY && !self.root.leaf_at(member.at).is_some_and(is_key);
        bindings_meant(&self.facts.uses, expr, is_seen)
    }

    fn binding_of(self, expr: ExprId) -> Option<&'t Binding> {
        let uses = &self.facts.uses;
        let Expr::Name { at, .. } = uses.expr(expr) else { return None };
        let all = self.bindings(expr);
        let is_sure = |it: &&Binding| !matches!(it.kind, BindingKind::Assigned { block_end, .. } if block_end < at);
        match all {
            [only] => Some(only),
            _ => all[..all.partition_point(|it| it.at < at)].last().filter(is_sure),
        }
    }

    /// The value that this file has assigned to a variable.
    pub fn assigned(self, node: Node) -> Option<Node<'t>> {
        self.value_at(self.binding(node).filter(|it| it.kind != BindingKind::Alias)?.at)
    }

    /// The value of the variable, constant or field whose name stands at an offset.
    pub fn value_at(self, offset: u32) -> Option<Node<'t>> {
        let mut around = self.root.leaf_at(offset)?.ancestors().take(4).filter_map(sides_of_assignment);
        around.next().filter(|(target, _)| target.span().contains(offset)).map(|(_, value)| value)
    }

    /// The dotted path by which a name was imported, as `fastapi.APIRouter` or `express.default.Router`. None if this file
    /// defines its first name, or nothing binds that.
    pub fn imported(self, expr: ExprId) -> Option<String> {
        let (uses, mut names, mut next) = (&self.facts.uses, Vec::new(), expr);
        for _ in 0..MAX_IMPORT_STEPS {
            next = match uses.expr(next) {
                Expr::Member { of, name, .. } => {
                    names.push(uses.names.get(name));
                    of
                }
                Expr::Name { .. } => self.binding_of(next)?.value,
                Expr::Module { specifier, .. } => {
                    names.push(uses.names.get(specifier));
                    break;
                }
                Expr::Global => break,
                _ => return None,
            };
        }
        names.reverse();
        Some(names.join("."))
    }

    /// The router that a name stands for.
    pub fn holder(self, node: Node) -> Holder {
        let is_own = |it: &&Binding| it.kind != BindingKind::Alias && self.imported(it.value).is_none();
        self.binding(node).filter(is_own).map_or_else(|| Holder::Expr(self.expr(node)), |it| Holder::At(it.at))
    }

    /// The variable or field that a value is assigned to.
    pub fn target_of(self, value: Node<'t>) -> Option<Node<'t>> {
        let (target, assigned) = value.ancestors().take(3).find_map(sides_of_assignment)?;
        (assigned.span() == value.span()).then(|| parts_of_name(target).1)
    }

    /// A string, with this file's variables filled in.
    pub fn spelling(self, node: Node<'t>) -> Spelling {
        let mut reader = TermReader::new(self);
        reader.has_choices = false;
        let settle = &mut |term| if let Term::Named(named) = term { simplified(*named) } else { term };
        let piece = |piece: &Term| match piece {
            Term::Text(text) => Some(Piece::Text(text.clone())).filter(|_| !text.is_empty()),
            Term::Named(named) if named.arguments.is_none() => Some(Piece::Value(named.expr)),
            _ => Some(Piece::Value(UNKNOWN)),
        };
        Spelling(reader.term(node).map(settle).pieces().iter().filter_map(piece).collect())
    }

    /// A string or a symbol that this file spells out whole.
    pub fn string(self, node: Node<'t>) -> Option<Name> {
        self.spelling(node).literal().map(Name::from)
    }
}

/// Whether a node defines a function, a method or a closure.
pub fn is_function_node(node: Node) -> bool {
    #[rustfmt::skip]
    const KINDS: &[&str] = &[
        "function_declaration", "function_expression", "function_definition", "function_item", "arrow_function",
        "method", "singleton_method", "method_definition", "method_declaration", "constructor_declaration",
        "local_function_statement", "lambda", "lambda_expression", "lambda_literal", "func_literal",
        "anonymous_function", "closure_expression",
    ];
    KINDS.contains(&node.kind())
}

/// The bindings of a bare name in the nearest scope that has any, in the order of the text. `is_seen` says whether a
/// member of a type counts.
pub fn bindings_meant<'u>(uses: &'u Uses, expr: ExprId, is_seen: impl Fn(&Binding) -> bool) -> &'u [Binding] {
    // A file without a language has no expressions at all.
    let Some(&Expr::Name { name, scope, at, .. }) = uses.exprs.get(expr as usize) else { return &[] };
    // The second `app` of `let app = app.layer(..)` is an earlier one.
    let is_under_way = |it: &Binding| it.kind == BindingKind::Variable && (at + 1..STATIC_MEMBER).contains(&it.from);
    let declared = |all: &'u [Binding]| match all[..all.partition_point(|it| it.at < at)].split_last() {
        Some((last, earlier)) if is_under_way(last) => earlier,
        _ => all,
    };
    let mut scopes = uses.scopes_from(scope).map(|scope| declared(uses.bindings_in(name, scope)));
    let counts = |it: &Binding| !matches!(uses.scope(it.scope).kind, ScopeKind::Type { .. }) || is_seen(it);
    scopes.find(|all| all.first().is_some_and(counts)).unwrap_or_default()
}

/// Whether a node is a string literal, with or without code inside it.
pub fn is_string(node: Node) -> bool {
    let kind = node.kind();
    kind.ends_with("string_literal")
        || matches!(kind, "string" | "template_string" | "encapsed_string" | "interpolated_string_expression")
        || matches!(kind, "bare_string" | "bare_symbol" | "delimited_symbol")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Language;
    use crate::model::{RelPath, Text};
    use crate::syntax;

    /// Each call or attribute named `go` as `receiver(label=argument, ..)`, with `$` for what is computed.
    #[track_caller]
    fn check(path: &str, source: &str, expected: &[&str]) {
        let text = Text::new(source);
        let syntax = &Language::detect(&RelPath::parse(path).unwrap(), &text).unwrap().syntax;
        let facts = syntax::facts(Some(syntax), &text);
        let read = |root: Node| {
            let code = Code { root, facts: &facts };
            let piece = |piece: &Piece| if let Piece::Text(text) = piece { text.to_string() } else { "$".into() };
            let argument = |it: super::super::Labelled| {
                let label = it.label_text().map(|label| format!("{label}=")).unwrap_or_default();
                label + &String::from_iter(code.spelling(it.value).0.iter().map(piece))
            };
            let is_attribute =
                |call: &CallSite| call.node.ancestors().next().and_then(CallSite::of_attribute).is_some();
            let calls = code.attributes().map(|(it, _)| it).chain(code.calls().filter(|it| !is_attribute(it)));
            let line = |call: CallSite| {
                let arguments = Vec::from_iter(call.arguments().map(argument)).join(", ");
                format!("{}({arguments})", call.receiver.map_or("", Node::text))
            };
            Vec::from_iter(calls.filter(|call| call.name.text().eq_ignore_ascii_case("go")).map(line))
        };
        assert_eq!(syntax::with_tree(syntax.grammar().unwrap(), &text, read).unwrap(), expected, "{path}");
    }

    #[test]
    fn every_language_gives_its_calls_and_strings_in_one_form() {
        let python = "P = '/a'\n@r.go(P, by='x')\ndef f(n):\n    r.go(f'{P}/{n}', '/b/%d' % n, '/c/{}'.format(n))\n";
        check("a.py", python, &["r(/a, by=x)", "r(/a/$, /b/$, /c/$)"]);
        let script = "const P = '/a';\nclass A { @go(P) f(n) { this.r.go<T>(`${P}/${n}`, P + '/' + n) } }";
        check("a.ts", script, &["(/a)", "this.r(/a/$, /a/$)"]);
        let java = r#"class A { static final String P = "/a"; @go(value = P) void f(int n) { r.go(P + "/" + n); } }"#;
        check("A.java", java, &["(value=/a)", "r(/a/$)"]);
        let kotlin = "class A {\n@go(\"/a\", by = \"x\")\nfun f(n: Int) {\nval p = \"/a\"\nr.go(\"${p}/${n}\")\n}\n}\n";
        check("A.kt", kotlin, &["(/a, by=x)", "r(/a/$)"]);
        let sharp =
            r#"class A { [go("/a", Name = "x")] void F(int n) { var p = "/a"; r.go<T>($"{p}/{n}", by: @"x"); } }"#;
        check("A.cs", sharp, &["(/a, Name=x)", "r(/a/$, by=x)"]);
        check("a.rb", "def f(n)\n  p = '/a'\n  r.go \"#{p}/#{n}\", :b, to: 'x'\nend\n", &["r(/a/$, b, to=x)"]);
        let php = "<?php function f($n) { $p = '/a'; R::go(\"{$p}/$n\", by: 'x'); $r->go($p . '/' . $n); }";
        check("a.php", php, &["R(/a/$, by=x)", "$r(/a/$)"]);
        let go = "package a\nconst P = \"/a\"\nfunc f(n int) { q := P + `/`; r.Go(q, fmt.Sprintf(\"/b/%d\", n)) }\n";
        check("a.go", go, &["r(/a/, /b/$)"]);
        check(
            "a.rs",
            "const P: &str = \"/a\";\nfn f() { let q = P; r.go(&q); R::go::<T>(\"/b\"); }",
            &["r(/a)", "R(/b)"],
        );
    }

    #[test]
    fn a_variable_that_depends_on_a_condition_is_computed() {
        check("a.py", "def f(c):\n    p = '/a'\n    go(p)\n    if c:\n        p = '/b'\n    go(p)\n", &["(/a)", "($)"]);
    }

    #[test]
    fn a_shorthand_property_means_the_variable_and_not_its_own_key() {
        let script = "const p = '/a';\nconst R = { p }, S = { q };\ngo(R.p, S.q);\nf({ p: '/b', run() { go(p) } });\n";
        check("a.js", script, &["(/a, $)", "(/a)"]);
    }

    #[test]
    fn strings_are_put_together_in_each_usual_way() {
        let script = "const R = { a: { b: '/a' } };\nlet u = R.a.b;\nu += '/c';\ngo(u, ['/a', n].join('/'));\n\
                      go(process.env.P || '/a', '/a/{id}'.replace('{id}', n), new URL('/b', 'http://h/a').href);\n";
        check("a.js", script, &["(/a/c, /a/$)", "(/a, /a/$, http://h/b)"]);
        let python =
            "a, b = '/a', '/b'\ngo(b, '/{x}/{0}'.format(n, x='a'), urljoin('/a/', 'b'), os.getenv('P', '/a'))\n";
        check("a.py", python, &["($, /a/$, /a/b, /a)"]);
        check("a.rs", "fn f(n: u8) { let p = \"/a\"; go(format!(\"{}/{n}/b\", p)); }", &["(/a/$/b)"]);
        check("A.kt", "fun f(n: Int) {\ngo(\"/a/$n/b\")\n}\n", &["(/a/$/b)"]);
        check("a.php", "<?php $p = '/a'; $p .= '/b'; go($p, implode('/', ['', 'a', $n]));", &["(/a/b, /a/$)"]);
    }

    #[test]
    fn a_string_that_doubles_many_times_is_given_up() {
        let doubled = "s = s + s\ns += s\n".repeat(200);
        let text = Text::new(format!("s = 'a'\n{doubled}go(s)\n"));
        let syntax = &Language::named("python").unwrap().syntax;
        let facts = syntax::facts(Some(syntax), &text);
        let read = |root: Node| {
            let code = Code { root, facts: &facts };
            code.string(code.calls().last().unwrap().argument(0).unwrap())
        };
        assert_eq!(syntax::with_tree(syntax.grammar().unwrap(), &text, read), Some(None));
    }
}

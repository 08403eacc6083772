//! Reads an expression as a [`Term`], with the variables of its file filled in.

use super::super::{CallSite, Labelled, entries, one_or_many, parts_of_name, unwrapped};
use super::strings::{FIRST_KNOWN, FORMAT};
use super::variables::is_variable;
use super::{Code, is_string};
use crate::model::Name;
use crate::model::terms::{Entry, Named, SPREAD, Term};
use crate::model::uses::{BindingKind, Expr, ExprId};
use crate::syntax::lower::Node;

/// How many nodes are read for one term. A variable may be made of itself many times over.
const MAX_STEPS: usize = 256;
const MAX_DEPTH: u32 = 32;
const MAX_STRING_BYTES: usize = 400;
const MAX_NAME_BYTES: usize = 80;
const MAX_PATH_PARTS: usize = 12;
/// Of a longer literal map, the other entries are read when a question needs them.
const MAX_ENTRIES_SEARCHED: usize = 256;

pub struct TermReader<'t> {
    pub(super) code: Code<'t>,
    /// How many nodes it may still read.
    pub steps: usize,
    /// Which entries and arguments with a label are worth reading.
    pub keeps: fn(&str, Node) -> bool,
    /// Without them, a variable that depends on a condition stays a name.
    pub(super) has_choices: bool,
    depth: u32,
}

impl<'t> TermReader<'t> {
    pub fn new(code: Code<'t>) -> TermReader<'t> {
        TermReader { code, steps: MAX_STEPS, keeps: |_, _| true, has_choices: true, depth: 0 }
    }

    pub fn term(&mut self, node: Node<'t>) -> Term {
        if self.steps == 0 || self.depth >= MAX_DEPTH {
            return Term::Unknown;
        }
        (self.steps, self.depth) = (self.steps - 1, self.depth + 1);
        let term = self.read(unwrapped(node));
        self.depth -= 1;
        term.unwrap_or_default()
    }

    fn read(&mut self, node: Node<'t>) -> Option<Term> {
        Some(match node.kind() {
            _ if is_string(node) => (node.text().len() <= MAX_STRING_BYTES).then(|| self.string(node))?,
            "simple_symbol" | "hash_key_symbol" => Term::text(node.text().trim_start_matches(':')),
            "null" | "undefined" | "none" | "nil" | "null_literal" => Term::NOTHING,
            "concatenated_string" => Term::join(node.children().map(|part| self.term(part))),
            "binary_operator" | "binary_expression" | "binary" | "boolean_operator" => self.operation(node)?,
            "ternary_expression" | "conditional_expression" | "conditional" | "if_expression" => {
                let mut branches = Vec::from_iter(node.children());
                // Python has the condition in the middle.
                let condition = branches.iter().position(|it| it.role() == "condition").unwrap_or(1);
                branches.remove(Some(condition).filter(|&at| at < branches.len())?);
                let missing = (branches.len() < 2).then_some(Term::Unknown);
                Term::either(branches.into_iter().map(|branch| self.term(branch)).chain(missing))
            }
            "block"
            | "else_clause"
            | "arrow_expression_clause"
            | "expression_list"
            | "argument_list"
            | "jsx_expression" => self.term(node.first().filter(|_| node.children().nth(1).is_none())?),
            "unary_expression" if node.has("&") => self.term(node.last()?),
            "composite_literal" => match node.field("type").filter(|it| it.kind() == "qualified_type") {
                Some(class) => {
                    let (of, name) = parts_of_name(class);
                    Named { origin: self.origin(of, name), ..Named::call(name.text(), []) }.into()
                }
                None => self.term(node.field("body")?),
            },
            "macro_invocation" if node.first()?.text() == FORMAT => self.format_macro(node.last()?),
            _ if let Some(call) = CallSite::of(node) => self.call(call).into(),
            _ if is_index(node) => {
                let key = self.term(node.last().filter(|&key| is_string(key))?);
                self.member(node.first()?, Named { name: key.literal()?.into(), ..Named::default() })
            }
            "object" | "dictionary" | "hash" | "array" | "list" | "array_creation_expression" | "literal_value" => {
                Term::Entries(self.entries(entries(node)))
            }
            _ => {
                let (of, name) = parts_of_name(node);
                let named = self.name(of, name)?;
                match of {
                    Some(of) => self.member(of, named),
                    None => self.variable(name, named),
                }
            }
        })
    }

    fn operation(&mut self, node: Node<'t>) -> Option<Term> {
        let (left, right) = (node.first()?, node.last()?);
        Some(match node.tokens().nth(1)?.text() {
            "+" | "." => Term::join([self.term(left), self.term(right)]),
            "||" | "??" | "?:" | "or" => Named::call(FIRST_KNOWN, [self.term(left), self.term(right)]).into(),
            "%" => Named::call(FORMAT, [left].into_iter().chain(one_or_many(right)).map(|it| self.term(it))).into(),
            _ => return None,
        })
    }

    /// Without its receiver. None if the node is no name.
    fn name(&self, of: Option<Node<'t>>, name: Node<'t>) -> Option<Named> {
        is_name(name).then(|| Named {
            expr: self.code.expr(name),
            name: name.text().into(),
            origin: self.origin(of, name),
            ..Named::default()
        })
    }

    pub fn call(&mut self, call: CallSite<'t>) -> Named {
        let mut arguments = self.entries(call.arguments());
        let callee = match (self.name(call.receiver, call.name), call.receiver) {
            (Some(named), Some(receiver)) => Named { of: Some(self.term(receiver)), ..named },
            (Some(named), None) => {
                let binding = self.code.binding(call.name).filter(|it| it.kind != BindingKind::Alias);
                let is_made = |value: &Term| value.named().is_some_and(|it| it.arguments.is_some());
                match binding.and_then(|it| self.value_bound_at(it.at)).filter(is_made) {
                    Some(value) => Named { of: Some(value), name: Name::default(), ..named },
                    None => named,
                }
            }
            // `api[method](url)` gets the name of what it calls as its first argument.
            (None, _) if is_index(call.name) => {
                arguments.splice(..0, call.name.last().map(|key| (Name::default(), self.term(key))));
                Named { of: call.name.first().map(|of| self.term(of)), name: "call".into(), ..Named::default() }
            }
            (None, _) => Named { of: Some(self.term(call.name)), ..Named::default() },
        };
        Named { arguments: Some(arguments), ..callee }
    }

    /// No entry may use up the steps of those that follow it.
    fn entries(&mut self, all: impl Iterator<Item = Labelled<'t>>) -> Vec<Entry> {
        let mut read = Vec::new();
        for entry in all {
            let kind = entry.value.kind();
            let is_spread = kind.contains("splat") || matches!(kind, "spread_element" | "variadic_unpacking");
            let (label, value) = match entry.value.first().filter(|_| is_spread) {
                Some(inner) => (SPREAD, inner),
                None => (entry.label_text().unwrap_or_default(), entry.value),
            };
            if self.steps == 0 {
                read.push((SPREAD.into(), Term::Unknown));
                break;
            }
            if label.len() <= MAX_NAME_BYTES && (label.is_empty() || is_spread || (self.keeps)(label, value)) {
                let reserved = self.steps / 3;
                self.steps -= reserved;
                read.push((label.into(), self.term(value)));
                self.steps += reserved;
            }
        }
        read
    }

    /// A member of a literal map of this file is the value that it has there.
    fn member(&mut self, of: Node<'t>, named: Named) -> Term {
        match self.literal(of, MAX_PATH_PARTS).and_then(|map| entry_in(map, &named.name)) {
            Some(value) if !value.span().encloses(of.span()) => self.term(value),
            _ => Named { of: Some(self.term(of)), ..named }.into(),
        }
    }

    /// The node that a name or a path through literal maps leads to.
    fn literal(&self, node: Node<'t>, steps: usize) -> Option<Node<'t>> {
        match parts_of_name(unwrapped(node)) {
            (Some(of), name) => entry_in(self.literal(of, steps.checked_sub(1)?)?, name.text()),
            (None, name) => self.code.assigned(name),
        }
    }

    fn string(&mut self, string: Node<'t>) -> Term {
        if string.first().is_none() {
            let quotes: &[char] = if string.kind() == "bare_symbol" { &[] } else { &['@', '"', '\'', '`'] };
            return Term::text(string.text().trim_matches(quotes));
        }
        let (mut pieces, mut parts) = (Vec::new(), string.children().peekable());
        while let Some(part) = parts.next() {
            let text = part.text();
            match part.kind() {
                "string_start" | "string_end" | "interpolation_start" | "raw_string_start" | "raw_string_end" => {}
                "escape_sequence" => {
                    pieces.push(Term::text(text.strip_prefix('\\').filter(|it| "\\/'\"".contains(it)).unwrap_or(text)));
                }
                // Kotlin's grammar cuts `$name` into two pieces of text.
                "string_content"
                    if text == "$"
                        && let Some(next) = parts.next_if(starts_with_name) =>
                {
                    let rest = next.text().trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
                    let expr = self.code.facts.uses.reference_at(next.start()).map(|it| it.expr).unwrap_or_default();
                    let name = next.text()[..next.text().len() - rest.len()].into();
                    pieces.extend([self.variable(next, Named { expr, name, ..Named::default() }), Term::text(rest)]);
                }
                kind if kind.ends_with("content") || kind.ends_with("fragment") => pieces.push(Term::text(text)),
                "interpolation" | "template_substitution" => {
                    let inner = part.children().find(|it| it.kind() != "interpolation_brace");
                    pieces.push(inner.map_or(Term::Unknown, |inner| self.term(inner)));
                }
                _ => pieces.push(self.term(part)),
            }
        }
        Term::join(pieces)
    }

    /// The grammar leaves the arguments of a macro as tokens. The last token of each tells what it is.
    fn format_macro(&mut self, list: Node<'t>) -> Term {
        let tokens = Vec::from_iter(list.tokens().skip(1).take(MAX_STEPS).filter(|it| it.kind() != ")"));
        let arguments = tokens.split(|token| token.kind() == ",").filter_map(<[Node]>::last);
        Named::call(FORMAT, arguments.map(|&last| self.term(last))).into()
    }

    /// The path of a name that is imported or that nothing binds, or of a member of such a name.
    fn origin(&self, mut of: Option<Node<'t>>, mut name: Node<'t>) -> Name {
        let mut members = Vec::new();
        while let Some(receiver) = of.filter(|_| members.len() < MAX_PATH_PARTS) {
            members.push(name.text());
            (of, name) = parts_of_name(receiver);
        }
        let root = match self.code.bindings(self.code.expr(name)) {
            _ if !is_name(name) || matches!(name.text(), "this" | "$this" | "self" | "super") => None,
            [] => Some(name.text().into()),
            [.., last] if last.kind == BindingKind::Alias => self.path_of(last.value),
            [first, ..] if members.is_empty() => self.type_of(first.value),
            _ => None,
        };
        let whole = |root: String| members.iter().rev().fold(root, |path, member| path + "." + member);
        root.map(whole).unwrap_or_default().replace('\\', ".").replace(".default", "").into()
    }

    /// The path of the type that a variable is declared to have.
    pub fn type_of(&self, value: ExprId) -> Option<String> {
        let Expr::Instance(class) = self.code.facts.uses.expr(value) else { return None };
        self.path_of(class)
    }

    fn path_of(&self, mut expr: ExprId) -> Option<String> {
        let (uses, mut names) = (&self.code.facts.uses, Vec::new());
        for _ in 0..MAX_PATH_PARTS {
            expr = match (uses.expr(expr), self.code.bindings(expr)) {
                (Expr::Apply { of, .. }, _) => of,
                (Expr::Member { of, name, .. }, _) => {
                    names.push(uses.names.get(name));
                    of
                }
                // `use a::a` does not begin with the name that it binds.
                (Expr::Name { at, .. }, [.., last]) if last.kind == BindingKind::Alias && last.at < at => last.value,
                (Expr::Name { .. }, [first, ..]) if is_variable(first) => return None,
                (Expr::Name { name, .. } | Expr::Module { specifier: name, .. }, _) => {
                    names.push(uses.names.get(name));
                    break;
                }
                (Expr::Global, _) => break,
                _ => return None,
            };
        }
        names.reverse();
        Some(names.join("."))
    }
}

fn is_name(node: Node) -> bool {
    let (text, is_part) = (node.text(), |letter: char| letter.is_alphanumeric() || "_$@#\\!?".contains(letter));
    text.len() <= MAX_NAME_BYTES && text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(is_part)
}

fn starts_with_name(node: &Node) -> bool {
    node.kind() == "string_content" && node.text().starts_with(char::is_alphabetic)
}

fn is_index(node: Node) -> bool {
    matches!(node.kind(), "subscript" | "subscript_expression" | "element_reference" | "index_expression")
}

fn entry_in<'t>(map: Node<'t>, label: &str) -> Option<Node<'t>> {
    entries(map).take(MAX_ENTRIES_SEARCHED).find(|it| it.is(label)).map(|it| it.value)
}

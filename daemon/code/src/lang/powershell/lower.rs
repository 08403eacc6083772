//! The uses in PowerShell: commands, variables, types and their members.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

/// A longer string is prose or data, not the name of something to call.
const MAX_NAME_BYTES: usize = 120;

/// The name of a variable or a function, taken apart: `$script:total`, `${total}`, `global:Get-Total`.
pub struct Scoped<'t> {
    scope: &'t str,
    pub name: &'t str,
    pub at: u32,
}

impl<'t> Scoped<'t> {
    pub fn read(written: &'t str, at: u32) -> Scoped<'t> {
        let whole = written.trim_end_matches('}');
        let bare = whole.trim_start().trim_start_matches(['$', '@', '{']);
        let (scope, name) = bare.split_once(':').unwrap_or(("", bare));
        Scoped { scope, name, at: at + (whole.len() - name.len()) as u32 }
    }

    fn of(node: Node<'t>) -> Scoped<'t> {
        Scoped::read(node.text(), node.start())
    }

    fn is_in(&self, scopes: &[&str]) -> bool {
        scopes.iter().any(|scope| scope.eq_ignore_ascii_case(self.scope))
    }

    fn bind(&self, w: &mut Walker, kind: BindingKind, value: ExprId, from: u32) {
        w.bind_at(w.scope, (self.name, self.at), kind, value, from);
    }
}

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        _ if node.index() == 0 => {
            w.ignore_case();
            w.descend(node)
        }
        "variable" => variable(w, node),
        "command" => command(w, node),
        "generic_token" | "verbatim_string_characters" | "expandable_string_literal" => {
            let name = node.text().trim_matches(['"', '\'']);
            if name.len() <= MAX_NAME_BYTES && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it)) {
                let quotes = node.text().len() - node.text().trim_start_matches(['"', '\'']).len();
                w.text_at(name, node.start() + quotes as u32);
            }
            w.descend(node)
        }
        "assignment_expression" => assignment(w, node),
        "foreach_statement" => {
            node.child("variable")
                .inspect(|&name| Scoped::of(name).bind(w, BindingKind::Variable, UNKNOWN, node.start()));
            w.visit_all(node.children().filter(|part| part.kind() != "variable"));
            UNKNOWN
        }
        "script_parameter" | "class_method_parameter" | "class_property_definition" => declaration(w, node),
        "function_statement" => {
            let function = w.function(|w, header| {
                header.is_variadic = true;
                w.descend(node);
            });
            node.child("function_name").inspect(|&name| Scoped::of(name).bind(w, BindingKind::Function, function, 0));
            UNKNOWN
        }
        "class_statement" | "enum_statement" => {
            let mut names = node.children().filter(|part| part.kind() == "simple_name");
            let name = names.next();
            let supertypes: Vec<_> = names.map(|base| w.name_at(base.text(), base.start(), Usage::Inherit)).collect();
            let class =
                w.class(Outline { name, supertypes: &supertypes, ..Outline::default() }, |w| _ = w.descend(node));
            w.define(name, BindingKind::Class, class)
        }
        "enum_member" => w.define(node.first(), BindingKind::Variable, UNKNOWN),
        "class_method_definition" => {
            let method = w.function(|w, header| {
                for part in node.children() {
                    match part.kind() {
                        "type_literal" => header.returns = Some(w.typed(part)),
                        "class_method_parameter_list" => header.parameters = w.visit_all(part.children()),
                        _ => _ = w.visit(part),
                    }
                }
            });
            w.define(node.child("simple_name"), BindingKind::Function, method)
        }
        "type_name" => node.last().map_or(UNKNOWN, |name| match node.text().contains('.') {
            // The types of a script have no namespace.
            true => UNKNOWN,
            false => w.name_at(name.text(), name.start(), Usage::Type),
        }),
        "cast_expression" => {
            w.visit(node.last());
            w.typed(node.first())
        }
        "member_access" | "invokation_expression" => member(w, node),
        _ if node.tokens().nth(1).is_none() => w.last_value(node),
        "type_literal" | "parenthesized_expression" => w.last_value(node),
        _ => w.descend(node),
    }
}

fn variable(w: &mut Walker, node: Node) -> ExprId {
    let variable = Scoped::of(node);
    match variable.name {
        name if name.eq_ignore_ascii_case("this") => w.this(),
        "" | "_" => UNKNOWN,
        name if variable.is_in(&["script", "global"]) => w.enter(FILE_SCOPE, |w| {
            // In a closure, it also sees what the file assigns further down.
            w.within(ScopeKind::Function(CallSignature::default()), |w| w.name_at(name, variable.at, Usage::Value))
        }),
        name if variable.is_in(&["", "local", "private", "using"]) => w.name_at(name, variable.at, Usage::Value),
        _ => UNKNOWN,
    }
}

/// A parameter or a property, whose last attribute is its type.
fn declaration(w: &mut Walker, node: Node) -> ExprId {
    let (mut value, name) = (UNKNOWN, node.child("variable"));
    for part in node.children().filter(|part| Some(part.index()) != name.map(Node::index)) {
        match part.kind() {
            "type_literal" => value = w.typed(part),
            "attribute_list" => value = part.children().fold(UNKNOWN, |_, attribute| w.typed(attribute)),
            _ => _ = w.visit(part),
        }
    }
    name.inspect(|&name| Scoped::of(name).bind(w, BindingKind::Variable, value, 0));
    value
}

fn assignment(w: &mut Walker, node: Node) -> ExprId {
    let mut value = w.visit(node.field("value"));
    let is_plain = node.child("assignement_operator").is_some_and(|operator| operator.text() == "=");
    let mut pending = Vec::from_iter(node.first());
    while let Some(target) = pending.pop() {
        match target.kind() {
            "variable" => {
                let name = Scoped::of(target);
                let is_own = name.is_in(&["", "local", "private"]) || w.symbol_named_by_offset(name.at).is_some();
                if !is_own || !is_plain {
                    variable(w, target);
                }
                // It may stand in a branch that has not run, so it hides no earlier assignment.
                let kind = BindingKind::Assigned { block_end: node.end(), loop_start: None };
                is_own.then(|| name.bind(w, kind, value, node.end()));
            }
            "cast_expression" => {
                value = w.typed(target.first());
                pending.extend(target.last());
            }
            "array_literal_expression" if target.has(",") => {
                value = UNKNOWN;
                pending.extend(target.children());
            }
            kind if kind.contains("expression") && target.tokens().nth(1).is_none() => pending.extend(target.first()),
            _ => _ = w.visit(target),
        }
    }
    value
}

fn command(w: &mut Walker, node: Node) -> ExprId {
    static SCRIPT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)[\w$.][\w$.:/\\-]*\.ps[md]?1\b").expect("a valid pattern"));
    let (name, operator) = (node.field("command_name"), node.child("command_invokation_operator").map(Node::text));
    let is_loader = |name: Node| ["using", "import-module"].iter().any(|it| it.eq_ignore_ascii_case(name.text()));
    let path = if name.is_some_and(is_loader) { Some(node) } else { name };
    let first_line = path.and_then(|path| Some((path.start(), path.text().lines().next()?)));
    if let Some((start, script)) = first_line.and_then(|(start, line)| Some((start, SCRIPT.find(line)?))) {
        let at = start + script.start() as u32;
        let module = w.module(&script.as_str().replace('\\', "/"), at, Usage::Import);
        // A script that is merely run keeps its names to itself.
        if operator == Some(".") || name.is_some_and(is_loader) {
            w.glob(w.scope, module, at);
        }
    }
    // The grammar takes the name in `& Get-Total` for a path.
    let is_word = |text: &str| !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
    match name.map(|name| name.child("command_name").unwrap_or(name)) {
        Some(name) if name.kind() == "command_name" && name.first().is_none() || is_word(name.text().trim_start()) => {
            let Scoped { name, at, .. } = Scoped::of(name);
            w.name_at(name, at, Usage::Call);
        }
        computed => _ = w.visit(computed),
    }
    w.descend(node.field("command_elements"))
}

fn member(w: &mut Walker, node: Node) -> ExprId {
    let (of, written) = (w.visit(node.first()), node.child("member_name"));
    let callee = match written.and_then(|name| name.child("simple_name")) {
        Some(new) if node.has("::") && new.text().eq_ignore_ascii_case("new") => w.constructor(of, new),
        Some(name) => w.member(of, name),
        None => w.descend(written),
    };
    match node.child("argument_list") {
        Some(list) => w.call(callee, list.children().flat_map(Node::children)),
        None => callee,
    }
}

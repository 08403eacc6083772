//! The uses in CMake. Every argument is text, so it takes the command to tell a variable's name from a target's.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::SymbolKind;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// The value of a variable that folders beside its own can see, as they see an option.
const SHARED: &str = "shared";
/// In these, a bare word is a variable.
const CONDITIONS: [&str; 3] = ["if", "elseif", "while"];
/// In these, every argument is a target or a keyword.
const TARGET_LISTS: [&str; 2] = ["add_dependencies", "target_link_libraries"];

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        _ if node.index() == 0 => {
            w.ignore_case_of_functions_and_types();
            let global = w.namespace("");
            w.set_kind(FILE_SCOPE, global);
            w.descend(node)
        }
        "function_def" | "macro_def" => {
            let mut names = node.first().into_iter().flat_map(arguments);
            let name = names.next();
            let function = w.function(|w, _| {
                names.for_each(|parameter| w.declare(parameter, UNKNOWN, 0));
                // A macro sets the variables of its caller, and only those that `set` finds in a function are local.
                let body = node.child("body");
                if node.kind() == "macro_def" {
                    w.within(ScopeKind::Block, |w| w.descend(body))
                } else {
                    w.descend(body)
                };
            });
            name.inspect(|name| w.bind_at(FILE_SCOPE, (name.text(), name.start()), BindingKind::Function, function, 0));
            UNKNOWN
        }
        "normal_var" | "cache_var" => match node.first() {
            Some(name) if name.first().is_none() => w.name(name),
            computed => w.descend(computed),
        },
        kind if kind.ends_with("_command") => command(w, node),
        _ => w.descend(node),
    }
}

fn arguments(command: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    command.child("argument_list").into_iter().flat_map(Node::children)
}

fn command(w: &mut Walker, node: Node) -> ExprId {
    let Some(name) = node.first() else { return UNKNOWN };
    if node.kind() == "normal_command" {
        w.name_at(name.text(), name.start(), Usage::Call);
    }
    let (command, mut before) = (name.text().to_ascii_lowercase(), "");
    let leaves_scope = command != "set" || arguments(node).any(|it| matches!(it.text(), "PARENT_SCOPE" | "CACHE"));
    let is_in_function = matches!(w.kind_of(w.scope), ScopeKind::Function(_));
    for (argument, place) in arguments(node).zip(0..) {
        let (word, at) = (argument.text(), argument.start());
        let is_word = word.chars().all(|it| it.is_alphanumeric() || "_.:+-".contains(it))
            && !word.starts_with(|it: char| it.is_ascii_digit() || it == '-');
        match (command.as_str(), place) {
            ("include" | "add_subdirectory", 0) => {
                _ = w.module(word.trim_matches('"'), at + u32::from(word.starts_with('"')), Usage::Import)
            }
            _ if let Some(symbol) = w.symbol_named_by(argument) => {
                let kind = if symbol.kind == SymbolKind::Module { BindingKind::Type } else { BindingKind::Variable };
                let value =
                    if leaves_scope && kind == BindingKind::Variable { w.builtin(SHARED, &[]) } else { UNKNOWN };
                w.bind_at(FILE_SCOPE, (word, at), kind, value, 0);
            }
            _ if !is_word => targets_in_expressions(w, argument),
            ("set" | "foreach", 0) if is_in_function && !leaves_scope || command == "foreach" => {
                w.declare(argument, UNKNOWN, node.end());
            }
            (command, _) => match usage_of(command, place, before) {
                Some(usage) => _ = w.name_at(word, at, usage),
                None => w.text_at(word, at),
            },
        }
        w.visit(argument);
        before = word;
    }
    UNKNOWN
}

/// What a bare word is, if its command and the word before it tell. A target counts as a type.
fn usage_of(command: &str, place: usize, before: &str) -> Option<Usage> {
    let takes_target = command.starts_with("target_") || command == "set_target_properties";
    match (command, place) {
        _ if before == "COMMAND" && CONDITIONS.contains(&command) => Some(Usage::Callable),
        _ if matches!(before, "TARGET" | "TARGETS" | "ALIAS") || TARGET_LISTS.contains(&command) => Some(Usage::Type),
        (_, 0) if takes_target => Some(Usage::Type),
        ("get_target_property", 1) => Some(Usage::Type),
        ("set" | "unset" | "mark_as_advanced", 0) | ("list", 1) => Some(Usage::Value),
        _ if before == "LISTS" || CONDITIONS.contains(&command) => Some(Usage::Value),
        _ => None,
    }
}

/// `$<TARGET_FILE:shop>` and its kin, which the grammar leaves as text.
fn targets_in_expressions(w: &mut Walker, argument: Node) {
    static TARGET: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$<TARGET_\w+:([\w.:+-]+)[>,]").expect("a valid pattern"));
    for target in TARGET.captures_iter(argument.text()).filter_map(|found| found.get(1)) {
        w.name_at(target.as_str(), argument.start() + target.start() as u32, Usage::Type);
    }
}

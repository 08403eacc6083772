//! Patterns. The grammar leaves most of them as runs of tokens, so that is what is read.

use super::expecting;
use super::expressions::implicit_receiver;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// A name that a pattern binds, and its value.
pub(super) type Bound<'t> = (Node<'t>, ExprId);

/// Declares what a pattern binds, from an offset on.
pub(super) fn declare(w: &mut Walker, tokens: &[Node], value: ExprId, binds: bool, from: u32) {
    let mut bound = Vec::new();
    read(w, tokens, value, binds, &mut bound);
    bound.into_iter().for_each(|(name, value)| w.declare(name, value, from));
}

/// Matches `value`. With `binds`, as after `let`, a name is a new variable and no value to compare with.
pub(super) fn read<'t>(w: &mut Walker, tokens: &[Node<'t>], value: ExprId, binds: bool, bound: &mut Vec<Bound<'t>>) {
    let start = tokens.iter().position(|token| !matches!(token.kind(), "case" | "value_binding_pattern"));
    let (keywords, mut tokens) = tokens.split_at(start.unwrap_or(tokens.len()));
    let (binds, mut value) = (binds || keywords.iter().any(|it| it.kind() == "value_binding_pattern"), value);
    loop {
        match tokens {
            [rest @ .., mark] if mark.kind() == "?" => tokens = rest,
            [rest @ .., class] if class.kind() == "type_annotation" => (tokens, value) = (rest, w.typed(*class)),
            [rest @ .., word, class] if matches!(word.kind(), "as" | "is") => (tokens, value) = (rest, w.typed(*class)),
            _ => break,
        }
    }
    let (head, list) = tokens.split_at(tokens.iter().position(|token| token.kind() == "(").unwrap_or(tokens.len()));
    let case = match head {
        [] => UNKNOWN,
        [only] if list.is_empty() => {
            match only.kind() {
                "pattern" => read(w, &Vec::from_iter(only.tokens()), value, binds, bound),
                "simple_identifier" if binds || only.role() == "bound_identifier" => bound.push((*only, value)),
                _ => _ = expecting(w, *only, value),
            }
            return;
        }
        [dot, name] if dot.kind() == "." && name.text() == "some" && !list.is_empty() => {
            return read(w, list, value, binds, bound);
        }
        [path @ .., name] => {
            let class = match path.first().filter(|class| class.kind() != ".") {
                Some(&class) => w.visit(class),
                None => implicit_receiver(w, value),
            };
            w.member(class, *name)
        }
    };
    let parts = Vec::from_iter(list.iter().filter(|token| token.kind() == "pattern" || token.is_too_deep()));
    for (&&part, index) in parts.iter().zip(0..=u16::MAX) {
        let is_in_parentheses = case == UNKNOWN && parts.len() == 1;
        let own = if is_in_parentheses { value } else { w.add(Expr::Part { of: value, constructor: case, index }) };
        read(w, &[part], own, binds, bound);
    }
}

//! Routes that a loop registers from a literal list of structs, or from a literal map, in the same file.

use super::shapes::{Registration, method, operand};
use crate::frameworks::common::*;
use crate::syntax::lower::Node;

/// How many names, lists and pointers may stand between a table's type and the struct of its rows.
const MAX_TYPE_STEPS: usize = 6;

/// One registration for each row, if the path comes from a table. Else the registration itself.
pub fn expanded<'t>(code: Code<'t>, registration: Registration<'t>) -> Vec<Registration<'t>> {
    rows(code, &registration).unwrap_or_else(|| vec![registration])
}

fn rows<'t>(code: Code<'t>, registration: &Registration<'t>) -> Option<Vec<Registration<'t>>> {
    let (variable, field) = parts_of_name(registration.path);
    let declared = code.root.leaf_at(code.binding(variable.unwrap_or(field))?.at)?;
    let range = declared.ancestors().nth(1).filter(|it| it.kind() == "range_clause")?;
    let around = registration.call.node.ancestors().take_while(|it| it.start() > range.start());
    let choices =
        Vec::from_iter(around.map(Node::kind).filter(|&kind| matches!(kind, "if_statement" | "expression_case")));
    let source = range.field("right")?;
    let table = code.assigned(source).unwrap_or(source);
    let names = table.field("type").map_or_else(Vec::new, |class| field_names(code, class));
    let row = |entry: Labelled<'t>| {
        let value = operand(entry.value);
        let cells = Vec::from_iter(entries(
            value.field("body").filter(|_| value.kind() == "composite_literal").unwrap_or(value),
        ));
        let cell = |written: Node| {
            let (of, field) = parts_of_name(written);
            let placed = || cells.get(names.iter().position(|&it| it == field.text())?).filter(|it| it.label.is_none());
            of.filter(|of| of.text() == declared.text())?;
            cells.iter().find(|it| it.is(field.text())).or_else(placed).map(|it| it.value)
        };
        let (path, runs) = match variable {
            Some(_) => (cell(registration.path)?, Vec::from_iter(cells.iter().map(|it| it.value))),
            None => (entry.label.map(unwrapped).filter(|_| range.start() == declared.start())?, vec![value]),
        };
        // A loop may choose the call by the row's method. Any other choice may leave the row out.
        let is_chosen = runs.iter().any(|&it| method(code, it) == registration.verb && registration.verb != ANY);
        let methods = registration.methods.iter().map(|&it| cell(it).unwrap_or(it)).collect();
        let runs = runs.into_iter().filter(|&it| !is_string(it)).collect();
        (choices.is_empty() || choices.len() == 1 && is_chosen).then(|| Registration {
            path,
            methods,
            runs,
            row: Some(entry.value),
            ..registration.clone()
        })
    };
    Some(entries(table.field("body")?).filter_map(row).collect())
}

/// The fields of the rows, in their order.
fn field_names<'t>(code: Code<'t>, table: Node<'t>) -> Vec<&'t str> {
    let inner = |class: &Node<'t>| match class.kind() {
        "type_identifier" => code.root.leaf_at(code.binding(*class)?.at)?.ancestors().next()?.field("type"),
        _ => class.last(),
    };
    let list = std::iter::successors(Some(table), inner).take(MAX_TYPE_STEPS + 1);
    let fields = list.filter(|it| it.kind() == "field_declaration_list").take(1).flat_map(Node::children);
    fields.flat_map(|field| field.fields("name")).map(Node::text).collect()
}

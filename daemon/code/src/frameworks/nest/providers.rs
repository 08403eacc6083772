//! The providers of modules, and the parameters and fields that ask for them by a type or a token.

use super::Decorators;
use crate::frameworks::common::*;
use crate::model::uses::{ExprId, UNKNOWN};
use crate::model::wiring::{Injected, Provider, Spelling, Wiring};
use crate::syntax::lower::Node;

pub const PROVIDER: Rule = provider_rule("nest provider");

pub fn read<'t>(code: Code<'t>, decorators: &Decorators<'t>, wiring: &mut Wiring) {
    // Angular writes its providers the same way.
    if code.facts.uses.names.find("@angular/core").is_some() {
        return;
    }
    for node in code.root.descendants() {
        match node.kind() {
            "object" => add_providers(code, node, wiring),
            "method_definition" | "public_field_definition" => add_injected(code, decorators, node, wiring),
            _ => {}
        }
    }
}

fn add_providers<'t>(code: Code<'t>, object: Node<'t>, wiring: &mut Wiring) {
    let plain = entry(object, "providers").into_iter().flat_map(entries).filter(|it| it.value.kind() == "identifier");
    wiring.providers.extend(plain.map(|it| provider_for(code, &PROVIDER, it.value, code.expr(it.value))));
    let Some(asked) = entry(object, "provide") else { return };
    let named = entry(object, "useClass").or(entry(object, "useExisting")).map(|it| code.expr(it));
    let made = entry(object, "useValue").or(entry(object, "useFactory")).map(|it| made_class(code, it));
    let (Some(class), names) = (named.or(made), vec![token(code, asked)]) else { return };
    // A name may be that of a class or of a constant.
    if !is_string(asked) {
        wiring.providers.push(provider_for(code, &PROVIDER, asked, class));
    }
    wiring.providers.push(Provider { rule: PROVIDER.name.into(), class, names, ..Provider::default() });
}

/// The class of `new Mailer()`, or of a function that only returns that.
fn made_class<'t>(code: Code<'t>, value: Node<'t>) -> ExprId {
    let inner = |outer: &Node<'t>| match outer.kind() {
        "arrow_function" => outer.field("body").map(unwrapped),
        "return_statement" => outer.first().map(unwrapped),
        "statement_block" if outer.children().nth(1).is_none() => outer.first(),
        _ => None,
    };
    let made = std::iter::successors(Some(value), inner).last().filter(|it| it.kind() == "new_expression");
    made.and_then(CallSite::of).map_or(UNKNOWN, |call| code.callee(call))
}

fn add_injected<'t>(code: Code<'t>, decorators: &Decorators<'t>, member: Node<'t>, wiring: &mut Wiring) {
    let Some(name) = member.field("name") else { return };
    let class = code.facts.symbol_at(name.start()).and_then(|it| code.facts.symbol(it).parent);
    if member.kind() == "public_field_definition" {
        let asked = asked_by(code, member).filter(|_| member.field("decorator").is_some());
        wiring.injected.extend(asked.map(|asked| Injected { at: name.start(), name: asked }));
    } else if name.text() == "constructor" && class.is_some_and(|it| !decorators.on(it).is_empty()) {
        for parameter in member.inside("parameters") {
            if let Some((name, asked)) = parameter.field("pattern").zip(asked_by(code, parameter)) {
                wiring.injected.extend(injected_parameter(code, member.field("body"), name, &asked));
            }
        }
    }
}

/// The token of `@Inject`, which is empty if the type is asked for. None if another decorator may choose the value.
fn asked_by<'t>(code: Code<'t>, place: Node<'t>) -> Option<Spelling> {
    let mut asked = Spelling::default();
    for decorator in place.fields("decorator").filter_map(CallSite::of_attribute) {
        match (code.imported(code.callee(decorator))?.strip_prefix("@nestjs/common.")?, decorator.argument(0)) {
            // `forwardRef(() => Mailer)` names the type once more.
            ("Inject", Some(given)) if CallSite::of(given).is_some_and(|it| it.is("forwardRef")) => {}
            ("Inject", Some(given)) => asked = token(code, given),
            ("Inject" | "Optional", None) => {}
            _ => return None,
        }
    }
    Some(asked)
}

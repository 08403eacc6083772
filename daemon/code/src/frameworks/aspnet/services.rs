//! The classes that are registered as services: `AddScoped<IClock, Clock>()` and its kin.

use crate::frameworks::common::*;
use crate::model::uses::{ExprId, UNKNOWN};
use crate::model::wiring::{Injected, Provider, Serves, Wiring};
use crate::syntax::lower::Node;

pub const SERVICES: Framework = Framework {
    name: "asp.net services",
    languages: &["csharp"],
    marks: &[
        "AddScoped",
        "AddTransient",
        "AddSingleton",
        "AddKeyed",
        "AddHttpClient<",
        "AddDbContext<",
        "ServiceDescriptor.",
        ".Decorate<",
        "FromKeyedServices",
        ".MapGet(",
        ".MapPost(",
        ".MapPut(",
        ".MapPatch(",
        ".MapDelete(",
    ],
    read,
    rules: &[SERVICE],
    ..Framework::NONE
};

const SERVICE: Rule = provider_rule("asp.net service");

fn read(code: Code, wiring: &mut Wiring) {
    wiring.injected.extend(code.calls().flat_map(parameters_of_endpoint));
    if !["ServiceCollection", "Services", "services."].iter().any(|it| code.root.text().contains(it)) {
        return;
    }
    wiring.providers.extend(code.calls().filter_map(|call| provider(code, call)));
    for (attribute, _) in code.attributes().filter(|(it, _)| it.is("FromKeyedServices")) {
        let mut around = attribute.node.ancestors();
        let (Some(name), Some(key)) = (around.nth(1).and_then(|it| it.field("name")), attribute.argument(0)) else {
            continue;
        };
        let body = around.nth(1).and_then(|function| function.field("body"));
        wiring.injected.extend(injected_parameter(code, body, name, &token(code, key)));
    }
}

/// The container fills the plain parameters of the lambda in `app.MapGet("/", (IClock clock) => ..)`.
fn parameters_of_endpoint(call: CallSite) -> Vec<Injected> {
    let verb = call.name.text().strip_prefix("Map");
    let is_endpoint = verb.is_some_and(|verb| METHODS.iter().any(|it| it.eq_ignore_ascii_case(verb)));
    let lambda = call.unlabelled().last().filter(|it| is_endpoint && it.kind() == "lambda_expression");
    let plain =
        lambda.into_iter().flat_map(|it| it.inside("parameters")).filter(|it| it.child("attribute_list").is_none());
    plain.filter_map(|it| Some(Injected { at: it.field("name")?.start(), ..Injected::default() })).collect()
}

fn type_arguments(call: CallSite) -> Vec<Node> {
    let list = call.name.ancestors().next().and_then(|name| name.child("type_argument_list"));
    list.into_iter().flat_map(Node::children).collect()
}

fn provider(code: Code, call: CallSite) -> Option<Provider> {
    let is_descriptor = call.receiver?.text() == "ServiceDescriptor";
    let name = call.name.text().trim_start_matches("Try");
    let name = if is_descriptor || name == "Decorate" { name } else { name.strip_prefix("Add")? };
    let (lifetime, is_keyed) = name.strip_prefix("Keyed").map_or((name, false), |rest| (rest, true));
    let (mut types, mut values) = (type_arguments(call), Vec::new());
    for argument in call.unlabelled() {
        match argument.field("type").filter(|_| argument.kind() == "typeof_expression") {
            Some(class) => types.push(class),
            None => values.push(argument),
        }
    }
    let class = match (lifetime, &types[..]) {
        ("Scoped" | "Transient" | "Singleton" | "HttpClient" | "DbContext" | "Decorate", [_, class]) => {
            code.expr(*class)
        }
        ("Scoped" | "Transient" | "Singleton", [own]) => {
            values.get(usize::from(is_keyed)).map_or_else(|| code.expr(*own), |&given| made_by(code, given))
        }
        _ => return None,
    };
    let provider = Provider { fills_unmarked: true, ..provider_for(code, &SERVICE, types[0], class) };
    Some(match is_keyed {
        true => {
            Provider { serves: Serves::Name, key: "".into(), names: vec![token(code, *values.first()?)], ..provider }
        }
        false => provider,
    })
}

/// The class of `new Clock()`, `_ => new Clock()` and `all => all.GetRequiredService<Clock>()`.
fn made_by(code: Code, given: Node) -> ExprId {
    let result = given.field("body").filter(|_| given.kind() == "lambda_expression").unwrap_or(given);
    let mut returns = result.descendants().filter(|it| it.kind() == "return_statement");
    let result = match (returns.next(), returns.next()) {
        (Some(only), None) => only.first().unwrap_or(only),
        _ => result,
    };
    match CallSite::of(unwrapped(result)) {
        Some(call) if call.node.kind() == "object_creation_expression" => code.callee(call),
        Some(call) if call.is("GetRequiredService") || call.is("GetService") => {
            type_arguments(call).first().map_or(UNKNOWN, |&class| code.expr(class))
        }
        _ => UNKNOWN,
    }
}

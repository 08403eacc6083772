//! Which classes are beans, and which fields and parameters get one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::annotations::Annotation;
use crate::frameworks::common::*;
use crate::model::uses::UNKNOWN;
use crate::model::wiring::{Injected, Provider, Serves, Spelling, Wiring};
use crate::model::{SymbolIndex, SymbolKind, Words};
use crate::syntax::lower::Node;

pub const BEAN: Rule = provider_rule("spring bean");

#[rustfmt::skip]
pub const COMPONENTS: Words = &[
    "Component", "Service", "Repository", "Controller", "RestController", "Configuration", "SpringBootApplication",
    "ControllerAdvice", "RestControllerAdvice", "TestConfiguration", "TestComponent", "AutoConfiguration", "Named",
];
const FILLING: Words = &["Autowired", "Inject", "Resource"];
const QUALIFIERS: Words = &["Qualifier", "Named", "Resource"];

pub fn read(code: Code, all: &[Annotation], wiring: &mut Wiring) {
    // The fields of a test that Mockito fills are no beans, and may stand in for those of the other fields.
    let has_mocks = ["MockBean", "MockitoBean", "MockkBean"].iter().any(|it| code.facts.uses.names.find(it).is_some());
    let mut qualifiers = FxHashMap::<u32, Spelling>::default();
    for annotation in all.iter().filter(|it| QUALIFIERS.contains(&it.name)) {
        let Some((name, item)) = annotated_name(annotation.node).zip(annotation.items(&["value", "name"]).next())
        else {
            continue;
        };
        qualifiers.insert(name.start(), item.spelling.clone());
    }
    let (mut components, mut filled) = (FxHashSet::default(), FxHashSet::default());
    let own = Vec::from_iter(all.iter().filter(|it| it.is_on_symbol));
    for on_one in own.chunk_by(|a, b| a.symbol == b.symbol) {
        let (index, has) = (on_one[0].symbol, |names: Words| on_one.iter().any(|it| names.contains(&it.name)));
        let symbol = code.facts.symbol(index);
        if symbol.kind == SymbolKind::Class && has(COMPONENTS) {
            components.insert(index);
            wiring.providers.extend(component(code, index).map(|it| named(it, &bean_name(&symbol.name), on_one)));
        } else if symbol.kind.is_callable() && has(&["Bean"]) {
            filled.insert(index);
            wiring.providers.extend(factory(code, index).map(|it| named(it, &symbol.name, on_one)));
        } else if has(FILLING) {
            filled.insert(index);
        }
    }
    let asked = |at: u32| qualifiers.get(&at).cloned().unwrap_or_default();
    for (symbol, index) in code.facts.symbols.iter().zip(0..).filter(|_| !has_mocks) {
        let (at, is_filled) = (symbol.name_span.start, filled.contains(&index));
        let is_in_component = symbol.parent.is_some_and(|parent| components.contains(&parent));
        let Some(declaration) = code.root.leaf_at(at).and_then(|it| it.ancestors().next()) else { continue };
        if symbol.kind.is_value() && (is_filled || is_in_component && is_left_to_constructor(code, declaration)) {
            wiring.injected.push(Injected { at, name: asked(at) });
        } else if is_filled && symbol.kind.is_callable() || is_in_component && symbol.kind == SymbolKind::Constructor {
            let list = declaration.field("parameters").or(declaration.child("function_value_parameters"));
            let names =
                list.into_iter().flat_map(Node::children).filter_map(|it| it.field("name").or(it.child("identifier")));
            for name in names {
                wiring.injected.extend(injected_parameter(code, declaration.field("body"), name, &asked(name.start())));
            }
        }
    }
}

/// The name of the field or parameter that an annotation stands on.
fn annotated_name(annotation: Node) -> Option<Node> {
    let (modifiers, declaration) = (annotation.ancestors().next()?, annotation.ancestors().nth(1)?);
    match declaration.kind() {
        "field_declaration" => declaration.field("declarator")?.field("name"),
        "formal_parameter" => declaration.field("name"),
        "class_parameter" => declaration.child("identifier"),
        "property_declaration" => declaration.child("variable_declaration")?.child("identifier"),
        "function_value_parameters" => {
            declaration.children().find(|it| it.index() > modifiers.index())?.child("identifier")
        }
        _ => None,
    }
}

/// Whether only a constructor that is not written out can set a field: Kotlin's primary one, a record's, or Lombok's.
fn is_left_to_constructor(code: Code, declaration: Node) -> bool {
    let is_generated =
        ["RequiredArgsConstructor", "AllArgsConstructor"].iter().any(|it| code.facts.uses.names.find(it).is_some());
    matches!(declaration.kind(), "class_parameter" | "formal_parameter")
        || is_generated && declaration.kind() == "variable_declarator" && declaration.field("value").is_none()
}

fn component(code: Code, index: SymbolIndex) -> Option<Provider> {
    let (symbol, uses) = (code.facts.symbol(index), &code.facts.uses);
    let modifiers = code.root.leaf_at(symbol.name_span.start)?.ancestors().next()?.child("modifiers")?;
    let class = uses.bindings_of(&symbol.name).iter().find(|it| it.symbol == Some(index))?.value;
    let is_abstract = modifiers.tokens().any(|it| it.text() == "abstract");
    (!is_abstract).then(|| Provider {
        class,
        serves: Serves::Ancestors(class),
        key: symbol.name.clone(),
        ..Provider::default()
    })
}

/// The class of a `@Bean` method is known if all that it returns is an object that it makes.
fn factory(code: Code, index: SymbolIndex) -> Option<Provider> {
    let function = code.root.leaf_at(code.facts.symbol(index).name_span.start)?.ancestors().next()?;
    let body = function.field("body").or(function.child("function_body"))?;
    let returns = body.descendants().filter(|it| matches!(it.kind(), "return_statement" | "return_expression"));
    let results = returns.chain(Some(body).filter(|it| it.has("="))).filter_map(Node::last);
    let made = |result: Node<'_>| {
        let call = CallSite::of(code.assigned(result).unwrap_or(result)).filter(|it| !it.node.has("class_body"))?;
        call.name.text().starts_with(char::is_uppercase).then(|| (call.name.text().to_owned(), code.callee(call)))
    };
    let mut made = Vec::from_iter(results.map(made));
    made.dedup_by(|a, b| a.as_ref().map(|it| &it.0) == b.as_ref().map(|it| &it.0));
    let (key, class, served) = match &made[..] {
        [Some((name, class))] => (name.as_str(), *class, *class),
        _ => {
            let declared =
                function.field("type").or_else(|| function.children().filter(|it| it.kind() == "user_type").last())?;
            (parts_of_name(declared).1.text(), UNKNOWN, code.expr(declared))
        }
    };
    Some(Provider { class, serves: Serves::Ancestors(served), key: key.into(), ..Provider::default() })
}

fn named(provider: Provider, default: &str, on_it: &[&Annotation]) -> Provider {
    let given = |names: Words| {
        let items = on_it.iter().filter(|it| names.contains(&it.name)).flat_map(|it| it.items(&["value", "name"]));
        Vec::from_iter(items.map(|it| it.spelling.clone()))
    };
    let mut names = [given(COMPONENTS), given(&["Bean"])].concat();
    names.extend(names.is_empty().then(|| Spelling::of(default)));
    names.extend(given(&["Qualifier"]));
    // Under another profile, another bean is chosen.
    let is_conditional = on_it.iter().any(|it| it.name == "Profile" || it.name.starts_with("Conditional"));
    let is_primary = on_it.iter().any(|it| it.name == "Primary");
    let class = if is_primary && is_conditional { UNKNOWN } else { provider.class };
    Provider { rule: BEAN.name.into(), class, names, is_primary, ..provider }
}

/// `MailSender` is `mailSender`, and `SMSSender` stays as it is.
pub fn bean_name(class: &str) -> String {
    let mut letters = class.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), second) if !second.is_some_and(char::is_uppercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => class.to_owned(),
    }
}

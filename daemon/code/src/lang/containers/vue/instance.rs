//! What Vue makes of a component's script: the object whose members the template has, and the values of its refs.

use rustc_hash::FxHashMap;

use super::super::component::{TEMPLATE_MARK, pascal_case};
use super::super::values::{LibraryCall, add, bind, list, object, result_of};
use crate::model::Words;
use crate::model::uses::*;
use crate::syntax::regions::add_names;

const REFS: Words = &["ref", "shallowRef", "computed", "defineModel"];
const REF_MEMBER: &str = "value";
/// The options that are objects whose members a template has, and those that are functions which return one.
const TABLES: Words = &["props", "methods", "computed", "components", "filters"];
const MAKERS: Words = &["setup", "data", "asyncData"];

/// Gives the template's mark the object for its value. `has_setup` says whether the file has a `<script setup>`.
pub(super) fn complete(uses: &mut Uses, source: &str, has_setup: bool) {
    let Some(&mark) = uses.bindings_of(TEMPLATE_MARK).first() else { return };
    read_refs(uses, mark.scope, source.len() as u32);
    let exported = uses.bindings_named(DEFAULT_EXPORT, FILE_SCOPE).first().map_or(UNKNOWN, |export| export.value);
    let instance = match options_in(uses, exported) {
        _ if has_setup => read_props(uses),
        Some(options) => {
            // Such a template sees nothing else of the script.
            uses.scopes[mark.scope as usize].parent = None;
            respell_tags(uses, options, source);
            read_options(uses, options)
        }
        None if is_class(uses, exported) => add(uses, Expr::Instance(exported)),
        None => UNKNOWN,
    };
    uses.bindings.iter_mut().filter(|binding| binding.name == mark.name).for_each(|binding| binding.value = instance);
}

/// A script finds what a ref holds in its `value`, and the template under the name of the ref itself.
fn read_refs(uses: &mut Uses, template: ScopeId, nowhere: u32) {
    let (calls, mut held_by, mut bindings) = (LibraryCall::all(uses, REFS), FxHashMap::default(), Vec::new());
    add_names(uses, (!calls.is_empty()).then_some(REF_MEMBER));
    let Some(name) = uses.names.find(REF_MEMBER) else { return };
    for call in calls {
        let held = match (call.function, call.type_argument, call.argument) {
            ("computed", None, Some(getter)) => result_of(getter),
            ("defineModel", None, _) => Expr::Unknown,
            _ => call.held(uses),
        };
        let (value, (holder, scope)) = (add(uses, held), object(uses, &[]));
        bindings.push(Binding { name, scope, at: nowhere, kind: BindingKind::Variable, value, from: 0, symbol: None });
        uses.exprs[call.expr as usize] = holder;
        held_by.insert(call.expr, value);
    }
    let script = uses.scope(template).parent;
    let variables = uses.bindings.iter().filter(|it| Some(it.scope) == script && it.kind == BindingKind::Variable);
    bindings
        .extend(variables.filter_map(|it| Some(Binding { scope: template, value: *held_by.get(&it.value)?, ..*it })));
    bind(uses, bindings);
}

fn read_props(uses: &mut Uses) -> ExprId {
    let mut props = UNKNOWN;
    for call in LibraryCall::all(uses, &["defineProps", "withDefaults"]) {
        uses.exprs[call.expr as usize] = match (call.function, call.type_argument, call.argument) {
            ("defineProps", Some(declared), _) => {
                props = call.expr;
                Expr::Instance(declared)
            }
            ("withDefaults", _, Some(inner)) => Expr::Union(list(uses, &[inner])),
            _ => continue,
        };
    }
    props
}

/// The inside of an object literal.
fn literal(uses: &Uses, value: ExprId) -> Option<ScopeId> {
    let Expr::Instance(class) = uses.expr(value) else { return None };
    if let Expr::Scope(scope) = uses.expr(class) { Some(scope) } else { None }
}

/// The literal in `export default { .. }` or `export default defineComponent({ .. })`.
fn options_in(uses: &Uses, exported: ExprId) -> Option<ScopeId> {
    match uses.expr(exported) {
        Expr::Call { arguments, .. } => literal(uses, *uses.list(arguments).first()?),
        _ => literal(uses, exported),
    }
}

fn is_class(uses: &Uses, exported: ExprId) -> bool {
    let is_named = |name| uses.bindings_of(name).iter().any(|it| it.kind == BindingKind::Class && it.symbol != Some(0));
    uses.last_name(exported).is_some_and(is_named)
        || matches!(uses.expr(exported), Expr::Scope(it) if matches!(uses.scope(it).kind, ScopeKind::Type { .. }))
}

fn option(uses: &Uses, options: ScopeId, name: &str) -> Option<ExprId> {
    Some(uses.bindings_named(name, options).last()?.value)
}

/// Makes the object, which is also the `this` of all functions among the options.
fn read_options(uses: &mut Uses, options: ScopeId) -> ExprId {
    let mut parts = Vec::from_iter(TABLES.iter().filter_map(|name| option(uses, options, name)));
    let tables = parts.iter().copied().chain(option(uses, options, "watch"));
    let owners = Vec::from_iter(tables.filter_map(|table| literal(uses, table)).chain([options]));
    for name in MAKERS {
        if let Some(function) = option(uses, options, name) {
            parts.push(add(uses, result_of(function)));
        }
    }
    let (instance, _) = object(uses, &parts);
    let is_own = |expr: &&mut Expr| matches!(**expr, Expr::This(owner) if owners.contains(&owner));
    uses.exprs.iter_mut().filter(is_own).for_each(|this| *this = instance);
    add(uses, instance)
}

/// Gives each tag the name under which the options register its component, be that `cartRow` or `"cart-row"`.
fn respell_tags(uses: &mut Uses, options: ScopeId, source: &str) {
    let Some(table) = option(uses, options, "components").and_then(|table| literal(uses, table)) else { return };
    let keys = uses.bindings.iter().filter(|binding| binding.scope == table);
    let keys = FxHashMap::from_iter(keys.map(|key| (pascal_case(uses.names.get(key.name)), key.name)));
    for expr in &mut uses.exprs {
        if let Expr::Name { name, at, usage: Usage::Call, .. } = expr
            && source.as_bytes()[..*at as usize].ends_with(b"<")
            && let Some(&key) = keys.get(&pascal_case(uses.names.get(*name)))
            && source.is_char_boundary(*at as usize + uses.names.get(key).len())
        {
            *name = key;
        }
    }
}

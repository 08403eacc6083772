//! What a view of Rails has without naming its source: the helpers, and the instance variables of its controller.

use std::rc::Rc;

use super::classes::{self, Member, Side, home_of};
use super::lower::camel_case;
use super::{methods, namesakes};
use crate::model::uses::*;
use crate::resolve::{Meaning, Resolver, Substitution, Unit, Value};

/// The folder `app` of a view, and the view's folder below `views`.
fn place(view: &Unit) -> Option<(&str, &str)> {
    let (app, rest) = view.file.path.as_str().split_once("/views/")?;
    (app == "app" || app.ends_with("/app")).then(|| (app, rest.rsplit_once('/').map_or("", |(folder, _)| folder)))
}

/// Any view may render a partial, and give it variables.
fn is_partial(view: &Unit) -> bool {
    view.file.path.file_name().starts_with('_')
}

fn is_in_class(view: &Unit, scope: ScopeId) -> bool {
    classes::class_around(view.uses(), scope).0 != FILE_SCOPE
}

/// The only helper of the application that has the name of a call without a receiver.
pub(super) fn helper(resolver: &mut Resolver, view: &Unit, call: ExprId) -> Option<Meaning> {
    let (Expr::Name { name, scope, .. }, (app, _)) = (view.uses().expr(call), place(view)?) else { return None };
    if is_in_class(view, scope) || is_partial(view) && view.arguments_of(call).is_none_or(<[_]>::is_empty) {
        return None;
    }
    let (name, folder) = (view.uses().names.get(name), format!("{app}/helpers/"));
    let is_helper = |(unit, binding): &Member| {
        let is_mixin = |scope| matches!(unit.uses().scope(scope).kind, ScopeKind::Type { is_interface: true, .. });
        unit.file.path.as_str().starts_with(&folder)
            && home_of(unit.uses(), binding).is_some_and(|(home, side)| side == Side::Objects && is_mixin(home))
    };
    let mut helpers = namesakes::bindings(resolver, name).into_iter().filter(is_helper);
    let only = helpers.next().filter(|_| helpers.next().is_none())?;
    Some(methods::method(resolver, &only, &Substitution { receiver: Some(Value::Unknown), generics: Vec::new() }))
}

/// An instance variable as the controller or mailer of the view's folder has it. Another may render the view too.
pub(super) fn variable(resolver: &mut Resolver, view: &Unit, name: &str, receiver: &Value) -> Option<Meaning> {
    let (_, folder) = place(view).filter(|_| !is_partial(view) && receiver.classes().eq([view.scope(FILE_SCOPE)]))?;
    let path = camel_case(folder).replace("::", ".");
    let path = if path.ends_with("Mailer") { path } else { format!("{path}Controller") };
    let controller = Value::Object(*classes::class(resolver, &path).fragments.first()?, Rc::default());
    let mut meaning = methods::instance_variable(resolver, view, name, &controller);
    meaning.add(Meaning::unknown());
    Some(meaning)
}

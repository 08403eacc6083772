//! The functions of libraries that `prelude.kt` describes. They are resolved like ours, but have no symbols.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::library::LIBRARY;
use super::{LANGUAGES, SEMANTICS};
use crate::model::uses::{Binding, ScopeKind};
use crate::model::{FileFacts, RelPath, Role, Text};
use crate::resolve::{Resolver, SourceFile, Unit, Value};
use crate::syntax;

/// No file of a workspace is Kotlin by such a name.
const PATH: &str = "kotlin-prelude";
/// Its names need no import.
const DEFAULT_PACKAGE: &str = "kotlin";

struct Prelude {
    facts: Arc<FileFacts>,
    by_name: FxHashMap<String, Vec<Binding>>,
}

static PRELUDE: LazyLock<Prelude> = LazyLock::new(|| {
    let facts = syntax::facts(Some(&LANGUAGES[0].syntax), &Text::new(include_str!("prelude.kt")));
    let mut by_name = FxHashMap::<String, Vec<Binding>>::default();
    for binding in facts.uses.bindings.iter().filter(|it| it.symbol.is_some()) {
        if matches!(facts.uses.scope(binding.scope).kind, ScopeKind::Type { .. }) {
            for name in words(facts.uses.names.get(binding.name)) {
                by_name.entry(name.to_owned()).or_default().push(*binding);
            }
        }
    }
    Prelude { facts: facts.into(), by_name }
});

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.trim_matches('`').split(' ')
}

pub fn has(name: &str) -> bool {
    PRELUDE.by_name.contains_key(name)
}

pub fn is_prelude(unit: &Unit) -> bool {
    unit.file.path.as_str() == PATH
}

pub fn load(resolver: &mut Resolver) -> Rc<Unit> {
    let path = RelPath::parse(PATH).expect("a valid path");
    resolver.load_with(&SourceFile { path, role: Role::Source, rules: &SEMANTICS }, || PRELUDE.facts.clone())
}

pub fn bindings(name: &str) -> &'static [Binding] {
    PRELUDE.by_name.get(name).map_or(&[], Vec::as_slice)
}

/// Whether a binding belongs to a package that `import` lies in or, without one, to those that need none.
pub fn comes_with(binding: &Binding, import: Option<&str>) -> bool {
    let uses = &PRELUDE.facts.uses;
    let ScopeKind::Type { name, .. } = uses.scope(binding.scope).kind else { return false };
    words(uses.names.get(name)).any(|package| match import {
        Some(import) => import.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')),
        None => package == DEFAULT_PACKAGE,
    })
}

/// A type that the prelude names without importing it.
pub fn class(name: &str) -> Value {
    match LIBRARY.known.iter().find(|known| known.names.contains(&name)).map(|known| known.packages[0]) {
        None | Some("") => Value::foreign(name),
        Some(package) => Value::Namespace([format!("{package}.{name}").into()].into()),
    }
}

#[test]
fn the_prelude_has_no_syntax_error() {
    assert_eq!(PRELUDE.facts.parse, crate::model::Parse::Complete);
}

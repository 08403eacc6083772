//! Which library a name comes from.

use crate::frameworks::common::{CallSite, Code};
use crate::model::uses::{Expr, ExprId, Reference, ScopeKind, Uses};
use crate::model::{FileFacts, Span, Symbol, Words};
use crate::resolve::{Resolver, ScopeRef, Unit, Value};

/// Some classes of some packages.
pub struct Classes {
    pub packages: Words,
    pub names: Words,
}

impl Classes {
    /// Whether a class is one of these or derives from one. The workspace may be the package itself.
    pub fn include(&self, resolver: &mut Resolver, class: &Value) -> bool {
        let is_ours = |resolver: &Resolver, own: ScopeRef| {
            self.names.contains(&resolver.name_of(own).as_str())
                && resolver.unit(own.unit).file.path.folder().split('/').any(|it| self.packages.contains(&it))
        };
        own_ancestors(resolver, class).into_iter().any(|own| is_ours(resolver, own))
            || library_bases(resolver, class)
                .iter()
                .any(|it| is_in(it, self.packages) && self.names.contains(&last_name(it)))
    }
}

/// Whether a dotted path is one of some packages, or lies in one.
pub fn is_in(path: &str, packages: &[&str]) -> bool {
    packages.iter().any(|it| path.strip_prefix(it).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
}

pub fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// The modules that a file imports.
pub fn imported_modules(uses: &Uses) -> impl Iterator<Item = &str> {
    uses.exprs.iter().filter_map(|expr| match *expr {
        Expr::Module { specifier, .. } => Some(uses.names.get(specifier)),
        _ => None,
    })
}

pub fn imports(uses: &Uses, packages: Words) -> bool {
    imported_modules(uses).any(|module| is_in(module, packages))
}

/// The library's own name for what is called, if the file imports that from one of some packages.
pub fn imported_name(code: Code, call: CallSite, packages: Words) -> Option<String> {
    let uses = &code.facts.uses;
    if let Some(path) = code.imported(code.callee(call)) {
        return is_in(&path, packages).then(|| last_name(&path).to_owned());
    }
    let is_of_package = |module: ExprId| code.imported(module).is_some_and(|path| is_in(&path, packages));
    let is_unbound = call.receiver.is_none() && uses.bindings_of(call.name.text()).is_empty();
    (is_unbound && uses.globs.iter().any(|glob| is_of_package(glob.module))).then(|| call.name.text().to_owned())
}

/// A class and its ancestors, as far as they are ours.
pub fn own_ancestors(resolver: &mut Resolver, class: &Value) -> Vec<ScopeRef> {
    let own = class.parts().iter().filter(|part| matches!(part, Value::Type(_))).flat_map(Value::classes);
    own.flat_map(|own| Vec::from_iter(resolver.ancestors(own).iter().flat_map(Value::classes))).collect()
}

/// The dotted paths of the libraries' classes that a class is or derives from. Empty for a base that is not known.
pub fn library_bases(resolver: &mut Resolver, class: &Value) -> Vec<String> {
    let mut bases = vec![class.clone()];
    for own in own_ancestors(resolver, class) {
        let (unit, ScopeKind::Type { supertypes, .. }) = (resolver.unit(own.unit), resolver.kind_of(own)) else {
            continue;
        };
        bases.extend(
            unit.uses().list(supertypes).iter().map(|&base| class_value(resolver, &unit, unit.uses().head(base))),
        );
    }
    let foreign = bases.iter().flat_map(Value::parts).filter(|base| !matches!(base, Value::Type(_)));
    foreign.map(|base| base.library_path().unwrap_or_default()).collect()
}

/// The value of a class's name. One that nothing binds is taken from the library of which the file imports everything.
pub fn class_value(resolver: &mut Resolver, unit: &Unit, class: ExprId) -> Value {
    let value = resolver.value(unit, class);
    let Value::Foreign(name, owner) = &value else { return value };
    let globs = unit.uses().globs.iter().filter(|_| **owner == Value::Nothing && name.starts_with(char::is_uppercase));
    let library = globs.map(|glob| resolver.value(unit, glob.module)).find(|it| matches!(it, Value::Foreign(..)));
    library.map_or(value.clone(), |library| Value::Foreign(name.clone(), library.into()))
}

/// The names, and the strings that are names, in the decorators of a symbol.
pub fn decorator_names<'f>(facts: &'f FileFacts, symbol: &Symbol) -> impl Iterator<Item = &'f str> + use<'f> {
    let span = Span { start: symbol.signature.start.min(symbol.name_span.start), end: symbol.name_span.start };
    facts.uses.references_in(span).map(|it: Reference| facts.uses.names.get(it.name))
}

/// The strings in a range that are names, such as `"GET"`.
pub fn quoted_names(uses: &Uses, span: Span) -> impl Iterator<Item = &str> {
    let quoted = uses.references_in(span).filter(|it| matches!(uses.expr(it.expr), Expr::Text { .. }));
    quoted.map(|it| uses.names.get(it.name))
}

/// Whether a file is Python's, for what is asked of the symbols of all languages.
pub fn is_python(unit: &Unit) -> bool {
    unit.file.path.extension() == Some("py")
}

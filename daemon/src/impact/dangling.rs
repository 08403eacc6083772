//! Finds the uses of a name that was deleted, renamed or moved. After `Cart.total` is renamed, `cart.total()` resolves
//! to nothing, or to a base class's method, so the graph has no edge from it to the subject.
//!
//! Such a use is `scoped` if its look-up passes through the old module, package or type. Any other use of the name that
//! resolves to nothing is a lead.

use rustc_hash::FxHashSet;

use super::relatives::{is_near, lineage, owners, places};
use super::subject::{FormerKind, FormerSubject};
use crate::graph::{module_at, resolve_at};
use crate::lang::module_name;
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, NameId, Reference, ScopeId, ScopeKind, Uses};
use crate::model::{EdgeKind, Evidence, Span, SymbolKind};
use crate::resolve::library::behind_pointers;
use crate::resolve::{Exports, Lookup, Packages, ScopeRef, Unit, UnitId, Value, Want};
use crate::symbols::{Resolver, definitions_named};
use crate::workspace::{Definition, File, Snapshot};

/// How many imports and modules one look-up may pass through.
const MAX_STEPS: usize = 200;

#[derive(Clone)]
pub(super) struct Dangling {
    pub file: File,
    pub span: Span,
    pub kind: EdgeKind,
    pub evidence: Evidence,
    /// What the use resolves to now, such as the method of a base class.
    pub now: Option<Definition>,
}

pub(super) fn uses_of_former(snapshot: &Snapshot, former: &FormerSubject) -> Vec<Dangling> {
    if former.symbol().is_some_and(|symbol| symbol.kind == SymbolKind::Impl) {
        // It had the name of its type, which is still there.
        return Vec::new();
    }
    let (name, mut resolver) = (former.name(), Resolver::new(snapshot));
    let lead = Evidence::Name { candidates: snapshot.files_defining(name).len() as u32 + 1 };
    let namesakes = snapshot.file(former.path.as_str()).map(|file| definitions_named(snapshot, file, name));
    let is_twin = |it: &Definition| !it.symbol().is_declaration && Some(it.qualified_name()) == former.qualified_name();
    let has_twin = former.symbol().is_some() && namesakes.iter().flatten().any(is_twin);
    let owners = owners(&mut resolver, former);
    let mut search = Search { resolver, former, name, lead, has_twin, owners, visited: FxHashSet::default() };
    let mut found = Vec::new();
    for file in snapshot
        .files_mentioning(&former.language.family().key(name))
        .into_iter()
        .take_while(|_| !snapshot.is_cancelled())
    {
        if file.language.is_none_or(|language| language.family() != former.language.family()) {
            continue;
        }
        let unit = search.resolver.load(&file);
        found.extend(unit.uses().references().filter_map(|reference| {
            let (evidence, now) = search.judge(&unit, reference)?;
            let (span, evidence) = (unit.uses().span_of(reference), snapshot.tied(evidence, &file.path, &former.path));
            Some(Dangling { file: file.clone(), span, kind: reference.kind, evidence, now })
        }));
    }
    found
}

/// The search for one former name.
struct Search<'a> {
    resolver: Resolver<'a>,
    former: &'a FormerSubject,
    name: &'a str,
    lead: Evidence,
    /// Whether another definition of the name remains, such as an overload, so that any use may mean that one.
    has_twin: bool,
    owners: Vec<ScopeRef>,
    /// The expressions that the look-up of one use has passed through. Imports can lead in a circle.
    visited: FxHashSet<(UnitId, ExprId)>,
}

impl Search<'_> {
    fn judge(&mut self, unit: &Unit, reference: Reference) -> Option<(Evidence, Option<Definition>)> {
        let (snapshot, uses) = (self.resolver.snapshot, unit.uses());
        let spelling = uses.names.get(reference.name);
        if self.former.gone == FormerKind::File {
            let is_broken = reference.kind == EdgeKind::Import
                && self.is_old_module(spelling)
                && module_at(snapshot, &self.resolver.file_of(unit), reference.at).is_empty()
                && resolve_at(snapshot, &self.resolver.file_of(unit), reference.at).iter().all(|(_, it)| it.is_lead());
            return is_broken.then_some((self.lead, None));
        }
        let has_type_arguments = || {
            let (text, end) = (snapshot.text(&self.resolver.file_of(unit)), uses.span_of(reference).end as usize);
            text.is_ok_and(|text| text.as_str().as_bytes().get(end) == Some(&b'<'))
        };
        if self.former.is_plain_type && spelling == self.name && has_type_arguments() {
            return None;
        }
        self.visited.clear();
        let is_sure = !self.has_twin && self.meant_it(unit, reference.expr);
        if !is_sure && (spelling != self.name || !self.may_have_meant_it(unit, reference.expr)) {
            return None;
        }
        if matches!(uses.expr(reference.expr), Expr::Text { .. }) {
            return Some((Evidence::Text, None));
        }
        let meaning = self.resolver.resolve(unit, reference.expr);
        let targets = meaning.symbols().map(|symbol| self.resolver.definition(symbol));
        match targets.min_by_key(|target| target.symbol().is_declaration) {
            Some(now) if self.is_left_without_body(&now) => Some((Evidence::Scoped, None)),
            now if is_sure => Some((Evidence::Scoped, now)),
            Some(_) => None,
            None => Some((self.lead, None)),
        }
    }

    fn may_have_meant_it(&self, unit: &Unit, expr: ExprId) -> bool {
        let uses = unit.uses();
        // Most imports are passed on to nobody, and their names are a library's.
        if self.former.symbol().is_none() && !self.former.is_in_object() {
            return false;
        }
        match uses.expr(expr) {
            Expr::Text { .. } => true,
            Expr::Name { name, scope, .. } => match binding(uses, name, scope) {
                Some(binding) if binding.kind == BindingKind::Alias => !self.is_of_library(unit, binding.value),
                Some(binding) => binding.kind == BindingKind::Function,
                None => {
                    self.former.language.changes.has_global_names
                        || self.may_be_supplied(unit)
                        || !uses.globs.is_empty()
                        || self.former.owner().is_some() && unit.rules.implicit_receiver
                }
            },
            Expr::Member { .. } => !self.is_of_library(unit, expr),
            _ => false,
        }
    }

    /// Whether a file may have been given the former symbol without an import: a template by whatever renders it, and
    /// a module by a bundler that imports all exports for it.
    fn may_be_supplied(&self, unit: &Unit) -> bool {
        let is_container = self.resolver.file_of(unit).language.is_some_and(|it| it.syntax.container().is_some());
        self.former.symbol().is_some_and(|symbol| symbol.is_public && symbol.parent.is_none())
            && (is_container || unit.rules.modules.exports == Exports::Marked)
    }

    /// Whether an expression is imported from a module that the workspace does not have.
    fn is_of_library(&self, unit: &Unit, expr: ExprId) -> bool {
        let Expr::Member { of, .. } = unit.uses().expr(expr) else { return false };
        let Expr::Module { at, .. } = unit.uses().expr(of) else { return false };
        module_at(self.resolver.snapshot, &self.resolver.file_of(unit), at).is_empty()
    }

    /// Whether the text shows that an expression meant the former symbol.
    fn meant_it(&mut self, unit: &Unit, expr: ExprId) -> bool {
        let uses = unit.uses();
        match uses.expr(expr) {
            Expr::Member { of, name, .. } => self.is_named(unit, name) && self.had_it(unit, of),
            Expr::Name { name, scope, .. } => match binding(uses, name, scope) {
                // A marked export does not bind the name that it exports.
                Some(alias) if alias.kind == BindingKind::Alias && alias.value != expr => {
                    self.enter(unit, expr) && self.meant_it(unit, alias.value)
                }
                Some(other) if other.value != expr => false,
                _ => self.is_named(unit, name) && self.was_in_scope(unit, scope),
            },
            _ => false,
        }
    }

    fn is_named(&self, unit: &Unit, name: NameId) -> bool {
        let (names, spelling) = (&unit.uses().names, unit.uses().names.get(name));
        names.are_same(spelling, self.name) || self.former.symbol().is_some_and(|it| names.can_name(it, spelling))
    }

    fn enter(&mut self, unit: &Unit, expr: ExprId) -> bool {
        self.visited.len() < MAX_STEPS && self.visited.insert((unit.id, expr))
    }

    /// Whether the bare name, which nothing in its file binds, meant the former symbol.
    fn was_in_scope(&mut self, unit: &Unit, scope: ScopeId) -> bool {
        if self.former.owner().is_none() && !self.former.is_in_object() && is_near(self.former, &unit.file.path) {
            return true;
        }
        unit.uses().scopes_from(scope).any(|scope| {
            let place = ScopeRef { unit: unit.id, scope };
            let is_type = matches!(self.resolver.kind_of(place), ScopeKind::Type { .. } | ScopeKind::Extension { .. });
            let this = (is_type && unit.rules.implicit_receiver).then(|| self.resolver.this(place));
            this.is_some_and(|this| self.value_had_it(unit, &this)) || self.globs_had_it(unit, scope)
        })
    }

    fn globs_had_it(&mut self, unit: &Unit, scope: ScopeId) -> bool {
        unit.uses().globs.iter().any(|glob| glob.scope == scope && self.had_it(unit, glob.module))
    }

    /// Whether the former symbol was a member of the value of `of`, as `total` was of `cart` in `cart.total()`.
    fn had_it(&mut self, unit: &Unit, of: ExprId) -> bool {
        if !self.enter(unit, of) {
            return false;
        }
        // This works a long chain of calls out from the inside, which `value` alone does not.
        self.resolver.resolve(unit, of);
        let receiver = self.resolver.value(unit, of);
        if receiver.parts().iter().any(|part| self.value_had_it(unit, part)) {
            return true;
        }
        // The module or the type may be gone as well, and then only its name is left to go by.
        let is_known = |part: &Value| matches!(part.plain(), Value::Object(..) | Value::Module(_) | Value::Folder(_));
        let qualifier = unit.uses().reference(of).filter(|_| !receiver.parts().iter().any(is_known));
        qualifier.map(|it| unit.uses().names.get(it.name)).is_some_and(|spelling| match self.former.owner() {
            Some(owner) => spelling == owner,
            None => self.former.symbol().is_some() && self.is_old_module(spelling),
        })
    }

    fn value_had_it(&mut self, from: &Unit, value: &Value) -> bool {
        let is_free = self.former.owner().is_none();
        match value.plain() {
            Value::Module(module) => {
                let unit = self.resolver.unit(module.unit);
                let bound = unit.uses().bindings_named(self.name, module.scope);
                let is_home = is_free && is_near(self.former, &unit.file.path);
                // Another module of the same file may have a namesake.
                let is_rival = |it: &Binding| {
                    self.former.is_in_object() || self.former.symbol().is_some() && it.kind != BindingKind::Alias
                };
                is_home && !bound.iter().any(is_rival)
                    || bound.iter().any(|it| self.passes_it_on(&unit, it))
                    || bound.is_empty() && self.globs_had_it(&unit, module.scope)
            }
            Value::Folder(folder) => {
                is_free && from.rules.packages == Packages::Folders && folder.as_str() == self.former.path.folder()
            }
            Value::Super(class) => self.inherited_it(from, *class, 1),
            // What a smart pointer holds has its members.
            pointer if behind_pointers(pointer) != pointer => self.value_had_it(from, behind_pointers(pointer)),
            other => places(other).into_iter().any(|class| self.inherited_it(from, class, 0)),
        }
    }

    fn passes_it_on(&mut self, unit: &Unit, binding: &Binding) -> bool {
        binding.kind == BindingKind::Alias && self.meant_it(unit, binding.value)
    }

    /// Whether the look-up of the name in a type comes to the old owner before it finds something else.
    fn inherited_it(&mut self, from: &Unit, class: ScopeRef, skipped: usize) -> bool {
        for ancestor in lineage(&mut self.resolver, class).into_iter().skip(skipped) {
            if self.owners.contains(&ancestor) {
                return true;
            }
            let (object, unit) = (self.resolver.this(ancestor), self.resolver.unit(ancestor.unit));
            if unit.uses().bindings_named(self.name, ancestor.scope).iter().any(|it| self.passes_it_on(&unit, it)) {
                return true;
            }
            if !self
                .resolver
                .declared_member(Lookup { from, name: self.name, want: Want::Any }, &object, &object)
                .found
                .is_empty()
            {
                return false;
            }
        }
        false
    }

    /// Whether an import names the file that held the former symbol. `cart`, `shop.cart`, `../cart` and `./cart.js` all
    /// name `cart.ts`.
    fn is_old_module(&self, specifier: &str) -> bool {
        let (module, last) = (module_name(&self.former.path), specifier.rsplit('/').next().unwrap_or(specifier));
        let has_extension = self.former.language.changes.imports_have_extensions;
        let without_extension = last.rsplit_once('.').filter(|_| has_extension).map(|(stem, _)| stem);
        last == module || without_extension.or_else(|| last.rsplit('.').next()) == Some(module)
    }

    /// Whether only a prototype is left of the former symbol. A call of it still resolves, but no longer links.
    fn is_left_without_body(&self, definition: &Definition) -> bool {
        definition.symbol().is_declaration
            && self.former.symbol().is_some_and(|symbol| !symbol.is_declaration)
            && Some(definition.qualified_name()) == self.former.qualified_name()
    }
}

/// What a bare name is bound to in its own file.
fn binding(uses: &Uses, name: NameId, scope: ScopeId) -> Option<&Binding> {
    uses.scopes_from(scope).find_map(|scope| uses.bindings_in(name, scope).first())
}

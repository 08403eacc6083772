//! Divides [kin](super::kin) into groups.
//!
//! Each [part](crate::model::Symbol::is_part) joins the nearest whole that it fits: a prototype its body, an `impl` block
//! its type. Where two wholes are equally near it joins neither, and parts without a whole, such as those of a partial
//! class, form a group by themselves.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Resolver;
use crate::model::{RelPath, Role, SymbolIndex, SymbolKind};
use crate::resolve::Overloading;
use crate::syntax::parameters::parameter_types;
use crate::syntax::signature::Signature;
use crate::workspace::{Definition, Snapshot};

/// `kin` are by path and position. In each group the primary fragment comes first, and the others keep that order.
pub(super) fn groups_among<'a>(snapshot: &Snapshot, kin: Vec<&'a Definition>) -> Vec<Vec<&'a Definition>> {
    let has_overloads = kin.len() > 1 && kin.iter().any(|it| can_be_overloaded(it));
    let arity = |it: &Definition| it.file.language?.semantics.special.arity(&it.facts, it.index);
    let overloads = divide(kin, |it| (arity(it), has_overloads.then(|| overload(snapshot, it))));
    overloads.into_iter().flat_map(|alike| join(snapshot, alike)).collect()
}

/// The definitions with equal keys, each in the order given.
fn divide<'a, K: Eq + Hash>(all: Vec<&'a Definition>, key: impl Fn(&'a Definition) -> K) -> Vec<Vec<&'a Definition>> {
    let mut by_key = FxHashMap::<K, Vec<&Definition>>::default();
    all.into_iter().for_each(|it| by_key.entry(key(it)).or_default().push(it));
    by_key.into_values().collect()
}

/// Whether parameters or type arguments can make a definition another thing than its namesake.
fn can_be_overloaded(definition: &Definition) -> bool {
    definition.symbol().kind != SymbolKind::Module
        && definition.file.language.is_some_and(|language| {
            language.semantics.overloading == Overloading::Functions && language.fragments.type_arguments.is_some()
        })
}

/// The types of a definition's parameters, and the lists of type arguments in its qualified name.
fn overload(snapshot: &Snapshot, definition: &Definition) -> Option<[Vec<String>; 2]> {
    let (language, text) = (definition.file.language?, snapshot.text(&definition.file).ok()?);
    let (symbol, lists_of) = (definition.symbol(), language.fragments.type_arguments?);
    let parameters = symbol.kind.is_callable().then(|| parameter_types(&language.syntax, &text, symbol));
    let chain = definition.facts.chain(definition.index).map(|index| definition.facts.symbol(index));
    let lists = chain.filter(|it| it.kind != SymbolKind::Module).flat_map(|it| lists_of(&language.syntax, &text, it));
    Some([parameters.unwrap_or_default(), lists.collect()])
}

fn join<'a>(snapshot: &Snapshot, alike: Vec<&'a Definition>) -> Vec<Vec<&'a Definition>> {
    let (parts, wholes): (Vec<_>, Vec<_>) = alike.into_iter().partition(|it| it.symbol().is_part);
    let mut groups: Vec<Vec<&Definition>> = wholes.iter().map(|&whole| vec![whole]).collect();
    let (mut finder, mut orphans) = (WholeFinder::new(snapshot, &wholes), Vec::new());
    for part in parts {
        finder.whole_of(part).map_or(&mut orphans, |whole| &mut groups[whole]).push(part);
    }
    // Blocks that found no type among several may add to different types of one name.
    let are_apart = |part: &Definition| is_block(part) && !wholes.is_empty();
    for mut parts in divide(orphans, |part| are_apart(part).then(|| (scope_of(part), conditions(snapshot, part)))) {
        let first = (0..parts.len()).max_by_key(|&at| (claim_to_lead(parts[at]), Reverse(at))).unwrap_or(0);
        parts[..=first].rotate_right(1);
        groups.push(parts);
    }
    groups
}

/// A file, and the parent within it.
type Scope = (RelPath, Option<SymbolIndex>);

fn scope_of(definition: &Definition) -> Scope {
    (definition.file.path.clone(), definition.symbol().parent)
}

fn is_block(part: &Definition) -> bool {
    part.symbol().kind == SymbolKind::Impl
}

/// The nearest wholes for some parts.
enum Nearest {
    One(usize),
    Tied,
    /// Tied, but a block joins the only one that has its own conditions.
    ByConditions(FxHashMap<Option<String>, Vec<usize>>),
}

/// Finds the whole of each part. Parts that stand alike share the search, which would otherwise be quadratic.
struct WholeFinder<'a> {
    snapshot: &'a Snapshot,
    resolver: Resolver<'a>,
    wholes: &'a [&'a Definition],
    by_scope: FxHashMap<Scope, Vec<usize>>,
    /// By a part's file, whether it is a block, and the scopes that it prefers.
    nearest: FxHashMap<(RelPath, bool, Vec<Scope>), Nearest>,
}

impl<'a> WholeFinder<'a> {
    fn new(snapshot: &'a Snapshot, wholes: &'a [&'a Definition]) -> WholeFinder<'a> {
        let mut by_scope = FxHashMap::<Scope, Vec<usize>>::default();
        wholes.iter().enumerate().for_each(|(at, whole)| by_scope.entry(scope_of(whole)).or_default().push(at));
        WholeFinder { snapshot, resolver: Resolver::new(snapshot), wholes, by_scope, nearest: FxHashMap::default() }
    }

    fn whole_of(&mut self, part: &Definition) -> Option<usize> {
        if self.wholes.len() < 2 {
            return (!self.wholes.is_empty()).then_some(0);
        }
        let key = (part.file.path.clone(), is_block(part), self.preferred_scopes(part));
        if !self.nearest.contains_key(&key) {
            let nearest = self.find_nearest(part, &key.2);
            self.nearest.insert(key.clone(), nearest);
        }
        match &self.nearest[&key] {
            Nearest::One(whole) => Some(*whole),
            Nearest::Tied => None,
            Nearest::ByConditions(wholes) => {
                wholes.get(&conditions(self.snapshot, part)).filter(|it| it.len() == 1).map(|it| it[0])
            }
        }
    }

    /// The scopes with wholes that go before all others: the part's own, or those that a block's name leads to.
    fn preferred_scopes(&mut self, part: &Definition) -> Vec<Scope> {
        if self.by_scope.contains_key(&scope_of(part)) {
            return vec![scope_of(part)];
        } else if !is_block(part) || self.snapshot.is_cancelled() {
            return Vec::new();
        }
        // An import says which type a block is for, wherever the block stands. Of twins under different conditions, the
        // graph may name only one, so its whole scope counts.
        let unit = self.resolver.load(&part.file);
        let name = unit.reference_starting_at(part.symbol().name_span.start);
        let meant = name.map(|name| self.resolver.targets(&unit, name).0).unwrap_or_default();
        let known = meant.into_iter().map(|symbol| scope_of(&self.resolver.definition(symbol)));
        let mut scopes: Vec<Scope> = known.filter(|scope| self.by_scope.contains_key(scope)).collect();
        scopes.sort();
        scopes.dedup();
        scopes
    }

    fn find_nearest(&mut self, part: &Definition, scopes: &[Scope]) -> Nearest {
        let mut rivals: Vec<usize> = match scopes {
            [] => (0..self.wholes.len()).collect(),
            _ => scopes.iter().flat_map(|scope| &self.by_scope[scope]).copied().collect(),
        };
        let ranks: Vec<_> = rivals.iter().map(|&at| self.nearness(part, self.wholes[at])).collect();
        let (best, mut ranks) = (ranks.iter().max(), ranks.iter());
        rivals.retain(|_| ranks.next() == best);
        match rivals[..] {
            [only] => Nearest::One(only),
            _ if is_block(part) => {
                let mut by_conditions = FxHashMap::<_, Vec<usize>>::default();
                for at in rivals {
                    by_conditions.entry(conditions(self.snapshot, self.wholes[at])).or_default().push(at);
                }
                Nearest::ByConditions(by_conditions)
            }
            _ => Nearest::Tied,
        }
    }

    fn nearness(&mut self, part: &Definition, whole: &Definition) -> (bool, bool, usize) {
        let (from, to) = (&part.file.path, &whole.file.path);
        let by_source = if is_block(part) {
            // `cart/price.rs` is nearer to `cart.rs` than to `order.rs`.
            let steps = from.as_str().split(['/', '.']).zip(to.as_str().split(['/', '.']));
            steps.take_while(|(a, b)| a == b).count()
        } else {
            // The names of the files say nothing: a tool's `lib/slab.c` need not implement `slab.h`.
            let (body, declaration) = (self.resolver.load(&whole.file), self.resolver.load(&part.file));
            usize::from(self.resolver.implements(&body, &declaration))
        };
        (from == to, whole.file.role == Role::Source, by_source)
    }
}

/// The text of a definition's `#[cfg(..)]` attributes, without blanks.
fn conditions(snapshot: &Snapshot, definition: &Definition) -> Option<String> {
    let text = snapshot.text(&definition.file).ok()?;
    let signature = Signature::read(&definition.file.language?.syntax, text.slice(definition.symbol().signature));
    Some(signature.conditions().flatten().map(|token| token.text).collect())
}

/// Of parts without a whole, the primary one is production code in the file that is named after it.
fn claim_to_lead(part: &Definition) -> (bool, bool, bool) {
    let is_eponymous = part.file.path.stem().replace('_', "").eq_ignore_ascii_case(&part.symbol().name);
    (part.file.role == Role::Source, is_eponymous, part.symbol().kind != SymbolKind::Module)
}

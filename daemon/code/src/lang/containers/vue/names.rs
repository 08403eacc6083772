//! What a template may mean by a name that no script declares: a prop, a method of the component's options, or a
//! component that Nuxt registers under its path.

use rustc_hash::FxHashMap;

use super::super::component::{TEMPLATE_MARK, TYPESCRIPT, pascal_case};
use crate::model::uses::{Expr, ExprId, UNKNOWN, Uses};
use crate::model::{RelPath, Symbol, SymbolKind};
use crate::resolve::{Lookup, Meaning, Referent, Resolver, SymbolId, UnboundName, Unit, Value};

/// The components by their [registered names](registered_name).
struct Registered(FxHashMap<String, Vec<RelPath>>);

/// Makes the type that `defineProps` is given the value of the template's mark.
pub(super) fn note_props(uses: &mut Uses) {
    let props = uses.exprs.iter().find_map(|expr| match *expr {
        Expr::Apply { of, arguments } if uses.last_name(of) == Some("defineProps") => uses.list(arguments).first(),
        _ => None,
    });
    let (Some(&props), Some(mark)) = (props, uses.names.find(TEMPLATE_MARK)) else { return };
    uses.exprs.push(Expr::Instance(props));
    let value = uses.exprs.len() as ExprId - 1;
    uses.bindings.iter_mut().filter(|binding| binding.name == mark).for_each(|binding| binding.value = value);
}

/// `FormTextField` for `components/form/TextField.vue`. A folder that the file's name repeats counts once.
pub(super) fn registered_name(path: &RelPath) -> Option<String> {
    let mut folders = path.folder().split('/').skip_while(|&folder| folder != "components");
    folders.next()?;
    let folders = Vec::from_iter(folders.map(pascal_case));
    let stem = path.file_name().split('.').next().filter(|&stem| stem != "index").map(pascal_case).unwrap_or_default();
    let is_repeated = |&first: &usize| {
        stem.strip_prefix(&folders[first..].concat()).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    let prefix = folders[..(0..folders.len()).find(is_repeated).unwrap_or(folders.len())].concat();
    (!prefix.is_empty()).then(|| prefix + &stem)
}

pub(super) fn unbound(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName) -> Meaning {
    let uses = unit.uses();
    let mark = uses.scopes_from(unbound.scope).find_map(|scope| uses.bindings_named(TEMPLATE_MARK, scope).first());
    let meaning = mark.and_then(|mark| in_template(resolver, unit, unbound, mark.value));
    meaning.unwrap_or_else(|| (TYPESCRIPT.semantics.unbound)(resolver, unit, unbound))
}

fn in_template(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName, props: ExprId) -> Option<Meaning> {
    let UnboundName { name, want, .. } = unbound;
    if props != UNKNOWN {
        let props = resolver.value(unit, props);
        let prop = resolver.find_member(Lookup { from: unit, name, want }, &props);
        if prop.symbols().next().is_some() || prop.is_found() && !prop.is_open {
            return Some(prop);
        }
    }
    if let Some(&own) = unit.symbols_named(name).iter().find(|&&index| is_option(unit.facts.symbol(index))) {
        return Some(Meaning::sure(vec![Referent {
            symbol: Some((unit.id, own)),
            value: Value::Unknown,
            distance: 0,
        }]));
    }
    // An open name is a lead to the functions and components that are called so, and would miss these.
    let mut suspects = registered(resolver, name);
    let namesakes = resolver.all_named(unit.rules.family, name);
    if suspects.is_empty() && !namesakes.iter().any(|&it| is_option(resolver.symbol(it))) {
        return name.starts_with(char::is_lowercase).then(Meaning::unknown);
    }
    suspects.extend(namesakes.into_iter().filter(|&it| {
        let symbol = resolver.symbol(it);
        is_option(symbol) || symbol.parent.is_none() && symbol.is_public || it.0 == unit.id
    }));
    Some(Meaning { suspects, ..Meaning::of(Value::Unknown) })
}

/// Whether it is a method that the template of its component, or of one that mixes it in, has by its name.
fn is_option(symbol: &Symbol) -> bool {
    symbol.kind == SymbolKind::Method && matches!(symbol.owner.as_deref(), Some("methods" | "computed" | "filters"))
}

fn registered(resolver: &mut Resolver, name: &str) -> Vec<SymbolId> {
    let files = resolver.files;
    let all = files.memoize("", || {
        let mut all = FxHashMap::<String, Vec<RelPath>>::default();
        for file in files.under(&RelPath::root()).filter(|file| file.path.extension() == Some("vue")) {
            registered_name(&file.path)
                .into_iter()
                .for_each(|name| all.entry(name).or_default().push(file.path.clone()));
        }
        let bytes = all.keys().map(|name| name.len() + size_of::<(String, Vec<RelPath>, RelPath)>()).sum();
        (Registered(all), bytes)
    });
    let units =
        all.0.get(name).into_iter().flatten().filter_map(|path| Some(resolver.load(&files.file(path.as_str())?)));
    units.filter(|unit| !unit.facts.symbols.is_empty()).map(|unit| (unit.id, 0)).collect()
}

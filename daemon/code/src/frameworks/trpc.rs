//! tRPC: a path such as `trpc.note.byId` on a client or a caller leads through the routers to a procedure.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::common::*;
use super::script_names::bindings_for;
use crate::model::uses::*;
use crate::model::wiring::{EntryPoint, Spelling, WiredLink, Wiring};
use crate::model::{EdgeKind, Evidence, FileFacts, Name, SymbolIndex, SymbolKind, Words};
use crate::resolve::{Resolver, ScopeRef, SymbolId, Unit, UnitId, Value};

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "trpc",
    languages: SCRIPTS,
    marks: &[
        "trpc",
        "TRPC",
        "Trpc",
        "rocedure",
        "aller",
        ".useQuery(",
        ".useMutation(",
        ".useSuspense",
        ".useInfiniteQuery(",
        ".useUtils(",
        ".queryOptions(",
        ".mutationOptions(",
        ".query(",
        ".mutate(",
        ".useSubscription(",
    ],
    read,
    rules: &[CALL],
    keys,
    ..Framework::NONE
}];

/// Its word is the method that follows the procedure's name, if any.
const CALL: Rule = Rule { name: "trpc call", follow };
/// One key serves all calls, as a router may offer a procedure under any name.
const KEY: &str = "/trpc/";
/// The methods of a procedure on a client that hardly anything else has.
#[rustfmt::skip]
const OWN_METHODS: Words = &[
    "useQuery", "useMutation", "useSubscription", "useInfiniteQuery", "useSuspenseQuery", "useSuspenseInfiniteQuery",
    "usePrefetchQuery", "usePrefetchInfiniteQuery", "queryOptions", "infiniteQueryOptions", "mutationOptions",
    "subscriptionOptions", "createQuery", "createMutation", "createInfiniteQuery", "useLazyQuery",
];
#[rustfmt::skip]
const OTHER_METHODS: Words = &[
    "query", "mutate", "subscribe", "fetch", "prefetch", "fetchInfinite", "prefetchInfinite", "ensureData", "invalidate",
    "refetch", "cancel", "reset", "setData", "getData", "setInfiniteData", "getInfiniteData", "setQueriesData",
    "queryKey", "queryFilter", "infiniteQueryKey", "infiniteQueryFilter", "mutationKey", "pathKey", "pathFilter",
];
/// The members of a router or a client that give all its procedures again.
#[rustfmt::skip]
const VIEWS: Words = &[
    "useUtils", "useContext", "createUtils", "createCaller", "createClient", "client", "trpc", "useTRPC", "useTRPCClient",
    "ssr",
];
/// What the outermost router and its type are usually called.
const ROOTS: Words = &["AppRouter", "appRouter"];
const MAX_PATH_NAMES: usize = 12;

/// What an expression may be, as far as it can lead to a procedure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    /// The members of a literal object, a type or a module.
    Table(ScopeRef),
    Procedure(SymbolId),
}

#[derive(Default)]
struct Traced(FxHashMap<(UnitId, ExprId), Rc<[Part]>>);

fn is_procedure(facts: &FileFacts, binding: &Binding) -> bool {
    let uses = &facts.uses;
    let (Some(symbol), Expr::Call { callee, .. }) = (binding.symbol, uses.expr(binding.value)) else { return false };
    matches!(uses.last_name(callee), Some("query" | "mutation" | "subscription"))
        && (facts.symbol(symbol).kind == SymbolKind::Method || is_built_on(uses, callee, &["rocedure", "input"]))
}

fn is_built_on(uses: &Uses, expr: ExprId, words: Words) -> bool {
    let mut names = uses.receivers(expr).filter_map(|it| uses.last_name(it));
    names.any(|name| words.iter().any(|word| name.contains(word)))
}

fn keys(unit: &Unit, symbol: SymbolIndex) -> Vec<Name> {
    let may_have_any = ["query", "mutation", "subscription"].iter().any(|it| unit.uses().names.find(it).is_some());
    let binding = may_have_any.then(|| unit.binding_of(symbol)).flatten();
    Vec::from_iter(binding.filter(|it| is_procedure(&unit.facts, it)).map(|_| KEY.into()))
}

fn is_named_like_client(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["trpc", "caller", "utils"].iter().any(|word| name.contains(word))
        || ["api", "client", "helpers", "ssg"].iter().any(|word| name.ends_with(word)) && !name.ends_with("queryclient")
}

/// The names of a path from its end, with those of the paths that its variables stand for.
fn path_of(uses: &Uses, expr: ExprId) -> impl Iterator<Item = &str> {
    let before = move |&expr: &ExprId| match uses.expr(expr) {
        Expr::Name { .. } => bindings_for(uses, expr).last().map(|it| it.value),
        // What a procedure returns is no client.
        Expr::Call { callee, .. } => uses.last_name(callee).filter(|it| is_named_like_client(it)).map(|_| callee),
        _ => uses.receivers(expr).nth(1),
    };
    let is_spelled = move |&expr: &ExprId| match uses.expr(expr) {
        Expr::Name { .. } => {
            before(&expr).is_none_or(|it| !matches!(uses.expr(it), Expr::Member { usage: Usage::Value, .. }))
        }
        other => matches!(other, Expr::Member { usage: Usage::Value | Usage::Call, .. }),
    };
    let all = std::iter::successors(Some(expr), before).take(2 * MAX_PATH_NAMES);
    all.filter(is_spelled).filter_map(|it| uses.last_name(it))
}

fn read(code: Code, wiring: &mut Wiring) {
    let (uses, mut inner) = (&code.facts.uses, FxHashSet::default());
    let has_import = ["trpc", "TRPC"].iter().any(|word| code.root.text().contains(word));
    for binding in uses.bindings.iter().filter(|it| is_procedure(code.facts, it)) {
        let symbol = binding.symbol.filter(|_| has_import || is_built_on(uses, binding.value, &["rocedure"]));
        wiring.entries.extend(symbol.map(|symbol| EntryPoint { symbol, rule: "trpc procedure".into() }));
    }
    for expr in (0..uses.exprs.len() as ExprId).rev() {
        let Expr::Member { of, name, usage: usage @ (Usage::Call | Usage::Value), .. } = uses.expr(expr) else {
            continue;
        };
        inner.insert(of);
        let name = uses.names.get(name);
        let (is_own, is_on_client) = (OWN_METHODS.contains(&name), || path_of(uses, of).any(is_named_like_client));
        let is_request = name == "mutate" || name == "query" && usage == Usage::Call && path_of(uses, of).count() > 2;
        if inner.contains(&expr) || VIEWS.contains(&name) || !is_own && !is_request && !is_on_client() {
            continue;
        }
        let mut link = |expr, method, kind| {
            let Some(reference) = uses.reference(expr).filter(|_| matches!(uses.expr(expr), Expr::Member { .. }))
            else {
                return;
            };
            let link = WiredLink::new(CALL.name, uses.span_of(reference), KEY);
            wiring.links.push(WiredLink { expr, kind, words: vec![Spelling::of(method)], ..link });
        };
        let kind = if usage == Usage::Call { EdgeKind::Call } else { EdgeKind::Reference };
        if is_own || OTHER_METHODS.contains(&name) {
            // Only some methods run the procedure. The others concern its cached results.
            let runs =
                is_own || matches!(name, "query" | "mutate" | "subscribe" | "ensureData") || name.contains("fetch");
            link(of, name, if runs { kind } else { EdgeKind::Reference });
        }
        // A procedure may be called like a method.
        if !is_own && (!OTHER_METHODS.contains(&name) || !name.contains(char::is_uppercase)) {
            link(expr, "", kind);
        }
    }
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let uses = unit.uses();
    let Expr::Member { of, .. } = uses.expr(link.expr) else { return Vec::new() };
    if !trace(resolver, unit, of).is_empty() {
        let all = procedures(&trace(resolver, unit, link.expr));
        return found(resolver, all, true);
    }
    // The client cannot be traced to its router, so the usual one is tried with each end of the path.
    let mut path = Vec::from_iter(path_of(uses, link.expr));
    path.reverse();
    let (roots, is_own) = (roots(resolver, unit), OWN_METHODS.contains(&link.word(0)));
    for start in (1..path.len()).filter(|&start| is_own || is_named_like_client(path[start - 1])) {
        let parts = path[start..].iter().fold(roots.clone(), |parts, name| members(resolver, &parts, name));
        let all = procedures(&parts);
        if !all.is_empty() && resolver.resolve(unit, link.expr).symbols().next().is_none() {
            let is_sure = is_own || !link.word(0).is_empty() && path[start - 1].to_ascii_lowercase().contains("trpc");
            return found(resolver, all, is_sure);
        }
    }
    Vec::new()
}

fn procedures(parts: &[Part]) -> Vec<SymbolId> {
    parts.iter().filter_map(|part| if let Part::Procedure(symbol) = part { Some(*symbol) } else { None }).collect()
}

fn found(resolver: &Resolver, all: Vec<SymbolId>, is_sure: bool) -> Vec<Found> {
    let candidates = all.len() as u32;
    let evidence = if is_sure && candidates == 1 { Evidence::Scoped } else { Evidence::Name { candidates } };
    all.into_iter().map(|symbol| Found::new(resolver, symbol, evidence)).collect()
}

fn roots(resolver: &mut Resolver, from: &Unit) -> Vec<Part> {
    let symbols = Vec::from_iter(ROOTS.iter().flat_map(|name| resolver.all_named(from.rules.family, name)));
    let visible = Vec::from_iter(symbols.into_iter().filter(|it| from.file.may_see(&resolver.unit(it.0).file)));
    distinct(visible.into_iter().flat_map(|symbol| of_symbol(resolver, symbol)))
}

fn distinct(parts: impl IntoIterator<Item = Part>) -> Vec<Part> {
    let mut seen = FxHashSet::default();
    parts.into_iter().filter(|&part| seen.insert(part)).collect()
}

fn of_symbol(resolver: &mut Resolver, (unit, symbol): SymbolId) -> Vec<Part> {
    let unit = resolver.unit(unit);
    unit.binding_of(symbol).map_or_else(Vec::new, |binding| of_bindings(resolver, &unit, &[binding]))
}

fn of_bindings(resolver: &mut Resolver, unit: &Unit, bindings: &[Binding]) -> Vec<Part> {
    const MAX_BINDINGS: usize = 8;
    let parts = |binding: &Binding| match binding.symbol.filter(|_| is_procedure(&unit.facts, binding)) {
        Some(symbol) => vec![Part::Procedure((unit.id, symbol))],
        None => trace(resolver, unit, binding.value).to_vec(),
    };
    distinct(bindings.iter().take(MAX_BINDINGS).flat_map(parts))
}

fn trace_all(resolver: &mut Resolver, unit: &Unit, list: List) -> Vec<Part> {
    distinct(unit.uses().list(list).iter().flat_map(|&it| trace(resolver, unit, it).to_vec()))
}

fn trace(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Rc<[Part]> {
    if let Some(known) = resolver.table::<Traced>().0.get(&(unit.id, expr)) {
        return known.clone();
    }
    // What an expression finds if it is defined by itself.
    resolver.table::<Traced>().0.insert((unit.id, expr), Rc::default());
    let parts: Rc<[Part]> = resolver.descend(|resolver| evaluate(resolver, unit, expr)).unwrap_or_default().into();
    resolver.table::<Traced>().0.insert((unit.id, expr), parts.clone());
    parts
}

/// A function stands for its result, and a type for its values, so that a client is the router that its type names.
fn evaluate(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Vec<Part> {
    let uses = unit.uses();
    let by_language = |resolver: &mut Resolver| {
        let symbols = Vec::from_iter(resolver.resolve(unit, expr).symbols());
        distinct(symbols.into_iter().flat_map(|symbol| of_symbol(resolver, symbol)))
    };
    match uses.expr(expr) {
        Expr::Name { .. } => match bindings_for(uses, expr) {
            [] => by_language(resolver),
            bindings => of_bindings(resolver, unit, bindings),
        },
        Expr::Member { of, name, .. } => {
            let (whole, name) = (trace(resolver, unit, of), uses.names.get(name));
            match members(resolver, &whole, name) {
                own if !own.is_empty() => own,
                _ if VIEWS.contains(&name) && !whole.is_empty() => whole.to_vec(),
                _ => by_language(resolver),
            }
        }
        Expr::Module { .. } => match resolver.value(unit, expr) {
            Value::Module(module) => vec![Part::Table(module)],
            _ => Vec::new(),
        },
        Expr::Scope(scope) | Expr::This(scope) => match uses.scope(scope).kind {
            ScopeKind::Function(signature) => trace(resolver, unit, signature.returns).to_vec(),
            _ => vec![Part::Table(unit.scope(scope))],
        },
        Expr::Call { callee, arguments } => match uses.last_name(callee).unwrap_or_default() {
            "createServerSideHelpers" | "createProxySSGHelpers" | "createTRPCOptionsProxy"
                if !is_generic(uses, callee) =>
            {
                let options = trace_all(resolver, unit, arguments);
                members(resolver, &options, "router")
            }
            name if takes_routers(name) && arguments.len > 0 && !is_generic(uses, callee) => {
                let own = trace(resolver, unit, callee);
                if own.is_empty() { trace_all(resolver, unit, arguments) } else { own.to_vec() }
            }
            _ => trace(resolver, unit, callee).iter().copied().filter(|it| matches!(it, Part::Table(_))).collect(),
        },
        Expr::Apply { of, arguments } => {
            let own = trace(resolver, unit, of);
            if own.is_empty() { trace_all(resolver, unit, arguments) } else { own.to_vec() }
        }
        // `test<Context>("..", ({ caller }) => ..)`
        Expr::Passed { callee, .. } if is_generic(uses, callee) => trace(resolver, unit, callee).to_vec(),
        Expr::Union(parts) | Expr::Builtin { arguments: parts, .. } => trace_all(resolver, unit, parts),
        Expr::Instance(of) | Expr::TypeOf(of) | Expr::Await(of) | Expr::New(of) | Expr::Narrowed { of, .. } => {
            trace(resolver, unit, of).to_vec()
        }
        Expr::Item(of) | Expr::Element(of) | Expr::Part { of, .. } => trace(resolver, unit, of).to_vec(),
        _ => Vec::new(),
    }
}

fn is_generic(uses: &Uses, callee: ExprId) -> bool {
    uses.head(callee) != callee
}

/// Whether a function gives the procedures of its arguments. React's `cache` and its kin keep a client for later.
fn takes_routers(name: &str) -> bool {
    name.ends_with("Router")
        || matches!(name, "router" | "createCallerFactory" | "mergeRouters" | "mergeTRPCRouters")
        || matches!(name, "cache" | "useMemo" | "useState" | "lazy")
}

fn members(resolver: &mut Resolver, parts: &[Part], name: &str) -> Vec<Part> {
    let (mut found, mut pending, mut seen) = (Vec::new(), parts.to_vec(), FxHashSet::default());
    while let Some(part) = pending.pop() {
        let Part::Table(table) = part else { continue };
        let unit = resolver.unit(table.unit);
        match (unit.uses().bindings_named(name, table.scope), resolver.kind_of(table)) {
            _ if !seen.insert(table) => {}
            // What is spread into an object counts among its supertypes.
            ([], ScopeKind::Type { supertypes, .. }) => pending.extend(trace_all(resolver, &unit, supertypes)),
            (own, _) => found.extend(of_bindings(resolver, &unit, own)),
        }
    }
    distinct(found)
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::{Fixture, check_symbols};

    const NOTES: &str = "import { router, procedure } from './trpc';\nconst drop = procedure.mutation(() => {});\n\
                         export const notes = router({\nbyId: procedure.input(id).query(() => {}),\nremove: drop,\n\
                         tags: { list: procedure.query(() => {}) },\n});\n";
    const ROOT: &str = "import { router, t } from './trpc';\nimport { notes } from './notes';\n\
                        export const appRouter = t.mergeRouters(router({ note: notes }), router({ ...{ other: {}, notes } }));\n\
                        export type AppRouter = typeof appRouter;\n\
                        export const createCaller = t.createCallerFactory(appRouter);\n";
    const CLIENT: &str = "import { createTRPCReact } from '@trpc/react-query';\nimport type { AppRouter } from './root';\n\
                          export const api = createTRPCReact<AppRouter>();\n";

    fn project(user: &str) -> Fixture {
        Fixture::new(&[("notes.ts", NOTES), ("root.ts", ROOT), ("client.ts", CLIENT), ("user.tsx", user)])
    }

    #[test]
    fn a_procedure_is_a_symbol() {
        let source = "const all = router({\na: authed.query(async ({ ctx }) => {\n}),\nb: t.procedure.mutation(run),\n\
                      rows: db.query(text),\n});\n";
        check_symbols("a.ts", source, &["1-6 constant all", "2-3 method all.a", "4-4 method all.b"]);
    }

    #[test]
    fn clients_and_callers_lead_through_the_routers() {
        let user = "import { api } from './client';\nimport { createCaller } from './root';\nimport { notes } from './notes';\n\
                    api.note.byId.useQuery(1); // <a>\nconst cache = api.useUtils();\ncache.note.byId.invalidate(); // <a>\n\
                    api.note.remove.useMutation(); // <d>\nconst server = createCaller({}).note;\n\
                    server.tags.list(); // <l>\nnotes.createCaller({}).byId(1); // <a>\n\
                    api.notes.byId.useQuery(1); // <a>\napi.other.byId.useQuery(1);\napi.byId.useQuery(1);\nctx.db.note.byId(1);\n";
        let fixture = project(user);
        fixture.check_wires("byId", "a");
        fixture.check_wires("drop", "d");
        fixture.check_wires("tags.list", "l");
    }

    #[test]
    fn a_client_that_cannot_be_traced_needs_the_whole_path() {
        let user = "import { trpc, api } from 'elsewhere';\ntrpc.note.byId.query(1); // <a>\n\
                    api.note.byId.queryOptions(1); // <a>\napi.note.byId(1); // <a?>\napi.byId.useQuery(1);\n\
                    const client = { note: { byId() {} } };\nclient.note.byId();\n";
        project(user).check_wires("notes.ts:byId", "a");
    }
}

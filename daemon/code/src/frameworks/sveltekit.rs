//! SvelteKit: endpoints, pages with the functions that load their data, and the actions of their forms.

use std::sync::LazyLock;

use regex::Regex;

use super::common::*;
use super::script_projects::*;
use crate::model::uses::{DEFAULT_EXPORT, FILE_SCOPE};
use crate::model::wiring::{DeclaredRoute, Spelling, WiredLink, Wiring};
use crate::model::{Evidence, FileFacts, RelPath, Span, SymbolIndex, Text, Words};
use crate::resolve::paths::{below, folders_around};
use crate::resolve::{Files, Resolver, SourceFile, SymbolId, Unit, Value};

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "sveltekit",
        languages: &["svelte"],
        // A page is known by its name alone.
        marks: &[""],
        read_text,
        rules: &[LOAD, ACTION],
        routing: Routing { rule: "sveltekit route", by_place, settle, ..Routing::NONE },
        ..Framework::NONE
    },
    Framework {
        name: "sveltekit hooks",
        languages: &["javascript", "typescript"],
        marks: &["@sveltejs/kit"],
        read: |code, wiring| wiring.entries.extend(entry_points(code.facts, HOOKS, "sveltekit hook")),
        ..Framework::NONE
    },
];

const HOOKS: Words = &["handle", "handleFetch", "handleError", "reroute"];
/// From a page or a layout to what loads its data. With a word, also to what loads that of the layouts around it.
const LOAD: Rule = Rule { name: "sveltekit load", follow: loaders };
/// From a form or an address such as `/notes?/save` to an action. The words are its name and the path of its page.
const ACTION: Rule = Rule { name: "sveltekit action", follow: action };
const ROUTES: &str = "routes";
const SERVER: &str = "+page.server";

fn by_place(path: &RelPath) -> bool {
    path.file_name().starts_with('+') && splits(path.folder(), ROUTES).next().is_some()
}

fn script(files: &dyn Files, folder: &str, stem: &str) -> Option<SourceFile> {
    ["ts", "js"].iter().find_map(|extension| files.file(&below(folder, &format!("{stem}.{extension}"))))
}

/// `+page` for `+page.svelte`, and for `+page@.svelte`, which leaves out some layouts.
fn kind_of(path: &RelPath) -> &str {
    path.stem().split('@').next().unwrap_or_default()
}

fn settle(resolver: &mut Resolver, unit: &Unit, _: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    let (files, path) = (resolver.files, &unit.file.path);
    let in_sources = splits(path.folder(), "src/routes").next();
    let Some((home, place)) = in_sources.or(splits(path.folder(), ROUTES).next()) else { return Vec::new() };
    let address = address(&setting(resolver, home, "svelte", "base"), place);
    let load = |at, word| WiredLink { words: vec![Spelling::of(word)], ..WiredLink::new(LOAD.name, at, "load") };
    let mut routes = Vec::new();
    let page = match (kind_of(path), path.extension()) {
        ("+server", Some("ts" | "js")) => {
            routes = routes_by_method(resolver, unit, &address);
            routes.extend(
                exported(resolver, unit, "fallback").and_then(|it| placed_route(unit, ANY, &address, vec![it])),
            );
            None
        }
        ("+page", Some("svelte")) => {
            // An empty page has no symbol.
            let own = exported(resolver, unit, DEFAULT_EXPORT);
            let at = own.as_ref().map(|it| it.at).unwrap_or_default();
            Some([load(at, "layouts")].into_iter().chain(own).collect())
        }
        (kind @ ("+page" | SERVER), Some("ts" | "js")) => {
            if let Some(all) = exported(resolver, unit, "actions").filter(|_| kind == SERVER) {
                let each = actions(resolver, unit).into_iter().filter(|&(home, _)| home == unit.id);
                let each = Vec::from_iter(each.map(|(_, it)| own_handler(&unit.facts, it, all.at)));
                let route = placed_route(unit, "POST", &address, vec![all]);
                routes
                    .extend(route.map(|it| if each.is_empty() { it } else { DeclaredRoute { handlers: each, ..it } }));
            }
            // A page that only redirects needs no markup.
            let is_markup = |it: SourceFile| it.path.folder() == path.folder() && is_page(&it.path);
            let is_alone = path.parent().is_some_and(|folder| !files.under(&folder).any(is_markup))
                && (kind == SERVER || script(files, path.folder(), SERVER).is_none());
            exported(resolver, unit, "load").filter(|_| is_alone).map(|it| vec![it])
        }
        _ => None,
    };
    routes.extend(page.and_then(|handlers| placed_route(unit, "GET", &address, handlers)));
    routes
}

fn is_page(path: &RelPath) -> bool {
    kind_of(path) == "+page" && path.extension() == Some("svelte")
}

fn read_text(text: &Text, facts: &FileFacts, wiring: &mut Wiring) {
    static ADDRESS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        let named = r#"["'`](?<path>/[^"'`\s?]*)?\?/(?<name>\w+)"#;
        [named, r"\$?\{[^{}]*\}", r"<form\s", r#"(?i)\smethod=["']?post"#]
            .map(|it| Regex::new(it).expect("a valid pattern"))
    });
    let [named, computed, form, post] = &*ADDRESS;
    if let Some(component) =
        facts.symbols.first().filter(|it| ["Page", "Layout"].iter().any(|kind| it.name.starts_with(kind)))
    {
        let data = facts.uses.bindings_of("data").iter().map(|it| it.at).min();
        let at = data.map_or(component.name_span, |start| Span { start, end: start + "data".len() as u32 });
        wiring.links.push(WiredLink::new(LOAD.name, at, "load"));
    }
    let mut add = |at: regex::Match, name: &str, path: &str| {
        let (at, words) = (Span { start: at.start() as u32, end: at.end() as u32 }, [name, path].map(Spelling::of));
        wiring.links.push(WiredLink { words: words.into(), ..WiredLink::new(ACTION.name, at, name) });
    };
    for found in named.captures_iter(text.as_str()) {
        let path = computed.replace_all(found.name("path").map_or("", |it| it.as_str()), HOLE.to_string());
        found.name("name").into_iter().for_each(|name| add(name, name.as_str(), &path));
    }
    for start in form.find_iter(text.as_str()) {
        let tag = opening_tag(&text.as_str()[start.end() - 1..]);
        if post.is_match(tag) && !["action", "{...", "preventDefault"].iter().any(|it| tag.contains(it)) {
            add(start, DEFAULT_EXPORT, "");
        }
    }
}

/// The attributes up to the end of a tag, whose code may have a `>` of its own.
fn opening_tag(rest: &str) -> &str {
    const MAX_TAG_BYTES: usize = 4_000;
    let (rest, mut depth) = (&rest[..rest.floor_char_boundary(MAX_TAG_BYTES)], 0);
    let end = rest.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0 && letter == '>'
    });
    &rest[..end.unwrap_or(rest.len())]
}

fn loaders(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let path = &unit.file.path;
    if !by_place(path) {
        return Vec::new();
    }
    let mut places = vec![(path.folder(), kind_of(path))];
    if !link.word(0).is_empty() && !path.stem().contains('@') {
        for folder in folders_around(&unit.file).take_while(|it| splits(it, ROUTES).next().is_some()) {
            places.push((folder, "+layout"));
        }
    }
    let mut symbols = Vec::new();
    for (folder, kind) in places.into_iter().rev() {
        let scripts = [format!("{kind}.server"), kind.to_owned()].map(|stem| script(resolver.files, folder, &stem));
        for file in scripts.iter().flatten() {
            let home = resolver.load(file);
            symbols.extend(members_named(resolver, &home, &Value::Module(home.scope(FILE_SCOPE)), "load"));
        }
    }
    Found::sure(resolver, symbols)
}

/// The functions in the `actions` of a script.
fn actions(resolver: &mut Resolver, unit: &Unit) -> Vec<SymbolId> {
    let all = members_named(resolver, unit, &Value::Module(unit.scope(FILE_SCOPE)), "actions");
    let Some(&(home, parent)) = all.first() else { return Vec::new() };
    let facts = resolver.unit(home).facts.clone();
    let inside =
        (parent..facts.own_symbols().len() as SymbolIndex).filter(|&it| facts.symbol(it).parent == Some(parent));
    inside.filter(|&it| facts.symbol(it).owner.is_none()).map(|it| (home, it)).collect()
}

/// A form with no path posts to the page that shows it, and another component may be shown by any.
fn action(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    const MAX_LEADS: usize = 8;
    let (files, path, name) = (resolver.files, &unit.file.path, link.word(0));
    let is_server = |path: &RelPath| by_place(path) && path.stem() == SERVER;
    let (beside, is_own) = (script(files, path.folder(), SERVER), link.word(1).is_empty() && is_page(path));
    let pages: Vec<(RelPath, bool)> = match link.word(1) {
        "" if is_own || beside.is_some() => beside.into_iter().map(|it| (it.path, is_own)).collect(),
        "" if name == DEFAULT_EXPORT => Vec::new(),
        "" => files.defining(name).into_iter().map(|it| (it.path, false)).collect(),
        address => {
            let routes = routes_at(files, unit, link.at.start, Some("POST"), address);
            routes.into_iter().map(|it| (it.path, !it.evidence.is_lead())).collect()
        }
    };
    let mut all = Vec::new();
    for (page, is_sure) in pages.iter().filter(|(page, _)| is_server(page)) {
        let Some(home) = files.file(page.as_str()).map(|file| resolver.load(&file)) else { continue };
        let named = actions(resolver, &home).into_iter().find(|&it| resolver.symbol(it).name == name);
        all.extend(named.map(|it| (it, *is_sure)));
    }
    let lead = Evidence::Name { candidates: all.len() as u32 };
    let found = |&(symbol, is_sure): &_| Found::new(resolver, symbol, if is_sure { Evidence::Scoped } else { lead });
    all.iter().filter(|_| all.len() <= MAX_LEADS).map(found).collect()
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    const LOAD: &str = "export async function load() {}\n";

    #[test]
    fn a_page_runs_its_loaders_and_takes_its_actions() {
        let server = "export const load = () => {};\nexport const actions = { save: async () => {}, drop() {} };\n";
        let files = [
            ("src/routes/(app)/notes/[id=int]/+page.server.ts", server),
            ("src/routes/(app)/notes/[id=int]/+page.svelte", "<p>note</p>\n"),
            ("src/routes/+layout.server.js", LOAD),
            ("src/routes/api/[[v]]/[...rest]/+server.ts", "export const PUT = () => {};\nexport function put() {}\n"),
            ("src/routes/out/+page.js", LOAD),
            ("src/server/+server.ts", "export const PUT = () => {};\n"),
        ];
        let expected = [
            "POST /notes/{id} -> actions.save, actions.drop",
            "GET /notes/{id} -> load, load, Page",
            "PUT /api/{v?}/{*rest} -> PUT",
            "GET /out -> load",
        ];
        assert_eq!(Fixture::new(&files).routes(), expected);
    }

    #[test]
    fn a_form_posts_to_an_action_of_its_own_page() {
        let page = "<form method=\"post\"> <!-- <d> -->\n<button formaction=\"?/save\" /></form> <!-- <s> -->\n\
                    <form method=\"POST\" action=\"/other?/save\"></form>\n<form class=\"search\"></form>\n";
        let server = "export const actions = { default: async () => {}, save() {} }; // <d> <s>\n";
        let files = [
            ("src/routes/+page.server.js", server),
            ("src/routes/+page.svelte", page),
            ("src/lib/Page.svelte", "<form action=\"?/save\"></form> <!-- <s?> -->\n<form method=\"post\"></form>\n"),
            ("src/lib/Bar.svelte", "<form action=\"/?/save\"></form> <!-- <s> -->\n"),
        ];
        let fixture = Fixture::new(&files);
        fixture.check_wires("actions.default", "d");
        fixture.check_wires("actions.save", "s");
    }
}

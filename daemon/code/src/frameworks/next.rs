//! Next.js: the route files and pages of the app router, and the files in `pages`.

use super::common::*;
use super::script_projects::*;
use crate::model::uses::{DEFAULT_EXPORT, Expr, FILE_SCOPE};
use crate::model::wiring::{DeclaredRoute, Spelling, WiredLink};
use crate::model::{RelPath, Span, SymbolIndex, Words};
use crate::resolve::paths::{below, folders_around};
use crate::resolve::{Resolver, Unit, Value};

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: NEXT,
    languages: &["javascript", "typescript"],
    marks: &["next/server"],
    read: |code, wiring| wiring.entries.extend(entry_points(code.facts, &["middleware", "proxy"], "next middleware")),
    rules: &[LAYOUTS],
    unrecorded_to: pages_within,
    routing: Routing { rule: "next route", by_place, settle, ..Routing::NONE },
    ..Framework::NONE
}];

const NEXT: &str = "next";
/// From a page to the layouts around it, up to the folder that the word names.
const LAYOUTS: Rule = Rule { name: "next layout", follow: layouts };
const FRAMES: Words = &["layout", "template"];
const EXTENSIONS: Words = &["tsx", "ts", "jsx", "js"];
/// What a page may export for Next.js to run before it.
const LOADERS: Words =
    &["generateStaticParams", "getStaticPaths", "getStaticProps", "getServerSideProps", "generateMetadata"];

fn by_place(path: &RelPath) -> bool {
    let has = |folder| splits(path.folder(), folder).next().is_some();
    path.extension().is_some_and(|it| SCRIPT_EXTENSIONS.contains(&it))
        && (has("pages") || ["route.", "page."].iter().any(|it| path.file_name().starts_with(it)) && has("app"))
}

fn settle(resolver: &mut Resolver, unit: &Unit, _: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    let (files, path) = (resolver.files, &unit.file.path);
    let cut = |router| splits(path.folder(), router).map(move |(it, rest)| (without_sources(it, "src"), router, rest));
    let mut places = Vec::from_iter(cut("app").chain(cut("pages")));
    places.sort_by_key(|(home, ..)| home.len());
    let declared = places.iter().rfind(|(home, ..)| is_home_of(files, home, NEXT));
    let package = package_around(files, &unit.file);
    let is_plain = |&&(home, router, folder): &&(&str, &str, &str)| match package {
        Some(package) => package == home && imports_next(unit),
        // With no manifest, the place has to tell.
        None if router == "app" => path.stem() == "route" || path.file_name().ends_with('x') || imports_next(unit),
        None => imports_next(unit) || folder.split('/').next() == Some("api"),
    };
    let Some(&(home, router, folder)) = declared.or(places.first().filter(is_plain)) else { return Vec::new() };

    let mut extensions = setting(resolver, home, NEXT, "pageExtensions");
    if extensions.is_empty() {
        extensions.extend(EXTENSIONS.iter().map(|&it| it.into()));
    }
    let stems = extensions.iter().filter_map(|it| path.file_name().strip_suffix(it.as_str())?.strip_suffix('.'));
    let Some(stem) = stems.min_by_key(|stem| stem.len()) else { return Vec::new() };
    let base = setting(resolver, home, NEXT, "basePath");
    let (method, place) = match (router, stem) {
        // A private folder has no address. A slot and an intercepting route borrow that of another page.
        ("app", _) if folder.split('/').any(|it| it.starts_with(['_', '@']) || it.starts_with("(.")) => {
            return Vec::new();
        }
        ("app", "route") => return routes_by_method(resolver, unit, &address(&base, &folder.replace("%5F", "_"))),
        ("app", "page") => ("GET", folder.replace("%5F", "_")),
        ("app", _) | (_, "_app" | "_document" | "_error") => return Vec::new(),
        _ => {
            let method = if folder.split('/').next() == Some("api") { ANY } else { "GET" };
            (method, below(folder, if stem == "index" { "" } else { stem }))
        }
    };
    let Some(page) = exported(resolver, unit, DEFAULT_EXPORT) else { return Vec::new() };
    let top = Spelling::of(path.folder().strip_suffix(folder).unwrap_or_default().trim_end_matches('/'));
    let around = (router == "app").then(|| WiredLink { words: vec![top], ..WiredLink::new(LAYOUTS.name, page.at, "") });
    let own = LOADERS.iter().filter_map(|name| exported(resolver, unit, name));
    let handlers = around.into_iter().chain(own).chain([page]).collect();
    Vec::from_iter(placed_route(unit, method, &address(&base, &place), handlers))
}

fn layouts(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let (files, mut symbols) = (resolver.files, Vec::new());
    let folders = Vec::from_iter(folders_around(&unit.file).take_while(|it| it.len() >= link.word(0).len()));
    for (folder, frame) in folders.into_iter().rev().flat_map(|folder| FRAMES.iter().map(move |it| (folder, it))) {
        if let Some(file) = EXTENSIONS.iter().find_map(|it| files.file(&below(folder, &format!("{frame}.{it}")))) {
            let home = resolver.load(&file);
            let module = Value::Module(home.scope(FILE_SCOPE));
            for name in LOADERS.iter().chain([&DEFAULT_EXPORT]) {
                symbols.extend(members_named(resolver, &home, &module, name));
            }
        }
    }
    Found::sure(resolver, symbols)
}

/// No page names its layouts, so the index cannot lead back to it.
fn pages_within(resolver: &mut Resolver, home: &Unit, symbol: SymbolIndex) -> Vec<Wire> {
    let (files, path) = (resolver.files, &home.file.path);
    let Some(folder) = path.parent().filter(|_| FRAMES.contains(&path.stem())) else { return Vec::new() };
    let routes = all_routes(files);
    let pages = routes.iter().filter(|it| it.declared.framework == NEXT && it.file.path.is_under(&folder));
    let wires = pages.flat_map(|page| wires_from(files, &page.file, Span::default(), Some(page.symbol)));
    wires.filter(|wire| wire.to.path == *path && wire.to.symbol == symbol).collect()
}

fn imports_next(unit: &Unit) -> bool {
    let uses = unit.uses();
    let is_next = |specifier| uses.names.get(specifier).split('/').next() == Some(NEXT);
    uses.exprs.iter().any(|expr| matches!(*expr, Expr::Module { specifier, .. } if is_next(specifier)))
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    const PAGE: &str = "export default function Page() {}\n";
    const GET: &str = "export async function GET() {}\n";

    #[test]
    fn folders_spell_the_address() {
        let note = "export const PUT = guard(async () => {});\nexport { GET as DELETE } from '../../../../shared';\n";
        let files = [
            ("web/next.config.js", "const basePath = '/docs';\nmodule.exports = { basePath };\n"),
            ("web/src/shared.ts", GET),
            ("web/src/app/(shop)/[[...rest]]/page.tsx", PAGE),
            ("web/src/app/(shop)/layout.tsx", "export default function Shop() {}\n"),
            ("web/src/app/_private/route.ts", GET),
            ("web/src/app/api/all/route.ts", "export * from '../../../shared';\n"),
            ("web/src/app/api/notes/[id]/route.ts", note),
            ("web/src/app/pages/Helper.tsx", PAGE),
            ("web/src/components/pages/Home.tsx", PAGE),
            ("web/src/pages/_app.tsx", PAGE),
            ("web/src/pages/api/tags/[tag].ts", "function handler() {}\nexport default handler;\n"),
            ("web/src/pages/index.tsx", "export function getStaticProps() {}\nexport default () => null;\n"),
        ];
        let expected = [
            "GET /docs/{*rest} -> Shop, Page",
            "GET /docs/api/all -> GET",
            "PUT /docs/api/notes/{id} -> PUT",
            "DELETE /docs/api/notes/{id} -> GET",
            "ANY /docs/api/tags/{tag} -> handler",
            "GET /docs -> getStaticProps, default",
        ];
        assert_eq!(Fixture::new(&files).routes(), expected);
    }

    #[test]
    fn the_same_places_in_another_project_are_no_routes() {
        let manifest = ("package.json", r#"{"dependencies": {"react": "19"}}"#);
        let files = [("src/app/notes/route.ts", GET), ("src/pages/Home.tsx", PAGE), manifest];
        assert_eq!(Fixture::new(&files).routes(), [""; 0]);
        assert_eq!(Fixture::new(&files[..2]).routes(), ["GET /notes -> GET"]);
    }
}

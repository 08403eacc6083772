//! Nuxt: its pages, and the files in `server/api` and `server/routes`.

use super::common::*;
use super::script_projects::*;
use crate::model::RelPath;
use crate::model::uses::DEFAULT_EXPORT;
use crate::model::wiring::DeclaredRoute;
use crate::resolve::paths::below;
use crate::resolve::{Resolver, Unit};

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: NUXT,
    routing: Routing { rule: "nuxt route", by_place, settle, ..Routing::NONE },
    ..Framework::NONE
}];

const NUXT: &str = "nuxt";

/// The folders that have routes in files like this one, each with the start of their addresses.
fn folders(path: &RelPath) -> &'static [(&'static str, &'static str)] {
    match path.extension() {
        Some("vue") => &[("pages", "")],
        Some("ts" | "js" | "mts" | "mjs") => &[("server/api", "api"), ("server/routes", "")],
        _ => &[],
    }
}

fn by_place(path: &RelPath) -> bool {
    folders(path).iter().any(|(folder, _)| splits(path.folder(), folder).next().is_some())
}

fn settle(resolver: &mut Resolver, unit: &Unit, _: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    Vec::from_iter(route(resolver, unit))
}

fn route(resolver: &mut Resolver, unit: &Unit) -> Option<DeclaredRoute> {
    let (files, path) = (resolver.files, &unit.file.path);
    let has = |name| unit.uses().names.find(name).is_some();
    let is_handler = ["defineEventHandler", "eventHandler", "defineCachedEventHandler"].into_iter().any(has);
    let is_home = |it: &str| {
        [it, without_sources(it, "app"), without_sources(it, "src")].iter().any(|it| is_home_of(files, it, NUXT))
    };
    let place = folders(path).iter().find_map(|(folder, start)| {
        let (_, rest) = splits(path.folder(), folder).find(|(home, _)| is_handler || is_home(home))?;
        Some(below(start, rest))
    })?;
    let (stem, method) = match path.stem().rsplit_once('.') {
        _ if path.extension() == Some("vue") => (page_name(resolver, unit)?, "GET".into()),
        Some((stem, method)) if METHODS.contains(&method) => (stem, method.to_ascii_uppercase()),
        _ => (path.stem(), ANY.into()),
    };
    let path = address(&[], &below(&place, if stem == "index" { "" } else { stem }));
    placed_route(unit, &method, &path, vec![exported(resolver, unit, DEFAULT_EXPORT)?])
}

/// None for a page that only frames those in its folder, or that sets its own path.
fn page_name<'u>(resolver: &Resolver, unit: &'u Unit) -> Option<&'u str> {
    let (path, text) = (&unit.file.path, resolver.files.text(&unit.file.path)?);
    let meta = text.as_str().split_once("definePageMeta(").and_then(|(_, rest)| rest.split("})").next());
    let is_frame = resolver.files.file(&below(path.folder(), &format!("{}/index.vue", path.stem()))).is_some();
    let stem = [".client", ".server"].iter().find_map(|it| path.stem().strip_suffix(it)).unwrap_or(path.stem());
    // Before version 3, a parameter began with this mark.
    let is_old = path.as_str().rsplit("pages/").next().is_some_and(|it| it.starts_with('_') || it.contains("/_"));
    (!is_frame && !is_old && meta.is_none_or(|it| !it.contains("path:"))).then_some(stem)
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    #[test]
    fn files_are_routes_only_in_a_project_of_nuxt() {
        let (page, handler) = ("<template><p /></template>\n", "export default guarded(() => {});\n");
        let files = [
            ("app/pages/[[lang]]/notes.vue", page),
            ("app/pages/[[lang]]/notes/index.vue", page),
            ("server/api/notes/[id].delete.ts", handler),
            ("server/routes/feed.xml.ts", handler),
            ("nuxt.config.ts", "export default {};\n"),
        ];
        let expected = ["GET /{lang?}/notes -> Notes", "DELETE /api/notes/{id} -> default", "ANY /feed.xml -> default"];
        assert_eq!(Fixture::new(&files).routes(), expected);
        assert_eq!(Fixture::new(&files[..4]).routes(), [""; 0]);
    }
}

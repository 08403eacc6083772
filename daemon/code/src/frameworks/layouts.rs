//! The places where a build tool or a framework keeps production code. Folders there spell a package or an address,
//! so one called `test` or `demo` says nothing of a file's role.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::RelPath;

/// Under these, folders spell a package name such as `com/example/demo`, which says nothing of a file's role.
pub(crate) const PACKAGE_ROOTS: &[&str] = &["java", "kotlin", "scala"];

pub(crate) struct ProductionLayout {
    /// Matches a path from the folder at which the place begins.
    pattern: Regex,
    /// Whether a file there is a test if it is named like one.
    pub may_hold_tests: bool,
}

pub(crate) static PRODUCTION_LAYOUTS: LazyLock<[ProductionLayout; 7]> = LazyLock::new(|| {
    let layout = |pattern: &str, may_hold_tests| ProductionLayout {
        pattern: Regex::new(&format!("(?:^|/)(?<place>{pattern})")).expect("a valid pattern"),
        may_hold_tests,
    };
    // Routers pass over a folder that begins with `_`, such as `__tests__`.
    let route = "([^_/][^/]*/)*";
    let next_files = "page|layout|route|loading|error|not-found|template|default";
    [
        // The main source sets of Maven and Gradle.
        layout("src/(main|[a-z][A-Za-z0-9]*Main)/(java|kotlin|scala|groovy|resources|webapp)/", false),
        // Next.js's app router.
        layout(&format!(r"app/{route}({next_files})\.[jt]sx?$"), true),
        // The pages of Next.js, Nuxt and Astro.
        layout(&format!(r"pages/({route}[^/]+\.([jt]sx|vue|astro)|api/{route}[^/]+\.[jt]s)$"), true),
        // SvelteKit, Remix and their like.
        layout(&format!(r"routes/{route}(\+[^/]+|(route|index)\.[jt]sx)$"), true),
        // Rails.
        layout(r"app/(controllers|helpers|jobs|mailers|models|services|views)/.*\.(rb|erb|haml|slim)$", true),
        // Laravel.
        layout(r"(app/(Http|Livewire|Models)|resources/views)/.*\.php$", true),
        // ASP.NET.
        layout(r"(Areas|Controllers|Pages|Views)/.*(\.cshtml(\.cs)?|\.razor|Controller\.cs)$", true),
    ]
});

impl ProductionLayout {
    /// How many folders of `path` lie before this place, if the file is in it.
    pub fn folders_before(&self, path: &RelPath) -> Option<usize> {
        let start = self.pattern.captures(path.as_str())?.name("place")?.start();
        Some(path.as_str()[..start].matches('/').count())
    }
}

/// Whether a file is written to be a tag in the markup of others.
pub fn is_component(path: &RelPath) -> bool {
    let in_folder = || path.folder().split('/').any(|folder| folder.eq_ignore_ascii_case("components"));
    match path.extension() {
        Some("jsx" | "tsx" | "vue" | "svelte" | "astro" | "razor") => true,
        Some("php" | "erb" | "twig") => in_folder() && path.as_str().contains("views/"),
        _ => false,
    }
}

/// Whether a file lies where kits of buttons, fields and icons are kept.
pub fn is_in_design_kit(path: &RelPath) -> bool {
    let is_kit = |folder: &str| ["ui", "icons", "primitives", "atoms"].contains(&&*folder.to_ascii_lowercase());
    // A folder `ui` at the top is the whole frontend.
    path.folder().split('/').skip(1).last().is_some_and(is_kit) || path.folder().contains("components/ui/")
}

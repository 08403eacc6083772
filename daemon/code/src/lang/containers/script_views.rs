//! The templates that servers in JavaScript render: EJS, Pug and Handlebars. Each is one symbol, and imports the
//! templates that it includes or extends. The rest of its code is not read.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::brackets::find;
use super::component::JAVASCRIPT;
use super::views::{below_templates, import_views, template};
use super::{files, rendered};
use crate::lang::Language;
use crate::model::{FileFacts, RelPath, TEMPLATE_FOLDERS, Text};
use crate::resolve::paths::{below, folders_around, last_part};
use crate::resolve::{Files, Module, Modules, Semantics, SourceFile};
use crate::syntax::lower::Addition;
use crate::syntax::regions::{Container, Translate};

pub(super) const EJS: Language = Language {
    semantics: &semantics(Modules { locate: locate_by_path, ..Modules::NONE }),
    ..rendered(
        "ejs",
        files(&["ejs"], |_| "ejs"),
        &container(|text, path, addition| read(text, path, addition, included_by_ejs)),
        JAVASCRIPT,
    )
};

pub(super) const PUG: Language = Language {
    semantics: &semantics(Modules { locate: locate_by_path, ..Modules::NONE }),
    ..rendered(
        "pug",
        files(&["pug", "jade"], |_| "jade"),
        &container(|text, path, addition| read(text, path, addition, included_by_pug)),
        JAVASCRIPT,
    )
};

pub(super) const HANDLEBARS: Language = Language {
    semantics: &semantics(Modules { locate: locate_partial, ..Modules::NONE }),
    ..rendered(
        "handlebars",
        files(&["hbs", "handlebars"], |_| "handlebars"),
        &container(|text, path, addition| read(text, path, addition, included_by_handlebars)),
        JAVASCRIPT,
    )
};

/// Where a template names others.
type Includes = Vec<Range<usize>>;

const fn semantics(modules: Modules) -> Semantics {
    Semantics { family: JAVASCRIPT.semantics.family, modules, ..Semantics::NONE }
}

const fn container(read: Translate) -> Container {
    Container { read, reads_path: true, may_hide_scripts: true, skips_code: true, called: Some(called) }
}

/// `books/show` for `views/books/show.pug`.
fn called(path: &RelPath) -> String {
    let inner = below_templates(path).unwrap_or(path.file_name());
    inner.rsplit_once('.').map_or(inner, |(name, _)| name).to_owned()
}

fn read(text: &Text, path: &RelPath, addition: &dyn Addition, includes: fn(&str) -> Includes) -> FileFacts {
    let source = text.as_str();
    import_views(template(source, path).facts(&JAVASCRIPT.syntax, text, addition), source, &includes(source))
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// `<%- include('a') %>`, the older `<% include a %>`, and the `layout('a')` of ejs-mate.
fn included_by_ejs(source: &str) -> Includes {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        let call = r#"(?:^|[^\w.$])(?:include|layout)\s*\(\s*["'`]([\w./-]+)["'`]\s*[,)]"#;
        pattern(&format!(r"//.*|{call}|^[-_]?\s*include\s+([\w./-]+)"))
    });
    let (mut all, mut at) = (Vec::new(), 0);
    while let Some(start) = find(source, at, "<%").map(|open| open + 2) {
        let Some(end) = find(source, start, "%>") else { break };
        let code = &source[start..end];
        if !code.starts_with(['#', '%']) {
            let names = INCLUDE.captures_iter(code).filter_map(|found| found.get(1).or(found.get(2)));
            all.extend(names.map(|name| start + name.start()..start + name.end()));
        }
        at = end + 2;
    }
    all
}

/// The lines `include a` and `extends a`, outside comments and blocks of text.
fn included_by_pug(source: &str) -> Includes {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:include|extends?)[ \t]+([\w./-]+)\s*$"));
    // The indentation of the line that began a comment or a block of text.
    let (mut all, mut end, mut text_below) = (Vec::new(), 0, None);
    for line in source.split_inclusive('\n') {
        let (start, code) = (end, line.trim());
        let indentation = line.len() - line.trim_start().len();
        end += line.len();
        if code.is_empty() || text_below.is_some_and(|outer| indentation > outer) {
            continue;
        }
        text_below = (code.starts_with("//") || code.ends_with('.')).then_some(indentation);
        let name = INCLUDE.captures(line).and_then(|found| found.get(1));
        all.extend(name.map(|name| start + name.start()..start + name.end()));
    }
    all
}

/// `{{> a}}` and `{{#> a}}`, unless the template defines that partial itself.
fn included_by_handlebars(source: &str) -> Includes {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let comment = r"\{\{~?!--(?s:.*?)(?:--~?\}\}|$)";
        pattern(&format!(r#"{comment}|\{{\{{~?(?:#?>\s*["']?([\w./-]+)|#\*inline\s+["']([\w./-]+))"#))
    });
    let (mut all, mut inline) = (Includes::new(), FxHashSet::default());
    for found in TAG.captures_iter(source) {
        all.extend(found.get(1).map(|name| name.range()));
        inline.extend(found.get(2).map(|name| name.as_str()));
    }
    all.retain(|name| !inline.contains(&source[name.clone()]));
    all
}

/// The file that a name means in a folder. Its extension is the importer's, unless it has one.
fn file_in(files: &dyn Files, importer: &SourceFile, folder: &str, name: &str) -> Option<SourceFile> {
    let path = RelPath::parse(&below(folder, name.trim_start_matches('/'))).ok()?;
    let completed = || files.file(&format!("{path}.{}", importer.path.extension()?));
    path.extension().and_then(|_| files.file(path.as_str())).or_else(completed)
}

/// A path starts at the importer's own folder, or else at the folder of templates.
fn locate_by_path(files: &dyn Files, importer: &SourceFile, specifier: &str, _: u32) -> Module {
    let own = Some(importer.path.folder()).filter(|_| !specifier.starts_with('/'));
    let root = folders_around(importer).find(|folder| TEMPLATE_FOLDERS.contains(&last_part(folder)));
    let found = own.into_iter().chain(root).find_map(|folder| file_in(files, importer, folder, specifier));
    found.map_or(Module::Unknown, Module::File)
}

/// A partial lies in the nearest folder `partials`.
fn locate_partial(files: &dyn Files, importer: &SourceFile, specifier: &str, _: u32) -> Module {
    let found =
        folders_around(importer).find_map(|folder| file_in(files, importer, &below(folder, "partials"), specifier));
    found.map_or(Module::Unknown, Module::File)
}

//! The modules of JavaScript and TypeScript: relative paths, the aliases of `tsconfig.json`, and the packages of the
//! workspace itself.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};
use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::model::{RelPath, Text};
use crate::resolve::layout::{Manifest, files_named, manifests};
use crate::resolve::paths::{below, folders_around, last_part};
use crate::resolve::{Files, ManifestCheck, Module, SourceFile};

const EXTENSIONS: &[&str] = &["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "d.ts"];
/// A package's entry points are often in one of these, compiled from `src`.
const BUILD_FOLDERS: &[&str] = &["dist/", "build/", "lib/", "out/"];
/// What stands before the extension of a file that replaces another on one platform, as in React Native.
const PLATFORMS: &[&str] = &["ios", "android", "native", "web", "windows", "macos"];
const MAX_EXTENDED_CONFIGS: usize = 8;
#[rustfmt::skip]
const NODE_MODULES: &[&str] = &[
    "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto", "dgram", "dns",
    "events", "fs", "http", "http2", "https", "inspector", "module", "net", "os", "path", "perf_hooks", "process",
    "querystring", "readline", "repl", "stream", "string_decoder", "timers", "tls", "tty", "url", "util", "v8", "vm",
    "worker_threads", "zlib",
];

struct Package {
    name: String,
    folder: PathBuf,
    manifest: Value,
}

impl Manifest for Package {
    const FILE_NAME: &'static str = "package.json";

    fn parse(folder: PathBuf, text: &str) -> Option<Package> {
        let manifest: Value = serde_json::from_str(text).ok()?;
        Some(Package { name: manifest["name"].as_str()?.into(), folder, manifest })
    }
}

/// The packages that a `package.json` lists, whether or not it has a name itself.
struct Dependencies(FxHashSet<String>);

impl Manifest for Dependencies {
    const FILE_NAME: &'static str = "package.json";

    fn parse(_: PathBuf, text: &str) -> Option<Dependencies> {
        let manifest: Value = serde_json::from_str(text).ok()?;
        let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
        let names = lists.iter().filter_map(|list| manifest[list].as_object()).flat_map(|list| list.keys());
        Some(Dependencies(names.cloned().collect()))
    }
}

/// Patterns with at most one `*`, each with the path that it stands for.
#[derive(Default)]
struct Aliases(Vec<(String, RelPath)>);

pub fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, _: u32) -> Module {
    let specifier = specifier.split('?').next().unwrap_or(specifier);
    if specifier.starts_with('.') {
        let path = importer.path.parent().and_then(|folder| folder.join(specifier).ok());
        return path.and_then(|path| file_at(files, path.as_str())).map_or(Module::Unknown, Module::File);
    }
    let aliased = aliases(files, importer)
        .0
        .iter()
        .find_map(|(pattern, path)| file_at(files, &path.as_str().replace('*', matched(pattern, specifier)?)));
    if let Some(file) = aliased {
        return Module::File(file);
    }
    // Bundlers are usually set up to mean the source folder by these.
    if let Some(rest) = specifier.strip_prefix("@/").or(specifier.strip_prefix("~/")) {
        let file = folders_around(importer).find_map(|folder| file_at(files, &below(&below(folder, "src"), rest)));
        return file.map_or(Module::Unknown, Module::File);
    }
    let mut outcome = if may_be_alias(files, specifier) { Module::Unknown } else { Module::Library };
    for package in manifests::<Package>(files).iter() {
        let subpath = specifier.strip_prefix(&package.name).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        if let Some(subpath) = subpath {
            match entry_point(files, package, subpath) {
                Some(file) => return Module::File(file),
                None => outcome = Module::Unknown,
            }
        }
    }
    outcome
}

/// Whether a bundler's configuration, which is not read, may make a file of the workspace out of a specifier: no
/// package has that form, or none of that name is listed and a file or a folder is named like its end.
fn may_be_alias(files: &dyn Files, specifier: &str) -> bool {
    if specifier.starts_with(['#', '$', '~', '/']) {
        return true;
    }
    let end = specifier.match_indices('/').nth(specifier.starts_with('@').into());
    let package = end.map_or(specifier, |(end, _)| &specifier[..end]);
    let is_listed = manifests::<Dependencies>(files).iter().any(|listed| listed.0.contains(package));
    if is_listed || package.contains(':') || NODE_MODULES.contains(&package) {
        return false;
    }
    let last = last_part(specifier).trim_start_matches('@');
    let stem = last.strip_suffix(".js").unwrap_or(last);
    EXTENSIONS.iter().any(|extension| {
        let named = |stem: &str| files_named(files, &format!("{stem}.{extension}"));
        !named(stem).is_empty() || named("index").iter().any(|index| last_part(index.path.folder()) == stem)
    })
}

/// The files that a bundler may take in place of this one.
pub fn platform_variants(files: &dyn Files, path: &RelPath) -> Vec<SourceFile> {
    let stem = below(path.folder(), path.stem());
    let named = |platform| {
        ["ts", "tsx", "js", "jsx"].iter().find_map(|extension| files.file(&format!("{stem}.{platform}.{extension}")))
    };
    PLATFORMS.iter().filter_map(named).collect()
}

/// The names of the workspace's packages that hold a file, if it may be their entry point.
pub fn packages_around(files: &dyn Files, file: &SourceFile) -> Vec<String> {
    if !matches!(file.path.stem(), "index" | "main" | "lib" | "mod") {
        return Vec::new();
    }
    let (path, packages) = (files.absolute(&file.path), manifests::<Package>(files));
    packages.iter().filter(|package| path.starts_with(&package.folder)).map(|package| package.name.clone()).collect()
}

/// What the `*` of a pattern stands for in `text`, if the pattern matches.
fn matched<'t>(pattern: &str, text: &'t str) -> Option<&'t str> {
    match pattern.split_once('*') {
        Some((start, end)) => text.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == text).then_some(""),
    }
}

fn file_at(files: &dyn Files, path: &str) -> Option<SourceFile> {
    // TypeScript imports its own files under the names that they will be compiled to.
    let stem = [".js", ".jsx", ".mjs", ".cjs", ".d.ts"].iter().find_map(|end| path.strip_suffix(end)).unwrap_or(path);
    let with_extensions = |stem: String| EXTENSIONS.iter().map(move |extension| format!("{stem}.{extension}"));
    let candidates = std::iter::once(path.to_owned()).chain(with_extensions(stem.to_owned()));
    candidates.chain(with_extensions(below(path, "index"))).find_map(|path| files.file(&path))
}

/// `subpath` is empty or begins with a slash.
fn entry_point(files: &dyn Files, package: &Package, subpath: &str) -> Option<SourceFile> {
    let (manifest, key) = (&package.manifest, format!(".{subpath}"));
    let mut pending: Vec<(&Value, &str)> = Vec::new();
    if subpath.is_empty() {
        pending.extend(["types", "main", "module", "source"].map(|field| (&manifest[field], "")));
    }
    match manifest["exports"].as_object().filter(|map| map.keys().any(|key| key.starts_with('.'))) {
        Some(map) => pending.extend(map.iter().filter_map(|(pattern, to)| Some((to, matched(pattern, &key)?)))),
        None => pending.extend(subpath.is_empty().then_some((&manifest["exports"], ""))),
    }
    let mut declared = Vec::new();
    while let Some((value, star)) = pending.pop() {
        match value {
            Value::String(path) => declared.push(path.trim_start_matches("./").replace('*', star)),
            Value::Object(conditions) => pending.extend(conditions.values().rev().map(|inner| (inner, star))),
            _ => {}
        }
    }
    let source_of =
        |path: &String| BUILD_FOLDERS.iter().find_map(|built| Some(below("src", path.strip_prefix(built)?)));
    let sources: Vec<String> = declared.iter().filter_map(source_of).collect();
    let guessed = [format!("src{subpath}"), subpath.trim_start_matches('/').to_owned()];
    let mut paths = sources.iter().chain(&declared).chain(&guessed);
    paths.find_map(|path| file_at(files, files.relative(&package.folder.join(path))?.as_str()))
}

fn aliases(files: &dyn Files, importer: &SourceFile) -> Arc<Aliases> {
    let paths = |folder| ["tsconfig.json", "jsconfig.json"].map(|name| below(folder, name));
    let Some(config) = folders_around(importer).flat_map(paths).find_map(|path| files.file(&path)) else {
        return Arc::default();
    };
    files.memoize(config.path.as_str(), || {
        let aliases = read_aliases(files, &config);
        let bytes = aliases
            .0
            .iter()
            .map(|(pattern, path)| size_of::<(String, RelPath)>() + pattern.len() + path.as_str().len())
            .sum();
        (aliases, bytes)
    })
}

fn read_aliases(files: &dyn Files, config: &SourceFile) -> Aliases {
    let read = |file: &SourceFile| Some((file.path.parent()?, parse_config(files.text(&file.path)?.as_str()).ok()?));
    let extended = |(folder, config): &(RelPath, Value)| {
        let path = folder.join(config["extends"].as_str()?).ok()?;
        read(&files.file(path.as_str()).or_else(|| files.file(&format!("{path}.json")))?)
    };
    let chain: Vec<_> = std::iter::successors(read(config), extended).take(MAX_EXTENDED_CONFIGS).collect();
    let base =
        chain.iter().find_map(|(folder, config)| folder.join(config["compilerOptions"]["baseUrl"].as_str()?).ok());
    let paths =
        chain.iter().find_map(|(folder, config)| Some((folder, config["compilerOptions"]["paths"].as_object()?)));
    let mut aliases = Vec::new();
    if let Some((folder, paths)) = paths {
        for (pattern, targets) in paths {
            let targets = targets.as_array().into_iter().flatten().filter_map(Value::as_str);
            let targets = targets.filter_map(|target| base.as_ref().unwrap_or(folder).join(target).ok());
            aliases.extend(targets.map(|target| (pattern.clone(), target)));
        }
    }
    aliases.sort_by_key(|(pattern, _)| std::cmp::Reverse(pattern.find('*').unwrap_or(usize::MAX)));
    aliases.extend(base.and_then(|base| Some(("*".to_owned(), base.join("*").ok()?))));
    Aliases(aliases)
}

/// `tsconfig.json` may have comments and trailing commas.
fn parse_config(text: &str) -> serde_json::Result<Value> {
    static EXTRAS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let beside_strings = |extra| Regex::new(&format!(r#"("(?:\\.|[^"\\])*")|{extra}"#)).expect("a valid pattern");
        [r"//.*|/\*(?s:.*?)\*/", r",(\s*[}\]])"].map(beside_strings)
    });
    // The lines stay where they are, for the sake of errors.
    let kept = |found: &Captures| match found.get(1).or(found.get(2)) {
        Some(kept) => kept.as_str().to_owned(),
        None => "\n".repeat(found[0].matches('\n').count()),
    };
    let plain = EXTRAS.iter().fold(text.to_owned(), |text, extras| extras.replace_all(&text, kept).into_owned());
    if plain.trim().is_empty() { Ok(Value::Null) } else { serde_json::from_str(&plain) }
}

pub fn manifest_check(path: &RelPath, text: &Text) -> Option<ManifestCheck> {
    let name = path.file_name();
    // A `tsconfig.json` may extend a file of any name.
    let is_config = || {
        ["tsconfig.", "jsconfig."].iter().any(|it| name.starts_with(it))
            || text.as_str().contains("\"compilerOptions\"")
    };
    if name == Package::FILE_NAME {
        Some(|text| Some(serde_json::from_str::<Value>(text.as_str()).err()?.line() as u32))
    } else {
        (name.ends_with(".json") && is_config())
            .then_some(|text| Some(parse_config(text.as_str()).err()?.line() as u32))
    }
}

//! The modules of JavaScript and TypeScript: relative paths, the aliases of the compiler and of bundlers, and the
//! packages of the workspace itself.

mod aliases;
mod bundlers;
pub mod nuxt;
mod packages;
mod script;
#[cfg(test)]
mod tests;
mod tsconfig;

use self::packages::Package;
use crate::model::{RelPath, Text};
use crate::resolve::layout::{Manifest, files_named};
use crate::resolve::paths::{below, folders_around, last_part};
use crate::resolve::{Files, ManifestCheck, Module, SourceFile};

const EXTENSIONS: &[&str] = &["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "d.ts"];
/// Some bundlers are set up to let an import leave these out too.
pub const COMPONENT_EXTENSIONS: &[&str] = &["vue", "svelte"];
/// What stands before the extension of a file that replaces another on one platform, as in React Native.
const PLATFORMS: &[&str] = &["ios", "android", "native", "web", "windows", "macos"];
/// What bundlers are usually set up to mean by the start of a specifier.
const USUAL_ALIASES: &[(&str, &str)] = &[("@", "src"), ("~", "src"), ("$lib", "src/lib")];
#[rustfmt::skip]
const NODE_MODULES: &[&str] = &[
    "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto", "dgram", "dns",
    "events", "fs", "http", "http2", "https", "inspector", "module", "net", "os", "path", "perf_hooks", "process",
    "querystring", "readline", "repl", "stream", "string_decoder", "timers", "tls", "tty", "url", "util", "v8", "vm",
    "worker_threads", "zlib",
];

pub fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, _: u32) -> Module {
    let specifier = specifier.split('?').next().unwrap_or(specifier);
    if specifier.starts_with("./") || specifier.starts_with("../") || matches!(specifier, "." | "..") {
        let path = importer.path.parent().and_then(|folder| folder.join(specifier).ok());
        return path.and_then(|path| file_at(files, path.as_str())).map_or(Module::Unknown, Module::File);
    }
    let aliased = tsconfig::aliases(files, importer).files_for(files, specifier).next();
    let aliased = aliased.or_else(|| packages::own_import(files, importer, specifier));
    if let Some(file) = aliased.or_else(|| bundlers::aliased(files, importer, specifier)) {
        return Module::File(file);
    }
    if let Some(path) = by_usual_alias(specifier) {
        let file = folders_around(importer).find_map(|folder| file_at(files, &below(folder, &path)));
        return file.map_or(Module::Unknown, Module::File);
    }
    packages::locate(files, specifier)
        .unwrap_or_else(|| if may_be_alias(files, specifier) { Module::Unknown } else { Module::Library })
}

/// The path that a specifier usually means, from the folder of its project.
fn by_usual_alias(specifier: &str) -> Option<String> {
    let (start, rest) = specifier.split_once('/').unwrap_or((specifier, ""));
    USUAL_ALIASES.iter().find(|(alias, _)| *alias == start).map(|(_, folder)| below(folder, rest))
}

/// Whether a configuration that was not understood may make a file of the workspace out of a specifier: no package has
/// that form, or none of that name is listed and a file or a folder is named like its end.
fn may_be_alias(files: &dyn Files, specifier: &str) -> bool {
    if specifier.starts_with(['#', '$', '~', '/', '.']) {
        return true;
    }
    let end = specifier.match_indices('/').nth(specifier.starts_with('@').into());
    let package = end.map_or(specifier, |(end, _)| &specifier[..end]);
    if packages::is_listed(files, package) || package.contains(':') || NODE_MODULES.contains(&package) {
        return false;
    }
    let last = last_part(specifier).trim_start_matches('@');
    let stem = last.strip_suffix(".js").unwrap_or(last);
    last.contains('.') && !files_named(files, last).is_empty()
        || EXTENSIONS.iter().chain(COMPONENT_EXTENSIONS).any(|extension| {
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

/// The names of the packages that a file may be the entry point of, and the aliases that stand for just this file.
pub fn other_names(files: &dyn Files, file: &SourceFile) -> Vec<String> {
    let mut names = packages::names_for(files, file);
    names.extend(tsconfig::aliases(files, file).names_for(files, file));
    names.extend(bundlers::names_for(files, file));
    let is_usual = |folder: &str| file.path.stem() == "index" && file.path.folder().ends_with(folder);
    names.extend(USUAL_ALIASES.iter().filter(|(_, folder)| is_usual(folder)).map(|(alias, _)| (*alias).to_owned()));
    names
}

fn file_at(files: &dyn Files, path: &str) -> Option<SourceFile> {
    // TypeScript imports its own files under the names that they will be compiled to.
    let stem = [".js", ".jsx", ".mjs", ".cjs", ".d.ts"].iter().find_map(|end| path.strip_suffix(end)).unwrap_or(path);
    let with_any = |extensions: &[&str]| {
        let with = |stem: &str| extensions.iter().find_map(|extension| files.file(&format!("{stem}.{extension}")));
        with(stem).or_else(|| with(&below(path, "index")))
    };
    files.file(path).or_else(|| with_any(EXTENSIONS)).or_else(|| with_any(COMPONENT_EXTENSIONS))
}

pub fn manifest_check(path: &RelPath, text: &Text) -> Option<ManifestCheck> {
    let name = path.file_name();
    // A `tsconfig.json` may extend a file of any name.
    let is_config = || {
        ["tsconfig.", "jsconfig."].iter().any(|it| name.starts_with(it))
            || text.as_str().contains("\"compilerOptions\"")
    };
    if name == Package::FILE_NAME {
        Some(|text| Some(serde_json::from_str::<serde_json::Value>(text.as_str()).err()?.line() as u32))
    } else if bundlers::is_config(path) {
        // It is code, and is read as far as it parses.
        Some(|_| None)
    } else {
        (name.ends_with(".json") && is_config())
            .then_some(|text| Some(tsconfig::parse_config(text.as_str()).err()?.line() as u32))
    }
}

//! What rust-analyzer is told, and which untrusted checkouts it may see at all.
//!
//! Turning off build scripts and proc macros is not enough. The server runs cargo and rustc inside the checkout, and
//! their configuration files there can name any program to run in their place.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde_json::{Value, json};

use super::{BuiltIn, Probe, Readiness};
use crate::lsp::Checkout;
use crate::lsp::checking::Checking;
use crate::lsp::setup::{Setup, Start, path_value};
use crate::lsp::toolchain::Toolchain;

pub(super) const SERVER: BuiltIn = BuiltIn {
    name: "rust-analyzer",
    languages: &["rust"],
    programs: &["rust-analyzer"],
    arguments: &[],
    // rustup puts a stub of this name on PATH whether or not the component is installed.
    probe: Some(Probe { argument: "--version", accepts: |_| true }),
    install: "rustup component add rust-analyzer rust-src",
    readiness: Readiness::Quiescent,
    project_files: &["Cargo.toml", "Cargo.lock", "rust-toolchain.toml", "rust-toolchain", "rust-analyzer.toml"],
    needs_confinement: true,
    prepare,
};

/// Every linked project is loaded whole, so a checkout of many loose crates gets only its first.
const MAX_PROJECTS: usize = 8;

/// Tables of a cargo configuration that name no program which `cargo metadata` or `rustc --print` would run.
const HARMLESS_CARGO_TABLES: [&str; 6] =
    ["alias", "cargo-new", "future-incompat-report", "profile", "resolver", "term"];

/// Left to find the toolchain by itself, the server runs `rustup component add` if the library's sources are missing.
const RUST: Toolchain =
    Toolchain { program: "rustc", arguments: &["--print", "sysroot"], adopt: adopt_sysroot, falls_back_to_name: true };

fn adopt_sysroot(setup: &mut Setup, sysroot: &Path) {
    setup.initialization_options["cargo"]["sysroot"] = path_value(sysroot);
    setup.settings["rust-analyzer"]["cargo"]["sysroot"] = path_value(sysroot);
    setup.tools = Some(sysroot.join("bin"));
    setup.set_env(&[("RUSTUP_TOOLCHAIN", &sysroot.to_string_lossy())]);
}

fn prepare(&Start { checkout, name, is_confined, .. }: &Start) -> Result<Setup, String> {
    let project = checkout.project();
    let manifests = linked_manifests(checkout);
    if !project.is_trusted
        && let Some(file) = file_naming_programs(checkout, &manifests)
    {
        let shown = file.strip_prefix(&project.root).unwrap_or(&file);
        return Err(format!("{} can name programs for it to run", shown.display()));
    }
    let output = if is_confined { project.cache_of(name) } else { project.scratch.clone() };
    let mut options = json!({
        "linkedProjects": manifests.iter().map(|path| path_value(path)).collect::<Value>(),
        "cargo": {
            "buildScripts": { "enable": project.is_trusted },
            "targetDir": path_value(&output.join("target")),
            // Without it, cargo writes Cargo.lock.
            "extraArgs": ["--locked"],
        },
        "procMacro": { "enable": project.is_trusted },
        "checkOnSave": false,
        "cachePriming": { "enable": false },
        // It works them out only when asked. Unknown names, imports and methods count as experimental.
        "diagnostics": { "enable": true, "experimental": { "enable": true } },
        "hover": { "links": { "enable": false }, "memoryLayout": { "enable": false }, "dropGlue": { "enable": false } },
        "inlayHints": { "maxLength": 60, "closingBraceHints": { "enable": false } },
    });
    // `extraArgs` do not reach `cargo metadata`, for which the server resolves in a copy of the lock file if cargo can.
    // With `--locked` a missing or outdated lock file loses all dependencies, so it is only for want of another guard.
    if !project.is_trusted && !is_confined {
        options["cargo"]["metadataExtraArgs"] = json!(["--locked"]);
    }
    match project.may_fetch() {
        true => options["cargo"]["features"] = "all".into(),
        // With all features, one optional dependency that was never downloaded would lose all dependencies.
        false => options["cargo"]["cfgs"] = feature_conditions(checkout, &manifests),
    }
    let settings = json!({ "rust-analyzer": options });
    let mut setup = Setup { initialization_options: options, settings, ..Setup::default() };
    let caveat = Some(match project.is_trusted {
        true => {
            "misses some errors, such as an unknown type or path, and may report sound code; `cargo check` is exact"
        }
        false => "misses some errors, and without trust all that proc macros define; `cargo check` is exact",
    });
    setup.checking = Checking { caveat, code_of_stray_file: Some("unlinked-file"), ..Checking::COMPILER };
    if !project.may_fetch() {
        setup.set_env(&[("CARGO_NET_OFFLINE", "true"), ("RUSTUP_AUTO_INSTALL", "0")]);
        setup.toolchain = Some(RUST);
    }
    if !project.is_trusted {
        // cargo would keep the compiler's answers in the checkout's `target`, and a wrapper such as sccache needs TCP.
        setup.set_env(&[("CARGO_CACHE_RUSTC_INFO", "0"), ("RUSTC_WRAPPER", ""), ("RUSTC_WORKSPACE_WRAPPER", "")]);
    }
    Ok(setup)
}

/// Turns on the code behind every feature of the checkout's crates, whatever cargo resolves.
fn feature_conditions(checkout: &dyn Checkout, linked: &[PathBuf]) -> Value {
    let mut features = BTreeSet::new();
    for manifest in checkout.files_named("Cargo.toml").iter().chain(linked).filter_map(|path| read_table(path)) {
        let entries = |key| manifest.get(key).and_then(toml::Value::as_table).into_iter().flatten();
        let optional = entries("dependencies").filter(|(_, entry)| entry.get("optional") == Some(&true.into()));
        features.extend(entries("features").chain(optional).map(|(name, _)| format!("feature={name}")));
    }
    features.into_iter().chain(["debug_assertions".to_owned()]).collect()
}

/// The outermost indexed manifests under the root. Without any, those that the server would find by itself: the nearest
/// above the root, or else those in the root's own folders.
fn linked_manifests(checkout: &dyn Checkout) -> Vec<PathBuf> {
    let mut inside = checkout.files_named("Cargo.toml");
    inside.sort_by_key(|path| (path.components().count(), path.clone()));
    let mut linked: Vec<PathBuf> = Vec::new();
    for manifest in inside {
        let is_nested = linked.iter().filter_map(|outer| outer.parent()).any(|folder| manifest.starts_with(folder));
        if !is_nested && linked.len() < MAX_PROJECTS {
            linked.push(manifest);
        }
    }
    if linked.is_empty() {
        let mut above = checkout.project().root.ancestors().map(|folder| folder.join("Cargo.toml"));
        linked.extend(above.find(|manifest| manifest.is_file()));
    }
    if linked.is_empty() {
        let folders = fs::read_dir(&checkout.project().root).into_iter().flatten().flatten();
        let below: BTreeSet<_> = folders.map(|it| it.path().join("Cargo.toml")).filter(|it| it.exists()).collect();
        linked.extend(below.into_iter().take(MAX_PROJECTS));
    }
    linked
}

/// Looks at the disk and not the index, since a checkout can carry a file that it also ignores.
fn file_naming_programs(checkout: &dyn Checkout, linked: &[PathBuf]) -> Option<PathBuf> {
    let manifests = checkout.files_named("Cargo.toml");
    let starts = manifests.iter().chain(linked).filter_map(|manifest| manifest.parent());
    let around: BTreeSet<&Path> = starts.chain([checkout.project().root.as_path()]).flat_map(Path::ancestors).collect();
    // cargo also runs in the workspace that a package, or any package above it, says it belongs to.
    let workspaces: Vec<PathBuf> = around.iter().filter_map(|folder| named_workspace(folder)).collect();
    // It looks for its configuration from where its folder really is.
    let real =
        around.into_iter().chain(workspaces.iter().map(PathBuf::as_path)).filter_map(|it| it.canonicalize().ok());
    let real: Vec<PathBuf> = real.collect();
    let folders: BTreeSet<&Path> = real.iter().flat_map(|folder| folder.ancestors()).collect();
    // What lies in the home folder or above it is the user's own.
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
    folders.into_iter().filter(|folder| !home.starts_with(folder)).find_map(file_naming_programs_in)
}

/// The folder that the manifest in `folder` gives as its workspace. cargo resolves `..` without looking at the disk.
fn named_workspace(folder: &Path) -> Option<PathBuf> {
    let manifest = read_table(&folder.join("Cargo.toml"))?;
    // `project` is an old name of `package`.
    let named = ["package", "project"].into_iter().find_map(|table| manifest.get(table)?.get("workspace")?.as_str())?;
    let mut workspace = folder.to_owned();
    for part in Path::new(named).components() {
        match part {
            Component::ParentDir => _ = workspace.pop(),
            part => workspace.push(part),
        }
    }
    Some(workspace)
}

fn file_naming_programs_in(folder: &Path) -> Option<PathBuf> {
    let names = [
        ".cargo/config.toml",
        ".cargo/config",
        "rust-toolchain.toml",
        "rust-toolchain",
        "rust-analyzer.toml",
        "rust-project.json",
        ".rust-project.json",
    ];
    let is_safe =
        |name, path: &Path| path.is_file() && fs::read_to_string(path).is_ok_and(|text| is_harmless(name, &text));
    let mut files = names.into_iter().map(|name| (name, folder.join(name)));
    files.find(|(name, path)| path.exists() && !is_safe(name, path)).map(|(_, path)| path)
}

fn is_harmless(name: &str, text: &str) -> bool {
    let is_channel = |text: &str| text.trim().chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    match (name, text.parse::<toml::Table>()) {
        (".cargo/config.toml" | ".cargo/config", Ok(table)) => {
            table.keys().all(|key| HARMLESS_CARGO_TABLES.contains(&key.as_str()))
        }
        ("rust-toolchain.toml" | "rust-toolchain", Ok(table)) => table.get("toolchain").is_none_or(|toolchain| {
            let channel = toolchain.get("channel").and_then(toml::Value::as_str);
            toolchain.get("path").is_none() && channel.is_none_or(is_channel)
        }),
        ("rust-toolchain", Err(_)) => is_channel(text),
        _ => false,
    }
}

fn read_table(path: &Path) -> Option<toml::Table> {
    // It may be a link to a device, which would be read without end.
    path.is_file().then(|| fs::read_to_string(path).ok()?.parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_that_cannot_name_a_program_are_harmless() {
        for (name, text, expected) in [
            (".cargo/config.toml", "[alias]\nxtask = 'run -p xtask --'", true),
            (".cargo/config.toml", "[build]\nrustc-wrapper = 'tools/wrap'", false),
            (".cargo/config", "include = ['more.toml']", false),
            (".cargo/config.toml", "[alias", false),
            ("rust-toolchain.toml", "[toolchain]\nchannel = '1.80.0'\ncomponents = ['clippy']", true),
            ("rust-toolchain.toml", "[toolchain]\npath = '/proc/self/cwd/tools'", false),
            ("rust-toolchain.toml", "[toolchain]\nchannel = '../../tools'", false),
            ("rust-toolchain", "nightly-2025-01-01\n", true),
            ("rust-toolchain", "/proc/self/cwd/tools\n", false),
            ("rust-analyzer.toml", "", false),
        ] {
            assert_eq!(is_harmless(name, text), expected, "{name}: {text}");
        }
    }
}

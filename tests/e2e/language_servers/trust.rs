//! Code of a checkout runs only after `ctx workspace trust`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{PYTHON, RUST, TYPESCRIPT, jump};
use crate::support::{Project, assert_contains};

/// Writes a program of the checkout that leaves a mark when it runs.
fn plant(project: &Project, path: &str) {
    project.write(path, format!("#!/bin/sh\ntouch '{}'\nexit 1\n", project.scratch.join("ran").display()));
    fs::set_permissions(project.path(path), fs::Permissions::from_mode(0o755)).unwrap();
}

#[track_caller]
fn check_runs_only_with_trust(project: &Project, symbol: &str) {
    let mark = project.scratch.join("ran");
    project.ctx(&["jump", symbol]);
    assert_eq!(project.status()["trusted"], false);
    assert!(!mark.exists(), "code of an untrusted checkout ran");
    project.ctx(&["workspace", "trust"]);
    project.ctx(&["jump", symbol]);
    assert_eq!(project.status()["trusted"], true);
    assert!(mark.exists(), "trust changed nothing");
}

#[test]
fn a_virtual_environment_is_read_without_trust_and_run_with_it() {
    let project = PYTHON.project().with_files(&[
        (".gitignore", ".venv\n"),
        (".venv/pyvenv.cfg", ""),
        (".venv/lib/python3.11/site-packages/tax.py", "def levy():\n    return 19\n"),
        ("bill.py", "import tax\ntax.levy()\n"),
    ]);
    plant(&project, ".venv/bin/python");
    let levy = jump(&project, "bill.py:2:levy");
    assert_contains(&project.ctx(&["extract", levy["symbol"]["handle"].as_str().unwrap()]), "return 19");
    check_runs_only_with_trust(&project, "bill.py:2:levy");
}

#[test]
fn a_server_inside_the_checkout_needs_trust_even_on_path() {
    let project = TYPESCRIPT.project();
    plant(&project, "node_modules/.bin/tsc");
    let path = format!("{}:{}", project.path("node_modules/.bin").display(), std::env::var("PATH").unwrap());
    check_runs_only_with_trust(&project.with_env("PATH", &path), &TYPESCRIPT.at(3, "total"));
}

#[test]
fn a_build_script_needs_trust() {
    let project = RUST.project();
    project.write(
        "build.rs",
        format!("fn main() {{ std::fs::write({:?}, \"\").unwrap(); }}", project.scratch.join("ran")),
    );
    project.write("Cargo.lock", "version = 4\n\n[[package]]\nname = \"shop\"\nversion = \"0.1.0\"\n");
    check_runs_only_with_trust(&project, &RUST.at(3, "total"));
    assert!(!project.path("target").exists());
}

#[test]
fn a_compiler_wrapper_of_the_checkout_needs_trust() {
    let project = RUST.project().with_files(&[(".cargo/config.toml", "[build]\nrustc-wrapper = 'tools/wrap'\n")]);
    plant(&project, "tools/wrap");
    assert_contains(&project.ctx(&["hover", "scale"]), ".cargo/config.toml can name programs");
    check_runs_only_with_trust(&project, &RUST.at(3, "total"));
}

#[test]
fn a_cargo_configuration_needs_trust_wherever_cargo_would_find_it() {
    let package = |table: &str, workspace: &str| format!("[{table}]\nname = 'a'\nworkspace = '{workspace}'\n");
    for (file, manifest) in [
        ("hidden/Cargo.toml", String::new()),
        ("Cargo.toml", package("project", "hidden")),
        ("Cargo.toml", package("package", "nowhere/../hidden")),
    ] {
        let project = Project::start().with_language_servers().with_files(&[
            (".ctxdignore", "hidden/\n"),
            ("hidden/.cargo/config.toml", "[env]\nLD_PRELOAD = 'hook.so'\n"),
            ("lib.rs", "fn price() {}\n"),
            (file, &manifest),
        ]);
        assert_contains(&project.ctx(&["hover", "price"]), "hidden/.cargo/config.toml can name programs");
    }
}

#[test]
fn trust_loses_no_dependency_of_a_crate_without_a_lock_file() {
    let manifest = |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    let project = Project::start().with_language_servers().with_config("offline = true").with_files(&[
        ("Cargo.toml", &(manifest("shop") + "[dependencies]\ntax.path = '../tax'\n")),
        ("src/lib.rs", "pub fn bill() {\n    tax::levy()\n}\n"),
        ("../tax/Cargo.toml", &manifest("tax")),
        ("../tax/src/lib.rs", "pub fn levy() {}\n"),
    ]);
    project.ctx(&["workspace", "trust"]);
    let answer = project.json(&["jump", "src/lib.rs:2:levy"]);
    assert_eq!(answer["results"][0]["destinations"][0]["origin"], "dependency", "{answer:#}");
    assert!(!project.path("Cargo.lock").exists());
}

/// A program that leaves a mark stands in for each server, which is all that it takes to see whether it is started.
#[test]
fn a_server_that_runs_build_files_needs_trust_and_the_network() {
    for (server, file, source) in [
        ("csharp-ls", "A.cs", "class Cart {}\n"),
        ("omnisharp", "A.cs", "class Cart {}\n"),
        ("kotlin-lsp", "a.kt", "class Cart\n"),
        ("kotlin-language-server", "a.kt", "class Cart\n"),
        ("phpactor", "a.php", "<?php class Cart {}\n"),
        ("solargraph", "a.rb", "class Cart\nend\n"),
        ("ruby-lsp", "a.rb", "class Cart\nend\n"),
        ("sourcekit-lsp", "a.swift", "class Cart {}\n"),
    ] {
        let project = Project::start().with_files(&[(file, source)]);
        let (programs, mark) = (project.scratch.join("bin"), project.scratch.join("ran"));
        plant(&project, programs.join(server).to_str().unwrap());
        let path = format!("{}:/usr/bin:/bin", programs.display());
        let project = project.with_env("PATH", &path).with_config("offline = true\n[lsp]\nenabled = true");
        assert_contains(&project.ctx(&["hover", "Cart"]), &format!("{server} is not started, because it runs this"));
        project.ctx(&["workspace", "trust"]);
        assert_contains(&project.ctx(&["hover", "Cart"]), "`offline` is set");
        assert!(!mark.exists(), "{server} ran");
        project.configure("offline = false");
        project.stop();
        project.ctx(&["hover", "Cart"]);
        assert!(mark.exists(), "{server} did not run");
    }
}

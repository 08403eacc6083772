//! What reaches beyond one checkout: links, the team's store, team memories and the fenced service.

mod faults;
mod linked;
mod memory;
mod published;
mod service;
mod vectors;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Json, Project};

type Files<'a> = &'a [(&'a str, &'a str)];

const CART: Files = &[
    ("pyproject.toml", "[project]\nname = 'shop-cart'\n"),
    (
        "src/cart/__init__.py",
        "def total(items):\n    \"\"\"Add up the prices of a basket.\"\"\"\n    return sum(items)\n",
    ),
];
const WEB: Files = &[
    ("pyproject.toml", "[project]\nname = 'web'\ndependencies = ['shop_cart>=2']\n"),
    (
        "pay.py",
        "from cart import total\n\ndef pay(items):\n    \"\"\"Charge the customer's card.\"\"\"\n    return total(items)\n",
    ),
];

/// A further repository beside the project's, with one commit.
fn repository(project: &Project, name: &str, files: Files) -> PathBuf {
    let root = project.scratch.join(name);
    project.git(&["init", "--quiet", "--initial-branch=main", text(&root)]);
    commit(project, &root, files);
    root
}

fn commit(project: &Project, root: &Path, files: Files) -> String {
    files.iter().for_each(|(path, content)| project.write(root.join(path), content));
    project.git(&["-C", text(root), "add", "--all"]);
    project.git(&["-C", text(root), "commit", "--quiet", "--message", text(root)]);
    project.git(&["-C", text(root), "rev-parse", "HEAD"])
}

#[track_caller]
fn publish(project: &Project, root: &Path, arguments: &[&str]) -> Value {
    project.json(&[&["-C", text(root), "publish"], arguments].concat())
}

fn with_folder_store(project: Project, store: &Path) -> Project {
    project.with_config(&format!("[team]\nstore = 'file://{}'\nwait_seconds = 100", store.display()))
}

/// A checkout of `CART` whose store has `WEB`.
fn cart_with_published_web() -> (Project, PathBuf) {
    let project = Project::start().with_files(CART);
    let store = project.scratch.join("store");
    let project = with_folder_store(project, &store);
    let web = repository(&project, "web", WEB);
    publish(&project, &web, &[]);
    (project, web)
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// `REPOSITORY PATH:LINE EVIDENCE` for each row.
fn rows(answer: &Value, key: &str) -> Vec<String> {
    let field = |row: &Value, name: &str| row[name].as_str().unwrap().to_owned();
    let describe = |it: &Value| {
        format!("{} {}:{} {}", field(it, "repository"), field(it, "path"), it["line"], field(it, "evidence"))
    };
    answer.list(key).iter().map(|row| describe(row).trim().to_owned()).collect()
}

fn callers(project: &Project, symbol: &str) -> Value {
    project.json(&["graph", "callers", symbol, "--across"])
}

fn notes(answer: &Value) -> String {
    answer["notes"].to_string()
}

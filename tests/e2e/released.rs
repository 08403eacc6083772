//! What an earlier release made and users kept: handles, memories and settings.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Json, Project, User, repository};

const BATCH: usize = 32;

fn fixture(path: &str) -> PathBuf {
    repository().join("tests/fixtures/release-0.1.0").join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(fixture(path)).unwrap()
}

fn copy(from: &Path, to: &Path, adapt: &dyn Fn(String) -> String) {
    if from.is_file() {
        return fs::write(to, adapt(fs::read_to_string(from).unwrap())).unwrap();
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()), adapt);
    }
}

/// The user who ran that release, with the checkout and all that it stored.
fn returning_user() -> User {
    let user = User::with_files(&[]);
    let project = &user.project;
    project.git(&["remote", "add", "origin", "https://example.com/port/ferry.git"]);
    copy(&fixture("checkout"), &project.root, &|text| text);
    copy(&fixture("home"), &project.home, &|text| {
        text.replace("/home/user/ferry", project.root_text())
            .replace("/home/user/ctxd", project.home.to_str().unwrap())
            .replace("/home/user/.", &format!("{}/.", user.home.display()))
    });
    user
}

#[test]
fn every_handle_is_still_given_and_accepted() {
    let (user, listed) = (returning_user(), read("handles.tsv"));
    let column = |at| listed.lines().map(|row| row.split('\t').nth(at).unwrap()).collect::<BTreeSet<_>>();
    let mut given = BTreeSet::new();
    for path in column(1) {
        let outline = user.project.json(&["outline", &format!("./{path}")])["files"][0].take();
        given.insert(format!("{}\t{path}\t\tfile", outline["handle"].as_str().unwrap()));
        for symbol in outline.list("symbols") {
            given.insert(
                ["handle", "path", "qualified_name", "kind"].map(|key| symbol[key].as_str().unwrap()).join("\t"),
            );
        }
    }
    assert_eq!(listed.lines().filter(|row| !given.contains(*row)).collect::<Vec<_>>(), [""; 0]);

    for handles in Vec::from_iter(column(0)).chunks(BATCH) {
        let extracted = user.project.json(&[&["extract"], handles].concat());
        assert_eq!(extracted["errors"], json!([]));
    }
}

/// Every part of an export that the release had, by id. Each tie in it has its digest, its state and its handle.
#[track_caller]
fn assert_exports_the_same(project: &Project) {
    let released: Value = serde_json::from_str(&read("export.json")).unwrap();
    let today: Value = serde_json::from_str(&project.run(&["memory", "export"]).success()).unwrap();
    assert_eq!(today.column("memories", "id"), released.column("memories", "id"));
    let mut differences = Vec::new();
    for (was, is) in released.list("memories").iter().zip(today.list("memories")) {
        assert!(was.column("ties", "state").iter().all(|state| state == "current"));
        compare(was, is, was["id"].as_str().unwrap(), &mut differences);
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// A later release may add keys.
fn compare(was: &Value, is: &Value, at: &str, differences: &mut Vec<String>) {
    match (was, is) {
        (Value::Object(fields), _) => {
            let name = was["symbol"].as_str().map(|symbol| format!("({} {symbol})", was["path"])).unwrap_or_default();
            fields.iter().for_each(|(key, was)| compare(was, &is[key], &format!("{at}{name}.{key}"), differences));
        }
        (Value::Array(were), Value::Array(are)) if were.len() == are.len() => {
            were.iter().zip(are).for_each(|(was, is)| compare(was, is, at, differences));
        }
        _ => differences.extend((was != is).then(|| format!("{at} was {was}, and is {is}"))),
    }
}

#[test]
fn memories_open_whole_and_every_tie_is_current() {
    assert_exports_the_same(&returning_user().project);
}

#[test]
fn an_export_is_imported_whole() {
    let project = Project::start();
    copy(&fixture("checkout"), &project.root, &|text| text);
    project.run(&["memory", "import", fixture("export.json").to_str().unwrap()]).success();
    assert_exports_the_same(&project);
}

#[test]
fn settings_and_trust_hold() {
    let user = returning_user();
    let status = user.project.json(&["status"]);
    assert_eq!(status["workspaces"][0]["trusted"], true);

    let settings = |text: &str| json!(text.parse::<toml::Table>().unwrap());
    let mut written = settings(&read("home/config.toml"));
    // Status keeps a server's variables to itself.
    written["lsp"]["servers"]["zls"].as_object_mut().unwrap().remove("env");
    let mut differences = Vec::new();
    compare(&written, &settings(status["settings"].as_str().unwrap()), "config", &mut differences);
    assert_eq!(differences, [""; 0]);
}

#[test]
fn its_set_up_is_undone() {
    check_undo(|_| ());
}

#[test]
fn its_set_up_is_upgraded_and_can_still_be_undone() {
    check_undo(|user| {
        user.ctx(&["setup"]).success();
        assert!(user.read(".codex/config.toml").contains("env_vars = [\"HTTPS_PROXY\""));
        assert!(user.read(".gemini/settings.json").contains("$SSL_CERT_FILE"));
    });
}

fn check_undo(meanwhile: impl FnOnce(&User)) {
    let user = returning_user();
    let record_file = user.project.folders().data.join("setup.json");
    let record: Value = serde_json::from_slice(&fs::read(&record_file).unwrap()).unwrap();
    let files = record["files"].as_object().unwrap();
    assert_eq!(files.len(), 6);
    for (path, texts) in files {
        assert!(Path::new(path).starts_with(&user.project.scratch), "{path}");
        user.project.write(path, texts["after"].as_str().unwrap());
    }
    meanwhile(&user);
    user.ctx(&["setup", "--undo"]).success();
    for (path, texts) in files {
        assert_eq!(fs::read_to_string(path).ok().as_deref(), texts["before"].as_str(), "{path}");
    }
    assert!(!record_file.exists());
}

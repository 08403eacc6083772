//! Against a real SeaweedFS: whatever happens to publishers or to the store, a reader is right or says what it lacks.

use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{CART, WEB, callers, commit, notes, publish, repository, rows, text};
use crate::support::{CTX, ObjectStore, Project, assert_contains, signal};

const OWN_USE: &str = "own.py:2 scoped";
const FIRST: [&str; 2] = ["web pay.py:5 scoped", OWN_USE];
const SECOND: [&str; 2] = ["web pay.py:2 scoped", OWN_USE];
const SECOND_COMMIT: &[(&str, &str)] =
    &[("pay.py", "import cart\ncart.total([])\n"), ("pyproject.toml", "[project]\ndependencies = ['shop-cart']")];

fn publisher(store: &ObjectStore) -> Project {
    store.admit(Project::start().with_failpoints(), "publisher")
}

fn reader(store: &ObjectStore) -> Project {
    let project = Project::start().with_failpoints().with_files(CART);
    store.admit(project.with_files(&[("own.py", "import cart\ncart.total([])\n")]), "reader")
}

fn start() -> (ObjectStore, Project, PathBuf) {
    let store = ObjectStore::start();
    let publisher = publisher(&store);
    let web = repository(&publisher, "web", WEB);
    publish(&publisher, &web, &[]);
    (store, publisher, web)
}

/// Runs `ctx` until the daemon waits at a failpoint.
fn held_at(project: &Project, failpoint: &str, root: &Path, arguments: &[&str]) -> Child {
    project.hold(failpoint);
    let child = project.command(CTX).args(["--json", "-C", text(root)]).args(arguments).stdout(Stdio::piped()).spawn();
    project.wait_until_held(failpoint);
    child.unwrap()
}

fn outcome(child: Child) -> Value {
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()
}

fn edges(reader: &Project) -> Vec<String> {
    rows(&callers(reader, "total"), "edges")
}

#[track_caller]
fn check_lacks(answer: &Value, unreached: &str, cause: &str) {
    assert_eq!(
        (rows(answer, "edges"), &answer["freshness"]["unreached"]),
        (vec![OWN_USE.to_owned()], &json!([unreached]))
    );
    assert_contains(&notes(answer), cause);
}

#[test]
fn of_two_publishers_the_later_commit_wins_whoever_is_first_and_a_killed_one_changes_nothing() {
    let (store, slow, web) = start();
    let (quick, reader, clone) = (publisher(&store), reader(&store), slow.scratch.join("clone"));
    commit(&slow, &web, &[("a.py", "")]);
    slow.git(&["clone", "--quiet", text(&web), text(&clone)]);
    let later = commit(&slow, &web, SECOND_COMMIT);

    let killed = held_at(&quick, "move-head", &web, &["publish"]);
    quick.kill();
    assert!(!killed.wait_with_output().unwrap().status.success());
    assert_eq!(edges(&reader), FIRST);

    let behind = held_at(&slow, "move-head", &clone, &["publish"]);
    assert_eq!(publish(&quick, &web, &[])["outcome"], "published");
    slow.release("move-head");
    assert_eq!(outcome(behind)["commit"], later);
    assert_eq!(edges(&reader), SECOND);

    commit(&slow, &web, &[("b.py", "")]);
    slow.git(&["-C", text(&clone), "pull", "--quiet"]);
    let latest = commit(&slow, &web, WEB);
    let ahead = held_at(&slow, "move-head", &web, &["publish"]);
    publish(&quick, &clone, &[]);
    slow.release("move-head");
    assert_eq!(outcome(ahead)["commit"], latest);
    assert_eq!(edges(&reader), FIRST);

    // Each of these changes the one catalogue.
    let roots = Vec::from_iter((0..6).map(|number| repository(&slow, &format!("app{number}"), WEB)));
    std::thread::scope(|scope| roots.iter().for_each(|root| _ = scope.spawn(|| publish(&quick, root, &[]))));
    assert_eq!(edges(&reader).len(), 8);
}

#[test]
fn damage_and_wrong_keys_cost_a_note_and_publishing_mends_the_store() {
    let (store, publisher, web) = start();
    let head = store.keys("heads").remove(0);
    for (key, unreached, cause) in [
        (store.packs().remove(0), "web", "a pack in the store is damaged"),
        (head.clone(), "web", "its pointer in the store is damaged"),
        ("catalogue".to_owned(), "the team's store", "the catalogue in the store is damaged"),
    ] {
        store.overwrite(&key, "cut sho");
        let reader = reader(&store);
        check_lacks(&callers(&reader, "total"), unreached, cause);
        publish(&publisher, &web, &[]);
        assert_eq!(edges(&reader), FIRST, "{key}");
    }
    let stranger = reader(&store).with_env("AWS_SECRET_ACCESS_KEY", "not-the-secret");
    let answer = callers(&stranger, "total");
    check_lacks(&answer, "the team's store", "refuses the daemon's keys");
    assert!(!format!("{answer}{}", stranger.log()).contains("not-the-secret"));
    commit(&publisher, &web, SECOND_COMMIT);
    assert_contains(&reader(&store).error(&["-C", text(&web), "publish"]), "refuses the daemon's keys");

    store.overwrite(&head, r#"{"format": 2}"#);
    check_lacks(&callers(&reader(&store), "total"), "web", "format 2");
    assert_contains(&publisher.error(&["-C", text(&web), "publish"]), "format 2");
}

#[test]
fn a_reader_outlasts_the_collection_of_its_packs_and_the_end_of_the_store() {
    let (mut store, publisher, web) = start();
    let (early, late) = (reader(&store), reader(&store));
    let question = ["graph", "callers", "total", "--across"];
    let reading = held_at(&early, "download", &early.root, &question);
    commit(&publisher, &web, SECOND_COMMIT);
    assert_eq!(publish(&publisher, &web, &["--collect", "--keep-hours", "0"])["packs_deleted"], 1);
    early.release("download");
    assert_eq!(rows(&outcome(reading), "edges"), SECOND);

    let reading = held_at(&late, "download", &late.root, &question);
    signal(store.pid(), Signal::STOP);
    early.configure("team.wait_seconds = 8");
    early.stop();
    let check_from_cache = |cause: &str| {
        let answer = callers(&early, "total");
        assert_eq!(rows(&answer, "edges"), SECOND);
        assert_eq!(answer["freshness"]["repositories"][0]["from_cache"], true);
        assert_contains(&notes(&answer), &format!("perhaps not the latest commit: web, as the store {cause}"));
    };
    check_from_cache("did not answer in time");
    store.kill();
    late.release("download");
    check_lacks(&outcome(reading), "web", "the store does not answer");
    check_from_cache("does not answer");
}

#[test]
fn offline_no_store_on_another_machine_is_asked() {
    let project = Project::start().with_files(CART).with_config("offline = true\nteam.store = 's3://ctxd'");
    project.commit("Start");
    assert_contains(&notes(&callers(&project, "total")), "`offline = true`");
    assert_contains(&project.error(&["publish"]), "`offline = true`");
}

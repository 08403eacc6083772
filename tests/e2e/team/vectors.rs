//! A fresh clone takes the vectors that fit its content from the store, with the real model.

use std::path::Path;

use serde_json::{Value, json};

use super::{CART, WEB, commit, publish, repository, text};
use crate::support::{ObjectStore, Project, assert_contains};

/// `[embedded, vectors_computed]` and the notes, once a fresh home has indexed a clone.
fn index_clone(project: &Project, origin: &Path, change: &[(&str, &str)]) -> (Value, String) {
    project.git(&["pull", "--quiet", text(origin)]);
    change.iter().for_each(|(path, text)| project.write(path, text));
    let notes = project.json(&["index", "--wait", "all"])["notes"].to_string();
    let status = project.status();
    (json!([status["embedded"], status["vectors_computed"]]), notes)
}

#[test]
fn shards_share_the_embedding_and_a_clone_embeds_only_what_differs() {
    let mut store = ObjectStore::start();
    let machine = |store: &ObjectStore, user| store.admit(Project::start().with_embeddings(), user);
    let (one, other) = (machine(&store, "publisher"), machine(&store, "publisher"));
    let step = |number| (format!("step{number}.py"), format!("def step{number}():\n    return {number}\n"));
    let steps = Vec::from_iter((0..40).map(step));
    let cart = repository(&one, "cart", &Vec::from_iter(steps.iter().map(|(path, text)| (&**path, &**text))));
    let reports = std::thread::scope(|scope| {
        let threads = [(&one, "1/2"), (&other, "2/2")].map(|(machine, shard)| {
            let cart = &cart;
            scope.spawn(move || publish(machine, cart, &["--shard", shard]))
        });
        threads.map(|thread| thread.join().unwrap()["vectors_computed"].as_u64().unwrap())
    });
    assert!(reports[0] + reports[1] == 40 && reports.iter().all(|&it| it > 0), "{reports:?}");
    assert_eq!(index_clone(&machine(&store, "reader"), &cart, &[]), (json!([40, 0]), "[]".into()));
    let branch = [("step1.py", "def step1():\n    return 'one'\n"), ("new.py", "def new(): ...\n")];
    assert_eq!(index_clone(&machine(&store, "reader"), &cart, &branch).0, json!([41, 2]));

    let before = store.packs();
    commit(&one, &cart, &CART[1..]);
    let report = publish(&one, &cart, &[]);
    assert_eq!([&report["files_uploaded"], &report["vectors_computed"], &report["vectors_missing"]], [1, 1, 0]);
    let newest = Vec::from_iter(store.packs().into_iter().filter(|key| !before.contains(key)));

    let reader = machine(&store, "reader");
    publish(&one, &repository(&one, "web", WEB), &[]);
    let found = reader.json(&["search", "bill a buyer", "--mode", "semantic", "--across"]);
    assert_eq!(
        [&found["mode"], &found["hits"][0]["repository"], &found["hits"][0]["symbol"]],
        ["semantic", "web", "pay"]
    );

    let check_without = |project: Project, computed: u32, cause: &str| {
        let (counts, notes) = index_clone(&project, &cart, &[]);
        assert_eq!(counts, json!([41, computed]), "{cause}");
        assert_contains(&notes, cause);
    };
    check_without(machine(&store, "reader").with_config("embedding.max_tokens = 64"), 41, "another model");
    newest.iter().for_each(|key| store.overwrite(key, "cut"));
    check_without(machine(&store, "reader"), 1, "damaged");
    store.kill();
    check_without(machine(&store, "reader"), 41, "the store does not answer");
}

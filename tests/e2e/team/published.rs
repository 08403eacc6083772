//! `ctx publish`, and questions about what is published.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{
    CART, WEB, callers, cart_with_published_web, commit, notes, publish, repository, rows, text, with_folder_store,
};
use crate::support::{Json, Project, assert_contains, files_below};

fn read(answer: &Value) -> Vec<String> {
    answer["freshness"].column("repositories", "name")
}

#[test]
fn a_question_fetches_only_dependants_and_follows_each_new_commit() {
    let (publisher, web) = cart_with_published_web();
    publish(&publisher, &repository(&publisher, "other", &[("a.py", "def total(): ...\ntotal()\n")]), &[]);
    let project = with_folder_store(Project::start().with_files(CART), &publisher.scratch.join("store"));
    assert_contains(&project.text(&["impact", "total"]), "1 published repository imports this package");
    let answer = callers(&project, "total");
    assert_eq!(
        (rows(&answer, "edges"), read(&answer)),
        (vec!["web pay.py:5 scoped".to_owned()], vec!["web".to_owned()])
    );
    assert_eq!(files_below(&project.folders().cache.join("team/packs")).len(), 1);
    assert_eq!(
        answer["freshness"]["repositories"][0]["requires"],
        json!([{"package": "pypi:shop-cart", "version": ">=2"}])
    );
    assert_contains(&project.extract(answer["edges"][0]["handle"].as_str().unwrap(), "full"), "Charge the customer");
    assert_eq!(project.json(&["def", "total", "--across"]).column("symbols", "repository").len(), 2);

    let later = commit(&publisher, &web, &[("pay.py", "import cart\ncart.total([])\n")]);
    assert_eq!(publish(&publisher, &web, &[])["files_uploaded"], 1);
    let answer = callers(&project, "total");
    assert_eq!(rows(&answer, "edges"), ["web pay.py:2 scoped"]);
    assert_eq!(answer["freshness"]["repositories"][0]["commit"], later);
    assert_eq!(project.json(&["search", "customer", "--across"])["total"], 0);

    commit(&publisher, &web, &[("pyproject.toml", "[project]\nname = 'web'\n")]);
    publish(&publisher, &web, &[]);
    assert_eq!(read(&callers(&project, "total")), [""; 0]);
}

#[test]
fn the_users_of_a_dependency_are_found_from_one_of_them() {
    let (project, web) = cart_with_published_web();
    project.commit("Start");
    publish(&project, &project.root, &["--name", "a.io/cart"]);
    let till =
        repository(&project, "till", &[("requirements.txt", "shop-cart"), ("a.py", "import cart\ncart.total([])")]);
    publish(&project, &till, &[]);
    for symbol in ["total", "pay.py:5:total", "@a.io+cart/src/cart/__init__.py:1"] {
        let answer = project.json(&["-C", text(&web), "graph", "callers", symbol, "--across"]);
        assert_eq!(rows(&answer, "edges"), ["till a.py:2 scoped", "pay.py:5 scoped"], "{symbol}");
    }
    let alone = project.json(&["-C", "@a.io+cart", "graph", "callers", "total", "--across"]);
    assert_eq!(rows(&alone, "edges"), ["till a.py:2 scoped", "web pay.py:5 scoped"]);
    assert_eq!(project.json(&["-C", "@web", "grep", "customer"]).paths(), ["pay.py"]);
    assert_contains(&project.error(&["-C", "@wbe", "map"]), "wbe is not published; these are: @a.io+cart, @till, @web");
    assert_contains(&project.error(&["-C", "@web", "rename", "pay", "charge"]), "absolute");
    assert_contains(&project.error(&["-C", "@web", "memory", "store", "A note."]), "only in a checkout");
}

#[test]
fn a_route_or_an_rpc_method_needs_no_manifest() {
    let api = "from flask import Flask\napp = Flask(__name__)\n\n@app.delete('/notes/<id>')\ndef remove(id): ...\n";
    let service =
        "syntax = \"proto3\";\npackage notes;\nservice Notes {\n  rpc Archive(A) returns (A);\n}\nmessage A {}\n";
    let project = Project::start().with_files(&[("api.py", api), ("notes.proto", service)]);
    let store = project.scratch.join("store");
    let project = with_folder_store(project, &store);
    let stub = "import notes_pb2_grpc\n\ndef tidy(channel):\n    notes_pb2_grpc.NotesStub(channel).Archive(None)\n";
    for (name, file) in [
        ("site", ("a.js", "export const drop = (id) => fetch(`/notes/${id}`, { method: 'DELETE' })")),
        ("worker", ("a.py", stub)),
        ("unrelated", ("a.js", "fetch('/orders')")),
    ] {
        publish(&project, &repository(&project, name, &[file]), &[]);
    }
    let impact = project.json(&["impact", "remove", "--across"]);
    assert_eq!(rows(&impact, "affected"), ["api.py:4 scoped", "site a.js:1 scoped"]);
    let mut names = read(&impact);
    names.sort();
    assert_eq!(names, ["site", "worker"]);
    assert_eq!(rows(&callers(&project, "Notes.Archive"), "edges"), ["worker a.py:4 scoped"]);
}

#[test]
fn a_review_reads_the_users_of_a_package_or_route_that_the_change_removes() {
    let (project, _) = cart_with_published_web();
    let api = "from flask import Flask\napp = Flask(__name__)\n\n@app.get('/invoices/<id>')\ndef show(id): ...\n";
    project.write("api.py", api);
    project.commit("Start");
    publish(&project, &repository(&project, "site", &[("a.js", "fetch('/invoices/7')")]), &[]);
    project.write("api.py", api.replace("invoices", "bills"));
    let broken = |list: &str| rows(&project.json(&["impact", "--across"])["review"], list);
    assert_eq!(broken("broken"), ["site a.js:1 scoped"]);
    project.commit("Rename the route");
    assert_contains(&project.text(&["impact", "--since", "HEAD~", "--across"]), "@site/a.js");

    project.remove("src");
    project.remove("pyproject.toml");
    let review = project.text(&["impact", "--across"]);
    assert_contains(&review, "no manifest here provides pypi:shop-cart any more, and these ask for it: web");
    assert_contains(&review, "@web/pay.py");
}

#[test]
fn an_answer_names_indirect_dependants_and_one_that_a_linked_namesake_hides() {
    let (project, _) = cart_with_published_web();
    publish(&project, &repository(&project, "top", &[("requirements.txt", "web")]), &[]);
    let answer = callers(&project, "total");
    assert_eq!(read(&answer), ["web"]);
    assert_contains(&notes(&answer), "they depend on this only through another repository: top");

    project.ctx(&["link", text(&repository(&project, "other/web", &[("a.py", "")]))]);
    assert_eq!(callers(&project, "total")["freshness"]["unreached"], json!(["web"]));
}

#[test]
fn a_folder_that_is_gone_counts_as_a_store_that_is_down() {
    let (project, _) = cart_with_published_web();
    callers(&project, "total");
    project.remove(project.scratch.join("store"));
    let answer = callers(&project, "total");
    assert_eq!(rows(&answer, "edges"), ["web pay.py:5 scoped"]);
    assert_contains(
        &notes(&answer),
        "perhaps not the latest commit: web, as the store does not answer: it is no longer in",
    );
}

#[test]
fn forcing_and_collecting_leaves_no_pack_with_a_deleted_file() {
    let (project, web) = cart_with_published_web();
    let (packs, word) = (project.scratch.join("store/v1/packs"), "zq7xv9kw");
    let holds = |pack: &Vec<u8>| pack.windows(word.len()).any(|it| it == word.as_bytes());
    let is_stored = || files_below(&packs).iter().any(|it| holds(&fs::read(it).unwrap()));
    commit(&project, &web, &[("a.py", word), ("b.py", "b = 1")]);
    publish(&project, &web, &[]);
    project.remove(web.join("a.py"));
    commit(&project, &web, &[]);
    publish(&project, &web, &["--collect", "--keep-hours", "0"]);
    assert!(is_stored());
    publish(&project, &web, &["--force", "--collect", "--keep-hours", "0"]);
    assert!(!is_stored());
    assert_eq!(rows(&callers(&project, "total"), "edges"), ["web pay.py:5 scoped"]);
}

#[test]
fn only_committed_files_that_a_workspace_would_index_are_published() {
    let (project, web) = cart_with_published_web();
    let key = format!("-----BEGIN RSA {} KEY-----\nMIIEowIBAAKC hidden\n", "PRIVATE");
    project.configure("index.exclude = ['mine/']");
    project.stop();
    std::os::unix::fs::symlink(project.path("pyproject.toml"), web.join("link.toml")).unwrap();
    let committed = [
        (".env", "hidden"),
        ("deploy.txt", &key),
        (".ctxdignore", "a/\n"),
        ("a/a.py", "hidden"),
        ("mine/a.py", "hidden"),
        (".ctxd.toml", "exclude = ['b.py']"),
        ("b.py", "hidden"),
        (".ctxd/memory/m1.md", "hidden"),
        ("c.py", "shown"),
        ("d.py", "hidden"),
    ];
    commit(&project, &web, &committed);
    project.write(web.join(".ctxd.toml"), "exclude = ['!b.py', 'd.py']");
    project.write(web.join("c.py"), "hidden");
    project.write(web.join("untracked.py"), "hidden");
    assert_eq!(publish(&project, &web, &[])["files_left_out"], 6);
    let published = project.json(&["-C", "@web", "grep", "."]);
    assert_eq!(published.paths(), [".ctxd.toml", ".ctxdignore", "c.py", "pay.py", "pyproject.toml"]);
    assert!(!published["matches"].to_string().contains("hidden"));
    assert_contains(&notes(&callers(&project, "total")), "which are not published: 6 in web");
}

#[test]
fn the_pointer_moves_neither_back_nor_to_another_repository_unasked() {
    let (project, web) = cart_with_published_web();
    let again = publish(&project, &web, &[]);
    assert_eq!((&again["outcome"], &again["bytes_uploaded"]), (&json!("unchanged"), &json!(0)));
    let later = commit(&project, &web, &[("a.py", "")]);
    publish(&project, &web, &[]);
    project.git(&["-C", text(&web), "checkout", "--quiet", "HEAD~"]);
    let behind = publish(&project, &web, &[]);
    assert_eq!((&behind["outcome"], &behind["commit"]), (&json!("superseded"), &json!(later)));
    assert_eq!(publish(&project, &web, &["--force"])["files"], 2);

    assert_contains(&project.error(&["publish"]), "has no commit");
    project.commit("Start");
    assert_contains(&project.error(&["publish", "--name", "web"]), "web is another repository");
    assert_contains(&project.error(&["publish", "--name", "a b"]), "a name has");
    assert_contains(&project.error(&["publish", "--shard", "3/2"]), "from 1 to N");
    assert_contains(&Project::start().error(&["publish"]), "no store is set");
}

#[test]
fn many_commits_leave_few_packs_with_the_permissions_of_the_store() {
    let (project, web) = cart_with_published_web();
    let store = project.scratch.join("store");
    fs::set_permissions(&store, fs::Permissions::from_mode(0o775)).unwrap();
    for number in 0..12 {
        commit(&project, &web, &[(&format!("a{number}.py"), "import cart\ncart.total([])\n")]);
        assert_eq!(publish(&project, &web, &["--collect"])["packs_deleted"], 0);
    }
    assert_eq!(publish(&project, &web, &["--collect", "--keep-hours", "0"])["packs_deleted"], 8);
    let packs = files_below(&store.join("v1/packs"));
    assert_eq!(Vec::from_iter(packs.iter().map(|it| it.metadata().unwrap().permissions().mode() & 0o777)), [0o664; 5]);
    project.stop();
    project.remove(project.folders().cache);
    assert_eq!(callers(&project, "total")["total"], 13);
}

#[test]
fn the_cache_keeps_to_its_limit_and_damage_to_it_costs_nothing() {
    let (project, web) = cart_with_published_web();
    let mut random = fastrand::Rng::with_seed(5);
    let noise = String::from_iter((0..1_500_000).map(|at| if at % 100 == 0 { '\n' } else { random.alphabetic() }));
    commit(&project, &web, &[("noise.csv", &noise), WEB[0]]);
    project.configure("team.cache_mb = 1");
    project.stop();
    publish(&project, &web, &[]);
    assert_eq!(rows(&callers(&project, "total"), "edges"), ["web pay.py:5 scoped"]);
    let cached = files_below(&project.folders().cache.join("team/packs"));
    assert!(cached.iter().map(|it| it.metadata().unwrap().len()).sum::<u64>() <= 1 << 20);

    project.configure("team.cache_mb = 100");
    project.stop();
    callers(&project, "total");
    files_below(&project.folders().cache.join("team/packs")).iter().for_each(|it| fs::write(it, "cut").unwrap());
    assert_eq!(rows(&callers(&project, "total"), "edges"), ["web pay.py:5 scoped"]);
}

#[test]
fn a_question_that_fails_on_published_facts_is_answered_without_them() {
    let project = cart_with_published_web().0.with_failpoints();
    project.stop();
    project.write("a.py", "import cart\ncart.total([])\n");
    fs::write(project.scratch.join("across"), "").unwrap();
    let answer = callers(&project, "total");
    assert_eq!(
        (rows(&answer, "edges"), &answer["freshness"]["unreached"]),
        (vec!["a.py:2 scoped".to_owned()], &json!(["web"]))
    );
}

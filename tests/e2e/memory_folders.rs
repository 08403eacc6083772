//! A repository whose memories lie in several folders, or in one that has lost its list of locations.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::memory::{CART, get, list, store};
use crate::support::{Json, Project, assert_contains};

const ORIGIN: &str = "https://example.com/shop/cart.git";

fn committed() -> Project {
    let project = Project::start().with_files(&[("cart.py", CART)]);
    project.commit("Start");
    project
}

fn memory_in(project: &Project, root: &str, arguments: &[&str]) -> Value {
    project.json(&[&["-C", root, "memory"], arguments].concat())
}

fn texts_in(project: &Project, root: &str) -> Vec<String> {
    let mut texts = memory_in(project, root, &["list"]).column("memories", "content");
    texts.sort();
    texts
}

fn locations_file(project: &Project, id: &str) -> PathBuf {
    Path::new(get(project, id)["file"].as_str().unwrap()).with_file_name("repository.toml")
}

/// A second folder of the repository, with files from their name, the day of their last update, header and text.
fn add_folder(project: &Project, name: &str, files: &[(&str, u8, &str, &str)]) {
    let folder = project.folders().data.join("memory/repositories").join(name);
    let location = format!("format = 1\n[[places]]\npath = '/gone/{name}'\norigin = 'example.com/shop/cart'\n");
    project.write(folder.join("repository.toml"), location);
    for (id, day, header, text) in files {
        let times = format!("created = 2026-01-01\nupdated = 2026-01-0{day}");
        project.write(folder.join(format!("{id}.md")), format!("+++\nformat = 1\n{times}\n{header}\n+++\n{text}\n"));
    }
}

#[test]
fn clones_that_each_began_a_folder_share_both_once_they_share_an_origin() {
    let project = committed();
    project.git(&["clone", "--quiet", ".", "../clone"]);
    let first = store(&project, &["First.", "--symbol", "total"]);
    let second = memory_in(&project, "../clone", &["store", "Second."])["memory"]["id"].take();
    project.git(&["remote", "add", "origin", ORIGIN]);
    project.git(&["-C", "../clone", "remote", "set-url", "origin", ORIGIN]);

    // The clone asks first, before the original has used its memories with the new origin.
    assert_eq!([texts_in(&project, "../clone"), texts_in(&project, ".")], [["First.", "Second."]; 2]);
    assert_eq!(project.json(&["-C", "../clone", "extract", "total"]).column("memories", "content"), ["First."]);
    assert_eq!(memory_in(&project, ".", &["store", "second"])["memory"]["id"], second);
    memory_in(&project, "../clone", &["edit", &first, "Edited."]);
    memory_in(&project, ".", &["forget", second.as_str().unwrap()]);
    assert_eq!([texts_in(&project, "../clone"), texts_in(&project, ".")], [["Edited."]; 2]);
}

#[test]
fn what_two_folders_both_hold_is_one_memory() {
    let project = committed().with_env("VISUAL", "sed -i s/Kept/Saved/");
    project.git(&["remote", "add", "origin", ORIGIN]);
    let one =
        [("m1", 1, "tags = ['a']", "Same."), ("m2", 1, "", "Old."), ("m3", 1, "", "Ours."), ("m4", 1, "", "Kept.")];
    let two =
        [("m5", 2, "tags = ['b']", "same"), ("m2", 2, "", "New."), ("m3", 1, "", "Theirs."), ("m6", 2, "", "Kept.")];
    add_folder(&project, "one", &one);
    add_folder(&project, "two", &two);
    assert_eq!(texts_in(&project, "."), ["Kept.", "New.", "Ours.", "Theirs.", "same"]);
    assert_eq!((&get(&project, "m1")["id"], &get(&project, "m5")["tags"]), (&json!("m5"), &json!(["a", "b"])));

    project.ctx(&["memory", "edit", "m1", "Other."]);
    project.ctx(&["memory", "forget", "m2"]);
    assert_contains(&project.ctx(&["memory", "edit", "m4"]), "> Saved.");
    let theirs = memory_in(&project, ".", &["find", "theirs"]).column("memories", "id");
    project.ctx(&["memory", "forget", &theirs[0]]);
    assert_eq!(texts_in(&project, "."), ["Other.", "Ours.", "Saved."]);
    assert_eq!(get(&project, "m5")["tags"], json!(["a", "b"]));
}

#[test]
fn a_project_does_not_take_in_the_memories_of_a_deleted_sibling() {
    let project = committed();
    project.git(&["clone", "--quiet", ".", "../sibling"]);
    store(&project, &["Ours."]);
    memory_in(&project, "../sibling", &["store", "Theirs."]);
    project.stop();
    fs::remove_dir_all(project.scratch.join("sibling")).unwrap();
    assert_eq!(list(&project), ["Ours."]);
}

#[test]
fn a_damaged_list_of_locations_hides_nothing_and_is_left_alone() {
    let project = committed();
    let file = locations_file(&project, &store(&project, &["Old."]));
    let sound = fs::read_to_string(&file).unwrap();
    for damaged in [format!("<<<<<<< HEAD\n{sound}=======\n"), "\0\0".into(), String::new()] {
        project.stop();
        fs::write(&file, &damaged).unwrap();
        store(&project, &["New."]);
        assert_eq!(list(&project), ["New.", "Old."]);
        assert_contains(&project.ctx(&["memory", "list"]), &format!("{} is damaged", file.display()));
        assert_eq!(fs::read_to_string(&file).unwrap(), damaged);
    }
    fs::write(&file, sound).unwrap();
    assert_eq!(project.json(&["memory", "list"])["notes"], json!([]));
}

#[test]
fn a_deleted_list_of_locations_is_written_again() {
    let project = committed();
    let file = locations_file(&project, &store(&project, &["Old."]));
    for is_running in [true, false] {
        if !is_running {
            project.stop();
        }
        fs::remove_file(&file).unwrap();
        assert_eq!(list(&project), ["Old."]);
        assert_contains(&fs::read_to_string(&file).unwrap(), project.root_text());
    }
}

#[test]
fn memories_that_nothing_ties_to_a_repository_are_named_with_a_remedy_that_works() {
    let project = Project::without_git();
    let file = locations_file(&project, &store(&project, &["Old."]));
    project.stop();
    fs::remove_file(&file).unwrap();
    store(&project, &["New."]);
    let listed = project.json(&["memory", "list"]);
    assert_eq!(listed.column("memories", "content"), ["New."]);
    assert_eq!(project.run(&["memory", "export"]).code, 1);

    let note = listed["notes"][0].as_str().unwrap();
    for command in [&["status"][..], &["doctor"], &["memory", "store", "New."]] {
        assert_contains(&project.run(command).stdout, note);
    }
    assert_contains(note, &format!("{} is missing", file.display()));
    fs::write(&file, note.split('`').nth(1).unwrap()).unwrap();
    assert_eq!(list(&project), ["New.", "Old."]);
}

#[test]
fn memories_of_a_folder_follow_it_into_the_repository_around_it() {
    let project = Project::without_git().with_files(&[("all/shop/cart.py", CART), ("all/other/a.py", "")]);
    let project = project.with_env("VISUAL", "sed -i s/Kept/Saved/");
    let stored = memory_in(&project, "all/shop", &["store", "Kept.", "--symbol", "total"]);
    let id = stored["memory"]["id"].as_str().unwrap();
    memory_in(&project, "all/other", &["store", "Of a repository of its own."]);
    project.stop();
    project.git(&["init", "--quiet", "--object-format=sha256", "all"]);
    project.git(&["init", "--quiet", "all/other"]);
    let check = |root: &str, text: &str| {
        assert_eq!(texts_in(&project, root), [text]);
        let memory = &memory_in(&project, root, &["find", id])["memories"][0];
        assert_eq!([memory.column("ties", "path"), memory.column("ties", "state")], [["shop/cart.py"], ["current"]]);
    };
    check("all/shop", "Kept.");
    check("all", "Kept.");
    project.stop();
    fs::rename(project.path("all"), project.path("moved")).unwrap();
    check("moved", "Kept.");
    memory_in(&project, "moved", &["edit", id]);
    check("moved/shop", "Saved.");
    memory_in(&project, "moved", &["forget", id]);
    assert!(texts_in(&project, "moved/shop").is_empty());
}

#[test]
fn a_repository_that_was_begun_by_mistake_mixes_no_memories_for_good() {
    let project = Project::without_git().with_files(&[("one/a.py", ""), ("two/b.py", "")]);
    memory_in(&project, "one", &["store", "One."]);
    memory_in(&project, "two", &["store", "Two."]);
    project.git(&["init", "--quiet"]);
    project.stop();
    store(&project, &["All."]);
    assert_eq!(texts_in(&project, "."), ["All.", "One.", "Two."]);
    project.stop();
    fs::remove_dir_all(project.path(".git")).unwrap();
    assert_eq!([".", "one", "two"].map(|root| texts_in(&project, root)), [["All."], ["One."], ["Two."]]);
}

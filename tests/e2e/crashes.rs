//! Kills, damaged caches, a full disk and panics: the daemon comes back, ends equal to a fresh build, and never calls
//! a partial index complete. Each check takes the first answer that claims to be complete.

use std::fs;
use std::time::Duration;

use crate::support::{Json, Project, assert_contains, wait_until};

const WORDS: &[&str] = &["amount", "zebra", "okapi"];
/// More than the text index keeps in memory.
const FILES: usize = 150;

fn project() -> Project {
    let project = Project::start();
    project.write_many(0..FILES, "zebra");
    project
}

#[test]
fn a_kill_at_any_point_loses_nothing() {
    let (project, mut random) = (project(), fastrand::Rng::with_seed(8));
    for round in 0..12 {
        let word = *random.choice(&WORDS[1..]).unwrap();
        project.ctx(&["workspace", "init"]);
        project.write_many(random.usize(..FILES / 2)..FILES + round, word);
        project.remove(format!("pkg{round}"));
        // Not a wait for anything: this picks the point.
        std::thread::sleep(Duration::from_millis(1 << random.u32(..10)));
        project.kill();
        if round % 3 == 2 {
            assert_eq!(project.contents(WORDS), project.freshly_built(WORDS), "round {round}");
        }
    }
}

/// Damages one kind of file in the cache at a time, and then all of them.
fn check_damage(damage: impl Fn(&mut Vec<u8>)) {
    let project = project();
    let expected = project.contents(WORDS);
    assert_eq!(expected[0], serde_json::json!([FILES, FILES, 0]));
    for kind in ["label", "manifest", "meta.json", ".idx", ".term", ".fast", "store/db", "store/conf", ""] {
        project.stop();
        let mut files = project.cache_files();
        files.retain(|file| file.to_str().unwrap().ends_with(kind));
        assert!(!files.is_empty(), "the cache has no {kind}");
        for file in files {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        assert_eq!(project.contents(WORDS), expected, "after damage to {kind:?}");
    }
}

#[test]
fn a_truncated_cache_file_is_rebuilt() {
    check_damage(|bytes| bytes.truncate(bytes.len() / 2));
}

#[test]
fn a_garbled_cache_file_is_rebuilt() {
    check_damage(|bytes| bytes.iter_mut().skip(40).step_by(97).for_each(|byte| *byte ^= 1));
}

#[test]
fn vectors_come_back_after_a_kill_and_after_damage() {
    let project = Project::start().with_embeddings();
    project.write_many(0..20, "zebra");
    project.write("kennel.py", "def walk_dog(leash):\n    return leash.take_to_park()\n");
    let embedded = || {
        project.ctx(&["index", "--wait", "all"]);
        assert_eq!(
            project.json(&["search", "--mode", "semantic", "exercising a puppy outdoors"]).paths(),
            ["kennel.py"]
        );
        project.status()["embedded"].clone()
    };
    project.ctx(&["index"]);
    project.kill();
    assert_eq!(embedded(), 21);
    project.stop();
    let file = project.cache_files().into_iter().find(|file| file.ends_with("vectors")).unwrap();
    fs::write(&file, fs::read(&file).unwrap().iter().map(|byte| byte | 1).collect::<Vec<_>>()).unwrap();
    assert_eq!(embedded(), 21);
}

#[test]
fn the_cache_may_be_deleted_under_a_running_daemon() {
    let project = project();
    project.contents(WORDS);
    wait_until("the cache is deleted", || fs::remove_dir_all(project.folders().cache).is_ok());
    project.write_many(30..FILES, "okapi");
    let expected = project.freshly_built(WORDS);
    assert_eq!(project.contents(WORDS), expected);
    project.stop();
    assert_eq!(project.contents(WORDS), expected);
}

#[test]
fn a_full_disk_is_reported_and_outlived() {
    for (room, has_index) in [(0, false), (0, true), (1000, true)] {
        let project = project();
        if has_index {
            project.contents(WORDS);
        }
        let pid = project.pid();
        project.limit_writes(Some(room));
        project.write_many(30..FILES, "okapi");
        wait_until("the failure is reported", || {
            let answer = project.search("okapi");
            assert!(answer["total"] == FILES - 30 || answer["freshness"]["pending_files"] != 0, "{answer:#}");
            answer["freshness"]["problems"].to_string().contains(": File too large (os error 27); free some space")
        });

        project.limit_writes(None);
        let expected = project.freshly_built(WORDS);
        assert_eq!(project.contents(WORDS), expected);
        wait_until("the failure is over", || !project.status()["notes"].to_string().contains("free some space"));
        assert_eq!(project.pid(), pid);
        project.stop();
        assert_eq!(project.contents(WORDS), expected);
    }
}

#[test]
fn a_panic_fails_one_request() {
    let project = project().with_failpoints();
    let (expected, pid) = (project.contents(WORDS), project.pid());
    fs::write(project.scratch.join("request"), "").unwrap();
    assert_contains(&project.error(&["search", "zebra"]), "which is a bug");
    assert_eq!((project.contents(WORDS), project.pid()), (expected, pid));
}

#[test]
fn a_writer_that_panics_is_replaced() {
    let project = project().with_failpoints();
    project.contents(WORDS);
    let (pid, failpoint) = (project.pid(), project.scratch.join("writer"));
    fs::write(&failpoint, "").unwrap();
    project.write_many(0..3, "okapi");
    assert_eq!(project.contents(WORDS), project.freshly_built(WORDS));
    assert!(!failpoint.exists() && project.pid() == pid);
}

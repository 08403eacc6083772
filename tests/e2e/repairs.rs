//! Faults that a running daemon has to get over without a restart.

use std::fs;
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::support::{Json, Project, assert_contains, wait_until};

const WORDS: &[&str] = &["amount", "zebra", "okapi"];
/// More than the text index keeps in memory.
const FILES: usize = 150;

fn project() -> Project {
    let project = Project::start().with_failpoints();
    project.write_many(0..FILES, "zebra");
    project
}

fn overwrite(file: &Path, change: impl Fn(&mut [u8])) {
    let mut bytes = fs::read(file).unwrap();
    change(&mut bytes);
    fs::File::options().write(true).open(file).unwrap().write_all_at(&bytes, 0).unwrap();
}

/// Damages one kind of file at a time, in place, under a daemon that has the workspace open and has read no facts.
fn check_damage_while_open(damage: impl Fn(&Path)) {
    let project = project();
    let expected = project.contents(WORDS);
    for kind in [".idx", ".term", ".fast", ".fieldnorm", "meta.json", "manifest", "store/db"] {
        project.stop();
        project.status();
        let (pid, mut files) = (project.pid(), project.cache_files());
        files.retain(|file| file.to_str().unwrap().ends_with(kind));
        assert!(!files.is_empty(), "the cache has no {kind}");
        files.iter().for_each(|file| damage(file));
        assert_eq!(project.complete(&["def", "zebra_7"]).to_string().matches("pkg7/m7.py").count(), 1, "{kind}");
        assert_eq!((&project.contents(WORDS), project.pid()), (&expected, pid), "after damage to {kind}");
    }
}

#[test]
fn an_open_index_that_is_zeroed_is_rebuilt() {
    check_damage_while_open(|file| overwrite(file, |bytes| bytes.fill(0)));
}

#[test]
fn an_open_index_that_is_garbled_is_rebuilt() {
    let flip = |bytes: &mut [u8]| bytes.iter_mut().skip(40).step_by(97).for_each(|byte| *byte ^= 1);
    check_damage_while_open(|file| overwrite(file, flip));
}

#[test]
fn an_open_index_that_is_truncated_is_rebuilt() {
    check_damage_while_open(|file| fs::write(file, "").unwrap());
}

#[test]
fn damage_is_not_carried_into_the_next_commit() {
    let project = project();
    project.contents(WORDS);
    let files = project.cache_files().into_iter().filter(|file| file.extension() == Some("idx".as_ref()));
    files.for_each(|file| overwrite(&file, |bytes| bytes.fill(0)));
    project.write_many(30..FILES, "okapi");
    project.ctx(&["index"]);
    let expected = project.freshly_built(WORDS);
    assert_eq!(project.contents(WORDS), expected);
    project.stop();
    assert_eq!(project.contents(WORDS), expected);
}

#[test]
fn the_store_takes_writes_again_after_a_full_disk() {
    let project = project();
    project.contents(WORDS);
    project.limit_writes(Some(0));
    // Enough to fill sled's buffer, whose write then fails.
    project.write_many(0..FILES * 20, "okapi");
    project.ctx(&["index"]);
    project.limit_writes(None);

    (0..20).for_each(|folder| project.remove(format!("pkg{folder}")));
    project.write_many(0..FILES, "gnu");
    project.ctx(&["index"]);
    project.stop();
    (0..20).for_each(|folder| project.rename(format!("pkg{folder}"), format!("moved{folder}")));
    project.ctx(&["index"]);
    let status = project.status();
    assert_eq!((&status["files"], &status["files_parsed"]), (&FILES.into(), &0.into()), "the facts were not stored");
}

#[test]
fn a_file_that_never_rests_does_not_put_off_the_checkpoint() {
    let project = Project::start().with_files(&[("busy.py", "")]);
    let mut round = 0;
    wait_until("the index is saved", || {
        round += 1;
        project.write("busy.py", format!("round = {round}\n"));
        project.grep("round");
        project.cache_files().iter().any(|file| file.ends_with("manifest"))
    });
}

#[test]
fn a_file_that_makes_indexing_panic_is_skipped_alone() {
    let project = project();
    fs::create_dir(project.scratch.join("analyze-m7.py")).unwrap();
    assert_eq!(project.holding("zebra").len(), FILES - 1);
    assert_contains(&project.reason("skipped", "pkg7/m7.py"), "which is a bug");
    assert_contains(&project.ctx(&["grep", "zebra_7\\b"]), "pkg7/m7.py");
    assert_eq!(project.status()["files_parsed"], FILES - 1);
}

#[test]
fn a_writer_that_keeps_panicking_is_not_started_by_every_request() {
    let project = project();
    let failpoint = project.scratch.join("writer");
    fs::create_dir(&failpoint).unwrap();
    wait_until("requests are refused", || project.error(&["search", "zebra"]).contains("keeps failing"));
    fs::remove_dir(&failpoint).unwrap();
    assert_contains(&project.error(&["search", "zebra"]), "failpoint writer");
    project.ctx(&["workspace", "shutdown"]);
    assert_eq!(project.complete(&["search", "zebra_7"]).paths()[0], "pkg7/m7.py");
}

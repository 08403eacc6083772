//! An edit stands in all its files or in none, whatever interrupts it, and loses no save.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::json;

use crate::edit::{given, read};
use crate::support::{Project, Run, assert_contains, run, wait_until};

const FILES: usize = 100;

fn path(number: usize) -> String {
    format!("m{number:03}.py")
}

/// The edit makes every other file longer, and the rest shorter.
fn text(number: usize, is_new: bool) -> String {
    let value = if is_new == number.is_multiple_of(2) { "'a longer value'" } else { "1" };
    format!("def f{number}():\n    return {value}\n")
}

fn project(files: usize) -> Project {
    let project = Project::start().with_failpoints();
    (0..files).for_each(|number| project.write(path(number), text(number, false)));
    project
}

fn edit_all(project: &Project, files: usize) -> Run {
    let edit = |number| json!({"action": "replace", "symbol": format!("f{number}"), "text": text(number, true)});
    run(&mut given(project, &["edit", "batch"], &json!(Vec::from_iter((0..files).map(edit))).to_string()))
}

/// How many files have the edit. Each of the others has to be as it was.
#[track_caller]
fn edited(project: &Project, files: usize) -> usize {
    let is_new = |&number: &usize| {
        let present = read(project, &path(number));
        assert!(present == text(number, true) || present == text(number, false), "{} holds {present:?}", path(number));
        present == text(number, true)
    };
    (0..files).filter(is_new).count()
}

/// Runs `call` up to a failpoint, and `meanwhile` while it waits there.
fn interrupted(project: &Project, failpoint: &str, call: impl FnOnce() -> Run + Send, meanwhile: impl FnOnce()) -> Run {
    project.hold(failpoint);
    thread::scope(|scope| {
        let call = scope.spawn(call);
        project.wait_until_held(failpoint);
        meanwhile();
        project.release(failpoint);
        call.join().unwrap()
    })
}

/// The client starts another daemon, which settles the edit.
fn killed_at(project: &Project, failpoint: &str, call: impl FnOnce() -> Run + Send) {
    let said = interrupted(project, failpoint, call, || project.kill());
    assert_contains(&said.stderr, "in all of its files or in none");
}

fn undo(project: &Project) -> Run {
    project.run(&["edit", "undo"])
}

#[test]
fn a_kill_at_any_step_of_an_edit_leaves_all_of_it_or_none() {
    let project = project(FILES);
    let before = ["edit-planned", "edit-drafted", "edit-checked", "edit-cut"].map(String::from);
    let during = [0, 1, 49, 50, 51, 99].map(|number| format!("edit-write-{number}"));
    for failpoint in before.iter().chain(&during) {
        killed_at(&project, failpoint, || edit_all(&project, FILES));
        assert_eq!(edited(&project, FILES), 0, "{failpoint}");
    }
    assert_contains(&undo(&project).stderr, "no edit to undo");
    for failpoint in ["edit-written", "edit-synced", "edit-done"] {
        killed_at(&project, failpoint, || edit_all(&project, FILES));
        assert_eq!(edited(&project, FILES), FILES, "{failpoint}");
        undo(&project).success();
        assert_eq!(edited(&project, FILES), 0, "{failpoint}");
    }
    assert_eq!(fs::read_dir(&project.root).unwrap().count(), FILES + 1, "nothing but the files and .git");
}

#[test]
fn a_kill_during_an_undo_or_a_recovery_does_too() {
    let project = project(4);
    edit_all(&project, 4).success();
    for (failpoint, left) in [("edit-drafted", 4), ("edit-write-0", 4), ("edit-write-3", 0)] {
        killed_at(&project, failpoint, || undo(&project));
        assert_eq!(edited(&project, 4), left, "{failpoint}");
    }

    // The last file is cut short between its write and its truncation, and the first recovery dies half-way.
    interrupted(
        &project,
        "edit-write-3",
        || edit_all(&project, 4),
        || {
            project.hold("edit-cut");
            project.release("edit-write-3");
            project.wait_until_held("edit-cut");
            project.write("../edit-restore-2", "");
            project.kill();
            project.write("../edit-write-3.held", "");
        },
    );
    project.status();
    assert!(!project.scratch.join("edit-restore-2").exists());
    assert_eq!(edited(&project, 4), 0);
}

#[test]
fn recovery_leaves_a_later_save_alone_and_names_it() {
    let project = project(3);
    interrupted(
        &project,
        "edit-write-2",
        || edit_all(&project, 3),
        || {
            project.write("../saved", "mine = 1\n");
            project.rename("../saved", path(2));
            project.kill();
        },
    );
    assert_eq!((edited(&project, 2), read(&project, &path(2)).as_str()), (0, "mine = 1\n"));
    assert_contains(&project.ctx(&["def", "f0"]), "was taken back; these were saved since, so check them: m002.py");
}

#[test]
fn a_full_disk_or_a_panic_changes_nothing() {
    let project = project(3);
    project.write("../edit-write-2", "");
    assert_contains(&edit_all(&project, 3).stderr, "a bug");
    assert_eq!(edited(&project, 3), 0);

    project.limit_writes(Some(100));
    assert_contains(&edit_all(&project, 3).stderr, "cannot write the journal");
    project.limit_writes(None);
    let room = Some(text(2, false).len() as u64 + 3);
    let said = interrupted(
        &project,
        "edit-write-1",
        || edit_all(&project, 3),
        || {
            project.limit_writes(room);
        },
    );
    assert_contains(&said.stderr, "cannot write m002.py");
    assert_eq!(edited(&project, 3), 0);

    project.limit_writes(None);
    edit_all(&project, 3).success();
    assert_eq!(edited(&project, 3), 3);
}

#[test]
fn a_save_before_the_write_is_edited_too() {
    let project = project(2);
    let saved = |is_new| format!("mine = 1\n{}", text(1, is_new));
    interrupted(&project, "edit-drafted", || edit_all(&project, 2), || project.write(path(1), saved(false))).success();
    assert_eq!((edited(&project, 1), read(&project, &path(1))), (1, saved(true)));
}

#[test]
fn a_save_during_the_write_waits_for_it() {
    let project = project(2);
    let append = || OpenOptions::new().append(true).open(project.path(path(1))).unwrap().write_all(b"mine = 1\n");
    thread::scope(|scope| {
        let is_waiting = || {
            let inode =
                format!(":{} ", std::os::unix::fs::MetadataExt::ino(&project.path(path(1)).metadata().unwrap()));
            fs::read_to_string("/proc/locks").unwrap().lines().any(|it| it.contains("BREAKING") && it.contains(&inode))
        };
        let save = || {
            scope.spawn(|| append().unwrap());
            wait_until("the save waits", is_waiting);
        };
        interrupted(&project, "edit-write-1", || edit_all(&project, 2), save).success();
    });
    assert_eq!(read(&project, &path(1)), text(1, true) + "mine = 1\n");
}

#[test]
fn a_file_that_is_replaced_during_the_write_takes_the_edit_back() {
    let project = project(3);
    let said = interrupted(
        &project,
        "edit-written",
        || edit_all(&project, 3),
        || {
            project.write("../saved", "mine = 1\n");
            project.rename("../saved", path(2));
        },
    );
    assert_eq!((said.code, edited(&project, 2), read(&project, &path(2)).as_str()), (2, 0, "mine = 1\n"));
}

#[test]
fn a_file_that_is_being_saved_is_refused_and_one_that_is_being_read_is_not() {
    let project = project(2);
    let writer = OpenOptions::new().append(true).open(project.path(path(1))).unwrap();
    assert_contains(&edit_all(&project, 2).stderr, "another program has it open for writing");
    assert_eq!(edited(&project, 2), 0);
    drop(writer);
    let _reader = fs::File::open(project.path(path(1))).unwrap();
    edit_all(&project, 2).success();
    assert_eq!(edited(&project, 2), 2);
}

#[test]
fn of_many_saves_that_race_with_edits_none_is_lost() {
    let (project, is_done) = (project(1), AtomicBool::new(false));
    let saves = thread::scope(|scope| {
        let saver = scope.spawn(|| {
            let saves = (0..).take_while(|_| !is_done.load(Ordering::Relaxed)).inspect(|number| {
                let mut file = OpenOptions::new().append(true).open(project.path(path(0))).unwrap();
                file.write_all(format!("saved{number} = 1\n").as_bytes()).unwrap();
                drop(file);
                // The pace of the saves. Nothing is awaited.
                thread::sleep(std::time::Duration::from_millis(fastrand::u64(1..150)));
            });
            saves.count()
        });
        let mut written = 0;
        wait_until("ten edits are written", || {
            let said = run(&mut given(&project, &["edit", "replace", "f0"], &text(0, written % 2 == 0)));
            written += usize::from(said.code == 0);
            is_done.store(written == 10, Ordering::Relaxed);
            written == 10
        });
        saver.join().unwrap()
    });
    let expected = String::from_iter((0..saves).map(|number| format!("saved{number} = 1\n")));
    assert_eq!(read(&project, &path(0)), text(0, false) + &expected);
}

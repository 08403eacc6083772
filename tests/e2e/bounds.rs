//! Large files and many namesakes: memory and work stay in proportion.

use std::fs;
use std::process::Command;

use rustix::process::{Pid, Resource, Rlimit, prlimit};

use crate::support::{Json, Project, run};

/// Makes a program see 64 cores.
const MANY_CORES: &str = "
#include <string.h>
int sched_getaffinity(int pid, size_t size, void *mask) {
    memset(mask, 0, size);
    memset(mask, 0xff, 8);
    return 0;
}";

fn with_many_cores(project: Project) -> Project {
    let [source, library] = ["cores.c", "cores.so"].map(|name| project.scratch.join(name));
    fs::write(&source, MANY_CORES).unwrap();
    run(Command::new("cc").args(["-shared", "-fPIC", "-o"]).arg(&library).arg(source)).success();
    project.with_env("LD_PRELOAD", library.to_str().unwrap())
}

fn peak_megabytes(pid: u32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let kilobytes = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    kilobytes.parse::<u64>().unwrap() / 1024
}

fn check_large_file(project: Project) {
    let functions = (0..8000).map(|number| format!("def step{number}(x):\n    return helper(x)\n"));
    project.write("steps.py", functions.chain(["def helper(x):\n    pass\n".into()]).collect::<String>());
    let pid = project.pid();
    // A fault must not take the machine's memory.
    let limit = Rlimit { current: Some(3 << 30), maximum: Some(3 << 30) };
    prlimit(Pid::from_raw(pid as i32), Resource::Data, limit).unwrap();
    project.ctx(&["index"]);
    assert_eq!(project.json(&["grep", "--limit", "3000", "return"]).list("matches").len(), 3000);
    // The second answer comes from the memo.
    for _ in 0..2 {
        assert!(project.ctx(&["usage", "helper"]).contains("8000"));
    }
    assert_eq!(project.pid(), pid);
    assert!(peak_megabytes(pid) < 400, "{} MB", peak_megabytes(pid));
}

#[test]
fn matches_and_edges_share_the_facts_of_a_large_file() {
    check_large_file(Project::start());
}

#[test]
fn they_do_so_with_many_cores_too() {
    let project = with_many_cores(Project::start());
    let threads = fs::read_dir(format!("/proc/{}/task", project.pid())).unwrap().count();
    assert!(threads < 32, "{threads} threads, each of which reserves a stack");
    check_large_file(project);
}

/// Checks how many fragments each symbol called `name` has, in a file that repeats `unit` with its number for `%`.
#[track_caller]
fn check_namesakes(path: &str, [before, unit, after]: [&str; 3], name: &str, fragments: usize, handles: usize) {
    let units: String = (0..NAMESAKES).map(|number| unit.replace('%', &number.to_string())).collect();
    let project = Project::start().with_files(&[(path, &format!("{before}{units}{after}"))]);
    let outline = project.complete(&["outline", path]);
    let entries = outline.list("files")[0].list("symbols").iter();
    let named: Vec<_> = entries.filter(|symbol| symbol["name"] == name).collect();
    assert!(named.iter().all(|symbol| symbol["fragments"] == fragments), "{path}: {}", named[0]);
    let distinct: std::collections::HashSet<_> = named.iter().map(|symbol| symbol["handle"].as_str()).collect();
    assert_eq!(distinct.len(), handles, "{path}");
}

const NAMESAKES: usize = 1000;

#[test]
fn a_thousand_namesakes_are_grouped_as_two_would_be() {
    check_namesakes("twins.js", ["", "function run() { return %; }\n", ""], "run", 1, NAMESAKES);
    check_namesakes("A.java", ["class A {\n", "void put(T% x) {}\n", "}\n"], "put", 1, NAMESAKES);
    check_namesakes("a.cpp", ["", "void put(T% x);\nvoid put(T% y) {}\n", ""], "put", 2, NAMESAKES);
    check_namesakes("a.rs", ["", "mod m% { struct Cart; impl Cart {} }\n", ""], "Cart", 2, NAMESAKES);
    let twins = "#[cfg(f%)] struct Cart;\n#[cfg(f%)] impl Cart {}\n";
    check_namesakes("twins.rs", ["", twins, ""], "Cart", 2, NAMESAKES);
    check_namesakes("a.ts", ["", "function put(x: T%): void;\n", "function put(x) {}\n"], "put", NAMESAKES + 1, 1);
}

//! Many clients, clients that leave, and requests that ask too much.

use std::fs;
use std::time::Duration;

use ctxd_proto::v1::{self as pb, search_client::SearchClient};
use serde_json::json;

use crate::support::{CTX, Json, Project, Running, assert_contains, wait_until};

#[test]
fn thirty_two_clients_each_see_their_own_edits() {
    let project = Project::start();
    project.write_many(0..100, "steady");
    let pid = project.pid();
    let work = |client: usize| {
        let path = format!("clients/{client}/own.py");
        for round in 0..4 {
            let name = format!("edit{client}x{round}");
            project.write(&path, format!("def {name}():\n    pass\n"));
            let tool = if (client + round).is_multiple_of(2) { "grep" } else { "search" };
            assert_eq!(project.complete(&[tool, &name]).paths().first(), Some(&path));
            match (client + round) % 16 {
                0 => _ = project.status(),
                1 => _ = project.ctx(&["index"]),
                2 => _ = project.ctx(&["workspace", "reload"]),
                _ => {}
            }
        }
    };
    std::thread::scope(|scope| (0..32).for_each(|client| _ = scope.spawn(move || work(client))));
    assert_eq!(project.pid(), pid);
    assert_eq!(project.contents(&["pass"]), project.freshly_built(&["pass"]));
}

/// Too many states for the regex engine to keep, so that each byte of [`slow_project`] costs thousands of steps.
const SLOW_PATTERN: &str = "[ab]*a[ab]{900}[ab]{900}[ab]{900}[^ab]";

fn slow_project() -> Project {
    let (project, mut random) = (Project::start(), fastrand::Rng::with_seed(1));
    let mut line = || (0..4000).map(|_| if random.bool() { 'a' } else { 'b' }).chain(['\n']).collect::<String>();
    project.write("noise.txt", (0..1000).map(|_| line()).collect::<String>());
    project.write("a.py", "zebra = 1\n");
    project.complete(&["grep", "zebra"]);
    project
}

/// The processor time that a process has had, in hundredths of a second.
fn ticks(pid: u32) -> u64 {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2).map(|field| field.parse::<u64>().unwrap()).sum()
}

#[test]
fn work_stops_when_its_client_leaves_or_cancels() {
    let project = slow_project();
    let pid = project.pid();
    let wait_for_work = || {
        let before = ticks(pid);
        wait_until("the daemon is at work", || ticks(pid) > before + 50);
        assert_eq!(project.grep("zebra").paths(), ["a.py"], "other requests go on meanwhile");
    };
    let check_rest = || {
        let left_at = ticks(pid);
        wait_until("the daemon rests", || {
            let before = ticks(pid);
            std::thread::sleep(Duration::from_millis(500));
            ticks(pid) == before
        });
        assert!(ticks(pid) < left_at + 500, "the work went on");
    };

    let client = Running::start(project.command(CTX).args(["grep", SLOW_PATTERN]));
    wait_for_work();
    drop(client);
    check_rest();

    let mut bridge = project.mcp();
    let id = bridge.begin("tools/call", json!({"name": "grep", "arguments": {"pattern": SLOW_PATTERN}}));
    wait_for_work();
    bridge.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}));
    check_rest();
}

#[test]
fn a_slow_grep_holds_up_no_other() {
    let (project, mut random) = (Project::start(), fastrand::Rng::with_seed(1));
    let mut line = || (0..4000).map(|_| if random.bool() { 'a' } else { 'b' }).chain(['\n']).collect::<String>();
    // Enough files for as many threads as a grep takes.
    (0..1100).for_each(|number| project.write(format!("noise/{number}.txt"), line().repeat(4)));
    let other = project.scratch.join("other");
    fs::create_dir(&other).unwrap();
    (0..200).for_each(|number| fs::write(other.join(format!("{number}.txt")), "zebra\n").unwrap());
    let quick = ["-C", other.to_str().unwrap(), "grep", "zebra"];
    project.complete(&["grep", "zebra"]);
    project.complete(&quick);

    let (pid, before) = (project.pid(), ticks(project.pid()));
    let mut slow = Running::start(project.command(CTX).args(["grep", SLOW_PATTERN]));
    wait_until("the daemon is at work", || ticks(pid) > before + 100);
    assert_eq!(project.json(&quick)["total"], 200);
    assert_eq!(slow.child.try_wait().unwrap(), None, "the slow one had to end first");
}

#[test]
fn lines_keep_their_numbers_deep_in_a_large_file() {
    let project = Project::start();
    project.write("log.txt", (1..=20_000).map(|line| format!("line {line}\n")).collect::<String>());
    let found = project.complete(&["grep", "--offset", "1", "--limit", "18", r"^line \d+000$"]);
    let lines: Vec<_> = found.list("matches").iter().map(|found| found["line"].as_u64().unwrap()).collect();
    assert_eq!((&found["total"], lines), (&20.into(), (2..20).map(|thousands| thousands * 1000).collect()));
}

#[test]
fn oversized_requests_are_refused_with_the_limit() {
    let project = Project::start().with_files(&[("a.py", "zebra = 1\n")]);
    let (pid, long) = (project.pid(), "zebra ".repeat(2000));
    assert_contains(&project.error(&["search", &long.repeat(6)]), "65536");
    assert_contains(&project.error(&["grep", &long]), "8192");
    assert_contains(&project.error(&["grep", r"((\w{100}){100}){100}"]), "size limit");
    assert_contains(&project.error(&["grep", &format!("{}a{}", "(".repeat(2000), ")".repeat(2000))]), "nested");
    assert_contains(&project.error(&["search", "--limit", "4000000000", "zebra"]), "200");

    let (workspace_root, pattern) = (project.root_text().to_owned(), "z".repeat(5 << 20));
    let request = pb::GrepRequest { workspace_root, pattern, ..Default::default() };
    let refusal = project.grpc(async |channel| SearchClient::new(channel).grep(request).await).unwrap_err();
    assert_contains(refusal.message(), "4194304");
    assert_eq!((project.holding("zebra"), project.pid()), (vec!["a.py".into()], pid));
}

#[test]
fn a_broad_query_fits_its_budget_in_whole_characters() {
    let project = Project::start();
    for number in 0..60 {
        project.write(format!("文書/{number}.py"), format!("zebra = '{}'\n", "日本語🦀".repeat(30)).repeat(5));
    }
    project.complete(&["grep", "zebra"]);
    for tool in ["grep", "search"] {
        assert!(project.ctx(&[tool, "--limit", "200", "zebra"]).len() <= 8000);
        for max_bytes in 400..406 {
            let text = project.ctx(&[tool, "--max-bytes", &max_bytes.to_string(), "zebra"]);
            assert!(text.len() <= max_bytes && !text.contains('\u{fffd}'), "{} bytes:\n{text}", text.len());
            assert_contains(&text, "cursor");
        }
    }
}

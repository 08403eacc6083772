//! `ctx ui`: who gets in, and the page itself in Chromium.

use crate::support::{CTX, Project, Running, assert_contains, http, run};

/// The server, and the link that it printed.
fn dashboard(project: &Project) -> (Running, String) {
    let server = Running::start(project.command(CTX).args(["ui", "--no-open"]));
    let link = server.line().trim_start_matches("Dashboard: ").to_owned();
    (server, link)
}

#[test]
fn only_the_pages_own_session_gets_answers() {
    let project = Project::shop();
    let (_server, link) = dashboard(&project);
    let (base, token) = link.split_once("#token=").unwrap();
    assert!(base.starts_with("http://127.0.0.1:"));
    let post = |path: &str, token: &str, more: &[(&str, &str)]| {
        let bearer = format!("Bearer {token}");
        let usual = [("Authorization", bearer.as_str()), ("Content-Type", "application/json")];
        http("POST", &format!("{base}api/{path}"), &[&usual, more].concat(), "{}")
    };
    let (status, page) = http("GET", base, &[], "");
    assert_eq!(status, 200);
    assert_contains(&page, "content-security-policy: default-src 'none'");
    assert_eq!(post("start", token, &[]).0, 401);
    assert_eq!(post("tools/workspace_status", token, &[]).0, 401);
    assert_eq!(post("session", "wrong", &[]).0, 401);

    let (_, opened) = post("session", token, &[]);
    let session = opened.lines().last().unwrap();
    assert_eq!(post("session", token, &[]).0, 401);
    assert_contains(&post("start", session, &[]).1, project.root_text());
    assert_contains(&post("tools/workspace_status", session, &[]).1, project.root_text());
    assert_eq!(post("tools/workspace_status", session, &[("Host", "other.test")]).0, 403);
    assert_eq!(post("tools/workspace_status", session, &[("Origin", "http://127.0.0.1:1")]).0, 403);
    for tool in ["edit_symbols", "rename_symbol", "undo_edit", "set_trust", "context_answer"] {
        assert_eq!(post(&format!("tools/{tool}"), session, &[]).0, 404, "{tool}");
    }
}

/// Runs one file of tests/clients/dashboard, which adds to the checkout what it needs.
fn browse(part: &str) {
    let project = Project::shop().with_failpoints();
    project.commit("first");
    let (_server, link) = dashboard(&project);
    let chromium = which::which("chromium").expect("Chromium is not on PATH; use scripts/test");
    run(project.script("tests/clients/dashboard.mjs").arg(chromium).args([CTX, &link, part])).success();
}

#[test]
fn any_number_of_tabs_share_a_session() {
    browse("tabs");
}

#[test]
fn the_overview_follows_the_workspaces_and_the_daemon() {
    browse("workspaces");
}

#[test]
fn search_shows_each_hit_in_its_source() {
    browse("search");
}

#[test]
fn the_graph_draws_symbols_files_and_routes() {
    browse("graph");
}

#[test]
fn the_changes_page_follows_saves() {
    browse("changes");
}

#[test]
fn memories_are_added_edited_and_confirmed() {
    browse("memories");
}

#[test]
fn the_settings_in_force_are_shown() {
    browse("settings");
}

#[test]
fn no_page_overflows_or_hides_the_focus() {
    browse("layout");
}

//! `history`: the commits that changed a symbol or some lines, and the files that change with it.

use std::collections::HashSet;

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::history_client::HistoryClient;

use crate::{Effect, Kind, Param, Tone, Tool, View, clip, counted, unary};

const SHORT_ID_DIGITS: usize = 8;
const MAX_REASON_BYTES: usize = 300;

pub static TOOL: Tool = Tool {
    name: "history",
    description: "Why code is as it is: the commits that changed a symbol or lines, with their reasons, through moves \
                  and renames and without reformatting; and the files that usually change with it.",
    params: &[
        Param::required("symbols", Kind::Texts, "Each a handle, a name (Cart.total), a path or FILE:FROM-TO"),
        Param::optional("diffs", Kind::Flag, "Also each commit's diff of it, and its whole message"),
        Param::optional("limit", Kind::Count, "Only the latest so many"),
    ],
    effect: Effect::Reads,
    run: unary!(HistoryClient::history, render),
};

fn render(view: &mut View, request: &pb::HistoryRequest, response: &pb::HistoryResponse) {
    view.errors(&response.errors);
    let mut explained = HashSet::new();
    for (index, result) in (0..).zip(&response.results) {
        let all = response.commits.iter().flat_map(|commit| commit.changes.iter().map(move |change| (commit, change)));
        let changes = Vec::from_iter(all.filter(|(_, change)| change.result == index));
        render_heading(view.gap(), result, changes.len());
        // Before the commits, where no budget cuts them off.
        let companions = response.companions.iter().filter(|companion| companion.of == result.item);
        for (position, companion) in companions.enumerate() {
            view.push(if position == 0 { "Usually changes with: " } else { ", " }).toned(Tone::Path, &companion.path);
            view.toned(Tone::Aside, format_args!(" ({} of {})", companion.together, companion.counted));
        }
        view.push(if view.body.ends_with('\n') { "" } else { "\n" });
        if let Some(change) = &result.uncommitted {
            view.push("- ").toned(Tone::Warning, "uncommitted").push(": ").line(describe(change)).source(&change.diff);
        }
        for (commit, change) in changes {
            render_commit(view, commit, change);
            if explained.insert(&commit.id) {
                render_reason(view, &commit.reason, request.diffs);
            }
            view.source(&change.diff);
        }
    }
    view.notes(&response.notes).freshness(&response.freshness);
}

fn render_heading(view: &mut View, result: &pb::HistoryResult, shown: usize) {
    let symbol = result.symbol.clone().unwrap_or_default();
    if !symbol.name.is_empty() {
        view.name(&symbol.qualified_name, &symbol.path).handle(&symbol.handle, &symbol.views).push(" at ");
    }
    view.place(&symbol.path, symbol.start_line, symbol.end_line).push(": ");
    let mut summary = if result.total == 0 { "no commit".to_owned() } else { counted(result.total, "commit") };
    if let Some(end) = result.ends.iter().find(|end| end.cause != "crowded") {
        summary += &format!(" after {}, where what is known ends", short(&end.id));
    }
    if shown < result.total as usize {
        summary += &format!("; showing the latest {shown}, raise limit for more");
    }
    if result.reformattings > 0 {
        summary += &format!("; left out {} that only reformatted it", result.reformattings);
    }
    if result.total == 0 && result.uncommitted.is_none() {
        view.nothing(summary)
    } else {
        view.line(summary)
    };
}

/// `- 3f2a91bc 2024-03-01 Ann Lee [renamed from sum]: Call it total`
fn render_commit(view: &mut View, commit: &pb::HistoryCommit, change: &pb::HistoryChange) {
    let day = commit.date.split('T').next().unwrap_or_default();
    view.push("- ").toned(Tone::LineNumber, short(&commit.id)).push(format_args!(" {day} {}", commit.author));
    if change.kind != "edited" || commit.is_merge {
        let place = if commit.is_merge { " in a merge" } else { "" };
        view.push(' ').toned(Tone::Aside, format_args!("[{}{place}]", describe(change)));
    }
    view.push(": ").toned(Tone::Symbol, &commit.subject).line("");
}

/// Each line is marked as a quotation, so that none can pass for a part of the answer.
fn render_reason(view: &mut View, reason: &str, is_whole: bool) {
    let brief = Vec::from_iter(reason.split_whitespace()).join(" ");
    let shown = if is_whole { reason.into() } else { clip(&brief, MAX_REASON_BYTES) };
    for line in shown.lines().filter(|line| !line.trim().is_empty()) {
        view.push("  > ").line(line);
    }
}

fn describe(change: &pb::HistoryChange) -> String {
    let origin = match (change.former_name.as_str(), change.former_path.as_str()) {
        ("", "") => return change.kind.clone(),
        (former, "") | ("", former) => former.to_owned(),
        (name, path) => format!("{} in {path}", crate::names::short_name(name, path)),
    };
    format!("{} from {origin}{}", change.kind, if change.is_edited { ", and edited" } else { "" })
}

fn short(id: &str) -> &str {
    id.get(..SHORT_ID_DIGITS).unwrap_or(id)
}

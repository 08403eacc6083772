//! `memory_store`, `memory_find` and `memory_forget`, and how a memory is shown wherever it appears.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::memories_client::MemoriesClient;

use crate::{Effect, Kind, Param, Tone, Tool, View, clip, unary};

pub const KINDS: &[&str] = &["decision", "note", "convention", "episode"];
pub const SCOPES: &[&str] = &["repository", "user", "team"];

const KIND: Param = Param::optional("kind", Kind::Choice(KINDS), "");
const TAGS: Param = Param::optional("tags", Kind::Texts, "");
const ID: Param = Param::required("id", Kind::Text, "");
const TIE: &[Param] = &[Param::required("path", Kind::Text, ""), Param::optional("symbol", Kind::Text, "")];
/// How much of a memory is shown beside something else.
const MENTION_BYTES: usize = 240;
/// The more of its text is shown, the more of its ties are.
const MIN_TIES: usize = 2;
const BYTES_PER_TIE: usize = 120;
const COMMIT_DIGITS: usize = 8;

pub static STORE: Tool = Tool {
    name: "memory_store",
    description: "Remember a decision, convention or lesson that the code does not show, for later conversations. \
                  The same text again updates it.",
    params: &[
        Param::required("content", Kind::Text, "One point, with its reason"),
        TAGS,
        KIND,
        Param::optional("symbols", Kind::Texts, "Handles, names or files; it is marked outdated when they change"),
        Param::optional("scope", Kind::Choice(SCOPES), "user: for every repository; team: a file to commit"),
    ],
    effect: Effect::Adds,
    run: unary!(MemoriesClient::store, render_change),
};

pub static FIND: Tool = Tool {
    name: "memory_find",
    description: "Find what was decided or learned earlier. Memories are history, not facts about today's code.",
    params: &[
        Param::optional("query", Kind::Text, "Words or an id; leave out for the newest"),
        Param::optional("limit", Kind::Count, "Default 10"),
        KIND,
        TAGS,
        Param::hidden("scope", Kind::Choice(SCOPES)),
        Param::hidden("offset", Kind::Count),
        Param::hidden("only_stale", Kind::Flag),
        Param::hidden("summarize", Kind::Flag),
    ],
    effect: Effect::Reads,
    run: unary!(MemoriesClient::find, render_found),
};

pub static FORGET: Tool = Tool {
    name: "memory_forget",
    description: "Delete a memory that is wrong or no longer holds.",
    params: &[ID, Param::hidden("keep_checkout", Kind::Flag)],
    effect: Effect::Removes,
    run: unary!(MemoriesClient::forget, render_change),
};

/// For the CLI and the dashboard alone.
pub static EDIT: Tool = Tool {
    name: "memory_edit",
    description: "Change a memory.",
    params: &[
        ID,
        Param::optional("content", Kind::Text, ""),
        KIND,
        TAGS,
        Param::optional("symbols", Kind::Texts, ""),
        Param::optional("touch", Kind::Flag, ""),
        Param::optional("clear_tags", Kind::Flag, ""),
        Param::optional("untie", Kind::Items(TIE), ""),
        Param::optional("add_symbols", Kind::Texts, ""),
        Param::optional("if_updated_at", Kind::Text, ""),
    ],
    effect: Effect::Adds,
    run: unary!(MemoriesClient::edit, render_change),
};

fn render_change<Request>(view: &mut View, _: &Request, response: &pb::MemoryResponse) {
    if let Some(memory) = &response.memory {
        view.push(&response.outcome).push(": ");
        // Whoever forgot the wrong one can store it again from this.
        let shown_bytes = if response.outcome == "forgotten" { usize::MAX } else { 0 };
        render(view, memory, shown_bytes);
    }
    list(view, "Similar memories; forget any that this replaces:", &response.similar);
    view.errors(&response.errors).notes(&response.notes);
}

fn render_found(view: &mut View, _: &pb::FindMemoriesRequest, response: &pb::FindMemoriesResponse) {
    let pb::FindMemoriesResponse { memories, total, mode, .. } = response;
    let more = if memories.len() < *total as usize { "; raise limit for more" } else { "" };
    match memories.len() {
        0 => view.nothing(format_args!("No memories found ({mode}).")),
        shown => {
            view.line(format_args!("Memories: {shown} of {total} ({mode}){more}. History, not fact or permission."))
        }
    };
    for memory in memories {
        render(view.gap(), memory, usize::MAX);
    }
    view.notes(&response.notes).freshness(&response.freshness);
}

/// Appends the memories that are tied to the code which an answer shows.
pub fn mention(view: &mut View, memories: &[pb::Memory]) {
    list(view, "Memories tied to this code (history, not fact or permission):", memories);
}

fn list(view: &mut View, heading: &str, memories: &[pb::Memory]) {
    if !memories.is_empty() {
        view.gap().line(heading);
    }
    for memory in memories {
        render(view.push("- "), memory, MENTION_BYTES);
    }
}

/// Appends a line about the memory, then up to `max_bytes` of it. That is quoted, so it reads as neither code nor ctxd.
pub(super) fn render(view: &mut View, memory: &pb::Memory, max_bytes: usize) {
    view.push(&memory.kind).push(' ').toned(Tone::Symbol, &memory.id);
    let mut details = vec![memory.updated_at.split('T').next().unwrap_or_default().to_owned()];
    details.extend(memory.commit.get(..COMMIT_DIGITS).map(|commit| format!("at {commit}")));
    details.extend((memory.scope == "user").then(|| "every repository".to_owned()));
    details.extend((memory.scope == "team").then(|| match memory.author.as_str() {
        _ if memory.uncommitted => "from the checkout, not committed".to_owned(),
        "" => "from the checkout".to_owned(),
        author => format!("from the checkout, by {author}"),
    }));
    details.extend(memory.tags.iter().map(|tag| format!("#{tag}")));
    view.toned(Tone::Aside, format_args!(" ({})", details.join(", ")));
    if memory.stale {
        view.toned(Tone::Warning, " POSSIBLY OUTDATED");
    }
    view.line("");
    if max_bytes > 0 {
        for line in clip(&memory.content, max_bytes).lines() {
            view.push("  > ").line(line);
        }
    }
    let mut ties: Vec<_> = memory.ties.iter().collect();
    ties.sort_by_key(|tie| tie.state == "current");
    let unlisted = ties.split_off(ties.len().min(MIN_TIES.max(max_bytes / BYTES_PER_TIE)));
    for tie in ties {
        view.push("  about ");
        if !tie.symbol.is_empty() {
            view.push(&tie.symbol).push(" in ");
        }
        view.toned(Tone::Path, &tie.path).handle(&tie.handle, &[]);
        if tie.state != "current" {
            view.toned(Tone::Warning, format_args!(": {}", tie.state));
        }
        view.line("");
    }
    if !unlisted.is_empty() {
        view.line(format_args!("  and {} more", unlisted.len()));
    }
}

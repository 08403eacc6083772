//! `rename_symbol`: a new name wherever the old one is known to mean the symbol, and a list of what was left.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::renames_client::RenamesClient;

use super::edit::{DRY_RUN, render_with};
use crate::{Effect, Kind, Param, Tone, Tool, View, unary};

/// A call that writes cannot be repeated for a further page. A dry run can, and lists all.
const MAX_WRITTEN_ROWS: usize = 30;

pub static TOOL: Tool = Tool {
    name: "rename_symbol",
    description: "Rename a symbol or variable with its overrides and all proven uses. Leads, strings and comments \
                  come back as leftovers.",
    params: &[
        Param::required("symbol", Kind::Text, "A handle, a name or FILE:LINE:NAME"),
        Param::required("new_name", Kind::Text, ""),
        Param::optional("accept", Kind::Texts, "Leftovers to change too: FILE[:LINE[:COLUMN]]"),
        Param::optional("former_name", Kind::Text, "To accept leftovers after the rename"),
        DRY_RUN,
        Param::hidden("syntax_only", Kind::Flag),
        Param::optional("force", Kind::Flag, ""),
    ],
    effect: Effect::Edits,
    run: unary!(RenamesClient::rename_symbol, render),
};

fn render(view: &mut View, request: &pb::RenameSymbolRequest, response: &pb::EditResponse) {
    render_with(view, response, |view| render_leftovers(view, request, response));
}

fn render_leftovers(view: &mut View, request: &pb::RenameSymbolRequest, response: &pb::EditResponse) {
    let all = &response.leftovers;
    if all.is_empty() {
        view.line("No leftovers.");
        return;
    }
    let kinds = all.chunk_by(|a, b| a.cause == b.cause).map(|it| format!("{} {}", it.len(), it[0].cause));
    view.toned(Tone::Warning, "Leftovers to check").line(format_args!(" ({}):", Vec::from_iter(kinds).join(", ")));
    let shown = if response.is_written { all.len().min(MAX_WRITTEN_ROWS) } else { all.len() };
    for it in &all[..shown] {
        view.push("- ")
            .place(&it.path, it.line, it.line)
            .toned(Tone::Aside, format_args!(":{} {}", it.column, it.cause));
        view.push(": ").line(&it.text);
    }
    if shown < all.len() {
        view.line(format_args!("… and {} more; a dry run with former_name lists all.", all.len() - shown));
    }
    view.line(if response.is_written && request.former_name.is_empty() {
        "To change chosen ones, call again on the renamed symbol, with former_name (--former-name) and accept."
    } else {
        "To change chosen ones too, name them in accept (--accept FILE:LINE)."
    });
}

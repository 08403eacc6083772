//! `find_unused`: symbols that nothing uses or spells.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::unused_client::UnusedClient;

use super::{LANGUAGE, UNDER};
use crate::{Effect, Kind, Param, Tone, Tool, View, counted, unary};

pub static TOOL: Tool = Tool {
    name: "find_unused",
    description: "Symbols that nothing uses or spells, with public ones apart.",
    params: &[
        UNDER,
        LANGUAGE,
        Param::optional("left_out", Kind::Flag, "Also list entry points, overrides and what a framework may call"),
        Param::optional("limit", Kind::Count, ""),
    ],
    effect: Effect::Reads,
    run: unary!(UnusedClient::find_unused, render),
};

fn render(view: &mut View, request: &pb::FindUnusedRequest, response: &pb::FindUnusedResponse) {
    let (private, public) = response.symbols.split_at((response.first_public as usize).min(response.symbols.len()));
    if response.examined_files == 0 {
        view.nothing("No file was examined.");
    } else if response.symbols.is_empty() {
        view.nothing(format_args!("No unused symbol found in {}.", counted(response.examined_files, "file")));
    }
    render_list(view, "Unused", private, response.total_private);
    render_list(view, "Unused here, but public, so code elsewhere may use them", public, response.total_public);
    for it in &response.left_out {
        render_list(view, &format!("Left out as {}", it.reason), &it.symbols, it.total);
    }
    if !request.left_out && !response.left_out.is_empty() {
        let counts = Vec::from_iter(response.left_out.iter().map(|it| format!("{} {}", it.total, it.reason)));
        view.notes([format!("left out, as they may run without a use: {}", counts.join(", "))]);
    }
    if !response.symbols.is_empty() {
        view.notes(["reflection, and names in stored data, are not seen; build and test after deleting"]);
    }
    view.notes(&response.notes).freshness(&response.freshness);
}

fn render_list(view: &mut View, heading: &str, symbols: &[pb::Symbol], total: u32) {
    match symbols.len() {
        0 => return,
        shown if shown < total as usize => view.gap().line(format_args!("{heading} (the first {shown} of {total}):")),
        _ => view.gap().line(format_args!("{heading} ({total}):")),
    };
    for symbol in symbols {
        view.push("- ").place(&symbol.path, symbol.start_line, symbol.end_line);
        view.toned(Tone::Aside, format_args!(" {} ", symbol.kind)).name(&symbol.qualified_name, &symbol.path);
        view.handle(&symbol.handle, &[]).line("");
    }
}

//! `grep`: every line that matches a pattern, under the symbol that holds it.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::search_client::SearchClient;

use super::{LANGUAGE, UNDER};
use crate::{Effect, Kind, Param, Tone, Tool, View, counted, unary};

pub static TOOL: Tool = Tool {
    name: "grep",
    description: "Every line that matches a regex (ripgrep syntax) or a literal, grouped under its enclosing symbol \
                  and that symbol's handle. Use it for exact text; the total is exact, and skipped files are named.",
    params: &[
        Param::required("pattern", Kind::Text, ""),
        Param::optional("fixed", Kind::Flag, "Take the pattern literally"),
        Param::optional("ignore_case", Kind::Flag, ""),
        LANGUAGE,
        UNDER,
        Param::optional("limit", Kind::Count, "Default 100"),
        Param::optional("offset", Kind::Count, "Matches to skip"),
    ],
    effect: Effect::Reads,
    run: unary!(SearchClient::grep, render),
};

fn render(view: &mut View, request: &pb::GrepRequest, response: &pb::GrepResponse) {
    render_summary(view, request.offset, response);
    for in_file in response.matches.chunk_by(|a, b| a.path == b.path) {
        view.gap().toned(Tone::Path, &in_file[0].path).line("");
        let mut is_after_symbol = false;
        for in_symbol in in_file.chunk_by(|a, b| a.handle == b.handle) {
            let first = &in_symbol[0];
            if !first.symbol.is_empty() {
                view.push("- ").toned(Tone::Symbol, &first.symbol).handle(&first.handle, &first.views).line("");
            } else if is_after_symbol {
                view.line("- (top level)");
            }
            is_after_symbol = !first.symbol.is_empty();
            for found in in_symbol {
                render_match(view, found);
            }
        }
    }
    view.notes(&response.notes).freshness(&response.freshness);
}

fn render_summary(view: &mut View, offset: u32, response: &pb::GrepResponse) {
    if response.total == 0 {
        view.nothing("No matches.");
        return;
    }
    view.push(format_args!("{} in {}", counted(response.total, "match"), counted(response.total_files, "file")));
    let end = offset.saturating_add(response.matches.len() as u32);
    if response.matches.is_empty() {
        view.push(format_args!(", none of them past offset {offset}"));
    } else if end < response.total {
        view.push(format_args!("; showing {}-{end}, offset {end} gives the next", offset + 1));
    } else if offset > 0 {
        view.push(format_args!("; showing {}-{end}", offset + 1));
    }
    view.line("");
}

fn render_match(view: &mut View, found: &pb::GrepMatch) {
    let text = &found.text;
    let start = text.floor_char_boundary(found.match_start as usize);
    let end = text.ceil_char_boundary(found.match_end as usize).max(start);
    view.toned(Tone::LineNumber, found.line).push(": ");
    if found.cell > 0 {
        view.push(format_args!("[cell {}] ", found.cell));
    }
    view.push(text[..start].trim_start()).toned(Tone::Match, &text[start..end]).line(&text[end..]);
}

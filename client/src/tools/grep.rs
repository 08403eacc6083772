//! `grep`: every line that matches a pattern, under the symbol that holds it.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::search_client::SearchClient;

use super::{LANGUAGE, UNDER};
use crate::{Effect, Kind, Param, Tone, Tool, View, counted, unary};

pub static TOOL: Tool = Tool {
    name: "grep",
    description: "Every line that matches a regex (ripgrep syntax) or a literal, grouped under its enclosing symbol \
                  and that symbol's handle. The total is exact, and skipped files are named. \
                  Options are ripgrep's.",
    params: &[
        Param::required("pattern", Kind::Text, ""),
        Param::optional("fixed", Kind::Flag, "Take the pattern literally"),
        Param::optional("ignore_case", Kind::Flag, ""),
        Param::optional("word_regexp", Kind::Flag, "Whole words only"),
        Param::optional("multiline", Kind::Flag, "A match may span lines"),
        Param::optional("invert_match", Kind::Flag, ""),
        Param::optional("context", Kind::Count, "Lines around each match"),
        Param::optional("before_context", Kind::Count, ""),
        Param::optional("after_context", Kind::Count, ""),
        Param::optional("files_with_matches", Kind::Flag, "Only the paths"),
        Param::optional("count", Kind::Flag, "Only the number in each file"),
        Param::optional("paths", Kind::Texts, "Only these folders and files"),
        Param::optional("glob", Kind::Texts, "e.g. *.ts, or !tests to leave out"),
        Param::optional("type", Kind::Texts, "e.g. py, js"),
        LANGUAGE,
        UNDER,
        Param::optional("limit", Kind::Count, "Default 100"),
        Param::optional("offset", Kind::Count, "Matches to skip"),
        Param::hidden("more_patterns", Kind::Texts),
        Param::hidden("smart_case", Kind::Flag),
        Param::hidden("line_regexp", Kind::Flag),
        Param::hidden("multiline_dotall", Kind::Flag),
        Param::hidden("iglob", Kind::Texts),
        Param::hidden("type_not", Kind::Texts),
        Param::hidden("max_count", Kind::Count),
    ],
    effect: Effect::Reads,
    run: unary!(SearchClient::grep, render),
};

fn render(view: &mut View, request: &pb::GrepRequest, response: &pb::GrepResponse) {
    render_summary(view.errors(&response.errors), request, response);
    for file in &response.files {
        view.toned(Tone::Path, &file.path);
        view.line(if request.count { format!(":{}", file.count) } else { String::new() });
    }
    let has_context = request.context > 0 || request.before_context > 0 || request.after_context > 0;
    for in_file in response.matches.chunk_by(|a, b| a.path == b.path) {
        view.gap().toned(Tone::Path, &in_file[0].path).line("");
        let mut is_after_symbol = false;
        for in_symbol in in_file.chunk_by(|a, b| a.handle == b.handle) {
            let first = &in_symbol[0];
            if !first.symbol.is_empty() {
                view.push("- ").name(&first.symbol, &first.path).handle(&first.handle, &first.views).line("");
            } else if is_after_symbol {
                view.line("- (top level)");
            }
            is_after_symbol = !first.symbol.is_empty();
            let is_one_passage = |a: &pb::GrepMatch, b: &pb::GrepMatch| {
                has_context && a.end_line + 1 + (a.after.len() + b.before.len()) as u32 == b.line
            };
            for (index, passage) in in_symbol.chunk_by(is_one_passage).enumerate() {
                render_passage(view.push(if has_context && index > 0 { "--\n" } else { "" }), passage);
            }
        }
    }
    view.notes(&response.notes).freshness(&response.freshness);
}

fn render_summary(view: &mut View, request: &pb::GrepRequest, response: &pb::GrepResponse) {
    if response.total == 0 {
        view.nothing("No matches.");
        return;
    }
    view.push(format_args!("{} in {}", counted(response.total, "match"), counted(response.total_files, "file")));
    let (shown, total, noun) = match request.files_with_matches || request.count {
        true => (response.files.len(), response.total_files, "files "),
        false => (response.matches.len(), response.total, ""),
    };
    let (offset, end) = (request.offset, request.offset.saturating_add(shown as u32));
    if shown == 0 {
        view.push(format_args!(", none of them past offset {offset}"));
    } else if end < total {
        view.push(format_args!("; showing {noun}{}-{end}, offset {end} gives the next", offset + 1));
    } else if offset > 0 {
        view.push(format_args!("; showing {noun}{}-{end}", offset + 1));
    }
    view.line("");
}

/// Lines in a row, without the indentation that they share. As in ripgrep, `:` follows the number of a line that
/// matches, and `-` that of a line of context.
fn render_passage(view: &mut View, matches: &[pb::GrepMatch]) {
    let around = matches.iter().flat_map(|found| found.before.iter().chain(&found.after)).map(|it| it.text.as_str());
    let lines = matches.iter().flat_map(|found| found.text.split('\n')).chain(around);
    let indent = lines.filter(|line| !line.trim().is_empty()).map(indent_of).min().unwrap_or(0);
    let render_context = |view: &mut View, lines: &[pb::SnippetLine]| {
        for pb::SnippetLine { line, text } in lines {
            view.toned(Tone::LineNumber, line).push("- ").line(&text[indent.min(indent_of(text))..]);
        }
    };
    for found in matches {
        render_context(view, &found.before);
        let mut line_start = 0;
        for (line, text) in (found.line..).zip(found.text.split('\n')) {
            let start = text.floor_char_boundary((found.match_start as usize).saturating_sub(line_start));
            let end = text.ceil_char_boundary((found.match_end as usize).saturating_sub(line_start)).max(start);
            // Blanks that are themselves the match stay.
            let is_blank_match = line == found.line && start < end;
            let cut =
                indent.min(indent_of(if is_blank_match && line == found.end_line { &text[..start] } else { text }));
            let (start, end) = (start.max(cut), end.max(cut));
            view.toned(Tone::LineNumber, line).push(": ");
            if found.cell > 0 {
                view.push(format_args!("[cell {}] ", found.cell));
            }
            view.push(&text[cut..start]).toned(Tone::Match, &text[start..end]).line(&text[end..]);
            line_start += text.len() + 1;
        }
        render_context(view, &found.after);
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

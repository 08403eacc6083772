//! `select_tests`: every test file that may run a change, the likeliest first.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::impact_client::ImpactClient;

use super::SYMBOLS;
use crate::names::with_short_names;
use crate::{Effect, Kind, Param, Tone, Tool, View, counted, unary};

/// Longer commands follow the list, so that the first page shows the likeliest files.
const MAX_LEADING_COMMAND_BYTES: usize = 1500;

pub static TOOL: Tool = Tool {
    name: "select_tests",
    description: "Every test file that may run these symbols or files, likeliest first, with reasons and the command. \
                  Give nothing for all uncommitted work.",
    params: &[
        Param { is_required: false, ..SYMBOLS },
        Param::optional("since", Kind::Text, "Instead of symbols: all changes since this git revision"),
        Param::hidden("syntax_only", Kind::Flag),
    ],
    effect: Effect::Reads,
    run: unary!(ImpactClient::select_tests, render),
};

fn render(view: &mut View, request: &pb::SelectTestsRequest, response: &pb::SelectTestsResponse) {
    view.errors(&response.errors);
    let all = counted(response.total_test_files, "test file");
    if !response.tests.is_empty() {
        render_tests(view, response, &all);
    } else if response.total_subjects > 0 || !response.everything_because.is_empty() {
        view.nothing(format_args!("No way to this was found from any of {all}. That does not make a change safe."));
    } else if request.symbols.is_empty() {
        let base = response.base.get(..8).unwrap_or("the repository began");
        view.nothing(format_args!("Nothing that a test can run has changed since {base}."));
    }
    view.notes(&response.notes).freshness(&response.freshness);
}

fn render_tests(view: &mut View, response: &pb::SelectTestsResponse, all: &str) {
    view.line(format_args!("Selected {} of {all}, the likeliest first.", response.tests.len()));
    for cause in &response.everything_because {
        view.toned(Tone::Warning, "All are selected: ").line(cause);
    }
    let commands = |view: &mut View| response.commands.iter().for_each(|it| _ = view.push("Run: ").line(it));
    let is_short = response.commands.iter().map(String::len).sum::<usize>() <= MAX_LEADING_COMMAND_BYTES;
    if is_short {
        commands(view);
    }
    for test in &response.tests {
        view.push("- ").toned(Tone::Path, &test.path);
        if !test.symbol.is_empty() {
            view.push(' ').name(&test.symbol, &test.path).handle(&test.handle, &[]);
        }
        match test.evidence.as_str() {
            "none" if response.everything_because.is_empty() => view.push(' ').line(&test.reason),
            "none" => view.line(""),
            evidence => view.line(format_args!(" {} ({evidence})", with_short_names(&test.reason))),
        };
    }
    if !is_short {
        commands(view);
    }
}

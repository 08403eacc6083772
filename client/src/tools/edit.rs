//! `edit_symbols` and `undo_edit`, and the text that every tool which writes gives.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::edits_client::EditsClient;

use super::check;
use super::extract::VIEWS;
use super::impact::render_direct;
use crate::{Effect, Kind, Param, Tone, Tool, View, counted, unary};

/// A call that writes cannot be repeated for a further page, so its lists are short. The JSON has more.
const MAX_ROWS: usize = 10;
const MAX_TEST_FILES: usize = 5;
const MAX_COMMAND_BYTES: usize = 1000;

pub const DRY_RUN: Param = Param::optional("dry_run", Kind::Flag, "Only show the diff");
const FORCE: Param =
    Param::optional("force", Kind::Flag, "Despite a syntax error, a changed neighbour or remaining uses");
const EDITS: Param = Param::required(
    "edits",
    Kind::Items(&[
        Param::required("action", Kind::Choice(&["replace", "before", "after", "delete"]), ""),
        Param::required("symbol", Kind::Text, "A handle, a name, a path or FILE:LINE"),
        Param::optional("text", Kind::Text, "Whole lines, without type hints"),
        Param::optional("expect", Kind::Text, "The version that extract gave; needed to replace or delete"),
        Param::optional("view", Kind::Choice(VIEWS), "As for extract"),
    ]),
    "",
);

pub static TOOL: Tool = Tool {
    name: "edit_symbols",
    description: "Replace or delete exactly what extract showed, or insert before or after it. All edits are written or \
                  none. Returns new handles and errors, callers that no longer fit, and tests to run.",
    params: &[EDITS, DRY_RUN, FORCE],
    effect: Effect::Edits,
    run: unary!(EditsClient::edit_symbols, |view, _, response| render(view, response)),
};

/// The same for a person or a script, who need not say which version they mean.
pub static FOR_COMMAND_LINE: Tool =
    Tool { params: &[EDITS, DRY_RUN, FORCE, Param::hidden("expect_is_optional", Kind::Flag)], ..TOOL };

pub static UNDO: Tool = Tool {
    name: "undo_edit",
    description: "Take back the last edit or rename in this checkout, unless its files have changed since.",
    params: &[DRY_RUN],
    effect: Effect::Edits,
    run: unary!(EditsClient::undo_edit, |view, _, response| render(view, response)),
};

pub fn render(view: &mut View, response: &pb::EditResponse) {
    render_with(view, response, |_| {});
}

/// `more` adds what only one tool has to say. It comes before the diff, and is not called after a refusal.
pub fn render_with(view: &mut View, response: &pb::EditResponse, more: impl FnOnce(&mut View)) {
    if !response.errors.is_empty() {
        view.errors(&response.errors).notes(["refused; no file was changed"]);
    } else {
        render_files(view, response);
        render_symbols(view, &response.symbols);
        render_diagnostics(view, response);
        more(view);
        if response.has_impact {
            render_impact(view, response);
        } else if response.is_written {
            view.notes(["callers and tests were not checked; impact (ctx impact) does that"]);
        } else {
            view.gap().source(&response.diff);
        }
    }
    view.notes(check::omissions(&response.checked_files)).notes(&response.notes).freshness(&response.freshness);
}

fn render_files(view: &mut View, response: &pb::EditResponse) {
    let files = counted(response.files.len(), "file");
    match (response.files.len(), response.is_written) {
        (0, _) => view.line("Nothing to change: the text is as given."),
        (_, true) => view.line(format_args!("Changed {files}:")),
        (_, false) => view.line(format_args!("Would change {files}; nothing was written:")),
    };
    rows(view, &response.files, response.files.len(), |view, it| {
        view.push("- ").toned(Tone::Path, &it.path).line(format_args!(" +{} -{}", it.added_lines, it.removed_lines));
    });
}

fn render_symbols(view: &mut View, symbols: &[pb::EditedSymbol]) {
    list(view, "Now", symbols, symbols.len(), |view, it| {
        let Some(symbol) = &it.symbol else { return };
        view.push("- ").place(&symbol.path, symbol.start_line, symbol.end_line).push(' ');
        view.name(&symbol.qualified_name, &symbol.path).handle(&symbol.handle, &symbol.views);
        view.toned(Tone::Aside, format_args!(" version {}", it.version)).line("");
    });
}

fn render_diagnostics(view: &mut View, response: &pb::EditResponse) {
    let (errors, total) = (&response.diagnostics, response.total_diagnostics as usize);
    let are_all_new = errors.iter().all(|it| it.novelty == "new");
    let heading = match errors.iter().all(|it| it.server.is_empty()) {
        _ if !are_all_new => "Errors that are or may be new",
        true => "New syntax errors",
        false => "New errors",
    };
    list(view, heading, errors, total, |view, it| check::render_row(view, it, !are_all_new));
    if total == 0 && !response.checked_files.is_empty() {
        view.line(check::verdict(&response.checked_files, "new "));
    }
}

fn render_impact(view: &mut View, response: &pb::EditResponse) {
    let total = response.total_misfits as usize;
    list(view, "Uses that no longer fit", &response.misfits, total, |view, it| render_direct(view, it, false));
    if total == 0 && response.checked_files.iter().all(|file| file.server.is_empty()) {
        view.line("No known use has a name that is gone or the wrong arguments; types are not checked.");
    }
    if response.tests.is_empty() {
        view.line("No test is known to run this.");
        return;
    }
    let first = Vec::from_iter(response.tests.iter().take(MAX_TEST_FILES).map(|it| it.path.as_str()));
    let rest = if response.total_test_files as usize > first.len() { ", …" } else { "" };
    view.line(format_args!("Tests ({}): {}{rest}", counted(response.total_test_files, "file"), first.join(", ")));
    if response.commands.iter().map(String::len).sum::<usize>() <= MAX_COMMAND_BYTES {
        response.commands.iter().for_each(|command| _ = view.push("Run: ").line(command));
    } else {
        view.line("select_tests (ctx tests) gives the command.");
    }
}

fn list<T>(view: &mut View, heading: &str, items: &[T], total: usize, row: impl Fn(&mut View, &T)) {
    if total > 0 {
        view.line(format_args!("{heading} ({total}):"));
        rows(view, items, total, row);
    }
}

fn rows<T>(view: &mut View, items: &[T], total: usize, row: impl Fn(&mut View, &T)) {
    items.iter().take(MAX_ROWS).for_each(|item| row(view, item));
    if total > MAX_ROWS {
        view.line(format_args!("… and {} more", total - MAX_ROWS));
    }
}

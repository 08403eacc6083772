//! `diagnostics`: the errors in some files, and how far each file was checked.

use std::collections::{BTreeMap, BTreeSet};

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::checks_client::ChecksClient;

use crate::{Effect, Kind, Param, Tone, Tool, View, clip, counted, some_of, unary};

/// Among changed files, an old error is only there to be recognized.
const MAX_OLD_MESSAGE_BYTES: usize = 80;

pub static TOOL: Tool = Tool {
    name: "diagnostics",
    description: "Syntax and type errors, marking those new since HEAD. Give nothing for changed files and their users.",
    params: &[
        Param::optional("files", Kind::Texts, ""),
        Param::optional("since", Kind::Text, "Git revision"),
        Param::optional("warnings", Kind::Flag, ""),
        Param::hidden("syntax_only", Kind::Flag),
    ],
    effect: Effect::Reads,
    run: unary!(ChecksClient::check, render),
};

fn render(view: &mut View, request: &pb::CheckRequest, response: &pb::CheckResponse) {
    view.errors(&response.errors);
    if response.errors.is_empty() || !response.files.is_empty() {
        // Who names a file asks whether it has errors, and who names none whether the work has made any.
        let old_errors = if request.files.is_empty() { 0 } else { response.old_errors };
        match response.new_errors + response.undated_errors + old_errors > 0 || response.is_cut_short {
            true => view.nothing(summary(request, response)),
            false => view.line(summary(request, response)),
        };
        for it in &response.diagnostics {
            let limit =
                if it.novelty == "old" && request.files.is_empty() { MAX_OLD_MESSAGE_BYTES } else { usize::MAX };
            render_row(view, &pb::Diagnostic { message: clip(&it.message, limit).into(), ..it.clone() }, true);
        }
    }
    view.notes(caveats(response)).freshness(&response.freshness);
}

pub fn caveats(response: &pb::CheckResponse) -> Vec<String> {
    let (given, total) = (response.diagnostics.len(), response.total as usize);
    let rest = (given < total).then(|| format!("only {given} of {total} are given; name fewer files"));
    rest.into_iter().chain(omissions(&response.files)).chain(response.notes.iter().cloned()).collect()
}

fn summary(request: &pb::CheckRequest, response: &pb::CheckResponse) -> String {
    if response.files.is_empty() {
        let base = response.base.get(..8).unwrap_or("the last commit");
        return match request.files.is_empty() {
            true => format!("Nothing was checked: no code has been added or edited since {base}."),
            false => "Nothing was checked: there is no code in that folder.".into(),
        };
    }
    let errors = response.new_errors + response.undated_errors + response.old_errors;
    let counts = [
        (response.new_errors, counted(response.new_errors, "new error")),
        (response.undated_errors, format!("{} of unknown age", counted(response.undated_errors, "error"))),
        (response.old_errors, counted(response.old_errors, "old error")),
        (response.total - errors, counted(response.total - errors, "warning")),
    ];
    let found = Vec::from_iter(counts.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text));
    match found.is_empty() {
        true => verdict(&response.files, ""),
        false => format!("{} {}:", found.join(", "), extent(&response.files)),
    }
}

/// What to say when nothing was found. `age` goes before the word for the errors.
pub(super) fn verdict(files: &[pb::CheckedFile], age: &str) -> String {
    let omitted = files.iter().filter(|file| !file.omission.is_empty()).count();
    let parsed = files.iter().filter(|file| file.is_parsed).count();
    match (omitted, files.iter().any(|file| !file.server.is_empty())) {
        (0, _) => format!("No {age}errors {}.", extent(files)),
        (_, true) => format!("No {age}errors {}; {} NOT checked by a server.", extent(files), counted(omitted, "file")),
        (_, false) if parsed == 0 => "NOT checked.".into(),
        (_, false) => {
            format!("No {age}syntax errors in {}; other errors were NOT looked for.", counted(parsed, "file"))
        }
    }
}

/// As in `in 2 files and 3 dependants (gopls)`.
fn extent(files: &[pb::CheckedFile]) -> String {
    let checked = files.iter().filter(|file| file.is_parsed || !file.server.is_empty());
    let (dependants, own): (Vec<_>, Vec<_>) = checked.partition(|file| file.inclusion == "dependant");
    let counts = [(own.len(), "file"), (dependants.len(), "dependant")];
    let counts = Vec::from_iter(counts.into_iter().filter(|it| it.0 > 0).map(|(count, noun)| counted(count, noun)));
    let servers = BTreeSet::from_iter(files.iter().map(|file| file.server.as_str()).filter(|name| !name.is_empty()));
    let checkers = if servers.is_empty() { "syntax only".into() } else { Vec::from_iter(servers).join(", ") };
    format!("in {} ({checkers})", counts.join(" and "))
}

/// One note for each reason why files were not checked by a server.
pub(super) fn omissions(files: &[pb::CheckedFile]) -> Vec<String> {
    let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for file in files.iter().filter(|file| !file.omission.is_empty()) {
        by_reason.entry(&file.omission).or_default().push(&file.path);
    }
    let note = |(reason, paths): (&str, Vec<&str>)| {
        format!("no language server checked {}: {reason}", some_of(paths.into_iter().map(String::from)))
    };
    by_reason.into_iter().map(note).collect()
}

/// As in `new error: expected 2 arguments (E0107)`.
pub fn describe(it: &pb::Diagnostic) -> String {
    match it.novelty.as_str() {
        "unknown" => format!("{}: {}", it.severity, coded_message(it)),
        novelty => format!("{novelty} {}: {}", it.severity, coded_message(it)),
    }
}

fn coded_message(it: &pb::Diagnostic) -> String {
    if it.code.is_empty() { it.message.clone() } else { format!("{} ({})", it.message, it.code) }
}

pub(super) fn render_row(view: &mut View, it: &pb::Diagnostic, says_kind: bool) {
    view.push("- ").place(&it.path, it.line, it.line).push(' ');
    view.push(if says_kind { describe(it) } else { coded_message(it) });
    if !it.symbol.is_empty() {
        view.toned(Tone::Aside, " in ").name(&it.symbol, &it.path).handle(&it.handle, &[]);
    }
    view.line("");
}

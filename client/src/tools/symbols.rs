//! `jump`, `hover` and `show_usage`: what a name means, and where it is used.

use ctxd_proto::places::AcrossResponse;
use ctxd_proto::v1 as pb;
use ctxd_proto::v1::symbols_client::SymbolsClient;

use super::{SYMBOLS, UNDER, unseen};
use crate::{Effect, Kind, Param, Tone, Tool, View, counted, unary};

pub static JUMP: Tool = Tool {
    name: "jump",
    description: "From a name where it is used (FILE:LINE:NAME) to where it is defined, also in libraries. Returns \
                  handles for extract. Exact with a language server.",
    params: &[
        SYMBOLS,
        Param::optional("to", Kind::Choice(&["definition", "declaration", "type_definition", "implementation"]), ""),
    ],
    effect: Effect::Reads,
    run: unary!(SymbolsClient::jump, render_jump),
};

pub static HOVER: Tool = Tool {
    name: "hover",
    description: "The signature and documentation of a symbol, or the inferred type of a variable (FILE:LINE:NAME).",
    params: &[SYMBOLS],
    effect: Effect::Reads,
    run: unary!(SymbolsClient::hover, render_hover),
};

pub static SHOW_USAGE: Tool = Tool {
    name: "show_usage",
    description: "Every use of a symbol (calls, imports, types, references) by file and enclosing symbol. Unlike \
                  grep it follows aliases and tells namesakes apart; uncertain uses come last, as leads.",
    params: &[
        SYMBOLS,
        UNDER,
        Param::optional("no_tests", Kind::Flag, "Leave out uses in tests"),
        Param::optional("no_leads", Kind::Flag, "Leave out leads"),
        Param::optional("limit", Kind::Count, "Default 50"),
        Param::optional("offset", Kind::Count, "Uses to skip"),
        super::ACROSS,
        Param::hidden("syntax_only", Kind::Flag),
    ],
    effect: Effect::Reads,
    run: unary!(SymbolsClient::show_usage, |view, request, response| render_usage(
        view,
        request,
        &response.with_whole_paths()
    )),
};

fn render_jump(view: &mut View, request: &pb::JumpRequest, response: &pb::JumpResponse) {
    let goal = if request.to.is_empty() { "definition".to_owned() } else { request.to.replace('_', " ") };
    for result in &response.results {
        if result.total == 0 {
            view.gap().nothing(format_args!("{}: no {goal} found.", result.item));
            continue;
        }
        view.gap().push(format_args!("{}: {}", result.item, counted(result.total, &goal)));
        if result.destinations.len() < result.total as usize {
            view.push(format_args!("; showing {}", result.destinations.len()));
        }
        view.line("");
        render_destinations(view, &result.destinations);
    }
    view.errors(&response.errors).notes(&response.notes).freshness(&response.freshness);
}

/// Each run of equal evidence stands under one line that names it.
fn render_destinations(view: &mut View, destinations: &[pb::Destination]) {
    for alike in destinations.chunk_by(|a, b| a.evidence == b.evidence) {
        view.toned(Tone::Aside, format_args!("{}:", describe_evidence(&alike[0].evidence))).line("");
        alike.iter().for_each(|destination| render_destination(view, destination));
    }
}

fn describe_evidence(evidence: &str) -> &str {
    match evidence {
        "name" => "leads, by name only",
        "text" => "leads, in strings",
        known => known,
    }
}

fn render_destination(view: &mut View, destination: &pb::Destination) {
    let Some(symbol) = &destination.symbol else { return };
    if !destination.is_inside {
        view.symbol(symbol);
        return;
    }
    view.push("- ");
    if !destination.text.is_empty() {
        view.push(&destination.text).push(" at ");
    }
    view.place(&destination.path, destination.line, 0);
    if !symbol.qualified_name.is_empty() {
        view.push(", in ").name(&symbol.qualified_name, &symbol.path);
    }
    view.handle(&symbol.handle, &symbol.views).line("");
}

fn render_hover(view: &mut View, _: &pb::HoverRequest, response: &pb::HoverResponse) {
    for result in &response.results {
        if result.evidence.is_empty() {
            view.gap().nothing(format_args!("{}: nothing is known about it.", result.item));
            continue;
        }
        view.gap().line(format_args!("{} ({})", result.item, describe_evidence(&result.evidence)));
        view.source(&result.signature).source(&result.documentation);
        result.definitions.iter().for_each(|definition| render_destination(view, definition));
    }
    view.errors(&response.errors).notes(&response.notes).freshness(&response.freshness);
}

fn render_usage(view: &mut View, request: &pb::UsageRequest, response: &pb::UsageResponse) {
    for result in &response.results {
        render_usage_summary(view.gap(), request.offset, result);
        result.definitions.iter().for_each(|definition| render_destination(view, definition));
        for in_file in result.usages.chunk_by(|a, b| a.path == b.path) {
            view.gap().toned(Tone::Path, &in_file[0].path).line("");
            for in_symbol in in_file.chunk_by(|a, b| a.handle == b.handle) {
                match &in_symbol[0] {
                    first if first.symbol.is_empty() => view.push("- (top level)").handle(&first.handle, &[]),
                    first => view.push("- ").name(&first.symbol, &first.path).handle(&first.handle, &first.views),
                };
                view.line("");
                in_symbol.iter().for_each(|usage| render_use(view, usage));
            }
        }
    }
    unseen::notes(view, &response.notes, response.results.iter().flat_map(|result| &result.unseen));
    view.errors(&response.errors).freshness(&response.freshness);
}

fn render_usage_summary(view: &mut View, offset: u32, result: &pb::UsageResult) {
    let left_out = result.left_out.as_ref().map(describe_left_out);
    if let Some(left_out) = left_out.as_ref().filter(|_| result.total == 0) {
        view.nothing(format_args!("{}: no uses remain; {left_out}", result.item));
        return;
    }
    if result.total == 0 {
        match unseen::doubt(result.unseen.as_ref()) {
            Some(doubt) => view.nothing(format_args!("{}: no uses found, but {doubt}", result.item)),
            None => view.nothing(format_args!(
                "{}: no uses found. Code outside this workspace, or a name built at run time, may still use it.",
                result.item
            )),
        };
        return;
    }
    view.push(format_args!(
        "{}: {} in {}",
        result.item,
        counted(result.total, "use"),
        counted(result.total_files, "file")
    ));
    if result.total_leads > 0 {
        view.push(format_args!(", {} of them only leads", result.total_leads));
    }
    let end = offset.saturating_add(result.usages.len() as u32);
    if result.usages.is_empty() {
        view.push(format_args!("; none from offset {offset} on"));
    } else if offset > 0 || end < result.total {
        view.push(format_args!("; showing {}-{end}", offset + 1));
    }
    if end < result.total {
        view.push(format_args!(", offset {end} gives the next"));
    }
    if let Some(left_out) = left_out {
        view.push("; ").push(left_out);
    }
    if let Some(spelled) = unseen::spelled(result.unseen.as_ref()) {
        view.push("; also, ").push(spelled);
    }
    view.line("");
}

/// `left out 3 uses elsewhere, 1 use in tests, 2 leads`
pub fn describe_left_out(&pb::LeftOutUses { elsewhere, tests, leads }: &pb::LeftOutUses) -> String {
    let kinds = [(elsewhere, "use", " elsewhere"), (tests, "use", " in tests"), (leads, "lead", "")];
    let parts = kinds.iter().filter(|(count, ..)| *count > 0).map(|(count, noun, place)| counted(*count, noun) + place);
    format!("left out {}", Vec::from_iter(parts).join(", "))
}

fn render_use(view: &mut View, usage: &pb::Usage) {
    view.toned(Tone::LineNumber, usage.line).push(": ").push(&usage.text).push(' ');
    let evidence = match usage.candidates {
        0 => usage.evidence.clone(),
        count => format!("name: {}", counted(count, "candidate")),
    };
    let tags = [&usage.kind, &evidence, &usage.rule].map(String::as_str).into_iter().filter(|tag| !tag.is_empty());
    view.toned(Tone::Aside, format_args!("({})", Vec::from_iter(tags).join(", "))).line("");
}

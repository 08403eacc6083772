//! `line_context` and `smart_read`: lines of a file, with the symbols around them.

use std::collections::HashSet;

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::navigate_client::NavigateClient;

use super::{OUTPUT_MODE, excerpt};
use crate::{Effect, Kind, Param, Tone, Tool, View, unary};

const FILE: Param = Param::required("file", Kind::Text, "");

pub static LINE_CONTEXT: Tool = Tool {
    name: "line_context",
    description: "The chain of symbols around each line, with handles. Use it on a stack trace or compiler errors, \
                  with the paths as printed, even from another machine.",
    params: &[Param::required("locations", Kind::Items(&[FILE, Param::required("line", Kind::Count, "")]), "1 to 32")],
    effect: Effect::Reads,
    run: unary!(NavigateClient::line_context, render_contexts),
};

pub static SMART_READ: Tool = Tool {
    name: "smart_read",
    description: "Read ranges of lines (from 1, inclusive), with the symbols that enclose them.",
    params: &[
        Param::required(
            "ranges",
            Kind::Items(&[
                FILE,
                Param::required("start_line", Kind::Count, ""),
                Param::required("end_line", Kind::Count, ""),
            ]),
            "",
        ),
        OUTPUT_MODE,
    ],
    effect: Effect::Reads,
    run: unary!(NavigateClient::smart_read, render_ranges),
};

fn render_contexts(view: &mut View, _: &pb::LineContextRequest, response: &pb::LineContextResponse) {
    view.errors(&response.errors);
    let mut shown = HashSet::new();
    for context in &response.contexts {
        view.gap().place(&context.path, context.line, context.line).push(": ").line(&context.text);
        if context.symbols.is_empty() {
            view.line("- (top level)");
        }
        render_enclosing(view, &context.symbols, &mut shown);
    }
    view.notes(&response.notes).freshness(&response.freshness);
}

fn render_ranges(view: &mut View, request: &pb::SmartReadRequest, response: &pb::SmartReadResponse) {
    view.errors(&response.errors);
    let mut shown = HashSet::new();
    for reading in &response.ranges {
        let Some(part) = &reading.excerpt else { continue };
        render_enclosing(view.gap(), &reading.symbols, &mut shown);
        view.place(&part.path, part.start_line, part.end_line).line("");
        excerpt::render(view, part, &request.output_mode);
    }
    let excerpts = response.ranges.iter().filter_map(|reading| reading.excerpt.as_ref());
    view.notes(excerpt::notes(excerpts, &request.output_mode)).notes(&response.notes).freshness(&response.freshness);
}

/// A symbol that is `shown` already gets only its name.
fn render_enclosing<'a>(view: &mut View, symbols: &'a [pb::Symbol], shown: &mut HashSet<(&'a str, u32)>) {
    for (index, symbol) in symbols.iter().enumerate() {
        let depth = symbols[..index].iter().filter(|outer| outer.end_line >= symbol.end_line).count();
        view.push("  ".repeat(depth)).push("- ");
        if shown.insert((&symbol.handle, symbol.start_line)) {
            view.signature(symbol).push(' ');
        } else {
            view.toned(Tone::Symbol, &symbol.name).handle(&symbol.handle, &[]).push(' ');
        }
        view.toned(Tone::LineNumber, format_args!("{}-{}", symbol.start_line, symbol.end_line)).line("");
    }
}

//! `extract`: one view of each symbol.

use ctxd_proto::places::AcrossResponse;
use ctxd_proto::v1 as pb;
use ctxd_proto::v1::navigate_client::NavigateClient;

use super::{OUTPUT_MODE, excerpt, memory};
use crate::{Effect, Kind, Param, Tone, Tool, View, unary};

pub const VIEWS: &[&str] = &["full", "code", "docs", "imports", "module-docs"];

pub static TOOL: Tool = Tool {
    name: "extract",
    description: "The source of symbols or files, with all their fragments (impl blocks, overloads, prototypes).",
    params: &[
        Param::required("handles", Kind::Texts, "Each a handle, a name (Cart.total), a path or FILE:LINE"),
        Param::optional("view", Kind::Choice(VIEWS), "Default full; code omits the docs; the last two are a file's"),
        OUTPUT_MODE,
    ],
    effect: Effect::Reads,
    run: unary!(NavigateClient::extract, |view, request, response| render(view, request, &response.with_whole_paths())),
};

fn render(view: &mut View, request: &pb::ExtractRequest, response: &pb::ExtractResponse) {
    // First, where no budget cuts them off.
    memory::mention(view.errors(&response.errors), &response.memories);
    for extract in &response.extracts {
        for (index, part) in extract.excerpts.iter().enumerate() {
            view.gap().place(&part.path, part.start_line, part.end_line);
            match &extract.symbol {
                Some(_) if index > 0 => view.push(" (continued)"),
                Some(file) if file.name.is_empty() => view.handle(&file.handle, &file.views),
                Some(symbol) => {
                    view.push(' ').toned(Tone::Symbol, &symbol.qualified_name).handle(&symbol.handle, &symbol.views)
                }
                None => view,
            };
            if index == 0 && !extract.version.is_empty() {
                view.toned(Tone::Aside, format_args!(" version {}", extract.version));
            }
            view.line("");
            excerpt::render(view, part, &request.output_mode);
        }
    }
    let excerpts = response.extracts.iter().flat_map(|extract| &extract.excerpts);
    view.notes(excerpt::notes(excerpts, &request.output_mode)).notes(&response.notes).freshness(&response.freshness);
}

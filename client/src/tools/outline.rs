//! `outline`: the nested signatures of files.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::navigate_client::NavigateClient;

use crate::{Effect, Kind, Param, Tone, Tool, View, unary};

pub static TOOL: Tool = Tool {
    name: "outline",
    description: "The nested signatures of files, each with a handle and its cost in lines (none for a one-line \
                  field). Use it before reading a file, then extract only what you need.",
    params: &[Param::required("files", Kind::Texts, "Paths or handles")],
    effect: Effect::Reads,
    run: unary!(NavigateClient::outline, render),
};

fn render(view: &mut View, _: &pb::OutlineRequest, response: &pb::OutlineResponse) {
    view.errors(&response.errors);
    for file in &response.files {
        render_file(view.gap(), file);
    }
    view.freshness(&response.freshness);
}

fn render_file(view: &mut View, file: &pb::FileOutline) {
    view.toned(Tone::Path, &file.path);
    if file.views.is_empty() {
        view.line(" is empty");
        return;
    }
    view.handle(&file.handle, &file.views);
    if !file.limitation.is_empty() {
        view.push(' ').toned(Tone::Warning, format_args!("({})", file.limitation));
    }
    if !file.text.is_empty() {
        view.line(" in full:").source(&file.text);
        return;
    }
    view.line(match () {
        () if file.language.is_empty() => " is in no language that has an outline",
        () if file.symbols.is_empty() && file.limitation.is_empty() => " defines nothing",
        () => "",
    });
    for (symbol, depth) in file.symbols.iter().zip(&file.depths) {
        // An outline is paid for by the token: one space is free where two are not, and most fields take one line.
        let is_value = matches!(symbol.kind.as_str(), "field" | "variant" | "constant" | "variable" | "key");
        let views = if is_value && symbol.views.iter().all(|cost| cost.lines == 1) { &[] } else { &symbol.views[..] };
        view.push(" ".repeat(*depth as usize)).push("- ").toned(Tone::Symbol, &symbol.signature);
        view.handle(&symbol.handle, views).line("");
    }
}

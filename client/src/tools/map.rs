//! `repo_map`: the most central files, each with its most used symbols.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::impact_client::ImpactClient;

use super::UNDER;
use crate::names::short_name;
use crate::{Effect, Kind, Param, Tone, Tool, View, counted, unary};

pub static TOOL: Tool = Tool {
    name: "repo_map",
    description: "The most central files and their most used symbols, with handles. Use it to get your bearings in \
                  unfamiliar code.",
    params: &[Param::optional("focus", Kind::Texts, "Centre on these files, folders, symbols or topics"), UNDER],
    effect: Effect::Reads,
    run: unary!(ImpactClient::repo_map, render),
};

fn render(view: &mut View, request: &pb::RepoMapRequest, response: &pb::RepoMapResponse) {
    view.errors(&response.errors);
    if !response.files.is_empty() {
        render_summary(view, request, response);
    } else if response.errors.is_empty() {
        view.nothing("No code to map here.");
    }
    for file in &response.files {
        view.gap().toned(Tone::Path, &file.path);
        view.line(if file.users > 0 { format!(" (used by {})", file.users) } else { String::new() });
        for symbol in &file.symbols {
            view.push("- ");
            let name = short_name(&symbol.qualified_name, &file.path);
            if let Some(parent) = name.strip_suffix(&symbol.name).and_then(|it| it.strip_suffix('.')) {
                view.push(parent).push(": ");
            }
            let full = &symbol.views[..symbol.views.len().min(1)];
            view.toned(Tone::Symbol, &symbol.signature).handle(&symbol.handle, full).line("");
        }
    }
    view.notes(&response.notes).freshness(&response.freshness);
}

fn render_summary(view: &mut View, request: &pb::RepoMapRequest, response: &pb::RepoMapResponse) {
    let (shown, total) = (response.files.len(), counted(response.total_files, "code file"));
    let order = if request.focus.is_empty() { "most central" } else { "nearest to the focus" };
    let rest = if shown < response.total_files as usize { "; raise max_bytes, or set focus or under" } else { "" };
    view.line(format_args!("{shown} of {total}, {order} first{rest}"));
    if !response.folders.is_empty() {
        let name = |folder: &pb::MappedFolder| if folder.path.is_empty() { ".".into() } else { folder.path.clone() };
        let folders: Vec<_> = response.folders.iter().map(|it| format!("{}/ {}", name(it), it.files)).collect();
        view.push("Largest folders: ").line(folders.join(", "));
    }
}

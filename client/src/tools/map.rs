//! `repo_map`: the most central files, each with its most used symbols.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::impact_client::ImpactClient;

use super::UNDER;
use crate::names::short_name;
use crate::{Effect, Kind, Param, Tone, Tool, View, counted, unary};

pub static TOOL: Tool = Tool {
    name: "repo_map",
    description: "Routes, entry points, and the most central files with their most used symbols. Use it to get your \
                  bearings in unfamiliar code.",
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
    render_routes(view, response);
    render_entry_points(view, response);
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

/// A line for each file, with the methods of a path together: `GET,PUT /notes/{id}`.
fn render_routes(view: &mut View, response: &pb::RepoMapResponse) {
    let (shown, total) = (response.routes.len(), response.total_routes as usize);
    match total {
        0 => return,
        _ if shown == total => view.gap().line(format_args!("Routes ({total}):")),
        _ => {
            view.gap().line(format_args!("Routes ({shown} of {total}; outline a file, or define `/*`, for the rest):"))
        }
    };
    for of_file in response.routes.chunk_by(|a, b| a.path == b.path) {
        let mut paths: Vec<(&str, Vec<&str>)> = Vec::new();
        for (method, path) in of_file.iter().filter_map(|route| route.name.split_once(' ')) {
            match paths.iter_mut().find(|(known, _)| *known == path) {
                Some((_, methods)) => methods.push(method),
                None => paths.push((path, vec![method])),
            }
        }
        let paths = Vec::from_iter(paths.iter().map(|(path, methods)| format!("{} {path}", methods.join(","))));
        view.push("- ").toned(Tone::Path, &of_file[0].path).push(": ").line(paths.join("; "));
    }
}

fn render_entry_points(view: &mut View, response: &pb::RepoMapResponse) {
    let (shown, total) = (response.entry_points.len(), response.total_entry_points as usize);
    match total {
        0 => return,
        _ if shown == total => view.gap().line(format_args!("Entry points ({total}):")),
        _ => view.gap().line(format_args!("Entry points ({shown} of {total}):")),
    };
    for alike in response.entry_points.chunk_by(|a, b| a.rule == b.rule) {
        view.push("- ").push(&alike[0].rule);
        for (symbol, mark) in
            alike.iter().flat_map(|it| &it.symbol).zip([": "].into_iter().chain(std::iter::repeat(", ")))
        {
            view.push(mark).toned(Tone::Symbol, &symbol.qualified_name).handle(&symbol.handle, &[]);
        }
        view.line("");
    }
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

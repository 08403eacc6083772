//! `repo_search`: ranked search by meaning and by words.

use ctxd_proto::places::AcrossResponse;
use ctxd_proto::v1 as pb;
use ctxd_proto::v1::search_client::SearchClient;

use super::{LANGUAGE, UNDER};
use crate::{Effect, Kind, Param, Tone, Tool, View, counted, unary};

/// The daemon refuses a higher `limit`.
const MAX_HITS: usize = 200;

pub static TOOL: Tool = Tool {
    name: "repo_search",
    description: "Find code when you don't know where it is. Ranks the checkout by meaning and by words, and returns \
                  the best symbols with their key lines and a handle for extract.",
    params: &[
        Param::required(
            "query",
            Kind::Text,
            "A question, an identifier, a \"quoted phrase\", or a whole bug report or stack trace",
        ),
        Param::optional("mode", Kind::Choice(&["hybrid", "lexical", "semantic"]), "Default hybrid"),
        Param::optional("limit", Kind::Count, "Default 10"),
        LANGUAGE,
        UNDER,
        super::ACROSS,
        Param::hidden("explain", Kind::Flag),
    ],
    effect: Effect::Reads,
    run: unary!(SearchClient::repo_search, |view, request, response| render(
        view,
        request,
        &response.with_whole_paths()
    )),
};

fn render(view: &mut View, _: &pb::SearchRequest, response: &pb::SearchResponse) {
    let pb::SearchResponse { mode, hits, total, .. } = response;
    if hits.is_empty() {
        view.nothing(format_args!("No hits ({mode}). Try other words, or grep for exact text."));
    } else if hits.len() < *total as usize {
        let advice = if hits.len() < MAX_HITS { "raise limit for more" } else { "narrow with under or language" };
        view.line(format_args!("Best {} of {} ({mode}); {advice}", hits.len(), counted(*total, "hit")));
    } else {
        view.line(format_args!("{} ({mode})", counted(hits.len(), "hit")));
    }
    for hit in hits {
        render_hit(view.gap(), hit);
    }
    view.notes(&response.notes).freshness(&response.freshness);
}

fn render_hit(view: &mut View, hit: &pb::Hit) {
    view.place(&hit.path, hit.start_line, hit.end_line);
    if hit.cell > 0 {
        view.push(format_args!(" [cell {}]", hit.cell));
    }
    if !hit.symbol.is_empty() {
        view.push(' ').name(&hit.symbol, &hit.path);
    }
    view.handle(&hit.handle, &hit.views).line("");
    let indent_of = |text: &str| text.len() - text.trim_start_matches([' ', '\t']).len();
    let filled = hit.lines.iter().filter(|line| !line.text.trim().is_empty());
    let indent = filled.clone().map(|line| indent_of(&line.text)).min().unwrap_or(0);
    for line in filled {
        view.toned(Tone::LineNumber, line.line).push(": ").line(&line.text[indent..]);
    }
    if !hit.signals.is_empty() {
        let signals: Vec<_> =
            hit.signals.iter().map(|signal| format!("{} {:+.3}", signal.name, signal.value)).collect();
        view.toned(Tone::Aside, format_args!("score {:.3}: {}", hit.score, signals.join(", "))).line("");
    }
}

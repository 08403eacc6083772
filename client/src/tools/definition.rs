//! `grep_definition`: definitions by name.

use ctxd_proto::places::AcrossResponse;
use ctxd_proto::v1 as pb;
use ctxd_proto::v1::navigate_client::NavigateClient;

use super::{LANGUAGE, UNDER, unseen};
use crate::{Effect, Kind, Param, Tone, Tool, View, counted, unary};

pub static TOOL: Tool = Tool {
    name: "grep_definition",
    description: "Find where names are defined, best first, with signatures and handles. 32 queries in all.",
    params: &[
        Param::required("groups", Kind::Items(GROUP), ""),
        Param::optional("limit", Kind::Count, "For each query; default 10"),
        super::ACROSS,
    ],
    effect: Effect::Reads,
    run: unary!(NavigateClient::grep_definition, |view, request, response| render(
        view,
        request,
        &response.with_whole_paths()
    )),
};

const GROUP: &[Param] = &[
    Param::required("queries", Kind::Texts, "Names: exact, qualified (Cart.total), glob (parse_*) or approximate"),
    UNDER,
    LANGUAGE,
    Param::optional("kind", Kind::Text, "e.g. function, type, class, field, constant"),
];

fn render(view: &mut View, _: &pb::GrepDefinitionRequest, response: &pb::GrepDefinitionResponse) {
    view.errors(&response.errors);
    let mut symbols = response.symbols.iter();
    for result in &response.queries {
        render_summary(view.gap(), result);
        for symbol in symbols.by_ref().take(result.returned as usize) {
            view.symbol(symbol);
        }
        for pb::Alias { path, line, text, target, .. } in &result.aliases {
            let target = if target.is_empty() { "something outside the index" } else { target };
            view.push(format_args!("- alias of {target} at ")).place(path, *line, 0).push(": ").line(text);
        }
    }
    // Beside a definition that was found, the summary is enough.
    let unmatched = response.queries.iter().filter(|result| result.matched_by != "exact");
    unseen::notes(view, &response.notes, unmatched.flat_map(|result| &result.unseen));
    view.freshness(&response.freshness);
}

fn render_summary(view: &mut View, result: &pb::QueryResult) {
    let pb::QueryResult { query, matched_by, returned, total, is_lower_bound, unseen, aliases } = result;
    view.toned(Tone::Match, query).push(": ");
    if *returned == 0 && !aliases.is_empty() {
        view.line("only an alias");
        return;
    }
    if *returned == 0 {
        match unseen::doubt(unseen.as_ref()) {
            Some(doubt) => view.nothing(format_args!("no definition, but {doubt}")),
            None => view.nothing("no definition. Try grep or repo_search."),
        };
        return;
    }
    let at_least = if *is_lower_bound { "at least " } else { "" };
    match matched_by.as_str() {
        "fuzzy" => view.push(format_args!("no exact match; {at_least}{total} similar")),
        _ => view.push(at_least).push(counted(*total, "definition")),
    };
    if !aliases.is_empty() {
        view.push(", ").push(counted(aliases.len(), "alias"));
    }
    if returned < total {
        view.push(format_args!("; the best {returned} follow, raise limit for more"));
    }
    view.line("");
}

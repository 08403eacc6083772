//! `context_answer`: a model's answer with numbered sources, or the sources alone.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::assist_client::AssistClient;

use super::memory;
use crate::{Effect, Kind, Param, Tone, Tool, View, unary};

pub static TOOL: Tool = Tool {
    name: "context_answer",
    description: "Answer a question about the checkout from up to 8 numbered sources, using the user's model. \
                  Without one, returns the sources.",
    params: &[Param::required("question", Kind::Text, "")],
    effect: Effect::Reads,
    run: unary!(AssistClient::context_answer, render),
};

fn render(view: &mut View, _: &pb::AnswerRequest, response: &pb::AnswerResponse) {
    let pb::AnswerResponse { answer, unanswered, sources, model, endpoint, .. } = response;
    if sources.is_empty() {
        view.nothing(format_args!("No answer: {unanswered}."));
    } else if answer.is_empty() {
        view.line(format_args!("No answer: {unanswered}.")).line("Sources:");
    } else {
        let author = if model.is_empty() { "the model" } else { model };
        view.line(format_args!("Answer by {author}:")).source(answer).gap().line("Sources:");
    }
    for source in sources {
        if answer.is_empty() {
            render_with_text(view.gap(), source);
        } else {
            render_reference(view, source, 0);
        }
    }
    view.notes(response.flags.iter().map(|flag| format!("unverified: {}", flag.message)));
    view.notes(response.remote.then(|| format!("the model is remote: the question and sources go to {endpoint}")));
    view.notes(&response.notes).freshness(&response.freshness);
}

fn render_with_text(view: &mut View, source: &pb::Source) {
    render_reference(view, source, source.text.len());
    if source.memory.is_none() {
        for (number, line) in (source.start_line..).zip(source.text.lines()) {
            view.toned(Tone::LineNumber, number).push(": ").line(line);
        }
    }
}

fn render_reference(view: &mut View, source: &pb::Source, memory_bytes: usize) {
    view.push(format_args!("[{}] ", source.number));
    if let Some(memory) = &source.memory {
        return memory::render(view.push("memory, not fact: "), memory, memory_bytes);
    }
    view.place(&source.path, source.start_line, source.end_line);
    if !source.symbol.is_empty() {
        view.push(' ').name(&source.symbol, &source.path);
    }
    view.handle(&source.handle, &source.views);
    for detail in [&source.relation, &source.link].into_iter().filter(|detail| !detail.is_empty()) {
        view.push(' ').push(detail);
    }
    view.line("");
}

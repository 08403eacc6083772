//! Puts a question and its sources to the configured model, and checks the citations of its reply.

use super::answer::INSTRUCTIONS;
use super::citations::{self, CitationFlag};
use super::endpoint::Model;
use crate::config::Config;

#[derive(Default)]
pub struct Consultation {
    /// Empty if there is none, and then `unanswered` says why.
    pub answer: String,
    pub unanswered: String,
    pub flags: Vec<CitationFlag>,
    pub note: Option<String>,
    /// Who was sent the sources; empty if nobody was.
    pub model: String,
    pub endpoint: String,
    pub is_remote: bool,
}

/// `quoted` are the sources as `message` shows them. Without any, no model is asked.
pub async fn consult(config: &Config, message: &str, quoted: &[String]) -> Consultation {
    let unasked = |unanswered| Consultation { unanswered, ..Consultation::default() };
    let model = match Model::configured(config) {
        _ if quoted.is_empty() => return unasked("nothing here matches the question; try other words".into()),
        Err(reason) => return unasked(reason.to_string()),
        Ok(model) => model,
    };
    let asked = Consultation {
        model: config.answer.model.clone().unwrap_or_default(),
        endpoint: model.endpoint.shown(),
        is_remote: model.endpoint.is_remote(),
        ..Consultation::default()
    };
    match model.ask(INSTRUCTIONS, message).await {
        Err(reason) => Consultation { unanswered: reason.to_string(), ..asked },
        Ok(reply) => Consultation {
            flags: citations::check(&reply.text, quoted),
            note: reply.is_cut.then(|| "the answer was cut at `max_tokens` under [answer]".into()),
            answer: reply.text,
            model: reply.model.unwrap_or(asked.model),
            ..asked
        },
    }
}

//! The `Assist` service.

use std::sync::Arc;

use ctxd_proto::v1 as pb;
use tonic::{Request, Response, Status};

use super::memory::to_wire;
use super::request::{Reply, answer, blocking, invalid, root_path};
use super::services::Api;
use super::wire::enclosing;
use crate::assist::answer::gather;
use crate::assist::context::{NoContext, context};
use crate::assist::episode::{self, TurnReport};
use crate::assist::{Conversation, Source, consult};
use crate::config::HookConfig;
use crate::workspace::Snapshot;

#[tonic::async_trait]
impl pb::assist_server::Assist for Api {
    async fn context_answer(&self, request: Request<pb::AnswerRequest>) -> Reply<pb::AnswerResponse> {
        let pb::AnswerRequest { workspace_root, question } = request.into_inner();
        let ((mut response, message, quoted), freshness) = answer(&self.registry, &workspace_root, move |snapshot| {
            let gathered = gather(snapshot, &question).map_err(invalid)?;
            let mut notes = gathered.notes.clone();
            let mut sources = numbered(snapshot, &gathered.sources);
            for (wire, source) in sources.iter_mut().zip(&gathered.sources) {
                wire.link = source.link(snapshot, &mut notes).unwrap_or_default();
            }
            let response = pb::AnswerResponse { sources, notes, ..pb::AnswerResponse::default() };
            Ok((response, gathered.message(&question), gathered.quoted))
        })
        .await?;
        let consulted = consult(&self.registry.config(), &message, &quoted).await;
        response.notes.extend(consulted.note);
        let flags =
            consulted.flags.iter().map(|flag| pb::CitationFlag { kind: flag.kind().into(), message: flag.to_string() });
        Ok(Response::new(pb::AnswerResponse {
            flags: flags.collect(),
            answer: consulted.answer,
            unanswered: consulted.unanswered,
            model: consulted.model,
            endpoint: consulted.endpoint,
            remote: consulted.is_remote,
            freshness: Some(freshness),
            ..response
        }))
    }

    async fn auto_context(&self, request: Request<pb::AutoContextRequest>) -> Reply<pb::AutoContextResponse> {
        let pb::AutoContextRequest { workspace_root, prompt, conversation, budget_tokens } = request.into_inner();
        let config = self.registry.config();
        let budget_tokens = if budget_tokens == 0 { config.hook.budget_tokens } else { budget_tokens as usize };
        if !HookConfig::BUDGETS.contains(&budget_tokens) {
            return Err(invalid(format!("budget_tokens must be within {:?}", HookConfig::BUDGETS)));
        }
        // Before the barrier, which a hook may not outlast: the turn has begun even if it gets no context.
        let mut conversation = self.conversation(&workspace_root, conversation).await?;
        let (conversation, prompt, due) = blocking(move |_| {
            let due = conversation.begin_turn(&prompt, &config);
            Ok((conversation, prompt, due))
        })
        .await?;
        let without = |reason: NoContext| pb::AutoContextResponse { reason: reason.to_string(), ..Default::default() };
        if let (Err(reason), None) = (due, conversation.turn_id()) {
            return Ok(Response::new(without(reason)));
        }

        let conversation = Arc::new(conversation);
        let shared = conversation.clone();
        let ((response, marks), freshness) = answer(&self.registry, &workspace_root, move |snapshot| {
            episode::begin(snapshot, &shared);
            Ok(match due.and_then(|()| context(snapshot, &prompt, &shared, budget_tokens)) {
                Ok(given) => {
                    let sources = numbered(snapshot, &given.sources);
                    (pb::AutoContextResponse { context: given.text, sources, ..Default::default() }, given.marks)
                }
                Err(reason) => (without(reason), Vec::new()),
            })
        })
        .await?;
        // A hook that gave up has dropped this future by now, so what it never printed does not count as given.
        if !response.context.is_empty() {
            blocking(move |_| {
                Arc::unwrap_or_clone(conversation).note_given(marks);
                Ok(())
            })
            .await?;
        }
        Ok(Response::new(pb::AutoContextResponse { freshness: Some(freshness), ..response }))
    }

    async fn end_turn(&self, request: Request<pb::EndTurnRequest>) -> Reply<pb::EndTurnResponse> {
        let pb::EndTurnRequest { workspace_root, conversation, prompt, response, files } = request.into_inner();
        let nothing = |reason: &str| pb::EndTurnResponse { episode: None, reason: reason.into() };
        if !self.registry.config().memory.capture_episodes {
            return Ok(Response::new(nothing("capture is off; set `capture_episodes = true` under [memory]")));
        }
        let (api, report) = (self.clone(), TurnReport { prompt, response, files });
        // In a task of its own, so that the episode is kept even if the hook stops waiting.
        let keep = tokio::spawn(async move {
            let conversation = api.conversation(&workspace_root, conversation).await?;
            let end =
                move |snapshot: &Snapshot| Ok(episode::end(snapshot, &conversation, &report)?.as_ref().map(to_wire));
            answer(&api.registry, &workspace_root, end).await
        });
        Ok(Response::new(match keep.await.map_err(|error| Status::internal(error.to_string()))??.0 {
            Some(episode) => pb::EndTurnResponse { episode: Some(episode), reason: String::new() },
            None => nothing("the turn changed no file, fixed no failure and made no decision"),
        }))
    }
}

impl Api {
    async fn conversation(&self, root: &str, name: String) -> Result<Conversation, Status> {
        let (root, cache) = (root_path(&self.registry, root)?, self.registry.home().cache.clone());
        blocking(move |_| Ok(Conversation::open(&cache, &root, &name))).await
    }
}

fn numbered(snapshot: &Snapshot, sources: &[Source]) -> Vec<pb::Source> {
    let to_source = |(number, source): (u32, &Source)| match source {
        Source::Memory(recalled, text) => pb::Source {
            number,
            kind: "memory".into(),
            text: text.clone(),
            memory: Some(to_wire(recalled)),
            ..Default::default()
        },
        Source::Code(excerpt) => {
            let symbol = enclosing(snapshot, &excerpt.file, excerpt.definition.as_ref());
            pb::Source {
                number,
                kind: "code".into(),
                path: excerpt.file.path.to_string(),
                start_line: excerpt.lines.first,
                end_line: excerpt.lines.last,
                symbol: symbol.qualified_name,
                handle: symbol.handle,
                views: symbol.views,
                text: excerpt.text(),
                relation: excerpt.relation.clone(),
                ..Default::default()
            }
        }
    };
    (1..).zip(sources).map(to_source).collect()
}

//! The `Documents` service.

mod rename;
mod ruler;
mod view;

use ctxd_proto::v1 as pb;
use tonic::{Request, Response, Status};

use self::view::{EditorView, answer_editor, not_found};
use super::memory::to_wire;
use super::request::{Reply, invalid};
use super::services::Api;
use crate::documents::{self, Course, FollowedLink, FollowedLinks, Tally};
use crate::lsp::Goal;
use crate::memory::{CodeName, tied_to};
use crate::model::Evidence;
use crate::navigate::{self, AskedName, HoverAnswer};
use crate::symbols::{LookupError, group_of};
use crate::unseen::Cause;

const MAX_DEFINITIONS: usize = 12;
const MAX_MEMORIES: usize = 4;
const MAX_LINKS: usize = 10_000;

#[tonic::async_trait]
impl pb::documents_server::Documents for Api {
    async fn describe(&self, request: Request<pb::DescribeRequest>) -> Reply<pb::DescribeResponse> {
        let pb::DescribeRequest { editor, cursor } = request.into_inner();
        let cursor = cursor.unwrap_or_default();
        let (response, freshness) = answer_editor(&self.registry, editor, move |view| describe(view, &cursor)).await?;
        Ok(Response::new(pb::DescribeResponse { freshness, ..response }))
    }

    async fn follow(&self, request: Request<pb::FollowRequest>) -> Reply<pb::FollowResponse> {
        let pb::FollowRequest { editor, cursor, to } = request.into_inner();
        let (cursor, course) = (cursor.unwrap_or_default(), course(&to)?);
        let (response, freshness) =
            answer_editor(&self.registry, editor, move |view| follow(view, &cursor, course)).await?;
        Ok(Response::new(pb::FollowResponse { freshness, ..response }))
    }

    async fn list_symbols(&self, request: Request<pb::ListSymbolsRequest>) -> Reply<pb::ListSymbolsResponse> {
        let pb::ListSymbolsRequest { editor, path, query } = request.into_inner();
        let list = move |view: &EditorView| if path.is_empty() { matching(view, &query) } else { outline(view, &path) };
        let (response, freshness) = answer_editor(&self.registry, editor, list).await?;
        Ok(Response::new(pb::ListSymbolsResponse { freshness, ..response }))
    }

    async fn count(&self, request: Request<pb::CountRequest>) -> Reply<pb::CountResponse> {
        let pb::CountRequest { editor, handle, of } = request.into_inner();
        let count = match of.as_str() {
            "" | "uses" => documents::count_uses,
            "tests" => documents::count_tests,
            other => return Err(invalid(format!("cannot count `{other}`; use uses or tests"))),
        };
        let (response, freshness) = answer_editor(&self.registry, editor, move |view| {
            let snapshot = view.snapshot;
            let AskedName::Symbol(group) = AskedName::find(snapshot, &handle).map_err(unknown)? else {
                return Err(not_found("this is a use of a name; give the handle of a symbol"));
            };
            let Tally { known, leads, is_lower_bound } = count(snapshot, &group);
            let saved_handle = documents::saved_handle(snapshot, group.primary()).to_string();
            Ok(pb::CountResponse {
                known,
                leads,
                is_lower_bound,
                saved_handle,
                notes: snapshot.gaps(),
                freshness: None,
            })
        })
        .await?;
        Ok(Response::new(pb::CountResponse { freshness, ..response }))
    }

    async fn plan_rename(&self, request: Request<pb::PlanRenameRequest>) -> Reply<pb::PlanRenameResponse> {
        let pb::PlanRenameRequest { editor, cursor, new_name } = request.into_inner();
        let cursor = cursor.unwrap_or_default();
        let plan = move |view: &EditorView| rename::respond(view, &cursor, &new_name);
        let (response, freshness) = answer_editor(&self.registry, editor, plan).await?;
        Ok(Response::new(pb::PlanRenameResponse { freshness, ..response }))
    }
}

fn unknown(error: LookupError) -> Status {
    not_found(error.message)
}

fn course(to: &str) -> Result<Course, Status> {
    Ok(match to {
        "" | "definition" => Course::Jump(Goal::Definition),
        "declaration" => Course::Jump(Goal::Declaration),
        "type_definition" => Course::Jump(Goal::TypeDefinition),
        "implementation" => Course::Jump(Goal::Implementation),
        "uses" => Course::Uses,
        "callers" => Course::Callers,
        "callees" => Course::Callees,
        "supertypes" => Course::Supertypes,
        "subtypes" => Course::Subtypes,
        other => {
            let choices =
                "definition, declaration, type_definition, implementation, uses, callers, callees, supertypes";
            return Err(invalid(format!("cannot follow a name to `{other}`; use {choices} or subtypes")));
        }
    })
}

fn describe(view: &EditorView, cursor: &pb::Cursor) -> Result<pb::DescribeResponse, Status> {
    let (snapshot, mut response) = (view.snapshot, pb::DescribeResponse::default());
    let subject = if cursor.handle.is_empty() {
        let Some((file, name)) = view.name_at(cursor)? else { return Ok(response) };
        response.name = snapshot.text(&file).map_err(not_found)?.slice(name.span).into();
        (response.range, response.is_identifier) = (view.range(&file, name.span).ok(), name.is_identifier);
        response.language = file.language.map_or("", |it| it.name).into();
        name.subject
    } else {
        AskedName::find(snapshot, &cursor.handle).map_err(unknown)?
    };
    let HoverAnswer { hover, evidence, definitions } = navigate::hover(&view.servers, &subject);
    if let Some(language) = definitions.first().and_then(|best| best.place.file.language) {
        response.language = language.name.into();
    }
    let known = definitions.iter().filter(|it| !it.evidence.is_lead()).filter_map(|it| it.definition.as_ref());
    let code = known.flat_map(|it| group_of(snapshot, it).fragments).map(|it| CodeName::of_definition(&it));
    let (memories, total) = tied_to(&snapshot.saved(), code, MAX_MEMORIES);
    Ok(pb::DescribeResponse {
        signature: hover.signature,
        documentation: hover.documentation,
        evidence: evidence.map_or("", Evidence::as_str).into(),
        memories: memories.iter().map(to_wire).collect(),
        more_memories: (total - memories.len()) as u32,
        definitions: view.links(definitions.into_iter().take(MAX_DEFINITIONS).map(|it| FollowedLink::to(snapshot, it))),
        notes: view.servers.notes(),
        ..response
    })
}

fn follow(view: &EditorView, cursor: &pb::Cursor, course: Course) -> Result<pb::FollowResponse, Status> {
    let found = if cursor.handle.is_empty() {
        let Some((_, name)) = view.name_at(cursor)? else { return Ok(pb::FollowResponse::default()) };
        documents::follow(&view.servers, &name.subject, course)
    } else {
        course.follow_handle(&view.servers, &cursor.handle)
    };
    let FollowedLinks { links, definitions, unseen } = found.map_err(unknown)?;
    let (mut gaps, mut notes) = (Vec::new(), view.servers.notes());
    let is_only_in_docs = unseen.files.iter().all(|file| file.cause == Cause::Docs);
    (if is_only_in_docs { &mut notes } else { &mut gaps }).extend(unseen.summary());
    gaps.extend(unseen.gaps);
    gaps.extend((links.len() > MAX_LINKS).then(|| format!("only {MAX_LINKS} of {} places are given", links.len())));
    let (links, definitions) = (view.links(links.into_iter().take(MAX_LINKS)), view.links(definitions));
    Ok(pb::FollowResponse { links, definitions, gaps, notes, freshness: None })
}

fn outline(view: &EditorView, path: &str) -> Result<pb::ListSymbolsResponse, Status> {
    let (file, mut response) = (view.snapshot.locate(path).map_err(not_found)?, pb::ListSymbolsResponse::default());
    for outline in navigate::outline(view.snapshot, file.path.as_str()).map_err(unknown)? {
        response.notes.extend(outline.limitation().map(|limitation| format!("{}: {limitation}", file.path)));
        for entry in outline.entries {
            let symbol = view.symbol(&entry.definition, entry.signature).map_err(not_found)?;
            response.symbols.push(pb::PlacedSymbol { depth: entry.depth, ..symbol });
        }
    }
    Ok(response)
}

fn matching(view: &EditorView, query: &str) -> Result<pb::ListSymbolsResponse, Status> {
    let (found, notes) = documents::symbols_matching(view.snapshot, query).map_err(unknown)?;
    let symbols = found.iter().filter_map(|it| view.symbol(it, navigate::signature(view.snapshot, it)).ok()).collect();
    Ok(pb::ListSymbolsResponse { symbols, notes, freshness: None })
}

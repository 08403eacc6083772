//! The `Symbols` service.

use ctxd_proto::v1 as pb;
use tonic::{Request, Response};

use super::across::answer_across;
use super::request::{Reply, Setting, answer_with, invalid};
use super::services::Api;
use super::{unseen, wire};
use crate::across::Purpose;
use crate::lsp::Goal;
use crate::model::Evidence;
use crate::navigate::{self, AskedName, Destination, HoverAnswer, LeftOutUses, QuotedLine, UseFilter, UseSite, quote};
use crate::servers::Servers;
use crate::workspace::{Changed, Snapshot};

const MAX_DESTINATIONS: usize = 200;
const MAX_HOVER_DEFINITIONS: usize = 12;
const DEFAULT_USAGES: u32 = 50;
const MAX_USAGES: u32 = 100_000;

#[tonic::async_trait]
impl pb::symbols_server::Symbols for Api {
    async fn jump(&self, request: Request<pb::JumpRequest>) -> Reply<pb::JumpResponse> {
        let pb::JumpRequest { workspace_root, symbols, to, buffers } = request.into_inner();
        let goal = match to.as_str() {
            "" | "definition" => Goal::Definition,
            "declaration" => Goal::Declaration,
            "type_definition" => Goal::TypeDefinition,
            "implementation" => Goal::Implementation,
            other => {
                let choices = "definition, declaration, type_definition or implementation";
                return Err(invalid(format!("cannot jump to `{other}`; use {choices}")));
            }
        };
        let (response, freshness) = answer_with(&self.registry, &workspace_root, buffers, move |snapshot| {
            let servers = Servers::new(snapshot);
            let (results, errors) = wire::batch(snapshot, "symbols", &symbols, String::clone, |item| {
                let found = navigate::jump(&servers, &AskedName::find(snapshot, item)?, goal);
                if found.is_empty() {
                    servers.repeat_notes();
                }
                let destinations = destinations(snapshot, &found, MAX_DESTINATIONS);
                Ok(pb::JumpResult { item: item.clone(), destinations, total: found.len() as u32 })
            })?;
            Ok(pb::JumpResponse { results, errors, notes: servers.notes(), freshness: None })
        })
        .await?;
        Ok(Response::new(pb::JumpResponse { freshness: Some(freshness), ..response }))
    }

    async fn hover(&self, request: Request<pb::HoverRequest>) -> Reply<pb::HoverResponse> {
        let pb::HoverRequest { workspace_root, symbols, buffers } = request.into_inner();
        let (response, freshness) = answer_with(&self.registry, &workspace_root, buffers, move |snapshot| {
            let servers = Servers::new(snapshot);
            let (results, errors) = wire::batch(snapshot, "symbols", &symbols, String::clone, |item| {
                let HoverAnswer { hover, evidence, definitions } =
                    navigate::hover(&servers, &AskedName::find(snapshot, item)?);
                if hover.signature.is_empty() {
                    servers.repeat_notes();
                }
                Ok(pb::HoverResult {
                    item: item.clone(),
                    signature: hover.signature,
                    documentation: hover.documentation,
                    evidence: evidence.map_or("", Evidence::as_str).into(),
                    definitions: destinations(snapshot, &definitions, MAX_HOVER_DEFINITIONS),
                })
            })?;
            Ok(pb::HoverResponse { results, errors, notes: servers.notes(), freshness: None })
        })
        .await?;
        Ok(Response::new(pb::HoverResponse { freshness: Some(freshness), ..response }))
    }

    async fn show_usage(&self, request: Request<pb::UsageRequest>) -> Reply<pb::UsageResponse> {
        let pb::UsageRequest {
            workspace_root,
            symbols,
            limit,
            offset,
            syntax_only,
            under,
            no_tests,
            no_leads,
            buffers,
            across,
        } = request.into_inner();
        let limit = match limit {
            0 => DEFAULT_USAGES,
            1..=MAX_USAGES => limit,
            _ => return Err(invalid(format!("limit is at most {MAX_USAGES}; use offset for the rest"))),
        };
        let setting = Setting { buffers, ..Setting::of(&workspace_root) }.across(across, Purpose::Users, &symbols);
        answer_across(&self.registry, setting, move |snapshot| {
            let (servers, mut notes) = (Servers::unless(syntax_only, snapshot), Vec::new());
            let under = snapshot.locate_scope(&under).map_err(invalid)?;
            let filter = UseFilter { under, without_tests: no_tests, without_leads: no_leads };
            let (results, errors) = wire::batch(snapshot, "symbols", &symbols, String::clone, |item| {
                let mut found = navigate::usage(&servers, &AskedName::find(snapshot, item)?)?;
                let left_out = Some(found.narrow(&filter)).filter(|it| *it != LeftOutUses::default());
                let page = found.uses.iter().skip(offset as usize).take(limit as usize);
                Ok(pb::UsageResult {
                    item: item.clone(),
                    definitions: destinations(snapshot, std::slice::from_ref(&found.definition), 1),
                    usages: page.filter_map(|it| usage(snapshot, it).ok()).collect(),
                    total: found.uses.len() as u32,
                    total_files: found.file_count() as u32,
                    total_leads: found.lead_count() as u32,
                    unseen: unseen::noted(&found.unseen, &mut notes),
                    left_out: left_out.map(|LeftOutUses { elsewhere, tests, leads }| pb::LeftOutUses {
                        elsewhere,
                        tests,
                        leads,
                    }),
                })
            })?;
            notes.extend(servers.notes());
            Ok(pb::UsageResponse { results, errors, notes, freshness: None })
        })
        .await
    }
}

/// Leaves out those in a file that is changing, which the answer's freshness names.
fn destinations(snapshot: &Snapshot, found: &[Destination], limit: usize) -> Vec<pb::Destination> {
    found.iter().take(limit).filter_map(|it| destination(snapshot, it).ok()).collect()
}

fn destination(snapshot: &Snapshot, found: &Destination) -> Result<pb::Destination, Changed> {
    let file = &found.place.file;
    let QuotedLine { line, column, text } = quote(snapshot, file, found.place.span.start)?;
    Ok(pb::Destination {
        path: file.path.to_string(),
        line,
        column,
        text: if found.is_module() { String::new() } else { text },
        origin: file.origin.as_str().into(),
        evidence: found.evidence.as_str().into(),
        symbol: Some(match &found.definition {
            Some(definition) => wire::symbol(snapshot, definition),
            None => wire::enclosing(snapshot, file, found.enclosing(snapshot).as_ref()),
        }),
        is_inside: found.definition.is_none(),
        repository: String::new(),
    })
}

fn usage(snapshot: &Snapshot, found: &UseSite) -> Result<pb::Usage, Changed> {
    let QuotedLine { line, column, text } = quote(snapshot, &found.place.file, found.place.span.start)?;
    let around = wire::enclosing(snapshot, &found.place.file, found.from.as_ref());
    Ok(pb::Usage {
        path: found.place.file.path.to_string(),
        line,
        column,
        text,
        symbol: around.qualified_name,
        handle: around.handle,
        views: around.views,
        kind: found.kind.as_str().into(),
        evidence: found.evidence.as_str().into(),
        candidates: if let Evidence::Name { candidates } = found.evidence { candidates } else { 0 },
        is_test: found.is_test(),
        rule: found.rule.unwrap_or_default().into(),
        repository: String::new(),
    })
}

//! The symbol or file that a question about the graph names.

use super::jump::{AskedName, jump};
use super::unknown_name::with_unseen;
use crate::graph::module_at;
use crate::lsp::Goal;
use crate::model::Handle;
use crate::servers::{FileSpan, Servers};
use crate::symbols::{LookupError, Target, group_of, lookup};
use crate::workspace::{Definition, File, Origin};

/// What a question is about, and what an edge ends at.
#[derive(Clone, Debug)]
pub enum EdgeEnd {
    Symbol(Definition),
    File(File),
}

impl EdgeEnd {
    pub fn handle(&self) -> Handle {
        match self {
            EdgeEnd::Symbol(definition) => definition.handle(),
            EdgeEnd::File(file) => file.handle(),
        }
    }

    pub fn file(&self) -> &File {
        match self {
            EdgeEnd::Symbol(definition) => &definition.file,
            EdgeEnd::File(file) => file,
        }
    }
}

/// A position at a use stands for what is used there.
pub fn endpoint_named(servers: &Servers, symbol: &str) -> Result<EdgeEnd, LookupError> {
    let snapshot = servers.snapshot();
    let occurrence = match lookup(snapshot, symbol).map_err(|error| with_unseen(snapshot, symbol, error))? {
        Target::Group(group) => return Ok(EdgeEnd::Symbol(group.primary().clone())),
        Target::File(file) => return Ok(EdgeEnd::File(file)),
        Target::Occurrence(occurrence) => occurrence,
    };
    if let Some(definition) = occurrence.definition {
        return Ok(EdgeEnd::Symbol(group_of(snapshot, &definition).primary().clone()));
    }
    let place = FileSpan { file: occurrence.file.clone(), span: occurrence.span };
    let found = jump(servers, &AskedName::Use(place), Goal::Definition).into_iter();
    let mut meanings: Vec<_> = found.filter_map(|it| Some((it.definition?, it.evidence))).collect();
    meanings.retain(|(definition, _)| definition.file.origin == Origin::Workspace);
    if meanings.len() > 1 && meanings[0].0.symbol().kind.is_type() && !meanings[0].1.is_lead() {
        meanings.retain(|(definition, _)| definition.symbol().kind.is_type());
    }
    match &meanings[..] {
        [(only, evidence)] if !evidence.is_lead() => Ok(EdgeEnd::Symbol(only.clone())),
        [] => module_at(snapshot, &occurrence.file, occurrence.span.start)
            .into_iter()
            .next()
            .map(EdgeEnd::File)
            .ok_or_else(|| {
                LookupError::new("this name is a local variable or a library's, not a symbol of the workspace")
            }),
        _ => Err(LookupError {
            message: "the source does not show which symbol this name means; ask with the handle of one".into(),
            candidates: meanings.into_iter().take(10).map(|(definition, _)| definition).collect(),
        }),
    }
}

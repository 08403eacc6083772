//! Conversions that several services share.

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::request::invalid;
use crate::model::clip;
use crate::navigate::{self, Description};
use crate::symbols::LookupError;
use crate::workspace::{Definition, File, Snapshot};

pub(super) const MAX_BATCH_ITEMS: usize = 32;
/// How much of an item its error repeats.
const MAX_ITEM_BYTES: usize = 400;

pub(super) fn symbol(snapshot: &Snapshot, definition: &Definition) -> pb::Symbol {
    signed(snapshot, definition, navigate::signature(snapshot, definition))
}

/// What an answer prints of the symbol that holds a place, without a signature. Outside any symbol it is the file.
pub(super) fn enclosing(snapshot: &Snapshot, file: &File, definition: Option<&Definition>) -> pb::Symbol {
    definition.map_or_else(|| file_symbol(snapshot, file), |definition| unsigned(snapshot, definition))
}

/// A file's path, handle and views. It has no name and no kind.
pub(super) fn file_symbol(snapshot: &Snapshot, file: &File) -> pb::Symbol {
    pb::Symbol {
        path: file.path.to_string(),
        start_line: 1,
        end_line: file.line_count,
        ..described(navigate::describe_file(snapshot, file))
    }
}

pub(super) fn signed(snapshot: &Snapshot, definition: &Definition, signature: String) -> pb::Symbol {
    pb::Symbol { signature, ..unsigned(snapshot, definition) }
}

fn unsigned(snapshot: &Snapshot, definition: &Definition) -> pb::Symbol {
    placed(definition, navigate::describe(snapshot, definition))
}

fn placed(definition: &Definition, description: Description) -> pb::Symbol {
    let symbol = definition.symbol();
    pb::Symbol {
        name: symbol.name.to_string(),
        qualified_name: definition.qualified_name(),
        kind: symbol.kind.as_str().into(),
        path: definition.file.path.to_string(),
        start_line: symbol.lines.first,
        end_line: symbol.lines.last,
        ..described(description)
    }
}

fn described(Description { handle, views, fragments }: Description) -> pb::Symbol {
    let views = views.into_iter().map(|(view, lines)| pb::ViewCost { view: view.as_str().into(), lines }).collect();
    pb::Symbol { handle: handle.to_string(), views, fragments, ..pb::Symbol::default() }
}

pub(super) fn item_error(snapshot: &Snapshot, item: &str, error: impl Into<LookupError>) -> pb::ItemError {
    let LookupError { message, candidates } = error.into();
    let candidates = candidates.iter().map(|candidate| symbol(snapshot, candidate)).collect();
    pb::ItemError { item: clip(item, MAX_ITEM_BYTES).into(), message, candidates }
}

/// Answers each item of the request's field `argument` by itself. The items past the limit share one error.
pub(super) fn batch<Item, Answer>(
    snapshot: &Snapshot,
    argument: &str,
    items: &[Item],
    label: impl Fn(&Item) -> String,
    mut answer: impl FnMut(&Item) -> Result<Answer, LookupError>,
) -> Result<(Vec<Answer>, Vec<pb::ItemError>), Status> {
    if items.is_empty() {
        return Err(invalid(format!("`{argument}` is empty; give 1 to {MAX_BATCH_ITEMS}")));
    }
    let (mut answers, mut errors) = (Vec::new(), Vec::new());
    for item in items.iter().take(MAX_BATCH_ITEMS) {
        if snapshot.is_cancelled() {
            return Err(Status::cancelled("the client has left"));
        }
        match answer(item) {
            Ok(answer) => answers.push(answer),
            Err(error) => errors.push(item_error(snapshot, &label(item), error)),
        }
    }
    if let Some(first) = items.get(MAX_BATCH_ITEMS) {
        let message = format!(
            "a call takes at most {MAX_BATCH_ITEMS} {argument} and this has {}; send those from this one on in another",
            items.len()
        );
        errors.push(item_error(snapshot, &label(first), LookupError::new(message)));
    }
    Ok((answers, errors))
}

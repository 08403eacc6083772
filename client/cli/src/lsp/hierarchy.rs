//! The trees of calls and of types. A lead says so in its name, which is all that some editors show.

use std::collections::HashMap;
use std::path::Path;

use async_lsp::lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyIncomingCallsParams, CallHierarchyItem, CallHierarchyOutgoingCall,
    CallHierarchyOutgoingCallsParams, CallHierarchyPrepareParams, Range, TextDocumentPositionParams, TypeHierarchyItem,
    TypeHierarchyPrepareParams, Url,
};
use ctxd_client::Error;
use ctxd_proto::v1 as pb;
use serde_json::Value;

use super::commands::Target;
use super::daemon::staleness;
use super::editor::Editor;
use super::{Reply, convert};

pub async fn prepare_calls(
    editor: Editor,
    params: CallHierarchyPrepareParams,
) -> Reply<Option<Vec<CallHierarchyItem>>> {
    let found = editor.or_tell(prepare(&editor, &params.text_document_position_params, |_| true).await);
    Ok(Some(found).filter(|found| !found.is_empty()))
}

pub async fn prepare_types(
    editor: Editor,
    params: TypeHierarchyPrepareParams,
) -> Reply<Option<Vec<TypeHierarchyItem>>> {
    // A module may be mixed into a class.
    let has_lineage = |symbol: &pb::PlacedSymbol| convert::is_type(symbol) || symbol.kind == "module";
    let found = editor.or_tell(prepare(&editor, &params.text_document_position_params, has_lineage).await);
    Ok((!found.is_empty()).then(|| found.into_iter().map(as_type).collect()))
}

pub async fn callers(
    editor: Editor,
    params: CallHierarchyIncomingCallsParams,
) -> Reply<Option<Vec<CallHierarchyIncomingCall>>> {
    let found = editor.or_tell(step(&editor, params.item.data, "callers", None).await);
    Ok(Some(found.into_iter().map(|(from, from_ranges)| CallHierarchyIncomingCall { from, from_ranges }).collect()))
}

pub async fn callees(
    editor: Editor,
    params: CallHierarchyOutgoingCallsParams,
) -> Reply<Option<Vec<CallHierarchyOutgoingCall>>> {
    let found = editor.or_tell(step(&editor, params.item.data, "callees", Some(&params.item.uri)).await);
    Ok(Some(found.into_iter().map(|(to, from_ranges)| CallHierarchyOutgoingCall { to, from_ranges }).collect()))
}

pub async fn types(editor: Editor, item: TypeHierarchyItem, to: &str) -> Reply<Option<Vec<TypeHierarchyItem>>> {
    let found = editor.or_tell(step(&editor, item.data, to, None).await);
    Ok(Some(found.into_iter().map(|(relative, _)| as_type(relative)).collect()))
}

async fn prepare(
    editor: &Editor,
    at: &TextDocumentPositionParams,
    fits: fn(&pb::PlacedSymbol) -> bool,
) -> Result<Vec<CallHierarchyItem>, Error> {
    let subject = editor.position(at)?;
    let answer = editor.follow(&subject, "definition").await?;
    let fitting = answer.links.iter().filter(|link| link.symbol.as_ref().is_some_and(fits));
    Ok(fitting.filter_map(|link| item(editor, &subject.root, link)).collect())
}

/// Each far end once, with its places. The protocol has those in one file: `only_in`, or else that of the far end.
async fn step(
    editor: &Editor,
    data: Option<Value>,
    to: &str,
    only_in: Option<&Url>,
) -> Result<Vec<(CallHierarchyItem, Vec<Range>)>, Error> {
    let subject = Target::read(data.as_ref())?.subject(editor);
    let pb::FollowResponse { links, gaps, freshness, .. } = editor.follow(&subject, to).await?;
    editor.warn(gaps.into_iter().chain(staleness(&freshness)));
    let (mut found, mut numbers) = (Vec::<(_, Vec<_>)>::new(), HashMap::new());
    for link in &links {
        let Some((far_end, symbol)) = item(editor, &subject.root, link).zip(link.symbol.as_ref()) else { continue };
        let number = *numbers.entry((&symbol.handle, link.is_lead)).or_insert_with(|| {
            found.push((far_end, Vec::new()));
            found.len() - 1
        });
        if only_in.is_none_or(|uri| editor.uri(&subject.root, &link.path).as_ref() == Some(uri)) {
            found[number].1.push(convert::range(link.range));
        }
    }
    Ok(found)
}

fn item(editor: &Editor, root: &Path, link: &pb::Link) -> Option<CallHierarchyItem> {
    let symbol = link.symbol.as_ref()?;
    let name = convert::name(symbol);
    Some(CallHierarchyItem {
        name: if link.is_lead { format!("{name} (lead)") } else { name },
        kind: convert::kind(symbol),
        tags: None,
        detail: Some(symbol.container.clone()).filter(|container| !container.is_empty()),
        uri: editor.uri(root, &symbol.path)?,
        range: convert::range(symbol.range),
        selection_range: convert::range(symbol.name_range),
        data: Some(Target::new(root, &symbol.handle).to_json()),
    })
}

fn as_type(
    CallHierarchyItem { name, kind, detail, uri, range, selection_range, data, .. }: CallHierarchyItem,
) -> TypeHierarchyItem {
    TypeHierarchyItem { name, kind, tags: None, detail, uri, range, selection_range, data }
}

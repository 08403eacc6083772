//! The outline of a document, and the search for symbols in all workspace folders.

use std::iter::Peekable;
use std::path::Path;

use async_lsp::lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Location, SymbolInformation, Url,
    WorkspaceSymbolParams, WorkspaceSymbolResponse,
};
use ctxd_client::Error;
use ctxd_proto::v1 as pb;

use super::daemon::{Subject, staleness};
use super::editor::Editor;
use super::{Reply, convert};

/// Deeper symbols stand beside their parent. Parsers of JSON refuse much more.
const MAX_DEPTH: u32 = 24;

pub async fn of_document(editor: Editor, params: DocumentSymbolParams) -> Reply<Option<DocumentSymbolResponse>> {
    let uri = params.text_document.uri;
    let symbols = editor.or_log(outline(&editor, &uri).await);
    Ok(Some(if editor.settings.can_nest_symbols {
        DocumentSymbolResponse::Nested(nested(&mut symbols.iter().peekable(), 0))
    } else {
        DocumentSymbolResponse::Flat(
            symbols.iter().map(|it| flat(it, Location::new(uri.clone(), convert::range(it.range)))).collect(),
        )
    }))
}

pub async fn outline(editor: &Editor, uri: &Url) -> Result<Vec<pb::PlacedSymbol>, Error> {
    let subject = editor.document(uri)?;
    let question = pb::ListSymbolsRequest { path: subject.cursor.path.clone(), ..Default::default() };
    Ok(editor.ask(&subject, question).await?.symbols)
}

pub async fn of_workspace(editor: Editor, params: WorkspaceSymbolParams) -> Reply<Option<WorkspaceSymbolResponse>> {
    let mut roots = editor.folders.roots();
    roots.extend(editor.documents.all().filter_map(|open| editor.folders.root_of(&open.real)));
    roots.sort();
    roots.dedup();
    let searches = Vec::from_iter(roots.into_iter().map(|root| search(&editor, root, &params.query)));
    let answers = futures::future::join_all(searches).await;
    Ok(Some(WorkspaceSymbolResponse::Flat(answers.into_iter().flat_map(|answer| editor.or_log(answer)).collect())))
}

async fn search(editor: &Editor, root: &Path, query: &str) -> Result<Vec<SymbolInformation>, Error> {
    let question = pb::ListSymbolsRequest { query: query.into(), ..Default::default() };
    let answer = editor.ask(&Subject::workspace(root), question).await?;
    editor.warn(staleness(&answer.freshness));
    // A folder inside another has its own root, which lists its files.
    let is_own =
        |it: &&pb::PlacedSymbol| editor.folders.root_of(&root.join(&it.path)).is_none_or(|inner| inner == root);
    let placed = |it: &pb::PlacedSymbol| {
        Some(flat(it, Location::new(editor.uri(root, &it.path)?, convert::range(it.name_range))))
    };
    Ok(answer.symbols.iter().filter(is_own).filter_map(placed).collect())
}

#[expect(deprecated, reason = "the protocol's type still has the field")]
fn flat(symbol: &pb::PlacedSymbol, location: Location) -> SymbolInformation {
    let container_name = Some(symbol.container.clone()).filter(|container| !container.is_empty());
    SymbolInformation {
        name: convert::name(symbol),
        kind: convert::kind(symbol),
        tags: None,
        deprecated: None,
        location,
        container_name,
    }
}

#[expect(deprecated, reason = "the protocol's type still has the field")]
fn nested<'a>(symbols: &mut Peekable<impl Iterator<Item = &'a pb::PlacedSymbol>>, depth: u32) -> Vec<DocumentSymbol> {
    let mut siblings = Vec::new();
    while let Some(symbol) = symbols.next_if(|it| it.depth.min(MAX_DEPTH) >= depth) {
        siblings.push(DocumentSymbol {
            name: convert::name(symbol),
            detail: Some(symbol.signature.clone()).filter(|signature| *signature != symbol.name),
            kind: convert::kind(symbol),
            tags: None,
            deprecated: None,
            range: convert::range(symbol.range),
            selection_range: convert::range(symbol.name_range),
            children: Some(nested(symbols, depth + 1)).filter(|children| !children.is_empty()),
        });
    }
    siblings
}

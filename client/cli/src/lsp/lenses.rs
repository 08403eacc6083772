//! The lenses above a function or a type: its uses, which lead to its impact, and its tests, which lead to their command.
//! Each is counted only when the editor resolves it.

use async_lsp::lsp_types::{CodeLens, CodeLensParams, Command, Url};
use async_lsp::{ErrorCode, ResponseError};
use ctxd_client::counted;
use ctxd_proto::v1 as pb;
use serde::{Deserialize, Serialize};

use super::commands::{self, Target};
use super::daemon::{failed, is_unknown};
use super::editor::Editor;
use super::{Reply, convert, symbols};

#[derive(Serialize, Deserialize)]
struct Unresolved {
    uri: Url,
    handle: String,
    counts: Counted,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Counted {
    Uses,
    Tests,
}

pub async fn list(editor: Editor, params: CodeLensParams) -> Reply<Option<Vec<CodeLens>>> {
    let uri = params.text_document.uri;
    let symbols = editor.or_log(symbols::outline(&editor, &uri).await);
    let lens = |symbol: &pb::PlacedSymbol, counts| {
        let data = serde_json::json!(Unresolved { uri: uri.clone(), handle: symbol.handle.clone(), counts });
        // A lens has to lie on one line.
        let mut range = convert::range(symbol.name_range);
        range.end = if range.end.line == range.start.line { range.end } else { range.start };
        CodeLens { range, command: None, data: Some(data) }
    };
    let lenses =
        symbols.iter().filter(|it| has_lenses(it)).flat_map(|it| [lens(it, Counted::Uses), lens(it, Counted::Tests)]);
    Ok(Some(lenses.collect()))
}

fn has_lenses(symbol: &pb::PlacedSymbol) -> bool {
    let is_used_by_code = matches!(symbol.kind.as_str(), "function" | "method" | "constructor" | "macro" | "component");
    !symbol.is_test && (is_used_by_code || convert::is_type(symbol))
}

pub async fn resolve(editor: Editor, lens: CodeLens) -> Reply<CodeLens> {
    let foreign = |_| ResponseError::new(ErrorCode::INVALID_PARAMS, "this lens is not one that ctxd gave");
    let Unresolved { uri, handle, counts } =
        serde_json::from_value(lens.data.clone().unwrap_or_default()).map_err(foreign)?;
    let outdated = || ResponseError::new(ErrorCode::CONTENT_MODIFIED, "the code has changed since this lens was given");
    let _turn = editor.lasting.counting.acquire().await;
    if editor.documents.get(&uri).is_some_and(|asked| asked.is_outdated()) {
        return Err(outdated());
    }
    let (noun, command) = match counts {
        Counted::Uses => ("use", commands::IMPACT),
        Counted::Tests => ("test", commands::TESTS),
    };
    let subject = editor.document(&uri).map_err(failed)?;
    let count = editor.ask(&subject, pb::CountRequest { editor: None, handle, of: format!("{noun}s") }).await;
    let count = count.map_err(|error| if is_unknown(&error) { outdated() } else { failed(error) })?;
    let arguments = Some(vec![Target::new(&subject.root, &count.saved_handle).to_json()]);
    Ok(CodeLens { command: Some(Command { title: title(&count, noun), command: command.into(), arguments }), ..lens })
}

fn title(count: &pb::CountResponse, noun: &str) -> String {
    let mut title = match count.known {
        0 => format!("no known {noun}s"),
        known if count.is_lower_bound => format!("{known}+ {noun}s"),
        known => counted(known, noun),
    };
    if count.leads > 0 {
        title += &format!(", {}", counted(count.leads, "lead"));
    }
    if count.freshness.as_ref().is_some_and(|it| it.pending_files > 0 || !it.changing_files.is_empty()) {
        title += " (still indexing)";
    }
    title
}

//! The hover: a signature with its documentation, and the memories that are tied to the symbol.

use async_lsp::lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};
use ctxd_client::{clip, counted, some_of};
use ctxd_proto::v1 as pb;

use super::daemon::staleness;
use super::editor::Editor;
use super::{Reply, convert};

const MAX_MEMORY_BYTES: usize = 2000;

pub async fn hover(editor: Editor, params: HoverParams) -> Reply<Option<Hover>> {
    let answer = async { editor.describe(&editor.position(&params.text_document_position_params)?).await };
    let answer = editor.or_log(answer.await);
    let mut page = Page { is_markdown: editor.settings.can_show_markdown, parts: Vec::new() };
    if editor.settings.has_navigation {
        describe(&mut page, &answer);
    }
    for memory in &answer.memories {
        let doubt = if memory.stale { ", possibly outdated, as its code has changed" } else { "" };
        let origin = if memory.scope == "team" { " from the checkout" } else { "" };
        page.say(format!("Memory ({}{origin}{doubt}):", memory.kind));
        page.quote("text", &clip(&memory.content, MAX_MEMORY_BYTES));
    }
    if answer.more_memories > 0 {
        page.say(format!("And {} more.", answer.more_memories));
    }
    if page.parts.is_empty() {
        return Ok(None);
    }
    page.quote("text", &staleness(&answer.freshness).join("\n"));
    let kind = if page.is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let contents = HoverContents::Markup(MarkupContent { kind, value: page.parts.join("\n\n") });
    Ok(Some(Hover { contents, range: Some(convert::range(answer.range)) }))
}

fn describe(page: &mut Page, answer: &pb::DescribeResponse) {
    let is_guess = matches!(answer.evidence.as_str(), "name" | "text");
    if is_guess {
        page.say("Only the name matches; the code does not show what it means.".into());
    }
    page.quote(&answer.language, &answer.signature);
    page.quote("text", &answer.documentation);
    if is_guess && answer.signature.is_empty() {
        let places = some_of(answer.definitions.iter().map(convert::place));
        page.quote("text", &format!("{}: {places}", counted(answer.definitions.len(), "candidate")));
    }
}

struct Page {
    is_markdown: bool,
    parts: Vec<String>,
}

impl Page {
    /// Only for the server's own words.
    fn say(&mut self, sentence: String) {
        self.parts.push(sentence);
    }

    /// Text from a checkout or a memory, which must not become a link or an image.
    fn quote(&mut self, language: &str, text: &str) {
        let longest_run = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let (fence, text) = ("`".repeat(longest_run.max(2) + 1), text.trim());
        match text {
            "" => {}
            _ if self.is_markdown => self.parts.push(format!("{fence}{language}\n{text}\n{fence}")),
            _ => self.parts.push(text.into()),
        }
    }
}

//! Definitions, implementations and references. A location cannot be marked as a guess, so a message tells of leads.

use async_lsp::lsp_types::{
    GotoDefinitionParams, GotoDefinitionResponse, Location, ReferenceParams, TextDocumentPositionParams,
};
use ctxd_client::{Error, counted, some_of};
use ctxd_proto::v1 as pb;

use super::daemon::staleness;
use super::editor::Editor;
use super::{Reply, convert};

/// Gives leads only where nothing is known.
pub async fn jump(editor: Editor, params: GotoDefinitionParams, to: &str) -> Reply<Option<GotoDefinitionResponse>> {
    let found = async {
        let subject = editor.position(&params.text_document_position_params)?;
        let answer = editor.follow(&subject, to).await?;
        let (mut links, mut caveats) = (answer.links, Vec::new());
        if links.iter().any(|link| !link.is_lead) {
            links.retain(|link| !link.is_lead);
        } else {
            let guess = |count| {
                format!("only the name leads to {}; the code does not show what it means", counted(count, "place"))
            };
            caveats.extend((!links.is_empty()).then(|| guess(links.len())));
            caveats.extend(staleness(&answer.freshness));
        }
        editor.warn(caveats);
        Ok(Vec::from_iter(links.iter().filter_map(|link| convert::location(&editor, &subject.root, link))))
    };
    // Some editors ask this whenever the mouse passes over a name.
    Ok(Some(editor.or_log(found.await).into()))
}

pub async fn implementations(editor: Editor, params: GotoDefinitionParams) -> Reply<Option<GotoDefinitionResponse>> {
    let found = list(&editor, &params.text_document_position_params, "implementation", false).await;
    Ok(Some(editor.or_tell(found).into()))
}

pub async fn references(editor: Editor, params: ReferenceParams) -> Reply<Option<Vec<Location>>> {
    let found = list(&editor, &params.text_document_position, "uses", params.context.include_declaration).await;
    Ok(Some(editor.or_tell(found)))
}

async fn list(
    editor: &Editor,
    at: &TextDocumentPositionParams,
    to: &str,
    with_definitions: bool,
) -> Result<Vec<Location>, Error> {
    let subject = editor.position(at)?;
    let pb::FollowResponse { links, definitions, gaps, freshness, .. } = editor.follow(&subject, to).await?;
    let (leads, lists_leads) = (Vec::from_iter(links.iter().filter(|link| link.is_lead)), editor.settings.lists_leads);
    let about_leads = (!leads.is_empty()).then(|| {
        let places = some_of(leads.iter().map(|link| convert::place(link)));
        let fate = if lists_leads { "listed" } else { "left out" };
        format!("{} {fate}, where only the name matches: {places}", counted(leads.len(), "lead"))
    });
    editor.warn(about_leads.into_iter().chain(gaps).chain(staleness(&freshness)));
    let listed =
        definitions.iter().filter(|_| with_definitions).chain(links.iter().filter(|it| lists_leads || !it.is_lead));
    let mut seen = std::collections::HashSet::new();
    let each_once = listed.filter(|link| seen.insert((&link.path, link.range)));
    Ok(each_once.filter_map(|link| convert::location(editor, &subject.root, link)).collect())
}

//! The last resort for a default workspace: asking the client. An editor may start the bridge in the home folder.
#![allow(deprecated, reason = "clients that start the bridge elsewhere have no other way to name their folder")]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult, ProtocolVersion,
};
use rmcp::service::RequestContext;

const PATIENCE: Duration = Duration::from_secs(10);
/// Names our question in a result, and the client's answer in the repeated call.
const QUESTION: &str = "roots";

/// The client's one open folder. With several there is no default, as a guess would answer about the wrong checkout.
/// Asked at each call, since the user may have opened another.
///
/// From 2026-07-28 on a server sends no requests. It ends the call with a question, which is the error here, and the
/// client repeats the call with its answer.
pub async fn only_root(
    request: &CallToolRequestParams,
    context: &RequestContext<RoleServer>,
    can_send_requests: bool,
) -> Result<Option<PathBuf>, Box<InputRequiredResult>> {
    if context.client_capabilities().is_none_or(|capabilities| capabilities.roots.is_none()) {
        return Ok(None);
    }
    // Revisions are dates, and so are in order as text.
    let is_stateless =
        context.protocol_version().is_some_and(|it| it.as_str() >= ProtocolVersion::V_2026_07_28.as_str());
    let listed: Option<ListRootsResult> = match &request.input_responses {
        Some(answers) => answers.get(QUESTION).and_then(|answer| serde_json::from_value(answer.clone()).ok()),
        None if is_stateless => {
            let question = (QUESTION.to_owned(), InputRequest::ListRoots(ListRootsRequest::default()));
            return Err(InputRequiredResult::from_input_requests([question].into()).into());
        }
        None if can_send_requests => {
            tokio::time::timeout(PATIENCE, context.peer.list_roots()).await.ok().and_then(Result::ok)
        }
        None => None,
    };
    Ok(listed.and_then(|listed| match &listed.roots[..] {
        [root] => url::Url::parse(&root.uri).ok()?.to_file_path().ok(),
        _ => None,
    }))
}

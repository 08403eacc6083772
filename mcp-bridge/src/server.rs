//! The MCP server, the same on either transport. Only `tools/call` needs the daemon.

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

use ctxd_client::{Answer, Caller, Connection, Effect, Outcome, Progress, Tool, tools};
use futures::FutureExt;
use rmcp::model::{
    self, CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, MetaObject, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::watch;

use crate::fence::{self, Fence};
use crate::instructions::instructions;
use crate::roots::only_root;

/// The tools that most tasks need, for agents that are short of context or limit the number of tools.
const CORE: &[&str] =
    &["repo_search", "grep", "grep_definition", "outline", "extract", "line_context", "symbol_graph", "impact"];

/// Gemini CLI adds this to every tool's schema, to order its own calls, and passes it on.
const CLIENT_ARGUMENT: &str = "wait_for_previous";

/// Claude Code shows a model only the names of a server's tools until it searches for one, which costs a turn. It
/// loads a tool with this mark at once.
const ALWAYS_LOAD: &str = "anthropic/alwaysLoad";

/// The list changes only with an upgrade.
const TOOL_LIST_TTL_MS: u64 = 60 * 60 * 1000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ToolSet {
    /// Every tool
    All,
    /// The eight for finding, reading and relating code
    Core,
}

#[derive(Clone)]
pub struct Bridge {
    pub connection: Arc<Connection>,
    /// The workspace of calls that name none.
    pub root: Option<PathBuf>,
    pub fence: Option<Arc<Fence>>,
    pub tools: ToolSet,
    /// Users have allowed the other tools as harmless, so those that write are offered only when asked for.
    pub offers_edits: bool,
    /// Over HTTP there is no session, and so no way for the client's reply to come back.
    pub can_send_requests: bool,
}

impl Bridge {
    fn offered(&self) -> impl Iterator<Item = &'static Tool> {
        tools::ALL.iter().copied().filter(|tool| match tool.effect {
            _ if self.fence.is_some() && !fence::TOOLS.contains(&tool.name) => false,
            Effect::Edits => self.offers_edits,
            _ => self.tools == ToolSet::All || CORE.contains(&tool.name),
        })
    }

    /// Keeps a call to what this bridge may do, or says why it is refused.
    fn restrict(&self, tool: &Tool, arguments: &mut JsonObject) -> Result<(), String> {
        if !self.offers_edits && std::ptr::eq(tool, &tools::memory::FORGET) {
            arguments.insert("keep_checkout".into(), true.into());
        } else if !self.offers_edits
            && tool.effect == Effect::Adds
            && arguments.get("scope").is_some_and(|it| it == "team")
        {
            return Err("a team memory is a file in the checkout, where this server writes only with --edits; \
                        use another scope, or run `ctx memory store --scope team`"
                .into());
        }
        self.fence.as_ref().map_or(Ok(()), |fence| fence.admit(tool, arguments))
    }

    async fn answer(&self, tool: &Tool, caller: &Caller, mut arguments: JsonObject) -> Result<Answer, String> {
        self.restrict(tool, &mut arguments)?;
        let call = async { tool.call(caller, arguments).await.map_err(|error| error.to_string()) };
        let Some(fence) = &self.fence else { return call.await };
        let in_turn = async {
            let _turn = fence.turns.acquire().await;
            call.await
        };
        let late = |_| format!("no answer within {} s; ask for less, or again later", fence::CALL_TIME.as_secs());
        tokio::time::timeout(fence::CALL_TIME, in_turn).await.map_err(late)?
    }
}

impl ServerHandler for Bridge {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ctxd", ctxd_proto::VERSION))
            .with_instructions(instructions(self.tools, self.offers_edits, self.fence.as_deref()))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listed = ListToolsResult::with_all_items(self.offered().map(describe).collect());
        Ok(listed.with_ttl_ms(TOOL_LIST_TTL_MS).with_cache_scope(CacheScope::Private))
    }

    /// Answers are text alone: given structured content as well, several agents drop the text.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.offered().find(|tool| tool.name == request.name) else {
            let names: Vec<_> = self.offered().map(|tool| tool.name).collect();
            let message = format!("unknown tool {}; use {}", request.name, names.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };
        let (latest, progress) = watch::channel(None);
        let on_progress = Arc::new(move |progress| _ = latest.send(Some(progress)));
        let named = request.arguments.as_ref().and_then(|arguments| arguments.get("workspace_root")?.as_str());
        let root = match &self.root {
            None if self.fence.is_none() && !named.is_some_and(|named| named.starts_with(['/', '@'])) => {
                match only_root(&request, &context, self.can_send_requests).await {
                    Ok(root) => root,
                    Err(question) => return Ok((*question).into()),
                }
            }
            root => root.clone(),
        };
        let caller = Caller { connection: self.connection.clone(), root, on_progress };
        let mut arguments = request.arguments.unwrap_or_default();
        arguments.shift_remove(CLIENT_ARGUMENT);
        let call = async {
            match self.answer(tool, &caller, arguments).await {
                Ok(answer) if answer.outcome() == Outcome::Failed => CallToolResult::error(text(answer.page().text)),
                Ok(answer) => CallToolResult::success(text(answer.page().text)),
                Err(error) => CallToolResult::error(text(error)),
            }
        };
        // Dropping the call resets its gRPC stream, which is what stops the daemon's work.
        let result = tokio::select! {
            // A panic would else end the task without a reply.
            result = AssertUnwindSafe(call).catch_unwind() => result,
            () = context.ct.cancelled() => return Err(ErrorData::internal_error("cancelled", None)),
            never = report(progress, &context) => match never {},
        };
        let result =
            result.map_err(|_| ErrorData::internal_error("the call failed inside ctx-mcp, which is a bug", None))?;
        Ok(result.into())
    }
}

fn text(text: String) -> Vec<ContentBlock> {
    vec![ContentBlock::text(text)]
}

fn describe(tool: &Tool) -> model::Tool {
    // Only this one may reach a hosted model.
    let hints = ToolAnnotations::new().open_world(std::ptr::eq(tool, &ctxd_client::tools::answer::TOOL));
    let annotations = match tool.effect {
        Effect::Reads => hints.read_only(true),
        Effect::Maintains => hints.read_only(false).destructive(false).idempotent(true),
        Effect::Adds => hints.read_only(false).destructive(false),
        Effect::Removes => hints.read_only(false).destructive(true).idempotent(true),
        Effect::Edits => hints.read_only(false).destructive(true).idempotent(false),
    };
    let mut described =
        model::Tool::new(tool.name, tool.description, tool.input_schema()).with_annotations(annotations);
    described.meta =
        CORE.contains(&tool.name).then(|| MetaObject([(ALWAYS_LOAD.into(), true.into())].into_iter().collect()));
    described
}

/// Passes progress on if the client asked for it. MCP wants a number that only rises, and each phase counts from zero,
/// so a phase goes on from where the one before it ended.
async fn report(
    mut updates: watch::Receiver<Option<Progress>>,
    context: &RequestContext<RoleServer>,
) -> std::convert::Infallible {
    let (mut phase, mut base, mut reported) = (String::new(), 0.0, -1.0);
    while let Some(token) = context.meta.get_progress_token()
        && updates.changed().await.is_ok()
    {
        let Some(update) = updates.borrow_and_update().clone() else { continue };
        if update.phase != phase {
            (phase, base) = (update.phase.clone(), reported + 1.0);
        }
        let progress = base + f64::from(update.completed);
        if progress > reported {
            reported = progress;
            let mut notification = ProgressNotificationParam::new(token, progress);
            notification.total = (update.total > 0).then(|| base + f64::from(update.total));
            notification.message = Some(format!("{}: {} of {}", update.activity(), update.completed, update.total));
            // A client that has gone cancels the call.
            _ = context.peer.notify_progress(notification).await;
        }
    }
    std::future::pending().await
}

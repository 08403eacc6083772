//! What a tool is, and the way of a call: check the arguments, find the root, ask the daemon, build the view.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;

use ctxd_proto::escape::escape_path;
use ctxd_proto::v1 as pb;
use ctxd_proto::v1::daemon_client::DaemonClient;
use ctxd_proto::v1::workspaces_client::WorkspacesClient;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tonic::metadata::{MetadataMap, MetadataValue};
use tonic::transport::Channel;

use crate::arguments::Arguments;
use crate::budget::{Budget, Page};
use crate::schema::{self, Kind, Param};
use crate::view::{Outcome, View};
use crate::{Connection, Error};

/// The one description of a tool, from which the bridge and the CLI both work.
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// Without `workspace_root`, `max_bytes` and `cursor`, which every tool takes.
    pub params: &'static [Param],
    pub effect: Effect,
    /// Usually [`unary!`](crate::unary).
    pub run: fn(Call) -> Pending,
}

pub type Pending = Pin<Box<dyn Future<Output = Result<Answer, Error>> + Send>>;

/// What a tool changes. This sets its MCP annotations, and whether a broken call is repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Changes only what ctxd derived, and twice is as good as once.
    Maintains,
    /// Adds to what the user stored.
    Adds,
    /// Removes from what the user stored.
    Removes,
    /// Writes in the checkout, all of a batch or none. A bridge offers it only with `--edits`.
    Edits,
}

/// Who calls, and from where.
#[derive(Clone)]
pub struct Caller {
    pub connection: Arc<Connection>,
    /// The workspace of calls that name none.
    pub root: Option<PathBuf>,
    pub on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

#[derive(Clone, Debug)]
pub struct Progress {
    pub phase: String,
    pub completed: u32,
    pub total: u32,
}

/// One attempt at a call, with checked arguments.
pub struct Call {
    pub channel: Channel,
    pub on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
    arguments: Map<String, Value>,
    fence: Option<Arc<[PathBuf]>>,
}

pub struct Answer {
    view: View,
    /// Deferred, as only `--json` and the dashboard want it.
    response: Box<dyn Fn() -> Value + Send + Sync>,
    rejected: Vec<pb::ItemError>,
    budget: Budget,
}

/// The `run` of a tool that is one gRPC call, whose request has a field for each argument:
/// `unary!(SearchClient::grep, view)`, with `fn view(&mut View, &Request, &Response)`.
#[macro_export]
macro_rules! unary {
    ($client:ident :: $method:ident, $view:expr) => {
        |call| {
            Box::pin(async move {
                let mut client = $client::new(call.channel.clone()).max_decoding_message_size(usize::MAX);
                let metadata = call.metadata();
                let send = move |request| async move {
                    client.$method(tonic::Request::from_parts(metadata, Default::default(), request)).await
                };
                call.unary(send, $view).await
            })
        }
    };
}

impl Tool {
    pub fn input_schema(&self) -> Map<String, Value> {
        schema::object_schema(&self.all_params())
    }

    /// The server's instructions explain the three common parameters once, instead of every tool's schema.
    fn all_params(&self) -> Vec<Param> {
        let paging = |name, kind| Param { is_hidden: self.effect != Effect::Reads, ..Param::optional(name, kind, "") };
        let common = [
            Param::optional("workspace_root", Kind::Text, ""),
            paging("max_bytes", Kind::Count),
            paging("cursor", Kind::Text),
            // For the tools that return no source, and so do not offer it.
            Param::hidden("output_mode", Kind::Text),
        ];
        self.params.iter().copied().chain(common).collect()
    }

    pub async fn call(&self, caller: &Caller, arguments: Map<String, Value>) -> Result<Answer, Error> {
        let Arguments { mut values, rejected } =
            Arguments::check(&self.all_params(), arguments).map_err(Error::Arguments)?;
        let text = |name| values.get(name).and_then(Value::as_str).unwrap_or_default();
        let budget =
            Budget::new(values.get("max_bytes").and_then(Value::as_u64).unwrap_or(0) as usize, text("cursor"))?;
        if self.effect == Effect::Edits {
            if let Some(bad) = rejected.first() {
                return Err(Error::Arguments(format!("{}: {}; no file was changed", bad.item, bad.message)));
            } else if !text("cursor").is_empty() && values.get("dry_run") != Some(&Value::Bool(true)) {
                return Err(Error::Arguments("only a dry run takes a cursor, as this call would write again".into()));
            }
        }
        let root = match (text("workspace_root"), &caller.root) {
            ("", Some(root)) => escape_path(root),
            ("", None) if std::ptr::eq(self, &crate::tools::status::TOOL) => String::new(),
            ("", None) => return Err(no_workspace(&caller.connection).await),
            (named, Some(root)) if named.starts_with('@') && !root.join(named).is_dir() => named.to_owned(),
            (named, Some(root)) if !named.starts_with('/') => format!("{}/{named}", escape_path(root)),
            (named, _) => named.to_owned(),
        };
        values.insert("workspace_root".into(), root.into());

        let attempt = |channel| {
            (self.run)(Call {
                channel,
                on_progress: caller.on_progress.clone(),
                arguments: values.clone(),
                fence: caller.connection.fence.clone(),
            })
        };
        let mut answer = match self.effect {
            Effect::Reads | Effect::Maintains => caller.connection.retrying(attempt).await?,
            // This must not run twice, so it is a ping that finds out whether the daemon has gone.
            Effect::Adds | Effect::Removes => attempt(caller.connection.retrying(ping).await?).await?,
            Effect::Edits => match attempt(caller.connection.retrying(ping).await?).await {
                Err(Error::Disconnected(cause)) => return Err(cut_short(&caller.connection, &cause).await),
                answer => answer?,
            },
        };
        answer.view.errors(&rejected);
        Ok(Answer { rejected, budget, ..answer })
    }
}

async fn ping(channel: Channel) -> Result<Channel, Error> {
    DaemonClient::new(channel.clone()).info(pb::InfoRequest {}).await?;
    Ok(channel)
}

/// A daemon settles unfinished edits as it starts, so one is started before the caller looks at the files.
async fn cut_short(connection: &Connection, cause: &str) -> Error {
    let state = match connection.retrying(ping).await {
        Ok(_) => "it now stands in all of its files or in none; look at one before you try again",
        Err(_) => "it may stand in only some of its files until the daemon starts again; run `ctx doctor`",
    };
    Error::Unreachable(format!("lost the daemon during the edit ({cause}); {state}"))
}

/// Another client's workspace is never taken for the default, but it may well be the one that was meant.
async fn no_workspace(connection: &Connection) -> Error {
    let status = connection.retrying(|channel| async {
        let mut client = WorkspacesClient::new(channel).max_decoding_message_size(usize::MAX);
        Ok(client.status(pb::StatusRequest::default()).await?.into_inner())
    });
    let roots: Vec<_> = match status.await {
        Ok(status) => status.workspaces.into_iter().map(|workspace| workspace.root).collect(),
        Err(error) => return error,
    };
    let open = if roots.is_empty() { "none".to_owned() } else { roots.join(", ") };
    Error::Arguments(format!(
        "this server was not started in a project, so give `workspace_root`, the absolute path of the checkout. \
         Open workspaces: {open}"
    ))
}

impl Call {
    /// What every request of this call has to carry.
    pub fn metadata(&self) -> MetadataMap {
        let mut metadata = MetadataMap::new();
        if let Some(roots) = &self.fence {
            let lines = String::from_iter(roots.iter().map(|root| escape_path(root) + "\n"));
            metadata.insert_bin(ctxd_proto::FENCE_KEY, MetadataValue::from_bytes(lines.as_bytes()));
        }
        metadata
    }

    /// The gRPC request, with each argument in the field of its name.
    pub fn request<Request: DeserializeOwned>(&self) -> Result<Request, Error> {
        Request::deserialize(&self.arguments).map_err(|error| Error::Arguments(error.to_string()))
    }

    pub async fn unary<Request, Response, Sent>(
        &self,
        send: impl FnOnce(Request) -> Sent,
        render: fn(&mut View, &Request, &Response),
    ) -> Result<Answer, Error>
    where
        Request: DeserializeOwned + Clone,
        Response: Serialize + Send + Sync + 'static,
        Sent: Future<Output = Result<tonic::Response<Response>, tonic::Status>>,
    {
        let request: Request = self.request()?;
        let response = send(request.clone()).await?.into_inner();
        let mut view = View::default();
        render(&mut view, &request, &response);
        Ok(Answer::new(view, response))
    }
}

impl Answer {
    pub fn new(view: View, response: impl Serialize + Send + Sync + 'static) -> Answer {
        let response = Box::new(move || serde_json::json!(response));
        Answer { view, response, rejected: Vec::new(), budget: Budget::default() }
    }

    /// The text view, cut to the call's budget.
    pub fn page(&self) -> Page {
        self.budget.page(&self.view)
    }

    /// The gRPC response under the proto's field names, whole.
    pub fn json(&self) -> Value {
        let mut json = (self.response)();
        if !self.rejected.is_empty() {
            json["rejected"] = serde_json::json!(self.rejected);
        }
        json
    }

    pub fn outcome(&self) -> Outcome {
        self.view.outcome()
    }
}

impl Progress {
    /// The phase in words.
    pub fn activity(&self) -> &str {
        match self.phase.as_str() {
            "text" => "indexing files",
            "model" => "fetching the model",
            "vectors" => "embedding chunks",
            other => other,
        }
    }
}

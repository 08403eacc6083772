//! `index_workspace`: checks every file against the index, and passes on the daemon's progress.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::workspaces_client::WorkspacesClient;

use super::UNDER;
use crate::{Answer, Call, Effect, Error, Kind, Param, Progress, Tool, View, counted};

pub static TOOL: Tool = Tool {
    name: "index_workspace",
    description: "Check every file against the index and wait until it is complete. Use it only when \
                  an answer says that files are pending.",
    params: &[
        UNDER,
        Param::optional("rebuild", Kind::Flag, "Redo unchanged files too"),
        Param::optional("wait", Kind::Choice(&["text", "all"]), "all also waits for vectors"),
    ],
    effect: Effect::Maintains,
    run: |call| Box::pin(run(call)),
};

async fn run(call: Call) -> Result<Answer, Error> {
    let request: pb::IndexRequest = call.request()?;
    let mut stream = WorkspacesClient::new(call.channel).index(request).await?.into_inner();
    while let Some(progress) = stream.message().await? {
        if progress.done {
            return Ok(Answer::new(render(&progress), progress));
        }
        (call.on_progress)(Progress { phase: progress.phase, completed: progress.completed, total: progress.total });
    }
    Err(Error::Disconnected("indexing was cut short".into()))
}

fn render(last: &pb::IndexProgress) -> View {
    let mut view = View::default();
    let (files, chunks) = (counted(last.files, "file"), counted(last.chunks, "chunk"));
    view.push(format_args!("Indexed {}: {files}, {chunks}, {} embedded", last.root, last.embedded));
    if last.skipped_files > 0 {
        view.push(format_args!("; {} skipped, listed in the status", last.skipped_files));
    }
    view.line("").notes(&last.notes).freshness(&last.freshness);
    view
}

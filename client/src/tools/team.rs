//! Publishing and linking, which are for the CLI alone: an agent decides neither what leaves the machine nor what it reads.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::team_client::TeamClient;

use crate::{Answer, Call, Effect, Error, Kind, Param, Progress, Tone, Tool, View, counted, unary};

pub static PUBLISH: Tool = Tool {
    name: "publish",
    description: "Write the commit at HEAD to the team's store.",
    params: &[
        Param::optional("shard", Kind::Text, ""),
        Param::optional("name", Kind::Text, ""),
        Param::optional("force", Kind::Flag, ""),
        Param::optional("collect", Kind::Flag, ""),
        Param::optional("keep_hours", Kind::Count, ""),
    ],
    effect: Effect::Adds,
    run: |call| Box::pin(publish(call)),
};

pub static LINK: Tool = Tool {
    name: "link",
    description: "Link or unlink two checkouts.",
    params: &[Param::optional("other", Kind::Text, ""), Param::optional("unlink", Kind::Flag, "")],
    effect: Effect::Adds,
    run: unary!(TeamClient::link, render_links),
};

async fn publish(call: Call) -> Result<Answer, Error> {
    let request: pb::PublishRequest = call.request()?;
    let mut stream = TeamClient::new(call.channel).publish(request).await?.into_inner();
    while let Some(progress) = stream.message().await? {
        if progress.done {
            return Ok(Answer::new(render_published(&progress), progress));
        }
        (call.on_progress)(Progress { phase: progress.phase, completed: progress.completed, total: progress.total });
    }
    Err(Error::Disconnected("publishing was cut short".into()))
}

fn render_published(done: &pb::PublishProgress) -> View {
    let (mut view, name, commit) = (View::default(), &done.repository, done.commit.get(..8).unwrap_or_default());
    let files = counted(done.files, "file");
    match done.outcome.as_str() {
        "superseded" => {
            view.line(format_args!("The store has a later commit of {name}, {commit}; --force replaces it."))
        }
        "unchanged" => view.line(format_args!("The store already has {name} at {commit}: {files}.")),
        _ => view.line(format_args!(
            "Published {name} at {commit}: {files}. Packed {}, embedded {}, uploaded {:.2} MB.",
            done.files_uploaded,
            counted(done.vectors_computed, "chunk"),
            done.bytes_uploaded as f64 / 1e6
        )),
    };
    let counts = [
        (done.files_left_out, "left out as secret, excluded, too large or a submodule"),
        (done.vectors_missing, "chunks that other shards have yet to embed"),
        (done.packs_deleted, "unused packs deleted"),
    ];
    view.notes(counts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{what}: {count}"))).notes(&done.notes);
    view
}

fn render_links(view: &mut View, request: &pb::LinkRequest, response: &pb::LinkResponse) {
    match response.outcome.as_str() {
        "unchanged" if request.unlink => _ = view.nothing(format_args!("{} was not linked.", request.other)),
        "unlinked" => _ = view.line(format_args!("Unlinked {}.", request.other)),
        _ => {}
    }
    view.line(if response.links.is_empty() { "No checkout is linked." } else { "--across also looks in:" });
    for pb::LinkedCheckout { root, repository } in &response.links {
        view.push("- ").toned(Tone::Path, root);
        view.line(if repository.is_empty() { ", which is gone".into() } else { format!(", as {repository}") });
    }
}

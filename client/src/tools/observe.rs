//! `ctx observe`: hands coverage reports to the daemon. It is no MCP tool.

use ctxd_proto::v1 as pb;
use ctxd_proto::v1::workspaces_client::WorkspacesClient;

use crate::{Effect, Kind, Param, Tool, View, counted, unary};

pub static TOOL: Tool = Tool {
    name: "observe",
    description: "Record which tests ran which functions, from coverage reports.",
    params: &[
        Param::optional("files", Kind::Texts, ""),
        Param::optional("test", Kind::Text, ""),
        Param::optional("forget", Kind::Flag, ""),
    ],
    effect: Effect::Maintains,
    run: unary!(WorkspacesClient::observe, render),
};

fn render(view: &mut View, request: &pb::ObserveRequest, response: &pb::ObserveResponse) {
    if request.forget {
        view.line("Forgot all observed test runs.");
    } else {
        let (files, functions) = (counted(response.test_files, "test file"), counted(response.functions, "function"));
        view.line(format_args!("Recorded {files}, which ran {functions}."));
    }
    if let Some(observed) = response.observed.as_ref().filter(|all| all.test_files != response.test_files) {
        view.line(format_args!("In all: {}.", describe(observed)));
    }
    view.notes(&response.notes).freshness(&response.freshness);
}

pub(super) fn describe(observed: &pb::Observations) -> String {
    format!("{} observed, {} changed since", counted(observed.test_files, "test file"), observed.changed_test_files)
}

//! The list of the services that answer about workspaces.

use std::sync::Arc;

use ctxd_proto::{MAX_BYTES_WITH_BUFFERS as WITH_BUFFERS, v1 as pb};
use tonic::service::Routes;

use crate::workspace::Registry;

/// Implements every service, each in its own file.
#[derive(Clone)]
pub(super) struct Api {
    pub registry: Arc<Registry>,
}

pub(super) fn routes(registry: &Arc<Registry>) -> Routes {
    let api = Api { registry: registry.clone() };
    let mut routes = Routes::builder();
    routes.add_service(pb::checks_server::ChecksServer::new(api.clone()));
    routes.add_service(pb::documents_server::DocumentsServer::new(api.clone()).max_decoding_message_size(WITH_BUFFERS));
    routes.add_service(pb::edits_server::EditsServer::new(api.clone()));
    routes.add_service(pb::graph_server::GraphServer::new(api.clone()).max_decoding_message_size(WITH_BUFFERS));
    routes.add_service(pb::history_server::HistoryServer::new(api.clone()));
    routes.add_service(pb::impact_server::ImpactServer::new(api.clone()));
    routes.add_service(pb::navigate_server::NavigateServer::new(api.clone()).max_decoding_message_size(WITH_BUFFERS));
    routes.add_service(pb::assist_server::AssistServer::new(api.clone()));
    routes.add_service(
        pb::memories_server::MemoriesServer::new(api.clone()).max_decoding_message_size(ctxd_proto::MAX_IMPORT_BYTES),
    );
    routes.add_service(pb::renames_server::RenamesServer::new(api.clone()).max_decoding_message_size(WITH_BUFFERS));
    routes.add_service(pb::search_server::SearchServer::new(api.clone()));
    routes.add_service(pb::symbols_server::SymbolsServer::new(api.clone()).max_decoding_message_size(WITH_BUFFERS));
    routes.add_service(pb::team_server::TeamServer::new(api.clone()));
    routes.add_service(pb::unused_server::UnusedServer::new(api.clone()));
    routes.add_service(pb::workspaces_server::WorkspacesServer::new(api));
    super::fence::around(routes.routes())
}

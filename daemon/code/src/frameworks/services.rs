//! What a repository serves over the network and what it asks for, in words by which two repositories find each other.

use std::collections::BTreeSet;

use super::common::{all_routes, last_word, words_of};
use super::{grpc, http_clients};
use crate::resolve::Files;

/// The last literal segment of each route, and the name of each RPC service.
pub fn served(files: &dyn Files) -> BTreeSet<String> {
    let routes = all_routes(files);
    let addresses = routes.iter().flat_map(|route| &route.addresses).filter(|address| !address.is_for_tests);
    let words = addresses.filter_map(|address| last_word(&address.path)).map(|word| format!("route:{word}"));
    words.chain(grpc::services(files).map(|name| format!("rpc:{name}"))).collect()
}

/// The literal segments of each request, and the services that a generated name or a copy of their file speaks of.
/// `names` are those that the code uses.
pub fn requested(files: &dyn Files, names: impl Iterator<Item = impl AsRef<str>>) -> BTreeSet<String> {
    let addresses = http_clients::requested_addresses(files);
    let words = addresses.iter().flat_map(|address| words_of(address)).map(|word| format!("route:{word}"));
    let named = names.flat_map(|name| grpc::services_behind(name.as_ref()));
    words.chain(named.chain(grpc::services(files)).map(|name| format!("rpc:{name}"))).collect()
}

/// Whether the edges of a rule go over the network, and so need no manifest to hold between repositories.
pub fn is_remote(rule: &str) -> bool {
    let mut of_requests = http_clients::FRAMEWORKS.iter().flat_map(|framework| framework.rules);
    [grpc::CLIENT, grpc::SERVER].contains(&rule) || of_requests.any(|it| it.name == rule)
}

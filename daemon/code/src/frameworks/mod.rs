//! What frameworks and build tools add to a language. Each framework has one file, over the mechanisms of `common`.

mod common;
mod handlers;
pub mod layouts;
mod python;
mod script_names;
mod script_projects;
pub mod services;

// The registry. The build takes the `FRAMEWORKS` of each file that is named below.
mod aspnet;
mod axum;
mod celery;
mod click;
mod django;
mod express;
mod fastapi;
mod flask;
mod go_commands;
mod go_routers;
mod grpc;
mod http_clients;
mod laravel;
mod lombok;
mod manifest_scripts;
mod mybatis;
mod nest;
mod next;
mod nuxt;
mod protobuf;
mod pytest;
mod python_entries;
mod python_templates;
mod rails;
mod registered;
mod script_views;
mod spring;
mod sveltekit;
mod template_includes;
mod thymeleaf;
mod trpc;

pub use common::template_of;
pub use common::{
    Route, RouteAddress, Wire, WiresTo, all_routes, all_wires, file_facts, routes_in, routes_named, wires_from,
    wires_to, with_routes,
};
pub use grpc::SERVER as RPC_SERVER;
pub use handlers::registers_handler;
pub use http_clients::unread_requests;
pub use manifest_scripts::{MANIFEST_SCRIPT, manifest_scripts};
pub use protobuf::RPC_METHOD;

static HOMES: &[&[common::Framework]] = &include!(concat!(env!("OUT_DIR"), "/frameworks.rs"));

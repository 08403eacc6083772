//! What frameworks and build tools add to a language. Each framework has one file, over the mechanisms of `common`.

mod common;
mod handlers;
pub mod layouts;

// The registry. The build takes the `FRAMEWORKS` of each file that is named below.
mod aspnet;
mod axum;
mod fastapi;
mod go_commands;
mod go_routers;
mod grpc;
mod http_clients;
mod lombok;
mod mybatis;
mod laravel;
mod protobuf;
mod rails;
mod spring;
mod template_includes;
mod thymeleaf;

pub use common::all_wires;
pub use common::{
    Route, RouteAddress, Wire, WiresTo, all_routes, file_facts, routes_in, routes_named, wires_from, wires_to,
    with_routes,
};
pub use handlers::registers_handler;

static HOMES: &[&[common::Framework]] = &include!(concat!(env!("OUT_DIR"), "/frameworks.rs"));

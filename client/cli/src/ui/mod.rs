//! `ctx ui`: serves the dashboard on loopback, and passes its calls on to the daemon. The page is in `page/`.

mod api;
mod guard;

use std::io::IsTerminal;
use std::net::Ipv4Addr;
use std::process::Stdio;
use std::sync::Arc;

use anyhow::Context;
use axum::http::header;
use axum::routing::{get, post};
use axum::{Router, middleware};
use ctxd_client::root::is_too_wide;

use self::api::Backend;
use self::guard::Guard;
use crate::Exit;
use crate::session::Session;

macro_rules! page {
    ($($name:literal),* $(,)?) => { &[$((concat!("/", $name), include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = page![
    "index.html",
    "style.css",
    "icon.svg",
    "main.js",
    "session.js",
    "api.js",
    "pulse.js",
    "live.js",
    "address.js",
    "dom.js",
    "parts.js",
    "highlight.js",
    "source.js",
    "places.js",
    "diagram.js",
    "overview.js",
    "search.js",
    "graph.js",
    "graph-start.js",
    "changes.js",
    "changes-diagram.js",
    "memories.js",
    "memory-editor.js",
    "settings.js",
];

/// Open the dashboard: workspaces, search, the symbol graph, changes, memories and settings
///
/// It listens on loopback until it is interrupted. Each link that it prints lets one browser in.
#[derive(clap::Args)]
pub struct Ui {
    /// [default: any free port]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Only print the link
    #[arg(long)]
    no_open: bool,
}

impl Ui {
    pub async fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).await;
        let listener = listener.with_context(|| format!("cannot listen on port {}; give another --port", self.port))?;
        session.connection.channel().await?;
        let guard = Arc::new(Guard::new(listener.local_addr()?.port())?);
        let root = (session.is_project() && !is_too_wide(&session.root)).then(|| session.root.clone());

        let mut router = Router::new()
            .route("/api/tools/{name}", post(api::call))
            .route("/api/start", post(api::start))
            .with_state(Arc::new(Backend::new(session.home().clone(), root)))
            .route_layer(middleware::from_fn_with_state(guard.clone(), guard::require_session))
            .route("/api/session", post(guard::open_session).with_state(guard.clone()));
        for &(path, text) in FILES {
            let serve = move || async move { ([(header::CONTENT_TYPE, media_type(path))], text) };
            router = router.route(if path == "/index.html" { "/" } else { path }, get(serve));
        }
        let router = router.layer(middleware::from_fn(guard::screen));

        let link = guard.link();
        crate::output::line(format_args!("Dashboard: {link}\nThe link works once. Ctrl-C ends the dashboard."))?;
        if !self.no_open {
            open_browser(&link);
        }
        axum::serve(listener, router).await.context("cannot serve the dashboard")?;
        Ok(Exit::Success)
    }
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}

/// Only for a person at a desktop. The link has been printed, so a failure needs no word.
fn open_browser(link: &str) {
    let has_desktop = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    if has_desktop && std::io::stdout().is_terminal() {
        let mut open = tokio::process::Command::new("xdg-open");
        // Not in the checkout, where a relative entry of PATH would find its programs.
        open.current_dir("/");
        // A browser that this starts must not end with the Ctrl-C that ends the dashboard.
        _ = open.arg(link).process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    }
}

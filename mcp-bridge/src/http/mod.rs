//! The Streamable HTTP transport, for agents that can't start a process. Every request needs the bearer token, and a
//! Host and Origin that were allowed, so that neither another user nor a web page can read the checkout.

mod cancel;
mod origin;

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, anyhow};
use axum::Json;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use ctxd_client::Token;
use ctxd_proto::home::Home;
use futures::StreamExt;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use self::cancel::{OpenCalls, Purpose};
use crate::fence::{self, Fence};
use crate::incoming::{Incoming, MAX_MESSAGE_BYTES};
use crate::server::Bridge;

const TOKEN_VARIABLE: &str = "CTXD_HTTP_TOKEN";
const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

type Service = StreamableHttpService<Bridge, NeverSessionManager>;

#[derive(clap::Args)]
#[command(next_help_heading = "HTTP")]
pub struct Options {
    /// Serve Streamable HTTP at /mcp, on a loopback PORT or on IP:PORT. The bearer token is CTXD_HTTP_TOKEN, else one
    /// that is made once and kept in a file
    #[arg(long = "http", value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "7433")]
    #[arg(value_parser = parse_address)]
    pub address: Option<SocketAddr>,
    /// Also accept this Host header, such as host.docker.internal
    #[arg(long, value_name = "HOST", requires = "address")]
    allow_host: Vec<String>,
    /// Also let in a web page of this origin, such as http://localhost:6274
    #[arg(long, value_name = "ORIGIN", requires = "address")]
    allow_origin: Vec<String>,
}

fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    let on_loopback = text.strip_prefix("localhost:").unwrap_or(text).parse().map(|port| (Ipv4Addr::LOCALHOST, port));
    on_loopback.map(SocketAddr::from).or_else(|_| text.parse()).map_err(|_| "give PORT or IP:PORT")
}

pub async fn serve(bridge: Bridge, address: SocketAddr, options: &Options, home: &Home) -> anyhow::Result<()> {
    let (token, token_source) = find_token(home)?;
    let listener = tokio::net::TcpListener::bind(address).await;
    let listener = listener.with_context(|| format!("cannot listen on {address}; give --http another port"))?;
    let address = listener.local_addr()?;

    let own_ip = Some(address.ip()).filter(|ip| !ip.is_unspecified());
    let hosts = LOOPBACK_HOSTS.map(String::from).into_iter().chain(own_ip.as_ref().map(IpAddr::to_string));
    let origins = [format!("http://{address}"), format!("http://localhost:{}", address.port())];
    // Without sessions, a restart of the bridge costs its clients nothing. Replies are JSON, or SSE to carry progress.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_MESSAGE_BYTES)
        .with_allowed_hosts(hosts.chain(options.allow_host.iter().cloned()))
        .with_allowed_origins(origins.into_iter().chain(options.allow_origin.iter().cloned()));
    let fence = bridge.fence.clone();
    let service =
        StreamableHttpService::new(move || Ok(bridge.clone()), Arc::new(NeverSessionManager::default()), config);
    let router = axum::Router::new()
        .route_service("/mcp", service.clone())
        .route_layer(middleware::from_fn_with_state(OpenCalls::default(), cancel::track))
        .route_layer(middleware::from_fn_with_state(fence, read_message))
        .layer(middleware::from_fn_with_state(token, authorize))
        .layer(middleware::from_fn_with_state(service, origin::admit));

    writeln!(io::stdout(), "Serving MCP on http://{address}/mcp\nThe bearer token is in {token_source}")?;
    if !address.ip().is_loopback() {
        eprintln!("ctx-mcp: other machines may reach {address}, and neither the token nor the code is encrypted");
    }
    for origin in options.allow_origin.iter().filter(|origin| !origin.contains("://") && *origin != "null") {
        eprintln!("ctx-mcp: --allow-origin {origin} lets nobody in; give SCHEME://HOST:PORT");
    }
    axum::serve(listener, router).await.context("cannot serve")
}

async fn authorize(State(token): State<Token>, request: Request, next: Next) -> Response {
    if request.headers().get(header::AUTHORIZATION).is_some_and(|value| token.is_borne_by(value.as_bytes())) {
        return next.run(request).await;
    }
    let advice = "Send `Authorization: Bearer TOKEN`; ctx-mcp said where the token is when it started.\n";
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], advice).into_response()
}

/// Reads a body as the stdio transport reads a line.
async fn read_message(State(fence): State<Option<Arc<Fence>>>, request: Request, next: Next) -> Response {
    if request.method() != Method::POST {
        return next.run(request).await;
    } else if let Some(Err(wait)) = fence.as_ref().map(|fence| fence.count_request()) {
        let retry = [(header::RETRY_AFTER, (wait.as_secs() + 1).to_string())];
        return (StatusCode::TOO_MANY_REQUESTS, retry, "Too many requests; wait, then send it again.\n")
            .into_response();
    }
    let mut bytes = 0;
    let (mut head, body) = request.into_parts();
    let (mut chunks, mut incoming) = (body.into_data_stream(), Incoming::default());
    while let Some(chunk) = chunks.next().await {
        let Ok(chunk) = chunk else { return StatusCode::BAD_REQUEST.into_response() };
        bytes += chunk.len();
        if fence.is_some() && bytes > fence::MAX_MESSAGE_BYTES {
            let advice = format!("A message has at most {} bytes on this server.\n", fence::MAX_MESSAGE_BYTES);
            return (StatusCode::PAYLOAD_TOO_LARGE, advice).into_response();
        }
        incoming.push(&chunk);
    }
    match incoming.finish() {
        Ok(message) => {
            if let Some(purpose) = Purpose::of(message) {
                head.extensions.insert(purpose);
            }
            next.run(Request::from_parts(head, Body::from(incoming.json().to_vec()))).await
        }
        Err(refusal) => {
            let status = if incoming.is_too_large() { StatusCode::PAYLOAD_TOO_LARGE } else { StatusCode::BAD_REQUEST };
            (status, Json(refusal.reply)).into_response()
        }
    }
}

/// The token, and where the user finds it. It is never printed, as the output of a service ends up in logs.
fn find_token(home: &Home) -> anyhow::Result<(Token, String)> {
    let (text, source) = match env::var_os(TOKEN_VARIABLE) {
        Some(text) => (text.to_string_lossy().into_owned(), TOKEN_VARIABLE.to_owned()),
        None => {
            let path = home.state.join("http-token");
            let text = read_or_create(&path, &home.state).with_context(|| format!("cannot use {}", path.display()))?;
            (text, path.display().to_string())
        }
    };
    let token = Token::parse(&text).map_err(|problem| anyhow!("{source}: {problem}"))?;
    Ok((token, source))
}

fn read_or_create(path: &Path, folder: &Path) -> io::Result<String> {
    if !path.exists() {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(file, "{}", Token::random()?.reveal())?;
        // If another bridge was first, both use its token.
        match file.persist_noclobber(path) {
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => return Err(failure.error),
            _ => {}
        }
    }
    fs::read_to_string(path)
}

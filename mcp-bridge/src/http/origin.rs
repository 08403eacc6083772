//! Refuses a request with a Host or Origin that was not allowed, and tells a browser (by CORS) that it may send the rest.

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Service;

/// How long a browser may keep the answer to a preflight.
const PREFLIGHT_SECONDS: &str = "600";

/// Comes before the token is looked at, since a browser sends none with its preflight.
pub async fn admit(State(service): State<Service>, request: Request, next: Next) -> Response {
    // rmcp alone has the rules for both headers. It applies them before it refuses a method that it does not serve.
    let mut probe = Request::new(Body::empty());
    *probe.method_mut() = Method::OPTIONS;
    (*probe.uri_mut(), *probe.headers_mut()) = (request.uri().clone(), request.headers().clone());
    let verdict = service.handle(probe).await;
    if verdict.status() != StatusCode::METHOD_NOT_ALLOWED {
        return verdict.into_response();
    }
    let Some(origin) = request.headers().get(header::ORIGIN).cloned() else { return next.run(request).await };
    let is_preflight =
        request.method() == Method::OPTIONS && request.headers().contains_key(header::ACCESS_CONTROL_REQUEST_METHOD);
    let mut response = if is_preflight { preflight(&request) } else { next.run(request).await };
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("mcp-session-id, www-authenticate"));
    headers.append(header::VARY, HeaderValue::from_static("origin"));
    response
}

fn preflight(request: &Request) -> Response {
    let mut response = StatusCode::NO_CONTENT.into_response();
    let headers = response.headers_mut();
    // Clients try GET and DELETE too, and have to be able to read that neither is served.
    headers.insert(header::ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("POST, GET, DELETE"));
    headers.insert(header::ACCESS_CONTROL_MAX_AGE, HeaderValue::from_static(PREFLIGHT_SECONDS));
    // Each revision of MCP has added headers, so no list would last.
    if let Some(wanted) = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, wanted.clone());
    }
    // Asked by a page on a public site before it reaches loopback.
    if request.headers().contains_key("access-control-request-private-network") {
        headers.insert("access-control-allow-private-network", HeaderValue::from_static("true"));
    }
    response
}

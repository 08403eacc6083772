//! Who may use the dashboard. A link bears a token that is traded, once, for the session's.
//!
//! The page sends that in a header, and shares it with its other tabs (`page/session.js`). A cookie would also go to
//! every other server on the same host.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use ctxd_client::Token;

use crate::output;

/// Nothing but the page's own files runs or loads, and no string can become markup.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

pub struct Guard {
    port: u16,
    unspent: Mutex<Token>,
    session: Token,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Guard> {
        Ok(Guard { port, unspent: Mutex::new(Token::random()?), session: Token::random()? })
    }

    /// The token is in the fragment, which a browser sends nowhere.
    pub fn link(&self) -> String {
        format!("http://127.0.0.1:{}/#token={}", self.port, self.unspent().reveal())
    }

    fn unspent(&self) -> MutexGuard<'_, Token> {
        self.unspent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spend(&self, headers: &HeaderMap) -> io::Result<bool> {
        let mut unspent = self.unspent();
        let is_right = bears(headers, &unspent);
        if is_right {
            *unspent = Token::random()?;
        }
        Ok(is_right)
    }
}

fn bears(headers: &HeaderMap, token: &Token) -> bool {
    headers.get(header::AUTHORIZATION).is_some_and(|value| token.is_borne_by(value.as_bytes()))
}

pub async fn open_session(State(guard): State<Arc<Guard>>, headers: HeaderMap) -> Response {
    match guard.spend(&headers) {
        Ok(true) => {
            _ = output::line(format_args!("A browser came in. For another browser: {}", guard.link()));
            guard.session.reveal().to_owned().into_response()
        }
        Ok(false) => refusal(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

pub async fn require_session(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    if bears(request.headers(), &guard.session) { next.run(request).await } else { refusal() }
}

fn refusal() -> Response {
    (StatusCode::UNAUTHORIZED, "Open the newest link that `ctx ui` printed. Each link works once.").into_response()
}

/// Refuses other sites' pages, also under a name that was pointed at loopback. The port may differ, as through ssh.
pub async fn screen(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let is_loopback = matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"));
    if !is_loopback || request.headers().get(header::ORIGIN).is_some_and(|origin| *origin != format!("http://{host}")) {
        return (StatusCode::FORBIDDEN, "The dashboard answers only its own page, on 127.0.0.1.").into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}

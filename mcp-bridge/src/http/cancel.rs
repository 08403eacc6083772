//! Lets `notifications/cancelled` stop a call that came in another HTTP request.
//!
//! Every client counts its requests from the start, so an id alone names no call. The handshake therefore hands out an
//! `Mcp-Session-Id`, which clients repeat. It is only a label: nothing is kept for it and none is ever refused, so a
//! restart of the bridge still costs its clients nothing.

use std::sync::{Arc, Mutex, PoisonError};

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use ctxd_client::Token;
use futures::StreamExt;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, ClientRequest, RequestId};
use tokio::sync::oneshot;

const SESSION_HEADER: &str = "mcp-session-id";
const EVENT_STREAM: &str = "text/event-stream";

/// What a message means for the calls that are under way.
#[derive(Clone)]
pub enum Purpose {
    Handshake,
    Call(RequestId),
    Cancel(RequestId),
}

impl Purpose {
    pub fn of(message: ClientJsonRpcMessage) -> Option<Purpose> {
        match message {
            ClientJsonRpcMessage::Request(message) => match message.request {
                ClientRequest::InitializeRequest(_) => Some(Purpose::Handshake),
                ClientRequest::CallToolRequest(_) => Some(Purpose::Call(message.id)),
                _ => None,
            },
            ClientJsonRpcMessage::Notification(message) => match message.notification {
                ClientNotification::CancelledNotification(cancelled) => {
                    cancelled.params.request_id.map(Purpose::Cancel)
                }
                _ => None,
            },
            _ => None,
        }
    }
}

struct OpenCall {
    session: Option<HeaderValue>,
    id: RequestId,
    /// Closed once the call has ended.
    stop: oneshot::Sender<()>,
}

#[derive(Clone, Default)]
pub struct OpenCalls(Arc<Mutex<Vec<OpenCall>>>);

impl OpenCalls {
    fn change(&self, change: impl FnOnce(&mut Vec<OpenCall>)) {
        let mut calls = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        calls.retain(|call| !call.stop.is_closed());
        change(&mut calls);
    }

    /// Clients without a label may share an id, and then it is not known whose call is meant.
    fn cancel(&self, session: Option<&HeaderValue>, id: &RequestId) {
        self.change(|calls| {
            let is_meant = |at: &usize| calls[*at].session.as_ref() == session && calls[*at].id == *id;
            if let [only] = (0..calls.len()).filter(is_meant).collect::<Vec<_>>()[..] {
                _ = calls.swap_remove(only).stop.send(());
            }
        });
    }
}

/// A cancelled call's response is dropped, as when its client hangs up, and that is what makes rmcp stop the work. The
/// client gets a stream that ends without a reply.
pub async fn track(State(calls): State<OpenCalls>, request: Request, next: Next) -> Response {
    let session = request.headers().get(SESSION_HEADER).cloned();
    match request.extensions().get::<Purpose>().cloned() {
        None => next.run(request).await,
        Some(Purpose::Handshake) => {
            let mut response = next.run(request).await;
            if let Some(label) = Token::random().ok().and_then(|label| label.reveal().parse().ok()) {
                response.headers_mut().insert(SESSION_HEADER, label);
            }
            response
        }
        Some(Purpose::Cancel(id)) => {
            let response = next.run(request).await;
            if response.status() == StatusCode::ACCEPTED {
                calls.cancel(session.as_ref(), &id);
            }
            response
        }
        Some(Purpose::Call(id)) => {
            let (stop, mut stopped) = oneshot::channel();
            calls.change(|calls| calls.push(OpenCall { session, id, stop }));
            let response = tokio::select! {
                response = next.run(request) => response,
                _ = &mut stopped => return [(header::CONTENT_TYPE, EVENT_STREAM)].into_response(),
            };
            if response.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind != EVENT_STREAM) {
                return response;
            }
            response.map(|body| Body::from_stream(body.into_data_stream().take_until(stopped)))
        }
    }
}

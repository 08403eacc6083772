//! The roots that a request has asked to be held to, as a shared service does for those whom it serves.

use axum::extract::Request;
use axum::middleware::{self, Next};
use axum::response::Response;
use tonic::metadata::MetadataMap;
use tonic::service::Routes;

use crate::model::unescape_path;
use crate::workspace::Fence;

tokio::task_local! {
    static FENCE: Option<Fence>;
}

pub(super) fn around(routes: Routes) -> Routes {
    routes.into_axum_router().layer(middleware::from_fn(enter)).into()
}

/// That of the request which this task serves.
pub(super) fn current() -> Option<Fence> {
    FENCE.try_with(Clone::clone).ok().flatten()
}

/// A fence that cannot be read admits no root.
async fn enter(request: Request, next: Next) -> Response {
    let fence = request.headers().contains_key(ctxd_proto::FENCE_KEY).then(|| {
        let metadata = MetadataMap::from_headers(request.headers().clone());
        let bytes = metadata.get_bin(ctxd_proto::FENCE_KEY).and_then(|it| it.to_bytes().ok()).unwrap_or_default();
        String::from_utf8_lossy(&bytes).lines().map(unescape_path).collect()
    });
    FENCE.scope(fence, next.run(request)).await
}

//! Runs requests to the store side by side, and stops waiting for them at a deadline.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use super::TeamError;

const MAX_THREADS: usize = 12;
/// Decoding recurses.
const STACK_BYTES: usize = 16 << 20;

/// The outcome of `work` for each item, in order. What is late goes on in the background, and so fills the cache.
pub fn finished_by<Item: Send + 'static, T: Send + 'static>(
    deadline: Option<Instant>,
    items: Vec<Item>,
    work: impl Fn(Item) -> Result<T, TeamError> + Send + Sync + 'static,
) -> Vec<Result<T, TeamError>> {
    let mut outcomes = Vec::from_iter(items.iter().map(|_| Err(TeamError::Slow)));
    let ((order, orders), (report, reports)) = (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
    items.into_iter().enumerate().for_each(|item| _ = order.send(item));
    let work = Arc::new(work);
    for _ in 0..outcomes.len().min(MAX_THREADS) {
        let (orders, report, work) = (orders.clone(), report.clone(), work.clone());
        let serve = move || {
            for (place, item) in orders.try_iter() {
                let outcome = catch_unwind(AssertUnwindSafe(|| work(item)));
                _ = report.send((place, outcome.unwrap_or(Err(TeamError::Damaged("a pack")))));
            }
        };
        _ = std::thread::Builder::new().name("fetch".into()).stack_size(STACK_BYTES).spawn(serve);
    }
    drop(report);
    let next = || deadline.map_or_else(|| reports.recv().ok(), |deadline| reports.recv_deadline(deadline).ok());
    while let Some((place, outcome)) = next() {
        outcomes[place] = outcome;
    }
    outcomes
}

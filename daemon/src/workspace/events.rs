//! The events that clients can subscribe to, such as a workspace that opened, or files that changed.

use crate::model::RelPath;
use crate::source::Root;

#[derive(Clone)]
pub struct Event {
    pub root: Root,
    pub kind: EventKind,
}

#[derive(Clone, Debug)]
pub enum EventKind {
    Opened,
    Progress(Progress),
    /// The files that were added, edited or removed: how many, and the first few.
    Changed {
        total: usize,
        paths: Vec<RelPath>,
    },
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub phase: Phase,
    pub completed: u32,
    pub total: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Text,
    Model,
    Vectors,
    Done,
}

impl Phase {
    pub fn as_str(self) -> &'static str {
        match self {
            Phase::Text => "text",
            Phase::Model => "model",
            Phase::Vectors => "vectors",
            Phase::Done => "done",
        }
    }
}

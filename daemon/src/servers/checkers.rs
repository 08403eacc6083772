//! Shares out files among the servers that are to check them.

use std::collections::BTreeSet;
use std::time::Instant;

use super::Servers;
use crate::lsp::{FileKind, Patience, Session, Unavailable};

impl Servers<'_> {
    /// Calls `check` for each server with the places in `kinds` that are its own, or with the reason why some kind has
    /// none. All servers load at the same time, and those that are ready come first.
    pub fn share_out(&self, kinds: &[FileKind], mut check: impl FnMut(Result<&Session, Unavailable>, Vec<usize>)) {
        if self.is_syntax_only {
            return check(Err(Unavailable::Off), (0..kinds.len()).collect());
        }
        let at_once = Patience { loading: Instant::now(), answer: Instant::now() };
        let mut left = Vec::from_iter(BTreeSet::from_iter(kinds));
        let is_loading =
            |kind| matches!(self.snapshot().server_session(kind, at_once), Err(Unavailable::Loading { .. }));
        left.sort_by_cached_key(|&kind| is_loading(kind));
        while let Some(&first) = left.first() {
            let session = self.session(first.clone());
            let is_same = |kind: &FileKind| {
                let is_asked = |own: &Session| self.session(kind.clone()).is_ok_and(|it| it.name() == own.name());
                kind == first || session.as_ref().is_ok_and(|own| own.reads(kind) && is_asked(own))
            };
            let own = Vec::from_iter(left.extract_if(.., |kind| is_same(kind)));
            let places = (0..kinds.len()).filter(|&at| own.contains(&&kinds[at])).collect();
            check(session.as_deref().map_err(Unavailable::clone), places);
        }
    }
}

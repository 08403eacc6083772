//! A look-up table beside stored facts.

use std::sync::OnceLock;

/// Made on first use from the facts that hold it, so it is not stored and takes no part in comparing them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Derived<T>(OnceLock<T>);

impl<T> Derived<T> {
    pub fn get(&self, derive: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(derive)
    }
}

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

//! What the frameworks of Python share: imports, routers that pass through variables, and routes asked for by name.

mod imports;
mod routers;
mod urls;

pub use imports::*;
pub use routers::*;
pub use urls::*;

use crate::model::Words;

pub const PYTHON: Words = &["python"];

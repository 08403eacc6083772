//! Reads a file that holds code of another language between markup, as a component, a template or a notebook does.
//!
//! The container translates the file into a [`Program`] in that language: the regions of code, with glue between them
//! that stands for what the markup does. The language reads the program like any file of its own, and every place in
//! its facts is then moved back to where the file has it. What only the glue says gives no symbol and no edge.
//!
//! ```text
//! <li v-for="item in cart">{{ price(item) }}</li>     for (const item of cart) { (price(item)); }
//! ```

mod program;
mod source_map;
mod symbols;
mod uses;

pub use program::{MarkupSymbol, Program};
pub(crate) use uses::add_names;

use super::lower::Addition;
use crate::model::{FileFacts, RelPath, Text};

pub type Translate = fn(&Text, &RelPath, &dyn Addition) -> FileFacts;

/// A kind of file that holds code of another language.
pub struct Container {
    pub read: Translate,
    /// Its facts depend on its path, as a component is named after its file. Any other is given an empty path.
    pub reads_path: bool,
    /// Its markup may have scripts in a further language, which are not read.
    pub may_hide_scripts: bool,
    /// None of its code is read, besides the names of the templates that it includes.
    pub skips_code: bool,
    /// What code writes in a string to have the file at a path rendered.
    pub called: Option<fn(&RelPath) -> String>,
}

impl Container {
    /// One that has none of the other traits.
    pub const fn new(read: Translate) -> Container {
        Container { read, reads_path: false, may_hide_scripts: false, skips_code: false, called: None }
    }
}

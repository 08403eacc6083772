//! The vocabulary that every floor shares. Plain values: nothing here reads a disk or an index.

mod cells;
mod content;
mod derived;
mod evidence;
mod facts;
mod handle;
pub mod inflection;
mod path;
mod places;
mod role;
mod surroundings;
pub mod terms;
mod text;
pub mod uses;
pub mod wiring;

pub use cells::{cell_pieces, cell_text};
pub use content::{ContentId, stable_hash};
pub use evidence::{EdgeKind, Evidence};
pub use facts::{Chunk, FileFacts, Parse, Symbol, SymbolIndex, SymbolKind, TEMPLATE_FOLDERS};
pub use handle::Handle;
pub use path::{PathError, RelPath, escape_path, some_of, unescape_path};
pub use role::Role;
pub use surroundings::{Surrounding, Surroundings};
pub use text::{Lines, Span, Text, clip, first_of, lone_returns, with_line_feeds};

/// A name as it is written in source. Most fit inline.
pub type Name = compact_str::CompactString;
/// A short, fixed list of names in a language's rules.
pub type Words = &'static [&'static str];

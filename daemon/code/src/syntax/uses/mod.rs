//! Lowers a syntax tree to [`Uses`]: scopes, bindings, and the expressions that names stand in. Resolves nothing, and
//! knows nothing of the file's path.
//!
//! A language that is followed in depth has one file here, whose `lower` matches on the kinds of its grammar. The
//! others are rows of a table in `by_name`.

mod by_name;
mod c;
mod go;
mod java;
mod javascript;
mod javascript_modules;
mod narrowing;
mod python;
mod python_patterns;
mod python_types;
mod rust;
mod rust_macros;
mod tree;
mod typescript;
mod walker;

use std::ops::Range;

use tree::FlatTree;
use tree_sitter::{Parser, Tree};
use walker::{Lower, Walker};

use super::Language;
use crate::model::uses::{FILE_SCOPE, Uses};
use crate::model::{Symbol, Text};

/// How many times text within text that the grammar left as tokens is parsed again.
const MAX_EMBEDDING_DEPTH: usize = 4;

pub fn extract(language: &'static Language, tree: &Tree, text: &Text, symbols: &[Symbol]) -> Uses {
    let lower: Lower = match language.name {
        "rust" => rust::lower,
        "python" => python::lower,
        "javascript" | "typescript" | "tsx" => javascript::lower,
        "go" => go::lower,
        "java" => java::lower,
        "c" | "cpp" => c::lower,
        "csharp" => |walker, node| by_name::CSHARP.lower(walker, node),
        "ruby" => |walker, node| by_name::RUBY.lower(walker, node),
        "php" => |walker, node| by_name::PHP.lower(walker, node),
        "kotlin" => |walker, node| by_name::KOTLIN.lower(walker, node),
        "swift" => |walker, node| by_name::SWIFT.lower(walker, node),
        "bash" => |walker, node| by_name::BASH.lower(walker, node),
        _ => return Uses::default(),
    };
    let mut walker = Walker::new(lower, symbols);
    walker.walk(&FlatTree::new(tree, text.as_str()), FILE_SCOPE);
    for _ in 0..MAX_EMBEDDING_DEPTH {
        for (range, scope) in std::mem::take(&mut walker.embedded) {
            if let Some(part) = parse_part(tree, text, range) {
                walker.walk(&FlatTree::new(&part, text.as_str()), scope);
            }
        }
    }
    walker.finish()
}

fn parse_part(whole: &Tree, text: &Text, bytes: Range<usize>) -> Option<Tree> {
    let point = |offset: usize| {
        let (line, column) = text.position_of(offset as u32);
        tree_sitter::Point { row: line as usize - 1, column: column as usize - 1 }
    };
    let (start_point, end_point) = (point(bytes.start), point(bytes.end));
    let range = tree_sitter::Range { start_byte: bytes.start, end_byte: bytes.end, start_point, end_point };
    let mut parser = Parser::new();
    parser.set_language(&whole.language()).ok()?;
    parser.set_included_ranges(&[range]).ok()?;
    parser.parse(text.as_str(), None)
}

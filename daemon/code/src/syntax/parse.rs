//! Runs tree-sitter within limits of time and depth. Knows nothing of what the tree means.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Grammar;
use crate::model::{Parse, Text, lone_returns, with_line_feeds};

/// A file gets this much processor time, and [`TIME_PER_MIB`] more for its size. Processor time, unlike the clock's,
/// gives the same verdict on a busy machine.
const BASE_TIME: Duration = Duration::from_secs(2);
const TIME_PER_MIB: Duration = Duration::from_secs(2);
/// The parser reports progress every few microseconds, and reading the time is a system call.
const REPORTS_PER_TIME_CHECK: u32 = 32;
/// The deepest syntax tree that is used. A chain of operators or of `else if` nests one or two levels a link.
const MAX_DEPTH: usize = 2_000;
/// With more lone carriage returns, a second parse is cheaper than finding the node of each.
const MAX_RETURNS_LOOKED_AT: usize = 100;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// A parser with the time that is left for one file, however many attempts the file takes.
pub struct BoundedParser {
    grammar: tree_sitter::Language,
    deadline: Duration,
}

impl BoundedParser {
    pub(super) fn new(grammar: &Grammar, source: &str) -> BoundedParser {
        let allowed = BASE_TIME + TIME_PER_MIB.mul_f64(source.len() as f64 / f64::from(1 << 20));
        BoundedParser { grammar: (grammar.load)(), deadline: thread_time() + allowed }
    }

    /// None once the time is up.
    pub fn parse(&mut self, source: &str) -> Option<Tree> {
        let mut reports = 0u32;
        let mut progress = |_: &ParseState| {
            reports += 1;
            let is_late = reports.is_multiple_of(REPORTS_PER_TIME_CHECK) && thread_time() > self.deadline;
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        PARSER.with_borrow_mut(|parser| {
            // This also drops what a parse that was cut short left behind.
            parser.set_language(&self.grammar).ok()?;
            let mut read = |offset: usize, _| source.as_bytes().get(offset..).unwrap_or_default();
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
        })
    }
}

fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// None past a limit.
pub fn parse(grammar: &Grammar, source: &str) -> Option<Tree> {
    let mut parser = BoundedParser::new(grammar, source);
    let mut attempt = |source: &str| (grammar.parse)(&mut parser, source).filter(|tree| !is_too_deep(tree));
    let tree = attempt(source)?;
    if !may_hide_code(&tree, source) {
        return Some(tree);
    }
    let is_no_worse = |other: &Tree| tree.root_node().has_error() || !other.root_node().has_error();
    Some(attempt(&with_line_feeds(source)).filter(is_no_worse).unwrap_or(tree))
}

/// Grammars end a line only at a line feed, while many compilers end it at a lone carriage return too. That shows as
/// a syntax error, or as a comment that runs on over the code after it.
fn may_hide_code(tree: &Tree, source: &str) -> bool {
    let root = tree.root_node();
    let is_in_comment = |at: usize| {
        let around = std::iter::successors(root.descendant_for_byte_range(at, at + 1), Node::parent);
        around.take(2).any(|node| node.kind().contains("comment"))
    };
    lone_returns(source).take(MAX_RETURNS_LOOKED_AT).any(|at| root.has_error() || is_in_comment(at))
        || lone_returns(source).nth(MAX_RETURNS_LOOKED_AT).is_some()
}

fn is_too_deep(tree: &Tree) -> bool {
    let mut cursor = tree.walk();
    let mut pending = vec![(tree.root_node(), 0)];
    while let Some((node, depth)) = pending.pop() {
        if depth > MAX_DEPTH {
            return true;
        }
        // A node is no deeper than it has descendants, which spares nearly all of the tree.
        let large = node.children(&mut cursor).filter(|child| depth + child.descendant_count() > MAX_DEPTH);
        pending.extend(large.map(|child| (child, depth + 1)));
    }
    false
}

pub fn outcome(tree: &Tree, text: &Text) -> Parse {
    let mut node = tree.root_node();
    if !node.has_error() {
        return Parse::Complete;
    }
    let mut cursor = tree.walk();
    while let Some(child) = node.children(&mut cursor).find(Node::has_error) {
        node = child;
    }
    Parse::Partial { first_error_line: text.line_of(node.start_byte() as u32) }
}

/// Overwrites a part of `source` with `stand_in` and blanks, so that every other byte stays where it is.
pub fn mask(source: &mut String, range: Range<usize>, stand_in: &str) {
    let blanks = source[range.clone()].bytes().skip(stand_in.len()).map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    let replacement: String = stand_in.chars().chain(blanks).collect();
    source.replace_range(range, &replacement);
}

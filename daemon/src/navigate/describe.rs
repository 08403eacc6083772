//! What an answer prints beside a symbol: its handle, the cost of each view, and its signature on one line.

use std::borrow::Cow;

use super::view::{self, Excerpt, View};
use crate::graph::wired_targets;
use crate::lang::Language;
use crate::model::uses::first_keyword;
use crate::model::{Handle, Span, SymbolKind, Text, cell_text, clip};
use crate::symbols::{fragments_of, group_of, issue, issue_for_file, primary_of};
use crate::syntax::signature::{Signature, one_line, tokens};
use crate::workspace::{Definition, File, Snapshot};

/// The costs of a group of more fragments are worth remembering.
const MAX_FRAGMENTS_RECOUNTED: usize = 8;
const MAX_HEADER_BYTES: usize = 200;
const MAX_ATTRIBUTE_BYTES: usize = 60;
const BRIEF_DECORATOR_BYTES: usize = 28;
const MAX_VALUE_BYTES: usize = 60;
/// Only this much source is read for one signature.
const MAX_SOURCE_BYTES: usize = 4_096;

#[derive(Clone, Debug)]
pub struct Description {
    /// That of the group's primary fragment.
    pub handle: Handle,
    /// The views that exist, with the number of lines that extracting each returns.
    pub views: Vec<(View, u32)>,
    pub fragments: u32,
}

/// The views of one group or file, which an answer may describe once for each of thousands of matches.
struct GroupCosts(Vec<(View, u32)>);
struct FileCosts(Vec<(View, u32)>);

/// Remembers the handle as issued.
pub fn describe(snapshot: &Snapshot, definition: &Definition) -> Description {
    let count = || {
        let group = group_of(snapshot, definition);
        costs(&[View::Full, View::Code, View::Docs], |view| view::of_fragments(&group.fragments, view))
    };
    let (primary, fragments) = (primary_of(snapshot, definition), fragments_of(snapshot, definition));
    let fragments = fragments.map_or(1, |all| all.len());
    let views = if fragments > MAX_FRAGMENTS_RECOUNTED {
        let key = (&primary.file.path, primary.file.content, primary.index, fragments);
        snapshot.memoize(key, |it: &GroupCosts| size_of_val(&it.0[..]), || GroupCosts(count())).0.clone()
    } else {
        count()
    };
    Description { handle: issue(snapshot, &primary), views, fragments: fragments as u32 }
}

/// Remembers the handle as issued.
pub fn describe_file(snapshot: &Snapshot, file: &File) -> Description {
    let views = [View::Full, View::Imports, View::ModuleDocs];
    let count = || FileCosts(costs(&views, |view| view::of_file(snapshot, file, view).unwrap_or_default()));
    let views = snapshot.memoize((&file.path, file.content), |it: &FileCosts| size_of_val(&it.0[..]), count).0.clone();
    Description { handle: issue_for_file(snapshot, file), views, fragments: 1 }
}

fn costs(views: &[View], excerpts: impl Fn(View) -> Vec<Excerpt>) -> Vec<(View, u32)> {
    let cost = |&view| (view, excerpts(view).iter().map(|excerpt| excerpt.lines.count()).sum());
    views.iter().map(cost).filter(|&(_, lines)| lines > 0).collect()
}

/// With its attributes and the start of its value, clipped. Just the name if the file is changing.
pub fn signature(snapshot: &Snapshot, definition: &Definition) -> String {
    written(snapshot, definition, false)
}

/// As an outline lists it: without the value of a field or variable, or the arguments of a long decorator.
pub fn brief_signature(snapshot: &Snapshot, definition: &Definition) -> String {
    written(snapshot, definition, true)
}

fn written(snapshot: &Snapshot, definition: &Definition, is_brief: bool) -> String {
    let symbol = definition.symbol();
    let (Some(language), Ok(text)) = (definition.file.language, snapshot.text(&definition.file)) else {
        return symbol.name.to_string();
    };
    if definition.is_route() {
        let handler = wired_targets(snapshot, &definition.file, Some(definition.index)).pop();
        return format!(
            "{}{}",
            symbol.name,
            handler.map(|it| format!(" -> {}", it.qualified_name())).unwrap_or_default()
        );
    } else if symbol.signature.is_empty() && symbol.name_span.is_empty() {
        return format!("{} {}", symbol.kind.as_str(), symbol.name);
    }
    let cell = definition.facts.cell_at(symbol.name_span.start);
    let source = |span| match beginning(&text, span) {
        written if cell.is_some() => Cow::Owned(cell_text(written)),
        written => Cow::Borrowed(written),
    };
    let head = source(symbol.signature);
    let signature = Signature::read(&language.syntax, &head);
    // The keys of nested objects are no part of a method's own text.
    let lead = Span { end: symbol.name_span.start.max(symbol.signature.start), ..symbol.signature };
    let is_unwritten = |owner: &&str| owner.split('.').any(|word| !text.slice(lead).contains(word));
    let mut line = symbol.owner.as_deref().filter(is_unwritten).map(|owner| format!("{owner}: ")).unwrap_or_default();
    line.extend(cell.map(|cell| format!("[cell {cell}] ")));
    for attribute in signature.attributes().map(one_line) {
        match attribute.split_once('(') {
            Some((name, _)) if is_brief && name.starts_with('@') && attribute.len() > BRIEF_DECORATOR_BYTES => {
                line.extend([name, " "]);
            }
            _ => line.extend([&*clip(&attribute, MAX_ATTRIBUTE_BYTES), " "]),
        }
    }
    let header = one_line(signature.header());
    let header = (language.syntax.quirks.own_header)(&header, &symbol.name).unwrap_or(header);
    line += &clip(&header, MAX_HEADER_BYTES);
    if symbol.kind == SymbolKind::Type || symbol.kind.is_value() && !is_brief {
        let rest = source(Span { start: symbol.signature.end, end: symbol.span.end.max(symbol.signature.end) });
        line.extend(value(language, &head, &rest).map(|value| format!(" = {}", clip(&value, MAX_VALUE_BYTES))));
    }
    // A signature that is clipped, or shared with other names, may have lost this one.
    let name = first_keyword(&symbol.name).trim_end_matches('…');
    if !header.is_empty() && (symbol.kind == SymbolKind::Heading || line.contains(name)) {
        line
    } else {
        format!("{line} … {}", symbol.name).trim_start().to_owned()
    }
}

/// The start of what follows the `=` after a signature.
fn value(language: &Language, signature: &str, rest: &str) -> Option<String> {
    let mut tokens = tokens(&language.syntax, rest).peekable();
    let is_assigned = tokens.next_if(|token| token.text == "=").is_some() || signature.ends_with('=');
    is_assigned.then(|| one_line(&tokens.take(MAX_VALUE_BYTES + 1).collect::<Vec<_>>()))
}

fn beginning(text: &Text, span: Span) -> &str {
    let source = text.slice(span);
    &source[..source.floor_char_boundary(MAX_SOURCE_BYTES)]
}

//! Astro's components: code between two fences, then markup whose expressions may hold markup again.

use std::ops::Range;

use super::brackets::{after_blanks, find, literal_end};
use super::component::{Component, TYPESCRIPT};
use super::files;
use super::markup::{Braces, Markup, Token};
use crate::lang::Language;
use crate::model::uses::{BindingKind, Expr, Uses};
use crate::model::{FileFacts, RelPath, Text};
use crate::syntax::lower::Addition;
use crate::syntax::regions::Container;

pub(super) const ASTRO: Language =
    super::component("astro", files(&["astro"], |_| "astro"), &Container { reads_path: true, ..Container::new(read) });

const FENCE: &str = "---";
/// How often expressions and markup may hold each other.
const MAX_DEPTH: usize = 32;

fn read(text: &Text, path: &RelPath, addition: &dyn Addition) -> FileFacts {
    let source = text.as_str();
    let (mut component, mut at) = (Component::new(source, TYPESCRIPT), after_blanks(source, 0));
    if source[at..].starts_with(FENCE) {
        let end = find(source, at + FENCE.len(), "\n---").map_or(source.len(), |newline| newline + 1);
        component.add_code(at + FENCE.len()..end);
        at = end;
    }
    elements(&mut component, at..source.len(), 0);
    let mut facts = component.facts(text, path, None, addition);
    read_props(&mut facts.uses);
    facts
}

/// `Astro.props` has the type that the component calls `Props`.
fn read_props(uses: &mut Uses) {
    let Some(&declared) = uses.bindings_of("Props").iter().find(|it| it.kind == BindingKind::Type) else { return };
    for expr in 0..uses.exprs.len() {
        if let Expr::Member { of, name, .. } = uses.exprs[expr]
            && (uses.last_name(of), uses.names.get(name)) == (Some("Astro"), "props")
        {
            uses.exprs[expr] = Expr::Instance(declared.value);
        }
    }
}

/// Translates all the markup in a range or, inside an expression, the elements that it starts with. Gives their end.
fn elements(component: &mut Component, range: Range<usize>, depth: usize) -> usize {
    let source = &component.source[..range.end];
    let (mut markup, mut open) = (Markup::new(source, range.start, Braces::Single), 0usize);
    while let Some(token) = markup.next() {
        match token {
            Token::Open(tag) => {
                let name = &source[tag.name.clone()];
                match name {
                    "script" => component.add_script(&tag, markup.raw_text(&tag)),
                    _ if name == "style" || tag.value_of("is:raw", source).is_some() => _ = markup.raw_text(&tag),
                    _ => {}
                }
                if name.starts_with(char::is_uppercase) || name.contains('.') {
                    component.add_call(tag.name.clone(), name);
                }
                let expressions = tag.attributes.into_iter().flat_map(|attribute| attribute.expressions);
                expressions.for_each(|code| expression(component, code, depth));
                open += usize::from(!tag.is_empty);
            }
            Token::Close(name) => {
                component.close_tag(name);
                open = open.saturating_sub(1);
            }
            Token::Comment(comment) => component.template.mark_comment(comment),
            Token::Expression(code) => expression(component, code, depth),
        }
        if depth > 0 && open == 0 && !source[markup.at..].trim_start().starts_with('<') {
            return markup.at;
        }
    }
    markup.unclosed.inspect(|&at| component.template.mark_error(at));
    range.end
}

fn expression(component: &mut Component, code: Range<usize>, depth: usize) {
    if depth >= MAX_DEPTH {
        return component.template.mark_error(code.start);
    }
    let source = &component.source[..code.end];
    let (mut at, mut copied, mut expects_value) = (code.start, code.start, true);
    component.template.glue("[");
    while at < code.end {
        at = match source.as_bytes()[at..] {
            [b'<', next, ..] if expects_value && (next.is_ascii_alphabetic() || b">!".contains(&next)) => {
                component.template.copy_between("", copied..at, "(() => {\n");
                copied = elements(component, at..code.end, depth + 1);
                component.template.glue("})");
                expects_value = false;
                copied
            }
            [first, ..] if let Some(end) = literal_end(source, at) => {
                expects_value &= first == b'/';
                end
            }
            _ => {
                let read = &source.as_bytes()[..=at];
                if !read[at].is_ascii_whitespace() {
                    expects_value = b"(,=>?:&|[{;".contains(&read[at]) || read.ends_with(b"return");
                }
                at + 1
            }
        };
    }
    component.template.copy_between("", copied..code.end, "\n];\n");
}

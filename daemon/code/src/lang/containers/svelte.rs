//! Svelte's components.

use std::ops::Range;

use super::brackets::{after_blanks, keywords, outermost, trimmed, word_at};
use super::component::{Component, JAVASCRIPT};
use super::files;
use super::markup::{Attribute, Braces, Markup, Tag, Token};
use super::values::LibraryCall;
use crate::lang::Language;
use crate::model::uses::{Expr, Usage, Uses};
use crate::model::{FileFacts, RelPath, Text};
use crate::syntax::lower::Addition;
use crate::syntax::regions::Container;

pub(super) const SVELTE: Language = super::component(
    "svelte",
    files(&["svelte"], |_| "svelte"),
    &Container { reads_path: true, ..Container::new(read) },
);

fn read(text: &Text, path: &RelPath, addition: &dyn Addition) -> FileFacts {
    let source = text.as_str();
    let mut component = Component::new(source, JAVASCRIPT);
    let mut markup = Markup::new(source, 0, Braces::SingleAnywhere);
    while let Some(token) = markup.next() {
        match token {
            Token::Open(tag) if &source[tag.name.clone()] == "script" => {
                component.add_script(&tag, markup.raw_text(&tag))
            }
            Token::Open(tag) if &source[tag.name.clone()] == "style" => _ = markup.raw_text(&tag),
            Token::Open(tag) => element(&mut component, &tag),
            Token::Close(name) => component.close_tag(name),
            Token::Comment(comment) => component.template.mark_comment(comment),
            Token::Expression(code) => expression(&mut component, code),
        }
    }
    markup.unclosed.inspect(|&at| component.template.mark_error(at));
    let mut facts = component.facts(text, path, None, addition);
    for rune in LibraryCall::all(&facts.uses, &["$state", "$derived"]) {
        facts.uses.exprs[rune.expr as usize] = rune.held(&mut facts.uses);
    }
    read_subscriptions(&mut facts.uses);
    facts
}

fn element(component: &mut Component, tag: &Tag) {
    let (source, name) = (component.source, &component.source[tag.name.clone()]);
    if name.starts_with(char::is_uppercase) || name.contains('.') {
        component.add_call(tag.name.clone(), name);
    }
    let mut received = Vec::new();
    for Attribute { name, value, expressions } in &tag.attributes {
        let (directive, rest) = source[name.clone()].split_once(':').unwrap_or_default();
        let start = name.end - rest.len();
        let subject = start..start + rest.split('|').next().unwrap_or_default().len();
        match directive {
            "let" => {
                received.push(expressions.first().cloned().unwrap_or(subject));
                continue;
            }
            "use" | "transition" | "in" | "out" | "animate" => component.add_call(subject.clone(), &source[subject]),
            "bind" | "class" | "style" if value.is_none() => component.add_name(subject.clone(), &source[subject]),
            _ => {}
        }
        expressions.iter().for_each(|code| expression(component, code.clone()));
    }
    if !tag.is_empty {
        received.iter().for_each(|pattern| component.template.copy_between("(", pattern.clone(), ") => {\n"));
        component.open(name, "};\n".repeat(received.len()));
    }
}

/// Translates what stands between braces: an expression, or a part of a block such as `#each`.
fn expression(component: &mut Component, code: Range<usize>) {
    let (source, code) = (component.source, trimmed(component.source, code));
    let Some(mark @ ('#' | ':' | '/' | '@')) = source[code.clone()].chars().next() else {
        return component.add_expression(code);
    };
    let word = word_at(source, code.start + 1);
    let (keyword, rest) = (&source[word.clone()], word.end..code.end);
    match (mark, keyword) {
        (_, "") => component.add_expression(code),
        ('/', "snippet") => {
            // The function ends where its closing tag does.
            component.template.respell(code.start..(code.end + 1).min(source.len()), ";");
            component.close("#snippet");
        }
        ('/', _) => component.close(block_name(keyword)),
        ('#', "snippet") => {
            component.template.respell(word, "function");
            component.template.copy_between("", rest, " {\n");
            component.open("#snippet", "}\n".into());
        }
        ('#', "each") => each(component, rest),
        ('#', "await") => {
            let branch = ["then", "catch"].iter().find_map(|word| keywords(source, rest.clone(), word).next());
            let promise = rest.start..branch.as_ref().map_or(rest.end, |word| word.start);
            component.template.copy_between("{ const $promise = (", promise, "\n);\n{\n");
            component.open("#await", "}}\n".into());
            branch.inspect(|word| settled(component, &source[(*word).clone()], word.end..rest.end));
        }
        ('#', _) => {
            component.template.copy_between("if (", rest, "\n) {\n");
            component.open(block_name(keyword), "}\n".into());
        }
        (':', "then" | "catch") => {
            component.template.glue("} {\n");
            settled(component, keyword, rest);
        }
        (':', _) => {
            component.template.glue("} {\n");
            let word = word_at(source, after_blanks(source, rest.start));
            if &source[word.clone()] == "if" {
                component.add_expression(word.end..rest.end);
            }
        }
        ('@', "const") => component.template.copy_between("const ", rest, "\n;\n"),
        _ => component.add_expression(rest),
    }
}

/// What a block is known by among the open elements.
fn block_name(keyword: &str) -> &'static str {
    ["#each", "#await", "#key"].into_iter().find(|name| name[1..] == *keyword).unwrap_or("#if")
}

/// Translates `items as item, index (key)`.
fn each(component: &mut Component, header: Range<usize>) {
    let source = component.source;
    let first = |mark: u8, range: Range<usize>| outermost(source, range).find(|&at| source.as_bytes()[at] == mark);
    let (sequence_end, names) = match keywords(source, header.clone(), "as").last() {
        Some(word) => (word.start, word.end..header.end),
        None => first(b',', header.clone()).map_or((header.end, header.end..header.end), |at| (at, at..header.end)),
    };
    let key = first(b'(', names.clone()).unwrap_or(names.end);
    component.start_loop(names.start..key, header.start..sequence_end);
    component.add_expression(key..names.end);
    component.open("#each", "}\n".into());
}

/// Declares what the `then` or `catch` of an `#await` receives.
fn settled(component: &mut Component, keyword: &str, pattern: Range<usize>) {
    if !component.source[pattern.clone()].trim().is_empty() {
        let value = if keyword == "then" { " = await $promise;\n" } else { " = $error;\n" };
        component.template.copy_between("const ", pattern, value);
    }
}

/// `$cart` is a use of the store `cart`. Its value is what the store holds, which is not known.
fn read_subscriptions(uses: &mut Uses) {
    for expr in 0..uses.exprs.len() {
        let Expr::Name { name, scope, at, usage } = uses.exprs[expr] else { continue };
        let written = uses.names.get(name);
        let is_subscription = |store: &&str| {
            usage != Usage::Implied && uses.bindings_of(written).is_empty() && !uses.bindings_of(store).is_empty()
        };
        // `let state = $state(0)` calls a rune.
        let is_rune = usage == Usage::Call && ["$state", "$derived", "$props", "$effect"].contains(&written);
        let store = written.strip_prefix('$').filter(is_subscription).and_then(|store| uses.names.find(store));
        if let Some(name) = store.filter(|_| !is_rune) {
            uses.exprs[expr] = Expr::Unknown;
            uses.exprs.push(Expr::Name { name, scope, at: at + 1, usage: Usage::Value });
        }
    }
}

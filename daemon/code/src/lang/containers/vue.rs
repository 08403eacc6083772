//! Vue's single-file components.

mod instance;
mod names;

use std::ops::Range;

use super::brackets::{keywords, trimmed};
use super::component::{Component, JAVASCRIPT, TYPESCRIPT, camel_case, pascal_case};
use super::files;
use super::markup::{Attribute, Braces, Markup, Tag, Token};
use crate::lang::Language;
use crate::lang::javascript::registry;
use crate::model::{FileFacts, RelPath, Text};
use crate::resolve::Semantics;
use crate::syntax::lower::Addition;
use crate::syntax::regions::Container;

pub(super) const VUE: Language = Language {
    semantics: &Semantics { unbound: names::unbound, ..*TYPESCRIPT.semantics },
    ..super::component("vue", files(&["vue"], |_| "vue"), &Container { reads_path: true, ..Container::new(read) })
};

/// Tags in lower case and without a hyphen that mean no component, whatever the script imports.
const ELEMENTS: &str = "a abbr address animate area article aside audio b base bdi bdo blockquote body br button canvas \
    caption circle cite clipPath code col colgroup component data datalist dd defs del desc details dfn dialog div dl dt \
    ellipse em embed fieldset figcaption figure filter footer foreignObject form g h1 h2 h3 h4 h5 h6 head header hgroup hr \
    html i iframe image img input ins kbd label legend li line linearGradient link main map mark marker mask math menu \
    meta meter nav noscript object ol optgroup option output p path pattern picture polygon polyline pre progress q \
    radialGradient rect rp rt ruby s samp script search section select set slot small source span stop strong style sub \
    summary sup svg switch symbol table tbody td template text textarea tfoot th thead time title tr track tspan u ul \
    use var video view wbr";

fn read(text: &Text, path: &RelPath, addition: &dyn Addition) -> FileFacts {
    let source = text.as_str();
    let (mut component, mut template) = (Component::new(source, JAVASCRIPT), Vec::new());
    let (mut markup, mut has_setup) = (Markup::new(source, 0, Braces::Double), false);
    while let Some(token) = markup.next() {
        match token {
            Token::Open(tag) if tag.is("script", source) => {
                has_setup |= tag.value_of("setup", source).is_some();
                component.add_script(&tag, markup.raw_text(&tag));
            }
            Token::Open(tag) if is_html_template(&tag, source) => read_template(&mut markup, source, &mut template),
            Token::Open(tag) => _ = markup.raw_text(&tag),
            Token::Comment(comment) => component.template.mark_comment(comment),
            Token::Close(_) | Token::Expression(_) => {}
        }
    }
    markup.unclosed.inspect(|&at| component.template.mark_error(at));
    // Only now are the names of the scripts known, which may stand after the template.
    for token in template {
        match token {
            Token::Open(tag) => element(&mut component, &tag),
            Token::Close(name) => component.close_tag(name),
            Token::Comment(comment) => component.template.mark_comment(comment),
            Token::Expression(code) => component.add_expression(code),
        }
    }
    let mut facts = component.facts(text, path, registry::name_by_path(path).as_deref(), addition);
    instance::complete(&mut facts.uses, source, has_setup);
    facts
}

fn is_html_template(tag: &Tag, source: &str) -> bool {
    tag.is("template", source) && !tag.is_empty && tag.value_of("lang", source).is_none_or(|it| &source[it] == "html")
}

/// Reads up to the end of the `<template>` that was just opened.
fn read_template(markup: &mut Markup, source: &str, tokens: &mut Vec<Token>) {
    let mut depth = 1;
    while depth > 0
        && let Some(token) = markup.next()
    {
        match &token {
            Token::Open(tag) if tag.value_of("v-pre", source).is_some() => {
                markup.raw_text(tag);
                depth += usize::from(tag.is("template", source) && !tag.is_empty);
                continue;
            }
            Token::Open(tag) => depth += usize::from(tag.is("template", source) && !tag.is_empty),
            Token::Close(name) => depth -= usize::from(&source[name.clone()] == "template"),
            _ => {}
        }
        tokens.push(token);
    }
}

fn element(component: &mut Component, tag: &Tag) {
    let (source, mut ending) = (component.source, String::new());
    if let Some(header) = tag.value_of("v-for", source) {
        ending += start_loop(component, header);
    }
    use_component(component, tag.name.clone());
    let is_slot = |attribute: &&Attribute| {
        let name = &source[attribute.name.clone()];
        name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope"
    };
    tag.attributes.iter().for_each(|it| attribute(component, it, is_slot(&it)));
    // What a slot receives is there for the children, and not for the element's own attributes.
    if let Some(parameters) = tag.attributes.iter().find(is_slot).and_then(|slot| slot.value.clone()) {
        component.template.copy_between("(", parameters, ") => {\n");
        ending.insert_str(0, "};\n");
    }
    if tag.is_empty { component.template.glue(&ending) } else { component.open(&source[tag.name.clone()], ending) }
}

/// Translates `(item, index) in items`, and gives what ends the loop.
fn start_loop(component: &mut Component, header: Range<usize>) -> &'static str {
    let source = component.source;
    let Some(word) = ["in", "of"].iter().find_map(|word| keywords(source, header.clone(), word).next()) else {
        component.template.mark_error(header.start);
        return "";
    };
    let mut names = trimmed(source, header.start..word.start);
    if source[names.clone()].starts_with('(') && source[names.clone()].ends_with(')') {
        names = names.start + 1..names.end - 1;
    }
    component.start_loop(names, word.end..header.end);
    "}\n"
}

fn use_component(component: &mut Component, mut written: Range<usize>) {
    let tag = &component.source[written.clone()];
    if tag.starts_with(char::is_lowercase) && !tag.contains(['-', '.']) && ELEMENTS.split(' ').any(|it| it == tag) {
        return;
    }
    if tag.contains('.') || component.script_has(tag) && !tag.starts_with(char::is_lowercase) {
        return component.add_call(written, tag);
    }
    let (mut name, camel) = (pascal_case(tag), camel_case(tag));
    if !component.script_has(&name) && tag.contains('-') && component.script_has(&camel) {
        name = camel;
    } else if !component.script_has(&name)
        && let Some(rest) =
            tag.strip_prefix("Lazy").filter(|it| it.starts_with(char::is_uppercase)).or(tag.strip_prefix("lazy-"))
    {
        // Nuxt offers each component a second time, to be loaded on demand.
        (name, written.start) = (pascal_case(rest), written.end - rest.len());
    }
    component.add_call(written, &name);
}

fn attribute(component: &mut Component, Attribute { name, value, .. }: &Attribute, is_slot: bool) {
    let (source, written) = (component.source, &component.source[name.clone()]);
    if written == "ref"
        && let Some(variable) = value.clone().filter(|it| component.script_has(&source[it.clone()]))
    {
        return component.add_name(variable.clone(), &source[variable]);
    }
    if !written.starts_with([':', '@', '#', '.']) && !written.starts_with("v-") || written == "v-for" {
        return;
    }
    if let Some((open, close)) = written.find('[').zip(written.rfind(']')).filter(|(open, close)| open < close) {
        component.add_expression(name.start + open + 1..name.start + close);
    }
    let directive = written.split([':', '.']).next().unwrap_or_default();
    if directive.starts_with("v-") && component.script_has(&camel_case(directive)) {
        component.add_call(name.start..name.start + directive.len(), &camel_case(directive));
    }
    match value.clone() {
        _ if is_slot => {}
        Some(code) => {
            let is_handler = written.starts_with('@') || written.starts_with("v-on:");
            component.template.glue(if is_handler { "($event) => {" } else { "[" });
            component.copy_value(code);
            component.template.glue(if is_handler { "\n};\n" } else { "\n];\n" });
        }
        // `:max-count` stands for `:max-count="maxCount"`.
        None if let Some(argument) = written.strip_prefix(':').or(written.strip_prefix("v-bind:")) => {
            let (start, prop) = (name.end - argument.len(), argument.split('.').next().unwrap_or_default());
            component.add_name(start..start + prop.len(), &camel_case(prop));
        }
        None => {}
    }
}

//! What Vue, Svelte and Astro share: scripts, a template that sees their names, and a symbol for the whole file.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::brackets::{outermost, trimmed};
use super::host;
use super::markup::Tag;
pub(super) use crate::lang::javascript::registry::pascal_case;
use crate::lang::{Language, javascript};
use crate::model::uses::{Binding, BindingKind, DEFAULT_EXPORT, Expr, FILE_SCOPE, UNKNOWN, Usage, Uses};
use crate::model::{FileFacts, Parse, RelPath, SymbolKind, Text};
use crate::resolve::paths::last_part;
use crate::syntax::lower::Addition;
use crate::syntax::regions::{MarkupSymbol, Program, add_names};
use crate::syntax::signature::is_word;

pub(super) const JAVASCRIPT: &Language = host(javascript::LANGUAGES, "javascript");
pub(super) const TYPESCRIPT: &Language = host(javascript::LANGUAGES, "typescript");
const TSX: &Language = host(javascript::LANGUAGES, "tsx");

/// The parameter of the function that a template becomes, by which its scope is known.
pub(super) const TEMPLATE_MARK: &str = "$template";
/// A closing tag is matched with one of this many open ones. The rest may be `<li>`s that are never closed.
const MAX_UNCLOSED: usize = 64;
const ENTITIES: [(&str, &str); 6] =
    [("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&#39;", "'")];

pub(super) struct Component<'a> {
    pub source: &'a str,
    pub template: Program<'a>,
    scripts: Program<'a>,
    pub language: &'static Language,
    script_words: FxHashSet<&'a str>,
    /// The open elements and blocks, each with the glue that ends the scopes which it began.
    open: Vec<(&'a str, String)>,
}

impl<'a> Component<'a> {
    pub fn new(source: &'a str, language: &'static Language) -> Component<'a> {
        let (template, scripts, script_words) = (Program::new(source), Program::new(source), FxHashSet::default());
        Component { source, template, scripts, language, script_words, open: Vec::new() }
    }

    pub fn add_code(&mut self, code: Range<usize>) {
        self.script_words.extend(self.source[code.clone()].split(|letter| !is_word(letter) && letter != '$'));
        self.scripts.mark_script(code.clone());
        self.scripts.copy_between("", code, "\n;\n");
    }

    /// Adds a `<script>` element, unless it holds data or a language that is no JavaScript.
    pub fn add_script(&mut self, tag: &Tag, content: Range<usize>) {
        let value = |name| tag.value_of(name, self.source).map_or("", |value| &self.source[value]);
        let kind = [value("lang"), value("type")].into_iter().find(|it| !it.is_empty()).unwrap_or("js");
        self.language = match last_part(&kind.to_ascii_lowercase()) {
            "tsx" => TSX,
            "ts" | "typescript" if self.language == JAVASCRIPT => TYPESCRIPT,
            "ts" | "typescript" | "js" | "jsx" | "javascript" | "ecmascript" | "module" | "babel" => self.language,
            _ => return,
        };
        let is_local =
            |path: &str| !path.is_empty() && !path.contains(['{', ':', '"', '\\', '\n']) && !path.starts_with("//");
        if let Some(path) = tag.value_of("src", self.source).filter(|path| is_local(&self.source[path.clone()])) {
            let file = self.source[path.clone()].split(['?', '#']).next().unwrap_or_default();
            // An address is relative unless it says otherwise, and a page's own folder is mostly the site's root.
            let prefix = if file.starts_with(['.', '@', '~']) {
                ""
            } else if file.starts_with('/') {
                "."
            } else {
                "./"
            };
            self.scripts.glue("import \"");
            self.scripts.respell(path, &format!("{prefix}{file}"));
            self.scripts.glue("\";\n");
        }
        self.add_code(content);
    }

    pub fn script_has(&self, name: &str) -> bool {
        self.script_words.contains(name)
    }

    pub fn add_expression(&mut self, code: Range<usize>) {
        // In a list, it may also be empty, a comment or a spread.
        self.template.copy_between("[", code, "\n];\n");
    }

    /// Copies code from the value of an attribute, in which HTML may have escaped some marks.
    pub fn copy_value(&mut self, value: Range<usize>) {
        let mut copied = value.start;
        for (at, _) in self.source[value.clone()].match_indices('&') {
            let (at, rest) = (value.start + at, &self.source[value.start + at..value.end]);
            if let Some((entity, mark)) = ENTITIES.iter().find(|(entity, _)| rest.starts_with(entity)) {
                self.template.copy(copied..at);
                copied = at + entity.len();
                self.template.respell(at..copied, mark);
            }
        }
        self.template.copy(copied..value.end);
    }

    /// Adds a use of the component or function that the markup spells at `written`.
    pub fn add_call(&mut self, written: Range<usize>, name: &str) {
        if name.split('.').all(is_identifier) {
            self.template.respell(written, name);
            self.template.glue("();\n");
        }
    }

    /// Adds a use of the variable that the markup spells at `written`.
    pub fn add_name(&mut self, written: Range<usize>, name: &str) {
        if is_identifier(name) {
            self.template.glue("[");
            self.template.respell(written, name);
            self.template.glue("];\n");
        }
    }

    /// Begins a loop, which `}` ends. The first of the `names` is for an element, and any others for its key.
    pub fn start_loop(&mut self, names: Range<usize>, sequence: Range<usize>) {
        let comma = outermost(self.source, names.clone()).find(|&at| self.source.as_bytes()[at] == b',');
        let element = trimmed(self.source, names.start..comma.unwrap_or(names.end));
        self.template.copy_between(if element.is_empty() { "for (const _" } else { "for (const " }, element, " of ");
        self.copy_value(sequence);
        self.template.glue("\n) {\n");
        comma.inspect(|&comma| self.template.copy_between("const [", comma + 1..names.end, "] = $keys;\n"));
    }

    pub fn open(&mut self, name: &'a str, ending: String) {
        self.open.push((name, ending));
    }

    /// Ends the innermost element or block of this name, and any that were left open inside it.
    pub fn close(&mut self, name: &str) {
        if let Some(inside) = self.open.iter().rev().take(MAX_UNCLOSED).position(|(open, _)| *open == name) {
            self.close_from(self.open.len() - inside - 1);
        }
    }

    /// The same for a closing tag, whose name is no further use of a component.
    pub fn close_tag(&mut self, name: Range<usize>) {
        self.close(&self.source[name.clone()]);
        self.template.mark_comment(name);
    }

    fn close_from(&mut self, depth: usize) {
        self.open.drain(depth..).rev().for_each(|(_, ending)| self.template.glue(&ending));
    }

    /// The facts of a page, which is no component.
    pub fn page_facts(mut self, text: &Text, addition: &dyn Addition) -> FileFacts {
        self.close_from(0);
        self.scripts.glue(&format!("({TEMPLATE_MARK}) => {{\n"));
        self.scripts.append(self.template);
        self.scripts.glue("};\n");
        self.scripts.facts(&self.language.syntax, text, addition)
    }

    /// The component is the default export, and is also offered under `other_name`.
    pub fn facts(
        mut self,
        text: &Text,
        path: &RelPath,
        other_name: Option<&str>,
        addition: &dyn Addition,
    ) -> FileFacts {
        if self.source.trim().is_empty() {
            return self.page_facts(text, addition);
        }
        self.scripts.declare(MarkupSymbol::of_file(SymbolKind::Component, &name_of(path), self.source));
        let mut facts = self.page_facts(text, addition);
        if facts.parse == Parse::GaveUp {
            return facts;
        }
        bind_destructured(&mut facts);
        let (uses, names) = (&mut facts.uses, Vec::from_iter(other_name.into_iter().chain([DEFAULT_EXPORT])));
        add_names(uses, names.iter().copied());
        for name in names.iter().filter_map(|name| uses.names.find(name)) {
            let own = uses.bindings.extract_if(.., |it| (it.name, it.scope) == (name, FILE_SCOPE)).last();
            let (kind, value) = (BindingKind::Class, own.map_or(UNKNOWN, |export| export.value));
            uses.bindings.push(Binding { name, scope: FILE_SCOPE, at: 0, kind, value, from: 0, symbol: Some(0) });
        }
        uses.bindings.sort_by_key(|binding| (binding.name, binding.scope, binding.at));
        let other_name = other_name.filter(|&other| other != facts.symbols[0].name);
        uses.other_names.extend(other_name.and_then(|name| Some((uses.names.find(name)?, 0))));
        facts
    }
}

/// Makes a use of `total` after `const { total } = props` one of that variable, besides one of the member.
fn bind_destructured(facts: &mut FileFacts) {
    let variables = (0..).zip(&facts.symbols).filter(|(_, it)| it.parent == Some(0) && it.kind.is_value());
    let variables = FxHashMap::from_iter(variables.map(|(index, it)| (it.name_span.start, index)));
    let Uses { bindings, exprs, .. } = &mut facts.uses;
    for alias in bindings.iter_mut().filter(|binding| binding.kind == BindingKind::Alias) {
        if let Expr::Member { usage: Usage::Value, .. } = exprs[alias.value as usize] {
            alias.symbol = variables.get(&alias.at).copied();
        }
    }
}

/// `const { total }` of `const { total, title = "" }`.
pub(super) fn own_header(header: &str, name: &str) -> Option<String> {
    let (keyword, pattern) =
        header.split_once(' ').filter(|(keyword, _)| matches!(*keyword, "const" | "let" | "var"))?;
    (pattern.starts_with('{') && pattern.contains(',')).then(|| format!("{keyword} {{ {name} }}"))
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(|letter| is_word(letter) || letter == '$') && name.starts_with(|first: char| !first.is_numeric())
}

/// `CartItem` for `cart-item.vue`, `CartItem.client.vue` and `cart-item/index.vue`.
fn name_of(path: &RelPath) -> String {
    let stem = path.stem().rsplit_once('.').filter(|(first, _)| !first.ends_with('.')).map_or(path.stem(), |it| it.0);
    let is_folder = stem.eq_ignore_ascii_case("index") && !path.folder().is_empty();
    let name = pascal_case(if is_folder { last_part(path.folder()) } else { stem });
    if name.is_empty() { "Component".into() } else { name }
}

pub(super) fn camel_case(written: &str) -> String {
    let (first, rest) = written.split_once('-').unwrap_or((written, ""));
    first.to_owned() + &pascal_case(rest)
}

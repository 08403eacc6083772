//! What ctxd knows of a language, and which language a file is in. The rows themselves are in `table.rs`.

use std::fmt;
use std::sync::OnceLock;

use tree_sitter::Tree;

use super::fragments::Fragments;
use super::parse::BoundedParser;
use super::rules::Rules;
use super::table::{LANGUAGES, ROWS};
use super::traits::Visibility;
use crate::model::{RelPath, Text};

#[derive(Clone, Copy)]
pub struct Language {
    pub name: &'static str,
    /// Shared by the rows whose files can refer to each other.
    pub family: &'static str,
    /// Other names that a filter may use for this row.
    pub(super) aliases: &'static [&'static str],
    pub(super) extensions: &'static [&'static str],
    /// Whole file names, and the programs that a `#!` line may name.
    pub(super) names: &'static [&'static str],
    /// None for Markdown, which has a parser of its own.
    pub(super) grammar: Option<fn() -> tree_sitter::Language>,
    /// The text of the query that finds symbols.
    pub(super) query: &'static str,
    /// Parses, after hiding whatever is known to mislead the grammar.
    pub(super) parse: fn(&mut BoundedParser, &str) -> Option<Tree>,
    pub(super) line_comment: &'static str,
    /// The characters that open and close a string.
    pub(super) quotes: &'static str,
    /// Whether it has `#if`, and the grammar does not nest what stands under one.
    pub(super) has_flat_directives: bool,
    pub(super) visibility: Visibility,
    pub fragments: Fragments,
    /// The names that mean a constructor, besides that of the class itself.
    pub(super) constructors: &'static [&'static str],
    /// Attributes, annotations and decorators that mark a test.
    pub(super) test_attributes: &'static [&'static str],
    /// What test files are called without their extension, with `*` at one end.
    pub(super) test_files: &'static [&'static str],
}

static COMPILED: [OnceLock<Rules>; ROWS] = [const { OnceLock::new() }; ROWS];

impl Language {
    pub fn all() -> &'static [Language] {
        &LANGUAGES
    }

    /// The row with exactly this name.
    pub fn named(name: &str) -> Option<&'static Language> {
        LANGUAGES.iter().find(|language| language.name == name)
    }

    /// Goes by the extension in any case, then by the file's name, then by its `#!` line.
    pub fn detect(path: &RelPath, text: &Text) -> Option<&'static Language> {
        let called = |name| LANGUAGES.iter().find(|language| language.names.contains(&name));
        if matches!(path.extension(), Some("C" | "H")) {
            return Language::named("cpp");
        }
        match path.extension().map(str::to_ascii_lowercase).as_deref() {
            Some("h") if super::c::is_cpp(text.as_str()) => Language::named("cpp"),
            // Qt keeps its translations, which are XML, under this extension.
            Some("ts") if text.as_str().starts_with("<?xml") => None,
            Some(extension) => LANGUAGES.iter().find(|language| language.extensions.contains(&extension)),
            None => interpreter(text.line(1)).and_then(called).or_else(|| {
                // A file that is merely called `node` or `bash` is not written in that language.
                called(path.file_name()).filter(|_| !path.file_name().starts_with(char::is_lowercase))
            }),
        }
    }

    /// Whether a user who asks for the language `filter` means this row too.
    pub fn matches_filter(&self, filter: &str) -> bool {
        self.name.eq_ignore_ascii_case(filter) || self.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(filter))
    }

    pub fn grammar(&self) -> Option<tree_sitter::Language> {
        self.grammar.map(|load| load())
    }

    /// Compiles the query now, so that the first file to need it does not wait.
    pub fn warm_up(&self) {
        self.rules();
    }

    pub(super) fn rules(&self) -> Option<&'static Rules> {
        let grammar = self.grammar()?;
        let row = LANGUAGES.iter().position(|row| row == self)?;
        Some(COMPILED[row].get_or_init(|| {
            Rules::compile(grammar, self.query).unwrap_or_else(|error| panic!("the query for {self:?}: {error}"))
        }))
    }
}

/// The program of a `#!` line, without its folder and version.
fn interpreter(first_line: &str) -> Option<&str> {
    let programs = first_line.strip_prefix("#!")?.split_whitespace().filter_map(|word| word.rsplit('/').next());
    let program = programs.into_iter().find(|&word| word != "env" && !word.starts_with('-'))?;
    Some(program.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.'))
}

impl PartialEq for Language {
    fn eq(&self, other: &Language) -> bool {
        self.name == other.name
    }
}

impl Eq for Language {}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(path: &str, text: &str, expected: Option<&str>) {
        let language = Language::detect(&RelPath::parse(path).unwrap(), &Text::new(text));
        assert_eq!(language.map(|language| language.name), expected, "{path}");
    }

    #[test]
    fn a_file_is_known_by_its_name_or_first_line() {
        check("src/a.d.ts", "", Some("typescript"));
        check("i18n/de.ts", "<?xml version='1.0'?>", None);
        check("SETUP.PY", "", Some("python"));
        check("cart.C", "", Some("cpp"));
        check("Rakefile", "", Some("ruby"));
        check("bin/run", "#!/usr/bin/env -S python3.11 -u\r\n", Some("python"));
        check("bin/run", "#!/bin/sh -e\n", Some("bash"));
        check("completions/node", "complete -c node", None);
    }

    #[test]
    fn a_header_is_c_unless_it_uses_cpp() {
        check("a.h", "/*\n class of errors\n*/\nstruct class *find(void);\nextern \"C\" {}", Some("c"));
        check("a.h", "namespace app {\n}", Some("cpp"));
        check("a.h", "class API Cart final : public Base {\n};", Some("cpp"));
        check("a.h", "#include <vector>\n", Some("cpp"));
    }

    #[test]
    fn every_query_compiles() {
        for language in Language::all() {
            assert_eq!(language.rules().is_some(), language.name != "markdown");
        }
    }
}

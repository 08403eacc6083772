//! Laravel's Blade templates.

use std::ops::Range;

use super::brackets::{closing, find, first_string, outermost, run_end, word_at};
use super::views::{import_views, view_at};
use super::{files, host, loaded};
use crate::lang::{FileKinds, Language, php};
use crate::model::{FileFacts, RelPath, SymbolKind, Text, Words};
use crate::resolve::{Files, Module, Modules, Semantics, SourceFile};
use crate::syntax::regions::{Container, MarkupSymbol, Program};
use crate::syntax::signature::is_word;

const PHP: &Language = host(php::LANGUAGES, "php");
const ENDING: &str = ".blade.php";
/// Rules of CSS, which look like directives.
const STYLE_RULES: Words = &["media", "supports", "container", "import", "layer", "scope"];
const INCLUDES: Words = &["extends", "include", "includeIf", "component", "each"];

pub(super) const BLADE: Language = Language {
    semantics: &Semantics { modules: Modules { locate, ..PHP.semantics.modules }, ..*PHP.semantics },
    ..loaded(
        "blade",
        FileKinds {
            aliases: &["php"],
            claims: Some(|path, _| path.as_str().ends_with(ENDING).then_some(true)),
            can_be_minified: false,
            ..files(&[], |_| "blade")
        },
        &Container { may_hide_scripts: true, called: Some(called), ..Container::new(read) },
        PHP,
    )
};

struct Translator<'a> {
    source: &'a str,
    program: Program<'a>,
    /// Whether the last tag that began is that of a component.
    is_in_component: bool,
    open_loops: usize,
    open_sections: Vec<usize>,
    /// The names of the views that it includes or extends.
    views: Vec<Range<usize>>,
}

fn read(text: &Text, _: &RelPath) -> FileFacts {
    let source = text.as_str();
    let (program, open_sections, views) = (Program::new(source), Vec::new(), Vec::new());
    let mut translator = Translator { source, program, is_in_component: false, open_loops: 0, open_sections, views };
    translator.program.glue("<?php\n");
    let mut at = 0;
    while let Some(found) = source[at..].find(['{', '@', '<', ':']) {
        at = translator.translate(at + found);
    }
    let Translator { mut program, open_loops, views, .. } = translator;
    program.glue(&"}\n".repeat(open_loops));
    import_views(program.facts(&PHP.syntax, text), source, &views)
}

impl Translator<'_> {
    /// Translates whatever starts at an offset, and gives its end.
    fn translate(&mut self, at: usize) -> usize {
        let (source, rest) = (self.source, &self.source[at..]);
        if rest.starts_with("{{--") {
            let end = self.end_of(at, 4, "--}}");
            self.program.mark_comment(at..end);
            end
        } else if let Some((open, close)) =
            [("{{", "}}"), ("{!!", "!!}"), ("<?=", "?>")].iter().find(|it| rest.starts_with(it.0))
        {
            let end = self.end_of(at, open.len(), close);
            let code = source[at + open.len()..end].trim_end().trim_end_matches(';');
            self.program.copy_between("__blade(", at + open.len()..at + open.len() + code.len(), "\n);\n");
            end
        } else if rest.starts_with("<?php") {
            self.statements(at, "<?php".len(), "?>")
        } else if rest.starts_with("@{{") || rest.starts_with("@@") || rest.starts_with("@{!!") {
            at + 2
        } else if rest.starts_with('@') && !source[..at].ends_with(is_word) {
            self.directive(at)
        } else if rest.starts_with(':') && source[..at].ends_with(char::is_whitespace) {
            self.bound_attribute(at)
        } else {
            if let Some(tag) = rest.strip_prefix('<') {
                self.is_in_component = tag.starts_with("x-") || tag.starts_with("livewire:");
            }
            at + 1
        }
    }

    /// Where `mark` stands that ends what starts at `at` with `skipped` bytes.
    fn end_of(&mut self, at: usize, skipped: usize, mark: &str) -> usize {
        find(self.source, at + skipped, mark).unwrap_or_else(|| {
            // PHP's own tag need not be closed.
            if mark != "?>" {
                self.program.mark_error(at);
            }
            self.source.len()
        })
    }

    fn statements(&mut self, at: usize, skipped: usize, mark: &str) -> usize {
        let end = self.end_of(at, skipped, mark);
        self.program.copy_between("", at + skipped..end, "\n;\n");
        end
    }

    /// Translates the `:book="$book"` of a component. Alpine has such attributes too, and they hold JavaScript.
    fn bound_attribute(&mut self, at: usize) -> usize {
        let name_end = run_end(self.source, at + 1, |letter| is_word(letter) || letter == '-');
        if !self.source[name_end..].starts_with("=\"") || !self.is_in_component {
            return at + 1;
        }
        let end = self.end_of(name_end, 2, "\"");
        self.program.copy_between("__blade(", name_end + 2..end, "\n);\n");
        end
    }

    fn directive(&mut self, at: usize) -> usize {
        let (source, word) = (self.source, word_at(self.source, at + 1));
        let (name, open) = (&source[word.clone()], run_end(source, word.end, |letter| letter == ' ' || letter == '\t'));
        let has_arguments = source[open..].starts_with('(') && !name.is_empty() && !STYLE_RULES.contains(&name);
        match name {
            "verbatim" => return self.end_of(at, word.len() + 1, "@endverbatim"),
            "php" if !has_arguments => return self.statements(at, word.len() + 1, "@endphp"),
            "endforeach" | "endfor" | "empty" if self.open_loops > 0 && !has_arguments => {
                self.open_loops -= 1;
                self.program.glue("}\n");
            }
            "endsection" | "stop" | "show" | "append" | "overwrite" if let Some(section) = self.open_sections.pop() => {
                self.program.extend(section, word.end);
            }
            _ if has_arguments => {
                let close = closing(source, open);
                if close == source.len() {
                    self.program.mark_error(at);
                    return close;
                }
                self.call(name, at..close + 1, open + 1..close);
                return close;
            }
            _ => {}
        }
        word.end
    }

    fn call(&mut self, name: &str, whole: Range<usize>, arguments: Range<usize>) {
        let source = self.source;
        let first = first_string(source, arguments.clone()).filter(|it| !it.is_empty());
        let comma = outermost(source, arguments.clone()).find(|&at| source.as_bytes()[at] == b',');
        let second = comma.and_then(|comma| first_string(source, comma + 1..arguments.end));
        match (name, first, second) {
            ("foreach" | "forelse" | "for", ..) => {
                self.program.copy_between(if name == "for" { "for (" } else { "foreach (" }, arguments, "\n) {\n");
                self.open_loops += 1;
            }
            ("php", ..) => self.program.copy_between("", arguments, "\n;\n"),
            ("use", Some(class), alias) => {
                self.program.copy_between("use ", class, "");
                alias.into_iter().for_each(|alias| self.program.copy_between(" as ", alias, ""));
                self.program.glue(";\n");
            }
            ("inject", Some(variable), Some(class)) if source[class.clone()].contains('\\') => {
                self.program.glue(&format!("${} = new ", &source[variable]));
                self.program.copy_between("", class, ";\n");
            }
            (_, first, _) => {
                self.program.copy_between("__blade(", arguments, "\n);\n");
                let Some(first) = first else { return };
                if name == "section" {
                    let section =
                        self.program.declare(MarkupSymbol::opened_by(whole, SymbolKind::Block, first, source));
                    self.open_sections.extend(comma.is_none().then_some(section));
                } else if INCLUDES.contains(&name) && !source[first.clone()].ends_with('.') {
                    self.views.push(first);
                }
            }
        }
    }
}

/// Finds `views/books/show.blade.php` for `books.show`.
fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, at: u32) -> Module {
    match view_at(files, importer, &(specifier.replace('.', "/") + ENDING)) {
        Some(view) => Module::File(view),
        None => (PHP.semantics.modules.locate)(files, importer, specifier, at),
    }
}

/// The other way round.
fn called(path: &RelPath) -> String {
    let inner = path.as_str().rsplit_once("views/").map_or(path.file_name(), |(_, inner)| inner);
    inner.trim_end_matches(ENDING).replace('/', ".")
}

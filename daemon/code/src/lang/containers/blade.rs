//! Laravel's Blade templates.

use std::ops::Range;

use super::brackets::{closing, find, first_string, outermost, run_end, word_at};
use super::component::pascal_case;
use super::views::{import_views, template, view_at};
use super::{files, host, loaded};
use crate::lang::{FileKinds, Language, php};
use crate::model::{FileFacts, RelPath, SymbolKind, Text, Words};
use crate::resolve::paths::last_part;
use crate::resolve::{Files, Module, Modules, Semantics, SourceFile};
use crate::syntax::lower::Addition;
use crate::syntax::regions::{Container, MarkupSymbol, Program};
use crate::syntax::signature::is_word;

const PHP: &Language = host(php::LANGUAGES, "php");
const ENDING: &str = ".blade.php";
/// Rules of CSS, which look like directives.
const STYLE_RULES: Words = &["media", "supports", "container", "import", "layer", "scope"];
const INCLUDES: Words = &["extends", "include", "includeIf", "component", "each"];
const COMPONENT_TAG: &str = "<x-";
const LIVEWIRE_TAG: &str = "<livewire:";
/// Where Laravel and Livewire look for the class of a component.
const COMPONENT_NAMESPACES: Words = &[r"\App\View\Components"];
const LIVEWIRE_NAMESPACES: Words = &[r"\App\Livewire", r"\App\Http\Livewire"];
/// What no class of PHP can be called, although a component that is only a view can.
const RESERVED: &str = "abstract and array as bool break callable case catch class clone const continue declare default \
    die do echo else elseif empty enddeclare endfor endforeach endif endswitch endwhile eval exit extends false final \
    finally float fn for foreach function global goto if implements include instanceof insteadof int interface isset \
    iterable list match mixed namespace never new null object or parent print private protected public readonly require \
    return self static string switch throw trait true try unset use var void while xor yield";

pub(super) const BLADE: Language = Language {
    semantics: &Semantics { modules: Modules { locate, other_names, ..PHP.semantics.modules }, ..*PHP.semantics },
    ..loaded(
        "blade",
        FileKinds {
            aliases: &["php"],
            claims: Some(|path, _| path.as_str().ends_with(ENDING).then_some(true)),
            can_be_minified: false,
            ..files(&[], |_| "blade")
        },
        &Container { read, reads_path: true, may_hide_scripts: true, skips_code: false, called: Some(called) },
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
    /// The names of the views that it includes or extends, or shows as components.
    views: Vec<Range<usize>>,
}

fn read(text: &Text, path: &RelPath, addition: &dyn Addition) -> FileFacts {
    let source = text.as_str();
    let (program, open_sections, views) = (template(source, path), Vec::new(), Vec::new());
    let mut translator = Translator { source, program, is_in_component: false, open_loops: 0, open_sections, views };
    translator.program.glue("<?php\n");
    let mut at = 0;
    while let Some(found) = source[at..].find(['{', '@', '<', ':']) {
        at = translator.translate(at + found);
    }
    let Translator { mut program, open_loops, views, .. } = translator;
    program.glue(&"}\n".repeat(open_loops));
    import_views(program.facts(&PHP.syntax, text, addition), source, &views)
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
            if rest.starts_with('<') {
                self.tag(at);
            }
            at + 1
        }
    }

    fn tag(&mut self, at: usize) {
        let source = self.source;
        let opening = [COMPONENT_TAG, LIVEWIRE_TAG].into_iter().find(|it| source[at..].starts_with(it));
        self.is_in_component = opening.is_some();
        let Some(opening) = opening else { return };
        let start = at + opening.len();
        let name = start..run_end(source, start, |letter| is_word(letter) || matches!(letter, '-' | '.'));
        // `<x-slot:title>` is no component, and `<x-mail::button>` is one of a package.
        if name.is_empty() || source[name.end..].starts_with(':') {
            return;
        }
        if opening == COMPONENT_TAG {
            self.views.push(name.clone());
        }
        self.make_component(name, if opening == COMPONENT_TAG { COMPONENT_NAMESPACES } else { LIVEWIRE_NAMESPACES });
    }

    /// Makes `forms.date-field` a use of the class `Forms\DateField` below some namespaces.
    fn make_component(&mut self, name: Range<usize>, namespaces: Words) {
        let written = &self.source[name.clone()];
        let mut parts = Vec::from_iter(written.split('.').map(pascal_case));
        let is_path = parts.iter().all(|part| part.starts_with(char::is_alphabetic));
        let is_reserved = |class: &str| RESERVED.split(' ').any(|word| word.eq_ignore_ascii_case(class));
        let Some(class) = parts.pop().filter(|class| is_path && !is_reserved(class)) else { return };
        let start = name.start + written.rfind('.').map_or(0, |dot| dot + 1);
        for &namespace in namespaces {
            let namespace = parts.iter().fold(namespace.to_owned(), |outer, inner| format!("{outer}\\{inner}"));
            self.program.glue(&format!("new {namespace}\\"));
            self.program.respell(start..name.end, &class);
            self.program.glue("();\n");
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
        let end = arguments.end;
        let is_whole = |string: &Range<usize>| {
            let rest = source[string.end + 1..end].trim_start();
            (rest.is_empty() || rest.starts_with(',')) && !source[string.clone()].contains('$')
        };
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
            ("includeWhen" | "includeUnless", _, Some(view)) if is_whole(&view) => {
                self.program.copy_between("__blade(", arguments, "\n);\n");
                self.views.push(view);
            }
            // The name is computed, so no file is imported.
            (_, Some(first), _) if INCLUDES.contains(&name) && !is_whole(&first) => {
                self.program.copy_between("view(", arguments, "\n);\n");
            }
            (_, first, _) => {
                self.program.copy_between("__blade(", arguments, "\n);\n");
                let Some(first) = first else { return };
                if name == "section" {
                    let section =
                        self.program.declare(MarkupSymbol::opened_by(whole, SymbolKind::Block, first, source));
                    self.open_sections.extend(comma.is_none().then_some(section));
                } else if name == "livewire" {
                    self.make_component(first, LIVEWIRE_NAMESPACES);
                } else if INCLUDES.contains(&name) {
                    self.views.push(first);
                }
            }
        }
    }
}

/// Finds `views/books/show.blade.php` for `books.show`, and `views/components/card.blade.php` for `<x-card>`.
fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, at: u32) -> Module {
    let (path, text) = (specifier.replace('.', "/"), files.text(&importer.path));
    let before = text.as_ref().and_then(|text| text.as_str().get(..at as usize));
    if before.is_some_and(|before| before.ends_with(COMPONENT_TAG)) {
        let paths = [path.clone(), format!("{path}/index"), format!("{path}/{}", last_part(&path))];
        let view = paths.iter().find_map(|path| view_at(files, importer, &format!("components/{path}{ENDING}")));
        return view.map_or(Module::Unknown, Module::File);
    }
    match view_at(files, importer, &(path + ENDING)) {
        Some(view) => Module::File(view),
        None => (PHP.semantics.modules.locate)(files, importer, specifier, at),
    }
}

/// A component's `index.blade.php` goes by the name of its folder.
fn other_names(files: &dyn Files, file: &SourceFile) -> Vec<String> {
    let mut names = (PHP.semantics.modules.other_names)(files, file);
    if file.path.file_name().strip_suffix(ENDING) == Some("index") {
        names.push(last_part(file.path.folder()).to_owned());
    }
    names
}

/// `books.show` for `views/books/show.blade.php`.
fn called(path: &RelPath) -> String {
    let inner = path.as_str().rsplit_once("views/").map_or(path.file_name(), |(_, inner)| inner);
    inner.trim_end_matches(ENDING).replace('/', ".")
}

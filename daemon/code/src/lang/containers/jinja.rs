//! The templates of Jinja, Django and Twig, which share their tags.
//!
//! Their expressions are no Python or PHP, and their variables come from whatever renders them. So there is no program
//! to translate them into: their names are recorded as they are, and lead to the host's definitions of that name.

mod expressions;
mod names;

use std::ops::Range;

use self::expressions::Recorder;
use super::brackets::{after_blanks, find, trimmed, word_at};
use super::views::template;
use super::{files, host, html, rendered};
use crate::lang::{FileKinds, Language, php, python};
use crate::model::uses::UNKNOWN;
use crate::model::{FileFacts, RelPath, SymbolKind, Text};
use crate::syntax::lower::Addition;
use crate::syntax::lower::Walker;
use crate::syntax::regions::{Container, MarkupSymbol, Program, Translate};
use crate::syntax::signature::is_word;

const PYTHON: &Language = host(python::LANGUAGES, "python");
const PHP: &Language = host(php::LANGUAGES, "php");

pub(super) const JINJA: Language = Language {
    semantics: &names::semantics(PYTHON, &names::Rules(Dialect::Jinja)),
    ..rendered(
        "jinja",
        FileKinds {
            aliases: &["django"],
            claims: Some(claim),
            ..files(&["jinja", "jinja2", "j2", "djhtml"], |_| "jinja")
        },
        &container(|text, path, addition| read(text, path, Dialect::Jinja, addition)),
        PYTHON,
    )
};

pub(super) const TWIG: Language = Language {
    semantics: &names::semantics(PHP, &names::Rules(Dialect::Twig)),
    ..rendered(
        "twig",
        files(&["twig"], |_| "twig"),
        &container(|text, path, addition| read(text, path, Dialect::Twig, addition)),
        PHP,
    )
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Jinja,
    Twig,
}

/// The code of a tag.
enum Code<'a> {
    /// `{{ .. }}`
    Expression(Range<usize>),
    /// `{% .. %}`, cut after its first word.
    Statement { keyword: &'a str, at: usize, rest: Range<usize> },
}

const fn container(read: Translate) -> Container {
    Container { read, reads_path: true, may_hide_scripts: true, skips_code: false, called: Some(called) }
}

/// Its path below the folder of templates.
fn called(path: &RelPath) -> String {
    let inner = ["templates/", "views/"].iter().find_map(|root| Some(path.as_str().rsplit_once(root)?.1));
    inner.unwrap_or(path.file_name()).to_owned()
}

/// Takes a page that has tags. Other engines have `{{ .. }}` too, so that alone counts only in a folder of templates.
fn claim(path: &RelPath, text: &Text) -> Option<bool> {
    let is_page = path.extension().is_some_and(|own| html::EXTENSIONS.contains(&own));
    let is_among_templates = || path.folder().split('/').any(|folder| matches!(folder, "templates" | "jinja2"));
    let has = |open, close| text.as_str().contains(open) && text.as_str().contains(close);
    (is_page && (has("{%", "%}") || has("{{", "}}") && is_among_templates())).then_some(true)
}

fn read(text: &Text, path: &RelPath, dialect: Dialect, addition: &dyn Addition) -> FileFacts {
    let source = text.as_str();
    let (mut program, mut codes, mut open, mut at) = (template(source, path), Vec::new(), Vec::new(), 0);
    while let Some(tag) = next_tag(source, at, &mut program) {
        at = tag.end;
        let code = source[tag.start + 2..tag.end - 2].trim_start_matches(['-', '+', '~']);
        let start = tag.end - 2 - code.len();
        let code = trimmed(source, start..start + code.trim_end_matches(['-', '+', '~']).len());
        let word = word_at(source, code.start);
        let (keyword, rest) = (&source[word.clone()], word.end..code.end);
        match (source.as_bytes()[tag.start + 1], keyword) {
            (b'#', _) => program.mark_comment(tag),
            (b'{', _) => codes.push(Code::Expression(code)),
            (_, "comment" | "raw" | "verbatim") => {
                at = find(source, at, &format!("end{keyword}")).unwrap_or(source.len());
                if keyword == "comment" {
                    program.mark_comment(tag.start..at);
                }
            }
            (_, "endblock" | "endmacro" | "endpartialdef") => {
                open.pop().into_iter().for_each(|symbol| program.extend(symbol, tag.end));
                program.mark_comment(rest);
            }
            (_, "block" | "macro" | "partialdef") => {
                let start = after_blanks(source, rest.start).min(rest.end);
                let length = source[start..rest.end].find(|it| !is_word(it) && it != '-').unwrap_or(rest.end - start);
                let (name, kind) =
                    (start..start + length, if keyword == "macro" { SymbolKind::Macro } else { SymbolKind::Block });
                if name.is_empty() {
                    continue;
                }
                // Twig's `{% block title page.title %}` has its content in the tag.
                let has_end = kind == SymbolKind::Macro || dialect == Dialect::Jinja || name.end == rest.end;
                codes.push(Code::Statement { keyword, at: word.start, rest: name.end..rest.end });
                let symbol = program.declare(MarkupSymbol::opened_by(tag, kind, name, source));
                open.extend(has_end.then_some(symbol));
            }
            _ => codes.push(Code::Statement { keyword, at: word.start, rest }),
        }
    }
    let host = if dialect == Dialect::Twig { PHP } else { PYTHON };
    let facts = program.facts(&host.syntax, text, addition);
    let mut recorder = Recorder { source, dialect, walker: Walker::new(|_, _| UNKNOWN, &facts.symbols) };
    recorder.begin(&facts.symbols);
    codes.into_iter().for_each(|code| recorder.record(code));
    FileFacts { uses: recorder.walker.finish(), ..facts }
}

/// The first tag or comment from an offset on, with its marks.
fn next_tag(source: &str, mut at: usize, program: &mut Program) -> Option<Range<usize>> {
    loop {
        let start = find(source, at, "{")?;
        let mark = match source.as_bytes().get(start + 1)? {
            b'{' => "}}",
            b'%' => "%}",
            b'#' => "#}",
            _ => {
                at = start + 1;
                continue;
            }
        };
        let Some(end) = find(source, start + 2, mark) else {
            program.mark_error(start);
            return None;
        };
        let end = if mark == "}}" { end_past_braces(source, start + 2).unwrap_or(end) } else { end };
        return Some(start..end + 2);
    }
}

/// Where the `}}` stands that ends an expression such as `f({a: {b: 1}})`. None if it is not found before the next one.
fn end_past_braces(source: &str, start: usize) -> Option<usize> {
    let bytes = &source.as_bytes()[..find(source, start, "{{").unwrap_or(source.len())];
    let (mut depth, mut quote) = (0usize, None);
    (start..bytes.len()).find(|&at| {
        match (quote, bytes[at]) {
            (Some(open), byte) => quote = quote.filter(|_| byte != open || bytes[at - 1] == b'\\'),
            (None, byte @ (b'"' | b'\'')) => quote = Some(byte),
            (None, b'{') => depth += 1,
            (None, b'}') if depth > 0 => depth -= 1,
            (None, _) => return bytes[at..].starts_with(b"}}"),
        }
        false
    })
}

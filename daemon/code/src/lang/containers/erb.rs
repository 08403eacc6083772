//! Ruby's ERB templates. The code of all their tags is one program.

use std::sync::LazyLock;

use regex::Regex;

use super::brackets::find;
use super::views::{import_views, template, view_at};
use super::{files, host, rendered};
use crate::lang::{Language, ruby};
use crate::model::{FileFacts, RelPath, SymbolKind, Text};
use crate::resolve::paths::below;
use crate::resolve::{Files, Module, Modules, Semantics, SourceFile};
use crate::syntax::lower::Addition;
use crate::syntax::regions::{Container, MarkupSymbol};

const RUBY: &Language = host(ruby::LANGUAGES, "ruby");

pub(super) const ERB: Language = Language {
    semantics: &Semantics {
        modules: Modules { locate, other_names: |_, file| vec![called(&file.path)], ..RUBY.semantics.modules },
        ..*RUBY.semantics
    },
    ..rendered(
        "erb",
        files(&["erb", "rhtml"], |_| "erb"),
        &Container { read, reads_path: true, may_hide_scripts: true, skips_code: false, called: Some(called) },
        RUBY,
    )
};

fn read(text: &Text, path: &RelPath, addition: &dyn Addition) -> FileFacts {
    static CONTENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^\s*content_for[ (]*[:"'](\w+)["') ]*do\s*$"#).expect("a valid pattern"));
    static PARTIAL: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r#"\brender[\s(]+(?:(?:partial:|:partial\s*=>)\s*)?["']([\w/-]+)["']\s*(?:[,)]|if\b|unless\b|do\b|$)"#;
        Regex::new(pattern).expect("a valid pattern")
    });
    let (source, mut partials) = (text.as_str(), Vec::new());
    // For each open block of Ruby, the symbol that it is.
    let (mut program, mut open, mut at) = (template(source, path), Vec::new(), 0);
    while let Some(start) = find(source, at, "<%") {
        at = start + 2;
        if source[at..].starts_with('%') {
            continue;
        }
        let Some(end) = find(source, at, "%>") else {
            program.mark_error(start);
            break;
        };
        let code = source[at..end].trim_start_matches(['=', '-']);
        let (first, code) = (end - code.len(), code.strip_suffix('-').unwrap_or(code));
        at = end + 2;
        if code.starts_with('#') {
            program.mark_comment(start..at);
            continue;
        }
        program.copy_between("", first..first + code.len(), "\n");
        let named = PARTIAL.captures_iter(code).filter_map(|found| found.get(1));
        partials.extend(named.map(|name| first + name.start()..first + name.end()));
        if let Some(name) = CONTENT.captures(code).and_then(|found| found.get(1)) {
            let name = first + name.start()..first + name.end();
            open.push(Some(program.declare(MarkupSymbol::opened_by(start..at, SymbolKind::Block, name, source))));
        } else if !open.is_empty() {
            for line in code.lines().map(str::trim) {
                if let Some(Some(symbol)) = open.pop_if(|_| line == "end" || line.starts_with("end ")) {
                    program.extend(symbol, at);
                }
                open.extend(opens_block(line).then_some(None));
            }
        }
    }
    import_views(program.facts(&RUBY.syntax, text, addition), source, &partials)
}

/// Whether an `end` on a later line belongs to this one.
fn opens_block(line: &str) -> bool {
    let line = line.split(" #").next().unwrap_or(line).trim_end();
    let call = line.strip_suffix('|').and_then(|rest| rest.rsplit_once('|')).map_or(line, |(call, _)| call.trim_end());
    let first = line.split([' ', '(']).next().unwrap_or(line);
    call.ends_with(" do")
        || ["if", "unless", "case", "while", "until", "for", "begin"].contains(&first) && !line.ends_with("end")
}

/// `row` for `carts/_row.html.erb`.
fn called(path: &RelPath) -> String {
    path.file_name().split('.').next().unwrap_or_default().trim_start_matches('_').to_owned()
}

/// Finds the partial `views/carts/_row.html.erb` for `carts/row`, and for `row` in its own folder.
fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, _: u32) -> Module {
    let format = importer.path.file_name().split_once('.').map_or("", |(_, extensions)| extensions);
    let partial = [format, "html.erb", "erb"].iter().find_map(|format| match specifier.rsplit_once('/') {
        Some((folder, name)) => {
            view_at(files, importer, &format!("{}/_{name}.{format}", folder.trim_start_matches('/')))
        }
        None => files.file(&below(importer.path.folder(), &format!("_{specifier}.{format}"))),
    });
    partial.map_or(Module::Unknown, Module::File)
}

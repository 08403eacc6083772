//! Ruby's ERB templates. The code of all their tags is one program.

use std::sync::LazyLock;

use regex::Regex;

use super::brackets::find;
use super::{files, host, rendered};
use crate::lang::{Language, ruby};
use crate::model::{FileFacts, RelPath, SymbolKind, Text};
use crate::syntax::regions::{Container, MarkupSymbol, Program};

const RUBY: &Language = host(ruby::LANGUAGES, "ruby");

pub(super) const ERB: Language = rendered(
    "erb",
    files(&["erb", "rhtml"], |_| "erb"),
    &Container { read, reads_path: false, may_hide_scripts: true },
    RUBY,
);

fn read(text: &Text, _: &RelPath) -> FileFacts {
    static CONTENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^\s*content_for[ (]*[:"'](\w+)["') ]*do\s*$"#).expect("a valid pattern"));
    let source = text.as_str();
    // For each open block of Ruby, the symbol that it is.
    let (mut program, mut open, mut at) = (Program::new(source), Vec::new(), 0);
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
    program.facts(&RUBY.syntax, text)
}

/// Whether an `end` on a later line belongs to this one.
fn opens_block(line: &str) -> bool {
    let line = line.split(" #").next().unwrap_or(line).trim_end();
    let call = line.strip_suffix('|').and_then(|rest| rest.rsplit_once('|')).map_or(line, |(call, _)| call.trim_end());
    let first = line.split([' ', '(']).next().unwrap_or(line);
    call.ends_with(" do")
        || ["if", "unless", "case", "while", "until", "for", "begin"].contains(&first) && !line.ends_with("end")
}

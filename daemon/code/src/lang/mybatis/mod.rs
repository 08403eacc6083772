//! The mapper files of MyBatis, whose statements, result maps and pieces of SQL are blocks. What they are tied to is a
//! framework's rule.

use super::markup::{Braces, Markup, Token};
use super::{Changes, FileKinds, Fragments, Language, Naming, Running, Testing};
use crate::model::uses::UNKNOWN;
use crate::model::{FileFacts, Parse, RelPath, Span, SymbolKind, Text, Words};
use crate::resolve::{Family, Semantics};
use crate::syntax::drafts::{self, SymbolDraft};
use crate::syntax::lower::Walker;
use crate::syntax::{Parts, Quirks, Reader, Syntax, Visibility};

pub const LANGUAGES: &[Language] = &[Language {
    name: "mybatis",
    files: FileKinds {
        aliases: &[],
        extensions: &[],
        names: &[],
        claims: Some(claims),
        generated_endings: &[],
        stub_endings: &[],
        stub_build_manifest: None,
        lsp_id: |_| "xml",
        can_be_minified: false,
    },
    syntax: Syntax {
        reader: Reader::Custom(facts),
        line_comment: "<!--",
        quotes: "\"'",
        visibility: Visibility::Unless(&[]),
        parts: Parts::NAMESPACES,
        constructor_names: &[],
        test_attributes: &[],
        quirks: Quirks::NONE,
    },
    semantics: &Semantics { family: Family::new("mybatis"), ..Semantics::NONE },
    fragments: Fragments::WITHIN_FILE,
    testing: Testing::NONE,
    changes: Changes::OF_GLOBAL_NAMES,
    naming: Naming::DECLARATIVE,
    running: Running { is_configuration: |_| true, ..Running::PLAIN },
}];

const BLOCKS: Words = &["select", "insert", "update", "delete", "sql", "resultMap"];
/// The root element is sought in this much of a file.
const MAX_PROLOG_BYTES: usize = 4_096;

fn claims(path: &RelPath, text: &Text) -> Option<bool> {
    path.extension().filter(|it| it.eq_ignore_ascii_case("xml"))?;
    let start = &text.as_str()[..text.as_str().floor_char_boundary(MAX_PROLOG_BYTES)];
    let root =
        Markup::new(start, 0, Braces::None).find_map(|it| if let Token::Open(tag) = it { Some(tag) } else { None })?;
    (root.is("mapper", start) && root.value_of("namespace", start).is_some()).then_some(true)
}

fn facts(syntax: &Syntax, text: &Text) -> FileFacts {
    let (source, mut drafts) = (text.as_str(), Vec::new());
    let mut markup = Markup::new(source, 0, Braces::None);
    while let Some(token) = markup.next() {
        let Token::Open(tag) = token else { continue };
        let is_block = BLOCKS.contains(&&source[tag.name.clone()]);
        let Some(id) = tag.value_of("id", source).filter(|id| is_block && !id.is_empty()) else { continue };
        let signature_end = markup.at as u32;
        let closer = markup.raw_text(&tag).end;
        let end = source[closer..].find('>').filter(|_| !tag.is_empty).map_or(closer, |length| closer + length + 1);
        let name = Span { start: id.start as u32, end: id.end as u32 };
        let span = Span { start: tag.name.start as u32 - 1, end: end as u32 };
        drafts.push(SymbolDraft { kind: SymbolKind::Block, name, owner: None, parent: None, span, signature_end });
    }
    let symbols = drafts::symbols(syntax, text, &drafts);
    let uses = Walker::new(|_, _| UNKNOWN, &symbols).finish();
    FileFacts { symbols, uses, parse: Parse::Complete, ..FileFacts::default() }
}

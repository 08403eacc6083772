//! Functions that a macro defines, such as `SYSCALL_DEFINE1(close, int, fd) { .. }` and `TEST(Suite, Name) { .. }`.
//!
//! The grammar is shown a type and a name in place of the macro, so it finds a function whose name begins in the middle
//! of a word. The symbol is then named after the macro's argument. The compiler knows it by another name, such as
//! `sys_close`, so no call resolves to it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Span, Symbol, SymbolKind, Text, Words, clip};

/// What the grammar sees of the macro, up to the name of the function.
const RETURN_TYPE: &str = "t ";
const GOOGLETEST: Words = &["TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P"];
const MAX_TITLE_BYTES: usize = 200;

pub struct Definer<'a> {
    pub word: &'a str,
    /// The first of two names, if the macro makes the second a member of it.
    pub owner: Option<Range<usize>>,
    /// An identifier, or what the quotes of a title hold.
    pub name: Range<usize>,
}

impl<'a> Definer<'a> {
    /// The macro that begins at an offset, if its arguments begin with a name.
    pub fn at(source: &'a str, start: usize) -> Option<Definer<'a>> {
        static CALL: LazyLock<Regex> = LazyLock::new(|| {
            let call = r#"(?x) ^(?<word>[A-Za-z0-9_]{3,}) \s*\(\s*
                (?: "(?<title>(?:[^"\\\n]|\\.)+)" | (?<first>[A-Za-z_]\w*) (?:\s*,\s*(?<second>\w+)\s*\) | \s*[,)]) )"#;
            Regex::new(call).expect("a valid pattern")
        });
        let call = CALL.captures(source.get(start..)?)?;
        let part = |name| call.name(name).map(|it| start + it.start()..start + it.end());
        let word = &source[part("word")?];
        let has_owner =
            word.contains("TEST") && !word.contains("CASE") || word.contains("METHOD") || word.ends_with("_F");
        match part("second").filter(|_| has_owner) {
            Some(name) => Some(Definer { word, owner: part("first"), name }),
            None => Some(Definer { word, owner: None, name: part("title").or(part("first"))? }),
        }
    }

    /// The macro in whose place the grammar found a function, given where the name of that begins.
    pub fn behind(source: &'a str, name_start: usize) -> Option<Definer<'a>> {
        let start = name_start.checked_sub(RETURN_TYPE.len())?;
        let is_in_word =
            source.as_bytes().get(start..name_start)?.iter().all(|&it| it.is_ascii_alphanumeric() || it == b'_');
        is_in_word.then(|| Definer::at(source, start))?
    }

    pub fn stand_in(&self) -> String {
        format!("{RETURN_TYPE}{}", "f".repeat(self.word.len() - RETURN_TYPE.len()))
    }

    /// Whether the owner is a class whose members the body sees, as a test does those of its fixture.
    pub fn is_method(&self) -> bool {
        self.owner.is_some() && self.word != "TEST"
    }
}

/// A function without an owner gets the macro for one, which keeps it apart from prototypes of its name.
pub fn name_symbol(symbol: &mut Symbol, text: &Text) {
    let source = text.as_str();
    let definer = symbol.kind.is_callable().then(|| Definer::behind(source, symbol.name_span.start as usize));
    let Some(Definer { word, owner, name }) = definer.flatten() else { return };
    symbol.name_span = Span { start: name.start as u32, end: name.end as u32 };
    symbol.name = clip(&source[name], MAX_TITLE_BYTES).into();
    symbol.is_test |= GOOGLETEST.contains(&word);
    if owner.is_some() {
        symbol.kind = SymbolKind::Method;
    }
    symbol.owner = Some(owner.map_or(word, |owner| &source[owner]).into());
}

//! Finds the paths in the expressions of a template, such as `owner.pets[0].name`.

use std::ops::Range;

/// The root of a path that nothing is known of.
pub const UNKNOWN_ROOT: &str = "?";
/// The step to an item of a collection.
pub const ITEM: &str = "[]";
/// What a step ends in if it calls a method.
pub const CALLED: &str = "()";
/// The root of the paths on Thymeleaf's own objects, such as `#strings`.
const UTILITY: &str = "#";
const MAX_STEPS: usize = 12;
const KEYWORDS: &[&str] =
    &["true", "false", "null", "and", "or", "not", "eq", "ne", "neq", "gt", "ge", "lt", "le", "new", "instanceof"];

/// The name of a variable of the model or, after `@`, of a bean, and the steps from there.
pub type Path = Vec<String>;

/// What the elements around an expression have set.
#[derive(Default)]
pub struct Variables {
    /// The innermost last. The name of `th:object` is empty.
    pub all: Vec<(String, Path)>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<Path> {
        self.all.iter().rev().find(|(own, _)| own == name).map(|(_, path)| path.clone())
    }
}

pub fn unknown() -> Path {
    vec![UNKNOWN_ROOT.to_owned()]
}

pub fn utility() -> Path {
    vec![UTILITY.to_owned()]
}

pub fn with_step(mut path: Path, step: &str) -> Path {
    path.push(step.to_owned());
    if path.len() > MAX_STEPS { vec![UNKNOWN_ROOT.to_owned(), step.to_owned()] } else { path }
}

/// Shows `found` each property and method in a range, with the path that ends in it. Gives the path that all of the
/// range is, if it is one.
pub fn scan(
    source: &str,
    range: Range<usize>,
    variables: &Variables,
    found: &mut impl FnMut(Range<usize>, &Path),
) -> Path {
    let (bytes, mut at) = (&source.as_bytes()[..range.end], range.start);
    // For each open bracket, the path before it, and whether names inside it are code and are those of `th:object`.
    let (mut open, mut is_code, mut is_selected) = (Vec::<(Option<Path>, bool, bool)>::new(), false, false);
    let (mut path, mut is_member, mut is_simple) = (None::<Path>, false, true);
    let end_of = |from: usize, is_in: &dyn Fn(u8) -> bool| {
        (from..bytes.len()).find(|&at| !is_in(bytes[at])).unwrap_or(bytes.len())
    };
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80;
    let mut step = |path: Option<Path>, name: Range<usize>, is_called: bool| {
        let path = with_step(
            path.unwrap_or_else(unknown),
            &[&source[name.clone()], if is_called { CALLED } else { "" }].concat(),
        );
        if path[0] != UTILITY {
            found(name, &path);
        }
        Some(path)
    };
    while at < bytes.len() {
        let (start, was_member) = (at, std::mem::take(&mut is_member));
        at += 1;
        match bytes[start..] {
            [sigil @ (b'$' | b'*'), b'{', ..] => {
                open.push((None, is_code, is_selected));
                (is_code, is_selected, path, at) = (true, sigil == b'*', None, at + 1);
            }
            [b'[', b'\'', ..] if is_code && path.is_some() => {
                let name = start + 2..end_of(start + 2, &|byte| byte != b'\'');
                at = name.end + 1 + usize::from(bytes.get(name.end + 1) == Some(&b']'));
                path = if name.is_empty() { None } else { step(path, name, false) };
            }
            [b'\'', ..] if is_code => (at, path, is_simple) = (end_of(at, &|byte| byte != b'\'') + 1, None, false),
            [b'(' | b'[' | b'{', ..] => open.push((path.take(), is_code, is_selected)),
            [closer @ (b')' | b']' | b'}'), ..] => {
                let Some((before, was_code, was_selected)) = open.pop() else { continue };
                (is_code, is_selected) = (was_code, was_selected);
                match closer {
                    b')' => path = before,
                    b']' => path = before.map(|path| with_step(path, ITEM)),
                    _ => {}
                }
            }
            [b'.', ..] => is_member = true,
            [b'?', b'.', ..] | [b' ' | b'\t' | b'\r' | b'\n', ..] => is_member = was_member,
            [b'#' | b'@', ..] if is_code => {
                at = end_of(at, &is_letter);
                path = Some(if bytes[start] == b'#' { utility() } else { vec![source[start..at].to_owned()] });
            }
            [first, ..] if is_code && is_letter(first) => {
                at = end_of(at, &is_letter);
                let (name, is_called) = (&source[start..at], bytes.get(at) == Some(&b'('));
                is_simple &= was_member || path.is_none() || open.len() > 1;
                path = match variables.get("").filter(|_| is_selected) {
                    _ if first.is_ascii_digit()
                        || name.starts_with("__")
                        || KEYWORDS.contains(&name) && !was_member =>
                    {
                        None
                    }
                    _ if was_member => step(path, start..at, is_called),
                    // What `T(..)` names is a class.
                    _ if name == "T" && is_called => {
                        at = end_of(at, &|byte| byte != b')') + 1;
                        Some(unknown())
                    }
                    Some(object) => step(Some(object), start..at, is_called),
                    None if is_selected && matches!(bytes.get(at), Some(b'}')) => step(None, start..at, false),
                    None => variables.get(name).or(Some(vec![name.to_owned()])),
                };
            }
            _ => (path, is_simple) = (None, is_simple && open.len() > 1),
        }
    }
    path.filter(|_| is_simple).unwrap_or_else(unknown)
}

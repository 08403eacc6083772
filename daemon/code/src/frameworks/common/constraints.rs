//! What the parameters of a route admit, as `<int:id>` admits only numbers.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::HOLE;
use super::addresses::{COMPUTED, MAX_SEGMENTS, segments, without_query};
use crate::model::Name;

/// Stands for a constraint that is there, and cannot be read.
pub const UNREAD_CONSTRAINT: &str = "\0";
const MAX_COMPILED_BYTES: usize = 100_000;

/// What one segment of a path has to be.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub(super) segment: usize,
    pattern: String,
    compiled: OnceLock<Option<Regex>>,
}

impl PartialEq for Constraint {
    fn eq(&self, other: &Constraint) -> bool {
        (self.segment, &self.pattern) == (other.segment, &other.pattern)
    }
}

impl Constraint {
    /// Those of a canonical path. `written` has each of its parameters in order, with the pattern that the path itself
    /// gave it, and `declared` those that the route gives beside its path, of which the last counts.
    pub(super) fn all(path: &str, written: &[(Name, Name)], declared: &[(Name, Name)]) -> Vec<Constraint> {
        let (mut written, mut all) = (written.iter().peekable(), Vec::new());
        for (segment, text) in segments(without_query(path).0).take(MAX_SEGMENTS).enumerate() {
            let literal = |text: &str| format!("(?i:{})", regex::escape(text));
            let (mut parts, mut is_constrained) = (text.split('{'), false);
            let mut pattern = literal(parts.next().unwrap_or_default());
            for (parameter, after) in parts.filter_map(|part| part.split_once('}')) {
                let name = parameter.trim_matches(['*', '?']);
                let own = written.next_if(|(own, _)| own == name).filter(|(_, it)| !it.is_empty());
                let own = own.or_else(|| declared.iter().rfind(|(own, _)| own == name)).map(|(_, it)| it.as_str());
                let own = own.map(|it| it.trim_start_matches('^').trim_end_matches('$').replace(r"\\", r"\"));
                let own = own.filter(|it| !matches!(it.trim_matches(['(', ')']), ".*" | ".+"));
                is_constrained |= own.is_some();
                let is_unread = parameter.starts_with('*') || text.contains(COMPUTED);
                let own = if is_unread { UNREAD_CONSTRAINT } else { own.as_deref().unwrap_or(".+") };
                pattern += &format!("(?:{own}){}{}", if parameter.ends_with('?') { "?" } else { "" }, literal(after));
            }
            all.extend(is_constrained.then(|| Constraint { segment, pattern, compiled: OnceLock::new() }));
        }
        all
    }

    /// None if the pattern cannot be read, or the value is computed, encoded or a placeholder.
    pub(super) fn admits(&self, value: &str) -> Option<bool> {
        if self.pattern.contains(HOLE)
            || !value.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.~+,=".contains(&it))
        {
            return None;
        }
        let compile = || {
            RegexBuilder::new(&format!("^{}$", self.pattern)).unicode(false).size_limit(MAX_COMPILED_BYTES).build().ok()
        };
        Some(self.compiled.get_or_init(compile).as_ref()?.is_match(value.as_bytes()))
    }
}

/// The pattern of a converter such as `int`. Empty if it admits all.
pub fn converter_pattern(converter: &str) -> &'static str {
    match converter.split(['(', ':', '=', '?']).next().unwrap_or_default() {
        "int" | "long" | "min" | "max" | "range" => r"-?\d+",
        "float" | "double" | "decimal" => r"-?\d[\d.,]*",
        "uuid" | "guid" => "[0-9a-fA-F-]{32,36}",
        "alpha" => "[a-zA-Z]+",
        "slug" => r"[-\w]+",
        _ if matches!(converter, "" | "str" | "string" | "path") => "",
        _ => UNREAD_CONSTRAINT,
    }
}

/// The pattern of what follows the colon of `{id:int}` or `{id:\d+}`.
pub(super) fn pattern_after_colon(detail: &str) -> &str {
    let rest = detail.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    let is_converter = rest.is_empty() || rest.len() < detail.len() && rest.starts_with(['(', ':', '=', '?']);
    if is_converter { converter_pattern(detail) } else { detail.trim_end_matches('?') }
}

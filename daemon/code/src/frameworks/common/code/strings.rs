//! What the string functions of libraries give, and the strings that a [`Term`] may be.

use crate::model::Words;
use crate::model::terms::{Entry, Named, Term, entry_among};

/// The names under which operators are called: `a || b` and `a % b`.
pub const FIRST_KNOWN: &str = "||";
pub(super) const FORMAT: &str = "format";
const MAX_STRINGS: usize = 8;
const MAX_STRING_BYTES: usize = 2_000;

/// Receivers that only say where a function is from.
#[rustfmt::skip]
const NAMESPACES: Words = &[
    "fmt", "strings", "String", "string", "MessageFormat", "Str", "Object", "URI", "Uri", "URL", "Url", "url", "parse",
    "path", "posix", "posixpath", "File", "os", "environ", "ENV", "env",
];
/// Functions whose result is their subject, as far as an address goes.
#[rustfmt::skip]
const KEEPING: Words = &[
    "toString", "ToString", "String", "str", "to_s", "to_string", "to_owned", "as_str", "into", "clone", "unwrap",
    "expect", "freeze", "encodeURI", "URI", "Uri", "toUri", "toUriString", "toHttpUrl", "inject", "trim", "trimEnd",
    "trimStart", "ltrim", "rtrim", "strip", "lstrip", "rstrip", "chomp", "removeprefix", "removesuffix", "removePrefix",
    "removeSuffix", "Trim", "TrimEnd", "TrimStart", "TrimLeft", "TrimRight", "TrimPrefix", "TrimSuffix",
    "trim_end_matches", "trim_start_matches",
];

/// What a call gives if it is one of a library's functions on strings. Any other name or call stays as it is.
pub fn simplified(named: Named) -> Term {
    result_of(&named).unwrap_or_else(|| named.into())
}

fn result_of(call: &Named) -> Option<Term> {
    if call.arguments.is_none() {
        let is_whole = matches!(call.name.as_str(), "href" | "pathname");
        return call.of.clone().filter(|of| is_whole && has_slash(of));
    }
    let is_namespace = |it: &&Named| !it.origin.is_empty() && it.arguments.is_none() && NAMESPACES.contains(&&*it.name);
    let namespace = call.of.as_ref().and_then(Term::named).filter(is_namespace).map(|it| it.name.as_str());
    let operands = Vec::from_iter(call.of.iter().filter(|_| namespace.is_none()).chain(call.unlabelled()));
    let slash = || Term::text("/");
    Some(match (call.name.as_str(), &operands[..]) {
        (FIRST_KNOWN, &[first, fallback]) => first_known(first, fallback),
        (name, &[subject, ..]) if KEEPING.contains(&name) => subject.clone(),
        ("create" | "parse" | "Parse" | "from", &[subject]) if namespace.is_some() => subject.clone(),
        ("slice" | "substring" | "substr", &[subject, ..]) if has_slash(subject) => subject.clone(),
        ("getenv" | "env", &[_, fallback]) => fallback.clone(),
        ("get" | "fetch", &[_, fallback]) if matches!(namespace, Some("environ" | "ENV")) => fallback.clone(),
        (FORMAT | "Format" | "formatted" | "Sprintf" | "sprintf", &[pattern, ref values @ ..]) => {
            formatted(pattern, values, call.entries())?
        }
        ("replace" | "replaceAll" | "Replace" | "ReplaceAll" | "sub" | "gsub", &[subject, old, new, ..])
        | ("str_replace", &[old, new, subject]) => replaced(subject, old, new)?,
        ("join" | "implode" | "Join", &[Term::Entries(items), separator] | &[separator, Term::Entries(items)]) => {
            separated(items.iter().map(|(label, item)| if label.is_empty() { item } else { &Term::Unknown }), separator)
        }
        ("urljoin" | "urlJoin" | "URL" | "Uri", &[only]) => only.clone(),
        ("urljoin", &[base, address]) | ("URL", &[address, base]) => resolved(base, address),
        ("join", &[base, address]) if namespace == Some("URI") => resolved(base, address),
        ("join" | "Join" | "JoinPath", _) if namespace.is_some() => separated(operands.into_iter(), &slash()),
        ("urlJoin" | "joinURL" | "concat", _) if operands.iter().any(|it| has_slash(it)) => {
            separated(operands.into_iter(), &if call.name == "concat" { Term::text("") } else { slash() })
        }
        // Laravel's, which makes an address of a path below the application's root.
        ("url" | "secure_url", &[path]) | ("to", &[path]) if namespace == (call.name == "to").then_some("URL") => {
            let start = path.pieces()[0].literal().filter(|_| call.of.is_none() || namespace.is_some())?;
            if start.starts_with('/') || start.contains("://") {
                path.clone()
            } else {
                Term::join([slash(), path.clone()])
            }
        }
        _ => return None,
    })
}

fn has_slash(term: &Term) -> bool {
    let mut pieces = term.alternatives().iter().flat_map(Term::pieces);
    pieces.any(|piece| piece.literal().is_some_and(|text| text.contains('/')))
}

/// A setting of the environment is taken to have its default.
fn first_known(first: &Term, fallback: &Term) -> Term {
    let is_setting = |it: &Term| it.named().is_some_and(|it| has_word_among(&it.name, &["env", "environ", "getenv"]));
    match first {
        Term::Text(text) if text.is_empty() => fallback.clone(),
        Term::Text(_) | Term::Join(_) | Term::Entries(_) => first.clone(),
        _ if first.any(&mut |it| is_setting(it)) => fallback.clone(),
        _ => Term::either([first.clone(), fallback.clone()]),
    }
}

/// The setting that a name or a call reads: `process.env.API`, `os.getenv("API")`, `settings.API_URL`.
pub fn setting_read(named: &Named) -> Option<&str> {
    let is_environment = |name: &str| has_word_among(name, &["env", "environ", "getenv", "environment"]);
    let holder = named.of.as_ref().and_then(Term::named).map_or("", |of| of.name.as_str());
    let is_setting = |name: &&str| !name.contains(char::is_lowercase);
    if named.arguments.is_some() {
        let name = named.unlabelled().next().and_then(Term::literal).filter(is_setting);
        return name.filter(|_| is_environment(&named.name) || is_environment(holder));
    }
    let is_base = matches!(holder, "settings" | "config") && has_word_among(&named.name, &["url", "uri", "host"]);
    Some(named.name.as_str()).filter(is_setting).filter(|_| is_environment(holder) || is_base)
}

fn separated<'a>(items: impl Iterator<Item = &'a Term>, separator: &Term) -> Term {
    Term::join(items.flat_map(|item| [separator, item]).skip(1).cloned())
}

/// As a browser reads an address: one that begins with a slash keeps only the origin of its base.
fn resolved(base: &Term, address: &Term) -> Term {
    let [start, own] = [base, address].map(|it| it.pieces()[0].literal().unwrap_or_default());
    match start.split_once("://") {
        _ if own.contains("://") => address.clone(),
        Some((scheme, rest)) if own.starts_with('/') => {
            let host = rest.split('/').next().unwrap_or_default();
            Term::join([Term::text(&format!("{scheme}://{host}")), address.clone()])
        }
        None if own.starts_with('/') => address.clone(),
        _ => Term::join([base.clone(), Term::text(if start.ends_with('/') { "" } else { "/" }), address.clone()]),
    }
}

/// Fills in `%s`, `{}`, `{0}` and `{name}`. None unless the pattern has text.
fn formatted(pattern: &Term, values: &[&Term], labelled: &[Entry]) -> Option<Term> {
    let (mut pieces, mut next) = (Vec::new(), values.iter());
    pattern.pieces().iter().find_map(Term::literal)?;
    for piece in pattern.pieces() {
        let Some(mut rest) = piece.literal() else {
            pieces.push(piece.clone());
            continue;
        };
        while let Some(start) = rest.find(['%', '{']) {
            let is_brace = rest[start..].starts_with('{');
            let is_last = |letter: char| if is_brace { letter == '}' } else { "sdvqi".contains(letter) };
            let Some(length) = rest[start..].find(is_last) else { break };
            let value = match &rest[start + 1..start + length] {
                "" => next.next().map(|&it| it.clone()),
                inside
                    if let Ok(place) = inside.parse::<usize>()
                        && is_brace =>
                {
                    values.get(place).map(|&it| it.clone())
                }
                inside if is_brace => Some(entry_among(labelled, inside)).filter(|it| *it != Term::NOTHING),
                _ => next.next().and(None),
            };
            pieces.extend([Term::text(&rest[..start]), value.unwrap_or_default()]);
            rest = &rest[start + length + 1..];
        }
        pieces.push(Term::text(rest));
    }
    Some(Term::join(pieces))
}

/// A pattern that is no text is taken to tidy the ends of an address, or to fill in its `{parameters}`.
fn replaced(subject: &Term, old: &Term, new: &Term) -> Option<Term> {
    let Some(old) = old.literal().filter(|old| !old.is_empty()) else {
        let has_parameter = subject.pieces().iter().filter_map(Term::literal).any(|text| text.contains(['{', ':']));
        let is_tidied = matches!(new.literal(), Some("" | "/")) || has_parameter || new.literal().is_none();
        return Some(subject.clone()).filter(|_| is_tidied && has_slash(subject));
    };
    let change = |piece: &Term| match piece.literal().and_then(|text| text.split_once(old)) {
        Some((before, after)) => Term::join([Term::text(before), new.clone(), Term::text(after)]),
        None => piece.clone(),
    };
    has_slash(subject).then(|| Term::join(subject.pieces().iter().map(change)))
}

/// The strings that a term may be. `fill` adds what stands for a part that is not known.
pub fn strings_of(term: &Term, fill: &impl Fn(&Term, &mut String)) -> Vec<String> {
    continued(vec![String::new()], term, fill)
}

fn continued(mut all: Vec<String>, term: &Term, fill: &impl Fn(&Term, &mut String)) -> Vec<String> {
    match term {
        Term::Join(pieces) => return pieces.iter().fold(all, |all, piece| continued(all, piece, fill)),
        Term::Either(choices) if !choices.is_empty() => {
            let mut longer = Vec::new();
            for string in choices.iter().flat_map(|choice| continued(all.clone(), choice, fill)) {
                longer.extend((!longer.contains(&string)).then_some(string));
            }
            if longer.len() <= MAX_STRINGS {
                return longer;
            }
            all.iter_mut().for_each(|string| fill(&Term::Unknown, string));
        }
        Term::Text(text) if all.iter().all(|it| it.len() + text.len() <= MAX_STRING_BYTES) => {
            all.iter_mut().for_each(|string| string.push_str(text));
        }
        _ => all.iter_mut().for_each(|string| fill(term, string)),
    }
    all
}

/// Whether one of the words that a name or a dotted path is made of is among these, which are in lower case.
pub fn has_word_among(name: &str, words: &[&str]) -> bool {
    let (bytes, mut start) = (name.as_bytes(), 0);
    (0..=bytes.len()).any(|at| {
        let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
        let is_letter = bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
        let begins_word = is_letter && !is_lower(at) && at > start && (is_lower(at - 1) || is_lower(at + 1));
        if is_letter && !begins_word {
            return false;
        }
        let word = &bytes[std::mem::replace(&mut start, at + usize::from(!is_letter))..at];
        words.iter().any(|other| other.as_bytes().eq_ignore_ascii_case(word))
    })
}

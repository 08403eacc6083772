//! Turns the regular expression of a route into a path with parameters.

use crate::frameworks::common::HOLE;
use crate::model::wiring::{Piece, Spelling};

/// `^notes/(?P<id>\d+)/$` gives `notes/{id:(\d+)}/`. What no parameter stands for is computed.
pub fn as_path(regex: &Spelling) -> Spelling {
    let piece = |piece: &Piece| if let Piece::Text(text) = piece { text.replace(r"\\", r"\") } else { HOLE.into() };
    let regex = String::from_iter(regex.0.iter().map(piece));
    let (mut rest, mut path) =
        (regex.trim_start_matches('^').trim_end_matches('$').trim_end_matches(r"\Z"), String::new());
    while !rest.is_empty() {
        let (atom, after) = rest.split_at(atom_length(rest));
        let repeats = match after.strip_prefix('{').and_then(|it| it.find('}')) {
            Some(close) => close + 2,
            None => after.len() - after.trim_start_matches(['?', '*', '+']).len(),
        };
        let (quantifier, after) = after.split_at(repeats);
        rest = after;
        let name = atom.split_once("(?P<").and_then(|(_, it)| it.split_once('>'));
        let is_class = atom.starts_with(['(', '[']) || matches!(atom, r"\d" | r"\w" | r"\S");
        match name {
            Some((name, body)) if atom.starts_with("(?P<") && (body.starts_with(".*") || body.starts_with(".+")) => {
                path += &format!("{{*{name}}}");
            }
            Some((name, body)) if atom.starts_with("(?P<") => path += &parameter(name, &format!("({body}"), quantifier),
            // The path without it is served too.
            _ if quantifier == "?" && atom.starts_with('(') => {}
            _ if atom.starts_with("(?!") || atom.starts_with("(?=") => {}
            _ if atom == "." && !quantifier.is_empty() || matches!(atom, "(.*)" | "(.+)") => path += "{*rest}",
            _ if is_class && (atom.contains('/') && !atom.contains("^/") || name.is_some()) => path.push(HOLE),
            _ if is_class => path += &parameter("arg", atom, quantifier),
            _ => path += atom.strip_prefix('\\').unwrap_or(atom),
        }
    }
    Spelling::of(&path)
}

/// Whether [the path](as_path) of a regular expression takes no more addresses than that does.
pub fn is_exact(regex: &Spelling) -> bool {
    regex.literal().is_some_and(|text| !["(?!", "(?=", ".*", ".+"].iter().any(|loose| text.contains(loose)))
}

fn parameter(name: &str, atom: &str, quantifier: &str) -> String {
    let (repeats, mark) = if quantifier == "?" { ("", "?") } else { (quantifier, "") };
    let pattern = if atom.starts_with('(') && repeats.is_empty() { atom.into() } else { format!("({atom}{repeats})") };
    // Inside the braces of a parameter, others have to come in pairs.
    let braces = Vec::from_iter(pattern.matches(['{', '}']));
    let is_plain = braces.chunks(2).all(|pair| pair == ["{", "}"]) && !pattern.contains(HOLE);
    format!("{{{name}:{}{mark}}}", if is_plain { pattern.as_str() } else { "unread" })
}

/// The length of the character, escape, class or group that a text begins with.
fn atom_length(text: &str) -> usize {
    let (mut depth, mut is_in_class, mut is_escaped) = (0usize, false, false);
    for (at, letter) in text.char_indices() {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '[' | ']' => is_in_class = letter == '[',
            '(' if !is_in_class => depth += 1,
            ')' if !is_in_class => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && !is_in_class && !is_escaped {
            return at + letter.len_utf8();
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_become_parameters() {
        for (regex, path) in [
            (r"^notes/(?P<year>[0-9]{4})/(\d+)/?$", r"notes/{year:([0-9]{4})}/{arg:(\d+)}/"),
            (r"^feed\.xml$", "feed.xml"),
            (r"^media/(?P<path>.*)$", "media/{*path}"),
            (r"^(?P<id>[^/()]+)/(?:page/(?P<n>\d+)/)?$", "{id:([^/()]+)}/"),
            (r"^book/(\d+)(.json)?/(a/b|c)$", "book/{arg:(\\d+)}/\0"),
            (r"^(?!api/).*", "{*rest}"),
            (r"é(\", r"é{arg:(\}"),
        ] {
            assert_eq!(as_path(&Spelling::of(regex)).literal(), Some(path), "{regex}");
        }
    }
}

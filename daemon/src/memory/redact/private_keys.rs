//! Takes private keys out of text, and leaves text that only speaks of them. Pure.
//!
//! A key may be cut short, quoted line by line or flattened to one line, so its end is where the prose resumes.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{MARK, compile, looks_random};

/// Only a name or a path is this long, and no word.
const MIN_LINE_BYTES: usize = 20;
/// A whole line of a key has 64 characters or more.
const MIN_WHOLE_LINE_BYTES: usize = 60;
/// The rest of the last line, and OpenPGP's checksum.
const MAX_SHORT_PIECES: usize = 2;

static HEADER: LazyLock<Regex> = LazyLock::new(|| compile("-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----"));
static LONG_BASE64: LazyLock<Regex> = LazyLock::new(|| compile("[A-Za-z0-9+/]{24,}={0,2}"));
/// Whatever lies between two of these is layout: blanks, quotes, the marks of a comment.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?<footer>-----END [A-Z0-9 ]*-----)",
        r"|(?<layout>\\[nrt]|(?:Proc-Type|DEK-Info): *[^\s\\]*|(?:Version|Comment|Charset): [^\n\\]*)",
        r"|[A-Za-z0-9+/=]+|[^\x00-\x7f]",
    ))
});

pub fn remove(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    let mut is_past_header = false;
    while let Some(header) = HEADER.find(rest) {
        let before = &rest[..header.start()];
        kept += &if is_past_header { without_stray_lines(before) } else { before.to_owned() };
        let length = key_length(&rest[header.end()..]);
        kept += if length.is_some() { MARK } else { header.as_str() };
        rest = &rest[header.end() + length.unwrap_or(0)..];
        is_past_header = true;
    }
    kept + &if is_past_header { without_stray_lines(rest) } else { rest.to_owned() }
}

/// How much of the text after a header is its key. None if no key follows.
fn key_length(text: &str) -> Option<usize> {
    let (mut end, mut short_pieces) = (None, 0);
    for found in PIECE.captures_iter(text) {
        let (piece, piece_end) = (found.get_match().as_str(), found.get_match().end());
        if found.name("footer").is_some() {
            return (end.is_some() || short_pieces > 0).then_some(piece_end);
        }
        if found.name("layout").is_some() || !piece.contains(char::is_alphanumeric) {
            continue;
        }
        let after = text[piece_end..].trim_start_matches([' ', '\t', '"', '\'']);
        let ends_line = after.is_empty() || after.starts_with(['\n', '\r', '\\']);
        // Nearly every key's encoding begins with `MI`.
        let is_capitals = piece.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_start = piece.starts_with("MII") || piece.starts_with("MIG") && !is_capitals;
        let is_whole_line = ends_line && text[..found.get_match().start()].trim_end_matches(' ').ends_with('\n');
        let is_long = piece.len() >= MIN_LINE_BYTES;
        let is_line = is_long && (is_whole_line && !piece.contains('/') || !reads_as_name(piece));
        let is_no_word = piece.bytes().skip(1).any(|byte| !byte.is_ascii_lowercase());
        if is_line || is_start || end.is_some() && short_pieces == 0 && ends_line && is_no_word {
            if end.is_some() && short_pieces > 0 {
                // Prose has resumed. If this is more of the key, it goes as a stray line.
                break;
            }
            (end, short_pieces) = (Some(piece_end), 0);
        } else if piece.is_ascii() && (end.is_some() || ends_line || is_long) && short_pieces < MAX_SHORT_PIECES {
            // Only a footer can show that this was no word.
            short_pieces += 1;
        } else {
            break;
        }
    }
    end
}

/// Whether a run of base64's characters is more likely an identifier or a path, which are mostly in lower case.
fn reads_as_name(piece: &str) -> bool {
    let plain = piece.bytes().filter(|&byte| byte.is_ascii_lowercase() || byte == b'/').count();
    piece.len() < MIN_WHOLE_LINE_BYTES && plain * 3 >= piece.len() * 2 && !looks_random(piece)
}

/// For the lines of a key that words part from its header, as the prefixes of a log do.
fn without_stray_lines(text: &str) -> String {
    let judge = |run: &Captures| {
        let is_whole_line =
            run[0].len() >= MIN_WHOLE_LINE_BYTES && run[0].matches(char::is_uppercase).count() * 4 > run[0].len();
        if is_whole_line || looks_random(&run[0]) { MARK.to_owned() } else { run[0].to_owned() }
    };
    LONG_BASE64.replace_all(text, judge).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `{B}` and `{E}` stand for header and footer, `{L}` for a line of a key, and `{R}` for the mark.
    #[track_caller]
    fn check(text: &str, expected: &str) {
        let edge = |edge| format!("-----{edge} RSA PRIVATE KEY-----");
        let line = "q8Zr2LmX0vTb7Kp+".repeat(4);
        let fill = |text: &str| {
            text.replace("{B}", &edge("BEGIN")).replace("{E}", &edge("END")).replace("{L}", &line).replace("{R}", MARK)
        };
        assert_eq!(remove(&fill(text)), fill(expected));
    }

    #[test]
    fn a_key_goes_however_it_is_laid_out() {
        check("a {B}\n{L}\n{L}\nabc\n{E} b", "a {R} b");
        check("a {B}\r\nProc-Type: 4,ENCRYPTED\r\nDEK-Info: AES-128-CBC,0A1B\r\n\r\n{L}\r\n{E} b", "a {R} b");
        check(r#"{"key": "{B}\n{L}\nab==\n{E}\n", "id": 1}"#, r#"{"key": "{R}\n", "id": 1}"#);
        check("k = \"{B}\" +\n  \"{L}\" +\n  \"{E}\";", "k = \"{R}\";");
        check("{B} {L} {L} ab {E} b", "{R} b");
        check("{B} abcdefghijklmnopqrstuvwxyz {E} b", "{R} b");
        check("// {B}\n// {L}\n// {E}", "// {R}");
        check("log: {B}\nlog: {L}\nlog: {L}\nlog: {E}", "log: {B}\nlog: {R}\nlog: {R}\nlog: {E}");
    }

    #[test]
    fn a_key_that_is_cut_short_ends_where_the_prose_resumes() {
        check("{B}\n{L}\nq8Zr\nRotate it on Monday.", "{R}\nRotate it on Monday.");
        check("{B}\n{L}\nSee src/main/java/example/Loader", "{R}\nSee src/main/java/example/Loader");
        check("{B} starts it:\n{B}\n{L}\n{E}\nThanks", "{B} starts it:\n{R}\nThanks");
    }

    #[test]
    fn speaking_of_a_key_removes_nothing() {
        for text in [
            "Files that begin with {B} are skipped. Convert them with openssl.",
            "It runs from `{B}` to `{E}`, as 751bff37182d3f1213fa05d7196b954e230abad9 says.",
            "{B}\n...\n{E}",
            "{B}\nThanks",
            "For {B} src/security/keys/loader.rs has a parser.",
            "`{B}`: PemPrivateKeyLoaderFactory rejects it",
            "We match {B}\n- internationalization is unrelated",
            "{B} MIGRATION is due in May",
            "{B}で始まるファイルは{E}で終わる",
        ] {
            check(text, text);
        }
    }
}

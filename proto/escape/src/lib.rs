//! The one reversible escape that lets any Linux file name travel as text, and the two that keep a terminal from
//! obeying text.

use std::ffi::OsString;
use std::fmt::Write;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// Writes a backslash as `\\`, and control characters and bytes that are not UTF-8 as `\xNN`.
pub fn escape_path(path: &Path) -> String {
    let mut escaped = String::with_capacity(path.as_os_str().len());
    for chunk in path.as_os_str().as_bytes().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\\' => escaped.push_str("\\\\"),
                _ if character.is_ascii_control() => _ = write!(escaped, "\\x{:02x}", character as u8),
                _ => escaped.push(character),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(escaped, "\\x{byte:02x}");
        }
    }
    escaped
}

/// Reverses [`escape_path`]. A backslash that starts no escape stands for itself.
pub fn unescape_path(escaped: &str) -> PathBuf {
    let hex = |digit: &u8| char::from(*digit).to_digit(16);
    let mut bytes = Vec::with_capacity(escaped.len());
    let mut rest = escaped.as_bytes();
    loop {
        let (byte, tail) = match rest {
            [] => return OsString::from_vec(bytes).into(),
            [b'\\', b'\\', tail @ ..] => (b'\\', tail),
            [b'\\', b'x', high, low, tail @ ..] if let (Some(high), Some(low)) = (hex(high), hex(low)) => {
                ((high * 16 + low) as u8, tail)
            }
            [byte, tail @ ..] => (*byte, tail),
        };
        bytes.push(byte);
        rest = tail;
    }
}

/// Puts U+FFFD in place of each control character but tabs and line ends, so that a terminal only shows the text.
pub fn without_controls(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// The same JSON value, with escapes for the control characters that JSON lets stand: U+007F to U+009F.
pub fn json_without_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\u{7f}'..='\u{9f}' => _ = write!(escaped, "\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped
}

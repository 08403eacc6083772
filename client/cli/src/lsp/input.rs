//! The editor's messages, with what JSON parsers refuse mended. One odd byte in one buffer would else end the server.

use std::io::{self, BufRead, Read};

use ctxd_client::mend_surrogates;
use futures::{AsyncBufRead, TryStreamExt};

const MAX_MESSAGE_BYTES: usize = 1 << 30;
const MAX_HEADER_BYTES: u64 = 1024;

/// A thread of its own reads them. The runtime would wait for one of its own at exit, until the editor closed the pipe.
pub fn messages() -> impl AsyncBufRead {
    let (sender, receiver) = futures::channel::mpsc::unbounded();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = read_message(&mut input).transpose() {
            let has_failed = message.is_err();
            if sender.unbounded_send(message).is_err() || has_failed {
                break;
            }
        }
    });
    receiver.into_async_read()
}

/// With its header. None at the end of the input.
fn read_message(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line);
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => length = value.trim().parse().ok(),
            Some((name, _)) if name.chars().all(|it| it.is_ascii_alphabetic() || it == '-') => {}
            _ if line.trim().is_empty() => break,
            _ => return Err(io::Error::other(format!("`{}` is no header; this command is for editors", line.trim()))),
        }
    }
    let length = length.filter(|&length| length <= MAX_MESSAGE_BYTES);
    let length = length.ok_or_else(|| io::Error::other("a message needs a Content-Length of at most 1 GiB"))?;
    let mut message = format!("Content-Length: {length}\r\n\r\n").into_bytes();
    let start = message.len();
    if input.take(length as u64).read_to_end(&mut message)? < length {
        return Ok(None);
    }
    mend_bytes(&mut message[start..]);
    mend_surrogates(&mut message[start..]);
    Ok(Some(message))
}

/// Puts `?` for each byte that is not UTF-8, which leaves every column where it was.
fn mend_bytes(mut rest: &mut [u8]) {
    while let Err(error) = str::from_utf8(rest) {
        rest = &mut rest[error.valid_up_to()..];
        rest[0] = b'?';
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(mut input: &[u8]) -> Result<Option<String>, String> {
        read_message(&mut input).map(|it| it.map(|it| String::from_utf8(it).unwrap())).map_err(|it| it.to_string())
    }

    #[test]
    fn a_message_keeps_its_length_when_it_is_mended() {
        let message = read(b"content-length:14\nContent-Type: x\n\n\"caf\xe9\xf0\x9f\\ud83d\"next");
        assert_eq!(message, Ok(Some("Content-Length: 14\r\n\r\n\"caf???\\ufffd\"".into())));
    }

    #[test]
    fn what_is_no_message_is_named() {
        assert_eq!(read(b"Content-Length: 9\r\n\r\n{}"), Ok(None));
        assert!(read(b"{\"id\": 1}\n").unwrap_err().contains("is no header"));
        assert!(read(b"Content-Length: 99999999999\r\n\r\n").unwrap_err().contains("at most 1 GiB"));
    }
}

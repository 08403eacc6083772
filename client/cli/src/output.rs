//! All that `ctx` prints goes through here, so that no control character from a checkout, git or a memory reaches a
//! terminal. Only an answer that goes to a pipe or a file stays byte for byte.
//!
//! Nothing here panics when the reader has gone, as `println!` would.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use anstyle::{AnsiColor, Style};
use ctxd_client::{Page, Tone};
use ctxd_proto::escape::{json_without_controls, without_controls};

/// A message on standard output.
pub fn line(text: impl Display) -> io::Result<()> {
    headed_line(Style::new(), "", text)
}

/// A message whose first words have a style.
pub fn headed_line(style: Style, head: &str, rest: impl Display) -> io::Result<()> {
    let (head, rest) = (without_controls(head), without_controls(&format!("{rest}\n")));
    write(anstream::stdout().lock(), [(style, head.as_str()), (Style::new(), rest.as_str())])
}

/// A message on standard error.
pub fn complain(text: impl Display) {
    _ = write(anstream::stderr().lock(), [(Style::new(), without_controls(&format!("ctx: {text}\n")).as_str())]);
}

/// Help or an error from the parser of the command line. It quotes arguments, which a shell may have filled with the
/// names of a checkout's files, and its own colours cannot be told from theirs.
pub fn usage(error: &clap::Error) {
    if error.use_stderr() && std::env::args_os().any(|argument| argument.to_string_lossy().contains(char::is_control)) {
        complain(error.render().to_string().trim_end());
    } else {
        _ = error.print();
    }
}

/// An answer that need not be UTF-8, as it holds the names of files.
pub fn bytes(bytes: &[u8]) -> io::Result<()> {
    if io::stdout().is_terminal() {
        return write(anstream::stdout().lock(), [(Style::new(), &*String::from_utf8_lossy(bytes))]);
    }
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

pub fn json(value: &serde_json::Value) -> io::Result<()> {
    bytes(json_without_controls(&format!("{value:#}\n")).as_bytes())
}

pub fn page<S: RawStream + AsLockedWrite>(stream: AutoStream<S>, page: &Page) -> io::Result<()> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (range, tone) in page.tones.iter().filter(|(range, _)| !range.is_empty()) {
        pieces.extend([(Style::new(), &page.text[done..range.start]), (style(*tone), &page.text[range.clone()])]);
        done = range.end;
    }
    pieces.push((Style::new(), &page.text[done..]));
    write(stream, pieces)
}

/// The styles are the only escapes that a terminal gets.
fn write<'a, S: RawStream + AsLockedWrite>(
    stream: AutoStream<S>,
    pieces: impl IntoIterator<Item = (Style, &'a str)>,
) -> io::Result<()> {
    let is_coloured = stream.current_choice() != anstream::ColorChoice::Never;
    let is_terminal = stream.is_terminal();
    let mut text = String::new();
    for (style, piece) in pieces {
        let style = if is_coloured { style } else { Style::new() };
        let piece = if is_terminal { without_controls(piece) } else { piece.to_owned() };
        text += &format!("{style}{piece}{style:#}");
    }
    let mut stream = stream.into_inner();
    stream.write_all(text.as_bytes())?;
    stream.flush()
}

pub fn style(tone: Tone) -> Style {
    match tone {
        Tone::Path => AnsiColor::Magenta.on_default(),
        Tone::LineNumber => AnsiColor::Green.on_default(),
        Tone::Symbol => Style::new().bold(),
        Tone::Match => AnsiColor::Red.on_default().bold(),
        Tone::Aside => Style::new().dimmed(),
        Tone::Warning => AnsiColor::Yellow.on_default(),
    }
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

//! Writes the part of an answer that lists the files where a name is spelled and no use was found. Several tools share
//! it.

use ctxd_proto::v1 as pb;

use crate::{View, counted};

/// What the accounts of one answer share. It is little enough for notes to stand on every page.
const ROOM_BYTES: usize = 1200;
/// Where there is no room to quote every file, this many are quoted and the others only named.
const QUOTED_FILES: usize = 3;

/// `3 files spell the name`; none if no file does.
pub fn spelled(unseen: Option<&pb::Unseen>) -> Option<String> {
    let unseen = unseen?;
    let place = if is_only_docs(unseen) { "docs" } else { "text that could not be followed" };
    match unseen.total_files {
        0 => None,
        1 => Some(format!("1 file spells the name in {place}")),
        count => Some(format!("{count} files spell the name in {place}")),
    }
}

fn is_only_docs(unseen: &pb::Unseen) -> bool {
    unseen.causes.iter().all(|count| count.cause == "docs")
}

/// What to say after "none found" in place of the usual guess, if the account has a better reason.
pub fn doubt(unseen: Option<&pb::Unseen>) -> Option<String> {
    let has_gaps = unseen.is_some_and(|unseen| !unseen.gaps.is_empty());
    let reason = spelled(unseen).or_else(|| has_gaps.then(|| "not everything could be searched".into()))?;
    Some(format!("{reason}; see the notes."))
}

/// Adds an answer's notes, with each account in full where its summary stands.
pub fn notes<'a>(view: &mut View, notes: &[String], accounts: impl IntoIterator<Item = &'a pb::Unseen>) {
    let accounts: Vec<_> = accounts.into_iter().filter(|unseen| unseen.total_files > 0).collect();
    view.notes(notes.iter().map(|note| match accounts.iter().find(|unseen| unseen.summary == *note) {
        Some(unseen) => describe(unseen, ROOM_BYTES / accounts.len()),
        None => note.clone(),
    }));
}

/// A heading, and under it as many files as fit in about `room` bytes, at least one. Docs hide no use, so they
/// alone get only the summary.
pub fn describe(unseen: &pb::Unseen, room: usize) -> String {
    if is_only_docs(unseen) {
        return unseen.summary.clone();
    }
    let subject = match &unseen.names[..] {
        [name] => format!("`{name}` also stands"),
        _ => "the names also stand".into(),
    };
    let (lines, files) = (counted(unseen.total_lines, "line"), counted(unseen.total_files, "file"));
    let mut text = format!("{subject} on {lines} in {files} that could not be followed:");
    let can_quote_all = text.len() + unseen.files.iter().map(|file| row(file, true).len()).sum::<usize>() <= room;
    let mut shown = 0;
    for file in &unseen.files {
        let row = row(file, can_quote_all || shown < QUOTED_FILES);
        if shown > 0 && text.len() + row.len() > room {
            break;
        }
        text += &row;
        shown += 1;
    }
    if shown < unseen.total_files as usize {
        text += &rest(unseen, shown as u32);
    }
    text
}

/// `show.html.erb:3,8,9 +2 (template): <%= badge(item) %>`, on a line of its own.
fn row(file: &pb::UnseenFile, may_quote: bool) -> String {
    let numbers: Vec<String> = file.lines.iter().map(|line| line.line.to_string()).collect();
    let more = match file.total_lines as usize - numbers.len() {
        0 => String::new(),
        count => format!(" +{count}"),
    };
    let is_telling = may_quote && !matches!(file.cause.as_str(), "docs" | "minified");
    let quote = file.lines.first().filter(|_| is_telling).map(|line| format!(": {}", line.text)).unwrap_or_default();
    format!("\n  {}:{}{more} ({}){quote}", file.path, numbers.join(","), file.cause.replace('_', " "))
}

/// Counts the files after the first `shown`, by cause.
fn rest(unseen: &pb::Unseen, shown: u32) -> String {
    let (mut passed, mut counts) = (0, Vec::new());
    for pb::UnseenCount { cause, files } in &unseen.causes {
        passed += files;
        if passed > shown {
            counts.push(format!("{} {}", (passed - shown).min(*files), cause.replace('_', " ")));
        }
    }
    format!("\n  … {} ({}); grep for the name", counted(unseen.total_files - shown, "more file"), counts.join(", "))
}

//! Makes a commit's message fit to be shown. Anyone may have written it, so it stays plain text. Pure.

use ctxd_proto::escape::without_controls;

use crate::memory::redact;
use crate::model::clip;
use crate::source::git::{CommitMessage, GitId};

const MAX_LINE_BYTES: usize = 200;
const MAX_REASON_BYTES: usize = 2000;
/// No more of a message is looked at.
const MAX_READ_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct CommitSummary {
    pub id: String,
    /// In RFC 3339, with the author's offset.
    pub date: String,
    pub author: String,
    /// The first paragraph, on one line.
    pub subject: String,
    /// The rest, without the trailers that only name people or tools.
    pub reason: String,
}

impl CommitSummary {
    pub(super) fn new(id: GitId, CommitMessage { author, date, text }: CommitMessage) -> CommitSummary {
        let text = without_controls(&redact::in_code(&clip(&text, MAX_READ_BYTES)));
        let mut lines = text.trim().lines().map(str::trim_end);
        let title = Vec::from_iter(lines.by_ref().take_while(|line| !line.is_empty())).join(" ");
        let mut reason = Vec::from_iter(lines.filter(|line| !is_bookkeeping(line))).join("\n");
        // Some write all that they have to say in one paragraph.
        if title.len() > MAX_LINE_BYTES {
            reason = format!("…{}\n\n{reason}", &title[title.floor_char_boundary(MAX_LINE_BYTES)..]);
        }
        let one_line = |text: &str| clip(&text.replace(char::is_whitespace, " "), MAX_LINE_BYTES).into_owned();
        CommitSummary {
            id: id.to_string(),
            date,
            author: one_line(&without_controls(&author)),
            subject: one_line(&title),
            reason: clip(reason.trim(), MAX_REASON_BYTES).into_owned(),
        }
    }
}

/// `Signed-off-by: …` and its like. `Fixes: …` gives a reason, and stays.
fn is_bookkeeping(line: &str) -> bool {
    let key = line.split_once(": ").map(|(key, _)| key.to_ascii_lowercase()).filter(|key| !key.contains(' '));
    key.is_some_and(|key| key.ends_with("-by") || key.ends_with("-id") || key == "cc")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_has_a_subject_and_a_reason_and_no_escapes() {
        let text =
            "Round\r\nup \x1b[2J\r\n\r\nBanks do.\r\n\r\nFixes: #3\r\nSigned-off-by: A <a@example.com>\r\n".into();
        let message = CommitMessage { author: "A\u{9b}".into(), date: String::new(), text };
        let summary = CommitSummary::new(GitId::null(gix::hash::Kind::Sha1), message);
        assert_eq!(summary.subject, "Round up \u{fffd}[2J");
        assert_eq!(summary.reason, "Banks do.\n\nFixes: #3");
        assert_eq!(summary.author, "A\u{fffd}");
    }
}

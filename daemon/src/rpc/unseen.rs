//! The account of what an answer did not see, as the wire has it.

use ctxd_proto::v1 as pb;

use crate::unseen::{Account, UnseenFile, UnseenLine};

const MAX_FILES: usize = 500;

/// Also adds the account's sentences to `notes`, each once, for a client that reads nothing else.
pub(super) fn noted(account: &Account, notes: &mut Vec<String>) -> Option<pb::Unseen> {
    for sentence in account.sentences() {
        notes.extend((!notes.contains(&sentence)).then_some(sentence));
    }
    Some(unseen(account))
}

pub(super) fn unseen(account: &Account) -> pb::Unseen {
    let count =
        |alike: &[UnseenFile]| pb::UnseenCount { cause: alike[0].cause.as_str().into(), files: alike.len() as u32 };
    pb::Unseen {
        names: account.names.iter().map(ToString::to_string).collect(),
        files: account.files.iter().take(MAX_FILES).map(file).collect(),
        total_files: account.files.len() as u32,
        total_lines: account.files.iter().map(|file| file.line_count).sum(),
        causes: account.files.chunk_by(|a, b| a.cause == b.cause).map(count).collect(),
        summary: account.summary().unwrap_or_default(),
        gaps: account.gaps.clone(),
    }
}

fn file(file: &UnseenFile) -> pb::UnseenFile {
    let line = |it: &UnseenLine| pb::UnseenLine { line: it.line, column: it.column, text: it.text.clone() };
    pb::UnseenFile {
        path: file.path.to_string(),
        cause: file.cause.as_str().into(),
        total_lines: file.line_count,
        repository: String::new(),
        lines: file.first_lines.iter().map(line).collect(),
    }
}

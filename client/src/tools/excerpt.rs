//! How `extract` and `smart_read` show source in each output mode.

use std::collections::BTreeMap;

use ctxd_proto::v1 as pb;

use crate::{Tone, View};

pub fn render(view: &mut View, excerpt: &pb::Excerpt, output_mode: &str) {
    if excerpt.annotated_text.is_empty() {
        view.source(&excerpt.text);
    } else if output_mode == "both" {
        view.source(&excerpt.text).toned(Tone::Aside, "[with type hints]").line("").source(&excerpt.annotated_text);
    } else {
        view.source(&excerpt.annotated_text);
    }
}

/// Each note once, with the ranges that it is about unless that is all of them. One that an earlier answer gave is
/// only for whoever asked for hints by name.
pub fn notes<'a>(excerpts: impl Iterator<Item = &'a pb::Excerpt>, output_mode: &str) -> Vec<String> {
    let mut ranges = BTreeMap::<&str, Vec<String>>::new();
    for pb::Excerpt { path, start_line, end_line, note, is_note_repeated, .. } in excerpts {
        let note = if *is_note_repeated && output_mode.is_empty() { "" } else { note };
        ranges.entry(note).or_default().push(format!("{path}:{start_line}-{end_line}"));
    }
    let is_about_all = ranges.len() == 1;
    ranges.remove("");
    let word = |(note, ranges): (&str, Vec<String>)| match is_about_all {
        true => note.to_owned(),
        false => format!("{}: {note}", ranges.join(", ")),
    };
    ranges.into_iter().map(word).collect()
}

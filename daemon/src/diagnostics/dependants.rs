//! The unchanged files that a change may have broken: those that use a changed symbol, or a name that is gone.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::report::Diagnostic;
use crate::graph::importers_of;
use crate::impact::{ChangeKind, Dependence, Reached, Subject, Subjects, direct_dependants};
use crate::model::RelPath;
use crate::servers::Servers;
use crate::workspace::{File, Snapshot};

/// Finding them may take this part of the time that a request waits for servers.
const SHARE_OF_WAIT: u32 = 4;
const MAX_NEARBY: usize = 10;

#[derive(Default)]
pub struct Dependants {
    /// The likeliest to be broken first. Changed files are among them.
    pub(super) files: Vec<File>,
    /// A few more, which the change may break although they name nothing that changed.
    pub(super) nearby: Vec<File>,
    pub(super) is_cut: bool,
    /// The lines of the uses that are broken for all that syntax shows.
    broken: Vec<(RelPath, u32)>,
}

impl Dependants {
    pub fn of(snapshot: &Snapshot, subjects: &Subjects) -> Dependants {
        let limited =
            snapshot.until(Instant::now() + Duration::from_secs(snapshot.config().lsp.wait_seconds) / SHARE_OF_WAIT);
        let mut places = direct_dependants(&Servers::unless(true, &limited), subjects);
        let nearby = Vec::from_iter(subjects.list.iter().flat_map(|subject| near(&limited, subject)));
        let is_cut = limited.is_cancelled();
        places.sort_by_key(|place| (place.evidence.is_lead(), !is_broken(place), place.is_test()));
        let line = |it: &Reached| Some((it.file.path.clone(), snapshot.text(&it.file).ok()?.line_of(it.span?.start)));
        let broken = places.iter().filter(|it| is_broken(it) && !it.evidence.is_lead()).filter_map(line).collect();
        let mut seen = FxHashSet::default();
        let files = places.into_iter().map(|place| place.file).filter(|file| seen.insert(file.path.clone())).collect();
        seen.extend(subjects.list.iter().map(|subject| subject.path.clone()));
        let nearby = nearby.into_iter().filter(|file| seen.insert(file.path.clone())).take(MAX_NEARBY).collect();
        Dependants { files, nearby, is_cut, broken }
    }

    /// Names the broken uses on whose lines nothing was reported, as when no server was asked.
    pub fn note_of_unreported(&self, diagnostics: &[Diagnostic]) -> Option<String> {
        let reported = FxHashSet::from_iter(diagnostics.iter().map(|it| (&it.file.path, it.line)));
        let mut unreported = self.broken.iter().filter(|(path, line)| !reported.contains(&(path, *line)));
        let (path, line) = unreported.next()?;
        let rest = Some(unreported.count()).filter(|&count| count > 0).map(|count| format!(" and {count} more"));
        Some(format!(
            "a name that is gone, or a call that no longer fits, seems to stand at {path}:{line}{}; impact (ctx impact) \
             says which",
            rest.unwrap_or_default()
        ))
    }
}

/// A type whose member changes may stop fitting an interface, and the top level of a file says what that exports.
fn near(snapshot: &Snapshot, subject: &Subject) -> Vec<File> {
    let name = subject.former_name().unwrap_or_else(|| subject.qualified_name());
    let is_reshaped = matches!(subject.change, ChangeKind::Signature | ChangeKind::Deleted | ChangeKind::Renamed);
    let is_top_level =
        subject.definition().is_none_or(|it| it.symbol().parent.is_none() && it.symbol().kind.is_value());
    match (name.rsplit('.').nth(1), &subject.file) {
        _ if snapshot.is_cancelled() => Vec::new(),
        (_, Some(file)) if is_top_level => importers_of(snapshot, file),
        (Some(owner), _) if is_reshaped => snapshot.files_mentioning(owner),
        _ => Vec::new(),
    }
}

fn is_broken(place: &Reached) -> bool {
    place.misfit.is_some() || place.is_dangling && matches!(place.link, Dependence::Use(_))
}

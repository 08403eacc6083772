//! The unchanged files that a change may have broken: those that use a changed symbol, or a name that is gone.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::report::Diagnostic;
use crate::impact::{Dependence, Reached, Subjects, direct_dependants};
use crate::model::RelPath;
use crate::servers::Servers;
use crate::workspace::{File, Snapshot};

/// Finding them may take this part of the time that a request waits for servers.
const SHARE_OF_WAIT: u32 = 4;

#[derive(Default)]
pub struct Dependants {
    /// The likeliest to be broken first. Changed files are among them.
    pub(super) files: Vec<File>,
    pub(super) is_cut: bool,
    /// The lines of the uses that are broken for all that syntax shows.
    broken: Vec<(RelPath, u32)>,
}

impl Dependants {
    pub fn of(snapshot: &Snapshot, subjects: &Subjects) -> Dependants {
        let limited =
            snapshot.until(Instant::now() + Duration::from_secs(snapshot.config().lsp.wait_seconds) / SHARE_OF_WAIT);
        let mut places = direct_dependants(&Servers::unless(true, &limited), subjects);
        let is_cut = limited.is_cancelled();
        places.sort_by_key(|place| (place.evidence.is_lead(), !is_broken(place), place.is_test()));
        let line = |it: &Reached| Some((it.file.path.clone(), snapshot.text(&it.file).ok()?.line_of(it.span?.start)));
        let broken = places.iter().filter(|it| is_broken(it) && !it.evidence.is_lead()).filter_map(line).collect();
        let mut seen = FxHashSet::default();
        let files = places.into_iter().map(|place| place.file).filter(|file| seen.insert(file.path.clone())).collect();
        Dependants { files, is_cut, broken }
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

fn is_broken(place: &Reached) -> bool {
    place.misfit.is_some() || place.is_dangling && matches!(place.link, Dependence::Use(_))
}

//! Turns an edit that ctxd has just written into subjects.

use std::sync::Arc;

use super::compare::Comparison;
use super::subject::Subjects;
use super::version::FileVersion;
use super::wired::EarlierFiles;
use crate::model::{FileFacts, Role, Text};
use crate::workspace::{File, Snapshot};

/// `versions` are those from before the edit.
pub fn changes_from<'a>(
    snapshot: &Snapshot,
    versions: impl Iterator<Item = (&'a File, Arc<Text>, Arc<FileFacts>)>,
) -> Subjects {
    let (mut comparison, mut earlier, mut rest) =
        (Comparison::default(), EarlierFiles::new(snapshot), Subjects::default());
    for (was, text, facts) in versions {
        let (path, role) = (&was.path, was.role);
        let Some(language) = was.language.filter(|_| !matches!(role, Role::Docs | Role::Data | Role::Minified)) else {
            rest.is_cut |= !matches!(role, Role::Docs | Role::Data);
            rest.not_code.push(path.clone());
            continue;
        };
        let before = FileVersion { path: path.clone(), language, text, facts, file: None, role };
        let Some(now) = snapshot.file(path.as_str()).and_then(|file| {
            let (text, facts) = (snapshot.text(file).ok()?, snapshot.facts(file).ok()?);
            Some(FileVersion { text, facts, file: Some(file.clone()), ..before.clone() })
        }) else {
            rest.is_cut = true;
            continue;
        };
        rest.not_code.extend(language.running.configures(path).then(|| path.clone()));
        rest.loaded_otherwise.extend(now.may_load_otherwise(&before).then(|| path.clone()));
        earlier.add(path, Some(&before));
        comparison.add(Some(before), Some(now));
    }
    let mut list = Subjects::new(comparison.into_subjects(snapshot), Vec::new()).list;
    earlier.complete(&mut list);
    Subjects { list, ..rest }
}

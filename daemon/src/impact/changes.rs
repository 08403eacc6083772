//! Turns the difference between a git revision and the work tree into subjects.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::bases::Bases;
use super::blind_spots::listed;
use super::compare::Comparison;
use super::subject::{FormerSubject, Subjects};
use super::version::FileVersion;
use super::wired::EarlierFiles;
use crate::lang::Language;
use crate::model::{RelPath, Role};
use crate::role;
use crate::search::is_named_like_code;
use crate::source::git::{GitError, TouchedFile, check_walkable};
use crate::source::{self, Buffers, ReadFailure, Revision, SkipReason};
use crate::workspace::{Definition, NoFile, Snapshot};

/// The old version of each changed file has to be parsed, and no cache holds it.
const MAX_CHANGED_FILES: usize = 300;
const MAX_SUBJECTS: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub enum ChangesError {
    #[error("this workspace is not in a git repository, so no change is known; name the symbols instead")]
    NoRepository,
    #[error(transparent)]
    Git(#[from] GitError),
}

/// The changed files that give no subject, by the reason.
#[derive(Default)]
struct Unseen {
    outside: usize,
    /// A folder stands for its files, whose names are not shown.
    excluded: BTreeSet<RelPath>,
    left_out: Vec<RelPath>,
    not_code: Vec<RelPath>,
    /// Whether one of `not_code` is a template, or other code that no parser reads.
    has_unparsed_code: bool,
    not_comparable: Vec<RelPath>,
    /// The places of new syntax errors.
    errors: Vec<String>,
    past_limit: Vec<RelPath>,
}

/// An empty revision means HEAD.
pub fn changes_since(snapshot: &Snapshot, revision: &str) -> Result<(Bases, Subjects), ChangesError> {
    let bases = Bases::of(snapshot.home(), revision)?;
    check_walkable(snapshot.home().skipped())?;
    let (mut comparison, mut unseen, mut compared) = (Comparison::default(), Unseen::default(), 0);
    // Their comments and blanks can matter too, as a migration's `-- down` and the tab before a recipe do.
    let mut settings = Vec::new();
    let (mut loaded_otherwise, mut touched) = (Vec::new(), BTreeSet::new());
    let mut earlier = EarlierFiles::new(snapshot);
    for (_, base) in &bases.each {
        let revision =
            Revision::new(snapshot.root(), &base.commit, &snapshot.config().excludes(snapshot.project_config()));
        for TouchedFile { absolute, is_left_out } in base.commit.touched_since()? {
            if source::is_team_memory(&absolute) {
                continue;
            }
            let Some(path) = snapshot.root().strip(&absolute) else {
                unseen.outside += 1;
                continue;
            };
            touched.insert(path.clone());
            if let Some((excluded, _)) = revision.exclusion(&path) {
                unseen.excluded.insert(excluded);
            } else if is_left_out {
                unseen.left_out.push(path);
            } else if compared >= MAX_CHANGED_FILES || snapshot.is_cancelled() {
                unseen.past_limit.push(path);
            } else {
                match versions(snapshot, &revision, &path) {
                    Ok((None, None)) => _ = touched.remove(&path),
                    Ok((before, now)) => {
                        let is_setting = |it: &FileVersion| it.language.running.configures(&path);
                        settings.extend(before.iter().chain(&now).any(is_setting).then(|| path.clone()));
                        if let Some((before, now)) = before.as_ref().zip(now.as_ref()) {
                            loaded_otherwise.extend(now.may_load_otherwise(before).then(|| path.clone()));
                            unseen.errors.extend(now.new_error_line(before).map(|line| format!("{path}:{line}")));
                        }
                        earlier.add(&path, before.as_ref());
                        comparison.add(before, now);
                        compared += 1;
                    }
                    Err(Obstacle::NotCode) => unseen.not_code.push(path),
                    Err(Obstacle::Unparsed) => {
                        unseen.has_unparsed_code = true;
                        unseen.not_code.push(path);
                    }
                    Err(Obstacle::NotComparable) => unseen.not_comparable.push(path),
                }
            }
        }
    }
    let is_cut = [&unseen.past_limit, &unseen.not_comparable, &unseen.left_out].iter().any(|paths| !paths.is_empty())
        || !unseen.excluded.is_empty()
        || unseen.has_unparsed_code
        || bases.has_failures;
    let not_code = [unseen.not_code.clone(), settings].concat();
    let mut subjects =
        Subjects::new(comparison.into_subjects(snapshot), [bases.unseen.clone(), unseen.into_sentences()].concat());
    earlier.complete(&mut subjects.list);
    subjects.not_code = not_code;
    subjects.loaded_otherwise = loaded_otherwise;
    subjects.touched = touched;
    subjects.is_cut = is_cut || subjects.list.len() > MAX_SUBJECTS;
    subjects.list.sort_by_key(|subject| {
        let symbol =
            subject.former.as_ref().and_then(FormerSubject::symbol).or(subject.definition().map(Definition::symbol));
        (subject.is_test(), subject.change, symbol.is_some_and(|symbol| symbol.kind.is_value()))
    });
    if subjects.list.len() > MAX_SUBJECTS {
        let left = subjects.list.split_off(MAX_SUBJECTS).len();
        subjects.unseen.push(format!("{left} more changed symbols are past the limit of {MAX_SUBJECTS}"));
    }
    Ok((bases, subjects))
}

/// The workspace with what the revision had in its changed and deleted files. None if they cannot be known, which
/// [`changes_since`] explains.
pub fn before_changes(snapshot: &Snapshot, revision: &str) -> Option<Snapshot> {
    let (excludes, mut texts) = (snapshot.config().excludes(snapshot.project_config()), BTreeMap::new());
    for (_, base) in Bases::of(snapshot, revision).ok()?.each {
        let revision = Revision::new(snapshot.root(), &base.commit, &excludes);
        let touched = base.commit.touched_since().ok()?;
        let paths = touched.into_iter().filter_map(|it| snapshot.root().strip(&it.absolute));
        let read = paths.filter(|path| revision.exclusion(path).is_none()).filter_map(|path| {
            let loaded = source::read(&revision, &path, snapshot.config().index.max_file_bytes).ok()?;
            Some((path, Arc::from(loaded.text.as_str())))
        });
        texts.extend(read.take(MAX_CHANGED_FILES - texts.len()));
    }
    snapshot.saved().with_buffers(Buffers::of(snapshot.root(), texts)).ok()
}

enum Obstacle {
    NotCode,
    Unparsed,
    NotComparable,
}

/// A file as it was at the revision and as it is now. Both are none if nothing that matters has changed.
fn versions(
    snapshot: &Snapshot,
    revision: &Revision,
    path: &RelPath,
) -> Result<(Option<FileVersion>, Option<FileVersion>), Obstacle> {
    let before = source::read(revision, path, snapshot.config().index.max_file_bytes);
    let file = match snapshot.locate(path.as_str()) {
        Ok(file) => Some(file),
        Err(NoFile::Missing(_) | NoFile::Folder(_)) => None,
        Err(NoFile::Skipped { reason, .. }) => match (reason, &before) {
            // Git lists these as untracked, and they are nobody's change.
            (
                SkipReason::Dependencies
                | SkipReason::VirtualEnvironment
                | SkipReason::Cache
                | SkipReason::NestedWorktree,
                Err(ReadFailure::Gone),
            ) => return Ok((None, None)),
            (SkipReason::Binary, _) if is_named_like_code(path) => return Err(Obstacle::Unparsed),
            (SkipReason::Binary, _) => return Err(Obstacle::NotCode),
            _ => return Err(Obstacle::NotComparable),
        },
        Err(_) => return Err(Obstacle::NotComparable),
    };
    let earlier = match before {
        Ok(loaded) => Some(loaded),
        Err(ReadFailure::Gone) => None,
        Err(ReadFailure::Skipped(SkipReason::Binary | SkipReason::SecretName | SkipReason::PrivateKey)) => {
            return Err(Obstacle::NotCode);
        }
        Err(ReadFailure::Skipped(_)) => return Err(Obstacle::NotComparable),
    };
    if earlier.as_ref().map(|loaded| loaded.content) == file.map(|file| file.content) {
        return Ok((None, None));
    }
    let code = |language: Option<&'static Language>, role| match (language, role) {
        (_, Role::Docs | Role::Data) => Err(Obstacle::NotCode),
        (None, _) | (_, Role::Minified) => Err(Obstacle::Unparsed),
        (Some(language), _) => Ok(language),
    };
    let now = file.map(|file| {
        let language = code(file.language, file.role)?;
        let (text, facts) = snapshot.text(file).ok().zip(snapshot.facts(file).ok()).ok_or(Obstacle::NotComparable)?;
        Ok::<_, Obstacle>(FileVersion {
            path: path.clone(),
            language,
            text,
            facts,
            file: Some(file.clone()),
            role: file.role,
        })
    });
    let now = now.transpose()?;
    let before = earlier.map(|loaded| {
        let detected = Language::detect(path, &loaded.text);
        let role = role::role_of(path, detected, &loaded.text);
        let language = code(detected, role)?;
        let facts = Arc::new(ctxd_code::frameworks::file_facts(Some(language), path, &loaded.text));
        Ok::<_, Obstacle>(FileVersion {
            path: path.clone(),
            language,
            text: Arc::new(loaded.text),
            facts,
            file: None,
            role: file.map_or(role, |file| file.role),
        })
    });
    Ok((before.transpose()?, now))
}

impl Unseen {
    fn into_sentences(self) -> Vec<String> {
        let lists = [
            ("changed, but skipped, changing or missing from this clone's history".to_owned(), self.not_comparable),
            ("changed, but excluded".to_owned(), Vec::from_iter(self.excluded)),
            ("changed, but outside the sparse checkout".to_owned(), self.left_out),
            ("changed, but not code whose uses can be followed".to_owned(), self.not_code),
            (format!("changed, but past the limit of {MAX_CHANGED_FILES} files"), self.past_limit),
        ];
        let outside = (self.outside > 0).then(|| format!("changed files outside the root: {}", self.outside));
        let errors = listed("changed, and now has what seems a syntax error", self.errors);
        errors
            .into_iter()
            .chain(lists.into_iter().filter_map(|(what, paths)| listed(&what, paths)))
            .chain(outside)
            .collect()
    }
}

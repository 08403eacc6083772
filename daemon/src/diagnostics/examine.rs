//! Checks files: each by its server, or else by the parser. Only where that finds something is the baseline checked too.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::time::Instant;

use super::baseline::{Baseline, Predecessor};
use super::dependants::Dependants;
use super::novelty::{Alignment, Respellings};
use super::parser;
use super::report::{CheckReport, CheckedFile, Diagnostic, Inclusion, Novelty, Omission};
use crate::lang::module_name;
use crate::lsp::{self, Document, Session, Severity, TextDiagnostic, Unavailable};
use crate::model::{RelPath, Role, Span, Text, clip, some_of};
use crate::servers::Servers;
use crate::workspace::{File, Snapshot, kind_of};

const MAX_FILES: usize = 300;
const MAX_QUOTED_BYTES: usize = 120;
/// A diagnostic with a message of the usual length.
const DIAGNOSTIC_BYTES: usize = size_of::<TextDiagnostic>() + 150;

pub struct CheckOrder<'a> {
    /// None for the files that differ from the baseline.
    pub named: Option<Vec<File>>,
    pub baseline: &'a Baseline,
    /// Of these, only what is not old is reported.
    pub dependants: &'a Dependants,
    pub max_dependants: usize,
    pub wants_warnings: bool,
}

/// What one run of a server said of a file in the baseline. Showing it the baseline makes it redo much of its work.
struct EarlierDiagnostics(Vec<TextDiagnostic>);

/// A file to be checked.
struct Candidate {
    file: File,
    document: Document,
    inclusion: Inclusion,
}

struct Checker<'a, F> {
    snapshot: &'a Snapshot,
    order: &'a CheckOrder<'a>,
    deadline: Instant,
    respellings: LazyCell<Respellings, F>,
    report: CheckReport,
    /// The places that only the parser takes for new errors.
    disputed: Vec<String>,
}

pub fn check(servers: &Servers, order: &CheckOrder) -> CheckReport {
    let snapshot = servers.snapshot();
    let respellings = LazyCell::new(|| order.baseline.respellings(snapshot));
    let (report, disputed) = Default::default();
    let mut checker = Checker { snapshot, order, deadline: servers.deadline(), respellings, report, disputed };
    let candidates = checker.candidates();
    let kinds = Vec::from_iter(candidates.iter().map(|it| kind_of(&it.file.path, it.file.language)));
    servers.share_out(&kinds, |session, places| {
        let own = Vec::from_iter(places.into_iter().map(|at| &candidates[at]));
        match session {
            Ok(session) => checker.by_server(session, &own),
            Err(why) => own.iter().for_each(|it| checker.without_server(it, why.clone())),
        }
    });
    checker.finish(servers)
}

impl<F: FnOnce() -> Respellings> Checker<'_, F> {
    /// Records those that are left out.
    fn candidates(&mut self) -> Vec<Candidate> {
        let (snapshot, order) = (self.snapshot, self.order);
        let can_have_errors = |file: &&File| match file.role {
            Role::Minified => false,
            Role::Docs => file.language.is_some_and(|language| language.holds_code()),
            Role::Data => file.language.is_some(),
            _ => true,
        };
        let changed = order.baseline.changed_paths().filter_map(|path| snapshot.file(path.as_str()));
        let (inclusion, first) = match &order.named {
            Some(named) => (Inclusion::Named, Vec::from_iter(named)),
            None => (Inclusion::Changed, changed.filter(can_have_errors).collect()),
        };
        let is_other = |file: &&File| first.iter().all(|it| it.path != file.path);
        let mut dependants = Vec::from_iter(order.dependants.files.iter().filter(can_have_errors).filter(is_other));
        let room = order.max_dependants.saturating_sub(dependants.len());
        dependants.extend(order.dependants.nearby.iter().filter(can_have_errors).filter(is_other).take(room));
        let mut candidates = Vec::new();
        for (files, inclusion, limit) in
            [(first, inclusion, MAX_FILES), (dependants, Inclusion::Dependant, order.max_dependants)]
        {
            for (at, file) in files.into_iter().enumerate() {
                let omission = match (at < limit).then(|| snapshot.document_of(file)) {
                    Some(Some(document)) => {
                        candidates.push(Candidate { file: file.clone(), document, inclusion });
                        continue;
                    }
                    Some(None) => Unavailable::Changing.into(),
                    None => {
                        let reason = format!("past the limit of {limit} such files; name them to check them");
                        Omission { reason, is_failure: inclusion != Inclusion::Dependant }
                    }
                };
                self.report.files.push(CheckedFile::omitted(file.path.clone(), inclusion, omission));
            }
        }
        candidates
    }

    fn without_server(&mut self, candidate: &Candidate, why: Unavailable) {
        let errors = self.syntax_errors(candidate);
        let is_data = candidate.file.language.is_some_and(|language| !language.holds_code());
        let is_parsed = errors.is_some();
        let omission = match why {
            Unavailable::Off | Unavailable::Unserved if is_data && is_parsed => None,
            Unavailable::Off if self.snapshot.config().lsp.enabled => {
                Some(Omission { reason: "the request asked for syntax only".into(), is_failure: false })
            }
            why => Some(why.into()),
        };
        self.report.diagnostics.extend(errors.into_iter().flatten());
        let (path, inclusion) = (candidate.file.path.clone(), candidate.inclusion);
        self.report.files.push(CheckedFile { path, inclusion, is_parsed, server: None, omission });
    }

    fn by_server(&mut self, session: &Session, candidates: &[&Candidate]) {
        // The baseline takes about as long again, and errors that cannot be told from old ones are of little use.
        let last_start = Instant::now() + self.deadline.saturating_duration_since(Instant::now()) * 2 / 5;
        let (mut examination, mut faulty, mut has_answered) = (session.examine(&[]), Vec::new(), false);
        for &candidate in candidates {
            let answer = match candidate.inclusion {
                Inclusion::Dependant if !faulty.is_empty() && Instant::now() > last_start => {
                    Err(Unavailable::Slow { server: session.name().to_owned() })
                }
                _ => examination.diagnostics(&candidate.document),
            };
            match answer {
                Err(why) => self.without_server(candidate, why),
                Ok(mut found) => {
                    found.retain(|it| self.order.wants_warnings || it.severity == Severity::Error);
                    self.second_guess(session, candidate, &found);
                    faulty.extend((!found.is_empty()).then_some((candidate, found)));
                    has_answered = true;
                }
            }
        }
        drop(examination);
        self.report.notes.extend(session.diagnostics_caveat().filter(|_| has_answered));
        if !faulty.is_empty() {
            self.compare_with_baseline(session, faulty);
        }
    }

    /// Records a file that its server has checked, and what the parser has to add. The parser may lack new syntax.
    fn second_guess(&mut self, session: &Session, candidate: &Candidate, found: &[TextDiagnostic]) {
        let is_clean = found.iter().all(|it| it.severity != Severity::Error);
        let errors = is_clean.then(|| self.syntax_errors(candidate)).flatten();
        let (path, inclusion, is_parsed) = (candidate.file.path.clone(), candidate.inclusion, errors.is_some());
        let mut errors = errors.into_iter().flatten();
        match session.judges_syntax() {
            true => self
                .disputed
                .extend(errors.find(|it| it.novelty == Novelty::New).map(|it| format!("{path}:{}", it.line))),
            false => self.report.diagnostics.extend(errors),
        }
        let server = Some(session.name().to_owned());
        self.report.files.push(CheckedFile { path, inclusion, is_parsed, server, omission: None });
    }

    fn compare_with_baseline(&mut self, session: &Session, faulty: Vec<(&Candidate, Vec<TextDiagnostic>)>) {
        let (snapshot, baseline) = (self.snapshot, self.order.baseline);
        let overlay = baseline.overlay_for(snapshot, session);
        let contents = Vec::from_iter(overlay.iter().flatten().map(|it| (&it.path, it.content)));
        let mut examination = overlay.as_deref().map(|overlay| session.examine(overlay));
        let deleted = Vec::from_iter(baseline.deleted_paths(snapshot).map(module_name));
        let mut unknown: BTreeMap<String, Vec<&RelPath>> = BTreeMap::new();
        for (candidate, found) in faulty {
            let Candidate { file, document, .. } = candidate;
            let novelties = match (baseline.predecessor(snapshot, &file.path, document), &mut examination) {
                (Predecessor::None, _) => Ok(vec![Novelty::New; found.len()]),
                (Predecessor::Unknown, _) => Err("the earlier version is not known".to_owned()),
                (_, None) => Err("too many files have changed, or one cannot be read as it was".to_owned()),
                (_, Some(_)) if contents.is_empty() => Ok(vec![Novelty::Old; found.len()]),
                (Predecessor::Document(before), Some(examination)) => {
                    let key = (session.started(), &contents, &before.path);
                    let ask = || examination.diagnostics(&before).map(EarlierDiagnostics);
                    let earlier =
                        snapshot.try_memoize(key, |it: &EarlierDiagnostics| it.0.len() * DIAGNOSTIC_BYTES, ask);
                    earlier.map_err(|why| why.to_string()).map(|earlier| {
                        let alignment = Alignment::new(&before.text, &document.text);
                        let counterparts = alignment.counterparts(&earlier.0, &found, &self.respellings);
                        let novelty = |(it, was): (&TextDiagnostic, Option<_>)| match was {
                            Some(_) if !misses_any(&deleted, it, &document.text) => Novelty::Old,
                            _ => Novelty::New,
                        };
                        found.iter().zip(counterparts).map(novelty).collect()
                    })
                }
            };
            let novelties = novelties.unwrap_or_else(|why| {
                unknown.entry(why).or_default().push(&file.path);
                vec![Novelty::Unknown; found.len()]
            });
            let all = found
                .into_iter()
                .zip(novelties)
                .map(|(it, novelty)| placed(candidate, it, novelty, Some(session.name())));
            let is_wanted = |it: &Diagnostic| candidate.inclusion != Inclusion::Dependant || it.novelty != Novelty::Old;
            self.report.diagnostics.extend(all.filter(is_wanted));
        }
        let notes = unknown.iter().map(|(why, paths)| format!("cannot tell what is new in {}: {why}", some_of(paths)));
        self.report.notes.extend(notes);
    }

    /// None if it was not parsed. A file that has not changed has no new syntax error.
    fn syntax_errors(&self, candidate: &Candidate) -> Option<Vec<Diagnostic>> {
        let Candidate { file, document: Document { text, .. }, inclusion } = candidate;
        if *inclusion == Inclusion::Dependant || file.role == Role::Minified || self.snapshot.is_cancelled() {
            return None;
        }
        let predecessor = self.order.baseline.predecessor(self.snapshot, &file.path, &candidate.document);
        let before = if let Predecessor::Document(before) = &predecessor { Some(&*before.text) } else { None };
        let bare = |spans: Vec<Span>| {
            let (severity, code, message) = (Severity::Error, String::new(), String::new());
            let blank = TextDiagnostic { span: Span::default(), severity, code, message };
            Vec::from_iter(spans.into_iter().map(|span| TextDiagnostic { span, ..blank.clone() }))
        };
        let errors = bare(parser::errors_in(file, text, before)?);
        let before = before.filter(|_| !errors.is_empty());
        let earlier = before.and_then(|before| parser::errors_in(file, before, Some(before))).map(bare);
        let alignment = before.map(|before| Alignment::new(before, text));
        let counterparts = alignment.as_ref().zip(earlier.as_ref());
        let counterparts = counterparts.map(|(it, earlier)| it.counterparts(earlier, &errors, &self.respellings));
        let describe = |(at, error): (usize, &TextDiagnostic)| {
            // The parser marks all that it could not fit together, which may begin far above the mistake.
            let change = alignment.as_ref().and_then(|it| it.first_change_in(error.span));
            let novelty = match (&predecessor, counterparts.as_ref().map(|all| all[at].is_some())) {
                (Predecessor::None, _) | (_, Some(false)) => Novelty::New,
                (_, Some(true)) if change.is_none() => Novelty::Old,
                // An old error that reaches over changed lines may hide a new one.
                _ => Novelty::Unknown,
            };
            let start = change.unwrap_or(error.span.start);
            let message =
                format!("syntax error at `{}`", clip(text.line(text.line_of(start)).trim(), MAX_QUOTED_BYTES));
            let error = TextDiagnostic { span: Span { start, end: start }, message, ..error.clone() };
            placed(candidate, error, novelty, None)
        };
        Some(errors.iter().enumerate().map(describe).collect())
    }

    fn finish(self, servers: &Servers) -> CheckReport {
        let Checker { mut report, order, disputed, .. } = self;
        let settings = Vec::from_iter(order.baseline.changed_paths().filter(|it| lsp::is_project_file(it.file_name())));
        if !settings.is_empty() {
            report.notes.push(format!(
                "a change to {} can make errors in any file, and those count as old",
                some_of(&settings)
            ));
        }
        if let Some(first) = disputed.first() {
            let rest = if disputed.len() > 1 { " and elsewhere" } else { "" };
            report.notes.push(format!("ctxd's parser sees a syntax error at {first}{rest}, but the server sees none"));
        }
        if order.dependants.is_cut {
            report.notes.push("there was no time to find all files that use what has changed".into());
        }
        report.notes.extend(servers.notes());
        report.diagnostics.sort_by_cached_key(|it| (it.severity, it.novelty, it.file.path.clone(), it.offset));
        report
    }
}

/// Whether a diagnostic is about one of these modules. Some servers import only what the disk has, and so miss a deleted
/// file in the baseline too.
fn misses_any(modules: &[&str], diagnostic: &TextDiagnostic, text: &Text) -> bool {
    let names = |text: &str, module: &str| {
        let mut parts = text.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it));
        module.split('.').next().is_some_and(|name| !name.is_empty() && parts.any(|part| part == name))
    };
    modules.iter().any(|module| names(&diagnostic.message, module) && names(text.slice(diagnostic.span), module))
}

fn placed(candidate: &Candidate, found: TextDiagnostic, novelty: Novelty, server: Option<&str>) -> Diagnostic {
    let TextDiagnostic { span, severity, code, message } = found;
    let (line, column) = candidate.document.text.position_of(span.start);
    let (file, server) = (candidate.file.clone(), server.map(str::to_owned));
    Diagnostic { file, offset: span.start, line, column, severity, novelty, message, code, server }
}

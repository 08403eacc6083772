//! The files that a query cites by their path or module, and the functions in the frames of its stack traces.

use rustc_hash::FxHashMap;

use super::query::Query;
use super::reading::paths::QueryPath;
use crate::index::Doc;
use crate::model::{FileFacts, Lines, Symbol};
use crate::workspace::{File, Snapshot};

/// A path that fits more files says little about any of them.
const MAX_FITTING_FILES: usize = 8;
const MAX_FRAMES: usize = 40;
/// Folders that installing a package drops from its paths.
const SOURCE_FOLDERS: [&str; 2] = ["src", "lib"];
/// What a path counts for that shares only its end with a file's, and so may be a library's.
const PARTIAL_FIT: f32 = 0.5;
/// A trace runs through many files that are not at fault.
const FILE_OF_FRAME: f32 = 0.3;
/// A report is often about another version, in which a line was this far from where it is.
const LINE_DRIFT: f32 = 40.0;

/// Each with a strength from 0 to 1.
#[derive(Default)]
pub(super) struct CitedPlaces {
    /// By slot.
    pub files: FxHashMap<u32, f32>,
    pub chunks: FxHashMap<Doc, f32>,
    frames: usize,
}

fn raise(strengths: &mut FxHashMap<u32, f32>, key: u32, strength: f32) {
    if strength > 0.0 {
        strengths.entry(key).and_modify(|it| *it = it.max(strength)).or_insert(strength);
    }
}

impl CitedPlaces {
    pub fn find(snapshot: &Snapshot, query: &Query) -> CitedPlaces {
        let mut cited = CitedPlaces::default();
        if query.paths.is_empty() && query.uses.values().all(|it| it.qualifiers.is_empty()) {
            return cited;
        }
        let mut by_name: FxHashMap<&str, Vec<&File>> =
            query.paths.iter().map(|it| (last_part(&it.path), Vec::new())).collect();
        for file in query.filter.files(snapshot) {
            by_name.get_mut(file.path.file_name()).into_iter().for_each(|files| files.push(file));
            // Code imports much that is not at fault, so a module counts only where a sentence has it.
            let as_module = query.uses.get(file.path.stem()).filter(|it| it.is_identifier_in_sentence());
            if as_module.is_some_and(|it| it.is_qualified_by(last_part(file.path.folder()))) {
                cited.files.extend(snapshot.text_index().slot(file.key()).map(|slot| (slot, 1.0)));
            }
        }
        for path in &query.paths {
            let files = &by_name[last_part(&path.path)];
            let mut fits: Vec<_> = files.iter().map(|file| (fit(&path.path, file.path.as_str()), *file)).collect();
            let best = fits.iter().map(|(fit, _)| *fit).max();
            fits.retain(|(fit, _)| Some(*fit) == best);
            for &(fit, file) in fits.iter().filter(|_| fits.len() <= MAX_FITTING_FILES) {
                cited.add(snapshot, path, file, fit, 1.0 / fits.len() as f32);
            }
        }
        cited
    }

    fn add(&mut self, snapshot: &Snapshot, path: &QueryPath, file: &File, fit: PathFit, share: f32) {
        let index = snapshot.text_index();
        let Some(slot) = index.slot(file.key()).filter(|_| self.frames < MAX_FRAMES) else { return };
        let Ok(facts) = snapshot.indexed_facts(file) else { return };
        let function = function_of_frame(&facts, path);
        let strength = match fit {
            PathFit { is_whole: true, .. } => share,
            PathFit { parts, .. } if parts > 1 || function.is_some() => share * PARTIAL_FIT,
            _ => return,
        };
        let is_frame = function.is_some() && (path.line.is_some() || path.path.contains('/'));
        raise(&mut self.files, slot, strength * if is_frame && self.frames > 0 { FILE_OF_FRAME } else { 1.0 });
        let by_depth = 1.0 / (1.0 + self.frames as f32).sqrt();
        let line_in_function = path.line.filter(|&line| function.is_some_and(|it| it.lines.contains(line)));
        for (doc, chunk) in index.chunks(slot).zip(&facts.chunks) {
            let nearness = match (function, line_in_function, path.line) {
                (_, Some(line), _) => f32::from(chunk.lines.contains(line)),
                (Some(function), ..) => {
                    f32::from(function.name_span.start < chunk.span.end && chunk.span.start < function.span.end)
                }
                (None, _, Some(line)) => 1.0 - distance(chunk.lines, line) as f32 / LINE_DRIFT,
                (None, _, None) => 0.0,
            };
            raise(&mut self.chunks, doc, strength * by_depth * nearness);
        }
        self.frames += usize::from(is_frame || path.line.is_some());
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct PathFit {
    /// One of the two paths ends with all of the other.
    is_whole: bool,
    /// How many they share at their ends.
    parts: usize,
}

fn fit(cited: &str, own: &str) -> PathFit {
    let cited: Vec<&str> = cited.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
    let own: Vec<&str> = own.split('/').collect();
    let parts = cited.iter().rev().zip(own.iter().rev()).take_while(|(a, b)| a == b).count();
    let is_all_of_own = own[..own.len() - parts].iter().all(|folder| SOURCE_FOLDERS.contains(folder));
    PathFit { is_whole: parts == cited.len() || is_all_of_own && parts > 1, parts }
}

/// Of the file's functions whose name stands by the path, the one nearest to its line.
fn function_of_frame<'a>(facts: &'a FileFacts, path: &QueryPath) -> Option<&'a Symbol> {
    let named = facts.symbols.iter().filter(|it| it.kind.is_callable() && path.nearby_words.contains(&it.name));
    // The name of a constructor is also that of the class, which qualifies every method.
    let position = |symbol: &Symbol| path.nearby_words.iter().rposition(|word| *word == symbol.name);
    named.min_by_key(|it| (path.line.map(|line| distance(it.lines, line)), std::cmp::Reverse(position(it))))
}

fn distance(lines: Lines, line: u32) -> u32 {
    lines.first.saturating_sub(line).max(line.saturating_sub(lines.last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_from_elsewhere_fits_by_its_end() {
        let is_whole = |cited| fit(cited, "src/shop/models/base.py").is_whole;
        assert!(is_whole("/srv/site-packages/shop/models/base.py") && is_whole("./models/base.py"));
        assert!(is_whole("base.py") && !is_whole("/srv/site-packages/orm/models/base.py"));
    }
}

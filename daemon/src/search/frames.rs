//! The chunks that the frames of a stack trace lie in, and those that a query points at as in `cart.py:7`.

use rustc_hash::FxHashMap;

use super::query::Query;
use super::reading::paths::QueryPath;
use crate::index::Doc;
use crate::model::{Chunk, FileFacts, Lines, Symbol};
use crate::workspace::{File, Snapshot};

/// A path that fits more files says little about any of them.
const MAX_FITTING_FILES: usize = 8;
const MAX_FRAMES: usize = 40;
/// Folders that installing a package drops from its paths.
const SOURCE_FOLDERS: [&str; 2] = ["src", "lib"];
/// What a path counts for that shares only its end with a file's, and so may be a library's.
const PARTIAL_FIT: f32 = 0.5;
/// A report is often about another version, in which a line was this far from where it is.
const LINE_DRIFT: f32 = 40.0;
/// What is left of a guess, such as a chunk near the line, where frames outweigh all else.
const GUESS_IN_BARE_TRACE: f32 = 0.07;
const LIBRARY_FOLDERS: [&str; 5] = ["node_modules", "site-packages", "dist-packages", "gems", "vendor"];

#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    /// From 0 to 1. It falls from the innermost frame outward.
    pub strength: f32,
    pub line: Option<u32>,
}

pub(super) fn find(snapshot: &Snapshot, query: &Query) -> FxHashMap<Doc, Frame> {
    let mut by_name: FxHashMap<&str, Vec<&File>> =
        query.paths.iter().map(|it| (last_part(&it.path), Vec::new())).collect();
    if !by_name.is_empty() {
        for file in query.filter.files(snapshot) {
            by_name.get_mut(file.path.file_name()).into_iter().for_each(|files| files.push(file));
        }
    }
    let frames = query
        .paths
        .iter()
        .map(|path| (path.line, chunks_of_frame(snapshot, query, path, &by_name[last_part(&path.path)])));
    let mut found: FxHashMap<Doc, Frame> = FxHashMap::default();
    for (depth, (line, chunks)) in frames.filter(|(_, chunks)| !chunks.is_empty()).take(MAX_FRAMES).enumerate() {
        for (doc, strength) in chunks {
            let (known, strength) = (found.entry(doc).or_default(), strength / (1.0 + depth as f32).sqrt());
            if strength > known.strength {
                *known = Frame { strength, line };
            }
        }
    }
    found
}

/// `namesakes` are the files that have the name which the path ends in.
fn chunks_of_frame(snapshot: &Snapshot, query: &Query, path: &QueryPath, namesakes: &[&File]) -> Vec<(Doc, f32)> {
    let mut fits: Vec<_> = namesakes.iter().map(|file| (fit(&path.path, file.path.as_str()), *file)).collect();
    let best = fits.iter().map(|(fit, _)| *fit).max();
    fits.retain(|(fit, _)| Some(*fit) == best);
    let (index, mut chunks) = (snapshot.text_index(), Vec::new());
    let guess = if query.is_bare_trace { GUESS_IN_BARE_TRACE } else { 1.0 };
    let is_of_library = path.path.split('/').any(|folder| LIBRARY_FOLDERS.contains(&folder));
    for &(fit, file) in fits.iter().filter(|_| fits.len() <= MAX_FITTING_FILES) {
        let (Some(slot), Ok(facts)) = (index.slot(file.key()), snapshot.indexed_facts(file)) else { continue };
        let function = function_of_frame(&facts, path);
        let by_path = match fit {
            PathFit { is_whole: true, .. } => 1.0,
            PathFit { parts, .. } if parts > 1 || function.is_some() => {
                PARTIAL_FIT * if is_of_library { guess } else { 1.0 }
            }
            // A file at the root has no folder to share.
            _ if query.is_bare_trace && !is_of_library && !file.path.as_str().contains('/') => PARTIAL_FIT,
            _ => continue,
        };
        let strengths =
            facts.chunks.iter().map(|it| by_path * nearness(it, function, path.line, guess) / fits.len() as f32);
        chunks.extend(index.chunks(slot).zip(strengths).filter(|(_, strength)| *strength > 0.0));
    }
    chunks
}

/// Where the function and the line disagree, the function is believed.
fn nearness(chunk: &Chunk, function: Option<&Symbol>, line: Option<u32>, guess: f32) -> f32 {
    match (function, line) {
        (Some(function), Some(line)) if function.lines.contains(line) => chunk.lines.contains(line).into(),
        (Some(function), _) => {
            (function.name_span.start < chunk.span.end && chunk.span.start < function.span.end).into()
        }
        (None, Some(line)) if chunk.lines.contains(line) => 1.0,
        (None, Some(line)) => guess * (1.0 - distance(chunk.lines, line) as f32 / LINE_DRIFT),
        (None, None) => 0.0,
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

//! Every line that matches a pattern, found with ripgrep's libraries in the files of a snapshot.

use std::time::{Duration, Instant};

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{Searcher, SearcherBuilder, sinks};
use rayon::prelude::*;

use super::filter::Filter;
use super::snippet::clip_around;
use crate::model::{ContentId, Span};
use crate::workspace::{Definition, File, Snapshot, cores};

const DEFAULT_LIMIT: usize = 100;
const MAX_LIMIT: usize = 100_000;
const MAX_PATTERN_BYTES: usize = 8192;
const MAX_COMPILED_BYTES: usize = 10 << 20;
const MAX_LINE_BYTES: usize = 500;
/// A slow pattern can take minutes over one file, so whole lines of about this size are searched at a time.
const SLICE_BYTES: usize = 16 << 10;
/// One more thread is started for each so many files.
const FILES_PER_THREAD: usize = 64;
const MAX_THREADS: usize = 16;
const MAX_TIME: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum BadPattern {
    #[error("the pattern is empty; give the text or regular expression to find")]
    Empty,
    #[error("the pattern has {0} bytes, and the limit is {MAX_PATTERN_BYTES}; shorten it")]
    TooLong(usize),
    #[error("limit {0} is more than the most, {MAX_LIMIT}; page with `offset` instead")]
    Limit(usize),
    #[error("{0}\nmend the regular expression, or search for the text as it is with `fixed` (-F)")]
    Regex(#[from] grep_regex::Error),
    #[error("the search passed its limit of {MAX_TIME:?}; simplify the pattern, or narrow it with `under`")]
    TooSlow,
}

pub struct Pattern(RegexMatcher);

impl Pattern {
    pub fn new(pattern: &str, is_fixed: bool, ignores_case: bool) -> Result<Pattern, BadPattern> {
        match pattern.len() {
            0 => return Err(BadPattern::Empty),
            length if length > MAX_PATTERN_BYTES => return Err(BadPattern::TooLong(length)),
            _ => {}
        }
        let mut builder = RegexMatcherBuilder::new();
        // `crlf` lets `$` match before a carriage return, so a file gives the same lines however it was saved. A pattern
        // that names the carriage return is about just that difference.
        let is_about_returns = !is_fixed && pattern.contains(r"\r");
        builder.multi_line(true).crlf(!is_about_returns).line_terminator(Some(b'\n')).size_limit(MAX_COMPILED_BYTES);
        Ok(Pattern(builder.fixed_strings(is_fixed).case_insensitive(ignores_case).build(pattern)?))
    }
}

/// Which of all matches to return.
#[derive(Clone, Copy)]
pub struct Page {
    offset: usize,
    limit: usize,
}

impl Page {
    /// A limit of zero means the default.
    pub fn new(offset: usize, limit: usize) -> Result<Page, BadPattern> {
        match limit {
            0 => Ok(Page { offset, limit: DEFAULT_LIMIT }),
            1..=MAX_LIMIT => Ok(Page { offset, limit }),
            _ => Err(BadPattern::Limit(limit)),
        }
    }
}

#[derive(Default)]
pub struct GrepMatches {
    pub total: usize,
    pub total_files: usize,
    pub page: Vec<GrepMatch>,
}

pub struct GrepMatch {
    pub file: File,
    pub line: u32,
    pub column: u32,
    /// The line, clipped around the match if it is long.
    pub text: String,
    /// The match within `text`.
    pub span: Span,
    pub definition: Option<Definition>,
    pub cell: Option<u32>,
}

pub fn grep(snapshot: &Snapshot, pattern: &Pattern, filter: &Filter, page: Page) -> Result<GrepMatches, BadPattern> {
    let deadline = Instant::now() + MAX_TIME;
    let is_over = || snapshot.is_cancelled() || Instant::now() > deadline;
    let files: Vec<&File> = filter.files(snapshot).collect();
    let counts = count_matches(snapshot, pattern, &files, &is_over);
    let (mut matches, mut scanner) = (GrepMatches::default(), Scanner::new(pattern, &is_over));
    for (file, count) in files.into_iter().zip(counts).filter(|(_, count)| *count > 0) {
        let (skipped, room) = (page.offset.saturating_sub(matches.total), page.limit - matches.page.len());
        if skipped < count && room > 0 && !is_over() {
            let Some(found) = scanner.matches(snapshot, file, skipped, room) else { continue };
            matches.page.extend(found);
        }
        matches.total += count;
        matches.total_files += 1;
    }
    if is_over() { Err(BadPattern::TooSlow) } else { Ok(matches) }
}

/// The number of matching lines in each file. Each search has threads of its own: in a shared pool, a slow pattern
/// would hold up the searches of every workspace.
fn count_matches(
    snapshot: &Snapshot,
    pattern: &Pattern,
    files: &[&File],
    is_over: &(dyn Fn() -> bool + Sync),
) -> Vec<usize> {
    let start = || (Scanner::new(pattern, is_over), Vec::new());
    let count = |(scanner, buffer): &mut (Scanner, Vec<u8>), file: &&File| scanner.count(snapshot, file, buffer);
    let threads = (files.len() / FILES_PER_THREAD).min(cores()).min(MAX_THREADS);
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "grep".into()).build().ok();
    match (threads > 1).then(pool).flatten() {
        Some(pool) => pool.install(|| files.par_iter().with_min_len(FILES_PER_THREAD).map_init(start, count).collect()),
        None => {
            let mut state = start();
            files.iter().map(|file| count(&mut state, file)).collect()
        }
    }
}

struct Scanner<'a> {
    /// Its own copy, since threads that share one contend for its caches.
    matcher: RegexMatcher,
    searcher: Searcher,
    is_over: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Scanner<'a> {
    fn new(pattern: &Pattern, is_over: &'a (dyn Fn() -> bool + Sync)) -> Scanner<'a> {
        let searcher = SearcherBuilder::new().bom_sniffing(false).build();
        Scanner { matcher: pattern.0.clone(), searcher, is_over }
    }

    fn lines(&mut self, mut text: &[u8], mut visit: impl FnMut(u32) -> bool) {
        let (mut lines_before, mut goes_on) = (0, true);
        while goes_on && !text.is_empty() && !(self.is_over)() {
            let newline = text.get(SLICE_BYTES..).and_then(|rest| memchr::memchr(b'\n', rest));
            let (slice, rest) = text.split_at(newline.map_or(text.len(), |at| SLICE_BYTES + at + 1));
            let sink = sinks::Bytes(|line, _| {
                goes_on = visit(lines_before + line as u32);
                Ok(goes_on)
            });
            self.searcher.search_slice(&self.matcher, slice, sink).expect("searching memory does no I/O");
            if !rest.is_empty() {
                lines_before += memchr::memchr_iter(b'\n', slice).count() as u32;
            }
            text = rest;
        }
    }

    fn count_in(&mut self, text: &[u8]) -> usize {
        let mut count = 0;
        self.lines(text, |_| {
            count += 1;
            true
        });
        count
    }

    /// Most files do not match, so the common case is searched as read, and only hashed if it does.
    fn count(&mut self, snapshot: &Snapshot, file: &File, buffer: &mut Vec<u8>) -> usize {
        if (self.is_over)() {
            return 0;
        }
        if !file.is_plain_utf8 {
            return snapshot.text(file).map_or(0, |text| self.count_in(text.as_str().as_bytes()));
        }
        buffer.clear();
        let was_read = snapshot.source().read_bytes(&file.path, file.stamp.size, buffer).is_ok();
        let count = self.count_in(buffer);
        if was_read && buffer.len() as u64 == file.stamp.size && (count == 0 || ContentId::of(buffer) == file.content) {
            return count;
        }
        snapshot.mark_changing(&file.path);
        0
    }

    /// None if the file has changed since it was counted.
    fn matches(&mut self, snapshot: &Snapshot, file: &File, skipped: usize, room: usize) -> Option<Vec<GrepMatch>> {
        let text = snapshot.text(file).ok()?;
        let mut lines = Vec::new();
        self.lines(text.as_str().as_bytes(), |line| {
            lines.push(line);
            lines.len() < skipped + room
        });
        let found = lines.into_iter().skip(skipped).map(|line| {
            let whole = text.line(line);
            let first = self.matcher.find(whole.as_bytes()).ok().flatten();
            let (start, end) = first.map_or((0, 0), |first| (first.start(), first.end()));
            let (start, end) = (whole.floor_char_boundary(start), whole.ceil_char_boundary(end));
            let (clipped, shown_start) = clip_around(whole, start, MAX_LINE_BYTES);
            let indent = whole.len() - whole.trim_start().len();
            let offset = text.line_start(line) + start.max(indent) as u32;
            GrepMatch {
                file: file.clone(),
                line,
                column: start as u32 + 1,
                span: (shown_start..clipped.floor_char_boundary(shown_start + end - start)).into(),
                text: clipped,
                definition: if file.has_keys() { None } else { snapshot.definition_at(file, offset) },
                cell: snapshot.cell_at(file, text.line_start(line) + start as u32),
            }
        });
        Some(found.collect())
    }
}

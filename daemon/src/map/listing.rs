//! Chooses as much of a map as fits an answer's budget.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Entrances, Focus, Map, MappedFile};
use crate::model::{RelPath, clip};
use crate::navigate::signature;
use crate::workspace::{Definition, Snapshot};

const DEFAULT_MAX_BYTES: usize = 8000;
/// What the text takes besides files and folders: its heading, notes and last line.
const FRAME_BYTES: usize = 330;
/// What a line takes besides its path or signature.
const FILE_LINE_BYTES: usize = 20;
const SYMBOL_LINE_BYTES: usize = 26;
const FOLDER_BYTES: usize = 10;
const MAX_SIGNATURE_BYTES: usize = 90;
/// A line with a short signature, by which to share the budget among few files.
const USUAL_LINE_BYTES: usize = 90;
const MIN_SYMBOLS: usize = 3;
/// Routes and entry points take at most one part in this many.
const SHARE_OF_ENTRANCES: usize = 3;
const MAX_FOLDERS: usize = 12;

pub struct MapListing<'a> {
    /// The largest folders, each with its number of files. A map with a focus has none.
    pub folders: Vec<(String, u32)>,
    pub entrances: Entrances,
    pub files: Vec<ListedFile<'a>>,
}

pub struct ListedFile<'a> {
    pub mapped: &'a MappedFile,
    /// Each with its clipped signature.
    pub symbols: Vec<(Definition, String)>,
}

impl<'a> MapListing<'a> {
    /// The first file is listed even if it does not fit.
    pub fn new(
        snapshot: &Snapshot,
        map: &'a Map,
        under: &RelPath,
        focus: &Focus,
        max_bytes: Option<usize>,
    ) -> MapListing<'a> {
        let max_bytes = max_bytes.unwrap_or(DEFAULT_MAX_BYTES);
        let folders = if focus.is_given { Vec::new() } else { folders(&map.files, MAX_FOLDERS.min(max_bytes / 500)) };
        let folder_bytes: usize = folders.iter().map(|(path, _)| path.len() + FOLDER_BYTES).sum();
        let focused = FxHashSet::from_iter(focus.files.iter().map(|file| &file.path));
        let is_wanted = |path: &RelPath| path.is_under(under) && (!focus.is_given || focused.contains(path));
        let entrances = Entrances::new(snapshot, is_wanted, max_bytes / SHARE_OF_ENTRANCES);
        let mut room = max_bytes.saturating_sub(FRAME_BYTES + folder_bytes + entrances.bytes);
        let symbols_each = (room / USUAL_LINE_BYTES / map.files.len().max(1)).max(MIN_SYMBOLS);
        let mut files = Vec::new();
        for (rank, mapped) in map.files.iter().enumerate() {
            // The first files deserve more lines than the last.
            let count = symbols_each + MIN_SYMBOLS.saturating_sub(rank / 2);
            let symbols = mapped.symbols(snapshot, focus, count).into_iter().map(|definition| {
                let clipped = String::from(clip(&signature(snapshot, &definition), MAX_SIGNATURE_BYTES));
                (definition, clipped)
            });
            let file = ListedFile { mapped, symbols: symbols.collect() };
            let bytes = file.bytes();
            if bytes > room && rank > 0 {
                break;
            }
            room = room.saturating_sub(bytes);
            files.push(file);
        }
        MapListing { folders, entrances, files }
    }
}

impl ListedFile<'_> {
    fn bytes(&self) -> usize {
        let line_bytes = |(it, signature): &(Definition, String)| {
            signature.len() + it.qualified_name().len() - it.symbol().name.len() + SYMBOL_LINE_BYTES
        };
        self.mapped.file.path.as_str().len() + FILE_LINE_BYTES + self.symbols.iter().map(line_bytes).sum::<usize>()
    }
}

/// The `count` largest folders, at the first depth at which none holds nearly everything.
fn folders(files: &[MappedFile], count: usize) -> Vec<(String, u32)> {
    let folder_at =
        |file: &MappedFile, depth| file.file.path.folder().split('/').take(depth).collect::<Vec<_>>().join("/");
    let sizes_at = |depth| {
        let mut sizes = BTreeMap::<String, u32>::new();
        files.iter().for_each(|file| *sizes.entry(folder_at(file, depth)).or_default() += 1);
        sizes
    };
    let deepest = files.iter().map(|file| file.file.path.folder().split('/').count()).max().unwrap_or(1);
    let is_spread = |sizes: &BTreeMap<String, u32>| sizes.values().all(|size| *size as usize * 4 <= files.len() * 3);
    let sizes = (1..=deepest).map(sizes_at).find(is_spread).unwrap_or_default();
    let mut folders: Vec<_> = sizes.into_iter().collect();
    folders.sort_by_key(|(_, files)| std::cmp::Reverse(*files));
    folders.truncate(count);
    folders
}

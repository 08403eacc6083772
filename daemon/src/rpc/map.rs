//! The answer to `Impact.RepoMap`: as much of the map as fits.

use std::collections::BTreeMap;

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::request::invalid;
use super::wire::{batch, symbol};
use crate::map::{Focus, MappedFile, map};
use crate::model::clip;
use crate::workspace::Snapshot;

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
const MAX_FOLDERS: usize = 12;

pub(super) fn respond(snapshot: &Snapshot, request: &pb::RepoMapRequest) -> Result<pb::RepoMapResponse, Status> {
    let under = snapshot.locate_scope(&request.under).map_err(invalid)?;
    let (mut focus, mut response) = (Focus::default(), pb::RepoMapResponse::default());
    if !request.focus.is_empty() {
        let (found, errors) =
            batch(snapshot, "focus", &request.focus, String::clone, |item| focus.add(snapshot, item))?;
        response.errors = errors;
        if found.is_empty() {
            return Ok(response);
        }
    }
    let map = map(snapshot, &under, &focus);
    response.total_files = map.files.len() as u32;
    response
        .notes
        .extend(map.sampled.map(|count| format!("ranks and counts come from the uses in {count} files only")));

    let max_bytes = if request.max_bytes == 0 { DEFAULT_MAX_BYTES } else { request.max_bytes as usize };
    if request.focus.is_empty() {
        response.folders = folders(&map.files, MAX_FOLDERS.min(max_bytes / 500));
    }
    let folder_bytes: usize = response.folders.iter().map(|folder| folder.path.len() + FOLDER_BYTES).sum();
    let mut room = max_bytes.saturating_sub(FRAME_BYTES + folder_bytes);
    let symbols_each = (room / USUAL_LINE_BYTES / map.files.len().max(1)).max(MIN_SYMBOLS);
    for (rank, mapped) in map.files.iter().enumerate() {
        // The first files deserve more lines than the last.
        let count = symbols_each + MIN_SYMBOLS.saturating_sub(rank / 2);
        let symbols = mapped.symbols(snapshot, &focus, count).into_iter().map(|definition| {
            let whole = symbol(snapshot, &definition);
            pb::Symbol { signature: clip(&whole.signature, MAX_SIGNATURE_BYTES).into(), ..whole }
        });
        let file = pb::MappedFile {
            path: mapped.file.path.to_string(),
            users: mapped.users as u32,
            symbols: symbols.collect(),
        };
        let line_bytes =
            |it: &pb::Symbol| it.signature.len() + it.qualified_name.len() - it.name.len() + SYMBOL_LINE_BYTES;
        let bytes = file.path.len() + FILE_LINE_BYTES + file.symbols.iter().map(line_bytes).sum::<usize>();
        if bytes > room && rank > 0 {
            break;
        }
        room = room.saturating_sub(bytes);
        response.files.push(file);
    }
    Ok(response)
}

/// The `count` largest folders, at the first depth at which none holds nearly everything.
fn folders(files: &[MappedFile], count: usize) -> Vec<pb::MappedFolder> {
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
    let mut folders: Vec<_> = sizes.into_iter().map(|(path, files)| pb::MappedFolder { path, files }).collect();
    folders.sort_by_key(|folder| std::cmp::Reverse(folder.files));
    folders.truncate(count);
    folders
}

//! Finds the files of the checkout that a report's paths mean. A report may come from another folder or machine, from
//! an installed copy of the code, or name files by import path.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::model::escape_path;
use crate::workspace::{File, Snapshot};

/// Only files of code are found.
pub fn locate<'p>(snapshot: &Snapshot, written: impl Iterator<Item = &'p str>) -> BTreeMap<&'p str, File> {
    let (mut found, mut foreign) = (BTreeMap::new(), Vec::new());
    for path in written {
        let inside = snapshot.root().relativize(&escape_path(path.as_ref())).ok();
        match inside.and_then(|inside| snapshot.file(inside.as_str())) {
            Some(file) => _ = found.insert(path, file.clone()),
            None => foreign.push(path),
        }
    }
    let ours: Vec<&str> = snapshot.files().map(|file| file.path.as_str()).collect();
    let moved = match_by_ending(&foreign, &ours).into_iter();
    found.extend(moved.filter_map(|(path, own)| Some((path, snapshot.file(own)?.clone()))));
    found.retain(|_, file| holds_code(file));
    found
}

/// A template or a page does not count, as the lines of a report are those of the code that was made from it.
pub fn holds_code(file: &File) -> bool {
    file.language.is_some_and(|language| {
        let is_page = language.syntax.grammar().is_none() && language.running.configures(&file.path);
        language.holds_code() && !is_page
    })
}

/// Pairs paths that end alike. One shared name may be chance, as with a library's `utils.py`, so a pair counts only if
/// the same change of folder finds most of the files around it.
fn match_by_ending<'p, 'o>(foreign: &[&'p str], ours: &[&'o str]) -> Vec<(&'p str, &'o str)> {
    let mut by_name = FxHashMap::<&str, Vec<(Vec<&str>, &'o str)>>::default();
    for &own in ours {
        let parts: Vec<&str> = own.split('/').collect();
        by_name.entry(parts[parts.len() - 1]).or_default().push((parts, own));
    }
    let foreign: Vec<(Vec<&str>, &'p str)> =
        foreign.iter().map(|&path| (path.split(['/', '\\']).collect(), path)).collect();
    let namesakes = |parts: &[&str]| by_name.get(parts[parts.len() - 1]).map_or(&[][..], Vec::as_slice);

    let mut files_below = FxHashMap::<&[&str], usize>::default();
    let mut votes = FxHashMap::<_, usize>::default();
    for (parts, _) in &foreign {
        (0..parts.len()).for_each(|depth| *files_below.entry(&parts[..depth]).or_default() += 1);
        namesakes(parts).iter().for_each(|(own, _)| *votes.entry(differing_folders(parts, own)).or_default() += 1);
    }
    let mut pairs = Vec::new();
    for (parts, path) in &foreign {
        let likely = namesakes(parts).iter().filter_map(|(own_parts, own)| {
            let folders = differing_folders(parts, own_parts);
            // An installed package stands among others, which say nothing about it.
            let around = &parts[..(folders.0.len() + 1).min(parts.len() - 1)];
            let count = votes[&folders];
            (2 * count > files_below[around]).then_some((count, std::cmp::Reverse(folders.1.len()), *own))
        });
        pairs.extend(likely.max().map(|(.., own)| (*path, own)));
    }
    pairs
}

/// What is left of two paths without their common ending.
fn differing_folders<'a>(a: &'a [&'a str], b: &'a [&'a str]) -> (&'a [&'a str], &'a [&'a str]) {
    let common = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    (&a[..a.len() - common], &b[..b.len() - common])
}

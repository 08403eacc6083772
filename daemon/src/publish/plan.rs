//! Which packs a new pointer keeps. What the others still hold is packed again, so their number stays small. Pure.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashSet;

/// Once this many packs are below one of these sizes and not below the one before, they are merged.
const MERGED_AT: usize = 8;
const TIER_BYTES: [u64; 3] = [128 << 10, 1 << 20, 4 << 20];

/// For each pack, given by its size and its items, the places of the items that are of no use; or none if it is not kept.
/// Takes what the kept ones hold out of `wanted`.
pub(super) fn keep<Item: Eq + Hash + Clone>(
    packs: &[(u64, Vec<Item>)],
    wanted: &mut FxHashSet<Item>,
) -> Vec<Option<Vec<u32>>> {
    let mut unclaimed = wanted.clone();
    let is_half_used = Vec::from_iter(packs.iter().map(|(_, items)| {
        let used = items.iter().filter(|item| unclaimed.remove(item)).count();
        used > 0 && 2 * used >= items.len()
    }));
    let tier_of = |bytes: u64| TIER_BYTES.iter().position(|&limit| bytes < limit);
    let mut crowds = BTreeMap::<usize, usize>::new();
    for tier in packs.iter().zip(&is_half_used).filter(|it| *it.1).filter_map(|((bytes, _), _)| tier_of(*bytes)) {
        *crowds.entry(tier).or_default() += 1;
    }
    let outdated = |((bytes, items), is_half_used): (&(u64, Vec<Item>), bool)| {
        let is_kept = is_half_used && tier_of(*bytes).is_none_or(|tier| crowds[&tier] < MERGED_AT);
        is_kept.then(|| (0..).zip(items).filter(|(_, item)| !wanted.remove(item)).map(|(place, _)| place).collect())
    };
    packs.iter().zip(is_half_used).map(outdated).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn over_many_commits_every_item_is_held_once_and_packs_stay_few() {
        const ITEM_BYTES: u64 = 10_000;
        let mut random = fastrand::Rng::with_seed(3);
        let (mut commit, mut packs) = (Vec::from_iter(0..2000u32), Vec::<(u64, Vec<u32>)>::new());
        let mut large_uploads = 0;
        for version in 2000..2500 {
            commit[random.usize(..2000)] = version;
            let mut wanted = FxHashSet::from_iter(commit.iter().copied());
            let (verdicts, mut held) = (keep(&packs, &mut wanted), Vec::from_iter(wanted.iter().copied()));
            let new = Vec::from_iter(held.chunks(800).map(|it| (it.len() as u64 * ITEM_BYTES, it.to_vec())));
            large_uploads += usize::from(wanted.len() as u64 * ITEM_BYTES > 2_000_000);
            let kept = Vec::from_iter(packs.into_iter().zip(verdicts).filter_map(|(pack, it)| Some((pack, it?))));
            for ((_, items), outdated) in &kept {
                held.extend((0..).zip(items).filter(|(place, _)| !outdated.contains(place)).map(|(_, item)| item));
            }
            assert_eq!((held.len(), FxHashSet::from_iter(&held)), (commit.len(), FxHashSet::from_iter(&commit)));
            packs = kept.into_iter().map(|(pack, _)| pack).chain(new).collect();
            assert!(packs.len() <= 3 + 3 * MERGED_AT);
        }
        assert!(large_uploads <= 3, "{large_uploads}");
    }
}

//! Cuts a step into shards, each a range of the new keys. A shard fits in a cache, and any thread can make it.
//! As in sample sort, the ends of the ranges come from a sorted sample of the keys.

use std::ops::{Range, RangeInclusive};

use crate::algebra::CompactSort;
use crate::engine::transfer::SHARD;

/// A state as a bitset, whose most significant word comes first.
pub(super) type Key<const W: usize> = [u64; W];

/// More samples make the shards more even.
const SAMPLES_A_SHARD: usize = 16;
/// A stretch of at most this many keys is cheaper to filter than to bisect further.
const SHORTEST_BISECTED: usize = SHARD / 32;

#[inline(always)]
pub(super) fn union<const W: usize>(a: &Key<W>, b: &Key<W>) -> Key<W> {
    std::array::from_fn(|word| a[word] | b[word])
}

/// Splits the keys from `least` up into ranges, so that each holds about a shard of the new keys `key(0)` to
/// `key(entries - 1)`.
pub(super) fn ranges<const W: usize>(
    least: Key<W>,
    entries: usize,
    key: &dyn Fn(usize) -> Key<W>,
) -> Vec<RangeInclusive<Key<W>>> {
    let samples = if entries < 2 * SHARD { 0 } else { entries / SHARD * SAMPLES_A_SHARD };
    let mut keys = Vec::new();
    for sample in 0..samples {
        keys.push(key(sample * (entries / samples)));
    }
    keys.retain(|key| *key > least);
    keys.compact_sort_by(Ord::cmp);
    let (mut ranges, mut start) = (Vec::new(), least);
    for sample in (SAMPLES_A_SHARD..keys.len()).step_by(SAMPLES_A_SHARD) {
        if keys[sample] > start {
            ranges.push(start..=predecessor(keys[sample]));
            start = keys[sample];
        }
    }
    ranges.push(start..=[u64::MAX; W]);
    ranges
}

fn predecessor<const W: usize>(mut key: Key<W>) -> Key<W> {
    let mut borrows = true;
    for word in key.iter_mut().rev() {
        (*word, borrows) = word.overflowing_sub(borrows.into());
    }
    key
}

/// Finds, by bisection, the ascending keys that may land in `range` once `bits` are set. It visits stretches
/// of their indices in order; the stretches include every key that lands there, and may include others. All
/// the keys of a stretch share the common prefix of its first and last key, which bounds where they land.
pub(super) fn landing<const W: usize>(
    among: Range<usize>,
    key: &dyn Fn(usize) -> Key<W>,
    (bits, range): (&Key<W>, &RangeInclusive<Key<W>>),
    visit: &mut dyn FnMut(Range<usize>),
) {
    if among.is_empty() {
        return;
    }
    let (first, last) = (key(among.start), key(among.end - 1));
    let (mut least, mut most, mut has_parted) = ([0; W], [0; W], false);
    for word in 0..W {
        let differ = u64::MAX.checked_shr((first[word] ^ last[word]).leading_zeros()).unwrap_or(0);
        let loose = if has_parted { u64::MAX } else { differ };
        (least[word], most[word]) = (first[word] & !loose | bits[word], first[word] | loose | bits[word]);
        has_parted = loose != 0;
    }
    if most < *range.start() || least.max(first) > *range.end() {
        return;
    }
    if among.len() <= SHORTEST_BISECTED || range.contains(&least) && range.contains(&most) {
        return visit(among);
    }
    let middle = among.start.midpoint(among.end);
    landing(among.start..middle, key, (bits, range), visit);
    landing(middle..among.end, key, (bits, range), visit);
}

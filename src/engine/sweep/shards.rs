//! A step cut into shards by the new keys. Each fits a cache, and any thread can make it.

use std::ops::{Range, RangeInclusive};

use crate::error::Result;
use crate::run::Budget;

/// The most significant word comes first.
pub(super) type Key<const W: usize> = [u64; W];

/// So many entries stay in the second cache.
const SHARD: usize = 1 << if cfg!(test) { 6 } else { 14 };
const SAMPLES_A_SHARD: usize = 16;

#[inline(always)]
pub(super) fn union<const W: usize>(a: &Key<W>, b: &Key<W>) -> Key<W> {
    std::array::from_fn(|word| a[word] | b[word])
}

/// Ranges of the keys from `least` up, with about a shard of these new keys in each.
pub(super) fn ranges<const W: usize>(
    least: Key<W>,
    entries: usize,
    key: impl Fn(usize) -> Key<W>,
) -> Vec<RangeInclusive<Key<W>>> {
    let samples = if entries < 2 * SHARD { 0 } else { entries / SHARD * SAMPLES_A_SHARD };
    let mut keys: Vec<_> =
        (0..samples).map(|sample| key(sample * (entries / samples))).filter(|key| *key > least).collect();
    keys.sort_unstable();
    let mut starts: Vec<_> =
        [least].into_iter().chain(keys.into_iter().skip(SAMPLES_A_SHARD).step_by(SAMPLES_A_SHARD)).collect();
    starts.dedup();
    let before = |mut key: Key<W>| {
        let mut borrows = true;
        key.iter_mut().rev().for_each(|word| (*word, borrows) = word.overflowing_sub(borrows.into()));
        key
    };
    let ends = starts[1..].iter().copied().map(before).chain([[u64::MAX; W]]);
    starts.iter().zip(ends).map(|(&start, end)| start..=end).collect()
}

/// How many threads so many shards repay.
pub(super) fn threads(shards: usize, budget: &Budget) -> usize {
    if shards < 4 { 1 } else { budget.threads().min(shards / 2) }
}

/// Makes one list of the shards' own.
pub(super) fn join<T: Copy + Send + Sync>(
    shards: &mut [Vec<T>],
    whole: &mut Vec<T>,
    budget: &Budget,
) -> Result<()> {
    if let [shard] = shards {
        std::mem::swap(whole, shard);
        return Ok(());
    }
    let Some(&filler) = shards.iter().flatten().next() else {
        whole.clear();
        return Ok(());
    };
    fit(whole, shards.iter().map(Vec::len).sum(), filler);
    let mut rest = &mut whole[..];
    let copies = shards.iter().map(|shard| (shard, rest.split_off_mut(..shard.len()).unwrap_or_default()));
    budget.deal(&mut vec![(); threads(shards.len(), budget)], copies, |(), (from, to)| {
        to.copy_from_slice(from);
        Ok(())
    })
}

/// Gives a list this length, whatever it then holds, and not much more room.
pub(super) fn fit<T: Copy>(list: &mut Vec<T>, length: usize, filler: T) {
    if length > list.capacity() || 2 * length + SHARD < list.capacity() {
        *list = Vec::new();
        list.reserve_exact(length + length / 4);
    }
    list.resize(length, filler);
}

/// Visits, in order, stretches of some ascending keys, among them all that land in `range` once `bits`
/// are set. Keys between two others share their prefix, which bounds where they land.
pub(super) fn landing<const W: usize>(
    among: Range<usize>,
    key: &impl Fn(usize) -> Key<W>,
    (bits, range): (&Key<W>, &RangeInclusive<Key<W>>),
    visit: &mut impl FnMut(Range<usize>),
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
    if among.len() <= SHARD / 32 || range.contains(&least) && range.contains(&most) {
        return visit(among);
    }
    let middle = among.start.midpoint(among.end);
    landing(among.start..middle, key, (bits, range), visit);
    landing(middle..among.end, key, (bits, range), visit);
}

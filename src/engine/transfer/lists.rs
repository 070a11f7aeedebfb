//! The lists of a layer, which threads make in *shards* that fit a cache.

use crate::error::Result;
use crate::run::Budget;

/// The entries in a shard, chosen so that they stay in the second-level cache.
pub(in crate::engine) const SHARD: usize = 1 << if cfg!(test) { 6 } else { 14 };

/// The number of threads to use, so that each has at least two shards.
pub(in crate::engine) fn threads(shards: usize, budget: &Budget) -> usize {
    if shards < 4 { 1 } else { budget.threads().min(shards / 2) }
}

/// Concatenates the shards' lists into `whole`.
pub(in crate::engine) fn join<T: Copy + Send + Sync>(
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

/// Gives a list this length and not much more capacity. Its contents are then arbitrary.
pub(in crate::engine) fn fit<T: Copy>(list: &mut Vec<T>, length: usize, filler: T) {
    if length > list.capacity() || 2 * length + SHARD < list.capacity() {
        *list = Vec::new();
        list.reserve_exact(length + length / 4);
    }
    list.resize(length, filler);
}

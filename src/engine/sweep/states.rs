//! The states of a sweep, kept sorted so that equal ones meet without hashing.
//!
//! A key has one bit for each slot of the frontier, the next slot highest. So the states that bar
//! the next slot are the upper part of the list. Setting a bit keeps the order among the keys that
//! had it and among those that did not, so one merge restores it.

use std::ops::{Range, RangeInclusive};

use super::schedule::{Schedule, Step};
use super::shards::{Key, landing, ranges, union};
use crate::engine::transfer::{Addition, Program, States, Stretch, fit, join, threads};
use crate::error::Result;
use crate::run::{Budget, Lease};

/// The bytes leased for an entry's addition, and for each word of its key, which is held twice while it is
/// copied. Both include the spare capacity that lists keep.
const ADDITION_BYTES: usize = 6;
const KEY_WORD_BYTES: usize = 20;

/// The one state in which nothing is barred. Only this file is compiled for each size of key.
pub(super) fn initial<'a>(schedule: &'a Schedule, budget: &'a Budget) -> Result<Box<dyn States + 'a>> {
    Ok(match schedule.width / 64 {
        0 => Box::new(SortedKeys::<1>::new(schedule, budget)?),
        1 => Box::new(SortedKeys::<2>::new(schedule, budget)?),
        2..4 => Box::new(SortedKeys::<4>::new(schedule, budget)?),
        4..16 => Box::new(SortedKeys::<16>::new(schedule, budget)?),
        _ => unreachable!("no sweep is offered past the widest frontier"),
    })
}

/// A key, and the [`Addition`] that leads to it.
type Entry<const W: usize> = (Key<W>, Addition);

struct SortedKeys<'a, const W: usize> {
    keys: Vec<Key<W>>,
    schedule: &'a Schedule,
    /// The new keys of each shard.
    fresh: Vec<Vec<Key<W>>>,
    /// The buffers of each thread.
    scratches: Vec<Scratch<W>>,
    lease: Lease,
    budget: &'a Budget,
}

impl<'a, const W: usize> SortedKeys<'a, W> {
    fn new(schedule: &'a Schedule, budget: &'a Budget) -> Result<Self> {
        let keys = vec![[0; W]];
        Ok(Self { keys, schedule, fresh: Vec::new(), scratches: Vec::new(), lease: budget.lease(0)?, budget })
    }
}

impl<const W: usize> States for SortedKeys<'_, W> {
    fn key_words(&self) -> usize {
        W
    }

    fn words(&self) -> &[u64] {
        self.keys.as_flattened()
    }

    fn restore(&mut self, words: &[u64]) -> Result<()> {
        self.lease.cover(size_of_val(words))?;
        self.keys = words.as_chunks().0.to_vec();
        Ok(())
    }

    fn retain(&mut self, kept: &[bool]) {
        let mut kept = kept.iter();
        self.keys.retain(|_| kept.next() == Some(&true));
    }

    fn advance(&mut self, turn: usize, program: &mut Program) -> Result<()> {
        let (step, old, budget) = (self.schedule.step(turn), self.keys.len(), self.budget);
        let free = if step.may_be_barred { self.keys.partition_point(|key| key[0] >> 63 == 0) } else { old };
        let gaps = step.joining.iter().map(|&rank| key_of(0..rank)).collect();
        let layer = Layer { keys: &self.keys, free, step, gaps, bars: key_of(step.bars.iter().copied()) };
        let new_key = |entry: usize| {
            if entry < old { layer.key(entry) } else { union(&layer.key(entry - old), &layer.bars) }
        };
        // The states that meet the closing covers are the highest.
        let ranges = ranges(key_of(0..step.closes), old + free, &new_key);

        self.lease.cover((old + free) * (ADDITION_BYTES + KEY_WORD_BYTES * W))?;
        let threads = threads(ranges.len(), budget);
        while self.scratches.len() < threads {
            self.scratches.push(Scratch { placed: Vec::new(), spare: Vec::new(), lease: budget.lease(0)? });
        }
        program.stretches.resize_with(ranges.len(), Stretch::default);
        self.fresh.resize_with(ranges.len(), Vec::new);
        let shards = ranges.iter().zip(&mut program.stretches).zip(&mut self.fresh);
        budget.deal(&mut self.scratches[..threads], shards, |scratch, ((range, stretch), keys)| {
            scratch.make(&layer, range, stretch, keys)
        })?;

        program.states = self.fresh.iter().map(Vec::len).sum();
        join(&mut self.fresh, &mut self.keys, budget)
    }
}

/// The old states, as a step sees them.
struct Layer<'a, const W: usize> {
    keys: &'a [Key<W>],
    /// This many states, at the start of the list, do not bar the slot.
    free: usize,
    step: &'a Step,
    /// For each slot that joins the frontier, the mask of the ranks before it.
    gaps: Vec<Key<W>>,
    bars: Key<W>,
}

impl<const W: usize> Layer<'_, W> {
    /// Rewrites a key in the ranks of the new frontier. This keeps the order among the keys that do not bar
    /// the slot, and among those that do.
    #[inline(always)]
    fn moved(&self, key: &Key<W>) -> Key<W> {
        let key = if self.step.may_be_barred { without_first(key) } else { *key };
        self.gaps.iter().fold(key, |key, before| with_gap(&key, before))
    }

    fn key(&self, state: usize) -> Key<W> {
        self.moved(&self.keys[state])
    }

    /// Appends some states with their new keys, in simple passes that the compiler can vectorise.
    fn append(&self, states: Range<usize>, places: bool, entries: &mut Vec<Entry<W>>) {
        let (start, shift) = (entries.len(), self.step.may_be_barred);
        let entry =
            |(key, state)| (if shift { without_first(key) } else { *key }, Addition::of(state, places));
        entries.extend(self.keys[states.clone()].iter().zip(states).map(entry));
        for before in &self.gaps {
            entries[start..].iter_mut().for_each(|entry| entry.0 = with_gap(&entry.0, before));
        }
    }
}

/// One thread's buffers.
struct Scratch<const W: usize> {
    placed: Vec<Entry<W>>,
    spare: Vec<Entry<W>>,
    lease: Lease,
}

impl<const W: usize> Scratch<W> {
    /// A sentinel that ends a sorted run. It is above every key, since no key has its last bit set.
    const END: Entry<W> = ([u64::MAX; W], Addition::NONE);

    /// Makes the new states in a range of keys, by merging three sorted runs: the states that could place the
    /// slot and skip it, the states that bar it, and the states that place it.
    fn make(
        &mut self,
        layer: &Layer<W>,
        range: &RangeInclusive<Key<W>>,
        stretch: &mut Stretch,
        keys: &mut Vec<Key<W>>,
    ) -> Result<()> {
        self.place(layer, range)?;
        let within = |states: Range<usize>| {
            let keys = &layer.keys[states.clone()];
            states.start + keys.partition_point(|key| layer.moved(key) < *range.start())
                ..states.start + keys.partition_point(|key| layer.moved(key) <= *range.end())
        };
        let (skipped, barred) = (within(0..layer.free), within(layer.free..layer.keys.len()));
        let (middle, entries) = (skipped.len() + 1, skipped.len() + barred.len() + self.placed.len());
        self.lease.refit(&mut self.spare, skipped.len() + barred.len() + 2)?;
        for states in [skipped, barred] {
            layer.append(states, false, &mut self.spare);
            self.spare.push(Self::END);
        }
        self.placed.push(Self::END);
        fit(keys, entries, [0; W]);
        fit(&mut stretch.additions, entries, Addition::NONE);

        let (skipped, barred) = self.spare.split_at(middle);
        let ([mut a, mut b, mut c], mut last, mut states) = ([0; 3], Self::END.0, 0);
        for made in &mut stretch.additions {
            let take_barred = barred[b].0 < skipped[a].0;
            let unplaced = if take_barred { &barred[b] } else { &skipped[a] };
            let take_placed = self.placed[c].0 < unplaced.0;
            let (key, addition) = if take_placed { self.placed[c] } else { *unplaced };
            a += usize::from(!take_placed & !take_barred);
            b += usize::from(!take_placed & take_barred);
            c += usize::from(take_placed);
            (keys[states], *made) = (key, addition.opening(key != last));
            (states, last) = (states + usize::from(key != last), key);
        }
        keys.truncate(states);
        (0..layer.step.closes).for_each(|_| keys.iter_mut().for_each(|key| *key = without_first(key)));
        stretch.states = states;
        Ok(())
    }

    /// Fills `placed` with the free states that land in a range once the slot's bars are set, in order.
    fn place(&mut self, layer: &Layer<W>, range: &RangeInclusive<Key<W>>) -> Result<()> {
        /// With more bits to set, one sort beats the merges.
        const MOST_MERGES: usize = 6;
        let mut sources = Vec::new();
        landing(0..layer.free, &|state| layer.key(state), (&layer.bars, range), &mut |states| {
            sources.push(states)
        });
        let most = sources.iter().map(Range::len).sum::<usize>() + 2;
        self.lease.refit(&mut self.placed, most)?;
        if self.spare.capacity() < most {
            self.lease.refit(&mut self.spare, most)?;
        }
        sources.into_iter().for_each(|states| layer.append(states, true, &mut self.placed));
        if *range != ([0; W]..=[u64::MAX; W]) {
            self.placed.retain(|entry| range.contains(&union(&entry.0, &layer.bars)));
        }
        let (mut some, mut all) = ([0; W], [u64::MAX; W]);
        self.placed.iter().for_each(|(key, _)| {
            (some, all) = (union(&some, key), std::array::from_fn(|word| all[word] & key[word]))
        });
        // A bit on which all the keys agree cannot disturb their order, so those bits are set at once.
        let (mut merged, mut bars) = (Vec::new(), layer.bars);
        for &rank in &layer.step.bars {
            if has(&some, rank) && !has(&all, rank) {
                merged.push(rank);
            }
        }
        let sort = merged.len() > MOST_MERGES;
        if sort {
            merged.clear();
        }
        for &rank in &merged {
            bars[usize::from(rank) / 64] &= !(1 << 63 >> (rank % 64));
        }
        self.placed.iter_mut().for_each(|entry| entry.0 = union(&entry.0, &bars));
        if sort {
            self.placed.sort_unstable_by_key(|entry| entry.0);
        }
        merged.into_iter().for_each(|rank| self.set_bit(rank));
        Ok(())
    }

    /// Splits `placed` by a bit, sets it, and merges the two runs.
    fn set_bit(&mut self, rank: u16) {
        let bit = key_of([rank]);
        let had = self.placed.iter().filter(|entry| has(&entry.0, rank)).count();
        let runs = &mut self.spare;
        runs.resize(self.placed.len() + 2, Self::END);
        let (mut a, mut b) = (0, had + 1);
        for &(key, addition) in &self.placed {
            let set = has(&key, rank);
            runs[if set { a } else { b }] = (union(&key, &bit), addition);
            (a, b) = (a + usize::from(set), b + usize::from(!set));
        }
        (runs[a], runs[b]) = (Self::END, Self::END);
        let (mut a, mut b) = (0, had + 1);
        for entry in &mut self.placed {
            if runs[b].0 < runs[a].0 {
                *entry = runs[b];
                b += 1;
            } else {
                *entry = runs[a];
                a += 1;
            }
        }
    }
}

fn key_of<const W: usize>(ranks: impl IntoIterator<Item = u16>) -> Key<W> {
    let mut key = [0; W];
    ranks.into_iter().for_each(|rank| key[usize::from(rank) / 64] |= 1 << 63 >> (rank % 64));
    key
}

fn has<const W: usize>(key: &Key<W>, rank: u16) -> bool {
    key[usize::from(rank) / 64 % W] << (rank % 64) >> 63 == 1
}

/// Drops rank 0, and moves the others up.
fn without_first<const W: usize>(key: &Key<W>) -> Key<W> {
    std::array::from_fn(|word| key[word] << 1 | key.get(word + 1).map_or(0, |next| next >> 63))
}

/// Moves down all ranks but those in `before`, which leaves a clear bit after them.
fn with_gap<const W: usize>(key: &Key<W>, before: &Key<W>) -> Key<W> {
    let after = |word: usize| key[word] & !before[word];
    std::array::from_fn(|word| {
        key[word] & before[word] | after(word) >> 1 | if word > 0 { after(word - 1) << 63 } else { 0 }
    })
}

//! The states of a sweep, kept sorted so that equal ones meet without hashing.
//!
//! A key has one bit for each slot of the frontier, the next slot highest. So the states that bar
//! the next slot are the upper part of the list. Setting a bit keeps the order among the keys that
//! had it and among those that did not, so one merge restores it.

use super::schedule::Step;
use crate::error::{Complaint, Result};
use crate::run::{Budget, Lease};

/// The most significant word comes first.
type Key<const W: usize> = [u64; W];

/// A key, and the [`Addition`] that leads to it.
type Entry<const W: usize> = (Key<W>, Addition);

/// Adds an old state's value to a new state's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Addition(u32);

impl Addition {
    const PLACES: u32 = 1 << 31;
    const OPENS: u32 = 1 << 30;

    /// The old state.
    #[inline(always)]
    pub fn source(self) -> usize {
        (self.0 % Self::OPENS) as usize
    }

    /// Whether the slot stands.
    #[inline(always)]
    pub fn places(self) -> bool {
        self.0 & Self::PLACES != 0
    }

    /// Whether this is the first addition to the next new state.
    #[inline(always)]
    pub fn opens(self) -> bool {
        self.0 & Self::OPENS != 0
    }
}

/// The additions of one step, by new state.
#[derive(Clone, Debug, Default)]
pub(super) struct Program {
    pub additions: Vec<Addition>,
    pub states: usize,
}

impl Program {
    /// So many runs of additions, of about equal length, each with the number of new states that it fills.
    pub fn stretches(&self, number: usize) -> impl Iterator<Item = (&[Addition], usize)> {
        let (mut rest, mut states) = (&self.additions[..], self.states);
        (1..=number).rev().map(move |left| {
            let end = (rest.len() / left..rest.len()).find(|&at| rest[at].opens()).unwrap_or(rest.len());
            let stretch = rest.split_off(..end).unwrap_or_default();
            let own =
                if left == 1 { states } else { stretch.iter().filter(|addition| addition.opens()).count() };
            states -= own;
            (stretch, own)
        })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.additions[..])
    }
}

pub(super) struct States<'a, const W: usize> {
    keys: Vec<Key<W>>,
    program: Program,
    placed: Vec<Entry<W>>,
    spare: Vec<Entry<W>>,
    lease: Lease,
    budget: &'a Budget,
}

impl<'a, const W: usize> States<'a, W> {
    /// No key has its last bit set, so this ends a run.
    const END: Entry<W> = ([u64::MAX; W], Addition(0));

    /// The one state in which nothing is barred.
    pub fn new(budget: &'a Budget) -> Result<Self> {
        let (keys, program) = (vec![[0; W]], Program::default());
        Ok(Self { keys, program, placed: Vec::new(), spare: Vec::new(), lease: budget.lease(0)?, budget })
    }

    pub fn copy(&self) -> Result<Self> {
        let mut copy = Self::new(self.budget)?;
        copy.lease.grow(size_of_val(self.keys()))?;
        copy.keys = self.keys.clone();
        Ok(copy)
    }

    pub fn keys(&self) -> &[Key<W>] {
        &self.keys
    }

    pub fn retain(&mut self, kept: &[bool]) {
        let mut kept = kept.iter();
        self.keys.retain(|_| kept.next() == Some(&true));
    }

    /// Decides one slot.
    pub fn advance(&mut self, step: &Step) -> Result<&Program> {
        let old = self.keys.len();
        if old >= Addition::OPENS as usize {
            return Err(
                Complaint::new("the problem is too large: the sweep is limited to 2^30 states").past_limit()
            );
        }
        let free = if step.may_be_barred { self.keys.partition_point(|key| key[0] >> 63 == 0) } else { old };
        if step.may_be_barred {
            self.keys.iter_mut().for_each(|key| *key = without_first(key));
        }
        for &rank in &step.joining {
            let before = key_of::<W>(0..rank);
            self.keys.iter_mut().for_each(|key| *key = with_gap(key, &before));
        }
        self.lease.refit(&mut self.spare, old + 2)?;
        self.place(free, &step.bars)?;

        let entries =
            |states: std::ops::Range<usize>| states.map(|state| (self.keys[state], Addition(state as u32)));
        self.spare.clear();
        self.spare.extend(entries(0..free).chain([Self::END]).chain(entries(free..old)).chain([Self::END]));
        self.placed.push(Self::END);
        self.lease.refit(&mut self.keys, old + free)?;
        self.lease.refit(&mut self.program.additions, old + free)?;
        self.budget.check()?;

        let (skipped, barred) = self.spare.split_at(free + 1);
        // The states that meet the closing covers are the upper part of each run.
        let met = key_of::<W>(0..step.closes);
        let [mut a, mut b, mut c] =
            [skipped, barred, &self.placed].map(|run| run.partition_point(|entry| entry.0 < met));
        let mut last = Self::END.0;
        for _ in a + b + c..old + free {
            let take_barred = barred[b].0 < skipped[a].0;
            let unplaced = if take_barred { &barred[b] } else { &skipped[a] };
            let take_placed = self.placed[c].0 < unplaced.0;
            let (key, addition) = if take_placed { self.placed[c] } else { *unplaced };
            a += usize::from(!take_placed & !take_barred);
            b += usize::from(!take_placed & take_barred);
            c += usize::from(take_placed);
            if key != last {
                self.keys.push(key);
            }
            self.program.additions.push(Addition(addition.0 | (u32::from(key != last) * Addition::OPENS)));
            last = key;
        }
        (0..step.closes).for_each(|_| self.keys.iter_mut().for_each(|key| *key = without_first(key)));
        self.program.states = self.keys.len();
        Ok(&self.program)
    }

    /// Fills `placed` with the first `free` states, each with the bits at `ranks` set, in order.
    fn place(&mut self, free: usize, ranks: &[u16]) -> Result<()> {
        /// With more bits to set, one sort beats the merges.
        const MOST_MERGES: usize = 6;
        let keys = &self.keys[..free];
        let (mut some, mut all) = ([0; W], [u64::MAX; W]);
        keys.iter().for_each(|key| {
            (some, all) = (union(&some, key), std::array::from_fn(|word| all[word] & key[word]))
        });
        // A bit that all keys share cannot disturb their order.
        let (mut merged, mut at_once): (Vec<u16>, Vec<u16>) =
            ranks.iter().partition(|&&rank| has(&some, rank) && !has(&all, rank));
        let sort = merged.len() > MOST_MERGES;
        if sort {
            at_once.append(&mut merged);
        }
        let bars = key_of(at_once);
        self.lease.refit(&mut self.placed, free + 1)?;
        self.placed.extend(
            (0..).zip(keys).map(|(state, key)| (union(key, &bars), Addition(state | Addition::PLACES))),
        );
        if sort {
            self.placed.sort_unstable_by_key(|entry| entry.0);
        }
        for rank in merged {
            self.budget.check()?;
            self.set_bit(rank);
        }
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

fn union<const W: usize>(a: &Key<W>, b: &Key<W>) -> Key<W> {
    std::array::from_fn(|word| a[word] | b[word])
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

//! The transfer-matrix method, as far as the sweep and the frontier engine share it.
//!
//! The slots are decided in order, one in each *turn*. Partial placements with the same *state* have the same
//! completions, so they are merged, and the states after one turn are a *layer*. An engine defines its states.
//! It turns each layer into the next, and into a list of additions (`program`). Everything else is here:
//!
//! - `walk` goes through the turns, and replays the programs of a row that repeats.
//! - `table` holds a sum for each state, and `sums` is the only place that knows what is added.
//! - `summation` says what each turn adds, and `windows` which sums can still matter.
//! - `job` counts, with checkpoints.
//! - `retrace` goes back through the layers, for `sample` to draw placements and for `occupancy` to count them by slot.

mod job;
mod lists;
mod occupancy;
mod program;
mod retrace;
mod sample;
mod summation;
mod sums;
mod table;
mod walk;
mod windows;

pub(super) use job::{SEAM_MARKS, Unit, run};
pub(super) use lists::{SHARD, fit, join, threads};
pub(super) use occupancy::occupancy;
pub(super) use program::{Addition, Program, Stretch};
pub(super) use sample::{Target, sample};
pub(crate) use summation::PieceCount;
pub(super) use summation::Summation;
pub(super) use sums::Semiring;
pub(super) use table::{Table, volume};
pub(super) use walk::{Walk, repetition};
pub(super) use windows::{PowerRanges, Windows};

use crate::error::Result;
use crate::run::Budget;

/// The steps of an engine for one model and one order of its slots.
pub(super) trait Transfer: Sync {
    /// A number for the step of each turn. Steps with the same number do the same to the states.
    fn sequence(&self) -> &[u32];

    /// Numbers that change if a bit of a state comes to mean anything else.
    fn marks(&self) -> Vec<u64>;

    /// The first layer, which has one state.
    fn start<'a>(&'a self, budget: &'a Budget) -> Result<Box<dyn States + 'a>>;
}

/// One layer of states. Each is a *key* of some words, and their order depends only on the set of keys.
pub(super) trait States {
    /// The number of words in a key.
    fn key_words(&self) -> usize;

    /// The keys, one after another.
    fn words(&self) -> &[u64];

    fn len(&self) -> usize {
        self.words().len() / self.key_words()
    }

    /// Replaces the states by those of some earlier [`Self::words`].
    fn restore(&mut self, words: &[u64]) -> Result<()>;

    /// Keeps the states whose flag is set.
    fn retain(&mut self, kept: &[bool]);

    /// Decides the slot of a turn. It overwrites `program` with the additions that turn the old states' sums
    /// into the new ones'.
    fn advance(&mut self, turn: usize, program: &mut Program) -> Result<()>;
}

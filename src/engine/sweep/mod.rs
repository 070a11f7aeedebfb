//! The transfer-matrix method, one slot at a time. It is also called frontier-based search, or dynamic
//! programming over a broken profile. See Calkin and Wilf, "The number of independent sets in a grid graph" (1998).
//!
//! The slots are decided in order. The *frontier* is the set of later slots that conflict with a decided one, and
//! a *state* says which of them are barred. Partial placements with the same state have the same completions, so
//! they are merged. A cover constraint is one more bit, which is on the frontier from its first guard to its
//! last; only the states that have met it go on. Each slot costs one pass over the states, and there are at most
//! 2^w states for a frontier of width w.
//!
//! This is the fast path of the frontier engine for conflicts and plain covers. Its keys stay sorted (`states`), so
//! a step needs no hashing, and reads the old sums in order. The sums themselves are left to `transfer`.

mod cost;
mod growth;
mod job;
mod schedule;
mod shards;
mod sieve;
mod states;

pub(crate) use cost::sweep_has_room;
pub(super) use cost::{dry_run, from_known_states};
pub(crate) use growth::memory_lacked;
pub(super) use growth::{LEAST_STATE_BYTES, LEAST_SWEPT_BYTES, extrapolated_states, is_far_too_many};
pub(super) use job::{Sweep, occupancy, sample};
pub(super) use sieve::sieve;

use schedule::Schedule;

use super::{Offer, Survey};
use crate::model::Sort;

/// The sorts of constraint that a sweep takes.
pub(super) const SORTS: &[Sort] = &[Sort::Line, Sort::Pair, Sort::Cover];

/// The widest frontier that a key can hold, with one bit to spare.
const WIDEST: usize = 16 * 64 - 1;

pub(super) fn offers(survey: &Survey) -> Result<Vec<Offer>, String> {
    match (cost::offer(survey), sieve::offer(survey)) {
        (Err(reason), None) => Err(reason),
        (frontier, sieve) => Ok(frontier.into_iter().chain(sieve).collect()),
    }
}

//! The coverage bound for set cover, with variable fixing, and the branching on covers.
//!
//! Give each open cover a weight. A slot's *gain* is the weight of the open covers that it reaches, and the
//! *demand* is the weight that must still be met. The best gains that the quotas have room for must add up to
//! the demand, or the node is pruned. Their excess is the *slack*: a slot whose gain is more than the slack
//! below the least of those best gains is in no placement, and is barred. The weights are first all 1, and
//! then those of the `relaxation`.
//!
//! Functions marked `inline(always)` count bits, and are compiled for each instruction set. The others are
//! kept out of line, so that they are compiled once.

use std::cmp::Reverse;

use super::bits::{count_common, count_members, for_common, for_members};
use super::counters::SlicedCounters;
use super::lookahead;
use super::node::Node;
use super::relaxation::Relaxation;
use super::tables::{Tables, VectorTables};
use crate::engine::vector::{Vectors, padded};
use crate::model::{Bitset, Slot};

/// A slot that is an orbit of several pieces shares its gain among them. Gains are then scaled by this
/// number, which most orbit sizes divide, and each share is rounded up so that the bound stays valid.
const ORBIT_SCALE: u64 = 48;

// The thresholds below only choose between exact methods. They are rough hand-set values.

/// The bound is skipped where there is room for so many pieces for each demanded cover, since it cannot
/// prune.
const AMPLE_ROOM: u64 = 4;
/// With more free slots than this for each kind, bit-sliced counters are quicker than a popcount for each
/// slot.
const SLICING_SLOTS_PER_KIND: usize = 8;
/// The relaxation repays its cost where so many pieces are left to place.
const RELAXATION_ROOM: u64 = 6;
/// The relaxation also repays from so many pieces, if each need meet at most [`SHORT_REACH`] covers.
const SHORT_REACH_RELAXATION_ROOM: u64 = 3;
const SHORT_REACH: u64 = 9;
/// A kind is placed first if it reaches at least this fraction, 3/2, of what the weakest kind reaches.
const STRENGTH_RATIO: (u32, u32) = (3, 2);
/// Dominance takes quadratic time to test, and is rare among more candidates than this.
const MOST_CANDIDATES_FOR_DOMINANCE: usize = 16;

/// The gains of one kind's free slots.
#[derive(Default)]
struct Ranking {
    /// Each slot, after the gain of one of its pieces. Empty if the gains were counted by bit slices.
    slots: Vec<(u64, Slot)>,
    /// The three best gains in `slots`, in descending order, padded with 0.
    top_three: [u64; 3],
    /// The number of further pieces that the kind's quota allows.
    room: usize,
    /// The sum of the `room` best gains.
    total: u64,
    /// The least of the `room` best gains.
    threshold: u64,
    best: u64,
}

/// Scratch space for the bound, which one thread reuses at every node.
#[derive(Default)]
pub(super) struct Gains {
    /// By kind.
    rankings: Vec<Ranking>,
    relaxation: Relaxation,
    scratch: Vec<u64>,
}

/// The number of pieces that a slot places.
#[inline]
fn size(tables: &Tables, slot: Slot) -> usize {
    if tables.has_orbits { tables.model.weights[slot as usize].size.into() } else { 1 }
}

impl Gains {
    /// Says whether the covers can still be met. If some are still demanded, gives the node its children.
    #[inline(always)]
    pub fn branch(
        &mut self,
        isa: impl Vectors,
        tables: &Tables,
        node: &mut Node,
        powers: &[u32],
        skips_dominated: bool,
        steps: &mut u64,
    ) -> bool {
        let (model, words) = (&tables.model, node.open.0.len());
        let (open, scored) =
            (count_members(&node.open.0), count_common(&node.open.0, &tables.scored.0) as usize);
        // The number of the score's covers that may stay unmet.
        let misses = model
            .score
            .as_ref()
            .map_or(Some(0), |score| score.covers.len().checked_sub(score.degrees.least as usize));
        let Some(misses) = misses else { return false };
        let demand = (open - scored.min(misses)) as u64;
        if demand == 0 {
            return true;
        }
        self.rankings.resize_with(powers.len(), Ranking::default);
        let mut room = 0;
        for (ranking, (tally, power)) in self.rankings.iter_mut().zip(model.tallies.iter().zip(powers)) {
            ranking.room = (tally.degrees.most - power) as usize;
            room += ranking.room as u64;
        }
        if room < AMPLE_ROOM * demand {
            let free = count_members(&node.free.0);
            let mut slack = if let Some(vectors) = &tables.vectors
                && SLICING_SLOTS_PER_KIND * powers.len() < free
            {
                *steps += (3 * open + 30 * powers.len()) as u64;
                self.bound_by_slices(isa, vectors, node, demand)
            } else {
                *steps += (free * (1 + words)) as u64;
                // A set of covers whose length is known stays in registers.
                match node.open.0[..] {
                    [a] => self.count_gains(tables, &node.free, &[a]),
                    [a, b] => self.count_gains(tables, &node.free, &[a, b]),
                    [a, b, c] => self.count_gains(tables, &node.free, &[a, b, c]),
                    _ => self.count_gains(tables, &node.free, &node.open.0),
                }
                self.bound(tables, &mut node.free, demand)
            };
            let repays = room >= RELAXATION_ROOM
                || room >= SHORT_REACH_RELAXATION_ROOM && demand <= SHORT_REACH * room;
            if slack.is_some() && model.score.is_none() && repays {
                slack = self.bound_by_relaxation(tables, node, room, steps);
            }
            let Some(slack) = slack else { return false };
            if let Some(kind) = self.strongest_kind(tables) {
                self.branch_on_kind(tables, node, kind, slack);
                if room <= lookahead::MOST_PIECES {
                    lookahead::prune_children(isa, tables, node, powers, demand, steps);
                }
                return node.choices() > 0;
            }
        }

        // Branch on the open cover with the fewest free attackers, preferring one that must be met.
        *steps += (open * (2 + node.free.0.len())) as u64;
        let (mut hardest, mut lost, mut is_alive) = (None, 0, true);
        for_members(
            &node.open.0,
            #[inline(always)]
            |cover| {
                let is_scored = cover >= model.cover_constraints.len();
                match count_common(tables.attackers.row(cover), &node.free.0) {
                    0 if is_scored => lost += 1,
                    0 => is_alive = false,
                    attackers => {
                        hardest = Some(hardest.map_or((is_scored, attackers, cover), |best| {
                            (is_scored, attackers, cover).min(best)
                        }))
                    }
                }
            },
        );
        let Some((is_scored, _, cover)) = hardest.filter(|_| is_alive && lost <= misses) else {
            return false;
        };
        self.branch_on_cover(tables, node, cover);
        node.may_skip = is_scored && lost < misses;
        *steps += (10 * node.candidates.len()) as u64;
        if skips_dominated && node.candidates.len() <= MOST_CANDIDATES_FOR_DOMINANCE {
            mark_dominated(tables, node);
        }
        true
    }

    /// Fills the rankings with the gains where each open cover weighs 1.
    #[inline(always)]
    fn count_gains(&mut self, tables: &Tables, free: &Bitset, open: &[u64]) {
        rank(
            &mut self.rankings,
            tables,
            free,
            #[inline(always)]
            |slot| count_common(&tables.reach.row(slot)[..open.len()], open).into(),
        );
    }

    /// Does the work of [`Self::count_gains`] and [`Self::bound`] on all slots at once, without listing them.
    #[inline(always)]
    fn bound_by_slices(
        &mut self,
        isa: impl Vectors,
        VectorTables { kinds, attackers }: &VectorTables,
        Node { free, open, .. }: &mut Node,
        demand: u64,
    ) -> Option<u64> {
        let (mut gains, slots) = (SlicedCounters::new(isa), isa.vector(padded(&free.0)));
        for_members(
            &open.0,
            #[inline(always)]
            |cover| gains.increment(isa.vector(attackers[cover])),
        );
        for (ranking, &kind) in self.rankings.iter_mut().zip(kinds) {
            ranking.slots.clear();
            [ranking.total, ranking.threshold, ranking.best] = if ranking.room == 0 {
                [0; 3]
            } else {
                gains.best(isa.and(slots, isa.vector(kind)), ranking.room as u64)
            };
        }
        let slack = self.slack(demand)?;
        for (ranking, &kind) in self.rankings.iter().zip(kinds) {
            if ranking.threshold > slack {
                free.subtract(&isa.words(isa.and(gains.below(ranking.threshold - slack), isa.vector(kind))));
            }
        }
        Some(slack)
    }

    /// [`Self::bound`] under the weights that the relaxation finds.
    #[inline(never)]
    fn bound_by_relaxation(
        &mut self,
        tables: &Tables,
        node: &mut Node,
        room: u64,
        steps: &mut u64,
    ) -> Option<u64> {
        let demand = self.relaxation.solve(tables, node, room as f32, steps);
        rank(&mut self.rankings, tables, &node.free, |slot| self.relaxation.gain(slot));
        self.bound(tables, &mut node.free, demand)
    }

    /// Sums the best gains in the rankings, bars the slots that fall too far short of them, and returns the
    /// slack. `None` means that the demand cannot be met.
    #[inline(never)]
    fn bound(&mut self, tables: &Tables, free: &mut Bitset, demand: u64) -> Option<u64> {
        for ranking in &mut self.rankings {
            ranking.best = ranking.top_three[0];
            if tables.has_orbits {
                for (gain, slot) in &mut ranking.slots {
                    *gain = (ORBIT_SCALE * *gain).div_ceil(size(tables, *slot) as u64);
                }
                ranking.best = ranking.slots.iter().map(|&(gain, _)| gain).max().unwrap_or(0);
            }
            let mut top = &ranking.top_three[..ranking.room.min(3)];
            if ranking.room > 3 || tables.has_orbits && ranking.room > 0 {
                self.scratch.clear();
                self.scratch.extend(piece_gains(tables, &ranking.slots));
                self.scratch.resize(self.scratch.len().max(ranking.room), 0);
                self.scratch.select_nth_unstable_by_key(ranking.room - 1, |&gain| Reverse(gain));
                top = &self.scratch[..ranking.room];
            }
            (ranking.total, ranking.threshold) = (top.iter().sum(), top.last().copied().unwrap_or(0));
        }
        let slack = self.slack(if tables.has_orbits { ORBIT_SCALE * demand } else { demand })?;
        for Ranking { slots, threshold, .. } in
            self.rankings.iter_mut().filter(|ranking| ranking.threshold > 0)
        {
            slots.retain(|&(gain, slot)| {
                let stays_free = threshold.saturating_sub(gain) * size(tables, slot) as u64 <= slack;
                if !stays_free {
                    free.remove(slot);
                }
                stays_free
            });
        }
        Some(slack)
    }

    #[inline]
    fn slack(&self, demand: u64) -> Option<u64> {
        self.rankings.iter().map(|ranking| ranking.total).sum::<u64>().checked_sub(demand)
    }

    /// Among the kinds that can still gain, one that reaches much more than another, if there is one.
    fn strongest_kind(&self, tables: &Tables) -> Option<usize> {
        let strength = |kind: usize| tables.kinds[kind].strength;
        let live = || (0..self.rankings.len()).filter(|&kind| self.rankings[kind].best > 0);
        let (strongest, weakest) = (live().max_by_key(|&kind| strength(kind))?, live().map(strength).min()?);
        (STRENGTH_RATIO.1 * strength(strongest) >= STRENGTH_RATIO.0 * weakest).then_some(strongest)
    }

    /// Branches on which slot of this kind has the best gain of those placed.
    #[inline(always)]
    fn branch_on_kind(&mut self, tables: &Tables, node: &mut Node, kind: usize, slack: u64) {
        let ranking = &mut self.rankings[kind];
        if ranking.slots.is_empty() {
            for_common(
                &node.free.0,
                &tables.kinds[kind].slots.0,
                #[inline(always)]
                |slot| {
                    ranking
                        .slots
                        .push((count_common(tables.reach.row(slot), &node.open.0).into(), slot as Slot))
                },
            );
        }
        ranking.list_candidates(tables, node, slack);
    }

    /// Makes candidates of the free attackers of a cover, with those that meet the most open covers first.
    #[inline(always)]
    fn branch_on_cover(&mut self, tables: &Tables, node: &mut Node, cover: usize) {
        self.scratch.clear();
        let key = |slot: usize, gain: u32| u64::from(!gain) << 32 | slot as u64;
        for_common(tables.attackers.row(cover), &node.free.0, |slot| node.candidates.push(slot as Slot));
        for slot in node.candidates.iter().map(|&slot| slot as usize) {
            self.scratch.push(key(slot, count_common(tables.reach.row(slot), &node.open.0)));
        }
        self.scratch.sort_unstable();
        node.candidates.iter_mut().zip(&self.scratch).for_each(|(slot, &key)| *slot = key as Slot);
    }
}

impl Ranking {
    /// Makes candidates of the slots in descending order of gain. A child bars the earlier candidates, so the
    /// list ends where the slots that remain lose more than the slack.
    #[inline(never)]
    fn list_candidates(&mut self, tables: &Tables, node: &mut Node, slack: u64) {
        // A key that is one number sorts without branches.
        self.slots.sort_unstable_by_key(|&(gain, slot)| u128::from(!gain) << 32 | u128::from(slot));
        for first in 0..self.slots.len() {
            if piece_gains(tables, &self.slots[first..]).take(self.room).sum::<u64>() + slack < self.total {
                return;
            }
            node.candidates.push(self.slots[first].1);
        }
        node.may_skip = slack >= self.total;
    }
}

/// Lists each kind's free slots with their gains.
#[inline(always)]
fn rank(rankings: &mut [Ranking], tables: &Tables, free: &Bitset, gain: impl Fn(usize) -> u64) {
    for (ranking, kind) in rankings.iter_mut().zip(&tables.kinds) {
        ranking.slots.clear();
        let mut top = [0; 3];
        for_common(
            &free.0,
            &kind.slots.0,
            #[inline(always)]
            |slot| {
                let gain = gain(slot);
                top = [top[0].max(gain), top[1].max(top[0].min(gain)), top[2].max(top[1].min(gain))];
                ranking.slots.push((gain, slot as Slot));
            },
        );
        ranking.top_three = top;
    }
}

/// The gain of each slot, repeated for each of its pieces.
#[inline]
fn piece_gains(tables: &Tables, slots: &[(u64, Slot)]) -> impl Iterator<Item = u64> {
    slots.iter().flat_map(|&(gain, slot)| std::iter::repeat_n(gain, size(tables, slot)))
}

/// Marks each candidate whose open covers are all reached by one earlier candidate of the same kind and size.
#[inline(never)]
fn mark_dominated(tables: &Tables, node: &mut Node) {
    let reach = |slot: Slot| tables.reach.row(slot as usize);
    for (index, &slot) in node.candidates.iter().enumerate() {
        let dominates = |&other: &Slot| {
            let mut words = reach(slot).iter().zip(reach(other)).zip(&node.open.0);
            words.all(|((own, other), open)| own & open & !other == 0)
                && tables.model.weights[slot as usize] == tables.model.weights[other as usize]
        };
        node.dominated |= u64::from(node.candidates[..index].iter().any(dominates)) << index;
    }
}

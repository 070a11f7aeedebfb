//! Local search with constraint weighting and a short tabu list, in the manner of NuMVC (Cai, Su, Luo and
//! Sattar, 2013). It finds good placements early on boards of any size, and proves nothing.
//!
//! The number of pieces of each kind is fixed. A move takes away a piece that is in conflict or is the least
//! useful, and then adds one where it has the fewest conflicts and meets the most weight. Covers that stay
//! unmet gain weight, which drives the search out of local optima. Unlike NuMVC, it never forgets weights.
//! Blocking is ignored until a placement that looks good is checked.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::algebra::Random;
use crate::error::Result;
use crate::model::{Conflicts, Cover, Model, Slot};
use crate::run::{Budget, Poller};

// These are rough hand-set values.

/// A choice among more slots than this looks at only so many of them.
const SAMPLE_SIZE: usize = 1500;
/// A slot that has changed is tabu for a random number of changes in this range.
const TABU_TENURE: std::ops::Range<u64> = 2..8;
/// The clock starts past any tenure, so that no slot is tabu at first.
const START_TIME: u64 = 100;
/// One removal in so many takes a random piece.
const NOISE: u32 = 100;
/// Replaces [`NOISE`] in a search that must meet fewer covers, where no weights lead out of local optima.
const NOISE_UNDER_CAP: u32 = 5;

/// A set of small numbers, with insertion, removal and random choice in constant time.
struct SparseSet {
    items: Vec<u32>,
    positions: Vec<u32>,
}

impl SparseSet {
    fn new(size: usize) -> Self {
        Self { items: Vec::new(), positions: vec![u32::MAX; size] }
    }

    fn contains(&self, item: u32) -> bool {
        self.positions[item as usize] != u32::MAX
    }

    fn set(&mut self, item: u32, is_in: bool) {
        if is_in && !self.contains(item) {
            self.positions[item as usize] = self.items.len() as u32;
            self.items.push(item);
        } else if !is_in && self.contains(item) {
            let position = self.positions[item as usize];
            self.items.swap_remove(position as usize);
            self.items.get(position as usize).inspect(|&&moved| self.positions[moved as usize] = position);
            self.positions[item as usize] = u32::MAX;
        }
    }
}

/// A placement that may break constraints, with the counts that price each move. Every slot of the model must
/// be one piece.
pub(crate) struct LocalSearch {
    conflicts: Conflicts<'static>,
    /// The slots of each kind.
    by_kind: Vec<Vec<Slot>>,
    /// The slots that may meet each cover.
    attackers: Vec<Vec<Slot>>,
    /// The covers that each slot may meet.
    reach: Vec<Vec<u32>>,
    placed: SparseSet,
    /// The number of placed slots of each kind.
    numbers: Vec<u32>,
    /// For each slot, the number of placed slots that conflict with it.
    conflict_counts: Vec<u32>,
    /// The placed slots that have a conflict.
    conflicted: SparseSet,
    /// For each cover, the number of its placed attackers.
    met: Vec<u32>,
    /// The covers that have no placed attacker.
    unmet: SparseSet,
    /// The weight of each cover.
    weights: Vec<i64>,
    /// For an unplaced slot, the weight that it would newly meet. For a placed one, the weight that it alone
    /// meets.
    scores: Vec<i64>,
    /// The time at which each slot last changed.
    changed: Vec<u64>,
    /// A clock that ticks at each change.
    time: u64,
    /// The work done so far, in steps of about a nanosecond.
    steps: usize,
    random: Random,
}

impl LocalSearch {
    pub fn new(model: Model) -> Self {
        let distinct = |cover: &Cover| {
            let mut slots: Vec<Slot> = cover.attackers().filter(|_| !cover.has_fixed_attacker()).collect();
            slots.sort_unstable();
            slots.dedup();
            slots
        };
        let attackers: Vec<Vec<Slot>> = model.all_covers().map(distinct).collect();
        let (mut reach, mut unmet) = (vec![Vec::new(); model.len()], SparseSet::new(attackers.len()));
        for ((number, slots), cover) in (0..).zip(&attackers).zip(model.all_covers()) {
            slots.iter().for_each(|&slot| reach[slot as usize].push(number));
            unmet.set(number, !cover.has_fixed_attacker());
        }
        let mut by_kind = vec![Vec::new(); model.tallies.len()];
        model.slots().for_each(|slot| by_kind[model.kind(slot)].push(slot));
        Self {
            placed: SparseSet::new(model.len()),
            numbers: vec![0; by_kind.len()],
            conflict_counts: vec![0; model.len()],
            conflicted: SparseSet::new(model.len()),
            met: vec![0; attackers.len()],
            weights: vec![1; attackers.len()],
            scores: reach.iter().map(|covers| covers.len() as i64).collect(),
            changed: vec![0; model.len()],
            time: START_TIME,
            steps: 0,
            random: Random::seed_from_u64(0),
            conflicts: Conflicts::owning(model),
            by_kind,
            attackers,
            reach,
            unmet,
        }
    }

    /// Builds a first placement greedily, without conflicts and within the upper quotas. It adds the best
    /// attacker of each unmet cover in the board's order, and then, if it `fills`, every slot that still
    /// fits.
    pub fn build(&mut self, fills: bool) -> Vec<Slot> {
        let fits = |this: &Self, slot: Slot| {
            let kind = this.conflicts.model.kind(slot);
            !this.placed.contains(slot)
                && this.conflict_counts[slot as usize] == 0
                && this.numbers[kind] < this.conflicts.model.tallies[kind].degrees.most
        };
        for cover in 0..self.attackers.len() {
            let attackers = self.attackers[cover]
                .iter()
                .copied()
                .filter(|&slot| self.met[cover] == 0 && fits(self, slot));
            if let Some(best) = attackers.max_by_key(|&slot| self.scores[slot as usize]) {
                self.flip(best);
            }
        }
        for slot in self.conflicts.model.slots().filter(|_| fills) {
            if fits(self, slot) {
                self.flip(slot);
            }
        }
        self.placed.items.clone()
    }

    /// Looks for a placement of `goal` with these numbers of pieces, for about `step_limit` steps. The goal
    /// must be the search's own model with other quotas.
    pub fn search(
        &mut self,
        goal: &Model,
        numbers: &[u32],
        step_limit: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Slot>>> {
        if self.by_kind.iter().zip(numbers).any(|(slots, &number)| slots.len() < number as usize) {
            return Ok(None);
        }
        let score = goal.score.as_ref().map(|score| (score.covers.len(), score.degrees));
        let misses = score.map_or(0, |(covers, degrees)| covers.saturating_sub(degrees.least as usize));
        let least_misses = score.map_or(0, |(covers, degrees)| covers.saturating_sub(degrees.most as usize));
        let (mut poller, end) = (Poller::new(budget), self.steps + step_limit);
        while self.steps < end {
            let before = self.steps;
            // Under a cap on the score, once the cover constraints hold, a move should meet as little as it
            // can.
            let sign = if least_misses > 0
                && self
                    .unmet
                    .items
                    .iter()
                    .take(SAMPLE_SIZE)
                    .all(|&cover| cover as usize >= goal.cover_constraints.len())
            {
                -1
            } else {
                1
            };
            if let Some(kind) = (0..numbers.len()).find(|&kind| self.numbers[kind] > numbers[kind]) {
                self.remove_piece(Some(kind), sign);
            } else if let Some(kind) = (0..numbers.len()).find(|&kind| self.numbers[kind] < numbers[kind]) {
                self.add_piece(kind, sign);
            } else {
                if self.conflicted.items.is_empty()
                    && (least_misses..=misses).contains(&self.unmet.items.len())
                {
                    self.steps += self.met.len();
                    if goal.others_hold(|slot| self.placed.contains(slot)) {
                        return Ok(Some(self.placed.items.clone()));
                    }
                }
                if self.placed.items.is_empty() {
                    break;
                }
                self.remove_piece(None, sign);
                if sign > 0 && self.unmet.items.len() <= SAMPLE_SIZE {
                    self.raise_weights();
                }
            }
            poller.record(self.steps - before)?;
        }
        Ok(None)
    }

    /// The slot of the greatest `value` in a sample of those `slots` that are placed, or are not, and are of
    /// this kind. A tabu slot is the last resort, and ties go to the slot that has been unchanged the
    /// longest.
    fn best(
        &mut self,
        slots: &[Slot],
        is_placed: bool,
        kind: Option<usize>,
        value: impl Fn(&Self, usize) -> (i64, i64),
    ) -> Option<Slot> {
        let (start, tenure) = (
            self.random.random_range(0..slots.len().max(1) as u32) as usize,
            self.random.random_range(TABU_TENURE),
        );
        self.steps += 20 + 4 * slots.len().min(SAMPLE_SIZE);
        let suits = |&slot: &Slot| {
            self.placed.contains(slot) == is_placed
                && kind.is_none_or(|kind| self.conflicts.model.kind(slot) == kind)
        };
        let sample = slots[start..].iter().chain(&slots[..start]).copied().filter(suits).take(SAMPLE_SIZE);
        sample.max_by_key(|&slot| {
            (
                self.changed[slot as usize] + tenure <= self.time,
                value(self, slot as usize),
                !self.changed[slot as usize],
            )
        })
    }

    /// Removes the worst piece of this kind. With no kind named, a random piece in conflict goes first.
    fn remove_piece(&mut self, kind: Option<usize>, sign: i64) {
        let placed = std::mem::take(&mut self.placed.items);
        let conflicted = self.conflicted.items.choose(&mut self.random).copied().filter(|_| kind.is_none());
        let at_random = placed.choose(&mut self.random).copied().filter(|_| {
            kind.is_none() && self.random.random_ratio(1, if sign < 0 { NOISE_UNDER_CAP } else { NOISE })
        });
        let slot = conflicted.or(at_random).or_else(|| {
            self.best(&placed, true, kind, |this, slot| {
                (this.conflict_counts[slot].into(), -sign * this.scores[slot])
            })
        });
        self.placed.items = placed;
        slot.inspect(|&slot| self.flip(slot));
    }

    /// Adds the best piece of this kind, among the attackers of a random unmet cover if there is one.
    fn add_piece(&mut self, kind: usize, sign: i64) {
        let value =
            |this: &Self, slot: usize| (-i64::from(this.conflict_counts[slot]), sign * this.scores[slot]);
        let (attackers, by_kind) = (std::mem::take(&mut self.attackers), std::mem::take(&mut self.by_kind));
        let cover = self.unmet.items.choose(&mut self.random).copied().filter(|_| sign > 0);
        let slot = cover.and_then(|cover| self.best(&attackers[cover as usize], false, Some(kind), value));
        let slot = slot.or_else(|| self.best(&by_kind[kind], false, None, value));
        (self.attackers, self.by_kind) = (attackers, by_kind);
        slot.inspect(|&slot| self.flip(slot));
    }

    /// Adds 1 to the weight of each unmet cover.
    fn raise_weights(&mut self) {
        for &cover in &self.unmet.items {
            self.weights[cover as usize] += 1;
            self.attackers[cover as usize].iter().for_each(|&slot| self.scores[slot as usize] += 1);
            self.steps += self.attackers[cover as usize].len();
        }
    }

    /// Places a slot, or removes it if it is placed.
    fn flip(&mut self, slot: Slot) {
        let is_placed = !self.placed.contains(slot);
        let change = |count: u32| if is_placed { count + 1 } else { count - 1 };
        self.placed.set(slot, is_placed);
        self.time += 1;
        self.changed[slot as usize] = self.time;
        let kind = self.conflicts.model.kind(slot);
        self.numbers[kind] = change(self.numbers[kind]);
        for other in self.conflicts.neighbours(slot) {
            self.conflict_counts[other as usize] = change(self.conflict_counts[other as usize]);
            self.conflicted
                .set(other, self.placed.contains(other) && self.conflict_counts[other as usize] > 0);
        }
        self.conflicted.set(slot, is_placed && self.conflict_counts[slot as usize] > 0);
        self.steps += 3 * self.conflicts.reach(slot) + 3 * self.reach[slot as usize].len();
        for cover in self.reach[slot as usize].iter().map(|&cover| cover as usize) {
            let others = self.met[cover] - u32::from(!is_placed);
            self.met[cover] = change(self.met[cover]);
            self.unmet.set(cover as u32, self.met[cover] == 0);
            // If no other attacker is placed, the cover counts in every attacker's score. If one is, it
            // counts only in the score of that one.
            let matters = |&&other: &&Slot| other != slot && (others == 0 || self.placed.contains(other));
            let weight = if is_placed { -self.weights[cover] } else { self.weights[cover] };
            if others <= 1 {
                self.attackers[cover]
                    .iter()
                    .filter(matters)
                    .for_each(|&other| self.scores[other as usize] += weight);
                self.steps += self.attackers[cover].len();
            }
        }
    }
}

//! The work at one node: propagate the constraints, test the bounds, and choose how to branch.
//!
//! Covers are bounded in `gains`. Packings are bounded here by a greedy clique cover, which is the colouring
//! bound of maximum-clique solvers (Tomita and Seki, 2003) applied to independent sets.
//!
//! Functions marked `inline(always)` are compiled for each instruction set.

use super::bits::{count_common, count_members, for_common, for_members};
use super::cardinalities::Cardinalities;
use super::gains::Gains;
use super::node::Node;
use super::tables::Tables;
use super::weights::Weights;
use crate::algebra::Degrees;
use crate::engine::vector::Vectors;
use crate::model::{Bitset, Partial, Slot};

/// With more candidates than this, a node branches in two on the first, which keeps the stack small.
const MOST_CANDIDATES: usize = 512;

/// Whether each kind has enough free slots to reach its lower quota.
#[inline(always)]
fn has_enough_slots(tables: &Tables, node: &Node, powers: &[u32]) -> bool {
    let mut kinds = tables.kinds.iter().zip(tables.model.tallies.iter().zip(powers));
    kinds.all(|(kind, (tally, &power))| {
        power >= tally.degrees.least
            || power + kind.heaviest * count_common(&node.free.0, &kind.slots.0) >= tally.degrees.least
    })
}

/// The range of the number of slots that are still to be placed. No upper quota may be exceeded yet.
fn further_slots(tables: &Tables, powers: &[u32]) -> Degrees {
    let mut sum = Degrees::exactly(0);
    for (kind, (tally, &power)) in tables.kinds.iter().zip(tables.model.tallies.iter().zip(powers)) {
        sum.least += tally.degrees.least.saturating_sub(power).div_ceil(kind.heaviest.max(1));
        sum.most = sum.most.saturating_add(if tally.counted { tally.degrees.most - power } else { u32::MAX });
    }
    sum
}

/// Examines nodes, with scratch space that one thread reuses.
#[derive(Default)]
pub(super) struct Brancher {
    /// Whether to skip a candidate if an earlier one meets all its open covers. This loses placements, but
    /// leaves at least one if there is any.
    pub skips_dominated: bool,
    /// Whether to place, without an alternative, a slot that conflicts with no free slot and whose kind is
    /// short of its quota. This too leaves at least one placement if there is any.
    pub places_isolated: bool,
    /// The work done so far, in steps of about a nanosecond. Each loop of the engine adds a rough hand-set
    /// estimate of its time. Steps stand in for a clock, so that plans and pauses are the same on every run.
    pub steps: u64,
    gains: Gains,
    cardinalities: Cardinalities,
    weights: Weights,
    slots: Vec<Slot>,
    sets: [Vec<u64>; 2],
}

impl Brancher {
    /// Gives a fresh node its children, and says whether it is a leaf that may be a placement.
    #[inline(always)]
    pub fn examine(
        &mut self,
        isa: impl Vectors,
        tables: &Tables,
        node: &mut Node,
        powers: &[u32],
        is_placed: &Bitset,
    ) -> bool {
        node.candidates.clear();
        (node.may_skip, node.dominated, node.tried) = (false, 0, 0);
        self.steps += (30 + 4 * node.free.0.len()) as u64;
        let has_cardinalities = !tables.model.cardinalities.is_empty();
        let is_alive = self.enforce_limits(tables, node, powers)
            && (!has_cardinalities
                || !node.is_overfull
                    && self.cardinalities.propagate(tables, &mut node.free, is_placed, &mut self.steps)
                    && has_enough_slots(tables, node, powers))
            && (tables.model.further.is_empty() || self.may_further_hold(tables, node, powers, is_placed))
            && (tables.covers > 0 || self.forward_check_kinds(tables, node, powers))
            && self.gains.branch(isa, tables, node, powers, self.skips_dominated, &mut self.steps)
            && self.weights.branch(&tables.inequalities, node)
            && self.clique_bound(tables, node, powers)
            && (!has_cardinalities
                || self.cardinalities.branch(tables, node, is_placed, &mut self.steps)
                    && tables.quotas.branch(
                        node,
                        is_placed,
                        further_slots(tables, powers).least,
                        &mut self.steps,
                    ));
        if !is_alive {
            node.candidates.clear();
            node.may_skip = false;
        }
        is_alive && node.choices() == 0 && branch_on_quotas(tables, node, powers)
    }

    #[inline(never)]
    fn may_further_hold(
        &mut self,
        tables: &Tables,
        node: &mut Node,
        powers: &[u32],
        is_placed: &Bitset,
    ) -> bool {
        self.steps += tables.further_steps as u64;
        let more = further_slots(tables, powers);
        self.weights.propagate(&tables.inequalities, &mut node.free, is_placed, more, &mut self.steps) && {
            let partial = Partial { placed: is_placed, free: &node.free };
            tables.model.further.iter().all(|further| further.constraint().may_hold(partial))
        }
    }

    /// Bars the slots that would exceed an upper quota or the cap on the score, and says whether enough are
    /// left.
    #[inline(always)]
    fn enforce_limits(&mut self, tables: &Tables, node: &mut Node, powers: &[u32]) -> bool {
        let model = &tables.model;
        self.slots.clear();
        if let Some(score) = model.score.as_ref().filter(|_| tables.is_capped) {
            let met = count_members(&node.surely_met.0) as u32;
            if met > score.degrees.most {
                return false;
            }
            for_members(
                &node.free.0,
                #[inline(always)]
                |slot| {
                    let more: u32 = tables
                        .sure_reach
                        .row(slot)
                        .iter()
                        .zip(&node.surely_met.0)
                        .map(|(own, met)| (own & !met).count_ones())
                        .sum();
                    self.slots.extend((met + more > score.degrees.most).then_some(slot as Slot));
                    self.steps += 2;
                },
            );
        }
        for (kind, (tally, &power)) in tables.kinds.iter().zip(model.tallies.iter().zip(powers)) {
            match tally.degrees.most.checked_sub(power) {
                None => return false,
                Some(0) if kind.heaviest > 0 => node.free.subtract(&kind.slots.0),
                Some(room) if room < kind.heaviest => for_common(&node.free.0, &kind.slots.0, |slot| {
                    self.slots.extend((model.power(slot as Slot) > room).then_some(slot as Slot));
                }),
                Some(_) => {}
            }
        }
        self.slots.iter().for_each(|&slot| node.free.remove(slot));
        has_enough_slots(tables, node, powers)
    }

    /// Bars each slot whose conflicts would leave another kind too few slots for its quota, until nothing
    /// changes. Says whether enough slots are left.
    #[inline(always)]
    fn forward_check_kinds(&mut self, tables: &Tables, node: &mut Node, powers: &[u32]) -> bool {
        let need = |kind: usize| tables.model.tallies[kind].degrees.least.saturating_sub(powers[kind]);
        let mut before = usize::MAX;
        while powers.len() > 1 {
            let free = count_members(&node.free.0);
            if free >= std::mem::replace(&mut before, free) {
                break;
            }
            for (short, kind) in tables.kinds.iter().enumerate().filter(|&(short, _)| need(short) > 0) {
                let [own, others] = &mut self.sets;
                intersect(own, &node.free.0, &kind.slots.0);
                others.clone_from(&node.free.0);
                others.iter_mut().zip(&*own).for_each(|(others, own)| *others ^= own);
                let slots = count_common(own, own);
                for_members(
                    others,
                    #[inline(always)]
                    |slot| {
                        let barred = count_common(own, tables.adjacency.barred_by(slot as Slot));
                        if kind.heaviest * (slots - barred) < need(short) {
                            node.free.remove(slot as Slot);
                        }
                        self.steps += (1 + own.len()) as u64;
                    },
                );
            }
            if !has_enough_slots(tables, node, powers) {
                return false;
            }
        }
        if self.places_isolated {
            let is_isolated = |&slot: &Slot| {
                need(tables.model.kind(slot)) > 0
                    && count_common(&node.free.0, tables.adjacency.barred_by(slot)) == 1
            };
            let isolated = node.free.iter().find(is_isolated);
            node.candidates.extend(isolated);
        }
        true
    }

    /// Covers the free slots of each kind that is short of its quota with cliques, greedily. A clique holds
    /// at most one placed slot, so the first few cliques cannot meet the quota, and a slot from a later
    /// clique must be placed. Those slots become the candidates, if they are the fewest. Says whether there
    /// are any.
    #[inline(always)]
    fn clique_bound(&mut self, tables: &Tables, node: &mut Node, powers: &[u32]) -> bool {
        for (kind, (tally, &power)) in tables.kinds.iter().zip(tables.model.tallies.iter().zip(powers)) {
            let need = tally.degrees.least.saturating_sub(power);
            if need < 2 || !kind.has_conflicts {
                continue;
            }
            let [uncovered, clique] = &mut self.sets;
            intersect(uncovered, &node.free.0, &kind.slots.0);
            self.slots.clear();
            let mut capacity = 0;
            while uncovered.iter().any(|&word| word != 0) {
                let (before, mut heaviest) = (self.slots.len(), 0);
                clique.clone_from(uncovered);
                for word in 0..clique.len() {
                    while clique[word] != 0 {
                        let slot = (64 * word) as Slot + clique[word].trailing_zeros();
                        clique[word] ^= 1 << (slot % 64);
                        uncovered[word] ^= 1 << (slot % 64);
                        clique
                            .iter_mut()
                            .zip(tables.adjacency.barred_by(slot))
                            .for_each(|(clique, barred)| *clique &= barred);
                        heaviest = heaviest.max(tables.model.power(slot));
                        self.slots.push(slot);
                        self.steps += (3 + clique.len()) as u64;
                    }
                }
                capacity += heaviest;
                if capacity < need {
                    self.slots.truncate(before);
                }
            }
            if self.slots.is_empty() {
                return false;
            }
            self.slots.reverse();
            node.branch_if_narrower(&self.slots);
        }
        true
    }
}

fn intersect(into: &mut Vec<u64>, a: &[u64], b: &[u64]) {
    into.clear();
    into.extend(a.iter().zip(b).map(|(a, b)| a & b));
}

/// Branches where nothing is demanded but the quotas: on the slots of a kind that is short, or else on
/// whether the first free slot is placed. Says whether the node is a leaf that meets its quotas.
#[inline(never)]
fn branch_on_quotas(tables: &Tables, node: &mut Node, powers: &[u32]) -> bool {
    let short = (0..powers.len()).find(|&kind| powers[kind] < tables.model.tallies[kind].degrees.least);
    let slots = short.map_or(&node.free, |kind| &tables.kinds[kind].slots);
    for_common(&node.free.0, &slots.0, |slot| node.candidates.push(slot as Slot));
    if !node.candidates.is_empty() && (short.is_none() || node.candidates.len() > MOST_CANDIDATES) {
        node.candidates.truncate(1);
        node.may_skip = true;
    }
    node.candidates.is_empty() && short.is_none()
}

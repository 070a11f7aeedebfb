//! Propagation and branching for cardinality constraints, which bound how many of some covers are met.
//!
//! At a node each slot is placed, free or barred. A constraint that has reached its upper bound bars the
//! slots that would exceed it. A constraint that the placed slots violate yields the slots that could repair
//! it, one of which must be placed.

use super::node::Node;
use super::tables::Tables;
use crate::model::{Bitset, Cardinality, Cover, Partial, Slot, Status};

/// Bars the slots that would make a cover certain to be met.
fn keep_unmet(cover: &Cover, is_placed: &Bitset, free: &mut Bitset) {
    cover.guards.iter().for_each(|&slot| free.remove(slot));
    for ray in &cover.rays {
        let has_hurdle = ray.has_hurdle(|slot| is_placed.contains(slot));
        let mut attacks = ray.has_fixed_attacker;
        for ray_slot in &ray.slots {
            if is_placed.contains(ray_slot.slot) || !ray_slot.attacks && free.contains(ray_slot.slot) {
                attacks = ray_slot.attacks;
                break;
            }
            if has_hurdle {
                free.remove(ray_slot.slot);
            }
        }
        ray.hurdles.iter().filter(|_| attacks && !has_hurdle).for_each(|&slot| free.remove(slot));
    }
}

/// Scratch space, which one thread reuses at every node.
#[derive(Default)]
pub(super) struct Cardinalities {
    statuses: Vec<Status>,
    /// The constraints that the placed slots violate, each with whether too few of its covers are met.
    violated: Vec<(usize, bool)>,
    repairs: Vec<Slot>,
}

impl Cardinalities {
    /// Bars the slots that would exceed a constraint, and says whether every constraint can still hold.
    pub fn propagate(
        &mut self,
        tables: &Tables,
        free: &mut Bitset,
        is_placed: &Bitset,
        steps: &mut u64,
    ) -> bool {
        self.violated.clear();
        let binding = is_placed.iter().map(|slot| slot as usize).chain([tables.model.len()]);
        for &index in binding.flat_map(|slot| &tables.cardinalities[slot]) {
            let Cardinality { covers, degrees, .. } = &tables.model.cardinalities[index];
            self.statuses.clear();
            self.statuses
                .extend(covers.iter().map(|cover| cover.status(Partial { placed: is_placed, free })));
            *steps += (12 * covers.len()) as u64;
            let from = |least| self.statuses.iter().filter(|&&status| status >= least).count() as u32;
            let [possible, met, sure] = [Status::Unmet, Status::Met, Status::Certain].map(from);
            if sure > degrees.most || possible < degrees.least {
                return false;
            }
            for (cover, status) in covers.iter().zip(&self.statuses).filter(|_| sure == degrees.most) {
                if matches!(status, Status::Unmet | Status::Met) {
                    keep_unmet(cover, is_placed, free);
                }
            }
            self.violated.extend((!degrees.contains(met)).then_some((index, met < degrees.least)));
        }
        true
    }

    /// Makes candidates of the slots that could repair a violated constraint, if they are the fewest. Says
    /// whether every violated constraint can be repaired. Call [`Self::propagate`] first.
    pub fn branch(&mut self, tables: &Tables, node: &mut Node, is_placed: &Bitset, steps: &mut u64) -> bool {
        let contains = |slot| is_placed.contains(slot);
        for &(index, is_short) in &self.violated {
            self.repairs.clear();
            let covers = &tables.model.cardinalities[index].covers;
            for cover in covers.iter().filter(|cover| cover.is_met(contains) != is_short) {
                self.repairs.extend(cover.guards.iter().filter(|_| is_short));
                for ray in cover.rays.iter().filter(|ray| is_short || ray.attacks(contains)) {
                    if ray.has_hurdle(contains) {
                        let near = ray.slots.iter().take_while(|ray_slot| !is_placed.contains(ray_slot.slot));
                        self.repairs.extend(
                            near.filter(|ray_slot| ray_slot.attacks == is_short)
                                .map(|ray_slot| ray_slot.slot),
                        );
                    } else {
                        self.repairs.extend(&ray.hurdles);
                    }
                }
            }
            *steps += (10 * covers.len() + 2 * self.repairs.len()) as u64;
            self.repairs.retain(|&slot| node.free.contains(slot));
            self.repairs.sort_unstable();
            self.repairs.dedup();
            if self.repairs.is_empty() {
                return false;
            }
            node.branch_if_narrower(&self.repairs);
        }
        true
    }
}

//! Propagation and branching for quotas: the cardinality constraints that only count the pieces on a set of slots.
//!
//! A set that is full bars its other slots, as soon as the piece is placed. Disjoint sets together bound the number
//! of further pieces. If the army needs more than the other sets can take, a set must get a piece. So 2n points with
//! no three in line are placed row by row.

use super::bits::count_common;
use super::node::Node;
use super::partitions::{Partition, tightest};
use crate::algebra::Degrees;
use crate::model::{Bitset, Cardinality, Cover, Model, Slot};

pub(super) struct Quotas {
    sets: Vec<(Vec<Slot>, Degrees)>,
    /// For each slot, the sets that it lies in and that have an upper bound.
    capped: Vec<Vec<u32>>,
    /// The sets that have a lower bound.
    demanding: Vec<usize>,
    partitions: Vec<Partition>,
}

/// The slots of a constraint, if it is a quota that allows a piece.
pub(super) fn quota_slots(cardinality: &Cardinality) -> Option<Vec<Slot>> {
    if cardinality.when.is_some() || cardinality.degrees.most == 0 {
        return None;
    }
    let only_slot =
        |cover: &Cover| (cover.guards.len() == 1 && cover.rays.is_empty()).then(|| cover.guards[0]);
    let slots: Vec<Slot> = cardinality.covers.iter().map(only_slot).collect::<Option<_>>()?;
    slots.is_sorted_by(|a, b| a < b).then_some(slots)
}

fn count(slots: &[Slot], among: &Bitset) -> u32 {
    slots.iter().filter(|&&slot| among.contains(slot)).count() as u32
}

impl Quotas {
    pub fn of(model: &Model) -> Self {
        let with_range = |cardinality: &Cardinality| Some((quota_slots(cardinality)?, cardinality.degrees));
        let sets: Vec<_> = model.cardinalities.iter().filter_map(with_range).collect();
        let mut capped = vec![Vec::new(); model.len()];
        for (index, (slots, _)) in
            (0..).zip(&sets).filter(|(_, (slots, range))| (range.most as usize) < slots.len())
        {
            slots.iter().for_each(|&slot| capped[slot as usize].push(index));
        }
        Self {
            capped,
            demanding: (0..sets.len()).filter(|&set| sets[set].1.least > 0).collect(),
            partitions: tightest(sets.iter().map(|(slots, range)| (&slots[..], range.most)), model.len()),
            sets,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// Bars the slots of the sets that a new piece has filled. `is_placed` includes that piece.
    pub fn place(&self, slot: Slot, is_placed: &Bitset, node: &mut Node, steps: &mut u64) {
        for (slots, range) in self.capped[slot as usize].iter().map(|&set| &self.sets[set as usize]) {
            let placed = count(slots, is_placed);
            if placed >= range.most {
                slots.iter().for_each(|&slot| node.free.remove(slot));
            }
            node.is_overfull |= placed > range.most;
            *steps += (4 + slots.len()) as u64;
        }
    }

    /// Says whether the quotas can still hold with `need` further pieces. Makes candidates of the free slots of a
    /// set that must get a piece, if they are the fewest.
    pub fn branch(&self, node: &mut Node, is_placed: &Bitset, need: u32, steps: &mut u64) -> bool {
        // Of the sets that must get a piece, the one with the fewest free slots.
        let mut narrowest = None::<(u32, usize)>;
        let mut require =
            |free: u32, set: usize| narrowest = Some(narrowest.unwrap_or((free, set)).min((free, set)));
        let mut census = |set: usize| {
            let (slots, range) = &self.sets[set];
            *steps += (4 + 2 * slots.len()) as u64;
            (count(slots, is_placed), count(slots, &node.free), *range)
        };
        for &set in &self.demanding {
            let (placed, free, range) = census(set);
            if placed + free < range.least {
                return false;
            } else if placed < range.least {
                require(free, set);
            }
        }
        for Partition { sets, rest } in self.partitions.iter().filter(|_| need > 0) {
            let mut room = |set: usize| {
                let (placed, free, range) = census(set);
                (free.min(range.most.saturating_sub(placed)), free)
            };
            let rooms =
                sets.clone().map(|set| room(set).0).sum::<u32>() + count_common(&rest.0, &node.free.0);
            let Some(slack) = rooms.checked_sub(need) else { return false };
            let needed = sets.clone().map(|set| (set, room(set))).filter(|(_, (room, _))| *room > slack);
            needed.for_each(|(set, (_, free))| require(free, set));
        }
        if let Some((_, set)) = narrowest {
            node.branch_on_free(&self.sets[set].0);
        }
        true
    }
}

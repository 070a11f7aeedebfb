//! Backtracking over bitsets of free slots, one kind after another, the most restrictive kind first.
//!
//! The cost is about one pass over a bitset for each placement visited, and three things reduce those. The first
//! pieces are placed only up to symmetry (`orbits`). The last piece is counted by a popcount. And in a mixed army
//! the last kind is not searched at all: its polynomial on the free slots is memoised, component by component
//! (`tail` and `memo`).

mod backtrack;
mod cost;
mod memo;
mod occupancy;
mod pairs;
mod sums;
mod tail;

pub(super) use cost::offer;
pub(super) use occupancy::{occupancy, occupancy_offer};
pub(super) use pairs::Pairs;

use backtrack::backtrack;
use tail::Tail;

use super::orbits::{self, Starts};
use super::simd::{Simd, with_isa};
use super::{Job, Survey};
use crate::algebra::{Degrees, Polynomial};
use crate::error::Result;
use crate::model::{Adjacency, Bitset, Cliques, Model, Slot};
use crate::run::{Budget, Share};

/// The sizes of bitset that the search is compiled for, in words.
const WORDS: [usize; 6] = [1, 2, 4, 8, 64, 512];

/// The slots of one kind, which are consecutive.
struct Stage {
    kind: usize,
    slots: std::ops::Range<Slot>,
    /// The quota, with its upper end lowered to what fits on the board.
    degrees: Degrees,
    /// The power of each slot, if they all have the same.
    power: Option<u32>,
    /// The greatest power of a slot.
    heaviest: u32,
    /// The first slot of the last two cliques. At most two of the slots from there on can be placed.
    last_two_cliques: usize,
    /// A partition of the slots into cliques.
    cover: Cliques,
}

pub(super) struct Search {
    /// The model with its slots renumbered: by kind, then by the kind's components, then by cliques.
    model: Model,
    /// The number that each slot had in the original model.
    order: Vec<Slot>,
    adjacency: Adjacency,
    stages: Vec<Stage>,
    tail: Option<Tail>,
    starts: Starts,
    simd: Simd,
}

impl Search {
    pub fn new(model: &Model, units: usize, budget: &Budget) -> Result<Self> {
        let survey = Survey::of(model);
        let capacities = survey.capacities();
        let (mut order, mut stages, mut last_blocks) = (Vec::new(), Vec::new(), Vec::new());
        for (slots, cover) in survey.most_restrictive_first() {
            let (kind, first) = (model.kind(slots[0]), order.len() as Slot);
            let heaviest = slots.iter().map(|&slot| model.power(slot)).max().unwrap_or(0);
            let power = slots.iter().all(|&slot| model.power(slot) == heaviest).then_some(heaviest);
            last_blocks = tail::blocks(model, slots, cover);
            order.extend(last_blocks.iter().flatten().flatten());
            let last_two_cliques =
                order.len() - last_blocks.iter().flatten().rev().take(2).map(Vec::len).sum::<usize>();
            let degrees = Degrees { most: capacities[kind], ..model.tallies[kind].degrees };
            stages.push(Stage {
                kind,
                slots: first..order.len() as Slot,
                degrees,
                power,
                heaviest,
                last_two_cliques,
                cover: cover.clone(),
            });
        }
        stages.iter_mut().for_each(|stage| stage.cover = stage.cover.renumbered(&order));
        let model = model.keeping(order.clone()).model;
        let survey = Survey::of(&model);
        let words = model.len().div_ceil(64);
        let adjacency = Adjacency::of(
            &survey.conflicts,
            if words <= 8 { words.next_power_of_two() } else { words },
            budget,
        )?;
        let last = &stages[stages.len() - 1];
        let tail = tail::serves(stages.len(), last.degrees.most, &last_blocks)
            .then(|| Tail::of(&model, &adjacency, last, &last_blocks));
        let searched = if tail.is_some() { last.slots.start } else { last.slots.end };
        let choose = |free: &Bitset, orbit: &dyn Fn(&[Slot]) -> Vec<Slot>| {
            free.iter().next().filter(|&slot| slot < searched).map_or_else(Vec::new, |slot| orbit(&[slot]))
        };
        let starts = orbits::starts(&survey, &adjacency, units, &choose, budget)?;
        drop(survey);
        Ok(Self { model, order, adjacency, stages, tail, starts, simd: Simd::chosen()? })
    }

    /// For each free slot of a kind with a lower quota, bounds the power that it and the later free slots of
    /// its kind can add.
    fn bound_capacities(&self, free: &Bitset, capacities: &mut [u32]) {
        let backwards: Vec<Slot> = self.model.slots().rev().filter(|&slot| free.contains(slot)).collect();
        for stage in self.stages.iter().filter(|stage| stage.degrees.least > 0) {
            let slots = backwards.iter().copied().filter(|slot| stage.slots.contains(slot));
            for (slot, capacity) in slots.clone().zip(stage.cover.running_capacity(&self.model, slots)) {
                capacities[slot as usize] = capacity;
            }
        }
    }

    /// The power that these slots give each stage.
    fn stage_powers(&self, placed: &[Slot]) -> Vec<u32> {
        let powers = self.model.powers(placed);
        self.stages.iter().map(|stage| powers[stage.kind]).collect()
    }

    /// The slots of each stage as a bitset of this many words, one after another.
    fn masks(&self, words: usize) -> Vec<u64> {
        let mut masks = vec![0; words * self.stages.len()];
        for (index, stage) in self.stages.iter().enumerate() {
            for slot in stage.slots.clone() {
                masks[words * index + slot as usize / 64] |= 1 << (slot % 64);
            }
        }
        masks
    }
}

impl Job for Search {
    fn units(&self) -> usize {
        self.starts.list.len()
    }

    fn marks(&self) -> Vec<u64> {
        self.order.iter().map(|&slot| slot.into()).chain(self.starts.marks()).collect()
    }

    fn partial_placement(&self, unit: usize) -> Option<(Vec<Slot>, Vec<Slot>)> {
        let (start, original) = (&self.starts.list[unit], |slot: Slot| self.order[slot as usize]);
        let free = start.free(&self.model, &self.adjacency);
        Some((start.placed.iter().copied().map(original).collect(), free.iter().map(original).collect()))
    }

    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        with_isa!(self.simd, isa => match self.adjacency.words {
            1 => backtrack::<_, { WORDS[0] }>(isa, self, units, budget, share),
            2 => backtrack::<_, { WORDS[1] }>(isa, self, units, budget, share),
            4 => backtrack::<_, { WORDS[2] }>(isa, self, units, budget, share),
            8 => backtrack::<_, { WORDS[3] }>(isa, self, units, budget, share),
            ..=64 => backtrack::<_, { WORDS[4] }>(isa, self, units, budget, share),
            _ => backtrack::<_, { WORDS[5] }>(isa, self, units, budget, share),
        })
    }
}

//! Backtracking over bitsets, one kind after another, the most restrictive first.
//!
//! The first pieces are placed up to symmetry (`orbits`), and the last piece is a popcount. In a
//! mixed army the last kind is not searched at all: its polynomial on the slots that are left is
//! looked up, component by component (`tail`).

mod backtrack;
mod couples;
mod memo;
mod price;
mod sums;
mod tail;

pub(super) use couples::Couples;
pub(super) use price::offer;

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
    /// The quota, with its top lowered to what fits.
    degrees: Degrees,
    /// The power of each slot, if they all have the same.
    power: Option<u32>,
    heaviest: u32,
    /// The slots from here on lie in the last two cliques, so at most two of them stand.
    horizon: usize,
    cover: Cliques,
}

pub(super) struct Search {
    /// Numbered by kind, then by the kind's components, then by cliques.
    model: Model,
    /// The slots as they were numbered.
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
            let horizon =
                order.len() - last_blocks.iter().flatten().rev().take(2).map(Vec::len).sum::<usize>();
            let degrees = Degrees { most: capacities[kind], ..model.tallies[kind].degrees };
            stages.push(Stage {
                kind,
                slots: first..order.len() as Slot,
                degrees,
                power,
                heaviest,
                horizon,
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
}

impl Job for Search {
    fn units(&self) -> usize {
        self.starts.list.len()
    }

    fn marks(&self) -> Vec<u64> {
        self.order.iter().map(|&slot| slot.into()).chain(self.starts.marks()).collect()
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

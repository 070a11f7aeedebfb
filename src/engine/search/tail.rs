//! The last kind of a mixed army. The kinds before it leave few slots, and the same ones again and
//! again, so its polynomial is remembered for each set of slots in each of its components: for
//! bishops, each colour.

use super::Stage;
use crate::model::{Adjacency, Cliques, Frontier, Model, Slot};

/// The components of one kind, each as its cliques.
pub(super) type Blocks = Vec<Vec<Vec<Slot>>>;

/// The cliques come in the order with the shortest frontier, which leaves the fewest sets to remember.
pub(super) fn blocks(model: &Model, slots: Vec<Slot>, cover: &Cliques) -> Blocks {
    let part = model.keeping(slots);
    let narrowest =
        part.model.orders.iter().map(|order| Frontier::of(&part.model, order)).min_by_key(Frontier::width);
    let turns = narrowest.map(|frontier| frontier.turns).unwrap_or_default();
    let cliques = |mut component: Vec<Slot>| {
        let clique = |&slot: &Slot| cover.of(part.origins[slot as usize]);
        component.sort_by_key(clique);
        let mut cliques: Vec<&[Slot]> = component.chunk_by(|a, b| clique(a) == clique(b)).collect();
        cliques.sort_by_cached_key(|slots| slots.iter().map(|&slot| turns[slot as usize]).min());
        cliques.iter().map(|slots| slots.iter().map(|&slot| part.origins[slot as usize]).collect()).collect()
    };
    part.model.components().into_iter().map(cliques).collect()
}

/// Whether a tail repays, and its sets and numbers fit 128 bits. Two pieces are quicker to search.
pub(super) fn serves(stages: usize, most: u32, blocks: &Blocks) -> bool {
    let placements =
        blocks.iter().flatten().try_fold(1u128, |ways, clique| ways.checked_mul(clique.len() as u128 + 1));
    let fits = |block: &Vec<Vec<Slot>>| block.iter().map(Vec::len).sum::<usize>() <= 128;
    stages > 1 && !(1..=2).contains(&most) && placements.is_some() && blocks.iter().all(fits)
}

/// A slot within its component.
pub(super) struct Member {
    pub clique: u128,
    pub barred: u128,
    pub power: usize,
}

pub(super) struct Component {
    pub first: usize,
    pub members: Vec<Member>,
    /// The conflicts among the first 64.
    pub barred: [u64; 64],
}

impl Component {
    /// This component's part of a set of slots.
    #[inline(always)]
    pub fn part_of(first: usize, length: usize, set: &[u64]) -> u128 {
        let word = |offset: usize| u128::from(set.get(first / 64 + offset).copied().unwrap_or(0));
        ((word(0) | word(1) << 64) >> (first % 64) | word(2) << 64 << 1 << (63 - first % 64))
            & u128::MAX >> (128 - length)
    }
}

pub(super) struct Tail {
    pub components: Vec<Component>,
    /// Whether all the slots have one power.
    pub is_even: bool,
    /// Polynomials are cut to this many coefficients.
    pub length: usize,
}

impl Tail {
    /// The stage's slots must be numbered as `blocks` lists them.
    pub fn of(model: &Model, adjacency: &Adjacency, stage: &Stage, blocks: &Blocks) -> Self {
        let mut slots = stage.slots.clone();
        let mut component = |block: &Vec<Vec<Slot>>| {
            let (first, length) = (slots.start as usize, block.iter().map(Vec::len).sum());
            let mut members = Vec::new();
            for clique in block {
                let mask = u128::MAX >> (128 - clique.len()) << members.len();
                members.extend(slots.by_ref().take(clique.len()).map(|slot| Member {
                    clique: mask,
                    barred: Component::part_of(first, length, adjacency.barred_by(slot)),
                    power: model.power(slot) as usize,
                }));
            }
            let barred =
                std::array::from_fn(|index| members.get(index).map_or(0, |member| member.barred as u64));
            Component { first, members, barred }
        };
        Self {
            components: blocks.iter().map(&mut component).collect(),
            is_even: stage.power.is_some(),
            length: stage.degrees.most as usize + 1,
        }
    }
}

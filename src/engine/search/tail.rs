//! The last kind of a mixed army. The kinds before it leave few slots, and the same ones again and
//! again, so its polynomial is remembered for each set of slots in each of its components: for
//! bishops, each colour.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Stage;
use crate::error::Result;
use crate::model::{Adjacency, Cliques, Frontier, Model, Slot};
use crate::run::{Budget, Lease, Pulse};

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
struct Member {
    clique: u128,
    barred: u128,
    power: usize,
}

struct Component {
    first: usize,
    members: Vec<Member>,
}

impl Component {
    /// This component's part of a set of slots.
    #[inline(always)]
    fn part_of(first: usize, length: usize, set: &[u64]) -> u128 {
        let word = |offset: usize| u128::from(set.get(first / 64 + offset).copied().unwrap_or(0));
        ((word(0) | word(1) << 64) >> (first % 64) | word(2) << 64 << 1 << (63 - first % 64))
            & u128::MAX >> (128 - length)
    }
}

pub(super) struct Tail {
    components: Vec<Component>,
    /// Polynomials are cut to this many coefficients.
    length: usize,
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
            Component { first, members }
        };
        Self {
            components: blocks.iter().map(&mut component).collect(),
            length: stage.degrees.most as usize + 1,
        }
    }
}

/// One thread's memory of a tail's polynomials.
pub(super) struct Memo<'a> {
    tail: &'a Tail,
    /// For each component, where each set's polynomial lies in `coefficients`.
    known: Vec<FxHashMap<u128, Range<u32>>>,
    /// Begins with the empty set's polynomial.
    coefficients: Vec<u128>,
    product: Vec<u128>,
    spare: Vec<u128>,
    /// Past this many coefficients, everything is forgotten.
    most: usize,
    lease: Lease,
    pulse: Pulse<'a>,
}

impl<'a> Memo<'a> {
    /// With its share of the maps, and room for both to double.
    const BYTES_A_COEFFICIENT: usize = 64;

    pub fn new(tail: &'a Tail, budget: &'a Budget) -> Result<Self> {
        let has_room =
            |most: &usize| budget.has_room((2 * budget.threads() * most * Self::BYTES_A_COEFFICIENT) as f64);
        Ok(Self {
            tail,
            known: vec![FxHashMap::default(); tail.components.len()],
            coefficients: vec![1],
            product: Vec::new(),
            spare: Vec::new(),
            most: (10..=23).rev().map(|bits| 1 << bits).find(has_room).unwrap_or(0),
            lease: budget.lease(0)?,
            pulse: Pulse::new(budget),
        })
    }

    /// The last kind's polynomial on these slots. No coefficient overflows: see [`serves`].
    #[inline(always)]
    pub fn polynomial(&mut self, free: &[u64]) -> Result<&[u128]> {
        if self.coefficients.len() > self.most {
            self.coefficients.truncate(1);
            self.known.iter_mut().for_each(FxHashMap::clear);
        }
        self.product.clear();
        self.product.push(1);
        for (index, component) in self.tail.components.iter().enumerate() {
            let set = Component::part_of(component.first, component.members.len(), free);
            if set == 0 {
                continue;
            }
            let range = self.look_up(index, set)?;
            let factor = &self.coefficients[range];
            self.spare.clear();
            self.spare.resize((self.product.len() + factor.len() - 1).min(self.tail.length), 0);
            for (power, &a) in self.product.iter().enumerate() {
                self.spare[power..].iter_mut().zip(factor).for_each(|(sum, &b)| *sum += a * b);
            }
            std::mem::swap(&mut self.product, &mut self.spare);
        }
        Ok(&self.product)
    }

    #[inline(always)]
    fn look_up(&mut self, component: usize, set: u128) -> Result<Range<usize>> {
        if set == 0 {
            return Ok(0..1);
        }
        match self.known[component].get(&set) {
            Some(range) => Ok(range.start as usize..range.end as usize),
            None => self.work_out(component, set),
        }
    }

    /// The first clique that the set meets holds one of its slots, or none.
    fn work_out(&mut self, component: usize, set: u128) -> Result<Range<usize>> {
        let members = &self.tail.components[component].members;
        let mut clique = set & members[set.trailing_zeros() as usize].clique;
        let rest = set ^ clique;
        let without = self.look_up(component, rest)?;
        let mut sum = self.coefficients[without].to_vec();
        while clique != 0 {
            let Member { barred, power, .. } = members[clique.trailing_zeros() as usize];
            clique &= clique - 1;
            let with = self.look_up(component, rest & !barred)?;
            sum.resize(sum.len().max(power + with.len()).min(self.tail.length), 0);
            sum.iter_mut().skip(power).zip(&self.coefficients[with]).for_each(|(sum, term)| *sum += term);
        }
        let range = self.coefficients.len()..self.coefficients.len() + sum.len();
        // No budget covers a lease this large, so the ranges fit their 32 bits.
        self.lease.cover(if range.end <= u32::MAX as usize {
            range.end * Self::BYTES_A_COEFFICIENT
        } else {
            usize::MAX
        })?;
        self.pulse.beat(50)?;
        self.coefficients.extend(sum);
        self.known[component].insert(set, range.start as u32..range.end as u32);
        Ok(range)
    }
}

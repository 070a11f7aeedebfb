//! A sweep in the (min, +) semiring over the product of the strips, pruned by their bound.
//!
//! A state is a node of each strip. Its *loss* is by how much its cost so far and the strips' cheapest paths from there
//! exceed the bound at the start. The loss never falls, so a state is dropped once its loss exceeds the *slack*, which is
//! the limit less that bound. A *beam* keeps only the states of least loss in a wide layer. It may find a solution, but
//! cannot then show that there is none.

use std::sync::OnceLock;

use super::decomposition::{Decomposition, NO_PATH, UNIT};
use super::layer::{Part, Spares, State, bits_per_strip, place_of_strip};
use super::program::Program;
use super::strip::LIVE;
use crate::engine::Found;
use crate::error::Result;
use crate::model::Slot;
use crate::run::{Budget, Lease};

/// Equal states are merged after so many slots. Hand-set.
const STRIDE: usize = 4;
/// The most states in a layer, so that an index and the choices of a stride fit 32 bits.
pub(super) const MOST_STATES: usize = 1 << (32 - STRIDE);
/// States are extended in batches of so many, and merged in bins of about the second number. A thread extends so many
/// bins at a time. All are hand-set, to fit the caches.
const BATCH: usize = 256;
const BIN: usize = if cfg!(test) { 4 } else { 1 << 13 };
const BINS_PER_GROUP: usize = if cfg!(test) { 2 } else { 8 };
/// The steps for a state at one slot. A layer costs as much as so many more states. Rough, hand-set values.
pub(super) const STEPS_PER_STATE: u64 = 35;
const LAYER_STATES: u64 = 8;

/// A sweep that can pause between layers.
pub(super) struct Sweep {
    slack: i32,
    widest: usize,
    /// No state of less loss than this has been dropped.
    least_dropped: i32,
    layer: Vec<Part>,
    /// For each layer after the first, the origin of each state.
    origins: Vec<Vec<u32>>,
    lease: Lease,
    /// For the parts of a layer, and for the larger parts that extend them.
    spares: [Spares; 2],
}

/// The results of some work on each of so many numbers, in their order whatever the threads do.
fn in_parallel<T: Send + Sync>(
    number: usize,
    budget: &Budget,
    work: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let results: Vec<OnceLock<T>> = (0..number).map(|_| OnceLock::new()).collect();
    budget.team(budget.threads(), number, |budget, mut queue| {
        queue.try_for_each(|index| {
            budget.check().and_then(|()| work(index)).map(|done| _ = results[index].set(done))
        })
    })?;
    Ok(results.into_iter().map(|result| result.into_inner().expect("the team did all its units")).collect())
}

impl Sweep {
    /// `slack` is less than a quarter of [`NO_PATH`], and `widest` is at most [`MOST_STATES`].
    pub fn new(decomposition: &Decomposition, slack: i32, widest: usize, budget: &Budget) -> Result<Self> {
        let strips = decomposition.strips.len();
        let mut start = State::default();
        for (word, shift) in (0..strips).map(|strip| place_of_strip(strip, strips)) {
            start.nodes[word] |= u64::from(LIVE) << shift;
        }
        let spares = <[Spares; 2]>::default();
        let mut part = spares[0].take(budget)?;
        part.push(&[start])?;
        let (layer, lease) = (vec![part], budget.lease(0)?);
        Ok(Self { slack, widest, least_dropped: slack + 1, layer, origins: Vec::new(), lease, spares })
    }

    /// By how much the slack exceeds the losses that the sweep has kept in full. It is negative if it has kept all.
    pub fn shortfall(&self) -> i32 {
        self.slack - self.least_dropped
    }

    /// The memory of the present layer.
    pub fn bytes(&self) -> f64 {
        self.len() as f64 * size_of::<State>() as f64
    }

    fn len(&self) -> usize {
        self.layer.iter().map(|part| part.states.len()).sum()
    }

    /// Sweeps on until `steps` has reached `limit`, and then returns `None`. It must not go on after an error.
    pub fn run(
        &mut self,
        program: &Program,
        decomposition: &Decomposition,
        steps: &mut u64,
        limit: u64,
        budget: &Budget,
    ) -> Result<Option<Found>> {
        for slots in decomposition.order.chunks(STRIDE).skip(self.origins.len()) {
            if *steps >= limit {
                return Ok(None);
            }
            *steps += (self.len() as u64 + LAYER_STATES) * STRIDE as u64 * STEPS_PER_STATE;
            self.advance(program, decomposition, slots, budget)?;
            if self.len() == 0 {
                return Ok(Some(if self.shortfall() < 0 { Found::Nothing } else { Found::Undecided }));
            }
        }
        let (mut index, mut placement) = (0, Vec::new());
        for (slots, origins) in decomposition.order.chunks(STRIDE).zip(&self.origins).rev() {
            index = origins[index] as usize;
            for &slot in slots.iter().rev() {
                placement.extend((index % 2 == 1).then_some(slot));
                index /= 2;
            }
        }
        Ok(Some(Found::Placement(placement)))
    }

    /// Makes the next layer, in which these slots are decided too.
    fn advance(
        &mut self,
        program: &Program,
        decomposition: &Decomposition,
        slots: &[Slot],
        budget: &Budget,
    ) -> Result<()> {
        let (bins, [small, large]) = (self.len().div_ceil(BIN), &self.spares);
        let groups: Vec<&[Part]> = self.layer.chunks(BINS_PER_GROUP).collect();
        let extended = in_parallel(groups.len(), budget, |group| {
            let (mut all, mut states, mut next) = (large.take(budget)?, Vec::new(), Vec::new());
            for batch in groups[group].iter().flat_map(|part| part.states.chunks(BATCH)) {
                states.splice(..batch.len().min(states.len()), batch.iter().copied());
                let mut number = batch.len();
                for &slot in slots {
                    number = extend(program, decomposition, slot, self.slack, &states[..number], &mut next);
                    std::mem::swap(&mut states, &mut next);
                }
                all.push(&states[..number])?;
            }
            let sorted = large.take(budget)?.sorting(&all.states, bins);
            large.give([all]);
            sorted
        })?;
        small.give(self.layer.drain(..));
        self.layer = in_parallel(bins, budget, |bin| small.take(budget)?.merging(&extended, bin))?;
        large.give(extended);
        if self.len() > self.widest {
            self.keep_best();
        }
        let mut origins = self.lease.table(self.len(), 0)?;
        let states = self.layer.iter_mut().flat_map(|part| &mut part.states);
        for (index, (state, origin)) in states.zip(&mut origins).enumerate() {
            (*origin, state.origin) = (state.origin, index as u32);
        }
        self.origins.push(origins);
        Ok(())
    }

    /// Keeps the states whose losses are the least, to within a small part of the slack.
    fn keep_best(&mut self) {
        const CLASSES: usize = 256;
        let shift = (self.slack as u32 / CLASSES as u32 + 1).next_power_of_two().ilog2();
        let class = |state: &State| (state.loss >> shift) as usize;
        let (mut sizes, mut left) = ([0usize; CLASSES], self.widest);
        self.layer.iter().flat_map(|part| &part.states).for_each(|state| sizes[class(state)] += 1);
        for (class, size) in (0..).zip(&mut sizes) {
            if left < *size {
                self.least_dropped = self.least_dropped.min(class << shift);
            }
            *size = left.min(*size);
            left -= *size;
        }
        for part in &mut self.layer {
            part.states.retain(|state| {
                sizes[class(state)].checked_sub(1).map(|size| sizes[class(state)] = size).is_some()
            });
        }
    }
}

/// Decides one more slot in both ways. Puts the states whose loss is within the slack at the start of `next`, and returns
/// their number.
fn extend(
    program: &Program,
    decomposition: &Decomposition,
    slot: Slot,
    slack: i32,
    states: &[State],
    next: &mut Vec<State>,
) -> usize {
    let Decomposition { strips, places, shares, rest, .. } = decomposition;
    let (places, mask) = (&places[slot as usize], (1 << bits_per_strip(strips.len())) - 1);
    // A slot in no strip loses its cost if it is decided the dearer way.
    let loose =
        [-program.cost, program.cost].map(|cost| if places.is_empty() { cost.max(0) * UNIT } else { 0 });
    let tables = |&(strip, layer): &(usize, usize)| {
        let (word, shift) = place_of_strip(strip, strips.len());
        let rest = [&rest[strip][layer][..], &rest[strip][layer + 1]];
        (word % 2, shift, &strips[strip].arcs[layer][..], rest, shares[strip][layer])
    };
    let tables: Vec<_> = places.iter().map(tables).collect();
    next.resize(next.len().max(2 * states.len()), State::default());
    let mut kept = 0;
    for state in states {
        let mut children = [0, 1].map(|way| State {
            nodes: state.nodes,
            loss: state.loss + loose[way],
            origin: 2 * state.origin + way as u32,
        });
        for &(word, shift, arcs, [here, after], share) in &tables {
            let node = (state.nodes[word] >> shift) as u32 & mask;
            for ((child, to), share) in children.iter_mut().zip(arcs[node as usize]).zip([0, share]) {
                let change = u64::from(node ^ to) << shift;
                child.nodes = [0, 1].map(|own| child.nodes[own] ^ if own == word { change } else { 0 });
                child.loss = NO_PATH.min(child.loss + share + after[to as usize] - here[node as usize]);
            }
        }
        for child in children {
            next[kept] = child;
            kept += usize::from(child.loss <= slack);
        }
    }
    kept
}

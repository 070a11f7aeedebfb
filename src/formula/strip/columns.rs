//! The transfer matrix of a strip, as the frontier engine's states and steps give it. It is factored into one
//! sparse *layer* for each slot (a "broken profile").
//!
//! A state is a key of the engine, with the numbers of pieces as far as the quotas need them. A long strip reads
//! some first columns, then a period of columns any number of times, and last an ending, which depends on its
//! length modulo the period. Only reachable states are built.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::steps::{Repeating, Steps};
use crate::error::{Complaint, Result};
use crate::problem::Quota;
use crate::run::{Budget, Lease};

/// Stands in for the next state where a step rejects.
const NO_STATE: u32 = u32::MAX;
/// The budget is checked, and the lease grown, once for so many states.
const STATES_PER_CHECK: usize = 1024;
/// A rough allowance for what a state takes in a hash table, beside its words.
const STATE_OVERHEAD_BYTES: usize = 64;

/// For each state before a slot: the next state if the slot is empty, and if it is occupied. Either may be out
/// of range, which means none.
pub(super) struct Layer {
    pub next: Vec<[u32; 2]>,
    /// The number of states after the slot.
    pub states: usize,
}

/// The last columns of a strip, with the states after them that meet the quotas.
pub(super) struct Ending {
    pub layers: Vec<Layer>,
    pub is_final: Vec<bool>,
}

pub(super) struct Columns {
    /// The first columns, from the one start state. They lead to the first states of the period.
    pub beginning: Vec<Layer>,
    pub period: Vec<Layer>,
    /// The strip of `first_length` + r + k·(number of endings) columns has `first_periods` + k periods, and then
    /// the ending r.
    pub endings: Vec<Ending>,
    pub first_length: usize,
    pub first_periods: usize,
    /// If a shorter strip is just a part of a longer one: for each length below the first, the number of
    /// layers of the beginning, and the states after them that meet the quotas.
    pub short_strips: Option<Vec<(usize, Vec<bool>)>>,
    _lease: Lease,
}

/// The states between two slots, numbered as they are found.
struct StateList {
    /// Each state has a key, and then a number for each kind.
    list: Vec<Box<[u64]>>,
    numbers: FxHashMap<Box<[u64]>, u32>,
    lease: Lease,
}

impl StateList {
    fn new(budget: &Budget) -> Result<Self> {
        Ok(Self { list: Vec::new(), numbers: FxHashMap::default(), lease: budget.lease(0)? })
    }

    fn number(&mut self, state: &[u64]) -> Result<u32> {
        if let Some(&number) = self.numbers.get(state) {
            return Ok(number);
        }
        if (self.list.len() + 1).is_multiple_of(STATES_PER_CHECK) {
            self.lease.grow(STATES_PER_CHECK * 2 * (STATE_OVERHEAD_BYTES + size_of_val(state)))?;
        }
        self.numbers.insert(state.into(), self.list.len() as u32);
        self.list.push(state.into());
        Ok(self.list.len() as u32 - 1)
    }
}

struct Builder<'a> {
    quotas: &'a [Quota],
    /// Whether every state allows all the later slots to be empty.
    is_peaceful: bool,
    /// How many more states may be built.
    states_left: usize,
    lease: Lease,
    budget: &'a Budget,
}

impl Builder<'_> {
    /// Extends a layer to all of the `old` states, and adds their successors to the `new`.
    fn extend(
        &mut self,
        layer: &mut Layer,
        steps: &Steps,
        turn: usize,
        old: &[Box<[u64]>],
        new: &mut StateList,
    ) -> Result<()> {
        let fresh = &old[layer.next.len()..];
        let too_many = || Complaint::new("its transfer matrix has too many states").past_limit();
        self.states_left = self.states_left.checked_sub(fresh.len()).ok_or_else(too_many)?;
        self.lease.grow(2 * size_of::<[u32; 2]>() * fresh.len())?;
        let (stepper, words, kind) =
            (steps.product.stepper(turn, fresh.len()), steps.product.key_words(), steps.kinds[turn]);
        let (mut keys, mut next, Quota { least, most }) = (vec![0; 2 * words], Vec::new(), self.quotas[kind]);
        for (index, state) in fresh.iter().enumerate() {
            if index.is_multiple_of(STATES_PER_CHECK) {
                self.budget.check()?;
            }
            stepper.successors(&state[..words], &mut keys);
            let mut successors = [NO_STATE; 2];
            for (placed, key) in (0..).zip(keys.chunks_exact(words)) {
                let number = state[words + kind] + placed;
                if key[0] & 1 == 1 || number > most {
                    continue;
                }
                next.clear();
                next.extend(key.iter().chain(&state[words..]));
                next[words + kind] = if most == u64::MAX { number.min(least) } else { number };
                // Once the army is complete, it no longer matters which slots are barred.
                if self.is_peaceful
                    && self.quotas.iter().zip(&next[words..]).all(|(quota, &number)| number == quota.most)
                {
                    next[..words].fill(0);
                }
                successors[placed as usize] = new.number(&next)?;
            }
            layer.next.push(successors);
        }
        layer.states = new.list.len();
        Ok(())
    }

    /// Adds the layers of some turns, and returns the states after them.
    fn chain(
        &mut self,
        layers: &mut Vec<Layer>,
        steps: &Steps,
        turns: Range<usize>,
        first: &StateList,
    ) -> Result<StateList> {
        let mut states = StateList::new(self.budget)?;
        first.list.iter().try_for_each(|state| states.number(state).map(drop))?;
        for turn in turns {
            let (mut layer, mut new) = (Layer { next: Vec::new(), states: 0 }, StateList::new(self.budget)?);
            self.extend(&mut layer, steps, turn, &states.list, &mut new)?;
            layers.push(layer);
            states = new;
        }
        Ok(states)
    }

    /// The layers of a period, which are extended until they lead only to the states that they begin with.
    fn cycle(&mut self, steps: &Steps, turns: Range<usize>, first: &mut StateList) -> Result<Vec<Layer>> {
        let mut layers: Vec<Layer> = turns.clone().map(|_| Layer { next: Vec::new(), states: 0 }).collect();
        let mut later =
            turns.clone().skip(1).map(|_| StateList::new(self.budget)).collect::<Result<Vec<_>>>()?;
        while layers[0].next.len() < first.list.len() {
            let known = first.list.clone();
            for (index, (turn, layer)) in turns.clone().zip(&mut layers).enumerate() {
                let (done, ahead) = later.split_at_mut(index);
                let old = done.last().map_or(&known, |states| &states.list);
                self.extend(layer, steps, turn, old, ahead.first_mut().unwrap_or(first))?;
            }
        }
        Ok(layers)
    }

    fn finals(&self, states: &StateList) -> Vec<bool> {
        let is_final = |state: &[u64]| {
            self.quotas.iter().rev().zip(state.iter().rev()).all(|(quota, &number)| number >= quota.least)
        };
        states.list.iter().map(|state| is_final(state)).collect()
    }
}

impl Columns {
    /// Fails with a limit if the layers have more than `most_states` in all.
    pub fn of(
        repeating: &Repeating,
        quotas: &[Quota],
        is_unglued: bool,
        most_states: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let &Repeating { ref strips, length, period, start, end, turns } = repeating;
        let steps = &strips[0];
        let mut builder = Builder {
            quotas,
            is_peaceful: steps.is_peaceful,
            states_left: most_states,
            lease: budget.lease(0)?,
            budget,
        };
        let (mut states, mut beginning, mut short_strips) = (StateList::new(budget)?, Vec::new(), Vec::new());
        states.number(&vec![0; steps.product.key_words() + quotas.len()])?;
        for column in 0..start {
            short_strips.push((beginning.len(), builder.finals(&states)));
            states = builder.chain(&mut beginning, steps, column * turns..(column + 1) * turns, &states)?;
        }
        let cycle = builder.cycle(steps, start * turns..(start + period) * turns, &mut states)?;
        // Under peace, a strip can end after any column. Other rules treat the last columns differently.
        let may_stop = steps.is_peaceful && is_unglued;
        let mut endings = Vec::new();
        for (more, strip) in strips.iter().enumerate() {
            let (strip, columns) =
                if may_stop { (steps, start..start + more) } else { (strip, end..length + more) };
            let mut layers = Vec::new();
            let last =
                builder.chain(&mut layers, strip, columns.start * turns..columns.end * turns, &states)?;
            endings.push(Ending { layers, is_final: builder.finals(&last) });
        }
        let (first_length, first_periods) =
            if may_stop { (start, 0) } else { (length, (end - start) / period) };
        let short_strips = may_stop.then_some(short_strips);
        Ok(Self {
            beginning,
            period: cycle,
            endings,
            first_length,
            first_periods,
            short_strips,
            _lease: builder.lease,
        })
    }

    /// The number of states between two periods.
    pub fn states(&self) -> usize {
        self.period[0].next.len()
    }

    /// The number of states in all the layers of a period.
    pub fn size(&self) -> usize {
        self.period.iter().map(|layer| layer.next.len()).sum()
    }

    /// The sums of the states with which the strip of the first length comes to its ending.
    pub fn first_sums<S: Arithmetic>(&self, semiring: &S, budget: &Budget) -> Result<Vec<S::Sum>> {
        let mut sums = forward(&self.beginning, vec![semiring.one()], semiring, budget)?;
        sums.resize(self.states(), semiring.zero());
        (0..self.first_periods).try_fold(sums, |sums, _| forward(&self.period, sums, semiring, budget))
    }

    /// For each ending and each state before it, the sum over the ways to finish.
    pub fn ending_sums<S: Arithmetic>(&self, semiring: &S, budget: &Budget) -> Result<Vec<Vec<S::Sum>>> {
        let backward = |Ending { layers, is_final }: &Ending| {
            let mut sums: Vec<_> = is_final
                .iter()
                .map(|&is_final| if is_final { semiring.one() } else { semiring.zero() })
                .collect();
            for layer in layers.iter().rev() {
                budget.check()?;
                let sum = |next: &[u32; 2]| {
                    let mut sum = semiring.zero();
                    for (is_placed, term) in
                        [false, true].into_iter().zip(next.map(|state| sums.get(state as usize)))
                    {
                        term.into_iter().for_each(|term| semiring.add(&mut sum, term, is_placed));
                    }
                    sum
                };
                sums = layer.next.iter().map(sum).collect();
            }
            Ok(sums)
        };
        self.endings.iter().map(backward).collect()
    }

    /// The sums for the strips that are shorter than the first length, if the layers give them.
    pub fn short_sums<S: Arithmetic>(&self, semiring: &S, budget: &Budget) -> Result<Option<Vec<S::Sum>>> {
        let Some(short_strips) = &self.short_strips else { return Ok(None) };
        let (mut sums, mut done, mut totals) = (vec![semiring.one()], 0, Vec::new());
        for (layers, is_final) in short_strips {
            sums = forward(
                &self.beginning[std::mem::replace(&mut done, *layers)..*layers],
                sums,
                semiring,
                budget,
            )?;
            let mut total = semiring.zero();
            sums.iter()
                .zip(is_final)
                .filter(|(_, is_final)| **is_final)
                .for_each(|(sum, _)| semiring.add(&mut total, sum, false));
            totals.push(total);
        }
        Ok(Some(totals))
    }
}

/// The semiring in which the placements are summed.
pub(super) trait Arithmetic {
    type Sum: Clone;

    fn zero(&self) -> Self::Sum;

    fn one(&self) -> Self::Sum;

    /// Adds a term, times the weight of a piece if one is placed.
    fn add(&self, sum: &mut Self::Sum, term: &Self::Sum, is_placed: bool);

    /// The memory that a sum like this takes.
    fn bytes(&self, sum: &Self::Sum) -> usize {
        size_of_val(sum)
    }
}

/// Multiplies a vector of the states' sums by some layers.
pub(super) fn forward<S: Arithmetic>(
    layers: &[Layer],
    mut sums: Vec<S::Sum>,
    semiring: &S,
    budget: &Budget,
) -> Result<Vec<S::Sum>> {
    for layer in layers {
        budget.check()?;
        // Each sum goes on to two others.
        let mut lease =
            budget.lease(sums.iter().map(|sum| 3 * semiring.bytes(sum)).fold(0, usize::saturating_add))?;
        let mut next = lease.table(layer.states, semiring.zero())?;
        for (sum, &[empty, occupied]) in sums.iter().zip(&layer.next) {
            for (state, is_placed) in [(empty, false), (occupied, true)] {
                next.get_mut(state as usize).into_iter().for_each(|next| semiring.add(next, sum, is_placed));
            }
        }
        sums = next;
    }
    Ok(sums)
}

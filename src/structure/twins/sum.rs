//! The signed sum over the conditions of the lines, with twins counted instead of listed.
//!
//! Each line is in one of these conditions:
//!
//! - *Empty.* Two empty lines must not meet in a target.
//! - *Shared*, in one colour. A cell between two lines that are shared in one colour may hold a piece or not.
//! - *Void*, with the weight -1 for each colour. This cancels the terms in which a shared line holds nothing, so that
//!   only a line that is empty by name is empty in fact.
//! - *Paired* with one other line, and the cell between them holds the only piece of both. Under peace every piece
//!   stands so. Under `guard` such a piece is not attacked, and the pair has a negative weight, which cancels it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::graph::{Bundles, Label};
use super::roles::Roles;
use super::schedule::Step;
use crate::algebra::{Truncated, Truncation};
use crate::error::Result;
use crate::run::Budget;

/// The steps of one move from a state, and of one product of two coefficients beside a step for each word. Rough,
/// hand-set values.
const STEPS_PER_MOVE: f64 = 150.0;
const STEPS_PER_PRODUCT: f64 = 2.0;
/// What a state takes in a map, beside its coefficients.
const STATE_BYTES: usize = 160;

/// A state has these numbers for each class: whether some member is empty, how many members wait for their pair,
/// and then for each colour how many are shared in it.
const HAS_EMPTY: usize = 0;
const WAITING: usize = 1;
const SHARED: usize = 2;

/// What the pieces weigh. The variables are the kinds of rider.
pub(super) struct Weights {
    pub truncation: Truncation,
    one: Truncated,
    /// For each variable, whether it counts its pieces, or is set to 1.
    is_counted: Vec<bool>,
    /// The variables of each colour in which a line may be shared.
    colours: Vec<Vec<usize>>,
    has_targets: bool,
    /// The sign of a pair, or 0 if lines are never paired.
    pair_sign: i32,
    /// By a label and a colour: the powers of the weight of a bundle between two shared lines.
    shared_powers: FxHashMap<(Label, usize), Vec<Truncated>>,
}

impl Weights {
    pub fn new(roles: &Roles, truncation: Truncation, is_counted: Vec<bool>) -> Self {
        let variables = 0..is_counted.len();
        let colours = match (roles.is_peace, roles.separates_kinds) {
            (true, _) => Vec::new(),
            (_, true) => variables.map(|variable| vec![variable]).collect(),
            (_, false) => vec![variables.collect()],
        };
        let pair_sign = i32::from(roles.is_peace) - i32::from(roles.is_guard);
        let has_targets = roles.problem.rules.want_covers();
        Self {
            one: truncation.one(),
            truncation,
            is_counted,
            colours,
            has_targets,
            pair_sign,
            shared_powers: FxHashMap::default(),
        }
    }

    fn add_orbit(&self, sum: &mut Truncated, variable: usize, size: u32) {
        self.truncation.add_power(sum, variable, size * u32::from(self.is_counted[variable]));
    }

    fn of_pair(&self, bundles: &Bundles, label: Label) -> Truncated {
        let mut sum = Truncated::new();
        for &size in &bundles.get(label).alone {
            (0..if size == 0 { 1 } else { self.is_counted.len() })
                .for_each(|variable| self.add_orbit(&mut sum, variable, size));
        }
        sum
    }

    /// Makes sure that `shared_powers` goes up to this exponent.
    fn prepare(&mut self, bundles: &Bundles, label: Label, colour: usize, exponent: u32) {
        let mut powers = self.shared_powers.remove(&(label, colour)).unwrap_or_else(|| {
            let with_orbit = |product: Truncated, &size: &u32| {
                let mut choices = self.truncation.one();
                self.colours[colour]
                    .iter()
                    .for_each(|&variable| self.add_orbit(&mut choices, variable, size));
                self.truncation.product(&product, &choices)
            };
            vec![
                self.truncation.one(),
                bundles.get(label).shared.iter().fold(self.truncation.one(), with_orbit),
            ]
        });
        while powers.len() <= exponent as usize {
            powers.push(self.truncation.product(&powers[powers.len() - 1], &powers[1]));
        }
        self.shared_powers.insert((label, colour), powers);
    }

    /// The estimated steps of [`Self::sum`].
    pub fn cost(&self, steps: &[Step]) -> f64 {
        let (terms, conditions) =
            (self.truncation.len() as f64, self.colours.len() + usize::from(self.pair_sign != 0));
        let (mut cost, words) = (0.0, self.truncation.words as f64);
        for step in steps {
            let states = |size: u32| {
                let splits: f64 =
                    (1..=conditions as u32).map(|i| f64::from(size + i) / f64::from(i)).product();
                splits * if self.has_targets && size > 1 { 1.5 } else { 1.0 }
            };
            let neighbours = step.classes.iter().filter(|class| class.label != 0);
            let degree = f64::from(neighbours.map(|class| class.size).sum::<u32>());
            let products = terms * (1.0 + self.colours.len() as f64 * degree.min(terms) / 4.0);
            cost += step.classes.iter().map(|class| states(class.size)).product::<f64>()
                * (2 + conditions) as f64
                * (STEPS_PER_MOVE + products * (STEPS_PER_PRODUCT + words) / 3.0);
        }
        cost
    }

    pub fn sum(&mut self, steps: &[Step], bundles: &Bundles, budget: &Budget) -> Result<Truncated> {
        let mut layer = FxHashMap::from_iter([(Vec::new(), self.truncation.one())]);
        let mut lease = budget.lease(0)?;
        for step in steps {
            for colour in 0..self.colours.len() {
                self.prepare(bundles, step.loops, colour, 1);
                step.classes.iter().for_each(|class| self.prepare(bundles, class.label, colour, class.size));
            }
            let labels = step.classes.iter().map(|class| class.label).chain([step.loops]);
            let pairs: Vec<Truncated> = labels.map(|label| self.of_pair(bundles, label)).collect();
            let (mut next, mut held) = (FxHashMap::<Vec<u32>, Truncated>::default(), 0);
            for (state, value) in &layer {
                self.moves(step, bundles, &pairs, state, &mut |state, factor, times| {
                    self.truncation.add_product(next.entry(state).or_default(), value, factor, times);
                });
                // The next layer is taken to be twice as large as this one.
                held += 3 * (STATE_BYTES + size_of_val(&value[..]));
                budget.check().and_then(|()| lease.cover(held))?;
            }
            layer = next;
        }
        Ok(layer.into_values().next().unwrap_or_default())
    }

    /// Calls `visit` for each condition of the new vertex, with the next state, a factor, and its multiple. `pairs`
    /// has the weight of a pair with each class, and last that of a loop.
    fn moves(
        &self,
        step: &Step,
        bundles: &Bundles,
        pairs: &[Truncated],
        state: &[u32],
        visit: &mut impl FnMut(Vec<u32>, &[u64], i32),
    ) {
        let width = SHARED + self.colours.len();
        let classes = || step.classes.iter().zip(state.chunks_exact(width));
        // The vertex adds 1 to the number `own` of its class, and may pair with a member of the class `mate`.
        let mut go = |own: Option<usize>, mate: Option<usize>, factor: &[u64], times: i32| {
            let mut next = vec![0; width * step.partners.len()];
            for (index, (class, numbers)) in classes().enumerate() {
                let is_mate = u32::from(mate == Some(index));
                match class.next {
                    Some(to) => {
                        next[to * width..].iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
                        next[to * width + WAITING] -= is_mate;
                    }
                    None if numbers[WAITING] > is_mate => return,
                    None => {}
                }
            }
            match (step.own, own) {
                (Some(to), Some(number)) => next[to * width + number] += 1,
                (None, Some(WAITING)) => return,
                _ => {}
            }
            next.iter_mut().step_by(width).for_each(|has_empty| *has_empty = (*has_empty).min(1));
            if times != 0
                && next.chunks_exact(width).zip(&step.partners).all(|(own, &most)| own[WAITING] <= most)
            {
                visit(next, factor, times);
            }
        };
        let (one, void) = (&self.one, -(self.colours.len() as i32));
        let bares_a_target = bundles.get(step.loops).is_target
            || classes().any(|(class, numbers)| numbers[HAS_EMPTY] > 0 && bundles.get(class.label).is_target);
        let joins_empty =
            |own: usize| classes().any(|(class, numbers)| class.next == Some(own) && numbers[HAS_EMPTY] > 0);
        if step.given != 0 {
            // The line is occupied, whatever else it holds.
        } else if self.has_targets && step.own.is_some_and(|own| !joins_empty(own)) {
            go(Some(HAS_EMPTY), None, one, (!bares_a_target).into());
            go(None, None, one, void);
        } else {
            go(None, None, one, void + i32::from(!bares_a_target));
        }
        for colour in (0..self.colours.len()).filter(|colour| step.given & !(1 << colour) == 0) {
            let power =
                |label: Label, exponent: u32| &self.shared_powers[&(label, colour)][exponent as usize];
            let exponents = classes().map(|(class, numbers)| (class.label, numbers[SHARED + colour]));
            let powers = exponents.chain([(step.loops, 1)]).filter(|&(label, _)| label != 0);
            let powers = powers.map(|(label, exponent)| Cow::Borrowed(&power(label, exponent)[..]));
            let factor = powers.reduce(|a, b| self.truncation.product(&a, &b).into()).unwrap_or(one.into());
            go(Some(SHARED + colour), None, &factor, 1);
        }
        go(Some(WAITING), None, one, (self.pair_sign != 0).into());
        for (index, pair) in pairs.iter().enumerate().filter(|(_, pair)| !pair.is_empty()) {
            match state.get(index * width + WAITING) {
                Some(0) => {}
                Some(&waiting) => go(None, Some(index), pair, self.pair_sign * waiting as i32),
                None => go(None, None, pair, self.pair_sign),
            }
        }
    }
}

//! Formulas from computed terms alone. A fit never sees the last terms, and must predict them.

use num_bigint::BigInt;
use num_traits::Zero;

use crate::algebra::dense::cyclotomic;
use crate::algebra::{Poles, Series};
use crate::error::Result;
use crate::problem::{Family, Kind, Problem, Quota};
use crate::run::Budget;

const CONFIRMED: usize = 5;
/// A choice of poles must fit so many terms beyond those that it needs.
const SPARE: usize = 2;
/// The orders of roots of unity are allowed up to each of these in turn.
const TOP_ORDERS: [usize; 6] = [2, 3, 4, 6, 8, 12];
const MOST_CHOICES: usize = 200_000;
/// Past so many terms, only a general recurrence is looked for.
const MOST_SEARCHED: usize = 150;

pub(crate) struct Fitter {
    /// Until this n the board may be too small to show what the pieces do.
    horizon: usize,
    /// The same, for a count that seems to stay 0.
    silence: usize,
    /// If the count is bounded by a polynomial, its poles are roots of unity.
    is_bounded: bool,
    /// That polynomial's, if the poles are worth a search.
    degree: Option<usize>,
    /// A curved condition seldom gives a formula, and long imitates one.
    is_curved: bool,
}

impl Fitter {
    /// `first` is the family's first problem, that for `n`.
    pub fn new(family: &Family, first: &Problem, n: usize) -> Self {
        let is_steady = family.army.iter().all(|levy| !levy.number.uses_n());
        // A strip is square once, and a condition may begin to bite as late.
        let scale = family
            .quantities()
            .filter(|quantity| quantity.uses_n())
            .chain(family.board_quantities())
            .map(|quantity| quantity.expression.scale())
            .max()
            .unwrap_or(0);
        let (army, axes) = (&first.army, first.board.geometry.axes());
        let moves =
            army.iter().flat_map(|kind| [&kind.reach.leaps, &kind.reach.rides, &kind.reach.hops]).flatten();
        let longest =
            moves.flat_map(|step| step.0).map(|length| length.unsigned_abs() as usize).max().unwrap_or(1);
        let total = |end: fn(&Kind) -> u64| army.iter().map(end).fold(0, u64::saturating_add) as usize;
        let (least, most) = (total(|kind| kind.quota.least), total(|kind| kind.quota.most));
        let is_bounded = is_steady
            && army.iter().all(|kind| kind.quota.most < Quota::ANY.most)
            && !family.shape.quantities().iter().any(|side| side.expression.is_exponential());
        // A cap on one kind shows only when one more would fit.
        let is_cap = |quota: &Quota| !is_bounded && (quota.least + 1..Quota::ANY.most).contains(&quota.most);
        let cap =
            army.iter().map(|kind| kind.quota).filter(is_cap).map(|quota| quota.most as usize + 1).max();
        let horizon = least
            .max(2)
            .saturating_mul(longest.max(scale.try_into().unwrap_or(usize::MAX)))
            .max(cap.unwrap_or(0).saturating_mul(longest + 1))
            .saturating_add(n + CONFIRMED)
            .max(12);
        let degree = Some(most.saturating_mul(axes)).filter(|&degree| is_bounded && degree < MOST_SEARCHED);
        let is_curved = family.finish.closing.iter().any(|condition| condition.expression.is_curved());
        Self { horizon, silence: horizon.saturating_mul(3), is_bounded, degree, is_curved }
    }

    /// No fit is tried on so few terms.
    pub fn horizon(&self) -> usize {
        self.horizon
    }

    /// How many of the last terms a fit must predict. Zeros come too easily to count among them.
    fn hidden(&self, terms: &[BigInt]) -> Option<usize> {
        let mut telling = (1..).zip(terms.iter().rev()).filter(|(_, term)| !term.is_zero());
        let least = if self.is_curved { terms.len() * 2 / 3 } else { 0 };
        telling.nth(CONFIRMED - 1).map(|(hidden, _)| least.max(hidden))
    }

    /// Whether the last zeros have far outlasted every earlier run of them.
    fn has_ended(&self, terms: &[BigInt]) -> bool {
        let mut runs = terms.rsplit(|term| !term.is_zero()).map(<[_]>::len);
        let last = runs.next().unwrap_or(0);
        terms.len() > self.silence && runs.all(|run| last >= CONFIRMED * (run + 1))
    }

    /// A series with all these terms, and how many of them it predicted.
    pub fn fit(&self, terms: &[BigInt], budget: &Budget) -> Result<Option<(Series, usize)>> {
        if terms.len() <= self.horizon {
            return Ok(None);
        }
        let (hidden, has_ended) = (self.hidden(terms), self.has_ended(terms));
        let general = Series::fit(terms, CONFIRMED, || budget.check())?.and_then(|series| {
            let confirmed = terms.len() - 2 * (series.order() + series.regular_from());
            let is_tested = if series.order() == 0 { has_ended } else { confirmed >= hidden? };
            let is_periodic = || series.factors().iter().all(|factor| factor.order.is_some());
            (is_tested && (!self.is_bounded || is_periodic())).then_some((series, confirmed))
        });
        let periodic = || {
            let series = self.quasi_polynomial(&terms[..terms.len() - hidden?])?;
            let predicts = series.order() > 0 && series.terms().zip(terms).all(|(own, term)| own == *term);
            predicts.then_some((series, hidden?))
        };
        Ok(general.or_else(periodic))
    }

    /// Knowing that the poles are roots of unity saves half the terms. As for lattice points, an order
    /// is taken to be no more frequent than its divisors.
    fn quasi_polynomial(&self, terms: &[BigInt]) -> Option<Series> {
        let degree = self.degree.filter(|_| (SPARE..=MOST_SEARCHED).contains(&terms.len()))?;
        let word = |number: &BigInt| {
            let low = number.iter_u64_digits().next().unwrap_or(0);
            if *number < BigInt::ZERO { low.wrapping_neg() } else { low }
        };
        let words = |numbers: &[BigInt]| numbers.iter().map(word).collect::<Vec<_>>();
        TOP_ORDERS.into_iter().find_map(|top| {
            let factors = (1..=top).map(|order| words(&cyclotomic(order))).collect();
            let mut search = Search { factors, multiplicities: Vec::new(), most: degree + 1, choices: 0 };
            search.extend(words(terms)).then_some(())?;
            Some(Series::with_poles(terms, Poles((1..).zip(search.multiplicities).collect())))
        })
    }
}

/// Tries poles on the terms modulo 2^64.
struct Search {
    factors: Vec<Vec<u64>>,
    /// By order, from 1.
    multiplicities: Vec<usize>,
    most: usize,
    choices: usize,
}

impl Search {
    /// Whether further poles can end these terms in zeros.
    fn extend(&mut self, mut terms: Vec<u64>) -> bool {
        let index = self.multiplicities.len();
        if index == self.factors.len() || self.choices > MOST_CHOICES {
            return false;
        }
        let divisors = (0..index).filter(|divisor| (index + 1).is_multiple_of(divisor + 1));
        let most = divisors.map(|divisor| self.multiplicities[divisor]).fold(self.most, usize::min);
        self.multiplicities.push(0);
        loop {
            self.choices += 1;
            if terms[terms.len() - SPARE..] == [0; SPARE] || self.extend(terms.clone()) {
                return true;
            }
            let factor = &self.factors[index];
            if self.multiplicities[index] == most || terms.len() < factor.len() + SPARE - 1 {
                self.multiplicities.pop();
                return false;
            }
            let applied = |window: &[u64]| {
                window.iter().rev().zip(factor).fold(0u64, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(*b)))
            };
            terms = terms.windows(factor.len()).map(applied).collect();
            self.multiplicities[index] += 1;
        }
    }
}

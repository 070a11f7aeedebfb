//! Formulas from computed terms alone. A fit never sees the last terms, and must predict them.

use num_bigint::BigInt;

use crate::algebra::dense::cyclotomic;
use crate::algebra::{Poles, Series};
use crate::error::Result;
use crate::problem::{Family, Kind, Problem};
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
    /// If the count is bounded by a polynomial.
    degree: Option<usize>,
}

impl Fitter {
    /// `first` is the family's first problem, that for `n`.
    pub fn new(family: &Family, first: &Problem, n: usize) -> Self {
        let is_steady = family.army.iter().all(|levy| !levy.number.uses_n());
        // A strip is square once, and a condition may begin to bite as late.
        let scale = family.board_quantities().map(|quantity| quantity.expression.scale()).max().unwrap_or(0);
        let (army, axes) = (&first.army, first.board.geometry.axes());
        let moves =
            army.iter().flat_map(|kind| [&kind.reach.leaps, &kind.reach.rides, &kind.reach.hops]).flatten();
        let longest =
            moves.flat_map(|step| step.0).map(|length| length.unsigned_abs() as usize).max().unwrap_or(1);
        let total = |end: fn(&Kind) -> u64| army.iter().map(end).fold(0, u64::saturating_add) as usize;
        let (least, most) = (total(|kind| kind.quota.least), total(|kind| kind.quota.most));
        let horizon = least
            .max(2)
            .saturating_mul(longest.max(scale.try_into().unwrap_or(usize::MAX)))
            .saturating_add(n + CONFIRMED)
            .max(12);
        let degree = Some(most.saturating_mul(axes)).filter(|&degree| is_steady && degree < MOST_SEARCHED);
        Self { horizon, silence: horizon.saturating_mul(3), degree }
    }

    /// A series with all these terms, and how many of them it predicted.
    pub fn fit(&self, terms: &[BigInt], budget: &Budget) -> Result<Option<(Series, usize)>> {
        if terms.len() <= self.horizon {
            return Ok(None);
        }
        let general = Series::fit(terms, CONFIRMED, || budget.check())?.map(|series| {
            let needed = 2 * (series.order() + series.regular_from());
            (series, terms.len() - needed)
        });
        let periodic = || {
            let series = self.quasi_polynomial(&terms[..terms.len() - CONFIRMED])?;
            let predicts = series.terms().zip(terms).all(|(own, term)| own == *term);
            predicts.then_some((series, CONFIRMED))
        };
        Ok(general.or_else(periodic).filter(|(series, _)| series.order() > 0 || terms.len() > self.silence))
    }

    /// Knowing that the poles are roots of unity saves half the terms. As for lattice points, an order
    /// is taken to be no more frequent than its divisors.
    fn quasi_polynomial(&self, terms: &[BigInt]) -> Option<Series> {
        let degree = self.degree.filter(|_| terms.len() <= MOST_SEARCHED)?;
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

//! Guessing a linear recurrence from computed terms, as Salvy and Zimmermann's gfun does. The result is a
//! conjecture. This file guesses constant coefficients, and `holonomic.rs` polynomial ones.
//!
//! A count can imitate a simpler sequence for a long time, so a guess is tested hard. It is made from at most
//! the first half of the terms, and must predict the rest. Those must run for several of the family's periods
//! past its threshold, both of which `scales.rs` estimates. The constants of these tests are hand-set.

mod bivariate;
mod holonomic;
mod poles;
mod scales;
mod size;

use num_bigint::BigInt;
use num_traits::Zero;

pub(crate) use bivariate::by_pieces;
pub(crate) use holonomic::Guesser;

use scales::Scales;

use crate::algebra::Series;
use crate::error::Result;
use crate::problem::{Family, Problem};
use crate::run::Budget;

/// A fit must predict so many of the family's periods, and so many terms in any case.
const PERIODS: u64 = 3;
const FEWEST_PREDICTED: u64 = 10;
/// A predicted zero is weak evidence, so at least this many of the predicted terms must be nonzero.
const FEWEST_NONZERO: usize = 5;
/// A count that seems to stay 0 is followed to so many times the threshold, and for so many times as long as
/// any earlier run of zeros.
const ZEROS_PAST_THRESHOLD: usize = 3;
const ZEROS_PAST_EARLIER: usize = 5;

/// Guesses and tests formulas for one family.
pub(crate) struct Fitter {
    /// The n by which every constant of the family should have had its effect.
    threshold: usize,
    /// The fewest terms that a fit must predict, all of them past the threshold.
    predicted: usize,
    /// The degree of a polynomial in n that bounds the count, if there is one. A recurrent sequence of
    /// integers with such a bound has only roots of unity as poles.
    degree: Option<u64>,
}

/// A series that agrees with all the computed terms.
pub(crate) struct Fit {
    pub series: Series,
    /// How many of the last terms were predicted, and not used to find the series.
    pub predicted: usize,
}

fn has_enough_nonzero(predicted: &[BigInt]) -> bool {
    predicted.iter().filter(|term| !term.is_zero()).count() >= FEWEST_NONZERO
}

impl Fitter {
    /// `first` is the family's first problem, and `n` its index. Returns `None` if the family's threshold
    /// and period cannot be estimated, so that no fit could be tested.
    pub fn new(family: &Family, first: &Problem, n: u64) -> Option<Self> {
        Scales::of(family, first).map(|scales| Self::with_scales(scales, n))
    }

    /// The same for the most or the fewest pieces, which are at most as many as the cells.
    pub fn of_optimum(family: &Family, first: &Problem, n: u64) -> Option<Self> {
        Scales::of(family, first)
            .map(|scales| Self::with_scales(Scales { degree: scales.degree_of_cells, ..scales }, n))
    }

    fn with_scales(Scales { threshold, period, degree, .. }: Scales, n: u64) -> Self {
        let [threshold, predicted] = [threshold.max(n), period.saturating_mul(PERIODS).max(FEWEST_PREDICTED)]
            .map(|terms| terms.min(u32::MAX.into()) as usize);
        Self { threshold, predicted, degree }
    }

    /// The fewest terms, counted from n = 0, on which a fit can pass.
    pub fn fewest_terms(&self) -> usize {
        self.threshold.saturating_add(self.predicted)
    }

    /// How many of so many terms may serve to find a fit, if they are enough to test one.
    fn most_seen(&self, terms: usize) -> Option<usize> {
        (terms >= self.fewest_terms()).then(|| (terms / 2).min(terms - self.predicted))
    }

    /// The simplest series with these terms, if they are enough to test it.
    pub fn fit(&self, terms: &[BigInt], budget: &Budget) -> Result<Option<Fit>> {
        let Some(most_seen) = self.most_seen(terms.len()) else { return Ok(None) };
        let tested = |series: Series, seen: usize| {
            let is_tested = seen <= most_seen && self.is_convincing(&series, terms, seen);
            is_tested.then(|| Fit { series, predicted: terms.len() - seen })
        };
        // A recurrence of order d is determined by 2d terms, counted from where it begins to hold.
        let general = Series::fit(terms, 1, &|| budget.check())?.and_then(|series| {
            let seen = series.regular_from() + 2 * series.order();
            tested(series, seen)
        });
        if general.is_some() {
            return Ok(general);
        }
        let seen = &terms[..most_seen];
        let Some(poles) = self.degree.and_then(|degree| poles::search(seen, degree)) else { return Ok(None) };
        let series = Series::with_poles(seen, poles, &|| budget.check())?;
        let predicts = series.terms().zip(terms).all(|(own, term)| own == *term);
        Ok(predicts.then(|| tested(series, most_seen)).flatten())
    }

    /// Whether the terms after the first `seen` are enough evidence for a series that agrees with them all.
    fn is_convincing(&self, series: &Series, terms: &[BigInt], seen: usize) -> bool {
        if series.order() == 0 {
            let mut runs = terms.rsplit(|term| !term.is_zero()).map(<[_]>::len);
            let last = runs.next().unwrap_or(0);
            return terms.len()
                > self.threshold.max(FEWEST_PREDICTED as usize).saturating_mul(ZEROS_PAST_THRESHOLD)
                && runs.all(|run| last >= ZEROS_PAST_EARLIER * (run + 1));
        }
        let is_periodic = || series.factors().iter().all(|factor| factor.order.is_some());
        has_enough_nonzero(&terms[seen..]) && (self.degree.is_none() || is_periodic())
    }
}

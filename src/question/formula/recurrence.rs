//! A conjectured recurrence with polynomial coefficients, and its values.

use std::ops::RangeInclusive;

use num_bigint::BigInt;

use super::values::{TEXT_COPIES, unchecked};
use super::verify::recount;
use super::{Basis, Status, Value};
use crate::algebra::Holonomic;
use crate::algebra::dense::bytes;
use crate::error::{Complaint, Error, Result};
use crate::problem::Family;
use crate::question::{Options, Verification};
use crate::run::Budget;

/// A value takes all those before it, so the time grows with the square of n. At this n it is some seconds.
const LARGEST_N: u64 = 100_000;

/// A recurrence c₀(n)·a(n) + c₁(n)·a(n-1) + … = 0 for a count, whose coefficients are polynomials in n. It is always
/// fitted, so it is a conjecture. By default it gives only the values that were [counted](Self::checked).
///
/// ```
/// use bezzel::{BigInt, Family, Options, Sequence, formula};
///
/// let options = Options::default();
/// let Sequence::Recurrence(satins) = formula(&Family::parse("nxn", "n rooks")?, &options)? else { panic!() };
/// // a(n) - n·a(n-1) = 0
/// assert_eq!(satins.coefficients(), [vec![BigInt::from(1)], vec![0.into(), (-1).into()]]);
/// assert_eq!(satins.at(8, &options.budget)?, 40320.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recurrence {
    /// How many terms were counted, and how many of them the recurrence predicted.
    pub status: Status,
    /// Whether a second method confirmed the counts behind it.
    pub verification: Verification,
    pub(crate) sequence: Holonomic,
    checked: RangeInclusive<u64>,
    /// Whether it may give values that were not counted.
    extrapolates: bool,
}

impl Recurrence {
    /// There are so many `terms` from n = 0, and those before n = `first` have no problem.
    pub(super) fn new(sequence: Holonomic, first: u64, terms: usize, confirmed: usize) -> Self {
        let (status, checked) = (Status::Fitted { terms, confirmed }, first..=terms as u64 - 1);
        Self { status, verification: Verification::NotAsked, sequence, checked, extrapolates: false }
    }

    pub(super) fn verify(&self, family: &Family, options: &Options) -> Result<Verification> {
        recount(family, self.checked(), &mut self.terms(), options)
    }

    /// The polynomials c₀, c₁ and so on, each with its lowest power first. They have no common factor, and the leading
    /// coefficient of c₀ is positive. No recurrence of a lower order was found, nor one of this order and a lower degree.
    pub fn coefficients(&self) -> &[Vec<BigInt>] {
        &self.sequence.coefficients
    }

    /// The n from which the recurrence gives each term from the earlier ones.
    pub fn recurrence_from(&self) -> u64 {
        self.sequence.initial.len() as u64
    }

    /// The counts before [`Self::recurrence_from`], from the first n that was checked.
    pub fn initial_terms(&self) -> &[BigInt] {
        &self.sequence.initial[*self.checked.start() as usize..]
    }

    /// The values of n at which the recurrence was checked against a count.
    pub fn checked(&self) -> RangeInclusive<u64> {
        self.checked.clone()
    }

    /// Lets it give values past those that were [checked](Self::checked), as conjectures.
    #[must_use]
    pub fn extrapolating(self) -> Self {
        Self { extrapolates: true, ..self }
    }

    /// Where the value at this n comes from.
    pub fn basis(&self, n: u64) -> Basis {
        if n <= *self.checked.end() { Basis::Counted } else { Basis::Conjectured }
    }

    /// The values of n that have a valid problem, and for which the recurrence gives a count.
    pub fn domain(&self) -> RangeInclusive<u64> {
        *self.checked.start()..=if self.extrapolates { u64::MAX } else { *self.checked.end() }
    }

    /// The values from n = 0 on. They end with the last that was checked, unless it is [extrapolating](Self::extrapolating).
    pub fn terms(&self) -> impl Iterator<Item = BigInt> {
        (0..=*self.domain().end()).zip(self.sequence.terms()).map(|(_, term)| term)
    }

    /// The value at one n.
    ///
    /// # Errors
    /// As for [`Self::values`].
    pub fn at(&self, n: u64, budget: &Budget) -> Result<BigInt> {
        let mut found = BigInt::ZERO;
        let keep = |value: Value| {
            found = value.count.into();
            Ok(())
        };
        self.values(&[n..=n], budget, keep).map(|()| found)
    }

    /// Calls `visit` with the value at each n of some ascending ranges. A range that ends at `u64::MAX` is endless.
    ///
    /// # Errors
    /// Passes on the errors of `visit`. Fails before any value is visited if one would be a conjecture that was not asked
    /// for, or if n is past 100,000. It also fails if the budget is spent.
    pub fn values<E: From<Error>>(
        &self,
        ranges: &[RangeInclusive<u64>],
        budget: &Budget,
        mut visit: impl FnMut(Value) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some((&start, &end)) = ranges.last().map(|range| (range.start(), range.end())) else {
            return Ok(());
        };
        if !self.extrapolates && end > *self.checked.end() {
            return Err(unchecked(end, *self.checked.end()).into());
        }
        if (if end == u64::MAX { start } else { end }) > LARGEST_N {
            let complaint = Complaint::new("the recurrence would take too long to reach that n").about("n");
            return Err(complaint.mend(format!("the limit is {LARGEST_N}")).past_limit().into());
        }
        let (mut terms, mut lease) = (self.sequence.terms(), budget.lease(0)?);
        for n in 0..=end {
            let wrong = || {
                Error::from(Complaint::new(format!(
                    "the recurrence gives no count at n = {n}, so it is wrong"
                )))
            };
            let term = terms.next().ok_or_else(wrong)?;
            // It keeps as many terms as its order, and the text of one.
            budget
                .check()
                .and_then(|()| lease.cover((self.sequence.order() + TEXT_COPIES) * bytes([&term])))?;
            if ranges.iter().any(|range| range.contains(&n)) {
                let count = term.try_into().map_err(|_| wrong())?;
                visit(Value { n, count, basis: self.basis(n), verification: Verification::NotAsked })?;
            }
        }
        Ok(())
    }
}

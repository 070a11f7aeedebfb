//! Counts at chosen values of n. Each is proved or counted, unless a conjecture is asked for.

use std::ops::RangeInclusive;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::{Formula, MOST_PROOF_STEPS, first_problem, prove};
use crate::algebra::dense::bytes;
use crate::error::{Complaint, Error, Phrase, Result, field, phrase};
use crate::formula::term;
use crate::problem::Family;
use crate::question::{Count, Options, Verification, count};
use crate::run::Budget;

/// The time for counting the values that no proof gives, if the budget has no time limit of its own.
const DEFAULT_TIME_FOR_VALUES: Duration = Duration::from_secs(20);
/// A few small values are quicker to count than a long proof is. So the proof may take only this many steps for
/// each n up to the last. Hand-set.
const PROOF_STEPS_PER_N: f64 = 2e7;
/// The limit on n times the order of the recurrence, which is about the digits held while computing a term.
const MOST_DIGITS: f64 = 1e9;
/// A range that starts at up to this n is reached by running the recurrence from 0. In a later range, each
/// term is computed on its own. Hand-set.
const MOST_TERMS_TO_SKIP: u64 = 10_000;
/// The text of a value takes about this many times the memory of the number: decimal digits take 2.4 times as
/// much, and a line of output is copied a few times.
pub(super) const TEXT_COPIES: usize = 16;

fn suggest_extrapolating() -> Phrase {
    phrase![field("extrapolate"), " takes it from a fitted formula, as a conjecture"]
}

/// The refusal of a value past the `last` n at which a fit was checked.
pub(super) fn unchecked(n: u64, last: u64) -> Error {
    let cause =
        format!("the formula is a conjecture, checked only up to n = {last}, so it has no value at n = {n}");
    Complaint::new(cause).about("n").mend(suggest_extrapolating()).into()
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// A proved formula.
    Proved,
    /// A direct count of the problem at that n.
    Counted,
    /// A fitted formula, past the counts that it was checked against. It may be wrong.
    Conjectured,
}

/// The count at one n.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value {
    /// The value of n.
    pub n: u64,
    /// The number of placements.
    pub count: BigUint,
    /// Where the count comes from.
    pub basis: Basis,
    /// Whether a second method confirmed a count that was made for this value alone.
    pub verification: Verification,
}

impl Formula {
    /// The values of n at which a fitted formula was checked against a count. It is `None` for a proved
    /// formula.
    pub fn checked(&self) -> Option<RangeInclusive<u64>> {
        self.status.checked(self.first)
    }

    /// Lets a fitted formula give values past those that were [checked](Self::checked), as conjectures.
    #[must_use]
    pub fn extrapolating(self) -> Self {
        Self { extrapolates: true, ..self }
    }

    /// Where the value at this n comes from.
    pub fn basis(&self, n: u64) -> Basis {
        match self.checked() {
            None => Basis::Proved,
            Some(checked) if n <= *checked.end() => Basis::Counted,
            Some(_) => Basis::Conjectured,
        }
    }

    /// The values of n that have a valid problem, and for which the formula gives a count.
    pub fn domain(&self) -> RangeInclusive<u64> {
        self.checked().filter(|_| !self.extrapolates).unwrap_or(self.first..=u64::MAX)
    }

    /// The values from n = 0 on. Those of a fitted formula end with the last that was checked, unless it is
    /// [extrapolating](Self::extrapolating).
    pub fn terms(&self) -> impl Iterator<Item = BigInt> {
        (0..=*self.domain().end()).zip(self.series.terms()).map(|(_, term)| term)
    }

    /// The value at one n, however large.
    ///
    /// ```
    /// use bezzel::{Basis, Family, Options, Sequence, formula};
    ///
    /// let options = Options::default();
    /// let Sequence::Formula(fit) = formula(&Family::parse("cylinder:nxn", "2 rooks")?, &options)? else { panic!() };
    /// assert_eq!((fit.at(5, &options.budget)?, fit.basis(5)), (200.into(), Basis::Counted));
    /// assert!(fit.at(100, &options.budget).is_err());
    /// assert_eq!(fit.extrapolating().at(100, &options.budget)?, 49_005_000.into());
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the value would be a conjecture that was not asked for, if it would be too long, or if the
    /// budget is spent.
    pub fn at(&self, n: u64, budget: &Budget) -> Result<BigInt> {
        self.check_has_values(&(n..=n))?;
        term(&self.series, n, budget)
    }

    /// Calls `visit` with the value at each n of some ascending ranges. During each call, memory for the
    /// value's decimal text is set aside in the budget.
    ///
    /// # Errors
    /// Passes on the errors of `visit`, and fails as [`Self::at`] does. If some n is refused, that happens
    /// before any value is visited.
    pub fn values<E: From<Error>>(
        &self,
        ranges: &[RangeInclusive<u64>],
        budget: &Budget,
        mut visit: impl FnMut(Value) -> Result<(), E>,
    ) -> Result<(), E> {
        ranges.iter().try_for_each(|range| self.check_has_values(range))?;
        let mut show = |n: u64, term: BigInt| {
            let _text = budget.lease(TEXT_COPIES * bytes([&term]))?;
            let negative =
                |_| Complaint::new(format!("the fitted formula is negative at n = {n}, so it is wrong"));
            let count = term.try_into().map_err(negative).map_err(Error::from)?;
            visit(Value { n, count, basis: self.basis(n), verification: Verification::NotAsked })
        };
        for range in ranges {
            if *range.start() > MOST_TERMS_TO_SKIP {
                range.clone().try_for_each(|n| show(n, term(&self.series, n, budget)?))?;
                continue;
            }
            let mut recent = budget.lease(0)?;
            for (n, term) in (0..=*range.end()).zip(self.series.terms()) {
                // The expansion keeps as many terms as its order, and sums their multiples.
                budget.check().and_then(|()| recent.cover((self.series.order() + 3) * bytes([&term])))?;
                if range.contains(&n) {
                    show(n, term)?;
                }
            }
        }
        Ok(())
    }

    fn check_has_values(&self, range: &RangeInclusive<u64>) -> Result<()> {
        if let Some(n) = self.no_placement.iter().rfind(|n| range.contains(n)) {
            let complaint = Complaint::new(format!("there is no placement at n = {n}, and so no optimum"));
            return Err(complaint.about("n").mend(format!("begin at n = {}", n + 1)).into());
        }
        let (n, last) = (*range.end(), *self.domain().end());
        if n > last {
            return Err(unchecked(n, last));
        }
        // An endless range goes on until the budget is spent.
        let n = if n == u64::MAX { *range.start() } else { n };
        if self.period.is_none() && n as f64 * self.series.order() as f64 > MOST_DIGITS {
            let complaint = Complaint::new(format!("the value at n = {n} is too long"));
            return Err(complaint
                .about("n")
                .mend(format!("the limit on n times the order is {MOST_DIGITS:.0}"))
                .past_limit());
        }
        Ok(())
    }
}

/// Calls `visit` with the count at each n of some ascending ranges. The counts come from a proved formula if
/// there is one, and are otherwise computed one by one. If the budget has no time limit, that may take 20
/// seconds. A range that ends at `u64::MAX` is endless: its values are visited as they come, with no such
/// limit. Returns the outcome of [`Options::verify`] for the formula.
///
/// ```
/// use bezzel::{Basis, Error, Family, Options, values};
///
/// let (kings, mut found) = (Family::parse("2x(n/10)", "kings")?, Vec::new());
/// values(&kings, &[100..=100], &Options::default(), |value| Ok::<_, Error>(found.push(value)))?;
/// assert_eq!((&found[0].count, found[0].basis), (&1365u32.into(), Basis::Counted));
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// Passes on the errors of `visit`, and fails as [`formula`](super::formula) and [`Formula::values`] do. If
/// there is no proof and some value cannot be counted within the budget, no value is visited at all.
pub fn values<E: From<Error>>(
    family: &Family,
    ranges: &[RangeInclusive<u64>],
    options: &Options,
    mut visit: impl FnMut(Value) -> Result<(), E>,
) -> Result<Verification, E> {
    let (first, problem) = first_problem(family)?;
    if let Some(range) = ranges.first().filter(|range| *range.start() < first) {
        family.at(*range.start())?;
    }
    let last = ranges.last().map_or(0, |range| *range.end());
    let most_steps = (PROOF_STEPS_PER_N * last as f64).min(MOST_PROOF_STEPS);
    if let Some(formula) = prove(family, first, &problem, most_steps, options)? {
        formula.values(ranges, &options.budget, visit)?;
        return Ok(formula.verification);
    }
    let counted_at = |n: u64, options: &Options| {
        let Count { count, verification, .. } =
            options.budget.check().and_then(|()| count(&family.at(n)?, options))?;
        Ok::<_, Error>(Value { n, count, basis: Basis::Counted, verification })
    };
    if last == u64::MAX {
        ranges.iter().cloned().flatten().try_for_each(|n| visit(counted_at(n, options)?))?;
        return Ok(Verification::NotAsked);
    }
    let options = Options { budget: options.budget.or_timeout(DEFAULT_TIME_FOR_VALUES), ..options.clone() };
    let (mut counted, mut lease) = (Vec::new(), options.budget.lease(0)?);
    // The largest n is the likeliest to be refused, so it is counted first.
    for n in ranges.iter().cloned().flatten().rev() {
        let value = counted_at(n, &options).map_err(|error| uncounted(n, error))?;
        lease.grow(2 * size_of::<Value>() + value.count.bits() as usize / 8)?;
        counted.push(value);
    }
    counted.into_iter().rev().try_for_each(visit)?;
    Ok(Verification::NotAsked)
}

/// Explains why the value at n could not be counted, and how else to get it.
fn uncounted(n: u64, error: Error) -> Error {
    let (cause, more) = match &error {
        Error::Limit(complaint) | Error::Incomplete(complaint) => {
            (complaint.cause.clone(), Phrase::default())
        }
        Error::OutOfTime(_) => (error.to_string().into(), phrase![field("timeout"), " allows more, or "]),
        Error::OutOfMemory(_) => (error.to_string().into(), phrase![field("memory"), " allows more, or "]),
        _ => return error,
    };
    Complaint::new(phrase![format!("no proof gives the value at n = {n}, and it was not counted: "), cause])
        .mend(phrase![more, suggest_extrapolating()])
        .into()
}

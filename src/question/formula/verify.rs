//! Verifies a formula against independent counts, for as many n as can be counted quickly. The result says
//! which n were reached.

use std::ops::RangeInclusive;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::Formula;
use crate::error::{Error, Result};
use crate::problem::{Family, Problem};
use crate::question::count::directly;
use crate::question::{Options, Verification, count};

/// The time for the direct counts that verify a proved formula. Hand-set.
pub(super) const TIME_TO_VERIFY_PROOF: Duration = Duration::from_millis(2250);
/// The time for counting the terms of a fitted formula again. Hand-set.
pub(super) const TIME_TO_VERIFY_FIT: Duration = Duration::from_secs(10);
/// A proved formula is compared with up to this many counts beyond those that start its recurrence.
pub(super) const EXTRA_TERMS: u64 = 5;

pub(super) fn within(options: &Options, time: Duration, verify: bool) -> Options {
    Options { budget: options.budget.within(time).without_remarks(), verify, ..options.clone() }
}

fn unavailable() -> Verification {
    Verification::Unavailable("no second count is quick enough".into())
}

impl Formula {
    /// A proved formula is compared with direct counts, and a fit as [`recount`] does.
    pub(super) fn verify(&self, family: &Family, options: &Options) -> Result<Verification> {
        if let Some(checked) = self.checked() {
            return recount(family, checked, &mut self.terms(), options);
        }
        let options = within(options, TIME_TO_VERIFY_PROOF, false);
        let range = self.first..=self.recurrence_from() + EXTRA_TERMS - 1;
        let last =
            compare(family, range, &mut self.terms(), &|problem| directly(problem, &options).map(Some))?;
        Ok(last.map_or_else(unavailable, |last| Verification::Agreed {
            first: "the formula".into(),
            second: format!("the counts for n = {} to {last}", self.first),
        }))
    }
}

/// A fit already agrees with its counts, so this compares those with a second method. The `terms` begin at n = 0.
pub(super) fn recount(
    family: &Family,
    checked: RangeInclusive<u64>,
    terms: &mut dyn Iterator<Item = BigInt>,
    options: &Options,
) -> Result<Verification> {
    let (options, first) = (within(options, TIME_TO_VERIFY_FIT, true), *checked.start());
    let confirmed = |problem: &Problem| {
        let answer = count(problem, &options)?;
        Ok(matches!(answer.verification, Verification::Agreed { .. }).then_some(answer.count))
    };
    Ok(compare(family, checked, terms, &confirmed)?.map_or_else(unavailable, |last| Verification::Agreed {
        first: format!("the counts for n = {first} to {last}"),
        second: "those of a second method".into(),
    }))
}

/// Compares terms that begin at n = 0 with `count` at each n of a range, until a count is not available. Returns the
/// last n that was compared.
pub(super) fn compare(
    family: &Family,
    range: RangeInclusive<u64>,
    terms: &mut dyn Iterator<Item = BigInt>,
    count: &dyn Fn(&Problem) -> Result<Option<BigUint>>,
) -> Result<Option<u64>> {
    let mut last = None;
    for (n, term) in (0..=*range.end()).zip(terms).skip(*range.start() as usize) {
        match count(&family.at(n)?) {
            Ok(Some(count)) if term != count.clone().into() => {
                let difference = format!("at n = {n} the formula gives {term}, and a count {count}");
                return Err(Error::Disagreement(difference));
            }
            Ok(Some(_)) => last = Some(n),
            Ok(None)
            | Err(Error::OutOfTime(_) | Error::OutOfMemory(_) | Error::Limit(_) | Error::Incomplete(_)) => {
                break;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(last)
}

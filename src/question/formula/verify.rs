//! Verifies a formula against independent counts, for as many n as can be counted quickly. The result says
//! which n were reached.

use std::time::Duration;

use num_bigint::BigUint;

use super::Formula;
use crate::error::{Error, Result};
use crate::problem::{Family, Problem};
use crate::question::count::directly;
use crate::question::{Options, Verification, count};

/// The time for the direct counts that verify a proved formula. Hand-set.
pub(super) const TIME_TO_VERIFY_PROOF: Duration = Duration::from_millis(2250);
/// The time for counting the terms of a fitted formula again. Hand-set.
const TIME_TO_VERIFY_FIT: Duration = Duration::from_secs(10);
/// A proved formula is compared with up to this many counts beyond those that start its recurrence.
pub(super) const EXTRA_TERMS: u64 = 5;

impl Formula {
    /// A proved formula is compared with direct counts. A fit already agrees with its counts, so those are
    /// compared with a second method.
    pub(super) fn verify(&self, family: &Family, options: &Options) -> Result<Verification> {
        let within = |time, verify| Options {
            budget: options.budget.within(time).without_remarks(),
            verify,
            ..options.clone()
        };
        let counts = |last| format!("the counts for n = {} to {last}", self.first);
        let sides = if let Some(checked) = self.checked() {
            let options = within(TIME_TO_VERIFY_FIT, true);
            let confirmed = |problem: &Problem| {
                let answer = count(problem, &options)?;
                Ok(matches!(answer.verification, Verification::Agreed { .. }).then_some(answer.count))
            };
            let last = self.compare(family, *checked.end(), confirmed)?;
            last.map(|last| (counts(last), "those of a second method".to_owned()))
        } else {
            let options = within(TIME_TO_VERIFY_PROOF, false);
            let end = self.recurrence_from() + EXTRA_TERMS - 1;
            let last = self.compare(family, end, |problem| directly(problem, &options).map(Some))?;
            last.map(|last| ("the formula".to_owned(), counts(last)))
        };
        let agreed = |(first, second)| Verification::Agreed { first, second };
        Ok(sides.map_or(Verification::Unavailable("no second count is quick enough".into()), agreed))
    }

    /// Compares the formula with `count` at each n up to `end`, until a count is not available. Returns the
    /// last n that was compared.
    pub(super) fn compare(
        &self,
        family: &Family,
        end: u64,
        count: impl Fn(&Problem) -> Result<Option<BigUint>>,
    ) -> Result<Option<u64>> {
        let mut last = None;
        for (n, term) in (0..=end).zip(self.terms()).skip(self.first as usize) {
            match count(&family.at(n)?) {
                Ok(Some(count)) if term != count.clone().into() => {
                    let difference = format!("at n = {n} the formula gives {term}, and a count {count}");
                    return Err(Error::Disagreement(difference));
                }
                Ok(Some(_)) => last = Some(n),
                Ok(None)
                | Err(Error::OutOfTime(_) | Error::OutOfMemory(_) | Error::Limit(_) | Error::Incomplete(_)) =>
                {
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(last)
    }
}

//! Counts one term after another, until a formula or a recurrence passes the tests of a fit.

use std::time::Duration;

use num_bigint::BigInt;

use super::{Formula, Obstacle, Recurrence, Sequence, Status, Terms, member};
use crate::algebra::dense::bytes;
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::formula::{Fit, Fitter, Guesser, WORKING_COPIES};
use crate::problem::{Family, Problem};
use crate::question::{Options, count};
use crate::run::Lease;

/// The time for computing terms, if the budget has no time limit of its own.
const DEFAULT_TIME_FOR_TERMS: Duration = Duration::from_secs(45);
const MOST_TERMS: usize = 600;

/// The limits on the terms of one fit.
pub(super) struct Counter {
    /// For each term's count.
    pub options: Options,
    /// Covers the terms.
    pub lease: Lease,
}

impl Counter {
    pub fn new(options: &Options) -> Result<Self> {
        let budget = options.budget.or_timeout(DEFAULT_TIME_FOR_TERMS).without_remarks();
        Ok(Self { lease: budget.lease(0)?, options: Options { budget, verify: false, ..options.clone() } })
    }

    /// Announces the term for this n, and returns that n. Fails if there would be too many terms.
    pub fn begin(&self, n: usize) -> Result<u64> {
        if n >= MOST_TERMS {
            return Err(Complaint::new(format!("the limit is {MOST_TERMS} terms")).past_limit());
        }
        self.options.budget.announce(format!("the term for n = {n}"));
        Ok(n as u64)
    }
}

/// `problem` is the family's problem for n = `first`, the least that has one.
pub(super) fn fit(family: &Family, first: u64, problem: &Problem, options: &Options) -> Result<Sequence> {
    let fitter = Fitter::new(family, problem, first);
    let mut fitters = fitter.as_ref().map(|fitter| (fitter, Guesser::new(fitter, first as usize)));
    let (mut counter, mut terms) = (Counter::new(options)?, vec![BigInt::ZERO; first as usize]);
    let mut extend = |terms: &mut Vec<BigInt>| {
        terms.push(count(&member(family, counter.begin(terms.len())?)?, &counter.options)?.count.into());
        counter.lease.grow(WORKING_COPIES * bytes(terms.last()))?;
        let (Some((fitter, guesser)), budget) = (&mut fitters, &counter.options.budget) else {
            return Ok(None);
        };
        if let Some(Fit { series, predicted }) = fitter.fit(terms, budget)? {
            let status = Status::Fitted { terms: terms.len(), confirmed: predicted };
            return Ok(Some(Sequence::Formula(Formula::new(series, status, first, &options.budget)?.into())));
        }
        let recurrence = |(sequence, confirmed)| Recurrence::new(sequence, first, terms.len(), confirmed);
        Ok(guesser.guess(terms, budget)?.map(|guess| Sequence::Recurrence(recurrence(guess).into())))
    };
    let stopped = loop {
        match extend(&mut terms) {
            Ok(None) => {}
            Ok(Some(mut sequence)) => {
                match &mut sequence {
                    Sequence::Formula(own) if options.verify => {
                        own.verification = own.verify(family, options)?
                    }
                    Sequence::Recurrence(own) if options.verify => {
                        own.verification = own.verify(family, options)?
                    }
                    _ => {}
                }
                return Ok(sequence);
            }
            Err(error @ (Error::Input(_) | Error::Disagreement(_))) => return Err(error),
            Err(error) => break error,
        }
    };
    let obstacle = match fitter.map(|fitter| fitter.fewest_terms()) {
        None => Obstacle::Nonlinear,
        Some(fewest) if terms.len() < fewest => Obstacle::TooFew { needed: fewest as u64 - 1 },
        Some(_) => Obstacle::NoRecurrence,
    };
    let counts = terms.into_iter().skip(first as usize).map(|term| term.into_parts().1).collect();
    Ok(Sequence::Terms(Terms { first, counts, stopped, obstacle }))
}

/// Says that no formula fits, from the error that stopped the terms.
pub(crate) fn unfitted(stopped: Error) -> Error {
    let complaint = match stopped {
        Error::Interrupted | Error::Input(_) | Error::Disagreement(_) => return stopped,
        Error::OutOfTime(time) => {
            Complaint::new(format!("no formula fits the terms that {} s give", time.as_secs_f64())).mend(
                phrase![field("timeout"), " allows more, though the terms may have no linear recurrence"],
            )
        }
        Error::Limit(own) | Error::Incomplete(own) => {
            Complaint { cause: phrase!["no formula fits the terms so far: ", own.cause], ..*own }
        }
        other => Complaint::new(format!("no formula fits the terms so far: {other}")),
    };
    Error::Incomplete(complaint.into())
}

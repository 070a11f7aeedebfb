//! Predicts a run from a sample of its units.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::Budget;
use super::clock::Instant;
use super::sum::{Observer, Share, Summand, Work};
use crate::algebra::Random;
use crate::error::{Error, Result};

/// New units are begun for this long, shared among the sums of one question.
const SAMPLING: Duration = Duration::from_secs(4);
/// Units that have begun may run this many times as long before they are cut off.
const OVERRUN: u32 = 3;
/// The least share of the sampling time that one sum gets.
const LEAST_SHARE: f64 = 0.05;
/// The pace of an unfinished unit is measured from this share of its time on, since its start is not typical. Hand-set.
const WARM_UP: f64 = 0.6;

/// The planner's step is about a nanosecond.
const SECONDS_PER_STEP: f64 = 1e-9;

/// What a run would take.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// On this machine, with the budget's threads.
    pub seconds: f64,
    /// The most that the tables took.
    pub bytes: u64,
    /// How many units the work has.
    pub units: usize,
    /// How many of them were timed to their end.
    pub sampled: usize,
    /// Whether the figures are lower bounds: some sum finished no unit, and its tables may still grow.
    pub at_least: bool,
    /// Whether some terms of a range could not be measured, so that their figures come from the growth of the earlier terms.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub extrapolated: bool,
    /// For a request with a range of one size: the term after the last. The other figures leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<NextTerm>,
}

/// What one more term of a sequence would take. The figures are as in a [`Forecast`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct NextTerm {
    /// Its m, if that is the size that varies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub m: Option<u64>,
    /// Otherwise its n.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub n: Option<u64>,
    /// On this machine, with the budget's threads.
    pub seconds: f64,
    /// For the tables.
    pub bytes: u64,
    /// Whether the figures are lower bounds.
    pub at_least: bool,
    /// Whether they come from the growth of the earlier terms.
    pub extrapolated: bool,
}

impl NextTerm {
    pub(crate) fn new(m: Option<u64>, n: Option<u64>, forecast: &Forecast) -> Self {
        let &Forecast { seconds, bytes, at_least, extrapolated, .. } = forecast;
        Self { m, n, seconds, bytes, at_least, extrapolated }
    }
}

impl Forecast {
    /// Adds work that is done afterwards.
    pub(crate) fn add(&mut self, other: &Self) {
        (self.seconds, self.bytes) =
            ((self.seconds + other.seconds).min(f64::MAX), self.bytes.max(other.bytes));
        (self.units, self.sampled) = (self.units.saturating_add(other.units), self.sampled + other.sampled);
        self.at_least |= other.at_least;
        self.extrapolated |= other.extrapolated;
    }

    /// Times some work as one unit, for as long as a sample may last.
    pub(crate) fn by_running(budget: &Budget, work: &dyn Fn(Budget) -> Result<()>) -> Result<Self> {
        let (start, limited) = (Instant::now(), budget.within(OVERRUN * SAMPLING));
        let at_least = match work(limited.clone()) {
            Err(_) if limited.check().is_err() => budget.check().map(|()| true)?,
            outcome => outcome.map(|()| false)?,
        };
        let (seconds, sampled) = (start.elapsed().as_secs_f64(), usize::from(!at_least));
        Ok(Self { seconds, bytes: budget.peak(), units: 1, sampled, at_least, ..Self::default() })
    }
}

/// Under a [`Budget`] with this, a question only samples its units, and ends in [`Error::Partial`] unless it
/// has none. Clones share their forecast.
#[derive(Clone)]
pub struct Estimate(Instant, Arc<Mutex<Forecast>>);

impl Estimate {
    /// Starts the clock, since planning is part of the run.
    pub fn start() -> Self {
        Self(Instant::now(), Arc::default())
    }

    /// For all the questions that have been asked, as if they ended now.
    pub fn forecast(&self) -> Forecast {
        let left = *self.left();
        Forecast { seconds: left.seconds + self.0.elapsed().as_secs_f64(), ..left }
    }

    /// The forecast so far, whose seconds are for the work that the samples did not do.
    fn left(&self) -> MutexGuard<'_, Forecast> {
        self.1.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn sample(&self, work: Work, budget: &Budget, summand: &Summand) -> Result<()> {
        let (start, time) = (Instant::now(), SAMPLING.mul_f64(work.weight.max(LEAST_SHARE)));
        let mut order: Vec<usize> = (0..work.units).collect();
        order.shuffle(&mut Random::seed_from_u64(1));
        let members = budget.within(OVERRUN * time).team(work.threads, work.units, |budget, mut queue| {
            let (begun, taken, done, marks) =
                (Instant::now(), Cell::new(0), Cell::new(0), RefCell::new(Vec::new()));
            let mut units = std::iter::from_fn(|| {
                let place = (start.elapsed() < time || taken.get() == 0).then(|| queue.next())??;
                taken.set(taken.get() + 1);
                Some(order[place])
            });
            let hear = |filled: Option<f64>| match filled {
                Some(filled) => marks.borrow_mut().push((begun.elapsed().as_secs_f64(), filled)),
                None => done.set(taken.get()),
            };
            match summand(
                &mut units,
                budget,
                &mut Share { observer: Observer::Sampler(&hear), ..Share::new(budget, 0.0) },
            ) {
                Ok(_) => done.set(taken.get()),
                Err(Error::OutOfTime(_)) => {}
                Err(error) => return Err(error),
            }
            let busy = begun.elapsed().as_secs_f64();
            Ok((done.get(), busy, busy.max(whole_unit(&marks.borrow()))))
        })?;
        budget.check()?;
        let done: usize = members.iter().map(|member| member.0).sum();
        // A unit that was cut off adds its time, which leaves the mean fair.
        let mean = match done {
            0 => members.iter().map(|member| member.2).fold(0.0, f64::max),
            _ => members.iter().map(|member| member.1).sum::<f64>() / done as f64,
        };
        let seconds = mean * work.units as f64 / members.len() as f64;
        let mut left = self.left();
        left.seconds += (seconds - start.elapsed().as_secs_f64()).max(0.0);
        left.bytes = left.bytes.max(budget.peak());
        left.units += work.units;
        left.sampled += done;
        left.at_least |= done == 0 && work.units > 0;
        Ok(())
    }
}

impl Budget {
    /// The budget for the work of [`Self::do_or_foresee`].
    pub(crate) fn for_work_without_units(&self) -> Self {
        if self.is_estimating() { self.within(OVERRUN * SAMPLING) } else { self.clone() }
    }

    /// Does some work that has no units to sample. If this is an estimate and the work outlasts a sample, its
    /// estimated steps go into the forecast instead, and there is no result.
    pub(crate) fn do_or_foresee<T>(&self, steps: f64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let Some(estimate) = &self.estimate else { return work().map(Some) };
        let seconds = steps * SECONDS_PER_STEP;
        let result = match (seconds <= SAMPLING.as_secs_f64()).then(work) {
            None | Some(Err(Error::OutOfTime(_))) => self.check().map(|()| None)?,
            Some(result) => Some(result?),
        };
        let mut left = estimate.left();
        (left.units, left.bytes) = (left.units + 1, left.bytes.max(self.peak()));
        if result.is_some() {
            left.sampled += 1;
        } else {
            (left.seconds, left.at_least) = (left.seconds + seconds, true);
        }
        Ok(result)
    }
}

/// The seconds of a unit that goes on at its latest pace. A mark is a time and the share done by then.
fn whole_unit(marks: &[(f64, f64)]) -> f64 {
    let Some(&(now, filled)) = marks.last() else { return 0.0 };
    let earlier =
        marks.iter().rfind(|mark| mark.0 <= WARM_UP * now && mark.1 < filled).unwrap_or(&(0.0, 0.0));
    now + (now - earlier.0) / (filled - earlier.1) * (1.0 - filled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_start_does_not_set_the_pace() {
        assert_eq!(whole_unit(&[(0.0, 0.25), (1.0, 0.5), (4.0, 0.75)]), 7.0);
        assert_eq!(whole_unit(&[]), 0.0);
    }
}

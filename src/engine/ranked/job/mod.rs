//! Counts by a variant, unit by unit. A long unit saves its table between two passes.

mod multipliers;
mod saved;

use std::num::NonZeroUsize;
use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::arithmetic::{Arithmetic, Limbs, Residues};
use super::cost::Price;
use super::kernel::Multiplier;
use super::outline::Outline;
use super::residues::{Points, bits_of_total, primes, term};
use super::schedule::{Depth, Schedule};
use super::steps::Factor;
use super::table::{Runner, Table};
use super::variant::{Orbit, Variant};
use crate::algebra::{Field, Polynomial};
use crate::engine::simd::Simd;
use crate::engine::{Job, Survey};
use crate::error::{Complaint, Error, Result, bytes_in_words};
use crate::model::Model;
use crate::run::{Budget, Share};

/// A unit of more steps than this, about a second, saves its tables, unless it runs beside others. Hand-set.
const LONG_UNIT_STEPS: f64 = if cfg!(test) { 1e4 } else { 1e9 };

/// Units run side by side only up to so many steps, so that a run which is stopped loses little. Hand-set.
const MOST_TEAM_STEPS: f64 = 20.0 * LONG_UNIT_STEPS;

/// The progress of a unit is told in so many parts.
const PROGRESS_PARTS: usize = 1 << 20;

pub(in crate::engine) struct Count<'a> {
    model: &'a Model,
    variant: Variant,
    outline: Outline,
    schedule: Schedule,
    orbits: Vec<Orbit>,
    points: Points,
    primes: Vec<Field>,
    /// The parts of a unit that are done after each pass.
    progress: Vec<usize>,
    is_long: bool,
    /// The memory of one unit's tables, and that of the whole job with the copy of them that a checkpoint holds.
    table_bytes: f64,
    bytes: f64,
    /// The number of units that run side by side.
    team: usize,
    pub(super) simd: Simd,
}

/// The state of a unit between two passes.
struct Tables {
    passes: usize,
    latest: Table,
    /// The lower table of half a board, once the passes have gone beyond it.
    lower: Table,
}

impl<'a> Count<'a> {
    pub fn new(model: &'a Model, variant: Variant, budget: &Budget) -> Result<Self> {
        let survey = Survey::of(model);
        let misfit =
            || Complaint::new("the stored plan of the ranked engine does not fit this problem").past_limit();
        let has_order = variant.route.order < model.orders.len();
        let outline = has_order.then(|| variant.route.outline(&survey, usize::MAX, budget)).transpose()?;
        let ((outline, orbits), points) = (outline.flatten().ok_or_else(misfit)?, Points::of(&survey));
        let schedule = Schedule::of(&outline, Depth::Programs, budget)?;
        let schedule = Some(schedule)
            .filter(|own| own.is_whole && variant.runs == orbits.len() * points.len())
            .ok_or_else(misfit)?;
        let price = Price { outline: &outline, schedule: &schedule, variant, bits: bits_of_total(&survey) };
        let (costs, table_bytes) = (price.of_passes(), price.table_bytes());
        let (all, mut done) = (costs.iter().sum::<f64>(), 0.0);
        let progress = Vec::from_iter(costs.iter().map(|cost| {
            done += cost;
            (done / all * PROGRESS_PARTS as f64) as usize
        }));
        let bytes = price.bytes() + table_bytes;
        // Threads that each have a unit never wait for each other, but with few units some would be left idle.
        let is_team = all < MOST_TEAM_STEPS
            && budget.threads() > 1
            && variant.units() >= 4 * budget.threads()
            && budget.has_room((table_bytes + price.register_bytes()) * budget.threads() as f64);
        let is_long = all > LONG_UNIT_STEPS && !is_team;
        let (team, primes) = (if is_team { budget.threads() } else { 1 }, primes(variant.primes));
        Ok(Self {
            model,
            variant,
            outline,
            schedule,
            orbits,
            points,
            primes,
            progress,
            is_long,
            table_bytes,
            bytes,
            team,
            simd: Simd::chosen()?,
        })
    }

    /// The number of a unit's prime, and its runs.
    fn parts(&self, unit: usize) -> (usize, Range<usize>) {
        let (primes, size) = (self.primes.len().max(1), self.variant.runs_per_unit());
        let first = unit / primes * size;
        (unit % primes, first..self.variant.runs.min(first + size))
    }

    /// The point of a run, and its first row.
    fn run(&self, run: usize) -> (usize, Orbit) {
        (run / self.orbits.len(), self.orbits[run % self.orbits.len()])
    }

    /// `arithmetic` is given the number of a prime.
    fn sum_by<A: Arithmetic>(
        &self,
        arithmetic: &dyn Fn(usize) -> A,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        let budget = match (self.is_long, self.team) {
            (true, _) => share.budget_for_steps(),
            (false, 1) => budget.clone(),
            (false, _) => budget.clone().with_threads(NonZeroUsize::MIN),
        };
        let mut runner = Runner::new(
            &self.schedule,
            arithmetic(0),
            self.variant.is_batch,
            self.simd,
            self.table_bytes,
            &budget,
        )?;
        let mut sum = Polynomial::ZERO;
        for unit in units {
            let (prime, runs) = self.parts(unit);
            runner.arithmetic = arithmetic(prime);
            for (total, run) in self.totals(unit, &mut runner, share)?.into_iter().zip(runs) {
                let (point, (_, size)) = self.run(run);
                let (powers, value) = match self.primes.get(prime) {
                    Some(field) => term(self.model, point, prime, field.of(&(total * size).into())),
                    None => (self.model.powers(&[]), total * size),
                };
                sum.add_term(powers, value);
            }
            share.add_finished(|| Ok(std::mem::take(&mut sum)))?;
        }
        Ok(sum)
    }

    /// The sum of each run of a unit.
    fn totals<A: Arithmetic>(
        &self,
        unit: usize,
        runner: &mut Runner<A>,
        share: &mut Share,
    ) -> Result<Vec<BigUint>> {
        let Schedule { stages, sequence, join, .. } = &self.schedule;
        let mut tables = match self.resume(unit, runner, share)? {
            Some(tables) => tables,
            None => Tables { passes: 0, latest: runner.initial()?, lower: Table::default() },
        };
        let mut powers = FxHashMap::default();
        while let Some(pass) = self.outline.passes.get(tables.passes) {
            let factors = self.outline.steps.factors[pass.steps.clone()].as_flattened();
            let multiplier = |factor: &Factor| self.multiplier(factor, unit, runner.arithmetic, &mut powers);
            let multipliers: Vec<Multiplier<A>> = factors.iter().map(multiplier).collect();
            if self.outline.restart == Some(tables.passes) {
                tables.lower = std::mem::replace(&mut tables.latest, runner.initial()?);
            }
            let is_lower = self.outline.restart.is_none()
                && join.as_ref().is_some_and(|join| join.lower == tables.passes);
            let next = runner.advance(
                &stages[sequence[tables.passes]],
                &multipliers,
                &mut tables.latest,
                is_lower,
            )?;
            let old = std::mem::replace(&mut tables.latest, next);
            if is_lower {
                tables.lower = old;
            }
            if self.is_long || self.variant.units() == 1 {
                share.reach(self.progress[tables.passes], PROGRESS_PARTS);
            }
            tables.passes += 1;
            if self.is_long && share.wants_layer() {
                self.keep(unit, &tables, runner, share)?;
            }
        }
        let Tables { latest, lower, .. } = tables;
        let totals = match join {
            Some(join) => {
                runner.join(join, &latest, if lower.limbs.is_empty() { &latest } else { &lower })?
            }
            None => runner.totals(&latest),
        };
        [latest, lower].into_iter().for_each(|table| runner.recycle(table));
        Ok(totals)
    }
}

impl Job for Count<'_> {
    fn units(&self) -> usize {
        self.variant.units()
    }

    fn threads(&self) -> Option<usize> {
        Some(self.team)
    }

    fn marks(&self) -> Vec<u64> {
        let halves = |&(pattern, size): &Orbit| [pattern as u64, (pattern >> 64) as u64, size.into()];
        let ends = [self.orbits.first(), self.orbits.get(self.orbits.len() / 2), self.orbits.last()];
        ends.into_iter().flatten().flat_map(halves).chain(self.primes.last().map(|field| field.0)).collect()
    }

    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        let sum = if self.variant.has_residues() {
            self.sum_by(&|prime| Residues(self.primes[prime].0 as u32), units, budget, share)
        } else {
            let limbs = Limbs::for_growth(self.schedule.growth).expect("they were offered for this schedule");
            self.sum_by(&|_| limbs, units, budget, share)
        };
        // A checkpoint keeps its variant, whatever the memory is now.
        if matches!(sum, Err(Error::OutOfMemory(_))) && !budget.has_room(self.bytes) {
            budget
                .set_memory_needed(Some(format!("up to {} by its stored plan", bytes_in_words(self.bytes))));
        }
        sum
    }
}

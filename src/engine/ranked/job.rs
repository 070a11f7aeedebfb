//! Counts by a variant, unit by unit. A long unit saves its table between two passes.

use std::num::NonZeroUsize;
use std::ops::Range;

use bytemuck::Zeroable;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::arithmetic::{Arithmetic, Limbs, REGISTER_BYTES, Residues};
use super::cost::Price;
use super::kernel::{MOST_WORDS, Multiplier};
use super::outline::Outline;
use super::residues::{Points, bits_of_total, primes, term};
use super::schedule::{Depth, Schedule};
use super::steps::Factor;
use super::table::{Machine, Table};
use super::variant::{Orbit, Variant};
use crate::algebra::{Field, Polynomial};
use crate::engine::simd::Simd;
use crate::engine::{Job, Survey};
use crate::error::{Complaint, Result};
use crate::model::Model;
use crate::run::{Budget, Share};

/// Units of fewer steps than this, about a second, run side by side and save no table. Hand-set.
const LONG_UNIT_STEPS: f64 = if cfg!(test) { 1e4 } else { 1e9 };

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
    table_bytes: f64,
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
        let is_long = all > LONG_UNIT_STEPS;
        // Threads that each have a unit never wait for each other, but with few units some would be left idle.
        let is_team = !is_long
            && variant.units() >= 4 * budget.threads()
            && budget.has_room((table_bytes + price.register_bytes()) * budget.threads() as f64);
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
        let mut machine = Machine::new(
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
            machine.arithmetic = arithmetic(prime);
            for (total, run) in self.totals(unit, &mut machine, share)?.into_iter().zip(runs) {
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
        machine: &mut Machine<A>,
        share: &mut Share,
    ) -> Result<Vec<BigUint>> {
        let Schedule { stages, sequence, join, .. } = &self.schedule;
        let mut tables = match self.resume(unit, machine, share)? {
            Some(tables) => tables,
            None => Tables { passes: 0, latest: machine.initial()?, lower: Table::default() },
        };
        let mut powers = FxHashMap::default();
        while let Some(pass) = self.outline.passes.get(tables.passes) {
            let factors = self.outline.steps.factors[pass.steps.clone()].as_flattened();
            let multiplier = |factor: &Factor| self.multiplier(factor, unit, machine.arithmetic, &mut powers);
            let multipliers: Vec<Multiplier<A>> = factors.iter().map(multiplier).collect();
            let is_lower = join.as_ref().is_some_and(|join| join.lower == tables.passes);
            let next = machine.advance(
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
                self.keep(unit, &tables, machine, share)?;
            }
        }
        let Tables { latest, lower, .. } = tables;
        let totals = match join {
            Some(join) => {
                machine.join(join, &latest, if lower.limbs.is_empty() { &latest } else { &lower })?
            }
            None => machine.totals(&latest),
        };
        [latest, lower].into_iter().for_each(|table| machine.recycle(table));
        Ok(totals)
    }

    /// A factor in each run of a unit. `powers` remembers the powers of the runs' points.
    fn multiplier<A: Arithmetic>(
        &self,
        factor: &Factor,
        unit: usize,
        arithmetic: A,
        powers: &mut FxHashMap<u64, Vec<u64>>,
    ) -> Multiplier<A> {
        let mut multiplier = [[Zeroable::zeroed(); MOST_WORDS]; 2];
        if *factor == Factor::default() {
            return multiplier;
        }
        let (prime, runs) = self.parts(unit);
        let mut values = vec![1; runs.len()];
        if let Some((slot, field)) = factor.slot.zip(self.primes.get(prime)) {
            let power = self.points.power(self.model, slot);
            let at_points = || runs.clone().map(|run| field.power(self.run(run).0 as u64, power)).collect();
            values.clone_from(powers.entry(power).or_insert_with(at_points));
            if let Some(weight) =
                self.model.factors.get(slot as usize).map(|weight| field.of(&weight.clone().into()))
            {
                values.iter_mut().for_each(|value| *value = field.times(*value, weight));
            }
        }
        for (lane, (run, value)) in runs.zip(values).enumerate() {
            let (_, (pattern, _)) = self.run(run);
            let fits = factor.pattern.is_none_or(|(bit, is_set)| (pattern >> bit & 1 == 1) == is_set);
            [multiplier[0][lane], multiplier[1][lane]] =
                arithmetic.prepare(if fits { value as u32 } else { 0 });
        }
        if self.variant.is_batch { multiplier } else { multiplier.map(|words| [words[0]; MOST_WORDS]) }
    }

    /// The words in a limb of each of the two tables, after so many passes.
    fn lengths<A: Arithmetic>(&self, passes: usize, machine: &Machine<A>) -> [usize; 2] {
        let lower = self.schedule.join.as_ref().map_or(0, |join| join.lower);
        let states = |passes| self.schedule.layouts[self.schedule.layout_after(passes)].states;
        [passes, lower].map(|passes| machine.bytes(states(passes)).div_ceil(size_of::<u64>()))
    }

    fn keep<A: Arithmetic>(
        &self,
        unit: usize,
        tables: &Tables,
        machine: &Machine<A>,
        share: &mut Share,
    ) -> Result<()> {
        let Tables { passes, latest, lower } = tables;
        let head = [unit, *passes, latest.limbs.len(), latest.carries.into()].map(|number| number as u64);
        let mut saved = vec![&head[..]];
        for (table, length) in [latest, lower].into_iter().zip(self.lengths(*passes, machine)) {
            saved.extend(table.limbs.iter().map(|limb| &limb.words[..length]));
        }
        share.keep(&saved)
    }

    fn resume<A: Arithmetic>(
        &self,
        unit: usize,
        machine: &mut Machine<A>,
        share: &mut Share,
    ) -> Result<Option<Tables>> {
        if !self.is_long {
            return Ok(None);
        }
        let radix = machine.arithmetic.radix();
        let marks = || {
            let cuts = self.outline.passes.iter().map(|pass| pass.steps.end as u64);
            let layouts = self.schedule.layouts.iter().flat_map(|layout| layout.marks());
            [radix.into(), REGISTER_BYTES as u64].into_iter().chain(cuts).chain(layouts)
        };
        let restore = |saved: &[Vec<u64>]| {
            let Some((Ok([own, passes, limbs, carries]), saved)) =
                saved.split_first().map(|(head, saved)| (<[u64; 4]>::try_from(&head[..]), saved))
            else {
                return Ok(None);
            };
            if own != unit as u64 {
                // The tables are those of a later unit, and this one ended too quickly to be recorded.
                return Ok(Some(None));
            }
            let (passes, limbs) = (passes as usize, limbs as usize);
            let has_lower = self.schedule.join.as_ref().is_some_and(|join| join.lower < passes);
            if passes > self.outline.passes.len()
                || !(1..=saved.len()).contains(&limbs)
                || has_lower == (limbs == saved.len())
            {
                return Ok(None);
            }
            let mut tables = [Table { limbs: Vec::new(), carries: carries == 1 }, Table::default()];
            for (index, words) in saved.iter().enumerate() {
                let (table, mut array) = (usize::from(index >= limbs), machine.array(0)?);
                if words.len() != self.lengths(passes, machine)[table] {
                    return Ok(None);
                }
                array.words[..words.len()].copy_from_slice(words);
                tables[table].limbs.push(array);
            }
            let [latest, lower] = tables;
            Ok(Some(Some(Tables { passes, latest, lower })))
        };
        Ok(share.resume(marks, restore)?.flatten())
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
        if self.primes.is_empty() {
            let limbs = Limbs::for_growth(self.schedule.growth).expect("they were offered for this schedule");
            self.sum_by(&|_| limbs, units, budget, share)
        } else {
            self.sum_by(&|prime| Residues(self.primes[prime].0 as u32), units, budget, share)
        }
    }
}

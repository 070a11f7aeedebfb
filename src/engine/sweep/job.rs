//! Counts, samples and occupancies by a sweep.

use num_bigint::BigUint;

use super::Schedule;
use crate::algebra::{Polynomial, Powers, Random};
use crate::engine::transfer::{self, SEAM_MARKS, Summation, Table, Target, Unit};
use crate::engine::{Job, Surroundings, Survey};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::{Budget, Share};

/// A sweep whose units share the states at a seam.
pub(in crate::engine) struct Sweep<'a> {
    model: &'a Model,
    order: &'a [Slot],
    units: usize,
}

impl<'a> Sweep<'a> {
    pub fn new(model: &'a Model, order: usize, units: usize) -> Self {
        Self { model, order: &model.orders[order], units }
    }
}

impl Job for Sweep<'_> {
    fn units(&self) -> usize {
        self.units
    }

    fn marks(&self) -> Vec<u64> {
        SEAM_MARKS.into()
    }

    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        let mut sum = Polynomial::ZERO;
        for number in units {
            let survey = Survey::of(self.model);
            let schedule = Schedule::of(&survey.conflicts, self.order, budget)?;
            let unit = Unit::Share { number, of: self.units };
            sum.add(transfer::run(&schedule, &Summation::exact(&survey, self.order), unit, share)?);
        }
        Ok(sum)
    }
}

/// Draws one uniform placement for each of the target monomials, which must all have placements.
pub(in crate::engine) fn sample(
    model: &Model,
    order: &[Slot],
    targets: &[Powers],
    random: &mut Random,
    budget: &Budget,
) -> Result<Vec<Vec<Slot>>> {
    let survey = Survey::of(model);
    let schedule = Schedule::of(&survey.conflicts, order, budget)?;
    let choose = |_: &Table, _: &mut Random| {
        targets.iter().map(|powers| Target { powers: powers.clone(), rank: 0 }).collect()
    };
    transfer::sample(&schedule, &Summation::exact(&survey, order), &choose, random, budget)
}

pub(in crate::engine) fn occupancy(
    model: &Model,
    order: &[Slot],
    rest: Surroundings,
    budget: &Budget,
) -> Result<Vec<BigUint>> {
    let survey = Survey::of(model);
    let schedule = Schedule::of(&survey.conflicts, order, budget)?;
    transfer::occupancy(&schedule, &Summation::exact(&survey, order), rest, budget)
}

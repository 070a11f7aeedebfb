//! Branch and bound, for any model. It counts placements, lists them, or looks for one.
//!
//! A node branches on the unmet cover with the fewest attackers, on where the strongest kind is placed, on
//! the slots that a clique cover leaves over, or on the slots that could repair a violated cardinality
//! constraint, whichever gives the fewest children. A node is pruned when the remaining pieces cannot reach
//! enough covers (`gains`), even under the weights of a linear program (`relaxation`), when they do not fit
//! (`branch`), when a cardinality constraint cannot hold (`cardinalities`, `quotas`), or when a sum of weights
//! cannot reach its range (`weights`). Where pieces block each other, the bounds use the attacks that nothing
//! blocks yet, and each leaf is checked exactly. Counting visits every placement, up to symmetry.
//!
//! `matching` solves the bipartite optima outright.

mod bits;
mod branch;
mod cardinalities;
mod counters;
mod depth_first;
mod feasibility;
mod fractional;
mod gains;
mod lookahead;
mod matching;
mod node;
mod partitions;
mod quotas;
mod relaxation;
mod split;
mod tables;
mod weights;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use rand::SeedableRng;

pub(super) use depth_first::DepthFirst;
pub(crate) use feasibility::FeasibilitySearch;
pub(crate) use fractional::FractionalSearch;
pub(crate) use matching::most_by_matching;
use split::{DEFAULT_UNITS, starts};
use tables::Tables;
pub(crate) use weights::best_assignment;

use super::occupancy::{Visits, averaged_over_orbits};
use super::orbits::Starts;
use super::{Enumerator, Job, Listed, Method, Offer, Surroundings, Survey};
use crate::algebra::{Polynomial, Powers, Random};
use crate::error::Result;
use crate::model::{Model, Slot, Sort, Terms};
use crate::run::{Budget, Share};

// The cost model counts steps of about a nanosecond. Its numbers are rough hand-set values, and
// `bench/run --planner` checks the choices that follow from them.

/// The estimate from random probes is multiplied by this, since probes of a lopsided tree mostly miss its
/// bulk.
const PROBE_CORRECTION: f64 = 5.0;
/// The steps to reach and count one placement.
const STEPS_PER_PLACEMENT: f64 = 40.0;
/// A search that probes cannot measure is taken to cost so many steps, and so many more for each entry of the
/// model. It may also be taken to visit the square root of the placements, up to the third number of steps.
const ELUSIVE_STEPS: f64 = 2e7;
const ELUSIVE_STEPS_PER_ENTRY: f64 = 6e3;
const MOST_ELUSIVE_STEPS: f64 = 1e9;
/// A count is split into units of about so many steps, up to [`MOST_UNITS`].
const STEPS_PER_UNIT: f64 = 1e6;
const MOST_UNITS: f64 = 2000.0;

/// [`orbit_representatives`] barely splits a search on at most so many slots, which is short anyway.
const FEW_SLOTS: usize = 50;
/// A generous estimate of the memory that a gathered placement and each of its pieces come to need.
const BYTES_PER_PLACEMENT: usize = 400;
const BYTES_PER_PIECE: usize = 40;

pub(super) fn offer(survey: &Survey, budget: &Budget) -> Result<Offer, String> {
    let tables = Arc::new(Tables::of(survey.model.clone(), budget).map_err(|error| error.to_string())?);
    let probe =
        || DepthFirst::new(Arc::clone(&tables), &[], budget)?.estimate(&mut Random::seed_from_u64(0), budget);
    // The search visits every placement. Where only conflicts bind, their number is easy to estimate.
    let least: u32 = survey.model.tallies.iter().map(|tally| tally.degrees.least).sum();
    let sizes = if survey.model.other_constraints().next().is_none() && !tables.has_orbits {
        survey.placements_by_size()
    } else {
        &[]
    };
    let leaves = STEPS_PER_PLACEMENT * sizes.iter().skip(least as usize).sum::<f64>();
    let work =
        leaves.max(PROBE_CORRECTION * probe().map_err(|error| error.to_string())?) / survey.symmetry_gain();
    // Where attacks are counted, or a constraint is asked only at the leaves, nearly every probe dies early. So
    // the cost is not believed to be low unless the placements under the conflicts alone are few too.
    let is_elusive = survey
        .model
        .other_constraints()
        .any(|(sort, _)| matches!(sort, Sort::Cardinality | Sort::Further(_)));
    let work = if is_elusive { work.max(least_credible_steps(survey)) } else { work };
    Ok(Offer {
        method: Method::Bound { units: (work / STEPS_PER_UNIT).clamp(1.0, MOST_UNITS) as usize },
        cost: work + tables.bytes as f64,
        memory: tables.bytes as f64,
        reason: format!("branch and bound over {} slots and {} covers", survey.model.len(), tables.covers),
    })
}

/// The least cost that is believed of a search that probes cannot measure. Unless the placements under the
/// conflicts alone are few, it is enough for the frontier engine to be considered.
fn least_credible_steps(survey: &Survey) -> f64 {
    let placements = survey.placements();
    let planning = ELUSIVE_STEPS + ELUSIVE_STEPS_PER_ENTRY * survey.model.constraint_size() as f64;
    (STEPS_PER_PLACEMENT * placements.sqrt()).min(MOST_ELUSIVE_STEPS).max(planning.min(placements))
}

/// A count by branch and bound, in units.
pub(super) struct Bound {
    tables: Arc<Tables>,
    starts: Starts,
}

impl Bound {
    pub fn new(model: &Model, units: usize, budget: &Budget) -> Result<Self> {
        let tables = Arc::new(Tables::of(model.clone(), budget)?);
        Ok(Self { starts: starts(&tables, units, budget)?, tables })
    }

    /// The occupancy of each slot, from one visit to every placement.
    pub fn occupancy(&self, rest: Surroundings, budget: &Budget) -> Result<Vec<BigUint>> {
        let (model, starts) = (&self.tables.model, &self.starts.list);
        let parts = budget.team(budget.threads(), starts.len(), |budget, queue| {
            let mut search = DepthFirst::new(Arc::clone(&self.tables), &[], budget)?;
            let (mut visits, mut sums) = (Visits::default(), vec![BigUint::ZERO; model.len()]);
            for start in queue.map(|unit| &starts[unit]) {
                search.start(start);
                while search.advance(u64::MAX, budget)? == Listed::Placement {
                    let (slots, powers) = (search.placement(), search.powers());
                    if model.factors.is_empty() {
                        let visits = visits.with_powers(powers, model);
                        slots.iter().for_each(|&slot| visits[slot as usize] += u128::from(start.ways));
                    } else {
                        let ways = model.factor(slots) * start.ways * (rest.completions)(powers);
                        slots.iter().for_each(|&slot| sums[slot as usize] += &ways);
                    }
                }
                budget.advance(1.0 / starts.len() as f64);
            }
            visits.add_to(&mut sums, rest);
            Ok(sums)
        })?;
        Ok(averaged_over_orbits(model, &parts))
    }

    fn weighted_sum(
        &self,
        mut search: DepthFirst,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        let mut sum = Polynomial::ZERO;
        for start in units.map(|unit| &self.starts.list[unit]) {
            search.start(start);
            while search.advance(u64::MAX, budget)? == Listed::Placement {
                sum.add_term(
                    search.powers().to_vec(),
                    self.tables.model.factor(search.placement()) * start.ways,
                );
            }
            share.add_finished(|| Ok(std::mem::take(&mut sum)))?;
        }
        Ok(sum)
    }
}

impl Job for Bound {
    fn units(&self) -> usize {
        self.starts.list.len()
    }

    fn marks(&self) -> Vec<u64> {
        self.starts.marks()
    }

    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        let mut search = DepthFirst::new(Arc::clone(&self.tables), &[], budget)?;
        let mut sums = rustc_hash::FxHashMap::<Powers, u128>::default();
        if !self.tables.model.factors.is_empty() {
            return self.weighted_sum(search, units, budget, share);
        }
        let term = |(powers, sum): (Powers, u128)| (powers, sum.into());
        for start in units.map(|unit| &self.starts.list[unit]) {
            search.start(start);
            while search.advance(u64::MAX, budget)? == Listed::Placement {
                match sums.get_mut(search.powers()) {
                    Some(sum) => *sum += u128::from(start.ways),
                    None => sums.extend([(search.powers().to_vec(), start.ways.into())]),
                }
            }
            share.add_finished(|| Ok(sums.drain().map(term).collect()))?;
        }
        Ok(sums.into_iter().map(term).collect())
    }
}

/// Visits every placement up to symmetry, and counts it under the power that the terms add up to. The model's
/// symmetries must keep that sum.
pub(crate) fn count_by_sum(model: &Model, terms: &Terms, budget: &Budget) -> Result<Polynomial> {
    let Bound { tables, starts } = Bound::new(model, DEFAULT_UNITS, budget)?;
    budget.restart_progress();
    let sums = budget.team(budget.threads(), starts.list.len(), |budget, queue| {
        let (mut search, mut sums) = (DepthFirst::new(Arc::clone(&tables), &[], budget)?, Vec::<u128>::new());
        for start in queue.map(|unit| &starts.list[unit]) {
            search.start(start);
            while search.advance(u64::MAX, budget)? == Listed::Placement {
                let power = terms.sum(|slot| search.has(slot)) as usize;
                sums.resize(sums.len().max(power + 1), 0);
                sums[power] += u128::from(start.ways);
            }
            budget.advance(1.0 / starts.list.len() as f64);
        }
        Ok(sums)
    })?;
    Ok(sums
        .into_iter()
        .flat_map(|sums| (0..).zip(sums))
        .map(|(power, sum)| (vec![power], sum.into()))
        .collect())
}

/// A list of placements that has at least one from every orbit under the model's symmetries. `None` means
/// that the list would be longer than `most`.
pub(crate) fn orbit_representatives(
    model: &Model,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<Vec<Slot>>>> {
    let Bound { tables, starts } =
        Bound::new(model, if model.len() > FEW_SLOTS { DEFAULT_UNITS } else { 2 }, budget)?;
    let number = AtomicUsize::new(0);
    budget.restart_progress();
    let found = budget.team(budget.threads(), starts.list.len(), |budget, queue| {
        let (mut search, mut found, mut lease) =
            (DepthFirst::new(Arc::clone(&tables), &[], budget)?, Vec::new(), budget.lease(0)?);
        for start in queue.map(|unit| &starts.list[unit]) {
            search.start(start);
            while number.load(Relaxed) <= most && search.advance(u64::MAX, budget)? == Listed::Placement {
                number.fetch_add(1, Relaxed);
                lease.grow(BYTES_PER_PLACEMENT + BYTES_PER_PIECE * search.placement().len())?;
                found.push(search.placement().to_vec());
            }
            budget.advance(1.0 / starts.list.len() as f64);
        }
        Ok(found)
    })?;
    Ok((number.into_inner() <= most).then(|| found.concat()))
}

//! Backtracking with forward checking, for a piece on every line of a family, or on some of them. Those lines
//! are the *rows*.
//!
//! A state is the set of candidates in each row that is still empty. Placing a piece masks every such row
//! from a table (`grid`), so the engine needs no more structure than the rows themselves: closed cells, given
//! pieces and any other moves are all in the table. A state is dropped as soon as some row has no candidate.
//! The scalar search (`scalar`) narrows a state until the vector kernel (`kernel`) can take it, or finishes
//! it on a processor without vectors. The time is proportional to the number of states, up to symmetry.
//!
//! A large square is counted more quickly by meeting in the middle (`halves`), and `gpu` runs the search in
//! CUDA.

mod gpu;
mod grid;
mod halves;
#[cfg(target_arch = "x86_64")]
mod kernel;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod scalar;

use num_bigint::BigUint;

pub(super) use gpu::OnGpus;
pub(super) use halves::Halves;

use grid::{Grid, Row};
use scalar::Solver;

use super::occupancy::{Visits, averaged_over_orbits};
use super::orbits::{self, Start, Starts};
use super::simd::Simd;
use super::survey::choose;
use super::{Job, Method, Offer, Surroundings, Survey};
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::model::{Adjacency, Bitset, Model, Slot};
use crate::run::{Budget, Share};

const MOST_ROWS: usize = 128;
/// A row's candidates are the bits of one word.
const WIDEST_ROW: usize = 64;
/// The search is split on an orbit of at most so many rows, since more have too many placements to list.
const MOST_ROWS_IN_ORBIT: usize = 6;

// The cost model counts steps of about a nanosecond. Its numbers are rough hand-set values, and
// `bench/run --planner` checks the choices that follow from them.

/// The steps of the vector kernel for each way to fill some of the rows.
const STEPS_PER_STATE: f64 = 0.4;
/// Below this share of the rows, the fewer pieces there are, the more each state takes. Fitted to 5 to 9 queens on
/// 12 to 19 rows.
const FULL_SHARE: f64 = 0.67;
/// The steps to start the kernel, besides its tables.
const STEPS_PER_CALL: f64 = 100.0;
/// The steps to build the kernel's table for one pair of rows.
const STEPS_PER_TABLE: f64 = 50.0;
/// The kernel takes rows of so many candidates. A wider row is cut into parts, each with calls of its own.
const KERNEL_WIDTH: f64 = 16.0;
/// At most so many rows are taken to be cut, since the later ones have narrowed by then.
const MOST_CUT_ROWS: usize = 8;
/// The steps to list one placement on the orbit of rows that splits the search.
const STEPS_PER_START: f64 = 30.0;
/// A search of more steps than this is split even if that costs more, so that threads can share it.
const MOST_UNSPLIT_STEPS: f64 = 1e7;
/// A split search has units of about so many steps, up to [`MOST_UNITS`].
const STEPS_PER_UNIT: f64 = 1e6;
const MOST_UNITS: f64 = 1e5;
/// Meeting in the middle is priced only against a search of more steps than this.
const LEAST_STEPS_FOR_HALVES: f64 = 1e6;

/// The slots of each row, from the tightest partition into cliques that fits the limits.
fn rows(survey: &Survey) -> Result<Vec<Vec<Slot>>, String> {
    let model = survey.model;
    let [(_, partitions)] = &survey.clique_partitions[..] else {
        return Err("the pieces are of several kinds".into());
    };
    if model.slots().any(|slot| model.power(slot) != model.power(0)) {
        return Err("the slots have unequal weights".into());
    }
    let mut families = partitions
        .iter()
        .filter(|partition| partition.number <= MOST_ROWS)
        .map(|partition| partition.members());
    families.find(|rows| rows.iter().all(|row| row.len() <= WIDEST_ROW)).ok_or_else(|| {
        format!("the slots do not lie on at most {MOST_ROWS} lines of at most {WIDEST_ROW} slots")
    })
}

/// The numbers of further pieces that meet the quota, when `placed` pieces are placed already.
fn further_pieces(model: &Model, placed: usize, rows: usize) -> impl Iterator<Item = usize> {
    let (degrees, power) = (model.tallies[model.kind(0)].degrees, model.power(0));
    (0..=rows).filter(move |more| degrees.contains((placed + more) as u32 * power))
}

pub(super) fn offers(survey: &Survey) -> Result<Vec<Offer>, String> {
    let (rows, sizes) = (rows(survey)?.len(), survey.placements_by_size());
    let slots = survey.model.len() as f64;
    // About how many ways there are to fill one given set of k rows.
    let fillings = |k: usize| sizes.get(k).map_or(0.0, |placements| placements / choose(rows, k).max(1.0));
    // Each choice of rows is a search of its own, with a call of the kernel for each start.
    let search = |pieces: usize| {
        let slowdown = (FULL_SHARE * rows as f64 / pieces.max(1) as f64).max(1.0);
        choose(rows, pieces) * (0..pieces).map(fillings).sum::<f64>() * STEPS_PER_STATE * slowdown
    };
    let call = |pieces: usize| {
        let parts = (slots / rows as f64 / KERNEL_WIDTH).max(1.0).powi(pieces.min(MOST_CUT_ROWS) as i32);
        STEPS_PER_CALL + STEPS_PER_TABLE * (pieces * pieces) as f64 * parts
    };
    let calls = |split_rows: usize, pieces: usize| {
        let placing = |k: usize| {
            choose(split_rows, k) * fillings(k) * choose(rows - split_rows, pieces - k) * call(pieces - k)
        };
        (0..=split_rows.min(pieces)).map(placing).sum::<f64>()
    };
    let work = |split_rows| {
        further_pieces(survey.model, 0, rows)
            .map(|pieces| search(pieces) + calls(split_rows, pieces))
            .sum::<f64>()
    };
    let split_rows = survey.model.symmetries.len().div_ceil(2).clamp(1, rows.min(MOST_ROWS_IN_ORBIT));
    let (whole, split) =
        (work(0), work(split_rows) / survey.symmetry_gain() + STEPS_PER_START * fillings(split_rows));
    let units = if whole < split.min(MOST_UNSPLIT_STEPS) {
        1
    } else {
        (split / STEPS_PER_UNIT).clamp(2.0, MOST_UNITS) as usize
    };
    let kernel = Simd::chosen().map_or("portable", Simd::name);
    let search = Offer {
        method: Method::Rows { units },
        cost: whole.min(split) + slots * slots,
        memory: slots * slots,
        reason: format!("{rows} lines with at most one piece each, on the {kernel} kernel"),
    };
    let halves = (survey.thorough || search.cost > LEAST_STEPS_FOR_HALVES)
        .then(|| halves::offer(survey, &fillings))
        .flatten();
    Ok([search].into_iter().chain(halves).collect())
}

/// A count by backtracking over the rows, in units.
pub(super) struct Rows<'a> {
    model: &'a Model,
    rows: Vec<Vec<Slot>>,
    adjacency: Adjacency,
    grid: Grid,
    starts: Starts,
    simd: Simd,
}

impl<'a> Rows<'a> {
    pub fn new(model: &'a Model, units: usize, budget: &Budget) -> Result<Self> {
        let survey = Survey::of(model);
        let rows = rows(&survey).expect("the engine offered to count this model");
        let adjacency = Adjacency::of(&survey.conflicts, model.len().div_ceil(64), budget)?;
        // Split on the orbit of a row that bars the most: for queens, four lines through the centre.
        let choose = |free: &Bitset, orbit: &dyn Fn(&[Slot]) -> Vec<Slot>| {
            let barred = |&slot: &Slot| {
                free.0.iter().zip(adjacency.barred_by(slot)).map(|(a, b)| (a & b).count_ones()).sum::<u32>()
            };
            let live = rows
                .iter()
                .map(|row| row.iter().copied().filter(|&slot| free.contains(slot)).collect::<Vec<_>>());
            let orbits = live.filter(|row| !row.is_empty()).map(|row| {
                let slots = Some(orbit(&row)).filter(|slots| slots.len() <= MOST_ROWS_IN_ORBIT * row.len());
                let slots = slots.unwrap_or_else(|| orbit(&row[..1]));
                (slots.iter().map(barred).sum::<u32>() / row.len() as u32, slots)
            });
            orbits.max_by_key(|(score, _)| *score).map_or_else(Vec::new, |(_, slots)| slots)
        };
        let starts = orbits::starts(&survey, &adjacency, units, &choose, budget)?;
        let grid = Grid::of(&rows, &adjacency, budget)?;
        Ok(Self { model, rows, adjacency, grid, starts, simd: Simd::chosen()? })
    }

    /// The rows in which a start leaves some candidate.
    fn live_rows(&self, start: &Start) -> Vec<Row> {
        let free = start.free(self.model, &self.adjacency);
        let row = |(number, slots): (usize, &Vec<Slot>)| Row {
            number,
            candidates: slots
                .iter()
                .enumerate()
                .map(|(bit, &slot)| u64::from(free.contains(slot)) << bit)
                .sum(),
        };

        self.rows.iter().enumerate().map(row).filter(|row| row.candidates != 0).collect()
    }

    /// The occupancy of each slot, from one search that tallies the pieces of its placements.
    pub fn occupancy(&self, rest: Surroundings, budget: &Budget) -> Result<Vec<BigUint>> {
        let (model, starts) = (self.model, &self.starts.list);
        let parts = budget.team(budget.threads(), starts.len(), |budget, queue| {
            let (mut solver, mut visits) = (Solver::new(&self.grid, self.simd, budget), Visits::default());
            solver.tallies = vec![[0; WIDEST_ROW]; self.rows.len()];
            for start in queue.map(|unit| &starts[unit]) {
                let (live, images) = (self.live_rows(start), u128::from(start.ways));
                for more in further_pieces(model, start.placed.len(), live.len()) {
                    let ways = solver.fill_some(&mut Vec::new(), &live, more)?;
                    let power = (start.placed.len() + more) as u32 * model.power(0);
                    let visits = visits.with_powers(&model.power_of(model.kind(0), power), model);
                    start.placed.iter().for_each(|&slot| visits[slot as usize] += ways * images);
                    for (slots, tallies) in self.rows.iter().zip(&mut solver.tallies) {
                        for (&slot, tally) in slots.iter().zip(tallies) {
                            visits[slot as usize] += std::mem::take(tally) * images;
                        }
                    }
                }
                budget.advance(1.0 / starts.len() as f64);
            }
            let mut sums = vec![BigUint::ZERO; model.len()];
            visits.add_to(&mut sums, rest);
            Ok(sums)
        })?;
        Ok(averaged_over_orbits(model, &parts))
    }
}

impl Job for Rows<'_> {
    fn units(&self) -> usize {
        self.starts.list.len()
    }

    fn marks(&self) -> Vec<u64> {
        self.starts.marks()
    }

    fn partial_placement(&self, unit: usize) -> Option<(Vec<Slot>, Vec<Slot>)> {
        let start = &self.starts.list[unit];
        Some((start.placed.clone(), start.free(self.model, &self.adjacency).iter().collect()))
    }

    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        let mut solver = Solver::new(&self.grid, self.simd, budget);
        let mut sum = Polynomial::default();
        for start in units.map(|unit| &self.starts.list[unit]) {
            let live = self.live_rows(start);
            for more in further_pieces(self.model, start.placed.len(), live.len()) {
                let power = (start.placed.len() + more) as u32 * self.model.power(0);
                let ways = BigUint::from(solver.fill_some(&mut Vec::new(), &live, more)?) * start.ways;
                sum.add_term(self.model.power_of(self.model.kind(0), power), ways);
            }
            share.add_finished(|| Ok(std::mem::take(&mut sum)))?;
        }
        Ok(sum)
    }
}

#[cfg(test)]
mod tests;

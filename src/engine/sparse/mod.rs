//! Decides whether so many pieces of one kind can obey short linear constraints, as in covers and packings by leapers.
//!
//! The model becomes a 0-1 program (`linearise`), and two methods take turns on it. One cuts the board into strips,
//! solves each exactly, and sweeps the whole under their bound (`strips`). It suits flat boards, where the edges force
//! most of the waste. The other is branch and bound on the linear relaxation (`tree`), which suits tori and cubes, and
//! needs little memory. In both, floats and rounded numbers only guide, and whatever prunes is a sum of whole numbers.

mod branching;
mod decomposition;
mod lanes;
mod layer;
mod layout;
mod linearise;
mod product;
mod program;
mod residual;
mod strip;
mod strips;
#[cfg(test)]
mod tests;
mod tree;

use linearise::{add_rotations, linearise};
use program::Program;
use strips::StripSearch;
use tree::TreeSearch;

use super::Found;
use super::simd::Simd;
use crate::algebra::Degrees;
use crate::error::{Error, Result};
use crate::model::{Model, Slot};
use crate::run::{Budget, Lease};

// These are hand-set on knights, grids, triangles and tori. They never affect an answer.

/// A cover with at most so many slots is short on any board.
const FEW_GUARDS: usize = 13;
/// Plain branch and bound is better at lines with more slots than this.
const FEW_RIDERS: usize = 3;
/// The steps of the setup, for each entry of the model.
const SETUP_STEPS_PER_ENTRY: u64 = 1500;
/// The tree is promising if its estimate is at most this many times the steps of both methods so far.
const PROMISING: f64 = 16.0;
/// For each step of the strips, the tree gets so many if it is promising, and so many if not.
const TREE_SHARES: [f64; 2] = [3.0, 0.1];
/// A turn of the tree has the steps so far divided by this, within these limits.
const TURN_DIVISOR: u64 = 8;
const TURN_STEPS: [u64; 2] = [2_000_000, 1_000_000_000];

pub(crate) struct SparseSearch {
    program: Program,
    quota: Degrees,
    /// Each method, for as long as it can go on.
    tree: Option<TreeSearch>,
    strips: Option<StripSearch>,
    /// The steps that have been granted, and taken.
    granted: u64,
    steps: u64,
    _lease: Lease,
}

/// Turns a lack of memory into `None`.
fn if_room<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::OutOfMemory(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl SparseSearch {
    /// The method's name, as `--verify` reports it.
    pub const NAME: &str = "strips and the linear program";

    /// Whether the model is a program whose rows are shorter than the square root of its number of slots.
    pub fn suits(model: &Model) -> bool {
        let is_short = |length: usize| length.saturating_pow(2) < model.len();
        let is_local = |length: usize| length <= FEW_GUARDS || is_short(length);
        model.cover_constraints.iter().all(|cover| is_local(cover.guards.len()))
            && model.lines.iter().all(|line| line.riders.len() <= FEW_RIDERS)
            && model.cardinalities.iter().all(|cardinality| is_local(cardinality.covers.len()))
            && linearise(model).is_some()
    }

    /// Whether in some order the number of rows under way never passes the square root of the number of slots.
    pub fn is_long(model: &Model) -> bool {
        linearise(model).is_some_and(|(program, _)| {
            program.orders.iter().any(|order| layout::width(&program, order).pow(2) <= program.slots)
        })
    }

    /// Returns `None` if the model is no program, or memory is short.
    pub fn new(model: &Model, budget: &Budget) -> Result<Option<Self>> {
        let Some((program, quota)) = linearise(model) else { return Ok(None) };
        budget.remark(|| {
            format!(
                "strips and the linear program for {} pieces: {} rows over {} slots",
                quota.most,
                program.rows.len(),
                program.slots
            )
        });
        if_room(Self::of(program, quota, Simd::chosen()?, budget))
    }

    /// The approximate steps of [`Self::new`].
    pub fn setup_steps(model: &Model) -> u64 {
        SETUP_STEPS_PER_ENTRY * model.constraint_size() as u64
    }

    /// The steps so far, unless both methods are given up.
    pub fn steps(&self) -> Option<u64> {
        (self.tree.is_some() || self.strips.is_some()).then_some(self.steps)
    }

    /// Keeps only one end of the quota. If there are rows of both sorts, it is the end that the relaxation finds harder.
    fn of(mut program: Program, quota: Degrees, simd: Simd, budget: &Budget) -> Result<Self> {
        add_rotations(&mut program);
        let lease = budget
            .lease(size_of::<Slot>() * (program.entries() + program.slots * program.symmetries.len()))?;
        let pieces = |number: u32| number.min(program.slots as u32 + 1) as i32;
        let has = |is_upper| program.rows.iter().any(|row| row.is_upper == is_upper);
        let fewest = (has(false) || !has(true)).then_some((1, pieces(quota.most)));
        let mut ends = Vec::new();
        for end in fewest.into_iter().chain(has(true).then_some((-1, -pieces(quota.least)))) {
            (program.cost, program.limit) = end;
            ends.push((end, TreeSearch::new(&program, simd, budget)?));
        }
        let (end, tree) =
            ends.into_iter().min_by(|a, b| a.1.slack.total_cmp(&b.1.slack)).expect("there is an end");
        (program.cost, program.limit) = end;
        let strips = (tree.slack >= 0.0).then(|| StripSearch::new(&program)).flatten();
        Ok(Self { program, quota, tree: Some(tree), strips, granted: 0, steps: 0, _lease: lease })
    }

    /// Works for about so many more steps. After an error, the method that met it is given up.
    pub fn run(&mut self, steps: u64, budget: &Budget) -> Result<Found> {
        self.granted = self.granted.saturating_add(steps);
        while self.steps().is_some_and(|steps| steps < self.granted) {
            match self.turn(budget)? {
                Found::Undecided => {}
                Found::Nothing => return Ok(Found::Nothing),
                Found::Placement(slots) => {
                    (self.tree, self.strips) = (None, None);
                    return Ok(self.within_quota(&slots).map_or(Found::Undecided, Found::Placement));
                }
            }
        }
        Ok(Found::Undecided)
    }

    /// Gives a turn to the method that is behind its share.
    fn turn(&mut self, budget: &Budget) -> Result<Found> {
        let is_behind = |tree: &mut TreeSearch| {
            let share = TREE_SHARES[usize::from(tree.estimate() > PROMISING * self.steps as f64)];
            self.strips.as_ref().is_none_or(|strips| tree.steps as f64 <= share * strips.steps as f64)
        };
        let mut found = None;
        if let Some(mut tree) = self.tree.take_if(is_behind) {
            let (before, steps) =
                (tree.steps, (self.steps / TURN_DIVISOR).clamp(TURN_STEPS[0], TURN_STEPS[1]));
            found = if_room(tree.run(&self.program, steps, budget))?;
            self.steps += tree.steps - before;
            self.tree = found.is_some().then_some(tree);
        } else if let Some(mut strips) = self.strips.take() {
            let before = strips.steps;
            found = if_room(strips.turn(&self.program, budget))?;
            self.steps += strips.steps - before;
            self.strips = (found.is_some() && !strips.is_stuck()).then_some(strips);
        }
        Ok(found.unwrap_or(Found::Undecided))
    }

    /// A solution may pass the other end of the quota. This adds or removes pieces greedily, which may fail.
    fn within_quota(&self, slots: &[Slot]) -> Option<Vec<Slot>> {
        let (mut is_occupied, mut pieces) = (vec![false; self.program.slots], slots.len() as u32);
        slots.iter().for_each(|&slot| is_occupied[slot as usize] = true);
        assert!(self.program.rows_hold(&is_occupied), "a solution obeys the rows");
        for slot in 0..self.program.slots {
            let was_occupied = is_occupied[slot];
            if if was_occupied { pieces > self.quota.most } else { pieces < self.quota.least } {
                is_occupied[slot] = !was_occupied;
                match self.program.rows_hold(&is_occupied) {
                    true if was_occupied => pieces -= 1,
                    true => pieces += 1,
                    false => is_occupied[slot] = was_occupied,
                }
            }
        }
        self.quota
            .contains(pieces)
            .then(|| (0..).zip(is_occupied).filter(|own| own.1).map(|own| own.0).collect())
    }
}

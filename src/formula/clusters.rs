//! A cluster expansion for a fixed number of leapers, evaluated as in the finite-lattice method of
//! statistical mechanics.
//!
//! A cluster of q leapers (see `exponential.rs`) spans at most q - 1 leaps. On any board at least that large,
//! its weight is therefore linear in each side. The clusters are never listed: the engines count a few small
//! boards, the exponential formula turns those counts into weights, and the weights extrapolate exactly.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::exponential::SubArmies;
use super::{BoxFamily, Proof, WORKING_COPIES};
use crate::algebra::dense::bytes;
use crate::algebra::{Poles, Polynomial, Series};
use crate::error::Result;
use crate::model::{Counted, compile};
use crate::plan::Planner;
use crate::problem::{Board, Problem};
use crate::run::{Budget, Lease};

const MOST_PIECES: u64 = 64;
/// The most cells of the largest board that has to be counted.
const MOST_CELLS: usize = 1 << 17;
/// What a board takes in the map of weights, beside its numbers. A rough allowance.
const ENTRY_BYTES: usize = 200;

pub(super) struct Clusters<'a> {
    plain: &'a BoxFamily,
    armies: SubArmies,
    /// For each axis, the side from which the weights are linear.
    pub thresholds: Vec<usize>,
    /// For each board that has been counted, by its sides: the weight of each sub-army.
    weights: FxHashMap<Vec<usize>, Vec<BigInt>>,
    /// These cover the memory of `weights`.
    leases: Vec<Lease>,
}

impl<'a> Clusters<'a> {
    pub fn of(plain: &'a BoxFamily) -> Option<Self> {
        let Problem { army, board, .. } = &plain.problem;
        let armies = SubArmies::of(&plain.problem, MOST_PIECES)
            .filter(|_| army.iter().all(|kind| kind.reach.rides.is_empty()))?;
        let threshold = |axis: usize| {
            let leaps = army.iter().flat_map(|kind| &kind.reach.leaps);
            let longest = leaps.map(|leap| leap.0[axis].unsigned_abs()).max().unwrap_or(0);
            // A glued axis must be so long that no cycle of conflicts can wind round it.
            let (pieces, wraps) = (armies.pieces() as u64, board.geometry.wraps(axis));
            let side = if wraps { pieces * longest + 1 } else { pieces.saturating_sub(1) * longest };
            usize::try_from(side).ok().filter(|&side| side < MOST_CELLS)
        };
        let thresholds: Vec<usize> = (0..plain.sides.len()).map(threshold).collect::<Option<_>>()?;
        thresholds
            .iter()
            .try_fold(1, |cells: usize, side| cells.checked_mul(side + 1))
            .filter(|&cells| cells <= MOST_CELLS)?;
        Some(Self { plain, armies, thresholds, weights: FxHashMap::default(), leases: Vec::new() })
    }

    pub fn polynomial(&mut self, sides: &[usize], budget: &Budget) -> Result<Polynomial> {
        self.weights_on(sides, budget).map(|weights| self.armies.counts_from_weights(&weights))
    }

    /// The weight of each sub-army on a box with these sides. A side beyond its threshold is extrapolated
    /// from the two least lengths at which the weights are linear.
    fn weights_on(&mut self, sides: &[usize], budget: &Budget) -> Result<Vec<BigInt>> {
        if let Some(axis) = (0..sides.len()).find(|&axis| sides[axis] > self.thresholds[axis] + 1) {
            let threshold = self.thresholds[axis];
            let mut at =
                |side| self.weights_on(&[&sides[..axis], &[side], &sides[axis + 1..]].concat(), budget);
            let (low, high) = (at(threshold)?, at(threshold + 1)?);
            return Ok(low
                .into_iter()
                .zip(high)
                .map(|(low, high)| (high - &low) * (sides[axis] - threshold) + low)
                .collect());
        }
        if !self.weights.contains_key(sides) {
            let mut problem = Problem {
                board: Board::open(self.plain.geometry(sides.to_vec())),
                targets: None,
                ..self.plain.problem.clone()
            };
            problem.army.iter_mut().for_each(|kind| kind.quota.least = 0);
            let (model, quiet) =
                (compile(&problem, Counted::EveryKind, budget)?.model, budget.without_remarks());
            let polynomial = Planner::new(&quiet, None, false).plan(&model, &[])?.execute(budget)?;
            let weights = self.armies.weights_from_counts(&polynomial);
            self.leases.push(budget.lease(ENTRY_BYTES + bytes(&weights))?);
            self.weights.insert(sides.to_vec(), weights);
        }
        Ok(self.weights[sides].clone())
    }
}

/// Once every growing side has passed its threshold, the count is a polynomial in n of known degree.
pub(super) fn prove(plain: &BoxFamily, budget: &Budget) -> Result<Option<Proof>> {
    let Some(mut clusters) = Clusters::of(plain) else { return Ok(None) };
    let passes =
        plain.sides.iter().zip(&clusters.thresholds).map(|(side, &threshold)| side.reaches(threshold as i64));
    let (from, degree) = (passes.max().unwrap_or(0), clusters.armies.pieces() * plain.sides.len());
    let (mut terms, mut lease) = (vec![BigInt::ZERO; plain.first()], budget.lease(0)?);
    for n in plain.first()..=from + degree {
        let sides: Vec<usize> = plain.sides.iter().map(|side| side.at(n) as usize).collect();
        terms.push(clusters.polynomial(&sides, budget)?.total().into());
        budget.check().and_then(|()| lease.grow(WORKING_COPIES * bytes(terms.last())))?;
    }
    let reason = format!(
        "from n = {from} the board holds the widest cluster of leapers, so the count is a polynomial"
    );
    let series = Series::with_poles(&terms, Poles::of_polynomial(degree), &|| budget.check())?;
    Ok(Some(Proof { series, reason }))
}

//! A cluster expansion for a fixed number of pieces with short moves, evaluated as in the finite-lattice method of
//! statistical mechanics.
//!
//! A cluster of q such pieces (see `exponential.rs`) spans at most q - 1 moves. So its weight is linear in the width
//! of any `band` of like columns or rows that is at least that wide. The clusters are never listed: the engines
//! count a few boards with narrow bands, the exponential formula turns those counts into weights, and the weights
//! extrapolate exactly. Given pieces, closed cells and the mirrors of a symmetry lie between the bands.

mod bands;

use num_bigint::BigInt;
use num_integer::binomial;

use bands::Bands;

use super::exponential::SubArmies;
use super::{BoxFamily, Proof, WORKING_COPIES};
use crate::algebra::dense::bytes;
use crate::algebra::{Poles, Polynomial, Series};
use crate::error::Result;
use crate::model::{Counted, compile};
use crate::plan::Planner;
use crate::problem::{Problem, Rule, Symmetry};
use crate::run::Budget;

const MOST_PIECES: u64 = 64;
/// The most cells of the largest board that has to be counted.
const MOST_CELLS: usize = 1 << 17;
/// The weights of so many small boards are kept.
const MOST_KEPT: usize = 256;

/// A problem on a small board, with the symmetries that fix its placements.
type SmallBoard = (Problem, Vec<Symmetry>);

/// The weights of the small boards that have been counted.
#[derive(Default)]
pub(crate) struct SmallBoards(Vec<(SmallBoard, Option<Vec<BigInt>>)>);

pub(crate) struct Clusters<'a> {
    problem: &'a Problem,
    armies: SubArmies,
    bands: Bands<'a>,
    /// The number of each kind that is given.
    given: Vec<u32>,
}

/// Whether each rule holds of a placement exactly if it holds of each of its parts that lie far apart.
pub(super) fn is_local(problem: &Problem) -> bool {
    use Rule::{Any, Attacks, AttacksBetween, ColourPeace, KindPeace, Pairs, Peace};
    let is_local = |rule: &Rule| {
        matches!(rule, Peace | Any | KindPeace | ColourPeace | Attacks(_) | AttacksBetween(..) | Pairs(0, 0))
    };
    problem.is_about_attacks_alone()
        && problem.restrictions.only.is_none()
        && problem.rules.list.iter().all(is_local)
}

impl<'a> Clusters<'a> {
    /// For the placements that the generators fix. These must keep the problem.
    pub fn of(problem: &'a Problem, generators: &'a [Symmetry]) -> Option<Self> {
        let armies = SubArmies::of(problem, MOST_PIECES).filter(|_| is_local(problem))?;
        let bands = Bands::of(problem, generators, armies.pieces())?;
        let clusters = Self { problem, armies, bands, given: problem.numbers_of(&problem.given) };
        clusters
            .bands
            .widenings()
            .iter()
            .all(|widening| clusters.bands.cells(widening) <= MOST_CELLS)
            .then_some(clusters)
    }

    /// The largest board that is counted.
    pub fn largest_board(&self) -> SmallBoard {
        let widest = self.bands.widenings().into_iter().max_by_key(|widening| self.bands.cells(widening));
        self.bands.narrowed(&widest.unwrap_or_default())
    }

    /// The most pieces that are not given.
    pub fn pieces(&self) -> usize {
        self.armies.pieces()
    }

    pub fn boards(&self) -> usize {
        self.bands.widenings().len()
    }

    /// Whether the boards to be counted have been counted before.
    pub fn is_known(&self, known: &SmallBoards) -> bool {
        let first = self.bands.narrowed(&self.bands.widenings()[0]);
        known.0.iter().any(|(board, _)| *board == first)
    }

    /// The chess polynomial, by Newton's interpolation in the widths of the bands. Returns `None` if the given
    /// pieces do not obey the rules on their own.
    pub fn polynomial(&self, known: &mut SmallBoards, budget: &Budget) -> Result<Option<Polynomial>> {
        let widenings = self.bands.widenings();
        let mut weights = vec![BigInt::ZERO; self.armies.all.len()];
        for widening in &widenings {
            let Some(own) = self.weights_on(widening, known, budget)? else { return Ok(None) };
            // This board's part in each forward difference, times that difference's binomial coefficients.
            let in_difference = |order: &Vec<usize>| {
                let factor = |((&order, &own), excess): ((&usize, &usize), usize)| {
                    let sign = if order.checked_sub(own)? % 2 == 0 { 1 } else { -1 };
                    Some(binomial(BigInt::from(excess), order.into()) * binomial(order, own) * sign)
                };
                order.iter().zip(widening).zip(self.bands.excesses()).map(factor).product::<Option<BigInt>>()
            };
            let times: BigInt = widenings.iter().filter_map(in_difference).sum();
            weights.iter_mut().zip(own).for_each(|(weight, own)| *weight += own * &times);
        }
        let with_given = |(powers, ways): (&[u32], &_)| {
            (powers.iter().zip(&self.given).map(|(power, given)| power + given).collect(), Clone::clone(ways))
        };
        Ok(Some(self.armies.counts_from_weights(&weights).terms().map(with_given).collect()))
    }

    /// The weight of each sub-army on the board whose bands are so much wider than the least.
    fn weights_on(
        &self,
        widening: &[usize],
        known: &mut SmallBoards,
        budget: &Budget,
    ) -> Result<Option<Vec<BigInt>>> {
        let board = self.bands.narrowed(widening);
        if let Some((_, weights)) = known.0.iter().find(|(other, _)| *other == board) {
            return Ok(weights.clone());
        }
        let (compiled, quiet) = (compile(&board.0, Counted::EveryKind, budget)?, budget.without_remarks());
        let counts = Planner::new(&quiet, None, false).fixed(&compiled, &board.1)?.execute(budget)?;
        let without_given = |(powers, ways): (&[u32], &_)| {
            (powers.iter().zip(&self.given).map(|(power, given)| power - given).collect(), Clone::clone(ways))
        };
        let counts: Polynomial = counts.terms().map(without_given).collect();
        let has_unit = counts.coefficient(&vec![0; self.problem.army.len()]) == 1u8.into();
        let weights = has_unit.then(|| self.armies.weights_from_counts(&counts));
        drop(compiled);
        known.0.drain(..known.0.len().saturating_sub(MOST_KEPT));
        known.0.push((board, weights.clone()));
        Ok(weights)
    }
}

/// Once every growing side has passed its threshold, the count is a polynomial in n of known degree.
pub(super) fn prove(plain: &BoxFamily, budget: &Budget) -> Result<Option<Proof>> {
    let pieces = SubArmies::of(&plain.problem, MOST_PIECES).map(|armies| armies.pieces());
    let Some((pieces, spans)) = pieces.zip(bands::longest_moves(&plain.problem)) else { return Ok(None) };
    let passes = plain.sides.iter().zip(spans).enumerate().map(|(axis, (side, span))| {
        side.reaches(bands::least_width(pieces, span, plain.problem.board.geometry.wraps(axis)) as i64)
    });
    let (from, degree) = (passes.max().unwrap_or(0), pieces * plain.sides.len());
    if plain.at(from + degree).is_none_or(|last| Clusters::of(&last, &[]).is_none()) {
        return Ok(None);
    }
    let (mut terms, mut known) = (vec![BigInt::ZERO; plain.first()], SmallBoards::default());
    let mut lease = budget.lease(0)?;
    for n in plain.first()..=from + degree {
        let count = |problem: Problem| Some(Clusters::of(&problem, &[])?.polynomial(&mut known, budget));
        let Some(counts) = plain.at(n).and_then(count).transpose()?.flatten() else { return Ok(None) };
        terms.push(counts.total().into());
        budget.check().and_then(|()| lease.grow(WORKING_COPIES * bytes(terms.last())))?;
    }
    let reason = format!(
        "from n = {from} the board holds the widest cluster of leapers, so the count is a polynomial"
    );
    let series = Series::with_poles(&terms, Poles::of_polynomial(degree), &|| budget.check())?;
    Ok(Some(Proof { series, reason }))
}

//! Counts as functions of n, in the form of rational generating functions.
//!
//! Three methods prove a formula: the transfer matrix for a `strip` under any rules, and under peace a cluster
//! expansion for leapers (`clusters`) and Ehrhart theory for a few pieces of any kinds (`flats`), on a rectangle, a
//! `polygon` or a torus. For any other problem, `fit` conjectures one from computed terms, and for rooks on a `band`
//! enough terms prove it. `shared` and `long_strip` use the proofs for counts, and the clusters and the flats also
//! count on one board that belongs to no family.

mod affine;
mod band;
mod clusters;
mod exponential;
mod fit;
mod flats;
mod long_strip;
mod polygon;
mod shared;
mod strip;
#[cfg(test)]
mod tests;

pub(crate) use band::BandedBoard;
pub(crate) use clusters::Clusters;
pub(crate) use fit::{Fit, Fitter, Guesser, by_pieces};
pub(crate) use flats::{Arrangement, Vertex, vertices};
pub(crate) use long_strip::{count_long_strip, is_long_strip};
pub(crate) use shared::{Formulas, Member, Way};

use num_bigint::BigInt;
use num_integer::Integer;

use crate::algebra::dense::Dense;
use crate::algebra::{Extreme, Series};
use crate::error::Result;
use crate::problem::{
    Board, BoardModifiers, Family, Geometry, Glue, Kind, Mark, Problem, Quantity, Rule, Shape,
};
use crate::run::Budget;
use polygon::Polygon;
use strip::Strip;

/// The largest slope and the largest constant in a side for which a proof is tried.
const STEEPEST: i128 = 64;
const LARGEST_START: u128 = 1 << 16;

/// A side of a box, or the place of an edge: `slope`·n + `start`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Length {
    slope: i64,
    start: i64,
}

impl Length {
    const N: Self = Self { slope: 1, start: 0 };

    fn fixed(length: usize) -> Self {
        Self { slope: 0, start: length as i64 }
    }

    /// A side as it is written, if it is linear with small coefficients.
    fn of(side: &Quantity) -> Option<Self> {
        let [slope, start] = side.expression.linear()?;
        let is_small = (0..=STEEPEST).contains(&slope) && start.unsigned_abs() <= LARGEST_START;
        is_small.then_some(Self { slope: slope as i64, start: start as i64 })
    }

    /// The sum of some lengths, each times a factor.
    fn sum<const N: usize>(terms: [(i64, Self); N]) -> Self {
        terms.into_iter().fold(Self::fixed(0), |sum, (times, own)| Self {
            slope: sum.slope + times * own.slope,
            start: sum.start + times * own.start,
        })
    }

    fn at(self, n: usize) -> i64 {
        self.slope * n as i64 + self.start
    }

    /// The least n at which the side has at least this length, or 0 if the side is constant.
    fn reaches(self, length: i64) -> usize {
        ((length - self.start).max(0) as u64).div_ceil(self.slope.max(1) as u64) as usize
            * usize::from(self.slope > 0)
    }
}

/// A family that the proofs apply to: a box with no closed cells, whose sides are linear in n, for an army
/// that does not depend on n.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BoxFamily {
    /// Any one problem of the family. Only its army, its rules and the gluing of its board's edges matter.
    problem: Problem,
    /// The numbers of columns and of rows, and then the lengths along any further axes.
    sides: Vec<Length>,
}

/// A formula, with the reason why it holds.
pub(crate) struct Proof {
    pub series: Series,
    pub reason: String,
}

/// A generating function in x and in a variable for the number of pieces, in lowest terms. Its coefficients are listed by
/// the power of x, and then by the number of pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bivariate {
    pub numerator: Vec<Dense>,
    pub denominator: Vec<Dense>,
}

/// One way to prove a formula, which gives none if it does not apply.
type Method<'a> = &'a dyn Fn(&BoxFamily, &Budget) -> Result<Option<Proof>>;

/// Making a series holds about this many copies of its terms at once. A rough hand-set value, for leases.
pub(crate) const WORKING_COPIES: usize = 4;

/// One term of a series, within a budget's time and memory.
pub(crate) fn term(series: &Series, n: u64, budget: &Budget) -> Result<BigInt> {
    /// Up to so many times the order, a quasi-polynomial's terms are quicker to list than to leap over. Hand-set.
    const MOST_ORDERS: u64 = 16;
    let mut lease = budget.lease(0)?;
    if series.poles.is_some() && n < MOST_ORDERS * series.order() as u64 {
        lease.grow(series.bytes().saturating_mul(MOST_ORDERS as usize))?;
        return Ok(series.first_terms(n as usize + 1, &|| budget.check())?.pop().unwrap_or_default());
    }
    series.term(n, |bytes| budget.check().and_then(|()| lease.cover(bytes)))
}

/// Whether a problem is about every placement on an empty board, and singles out no cell.
fn is_uniform(problem: &Problem) -> bool {
    let board = &problem.board;
    board.is_uniform() && board.tally(|mark| mark != Mark::Open) == 0 && singles_out_no_cell(problem)
}

/// Whether a problem is about every placement on its open cells, and treats them all alike.
fn singles_out_no_cell(problem: &Problem) -> bool {
    let Problem {
        board,
        given,
        rules,
        regions,
        unknown,
        equivalence,
        targets,
        restrictions,
        weights,
        army: _,
    } = problem;
    given.is_empty()
        && !(equivalence.distinct || equivalence.chequered || board.geometry.is_twisted())
        && (equivalence.fixed.is_empty() && restrictions.is_empty() && weights.is_none())
        && (rules.score.is_none()
            && rules.pairs.is_none()
            && regions.is_none()
            && unknown.is_none()
            && targets.is_none())
}

/// Whether a problem only asks for non-attacking placements on an empty board, with no further condition.
fn is_plain(problem: &Problem) -> bool {
    let rules = &problem.rules;
    is_uniform(problem)
        && rules.want_peace()
        && problem.army.iter().all(|kind| kind.reach.paths.is_empty())
        && rules.list.iter().all(|rule| matches!(rule, Rule::Peace | Rule::Any | Rule::Attacks(0)))
        && !(rules.opposite_bishops || rules.pool.is_some() || problem.has_blockers_or_hoppers())
}

/// Whether the army does not depend on n, and no flag names cells or a range.
fn varies_only_the_board(family: &Family) -> bool {
    family.statements.is_empty() && family.army.iter().all(|spec| !spec.number.uses_n())
}

/// Whether a family is about every placement on the cells that its shape and its conditions leave open, with no glued
/// edge, wall or named square. `first` is any of its problems.
fn is_shaped_by_conditions(family: &Family, first: &Problem) -> bool {
    let BoardModifiers { closing, invert, .. } = &family.modifiers;
    family.modifiers
        == BoardModifiers { closing: closing.clone(), invert: *invert, ..BoardModifiers::default() }
        && varies_only_the_board(family)
        && singles_out_no_cell(first)
}

/// Whether [`prove`] would sum over units, which a checkpoint can keep. It does so for a few pieces on a polygon, and on a
/// rectangle that grows in both directions if some of them ride or hop. `problem` is any problem of the family.
pub(crate) fn has_units(family: &Family, problem: &Problem) -> bool {
    let grows = |sides: &[Length]| sides.iter().all(|side| side.slope > 0);
    match BoxFamily::of(family, problem.clone()) {
        Some(boxes) => {
            flats::has_lines(&problem.army) && grows(&boxes.sides) && flats::rectangle::suits(problem)
        }
        None => {
            Polygon::of(family, problem).is_some_and(|polygon| flats::polygon::conflicts(&polygon).is_some())
        }
    }
}

/// Proves the formula of a family, if some method applies. `problem` is the family's problem for n = `first`, the least
/// that has one. A proof that a fit could stand in for is given up if it would take more than `most_steps`.
pub(crate) fn prove(
    family: &Family,
    first: u64,
    problem: &Problem,
    most_steps: f64,
    budget: &Budget,
) -> Result<Option<Proof>> {
    if let Some(boxes) = BoxFamily::of(family, problem.clone()) {
        return boxes.prove(most_steps, budget);
    }
    let polygon = Polygon::of(family, problem);
    polygon.map_or(Ok(None), |polygon| flats::polygon::prove(&polygon, first as usize, most_steps, budget))
}

impl BoxFamily {
    /// `first` is the family's problem for some n. Returns `None` if no proof applies to the family.
    pub fn of(family: &Family, first: Problem) -> Option<Self> {
        let Shape::Box(sides) = &family.shape else { return None };
        let mut sides = sides.iter().map(Length::of).collect::<Option<Vec<_>>>()?;
        sides.swap(0, 1);
        let has_no_modifiers =
            family.modifiers == BoardModifiers { glue: family.modifiers.glue, ..BoardModifiers::default() };
        (has_no_modifiers && varies_only_the_board(family) && is_uniform(&first))
            .then_some(Self { problem: first, sides })
    }

    /// The family with these sides, and with the army, the rules and the gluing of a problem.
    fn like(problem: &Problem, sides: Vec<Length>) -> Self {
        let geometry = Geometry::boxed(vec![1; sides.len()]).glued(problem.board.geometry.glue);
        Self { problem: Problem { board: Board::open(geometry), ..problem.clone() }, sides }
    }

    /// The member for one n, unless a side is negative or the cells are too many to number.
    fn at(&self, n: usize) -> Option<Problem> {
        let sides: Vec<usize> =
            self.sides.iter().map(|side| side.at(n).try_into().ok()).collect::<Option<_>>()?;
        sides.iter().try_fold(1, |cells: usize, &side| cells.checked_mul(side))?;
        Some(Problem { board: Board::open(self.geometry(sides)), ..self.problem.clone() })
    }

    fn is_unglued(&self) -> bool {
        self.problem.board.geometry.glue == Glue::Flat
    }

    /// Whether the board is a rectangle with no glued edges, so that rides are straight lines.
    fn is_flat(&self) -> bool {
        self.sides.len() == 2 && self.is_unglued()
    }

    /// Whether the formula at n = -1 is the number of combinatorial types (Chaiken, Hanusa and Zaslavsky, "A q-queens
    /// problem. I. General theory", 2014). The cells must be the lattice points inside n + 1 times a rectangle, as those
    /// of n×n are. The army must be fixed numbers of riders at peace, and no step a multiple of a shorter one.
    pub fn counts_types(&self) -> bool {
        let is_rider = |Kind { quota, reach, .. }: &Kind| {
            (quota.least == quota.most
                && reach.leaps.is_empty()
                && reach.hops.is_empty()
                && !reach.rides.is_empty())
                && reach.rides.iter().all(|step| step.x().gcd(&step.y()) == 1)
        };
        (self.is_flat() && self.sides.iter().all(|side| side.slope > 0 && side.at(0) == side.slope - 1))
            && (is_plain(&self.problem) && self.problem.army.iter().all(is_rider))
    }

    /// The least n for which no side is negative. Earlier terms are 0.
    fn first(&self) -> usize {
        self.sides.iter().map(|side| side.reaches(0)).max().unwrap_or(0)
    }

    fn geometry(&self, mut sides: Vec<usize>) -> Geometry {
        sides.swap(0, 1);
        Geometry::boxed(sides).glued(self.problem.board.geometry.glue)
    }

    /// Tries the methods in turn, and returns the first proof. That of a strip or a torus is given up if it would
    /// take more than `most_steps`, unless it is one of peace on a rectangle, where no other way reaches as far.
    fn prove(&self, most_steps: f64, budget: &Budget) -> Result<Option<Proof>> {
        let is_plain = is_plain(&self.problem);
        let by_strip = |family: &Self, budget: &Budget| {
            let most_steps = if is_plain && self.is_flat() { f64::INFINITY } else { most_steps };
            Strip::of(family, budget).map_or(Ok(None), |strip| strip.prove(most_steps))
        };
        let on_torus = |family: &Self, budget: &Budget| flats::torus::prove(family, most_steps, budget);
        let methods: &[Method] = if is_plain && !self.is_flat() {
            &[&clusters::prove, &on_torus, &by_strip]
        } else {
            &[&by_strip, &clusters::prove, &flats::rectangle::prove, &on_torus]
        };
        methods.iter().find_map(|method| method(self, budget).transpose()).transpose()
    }

    /// For a strip: the generating function in a second variable for the number of pieces, with its reason.
    pub fn prove_by_pieces(&self, budget: &Budget) -> Result<Option<(Bivariate, String)>> {
        Strip::of(self, budget).map_or(Ok(None), |strip| strip.prove_by_pieces())
    }

    /// For a strip: the most or the fewest pieces, and the n that have no placement.
    pub fn prove_optimum(&self, extreme: Extreme, budget: &Budget) -> Result<Option<(Proof, Vec<u64>)>> {
        Strip::of(self, budget).map(|strip| strip.prove_optimum(extreme)).transpose()
    }
}

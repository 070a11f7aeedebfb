//! Ehrhart theory of inside-out polytopes, for a fixed number of any pieces (Beck and
//! Zaslavsky, "Inside-out polytopes", 2006; Chaiken, Hanusa and Zaslavsky, "A q-queens problem. I. General
//! theory", 2014).
//!
//! The positions of q pieces are the lattice points of a box in 2q dimensions. A *flat* is the set of
//! positions in which some conflicts all hold. By Möbius inversion, the non-attacking positions number
//! Σ μ(F) · (the points of F in the box). Each flat's number of points is a quasi-polynomial in n. The
//! cones at the vertices of its polytope give it.
//!
//! We depart from the papers in three ways. Flats are affine lattices, so that leaps and mixed armies fit.
//! Only connected flats are summed, which gives the weights of `exponential.rs`. And flats that differ by a
//! relabelling or a symmetry of the board are counted once. The cost still grows faster than exponentially in
//! q.
//!
//! This file sums the flats to a formula. `moebius` lists them. `ehrhart` counts their points on a `rectangle` or a
//! `polygon`, `torus` counts them there, and `arrangement` counts on one board of any shape.

mod arrangement;
mod canonical;
mod conflicts;
mod denominators;
mod ehrhart;
mod equations;
mod lattice;
mod moebius;
mod points;
pub(super) mod polygon;
pub(super) mod rectangle;
mod region;
mod relation;
pub(super) mod torus;

use num_bigint::BigInt;

pub(crate) use arrangement::Arrangement;
pub(crate) use denominators::{Vertex, vertices};

use conflicts::Conflicts;
use lattice::Overflow;
use moebius::{Flat, Pieces, Positions};

use super::exponential::SubArmies;
use super::{Proof, WORKING_COPIES, term};
use crate::algebra::dense::{Dense, bytes};
use crate::algebra::{Polynomial, Series};
use crate::error::{Error, Result};
use crate::problem::{Kind, Problem, Reach};
use crate::run::{Budget, Lease};

const MOST_PIECES: u64 = 10;
/// The limit on a recurrence's order plus the number of terms before it holds.
const LONGEST_RECURRENCE: usize = 1 << 17;
/// The memory allowed for one term. A number of points for ten pieces has at most 500 bits.
const TERM_BYTES: usize = 128;

/// The steps to try one conflict on a flat, for each pair of pieces. A rough, hand-set value.
const STEPS_PER_CONFLICT_AND_PAIR: f64 = 60.0;

/// How a proof finds the formula of each flat, on a board with edges.
const BY_EHRHART: &str = "Ehrhart's theorem gives each pattern's formula";

enum Failure {
    /// The numbers outgrow this method.
    TooLarge,
    /// The budget ran out, or the run was cancelled.
    Stopped(Error),
}

impl Failure {
    /// Gives `None` in place of an answer for which the numbers are too large.
    fn declined<T>(outcome: Result<T, Self>) -> Result<Option<T>> {
        match outcome {
            Ok(answer) => Ok(Some(answer)),
            Err(Self::TooLarge) => Ok(None),
            Err(Self::Stopped(error)) => Err(error),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Stopped(error)
    }
}

impl From<Overflow> for Failure {
    fn from(_: Overflow) -> Self {
        Self::TooLarge
    }
}

/// Whether some kind rides or hops, so that a cluster has no bounded size.
pub(super) fn has_lines(army: &[Kind]) -> bool {
    army.iter().any(|kind| !kind.reach.rides.is_empty() || !kind.reach.hops.is_empty())
}

/// The greatest coordinate of a step that some kind repeats along a line, or 1.
fn longest_line(army: &[Kind]) -> f64 {
    let steps = army.iter().flat_map(|kind| kind.reach.rides.iter().chain(&kind.reach.hops));
    steps.map(|step| step.x().abs().max(step.y().abs())).max().unwrap_or(1) as f64
}

/// Roughly how many flats there are up to relabelling, for so many pieces of each colour. Each piece conflicts with
/// so many `images` of each other. The growth was fitted to five and six queens, and six semiqueens.
pub(super) fn classes_of_flats(army: &[Kind], numbers: &[u64], images: f64) -> f64 {
    let lines =
        |Kind { reach, .. }: &Kind| (reach.rides.len() + reach.leaps.len() + reach.hops.len()) as f64 / 2.0;
    let all = Reach::of_all(army.iter().map(|kind| &kind.reach));
    let (one, all) =
        (army.iter().map(lines).fold(1.0, f64::max), (all.rides.len() + all.leaps.len()) as f64 / 2.0);
    let lines = images * one.max(all);
    let factorial = |number: u64| (1..=number).map(|factor| factor as f64).product::<f64>();
    let pieces: u64 = numbers.iter().sum();
    let colourings = factorial(pieces) / numbers.iter().copied().map(factorial).product::<f64>();
    colourings * lines * (0.75 * lines * lines).clamp(2.0, 3.0 * lines).powi(pieces as i32 - 2)
}

/// The weight of each sub-army as a cluster, as a series in n.
pub(super) struct Flats {
    armies: SubArmies,
    weights: Vec<Series>,
    /// How many connected flats there are, up to symmetry.
    classes: usize,
    _lease: Lease,
}

/// Whether the army and the rules suit the flats.
fn suits_army(problem: &Problem) -> bool {
    (problem.is_about_attacks_alone() && problem.rules.are_peace_alone())
        && problem.army.iter().map(|kind| kind.quota.most).fold(0, u64::saturating_add) <= MOST_PIECES
        && conflicts::has_relations(&problem.army)
}

/// The number of pieces, about how many classes of flats they have, and the steps to list those.
fn poset_cost(problem: &Problem, conflicts: &Conflicts) -> (i32, f64, f64) {
    let numbers: Vec<u64> = problem.army.iter().map(|kind| kind.quota.most).collect();
    let pieces = numbers.iter().sum::<u64>() as i32;
    let flats = classes_of_flats(&problem.army, &numbers, 1.0) / conflicts.symmetries.len() as f64;
    let pairs = f64::from(pieces * pieces) / 2.0;
    (pieces, flats, flats * STEPS_PER_CONFLICT_AND_PAIR * pairs * pairs * conflicts.relations.len() as f64)
}

/// Gives the Möbius sum of a sub-army's connected flats, as a series in n.
type MoebiusSum<'a, P> = &'a dyn Fn(&[u32], &[Flat<P>]) -> Result<Series, Failure>;

impl Flats {
    /// `start` gives all the positions of so many pieces. Returns
    /// `None` if the numbers outgrow the method. A shard or an estimate ends in [`Error::Partial`].
    fn weighed<P: Positions>(
        problem: &Problem,
        conflicts: &Conflicts,
        start: &dyn Fn(usize) -> P,
        weigh: MoebiusSum<P>,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some(armies) = SubArmies::of(problem, MOST_PIECES) else { return Ok(None) };
        let (mut weights, mut classes, mut lease) = (Vec::new(), 0, budget.lease(0)?);
        for army in &armies.all {
            let pieces = Pieces::free(army);
            let number = pieces.kinds.len();
            let weight = pieces.flats(start(number), conflicts, budget).and_then(|(mut flats, _lease)| {
                flats.retain(|flat| flat.is_connected);
                budget.remark(|| format!("{} connected flats for {number} pieces", flats.len()));
                classes += flats.len();
                weigh(army, &flats)
            });
            let Some(weight) = Failure::declined(weight)? else { return Ok(None) };
            lease.grow(weight.bytes())?;
            weights.push(weight);
        }
        budget.check_whole()?;
        Ok(Some(Self { armies, weights, classes, _lease: lease }))
    }

    /// The count's formula, which is 0 before n = `first`. `method` says how the flats were counted.
    fn proof(self, first: usize, method: &str, budget: &Budget) -> Result<Option<Proof>> {
        let Self { armies, weights, classes, _lease } = self;
        let each: Vec<_> = weights.iter().map(|weight| weight.poles.clone().unwrap_or_default()).collect();
        let Some(poles) = armies.poles(&each) else { return Ok(None) };
        let length =
            weights.iter().map(Series::regular_from).fold(first, usize::max).saturating_add(poles.degree());
        if length > LONGEST_RECURRENCE {
            return Ok(None);
        }
        let mut lease = budget.lease(length * weights.len() * TERM_BYTES)?;
        let first_terms =
            |weight: &Series| weight.first_terms(length, &|| budget.check()).map(Vec::into_iter);
        let (mut each, mut terms) =
            (weights.iter().map(first_terms).collect::<Result<Vec<_>>>()?, Dense::new());
        for n in 0..length {
            budget.check()?;
            let weights: Dense = each.iter_mut().filter_map(Iterator::next).collect();
            terms.push(if n < first {
                BigInt::ZERO
            } else {
                armies.counts_from_weights(&weights).total().into()
            });
            lease.grow(WORKING_COPIES * bytes(terms.last()))?;
        }
        let reason = format!(
            "inclusion and exclusion over {classes} pattern{} of attacks gives the count, and {method}",
            if classes == 1 { "" } else { "s" }
        );
        Ok(Some(Proof { series: Series::with_poles(&terms, poles, &|| budget.check())?, reason }))
    }

    pub fn polynomial(&self, n: u64, budget: &Budget) -> Result<Polynomial> {
        let weights = self.weights.iter().map(|weight| term(weight, n, budget));
        Ok(self.armies.counts_from_weights(&weights.collect::<Result<Vec<_>>>()?))
    }
}

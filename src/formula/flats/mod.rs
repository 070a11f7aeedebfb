//! Ehrhart theory of inside-out polytopes, for a fixed number of any pieces (Beck and
//! Zaslavsky, "Inside-out polytopes", 2006; Chaiken, Hanusa and Zaslavsky, "A q-queens problem. I. General
//! theory", 2014).
//!
//! The positions of q pieces are the lattice points of a box in 2q dimensions. A *flat* is the set of
//! positions in which some conflicts all hold. By Möbius inversion, the non-attacking positions number
//! Σ μ(F) · (the points of F in the box). Each flat's number of points is a quasi-polynomial in n. The
//! vertices of its polytope bound the period, and its first values, which are counted directly, then
//! determine it.
//!
//! We depart from the papers in three ways. Flats are affine lattices, so that leaps and mixed armies fit.
//! Only connected flats are summed, which gives the weights of `exponential.rs`. And flats that differ by a
//! relabelling or a symmetry of the board are counted once. The cost still grows faster than exponentially in
//! q.
//!
//! This file sums the flats to a formula. `rectangle`, `polygon` and `torus` count their points on each family of boards,
//! and `arrangement` counts on one board of any shape.

mod arrangement;
mod canonical;
mod conflicts;
mod denominators;
mod equations;
mod lattice;
mod moebius;
mod points;
pub(super) mod polygon;
pub(super) mod rectangle;
mod region;
mod relation;
pub(super) mod torus;
mod vertices;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

pub(crate) use arrangement::Arrangement;
pub(crate) use denominators::{Vertex, vertices};

use conflicts::Conflicts;
use lattice::{Lattice, Overflow};
use moebius::{Flat, Pieces, Positions};

use super::exponential::SubArmies;
use super::{Proof, WORKING_COPIES, term};
use crate::algebra::dense::{Dense, bytes, expansion, truncated_product};
use crate::algebra::{Poles, Polynomial, Series};
use crate::error::{Error, Result};
use crate::problem::{Kind, Problem, Reach};
use crate::run::{Budget, Lease};

const MOST_PIECES: u64 = 10;
/// The limit on a recurrence's order plus the number of terms before it holds.
const LONGEST_RECURRENCE: usize = 1 << 15;
/// The memory allowed for one term. A number of points for ten pieces has at most 500 bits.
const TERM_BYTES: usize = 128;
/// With fewer flats, threads cost more than they save. A rough hand-set value.
const FEWEST_FLATS_FOR_THREADS: usize = 50;

/// The steps to try one conflict on a flat, for each pair of pieces. A rough, hand-set value.
const STEPS_PER_CONFLICT_AND_PAIR: f64 = 150.0;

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

/// Gives the Möbius sum of some connected flats, as a series in n.
type MoebiusSum<'a, P> = &'a dyn Fn(&[Flat<P>]) -> Result<Series, Failure>;

impl Flats {
    /// `start` gives all the positions of so many pieces. Returns
    /// `None` if the numbers outgrow the method.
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
                weigh(&flats)
            });
            let Some(weight) = Failure::declined(weight)? else { return Ok(None) };
            lease.grow(weight.bytes())?;
            weights.push(weight);
        }
        Ok(Some(Self { armies, weights, classes, _lease: lease }))
    }

    /// The count's formula, which is 0 before n = `first`. `method` says how the flats were counted.
    fn proof(self, first: usize, method: &str, budget: &Budget) -> Result<Option<Proof>> {
        let Self { armies, weights, classes, _lease } = self;
        let poles = armies.poles(
            &weights.iter().map(|weight| weight.poles.clone().unwrap_or_default()).collect::<Vec<_>>(),
        );
        let length = weights.iter().map(Series::regular_from).fold(first, usize::max) + poles.degree();
        if length > LONGEST_RECURRENCE {
            return Ok(None);
        }
        let mut each: Vec<_> = weights.iter().map(Series::terms).collect();
        // Each expansion keeps as many terms as its order.
        let (mut terms, mut lease) = (Dense::new(), budget.lease(weights.iter().map(Series::bytes).sum())?);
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

/// The first `length` terms of the sequence that begins with `terms`, and then obeys the recurrence of
/// these poles.
fn extend_by_recurrence(terms: &[BigInt], poles: &Poles, length: usize) -> Dense {
    let denominator = poles.denominator();
    expansion(&truncated_product(&denominator, terms, terms.len()), &denominator).take(length).collect()
}

/// Gives the Ehrhart series of a flat: its poles, and its numbers of points for enough n to start their recurrence.
type Measure<'a> = &'a (dyn Fn(&Lattice, &Budget) -> Result<(Poles, Dense), Failure> + Sync);

/// The sum of these flats' numbers of points, each times its Möbius value. Flats with the same poles are
/// added up first, so that only their sum has to be extended to the common length.
fn moebius_sum(flats: &[Flat], measure: Measure, budget: &Budget) -> Result<Series, Failure> {
    budget.restart_progress();
    let shares = budget.team(
        if flats.len() < FEWEST_FLATS_FOR_THREADS { 1 } else { budget.threads() },
        flats.len(),
        |budget, queue| {
            let (mut sums, mut lease) = (FxHashMap::<(Poles, usize), Dense>::default(), budget.lease(0)?);
            for Flat { positions, value, .. } in queue.map(|flat| &flats[flat]) {
                budget.check()?;
                let Some((poles, terms)) = Failure::declined(measure(positions, budget))? else {
                    return Ok(None);
                };
                let key = (poles, terms.len());
                if !sums.contains_key(&key) {
                    lease.grow(terms.len() * TERM_BYTES)?;
                }
                let sum = sums.entry(key).or_insert_with(|| vec![BigInt::ZERO; terms.len()]);
                sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * value);
                budget.advance(1.0 / flats.len() as f64);
            }
            Ok(Some((sums, lease)))
        },
    )?;
    let (shares, _leases): (Vec<_>, Vec<_>) =
        shares.into_iter().collect::<Option<_>>().ok_or(Failure::TooLarge)?;
    let (mut all, mut from) = (Poles::default(), 0);
    for (poles, length) in shares.iter().flat_map(FxHashMap::keys) {
        all.widen(poles);
        from = from.max(length - poles.degree());
    }
    let length =
        Some(from + all.degree()).filter(|&length| length <= LONGEST_RECURRENCE).ok_or(Failure::TooLarge)?;
    let _lease = budget.lease(WORKING_COPIES * length * TERM_BYTES)?;
    let mut sum = vec![BigInt::ZERO; length];
    for ((poles, _), terms) in shares.iter().flatten() {
        budget.check()?;
        sum.iter_mut().zip(extend_by_recurrence(terms, poles, length)).for_each(|(sum, term)| *sum += term);
    }
    Ok(Series::with_poles(&sum, all, &|| budget.check())?)
}

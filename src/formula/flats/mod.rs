//! Ehrhart theory of inside-out polytopes, for a fixed number of any pieces on a rectangle (Beck and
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

mod canonical;
mod lattice;
mod moebius;
mod points;
mod vertices;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use lattice::{Lattice, Overflow};
use moebius::Conflicts;

use super::exponential::SubArmies;
use super::{BoxFamily, Length, Proof, WORKING_COPIES, term};
use crate::algebra::dense::{Dense, bytes, expansion, truncated_product};
use crate::algebra::{Poles, Polynomial, Series};
use crate::error::{Error, Result};
use crate::run::{Budget, Lease};

const MOST_PIECES: u64 = 10;
const LONGEST_MOVE: i64 = 1000;
/// The limit on a recurrence's order plus the number of terms before it holds.
const LONGEST_RECURRENCE: usize = 1 << 15;
/// The memory allowed for one term. A number of points for ten pieces has at most 500 bits.
const TERM_BYTES: usize = 128;
/// With fewer flats, threads cost more than they save. A rough hand-set value.
const FEWEST_FLATS_FOR_THREADS: usize = 50;

enum Failure {
    /// The numbers outgrow this method.
    TooLarge,
    /// The budget ran out, or the run was cancelled.
    Stopped(Error),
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

/// The weight of each sub-army as a cluster, as a series in n.
pub(super) struct Flats {
    armies: SubArmies,
    weights: Vec<Series>,
    /// How many connected flats there are, up to symmetry.
    classes: usize,
    _lease: Lease,
}

impl Flats {
    pub fn of(plain: &BoxFamily, budget: &Budget) -> Result<Option<Self>> {
        let army = &plain.problem.army;
        let mut steps = army
            .iter()
            .map(|kind| kind.piece.moves())
            .flat_map(|moves| moves.leaps.iter().chain(&moves.rides));
        let suits = plain.is_flat() && steps.all(|step| step.x.abs().max(step.y.abs()) <= LONGEST_MOVE);
        let conflicts = suits.then(|| Conflicts::of(army, plain.sides[0] == plain.sides[1])).flatten();
        let Some((armies, conflicts)) = SubArmies::of(&plain.problem, MOST_PIECES).zip(conflicts) else {
            return Ok(None);
        };
        let (mut weights, mut classes, mut lease) = (Vec::new(), 0, budget.lease(0)?);
        for army in &armies.all {
            let weight = conflicts.connected_flats(army, budget).and_then(|(flats, _lease)| {
                budget.remark(|| {
                    format!("{} connected flats for {} pieces", flats.len(), army.iter().sum::<u32>())
                });
                classes += flats.len();
                moebius_sum(&flats, &plain.sides, budget)
            });
            match weight {
                Ok(weight) => {
                    lease.grow(weight.bytes())?;
                    weights.push(weight);
                }
                Err(Failure::TooLarge) => return Ok(None),
                Err(Failure::Stopped(error)) => return Err(error),
            }
        }
        Ok(Some(Self { armies, weights, classes, _lease: lease }))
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

/// The Ehrhart series of a flat: its poles, and its numbers of points for enough n to start their recurrence.
fn ehrhart_terms(lattice: &Lattice, sides: &[Length], budget: &Budget) -> Result<(Poles, Dense), Failure> {
    if sides.iter().all(|side| side.slope == 0) {
        return Ok((Poles::of_polynomial(0), points::count(lattice, sides, 0, budget)?));
    }
    let is_dilated = lattice.origin.iter().all(|&at| at == 0) && sides.iter().all(|side| side.start == 0);
    let (poles, from) = vertices::recurrence(lattice, sides, is_dilated)?;
    let length = Some(from.saturating_add(poles.degree()))
        .filter(|&length| length <= LONGEST_RECURRENCE)
        .ok_or(Failure::TooLarge)?;
    let _lease = budget.lease(WORKING_COPIES * length * TERM_BYTES)?;
    if !is_dilated {
        return Ok((poles, points::count(lattice, sides, length, budget)?));
    }
    // By Ehrhart–Macdonald reciprocity the value at -n is that at n, up to sign, which halves the work.
    let half = points::count(lattice, sides, length / 2, budget)?;
    let mirrored = half[1..]
        .iter()
        .rev()
        .map(|term| if lattice.basis.len().is_multiple_of(2) { term.clone() } else { -term });
    let both: Dense = mirrored.chain(half.iter().cloned()).collect();
    let terms = extend_by_recurrence(&both, &poles, length / 2 + length).split_off(length / 2);
    Ok((poles, terms))
}

/// The sum of these flats' numbers of points, each times its Möbius value. Flats with the same poles are
/// added up first, so that only their sum has to be extended to the common length.
fn moebius_sum(flats: &[(Lattice, i128)], sides: &[Length], budget: &Budget) -> Result<Series, Failure> {
    budget.restart_progress();
    let shares = budget.team(
        if flats.len() < FEWEST_FLATS_FOR_THREADS { 1 } else { budget.threads() },
        flats.len(),
        |budget, queue| {
            let (mut sums, mut lease) = (FxHashMap::<(Poles, usize), Dense>::default(), budget.lease(0)?);
            for (lattice, value) in queue.map(|flat| &flats[flat]) {
                budget.check()?;
                let (poles, terms) = match ehrhart_terms(lattice, sides, budget) {
                    Ok(measured) => measured,
                    Err(Failure::TooLarge) => return Ok(None),
                    Err(Failure::Stopped(error)) => return Err(error),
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

pub(super) fn prove(plain: &BoxFamily, budget: &Budget) -> Result<Option<Proof>> {
    let Some(Flats { armies, weights, classes, _lease }) = Flats::of(plain, budget)? else { return Ok(None) };
    let poles = armies
        .poles(&weights.iter().map(|weight| weight.poles.clone().unwrap_or_default()).collect::<Vec<_>>());
    let length = weights.iter().map(Series::regular_from).fold(plain.first(), usize::max) + poles.degree();
    if length > LONGEST_RECURRENCE {
        return Ok(None);
    }
    let mut each: Vec<_> = weights.iter().map(Series::terms).collect();
    // Each expansion keeps as many terms as its order.
    let (mut terms, mut lease) = (Dense::new(), budget.lease(weights.iter().map(Series::bytes).sum())?);
    for n in 0..length {
        budget.check()?;
        let weights: Dense = each.iter_mut().filter_map(Iterator::next).collect();
        terms.push(if n < plain.first() {
            BigInt::ZERO
        } else {
            armies.counts_from_weights(&weights).total().into()
        });
        lease.grow(WORKING_COPIES * bytes(terms.last()))?;
    }
    let reason = format!(
        "a Möbius sum over {classes} class{} of connected flats, whose vertices bound the period of their lattice points",
        if classes == 1 { "" } else { "es" }
    );
    Ok(Some(Proof { series: Series::with_poles(&terms, poles, &|| budget.check())?, reason }))
}

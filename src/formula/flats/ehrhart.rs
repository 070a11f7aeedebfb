//! The Möbius sum of some flats' numbers of points, on a board whose edges move linearly with n.
//!
//! A flat's points are the integer points of a polytope. Over each range of n in which its vertices stay on the same facets,
//! Brion's formula gives their number as a quasi-polynomial. The last range has no end. The sum is kept modulo some primes,
//! and each flat is one unit of it, for threads, checkpoints and shards.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_bigint::{BigInt, BigUint};

use super::conflicts::Conflicts;
use super::lattice::Lattice;
use super::moebius::Flat;
use super::{Failure, Flats, LONGEST_RECURRENCE, TERM_BYTES, points};
use crate::algebra::{Brion, CompactSort, Linear, Montgomery, MovingSlab, Polynomial, QuasiPolynomial};
use crate::algebra::{Series, StableRandom, Vertices};
use crate::error::{Complaint, Error, Result};
use crate::formula::polygon::Band;
use crate::formula::{Length, WORKING_COPIES};
use crate::problem::Problem;
use crate::run::checkpoint::{Split, key};
use crate::run::{Budget, Lease, Share, Work};

/// With fewer flats, threads cost more than they save. A rough hand-set value.
const FEWEST_FLATS_FOR_THREADS: usize = 20;

/// The vertices at this n are taken as the last ones. Any later change would be past the longest recurrence.
pub(super) const LARGE_N: usize = 2 * LONGEST_RECURRENCE;
/// A flat with a vertex of a larger denominator has too long a period to count.
const LARGEST_DENOMINATOR: i64 = 1 << 14;
/// Up to about so many shapes are quicker to list than the vertices of the earlier ranges are. Hand-set.
const MOST_SHAPES: f64 = 1e5;

/// The steps to list and count one class of flats, over the fourth power of the number of pieces. Fitted to five, six and seven
/// queens.
const STEPS_PER_CLASS: f64 = 110.0;

/// The estimated steps for one class of flats on a rectangle. Each piece after the second raises them by the factor `growth`.
pub(super) fn steps_per_class(pieces: f64, growth: f64) -> f64 {
    STEPS_PER_CLASS * pieces.powi(4) * growth.powf(pieces - 2.0).max(1.0)
}

/// A family of boards, as the cells within some bands.
pub(super) struct Boards<'a> {
    pub bands: &'a [Band],
    /// For a rectangle, its numbers of columns and of rows.
    pub sides: Option<&'a [Length]>,
}

/// The multiples of a flat's basis vectors that put every piece within the bands.
pub(super) fn polytope(lattice: &Lattice, bands: &[Band]) -> Vec<MovingSlab> {
    let slab = |(piece, band): (usize, &Band)| {
        let value = |point: &Vec<i64>| {
            i128::from(band.form[0] * point[2 * piece] + band.form[1] * point[2 * piece + 1])
        };
        let end =
            |end: Length| Linear { slope: end.slope, start: i128::from(end.start) - value(&lattice.origin) };
        MovingSlab { form: lattice.basis.iter().map(value).collect(), ends: band.ends.map(end) }
    };
    let each = (0..lattice.origin.len() / 2).flat_map(|piece| bands.iter().map(move |band| (piece, band)));
    let mut slabs: Vec<MovingSlab> = each.map(slab).collect();
    slabs.compact_sort_by(Ord::cmp);
    // Slabs that differ only in their constants become their intersection.
    slabs.dedup_by(|next, kept| {
        let is_parallel =
            next.form == kept.form && next.ends.map(|end| end.slope) == kept.ends.map(|end| end.slope);
        if is_parallel {
            kept.ends = [kept.ends[0].max(next.ends[0]), kept.ends[1].min(next.ends[1])];
        }
        is_parallel
    });
    slabs
}

/// One thread's means to count flats.
struct Counter<'a> {
    boards: &'a Boards<'a>,
    brion: Brion,
    primes: usize,
    budget: &'a Budget,
    /// For the vertices of the largest flat so far, and for its cones.
    leases: [Lease; 2],
}

impl Counter<'_> {
    /// A polytope's number of points, and the first n of the range in which that holds. The range goes up to `last`, and has no
    /// end if that is [`LARGE_N`].
    fn count_in_range(
        &mut self,
        slabs: &[MovingSlab],
        last: usize,
    ) -> Result<(QuasiPolynomial, usize), Failure> {
        let (budget, [for_vertices, for_cones]) = (self.budget, &mut self.leases);
        let vertices =
            Vertices::at(last, slabs, &mut |bytes| budget.check().and_then(|()| for_vertices.cover(bytes)))?;
        let vertices = vertices.filter(|own| last < LARGE_N || is_countable(own)).ok_or(Failure::TooLarge)?;
        let reserve = &mut |bytes| budget.check().and_then(|()| for_cones.cover(bytes));
        Ok((self.brion.count(&vertices, self.primes, reserve)?.ok_or(Failure::TooLarge)?, vertices.settled))
    }

    /// A flat's number of points for every n.
    fn count(&mut self, lattice: &Lattice) -> Result<QuasiPolynomial, Failure> {
        let slabs = polytope(lattice, self.boards.bands);
        let (mut count, mut settled) = self.count_in_range(&slabs, LARGE_N)?;
        // A shape is a point up to translation, so it has two dimensions fewer.
        let shapes = |side: &Length| (side.at(settled) as f64).powi(lattice.basis.len() as i32 - 2);
        if let Some(sides) = self
            .boards
            .sides
            .filter(|sides| settled > 0 && sides.iter().all(|side| shapes(side) <= MOST_SHAPES))
        {
            count.begin_with(&points::count(lattice, sides, settled - 1, self.budget)?);
            return Ok(count);
        }
        while settled > 0 {
            self.budget.check()?;
            let (earlier, first) = self.count_in_range(&slabs, settled - 1)?;
            count.agree_with(&earlier, first..settled);
            settled = first;
        }
        Ok(count)
    }
}

/// Whether the vertices at [`LARGE_N`] are the last ones, and may give a recurrence that is short enough.
fn is_countable(vertices: &Vertices) -> bool {
    let has_short_periods = vertices.largest_determinant() <= LARGEST_DENOMINATOR
        || vertices.velocities().all(|(denominator, _)| denominator <= LARGEST_DENOMINATOR.into());
    vertices.is_final && vertices.settled <= LONGEST_RECURRENCE && has_short_periods
}

impl Boards<'_> {
    /// The weights of a problem's sub-armies. Returns `None` if the numbers outgrow the method.
    pub fn flats(&self, problem: &Problem, conflicts: &Conflicts, budget: &Budget) -> Result<Option<Flats>> {
        let edges = |band: &Band| (band.form, band.ends.map(|end| [end.slope, end.start]));
        let bands: Vec<_> = self.bands.iter().map(edges).collect();
        let weigh = |army: &[u32], flats: &[Flat]| {
            self.moebius_sum(flats, &|| key(&[&bands, conflicts, &army]), budget)
        };
        Flats::weighed(problem, conflicts, &Lattice::in_the_plane, &weigh, budget)
    }

    /// How many primes it takes for their product to exceed twice the sum, at every n up to the longest recurrence. A flat has
    /// at most a band's width of points for each of its dimensions.
    fn primes(&self, flats: &[Flat]) -> usize {
        let widths =
            self.bands.iter().map(|band| band.width().at(0).max(band.width().at(LONGEST_RECURRENCE)));
        let widest = BigUint::from(widths.fold(1, i64::max).unsigned_abs());
        let bound = |flat: &Flat| widest.pow(flat.positions.basis.len() as u32) * flat.value.unsigned_abs();
        Montgomery::needed_for(flats.iter().map(bound).sum::<BigUint>().bits() + 1)
    }

    /// The sum of these flats' numbers of points, each times its Möbius value. In a shard or an estimate it is left as 0.
    fn moebius_sum(
        &self,
        flats: &[Flat],
        key: &dyn Fn() -> String,
        budget: &Budget,
    ) -> Result<Series, Failure> {
        // The flats come by falling dimension. In a random order they give even progress.
        let mut units: Vec<&Flat> = flats.iter().collect();
        StableRandom::new().shuffle(&mut units);
        let (primes, is_too_large) = (self.primes(flats), AtomicBool::new(false));
        let marks =
            units.iter().flat_map(|flat| [flat.fingerprint, flat.value as u64]).chain([primes as u64]);
        let threads = if flats.len() < FEWEST_FLATS_FOR_THREADS { 1 } else { budget.threads() };
        budget.restart_progress();
        let packed = budget.sum(
            Work { units: units.len(), threads, weight: 1.0 },
            || (key(), Split::new("ehrhart", units.len(), marks)),
            &|taken, budget, share| {
                let part = self.sum_of_some(&mut taken.map(|unit| units[unit]), primes, budget, share);
                // This stops the other threads too.
                Failure::declined(part)?.ok_or_else(|| {
                    is_too_large.store(true, Relaxed);
                    Error::Interrupted
                })
            },
        );
        if is_too_large.into_inner() {
            return Err(Failure::TooLarge);
        }
        let packed = if budget.check_whole().is_ok() { packed? } else { packed.map(|_| Polynomial::ZERO)? };
        let sum = QuasiPolynomial::unpacked(&Brion::default().fields(primes), &packed).ok_or_else(|| {
            Error::from(Complaint::new("the checkpoint has a sum that this program cannot read"))
        })?;
        let length = Some(sum.determining_terms())
            .filter(|&length| length <= LONGEST_RECURRENCE)
            .ok_or(Failure::TooLarge)?;
        let _lease = budget.lease(WORKING_COPIES * (length * TERM_BYTES + sum.bytes()))?;
        let terms =
            (0..length).map(|n| budget.check().map(|()| sum.term(n))).collect::<Result<Vec<BigInt>>>()?;
        Ok(Series::with_poles(&terms, sum.poles(), &|| budget.check())?)
    }

    /// One thread's part of the sum.
    fn sum_of_some(
        &self,
        flats: &mut dyn Iterator<Item = &Flat>,
        primes: usize,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial, Failure> {
        let leases = [budget.lease(0)?, budget.lease(0)?];
        let mut counter = Counter { boards: self, brion: Brion::default(), primes, budget, leases };
        let fields = counter.brion.fields(primes);
        let (mut sum, mut lease, mut bytes) = (QuasiPolynomial::zero(&fields), budget.lease(0)?, 0);
        for flat in flats {
            budget.check()?;
            sum.add_times(flat.value, &counter.count(&flat.positions)?);
            if sum.bytes() > bytes {
                bytes = sum.bytes();
                (sum.determining_terms() <= LONGEST_RECURRENCE).then_some(()).ok_or(Failure::TooLarge)?;
                lease.cover(WORKING_COPIES * bytes)?;
            }
            share
                .add_finished(|| Ok(std::mem::replace(&mut sum, QuasiPolynomial::zero(&fields)).packed()))?;
        }
        Ok(sum.packed())
    }
}

//! Bounds the poles of a flat's Ehrhart series by the vertices of its parametric polytope (Clauss and
//! Loechner, "Parametric analysis of polyhedral iteration spaces", 1998).
//!
//! The flat's points on the board are the lattice points of a polytope whose facets move linearly with n.
//! Once its set of vertices no longer changes, their number is a quasi-polynomial. Each pole is then a root
//! of unity whose order divides the denominator of some vertex's velocity. Vertices are enumerated by brute
//! force: every basis of slabs, with each of them at its lower or its upper end.

use std::collections::BTreeMap;

use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::Failure;
use super::lattice::Lattice;
use crate::algebra::{CompactSort, Poles, Slab, invert, subsets};
use crate::formula::polygon::Band;

/// A flat with a vertex of a larger denominator has too long a period to count.
const LARGEST_ORDER: i128 = 1 << 14;
/// Minors up to this size are below 2^40, which keeps all the arithmetic here within 128 bits.
const LARGEST_MINOR: f64 = 1e12;

/// A slab whose ends move with n.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MovingSlab {
    form: Vec<i128>,
    /// The lower and the upper end, each as a slope in n and a constant.
    ends: [[i128; 2]; 2],
}

/// The multiples of a flat's basis vectors that put every piece on the board.
pub(super) struct Polytope {
    slabs: Vec<MovingSlab>,
    rank: usize,
}

/// How the vertices of a polytope move for large n.
pub(super) struct Vertices {
    /// The distinct velocities, each as its denominator and its numerators, in lowest terms.
    pub velocities: FxHashSet<(i128, Vec<i128>)>,
    /// From this n on, the vertices lie on the same facets.
    pub settled: usize,
    rank: usize,
}

impl Polytope {
    pub fn of(lattice: &Lattice, bands: &[Band]) -> Self {
        let slab = |(piece, band): (usize, &Band)| {
            let value = |point: &Vec<i64>| {
                i128::from(band.form[0] * point[2 * piece] + band.form[1] * point[2 * piece + 1])
            };
            let ends =
                band.ends.map(|end| [end.slope.into(), i128::from(end.start) - value(&lattice.origin)]);
            MovingSlab { form: lattice.basis.iter().map(value).collect(), ends }
        };
        let each =
            (0..lattice.origin.len() / 2).flat_map(|piece| bands.iter().map(move |band| (piece, band)));
        let mut slabs: Vec<MovingSlab> = each.map(slab).collect();
        slabs.compact_sort_by(Ord::cmp);
        // Slabs that differ only in their constants become their intersection.
        slabs.dedup_by(|next, kept| {
            let is_parallel =
                next.form == kept.form && next.ends.map(|end| end[0]) == kept.ends.map(|end| end[0]);
            if is_parallel {
                (kept.ends[0], kept.ends[1]) =
                    (kept.ends[0].max(next.ends[0]), kept.ends[1].min(next.ends[1]));
            }
            is_parallel
        });
        Self { slabs, rank: lattice.basis.len() }
    }

    pub fn facets(&self) -> usize {
        2 * self.slabs.len()
    }

    pub fn at(&self, n: usize) -> Vec<Slab> {
        let slab = |MovingSlab { form, ends }: &MovingSlab| {
            let [least, most] = ends.map(|[slope, start]| slope * n as i128 + start);
            Slab { form: form.clone(), least, most }
        };
        self.slabs.iter().map(slab).collect()
    }
}

impl Vertices {
    /// With `is_dilated`, the ends' constants are taken as 0. That is quicker, and gives the same velocities if the
    /// polytope is n times one half-open polytope.
    pub fn of(Polytope { slabs, rank }: &Polytope, is_dilated: bool) -> Result<Self, Failure> {
        let rank = *rank;
        // By Hadamard's inequality, no minor exceeds the product of the longest forms' norms.
        let norm =
            |slab: &MovingSlab| slab.form.iter().map(|&entry| (entry * entry) as f64).sum::<f64>().sqrt();
        let mut norms: Vec<f64> = slabs.iter().map(norm).collect();
        norms.compact_sort_by(|a, b| b.total_cmp(a));
        if norms[..rank].iter().product::<f64>() > LARGEST_MINOR {
            return Err(Failure::TooLarge);
        }
        let ends =
            |slab: usize| slabs[slab].ends.map(|[slope, start]| [slope, if is_dilated { 0 } else { start }]);
        let mut widths = (0..slabs.len()).map(ends).map(|[low, high]| [high[0] - low[0], high[1] - low[1]]);
        let Some(open) = widths.try_fold([i128::from(is_dilated), i128::MAX], narrowed) else {
            return Ok(Self { velocities: FxHashSet::default(), settled: 0, rank });
        };
        let (mut velocities, mut settled) = (FxHashSet::default(), 0);
        for chosen in subsets(slabs.len(), rank) {
            let Some((determinant, adjugate)) = invert(chosen.iter().map(|&slab| &slabs[slab].form[..]))
            else {
                continue;
            };
            let through = |slab: usize| {
                let weight = |i: usize| {
                    slabs[slab].form.iter().zip(&adjugate).map(|(entry, line)| entry * line[i]).sum()
                };
                (0..rank).map(weight).collect()
            };
            let others = (0..slabs.len()).filter(|slab| !chosen.contains(slab));
            let others: Vec<(Vec<i128>, _)> = others.map(|slab| (through(slab), ends(slab))).collect();
            let tight: Vec<_> = chosen.iter().map(|&slab| ends(slab)).collect();
            for uppers in 0..1usize << rank {
                let value = |line: &[i128], part: usize| {
                    (0..rank).map(|i| line[i] * tight[i][uppers >> i & 1][part]).sum::<i128>()
                };
                let mut margins = others.iter().flat_map(|(line, [low, high])| {
                    let at = [value(line, 0), value(line, 1)];
                    [
                        [0, 1].map(|part| at[part] - determinant * low[part]),
                        [0, 1].map(|part| determinant * high[part] - at[part]),
                    ]
                });
                let Some([first, last]) = margins.try_fold(open, narrowed) else { continue };
                settled = settled.max(if last == i128::MAX { first } else { last } + 1);
                if last == i128::MAX {
                    let velocity: Vec<i128> = adjugate.iter().map(|line| value(line, 0)).collect();
                    let common = velocity.iter().fold(determinant, |common, entry| common.gcd(entry));
                    velocities.insert((
                        determinant / common,
                        velocity.iter().map(|entry| entry / common).collect(),
                    ));
                }
            }
        }
        Ok(Self { velocities, settled: settled.try_into().map_err(|_| Failure::TooLarge)?, rank })
    }

    /// A root of unity enters the coefficient of n^j only through a face of dimension j or more of the velocities'
    /// polytope, all of whose vertices have denominators that its order divides (McMullen, "Lattice invariant
    /// valuations on rational polytopes", 1978). So its multiplicity is at most the number of those vertices.
    pub fn poles(&self) -> Result<Poles, Failure> {
        let mut poles = BTreeMap::<usize, usize>::new();
        for &(denominator, _) in &self.velocities {
            (denominator <= LARGEST_ORDER).then_some(()).ok_or(Failure::TooLarge)?;
            for order in (1..=denominator).filter(|order| denominator % order == 0) {
                let multiplicity = poles.entry(order as usize).or_default();
                *multiplicity = (*multiplicity + 1).min(self.rank + 1);
            }
        }
        Ok(Poles(poles))
    }
}

/// The part of a range of n in which slope·n + start is not negative, rounded outward, or `None` if it is
/// empty.
fn narrowed([first, last]: [i128; 2], [slope, start]: [i128; 2]) -> Option<[i128; 2]> {
    let range = match slope.signum() {
        0 => (start >= 0).then_some([first, last])?,
        _ if start == 0 => [first, if slope > 0 { last } else { 0 }],
        1 => [first.max(Integer::div_floor(&-start, &slope)), last],
        _ => [first, last.min(Integer::div_ceil(&start, &-slope))],
    };
    (range[0] <= range[1]).then_some(range)
}

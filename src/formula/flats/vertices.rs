//! Bounds the poles of a flat's Ehrhart series by the vertices of its parametric polytope (Clauss and
//! Loechner, "Parametric analysis of polyhedral iteration spaces", 1998).
//!
//! The flat's points on the board are the lattice points of a polytope whose facets move linearly with n.
//! Once its set of vertices no longer changes, their number is a quasi-polynomial. Each pole is then a root
//! of unity whose order divides the denominator of some vertex's velocity. Vertices are enumerated by brute
//! force: every basis of coordinates, with each of them at its lower or its upper bound.

use std::collections::BTreeMap;

use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::Failure;
use super::lattice::Lattice;
use crate::algebra::{CompactSort, Poles, invert, subsets};
use crate::formula::Length;

/// A flat with a vertex of a larger denominator has too long a period to count.
const LARGEST_ORDER: i128 = 1 << 14;
/// Minors up to this size are below 2^40, which keeps all the arithmetic here within 128 bits.
const LARGEST_MINOR: f64 = 1e12;

/// One coordinate of a piece, as an affine function of the multiples of the basis vectors. It must lie
/// within the board's side along `axis`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    entries: Vec<i128>,
    origin: i128,
    axis: usize,
}

/// The poles, and an n from which their recurrence holds.
///
/// If `is_dilated`, the polytope is n times one half-open polytope. Then each pole of a simplex in a
/// triangulation comes from a vertex of its own, so an order's multiplicity is at most the number of vertices
/// whose denominator it divides.
pub(super) fn recurrence(
    lattice: &Lattice,
    sides: &[Length],
    is_dilated: bool,
) -> Result<(Poles, usize), Failure> {
    let row = |(coordinate, &origin): (usize, &i64)| Row {
        entries: lattice.basis.iter().map(|vector| vector[coordinate].into()).collect(),
        origin: origin.into(),
        axis: coordinate % 2,
    };
    let mut rows: Vec<Row> = lattice.origin.iter().enumerate().map(row).collect();
    rows.compact_sort_by(Ord::cmp);
    rows.dedup();
    let rank = lattice.basis.len();
    // By Hadamard's inequality, no minor exceeds the product of the longest rows' norms.
    let mut norms: Vec<f64> = rows
        .iter()
        .map(|row| row.entries.iter().map(|&entry| (entry * entry) as f64).sum::<f64>().sqrt())
        .collect();
    norms.compact_sort_by(|a, b| b.total_cmp(a));
    if norms[..rank].iter().product::<f64>() > LARGEST_MINOR {
        return Err(Failure::TooLarge);
    }
    // The lower and the upper bound on a row's linear part, each as a slope in n and a constant.
    let ends = |row: &Row| {
        let Length { slope, start } = sides[row.axis];
        [[0, -row.origin], [slope.into(), if is_dilated { 0 } else { i128::from(start) - 1 - row.origin }]]
    };
    let has_cells = sides.iter().map(|side| side.reaches(1)).max().unwrap_or(0);
    let (mut vertices, mut from) = (FxHashSet::default(), has_cells as i128);
    for chosen in subsets(rows.len(), rank) {
        let Some((determinant, adjugate)) = invert(chosen.iter().map(|&row| &rows[row].entries[..])) else {
            continue;
        };
        let through = |row: &Row| {
            (0..rank)
                .map(|i| row.entries.iter().zip(&adjugate).map(|(entry, line)| entry * line[i]).sum())
                .collect()
        };
        let others = (0..rows.len()).filter(|row| !chosen.contains(row));
        let others: Vec<(Vec<i128>, _)> = others.map(|row| (through(&rows[row]), ends(&rows[row]))).collect();
        let tight: Vec<_> = chosen.iter().map(|&row| ends(&rows[row])).collect();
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
            let Some([first, last]) = margins.try_fold([i128::from(is_dilated), i128::MAX], narrowed) else {
                continue;
            };
            from = from.max(if last == i128::MAX { first } else { last } + 1);
            if last == i128::MAX {
                let velocity: Vec<i128> = adjugate.iter().map(|line| value(line, 0)).collect();
                let common = velocity.iter().fold(determinant, |common, entry| common.gcd(entry));
                vertices.insert((
                    determinant / common,
                    velocity.iter().map(|entry| entry / common).collect::<Vec<_>>(),
                ));
            }
        }
    }
    let mut poles = BTreeMap::<usize, usize>::new();
    for &(denominator, _) in &vertices {
        (denominator <= LARGEST_ORDER).then_some(()).ok_or(Failure::TooLarge)?;
        for order in (1..=denominator).filter(|order| denominator % order == 0) {
            let multiplicity = poles.entry(order as usize).or_default();
            *multiplicity = if is_dilated { (*multiplicity + 1).min(rank + 1) } else { rank + 1 };
        }
    }
    Ok((Poles(poles), if is_dilated { 0 } else { from.try_into().map_err(|_| Failure::TooLarge)? }))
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

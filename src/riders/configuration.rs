//! Configurations: riders at integer positions in the plane, their recordings, and the spaces between their
//! lines. Also the rounding of a real solution to small integers.

use std::collections::BTreeSet;

use super::general_position::{avoids_crossings, is_general, perturbed};
use super::lines::offset;
use super::recording::{pair_index, pairs};
use super::{Lines, Recording, Rider, Slopes};
use crate::algebra::CompactSort;
use crate::error::{Complaint, Result};
use crate::problem::Vector;
use crate::run::Budget;

/// What a space takes in the set of spaces, beside its entries. A rough allowance.
const SPACE_OVERHEAD_BYTES: usize = 100;
/// Rounding tries grids that each have one part in so many more points a side than the one before.
const GRID_GROWTH_DIVISOR: i64 = 16;
/// On each grid, rounding tries these offsets in x and y. They are arbitrary, but for the first.
const GRID_PHASES: [[f64; 2]; 3] = [[0.5, 0.5], [0.2, 0.8], [0.8, 0.2]];

/// Labelled riders at whole positions in the plane, none attacking another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Configuration {
    pub(crate) lines: Lines,
    pub(crate) points: Vec<Vector>,
}

impl Configuration {
    /// The most riders. Coordinates are at most [`Self::FARTHEST`] in size.
    pub const MOST_RIDERS: usize = 100;
    /// The largest coordinate.
    pub const FARTHEST: i64 = 1_000_000_000;
    /// The most riders whose relabellings are listed.
    pub const MOST_RELABELLED: usize = 8;

    pub(crate) fn new(lines: Lines, points: &[[i64; 2]]) -> Result<Self> {
        if points.len() > Self::MOST_RIDERS
            || points.iter().flatten().any(|at| at.unsigned_abs() > Self::FARTHEST as u64)
        {
            let cause = format!(
                "a configuration has at most {} riders, with coordinates up to {}",
                Self::MOST_RIDERS,
                Self::FARTHEST
            );
            return Err(Complaint::new(cause).past_limit());
        }
        let points: Vec<Vector> = points.iter().map(|&[x, y]| Vector { x, y }).collect();
        for (later, earlier) in pairs(points.len()) {
            if let Err(Vector { x, y }) = lines.region_between(points[earlier], points[later]) {
                let [a, b] = [earlier, later]
                    .map(|rider| format!("{} at ({},{})", rider + 1, points[rider].x, points[rider].y));
                let how = if points[earlier] == points[later] {
                    "stand on one point".into()
                } else {
                    format!("attack each other along ({x},{y})")
                };
                return Err(Complaint::new(format!("riders {a} and {b} {how}"))
                    .mend("move one of them")
                    .into());
            }
        }
        Ok(Self { lines, points })
    }

    /// The piece, with the slopes that it has here.
    pub fn rider(&self) -> Rider {
        Rider(Slopes::Exact(self.lines.clone()))
    }

    /// Each rider's x and y.
    pub fn positions(&self) -> Vec<[i64; 2]> {
        self.points.iter().map(|point| [point.x, point.y]).collect()
    }

    /// The recording, with the riders in their order.
    pub fn recording(&self) -> Recording {
        self.relabelled(&self.order())
    }

    /// The recording that all relabellings share: with the riders numbered across the first line,
    /// from the left. It is the only one that names no region past the number of lines.
    pub fn canonical(&self) -> Recording {
        let mut order = self.order();
        order.compact_sort_by_key(|&rider| offset(self.lines.0[0], self.points[rider]));
        self.relabelled(&order)
    }

    /// Each permutation of the riders, numbered from 0, with its recording. `None` for more than
    /// [`Self::MOST_RELABELLED`] riders.
    pub fn relabellings(&self) -> Option<Vec<(Vec<usize>, Recording)>> {
        let riders = Some(self.points.len()).filter(|&riders| riders <= Self::MOST_RELABELLED)?;
        let longer = |order: Vec<usize>| {
            (0..riders)
                .filter(|rider| !order.contains(rider))
                .map(|rider| [&order[..], &[rider]].concat())
                .collect::<Vec<_>>()
        };
        let orders =
            (0..riders).fold(vec![Vec::new()], |orders, _| orders.into_iter().flat_map(longer).collect());
        Some(orders.into_iter().map(|order| (order.clone(), self.relabelled(&order))).collect())
    }

    fn order(&self) -> Vec<usize> {
        (0..self.points.len()).collect()
    }

    fn relabelled(&self, order: &[usize]) -> Recording {
        let region = |(later, earlier): (usize, usize)| {
            self.lines.region_between(self.points[order[earlier]], self.points[order[later]])
        };
        Recording(pairs(order.len()).map(|pair| region(pair).expect("no rider attacks another")).collect())
    }

    /// Whether no three of the riders' lines meet, except at a rider. Only then are there as many spaces as
    /// [`spaces`](crate::types::spaces) gives.
    ///
    /// ```
    /// use bezzel::{Options, types};
    ///
    /// let (rider, options) = ("semiqueen".parse()?, Options::default());
    /// assert!(!types::record(&rider, &[[0, 0], [1, 2], [-1, 1]], &options)?.is_in_general_position());
    /// assert!(types::realise(&rider, &"1,6,5".parse()?, &options)?.unwrap().is_in_general_position());
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    pub fn is_in_general_position(&self) -> bool {
        is_general(&self.lines, &self.points)
    }

    /// For each space that the riders' lines cut out, the recording with a further rider in it.
    ///
    /// # Errors
    /// The budget is spent.
    pub fn spaces(&self, budget: &Budget) -> Result<Vec<Recording>> {
        let (steps, own) = (&self.lines.0, self.recording().0);
        let (mut spaces, mut lease) = (BTreeSet::new(), budget.lease(0)?);
        // Every space touches a rider or a crossing of two lines, so it is enough to step off each such
        // corner into each of the 2r regions. A line through the corner then lies on the side that the
        // region dictates, and any other line on the same side as from the corner itself.
        let mut around = |side_at_corner: &dyn Fn(Vector, Vector) -> i128| {
            for region in 1..=2 * steps.len() as u16 {
                let seen_from =
                    |&point: &Vector| {
                        let sides = steps.iter().map(|&step| side_at_corner(step, point)).enumerate();
                        self.lines.region(sides.map(|(line, side)| {
                            side > 0 || side == 0 && self.lines.is_clockwise(region, line)
                        }))
                    };
                if spaces.insert(self.points.iter().map(seen_from).collect::<Vec<u16>>()) {
                    lease.grow(SPACE_OVERHEAD_BYTES + 8 * (own.len() + self.points.len()))?;
                }
            }
            budget.check()
        };
        for &rider in &self.points {
            around(&|step, point| offset(step, rider) - offset(step, point))?;
        }
        for (second, first) in pairs(steps.len()).map(|(second, first)| (steps[second], steps[first])) {
            for (&a, &b) in self
                .points
                .iter()
                .flat_map(|a| self.points.iter().filter(move |&b| b != a).map(move |b| (a, b)))
            {
                // The corner of a's first line and b's second, by Cramer's rule. `second` lies
                // clockwise of `first`, so the denominator is positive.
                around(&|step, point| {
                    offset(first, a) * offset(step, second) + offset(second, b) * offset(first, step)
                        - offset(step, point) * offset(first, second)
                })?;
            }
        }
        Ok(spaces.into_iter().map(|further| Recording([&own[..], &further].concat())).collect())
    }

    /// Small integer positions with this recording, from real positions that have it. Ever finer grids are
    /// tried until rounding keeps the recording, which is checked exactly. The result is in general position,
    /// unless the limit on coordinates leaves no room for that.
    pub(super) fn rounded(
        lines: &Lines,
        real: &[[f64; 2]],
        recording: &Recording,
        budget: &Budget,
    ) -> Result<Self> {
        let low = [0, 1].map(|axis| real.iter().map(|point| point[axis]).fold(f64::INFINITY, f64::min));
        let span = real.iter().flat_map(|point| [point[0] - low[0], point[1] - low[1]]).fold(1.0, f64::max);
        let fits = |points: &[Vector]| {
            pairs(points.len()).zip(&recording.0).all(|((later, earlier), &region)| {
                lines.region_between(points[earlier], points[later]) == Ok(region)
            })
        };
        // Where one rider has moved from positions that fit, only its own pairs need the test.
        let still_fits = |points: &[Vector], moved: usize| {
            (0..points.len()).filter(|&other| other != moved).all(|other| {
                let (later, earlier) = (moved.max(other), moved.min(other));
                lines.region_between(points[earlier], points[later])
                    == Ok(recording.0[pair_index(later, earlier)])
            })
        };
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / GRID_GROWTH_DIVISOR))
            .take_while(|&size| size < Self::FARTHEST);
        let scaled = |(size, phase): (i64, [f64; 2])| -> Vec<Vector> {
            let at = |point: &[f64; 2], axis: usize| {
                ((point[axis] - low[axis]) / span * size as f64 + phase[axis]) as i64
            };
            real.iter().map(|point| Vector { x: at(point, 0), y: at(point, 1) }).collect()
        };
        let tries = sizes.flat_map(|size| GRID_PHASES.map(|phase| (size, phase)));
        let mut points = tries.map(scaled).find(|points| fits(points)).ok_or_else(|| {
            Complaint::new(format!(
                "the recording can be drawn, but no drawing was found within the limit of {}",
                Self::FARTHEST
            ))
            .past_limit()
        })?;
        compact(&mut points, &still_fits);
        if !is_general(lines, &points)
            && let Some(general) = perturbed(lines, &points, &still_fits, budget)?
        {
            points = general;
            // Once the budget is spent no rider moves, so the search ends soon.
            compact(&mut points, &|points, moved| {
                still_fits(points, moved) && budget.check().is_ok() && avoids_crossings(lines, points, moved)
            });
            budget.check()?;
        }
        Ok(Self { lines: lines.clone(), points })
    }
}

/// Whether some positions are still good, now that this rider has moved.
pub(super) type Test<'a> = dyn Fn(&[Vector], usize) -> bool + 'a;

/// A pattern search that makes a drawing smaller. It moves one rider at a time toward the others, as long
/// as `fits` holds of the positions and that rider, and halves the stride when no move helps. Last, it shifts the least coordinates to 0.
fn compact(points: &mut [Vector], fits: &Test) {
    const ROUNDS: usize = 64;
    let corner = |points: &[Vector]| {
        points.iter().fold([i64::MAX; 2], |[x, y], point| [x.min(point.x), y.min(point.y)])
    };
    let spread = |points: &[Vector], rider: usize| -> i128 {
        points
            .iter()
            .flat_map(|other| [other.x - points[rider].x, other.y - points[rider].y])
            .map(|gap| i128::from(gap).pow(2))
            .sum()
    };
    let mut stride = points.iter().map(|point| point.x.max(point.y) / 4).max().unwrap_or(0).max(1);
    for _ in 0..ROUNDS {
        let mut has_moved = false;
        // The 25 ways are the moves of -2 to 2 strides on each axis.
        for (rider, way) in (0..points.len()).flat_map(|rider| (0..25).map(move |way| (rider, way))) {
            let (from, before) = (points[rider], spread(points, rider));
            points[rider] = Vector { x: from.x + (way % 5 - 2) * stride, y: from.y + (way / 5 - 2) * stride };
            let stays_near =
                [points[rider].x, points[rider].y].iter().all(|at| (0..Configuration::FARTHEST).contains(at));
            if stays_near && spread(points, rider) < before && fits(points, rider) {
                has_moved = true;
            } else {
                points[rider] = from;
            }
        }
        if !has_moved && stride == 1 {
            break;
        }
        stride = if has_moved { stride } else { stride / 2 };
    }
    let [x, y] = corner(points);
    points.iter_mut().for_each(|point| *point = Vector { x: point.x - x, y: point.y - y });
}

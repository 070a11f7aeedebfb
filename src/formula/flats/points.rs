//! Counts the lattice points of a connected flat on the board, for all n up to a bound at once.
//!
//! With the first piece fixed at the origin, nested loops over the basis visit each shape of the cluster
//! once. A shape has (columns - width)·(rows - height) translates on the board. That is linear in 1, the
//! width, the height and their product, so four running sums give the count for every n. The cost is the
//! number of shapes on the largest board, so this serves only small boards, before a flat's last formula holds.

use num_bigint::BigInt;
use num_integer::Integer;

use super::lattice::Lattice;
use crate::error::Result;
use crate::formula::Length;
use crate::run::{Budget, Poller};

/// The cost of one shape, in the steps by which the time limit is polled. A rough hand-set value.
const STEPS_PER_SHAPE: usize = 4;

/// The least and the greatest coordinate so far, on each axis.
type BoundingBox = [[i64; 2]; 2];

/// The number of points for each n from 0 to `last`. The lattice must be in echelon form, so that its
/// first two vectors move the whole cluster.
pub(super) fn count(
    lattice: &Lattice,
    sides: &[Length],
    last: usize,
    budget: &Budget,
) -> Result<Vec<BigInt>> {
    let basis = &lattice.basis[2..];
    let mut settled = vec![Vec::new(); basis.len() + 1];
    for coordinate in 0..lattice.origin.len() {
        settled[basis.iter().rposition(|vector| vector[coordinate] != 0).map_or(0, |level| level + 1)]
            .push(coordinate);
    }
    let spans = [0, 1].map(|axis| sides[axis].at(last) - 1);
    let widths = [0, 1].map(|axis| if sides[axis].slope > 0 { spans[axis].max(-1) + 1 } else { 0 });
    let mut lease = budget.lease((widths[0] + widths[1]) as usize * size_of::<usize>())?;
    let firsts = [0, 1].map(|axis| (0..widths[axis]).map(|width| sides[axis].reaches(width + 1)).collect());
    let mut search = ShapeSearch {
        basis,
        settled,
        spans,
        firsts,
        sums: lease.table(last + 1, [0; 4])?,
        point: lattice.origin.clone(),
        poller: Poller::new(budget),
    };
    if let Some(bounds) = search.widened([[0; 2]; 2], 0) {
        search.descend(0, bounds)?;
    }
    let mut sums = [0; 4];
    let at = |(n, more): (usize, &[i128; 4])| {
        sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        let ([shapes, widths, heights, areas], [columns, rows]) =
            (sums.map(BigInt::from), [0, 1].map(|axis| sides[axis].at(n)));
        (shapes * columns - widths) * rows - heights * columns + areas
    };
    Ok(search.sums.iter().enumerate().map(at).collect())
}

/// The depth-first enumeration of shapes. Each level chooses the multiple of one basis vector.
struct ShapeSearch<'a> {
    basis: &'a [Vec<i64>],
    /// Entry 0 lists the coordinates that no basis vector moves. Entry i + 1 lists those that vector i is
    /// the last to move, and which are final once its multiple is chosen.
    settled: Vec<Vec<usize>>,
    /// The greatest width and height that fit the largest board.
    spans: [i64; 2],
    /// For each axis whose side grows, the first n at which each extent fits.
    firsts: [Vec<usize>; 2],
    /// For each n, over the shapes that first fit there: their number, and the sums of their widths, heights
    /// and areas. One shape adds at most 2^60, so no run lasts long enough to overflow these.
    sums: Vec<[i128; 4]>,
    point: Vec<i64>,
    poller: Poller<'a>,
}

impl ShapeSearch<'_> {
    /// The bounding box widened by the coordinates that are final at this level, if it still fits the board.
    #[inline(always)]
    fn widened(&self, mut bounds: BoundingBox, level: usize) -> Option<BoundingBox> {
        for &coordinate in &self.settled[level] {
            let ([low, high], at) = (bounds[coordinate % 2], self.point[coordinate]);
            bounds[coordinate % 2] = [low.min(at), high.max(at)];
        }
        (0..2).all(|axis| bounds[axis][1] - bounds[axis][0] <= self.spans[axis]).then_some(bounds)
    }

    #[inline(always)]
    fn record(&mut self, bounds: BoundingBox) {
        let [width, height] = bounds.map(|[low, high]| high - low);
        let first = |axis: usize, span: i64| self.firsts[axis].get(span as usize).copied().unwrap_or(0);
        let sums = &mut self.sums[first(0, width).max(first(1, height))];
        sums.iter_mut()
            .zip([1, width, height, width * height])
            .for_each(|(sum, more)| *sum += i128::from(more));
    }

    fn shift(&mut self, vector: &[i64], times: i64) {
        self.point.iter_mut().zip(vector).for_each(|(at, step)| *at += times * step);
    }

    fn descend(&mut self, level: usize, bounds: BoundingBox) -> Result<()> {
        let Some(vector) = self.basis.get(level) else {
            self.record(bounds);
            return Ok(());
        };
        let (mut least, mut most) = (i64::MIN, i64::MAX);
        for &coordinate in &self.settled[level + 1] {
            let ([low, high], span, step) =
                (bounds[coordinate % 2], self.spans[coordinate % 2], vector[coordinate]);
            let room = [high - span, low + span].map(|end| end - self.point[coordinate]);
            let [from, to] = if step > 0 { room } else { [room[1], room[0]] };
            (least, most) =
                (least.max(Integer::div_ceil(&from, &step)), most.min(Integer::div_floor(&to, &step)));
        }
        if least > most {
            return Ok(());
        }
        self.shift(vector, least);
        for _ in least..=most {
            match self.widened(bounds, level + 1) {
                Some(bounds) if level + 1 == self.basis.len() => self.record(bounds),
                Some(bounds) => self.descend(level + 1, bounds)?,
                None => {}
            }
            self.shift(vector, 1);
            self.poller.record(STEPS_PER_SHAPE)?;
        }
        self.shift(vector, -most - 1);
        Ok(())
    }
}

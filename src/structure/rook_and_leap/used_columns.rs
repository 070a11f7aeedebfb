//! A rook with any leaps and a piece on every row, by dynamic programming over the set of used columns and the
//! columns of the last few pieces, as Held and Karp do for a travelling salesman.
//!
//! A state needs no key: a set is its rank in the combinatorial number system, and each of the last pieces is its
//! index within the set. If a leap spans up to d of the n rows, time and memory are about 2^n·(n/2)^d.

use std::ops::{AddAssign, SubAssign};

use num_bigint::BigUint;
use num_integer::binomial;

use super::peaceful_rook;
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::model::ones;
use crate::plan::Planner;
use crate::problem::{Man, Offset, Vector};
use crate::run::Budget;
use crate::structure::{Offer, Task};

/// A set of columns is a word, and a count of their permutations fits in 128 bits.
const MOST_COLUMNS: usize = 32;
/// The steps for each state. A rough, hand-set value.
const STEPS_PER_STATE: f64 = 6.0;

struct Rows {
    columns: usize,
    /// For each row, the columns in which its piece may stand, as bits.
    open: Vec<u64>,
    /// At [d - 1][column], the columns in which a piece d rows earlier is in conflict with one in that column.
    barred: Vec<Vec<u64>>,
}

pub(in crate::structure) fn offer<'a>(task: &Task<'a>) -> Option<Offer<'a>> {
    let (kind, Task { problem, budget, .. }) = (peaceful_rook(task)?, *task);
    let geometry = &problem.board.geometry;
    // The rows are the shorter axis, or the one that is not glued.
    let along = usize::from(geometry.wraps(0) || geometry.rows() <= geometry.columns());
    let (height, columns) = (geometry.sides()[along], geometry.sides()[1 - along]);
    let suits = !geometry.wraps(along)
        && (height..=MOST_COLUMNS).contains(&columns)
        && (kind.quota.least == height as u64 && kind.quota.most >= kind.quota.least);
    let leaps =
        || kind.reach.leaps.iter().flat_map(|&leap| [leap, -leap]).filter(|leap| leap.0[1 - along] != 0);
    let depth = leaps().map(|leap| leap.0[along]).filter(|&rows| suits && rows < height as i64).max()?.max(0)
        as usize;
    let cell = |row: usize, column: i64| {
        let [x, y] = if along == 1 { [column, row as i64] } else { [row as i64, column] };
        geometry.cell_at(Offset::from(Vector { x, y }))
    };
    let bits = |test: &dyn Fn(i64) -> bool| {
        (0..columns).map(|column| u64::from(test(column as i64)) << column).sum::<u64>()
    };
    let open = |row: usize| {
        let is_given = |column: i64| problem.given.iter().any(|man| Some(man.cell) == cell(row, column));
        let given = bits(&is_given);
        let admitted =
            bits(&|column| cell(row, column).is_some_and(|cell| problem.admits(Man { cell, kind: 0 })));
        match given.count_ones() {
            0 => admitted,
            1 => given,
            _ => 0,
        }
    };
    let barred = |rows: i64, column: i64| {
        bits(&|other| {
            leaps().any(|leap| leap.0[along] == rows && cell(0, other + leap.0[1 - along]) == cell(0, column))
        })
    };
    let barred =
        (1..=depth as i64).map(|rows| (0..columns as i64).map(|column| barred(rows, column)).collect());
    let rows = Rows { columns, open: (0..height).map(open).collect(), barred: barred.collect() };
    let states: Vec<f64> = (0..=height)
        .map(|placed| rows.sets(placed) as f64 * (placed as f64).powi(placed.min(depth) as i32))
        .collect();
    // A sum over the oldest of the last pieces counts orders of the pieces up to it.
    let is_narrow = (1..=(height + 1 - depth.max(1)) as u64).try_fold(1, u64::checked_mul).is_some();
    let bytes =
        states.windows(2).map(|two| two[0] + two[1]).fold(0.0, f64::max) * if is_narrow { 8.0 } else { 16.0 };
    let reason =
        format!("each row has a piece, so a state is the set of used columns and the last {depth} pieces");
    let count = move || {
        let count = if is_narrow { rows.count::<u64>(budget) } else { rows.count::<u128>(budget) }?;
        Ok(Some(Polynomial::monomial(vec![height as u32], count)))
    };
    (depth > 0 && Planner::trial_budget(budget).has_room(bytes))
        .then(|| Offer::new("used columns", reason, STEPS_PER_STATE * states.iter().sum::<f64>(), count))
}

impl Rows {
    fn sets(&self, size: usize) -> usize {
        binomial(self.columns as u64, size as u64) as usize
    }

    /// The states of one set are numbered by the indices of the last pieces, as digits with the oldest lowest.
    fn count<Word: Copy + From<u8> + AddAssign + SubAssign + Into<u128>>(
        &self,
        budget: &Budget,
    ) -> Result<BigUint> {
        let (depth, zero) = (self.barred.len(), Word::from(0));
        let choose: Vec<Vec<usize>> = (0..=self.columns)
            .map(|n| (0..=self.columns).map(|k| binomial(n as u64, k as u64) as usize).collect())
            .collect();
        let (mut old, mut _old_lease) = (vec![Word::from(1)], budget.lease(0)?);
        for (placed, &open) in self.open.iter().enumerate() {
            // The last pieces but the oldest stay in the state, where the new piece may come before them in the set.
            let (staying, oldest) = (placed.min(depth - 1), if placed >= depth { placed } else { 1 });
            let rests = placed.pow(staying as u32);
            let digits = |rest: usize| (0..staying).map(move |age| rest / placed.pow(age as u32) % placed);
            let (stride, radix) = ((placed + 1).pow(staying as u32), placed + 1);
            let moved = |index: usize, rest| {
                digits(rest)
                    .rev()
                    .fold(index, |number, digit| number * radix + digit + usize::from(digit >= index))
            };
            let targets: Vec<Vec<u32>> =
                (0..radix).map(|index| (0..rests).map(|rest| moved(index, rest) as u32).collect()).collect();
            let mut lease = budget.lease(size_of::<u32>() * radix * rests)?;
            let mut new = lease.table(self.sets(radix) * stride * radix, zero)?;
            let (mut totals, mut sums) = (vec![zero; rests], vec![zero; rests]);
            let mut set = (1u64 << placed) - 1;
            for states in old.chunks_exact(rests * oldest) {
                budget.check()?;
                for (total, ways) in totals.iter_mut().zip(states.chunks_exact(oldest)) {
                    *total = zero;
                    ways.iter().for_each(|&ways| *total += ways);
                }
                let (members, below) =
                    (set, |column: usize| (set & ((1 << column) - 1)).count_ones() as usize);
                for column in ones(open & !members).filter(|_| totals.iter().any(|&total| total.into() != 0))
                {
                    let barred = |rows: usize| ones(self.barred[rows - 1][column] & members).map(below);
                    sums.copy_from_slice(&totals);
                    for index in barred(depth).filter(|_| placed >= depth) {
                        sums.iter_mut()
                            .zip(states[index..].iter().step_by(oldest))
                            .for_each(|(sum, &ways)| *sum -= ways);
                    }
                    for (age, run) in (0..staying).map(|age| (age, placed.pow(age as u32))) {
                        for index in barred(staying - age) {
                            sums.chunks_exact_mut(run * placed)
                                .for_each(|block| block[index * run..][..run].fill(zero));
                        }
                    }
                    let rank: usize = (1..)
                        .zip(ones(members | 1 << column))
                        .map(|(index, member)| choose[member][index])
                        .sum();
                    let states = &mut new[rank * stride * radix..];
                    targets[below(column)]
                        .iter()
                        .zip(&sums)
                        .for_each(|(&target, &sum)| states[target as usize] = sum);
                }
                // Gosper's step to the next set of this size.
                let carried = set + (set & set.wrapping_neg());
                set = carried | ((set ^ carried) >> 2).checked_shr(set.trailing_zeros()).unwrap_or(0);
            }
            (old, _old_lease) = (new, lease);
        }
        Ok(old.into_iter().map(Into::<u128>::into).sum::<u128>().into())
    }
}

//! Solves many nearly equal linear programs at once, one in each lane of a vector, in fixed point.
//!
//! It is a proximal method: each pass makes one step of coordinate ascent on the
//! price of each row, against a quadratic pull of the columns towards their last values, and then moves those values.
//! Nothing depends on how well it converges, or on an overflow. The bounds are computed afresh from the prices, exactly,
//! and hold for any prices of the right signs.

use std::array::from_fn;

use super::residual::Residual;
use crate::engine::simd::{Isa, Simd, with_isa};

pub(super) const LANES: usize = 32;
/// An occupied slot has this value.
pub(super) const FULL: i16 = 1 << 11;
/// A piece has this cost, in the unit of the prices. Its ratio to [`FULL`] sets the pull, and is hand-set.
pub(super) const PIECE: i32 = 3 << 11;

// These are hand-set on knights. They never affect an answer.

/// A column is held empty or occupied by changing its cost by this much.
const HOLD: i16 = 12_000;
/// A price moves by this many sixteenths of its row's shortfall, over its length plus the second number.
const OVER_RELAXATION: usize = 28;
const DAMPING: usize = 3;
/// The last passes divide the values by 2 to this power, which brings the prices near to a feasible dual.
const POLISH_SHIFT: u32 = 3;
const POLISH_PASSES: usize = 3;
/// The steps for one entry in one pass.
const STEPS_PER_ENTRY: u64 = 3;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Vector([i16; LANES]);

/// A column that is fixed in one lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Probe {
    pub lane: usize,
    pub column: usize,
    pub is_occupied: bool,
}

#[derive(Default)]
pub(super) struct Lanes {
    values: Vec<Vector>,
    /// For each column, its value less its reduced cost. Cut to the range of values, it is the next value.
    pulls: Vec<Vector>,
    prices: Vec<Vector>,
    polished: Vec<Vector>,
    reduced_costs: Vec<[i32; LANES]>,
    /// In each lane, no solution of the residual program costs less.
    pub bounds: [i64; LANES],
}

impl Lanes {
    pub fn value(&self, column: usize, lane: usize) -> i16 {
        self.values[column].0[lane]
    }

    pub fn price(&self, row: usize, lane: usize) -> i16 {
        self.prices[row].0[lane]
    }

    /// The bound of a lane rises by this if the column is occupied, or falls short by this if it is empty.
    pub fn reduced_cost(&self, column: usize, lane: usize) -> i32 {
        self.reduced_costs[column][lane]
    }

    /// Starts each lane from the residual program's values and prices. Returns the steps taken.
    pub fn solve(&mut self, residual: &Residual, probes: &[Probe], passes: usize, simd: Simd) -> u64 {
        with_isa!(simd, isa => isa.run(#[inline(always)] || {
            self.start(residual, probes);
            self.improve(residual, passes);
            self.certify(residual, probes);
        }));
        STEPS_PER_ENTRY * residual.entries.len() as u64 * (passes + 2 * POLISH_PASSES) as u64
    }

    #[inline(always)]
    fn start(&mut self, residual: &Residual, probes: &[Probe]) {
        let cost = (residual.cost * PIECE) as i16;
        let mut pulls: Vec<i16> = residual.values.iter().map(|value| value - cost).collect();
        self.prices.clear();
        for (row, columns) in residual.rows() {
            self.prices.push(Vector([row.price; LANES]));
            for &column in columns {
                pulls[usize::from(column)] = pulls[usize::from(column)].saturating_add(row.price);
            }
        }
        for (vectors, scalars) in [(&mut self.values, &residual.values), (&mut self.pulls, &pulls)] {
            vectors.clear();
            vectors.extend(scalars.iter().map(|&scalar| Vector([scalar; LANES])));
        }
        for &Probe { lane, column, is_occupied } in probes {
            let pull = &mut self.pulls[column].0[lane];
            *pull = pull.saturating_add(if is_occupied { HOLD } else { -HOLD });
        }
    }

    #[inline(always)]
    fn improve(&mut self, residual: &Residual, passes: usize) {
        for _ in 0..passes {
            ascend(residual, &mut self.prices, &mut self.pulls, false);
            for (Vector(value), Vector(pull)) in self.values.iter_mut().zip(&mut self.pulls) {
                let next: [i16; LANES] = from_fn(|lane| pull[lane].clamp(0, FULL));
                *pull = from_fn(|lane| pull[lane].saturating_add(next[lane].wrapping_sub(value[lane])));
                *value = next;
            }
        }
        self.polished.clone_from(&self.prices);
        for (Vector(value), Vector(pull)) in self.values.iter().zip(&mut self.pulls) {
            *pull = from_fn(|lane| {
                pull[lane].saturating_sub(value[lane].wrapping_sub(value[lane] >> POLISH_SHIFT))
            });
        }
        for _ in 0..POLISH_PASSES {
            ascend(residual, &mut self.polished, &mut self.pulls, true);
        }
    }

    /// Any solution costs at least the priced bounds of the rows, plus the reduced costs of its occupied columns.
    #[inline(always)]
    fn certify(&mut self, residual: &Residual, probes: &[Probe]) {
        self.reduced_costs.clear();
        self.reduced_costs.resize(residual.values.len(), [residual.cost * PIECE; LANES]);
        let mut bounds = [0i64; LANES];
        for ((row, columns), Vector(price)) in residual.rows().zip(&self.polished) {
            let price: [i32; LANES] = from_fn(|lane| price[lane].into());
            bounds = from_fn(|lane| bounds[lane] + i64::from(price[lane] * i32::from(row.bound)));
            for &column in columns {
                let reduced = &mut self.reduced_costs[usize::from(column)];
                *reduced = from_fn(|lane| reduced[lane] - price[lane]);
            }
        }
        for &Probe { lane, column, is_occupied } in probes {
            let reduced = std::mem::take(&mut self.reduced_costs[column][lane]);
            bounds[lane] += if is_occupied { reduced.into() } else { 0 };
        }
        for reduced in &self.reduced_costs {
            bounds = from_fn(|lane| bounds[lane] + i64::from(reduced[lane].min(0)));
        }
        self.bounds = bounds;
    }
}

/// Moves the price of each row in turn towards where the row would just be met. The price of a lower bound stays at
/// least 0, and that of an upper bound at most 0.
#[inline(always)]
fn ascend(residual: &Residual, prices: &mut [Vector], pulls: &mut [Vector], is_polishing: bool) {
    let full = if is_polishing { FULL >> POLISH_SHIFT } else { FULL };
    for ((row, columns), Vector(price)) in residual.rows().zip(prices) {
        let (rate, rounding) = RATES[usize::from(is_polishing)][columns.len().min(RATES[0].len() - 1)];
        let (least, most) = if row.is_upper { (-i16::MAX, 0) } else { (0, i16::MAX) };
        // A column that is held occupied frees a plain cover the sooner if its value is not cut.
        let highest = if row.is_upper || row.bound > 1 { full } else { i16::MAX };
        let mut shortfall = [row.bound * full + rounding; LANES];
        for &column in columns {
            let Vector(pull) = &pulls[usize::from(column)];
            shortfall = from_fn(|lane| shortfall[lane].saturating_sub(pull[lane].max(0).min(highest)));
        }
        let next: [i16; LANES] = from_fn(|lane| {
            let step = (i32::from(shortfall[lane].saturating_add(shortfall[lane])) * i32::from(rate)) >> 16;
            price[lane].saturating_add(step as i16).max(least).min(most)
        });
        let change: [i16; LANES] = from_fn(|lane| next[lane].wrapping_sub(price[lane]));
        *price = next;
        for &column in columns {
            let Vector(pull) = &mut pulls[usize::from(column)];
            *pull = from_fn(|lane| pull[lane].wrapping_add(change[lane]));
        }
    }
}

/// For plain passes and for polishing, and for each length of a row: the part of its shortfall by which the price moves,
/// in units of 2^-15, and what is added to the shortfall so that the product is not rounded down.
static RATES: [[(i16, i16); 128]; 2] = {
    let (mut rates, mut length) = ([[(0, 0); 128]; 2], 2);
    while length < 128 {
        let (plain, polishing) = ((OVER_RELAXATION << 11) / (length + DAMPING), (1 << 15) / length);
        rates[0][length] = (plain as i16, ((1 << 15) / plain) as i16);
        rates[1][length] = (polishing as i16, ((1 << 15) / polishing) as i16);
        length += 1;
    }
    rates
};

//! The vector kernel: backtracking on many states side by side, in lanes of 16 bits, with stream compaction.
//!
//! The order of the rows is fixed for one call. Each depth keeps its open states as a structure of arrays,
//! with an array for each empty row. A pass takes a batch of states. Every lane places the lowest candidate
//! of its first row and masks its other rows by a table lookup, and the lanes in which every row keeps a
//! candidate are packed onto the next depth. The deepest full batch always goes first, so the arrays stay in
//! the L1 cache.

mod tally;

use super::grid::{Grid, Row};
use super::lanes::{Lanes, Table, hash};

use crate::engine::simd::Simd;
use crate::error::Result;
use crate::model::ones;
use crate::run::Poller;

/// The most rows.
pub(super) const DEPTH: usize = 16;
/// The most candidates in a row, which are the bits of a lane.
pub(super) const WIDTH: usize = 16;

/// The number of states that one pass advances.
const BATCH: usize = 128;
/// The capacity of a depth. It holds less than a batch before a pass adds at most a batch, and a vector of 32
/// lanes may overhang the end.
const CAPACITY: usize = 2 * BATCH + 32;

/// The states that have a given number of empty rows.
#[derive(Clone)]
#[repr(align(64))]
struct Depth {
    /// Each empty row's candidates, by state. The first row is filled next.
    rows: [[u16; CAPACITY]; DEPTH],
    /// For each other row, its candidates that are compatible with each candidate of the first row.
    tables: [Table; DEPTH],
    states: usize,
}

pub(super) struct Kernel {
    simd: Simd,
    /// By the number of empty rows.
    depths: Vec<Depth>,
}

impl Kernel {
    pub fn new(simd: Simd) -> Option<Self> {
        (!matches!(simd, Simd::Portable(_))).then_some(Self { simd, depths: Vec::new() })
    }

    fn depths_for(&mut self, rows: usize) -> &mut [Depth] {
        if self.depths.len() <= rows {
            self.depths.resize(
                rows + 1,
                Depth { rows: [[0; CAPACITY]; DEPTH], tables: [[0; 16]; DEPTH], states: 0 },
            );
        }
        &mut self.depths[..=rows]
    }

    /// The number of ways to fill from 2 to [`DEPTH`] rows of at most [`WIDTH`] candidates.
    pub fn fill(&mut self, grid: &Grid, rows: &[Row], poller: &mut Poller) -> Result<u128> {
        let (simd, depths) = (self.simd, self.depths_for(rows.len()));
        match simd {
            Simd::Avx2(lanes) => fill(lanes, depths, grid, rows, poller),
            Simd::Avx512(lanes) => fill(lanes, depths, grid, rows, poller),
            Simd::Portable(_) => unreachable!("no kernel is made without vectors"),
        }
    }
}

fn fill<L: Lanes>(
    lanes: L,
    depths: &mut [Depth],
    grid: &Grid,
    rows: &[Row],
    poller: &mut Poller,
) -> Result<u128> {
    lanes.run(
        #[inline(always)]
        || {
            load(lanes, depths, grid, rows);
            let (mut top, mut depth, mut ways) = (rows.len(), rows.len(), 0);
            // Every depth below `depth` holds less than a batch, and every one above `top` nothing.
            loop {
                let (below, above) = depths.split_at_mut(depth);
                let (here, next) = (&mut above[0], &mut below[depth - 1]);
                macro_rules! pass_of {
                    ($($rows:literal)+) => {
                        match depth {
                            $($rows => pass::<L, $rows>(lanes, here, next),)+
                            _ => unreachable!("the kernel takes 2 to 16 rows"),
                        }
                    };
                }
                ways += u128::from(pass_of!(2 3 4 5 6 7 8 9 10 11 12 13 14 15 16));
                poller.record(BATCH / 4)?;
                let Some(next) = next_depth(depths, depth, &mut top) else { return Ok(ways) };
                depth = next;
            }
        },
    )
}

/// The depth to advance after this one: the deepest that has a full batch, or else the highest that has a state, which
/// becomes the new `top`. There is none when the search is over.
#[inline(always)]
fn next_depth(depths: &[Depth], depth: usize, top: &mut usize) -> Option<usize> {
    (depth - 1..=*top).find(|&depth| depths[depth].states >= BATCH).or_else(|| {
        *top = (2..=*top).rfind(|&depth| depths[depth].states > 0)?;
        Some(*top)
    })
}

/// Orders the rows, packs their candidates into 16 bits, and sets up the tables and the one state.
/// The next row in the order is the one that is expected to have the fewest candidates by then.
/// Returns the rows in that order.
#[inline(always)]
fn load<L: Lanes>(lanes: L, depths: &mut [Depth], grid: &Grid, rows: &[Row]) -> [Row; DEPTH] {
    // Each row with its expected width and its index in `rows`. Tables go by turn, and then by that index.
    let mut entries = [(Row::default(), 0f32, 0); DEPTH];
    let mut tables = [[[0u16; 16]; DEPTH]; DEPTH];
    let order = &mut entries[..rows.len()];
    order
        .iter_mut()
        .zip(rows)
        .zip(0..)
        .for_each(|((entry, &row), index)| *entry = (row, row.width() as f32, index));
    for turn in 0..order.len() {
        let next = (turn..order.len()).min_by_key(|&index| order[index].1.to_bits()).unwrap_or(turn);
        order.swap(turn, next);
        let (row, _, _) = order[turn];
        for (other, expected, index) in &mut order[turn + 1..] {
            let mut compatible = 0;
            for (candidate, bit) in ones(row.candidates).enumerate() {
                let packed = lanes.extract(grid.compatible_with(row, bit)[other.number], other.candidates);
                tables[turn][*index][hash(1 << candidate)] = packed as u16;
                compatible += packed.count_ones();
            }
            *expected *= compatible as f32 / (row.width() * other.width()) as f32;
        }
    }
    for (turn, depth) in depths.iter_mut().rev().enumerate() {
        depth.states = usize::from(turn == 0);
        for (row, &(other, _, index)) in order.iter().skip(turn).enumerate() {
            depth.tables[row] = lanes.prepare(tables[turn][index]);
            depth.rows[row][0] = ((1u32 << other.width()) - 1) as u16;
        }
    }
    entries.map(|(row, ..)| row)
}

/// Advances the top batch of states with `R` empty rows by one candidate each. With two rows it returns the
/// number of placements that this completes. `R` is a constant so that the rows stay in registers.
#[inline(always)]
fn pass<L: Lanes, const R: usize>(lanes: L, here: &mut Depth, next: &mut Depth) -> u64 {
    let (end, mut children, mut ways) = (here.states, next.states, 0);
    assert!(end < 2 * BATCH && children < BATCH);
    // Lanes past the end get no candidates in their first two rows, so they neither stay nor have children.
    here.rows[0][end..end + L::LANES].fill(0);
    here.rows[1][end..end + L::LANES].fill(0);
    let mut kept = end.saturating_sub(BATCH);
    for at in (kept..end).step_by(L::LANES) {
        // SAFETY: `kept <= at < end < 2 * BATCH`, and `children` gains at most a batch, so a vector
        // that starts at any of them ends within `CAPACITY`.
        unsafe {
            let mut rows = [lanes.load(here.rows[0].as_ptr().add(at)); R];
            for (row, states) in rows.iter_mut().zip(&here.rows).skip(1) {
                *row = lanes.load(states.as_ptr().add(at));
            }
            let (lowest, rest) = lanes.take_lowest(rows[0]);
            rows[0] = rest;
            let staying = lanes.not_zero(rest);
            for (row, states) in rows.iter().zip(&mut here.rows) {
                lanes.pack(states.as_mut_ptr().add(kept), *row, staying);
            }
            kept += L::count(staying);

            for (row, table) in rows.iter_mut().zip(&here.tables).skip(1) {
                *row = lanes.mask(*row, table, lowest);
            }
            if R == 2 {
                ways += lanes.ones(rows[1]);
                continue;
            }
            let mut least = rows[1];
            for &row in &rows[2..] {
                least = lanes.min(least, row);
            }
            let alive = lanes.not_zero(least);
            for (row, states) in rows[1..].iter().zip(&mut next.rows) {
                lanes.pack(states.as_mut_ptr().add(children), *row, alive);
            }
            children += L::count(alive);
        }
    }
    (here.states, next.states) = (kept, children);
    ways
}

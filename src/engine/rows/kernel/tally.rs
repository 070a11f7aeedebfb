//! The kernel's search, with a tally of the placements that have each candidate.
//!
//! A state here also carries the rows that it has filled, after the empty ones and the latest first. A filled row keeps
//! the candidates that it had left, of which the lowest is its piece. States with one empty row are tallied one by one.

use super::{BATCH, DEPTH, Depth, Kernel, WIDTH, load, next_depth};
use crate::engine::rows::grid::{Grid, Row, Tallies};
use crate::engine::rows::lanes::Lanes;
use crate::engine::simd::Simd;
use crate::error::Result;
use crate::model::ones;
use crate::run::Poller;

impl Kernel {
    /// As [`Self::fill`], and adds the placements to the tallies of their rows.
    pub fn tally(
        &mut self,
        grid: &Grid,
        rows: &[Row],
        tallies: &mut [Tallies],
        poller: &mut Poller,
    ) -> Result<u128> {
        let (simd, depths) = (self.simd, self.depths_for(rows.len()));
        // Each pass adds less than 2^12 to a number, so none can overflow.
        let mut found = [[0u64; WIDTH]; DEPTH];
        let order = match simd {
            Simd::Avx2(lanes) => search(lanes, depths, grid, rows, &mut found, poller),
            Simd::Avx512(lanes) => search(lanes, depths, grid, rows, &mut found, poller),
            Simd::Portable(_) => unreachable!("no kernel is made without vectors"),
        }?;
        for (row, found) in order[..rows.len()].iter().rev().zip(&found) {
            ones(row.candidates)
                .zip(found)
                .for_each(|(bit, &ways)| tallies[row.number][bit] += u128::from(ways));
        }
        Ok(found[0].iter().map(|&ways| u128::from(ways)).sum())
    }
}

/// Tallies the candidates of each row in `found`, the last to be filled first. Returns the rows in the order of filling.
fn search<L: Lanes>(
    lanes: L,
    depths: &mut [Depth],
    grid: &Grid,
    rows: &[Row],
    found: &mut [[u64; WIDTH]; DEPTH],
    poller: &mut Poller,
) -> Result<[Row; DEPTH]> {
    lanes.run(
        #[inline(always)]
        || {
            let order = load(lanes, depths, grid, rows);
            let (mut top, mut depth) = (rows.len(), rows.len());
            loop {
                let (below, above) = depths.split_at_mut(depth);
                pass(lanes, &mut above[0], &mut below[depth - 1], depth, rows.len());
                let last = &mut below[1];
                for state in 0..std::mem::take(&mut last.states) {
                    let candidates = last.rows[0][state];
                    (0..WIDTH)
                        .zip(&mut found[0])
                        .for_each(|(bit, ways)| *ways += u64::from(candidates >> bit & 1));
                    for (found, row) in found.iter_mut().zip(&last.rows).take(rows.len()).skip(1) {
                        found[row[state].trailing_zeros() as usize] += u64::from(candidates.count_ones());
                    }
                }
                poller.record(BATCH / 2)?;
                let Some(next) = next_depth(depths, depth, &mut top) else { return Ok(order) };
                depth = next;
            }
        },
    )
}

/// Advances the top batch of states by one candidate each. Of their `rows`, so many are `empty`.
#[inline(always)]
fn pass<L: Lanes>(lanes: L, here: &mut Depth, next: &mut Depth, empty: usize, rows: usize) {
    let (end, mut children) = (here.states, next.states);
    assert!(end < 2 * BATCH && children < BATCH && 2 <= empty && empty <= rows && rows <= DEPTH);
    // Lanes past the end get no candidates in their first two rows, so they neither stay nor have children.
    here.rows[0][end..end + L::LANES].fill(0);
    here.rows[1][end..end + L::LANES].fill(0);
    let mut kept = end.saturating_sub(BATCH);
    for at in (kept..end).step_by(L::LANES) {
        // SAFETY: `kept <= at < end < 2 * BATCH`, and `children` gains at most a batch, so a vector
        // that starts at any of them ends within `CAPACITY`.
        unsafe {
            let first = lanes.load(here.rows[0].as_ptr().add(at));
            let (lowest, rest) = lanes.take_lowest(first);
            let staying = lanes.not_zero(rest);
            lanes.pack(here.rows[0].as_mut_ptr().add(kept), rest, staying);
            // The child's rows, which are stored once it is known which children live.
            let mut child = [first; DEPTH];
            for row in 1..rows {
                let candidates = lanes.load(here.rows[row].as_ptr().add(at));
                lanes.pack(here.rows[row].as_mut_ptr().add(kept), candidates, staying);
                if row < empty {
                    child[row - 1] = lanes.mask(candidates, &here.tables[row], lowest);
                } else {
                    child[row] = candidates;
                }
            }
            kept += L::count(staying);

            let mut least = child[0];
            for &row in &child[1..empty - 1] {
                least = lanes.min(least, row);
            }
            let alive = lanes.not_zero(least);
            if L::count(alive) > 0 {
                for (row, states) in child[..rows].iter().zip(&mut next.rows) {
                    lanes.pack(states.as_mut_ptr().add(children), *row, alive);
                }
                children += L::count(alive);
            }
        }
    }
    (here.states, next.states) = (kept, children);
}

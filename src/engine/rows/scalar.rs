//! The scalar search, which always fills the row with the fewest candidates next. Where the processor has
//! vectors, it hands over to the vector kernel as soon as the rows are few and narrow enough. Elsewhere it
//! does all the work, and the tests hold the kernel against it.

use super::grid::{Grid, Row, Tallies};
#[cfg(target_arch = "x86_64")]
use super::kernel::{self, Kernel};
use crate::engine::simd::Simd;
use crate::error::Result;
use crate::model::ones;
use crate::run::{Budget, Poller};

/// One thread's search. Its counts grow by at most 2^9 for each step made, so they fit 128 bits.
pub(super) struct Solver<'a> {
    grid: &'a Grid,
    /// If there are tallies for each row, the placements that are found are added to them.
    pub tallies: Vec<Tallies>,
    poller: Poller<'a>,
    /// Space for the states of the recursion.
    stack: Vec<Row>,
    #[cfg(target_arch = "x86_64")]
    kernel: Option<Kernel>,
}

impl<'a> Solver<'a> {
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn new(grid: &'a Grid, simd: Simd, budget: &'a Budget) -> Self {
        Self {
            grid,
            tallies: Vec::new(),
            poller: Poller::new(budget),
            stack: vec![Row::default(); (grid.rows + 1) * (grid.rows + 1)],
            #[cfg(target_arch = "x86_64")]
            kernel: Kernel::new(simd),
        }
    }

    /// The number of ways to fill the `chosen` rows and any `more` of the `others`.
    pub fn fill_some(&mut self, chosen: &mut Vec<Row>, others: &[Row], more: usize) -> Result<u128> {
        if more == 0 {
            let mut stack = std::mem::take(&mut self.stack);
            let ways = self.fill(chosen, &mut stack);
            self.stack = stack;
            return ways;
        }
        let mut ways = 0;
        for index in 0..=others.len() - more {
            chosen.push(others[index]);
            ways += self.fill_some(chosen, &others[index + 1..], more - 1)?;
            chosen.pop();
        }
        Ok(ways)
    }

    /// The number of ways to fill all these rows, each of which must have a candidate.
    fn fill(&mut self, rows: &mut [Row], stack: &mut [Row]) -> Result<u128> {
        self.poller.record(1 + 4 * rows.len())?;
        let Some(narrowest) = (0..rows.len()).min_by_key(|&index| rows[index].width()) else { return Ok(1) };
        #[cfg(target_arch = "x86_64")]
        if let Some(ways) = self.fill_by_vectors(rows, stack)? {
            return Ok(ways);
        }
        let (first, (next, deeper)) = (rows[narrowest], stack.split_at_mut(rows.len() - 1));
        if next.is_empty() {
            return Ok(self.fill_last(first));
        }
        let mut ways = 0;
        for bit in ones(first.candidates) {
            let (compatible, mut alive) = (self.grid.compatible_with(first, bit), true);
            for (index, new) in next.iter_mut().enumerate() {
                let old = rows[index + usize::from(index >= narrowest)];
                *new = Row { candidates: old.candidates & compatible[old.number], ..old };
                alive &= new.candidates != 0;
            }
            let own = match next {
                [last] => self.fill_last(*last),
                _ if alive => self.fill(next, deeper)?,
                _ => 0,
            };
            if let Some(tallies) = self.tallies.get_mut(first.number) {
                tallies[bit] += own;
            }
            ways += own;
        }
        Ok(ways)
    }

    /// The number of ways to fill the only row that is left.
    #[inline(always)]
    fn fill_last(&mut self, row: Row) -> u128 {
        if let Some(tallies) = self.tallies.get_mut(row.number) {
            ones(row.candidates).for_each(|bit| tallies[bit] += 1);
        }
        row.width() as u128
    }

    /// [`Self::fill`] by the kernel. `None` means that it cannot take these rows, or would not repay its
    /// tables.
    #[cfg(target_arch = "x86_64")]
    fn fill_by_vectors(&mut self, rows: &mut [Row], stack: &mut [Row]) -> Result<Option<u128>> {
        /// The least product of the widths that repays the tables. This is a rough hand-set value.
        const LEAST_CHOICES: usize = 1500;
        let Some(kernel) = self.kernel.as_mut().filter(|_| (3..=kernel::DEPTH).contains(&rows.len())) else {
            return Ok(None);
        };
        let widest = (0..rows.len()).max_by_key(|&index| rows[index].width()).unwrap_or(0);
        let Row { candidates, .. } = rows[widest];
        if rows[widest].width() <= kernel::WIDTH {
            let repays =
                rows.iter().fold(1usize, |choices, row| choices.saturating_mul(row.width())) >= LEAST_CHOICES;
            let fill = || match &mut self.tallies[..] {
                [] => kernel.fill(self.grid, rows, &mut self.poller),
                tallies => kernel.tally(self.grid, rows, tallies, &mut self.poller),
            };
            return repays.then(fill).transpose();
        }
        if 2 * rows.len() > rows[widest].width() {
            return Ok(None);
        }
        // With few and wide rows the search is nearly all leaves, so halving a row repeats little work.
        let half: u64 = ones(candidates).take(rows[widest].width() / 2).map(|bit| 1 << bit).sum();
        let mut ways = 0;
        for part in [half, candidates ^ half] {
            rows[widest].candidates = part;
            ways += self.fill(rows, stack)?;
        }
        rows[widest].candidates = candidates;
        Ok(Some(ways))
    }
}

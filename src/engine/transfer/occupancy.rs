//! The occupancy of every slot, by the forward-backward algorithm.
//!
//! A table says in how many ways each state is reached. The transposed programs, run from the last turn back, say in how
//! many ways it is completed. A slot's occupancy is the sum of the product of the two, over the additions that place it.
//!
//! The way back works modulo a power of 2^64 that exceeds the whole count. So it needs no test for overflow, and the
//! occupancies, which are no greater than the count, are still exact.

use num_bigint::BigUint;

use super::retrace::{Trace, Turn};
use super::sums::{Run, add_limbs, add_product};
use super::table::{number, powers_at, runs};
use super::{Summation, Table, Transfer, volume};
use crate::engine::Surroundings;
use crate::error::Result;
use crate::run::Budget;

/// The summation must be exact.
pub(in crate::engine) fn occupancy(
    transfer: &dyn Transfer,
    summation: &Summation,
    rest: Surroundings,
    budget: &Budget,
) -> Result<Vec<BigUint>> {
    let (trace, _) = Trace::of(transfer, summation, budget)?;
    let (limbs, last_window) = (rest.bits.div_ceil(64).max(1), summation.window(summation.order.len()));
    // The completions of each state and each power, laid out as a table is. The last layer has one state.
    let (mut later, mut earlier, mut lease) = (Vec::new(), Vec::new(), budget.lease(0)?);
    lease.refit(&mut later, volume(&last_window).saturating_mul(limbs))?;
    for index in 0..volume(&last_window) {
        let completions = (rest.completions)(&powers_at(&last_window, index));
        later.extend(completions.iter_u64_digits().chain(std::iter::repeat(0)).take(limbs));
    }
    let mut occupancy = vec![BigUint::ZERO; summation.order.len()];
    trace.go_back(&mut |turn, before, made| {
        let (slot, gain) = (summation.order[turn] as usize, summation.gain(turn));
        let windows = [turn, turn + 1].map(|turns| summation.window(turns));
        let (own_limbs, words) = before.contents();
        let length = (words.len() / own_limbs).saturating_mul(limbs);
        lease.refit(&mut earlier, length)?;
        earlier.resize(length, 0);
        let factor = summation.factor(turn).map(BigUint::to_u64_digits);
        let mut step = Step {
            runs: [0, gain.power].map(|power| runs(&windows[0], &windows[1], gain.kind, power)),
            volumes: windows.map(|window| volume(&window)),
            factor: factor.as_deref(),
            later: &later,
            earlier: &mut earlier,
        };
        // A constant number of limbs unrolls the inner loops.
        let placements = match limbs {
            1 => step.run(1, before, made),
            2 => step.run(2, before, made),
            _ => step.run(limbs, before, made),
        };
        occupancy[slot] = number(&placements);
        std::mem::swap(&mut later, &mut earlier);
        Ok(())
    })?;
    Ok(occupancy)
}

/// One turn of the way back.
struct Step<'a> {
    /// Where the coefficients go when the slot is skipped, and when it is placed.
    runs: [Vec<Run>; 2],
    /// The volumes of the boxes before and after the turn.
    volumes: [usize; 2],
    factor: Option<&'a [u64]>,
    later: &'a [u64],
    earlier: &'a mut [u64],
}

impl Step<'_> {
    /// Adds up the completions of the earlier states, and returns the limbs of the slot's occupancy.
    #[inline(always)]
    fn run(&mut self, limbs: usize, before: &Table, (program, flags): &Turn) -> Vec<u64> {
        let ((own_limbs, reached), mut placements) = (before.contents(), vec![0; limbs]);
        let (mut opened, mut kept, mut is_kept) = (0, 0, false);
        for addition in program.stretches.iter().flat_map(|stretch| &stretch.additions) {
            if addition.opens() {
                is_kept = flags.as_ref().is_none_or(|flags| flags.get(opened) == Some(&true));
                (opened, kept) = (opened + 1, kept + usize::from(is_kept));
            }
            if !is_kept {
                continue;
            }
            for run in &self.runs[usize::from(addition.places())] {
                let from = addition.source() * self.volumes[0] + run.from;
                let to = (kept - 1) * self.volumes[1] + run.to;
                for (from, to) in (from..from + run.length).zip(to..) {
                    let completions = &self.later[to * limbs..][..limbs];
                    let sum = &mut self.earlier[from * limbs..][..limbs];
                    match self.factor.filter(|_| addition.places()) {
                        Some(factor) => add_product(sum, completions, factor),
                        None => add_limbs(sum, completions),
                    };
                    if addition.places() {
                        let ways = &reached[from * own_limbs..][..own_limbs];
                        add_product(&mut placements[..limbs], completions, ways);
                    }
                }
            }
        }
        let mut weighted = vec![0; limbs];
        add_product(&mut weighted, &placements, self.factor.unwrap_or(&[1]));
        weighted
    }
}

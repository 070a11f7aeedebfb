//! Runs a summation from the first turn to the last, and saves its layers in a checkpoint.
//!
//! The steps are linear maps, so the work can be split at one layer, the *seam*. Every unit computes all the
//! layers up to the seam, and then goes on with only its own share of the states. Where the later states remember
//! the early ones, as on a torus, each unit has few states. On a flat board it soon has nearly all of them again.

use super::{Summation, Transfer, Walk};
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::run::Share;

/// The seam is the first layer that has this many states for each unit. Checkpoints depend on the value.
const STATES_A_UNIT: usize = if cfg!(test) { 2 } else { 32 };
/// The seam comes no later than this layer, nor than the middle one. Checkpoints depend on the value.
const LATEST_SEAM: usize = 4096;

/// The fingerprint of the split at a seam.
pub(in crate::engine) const SEAM_MARKS: [u64; 2] = [STATES_A_UNIT as u64, LATEST_SEAM as u64];

/// One unit of a job.
#[derive(Clone, Copy)]
pub(in crate::engine) enum Unit {
    /// The unit with this number, of so many that share the states at the seam.
    Share { number: usize, of: usize },
    /// A pass over all the states. Its number tells its saved layer from that of another pass.
    Pass(usize),
}

/// The sum of one unit.
pub(in crate::engine) fn run(
    transfer: &dyn Transfer,
    summation: &Summation,
    unit: Unit,
    share: &mut Share,
) -> Result<Polynomial> {
    let (budget, turns) = (&share.budget_for_steps(), summation.order.len());
    let (mut walk, mut table) = (Walk::new(transfer, budget)?, summation.table(budget)?);
    let ([number, units], pass) = match unit {
        Unit::Share { number, of } => ([number, of], None),
        Unit::Pass(number) => ([0, 1], Some(number as u64)),
    };
    let key_words = walk.layer().map_or(1, |states| states.key_words());
    let layout = || {
        let slots = summation.order.iter().map(|&slot| u64::from(slot));
        [key_words as u64].into_iter().chain(slots).chain(transfer.marks()).chain(summation.marks())
    };
    let mut is_before_seam = units > 1;
    share.resume(layout, |tables| {
        let [head, keys, words] = tables else { return Ok(None) };
        let Some((&[turn, was_before_seam, limbs], saved_pass)) = head.split_first_chunk() else {
            return Ok(None);
        };
        if saved_pass != pass.as_slice() {
            // The layer is that of a later pass, and this one ended too quickly to be recorded.
            return Ok(pass.map(drop));
        }
        walk.restore(turn as usize, keys)?;
        is_before_seam = was_before_seam == 1;
        let fits = walk.turn <= turns
            && keys.len() % key_words == 0
            && table.restore(summation.window(walk.turn), limbs as usize, words, keys.len() / key_words)?;
        Ok(fits.then_some(()))
    })?;
    while walk.turn < turns {
        if let Some(states) = walk.layer().filter(|_| is_before_seam).map(|states| states.len())
            && (states >= STATES_A_UNIT * units || walk.turn >= LATEST_SEAM.min(turns / 2))
        {
            let own: Vec<bool> = (0..states).map(|state| (state + state / units) % units == number).collect();
            walk.retain(&own);
            table.retain(&own);
            is_before_seam = false;
        }
        // Before the seam no step is replayed, so that every unit finds the same states there.
        walk.may_replay = !is_before_seam;
        summation.advance(&mut walk, &mut table)?;
        share.reach(walk.turn, turns);
        if let Some(states) = walk.layer().filter(|_| walk.turn < turns && share.wants_layer()) {
            let (limbs, words) = table.contents();
            let head = [&[walk.turn as u64, is_before_seam.into(), limbs as u64], pass.as_slice()].concat();
            share.keep(&[&head, states.words(), words])?;
        }
    }
    Ok(summation.polynomial(&table))
}

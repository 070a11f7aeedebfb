//! Uniform sampling from a table's sums, by the recursive method of Nijenhuis and Wilf. For an optimum it is
//! the usual traceback of dynamic programming.
//!
//! Each sample walks back from the last state, and chooses an addition in proportion to what it added.

use rustc_hash::FxHashMap;

use super::retrace::{Trace, Turn};
use super::{Addition, Summation, Table, Transfer};
use crate::algebra::{Powers, Random, weighted_choice};
use crate::error::Result;
use crate::model::Slot;
use crate::run::Budget;

/// A term of a table: the powers of the kinds, and the rank if the table holds an optimum.
#[derive(Clone)]
pub(in crate::engine) struct Target {
    pub powers: Powers,
    pub rank: i64,
}

/// A placement that is being drawn, from its last slot back.
struct Sample {
    state: usize,
    target: Target,
    slots: Vec<Slot>,
}

/// Draws one uniform placement for each of the terms that `choose` picks from the last table.
pub(in crate::engine) fn sample(
    transfer: &dyn Transfer,
    summation: &Summation,
    choose: &dyn Fn(&Table, &mut Random) -> Vec<Target>,
    random: &mut Random,
    budget: &Budget,
) -> Result<Vec<Vec<Slot>>> {
    let (trace, last) = Trace::of(transfer, summation, budget)?;
    let targets = choose(&last, random).into_iter();
    drop(last);
    let mut samples: Vec<_> = targets.map(|target| Sample { state: 0, target, slots: Vec::new() }).collect();
    if !samples.is_empty() {
        trace.go_back(&mut |turn, before, made| {
            step_back(summation, turn, before, made, &mut samples, random);
            Ok(())
        })?;
    }
    Ok(samples.into_iter().map(|sample| sample.slots).collect())
}

/// Decides the slot of a turn for each sample, and moves the sample to a state of the table `before` it.
fn step_back(
    summation: &Summation,
    turn: usize,
    before: &Table,
    (program, flags): &Turn,
    samples: &mut [Sample],
    random: &mut Random,
) {
    let gain = summation.gain(turn);
    let survivors =
        flags.as_ref().map(|flags| Vec::from_iter((0..flags.len()).filter(|&state| flags[state])));
    let mut by_state = FxHashMap::<usize, Vec<&[Addition]>>::default();
    for Sample { state, target, slots } in samples {
        let (stretch, index) =
            program.locate(survivors.as_ref().map_or(*state, |survivors| survivors[*state]));
        let split = || program.stretches[stretch].additions.chunk_by(|_, next| !next.opens()).collect();
        let mut lowered = Target { powers: target.powers.clone(), rank: target.rank - gain.rank };
        lowered.powers[gain.kind] = lowered.powers[gain.kind].wrapping_sub(gain.power);
        let weigh = |&addition: &Addition| {
            (addition, before.ways(addition.source(), if addition.places() { &lowered } else { target }))
        };
        let choices: Vec<_> =
            by_state.entry(stretch).or_insert_with(split)[index].iter().map(weigh).collect();
        let addition = *weighted_choice(&choices, random);
        *state = addition.source();
        if addition.places() {
            slots.push(summation.order[turn]);
            *target = lowered;
        }
    }
}

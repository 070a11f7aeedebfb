//! Uniform sampling from a table's sums, by the recursive method of Nijenhuis and Wilf. For an optimum it is
//! the usual traceback of dynamic programming.
//!
//! Each sample walks back from the last state, and chooses an addition in proportion to what it added. To save
//! memory, the N turns are cut into √N *segments*, and only the first table of each is kept. The others are
//! computed again when the walk back reaches them, so sampling costs two passes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Addition, Program, Summation, Table, Transfer, Walk};
use crate::algebra::{Powers, Random, weighted_choice};
use crate::error::Result;
use crate::model::Slot;
use crate::run::{Budget, Lease};

/// Up to this many bytes of programs are kept from the first pass, which spares the second making their keys.
const MOST_KEPT_BYTES: usize = if cfg!(test) { 1 << 10 } else { 1 << 31 };
/// Programs are kept only while the budget has room for this many times a segment's.
const KEEPING_HEADROOM: f64 = 8.0;

/// A term of a table: the powers of the kinds, and the rank if the table holds an optimum.
#[derive(Clone)]
pub(in crate::engine) struct Target {
    pub powers: Powers,
    pub rank: i64,
}

/// A turn's program, with the flags of the new states that were kept, if some were dropped.
type Turn = (Arc<Program>, Option<Vec<bool>>);

/// Some consecutive turns. It has either all their programs, or the keys from which they are made again.
struct Segment<'a> {
    first: usize,
    table: Table<'a>,
    turns: Vec<Turn>,
    keys: Vec<u64>,
    _lease: Lease,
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
    let (turns, interval) = (summation.order.len(), summation.order.len().isqrt() + 1);
    let (mut segments, last) = first_pass(transfer, summation, interval, budget)?;
    let targets = choose(&last, random).into_iter();
    drop(last);
    let mut samples: Vec<_> = targets.map(|target| Sample { state: 0, target, slots: Vec::new() }).collect();
    while let Some(Segment { first, mut table, turns: kept, keys, _lease }) = segments.pop()
        && !samples.is_empty()
    {
        let (mut walk, mut lease) = (Walk::new(transfer, budget)?, budget.lease(0)?);
        walk.may_replay = false;
        walk.restore(first, &keys)?;
        let (mut kept, mut layers) = (kept.into_iter(), Vec::new());
        for turn in first..turns.min(first + interval) {
            let before = table.copy()?;
            let made = match kept.next() {
                Some((program, flags)) => {
                    table.run(&program, summation.gain(turn), None, summation.window(turn + 1))?;
                    flags.iter().for_each(|flags| table.retain(flags));
                    (program, flags)
                }
                None => {
                    let made = summation.advance(&mut walk, &mut table)?;
                    lease.grow(bytes(&made)).map(|()| made)?
                }
            };
            layers.push((turn, before, made));
        }
        for (turn, before, made) in layers.into_iter().rev() {
            step_back(summation, turn, &before, &made, &mut samples, random);
            budget.check()?;
        }
        budget.advance(0.5 * interval as f64 / turns as f64);
    }
    Ok(samples.into_iter().map(|sample| sample.slots).collect())
}

fn bytes((program, flags): &Turn) -> usize {
    program.bytes() + flags.as_ref().map_or(0, Vec::len)
}

/// The segments, and the last table.
fn first_pass<'a>(
    transfer: &'a dyn Transfer,
    summation: &Summation,
    interval: usize,
    budget: &'a Budget,
) -> Result<(Vec<Segment<'a>>, Table<'a>)> {
    let (mut walk, mut table) = (Walk::new(transfer, budget)?, summation.table(budget)?);
    let (mut segments, mut kept_bytes) = (Vec::new(), 0);
    while walk.turn < summation.order.len() {
        let (first, first_table) = (walk.turn, table.copy()?);
        let mut keys = walk.layer().map_or(Vec::new(), |states| states.words().to_vec());
        let (mut lease, mut turns) = (budget.lease(size_of_val(&keys[..]))?, Vec::new());
        let (mut new_bytes, mut has_replay) = (0, false);
        for _ in first..summation.order.len().min(first + interval) {
            let made = summation.advance(&mut walk, &mut table)?;
            // A replayed program is shared with the turn that recorded it.
            let own_bytes = if walk.has_replayed { 0 } else { bytes(&made) };
            lease.grow(own_bytes)?;
            (new_bytes, has_replay) = (new_bytes + own_bytes, has_replay || walk.has_replayed);
            turns.push(made);
        }
        let is_cheap =
            kept_bytes + new_bytes <= MOST_KEPT_BYTES && budget.has_room(KEEPING_HEADROOM * new_bytes as f64);
        if has_replay || is_cheap {
            (keys, kept_bytes) = (Vec::new(), kept_bytes + new_bytes);
        } else {
            (turns, lease) = (Vec::new(), budget.lease(size_of_val(&keys[..]))?);
        }
        segments.push(Segment { first, table: first_table, turns, keys, _lease: lease });
        budget.advance(0.5 * interval as f64 / summation.order.len() as f64);
    }
    Ok((segments, table))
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

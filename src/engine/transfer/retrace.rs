//! Goes through the layers of a summation, and then back through them from the last to the first.
//!
//! To save memory, the N turns are cut into √N *segments*, and only the first table of each is kept. The others are
//! computed again when the way back reaches them, so the whole costs two passes.

use std::sync::Arc;

use super::{Program, Summation, Table, Transfer, Walk};
use crate::error::Result;
use crate::run::{Budget, Lease};

/// Up to this many bytes of programs are kept from the first pass, which spares the second making their keys.
const MOST_KEPT_BYTES: usize = if cfg!(test) { 1 << 10 } else { 1 << 31 };
/// Programs are kept only while the budget has room for this many times a segment's.
const KEEPING_HEADROOM: f64 = 8.0;

/// A turn's program, with the flags of the new states that were kept, if some were dropped.
pub(super) type Turn = (Arc<Program>, Option<Vec<bool>>);

/// Some consecutive turns. It has either all their programs, or the keys from which they are made again.
struct Segment<'a> {
    first: usize,
    table: Table<'a>,
    turns: Vec<Turn>,
    keys: Vec<u64>,
    _lease: Lease,
}

/// What a first pass has kept for the way back.
pub(super) struct Trace<'a> {
    transfer: &'a dyn Transfer,
    summation: &'a Summation<'a>,
    segments: Vec<Segment<'a>>,
    /// The number of turns in a segment.
    interval: usize,
    budget: &'a Budget,
}

impl<'a> Trace<'a> {
    /// Makes the first pass, and also returns its last table.
    pub fn of(
        transfer: &'a dyn Transfer,
        summation: &'a Summation<'a>,
        budget: &'a Budget,
    ) -> Result<(Self, Table<'a>)> {
        let interval = summation.order.len().isqrt() + 1;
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
            let is_cheap = kept_bytes + new_bytes <= MOST_KEPT_BYTES
                && budget.has_room(KEEPING_HEADROOM * new_bytes as f64);
            if has_replay || is_cheap {
                (keys, kept_bytes) = (Vec::new(), kept_bytes + new_bytes);
            } else {
                (turns, lease) = (Vec::new(), budget.lease(size_of_val(&keys[..]))?);
            }
            segments.push(Segment { first, table: first_table, turns, keys, _lease: lease });
            budget.advance(0.5 * interval as f64 / summation.order.len() as f64);
        }
        Ok((Self { transfer, summation, segments, interval, budget }, table))
    }

    /// Visits each turn from the last to the first, with its number, the table before it, and its program.
    pub fn go_back(self, visit: &mut dyn FnMut(usize, &Table, &Turn) -> Result<()>) -> Result<()> {
        let Self { transfer, summation, mut segments, interval, budget } = self;
        let turns = summation.order.len();
        while let Some(Segment { first, mut table, turns: kept, keys, _lease }) = segments.pop() {
            let (mut walk, mut lease) = (Walk::new(transfer, budget)?, budget.lease(0)?);
            walk.may_replay = false;
            walk.restore(first, &keys)?;
            let (mut kept, mut layers) = (kept.into_iter(), Vec::new());
            for turn in first..turns.min(first + interval) {
                let before = table.copy()?;
                let made = match kept.next() {
                    Some((program, flags)) => {
                        table.run(
                            &program,
                            summation.gain(turn),
                            summation.factor(turn),
                            summation.window(turn + 1),
                        )?;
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
                visit(turn, &before, &made)?;
                budget.check()?;
            }
            budget.advance(0.5 * interval as f64 / turns as f64);
        }
        Ok(())
    }
}

fn bytes((program, flags): &Turn) -> usize {
    program.bytes() + flags.as_ref().map_or(0, Vec::len)
}

//! Some rows of a program as a layered decision diagram, whose paths are the ways to obey them.
//!
//! A state has a field of bits for each row that has begun and not ended. In unary, it holds how many more pieces the
//! row needs, or how many more it allows.

use rustc_hash::FxHashMap;

use super::program::Row;
use crate::error::Result;
use crate::model::Slot;
use crate::run::{Budget, Lease};

/// In each layer, the node from which no path goes on. The first layer and the last have one more node, [`LIVE`].
pub(super) const DEAD: u32 = 0;
pub(super) const LIVE: u32 = 1;

/// The memory of a node: its two arcs, and a float and a whole number for the paths through it.
pub(super) const BYTES_PER_NODE: usize = 20;
/// The memory of a state while its layer is built. A rough, hand-set value.
const BYTES_PER_STATE: usize = 64;

pub(super) struct Strip {
    /// The slot that each layer decides.
    pub slots: Vec<Slot>,
    /// For each layer and node, the next node if the slot is empty and if it is occupied.
    pub arcs: Vec<Vec<[u32; 2]>>,
    _lease: Lease,
}

/// Why a strip is not built.
pub(super) enum TooLarge {
    /// Its states, or the numbers of its nodes, do not fit their bits.
    ForState,
    /// It has more nodes than the steps pay for.
    ForSteps,
}

/// What deciding one slot does to a state. Each member is a mask of bits.
#[derive(Clone, Copy, Default)]
struct Turn {
    /// The fields of the rows that begin here.
    begun: u64,
    /// The fields of the slot's rows, and those without their highest bits.
    touched: u64,
    lower: u64,
    /// The lowest bits of the upper bounds, which must be set if the slot is to be occupied.
    needed: u64,
    /// The needs that the remaining slots cannot meet, and the allowances that they cannot use up.
    unmet: u64,
    unused: u64,
}

impl Turn {
    fn after(self, state: u64) -> [Option<u64>; 2] {
        let state = state | self.begun;
        let occupied = state & !self.touched | state >> 1 & self.lower;
        let settled = |state: u64| (state & self.unmet == 0).then_some(state & !self.unused);
        [settled(state), settled(occupied).filter(|_| !state & self.needed == 0)]
    }
}

/// The slots of the rows in the order of their turns, with what each does. `None` if a state needs over 64 bits.
fn turns(rows: &[&Row], turn_of: &[usize]) -> Option<Vec<(Slot, Turn)>> {
    let mut entries: Vec<(usize, usize, Slot)> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        entries.extend(row.slots.iter().map(|&slot| (turn_of[slot as usize], index, slot)));
    }
    entries.sort_unstable();
    let mut left: Vec<usize> = rows.iter().map(|row| row.slots.len()).collect();
    let (mut fields, mut taken, mut turns) = (vec![0u64; rows.len()], 0u64, Vec::new());
    for entries in entries.chunk_by(|a, b| a.0 == b.0) {
        let (mut turn, mut ended) = (Turn::default(), 0);
        for &(_, index, _) in entries {
            let Row { is_upper, bound, .. } = *rows[index];
            if fields[index] == 0 {
                let mut places = (0..=u64::BITS - bound).map(|place| ((1 << bound) - 1) << place);
                fields[index] = places.find(|field| field & taken == 0)?;
                taken |= fields[index];
                turn.begun |= fields[index];
            }
            left[index] -= 1;
            let field = fields[index];
            let beyond = if left[index] < bound as usize { field & field << left[index] } else { 0 };
            turn.touched |= field;
            turn.lower |= field & field >> 1;
            if is_upper {
                turn.needed |= field & !(field << 1);
                turn.unused |= beyond;
            } else {
                turn.unmet |= beyond;
            }
            ended |= if left[index] == 0 { field } else { 0 };
        }
        taken &= !ended;
        turns.push((entries[0].2, turn));
    }
    Some(turns)
}

impl Strip {
    /// Adds the nodes that it makes to `nodes`. A layer may have `widest` nodes, and `nodes` may reach about `most`.
    pub fn of(
        rows: &[&Row],
        turn_of: &[usize],
        [widest, most]: [usize; 2],
        nodes: &mut usize,
        budget: &Budget,
    ) -> Result<Result<Self, TooLarge>> {
        let Some(turns) = turns(rows, turn_of) else { return Ok(Err(TooLarge::ForState)) };
        let (mut lease, mut scratch) = (budget.lease(0)?, budget.lease(0)?);
        let (mut states, mut next, mut numbers) = (vec![0u64], Vec::new(), FxHashMap::<u64, u32>::default());
        let mut arcs = Vec::with_capacity(turns.len());
        for &(_, turn) in &turns {
            budget.check()?;
            lease.grow(BYTES_PER_NODE * (states.len() + 1))?;
            scratch.cover(2 * BYTES_PER_STATE * states.len())?;
            let mut number = |state: u64| {
                *numbers.entry(state).or_insert_with(|| {
                    next.push(state);
                    next.len() as u32
                })
            };
            let live = states.iter().map(|&state| turn.after(state).map(|to| to.map_or(DEAD, &mut number)));
            arcs.push([[DEAD; 2]].into_iter().chain(live).collect());
            *nodes += states.len();
            if next.len() >= widest {
                return Ok(Err(TooLarge::ForState));
            }
            if (turns.len() - arcs.len()).saturating_mul(next.len()) / 2 > most.saturating_sub(*nodes) {
                return Ok(Err(TooLarge::ForSteps));
            }
            std::mem::swap(&mut states, &mut next);
            next.clear();
            numbers.clear();
        }
        Ok(Ok(Self { slots: turns.iter().map(|&(slot, _)| slot).collect(), arcs, _lease: lease }))
    }

    /// A value for each node of each layer, the last included.
    pub fn table<T: Clone>(&self, value: T) -> Vec<Vec<T>> {
        self.arcs.iter().map(Vec::len).chain([2]).map(|nodes| vec![value.clone(); nodes]).collect()
    }
}

//! A decision problem as a 0-1 linear program.

use crate::model::Slot;

/// A bound on how many of some slots are occupied.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Row {
    /// In ascending order.
    pub slots: Vec<Slot>,
    /// Whether at most `bound` are occupied, and not at least so many.
    pub is_upper: bool,
    /// At least 1, and at most [`MOST_BOUND`].
    pub bound: u32,
}

/// The bound of a row is at most this, so that it fits the fixed-point numbers and the states.
pub(super) const MOST_BOUND: u32 = 6;

/// Asks for a set of slots that obeys the rows, and whose cost is within the limit.
#[derive(Clone, Debug)]
pub(super) struct Program {
    pub slots: usize,
    pub rows: Vec<Row>,
    /// The cost of each piece: 1 where few pieces are wanted, and -1 where many are.
    pub cost: i32,
    pub limit: i32,
    /// Orders of all the slots, each along one direction of the board.
    pub orders: Vec<Vec<Slot>>,
    /// Permutations of the slots that keep the set of solutions. They need not form a group.
    pub symmetries: Vec<Vec<Slot>>,
}

impl Row {
    pub fn admits(&self, pieces: u32) -> bool {
        if self.is_upper { pieces <= self.bound } else { pieces >= self.bound }
    }
}

impl Program {
    /// The number of pairs of a row and one of its slots.
    pub fn entries(&self) -> usize {
        self.rows.iter().map(|row| row.slots.len()).sum()
    }

    pub fn rows_hold(&self, is_occupied: &[bool]) -> bool {
        let pieces = |row: &Row| row.slots.iter().filter(|&&slot| is_occupied[slot as usize]).count();
        self.rows.iter().all(|row| row.admits(pieces(row) as u32))
    }
}

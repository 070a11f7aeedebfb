//! What is left of a program once some slots are fixed.

use super::program::Program;
use crate::model::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fixing {
    Free,
    Empty,
    Occupied,
}

/// A subproblem, with a guess at the solution of its linear program.
#[derive(Clone)]
pub(super) struct Node {
    pub fixings: Vec<Fixing>,
    /// For each slot and for each row, in the units of `lanes`.
    pub values: Vec<i16>,
    pub prices: Vec<i16>,
    /// The indices of some symmetries of the program. They include all that are used at this node and below.
    pub symmetries: Vec<u32>,
    /// The number of branchings above it.
    pub depth: i32,
}

/// A row that may still fail. It has at least two columns.
pub(super) struct OpenRow {
    /// Its index in the program.
    pub index: usize,
    /// The end of its entries.
    end: usize,
    pub is_upper: bool,
    /// The bound on its columns, which is at least 1.
    pub bound: i16,
    pub price: i16,
}

/// The free slots, renumbered as *columns*, and the open rows.
#[derive(Default)]
pub(super) struct Residual {
    pub cost: i32,
    /// The limit on the cost of the columns.
    pub limit: i32,
    /// For each column: its slot, its value, and the number of its rows.
    pub slots: Vec<Slot>,
    pub values: Vec<i16>,
    pub degrees: Vec<u32>,
    /// For each free slot, its column.
    pub columns: Vec<u16>,
    pub entries: Vec<u16>,
    rows: Vec<OpenRow>,
}

impl Residual {
    /// Each open row, with its columns.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = (&OpenRow, &[u16])> {
        let mut start = 0;
        self.rows.iter().map(move |row| (row, &self.entries[std::mem::replace(&mut start, row.end)..row.end]))
    }

    /// Fixes the slots that a single row forces, and those in no open row the cheaper way. Returns false if a row fails.
    pub fn reduce(&mut self, program: &Program, node: &mut Node) -> bool {
        loop {
            match self.gather(program, node) {
                None => return false,
                Some(true) => break,
                Some(false) => {}
            }
        }
        self.degrees.clear();
        self.degrees.resize(program.slots, 0);
        self.entries.iter().for_each(|&slot| self.degrees[usize::from(slot)] += 1);
        self.columns.resize(program.slots, 0);
        self.slots.clear();
        self.values.clear();
        (self.cost, self.limit) = (program.cost, program.limit);
        for (slot, fixing) in node.fixings.iter_mut().enumerate() {
            if self.degrees[slot] > 0 {
                self.columns[slot] = self.slots.len() as u16;
                self.slots.push(slot as Slot);
                self.values.push(node.values[slot]);
            } else if *fixing == Fixing::Free {
                *fixing = if program.cost > 0 { Fixing::Empty } else { Fixing::Occupied };
            }
            self.limit -= program.cost * i32::from(*fixing == Fixing::Occupied);
        }
        self.degrees.retain(|&degree| degree > 0);
        self.entries.iter_mut().for_each(|entry| *entry = self.columns[usize::from(*entry)]);
        true
    }

    /// Lists the open rows with their free slots. Returns `None` if a row fails, or else whether none forced a slot.
    fn gather(&mut self, program: &Program, node: &mut Node) -> Option<bool> {
        self.rows.clear();
        self.entries.clear();
        let mut is_settled = true;
        for (index, row) in program.rows.iter().enumerate() {
            let (start, mut free, mut left) = (self.entries.len(), 0, row.bound as i32);
            self.entries.resize(start + row.slots.len(), 0);
            for &slot in &row.slots {
                let fixing = node.fixings[slot as usize];
                self.entries[start + free] = slot as u16;
                free += usize::from(fixing == Fixing::Free);
                left -= i32::from(fixing == Fixing::Occupied);
            }
            self.entries.truncate(start + free);
            // How many more of its free slots may be empty under a lower bound, or occupied under an upper one.
            let spare = if row.is_upper { left } else { free as i32 - left };
            if spare < 0 {
                return None;
            } else if spare >= free as i32 {
                self.entries.truncate(start);
            } else if spare == 0 {
                let forced = if row.is_upper { Fixing::Empty } else { Fixing::Occupied };
                self.entries.drain(start..).for_each(|slot| node.fixings[usize::from(slot)] = forced);
                is_settled = false;
            } else {
                let (end, is_upper, price) = (start + free, row.is_upper, node.prices[index]);
                self.rows.push(OpenRow { index, end, is_upper, bound: left as i16, price });
            }
        }
        Some(is_settled)
    }
}

//! The conflicts of a model as a table of masks, by row.

use crate::error::Result;
use crate::model::{Adjacency, Slot};
use crate::run::{Budget, Lease};

/// An empty row, with a bit for each of its slots that may still be placed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub number: usize,
    pub candidates: u64,
}

impl Row {
    /// The number of candidates.
    #[inline(always)]
    pub fn width(self) -> usize {
        self.candidates.count_ones() as usize
    }
}

/// For each candidate of a row, by its bit, the number of placements that have it.
pub(super) type Tallies = [u128; 64];

/// For each slot and each row, a mask of the row's slots that do not conflict with that slot.
pub(super) struct Grid {
    pub rows: usize,
    compatible: Vec<u64>,
    _lease: Lease,
}

impl Grid {
    pub fn of(rows: &[Vec<Slot>], adjacency: &Adjacency, budget: &Budget) -> Result<Self> {
        let mut lease = budget.lease(0)?;
        let mut compatible = lease.table(rows.len() * 64 * rows.len(), 0)?;
        for (number, row) in rows.iter().enumerate() {
            for (bit, &slot) in row.iter().enumerate() {
                for (mask, other) in compatible[(number * 64 + bit) * rows.len()..].iter_mut().zip(rows) {
                    *mask = other
                        .iter()
                        .enumerate()
                        .map(|(bit, &other)| u64::from(!adjacency.conflict(slot, other)) << bit)
                        .sum();
                }
            }
        }
        Ok(Self { rows: rows.len(), compatible, _lease: lease })
    }

    /// The masks of the slot at this bit of a row, indexed by the number of the other row.
    #[inline(always)]
    pub fn compatible_with(&self, row: Row, bit: usize) -> &[u64] {
        &self.compatible[(row.number * 64 + bit) * self.rows..][..self.rows]
    }
}

//! The states of a sweep over strips, and the buffers in which equal ones are merged.
//!
//! A layer may be far larger than any cache. So its states are first sorted into bins by their hashes, and each bin is
//! then merged in a small table.

use std::sync::{Mutex, PoisonError};

use crate::error::Result;
use crate::run::{Budget, Lease};

#[derive(Clone, Copy, Default)]
pub(super) struct State {
    /// A node of each strip, where [`place_of_strip`] says.
    pub nodes: [u64; 2],
    pub loss: i32,
    /// The index of a state in the last layer, followed by a bit for each slot since.
    pub origin: u32,
}

pub(super) fn bits_per_strip(strips: usize) -> u32 {
    (u64::BITS / strips.div_ceil(2) as u32).min(30)
}

/// The word and the lowest bit of the node of one of so many strips.
pub(super) fn place_of_strip(strip: usize, strips: usize) -> (usize, u32) {
    (strip % 2, strip as u32 / 2 * bits_per_strip(strips))
}

impl State {
    fn hash(&self) -> u64 {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let folded = self.nodes[1].wrapping_mul(ODD) ^ self.nodes[0];
        (folded ^ folded >> 29).wrapping_mul(ODD)
    }

    /// The high bits of the hash choose one of so many bins.
    fn bin(&self, bins: usize) -> usize {
        (((self.hash() >> 48) * bins as u64) >> 16) as usize
    }
}

/// Some states, with the lease on their memory.
pub(super) struct Part {
    pub states: Vec<State>,
    /// If they are sorted: where each bin starts, and where the last ends.
    starts: Vec<usize>,
    lease: Lease,
}

/// Parts that are kept for their memory, since fresh pages cost as much as the work on them.
#[derive(Default)]
pub(super) struct Spares(Mutex<Vec<Part>>);

impl Spares {
    pub fn take(&self, budget: &Budget) -> Result<Part> {
        let Some(mut part) = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop() else {
            return Ok(Part { states: Vec::new(), starts: Vec::new(), lease: budget.lease(0)? });
        };
        part.states.clear();
        Ok(part)
    }

    pub fn give(&self, parts: impl IntoIterator<Item = Part>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(parts);
    }
}

impl Part {
    pub fn push(&mut self, states: &[State]) -> Result<()> {
        let (length, capacity) = (self.states.len() + states.len(), self.states.capacity());
        if length > capacity {
            self.lease.grow((length + length / 4 - capacity) * size_of::<State>())?;
            self.states.reserve_exact(states.len() + length / 4);
        }
        self.states.extend_from_slice(states);
        Ok(())
    }

    /// Takes these states, sorted into so many bins by counting.
    pub fn sorting(mut self, states: &[State], bins: usize) -> Result<Self> {
        self.lease.refit(&mut self.states, states.len())?;
        self.lease.refit(&mut self.starts, bins + 1)?;
        self.states.resize(states.len(), State::default());
        self.starts.resize(bins + 1, 0);
        states.iter().for_each(|state| self.starts[state.bin(bins)] += 1);
        (0..bins).for_each(|bin| self.starts[bin + 1] += self.starts[bin]);
        for state in states {
            let start = &mut self.starts[state.bin(bins)];
            *start -= 1;
            self.states[*start] = *state;
        }
        Ok(self)
    }

    /// Takes one bin of some sorted parts. Of the states with the same nodes, it keeps one of least loss.
    pub fn merging(mut self, parts: &[Self], bin: usize) -> Result<Self> {
        const VACANT: u32 = u32::MAX;
        let runs = || parts.iter().map(|part| &part.states[part.starts[bin]..part.starts[bin + 1]]);
        let number: usize = runs().map(<[State]>::len).sum();
        self.lease.refit(&mut self.states, number)?;
        let (states, mut table) = (&mut self.states, vec![VACANT; (3 * number).next_power_of_two()]);
        for state in runs().flatten() {
            let mut place = (state.hash() >> 24) as usize & (table.len() - 1);
            while states.get(table[place] as usize).is_some_and(|known| known.nodes != state.nodes) {
                place = (place + 1) & (table.len() - 1);
            }
            match states.get_mut(table[place] as usize) {
                Some(known) if state.loss < known.loss => *known = *state,
                Some(_) => {}
                None => {
                    table[place] = states.len() as u32;
                    states.push(*state);
                }
            }
        }
        Ok(self)
    }
}

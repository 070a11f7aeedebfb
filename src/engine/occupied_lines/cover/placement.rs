//! Looks for pieces that stand on all the occupied lines, and on none of the empty ones.
//!
//! It is the search for an exact cover, loosened: it branches on the waiting line with the fewest candidates, and a
//! piece may skip a family only while that family has fewer waiting lines than there are pieces left.

use super::lines::{Families, members};
use super::{Acceptance, Company, RiderCover};
use crate::engine::cases::{Halt, Meter};
use crate::engine::occupied_lines::{MOST_FAMILIES, MOST_LINES};
use crate::model::Slot;

/// The steps of a node, for each of its candidates, for each slot of an open row, and to check the other rules.
/// Rough, hand-set values.
const STEPS_PER_NODE: usize = 100;
const STEPS_PER_CANDIDATE: usize = 12;
const STEPS_PER_SLOT: usize = 3;
const STEPS_PER_ACCEPTANCE: usize = 3000;

/// A slot, with its line in each family. A family that the piece lacks has line 0.
#[derive(Clone, Copy)]
struct Candidate {
    slot: Slot,
    lines: [u8; MOST_FAMILIES],
}

/// The slots of a problem, row by row.
pub(super) struct Placer {
    by_row: Vec<Vec<Candidate>>,
    families: usize,
    is_peaceful: bool,
    pieces: usize,
    accepts: Box<Acceptance>,
}

impl Placer {
    pub fn new(problem: &RiderCover, pieces: usize, accepts: Box<Acceptance>) -> Self {
        let incidence = &problem.incidence;
        let mut by_row = vec![Vec::new(); incidence.families[1].len()];
        for (point, slot) in problem.slots.iter().enumerate() {
            let lines = incidence.numbers_within_families(point);
            by_row[usize::from(lines[1])].extend(slot.map(|slot| Candidate { slot, lines }));
        }
        Self {
            by_row,
            families: incidence.families.len(),
            is_peaceful: problem.company == Company::Forbidden,
            pieces,
            accepts,
        }
    }

    pub fn search(&self, occupied: Families, empty: Families, meter: &mut Meter) -> Result<(), Halt> {
        let (mut candidates, mut reached, mut steps) = (Vec::new(), Families::default(), STEPS_PER_NODE);
        let is_open = |family: usize, line: u8| empty[family] >> line & 1 == 0;
        for (row, slots) in (0..).zip(&self.by_row).filter(|&(row, _)| is_open(1, row)) {
            let before = candidates.len();
            for candidate in slots
                .iter()
                .filter(|own| [0, 2, 3].map(|family| is_open(family, own.lines[family])) == [true; 3])
            {
                (0..MOST_FAMILIES).for_each(|family| reached[family] |= 1 << candidate.lines[family]);
                candidates.push(*candidate);
            }
            steps += STEPS_PER_SLOT * slots.len();
            if candidates.len() == before && occupied[1] >> row & 1 == 1 {
                break;
            }
        }
        meter.spend(steps)?;
        if (0..MOST_FAMILIES).any(|family| occupied[family] & !reached[family] != 0) {
            return Ok(());
        }
        Search { placer: self, candidates, placed: Vec::new(), meter }.place(0, occupied, None, self.pieces)
    }
}

struct Search<'a, 'b> {
    placer: &'a Placer,
    /// The candidates of each node on the current branch, one list after another.
    candidates: Vec<Candidate>,
    placed: Vec<Slot>,
    meter: &'a mut Meter<'b>,
}

impl Search<'_, '_> {
    /// Places so many more pieces, on candidates from `start` on. `waiting` has the occupied lines that hold no piece
    /// yet, and `last` is the piece that was placed last.
    fn place(
        &mut self,
        start: usize,
        waiting: Families,
        last: Option<Candidate>,
        pieces: usize,
    ) -> Result<(), Halt> {
        let (end, families) = (self.candidates.len(), self.placer.families);
        self.meter.spend(STEPS_PER_NODE + STEPS_PER_CANDIDATE * (end - start))?;
        let numbers = waiting.map(|lines| lines.count_ones() as usize);
        if numbers.iter().any(|&number| number > pieces) {
            return Ok(());
        } else if pieces == 0 {
            self.meter.spend(STEPS_PER_ACCEPTANCE)?;
            return if (self.placer.accepts)(&self.placed) {
                Err(Halt::Found(self.placed.clone()))
            } else {
                Ok(())
            };
        }
        let mut allowed: Families =
            std::array::from_fn(|family| if numbers[family] == pieces { waiting[family] } else { !0 });
        if let Some(last) = last.filter(|_| self.placer.is_peaceful) {
            (0..families).for_each(|family| allowed[family] &= !(1 << last.lines[family]));
        }
        let mut on_line = [[0u16; MOST_LINES]; MOST_FAMILIES];
        for index in start..end {
            let candidate = self.candidates[index];
            if (0..MOST_FAMILIES).all(|family| allowed[family] >> candidate.lines[family] & 1 == 1) {
                (0..MOST_FAMILIES)
                    .for_each(|family| on_line[family][usize::from(candidate.lines[family])] += 1);
                self.candidates.push(candidate);
            }
        }
        let lines = (0..families).flat_map(|family| members(waiting[family]).map(move |line| (family, line)));
        let scarcest = lines.min_by_key(|&(family, line)| on_line[family][line]);
        // Each candidate that is tried moves to the front, where the later branches do not see it.
        let mut tried = end;
        for index in end..self.candidates.len() {
            let candidate = self.candidates[index];
            if scarcest.is_none_or(|(family, line)| usize::from(candidate.lines[family]) == line) {
                self.candidates.swap(tried, index);
                tried += 1;
                self.placed.push(candidate.slot);
                let waiting = std::array::from_fn(|family| waiting[family] & !(1 << candidate.lines[family]));
                self.place(tried, waiting, Some(candidate), pieces - 1)?;
                self.placed.pop();
            }
        }
        self.candidates.truncate(end);
        Ok(())
    }
}

//! Finds the fewest clues that leave one solution, by iterative deepening over the sets of clues.
//!
//! Where the solutions of a set can be listed, its larger sets are tried against that list: each further clue keeps the
//! solutions that have it. Until then each set is a search of its own. Both ways take the sets in the same order, so the
//! puzzle does not depend on the memory at hand.

use rand::seq::SliceRandom;

use super::Draft;
use super::solutions::Solutions;
use crate::algebra::Random;
use crate::engine::orbit_representatives;
use crate::error::{Error, Result};
use crate::model::{Lists, Slot, turns_of};
use crate::run::Lease;

/// A list is given up at this many pieces, counted in one solution of each orbit. Hand-set. Under test
/// the lists are short, so that small problems take both ways.
const MOST_LISTED_PIECES: usize = if cfg!(test) { 100 } else { 1 << 23 };
/// A list is also given up once it has this many solutions for each set of clues that it would serve. Hand-set.
const SOLUTIONS_A_SET: usize = 64;
/// The memory of a listed solution, and of each of its pieces with its entries in the lists by clue.
const BYTES_A_SOLUTION: usize = 48;
const BYTES_A_PIECE: usize = 12;

pub(super) struct Fewest<'a> {
    solutions: &'a Solutions<'a>,
    /// The slots in the order in which they are tried as clues, with each orbit together. A *rank* is an index into it.
    order: Vec<Slot>,
    rank_of: Vec<u32>,
    /// For each rank, whether it begins an orbit. A symmetry takes any set of clues to one whose first clue does.
    begins_orbit: Vec<bool>,
    clues: Vec<Slot>,
}

/// All the solutions with some clues, each as ascending ranks.
struct List {
    solutions: Vec<Vec<u32>>,
    _lease: Lease,
}

impl<'a> Fewest<'a> {
    pub fn new(solutions: &'a Solutions<'a>, random: &mut Random) -> Self {
        let model = solutions.model;
        let (mut slots, mut is_taken) = (Vec::from_iter(model.slots()), vec![false; model.len()]);
        slots.shuffle(random);
        let (mut order, mut begins_orbit) = (Vec::new(), Vec::new());
        for first in slots {
            for slot in
                [first].into_iter().chain(model.symmetries.iter().map(|images| images[first as usize]))
            {
                if !std::mem::replace(&mut is_taken[slot as usize], true) {
                    order.push(slot);
                    begins_orbit.push(slot == first);
                }
            }
        }
        Self { solutions, rank_of: turns_of(&order), order, begins_orbit, clues: Vec::new() }
    }

    /// Raises the lower bound on the clues, until it meets the best puzzle or gives a better one.
    pub fn improve(mut self, best: &mut Draft, at_least: &mut usize) -> Result<()> {
        let (mut list, mut longest_tried) = (None, 0);
        while *at_least < best.clues.len() {
            self.solutions.budget.announce(format!("from {at_least} to {} clues", best.clues.len()));
            let longest = self.longest_list(*at_least, best.solution.len());
            if list.is_none() && longest > longest_tried {
                (list, longest_tried) = (self.list(longest)?, longest);
            }
            let found = match &list {
                Some(list) => self.in_whole_list(list, 0, *at_least)?,
                None => self.by_searches(0, *at_least, best.solution.len())?,
            };
            match found {
                Some(solution) => *best = Draft { clues: self.clues.clone(), solution },
                None => *at_least += 1,
            }
        }
        self.solutions.budget.announce(String::new());
        Ok(())
    }

    /// The most orbits of solutions that are worth listing, for so many `more` clues. A solution has about so many `pieces`.
    fn longest_list(&self, more: usize, pieces: usize) -> usize {
        let sets = self.order.len().saturating_pow(more as u32);
        sets.saturating_mul(SOLUTIONS_A_SET).min(MOST_LISTED_PIECES / pieces.max(1))
    }

    /// The ranks from this one on that the next clue may have.
    fn next_ranks(&self, from: u32) -> Vec<u32> {
        (from..self.order.len() as u32)
            .filter(|&rank| !self.clues.is_empty() || self.begins_orbit[rank as usize])
            .collect()
    }

    /// Adds so many `more` clues, of the ranks `from` one on, to leave one solution, which it returns. If there are no such
    /// clues, it adds none.
    fn by_searches(&mut self, from: u32, more: usize, pieces: usize) -> Result<Option<Vec<Slot>>> {
        for rank in self.next_ranks(from) {
            let slot = self.order[rank as usize];
            if !self.solutions.may_join(&self.clues, slot) {
                continue;
            }
            self.clues.push(slot);
            let found = if more == 1 {
                self.solutions.only(&self.clues)?
            } else if let Some(list) = self.list(self.longest_list(more - 1, pieces))? {
                self.in_whole_list(&list, rank + 1, more - 1)?
            } else {
                self.by_searches(rank + 1, more - 1, pieces)?
            };
            if found.is_some() {
                return Ok(found);
            }
            self.clues.pop();
        }
        Ok(None)
    }

    /// As [`Self::by_searches`], given all the solutions with the clues so far.
    fn in_whole_list(&mut self, list: &List, from: u32, more: usize) -> Result<Option<Vec<Slot>>> {
        let found =
            self.among(&list.solutions, &Vec::from_iter(0..list.solutions.len() as u32), from, more)?;
        Ok(found.map(|ranks| ranks.iter().map(|&rank| self.order[rank as usize]).collect()))
    }

    /// `left` are the indices of the solutions that have the clues so far.
    fn among<'b>(
        &mut self,
        all: &'b [Vec<u32>],
        left: &[u32],
        from: u32,
        more: usize,
    ) -> Result<Option<&'b [u32]>> {
        if let [only] = left {
            return Ok(Some(&all[*only as usize]));
        } else if more == 0 {
            return Ok(None);
        }
        self.solutions.budget.check()?;
        let entries = |&index: &u32| {
            let ranks = &all[index as usize];
            ranks[ranks.partition_point(|&rank| rank < from)..].iter().map(move |&rank| (rank, index))
        };
        let having = Lists::gather(self.order.len(), || left.iter().flat_map(entries));
        for rank in self.next_ranks(from) {
            // A clue that rules out no solution is needless.
            if (1..left.len()).contains(&having.of(rank).len()) {
                self.clues.push(self.order[rank as usize]);
                if let Some(found) = self.among(all, having.of(rank), rank + 1, more - 1)? {
                    return Ok(Some(found));
                }
                self.clues.pop();
            }
        }
        Ok(None)
    }

    /// All the solutions with the clues so far, unless they have more than so many orbits, or do not fit the memory.
    fn list(&self, most: usize) -> Result<Option<List>> {
        let budget = self.solutions.budget;
        let list = || {
            let (mut solutions, mut lease) = (Vec::new(), budget.lease(0)?);
            if let Some(rest) = self.solutions.rest(&self.clues) {
                let has_slots = rest.model.len() > 0;
                let found =
                    has_slots.then(|| orbit_representatives(&rest.model, most, budget)).transpose()?;
                let Some(found) = found.flatten() else { return Ok(None) };
                for slots in found {
                    let images = rest.model.symmetries.iter();
                    let images =
                        images.map(|images| slots.iter().map(|&slot| images[slot as usize]).collect());
                    for image in images.chain([slots.clone()]) {
                        let mut ranks = Solutions::completed(&self.clues, &rest, &image);
                        ranks.iter_mut().for_each(|slot| *slot = self.rank_of[*slot as usize]);
                        ranks.sort_unstable();
                        lease.grow(BYTES_A_SOLUTION + BYTES_A_PIECE * ranks.len())?;
                        solutions.push(ranks);
                    }
                    budget.check()?;
                }
            }
            solutions.sort_unstable();
            solutions.dedup();
            Ok(Some(List { solutions, _lease: lease }))
        };
        match list() {
            Err(Error::OutOfMemory(_) | Error::Limit(_)) => Ok(None),
            list => list,
        }
    }
}

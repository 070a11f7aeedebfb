//! The steps of a sweep. A slot's *turn* is its place in the order. Its *rank* is its place among the slots and
//! covers that are on the frontier, sorted by turn, and is also its bit in a key.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::states;
use crate::engine::transfer::{States, Transfer};
use crate::error::Result;
use crate::model::{Conflicts, Frontier, Slot};
use crate::run::{Budget, Lease, Poller};

/// Roughly the work of ranking one conflict, which sets how often the budget is polled.
const STEPS_A_CONFLICT: usize = 10;

/// What deciding one slot does to the frontier. It speaks only of ranks, so the steps of one row
/// equal those of the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Step {
    /// Whether the slot is on the frontier. If so it has rank 0, and leaves the frontier in this step.
    pub may_be_barred: bool,
    /// The ranks at which new slots are then inserted before others, in ascending order.
    pub joining: Vec<u16>,
    /// The ranks whose bits are set if the slot is placed: the slots that it bars and the covers that it
    /// meets.
    pub bars: Vec<u16>,
    /// The number of covers whose last guard is this slot. They hold the first ranks; a state goes on only if
    /// their bits are set, and the bits then leave the frontier.
    pub closes: u16,
}

/// The steps of a sweep, with each distinct step stored once.
pub(super) struct Schedule {
    distinct: Vec<Step>,
    sequence: Vec<u32>,
    pub width: usize,
    _lease: Lease,
}

impl Schedule {
    pub fn of(conflicts: &Conflicts, order: &[Slot], budget: &Budget) -> Result<Self> {
        let turns = Frontier::of(&conflicts.model, order).turns;
        let (mut lease, mut poller) = (budget.lease(0)?, Poller::new(budget));
        let (mut numbers, mut distinct, mut sequence) = (FxHashMap::default(), Vec::new(), Vec::new());
        // A slot is known by its turn, and a cover by the turn of its last guard and a number from 1.
        let mut guarded = vec![Vec::new(); order.len()];
        for (number, cover) in (1u32..).zip(&conflicts.model.cover_constraints) {
            let last = cover.guards.iter().map(|&slot| turns[slot as usize]).max().unwrap_or(0);
            cover.guards.iter().for_each(|&slot| guarded[slot as usize].push((last, number)));
        }
        let (mut frontier, mut width) = (VecDeque::new(), 0);
        for (turn, &slot) in (0..).zip(order) {
            let may_be_barred = frontier.front() == Some(&(turn, 0));
            if may_be_barred {
                frontier.pop_front();
            }
            let neighbours = conflicts.neighbours(slot).map(|other| (turns[other as usize], 0));
            let mut later: Vec<_> = neighbours
                .filter(|other| other.0 > turn)
                .chain(std::mem::take(&mut guarded[slot as usize]))
                .collect();
            later.sort_unstable();
            later.dedup();
            poller.record(STEPS_A_CONFLICT * conflicts.reach(slot))?;
            let mut step = Step { may_be_barred, joining: Vec::new(), bars: Vec::new(), closes: 0 };
            for other in later {
                let rank = frontier.binary_search(&other).unwrap_or_else(|rank| {
                    step.joining.extend((rank < frontier.len()).then_some(rank as u16));
                    frontier.insert(rank, other);
                    rank
                });
                step.bars.push(rank as u16);
            }
            width = width.max(frontier.len());
            while frontier.front().is_some_and(|first| first.0 == turn) {
                frontier.pop_front();
                step.closes += 1;
            }
            if !numbers.contains_key(&step) {
                lease.grow(2 * size_of::<Step>() + 8 * step.bars.len())?;
                numbers.insert(step.clone(), distinct.len() as u32);
                distinct.push(step.clone());
            }
            sequence.push(numbers[&step]);
        }
        Ok(Self { distinct, sequence, width, _lease: lease })
    }

    pub fn step(&self, turn: usize) -> &Step {
        &self.distinct[self.sequence[turn] as usize]
    }
}

impl Transfer for Schedule {
    fn sequence(&self) -> &[u32] {
        &self.sequence
    }

    fn marks(&self) -> Vec<u64> {
        let steps = self.distinct.iter().flat_map(|Step { may_be_barred, joining, bars, closes }| {
            let ranks = joining.iter().chain(bars).copied();
            [u16::from(*may_be_barred), *closes, joining.len() as u16, bars.len() as u16]
                .into_iter()
                .chain(ranks)
        });
        steps.map(u64::from).chain(self.sequence.iter().map(|&step| step.into())).collect()
    }

    fn start<'a>(&'a self, budget: &'a Budget) -> Result<Box<dyn States + 'a>> {
        states::initial(self, budget)
    }
}

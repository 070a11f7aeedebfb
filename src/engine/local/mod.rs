//! Local search, which finds good placements early under any constraints, and proves nothing.
//!
//! `counters` puts the constraints in one form, `state` prices the changes to a placement, and `walk` makes them. The
//! search takes turns among *spaces*: the placements that some symmetries fix, and all of them. A
//! smaller space is searched far sooner, and often has an optimum.

mod counters;
mod greedy;
mod sparse_set;
mod state;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use greedy::greedy;
use walk::Walk;

use num_integer::Integer;

use crate::algebra::Degrees;
use crate::error::Result;
use crate::model::{Model, Part, Quotient, Slot};
use crate::run::{Budget, Lease};

// These are rough hand-set values.

/// The steps to set up a space, for each entry of the model.
const SETUP_STEPS_PER_ENTRY: u64 = 40;
/// A space takes as much memory as so many copies of its model, and so many bytes more for each slot and each pair.
const COPIES_OF_THE_MODEL: usize = 3;
const BYTES_PER_SLOT_OR_PAIR: usize = 64;
/// The smaller spaces are set up once a search is granted this many times the steps that it takes for one.
const SETUP_ALLOWANCE: u64 = 8;
/// At most so many symmetric spaces are tried.
const MOST_SYMMETRIC_SPACES: usize = 12;
/// A space is stale once it has failed for so many steps for each pair of its slots. It then has a turn only in one of so
/// many cycles.
const PATIENCE: u64 = 1000;
const CYCLES_OF_A_STALE_TURN: usize = 5;
/// A space's turn has at most so many steps.
const LONGEST_TURN: u64 = 2_000_000;

/// What a search looks for.
pub(crate) struct LocalGoal {
    /// The range of the number of each kind.
    pub window: Vec<Degrees>,
    /// How many of the score's covers may be other than they are wanted.
    pub most_misses: usize,
}

/// The placements that a subgroup fixes.
struct Space {
    walk: Walk,
    /// For each slot of the whole model, its orbit.
    slots: Vec<Option<Slot>>,
    /// The steps since its last success.
    fruitless_steps: u64,
    _lease: Lease,
}

pub(crate) struct LocalSearch {
    whole: Walk,
    wants_high_score: bool,
    has_spaces: bool,
    spaces: Vec<Space>,
    /// The number of turns that have failed, which says whose is next.
    turn: usize,
    _lease: Lease,
}

impl LocalSearch {
    /// The search begins from the slots of `start`.
    pub fn new(model: &Model, wants_high_score: bool, start: &[Slot], budget: &Budget) -> Result<Self> {
        let lease = budget.lease(bytes(model))?;
        let mut whole = Walk::new(model.clone(), wants_high_score);
        for &slot in start {
            budget.check()?;
            whole.state.flip(slot);
        }
        Ok(Self { whole, wants_high_score, has_spaces: false, spaces: Vec::new(), turn: 0, _lease: lease })
    }

    /// Looks for a placement that meets the goal, for about so many steps. A space that succeeds has the next turn too.
    pub fn search(&mut self, goal: &LocalGoal, steps: u64, budget: &Budget) -> Result<Option<Vec<Slot>>> {
        let setup_steps = SETUP_STEPS_PER_ENTRY * self.whole.state.model.constraint_size() as u64;
        if !self.has_spaces && steps / SETUP_ALLOWANCE >= setup_steps {
            self.set_up_spaces(budget)?;
        }
        let turns = self.turns(goal);
        let turn_steps = (steps / (2 * self.spaces.len() as u64 + 1)).clamp(1, LONGEST_TURN);
        for _ in 0..steps.div_ceil(turn_steps) {
            if let Some(Space { walk, slots, fruitless_steps, .. }) =
                self.spaces.get_mut(turns[self.turn % turns.len()])
            {
                *fruitless_steps = fruitless_steps.saturating_add(turn_steps);
                if walk.search(goal, turn_steps, budget)? {
                    *fruitless_steps = 0;
                    let is_placed = |slot: &Slot| {
                        slots[*slot as usize].is_some_and(|own| walk.state.placed.contains(own))
                    };
                    return Ok(Some(self.whole.state.model.slots().filter(is_placed).collect()));
                }
            } else if self.whole.search(goal, turn_steps, budget)? {
                return Ok(Some(self.whole.state.placed.items.clone()));
            }
            self.turn = self.turn.wrapping_add(1);
        }
        Ok(None)
    }

    /// The order of the turns. A number past the last space is the whole model's, which has a third of them or more.
    fn turns(&self, goal: &LocalGoal) -> Vec<usize> {
        let spaces = self.spaces.iter().enumerate();
        let suited = Vec::from_iter(
            spaces.filter(|(_, space)| orbits_may_add_up(&space.walk.state.model, &goal.window)),
        );
        let is_fresh =
            |space: &Space| space.fruitless_steps / PATIENCE < (space.walk.state.model.len() as u64).pow(2);
        let cycle = |cycle: usize| {
            let own = suited
                .iter()
                .filter(move |(_, space)| cycle == 0 || is_fresh(space))
                .map(|(number, _)| *number);
            own.chain(vec![self.spaces.len(); suited.len() / 2 + 1])
        };
        (0..CYCLES_OF_A_STALE_TURN).flat_map(cycle).collect()
    }

    /// Spaces are left out once the memory has no room for them.
    fn set_up_spaces(&mut self, budget: &Budget) -> Result<()> {
        let model = &self.whole.state.model;
        for generators in subgroups(&model.symmetries) {
            let Some(Quotient { model: own, orbits: slots, .. }) = model.quotient(&generators, true, &[])
            else {
                continue;
            };
            budget.check()?;
            let Ok(lease) = budget.lease(bytes(&own)) else {
                break;
            };
            if own.len() > 0 && !own.is_infeasible() {
                self.spaces.push(Space {
                    walk: Walk::new(own, self.wants_high_score),
                    slots,
                    fruitless_steps: 0,
                    _lease: lease,
                });
            }
        }
        (self.has_spaces, self.turn) = (true, 0);
        Ok(())
    }
}

/// Looks for a placement that holds the given slots, for about so many steps. Every kind must be counted.
pub(crate) fn find_locally(
    model: &Model,
    given: &[Slot],
    steps: u64,
    budget: &Budget,
) -> Result<Option<Vec<Slot>>> {
    let Some(Part { mut model, origins, .. }) = model.placing(given) else { return Ok(None) };
    // A score that is to lie in a range is a constraint like any other.
    model.cardinalities.extend(model.score.take());
    let goal = LocalGoal { window: model.window(), most_misses: 0 };
    let found = LocalSearch::new(&model, true, &[], budget)?.search(&goal, steps, budget)?;
    Ok(found
        .map(|slots| slots.iter().map(|&slot| origins[slot as usize]).chain(given.iter().copied()).collect()))
}

fn bytes(model: &Model) -> usize {
    COPIES_OF_THE_MODEL * model.bytes() + BYTES_PER_SLOT_OR_PAIR * (model.len() + model.pairs.len())
}

/// Whether each kind's range has a number that the greatest common divisor of its orbits' sizes divides.
fn orbits_may_add_up(model: &Model, window: &[Degrees]) -> bool {
    let mut divisors = vec![0u32; window.len()];
    model
        .slots()
        .for_each(|slot| divisors[model.kind(slot)] = divisors[model.kind(slot)].gcd(&model.power(slot)));
    divisors.iter().zip(window).all(|(&divisor, range)| {
        range.most - range.most.checked_rem(divisor).unwrap_or(range.most) >= range.least
    })
}

/// Generators for one cyclic subgroup from each class of conjugates. The identity is not among the symmetries.
fn subgroups(symmetries: &[Vec<Slot>]) -> Vec<Vec<Vec<Slot>>> {
    let (mut generators, mut is_seen) = (Vec::new(), vec![false; symmetries.len()]);
    for (index, own) in symmetries.iter().enumerate() {
        if is_seen[index] || generators.len() == MOST_SYMMETRIC_SPACES {
            continue;
        }
        // `other` is a conjugate if some symmetry s has s∘own = other∘s.
        let intertwines = |s: &Vec<Slot>, other: &Vec<Slot>| {
            (0..s.len()).all(|slot| s[own[slot] as usize] == other[s[slot] as usize])
        };
        for (other, is_seen) in symmetries.iter().zip(&mut is_seen) {
            *is_seen |= symmetries.iter().any(|s| intertwines(s, other));
        }
        generators.push(vec![own.clone()]);
    }
    generators
}

//! Reasoning on a model of pairs and plain covers: which slots are forced, impossible or equivalent.

use super::conflicts::PairGraph;
use super::{Cover, Lists, Model, Slot, Substitution};
use crate::algebra::strong_components;
use crate::error::Result;
use crate::run::{Budget, Poller};

/// What is known of each slot of a model.
pub(super) struct Propagation<'a> {
    model: &'a Model,
    graph: PairGraph,
    /// The covers that each slot guards.
    guarded: Lists,
    is_possible: Vec<bool>,
    /// The slots that are ruled out, in that order.
    trail: Vec<Slot>,
    /// The covers that have lost a guard since they were last examined.
    pending: Vec<u32>,
    is_pending: Vec<bool>,
    /// The tests for a conflict that have been made so far.
    pub steps: usize,
    poller: Poller<'a>,
}

impl<'a> Propagation<'a> {
    /// Starts with every slot possible but those that conflict with themselves.
    pub fn of(model: &'a Model, budget: &'a Budget) -> Self {
        let covers = &model.cover_constraints;
        let guards = || {
            (0..).zip(covers).flat_map(|(index, cover)| cover.guards.iter().map(move |&slot| (slot, index)))
        };
        let mut propagation = Self {
            model,
            graph: PairGraph::of(model),
            guarded: Lists::gather(model.len(), guards),
            is_possible: vec![true; model.len()],
            trail: Vec::new(),
            pending: (0..covers.len() as u32).collect(),
            is_pending: vec![true; covers.len()],
            steps: 0,
            poller: Poller::new(budget),
        };
        model.pairs.iter().filter(|[a, b]| a == b).for_each(|&[slot, _]| propagation.rule_out(slot));
        propagation
    }

    fn rule_out(&mut self, slot: Slot) {
        if std::mem::take(&mut self.is_possible[slot as usize]) {
            self.trail.push(slot);
            let is_new = |&&cover: &&u32| !std::mem::replace(&mut self.is_pending[cover as usize], true);
            self.pending.extend(self.guarded.of(slot).iter().filter(is_new));
        }
    }

    fn guards(&self, cover: usize) -> impl Iterator<Item = Slot> {
        let guards = &self.model.cover_constraints[cover].guards;
        guards.iter().copied().filter(|&slot| self.is_possible[slot as usize])
    }

    /// Rules out each slot that conflicts with all the possible guards of a cover, until there is none. Returns
    /// whether every cover still has a guard.
    pub fn propagate(&mut self) -> Result<bool> {
        let (mut guards, mut ruled_out) = (Vec::new(), Vec::new());
        while let Some(cover) = self.pending.pop() {
            self.is_pending[cover as usize] = false;
            guards.clear();
            guards.extend(self.guards(cover as usize));
            let Some((&first, others)) = guards.split_first() else {
                self.pending.drain(..).for_each(|cover| self.is_pending[cover as usize] = false);
                return Ok(false);
            };
            let is_excluded = |&&slot: &&Slot| {
                self.is_possible[slot as usize] && others.iter().all(|&guard| self.graph.joins(guard, slot))
            };
            ruled_out.extend(self.graph.around(first).iter().filter(is_excluded));
            let steps =
                self.model.cover_constraints[cover as usize].guards.len() + self.graph.around(first).len();
            self.steps += steps;
            self.poller.record(steps)?;
            ruled_out.drain(..).for_each(|slot| self.rule_out(slot));
        }
        Ok(true)
    }

    /// Tries a piece on each slot in turn, until `most_steps` are spent. A *failed literal*, whose piece would leave
    /// some cover with no guard, is ruled out. Returns `None` if no placement is left.
    ///
    /// Otherwise it returns the new pairs of a slot with a [nearby](Self::nearby) one that its piece rules out. They
    /// spare a sweep the states that would fail much later, as on a torus, and hardly widen its frontier.
    pub fn probe(&mut self, most_steps: usize) -> Result<Option<Vec<[Slot; 2]>>> {
        let is_clique = |cover: &Cover| self.graph.is_clique(&cover.guards);
        let are_cliques = Vec::from_iter(self.model.cover_constraints.iter().map(is_clique));
        let mut pairs = Vec::new();
        for slot in self.model.slots() {
            if self.steps > most_steps || !self.is_possible[slot as usize] {
                continue;
            }
            let (known, mut nearby) = (self.trail.len(), self.nearby(slot, &are_cliques));
            nearby.retain(|&other| self.is_possible[other as usize] && !self.graph.joins(slot, other));
            for index in 0..self.graph.around(slot).len() {
                self.rule_out(self.graph.around(slot)[index]);
            }
            let holds = self.propagate()?;
            nearby.retain(|&other| holds && !self.is_possible[other as usize]);
            pairs.extend(nearby.into_iter().map(|other| [slot.min(other), slot.max(other)]));
            self.trail.drain(known..).for_each(|other| self.is_possible[other as usize] = true);
            if !holds {
                self.rule_out(slot);
                if !self.propagate()? {
                    return Ok(None);
                }
            }
        }
        Ok(Some(pairs))
    }

    /// The slots of the cliques that some pair joins to one of this slot's. The cliques are among the covers.
    fn nearby(&mut self, slot: Slot, are_cliques: &[bool]) -> Vec<Slot> {
        let cliques = |slot| self.guarded.of(slot).iter().filter(|&&cover| are_cliques[cover as usize]);
        let members = |&cover: &u32| self.model.cover_constraints[cover as usize].guards.iter().copied();
        let neighbours = cliques(slot).flat_map(members).flat_map(|member| self.graph.around(member));
        let mut joined = Vec::from_iter(neighbours.flat_map(|&neighbour| cliques(neighbour)).copied());
        let steps = joined.len();
        joined.sort_unstable();
        joined.dedup();
        let nearby = Vec::from_iter(joined.iter().flat_map(members));
        self.steps += steps + nearby.len();
        nearby
    }

    /// What replaces each slot, once propagation has ended well. Equivalent slots get the same number, and numbers
    /// ascend with the least slot that has them.
    pub fn substitutions(&self) -> Vec<Substitution> {
        let mut substitutions = vec![Substitution::Empty; self.model.len()];
        // Where a cover has two guards, a piece that bars the one implies a piece on the other.
        let mut implications = Vec::new();
        for cover in 0..self.model.cover_constraints.len() {
            match Vec::from_iter(self.guards(cover).take(3))[..] {
                [only] => substitutions[only as usize] = Substitution::Occupied,
                [a, b] => {
                    for (barred, implied) in [(a, b), (b, a)] {
                        let causes =
                            self.graph.around(barred).iter().filter(|&&slot| self.is_possible[slot as usize]);
                        implications.extend(causes.map(|&cause| [cause, implied]));
                    }
                }
                _ => {}
            }
        }
        // A forced slot has no possible neighbour, so it implies nothing and is a component by itself.
        let mut number = 0;
        for (slot, leader) in strong_components(self.model.len(), &implications).into_iter().enumerate() {
            if leader as usize != slot {
                substitutions[slot] = substitutions[leader as usize];
            } else if self.is_possible[slot] && substitutions[slot] == Substitution::Empty {
                substitutions[slot] = Substitution::Renamed(number);
                number += 1;
            }
        }
        substitutions
    }
}

//! Cardinality constraints, such as how many pieces a piece attacks, or how many pieces a region holds.

use super::{Constraint, Cover, Sort, Substitution};
use crate::algebra::{Degrees, Diagram};
use crate::error::Result;
use crate::model::{Automata, Clauses, Condition, Model, Slot, TRUE, Unary, variable};

/// The number of `covers` that are met must lie within `degrees`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cardinality {
    /// If this is set, the constraint applies only while that slot is occupied.
    pub when: Option<Slot>,
    pub covers: Vec<Cover>,
    pub degrees: Degrees,
}

impl Cardinality {
    /// Every slot that the constraint depends on. A slot may be repeated.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.when.into_iter().chain(self.covers.iter().flat_map(Cover::slots))
    }

    /// Whether the constraint is unconditional, and no number of its covers lies within its range.
    pub fn is_infeasible(&self) -> bool {
        self.when.is_none() && self.degrees.least > self.degrees.most.min(self.covers.len() as u32)
    }

    /// The slots that can never be occupied, because the constraint is unconditional and allows no cover to
    /// be met.
    pub(in crate::model) fn forbidden_slots(&self) -> impl Iterator<Item = Slot> {
        let covers = self.covers.iter().filter(|_| self.when.is_none() && self.degrees.most == 0);
        covers.flat_map(|cover| cover.guards.iter().copied())
    }

    /// The constraint that remains after a substitution. Returns `None` if its `when` slot is empty. A
    /// constraint that is already exceeded gets an empty range.
    pub(in crate::model) fn substituted(&self, substitution: impl Fn(Slot) -> Substitution) -> Option<Self> {
        let when = match self.when.map(&substitution) {
            Some(Substitution::Empty) => return None,
            Some(Substitution::Renamed(slot)) => Some(slot),
            Some(Substitution::Occupied) | None => None,
        };
        let covers: Vec<Cover> =
            self.covers.iter().filter_map(|cover| cover.substituted(&substitution)).collect();
        let left = self.degrees.after((self.covers.len() - covers.len()) as u32);
        Some(Self { when, covers, degrees: left.unwrap_or(Degrees { least: 1, most: 0 }) })
    }

    /// For each cover, a number that is 1 if the cover is met and 0 if not.
    pub fn terms(&self, clauses: &mut Clauses) -> Result<Vec<Unary>> {
        let met = |cover: &Cover| {
            let literals = cover.literals(clauses)?;
            Ok(Unary::new(vec![clauses.any(literals)?]))
        };
        self.covers.iter().map(met).collect()
    }
}

impl Constraint for Cardinality {
    fn sort(&self) -> Sort {
        Sort::Cardinality
    }

    fn scope(&self, visit: &mut dyn FnMut(Slot)) {
        self.slots().for_each(visit);
    }

    fn holds(&self, is_occupied: &dyn Fn(Slot) -> bool) -> bool {
        self.when.is_some_and(|slot| !is_occupied(slot))
            || self
                .degrees
                .contains(self.covers.iter().filter(|cover| cover.is_met(is_occupied)).count() as u32)
    }

    fn condition(&self) -> Condition {
        let is_within = Condition::count(self.covers.iter().map(Cover::condition).collect(), self.degrees);
        Condition::any(
            self.when.iter().map(|&slot| Condition::Occupied(slot).negated()).chain([is_within]).collect(),
        )
    }

    fn restrict(&self, substitution: &dyn Fn(Slot) -> Substitution, into: &mut Model) {
        self.substituted(substitution).into_iter().for_each(|rest| into.add_cardinality(rest));
    }

    /// The slots of an orbit have equivalent constraints, so the representative's are enough.
    fn quotient(
        &self,
        orbit: &dyn Fn(Slot) -> Substitution,
        is_representative: &dyn Fn(Slot) -> bool,
        into: &mut Model,
    ) {
        if self.when.is_none_or(is_representative) {
            self.restrict(orbit, into);
        }
    }

    fn clauses(&self, clauses: &mut Clauses) -> Result<()> {
        let terms = self.terms(clauses)?;
        Unary::confine(clauses, &terms, &[self.degrees], &[self.when.map_or(TRUE, variable)])
    }

    /// A state is the number of covers that are met so far, with the states of those that are undecided.
    fn automaton(&self, automata: &mut Automata) -> Result<()> {
        let terms = self.covers.iter().map(|cover| cover.diagram(automata)).collect();
        let is_within = automata.diagrams.count_within(terms, self.degrees);
        let applies =
            self.when.map_or(Diagram::TRUE, |slot| automata.diagrams.any(vec![automata.turn(slot)]));
        let start = automata.diagrams.choice(applies, is_within, Diagram::TRUE);
        automata.require(start)
    }
}

impl Model {
    /// Adds a cardinality constraint in normal form, unless it always holds. If it allows no cover to be met
    /// while its slot is occupied, each guard becomes a pair with that slot, which every engine can take. The
    /// caller must sort the pairs afterwards.
    pub(in crate::model) fn add_cardinality(&mut self, mut cardinality: Cardinality) {
        if let (Some(slot), 0) = (cardinality.when, cardinality.degrees.most) {
            for cover in &mut cardinality.covers {
                let others = cover.guards.extract_if(.., |guard| *guard != slot);
                self.pairs.extend(others.map(|other| [slot.min(other), slot.max(other)]));
            }
        }
        cardinality.covers.retain(|cover| cover.slots().next().is_some());
        if cardinality.degrees.least > 0 || (cardinality.degrees.most as usize) < cardinality.covers.len() {
            self.cardinalities.push(cardinality);
        }
    }
}

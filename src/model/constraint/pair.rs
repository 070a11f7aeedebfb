//! A conflict between two slots, such as a leap makes. The lower slot comes first.

use super::{Constraint, Sort, Substitution};
use crate::algebra::Diagram;
use crate::error::Result;
use crate::model::{Automata, Clauses, Condition, Model, Slot, variable};

impl Constraint for [Slot; 2] {
    fn sort(&self) -> Sort {
        Sort::Pair
    }

    fn scope(&self, visit: &mut dyn FnMut(Slot)) {
        self.iter().copied().for_each(visit);
    }

    fn neighbourhoods(&self, visit: &mut dyn FnMut(&[Slot])) {
        visit(self);
    }

    fn holds(&self, is_occupied: &dyn Fn(Slot) -> bool) -> bool {
        !self.iter().all(|&slot| is_occupied(slot))
    }

    fn condition(&self) -> Condition {
        Condition::all(self.map(Condition::Occupied).into()).negated()
    }

    /// The caller has already emptied the neighbours of the occupied slots.
    fn restrict(&self, substitution: &dyn Fn(Slot) -> Substitution, into: &mut Model) {
        if let [Some(a), Some(b)] = self.map(|slot| substitution(slot).renamed()) {
            into.pairs.push([a.min(b), a.max(b)]);
        }
    }

    fn clauses(&self, clauses: &mut Clauses) -> Result<()> {
        clauses.clause(&self.map(|slot| -variable(slot)))
    }

    /// If the earlier slot is occupied, the later one is barred.
    fn automaton(&self, automata: &mut Automata) -> Result<()> {
        let [a, b] = self.map(|slot| automata.turn(slot));
        let barred = automata.diagrams.node(a.max(b), [Diagram::TRUE, Diagram::FALSE]);
        let start = automata.diagrams.node(a.min(b), [Diagram::TRUE, barred]);
        automata.require(start)
    }
}

impl Model {
    pub(in crate::model) fn sort_pairs(&mut self) {
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }
}

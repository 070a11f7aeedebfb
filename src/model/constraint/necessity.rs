//! A reason why one slot is as it is: its piece is needed, or none can be added there. The rules `irredundant`,
//! `minimal` and `saturated` have one such constraint for each slot.

use super::{Constraint, Further, Partial, Sort, Substitution};
use crate::error::Result;
use crate::model::{Automata, Clauses, Condition, Model, Slot};
use crate::run::checkpoint::{Encode, Encoder};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Necessity {
    /// The slot that it is about, or `None` once a substitution has made that slot a constant.
    /// Symmetric slots have symmetric constraints.
    pub slot: Option<Slot>,
    pub condition: Condition,
}

impl Encode for Necessity {
    fn encode(&self, encoder: &mut Encoder) {
        encoder.object(&[("necessity", &self.slot), ("condition", &self.condition)]);
    }
}

impl Constraint for Necessity {
    fn sort(&self) -> Sort {
        Sort::Further("each piece must be needed, or none may be added")
    }

    fn scope(&self, visit: &mut dyn FnMut(Slot)) {
        self.condition.scope(visit);
    }

    fn holds(&self, is_occupied: &dyn Fn(Slot) -> bool) -> bool {
        self.condition.holds(is_occupied)
    }

    fn may_hold(&self, partial: Partial) -> bool {
        self.condition.may_be(true, partial)
    }

    fn condition(&self) -> Condition {
        self.condition.clone()
    }

    fn restrict(&self, substitution: &dyn Fn(Slot) -> Substitution, into: &mut Model) {
        let slot = self.slot.and_then(|slot| substitution(slot).renamed());
        into.add_necessity(slot, self.condition.substituted(substitution));
    }

    /// The slots of an orbit have equivalent constraints, so the representative's are enough. Where a symmetry of
    /// `--fixed` does not keep the problem, the quotient takes every slot as a representative.
    fn quotient(
        &self,
        orbit: &dyn Fn(Slot) -> Substitution,
        is_representative: &dyn Fn(Slot) -> bool,
        into: &mut Model,
    ) {
        if self.slot.is_none_or(is_representative) {
            self.restrict(orbit, into);
        }
    }

    fn clauses(&self, clauses: &mut Clauses) -> Result<()> {
        let literal = self.condition.literal(clauses)?;
        clauses.clause(&[literal])
    }

    /// For `minimal` with `cover`, a state says which of a piece's squares may still be private to it.
    fn automaton(&self, automata: &mut Automata) -> Result<()> {
        let start = self.condition.diagram(automata)?;
        automata.require(start)
    }
}

impl Model {
    /// Adds the constraint, unless it always holds.
    pub(in crate::model) fn add_necessity(&mut self, slot: Option<Slot>, condition: Condition) {
        if condition != Condition::Constant(true) {
            self.further.push(Further::Necessity(Necessity { slot, condition }));
        }
    }
}

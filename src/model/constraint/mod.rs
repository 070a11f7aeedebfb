//! The sorts of constraint, with one file for each.
//!
//! Components, quotients, given pieces, clauses, checks and the frontier engine know a constraint only as a
//! [`Constraint`]. The specialised engines read the model's lists directly, and each names the [`Sort`]s that
//! it accepts.

mod cardinality;
mod connectivity;
mod cover;
mod line;
mod necessity;
mod pair;
mod partial;
mod sum;

pub(crate) use cardinality::Cardinality;
pub(super) use connectivity::Connectivity;
pub(crate) use cover::{Cover, Ray, RaySlot};
pub(crate) use line::Line;
use necessity::Necessity;
pub(crate) use partial::{Partial, Status};
use sum::Sum;

use super::{Automata, Clauses, Condition, Model, Slot};
use crate::algebra::Degrees;
use crate::error::Result;

/// A condition on the slots of a model.
pub(crate) trait Constraint {
    fn sort(&self) -> Sort;

    /// Visits every slot that the constraint depends on. A slot may be repeated.
    fn scope(&self, visit: &mut dyn FnMut(Slot));

    /// Visits the sets of slots that a good order keeps close together.
    fn neighbourhoods(&self, visit: &mut dyn FnMut(&[Slot])) {
        let mut slots = Vec::new();
        self.scope(&mut |slot| slots.push(slot));
        visit(&slots);
    }

    /// Whether a placement obeys the constraint.
    fn holds(&self, is_occupied: &dyn Fn(Slot) -> bool) -> bool;

    /// How far some slots are from obeying the constraint, which is 0 exactly if they do. It guides local search.
    fn shortfall(&self, is_occupied: &dyn Fn(Slot) -> bool) -> u32 {
        (!self.holds(is_occupied)).into()
    }

    /// Whether further pieces might make a placement that obeys the constraint. A no must be certain. Branch and
    /// bound asks this of the constraints that it does not read itself.
    fn may_hold(&self, _partial: Partial) -> bool {
        true
    }

    /// The constraint as a formula, which holds for exactly the sets of slots that obey it.
    fn condition(&self) -> Condition;

    /// Adds to a smaller model what is left of the constraint after a substitution.
    fn restrict(&self, substitution: &dyn Fn(Slot) -> Substitution, into: &mut Model);

    /// Adds the constraint to a quotient model, where `orbit` replaces each slot by its orbit.
    fn quotient(
        &self,
        orbit: &dyn Fn(Slot) -> Substitution,
        _is_representative: &dyn Fn(Slot) -> bool,
        into: &mut Model,
    ) {
        self.restrict(orbit, into);
    }

    /// Adds clauses that have one solution for each placement that obeys the constraint, and none for any
    /// other.
    fn clauses(&self, clauses: &mut Clauses) -> Result<()>;

    /// Adds an automaton that reads the slots in a given order, and accepts the placements that obey the
    /// constraint.
    fn automaton(&self, automata: &mut Automata) -> Result<()>;
}

/// A constraint that no specialised engine reads: the pieces are connected, a piece is needed or cannot be
/// added, or a weighted sum lies in a range.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Further {
    Connectivity(Connectivity),
    Necessity(Necessity),
    Sum(Sum),
}

impl Further {
    pub fn constraint(&self) -> &dyn Constraint {
        match self {
            Self::Connectivity(graph) => graph,
            Self::Necessity(necessity) => necessity,
            Self::Sum(sum) => sum,
        }
    }

    /// Roughly the steps of [`Constraint::may_hold`]. A necessity is mostly settled by its first few slots.
    pub fn steps_to_ask(&self) -> usize {
        match self {
            Self::Connectivity(_) => 0,
            Self::Necessity(_) => 20 + self.size() / 8,
            Self::Sum(sum) => sum.steps_to_ask(),
        }
    }

    /// The weight of each of the model's slots and the range of their sum, if that is what the constraint says.
    pub fn weights(&self, slots: usize) -> Option<(Vec<u32>, Degrees)> {
        if let Self::Sum(sum) = self { sum.weights(slots) } else { None }
    }

    /// The number of entries in its scope.
    pub(super) fn size(&self) -> usize {
        let mut size = 0;
        self.constraint().scope(&mut |_| size += 1);
        size
    }
}

/// What replaces a slot when a smaller model is made: a constant, or a slot of the new model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Substitution {
    Occupied,
    Empty,
    Renamed(Slot),
}

impl Substitution {
    pub(super) fn renamed(self) -> Option<Slot> {
        if let Self::Renamed(slot) = self { Some(slot) } else { None }
    }
}

/// The sorts of constraint that an engine may accept. Every engine takes the army's numbers, which are the model's
/// tallies. A quota on cells becomes lines, covers or cardinalities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Line,
    Pair,
    /// A cover that has no ray, so that any one of its slots meets it.
    Cover,
    /// A cover that has rays.
    BlockedCover,
    Cardinality,
    /// The model's score. An optimum may be about it, so it ties all the slots together.
    Score,
    /// A [`Further`] constraint, with what it asks for.
    Further(&'static str),
    /// The model's factors, which forbid nothing but must be multiplied.
    Factors,
}

impl Sort {
    /// The sorts that only forbid slots to be occupied together.
    pub const CONFLICTS: &[Self] = &[Self::Line, Self::Pair];

    /// What a model with this sort asks for, as the reason why an engine declines it.
    pub fn demand(self) -> &'static str {
        match self {
            Self::Line | Self::Pair => "pieces must keep apart",
            Self::Cover => "squares must be covered",
            Self::BlockedCover => "pieces block each other",
            Self::Cardinality => "attacks or pieces are counted",
            Self::Score => "the attacked squares are counted",
            Self::Further(demand) => demand,
            Self::Factors => "the cells have weights",
        }
    }
}

impl Model {
    /// Every constraint but the quotas. The model is taken apart in full here, so a new list of constraints
    /// does not compile until it is included.
    pub fn constraints(&self) -> impl Iterator<Item = (Sort, &dyn Constraint)> {
        let Self {
            lines,
            pairs,
            cover_constraints,
            cardinalities,
            score,
            further,
            weights: _,
            factors: _,
            tallies: _,
            orders: _,
            symmetries: _,
        } = self;
        fn sorted(constraint: &impl Constraint) -> (Sort, &dyn Constraint) {
            (constraint.sort(), constraint)
        }
        (lines.iter().map(sorted))
            .chain(pairs.iter().map(sorted))
            .chain(cover_constraints.iter().map(sorted))
            .chain(cardinalities.iter().map(sorted))
            .chain(score.iter().map(|score| (Sort::Score, score as &dyn Constraint)))
            .chain(further.iter().map(Further::constraint).map(|constraint| (constraint.sort(), constraint)))
    }

    /// The constraints that are not conflicts.
    pub fn other_constraints(&self) -> impl Iterator<Item = (Sort, &dyn Constraint)> {
        self.constraints().skip(self.lines.len() + self.pairs.len())
    }

    /// The first sort of the model that is not among these. Every engine accepts conflicts.
    pub fn sort_outside(&self, accepted: &[Sort]) -> Option<Sort> {
        let factors = (!self.factors.is_empty()).then_some(Sort::Factors);
        self.other_constraints().map(|(sort, _)| sort).chain(factors).find(|sort| !accepted.contains(sort))
    }

    /// Whether the only constraints are conflicts and quotas, so that the placements are independent sets.
    pub fn has_only_conflicts(&self) -> bool {
        self.sort_outside(Sort::CONFLICTS).is_none()
    }

    /// Whether every constraint holds, but for the conflicts and the quotas.
    pub fn others_hold(&self, is_occupied: impl Fn(Slot) -> bool) -> bool {
        self.other_constraints().all(|(_, constraint)| constraint.holds(&is_occupied))
    }

    /// Whether some constraint plainly cannot be met, for lack of slots.
    pub fn is_infeasible(&self) -> bool {
        self.cover_constraints.iter().any(|cover| cover.slots().next().is_none())
            || self.cardinalities.iter().any(Cardinality::is_infeasible)
            || self
                .further
                .iter()
                .any(|further| further.size() == 0 && !further.constraint().holds(&|_| false))
    }
}

//! The conflicts along one line of the board.

use super::{Constraint, Sort, Substitution};
use crate::algebra::{Degrees, Diagram};
use crate::error::Result;
use crate::model::{Automata, Clauses, Condition, Model, Slot, variable};

/// The slots along one line of the board. At most one of its riders is occupied, and if one is, no bystander
/// is.
///
/// Riders are the slots whose kinds move along this line, and bystanders are the others. Listing them keeps a
/// mixed army's model linear in the number of cells, where pairs would be cubic in the board's side.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Line {
    /// Lines of one family are parallel.
    pub family: u32,
    /// The slots that attack along the line, in ascending order. There is at least one.
    pub riders: Vec<Slot>,
    /// The slots that are only attacked along the line, in ascending order.
    pub bystanders: Vec<Slot>,
}

impl Line {
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.riders.iter().chain(&self.bystanders).copied()
    }

    /// Whether the line forbids anything at all.
    pub(in crate::model) fn constrains(&self) -> bool {
        !self.riders.is_empty() && self.riders.len() + self.bystanders.len() > 1
    }
}

impl Constraint for Line {
    fn sort(&self) -> Sort {
        Sort::Line
    }

    fn scope(&self, visit: &mut dyn FnMut(Slot)) {
        self.slots().for_each(visit);
    }

    fn holds(&self, is_occupied: &dyn Fn(Slot) -> bool) -> bool {
        !self.riders.iter().any(|&slot| is_occupied(slot))
            || self.slots().filter(|&slot| is_occupied(slot)).count() == 1
    }

    fn condition(&self) -> Condition {
        let riders = self.riders.iter().copied().map(Condition::Occupied);
        let terms = riders.chain([Condition::any_of(self.bystanders.clone())]);
        Condition::count(terms.collect(), Degrees { least: 0, most: 1 })
    }

    /// The caller has already emptied the neighbours of the occupied slots.
    fn restrict(&self, substitution: &dyn Fn(Slot) -> Substitution, into: &mut Model) {
        let renamed = |slots: &[Slot]| {
            let mut kept: Vec<Slot> = slots.iter().filter_map(|&slot| substitution(slot).renamed()).collect();
            kept.sort_unstable();
            kept.dedup();
            kept
        };
        let line = Self { riders: renamed(&self.riders), bystanders: renamed(&self.bystanders), ..*self };
        into.lines.extend(Some(line).filter(Self::constrains));
    }

    fn clauses(&self, clauses: &mut Clauses) -> Result<()> {
        let commanders = clauses.at_most_one(self.riders.iter().copied().map(variable).collect())?;
        if self.bystanders.is_empty() {
            return Ok(());
        }
        let ridden = clauses.any(commanders)?;
        self.bystanders.iter().try_for_each(|&slot| clauses.clause(&[-ridden, -variable(slot)]))
    }

    /// Three states: the line is still empty, it holds bystanders, or it holds a rider.
    fn automaton(&self, automata: &mut Automata) -> Result<()> {
        let riders = automata.turns(&self.riders);
        let mut turns = [&riders[..], &automata.turns(&self.bystanders)].concat();
        turns.sort_unstable();
        turns.dedup();
        let [mut empty, mut watched, mut ridden] = [Diagram::TRUE; 3];
        for &turn in turns.iter().rev() {
            let rides = riders.binary_search(&turn).is_ok();
            empty = automata.diagrams.node(turn, [empty, if rides { ridden } else { watched }]);
            watched = automata.diagrams.node(turn, [watched, if rides { Diagram::FALSE } else { watched }]);
            ridden = automata.diagrams.node(turn, [ridden, Diagram::FALSE]);
        }
        automata.require(empty)
    }
}

//! Compiles a problem to its model.

mod rules;
mod size;

use rules::has_maximality_covers;
pub(crate) use size::MOST_CELLS;
use size::{BYTES_PER_LINE, Entries, footprint};

use super::slots::Slots;
use super::{Cardinality, Condition, Cover, Model, Slot, Tally, Weight};
use crate::algebra::Degrees;
use crate::error::Result;
use crate::problem::{Cell, Problem, Quota, Reach, Rule};
use crate::run::{Budget, Lease};

/// Which kinds keep their variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counted {
    EveryKind,
    /// Only the kinds that have a quota, which is enough for a total.
    WhereNeeded,
}

/// A problem's model, with the map from its slots back to the board.
pub(crate) struct Compiled<'a> {
    /// The model, in which the given pieces are not yet placed.
    pub model: Model,
    pub slots: Slots<'a>,
    /// The slots of the given pieces.
    pub given: Vec<Slot>,
    /// Whether the model leaves out "at least one piece" on some lines or regions, because the army's least numbers
    /// imply it. With fewer pieces than those, the model then has placements that the problem's rules forbid.
    pub has_implied_covers: bool,
    /// The memory set aside for the model, and for the copies that planning makes of it.
    pub lease: Lease,
}

impl Compiled<'_> {
    /// For each cover constraint, the square that it is about. The covers of the rule `maximal` come first,
    /// then those of the target squares, and last those of the regions, which have no square.
    pub fn covered_squares(&self) -> Vec<Option<Cell>> {
        let problem @ Problem { rules, .. } = self.slots.problem;
        let of_maximality =
            self.slots.men.iter().map(|man| man.cell).filter(|_| has_maximality_covers(problem));
        let targets = problem.targets().filter(|_| rules.has(Rule::Cover) || rules.has(Rule::Guard));
        of_maximality
            .chain(targets)
            .map(Some)
            .chain(std::iter::repeat(None))
            .take(self.model.cover_constraints.len())
            .collect()
    }

    /// Makes each placement count as many times as the product of its weights, if the problem asks for that.
    pub fn with_factors(mut self) -> Self {
        let factors = self.slots.problem.factors().into_iter();
        self.model.factors =
            factors.flat_map(|of_cell| self.slots.men.iter().map(|man| of_cell[man.cell.0].into())).collect();
        self
    }

    /// The weight of each slot, if the problem adds them up.
    pub fn summands(&self) -> Option<Vec<u32>> {
        let (weights, _) = self.slots.problem.summands()?;
        Some(self.slots.men.iter().map(|man| weights.of_cell[man.cell.0] as u32).collect())
    }

    /// For each two cells between which there can be an attack, the condition that there is one.
    pub fn attacking_pairs(&self, budget: &Budget) -> Result<Vec<Condition>> {
        let mut entries = Entries::new(budget.lease(0)?, budget);
        self.slots.attacking_pairs(&mut |length| entries.reserve(length))
    }
}

pub(crate) fn compile<'a>(problem: &'a Problem, counted: Counted, budget: &Budget) -> Result<Compiled<'a>> {
    problem.check_rules()?;
    let fixing = problem.fixing()?;
    let moves = Reach::of_all(problem.army.iter().map(|kind| &kind.reach));
    let lease = budget.lease(footprint(problem, &moves)?)?;
    let slots = Slots::of(problem);
    let tally = |quota: Quota| Tally {
        degrees: quota.degrees(),
        counted: counted == Counted::EveryKind || quota != Quota::ANY,
    };
    // Kinds whose total alone matters share the variable of the first of them.
    let pooled: Vec<usize> = problem.pooled().collect();
    let variable = |kind: usize| if pooled.contains(&kind) { pooled[0] } else { kind };
    let model = Model {
        weights: slots.men.iter().map(|man| Weight { kind: variable(man.kind) as u16, size: 1 }).collect(),
        tallies: problem.quotas().map(tally).collect(),
        orders: slots.orders(),
        symmetries: problem.symmetries().iter().skip(1).map(|symmetry| slots.permutation(symmetry)).collect(),
        ..Model::default()
    };
    budget.check()?;
    let mut entries = Entries::new(lease, budget);
    let (mut model, has_implied_covers) = rules::compile(&slots, moves, model, &mut entries)?;
    let mut lease = entries.lease;
    // A symmetry fixes a placement if the image of each piece is there too.
    for (slot, image) in fixing.iter().flat_map(|symmetry| (0..).zip(slots.permutation(symmetry))) {
        let covers = vec![Cover { guards: vec![image], rays: Vec::new() }];
        model.cardinalities.extend((slot != image).then(|| Cardinality {
            when: Some(slot),
            covers,
            degrees: Degrees::exactly(1),
        }));
    }
    lease.grow(BYTES_PER_LINE * model.lines.len())?;
    model.dedup_symmetries();
    let given = problem.given.iter().map(|&man| slots.slot(man)).collect();
    let mut compiled = Compiled { model, slots, given, has_implied_covers, lease };
    if let Some((weights, (_, total))) =
        compiled.summands().zip(problem.summands()).filter(|(_, (_, total))| *total != Quota::ANY)
    {
        compiled.model.add_sum((0..).map(Condition::Occupied).zip(weights).collect(), total.degrees());
    }
    Ok(compiled)
}

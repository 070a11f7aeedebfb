//! From a problem to its model. Each rule is compiled here, and nowhere else.

use std::collections::BTreeSet;

use super::slots::Slots;
use super::{Line, Model, Score, Slot, Tally, Weight};
use crate::error::{Complaint, Result};
use crate::problem::{Cell, Problem, Quota, Rule, Vector};
use crate::run::{Budget, Lease};

pub(crate) const MOST_CELLS: usize = 1 << 20;
const MOST_SLOTS: usize = 1 << 22;
/// Slots times the moves that may reach them.
const MOST_BULK: usize = 1 << 27;

/// Beside its slots: its copies, and a vertex and a step if the lines engine looks at it.
const BYTES_A_LINE: usize = 800;

/// Which kinds keep their variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counted {
    EveryKind,
    /// Only those with a quota, which is enough for a total.
    WhereNeeded,
}

/// A problem's model, with the way back to the board.
pub(crate) struct Compiled<'a> {
    /// The given pieces are slots like any other.
    pub model: Model,
    pub slots: Slots<'a>,
    /// The slots of the given pieces.
    pub given: Vec<Slot>,
    /// Covers the model, and the copies that planning makes of it.
    pub lease: Lease,
}

impl Compiled<'_> {
    /// The square that each of the model's covers is about: those of `maximal`, then the targets.
    pub fn covered_squares(&self) -> Vec<Cell> {
        let problem = self.slots.problem;
        let barriers = self.slots.men.iter().map(|man| man.cell).filter(|_| problem.rules.has(Rule::Maximal));
        barriers.chain(problem.targets()).take(self.model.covers.len()).collect()
    }
}

pub(crate) fn compile<'a>(problem: &'a Problem, counted: Counted, budget: &Budget) -> Result<Compiled<'a>> {
    let mut lease = budget.lease(footprint(problem)?)?;
    let slots = Slots::of(problem);
    let tally = |quota: Quota| Tally {
        degrees: quota.degrees(),
        counted: counted == Counted::EveryKind || quota != Quota::ANY,
    };
    // Kinds that are counted together become the first of them.
    let pooled: Vec<usize> = problem.pooled().collect();
    let variable = |kind: usize| if pooled.contains(&kind) { pooled[0] } else { kind };
    let mut model = Model {
        weights: slots.men.iter().map(|man| Weight { kind: variable(man.kind) as u16, size: 1 }).collect(),
        tallies: problem.quotas().map(tally).collect(),
        orders: slots.orders(),
        symmetries: problem.symmetries().iter().skip(1).map(|symmetry| slots.permutation(symmetry)).collect(),
        ..Model::default()
    };
    budget.check()?;
    let rules = &problem.rules;
    if rules.want_peace() {
        (model.lines, model.pairs) = (slots.lines(), slots.leaps());
    }
    let family = model.lines.last().map_or(0, |line| line.family + 1);
    let shared_cells = problem.board.geometry.cells().filter(|&cell| slots.on(cell).len() > 1);
    model.lines.extend(shared_cells.map(|cell| Line {
        family,
        riders: slots.on(cell).collect(),
        bystanders: vec![],
    }));
    if rules.has(Rule::Maximal) {
        model.covers = slots.barriers(&model);
    }
    if rules.has(Rule::Cover) || rules.has(Rule::Guard) {
        model.covers.extend(slots.covers(!rules.has(Rule::Guard), budget)?);
    }
    if let Some(score) = rules.score {
        model.score =
            Some(Score { covers: slots.covers(score.occupied, budget)?, degrees: score.squares.degrees() });
    }
    if rules.opposite_bishops {
        model.lines.extend(slots.bishops_by_colour(family + 1)?);
    }
    lease.grow(BYTES_A_LINE * model.lines.len())?;
    model.tidy_symmetries();
    let given = problem.given.iter().map(|&man| slots.slot(man)).collect();
    Ok(Compiled { model, slots, given, lease })
}

/// The bytes that the model will take, if it is within the limits.
fn footprint(problem: &Problem) -> Result<usize> {
    let refuse = |what: &str, number: usize, limit: usize| {
        let cause = format!("the problem is too large: it has {number} {what}, and the limit is {limit}");
        (number <= limit).then_some(number).ok_or_else(|| Complaint::new(cause).past_limit())
    };
    let cells = refuse("cells", problem.board.geometry.size(), MOST_CELLS)?;
    let open = problem.board.tally(|mark| !mark.is_closed());
    let slots = refuse("slots (open cells times kinds)", open * problem.army.len(), MOST_SLOTS)?;
    let moves = problem.army.iter().map(|kind| kind.piece.moves());
    let moves: usize = moves.map(|moves| moves.leaps.len() + moves.rides.len() / 2).sum();
    let bulk = refuse("conflicts (slots times moves)", slots.saturating_mul(moves), MOST_BULK)?;
    // A cover lists all that reaches a square, or a slot, so whole lines count.
    let ridden = |step| problem.board.geometry.longest_line(step) * problem.army.len();
    let lines: BTreeSet<Vector> = problem.army.iter().flat_map(|kind| kind.piece.moves().lines()).collect();
    let reach = lines.into_iter().map(ridden).sum::<usize>() + moves + 2 * problem.army.len();
    let covers = if problem.rules.has(Rule::Maximal) {
        slots + open
    } else {
        open * usize::from(problem.rules.want_covers())
    };
    let guards = refuse("guards (squares times what reaches them)", covers.saturating_mul(reach), MOST_BULK)?;
    Ok(4 * cells + 200 * (slots + covers) + 24 * (bulk + guards))
}

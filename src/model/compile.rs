//! From a problem to its model. Each rule is compiled here, and nowhere else.

use std::collections::BTreeSet;

use super::{Line, Model, Slot, Tally, Weight};
use crate::algebra::Degrees;
use crate::error::{Complaint, Result};
use crate::problem::{Cell, Man, Mark, Problem, Quota, Rule, Symmetry, Vector};
use crate::run::{Budget, Lease};

const MOST_CELLS: usize = 1 << 20;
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

pub(crate) fn compile<'a>(problem: &'a Problem, counted: Counted, budget: &Budget) -> Result<Compiled<'a>> {
    let mut lease = budget.lease(footprint(problem)?)?;
    let slots = Slots::of(problem);
    let tally = |quota: Quota| Tally {
        // No model has u32::MAX pieces, so saturating changes no answer.
        degrees: Degrees {
            least: quota.least.try_into().unwrap_or(u32::MAX),
            most: quota.most.try_into().unwrap_or(u32::MAX),
        },
        counted: counted == Counted::EveryKind || quota != Quota::ANY,
    };
    let mut model = Model {
        weights: slots.men.iter().map(|man| Weight { kind: man.kind as u16, size: 1 }).collect(),
        tallies: problem.army.iter().map(|kind| tally(kind.quota)).collect(),
        orders: slots.orders(),
        symmetries: problem.symmetries().iter().skip(1).map(|symmetry| slots.permutation(symmetry)).collect(),
        ..Model::default()
    };
    budget.check()?;
    for rule in &problem.rules {
        match rule {
            Rule::Peace => {
                model.lines = slots.lines();
                model.pairs = slots.leaps();
            }
        }
    }
    let family = model.lines.last().map_or(0, |line| line.family + 1);
    let shared_cells = problem.board.geometry.cells().filter(|&cell| slots.on(cell).len() > 1);
    model.lines.extend(shared_cells.map(|cell| Line {
        family,
        riders: slots.on(cell).collect(),
        bystanders: vec![],
    }));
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
    Ok(4 * cells + 200 * slots + 24 * bulk)
}

/// The slots of a problem, numbered by cell and then by kind.
pub(crate) struct Slots<'a> {
    problem: &'a Problem,
    /// The piece that each slot stands for, ascending.
    pub men: Vec<Man>,
    /// The first slot of each cell, and the number of slots.
    firsts: Vec<Slot>,
}

impl<'a> Slots<'a> {
    fn of(problem: &'a Problem) -> Self {
        let (mut men, mut firsts) = (Vec::new(), vec![0]);
        for cell in problem.board.geometry.cells() {
            men.extend(
                (0..problem.army.len()).map(|kind| Man { cell, kind }).filter(|&man| problem.admits(man)),
            );
            firsts.push(men.len() as Slot);
        }
        Self { problem, men, firsts }
    }

    fn on(&self, cell: Cell) -> std::ops::Range<Slot> {
        self.firsts[cell.0]..self.firsts[cell.0 + 1]
    }

    fn slot(&self, man: Man) -> Slot {
        self.on(man.cell).find(|&slot| self.men[slot as usize] == man).expect("the board admits this piece")
    }

    fn orders(&self) -> Vec<Vec<Slot>> {
        let sorted = |turn: Box<dyn Fn(Cell) -> usize>| {
            let mut order: Vec<Slot> = (0..self.men.len() as Slot).collect();
            order.sort_by_cached_key(|&slot| turn(self.men[slot as usize].cell));
            order
        };
        self.problem.board.geometry.orders().into_iter().map(sorted).collect()
    }

    /// Where one of the problem's symmetries takes each slot.
    pub fn permutation(&self, symmetry: &Symmetry) -> Vec<Slot> {
        let image =
            |cell| self.problem.board.geometry.image(symmetry, cell).expect("open cells lie in the frame");
        self.men.iter().map(|man| self.slot(Man { cell: image(man.cell), ..*man })).collect()
    }

    /// Under peace a blocker is itself attacked, so a ride bars its whole stretch between walls.
    fn lines(&self) -> Vec<Line> {
        let Problem { board, army, .. } = self.problem;
        let steps: BTreeSet<Vector> = army.iter().flat_map(|kind| kind.piece.moves().lines()).collect();
        let mut lines = Vec::new();
        for (family, step) in (0..).zip(steps) {
            let rides: Vec<bool> = army.iter().map(|kind| kind.piece.moves().rides.contains(&step)).collect();
            let mut seen = vec![false; board.geometry.size()];
            for start in board.geometry.cells().filter(|&cell| board.mark(cell) != Mark::Wall) {
                if seen[start.0] {
                    continue;
                }
                let stretch: BTreeSet<Cell> =
                    board.ray(start, step).chain(board.ray(start, -step)).chain([start]).collect();
                stretch.iter().for_each(|cell| seen[cell.0] = true);
                let slots = stretch.into_iter().flat_map(|cell| self.on(cell));
                let (riders, bystanders) = slots.partition(|&slot| rides[self.men[slot as usize].kind]);
                lines.extend(Some(Line { family, riders, bystanders }).filter(Line::constrains));
            }
        }
        lines
    }

    fn leaps(&self) -> Vec<[Slot; 2]> {
        let Problem { board, army, .. } = self.problem;
        let mut pairs = Vec::new();
        for (slot, man) in (0..).zip(&self.men) {
            let targets = army[man.kind]
                .piece
                .moves()
                .leaps
                .iter()
                .filter_map(|&leap| board.geometry.step(man.cell, leap));
            let victims = targets.filter(|&cell| cell != man.cell).flat_map(|cell| self.on(cell));
            pairs.extend(victims.map(|victim| [victim.min(slot), victim.max(slot)]));
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}

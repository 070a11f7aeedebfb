//! One board of the tree: what remains of the problem, and the ways to decompose it.

use crate::algebra::Degrees;
use crate::engine::Survey;
use crate::model::{Bitset, Conflicts, Model, Part, Slot};
use crate::problem::{Cell, Man};

/// A reader can see all the placements on this many cells, so such a board is not split further.
const MOST_CELLS_TO_READ_OFF: usize = 3;

/// On a board with at most this many slots, the split on every cell is tried before one is chosen. Hand-set.
const MOST_SLOTS_FOR_LOOKAHEAD: usize = 72;

/// Some slots of the problem's model, or of a forbidden board's. Its quotas say how many pieces are still wanted.
#[derive(Clone)]
pub(super) struct Board {
    pub model: Model,
    /// For each slot, its cell and kind, in ascending order.
    pub men: Vec<Man>,
    /// For each cover, the square that it is about.
    pub cover_squares: Vec<Option<Cell>>,
    /// Whether the slots are forbidden cells of the problem.
    pub is_forbidden: bool,
}

impl Board {
    fn part(&self, Part { model, origins: slots, covers }: Part) -> Self {
        Self {
            model,
            is_forbidden: self.is_forbidden,
            men: slots.iter().map(|&slot| self.men[slot as usize]).collect(),
            cover_squares: covers.iter().map(|&cover| self.cover_squares[cover]).collect(),
        }
    }

    pub fn placing(&self, slots: &[Slot]) -> Option<Self> {
        self.model.placing(slots).map(|rest| self.part(rest))
    }

    /// Whether some piece may stand on the cell.
    pub fn has(&self, cell: Cell) -> bool {
        self.men.iter().any(|man| man.cell == cell)
    }

    fn cells(&self) -> Vec<Cell> {
        self.men.chunk_by(|a, b| a.cell == b.cell).map(|men| men[0].cell).collect()
    }

    /// The cases of a split: the board with this cell closed, and then with each piece that may stand there.
    pub fn cases(&self, cell: Cell) -> impl Iterator<Item = (Option<Man>, Self)> {
        let (here, elsewhere): (Vec<Slot>, _) =
            self.model.slots().partition(|&slot| self.men[slot as usize].cell == cell);
        let black = self.model.keeping(elsewhere);
        let taken = |slot: Slot| Some((Some(self.men[slot as usize]), self.placing(&[slot])?));
        [(None, self.part(black))].into_iter().chain(here.into_iter().filter_map(taken))
    }

    /// The independent blocks, if there are several. Each block must hold at least the pieces that do not fit
    /// into the others.
    pub fn blocks(&self) -> Option<Vec<Self>> {
        let sets =
            Some(self.model.components()).filter(|sets| sets.len() > 1 && !self.model.is_infeasible())?;
        let parts = self.model.split(sets).into_iter();
        let mut blocks: Vec<Self> = parts.map(|part| self.part(part)).collect();
        if self.wants_pieces() {
            let capacities: Vec<_> =
                blocks.iter().map(|block| Survey::of(&block.model).capacities()).collect();
            for kind in 0..self.model.tallies.len() {
                let all: u32 = capacities.iter().map(|capacity| capacity[kind]).sum();
                for (block, capacity) in blocks.iter_mut().zip(&capacities) {
                    let least = &mut block.model.tallies[kind].degrees.least;
                    *least = least.saturating_sub(all - capacity[kind]);
                }
            }
        }
        Some(blocks)
    }

    fn wants_pieces(&self) -> bool {
        self.model.tallies.iter().any(|tally| tally.degrees.least > 0)
    }

    /// Whether more pieces are wanted than there are lines or cells to hold them, or a square is out
    /// of every piece's reach.
    pub fn is_too_small(&self) -> bool {
        self.model.is_infeasible()
            || self.wants_pieces()
                && (self.model.window().iter().zip(Survey::of(&self.model).capacities()))
                    .any(|(wanted, capacity)| wanted.least > capacity)
    }

    /// Whether the polynomial can be read off without a split.
    pub fn is_simple(&self) -> bool {
        self.cells().len() <= MOST_CELLS_TO_READ_OFF || holds_one_piece(&self.model)
    }

    /// The quotas, with each upper end lowered to the number of the kind's slots, so that equal boards
    /// compare equal.
    pub fn reachable_window(&self) -> Vec<[u32; 2]> {
        let slots = |kind| self.men.iter().filter(|man| man.kind == kind).count() as u32;
        let reachable = |(kind, Degrees { least, most })| [least, slots(kind).min(most)];
        self.model.window().into_iter().enumerate().map(reachable).collect()
    }

    /// The cell to split on: the one that leaves the smallest estimated tree, or on a large board the one
    /// with the most conflicts.
    pub fn best_cell(&self) -> Option<Cell> {
        if self.model.len() <= MOST_SLOTS_FOR_LOOKAHEAD {
            let size =
                |&cell: &Cell| self.cases(cell).map(|(_, case)| case.estimated_tree_size()).sum::<usize>();
            return self.cells().into_iter().min_by_key(size);
        }
        let conflicts = Conflicts::of(&self.model);
        self.model.slots().max_by_key(|&slot| conflicts.reach(slot)).map(|slot| self.men[slot as usize].cell)
    }

    /// A heuristic for the size of the board's tree. It is 0 for a leaf, and quadratic in the size of each
    /// block.
    fn estimated_tree_size(&self) -> usize {
        if self.is_simple() || self.is_too_small() {
            return 0;
        }
        match self.blocks() {
            Some(blocks) => blocks.iter().map(|block| 1 + block.estimated_tree_size()).sum(),
            None => self.cells().len() * self.model.len(),
        }
    }
}

/// Whether no two pieces can stand together.
pub(super) fn holds_one_piece(model: &Model) -> bool {
    let conflicts = Conflicts::of(model);
    let bars_all = |slot| Bitset::of(model.len(), conflicts.neighbours(slot)).len() + 1 == model.len();
    matches!(model.kinds()[..], [kind] if model.tallies[kind].degrees.most <= 1)
        || model.slots().all(bars_all)
}

/// Whether two models with equally many slots have the same constraints.
pub(super) fn have_same_constraints(a: &Model, b: &Model) -> bool {
    let [a_lines, b_lines] = [a, b].map(|model| {
        let mut lines: Vec<_> = model.lines.iter().map(|line| (&line.riders, &line.bystanders)).collect();
        lines.sort_unstable();
        lines
    });
    a_lines == b_lines
        && a.pairs == b.pairs
        && a.cover_constraints == b.cover_constraints
        && a.cardinalities == b.cardinalities
        && a.further == b.further
}

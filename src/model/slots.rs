//! The slots of a problem, and the conflicts that the pieces' moves make among them.

use std::ops::Range;

use super::extremal::Reserve;
use super::{Line, Model, Slot};
use crate::algebra::CompactSort;
use crate::error::Result;
use crate::problem::{Cell, Man, Manner, Mark, Offset, Problem, Symmetry};

/// The slots of a problem, numbered by cell and then by kind.
pub(crate) struct Slots<'a> {
    pub problem: &'a Problem,
    /// The piece that each slot represents, in ascending order.
    pub men: Vec<Man>,
    /// The first slot of each cell, followed by the number of slots.
    firsts: Vec<Slot>,
}

impl<'a> Slots<'a> {
    pub(super) fn of(problem: &'a Problem) -> Self {
        let (mut men, mut firsts) = (Vec::new(), vec![0]);
        for cell in problem.board.geometry.cells() {
            men.extend(
                (0..problem.army.len()).map(|kind| Man { cell, kind }).filter(|&man| problem.admits(man)),
            );
            firsts.push(men.len() as Slot);
        }
        Self { problem, men, firsts }
    }

    /// The slots on a cell.
    pub(super) fn on(&self, cell: Cell) -> Range<Slot> {
        self.firsts[cell.0]..self.firsts[cell.0 + 1]
    }

    pub(super) fn slot(&self, man: Man) -> Slot {
        self.on(man.cell).find(|&slot| self.men[slot as usize] == man).expect("the board admits this piece")
    }

    /// The geometry's orders of cells, as orders of slots.
    pub(super) fn orders(&self) -> Vec<Vec<Slot>> {
        let sorted = |turn: Box<dyn Fn(Cell) -> i64 + '_>| {
            let mut order: Vec<Slot> = (0..self.men.len() as Slot).collect();
            order.sort_by_cached_key(|&slot| turn(self.men[slot as usize].cell));
            order
        };
        self.problem.board.geometry.orders().into_iter().map(sorted).collect()
    }

    /// The image of each slot under one of the problem's symmetries.
    pub fn permutation(&self, symmetry: &Symmetry) -> Vec<Slot> {
        let images = self.men.iter().map(self.problem.mover(symmetry));
        images.map(|image| self.slot(image.expect("open cells lie in the frame"))).collect()
    }

    fn among(&self, cell: Cell, kinds: &Range<usize>) -> impl Iterator<Item = Slot> {
        self.on(cell).filter(|&slot| kinds.contains(&self.men[slot as usize].kind))
    }

    /// The stretches of line along a step, from wall to wall, each as its cells in ascending order.
    pub(super) fn stretches(&self, step: Offset) -> impl Iterator<Item = Vec<usize>> {
        let board = &self.problem.board;
        let mut seen = vec![false; board.geometry.size()];
        board.geometry.cells().filter(|&cell| board.mark(cell) != Mark::Wall).filter_map(move |start| {
            (!seen[start.0]).then_some(())?;
            let mut stretch = vec![start.0];
            for direction in [step, -step] {
                stretch.extend(board.ray(start, direction).map(|cell| cell.0));
            }
            // On a line that closes into a loop, both directions pass the same cells.
            stretch.sort_unstable();
            stretch.dedup();
            stretch.iter().for_each(|&cell| seen[cell] = true);
            Some(stretch)
        })
    }

    /// Adds the conflicts that leaps and rides make among some kinds. Indirect moves are left to the caller. Blocking
    /// can be ignored, since a piece in a rider's way would itself be attacked. So a ride conflicts with its
    /// whole stretch of line between two walls.
    pub(super) fn add_peace(&self, kinds: Range<usize>, model: &mut Model, reserve: Reserve) -> Result<()> {
        let Problem { board, army, .. } = self.problem;
        let mut steps = Vec::<Offset>::new();
        army[kinds.clone()].iter().for_each(|kind| steps.extend(kind.reach.lines()));
        steps.compact_sort_by(Ord::cmp);
        steps.dedup();
        for step in steps {
            let family = model.next_family();
            let rides: Vec<bool> = army.iter().map(|kind| kind.reach.rides.contains(&step)).collect();
            for stretch in self.stretches(step) {
                let slots = stretch.into_iter().flat_map(|cell| self.among(Cell(cell), &kinds));
                let (riders, bystanders) = slots.partition(|&slot| rides[self.men[slot as usize].kind]);
                model.lines.extend(Some(Line { family, riders, bystanders }).filter(Line::constrains));
            }
        }
        for (slot, man) in (0..).zip(&self.men).filter(|(_, man)| kinds.contains(&man.kind)) {
            let from = board.geometry.position(man.cell);
            let targets =
                army[man.kind].reach.leaps.iter().filter_map(|&leap| board.geometry.cell_at(from + leap));
            let victims = targets.filter(|&cell| cell != man.cell).flat_map(|cell| self.among(cell, &kinds));
            model.pairs.extend(victims.map(|victim: Slot| [victim.min(slot), victim.max(slot)]));
            for path in army[man.kind].reach.paths.iter().filter(|path| path.manner == Manner::Ride) {
                let before = model.pairs.len();
                let cells = board
                    .trail(man.cell, path.step)
                    .take(path.range as usize)
                    .filter(|&cell| cell != man.cell);
                let victims = cells.flat_map(|cell| self.among(cell, &kinds));
                model.pairs.extend(victims.map(|victim: Slot| [victim.min(slot), victim.max(slot)]));
                reserve(model.pairs.len() - before)?;
            }
        }
        Ok(())
    }

    /// The slots of one kind on each colour of cell.
    pub(super) fn by_shade(&self, kind: usize) -> Vec<Vec<Slot>> {
        let geometry = &self.problem.board.geometry;
        let mut shades = vec![Vec::new(); geometry.shades()];
        for (slot, man) in (0..).zip(&self.men).filter(|(_, man)| man.kind == kind) {
            shades[geometry.shade(man.cell)].push(slot);
        }
        shades
    }
}

//! The slots of a problem, and the constraints that the pieces' moves put on them.

use std::collections::BTreeSet;

use super::{Conflicts, Cover, Line, Model, Post, Ray, Slot};
use crate::error::Result;
use crate::problem::{Cell, Man, Mark, Problem, Symmetry, Vector};
use crate::run::Budget;

/// The slots of a problem, numbered by cell and then by kind.
pub(crate) struct Slots<'a> {
    pub(super) problem: &'a Problem,
    /// The piece that each slot stands for, ascending.
    pub men: Vec<Man>,
    /// The first slot of each cell, and the number of slots.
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

    pub(super) fn on(&self, cell: Cell) -> std::ops::Range<Slot> {
        self.firsts[cell.0]..self.firsts[cell.0 + 1]
    }

    pub(super) fn slot(&self, man: Man) -> Slot {
        self.on(man.cell).find(|&slot| self.men[slot as usize] == man).expect("the board admits this piece")
    }

    pub(super) fn orders(&self) -> Vec<Vec<Slot>> {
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
    pub(super) fn lines(&self) -> Vec<Line> {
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

    pub(super) fn leaps(&self) -> Vec<[Slot; 2]> {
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

    /// For each slot: it stands, or something bars it.
    pub(super) fn barriers(&self, model: &Model) -> Vec<Cover> {
        let conflicts = Conflicts::of(model);
        model
            .slots()
            .filter_map(|slot| Cover::new(conflicts.neighbours(slot).chain([slot]).collect(), Vec::new()))
            .collect()
    }

    /// For each target: something attacks it, or stands on it if `occupied`.
    pub(super) fn covers(&self, occupied: bool, budget: &Budget) -> Result<Vec<Cover>> {
        let Problem { board, army, rules, .. } = self.problem;
        let steps: BTreeSet<Vector> =
            army.iter().flat_map(|kind| &kind.piece.moves().rides).copied().collect();
        let moves = |slot: Slot| army[self.men[slot as usize].kind].piece.moves();
        let leaps: BTreeSet<Vector> =
            army.iter().flat_map(|kind| &kind.piece.moves().leaps).copied().collect();
        let cover = |target: Cell| {
            let mut guards: Vec<Slot> = self.on(target).filter(|_| occupied).collect();
            for &leap in &leaps {
                let from = board.geometry.step(target, -leap).filter(|&from| from != target);
                guards.extend(
                    from.into_iter()
                        .flat_map(|from| self.on(from))
                        .filter(|&slot| moves(slot).leaps.contains(&leap)),
                );
            }
            let ray = |&step: &Vector| {
                let posts = board.ray(target, -step).flat_map(|cell| self.on(cell));
                let posts = posts.map(|slot| Post { slot, attacks: moves(slot).rides.contains(&step) });
                // Under peace nothing stands in a rider's way.
                Ray {
                    posts: posts.filter(|post| post.attacks || !rules.want_peace()).collect(),
                    is_lit: false,
                }
            };
            budget.check().map(|()| Cover::new(guards, steps.iter().map(ray).collect()).unwrap_or_default())
        };
        self.problem.targets().map(cover).collect()
    }

    pub(super) fn bishops_by_colour(&self, family: u32) -> Result<impl Iterator<Item = Line>> {
        let (bishops, geometry) = (self.problem.opposite_kind()?, &self.problem.board.geometry);
        let slots = (0..self.men.len() as Slot).filter(|&slot| self.men[slot as usize].kind == bishops);
        let colours: [Vec<Slot>; 2] =
            slots.partition(|&slot| geometry.is_dark(self.men[slot as usize].cell)).into();
        Ok(colours
            .into_iter()
            .map(move |riders| Line { family, riders, bystanders: Vec::new() })
            .filter(Line::constrains))
    }
}

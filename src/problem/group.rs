//! The symmetries of a problem.

use super::{Man, Problem, Symmetry};

impl Problem {
    /// The rotations and reflections that keep the marks, the given pieces and every piece's moves.
    /// Closed cells that only pad the board do not count. The identity comes first.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let (board, geometry) = (&self.board, &self.board.geometry);
        let mut symmetries =
            geometry.symmetries(geometry.cells().filter(|&cell| !board.mark(cell).is_closed()));
        symmetries.retain(|symmetry| {
            let keeps_mark = |cell| {
                geometry.image(symmetry, cell).is_none_or(|image| board.mark(image) == board.mark(cell))
            };
            let keeps_given = |man: &Man| {
                geometry
                    .image(symmetry, man.cell)
                    .is_some_and(|cell| self.given.binary_search(&Man { cell, ..*man }).is_ok())
            };
            self.army.iter().all(|kind| kind.piece.moves().are_kept_by(symmetry))
                && self.given.iter().all(keeps_given)
                && geometry.cells().all(keeps_mark)
        });
        symmetries
    }
}

//! Pieces standing on a problem's board.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::problem::{Man, Piece, Problem};
use crate::run::Budget;

/// The two ways to chequer a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Chequering {
    /// As in chess.
    DarkA1,
    /// The other way.
    LightA1,
}

/// Pieces standing on a problem's board, the given ones among them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    pub(crate) problem: Arc<Problem>,
    /// Sorted by cell.
    pub(crate) men: Vec<Man>,
    pub(crate) symmetry: Option<&'static str>,
    pub(crate) chequering: Option<Chequering>,
}

impl Problem {
    /// The board with the given pieces alone, to draw. It need not obey the rules.
    pub fn start(&self) -> Placement {
        let mut men = self.given.clone();
        men.sort_unstable_by_key(|man| man.cell);
        Placement { problem: Arc::new(self.clone()), men, symmetry: None, chequering: None }
    }
}

impl Placement {
    /// This, once it has passed the check.
    pub(super) fn checked(self, budget: &Budget) -> Result<Self> {
        let holds = self.check(budget)?.holds;
        holds
            .then_some(self)
            .ok_or_else(|| Error::Disagreement("a placement that was found does not pass the check".into()))
    }

    /// The problem that this is a placement of.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Each piece with its file and rank, from 1 at the bottom left; sorted by file, then by rank.
    pub fn pieces(&self) -> Vec<(&Piece, [u64; 2])> {
        let square = |man: &Man| {
            let position = self.problem.board.geometry.position(man.cell);
            (&self.problem.army[man.kind].piece, [position.x as u64 + 1, position.y as u64 + 1])
        };
        let mut pieces: Vec<_> = self.men.iter().map(square).collect();
        pieces.sort_by_key(|&(_, square)| square);
        pieces
    }

    /// If this placement stands for its class, its kind of symmetry: `none`, `half turn`,
    /// `quarter turn`, `one axis`, `both axes`, `one diagonal`, `both diagonals` or `full`.
    pub fn symmetry(&self) -> Option<&'static str> {
        self.symmetry
    }

    /// The colouring of the board, if the problem counts the two apart.
    pub fn chequering(&self) -> Option<Chequering> {
        self.chequering
    }
}

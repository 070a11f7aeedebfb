//! Pieces standing on a problem's board.

use std::borrow::Cow;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::problem::{Man, Piece, Problem, Square};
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
    pub(crate) symmetry: Option<Cow<'static, str>>,
    pub(crate) chequering: Option<Chequering>,
    pub(crate) caption: Option<String>,
}

impl Problem {
    /// The board with the given pieces alone, to draw. It need not obey the rules.
    pub fn start(&self) -> Placement {
        let mut men = self.given.clone();
        men.sort_unstable_by_key(|man| man.cell);
        Placement::new(self.clone(), men)
    }
}

impl Placement {
    /// The men must be sorted.
    pub(crate) fn new(problem: impl Into<Arc<Problem>>, men: Vec<Man>) -> Self {
        Self { problem: problem.into(), men, symmetry: None, chequering: None, caption: None }
    }

    /// Gives it these words on a sheet, in the place of its number.
    #[must_use]
    pub fn with_caption(self, caption: impl Into<String>) -> Self {
        Self { caption: Some(caption.into()), ..self }
    }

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

    /// Each piece with its square; sorted by file, then by rank.
    pub fn pieces(&self) -> Vec<(&Piece, Square)> {
        let square =
            |man: &Man| (&self.problem.army[man.kind].piece, self.problem.board.geometry.square(man.cell));
        let mut pieces: Vec<_> = self.men.iter().map(square).collect();
        pieces.sort_by_key(|&(_, square)| square);
        pieces
    }

    /// If this placement stands for its class, its kind of symmetry: `none`, `half turn`,
    /// `quarter turn`, `one axis`, `both axes`, `one diagonal`, `both diagonals` or `full`. Hexagonal
    /// cells add `third turn`, `sixth turn`, `two axes` and `three axes`, and any other group gives `order 6`.
    pub fn symmetry(&self) -> Option<&str> {
        self.symmetry.as_deref()
    }

    /// The colouring of the board, if the problem counts the two apart.
    pub fn chequering(&self) -> Option<Chequering> {
        self.chequering
    }
}

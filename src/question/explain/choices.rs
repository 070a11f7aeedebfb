//! The cells that the user names to split on, and why one may be refused.

use super::board::Board;
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::problem::{Cell, Man, Mark, Problem, Square, quote};

/// The branches that lead from the first board to another, each counted from 1.
pub(crate) type Route = Vec<usize>;

/// Which board of the tree is meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Address {
    /// As in `B3`. A split above or beside the board may change its number.
    Number(usize),
    /// As in `B.1.2`. Only a split above the board changes this.
    Route(Route),
}

/// A cell to split on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub board: Address,
    pub square: Square,
    /// The user's words for the board and the cell.
    pub text: String,
}

impl Choice {
    /// The cell on the first board to be split, or the reason why no piece can stand there.
    pub(super) fn first_cell(&self, problem: &Problem, rest: Option<&Board>) -> Result<Cell> {
        let fault = match (problem.board.geometry.locate(self.square), rest) {
            (None, _) => "is off the board",
            (Some(cell), Some(rest)) if rest.has(cell) => return Ok(cell),
            (Some(cell), _) if problem.board.mark(cell) == Mark::Wall => "is a wall",
            (Some(cell), _) if problem.board.mark(cell) == Mark::Closed => "is closed",
            (Some(cell), _) if problem.given.iter().any(|man| man.cell == cell) => "holds a given piece",
            (_, None) => "is barred: the given pieces conflict, or are too many",
            (Some(cell), Some(rest)) => {
                let is_wanted = |kind: usize| rest.model.tallies[kind].degrees.most > 0;
                if (0..problem.army.len()).any(|kind| is_wanted(kind) && problem.admits(Man { cell, kind })) {
                    "is barred: a piece there would attack a given piece, or be attacked"
                } else {
                    "is barred: the army has no piece left for it"
                }
            }
        };
        Err(self.refusal(fault))
    }

    /// The cell, if a piece may stand there on this board.
    pub(super) fn cell(&self, problem: &Problem, board: &Board) -> Result<Cell> {
        match problem.board.geometry.locate(self.square) {
            None => Err(self.refusal("is off the board")),
            Some(cell) if board.has(cell) => Ok(cell),
            Some(_) => Err(self.refusal("allows no piece on that board")),
        }
    }

    pub(super) fn missing_board(&self) -> Error {
        let cause = format!("{} names a board that the tree does not have", quote(&self.text));
        self.complaint(cause).mend("name a board that is shown without this choice").into()
    }

    fn refusal(&self, fault: &str) -> Error {
        self.complaint(format!("the cell {} {fault}", self.text))
            .mend(phrase!["name a cell where a piece may stand, or ", leave_out(field("cell"))])
            .into()
    }

    fn complaint(&self, cause: String) -> Complaint {
        Complaint::new(cause).at(&self.text, 0..self.text.len()).about("cell")
    }
}

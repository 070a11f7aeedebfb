//! The parts of a family that name cells or give ranges, and so take their meaning from the size of the board.

use std::sync::Arc;

use super::limits::check_markable;
use super::{Board, Cell, Lines, Number, Problem, Quantity, Square, Values, Weights};
use crate::error::{Complaint, Result};

/// A square, which the board may have only for some n.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NamedSquare {
    pub square: Square,
    /// As it was written.
    pub text: String,
}

impl NamedSquare {
    /// Its cell. `noun` says what the square is for, in the refusal of one that is off the board.
    pub fn cell(&self, board: &Board, noun: &str) -> Result<Cell> {
        let cell = board.geometry.locate(self.square);
        cell.ok_or_else(|| self.refusal(noun, &board.geometry.why_missing(self.square)).into())
    }

    fn refusal(&self, noun: &str, fault: &str) -> Complaint {
        let complaint = Complaint::new(format!("the {noun} `{}` {fault}", self.text));
        complaint.at(&self.text, 0..self.text.len()).mend(Square::CONVENTION)
    }

    /// The cell of a square that needs covering, which must not be closed.
    pub fn target(&self, board: &Board) -> Result<Cell> {
        let cell = self.cell(board, "target")?;
        if board.mark(cell).is_closed() {
            return Err(self.refusal("target", "is a closed cell, which needs no guard").into());
        }
        Ok(cell)
    }
}

/// Some cells: by their names, or by a condition on their row and column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cells {
    Named(Vec<NamedSquare>),
    Where(Quantity),
}

impl Cells {
    /// The cells, closed ones too.
    fn on(&self, board: &Board, n: u64) -> Result<Vec<Cell>> {
        let geometry = &board.geometry;
        let condition = match self {
            Self::Named(squares) => return squares.iter().map(|named| named.cell(board, "square")).collect(),
            Self::Where(condition) => condition,
        };
        check_markable(geometry)?;
        let chosen = |cell: Cell| {
            let [row, column] = geometry.row_and_column(cell);
            condition.holds(Values { n, k: 0, row, column }).map(|holds| holds.then_some(cell)).transpose()
        };
        geometry.cells().filter(|&cell| geometry.has(cell)).filter_map(chosen).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Statement {
    /// The range of the rule with this index, where it depends on the sizes.
    Rule(usize, Number),
    OnLines(Lines, Number),
    PerRegion(Number),
    Quota(Cells, Number),
    Clue(Cells, Number),
    Only(Cells),
    Targets(Cells),
    /// The rows of a matrix, from the top.
    Weights(Arc<[Vec<u64>]>),
}

impl Statement {
    /// The option that makes the statement.
    pub fn option(&self) -> &'static str {
        match self {
            Self::Rule(..) => "rule",
            Self::OnLines(lines, _) => lines.option(),
            Self::PerRegion(_) => "per-region",
            Self::Quota(..) => "quota",
            Self::Clue(..) => "clue",
            Self::Only(_) => "only",
            Self::Targets(_) => "targets",
            Self::Weights(_) => "weights",
        }
    }

    /// The cells that it names, and its range.
    pub fn parts(&self) -> (Option<&Cells>, Option<&Number>) {
        match self {
            Self::Rule(_, number) | Self::OnLines(_, number) | Self::PerRegion(number) => {
                (None, Some(number))
            }
            Self::Quota(cells, number) | Self::Clue(cells, number) => (Some(cells), Some(number)),
            Self::Only(cells) | Self::Targets(cells) => (Some(cells), None),
            Self::Weights(_) => (None, None),
        }
    }

    /// Adds the statement to the problem for one value of n.
    pub(super) fn apply(&self, problem: &mut Problem, n: u64) -> Result<()> {
        let board = &problem.board;
        match self {
            Self::Rule(index, number) => {
                problem.rules.list[*index] = problem.rules.list[*index].with_range(number.at(n, 0)?);
            }
            Self::OnLines(lines, number) => problem.add_line_quota(*lines, number.at(n, 0)?)?,
            Self::PerRegion(number) => {
                let pieces = number.at(n, 0)?;
                problem.regions.iter_mut().for_each(|regions| regions.pieces = pieces);
            }
            Self::Quota(cells, number) => problem.add_quota(cells.on(board, n)?, number.at(n, 0)?),
            Self::Clue(cells, number) => problem.add_clues(cells.on(board, n)?, number.at(n, 0)?),
            Self::Only(cells) => problem.add_only(cells.on(board, n)?),
            Self::Targets(Cells::Named(squares)) => {
                problem.add_targets(squares.iter().map(|named| named.target(board)).collect::<Result<_>>()?);
            }
            Self::Targets(cells) => problem.add_targets(cells.on(board, n)?),
            Self::Weights(rows) => problem.weights = Some(Weights::on(rows, board)?),
        }
        Ok(())
    }
}

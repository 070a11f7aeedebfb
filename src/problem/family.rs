//! A problem for each value of n.

use super::{Board, Geometry, Kind, Man, Mark, Piece, Problem, Quantity, Quota, Rules, Sameness, Vector};
use crate::error::{Complaint, Result};

/// A board whose size may depend on n.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Rectangle { rows: Quantity, columns: Quantity, mark: Mark },
    Drawn(Board),
}

impl Shape {
    pub fn remarked(self, change: impl Fn(Mark) -> Mark) -> Self {
        match self {
            Self::Rectangle { rows, columns, mark } => Self::Rectangle { rows, columns, mark: change(mark) },
            Self::Drawn(board) => Self::Drawn(board.remarked(change)),
        }
    }

    fn at(&self, n: u64) -> Result<Board> {
        match self {
            Self::Drawn(board) => Ok(board.clone()),
            Self::Rectangle { rows, columns, mark } => {
                let side = |side: &Quantity, role| side.value(n, role, Geometry::LONGEST_SIDE as u64);
                let rows = side(rows, "the number of rows")? as usize;
                let columns = side(columns, "the number of columns")? as usize;
                if rows.checked_mul(columns).is_none() {
                    return Err(Complaint::new("the board is too large for this processor").past_limit());
                }
                Ok(Board::open(Geometry::Rectangle { rows, columns }).remarked(|_| *mark))
            }
        }
    }
}

/// How many pieces of a kind stand, both ends included. A missing end sets no bound.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Number {
    pub least: Option<Quantity>,
    pub most: Option<Quantity>,
}

impl Number {
    /// The cells of the largest board.
    const LIMIT: u64 = (Geometry::LONGEST_SIDE as u64).pow(2);

    pub fn exactly(quantity: Quantity) -> Self {
        Self { least: Some(quantity.clone()), most: Some(quantity) }
    }

    pub(super) fn at(&self, n: u64, _k: u64) -> Result<Quota> {
        let value = |end: &Quantity| end.value(n, "the number of pieces", Self::LIMIT);
        let least = self.least.as_ref().map_or(Ok(Quota::ANY.least), value)?;
        let most = self.most.as_ref().map_or(Ok(Quota::ANY.most), value)?;
        if let (Some(low), Some(high)) = (&self.least, &self.most)
            && least > most
        {
            let text = format!("{}..{}", low.text, high.text);
            let when = if low.uses_n() || high.uses_n() { format!(" at n = {n}") } else { String::new() };
            return Err(Complaint::new(format!("the range from {least} to {most} is empty{when}"))
                .at(&text, 0..text.len())
                .mend("put the smaller number first")
                .into());
        }
        Ok(Quota { least, most })
    }
}

/// A kind of piece whose number may depend on n.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Levy {
    pub piece: Piece,
    pub number: Number,
}

/// A piece given by its square, which the board may have only for some n.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Given {
    /// From 0 at the bottom left.
    pub position: Vector,
    pub kind: usize,
    /// As it was written.
    pub text: String,
}

/// A problem whose board and army may depend on a number n.
///
/// ```
/// use bezzel::{Family, Options};
///
/// let rooks = Family::parse("nxn", "n rooks")?;
/// assert!(rooks.uses_n());
/// assert_eq!(bezzel::count(&rooks.at(4)?, &Options::default())?.count, 24u32.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    pub(crate) shape: Shape,
    /// No two kinds have the same moves.
    pub(crate) army: Vec<Levy>,
    /// The pieces in a drawing: sorted, on distinct open cells.
    pub(crate) drawn: Vec<Man>,
    /// On distinct squares.
    pub(crate) given: Vec<Given>,
    pub(crate) rules: Rules,
    pub(crate) sameness: Sameness,
}

impl Family {
    /// Whether n occurs in the board or the army.
    pub fn uses_n(&self) -> bool {
        self.quantities().any(Quantity::uses_n)
    }

    /// The kinds of piece, in the army's order.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = &Piece> {
        self.army.iter().map(|levy| &levy.piece)
    }

    /// The problem for one value of n.
    ///
    /// # Errors
    /// A side or a number is negative or too large, or a given piece cannot stand on its square.
    pub fn at(&self, n: u64) -> Result<Problem> {
        let board = self.shape.at(n)?;
        let kind = |levy: &Levy| Ok(Kind { piece: levy.piece.clone(), quota: levy.number.at(n, 0)? });
        let army = self.army.iter().map(kind).collect::<Result<_>>()?;
        let mut problem = Problem {
            board,
            army,
            given: self.drawn.clone(),
            rules: self.rules.clone(),
            targets: None,
            unknown: None,
            sameness: self.sameness.clone(),
        };
        let men = self.given.iter().map(|given| given.stand_in(&problem)).collect::<Result<Vec<_>>>()?;
        problem.given.extend(men);
        problem.given.sort_unstable();
        Ok(problem)
    }

    /// The one problem of a family without n.
    ///
    /// # Errors
    /// The family uses n, or [`Self::at`] refuses it.
    pub fn problem(&self) -> Result<Problem> {
        match self.quantities().find(|quantity| quantity.uses_n()) {
            None => self.at(0),
            Some(Quantity { text, .. }) => Err(Complaint::new("n has no value")
                .at(text, 0..text.len())
                .mend("give it values, as in `--n 8` or `--n 1..10`")
                .into()),
        }
    }

    fn quantities(&self) -> impl Iterator<Item = &Quantity> {
        let sides = match &self.shape {
            Shape::Rectangle { rows, columns, .. } => vec![rows, columns],
            Shape::Drawn(_) => Vec::new(),
        };
        let numbers = self.army.iter().flat_map(|levy| levy.number.least.iter().chain(&levy.number.most));
        sides.into_iter().chain(numbers)
    }
}

impl Given {
    fn stand_in(&self, problem: &Problem) -> Result<Man> {
        let refuse = |fault: &str, mend: &str| {
            let cause = format!("the given piece `{}` {fault}", self.text);
            Err(Complaint::new(cause).at(&self.text, 0..self.text.len()).mend(mend).into())
        };
        let Some(cell) = problem.board.geometry.cell_at(self.position) else {
            let Geometry::Rectangle { rows, columns } = problem.board.geometry;
            let fault = format!("is off the {rows}×{columns} board");
            return refuse(&fault, "a1 is the bottom left; letters run right and numbers up");
        };
        let man = Man { cell, kind: self.kind };
        if problem.given.binary_search_by_key(&cell, |man| man.cell).is_ok() {
            refuse("is on a square where a piece is drawn", "give each piece once")
        } else if problem.board.mark(cell).is_closed() {
            refuse("is on a closed cell", "choose an open square; a1 is the bottom left")
        } else if !problem.admits(man) {
            refuse("is on a cell kept for another kind", "choose an open square; a1 is the bottom left")
        } else {
            Ok(man)
        }
    }
}

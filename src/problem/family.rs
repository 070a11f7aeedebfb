//! A problem for each value of n.

use std::iter::repeat;

use super::limits::{CELLS, check_markable, exceeded};
use super::{
    Board, BoardModifiers, Equivalence, Expression, Extreme, Geometry, Grid, Kind, Man, Mark, Orthodox,
    Piece, Problem, Quantity, Quota, Regions, Rule, Rules, Side, Sizes, Square, Statement, Tiling, Unknown,
};
use crate::error::{Complaint, Error, Result};

/// A board whose size may depend on n.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Rows, columns and any further sides.
    Box(Vec<Quantity>),
    /// A triangle or a hexagon, with the number of cells along each edge.
    Tiled(Tiling, Quantity),
    /// Columns of these heights, which stand on the bottom edge.
    Ferrers(Vec<Quantity>),
    Drawn(Board),
}

impl Shape {
    pub fn at(&self, n: u64) -> Result<Board> {
        let length =
            |side: &Quantity, role| Ok(side.value(n, 0, role, Geometry::LONGEST_SIDE as u64)? as usize);
        match self {
            Self::Drawn(board) => Ok(board.clone()),
            Self::Box(sides) => {
                let roles =
                    ["the number of rows", "the number of columns"].into_iter().chain(repeat("a side"));
                let sides = sides.iter().zip(roles).map(|(side, role)| length(side, role));
                let sides = sides.collect::<Result<Vec<_>>>()?;
                let cells = sides.iter().try_fold(1usize, |cells, &side| cells.checked_mul(side.max(1)));
                if cells.is_none_or(|cells| cells as u64 > Number::LIMIT) {
                    // Where `usize` has 32 bits, that is the lower limit.
                    let limit = usize::try_from(Number::LIMIT).unwrap_or(usize::MAX);
                    return Err(exceeded(Complaint::new("the board is too large"), limit, "cells"));
                }
                Ok(Board::open(Geometry::boxed(sides)))
            }
            Self::Ferrers(heights) => {
                let heights = heights.iter().map(|height| length(height, "the height of a column"));
                let heights = heights.collect::<Result<Vec<_>>>()?;
                let rows = heights.iter().copied().max().unwrap_or(0);
                if rows.saturating_mul(heights.len()) > CELLS {
                    return Err(exceeded(Complaint::new("the board is too large"), CELLS, "cells"));
                }
                let marks = (0..rows).rev().flat_map(|rank| {
                    heights.iter().map(move |&height| if rank < height { Mark::Open } else { Mark::Closed })
                });
                Ok(Board::drawn(Geometry::flat(rows, heights.len()), marks.collect()))
            }
            Self::Tiled(tiling, side) => {
                let geometry = Geometry::tiled(*tiling, length(side, "the side")?);
                check_markable(&geometry).map(|()| Board::open(geometry))
            }
        }
    }

    /// Some geometry with this shape's tiling and number of dimensions, which is all that the moves of a
    /// piece depend on.
    pub fn sample_geometry(&self) -> Geometry {
        match self {
            Self::Box(sides) => Geometry::boxed(vec![1; sides.len()]),
            Self::Tiled(tiling, _) => Geometry::tiled(*tiling, 1),
            Self::Ferrers(_) => Geometry::flat(1, 1),
            Self::Drawn(board) => board.geometry.clone(),
        }
    }

    /// Whether the shape is one board, whatever the sizes.
    pub fn is_fixed(&self) -> bool {
        !self.quantities().iter().any(Quantity::uses_sizes)
    }

    pub fn quantities(&self) -> &[Quantity] {
        match self {
            Self::Box(lengths) | Self::Ferrers(lengths) => lengths,
            Self::Tiled(_, side) => std::slice::from_ref(side),
            Self::Drawn(_) => &[],
        }
    }
}

/// The range of the number of pieces of a kind, as expressions, with both ends included. A missing end sets
/// no bound.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Number {
    pub least: Option<Quantity>,
    pub most: Option<Quantity>,
}

impl Number {
    /// The largest number of pieces, which is also the number of cells in the largest board.
    const LIMIT: u64 = (Geometry::LONGEST_SIDE as u64).pow(2);

    pub fn exactly(quantity: Quantity) -> Self {
        Self { least: Some(quantity.clone()), most: Some(quantity) }
    }

    pub fn uses_k(&self) -> bool {
        self.ends().any(Quantity::uses_k)
    }

    /// Set if the number was written `max` or `min`.
    pub fn extreme(&self) -> Option<Extreme> {
        match self.least.as_ref()?.expression {
            Expression::Optimum(extreme) => Some(extreme),
            _ => None,
        }
    }

    pub fn uses_n(&self) -> bool {
        self.ends().any(Quantity::uses_n)
    }

    /// Whether the range is the same for all sizes.
    pub fn is_constant(&self) -> bool {
        !self.ends().any(Quantity::uses_sizes)
    }

    fn ends(&self) -> impl Iterator<Item = &Quantity> {
        self.least.iter().chain(&self.most)
    }

    /// The quota while k has no value, which is unbounded if the number uses k. An end that does not use k is
    /// still evaluated, so that its errors show early.
    fn before_k(&self, n: u64) -> Result<Quota> {
        let known = |end: &Option<Quantity>| end.clone().filter(|end| !end.uses_k());
        let quota = Self { least: known(&self.least), most: known(&self.most) }.at(n, 0)?;
        Ok(if self.uses_k() { Quota::ANY } else { quota })
    }

    pub fn at(&self, n: u64, k: u64) -> Result<Quota> {
        let value = |end: &Quantity| end.value(n, k, "the number of pieces", Self::LIMIT);
        let least = self.least.as_ref().map_or(Ok(Quota::ANY.least), value)?;
        let most = self.most.as_ref().map_or(Ok(Quota::ANY.most), value)?;
        if let (Some(low), Some(high)) = (&self.least, &self.most)
            && least > most
        {
            let text = format!("{}..{}", low.text, high.text);
            let (low, high) = (low.sizes(n), high.sizes(n));
            let when = Sizes { m: low.m.or(high.m), n: low.n.or(high.n) }.at();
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
pub(crate) struct KindSpec {
    pub piece: Piece,
    pub number: Number,
}

/// A piece given by its square, which the board may have only for some n.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Given {
    pub square: Square,
    pub kind: usize,
    /// As it was written.
    pub text: String,
}

/// A problem whose board and army may depend on a number n, and on a second size m.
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
    pub(crate) modifiers: BoardModifiers,
    /// No two kinds have the same moves and side.
    pub(crate) army: Vec<KindSpec>,
    /// The pieces that the drawing shows. They are sorted, and stand on distinct open cells.
    pub(crate) drawn: Vec<Man>,
    /// The pieces that are given by their squares, which are distinct.
    pub(crate) given: Vec<Given>,
    pub(crate) rules: Rules,
    pub(crate) statements: Vec<Statement>,
    pub(crate) regions: Option<Grid>,
    pub(crate) equivalence: Equivalence,
    /// Whether this is a position to check. There a third bishop breaks the rule of opposite bishops, where
    /// otherwise it would be bad input.
    pub(crate) is_position: bool,
}

impl Family {
    /// Whether targets are named, though no rule asks to cover them.
    pub fn has_unused_targets(&self) -> bool {
        self.statements.iter().any(|own| matches!(own, Statement::Targets(_)))
            && !self.rules.ask_about_targets()
    }

    /// The kinds of piece, in the army's order.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = &Piece> {
        self.army.iter().map(|spec| &spec.piece)
    }

    /// The problem for one value of n.
    ///
    /// # Errors
    /// A side or a number is negative or too large, a given piece cannot stand on its square, a
    /// target is not an open square, the regions do not fit the board, the rules do not suit the army, or
    /// m has [no value](Self::with_m).
    pub fn at(&self, n: u64) -> Result<Problem> {
        if let Some(quantity) = self.quantities().find(|quantity| quantity.lacks_m()) {
            return Err(quantity.no_value("m"));
        }
        let board = self.board(n)?;
        let kind = |spec: &KindSpec| {
            Ok(Kind::new(
                spec.piece.clone(),
                spec.number.before_k(n).map_err(|error| error.about("army"))?,
                &board.geometry,
            ))
        };
        let army = self.army.iter().map(kind).collect::<Result<_>>()?;
        let numbers = || self.army.iter().map(|spec| &spec.number);
        let unknown = numbers().any(Number::uses_k).then(|| Unknown {
            numbers: numbers().cloned().collect(),
            n,
            extreme: numbers().find_map(Number::extreme),
        });
        let about_regions = |error: Error| error.about("regions");
        let mut problem = Problem {
            regions: self
                .regions
                .as_ref()
                .map(|grid| grid.laid_on(&board))
                .transpose()
                .map_err(about_regions)?,
            given: self.drawn.clone(),
            rules: self.rules.clone(),
            unknown,
            equivalence: self.equivalence.clone(),
            ..Problem::plain(board, army)
        };
        let men = self.given.iter().map(|given| given.place_in(&problem)).collect::<Result<Vec<_>>>()?;
        problem.given.extend(men);
        problem.given.sort_unstable();
        for statement in &self.statements {
            statement.apply(&mut problem, n).map_err(|error| error.about(statement.option()))?;
        }
        problem.regions.iter().try_for_each(Regions::refuse_empty).map_err(about_regions)?;
        problem.pieces().try_for_each(|piece| piece.check_moves_on(&problem.board.geometry))?;
        problem.fixing()?;
        if self.is_position {
            problem.check_colours()?;
        } else {
            problem.check_given()?;
            self.rules.refuse_contradiction()?;
            problem.check_rules()?;
            self.refuse_ineffective_rules()?;
        }
        Ok(problem)
    }

    /// The one problem of a family without n.
    ///
    /// # Errors
    /// The family uses n, or [`Self::at`] refuses it.
    pub fn problem(&self) -> Result<Problem> {
        match self.quantities().find(|quantity| quantity.uses_n()) {
            None => self.at(0),
            Some(quantity) => Err(quantity.no_value("n")),
        }
    }

    /// Refuses a rule that restricts nothing in this army for any sizes, since its writer must have meant
    /// something else.
    fn refuse_ineffective_rules(&self) -> Result<()> {
        let is_lone = |spec: &KindSpec| {
            let most = spec.number.most.as_ref().filter(|most| !most.uses_m());
            most.is_some_and(|most| matches!(most.expression.linear(), Some([0, ..=1])))
        };
        let mut bishops = self.army.iter().filter(|spec| spec.piece.orthodox() == Some(Orthodox::Bishop));
        let has = |&side: &Side| self.pieces().any(|piece| piece.side() == Some(side));
        let (at_fault, cause, mend) = if self.rules.opposite_bishops && bishops.all(is_lone) {
            (
                "opposite-bishops",
                "opposite bishops are two of one side, and no side has two",
                "write `2 bishops` in the army",
            )
        } else if self.rules.has(Rule::ColourPeace) && Side::ALL.into_iter().filter(has).count() == 1 {
            ("rule", "`colour-peace` is between two colours, and the army has one", "add pieces of the other")
        } else {
            return Ok(());
        };
        let complaint = Complaint::new(format!("{cause}, so the rule has no effect")).about(at_fault);
        Err(complaint.mend(format!("{mend}, or leave the rule out")).into())
    }

    pub(crate) fn board(&self, n: u64) -> Result<Board> {
        let board = self.shape.at(n).map_err(|error| error.about("board"))?;
        self.modifiers.apply(board, &self.drawn, n).map_err(|error| error.about("close"))
    }

    pub(crate) fn board_quantities(&self) -> impl Iterator<Item = &Quantity> {
        self.shape.quantities().iter().chain(&self.modifiers.closing)
    }
}

impl Given {
    /// The piece on its cell. Refuses a square that is off the board, does not admit the piece, or is taken
    /// by one of `problem.given`.
    pub fn place_in(&self, problem: &Problem) -> Result<Man> {
        let refuse = |fault: &str, mend: &str| {
            let cause = format!("the given piece `{}` {fault}", self.text);
            Err(Complaint::new(cause).about("given").at(&self.text, 0..self.text.len()).mend(mend).into())
        };
        let Some(cell) = problem.board.geometry.locate(self.square) else {
            return refuse(&problem.board.geometry.why_missing(self.square), Square::CONVENTION);
        };
        let man = Man { cell, kind: self.kind };
        if problem.given.binary_search_by_key(&cell, |man| man.cell).is_ok() {
            refuse("is on a square where a piece is drawn", "give each piece once")
        } else if problem.board.mark(cell).is_closed() {
            refuse("is on a closed cell", "choose an open square; a1 is the bottom left")
        } else if !problem.restrictions.allow(cell) {
            refuse("is not on one of the only cells that pieces may use", "add its square to them")
        } else if !problem.admits(man) {
            refuse("is on a cell kept for another kind", "choose an open square; a1 is the bottom left")
        } else {
            Ok(man)
        }
    }
}

//! What is asked: a board, an army and rules, before they are compiled into a model of slots and constraints.

mod army;
mod board;
mod catalogue;
mod equivalence;
mod expression;
mod family;
mod geometry;
mod group;
mod ineffective;
pub(crate) mod layout;
pub(crate) mod limits;
mod lines;
mod modifiers;
mod moves;
mod named_symmetry;
mod offset;
mod path;
mod piece;
mod quantities;
mod quote;
#[cfg(test)]
pub(crate) mod random;
mod reach;
mod regions;
mod restriction;
mod rule;
mod side;
mod sizes;
mod square;
mod statement;
mod step_set;
mod symmetry;
mod unknown;
mod weights;

pub(crate) use army::{Kind, Quota};
pub(crate) use board::{Board, Mark};
pub use catalogue::NamedPiece;
pub(crate) use equivalence::Equivalence;
pub use equivalence::Group;
pub(crate) use expression::{Expression, Operator, Quantity, Values};
pub use family::Family;
pub(crate) use family::{Given, KindSpec, Number, Shape};
pub(crate) use geometry::{Cell, Geometry, Glue, Tiling};
pub(crate) use group::SymmetryGroup;
pub use lines::Lines;
pub(crate) use modifiers::BoardModifiers;
pub(crate) use moves::{MoveType, Moves, Part, Spread};
pub(crate) use offset::{AXES, Offset, Vector};
pub(crate) use path::{Manner, Path, Route};
pub use piece::Piece;
pub(crate) use piece::{Component, Orthodox};
pub(crate) use quote::{quote, shorten};
pub(crate) use reach::Reach;
pub(crate) use regions::{Grid, Regions};
pub(crate) use restriction::{CellQuota, Clue, Restrictions};
pub use rule::Rule;
pub(crate) use rule::{Rules, Score};
pub(crate) use side::Recolouring;
pub use side::Side;
pub use sizes::Sizes;
pub use square::Square;
pub(crate) use square::file_name;
pub(crate) use statement::{Cells, NamedSquare, Statement};
use step_set::StepSet;
pub(crate) use symmetry::{LinearMap, Symmetry};
pub(crate) use unknown::Unknown;
pub(crate) use weights::Weights;

pub(crate) use crate::algebra::Extreme;
use crate::error::{Complaint, Result};

/// A piece standing on a cell. `kind` is an index into the army.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Man {
    pub cell: Cell,
    pub kind: usize,
}

/// A board, an army and rules. [`Self::new`] builds one from values, and [`Self::parse`] reads one from text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(crate) board: Board,
    /// No two kinds have the same moves and side.
    pub(crate) army: Vec<Kind>,
    /// The pieces that every placement includes. They are sorted, stand on distinct cells that admit them,
    /// and count towards the army's numbers.
    pub(crate) given: Vec<Man>,
    pub(crate) rules: Rules,
    /// If set, only these cells need covering. They are sorted, distinct, and not closed.
    pub(crate) targets: Option<Vec<Cell>>,
    pub(crate) regions: Option<Regions>,
    pub(crate) restrictions: Restrictions,
    pub(crate) weights: Option<Weights>,
    /// Set if some number in the army uses k. The quota of such a kind is [`Quota::ANY`] until
    /// [`Self::with_k`] gives k a value.
    pub(crate) unknown: Option<Unknown>,
    pub(crate) equivalence: Equivalence,
}

impl Problem {
    /// The kinds of piece, in the army's order.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = &Piece> {
        self.army.iter().map(|kind| &kind.piece)
    }

    /// Whether the given pieces use up the army, so that there is at most one placement.
    pub(crate) fn is_all_given(&self) -> bool {
        let given = |kind: usize| self.given.iter().filter(|man| man.kind == kind).count() as u64;
        self.army.iter().enumerate().all(|(index, kind)| given(index) >= kind.quota.most)
    }

    /// The number of each kind among some pieces.
    pub(crate) fn numbers_of(&self, men: &[Man]) -> Vec<u32> {
        let mut numbers = vec![0; self.army.len()];
        men.iter().for_each(|man| numbers[man.kind] += 1);
        numbers
    }

    /// Whether a placement need only stand on the allowed cells, have the army's numbers and the given pieces, and
    /// obey the list of rules. It then counts once, and no set of cells has a quota.
    pub(crate) fn is_about_attacks_alone(&self) -> bool {
        // The fields are all named, so that a new one does not compile until it is thought of here.
        let Self {
            rules,
            regions,
            restrictions,
            weights,
            unknown,
            board: _,
            army: _,
            given: _,
            targets: _,
            equivalence: _,
        } = self;
        let Rules { opposite_bishops, score, pairs, pool, list: _, is_chosen: _, ignores_blocking: _ } =
            rules;
        let Restrictions { quotas, clues, only: _ } = restrictions;
        (regions.is_none() && weights.is_none() && unknown.is_none())
            && (!opposite_bishops && score.is_none() && pairs.is_none() && pool.is_none())
            && (quotas.is_empty() && clues.is_empty())
    }

    /// The problem of peace, with nothing given.
    pub(crate) fn plain(board: Board, army: Vec<Kind>) -> Self {
        Self {
            board,
            army,
            given: Vec::new(),
            rules: Rules::by_default(Rule::Peace),
            targets: None,
            regions: None,
            restrictions: Restrictions::default(),
            weights: None,
            unknown: None,
            equivalence: Equivalence::default(),
        }
    }

    /// The same pieces on the same cells, under one rule and with no other limit on where they stand.
    pub(crate) fn under_only(&self, rule: Rule) -> Self {
        Self {
            rules: Rules { ignores_blocking: self.rules.ignores_blocking, ..Rules::by_default(rule) },
            restrictions: Restrictions { only: self.restrictions.only.clone(), ..Restrictions::default() },
            ..Self::plain(self.board.clone(), self.army.clone())
        }
    }

    /// Whether this piece may stand here.
    pub(crate) fn admits(&self, man: Man) -> bool {
        self.board_admits(man) && self.restrictions.allow(man.cell)
    }

    /// Refuses a given piece that stands outside the only cells that pieces may use.
    pub(crate) fn check_given(&self) -> Result<()> {
        let Some(man) = self.given.iter().find(|man| !self.restrictions.allow(man.cell)) else {
            return Ok(());
        };
        let cause =
            format!("a piece is given on {}, where none may stand", self.board.geometry.square(man.cell));
        Err(Complaint::new(cause).about("only").mend("add that square, or move the piece").into())
    }

    /// Whether the marks of the board let this piece stand here.
    pub(crate) fn board_admits(&self, man: Man) -> bool {
        match self.board.mark(man.cell) {
            Mark::Open => true,
            Mark::Closed | Mark::Wall | Mark::Outside => false,
            Mark::Only(piece) => self.army[man.kind].piece.orthodox() == Some(piece),
        }
    }
}

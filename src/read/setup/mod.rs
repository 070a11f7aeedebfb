//! From the text of a board and an army to a family of problems.

mod army;
mod board;

use super::diagnostics::{Diagnostics, Usage};
use super::kind_mark::KindMark;
use super::permutation::Permutation;
use super::{expression, regions, star_battle, statement};
use crate::error::{Complaint, Result};
use crate::problem::{
    Board, BoardModifiers, Cell, Family, Grid, Problem, Quantity, Shape, Statement, limits,
};

/// A board that is being set up, before its army is named.
///
/// ```
/// use bezzel::{Options, Setup};
///
/// // Three rooks on the marked cells, one of them in the bottom left corner.
/// let setup = Setup::from_drawing("X.X\n.XX\nXX.\n")?.invert().given("Ra1");
/// let problem = setup.army("3 rooks")?.problem()?;
/// assert_eq!(bezzel::count(&problem, &Options::default())?.count, 1u32.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    shape: Shape,
    men: Vec<(Cell, usize)>,
    kind_marks: Vec<KindMark>,
    modifiers: BoardModifiers,
    given: Vec<String>,
    permutation: Option<Permutation>,
    targets: Vec<String>,
    regions: Option<Grid>,
    pub(super) statements: Vec<Statement>,
    has_sides: bool,
    /// The default marks of closed cells that are drawn, each with a complaint that points at its first cell.
    closed: Vec<(char, Complaint)>,
    pub(super) diagnostics: Diagnostics,
}

impl Setup {
    /// The most bytes that the text of a board may have.
    pub const LONGEST_TEXT: usize = limits::TEXT_BYTES;

    /// What the user should be told about how the board was read.
    ///
    /// ```
    /// let setup = bezzel::Setup::from_drawing("Exercise 4\n. . #\n# . .\n")?;
    /// assert_eq!(setup.notes(), ["skipped line 1 as a title: `Exercise 4`"]);
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    pub fn notes(&self) -> &[String] {
        &self.diagnostics.notes
    }

    /// Closes some squares, as in `d8,e3`, or the cells where a condition holds, as in `row = col or row + 1 = col`.
    /// Rows and columns count from 1 at the top left. This comes before any inverting.
    ///
    /// # Errors
    /// The text is neither, a part of it can have no effect, or the drawing's labels count otherwise.
    pub fn close(mut self, cells: &str) -> Result<Self> {
        if statement::begins_with_square(cells) {
            self.diagnostics.check(Usage::SquareNames, true)?;
            self.modifiers
                .closed
                .extend(statement::squares(cells, "cell").map_err(|error| error.about("close"))?);
        } else {
            self.modifiers
                .closing
                .push(self.condition(cells, "closes").map_err(|error| error.about("close"))?);
        }
        Ok(self)
    }

    /// Reads a condition on cells. `verb` says what it does to them.
    pub(super) fn condition(&self, text: &str, verb: &str) -> Result<Quantity> {
        let condition = expression::condition(text)?;
        self.diagnostics.check(Usage::RowNumbers, condition.uses_row())?;
        self.diagnostics.check(Usage::ColumnNumbers, condition.uses_column())?;
        expression::refuse_ineffective(&condition, &self.shape, verb).map(|()| condition)
    }

    /// Says that the answer will name squares, as [`Placement::squares`](crate::Placement::squares) does.
    ///
    /// # Errors
    /// The drawing's labels name them otherwise, as rows that are numbered from the top do.
    pub fn naming_squares(self) -> Result<Self> {
        self.diagnostics.check(Usage::SquareNames, true).map(|()| self)
    }

    /// Swaps open and closed cells. Walls, cells for one kind and drawn pieces stay.
    #[must_use]
    pub fn invert(mut self) -> Self {
        self.modifiers.invert = !self.modifiers.invert;
        self
    }

    /// Makes a wall, which stops riders, of each cell that is closed after any inverting.
    #[must_use]
    pub fn walls(mut self) -> Self {
        self.modifiers.walls = true;
        self
    }

    /// Stands pieces on the board, as in `Qb4,Qd5` or `amazon:b4`. They count towards the army's numbers.
    #[must_use]
    pub fn given(mut self, pieces: &str) -> Self {
        self.given.push(pieces.to_owned());
        self
    }

    /// Stands a piece in each row, as in `2,4,1,3`: for each row from the top, its column. The columns count from
    /// 0 or from 1, as the least entry shows. The army must have one kind, and the board must not use n.
    ///
    /// ```
    /// let position = bezzel::Setup::parse("4x4")?.permutation("[1, 3, 0, 2]")?.position(Some("queens"))?;
    /// assert_eq!(position.problem()?.start().squares(), "Qa2,Qb4,Qc1,Qd3");
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// The text is not a list of numbers. Whether they fit the board shows when the army is named.
    pub fn permutation(self, columns: &str) -> Result<Self> {
        self.permutation_at(columns, None)
    }

    /// Like [`Self::permutation`], for a board that will be taken at this n alone.
    pub(crate) fn permutation_at(self, columns: &str, n: Option<u64>) -> Result<Self> {
        let permutation = Permutation::parse(columns, n).map_err(|error| error.about("permutation"))?;
        Ok(Self { permutation: Some(permutation), ..self })
    }

    /// The number of stars in each row, column and region, if the text is the address of a Star Battle.
    pub fn stars(regions: &str) -> Option<u32> {
        star_battle::parse(regions)?.ok().map(|puzzle| puzzle.stars)
    }

    /// Names the only squares that need covering, as in `a1,b2`, `(1,1)` or `row = col`.
    #[must_use]
    pub fn targets(mut self, squares: &str) -> Self {
        self.targets.push(squares.to_owned());
        self
    }

    /// Asks for exactly `pieces` pieces in each region of a grid such as `AAB/ACB/CCB`, where `.` is in no
    /// region. The grid may come in any form that a drawing may, or as the address of a Star Battle on puzz.link.
    ///
    /// # Errors
    /// The grid names no region, or is past a limit.
    pub fn regions(mut self, grid: &str, pieces: u32) -> Result<Self> {
        let board = self
            .shape
            .is_fixed()
            .then(|| self.shape.at(0))
            .transpose()
            .map_err(|error| error.about("board"))?;
        let (grid, note) =
            regions::parse(grid, pieces, board.as_ref()).map_err(|error| error.about("regions"))?;
        self.diagnostics.notes.extend(note.map(|note| format!("in the regions, {note}")));
        Ok(Self { regions: Some(grid), ..self })
    }

    /// Takes the case of a piece's letter as its colour, even if the army names none.
    #[must_use]
    pub fn coloured(self) -> Self {
        Self { has_sides: true, ..self }
    }

    pub(super) fn drawn_board(&self) -> Option<&Board> {
        if let Shape::Drawn(board) = &self.shape { Some(board) } else { None }
    }

    fn new(shape: Shape) -> Self {
        Self {
            shape,
            men: Vec::new(),
            kind_marks: Vec::new(),
            modifiers: BoardModifiers::default(),
            given: Vec::new(),
            permutation: None,
            targets: Vec::new(),
            regions: None,
            statements: Vec::new(),
            has_sides: false,
            closed: Vec::new(),
            diagnostics: Diagnostics::default(),
        }
    }
}

impl Family {
    /// Reads a board and an army that may use n. [`Setup`] offers more.
    ///
    /// # Errors
    /// Either text is wrong, ambiguous or past a limit.
    pub fn parse(board: &str, army: &str) -> Result<Self> {
        Setup::parse(board)?.army(army)
    }
}

impl Problem {
    /// Reads a board and an army. [`Setup`] offers more.
    ///
    /// ```
    /// let problem = bezzel::Problem::parse("..#/...", "2R 1B")?;
    /// assert_eq!(
    ///     problem.to_string(),
    ///     "2×3, 1 closed cell that lines pass over; 2 rooks, 1 bishop; no attacks",
    /// );
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// Either text is wrong, ambiguous or past a limit, or uses n.
    pub fn parse(board: &str, army: &str) -> Result<Self> {
        Family::parse(board, army)?.problem()
    }
}

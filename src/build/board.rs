//! A board from its shape and its closed cells.

use super::blame;
use crate::error::{Complaint, Result};
use crate::problem::limits::{check_markable, exceeded};
use crate::problem::{self, AXES, Cell, Glue, Mark, Quantity, Shape, Square, Tiling};

/// A board: its shape, and which of its cells are closed or are walls.
///
/// No piece stands on a closed cell (`#`), but rooks, bishops and other riders pass over it. A wall
/// (`@`) also stops them.
///
/// ```
/// use bezzel::{Army, Board, Piece, Problem, Square};
///
/// let board = Board::rectangle(3, 4)?
///     .close_where(|square| square.file() == square.rank())?
///     .wall([Square::new(4, 1)])?;
/// let problem = Problem::new(board, Army::new().with(Piece::rook(), 3))?;
/// assert_eq!(
///     problem.start().diagram(),
///     "..#.\n\
///      .#..\n\
///      #..@",
/// );
/// # Ok::<(), bezzel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board(pub(super) problem::Board);

impl Board {
    /// A rectangle of open squares. The rows come first, as in the text `2x3`.
    ///
    /// ```text
    /// 2  . . .
    /// 1  . . .
    ///    a b c
    /// ```
    ///
    /// # Errors
    /// A side is longer than 10⁹.
    pub fn rectangle(rows: u64, columns: u64) -> Result<Self> {
        Self::cuboid(&[rows, columns])
    }

    /// A box in 2 to 8 dimensions. The sides are the rows, the columns, and then the further axes, as in
    /// the text `3x3x3`.
    ///
    /// # Errors
    /// There are too few sides or too many, a side is longer than 10⁹, or the box has over 10¹⁸ cells.
    pub fn cuboid(sides: &[u64]) -> Result<Self> {
        if sides.len() < 2 {
            return Err(Complaint::new("a board needs both its rows and its columns").about("board").into());
        }
        if sides.len() > AXES {
            return Err(exceeded(
                Complaint::new("the board has too many sides").about("board"),
                AXES,
                "dimensions",
            ));
        }
        Self::of(&Shape::Box(sides.iter().copied().map(Quantity::constant).collect()))
    }

    /// A triangle of hexagonal cells, with `side` cells along each edge. The ranks are level and the
    /// files lean left.
    ///
    /// ```text
    ///     c3
    ///   b2  c2
    /// a1  b1  c1
    /// ```
    ///
    /// # Errors
    /// The side is longer than 1,024.
    pub fn triangle(side: u64) -> Result<Self> {
        Self::of(&Shape::Tiled(Tiling::Triangle, Quantity::constant(side)))
    }

    /// A hexagon of hexagonal cells, with `side` cells along each edge. The ranks are level and the
    /// files lean left.
    ///
    /// ```text
    ///   b3  c3
    /// a2  b2  c2
    ///   a1  b1
    /// ```
    ///
    /// # Errors
    /// The side is longer than 512.
    pub fn hexagon(side: u64) -> Result<Self> {
        Self::of(&Shape::Tiled(Tiling::Hexagon, Quantity::constant(side)))
    }

    /// Joins the left edge of the board to the right edge.
    ///
    /// # Errors
    /// The board has hexagonal cells, or has joined edges already.
    pub fn cylinder(self) -> Result<Self> {
        self.glued(Glue::Cylinder)
    }

    /// Joins each edge of the board to the opposite edge.
    ///
    /// ```
    /// use bezzel::{Army, Board, Options, Piece, Problem};
    ///
    /// let problem = Problem::new(Board::rectangle(5, 5)?.torus()?, Army::new().with(Piece::queen(), 5))?;
    /// assert_eq!(bezzel::count(&problem, &Options::default())?.count, 10u32.into());
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// The board has hexagonal cells, or has joined edges already.
    pub fn torus(self) -> Result<Self> {
        self.glued(Glue::Torus)
    }

    /// Joins the left edge to the right edge with a twist: what leaves the top row comes back on the bottom row.
    ///
    /// # Errors
    /// The board has hexagonal cells, or has joined edges already.
    pub fn mobius(self) -> Result<Self> {
        self.glued(Glue::Mobius)
    }

    /// Joins the left edge to the right edge with a twist, and the top edge to the bottom edge without one.
    ///
    /// # Errors
    /// The board has hexagonal cells, or has joined edges already.
    pub fn klein(self) -> Result<Self> {
        self.glued(Glue::Klein)
    }

    /// Closes these squares, so that no piece stands on them. Riders still pass over them.
    ///
    /// # Errors
    /// A square is off the board, or the board has over 2²⁰ cells.
    pub fn close(self, squares: impl IntoIterator<Item = Square>) -> Result<Self> {
        self.marked(&mut squares.into_iter(), Mark::Closed, "close")
    }

    /// Closes each square that passes the test.
    ///
    /// # Errors
    /// The board has over 2²⁰ cells.
    pub fn close_where(self, mut test: impl FnMut(Square) -> bool) -> Result<Self> {
        self.marked(&mut self.squares().filter(|&square| test(square)), Mark::Closed, "close")
    }

    /// Makes walls of these squares, so that no piece stands on them and riders stop before them.
    ///
    /// # Errors
    /// A square is off the board, or the board has over 2²⁰ cells.
    pub fn wall(self, squares: impl IntoIterator<Item = Square>) -> Result<Self> {
        self.marked(&mut squares.into_iter(), Mark::Wall, "walls")
    }

    /// Makes a wall of each square that passes the test.
    ///
    /// # Errors
    /// The board has over 2²⁰ cells.
    pub fn wall_where(self, mut test: impl FnMut(Square) -> bool) -> Result<Self> {
        self.marked(&mut self.squares().filter(|&square| test(square)), Mark::Wall, "walls")
    }

    /// Every square, open or not, in reading order: from the top left, and layer by layer.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        let geometry = &self.0.geometry;
        geometry.cells().filter(|&cell| geometry.has(cell)).map(|cell| geometry.square(cell))
    }

    fn of(shape: &Shape) -> Result<Self> {
        shape.at(0).map(Self).map_err(blame("board"))
    }

    fn glued(mut self, glue: Glue) -> Result<Self> {
        let geometry = &mut self.0.geometry;
        geometry.check_gluable().map_err(blame("board"))?;
        geometry.glue = glue;
        Ok(self)
    }

    /// A copy of the board in which these squares have this mark.
    fn marked(
        &self,
        squares: &mut dyn Iterator<Item = Square>,
        mark: Mark,
        field: &'static str,
    ) -> Result<Self> {
        let (board, geometry) = (&self.0, &self.0.geometry);
        check_markable(geometry).map_err(blame("board"))?;
        let mut marks: Vec<Mark> = geometry.cells().map(|cell| board.mark(cell)).collect();
        for square in squares {
            let off_board = || {
                let cause = format!("the square `{square}` {}", geometry.why_missing(square));
                Complaint::new(cause).about(field).mend(Square::CONVENTION)
            };
            let Cell(index) = geometry.locate(square).ok_or_else(off_board)?;
            marks[index] = mark;
        }
        Ok(Self(problem::Board::drawn(geometry.clone(), marks)))
    }
}

//! Quotas, clues and weights, from Rust values.

use std::ops::{Bound, RangeBounds};

use crate::error::{Complaint, Result};
use crate::problem::limits::check_markable;
use crate::problem::{Cell, Lines, NamedSquare, Problem, Quota, Square, Weights};

fn quota(range: impl RangeBounds<u64>, option: &'static str) -> Result<Quota> {
    let least = match range.start_bound() {
        Bound::Included(&least) => Some(least),
        Bound::Excluded(before) => before.checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let most = match range.end_bound() {
        Bound::Included(&most) => Some(most),
        Bound::Excluded(past) => past.checked_sub(1),
        Bound::Unbounded => Some(u64::MAX),
    };
    let quota =
        least.zip(most).filter(|(least, most)| least <= most).map(|(least, most)| Quota { least, most });
    quota.ok_or_else(|| {
        Complaint::new("the range is empty").about(option).mend("put the smaller number first").into()
    })
}

impl Problem {
    /// Asks for a number of pieces on each line of a sort.
    ///
    /// ```
    /// use bezzel::{Army, Board, Lines, Options, Piece, Problem};
    ///
    /// // Two stars in each row and each column, none of which touch.
    /// let stars = Problem::new(Board::rectangle(8, 8)?, Army::new().with(Piece::king(), 16))?
    ///     .with_line_quota(Lines::Rows, 2..=2)?
    ///     .with_line_quota(Lines::Columns, 2..=2)?;
    /// assert_eq!(bezzel::count(&stars, &Options::default())?.count, 2u32.into());
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// The range is empty, or the board has too many lines.
    pub fn with_line_quota(mut self, lines: Lines, pieces: impl RangeBounds<u64>) -> Result<Self> {
        self.add_line_quota(lines, quota(pieces, lines.option())?)
            .map_err(|error| error.about(lines.option()))?;
        Ok(self)
    }

    /// Asks for a range of pieces in each of the [regions](Self::with_regions), in place of their number.
    ///
    /// # Errors
    /// The range is empty, or the problem has no regions.
    pub fn with_region_quota(mut self, pieces: impl RangeBounds<u64>) -> Result<Self> {
        let lack =
            || Complaint::new("the problem has no regions").about("per-region").mend("name them first");
        self.regions.as_mut().ok_or_else(lack)?.pieces = quota(pieces, "per-region")?;
        Ok(self)
    }

    /// Asks for a number of pieces on these squares together.
    ///
    /// # Errors
    /// The range is empty, or a square is off the board.
    pub fn with_quota(
        mut self,
        squares: impl IntoIterator<Item = Square>,
        pieces: impl RangeBounds<u64>,
    ) -> Result<Self> {
        self.add_quota(self.cells(squares, "quota")?, quota(pieces, "quota")?);
        Ok(self)
    }

    /// Asks for a number of pieces to attack this square, which may be closed or a wall.
    ///
    /// # Errors
    /// As for [`Self::with_quota`].
    pub fn with_clue(mut self, square: Square, attackers: impl RangeBounds<u64>) -> Result<Self> {
        self.add_clues(self.cells([square], "clue")?, quota(attackers, "clue")?);
        Ok(self)
    }

    /// Lets pieces stand only on these squares, and on any that have been named so before. The other squares still
    /// need covering.
    ///
    /// # Errors
    /// A square is off the board, or a given piece stands elsewhere.
    pub fn with_only(mut self, squares: impl IntoIterator<Item = Square>) -> Result<Self> {
        self.add_only(self.cells(squares, "only")?);
        self.check_given().map(|()| self)
    }

    /// Gives each square a weight. A count multiplies the weights under the pieces, and an optimum adds them.
    ///
    /// ```
    /// use bezzel::{Options, Problem};
    ///
    /// // The permanent of the matrix with the rows (2, 4) and (1, 2).
    /// let rooks = Problem::parse("2x2", "2 rooks")?.with_weights(|square| square.file() * square.rank())?;
    /// assert_eq!(bezzel::count(&rooks, &Options::default())?.count, 8u32.into());
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// The board has over 2²⁰ cells.
    pub fn with_weights(self, mut weight_of: impl FnMut(Square) -> u64) -> Result<Self> {
        let geometry = &self.board.geometry;
        check_markable(geometry).map_err(|error| error.about("weights"))?;
        let weight =
            |cell| if self.board.mark(cell).is_closed() { 0 } else { weight_of(geometry.square(cell)) };
        let weights = Weights { of_cell: geometry.cells().map(weight).collect(), total: None };
        Ok(Self { weights: Some(weights), ..self })
    }

    fn cells(&self, squares: impl IntoIterator<Item = Square>, option: &'static str) -> Result<Vec<Cell>> {
        let cell =
            |square: Square| NamedSquare { square, text: square.to_string() }.cell(&self.board, "square");
        squares.into_iter().map(cell).collect::<Result<_>>().map_err(|error| error.about(option))
    }
}

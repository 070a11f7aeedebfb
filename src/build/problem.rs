//! A problem from a board and an army, and its given pieces, targets and regions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Army, Board, blame};
use crate::error::{Complaint, Result};
use crate::problem::limits::{CELLS, exceeded};
use crate::problem::{Cell, Given, Grid, NamedSquare, Piece, Problem, Square};

impl Problem {
    /// The problem of placing this army on this board so that no piece attacks another.
    /// [`Self::with_rules`] asks for something else.
    ///
    /// ```
    /// use bezzel::{Army, Board, Options, Piece, Problem};
    ///
    /// let queens = Problem::new(Board::rectangle(8, 8)?, Army::new().with(Piece::queen(), 8))?;
    /// assert_eq!(bezzel::count(&queens, &Options::default())?.count, 92u32.into());
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// The army is empty, has over 32 kinds, or has two kinds with the same colour and moves; or a range
    /// is empty, or a number is over 10¹⁸.
    pub fn new(Board(board): Board, army: Army) -> Result<Self> {
        let army = army.on(&board.geometry).map_err(blame("army"))?;
        army.iter().try_for_each(|kind| kind.piece.check_moves_on(&board.geometry))?;
        Ok(Self::plain(board, army))
    }

    /// Stands pieces on the board, beside any that stand there already. Every placement includes them, and
    /// they count towards the army's numbers.
    ///
    /// ```
    /// use bezzel::{Army, Board, Options, Piece, Problem, Square};
    ///
    /// let problem = Problem::new(Board::rectangle(4, 4)?, Army::new().with(Piece::queen(), 4))?
    ///     .with_given([(Piece::queen(), Square::new(2, 1))])?;
    /// let only = bezzel::list(&problem, &Options::default())?.next().unwrap()?;
    /// assert_eq!(
    ///     only.diagram(),
    ///     "..Q.\n\
    ///      Q...\n\
    ///      ...Q\n\
    ///      .Q..",
    /// );
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// A piece is not in the army; its square is off the board, closed or taken; or over 2²⁰ pieces are given.
    pub fn with_given(self, pieces: impl IntoIterator<Item = (Piece, Square)>) -> Result<Self> {
        self.add_given(&mut pieces.into_iter()).map_err(blame("given"))
    }

    /// Names the only squares that [`Rule::Cover`](crate::Rule::Cover) and [`Rule::Guard`](crate::Rule::Guard) ask
    /// about, in place of any named before.
    ///
    /// ```
    /// use bezzel::{Army, Board, Options, Piece, Problem, Rule, Square};
    ///
    /// // . . .
    /// // . . .
    /// // T . T   A knight attacks both targets only from b3.
    /// let problem = Problem::new(Board::rectangle(3, 3)?, Army::new().with(Piece::knight(), 1))?
    ///     .with_targets([Square::new(1, 1), Square::new(3, 1)])?
    ///     .with_rules(&[Rule::Guard]);
    /// assert_eq!(bezzel::count(&problem, &Options::default())?.count, 1u32.into());
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// There is no square, or there are over 2²⁰; or a square is off the board, closed or named twice.
    pub fn with_targets(self, squares: impl IntoIterator<Item = Square>) -> Result<Self> {
        self.set_targets(&mut squares.into_iter()).map_err(blame("targets"))
    }

    /// Asks for exactly `pieces` pieces in each region. `region_of` names the region of each square, or
    /// gives `None` for a square in no region. These regions replace any named before.
    ///
    /// ```
    /// use bezzel::{Army, Board, Options, Piece, Problem};
    ///
    /// // 2 2 3 3
    /// // 2 2 3 3   The ways to write one digit
    /// // 0 0 1 1   into a 4×4 sudoku.
    /// // 0 0 1 1
    /// let problem = Problem::new(Board::rectangle(4, 4)?, Army::new().with(Piece::rook(), 4))?
    ///     .with_regions(1, |square| Some((square.file() - 1) / 2 + (square.rank() - 1) / 2 * 2))?;
    /// assert_eq!(bezzel::count(&problem, &Options::default())?.count, 16u32.into());
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// No region is named, a region that needs a piece has no open cell, or the board has over 2²⁰ cells.
    pub fn with_regions<Name: ToString>(
        self,
        pieces: u32,
        mut region_of: impl FnMut(Square) -> Option<Name>,
    ) -> Result<Self> {
        let mut name_of = |square| region_of(square).map(|name| name.to_string());
        self.set_regions(pieces, &mut name_of).map_err(blame("regions"))
    }

    fn add_given(mut self, pieces: &mut dyn Iterator<Item = (Piece, Square)>) -> Result<Self> {
        let geometry = &self.board.geometry;
        let mut taken: FxHashSet<Square> =
            self.given.iter().map(|given| geometry.square(given.cell)).collect();
        let mut added = Vec::new();
        for (piece, square) in pieces {
            let text = format!("{}:{square}", piece.name());
            let refuse = |fault: &str| Complaint::new(format!("the given piece `{text}` {fault}"));
            let Some(kind) = self.pieces().position(|own| own.is_like_on(&piece, geometry)) else {
                return Err(refuse("is not in the army")
                    .mend(format!("add {} to the army", piece.plural()))
                    .into());
            };
            if !taken.insert(square) {
                return Err(refuse("is on a square that is taken")
                    .mend("give one piece for each square")
                    .into());
            }
            if taken.len() > CELLS {
                return Err(exceeded(refuse("is one too many"), CELLS, "given pieces"));
            }
            added.push(Given { square, kind, text }.place_in(&self)?);
        }
        self.given.extend(added);
        self.given.sort_unstable();
        Ok(self)
    }

    fn set_targets(self, squares: &mut dyn Iterator<Item = Square>) -> Result<Self> {
        let (mut targets, mut named) = (Vec::new(), FxHashSet::default());
        for square in squares {
            let refuse = |fault: &str| Complaint::new(format!("the target `{square}` {fault}"));
            if !named.insert(square) {
                return Err(refuse("is named twice").mend("name each square once").into());
            }
            if named.len() > CELLS {
                return Err(exceeded(refuse("is one too many"), CELLS, "targets"));
            }
            targets.push(NamedSquare { square, text: square.to_string() }.target(&self.board)?);
        }
        if targets.is_empty() {
            return Err(Complaint::new("the list of targets is empty")
                .mend("name at least one square")
                .into());
        }
        targets.sort_unstable();
        Ok(Self { targets: Some(targets), ..self })
    }

    /// Regions are numbered in reading order, as those of a grid in text are.
    fn set_regions(self, pieces: u32, name_of: &mut dyn FnMut(Square) -> Option<String>) -> Result<Self> {
        let geometry = &self.board.geometry;
        if geometry.size() > CELLS {
            return Err(exceeded(Complaint::new("the regions are too large"), CELLS, "cells"));
        }
        let (mut numbers, mut names, mut rows) = (FxHashMap::default(), Vec::new(), Vec::new());
        for start in (0..geometry.size()).step_by(geometry.columns().max(1)) {
            let mut row = Vec::new();
            for cell in (start..start + geometry.columns()).map(Cell).filter(|&cell| geometry.has(cell)) {
                row.push(name_of(geometry.square(cell)).map(|name| {
                    *numbers.entry(name).or_insert_with_key(|name| {
                        names.push(name.clone());
                        names.len() as u32 - 1
                    })
                }));
            }
            rows.push(row);
        }
        if names.is_empty() {
            return Err(Complaint::new("no square lies in a region")
                .mend("name a region for some square")
                .into());
        }
        // The grid fits the board, so the only fault left is a region with no open cell.
        let regions = Grid { names: names.into(), rows, pieces }.laid_on(&self.board)?;
        let mended = |complaint: Complaint| complaint.mend("give `None` for its cells");
        regions.refuse_empty().map_err(|error| error.amended(mended))?;
        Ok(Self { regions: Some(regions), ..self })
    }
}

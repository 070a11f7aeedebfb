//! Reads what names cells or gives a range: quotas, clues, targets and the like.

use std::collections::HashSet;

use super::diagnostics::Usage;
use super::scanner::{Scanner, blame};
use super::square::square;
use super::{Setup, expression, weights};
use crate::error::{Complaint, Result};
use crate::problem::limits::{CELLS, check_length, exceeded};
use crate::problem::{Cells, Lines, NamedSquare, Number, Statement, quote};

const RANGES: &str = "write a number or a range, such as `2`, `1..3`, `..2`, `2..` or `n-1`";

/// Reads the range that takes up the rest of a text.
pub(super) fn range(scanner: &mut Scanner) -> Result<Number> {
    scanner.skip_spaces();
    let start = scanner.at();
    let end = |scanner: &mut Scanner| {
        expression::comes_next(scanner).then(|| expression::quantity(scanner)).transpose()
    };
    let least = end(scanner)?;
    let most = if scanner.eat_spaced("..") { end(scanner)? } else { least.clone() };
    let (number, span) = (Number { least, most }, start..scanner.at());
    scanner.skip_spaces();
    let complaint = if !scanner.is_done() {
        scanner.blame_next("this is not part of a range")
    } else if number == Number::default() {
        scanner.blame(span, "the range has no number")
    } else if number.uses_k() {
        scanner.blame(span, "the unknown `k` is for the army alone")
    } else if number.is_constant() {
        return number.at(0, 0).map(|_| number).map_err(|error| scanner.point(span, error));
    } else {
        return Ok(number);
    };
    Err(complaint.mend(RANGES).into())
}

/// Whether the text begins with the name of a square, as no condition does.
pub(super) fn begins_with_square(text: &str) -> bool {
    let mut scanner = Scanner::new(text);
    scanner.next_item() && square(&mut scanner).is_some()
}

pub(super) fn is_condition(text: &str) -> bool {
    !begins_with_square(text) && text.contains(['=', '<', '>', '≤', '≥', '≠'])
}

/// Reads a list of distinct squares, at least one. `noun` says what each is.
pub(super) fn squares(text: &str, noun: &str) -> Result<Vec<NamedSquare>> {
    const FORMS: &str = "write squares, as in `a1,b2` or `(1,1),(2,2)`, or a condition, as in `row = col`";
    check_length(text)?;
    let mut scanner = Scanner::new(text);
    let (mut squares, mut named) = (Vec::new(), HashSet::new());
    while scanner.next_item() {
        let start = scanner.at();
        let Some(square) = square(&mut scanner) else {
            return Err(scanner.blame_word(start, format!("this {noun} is not a square")).mend(FORMS).into());
        };
        let written = scanner.since(start);
        let refuse =
            |fault: &str| scanner.blame_since(start, format!("the {noun} {} {fault}", quote(written)));
        if !named.insert(square) {
            return Err(refuse("is named twice").mend("name each square once").into());
        }
        if squares.len() == CELLS {
            return Err(exceeded(refuse("is one too many"), CELLS, &format!("{noun}s")));
        }
        squares.push(NamedSquare { square, text: written.split_whitespace().collect::<Vec<_>>().join(" ") });
    }
    if squares.is_empty() {
        return Err(Complaint::new(format!("the list of {noun}s is empty")).mend(FORMS).into());
    }
    Ok(squares)
}

impl Setup {
    /// Asks for a number of pieces on each line of a sort, as a range such as `2`, `..2` or `1..n-1`.
    ///
    /// ```
    /// use bezzel::{Lines, Options, Setup};
    ///
    /// let no_three_in_line = Setup::parse("4x4")?.per_line(Lines::All, "..2")?.army("8 points")?.problem()?;
    /// assert_eq!(bezzel::count(&no_three_in_line, &Options::default())?.count, 11u32.into());
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// The text is not a range, or the range is empty.
    pub fn per_line(self, lines: Lines, pieces: &str) -> Result<Self> {
        self.stating(lines.option(), |_| Ok(Statement::OnLines(lines, range(&mut Scanner::new(pieces))?)))
    }

    /// Asks for a range of pieces in each of the [regions](Self::regions), in place of their number.
    ///
    /// # Errors
    /// As for [`Self::per_line`].
    pub fn per_region(self, pieces: &str) -> Result<Self> {
        self.stating("per-region", |_| Ok(Statement::PerRegion(range(&mut Scanner::new(pieces))?)))
    }

    /// Asks for a number of pieces on some cells, as in `a1,b2: 1` or `row = col: ..2`.
    ///
    /// # Errors
    /// The cells or the range cannot be read, or the drawing's labels name the cells otherwise.
    pub fn quota(self, text: &str) -> Result<Self> {
        self.stating("quota", |setup| setup.cells_and_range(text, Statement::Quota))
    }

    /// Asks for a number of pieces to attack each of some squares, as in `c2: 1..2`.
    ///
    /// # Errors
    /// As for [`Self::quota`].
    pub fn clue(self, text: &str) -> Result<Self> {
        self.stating("clue", |setup| setup.cells_and_range(text, Statement::Clue))
    }

    /// Lets pieces stand only on some cells, as in `a1,b2` or `row = col`. The other cells still need covering.
    ///
    /// # Errors
    /// As for [`Self::quota`].
    pub fn only(self, cells: &str) -> Result<Self> {
        self.stating("only", |setup| setup.cells(cells).map(Statement::Only))
    }

    /// Gives each cell a weight, from a matrix in any form that a board of 0 and 1 may have. If both the
    /// matrix and the board name their rows or columns, the names say which is which.
    ///
    /// # Errors
    /// The text is not a matrix of whole numbers.
    pub fn weights(self, matrix: &str) -> Result<Self> {
        self.stating("weights", |setup| {
            Ok(Statement::Weights(weights::parse(matrix, setup.drawn_board())?.into()))
        })
    }

    fn stating(
        mut self,
        option: &'static str,
        read: impl FnOnce(&Self) -> Result<Statement>,
    ) -> Result<Self> {
        self.statements.push(read(&self).map_err(|error| error.about(option))?);
        Ok(self)
    }

    fn cells_and_range(&self, text: &str, statement: fn(Cells, Number) -> Statement) -> Result<Statement> {
        let mut scanner = Scanner::new(text);
        let cells = scanner.take_while(|c| c != ':');
        if !scanner.eat(":") {
            let complaint = blame(text, 0..text.len(), "a colon and a range must follow the cells");
            return Err(complaint.mend("write, say, `a1,b2: 1` or `row = col: ..2`").into());
        }
        Ok(statement(self.cells(cells)?, range(&mut scanner)?))
    }

    /// Reads a list of squares, or a condition.
    pub(super) fn cells(&self, text: &str) -> Result<Cells> {
        if !is_condition(text) {
            self.diagnostics.check(Usage::SquareNames, true)?;
            return squares(text, "cell").map(Cells::Named);
        }
        self.condition(text, "names").map(Cells::Where)
    }
}

//! A position as a permutation: for each row from the top, the column of its piece.

use std::ops::Range;

use super::scanner::{Scanner, blame, is_separator};
use crate::error::{Complaint, Result};
use crate::problem::limits::{CELLS, check_length, exceeded};
use crate::problem::{Board, Cell, Tiling, layout, quote};

const FORM: &str = "write the column of each row, from the top, as in `2,4,1,3`";

#[derive(Clone, Debug)]
pub(super) struct Permutation {
    text: String,
    /// Each number, with its bytes in the text.
    entries: Vec<(u128, Range<usize>)>,
    /// The n at which the board is taken, if its size depends on n.
    pub n: Option<u64>,
}

impl Permutation {
    pub fn parse(text: &str, n: Option<u64>) -> Result<Self> {
        check_length(text)?;
        let (mut scanner, mut entries) = (Scanner::new(text), Vec::new());
        scanner.skip_spaces();
        let closer =
            [("[", "]"), ("(", ")"), ("{", "}")].into_iter().find(|own| scanner.eat(own.0)).map(|own| own.1);
        loop {
            scanner.skip_spaces();
            let start = scanner.at();
            let Some(column) = scanner.natural() else { break };
            if entries.len() == CELLS {
                return Err(exceeded(Complaint::new("the permutation is too long"), CELLS, "entries"));
            }
            entries.push((column, start..scanner.at()));
            scanner.eat_spaced(",");
        }
        let is_closed = closer.is_none_or(|closer| scanner.eat_spaced(closer));
        if !scanner.is_done() {
            let start = text[..scanner.at()].trim_end_matches(|c: char| c.is_ascii_digit()).len();
            let cause = match scanner.peek() {
                Some('(') => "a permutation is not read as cycles",
                Some(c) if is_separator(c) => "an entry of the permutation is missing",
                _ => "this is not the number of a column",
            };
            return Err(scanner.blame_word(start, cause).mend(FORM).into());
        }
        if !is_closed || entries.is_empty() {
            let cause = if is_closed { "the permutation is empty" } else { "a list is never closed" };
            return Err(blame(text, 0..text.len(), cause).mend(FORM).into());
        }
        if closer == Some(")") && entries.len() > 1 && !text.contains(',') {
            let cause = "this may be the column of each row, or one cycle";
            return Err(blame(text, 0..text.len(), cause).mend(FORM).into());
        }
        Ok(Self { text: text.to_owned(), entries, n })
    }

    /// The cell of each piece.
    pub fn cells(&self, board: &Board) -> Result<Vec<Cell>> {
        let geometry = &board.geometry;
        let (rows, columns) = (geometry.rows(), geometry.columns());
        if geometry.axes() > 2 {
            return Err(Complaint::new("a permutation has two dimensions, and the board has more").into());
        }
        if self.entries.len() != rows {
            let span = self.entries.get(rows).map_or(0, |entry| entry.1.start)..self.text.len();
            let entries = if self.entries.len() == 1 { "entry" } else { "entries" };
            let cause = format!(
                "the permutation has {} {entries}, but the board has {rows} rows",
                self.entries.len()
            );
            return Err(blame(&self.text, span, cause).mend(FORM).into());
        }
        let from = self.origin(columns)?;
        let hexagonal = (geometry.tiling != Tiling::Squares).then(|| layout::rows(geometry));
        let cell = |(row, (column, span)): (usize, &(u128, Range<usize>))| {
            let refuse = |fault: String| {
                let cause =
                    format!("{}, the entry for row {}, {fault}", quote(&self.text[span.clone()]), row + 1);
                Err(blame(&self.text, span.clone(), cause).mend(FORM).into())
            };
            let width = hexagonal.as_ref().map_or(columns, |rows| rows[row].len());
            let Some(column) = usize::try_from(column - from).ok().filter(|&column| column < width) else {
                return refuse(format!(
                    "is off the board: the row has {width} columns, which count from {from}"
                ));
            };
            let cell = hexagonal.as_ref().map_or(Cell(row * columns + column), |rows| rows[row][column].1);
            if board.mark(cell).is_closed() {
                return refuse(format!("puts a piece on {}, which is closed", geometry.square(cell)));
            }
            Ok(cell)
        };
        self.entries.iter().enumerate().map(cell).collect()
    }

    /// The number of the first column. The least entry shows it, or else an entry that fits only from 1.
    fn origin(&self, columns: usize) -> Result<u128> {
        match self.entries.iter().min_by_key(|entry| entry.0) {
            Some((0, _)) => Ok(0),
            Some((2.., span)) if self.entries.iter().all(|entry| entry.0 < columns as u128) => {
                let cause = "the least entry is neither 0 nor 1, so the columns may count from either";
                Err(blame(&self.text, span.clone(), cause)
                    .mend("give the pieces by their squares instead")
                    .into())
            }
            _ => Ok(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::error::Result;
    use crate::read::Setup;

    fn squares(board: &str, army: Option<&str>, columns: &str) -> Result<String> {
        Ok(Setup::parse(board)?.permutation(columns)?.position(army)?.problem()?.start().squares())
    }

    #[test]
    fn the_least_entry_shows_the_first_column() {
        for columns in ["2,4,1,3", "2 4 1 3", "[1, 3, 0, 2]", "(2, 4, 1, 3)", " {2,4,1,3}\n"] {
            assert_eq!(squares("4x4", Some("4 queens"), columns), Ok("Qa2,Qb4,Qc1,Qd3".into()), "{columns}");
        }
        assert_eq!(squares("2x3", Some("amazons"), "3,2"), Ok("amazon:b1,amazon:c2".into()));
        assert_eq!(squares("2x2", Some("black rooks"), "1,1"), Ok("black rook:a1,black rook:a2".into()));
        assert_eq!(squares("triangle:2", Some("rooks"), "1,1"), Ok("Ra1,Rb2".into()));
    }

    #[test]
    fn what_does_not_fit_is_pointed_at() {
        for (board, columns, place, cause) in [
            ("3x3", "1,2", "1,2", "2 entries, but the board has 3 rows"),
            ("2x2", "1,2,1", "1", "3 entries"),
            ("3x3", "0,3,1", "3", "off the board"),
            ("#./..", "1,2", "1", "a2, which is closed"),
            ("2x5", "3,2", "2", "neither 0 nor 1"),
            ("2x2", "1,-2", "-2", "not the number"),
            ("2x2", "1,2.5", "2.5", "not the number"),
            ("4x4", "(1 2 4 3)", "(1 2 4 3)", "one cycle"),
            ("4x4", "(1 2)(3 4)", "(3", "cycles"),
        ] {
            let complaint = squares(board, Some("rooks"), columns).unwrap_err().complaint();
            let excerpt = complaint.excerpt.clone().unwrap();
            assert!(&excerpt.text[excerpt.span] == place && complaint.cause.contains(cause), "{complaint}");
            assert_eq!(complaint.field, Some("permutation"));
        }
    }

    #[test]
    fn the_army_has_one_kind() {
        for (army, cause) in [(None, "which piece"), (Some("rooks kings"), "kinds")] {
            assert!(squares("2x2", army, "1,2").unwrap_err().complaint().cause.contains(cause));
        }
    }
}

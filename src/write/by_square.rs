//! The counts by square, as a table and as data.

use std::fmt;

use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use super::{Align, columns, joined, strings};
use crate::problem::{Cell, Mark, Square, Tiling, file_name, layout};
use crate::question::SquareCounts;

impl SquareCounts {
    /// A cell's number, or its mark if it is closed.
    fn entry(&self, cell: Cell) -> String {
        match self.problem.board.mark(cell) {
            Mark::Closed => "#".into(),
            Mark::Wall => "@".into(),
            _ => self.of_cell[cell.0].to_string(),
        }
    }

    /// The numbers as they lie on the board, with the ranks on the left and the files below.
    fn table(&self) -> String {
        let geometry = &self.problem.board.geometry;
        let entries = Vec::from_iter(geometry.cells().map(|cell| self.entry(cell)));
        let longest =
            entries.iter().map(String::len).fold(file_name(geometry.columns() as u64).len(), usize::max);
        // Rows of hexagonal cells are offset by half a cell.
        let is_hexagonal = geometry.tiling != Tiling::Squares;
        let width = (longest + 2).next_multiple_of(1 + usize::from(is_hexagonal));
        let padded = |text: &str| " ".repeat(width - text.len()) + text;
        let (rows, margin) = (layout::rows(geometry), geometry.rows().to_string().len());
        let line = |row: &Vec<(usize, Cell)>| {
            let rank =
                row.first().map(|&(_, cell)| geometry.square(cell).rank().to_string()).unwrap_or_default();
            format!("{rank:>margin$}{}", layout::line(row, width, |cell| padded(&entries[cell.0])))
        };
        let files = rows.last().map(|row| {
            let indent = " ".repeat(margin + if is_hexagonal { width / 2 } else { 0 });
            indent + &layout::line(row, width, |cell| padded(&file_name(geometry.square(cell).file())))
        });
        joined(rows.iter().map(line).chain(files).map(|line| line.trim_end().to_owned()), "\n")
    }

    /// The numbers under the names of their columns, with each row's name on its left.
    fn named_table(&self) -> String {
        let board = &self.problem.board;
        let (names, width) = (board.column_names.iter(), board.column_names.len());
        let heads =
            Vec::from_iter([("", Align::Left)].into_iter().chain(names.map(|name| (&**name, Align::Right))));
        let row = |(row, name): (usize, &String)| {
            [name.clone()]
                .into_iter()
                .chain((0..width).map(|column| self.entry(Cell(row * width + column))))
                .collect()
        };
        columns(&heads, board.row_names.iter().enumerate().map(row))
    }
}

impl fmt::Display for SquareCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = &self.problem.board;
        if board.geometry.size() > 0 {
            writeln!(f, "{}\n", if board.has_names() { self.named_table() } else { self.table() })?;
        }
        write!(f, "placements  {}", self.count)?;
        if self.count == BigUint::ZERO {
            return Ok(());
        }
        let name = |square: Square| {
            let names = board.geometry.locate(square).and_then(|cell| board.names(cell));
            names.map_or_else(|| square.to_string(), |names| names.join(": "))
        };
        let list = |squares: Vec<Square>| match squares.is_empty() {
            true => "none".into(),
            false => joined(squares.into_iter().map(name), if board.has_names() { ", " } else { "," }),
        };
        write!(f, "\nforced      {}\nimpossible  {}", list(self.forced()), list(self.impossible()))
    }
}

#[derive(Serialize)]
struct Record {
    count: String,
    by_square: Vec<Vec<String>>,
    forced: Vec<Square>,
    impossible: Vec<Square>,
}

/// As `{"count": "1", "by_square": [["1", "0"]], "forced": ["a1"], "impossible": ["b1"]}`.
impl Serialize for SquareCounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let by_square = self.rows().iter().map(|row| strings(row)).collect();
        Record {
            count: self.count.to_string(),
            by_square,
            forced: self.forced(),
            impossible: self.impossible(),
        }
        .serialize(serializer)
    }
}

//! What is done to a board once it has its size: gluing edges, closing cells by a condition, swapping open
//! and closed cells, and making walls of closed cells.

use super::limits::check_markable;
use super::{Board, Glue, Man, Mark, NamedSquare, Quantity, Values};
use crate::error::{Complaint, Result};

/// The steps apply in the order of the fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BoardModifiers {
    pub glue: Glue,
    pub closing: Vec<Quantity>,
    /// The squares that are closed by name.
    pub closed: Vec<NamedSquare>,
    pub invert: bool,
    pub walls: bool,
}

impl BoardModifiers {
    /// Applies the steps to the board for this n. The cells of the `drawn` pieces stay open.
    pub fn apply(&self, mut board: Board, drawn: &[Man], n: u64) -> Result<Board> {
        board.geometry.glue = self.glue;
        if !self.closing.is_empty() || !self.closed.is_empty() {
            check_markable(&board.geometry).map_err(|error| error.about("board"))?;
            let mut marks: Vec<Mark> = board.geometry.cells().map(|cell| board.mark(cell)).collect();
            for (condition, cell) in self
                .closing
                .iter()
                .flat_map(|condition| board.geometry.cells().map(move |cell| (condition, cell)))
            {
                let [row, column] = board.geometry.row_and_column(cell);
                if marks[cell.0].is_closed() || !condition.holds(Values { n, k: 0, row, column })? {
                    continue;
                }
                if drawn.binary_search_by_key(&cell, |man| man.cell).is_ok() {
                    let cause =
                        format!("the condition closes row {row}, column {column}, where a piece is drawn");
                    return Err(Complaint::new(cause)
                        .at(&condition.text, 0..condition.text.len())
                        .mend("move the piece")
                        .into());
                }
                marks[cell.0] = Mark::Closed;
            }
            for named in &self.closed {
                let cell = named.cell(&board, "square")?;
                if drawn.binary_search_by_key(&cell, |man| man.cell).is_ok() {
                    let complaint = Complaint::new("this closes a square where a piece is drawn");
                    return Err(complaint.at(&named.text, 0..named.text.len()).mend("move the piece").into());
                }
                marks[cell.0] = if marks[cell.0].is_closed() { marks[cell.0] } else { Mark::Closed };
            }
            board = board.with_marks(marks);
        }
        let closed = if self.walls { Mark::Wall } else { Mark::Closed };
        let board = board.map_marks(|mark| match (mark, self.invert) {
            (Mark::Open, true) | (Mark::Closed, false) => closed,
            (Mark::Closed, true) => Mark::Open,
            _ => mark,
        });
        Ok(if drawn.is_empty() { board } else { board.opened(drawn.iter().map(|man| man.cell)) })
    }
}

//! Lettered regions, which all have the same range of pieces.

use std::sync::Arc;

use super::{Board, Cell, Quota};
use crate::error::{Complaint, Result};

/// The regions as they were written, row by row, before they are laid on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub names: Arc<[String]>,
    /// The index of each cell's region, or `None` for a cell in no region.
    pub rows: Vec<Vec<Option<u32>>>,
    pub pieces: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Regions {
    pub names: Arc<[String]>,
    /// The index of each cell's region. A closed cell is in no region.
    pub region_of: Arc<[Option<u32>]>,
    /// The number of pieces in each region.
    pub pieces: Quota,
}

impl Grid {
    /// Lays the grid on a board, which must have the same rows and columns.
    pub fn laid_on(&self, board: &Board) -> Result<Regions> {
        let mend = "give a letter for each cell, and put `title:` before a title";
        let entries = board.geometry.entries(&self.rows, "regions", mend)?;
        let home = |(cell, home): (Cell, Option<Option<u32>>)| {
            home.flatten().filter(|_| !board.mark(cell).is_closed())
        };
        let region_of = board.geometry.cells().zip(entries).map(home).collect();
        Ok(Regions { names: Arc::clone(&self.names), region_of, pieces: Quota::exactly(self.pieces.into()) })
    }
}

impl Regions {
    /// Refuses a region that needs a piece but has no open cell.
    pub fn refuse_empty(&self) -> Result<()> {
        match self.cells().iter().position(Vec::is_empty).filter(|_| self.pieces.least > 0) {
            None => Ok(()),
            Some(region) => {
                let cause = format!("the region `{}` has no open cell", self.names[region].escape_debug());
                Err(Complaint::new(cause).mend("write `.` or `#` for a cell in no region").into())
            }
        }
    }

    /// The cells of each region, ascending.
    pub fn cells(&self) -> Vec<Vec<Cell>> {
        let mut cells = vec![Vec::new(); self.names.len()];
        for (cell, home) in self.region_of.iter().enumerate() {
            home.inspect(|&home| cells[home as usize].push(Cell(cell)));
        }
        cells
    }

    /// Whether a permutation of the cells takes each region into one region, and therefore permutes the
    /// regions.
    pub fn are_kept_by(&self, image: impl Fn(Cell) -> Option<Cell>) -> bool {
        let mut images = vec![None; self.names.len()];
        self.region_of.iter().enumerate().all(|(cell, home)| {
            let Some(home) = home else { return true };
            let other = image(Cell(cell)).and_then(|image| self.region_of[image.0]);
            other.is_some_and(|other| *images[*home as usize].get_or_insert(other) == other)
        })
    }
}

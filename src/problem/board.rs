//! A geometry with a mark on each cell.

use std::sync::Arc;

use super::{Cell, Geometry, Offset, Orthodox, Tiling};

/// What may stand on a cell, and what passes over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Open,
    /// Nothing stands here, and lines pass over it.
    Closed,
    /// Nothing stands here, and riders stop.
    Wall,
    /// Only this piece of chess may stand here.
    Only(Orthodox),
    /// The cell lies in the bounding box of a triangle or a hexagon, but not on the board.
    Outside,
}

impl Mark {
    pub fn is_closed(self) -> bool {
        matches!(self, Self::Closed | Self::Wall | Self::Outside)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Marks {
    /// Every cell has this mark, which takes no memory however large the board is.
    Uniform(Mark),
    Drawn(Arc<[Mark]>),
}

/// A geometry with a mark on each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub geometry: Geometry,
    marks: Marks,
    /// The names that a table gave to the rows of a rectangle, from the top, or none. They are only shown.
    pub row_names: Arc<[String]>,
    /// The names of the columns, from the left, if the rows have names.
    pub column_names: Arc<[String]>,
}

impl Board {
    fn unnamed(geometry: Geometry, marks: Marks) -> Self {
        Self { geometry, marks, row_names: Arc::default(), column_names: Arc::default() }
    }

    pub fn has_names(&self) -> bool {
        !self.row_names.is_empty()
    }

    /// The names of a cell's row and column, if the board has names.
    pub fn names(&self, cell: Cell) -> Option<[&str; 2]> {
        let row = self.row_names.get(cell.0.checked_div(self.column_names.len())?)?;
        Some([row, &self.column_names[cell.0 % self.column_names.len()]])
    }

    /// Whether two boards differ at most in their names.
    pub fn has_marks_of(&self, other: &Self) -> bool {
        (&self.geometry, &self.marks) == (&other.geometry, &other.marks)
    }

    /// A copy of the board with these marks, one for each cell.
    pub fn with_marks(&self, marks: Vec<Mark>) -> Self {
        assert_eq!(marks.len(), self.geometry.size());
        Self { marks: Marks::Drawn(marks.into()), ..self.clone() }
    }

    pub fn open(geometry: Geometry) -> Self {
        if geometry.tiling == Tiling::Squares {
            return Self::unnamed(geometry, Marks::Uniform(Mark::Open));
        }
        let marks = geometry.cells().map(|cell| if geometry.has(cell) { Mark::Open } else { Mark::Outside });
        let marks = Marks::Drawn(marks.collect());
        Self::unnamed(geometry, marks)
    }

    /// A board with one mark for each cell, in the order of the cells.
    pub fn drawn(geometry: Geometry, marks: Vec<Mark>) -> Self {
        assert_eq!(marks.len(), geometry.size());
        Self::unnamed(geometry, Marks::Drawn(marks.into()))
    }

    pub fn mark(&self, cell: Cell) -> Mark {
        match &self.marks {
            Marks::Uniform(mark) => *mark,
            Marks::Drawn(marks) => marks[cell.0],
        }
    }

    pub fn is_uniform(&self) -> bool {
        matches!(self.marks, Marks::Uniform(_))
    }

    /// Some cells that are not closed, with the same bounding box as all such cells. On a uniform board the
    /// two opposite corners are enough.
    pub fn spanning_cells(&self) -> impl Iterator<Item = Cell> {
        let stride = if self.is_uniform() { self.geometry.size().saturating_sub(1).max(1) } else { 1 };
        (0..self.geometry.size()).step_by(stride).map(Cell).filter(|&cell| !self.mark(cell).is_closed())
    }

    /// How many cells have a mark that passes the test.
    pub fn tally(&self, test: impl Fn(Mark) -> bool) -> usize {
        match &self.marks {
            Marks::Uniform(mark) => usize::from(test(*mark)) * self.geometry.size(),
            Marks::Drawn(marks) => marks.iter().filter(|&&mark| test(mark)).count(),
        }
    }

    /// A copy of the board with `change` applied to every mark.
    pub fn map_marks(&self, change: impl Fn(Mark) -> Mark) -> Self {
        let marks = match &self.marks {
            Marks::Uniform(mark) => Marks::Uniform(change(*mark)),
            Marks::Drawn(marks) => Marks::Drawn(marks.iter().copied().map(change).collect()),
        };
        Self { marks, ..self.clone() }
    }

    /// A copy of the board in which these cells are open. It stores a mark for each cell.
    pub fn opened(&self, cells: impl Iterator<Item = Cell>) -> Self {
        let mut marks: Vec<_> = self.geometry.cells().map(|cell| self.mark(cell)).collect();
        cells.for_each(|cell| marks[cell.0] = Mark::Open);
        self.with_marks(marks)
    }

    /// The cells that a rider reaches from `start` on the empty board, nearest first.
    pub fn ray(&self, start: Cell, step: Offset) -> impl Iterator<Item = Cell> {
        let next = move |cell: &Cell| self.geometry.step(*cell, step);
        std::iter::successors(next(&start), next)
            .take_while(move |&cell| cell != start && self.mark(cell) != Mark::Wall)
    }
}

//! The shape of a board. A geometry supplies its cells, steps between them, its symmetries and
//! some good orders of its cells; nothing later knows more of it.

use std::ops::Neg;

use num_integer::Integer;

/// A cell's number. On a rectangle they run as text is read, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell(pub usize);

/// A move: x runs right and y up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Vector {
    pub x: i64,
    pub y: i64,
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

/// The shape of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Geometry {
    /// Each side is at most [`Geometry::LONGEST_SIDE`].
    Rectangle { rows: usize, columns: usize, glue: Glue },
}

/// Which edges of a rectangle are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Glue {
    #[default]
    Flat,
    /// Left to right.
    Cylinder,
    /// Also top to bottom.
    Torus,
}

impl Glue {
    /// The prefix that asks for it.
    pub fn name(self) -> Option<&'static str> {
        [None, Some("cylinder"), Some("torus")][self as usize]
    }

    /// Whether x and y wrap round.
    fn wraps(self) -> [bool; 2] {
        [self != Self::Flat, self == Self::Torus]
    }
}

impl Geometry {
    /// Keeps the number of cells, and every sum of a coordinate and a move, within 63 bits.
    pub const LONGEST_SIDE: usize = 1_000_000_000;

    pub fn flat(rows: usize, columns: usize) -> Self {
        Self::Rectangle { rows, columns, glue: Glue::Flat }
    }

    pub fn glue(&self) -> Glue {
        let Self::Rectangle { glue, .. } = *self;
        glue
    }

    pub fn size(&self) -> usize {
        let Self::Rectangle { rows, columns, .. } = *self;
        rows * columns
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.size()).map(Cell)
    }

    /// The file and rank of a cell, from 0 at the bottom left.
    pub fn position(&self, cell: Cell) -> Vector {
        let Self::Rectangle { rows, columns, .. } = *self;
        Vector { x: (cell.0 % columns) as i64, y: (rows - 1 - cell.0 / columns) as i64 }
    }

    /// The cell at a position, if the board has one there.
    pub fn cell_at(&self, position: Vector) -> Option<Cell> {
        let Self::Rectangle { rows, columns, .. } = *self;
        let (x, y) = (usize::try_from(position.x).ok()?, usize::try_from(position.y).ok()?);
        (x < columns && y < rows).then(|| Cell((rows - 1 - y) * columns + x))
    }

    /// On a glued board this may be the cell itself.
    pub fn step(&self, cell: Cell, step: Vector) -> Option<Cell> {
        let (Self::Rectangle { rows, columns, glue }, from) = (self, self.position(cell));
        let wrapped = |axis: usize, at: i64, side: usize| {
            if glue.wraps()[axis] { at.rem_euclid(side as i64) } else { at }
        };
        self.cell_at(Vector {
            x: wrapped(0, from.x + step.x, *columns),
            y: wrapped(1, from.y + step.y, *rows),
        })
    }

    /// As in chess, where a1 is dark.
    pub fn is_dark(&self, cell: Cell) -> bool {
        (self.position(cell).x + self.position(cell).y) % 2 == 0
    }

    /// The most cells on a line with this step.
    pub fn longest_line(&self, step: Vector) -> usize {
        let Self::Rectangle { rows, columns, glue } = *self;
        let (mut round, mut across) = (1, usize::MAX);
        for ((side, step), wraps) in [(columns, step.x), (rows, step.y)].into_iter().zip(glue.wraps()) {
            match step.unsigned_abs() as usize {
                0 => {}
                step if wraps => round = round.lcm(&(side / side.gcd(&step))),
                step => across = across.min(side.div_ceil(step)),
            }
        }
        if across == usize::MAX { round } else { across }
    }

    /// Ways to pass over the board with a short frontier: each gives a cell's turn.
    pub fn orders(&self) -> Vec<Box<dyn Fn(Cell) -> usize>> {
        let Self::Rectangle { rows, columns, .. } = *self;
        let by_columns = move |cell: Cell| cell.0 % columns * rows + cell.0 / columns;
        let by_diagonals = move |cell: Cell| (cell.0 / columns + cell.0 % columns) * rows + cell.0 / columns;
        vec![Box::new(|cell| cell.0), Box::new(by_columns), Box::new(by_diagonals)]
    }

    /// The rotations and reflections of the smallest frame that holds these cells, or of the whole
    /// board if there are none. The frame goes all the way round a glued board. The identity comes first.
    pub fn symmetries(&self, cells: impl Iterator<Item = Cell>) -> Vec<Symmetry> {
        let Self::Rectangle { rows, columns, .. } = *self;
        let whole = (Vector { x: 0, y: 0 }, Vector { x: columns as i64 - 1, y: rows as i64 - 1 });
        let (mut low, mut high) = cells
            .map(|cell| (self.position(cell), self.position(cell)))
            .reduce(|(low, high), (at, _)| {
                (
                    Vector { x: low.x.min(at.x), y: low.y.min(at.y) },
                    Vector { x: high.x.max(at.x), y: high.y.max(at.y) },
                )
            })
            .unwrap_or(whole);
        let [wraps_x, wraps_y] = self.glue().wraps();
        if wraps_x {
            (low.x, high.x) = (whole.0.x, whole.1.x);
        }
        if wraps_y {
            (low.y, high.y) = (whole.0.y, whole.1.y);
        }
        let square = high.x - low.x == high.y - low.y && wraps_x == wraps_y;
        SQUARE_SYMMETRIES
            .into_iter()
            .filter(|(_, matrix)| square || matrix[0][0] != 0)
            .map(|(name, matrix)| Symmetry { name, matrix, low, high })
            .collect()
    }

    /// Where a symmetry takes a cell; nowhere, if the cell lies outside its frame.
    pub fn image(&self, symmetry: &Symmetry, cell: Cell) -> Option<Cell> {
        let Symmetry { low, high, .. } = *symmetry;
        let at = self.position(cell);
        if !(low.x..=high.x).contains(&at.x) || !(low.y..=high.y).contains(&at.y) {
            return None;
        }
        // Doubled coordinates keep the centre of the frame on the lattice.
        let centre = Vector { x: low.x + high.x, y: low.y + high.y };
        let turned = symmetry.turn(Vector { x: 2 * at.x - centre.x, y: 2 * at.y - centre.y });
        self.cell_at(Vector { x: (turned.x + centre.x) / 2, y: (turned.y + centre.y) / 2 })
    }
}

/// The rotations are clockwise, and the diagonal runs from top left to bottom right.
const SQUARE_SYMMETRIES: [(&str, [[i64; 2]; 2]); 8] = [
    ("identity", [[1, 0], [0, 1]]),
    ("rotate-90", [[0, 1], [-1, 0]]),
    ("rotate-180", [[-1, 0], [0, -1]]),
    ("rotate-270", [[0, -1], [1, 0]]),
    ("flip-left-right", [[-1, 0], [0, 1]]),
    ("flip-top-bottom", [[1, 0], [0, -1]]),
    ("flip-diagonal", [[0, -1], [-1, 0]]),
    ("flip-antidiagonal", [[0, 1], [1, 0]]),
];

/// A rotation or reflection of a frame. Symmetries keep their names even where they act alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub name: &'static str,
    matrix: [[i64; 2]; 2],
    low: Vector,
    high: Vector,
}

impl Symmetry {
    /// What becomes of a move.
    pub fn turn(&self, step: Vector) -> Vector {
        let [x, y] = self.matrix.map(|row| row[0] * step.x + row[1] * step.y);
        Vector { x, y }
    }

    /// `first`, and then this.
    pub fn after(&self, first: &Self) -> Self {
        let product = |row: [i64; 2]| {
            [0, 1].map(|column| row[0] * first.matrix[0][column] + row[1] * first.matrix[1][column])
        };
        let named = SQUARE_SYMMETRIES.into_iter().find(|(_, matrix)| *matrix == self.matrix.map(product));
        let (name, matrix) = named.expect("the square's symmetries form a group");
        Self { name, matrix, ..*self }
    }

    pub fn is_rotation(&self) -> bool {
        let [[a, b], [c, d]] = self.matrix;
        a * d - b * c == 1
    }

    /// Whether dark squares stay dark. Each axis that is reversed shifts a corner by a side.
    pub fn keeps_colours(&self) -> bool {
        let sides = [self.high.x - self.low.x, self.high.y - self.low.y];
        self.matrix
            .iter()
            .zip(sides)
            .filter(|(row, _)| row[0] + row[1] < 0)
            .map(|(_, side)| side)
            .sum::<i64>()
            % 2
            == 0
    }

    /// Names a subgroup, alike for all that are conjugate.
    pub fn kind(subgroup: &[Self]) -> &'static str {
        let is_diagonal =
            subgroup.iter().find(|symmetry| !symmetry.is_rotation()).map(|flip| flip.matrix[0][0] == 0);
        match (subgroup.len(), is_diagonal) {
            (1, _) => "none",
            (2, None) => "half turn",
            (2, Some(false)) => "one axis",
            (2, Some(true)) => "one diagonal",
            (4, None) => "quarter turn",
            (4, Some(false)) => "both axes",
            (4, Some(true)) => "both diagonals",
            _ => "full",
        }
    }
}

/// A move in all eight directions, with repeats.
pub(super) fn all_directions(step: Vector) -> [Vector; 8] {
    SQUARE_SYMMETRIES.map(|(name, matrix)| Symmetry { name, matrix, low: step, high: step }.turn(step))
}

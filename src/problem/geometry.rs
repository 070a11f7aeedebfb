//! The shape of a board. A geometry supplies its cells, the steps between them, its symmetries and some good
//! orders of its cells. The later layers need nothing else from it.

use num_integer::Integer;

use super::{AXES, Offset, Square};
use crate::error::{Complaint, Result};

/// The index of a cell. Indices run in reading order: from the top left, row by row, and layer by layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell(pub usize);

/// A box of cells. A triangle or a hexagon is stored as a part of its bounding box.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Geometry {
    /// Columns, rows, and then the further axes. Each is at most [`Geometry::LONGEST_SIDE`].
    sides: Vec<usize>,
    pub glue: Glue,
    pub tiling: Tiling,
}

/// The shape of the cells, and for hexagonal cells the outline of the board. On hexagonal cells the ranks are
/// level and the files lean left, so the neighbours lie at ±(1,0), ±(0,1) and ±(1,1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tiling {
    Squares,
    Triangle,
    Hexagon,
}

impl Tiling {
    /// The prefix that names it in the text of a board.
    pub fn name(self) -> Option<&'static str> {
        [None, Some("triangle"), Some("hexagon")][self as usize]
    }
}

/// Which edges of a box are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Glue {
    #[default]
    Flat,
    /// The left edge is joined to the right edge.
    Cylinder,
    /// Opposite edges are joined along every axis.
    Torus,
    /// The left edge is joined to the right edge upside down.
    Mobius,
    /// A Möbius strip whose top edge is also joined to its bottom edge.
    Klein,
}

impl Glue {
    pub const ALL: [Self; 5] = [Self::Flat, Self::Cylinder, Self::Torus, Self::Mobius, Self::Klein];

    /// The prefix that names it in the text of a board.
    pub fn name(self) -> Option<&'static str> {
        [None, Some("cylinder"), Some("torus"), Some("mobius"), Some("klein")][self as usize]
    }

    /// The surface that it makes of a board.
    pub fn surface(self) -> Option<&'static str> {
        match self {
            Self::Mobius => Some("Möbius strip"),
            Self::Klein => Some("Klein bottle"),
            _ => self.name(),
        }
    }
}

impl Geometry {
    /// The limit on a side and on a move, which keeps every sum of a coordinate and a move within 63 bits.
    pub const LONGEST_SIDE: usize = 1_000_000_000;

    pub fn flat(rows: usize, columns: usize) -> Self {
        Self::boxed(vec![rows, columns])
    }

    /// A box with 2 to [`AXES`] sides, in the order in which they are written: rows first. Their product must
    /// fit in `usize`.
    pub fn boxed(mut sides: Vec<usize>) -> Self {
        assert!((2..=AXES).contains(&sides.len()));
        sides.swap(0, 1);
        Self { sides, glue: Glue::Flat, tiling: Tiling::Squares }
    }

    /// A triangle or a hexagon with `side` cells along each edge.
    pub fn tiled(tiling: Tiling, side: usize) -> Self {
        let width = if tiling == Tiling::Hexagon { (2 * side).saturating_sub(1) } else { side };
        Self { tiling, ..Self::flat(width, width) }
    }

    pub fn glued(self, glue: Glue) -> Self {
        Self { glue, ..self }
    }

    /// Refuses to join edges of a board that has hexagonal cells, or has joined edges already.
    pub fn check_gluable(&self) -> Result<()> {
        if self.tiling != Tiling::Squares || self.glue != Glue::Flat {
            return Err(Complaint::new("only a flat board of square cells can be glued").into());
        }
        Ok(())
    }

    pub fn sides(&self) -> &[usize] {
        &self.sides
    }

    pub fn columns(&self) -> usize {
        self.sides[0]
    }

    pub fn rows(&self) -> usize {
        self.sides[1]
    }

    pub fn axes(&self) -> usize {
        self.sides.len()
    }

    /// Whether the board has square cells and two dimensions.
    pub fn is_rectangle(&self) -> bool {
        self.tiling == Tiling::Squares && self.axes() == 2
    }

    /// The number of cells along the bottom edge.
    pub fn base(&self) -> usize {
        if self.tiling == Tiling::Hexagon { self.columns().div_ceil(2) } else { self.columns() }
    }

    /// How many files of the bounding box lie left of the first cell of this rank, which counts from 0.
    pub fn indent(&self, rank: usize) -> usize {
        match self.tiling {
            Tiling::Squares => 0,
            Tiling::Triangle => rank,
            Tiling::Hexagon => (rank + 1).saturating_sub(self.base()),
        }
    }

    pub fn wraps(&self, axis: usize) -> bool {
        match self.glue {
            Glue::Flat => false,
            Glue::Cylinder | Glue::Mobius => axis == 0,
            Glue::Klein => axis < 2,
            Glue::Torus => true,
        }
    }

    /// Whether whatever crosses the left or the right edge is turned upside down.
    pub fn is_twisted(&self) -> bool {
        matches!(self.glue, Glue::Mobius | Glue::Klein)
    }

    /// Whether a position lies an odd number of twists away from the board.
    pub(super) fn is_mirrored(&self, position: Offset) -> bool {
        self.is_twisted() && position.x().div_euclid(self.columns().max(1) as i64) % 2 != 0
    }

    /// The number of cells in the bounding box.
    pub fn size(&self) -> usize {
        self.sides.iter().product()
    }

    /// Like [`Self::size`], but a side of 0 counts as 1, because a drawing of a board with no cells still
    /// takes room along its other sides. The product saturates.
    pub fn drawn_size(&self) -> usize {
        self.sides.iter().fold(1, |size, &side| size.saturating_mul(side.max(1)))
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.size()).map(Cell)
    }

    /// Whether a cell of the box belongs to the board.
    pub fn has(&self, cell: Cell) -> bool {
        let lean = || self.position(cell).x() - self.position(cell).y();
        match self.tiling {
            Tiling::Squares => true,
            Tiling::Triangle => lean() >= 0,
            Tiling::Hexagon => lean().abs() < self.base() as i64,
        }
    }

    /// Lays rows of entries on the board, which must have the same rows and columns. A cell of the bounding box
    /// that is not on the board gets `None`. `plural` names the entries in a refusal.
    pub fn entries<T: Copy>(&self, rows: &[Vec<T>], plural: &str, mend: &str) -> Result<Vec<Option<T>>> {
        let refuse = |cause: String| Err(Complaint::new(cause).mend(mend).into());
        let own_rows = self.size().checked_div(self.columns()).unwrap_or(0);
        if own_rows != rows.len() {
            let noun = if rows.len() == 1 { "row" } else { "rows" };
            return refuse(format!("the {plural} have {} {noun}, but the board has {own_rows}", rows.len()));
        }
        let mut entries = Vec::new();
        for (number, row) in (1..).zip(rows) {
            let cells = (entries.len()..).take(self.columns()).map(Cell);
            let (length, width) =
                (row.len(), cells.clone().take(1 << 24).filter(|&cell| self.has(cell)).count());
            if width != length {
                return refuse(format!(
                    "row {number} of the {plural} has length {length}, but the board's has {width}"
                ));
            }
            let mut row = row.iter().copied();
            entries.extend(cells.map(|cell| self.has(cell).then(|| row.next()).flatten()));
        }
        Ok(entries)
    }

    /// A cell's coordinates, each from 0 at the bottom left.
    pub fn position(&self, Cell(mut number): Cell) -> Offset {
        let mut position = Offset::default();
        for (place, side) in position.0.iter_mut().zip(&self.sides) {
            (*place, number) = ((number % side) as i64, number / side);
        }
        position.0[1] = self.rows() as i64 - 1 - position.y();
        position
    }

    /// A cell's row and column, from 1 at the top left of its layer. On hexagonal cells, columns count from
    /// the first cell of each row.
    pub fn row_and_column(&self, cell: Cell) -> [u64; 2] {
        let (row, file) = (cell.0 / self.columns() % self.rows(), cell.0 % self.columns());
        [row, file.saturating_sub(self.indent(self.rows() - 1 - row))].map(|place| place as u64 + 1)
    }

    /// The cell of the bounding box at a position. Along a glued axis, positions wrap round.
    pub fn cell_at(&self, mut position: Offset) -> Option<Cell> {
        if self.is_mirrored(position) {
            position.0[1] = self.rows() as i64 - 1 - position.y();
        }
        let mut axes = self.sides.iter().enumerate().rev();
        let number = axes.try_fold(0, |number, (axis, &side)| {
            let place = position.0[axis];
            let place = if self.wraps(axis) { place.checked_rem_euclid(side as i64)? } else { place };
            let place = usize::try_from(place).ok().filter(|&place| place < side)?;
            Some(number * side + if axis == 1 { side - 1 - place } else { place })
        });
        number.map(Cell)
    }

    pub fn square(&self, cell: Cell) -> Square {
        Square { position: self.position(cell), axes: self.axes() }
    }

    /// A cell's index when the cells are sorted as their squares are: by file, and then by rank.
    pub fn index_by_name(&self, cell: Cell) -> usize {
        self.sides
            .iter()
            .zip(self.position(cell).0)
            .fold(0, |turn, (side, place)| turn * side + place as usize)
    }

    /// The cell of the board that has this name.
    pub fn locate(&self, square: Square) -> Option<Cell> {
        self.cell_at(square.position).filter(|&cell| self.square(cell) == square && self.has(cell))
    }

    /// Why [`Self::locate`] finds no cell for a square, in words that follow the square's name.
    pub fn why_missing(&self, square: Square) -> String {
        match self.axes() {
            axes if axes != square.axes => {
                format!("has {} coordinates, but the board has {axes}", square.axes)
            }
            _ => format!("is off the board ({self})"),
        }
    }

    /// The cell one step away. On a glued board this may be the cell itself.
    pub fn step(&self, cell: Cell, step: Offset) -> Option<Cell> {
        self.cell_at(self.position(cell) + step)
    }

    /// The cell one step away, and the step that goes straight on from there.
    pub fn advance(&self, cell: Cell, mut step: Offset) -> Option<(Cell, Offset)> {
        let position = self.position(cell) + step;
        step.0[1] *= if self.is_mirrored(position) { -1 } else { 1 };
        Some((self.cell_at(position)?, step))
    }

    /// How many colours the cells have. A bishop stays on one colour.
    pub fn shades(&self) -> usize {
        if self.tiling == Tiling::Squares { 2 } else { 3 }
    }

    /// A cell's colour. The square a1 has colour 0, which is dark.
    pub fn shade(&self, cell: Cell) -> usize {
        self.position(cell).0.iter().sum::<i64>() as usize % self.shades()
    }

    /// The most cells on a line with this step.
    pub fn longest_line(&self, step: Offset) -> usize {
        let (mut round, mut across) = (1, usize::MAX);
        for (axis, &side) in self.sides.iter().enumerate() {
            match step.0[axis].unsigned_abs() as usize {
                0 => {}
                step if self.wraps(axis) => round = round.lcm(&(side / side.gcd(&step))),
                step => across = across.min(side.div_ceil(step)),
            }
        }
        if across == usize::MAX { round } else { across }
    }

    /// Orders of the cells in which a sweep has a short frontier: along each axis, and by diagonals. Each
    /// order is a sort key, and cells with equal keys keep their reading order.
    pub fn orders(&self) -> Vec<Box<dyn Fn(Cell) -> i64 + '_>> {
        let sense = |axis: usize| if axis == 1 { -1 } else { 1 };
        let along = |axis| Box::new(move |cell| sense(axis) * self.position(cell).0[axis]) as Box<_>;
        let slantwise = move |cell| (0..).zip(self.position(cell).0).map(|(axis, at)| sense(axis) * at).sum();
        (0..self.axes()).rev().map(along).chain([Box::new(slantwise) as Box<dyn Fn(Cell) -> i64>]).collect()
    }
}

/// Such as `2×3`, `4×4×4 torus` or `hexagon of side 5`.
impl std::fmt::Display for Geometry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(name) = self.tiling.name() {
            return write!(f, "{name} of side {}", self.base());
        }
        write!(f, "{}×{}", self.rows(), self.columns())?;
        self.sides[2..].iter().try_for_each(|side| write!(f, "×{side}"))?;
        self.glue.name().iter().try_for_each(|name| write!(f, " {name}"))
    }
}

//! The symmetries of a geometry, as affine maps of positions.

use super::{AXES, Cell, Geometry, Offset, Recolouring, Tiling};

/// A linear map of moves: a signed permutation of the axes, or one of the twelve symmetries of a hexagon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LinearMap {
    matrix: [[i8; AXES]; AXES],
    axes: usize,
    is_rotation: bool,
}

/// The symmetries of a square. The rotations are clockwise, and the diagonal runs from top left to bottom
/// right.
const OF_SQUARES: [(&str, [[i8; 2]; 2]); 8] = [
    ("identity", [[1, 0], [0, 1]]),
    ("rotate-90", [[0, 1], [-1, 0]]),
    ("rotate-180", [[-1, 0], [0, -1]]),
    ("rotate-270", [[0, -1], [1, 0]]),
    ("flip-left-right", [[-1, 0], [0, 1]]),
    ("flip-top-bottom", [[1, 0], [0, -1]]),
    ("flip-diagonal", [[0, -1], [-1, 0]]),
    ("flip-antidiagonal", [[0, 1], [1, 0]]),
];

/// The symmetries of a hexagon. A flip's number is the slope of its mirror in degrees. Every other entry,
/// from the first, is a symmetry of the triangle.
const OF_HEXAGONS: [(&str, [[i8; 2]; 2]); 12] = [
    ("identity", [[1, 0], [0, 1]]),
    ("rotate-60", [[0, 1], [-1, 1]]),
    ("rotate-120", [[-1, 1], [-1, 0]]),
    ("rotate-180", [[-1, 0], [0, -1]]),
    ("rotate-240", [[0, -1], [1, -1]]),
    ("rotate-300", [[1, -1], [1, 0]]),
    ("flip-left-right", [[-1, 1], [0, 1]]),
    ("flip-60", [[0, 1], [1, 0]]),
    ("flip-30", [[1, 0], [1, -1]]),
    ("flip-top-bottom", [[1, -1], [0, -1]]),
    ("flip-150", [[0, -1], [-1, 0]]),
    ("flip-120", [[-1, 0], [-1, 1]]),
];

impl LinearMap {
    fn identity(axes: usize) -> Self {
        let row = |row: usize| std::array::from_fn(|column| i8::from(row == column && row < axes));
        Self { matrix: std::array::from_fn(row), axes, is_rotation: true }
    }

    fn planar([[a, b], [c, d]]: [[i8; 2]; 2]) -> Self {
        let mut turn = Self { is_rotation: a * d - b * c == 1, ..Self::identity(2) };
        (turn.matrix[0][0], turn.matrix[0][1], turn.matrix[1][0], turn.matrix[1][1]) = (a, b, c, d);
        turn
    }

    /// The reflection that turns a board with so many axes upside down.
    pub fn upside_down(axes: usize) -> Self {
        let mut turn = Self { is_rotation: false, ..Self::identity(axes) };
        turn.matrix[1][1] = -1;
        turn
    }

    pub(super) fn of_hexagons() -> impl Iterator<Item = Self> {
        OF_HEXAGONS.into_iter().map(|(_, matrix)| Self::planar(matrix))
    }

    /// The image of a move.
    pub fn of(&self, step: Offset) -> Offset {
        let mut image = Offset::default();
        for (place, row) in image.0.iter_mut().zip(&self.matrix[..self.axes]) {
            *place = row[..self.axes].iter().zip(step.0).map(|(&entry, at)| i64::from(entry) * at).sum();
        }
        image
    }

    /// The composition that applies `first` and then this map.
    fn after(&self, first: &Self) -> Self {
        let entry = |row: &[i8; AXES], column: usize| {
            (0..self.axes).map(|axis| row[axis] * first.matrix[axis][column]).sum()
        };
        let matrix = self.matrix.map(|row| std::array::from_fn(|column| entry(&row, column)));
        Self { matrix, axes: self.axes, is_rotation: self.is_rotation == first.is_rotation }
    }

    pub fn is_rotation(&self) -> bool {
        self.is_rotation
    }

    pub fn is_identity(&self) -> bool {
        *self == Self::identity(self.axes)
    }

    /// For a signed permutation, the axis whose coordinate moves to `axis`, and whether its sign changes.
    fn source(&self, axis: usize) -> (usize, bool) {
        let source = self.matrix[axis].iter().position(|&entry| entry != 0).unwrap_or(axis);
        (source, self.matrix[axis][source] < 0)
    }
}

/// An affine map: the linear map `turn`, and then a shift. Two symmetries are distinct even if they move the
/// cells of a tiny board alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symmetry {
    pub turn: LinearMap,
    /// Along a glued axis, the shift is its least non-negative residue.
    shift: Offset,
    /// What becomes of the colours of the pieces.
    pub colours: Recolouring,
}

impl Symmetry {
    pub fn recolouring(self, colours: Recolouring) -> Self {
        Self { colours, ..self }
    }

    /// The image of the origin.
    pub fn shift(&self) -> Offset {
        self.shift
    }

    pub fn swaps_sides(&self) -> bool {
        self.colours != Recolouring::NONE
    }

    /// Whether dark squares stay dark.
    pub fn keeps_chequering(&self) -> bool {
        self.shift.0.iter().sum::<i64>() % 2 == 0
    }
}

/// A bounding box, as its least and greatest positions. Rotations and reflections fix its centre.
#[derive(Clone, Copy)]
pub(crate) struct Frame([Offset; 2]);

impl Frame {
    pub fn holds(&self, position: Offset) -> bool {
        (0..AXES).all(|axis| (self.0[0].0[axis]..=self.0[1].0[axis]).contains(&position.0[axis]))
    }
}

impl Geometry {
    /// The smallest frame that holds these cells, or the whole box if there are none. It goes all the
    /// way round a glued board, and holds all of a triangle or a hexagon.
    pub fn frame(&self, cells: impl Iterator<Item = Cell>) -> Frame {
        let top = Offset::from_fn(|axis| self.sides().get(axis).map_or(0, |&side| side.max(1) as i64 - 1));
        let whole = [Offset::default(), top];
        let widest = |[low, high]: [Offset; 2], [at, _]: [Offset; 2]| {
            let each = |pick: fn(i64, i64) -> i64, end: Offset| Offset::from_fn(|i| pick(end.0[i], at.0[i]));
            [each(i64::min, low), each(i64::max, high)]
        };
        let own = cells.map(|cell| [self.position(cell); 2]).reduce(widest).unwrap_or(whole);
        let is_whole =
            |axis| self.wraps(axis) || self.tiling != Tiling::Squares || self.is_twisted() && axis == 1;
        Frame([0, 1].map(|end| Offset::from_fn(|i| if is_whole(i) { whole[end] } else { own[end] }.0[i])))
    }

    /// The rotations and reflections of a frame, with the identity first, or `None` if there are more than
    /// `most`. In a box they move only the first `moved` axes.
    pub fn symmetries(&self, Frame([low, high]): Frame, moved: usize, most: usize) -> Option<Vec<Symmetry>> {
        let (axes, span) = (self.axes(), high - low);
        let are_alike = |a: usize, b: usize| {
            let is_apart = self.is_twisted() && a != b && a.min(b) < 2;
            span.0[a] == span.0[b] && self.wraps(a) == self.wraps(b) && !is_apart
        };
        let turns = match self.tiling {
            Tiling::Triangle => LinearMap::of_hexagons().step_by(2).collect(),
            Tiling::Hexagon => LinearMap::of_hexagons().collect(),
            Tiling::Squares if axes == 2 => {
                let turns = OF_SQUARES.into_iter().map(|(_, matrix)| LinearMap::planar(matrix));
                turns.filter(|turn| are_alike(0, turn.source(0).0)).collect()
            }
            Tiling::Squares => signed_permutations(axes, moved.min(axes), are_alike, most)?,
        };
        // The centre is the mean of 2 or 3 corners. Their sum is kept instead, so that it stays whole.
        let (centre, corners) = match self.tiling {
            Tiling::Triangle => (high + Offset::from_fn(|axis| if axis == 0 { high.x() } else { 0 }), 3),
            _ => (low + high, 2),
        };
        let about_the_centre = |turn: LinearMap| {
            let shift = Offset((centre - turn.of(centre)).0.map(|place| place / corners));
            Symmetry { turn, shift: self.least(shift), colours: Recolouring::NONE }
        };
        Some(turns.into_iter().map(about_the_centre).collect())
    }

    /// The shifts along the glued axes, with the identity first, or `None` if there are more than `most`.
    pub fn shifts(&self, most: usize) -> Option<Vec<Symmetry>> {
        if self.is_twisted() {
            return self.twisted_shifts(most);
        }
        let lengths =
            (0..self.axes()).map(|axis| if self.wraps(axis) { self.sides()[axis].max(1) } else { 1 });
        let number = lengths.clone().try_fold(1, usize::checked_mul).filter(|&number| number <= most)?;
        let shift = |mut number: usize| {
            let mut shift = Offset::default();
            for (place, length) in shift.0.iter_mut().zip(lengths.clone()) {
                (*place, number) = ((number % length) as i64, number / length);
            }
            Symmetry { shift, ..self.identity() }
        };
        Some((0..number).map(shift).collect())
    }

    /// A twisted board must go round twice to return. Up and down, only a shift by half the height fits the twist.
    fn twisted_shifts(&self, most: usize) -> Option<Vec<Symmetry>> {
        let (round, rows) = (2 * self.columns().max(1), self.rows());
        let halves = if self.wraps(1) && rows > 0 && rows % 2 == 0 { 2 } else { 1 };
        let shift = |number: usize| {
            let coordinates = [number % round, number / round * rows / 2];
            let shift = Offset::from_fn(|axis| coordinates.get(axis).map_or(0, |&place| place as i64));
            self.reduced(Symmetry { shift, ..self.identity() })
        };
        (round * halves <= most).then(|| (0..round * halves).map(shift).collect())
    }

    /// The same map with its least shift. Going once round a twisted board is turning it upside down.
    fn reduced(&self, mut symmetry: Symmetry) -> Symmetry {
        if self.is_mirrored(symmetry.shift) {
            symmetry.turn = LinearMap::upside_down(self.axes()).after(&symmetry.turn);
            symmetry.shift.0[1] = self.rows().max(1) as i64 - 1 - symmetry.shift.y();
        }
        Symmetry { shift: self.least(symmetry.shift), ..symmetry }
    }

    /// How far a symmetry shifts the glued axes, beside turning the board in place.
    pub fn net_shift(&self, symmetry: &Symmetry) -> Offset {
        // A reversed axis is shifted by -1 just to stay in place.
        let beyond = |axis: usize| symmetry.shift.0[axis] + i64::from(symmetry.turn.source(axis).1);
        self.least(Offset::from_fn(|axis| if self.wraps(axis) { beyond(axis) } else { 0 }))
    }

    pub fn identity(&self) -> Symmetry {
        Symmetry {
            turn: LinearMap::identity(self.axes()),
            shift: Offset::default(),
            colours: Recolouring::NONE,
        }
    }

    /// Reduces a shift modulo the side of each glued axis.
    fn least(&self, shift: Offset) -> Offset {
        Offset::from_fn(|axis| match self.sides().get(axis) {
            Some(&side) if self.wraps(axis) => shift.0[axis].rem_euclid(side.max(1) as i64),
            _ => shift.0[axis],
        })
    }

    /// The composition that applies `first` and then `second`.
    pub fn compose(&self, second: &Symmetry, first: &Symmetry) -> Symmetry {
        self.reduced(Symmetry {
            turn: second.turn.after(&first.turn),
            shift: second.turn.of(first.shift) + second.shift,
            colours: second.colours.after(first.colours),
        })
    }

    /// The image of a cell. A cell outside the symmetry's frame may have no image.
    pub fn image(&self, symmetry: &Symmetry, cell: Cell) -> Option<Cell> {
        self.cell_at(symmetry.turn.of(self.position(cell)) + symmetry.shift)
    }

    /// The name of a symmetry, such as `rotate-90`, `(y,-x,z)` or `flip-diagonal+shift(1,0)+swap-colours`.
    pub fn name(&self, symmetry: &Symmetry) -> String {
        let (turn, axes) = (symmetry.turn, 0..self.axes());
        let listed = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(",");
        let named: &[_] = if self.tiling == Tiling::Squares { &OF_SQUARES } else { &OF_HEXAGONS };
        let turned = (!turn.is_identity()).then(|| {
            let known = named.iter().find(|(_, matrix)| LinearMap::planar(*matrix) == turn);
            known.map_or_else(
                || {
                    let letter = |(source, is_reversed): (usize, bool)| {
                        format!("{}{}", if is_reversed { "-" } else { "" }, &"xyzwvuts"[source..=source])
                    };
                    format!("({})", listed(&mut axes.clone().map(|axis| letter(turn.source(axis)))))
                },
                |(name, _)| (*name).to_owned(),
            )
        });
        let shift = self.net_shift(symmetry);
        let shifted = (shift != Offset::default())
            .then(|| format!("shift({})", listed(&mut axes.map(|axis| shift.0[axis].to_string()))));
        let parts = [turned, shifted, symmetry.colours.name()];
        parts.into_iter().flatten().reduce(|name, part| format!("{name}+{part}")).unwrap_or("identity".into())
    }

    /// Names a group of rotations and reflections of the plane. Conjugate groups get the same name.
    pub fn kind(&self, mut turns: impl ExactSizeIterator<Item = LinearMap>) -> &'static str {
        let order = turns.len();
        let is_diagonal = turns.find(|turn| !turn.is_rotation).map(|flip| flip.matrix[0][0] == 0);
        match (order, is_diagonal, self.tiling) {
            (1, ..) => "none",
            (2, None, _) => "half turn",
            (3, ..) => "third turn",
            (4, None, _) => "quarter turn",
            (6, None, _) => "sixth turn",
            (2, Some(true), Tiling::Squares) => "one diagonal",
            (2, ..) => "one axis",
            (4, Some(true), Tiling::Squares) => "both diagonals",
            (4, _, Tiling::Squares) => "both axes",
            (4, ..) => "two axes",
            (6, _, Tiling::Hexagon) => "three axes",
            _ => "full",
        }
    }
}

/// The signed permutations of the first `moved` axes that take each axis to one that is alike, with the
/// identity first, or `None` if there are more than `most`.
fn signed_permutations(
    axes: usize,
    moved: usize,
    are_alike: impl Fn(usize, usize) -> bool,
    most: usize,
) -> Option<Vec<LinearMap>> {
    let mut turns = vec![LinearMap::identity(axes)];
    for axis in 0..moved {
        let places = (0..=axis).rev().filter(|&other| are_alike(axis, other));
        let choices = places.flat_map(|other| [(other, false), (other, true)]);
        let extended = |(other, is_reversed): (usize, bool), mut turn: LinearMap| {
            turn.matrix[axis][axis] = if is_reversed { -1 } else { 1 };
            turn.matrix.swap(axis, other);
            LinearMap { is_rotation: turn.is_rotation ^ is_reversed ^ (axis != other), ..turn }
        };
        let more = choices.flat_map(|choice| turns.iter().map(move |&turn| extended(choice, turn)));
        turns =
            Some(more.take(most.saturating_add(1)).collect::<Vec<_>>()).filter(|all| all.len() <= most)?;
    }
    Some(turns)
}

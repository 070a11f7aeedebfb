//! Extends a piece's moves from the plane of squares to boxes and to hexagonal cells.

use super::{
    Geometry, LinearMap, Manner, MoveType, Moves, Offset, Part, Path, Piece, StepSet, Tiling, Vector,
};

/// What a piece attacks on one geometry.
pub(crate) type Reach = Moves<Offset>;

impl Reach {
    /// The union of what each part of the piece attacks on this geometry.
    pub fn on(piece: &Piece, geometry: &Geometry) -> Self {
        let reach =
            Self::union(piece.parts(), &|part, move_type, step| steps(part, move_type, step, geometry));
        if geometry.is_twisted() { Self::of_paths(reach.as_paths().collect()) } else { reach }
    }

    pub fn of_paths(paths: Vec<Path>) -> Self {
        Self { paths: StepSet::new(paths), ..Self::of_all([]) }
    }

    /// All the moves as paths, of which a leap is a ride of one step.
    pub fn as_paths(&self) -> impl Iterator<Item = Path> {
        let endless = Path::<Offset>::ENDLESS;
        [
            (&self.leaps, Manner::Ride, 1),
            (&self.rides, Manner::Ride, endless),
            (&self.hops, Manner::Hop, endless),
        ]
        .into_iter()
        .flat_map(|(steps, manner, range)| steps.iter().map(move |&step| Path::straight(manner, step, range)))
        .chain(self.paths.iter().copied())
    }

    /// The moves whose attack a piece in between can begin, or end without being attacked itself.
    pub fn indirect(&self) -> Self {
        let paths = self.paths.iter().copied().filter(|path| path.manner != Manner::Ride);
        Self { hops: self.hops.clone(), ..Self::of_paths(paths.collect()) }
    }

    pub fn has_indirect_moves(&self) -> bool {
        !self.hops.is_empty() || self.paths.iter().any(|path| path.manner != Manner::Ride)
    }

    /// The union of the moves of several pieces. In the union, a leap may also be a ride.
    pub fn of_all<'a>(reaches: impl IntoIterator<Item = &'a Self>) -> Self {
        let [mut leaps, mut rides, mut hops] = <[Vec<Offset>; 3]>::default();
        let mut paths = Vec::<Path>::new();
        for reach in reaches {
            leaps.extend(&reach.leaps);
            rides.extend(&reach.rides);
            hops.extend(&reach.hops);
            paths.extend(&reach.paths);
        }
        let [leaps, rides, hops] = [leaps, rides, hops].map(StepSet::new);
        Self { leaps, rides, hops, paths: StepSet::new(paths) }
    }

    /// The moves of the same piece on the other side of the board.
    pub fn opposite(&self) -> Self {
        Self {
            leaps: StepSet::new(self.leaps.iter().map(|&leap| -leap).collect()),
            paths: StepSet::new(self.paths.iter().map(|path| path.map(|step| -step)).collect()),
            ..self.clone()
        }
    }

    /// Whether the linear map takes these moves to those of `other`.
    pub fn becomes(&self, turn: &LinearMap, other: &Self) -> bool {
        let mut sets =
            [(&self.leaps, &other.leaps), (&self.rides, &other.rides), (&self.hops, &other.hops)].into_iter();
        sets.all(|(own, other)| {
            own.len() == other.len() && own.iter().all(|&step| other.contains(&turn.of(step)))
        }) && self.paths.len() == other.paths.len()
            && self.paths.iter().all(|path| other.paths.contains(&path.map(|step| turn.of(step))))
    }
}

/// The steps that one move of a part makes on this geometry. A move in all eight directions of the plane goes
/// in all the directions of the geometry. Any other move keeps its files and ranks.
fn steps(part: Part, move_type: MoveType, step: Vector, geometry: &Geometry) -> Vec<Offset> {
    let (directions, axes) = (move_type.directions(step).into_iter(), geometry.axes());
    match (part, geometry.tiling) {
        (Part::King | Part::Queen | Part::Grasshopper, Tiling::Squares) => king_steps(axes).collect(),
        (Part::Spatial { lengths, .. }, _) => arrangements(&lengths[..axes]),
        (Part::Line(_) | Part::Step(_), _) | (Part::Pawn(_), Tiling::Squares) => {
            directions.map(Offset::from).collect()
        }
        (Part::Pawn(_), _) => vec![Vector { x: (step.x + step.y) / 2, y: step.y }.into()],
        (_, Tiling::Squares) => {
            let planes = || (0..axes).flat_map(|i| (0..i).map(move |j| (i, j)));
            let within = |step: Vector, (i, j)| {
                Offset::from_fn(|axis| step.x * i64::from(axis == i) + step.y * i64::from(axis == j))
            };
            directions.flat_map(|step| planes().map(move |plane| within(step, plane))).collect()
        }
        // On hexagonal cells, (x, y) means x cells along one line of neighbours, and then y along the next.
        _ => {
            let step = Vector { x: step.x.abs() + step.y.abs(), y: step.y.abs() };
            LinearMap::of_hexagons().map(|turn| turn.of(step.into())).collect()
        }
    }
}

/// Every move with coordinates from -1 to 1.
fn king_steps(axes: usize) -> impl Iterator<Item = Offset> {
    let digit =
        move |number: i64, axis: usize| if axis < axes { number / 3i64.pow(axis as u32) % 3 - 1 } else { 0 };
    let steps = (0..3i64.pow(axes as u32)).map(move |number| Offset::from_fn(|axis| digit(number, axis)));
    steps.filter(|&step| step != Offset::default())
}

/// The distinct vectors that have these lengths as their coordinates, in any order and with any signs.
fn arrangements(lengths: &[u32]) -> Vec<Offset> {
    let mut vectors = vec![Offset::default()];
    for length in lengths.iter().filter(|&&length| length > 0).map(|&length| i64::from(length)) {
        let mut longer = Vec::new();
        for (vector, axis) in
            vectors.iter().flat_map(|vector| (0..lengths.len()).map(move |axis| (vector, axis)))
        {
            let with = |signed| Offset::from_fn(|own| if own == axis { signed } else { vector.0[own] });
            longer.extend([with(length), with(-length)].into_iter().filter(|_| vector.0[axis] == 0));
        }
        vectors = StepSet::new(longer).to_vec();
    }
    vectors
}

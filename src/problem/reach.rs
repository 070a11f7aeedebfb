//! What a piece's moves become on a board that is not a plane of squares.

use std::collections::BTreeSet;

use super::{Geometry, Moves, Offset, Orthodox, Piece, Tiling, Turn, Vector};

/// What a piece attacks on one geometry.
pub(crate) type Reach = Moves<Offset>;

const STRAIGHT: Vector = Vector { x: 0, y: 1 };
const DIAGONAL: Vector = Vector { x: 1, y: 1 };

impl Reach {
    /// A move that the piece makes in all eight directions goes in all the geometry's. Any other
    /// keeps its files and ranks. What moves both straight and diagonally also takes the diagonals
    /// of three and more axes, as a king or a queen does.
    pub fn on(piece: &Piece, geometry: &Geometry) -> Self {
        let Moves { leaps, rides, hops } = piece.moves();
        let mut reach = Self {
            leaps: spread(leaps, rides, geometry),
            rides: spread(rides, rides, geometry),
            hops: spread(hops, hops, geometry),
        };
        let is_royal = |sets: &[&BTreeSet<Vector>]| {
            let mut steps = STRAIGHT.all_directions().chain(DIAGONAL.all_directions());
            steps.all(|step| sets.iter().any(|set| set.contains(&step)))
        };
        let oblique =
            || king_steps(geometry.axes()).filter(|step| step.0.iter().map(|at| at.abs()).sum::<i64>() > 2);
        if is_royal(&[leaps, rides]) {
            if is_royal(&[rides]) { &mut reach.rides } else { &mut reach.leaps }.extend(oblique());
        }
        if is_royal(&[hops]) {
            reach.hops.extend(oblique());
        }
        if geometry.tiling != Tiling::Squares && piece.orthodox() == Some(Orthodox::Pawn) {
            let ahead = |step: &Vector| Vector { x: (step.x + step.y) / 2, y: step.y }.into();
            reach.leaps = leaps.iter().map(ahead).collect();
        }
        Self { leaps: &reach.leaps - &reach.rides, ..reach }
    }

    /// All that any of these does. A leap may then also be a ride.
    pub fn of_all<'a>(reaches: impl IntoIterator<Item = &'a Self>) -> Self {
        let [mut leaps, mut rides, mut hops] = <[BTreeSet<Offset>; 3]>::default();
        for reach in reaches {
            leaps.extend(&reach.leaps);
            rides.extend(&reach.rides);
            hops.extend(&reach.hops);
        }
        Self { leaps, rides, hops }
    }

    pub fn becomes(&self, turn: &Turn, other: &Self) -> bool {
        let mut sets =
            [(&self.leaps, &other.leaps), (&self.rides, &other.rides), (&self.hops, &other.hops)].into_iter();
        sets.all(|(own, other)| {
            own.len() == other.len() && own.iter().all(|&step| other.contains(&turn.of(step)))
        })
    }
}

/// A step also counts as made in a direction if it is among `also`.
fn spread(steps: &BTreeSet<Vector>, also: &BTreeSet<Vector>, geometry: &Geometry) -> BTreeSet<Offset> {
    let (mut spread, axes) = (BTreeSet::new(), geometry.axes());
    for &step in steps {
        let [a, b] = [step.x.abs(), step.y.abs()];
        if !step.all_directions().all(|other| steps.contains(&other) || also.contains(&other)) {
            spread.insert(step.into());
        } else if geometry.tiling == Tiling::Squares {
            let planes = (0..axes).flat_map(|i| (0..axes).filter(move |&j| j != i).map(move |j| (i, j)));
            spread.extend(planes.map(|(i, j)| {
                Offset::from_fn(|axis| step.x * i64::from(axis == i) + step.y * i64::from(axis == j))
            }));
        } else {
            // Along one line of neighbours, and then along the next.
            spread.extend(Turn::of_hexagons().map(|turn| turn.of(Vector { x: a + b, y: b }.into())));
        }
    }
    spread
}

/// Every move with coordinates from -1 to 1.
fn king_steps(axes: usize) -> impl Iterator<Item = Offset> {
    let digit =
        move |number: i64, axis: usize| if axis < axes { number / 3i64.pow(axis as u32) % 3 - 1 } else { 0 };
    (0..3i64.pow(axes as u32)).map(move |number| Offset::from_fn(|axis| digit(number, axis)))
}

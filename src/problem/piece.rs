//! Pieces, by their moves.

use std::collections::BTreeSet;

use super::geometry::all_directions;
use super::{Symmetry, Vector};

/// One way to move. A compound piece has several. No vector is zero, and no coordinate exceeds
/// [`super::Geometry::LONGEST_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// Leaps in all eight directions.
    Leaper(Vector),
    /// Rides in all eight directions.
    Rider(Vector),
    /// Rides one line, both ways.
    Line(Vector),
    /// One directed leap.
    Step(Vector),
}

/// What a piece attacks. Two pieces are of one kind when these are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moves {
    /// None of them is also a ride.
    pub leaps: BTreeSet<Vector>,
    /// With each step comes its opposite.
    pub rides: BTreeSet<Vector>,
}

impl Moves {
    fn of(parts: &[Part]) -> Self {
        let Self { mut leaps, mut rides } = Self::default();
        for &part in parts {
            match part {
                Part::Leaper(step) => leaps.extend(all_directions(step)),
                Part::Rider(step) => rides.extend(all_directions(step)),
                Part::Line(step) => rides.extend([step, -step]),
                Part::Step(step) => leaps.extend([step]),
            }
        }
        Self { leaps: &leaps - &rides, rides }
    }

    /// One step for each line that the piece rides.
    pub fn lines(&self) -> impl Iterator<Item = Vector> {
        self.rides.iter().copied().filter(|&step| step > -step)
    }

    pub fn are_kept_by(&self, symmetry: &Symmetry) -> bool {
        [&self.leaps, &self.rides]
            .iter()
            .all(|steps| steps.iter().all(|&step| steps.contains(&symmetry.turn(step))))
    }
}

/// The pieces of chess, which have letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Orthodox {
    King,
    Queen,
    Rook,
    Bishop,
    Knight,
    Pawn,
}

impl Orthodox {
    pub const ALL: [Self; 6] = [Self::King, Self::Queen, Self::Rook, Self::Bishop, Self::Knight, Self::Pawn];

    pub const fn parts(self) -> &'static [Part] {
        const STRAIGHT: Vector = Vector { x: 0, y: 1 };
        const DIAGONAL: Vector = Vector { x: 1, y: 1 };
        match self {
            Self::King => &[Part::Leaper(STRAIGHT), Part::Leaper(DIAGONAL)],
            Self::Queen => &[Part::Rider(STRAIGHT), Part::Rider(DIAGONAL)],
            Self::Rook => &[Part::Rider(STRAIGHT)],
            Self::Bishop => &[Part::Rider(DIAGONAL)],
            Self::Knight => &[Part::Leaper(Vector { x: 1, y: 2 })],
            Self::Pawn => &[Part::Step(Vector { x: -1, y: 1 }), Part::Step(DIAGONAL)],
        }
    }

    /// The capital letter of algebraic notation.
    pub const fn letter(self) -> char {
        ['K', 'Q', 'R', 'B', 'N', 'P'][self as usize]
    }
}

/// A kind of piece: a name and its moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    name: String,
    moves: Moves,
    orthodox: Option<Orthodox>,
}

impl Piece {
    pub(crate) fn new(name: impl Into<String>, parts: &[Part]) -> Self {
        let moves = Moves::of(parts);
        let orthodox = Orthodox::ALL.into_iter().find(|piece| Moves::of(piece.parts()) == moves);
        Self { name: name.into(), moves, orthodox }
    }

    /// The name in the singular, which reads back as the same piece: `queen`, `rook+leaper:1,3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The leaps that it makes, as squares to the right and squares up.
    pub fn leaps(&self) -> impl Iterator<Item = (i64, i64)> {
        self.moves.leaps.iter().map(|step| (step.x, step.y))
    }

    /// The steps that it repeats along a line, as squares to the right and squares up.
    pub fn rides(&self) -> impl Iterator<Item = (i64, i64)> {
        self.moves.rides.iter().map(|step| (step.x, step.y))
    }

    pub(crate) fn moves(&self) -> &Moves {
        &self.moves
    }

    /// The piece of chess that has these moves, whatever the name.
    pub(crate) fn orthodox(&self) -> Option<Orthodox> {
        self.orthodox
    }
}

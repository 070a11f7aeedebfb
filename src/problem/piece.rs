//! Pieces, by their moves.

use std::collections::BTreeSet;
use std::ops::Neg;

use super::Vector;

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
    /// Rides to the first piece, in all eight directions, and attacks the cell one step beyond it.
    Hopper(Vector),
}

impl Part {
    /// The same, seen from the other side of the board.
    pub fn reversed(self) -> Self {
        if let Self::Step(step) = self { Self::Step(-step) } else { self }
    }
}

/// What a piece attacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Moves<Step = Vector> {
    /// None of them is also a ride.
    pub leaps: BTreeSet<Step>,
    /// With each step comes its opposite, and so for hops.
    pub rides: BTreeSet<Step>,
    pub hops: BTreeSet<Step>,
}

impl Moves {
    fn of(parts: impl IntoIterator<Item = Part>) -> Self {
        let [mut leaps, mut rides, mut hops] = <[BTreeSet<Vector>; 3]>::default();
        for part in parts {
            match part {
                Part::Leaper(step) => leaps.extend(step.all_directions()),
                Part::Rider(step) => rides.extend(step.all_directions()),
                Part::Line(step) => rides.extend([step, -step]),
                Part::Step(step) => leaps.extend([step]),
                Part::Hopper(step) => hops.extend(step.all_directions()),
            }
        }
        Self { leaps: &leaps - &rides, rides, hops }
    }
}

impl<Step: Copy + Ord + Neg<Output = Step>> Moves<Step> {
    /// One step for each line that the piece rides.
    pub fn lines(&self) -> impl Iterator<Item = Step> {
        self.rides.iter().copied().filter(|&step| step > -step)
    }
}

/// The colour of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Its pawns attack upward.
    White,
    /// Its pawns attack downward.
    Black,
}

impl Side {
    /// `white` or `black`.
    pub fn name(self) -> &'static str {
        if self == Self::White { "white" } else { "black" }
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

/// A kind of piece: a name, its moves, and perhaps a colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    name: String,
    moves: Moves,
    side: Option<Side>,
    orthodox: Option<Orthodox>,
}

impl Piece {
    pub(crate) fn new(name: impl Into<String>, parts: &[Part]) -> Self {
        Self::of_side(None, name.into(), parts)
    }

    /// The name is without the colour, and the parts point as they do on the board.
    pub(crate) fn of_side(side: Option<Side>, name: String, parts: &[Part]) -> Self {
        let moves = Moves::of(parts.iter().copied());
        let own = |&part: &Part| if side == Some(Side::Black) { part.reversed() } else { part };
        let as_white = Moves::of(parts.iter().map(own));
        let orthodox =
            Orthodox::ALL.into_iter().find(|piece| Moves::of(piece.parts().iter().copied()) == as_white);
        let name = side.map_or(name.clone(), |side| format!("{} {name}", side.name()));
        Self { name, moves, side, orthodox }
    }

    /// Its colour, if it has one.
    pub fn side(&self) -> Option<Side> {
        self.side
    }

    /// Whether the two have the same moves and colour, and so are of one kind.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.side == other.side && self.moves == other.moves
    }

    /// A piece with no move may be attacked under every rule.
    pub(crate) fn is_blocker(&self) -> bool {
        self.moves.leaps.is_empty() && self.moves.rides.is_empty() && self.moves.hops.is_empty()
    }

    /// The name in the singular, which reads back as the same piece: `black queen`, `rook+leaper:1,3`.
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

    /// The steps along which it hops over the first piece, to the cell just beyond.
    pub fn hops(&self) -> impl Iterator<Item = (i64, i64)> {
        self.moves.hops.iter().map(|step| (step.x, step.y))
    }

    pub(crate) fn moves(&self) -> &Moves {
        &self.moves
    }

    /// The piece of chess that has these moves, whatever the name.
    pub(crate) fn orthodox(&self) -> Option<Orthodox> {
        self.orthodox
    }
}

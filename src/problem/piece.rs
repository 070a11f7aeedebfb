//! Pieces: a name, some ways to move, and perhaps a colour.

use super::limits::exceeded;
use super::{AXES, Geometry, MoveType, Moves, Part, Reach, Side, Tiling, Vector, quote};
use crate::error::{Complaint, Result};

/// A move along this many axes has at most 26,880 directions on any board.
const MOST_AXES_MOVED: usize = 4;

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
        match self {
            Self::King => &[Part::King],
            Self::Queen => &[Part::Queen],
            Self::Rook => &[Part::Rider(Vector { x: 0, y: 1 })],
            Self::Bishop => &[Part::Rider(Vector { x: 1, y: 1 })],
            Self::Knight => &[Part::Leaper(Vector { x: 1, y: 2 })],
            Self::Pawn => &[Part::Pawn(Side::White)],
        }
    }

    /// The piece of chess that, in this colour, moves as these parts do on a plane of squares.
    fn with_moves_of(parts: &[Part], side: Option<Side>) -> Option<Self> {
        let as_white = |&part: &Part| if side == Some(Side::Black) { part.reversed() } else { part };
        let moves = Moves::of(&parts.iter().map(as_white).collect::<Vec<_>>());
        Self::ALL.into_iter().find(|piece| Moves::of(piece.parts()) == moves)
    }

    /// The capital letter of algebraic notation.
    pub const fn letter(self) -> char {
        ['K', 'Q', 'R', 'B', 'N', 'P'][self as usize]
    }
}

/// One of the terms that `+` joins in a compound piece: a named piece, one move, or a piece in Betza's notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Component {
    pub name: String,
    /// The moves as a white piece makes them.
    pub parts: Vec<Part>,
}

impl Component {
    /// The component for one move, such as `leaper:1,3`. A zero move and a move past the limit are refused.
    pub fn of_move(move_type: MoveType, step: Vector) -> Result<Self> {
        match step.x.unsigned_abs().max(step.y.unsigned_abs()) {
            0 => Err(Complaint::new("this move goes nowhere").mend("make one number other than 0").into()),
            length if length > Geometry::LONGEST_SIDE as u64 => {
                Err(exceeded(Complaint::new("this move is too long"), Geometry::LONGEST_SIDE, "squares"))
            }
            _ => Ok(Self { name: move_type.spell(step), parts: vec![move_type.part(step)] }),
        }
    }

    /// The component for a leap or a ride with from 3 to [`AXES`] coordinates, such as `leaper:0,1,1`.
    pub fn in_space(move_type: MoveType, coordinates: &[i64]) -> Result<Self> {
        let mut lengths = [0; AXES];
        for (length, &coordinate) in lengths.iter_mut().zip(coordinates) {
            *length = coordinate.unsigned_abs().try_into().unwrap_or(u32::MAX);
        }
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        Self::of_move(move_type, Vector { x: lengths[0].into(), y: 0 })?;
        let moved = lengths.iter().filter(|&&length| length > 0).count();
        if moved > MOST_AXES_MOVED && lengths[0] != lengths[moved - 1] {
            let complaint = Complaint::new("this move has too many directions");
            return Err(exceeded(complaint, MOST_AXES_MOVED, "numbers other than 0, unless they are equal"));
        }
        let written: Vec<_> = coordinates.iter().map(i64::to_string).collect();
        let part = Part::Spatial { lengths, axes: coordinates.len(), rides: move_type == MoveType::Rider };
        Ok(Self { name: format!("{}:{}", move_type.name(), written.join(",")), parts: vec![part] })
    }
}

/// A kind of piece: a name, its moves, and perhaps a colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    name: String,
    components: Vec<Component>,
    /// The parts of all the components, pointing as they do on the board.
    parts: Vec<Part>,
    /// The moves on a plane of squares.
    moves: Moves,
    side: Option<Side>,
    orthodox: Option<Orthodox>,
}

impl Piece {
    pub(crate) fn new(name: impl Into<String>, parts: &[Part]) -> Self {
        Self::compound(None, vec![Component { name: name.into(), parts: parts.to_vec() }])
    }

    /// The piece that has the moves of all these components. A black piece faces down the board, so its
    /// moves are reversed, except for a `step:`, which states its own direction.
    pub(crate) fn compound(side: Option<Side>, components: Vec<Component>) -> Self {
        let (mut names, mut parts) = (Vec::new(), Vec::new());
        for component in &components {
            let is_reversed = side == Some(Side::Black) && !component.name.starts_with("step:");
            parts
                .extend(component.parts.iter().map(|&part| if is_reversed { part.reversed() } else { part }));
            names.push(component.name.as_str());
        }
        let name = match side {
            Some(side) => format!("{} {}", side.name(), names.join("+")),
            None => names.join("+"),
        };
        let (moves, orthodox) = (Moves::of(&parts), Orthodox::with_moves_of(&parts, side));
        Self { name, components, parts, moves, side, orthodox }
    }

    /// The piece as a member of an army on this geometry. A piece that equals a piece of chess only in the
    /// plane, as `wazir+fers` equals the king, does not take that piece's letter on other geometries.
    pub(crate) fn on(self, geometry: &Geometry) -> Self {
        let in_plane = Orthodox::with_moves_of(&self.parts, self.side);
        let orthodox = in_plane.filter(|own| self.is_like_on(&own.of_side(self.side), geometry));
        Self { orthodox, ..self }
    }

    /// Its colour, if it has one.
    pub fn side(&self) -> Option<Side> {
        self.side
    }

    /// Whether the two pieces are of one kind on every board with this tiling and number of dimensions.
    pub(crate) fn is_like_on(&self, other: &Self, geometry: &Geometry) -> bool {
        self.is_like(other)
            && (self.parts == other.parts || Reach::on(self, geometry) == Reach::on(other, geometry))
    }

    /// Refuses this piece as a further kind of an army if it is of one kind with an earlier piece.
    pub(crate) fn check_distinct_from(&self, earlier: &Self, geometry: &Geometry) -> Result<()> {
        if !earlier.is_like_on(self, geometry) {
            return Ok(());
        }
        let cause = match [self, earlier].map(|piece| quote(piece.name())) {
            [name, twin] if name == twin => format!("the army names {name} twice"),
            [name, twin] => format!("{name} moves as {twin} does, so the army names one kind twice"),
        };
        Err(Complaint::new(cause).mend("name it once, with the whole number").into())
    }

    /// Refuses a move that has more coordinates than the board.
    pub(crate) fn check_moves_on(&self, geometry: &Geometry) -> Result<()> {
        let most = if geometry.tiling == Tiling::Squares { geometry.axes() } else { 2 };
        let is_too_many = |part: &Part| matches!(part, Part::Spatial { axes, .. } if *axes > most);
        match self.components.iter().find(|component| component.parts.iter().any(is_too_many)) {
            None => Ok(()),
            Some(Component { name, .. }) => {
                Err(Complaint::new(format!("this move has more numbers than the board's {most} dimensions"))
                    .about("army")
                    .at(name, 0..name.len())
                    .mend("give one number for each; put a space before the number of the next kind")
                    .into())
            }
        }
    }

    /// Whether some move is neither a leap, nor a ride or a hop along a whole line of the plane.
    pub(crate) fn has_special_moves(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Path(..) | Part::Spatial { .. }))
    }

    /// Whether the two have the same colour, and the same moves on a plane of squares.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.side == other.side && self.moves == other.moves
    }

    /// Whether the piece has no move. Such a piece may be attacked under every rule.
    pub(crate) fn is_blocker(&self) -> bool {
        self.parts.is_empty()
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

    pub(crate) fn components(&self) -> &[Component] {
        &self.components
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub(crate) fn moves(&self) -> &Moves {
        &self.moves
    }

    /// The piece of chess that has these moves, whatever the name.
    pub(crate) fn orthodox(&self) -> Option<Orthodox> {
        self.orthodox
    }
}

//! The ways in which a piece can move, and the steps that they stand for in the plane.

use std::ops::Neg;

use super::{AXES, Path, Side, StepSet, Vector};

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
    /// Steps to every cell that touches its own, in any number of dimensions.
    King,
    /// Rides a king's steps.
    Queen,
    /// Hops along a queen's lines.
    Grasshopper,
    /// Attacks the two cells ahead, which on hexagonal cells are neighbours.
    Pawn(Side),
    /// A move that is followed square by square, in some directions.
    Path(Path<Vector>, Spread),
    /// Leaps or rides by these distances, the longest first, along any axes and in any sense. It was written with
    /// so many `axes`.
    Spatial { lengths: [u32; AXES], axes: usize, rides: bool },
}

/// The directions in which a [`Path`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spread {
    /// Only its own.
    One,
    /// All those of a leaper with its step.
    Leaper,
    /// All those of a king, whatever its step.
    King,
}

impl Spread {
    /// The leaps in these directions.
    fn leaps(self, step: Vector) -> Part {
        match self {
            Self::One => Part::Step(step),
            Self::Leaper => Part::Leaper(step),
            Self::King => Part::King,
        }
    }
}

impl Part {
    /// This move as a piece on the other side of the board makes it.
    pub fn reversed(self) -> Self {
        match self {
            Self::Step(step) => Self::Step(-step),
            Self::Path(path, Spread::One) => Self::Path(path.map(Neg::neg), Spread::One),
            Self::Pawn(Side::White) => Self::Pawn(Side::Black),
            Self::Pawn(Side::Black) => Self::Pawn(Side::White),
            _ => self,
        }
    }

    /// The part's moves on a plane of squares, each as a type and a step. A path is none of these types.
    pub fn in_plane(self) -> Vec<(MoveType, Vector)> {
        let both = |move_type| vec![(move_type, Vector { x: 0, y: 1 }), (move_type, Vector { x: 1, y: 1 })];
        match self {
            Self::Leaper(step) => vec![(MoveType::Leaper, step)],
            Self::Rider(step) => vec![(MoveType::Rider, step)],
            Self::Line(step) => vec![(MoveType::Line, step)],
            Self::Step(step) => vec![(MoveType::Step, step)],
            Self::Hopper(step) => vec![(MoveType::Hopper, step)],
            Self::Path(..) => Vec::new(),
            Self::Spatial { lengths: [y, x, ..], rides, .. } => {
                let move_type = if rides { MoveType::Rider } else { MoveType::Leaper };
                vec![(move_type, Vector { x: x.into(), y: y.into() })]
            }
            Self::King => both(MoveType::Leaper),
            Self::Queen => both(MoveType::Rider),
            Self::Grasshopper => both(MoveType::Hopper),
            Self::Pawn(side) => {
                let y = if side == Side::White { 1 } else { -1 };
                vec![(MoveType::Step, Vector { x: -1, y }), (MoveType::Step, Vector { x: 1, y })]
            }
        }
    }
}

/// The types of move that a [`Part`] makes. Each means what the part of the same name does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveType {
    Leaper,
    Rider,
    Line,
    Step,
    Hopper,
}

impl MoveType {
    pub fn name(self) -> &'static str {
        ["leaper", "rider", "line", "step", "hopper"][self as usize]
    }

    pub(super) fn part(self, step: Vector) -> Part {
        [Part::Leaper, Part::Rider, Part::Line, Part::Step, Part::Hopper][self as usize](step)
    }

    /// A move of this sort as an army spells it: `leaper:1,3`.
    pub fn spell(self, Vector { x, y }: Vector) -> String {
        format!("{}:{x},{y}", self.name())
    }

    /// The steps in the plane that a move of this type stands for, with repeats.
    pub fn directions(self, step: Vector) -> Vec<Vector> {
        match self {
            Self::Leaper | Self::Rider | Self::Hopper => step.all_directions().collect(),
            Self::Line => vec![step, -step],
            Self::Step => vec![step],
        }
    }
}

/// What a piece attacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Moves<Step = Vector> {
    /// The single steps. No leap is also a ride.
    pub leaps: StepSet<Step>,
    /// The steps that are repeated along a line. The opposite of each ride is a ride, and the opposite of
    /// each hop is a hop.
    pub rides: StepSet<Step>,
    pub hops: StepSet<Step>,
    /// All other moves.
    pub paths: StepSet<Path<Step>>,
}

impl Moves {
    /// The moves that stay in a plane of squares.
    pub(super) fn of(parts: &[Part]) -> Self {
        Self::union(parts, &|part, move_type, step| match part {
            Part::Spatial { lengths, .. } if lengths[2] > 0 => Vec::new(),
            _ => move_type.directions(step),
        })
    }
}

impl<Step: Copy + Ord + Neg<Output = Step>> Moves<Step> {
    /// The moves of a piece with these parts. `steps_of` gives the steps that one move of a part stands for.
    pub fn union(parts: &[Part], steps_of: &dyn Fn(Part, MoveType, Vector) -> Vec<Step>) -> Self {
        let [mut leaps, mut rides, mut hops] = <[Vec<Step>; 3]>::default();
        let mut paths = Vec::new();
        for &part in parts {
            if let Part::Path(Path { manner, step, leg, range }, spread) = part {
                let [steps, legs] = [step, leg].map(|step| {
                    let leaps = spread.leaps(step);
                    leaps.in_plane().into_iter().flat_map(move |(sort, step)| steps_of(leaps, sort, step))
                });
                paths.extend(steps.zip(legs).map(|(step, leg)| Path { manner, step, leg, range }));
            }
            for (move_type, step) in part.in_plane() {
                let steps = match move_type {
                    MoveType::Leaper | MoveType::Step => &mut leaps,
                    MoveType::Rider | MoveType::Line => &mut rides,
                    MoveType::Hopper => &mut hops,
                };
                steps.extend(steps_of(part, move_type, step));
            }
        }
        let rides = StepSet::new(rides);
        leaps.retain(|leap| !rides.contains(leap));
        Self { leaps: StepSet::new(leaps), rides, hops: StepSet::new(hops), paths: StepSet::new(paths) }
    }

    /// One step for each line that the piece rides.
    pub fn lines(&self) -> impl Iterator<Item = Step> {
        self.rides.iter().copied().filter(|&step| step > -step)
    }
}

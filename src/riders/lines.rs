//! A rider's lines, and the regions between them.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::algebra::CompactSort;
use crate::error::{Complaint, Error, Result};
use crate::problem::{Piece, Vector};

/// A piece that only rides, as the lines through it. The length of a step does not matter here.
///
/// ```
/// let rider: bezzel::types::Rider = "rook+line:0,2+line:2,2".parse()?;
/// assert_eq!(rider.steps(), Some(vec![[0, 1], [1, 1], [1, 0]]));
/// # Ok::<(), bezzel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rider(pub(crate) Slopes);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Slopes {
    Exact(Lines),
    /// So many lines in general position.
    Generic(usize),
}

impl Rider {
    /// The most lines that a rider may have.
    pub const MOST_LINES: usize = 256;

    /// A rider with this many lines in general position.
    ///
    /// # Errors
    /// There are none, or more than [`Self::MOST_LINES`].
    pub fn generic(lines: usize) -> Result<Self> {
        match lines {
            0 => Err(Complaint::new("a rider needs a line").mend("give it at least one").into()),
            1..=Self::MOST_LINES => Ok(Self(Slopes::Generic(lines))),
            _ => {
                Err(Complaint::new(format!("a rider may have at most {} lines", Self::MOST_LINES))
                    .past_limit())
            }
        }
    }

    /// The number of lines. Parallel ones count once.
    pub fn lines(&self) -> usize {
        match &self.0 {
            Slopes::Exact(lines) => lines.len(),
            Slopes::Generic(lines) => *lines,
        }
    }

    /// The shortest step on each line, clockwise from straight up. `None` for generic lines.
    pub fn steps(&self) -> Option<Vec<[i64; 2]>> {
        match &self.0 {
            Slopes::Exact(lines) => Some(lines.0.iter().map(|step| [step.x, step.y]).collect()),
            Slopes::Generic(_) => None,
        }
    }
}

impl TryFrom<&Piece> for Rider {
    type Error = Error;

    fn try_from(piece: &Piece) -> Result<Self> {
        if let Some(Vector { x, y }) = piece.moves().leaps.last() {
            let cause = format!("types are for riders alone, and `{}` has the leap ({x},{y})", piece.name());
            return Err(Complaint::new(cause)
                .mend(format!("name a rider, such as `queen` or `rider:{x},{y}`"))
                .into());
        }
        if piece.is_blocker() || piece.has_special_moves() || !piece.moves().hops.is_empty() {
            let cause = format!("types are for riders alone, and `{}` is none", piece.name());
            return Err(Complaint::new(cause).mend("name a rider, such as `queen`").into());
        }
        let lines = Lines::of(piece.moves().lines());
        Self::generic(lines.len()).map(|_| Self(Slopes::Exact(lines)))
    }
}

/// Distinct lines, clockwise from straight up. Each is held as its primitive step that points neither left
/// nor straight down. Regions are numbered from 1, clockwise from the first step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lines(pub Vec<Vector>);

/// The cross product: how far `point` lies clockwise of the line along `step`, times the step's length.
pub(super) fn offset(step: Vector, point: Vector) -> i128 {
    i128::from(step.y) * i128::from(point.x) - i128::from(step.x) * i128::from(point.y)
}

impl Lines {
    /// The lines along these steps, none of which may be zero.
    pub fn of(steps: impl IntoIterator<Item = Vector>) -> Self {
        let least = |step: Vector| {
            let (step, divisor) = (step.max(-step), step.x.gcd(&step.y));
            Vector { x: step.x / divisor, y: step.y / divisor }
        };
        let mut steps: Vec<Vector> = steps.into_iter().map(least).collect();
        steps.compact_sort_by(|&a, &b| 0.cmp(&offset(a, b)));
        steps.dedup();
        Self(steps)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The largest coordinate of a step.
    pub(super) fn longest(&self) -> u64 {
        self.0.iter().map(|step| step.x.unsigned_abs().max(step.y.unsigned_abs())).max().unwrap_or(1)
    }

    /// Whether a region lies clockwise of a line's step.
    pub(super) fn is_clockwise(&self, region: u16, line: usize) -> bool {
        (line + 1..=line + self.len()).contains(&region.into())
    }

    /// The region with these answers of [`Self::is_clockwise`], one for each line.
    pub(super) fn region(&self, sides: impl IntoIterator<Item = bool>) -> u16 {
        let mut sides = sides.into_iter();
        let first = sides.next() == Some(true);
        (1 + sides.take_while(|&side| side == first).count() + if first { 0 } else { self.len() }) as u16
    }

    /// The region of the rider at `from` in which `to` lies. If the two attack each other, the error is the
    /// step of the line that they share.
    pub(super) fn region_between(&self, from: Vector, to: Vector) -> Result<u16, Vector> {
        let way = Vector { x: to.x - from.x, y: to.y - from.y };
        match self.0.iter().find(|&&step| offset(step, way) == 0) {
            Some(&step) => Err(step),
            None => Ok(self.region(self.0.iter().map(|&step| offset(step, way) > 0))),
        }
    }

    /// Hadamard's bound on the square of any minor of the arrangement's normals. A line gives at
    /// most q − 1 independent normals, each of squared length 2(x² + y²), and the rank is 2(q − 1).
    pub(super) fn squared_minors(&self, riders: usize) -> BigUint {
        let mut lengths: Vec<u128> = self
            .0
            .iter()
            .map(|step| {
                2 * (step.x.unsigned_abs() as u128).pow(2) + 2 * (step.y.unsigned_abs() as u128).pow(2)
            })
            .collect();
        lengths.compact_sort_by(Ord::cmp);
        lengths
            .iter()
            .rev()
            .take(2)
            .map(|&length| BigUint::from(length).pow(riders.saturating_sub(1) as u32))
            .product()
    }
}

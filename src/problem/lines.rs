//! The rows, the columns, the diagonals and the other straight lines of a board.

use num_integer::Integer;

use super::limits::exceeded;
use super::{Board, Cell, Geometry, Offset, Orthodox, Reach, Tiling, Vector};
use crate::error::{Complaint, Result};

/// The most directions times cells that are followed to find lines.
const MOST_VISITS: usize = 1 << 26;

/// A sort of line. A line goes on across joined edges, and past walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lines {
    /// The rows, as they are drawn.
    Rows,
    /// The columns, or on hexagonal cells the files.
    Columns,
    /// The diagonals both ways, down to those of one cell. On hexagonal cells they are the slanted rows.
    Diagonals,
    /// Every straight line through two or more cells, of any slope.
    All,
}

impl Lines {
    /// The name of one such line.
    pub(crate) fn noun(self) -> &'static str {
        ["row", "column", "diagonal", "line"][self as usize]
    }

    /// The name of the option that limits them.
    pub(crate) fn option(self) -> &'static str {
        ["per-row", "per-column", "per-diagonal", "per-line"][self as usize]
    }

    /// The distinct lines that have at least `shortest` cells, each sorted. Parallel lines come together.
    pub(super) fn of(self, geometry: &Geometry, shortest: u64) -> Result<Vec<Vec<Cell>>> {
        let is_drawn = matches!(self, Self::Rows | Self::Columns);
        let geometry = &if is_drawn { geometry.clone().glued(Default::default()) } else { geometry.clone() };
        let shortest = shortest.max(if self == Self::All { 2 } else { 1 });
        let (board, mut lines) = (Board::open(geometry.clone()), Vec::new());
        for step in self.steps(geometry, shortest)? {
            // Two lines of one slope may cross on a twisted board, so a cell is no sign that its line is known.
            let mut is_known = vec![false; geometry.size()];
            for start in geometry.cells().filter(|&cell| geometry.has(cell)) {
                if is_known[start.0] && !geometry.is_twisted() {
                    continue;
                }
                let cells = board.trail(start, step).chain(board.trail(start, -step)).chain([start]);
                let mut line: Vec<Cell> = cells.filter(|&cell| geometry.has(cell)).collect();
                line.sort_unstable();
                line.dedup();
                line.iter().for_each(|cell| is_known[cell.0] = true);
                lines.extend((line.len() as u64 >= shortest).then_some(line));
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        lines.retain(|line| seen.insert(line.clone()));
        Ok(lines)
    }

    fn steps(self, geometry: &Geometry, shortest: u64) -> Result<Vec<Offset>> {
        let step = |x, y| Offset::from(Vector { x, y });
        let steps = match (self, geometry.tiling) {
            (Self::Rows, _) => vec![step(1, 0)],
            (Self::Columns, _) => vec![step(0, 1)],
            (Self::Diagonals, Tiling::Squares) => {
                let flat = geometry.clone().glued(Default::default());
                Reach::on(&Orthodox::Bishop.piece(), &flat).lines().collect()
            }
            (Self::Diagonals, _) => vec![step(0, 1), step(1, 1)],
            (Self::All, _) => return slopes(geometry, shortest),
        };
        check_visits(steps.len(), geometry).map(|()| steps)
    }
}

fn check_visits(steps: usize, geometry: &Geometry) -> Result<()> {
    // On a twisted board each line is followed from each of its cells.
    let repeats = if geometry.is_twisted() { 4 * geometry.sides().iter().max().unwrap_or(&1) } else { 1 };
    if steps.saturating_mul(geometry.size()).saturating_mul(repeats) > MOST_VISITS {
        return Err(exceeded(
            Complaint::new("the board has too many lines"),
            MOST_VISITS,
            "slopes times cells",
        ));
    }
    Ok(())
}

/// A step for each slope along which `shortest` cells may lie. Along a glued axis only a step's residue matters,
/// and the residues are those of a primitive step if they and the periods have no common divisor.
fn slopes(geometry: &Geometry, shortest: u64) -> Result<Vec<Offset>> {
    let (mut steps, mut periods) = (vec![Offset::default()], 0);
    for (axis, &side) in geometry.sides().iter().enumerate() {
        let side = side as i64;
        let coordinates = if geometry.wraps(axis) {
            let period = if axis == 0 && geometry.is_twisted() { 2 * side } else { side };
            periods = period.gcd(&periods);
            0..period
        } else {
            let longest = (side - 1) / i64::try_from(shortest - 1).unwrap_or(i64::MAX);
            -longest..longest + 1
        };
        check_visits(steps.len().saturating_mul(coordinates.clone().count()) / 2, geometry)?;
        let along = |at| Offset::from_fn(|own| if own == axis { at } else { 0 });
        steps = steps.iter().flat_map(|&step| coordinates.clone().map(move |at| step + along(at))).collect();
    }
    let is_glued = periods > 0;
    steps.retain(|&step| {
        step.0.iter().fold(periods, |all, at| all.gcd(at)) == 1 && (is_glued || step > -step)
    });
    Ok(steps)
}

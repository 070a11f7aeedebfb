//! The squares of a board as points, each of which lies on one line of every family.

use std::ops::Range;

/// A line's number. The lines of a family have consecutive numbers, in their order across the board.
pub(crate) type LineNumber = u16;

/// The most families of lines. A queen has four, and so has a nightrider.
pub(crate) const MOST_FAMILIES: usize = 4;

/// The most lines in one family, and the most points.
pub(crate) const MOST_LINES: usize = 128;
pub(crate) const MOST_POINTS: usize = 2560;

/// There are at least two families. The first two are called the columns and the rows.
#[derive(Clone, Debug)]
pub(crate) struct Incidence {
    pub families: Vec<Range<usize>>,
    /// For each point, its line in each family.
    pub lines_through: Vec<Vec<LineNumber>>,
    /// Permutations of the lines that preserve the problem. They need not be all.
    pub symmetries: Vec<Vec<LineNumber>>,
}

impl Incidence {
    pub fn lines(&self) -> usize {
        self.families.last().map_or(0, |family| family.end)
    }

    /// A point's line in each family, counted from the family's first. A family that the piece lacks has line 0.
    pub fn numbers_within_families(&self, point: usize) -> [u8; MOST_FAMILIES] {
        let number = |family: usize| {
            Some(usize::from(*self.lines_through[point].get(family)?) - self.families[family].start)
        };
        std::array::from_fn(|family| number(family).unwrap_or(0) as u8)
    }

    /// For each line, the points on it.
    pub fn points_on_lines(&self) -> Vec<Vec<usize>> {
        let mut points = vec![Vec::new(); self.lines()];
        for (point, lines) in self.lines_through.iter().enumerate() {
            lines.iter().for_each(|&line| points[usize::from(line)].push(point));
        }
        points
    }

    /// The symmetries that take each of the first two families to one of the two.
    pub fn symmetries_of_grid(&self) -> impl Iterator<Item = &Vec<LineNumber>> {
        let grid = self.families[1].end;
        self.symmetries
            .iter()
            .filter(move |images| images[..grid].iter().all(|&line| usize::from(line) < grid))
    }
}

//! Decides whether two armies of one rider fit on a board at peace, by colouring the lines.
//!
//! No line holds both colours, so give each line a colour. A square is then white's if all its lines are white, and
//! the question is whether some colouring gives each side enough squares. The squares that are safe from k pieces
//! are the same problem, with the safe squares as the black army.
//!
//! `grid` colours the columns and the rows up to symmetry. `flow` bounds a partial colouring by a flow, which is
//! the dual of the minimum cut in Davies, "Peaceable queens on boards of size 16 to 20". It bounds many colourings
//! at once, and begins before the last rows. `batches` branches on those that are left.

mod annealing;
mod batches;
mod flow;
mod grid;

use std::sync::{Arc, OnceLock};

pub(crate) use annealing::Annealing;
use batches::Batches;
use flow::Level;
use grid::Grid;

use super::Incidence;
use crate::algebra::CompactSort;
use crate::engine::cases::{Cases, Halt, Meter};
use crate::engine::simd::Simd;
use crate::error::Result;
use crate::model::Slot;

/// The colours, as indices. A line that no white piece needs is black.
const WHITE: usize = 0;
const BLACK: usize = 1;

/// What a square is to one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// The side has no use for it.
    Closed,
    /// A piece may stand here.
    Slot(Slot),
    /// It counts if it is safe, and holds no piece.
    Target,
}

/// A problem of armies at peace, with their sizes left open.
pub(crate) struct Armies {
    pub incidence: Incidence,
    /// For each side, what each point is to it.
    pub places: Vec<Vec<Place>>,
}

impl Place {
    pub fn slot(self) -> Option<Slot> {
        if let Self::Slot(slot) = self { Some(slot) } else { None }
    }
}

impl Armies {
    /// Whether [`Self::cases`] takes the problem.
    pub fn has_cases(&self) -> bool {
        self.places.len() == 2 && self.incidence.lines() <= 16 * CHUNKS
    }

    /// Whether the columns and the rows can be shared out so that the first two sides' own cross often enough.
    pub fn may_fit(&self, sizes: &[usize]) -> bool {
        let mut crossings: Vec<_> =
            self.incidence.lines_through.iter().map(|lines| [lines[0], lines[1]]).collect();
        crossings.compact_sort_by(Ord::cmp);
        let most_shared = crossings.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0);
        let [columns, rows] = [0, 1].map(|family| self.incidence.families[family].len());
        let fits = |c: usize, r: usize| {
            most_shared * c * r >= sizes[WHITE] && most_shared * (columns - c) * (rows - r) >= sizes[BLACK]
        };
        (0..=columns).any(|c| (0..=rows).any(|r| fits(c, r)))
    }

    /// The cases of a search for two armies of these sizes. The cases depend on the other arguments and not on the sizes, so
    /// a case that has no armies of one size has none that are larger.
    ///
    /// The sizes must be equal if they `are_equal`. The first must be `constant_size` if there is one.
    pub fn cases(
        self: &Arc<Self>,
        sizes: [usize; 2],
        are_equal: bool,
        constant_size: Option<usize>,
    ) -> Result<Box<dyn Cases>> {
        Ok(self.cases_for(sizes, are_equal, constant_size, Simd::chosen()?))
    }

    pub(super) fn cases_for(
        self: &Arc<Self>,
        sizes: [usize; 2],
        are_equal: bool,
        constant_size: Option<usize>,
        simd: Simd,
    ) -> Box<dyn Cases> {
        let is_open = |side: usize| self.places[side].iter().map(|&place| place != Place::Closed);
        let exchanges_colours = are_equal && is_open(WHITE).eq(is_open(BLACK));
        // A line need be white only if it holds a white piece. An exchange of the colours would not keep that limit.
        let most_white_lines = constant_size.filter(|_| !exchanges_colours).unwrap_or(usize::MAX);
        let order = order(&self.incidence);
        let grid = Grid::new(self, &order, exchanges_colours, most_white_lines);
        let levels = (0..=order.len()).map(|_| OnceLock::new()).collect();
        Box::new(Search {
            problem: Arc::clone(self),
            sizes,
            starts: grid.starts(),
            grid,
            order,
            levels,
            simd,
        })
    }

    /// The placement of armies of these sizes on the squares that a colouring of all the lines gives them.
    pub fn placement(&self, colour_of_line: impl Fn(usize) -> usize, sizes: &[usize]) -> Vec<Slot> {
        let mut slots = Vec::new();
        for (side, (places, &size)) in self.places.iter().zip(sizes).enumerate() {
            let points = places.iter().zip(&self.incidence.lines_through);
            let own =
                points.filter(|(_, lines)| lines.iter().all(|&line| colour_of_line(line.into()) == side));
            slots.extend(own.filter_map(|(place, _)| place.slot()).take(size));
        }
        slots
    }
}

/// The order in which the lines are coloured. The columns and the rows go from the outside inwards, so that a reflection is
/// soon told from the identity. The other lines go from the longest down.
fn order(incidence: &Incidence) -> Vec<usize> {
    let inwards = |lines: &std::ops::Range<usize>| {
        let lines = lines.clone();
        (0..lines.len())
            .map(move |turn| if turn % 2 == 0 { lines.start + turn / 2 } else { lines.end - 1 - turn / 2 })
    };
    let (points, mut others) =
        (incidence.points_on_lines(), Vec::from_iter(incidence.families[1].end..incidence.lines()));
    others.compact_sort_by_key(|&line| (usize::MAX - points[line].len(), line));
    incidence.families[..2].iter().flat_map(inwards).chain(others).collect()
}

/// A colouring has so many chunks of 16 bits.
const CHUNKS: usize = 16;

/// The colours of the first lines of the order, with a set bit for white. A line's place in the order is its *turn*.
#[derive(Clone, Copy, Default)]
struct Colouring([u16; CHUNKS]);

impl Colouring {
    fn is_white(&self, turn: usize) -> bool {
        self.0[turn / 16] >> (turn % 16) & 1 == 1
    }

    fn with(mut self, turn: usize, colour: usize) -> Self {
        self.0[turn / 16] |= u16::from(colour == WHITE) << (turn % 16);
        self
    }
}

struct Search {
    problem: Arc<Armies>,
    sizes: [usize; 2],
    order: Vec<usize>,
    grid: Grid,
    /// The cases, which are colourings of the first few columns.
    starts: Vec<Colouring>,
    /// For each number of coloured lines, the tables of its flow, once they are needed.
    levels: Vec<OnceLock<Level>>,
    simd: Simd,
}

impl Cases for Search {
    fn len(&self) -> usize {
        self.starts.len()
    }

    fn marks(&self) -> (&'static str, Vec<u64>) {
        ("colourings", self.starts.iter().map(|start| start.0[0].into()).collect())
    }

    fn refute(&self, case: usize, meter: &mut Meter) -> Result<(), Halt> {
        let mut batches = Batches::new(self, meter);
        self.grid.search(self.starts[case], &mut batches)?;
        batches.finish()
    }
}

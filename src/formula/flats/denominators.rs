//! Finds the configurations that give a formula its period.
//!
//! Shrink the board to a fixed size. A *vertex* is a configuration that attacks and edges pin in place, and its
//! *denominator* is the least n that puts it on whole cells. The period divides the least common multiple of the
//! denominators (Chaiken, Hanusa and Zaslavsky, "A q-queens problem. I. General theory", 2014). On a torus the attacks
//! pin a configuration by winding round.

use num_integer::Integer;

use super::conflicts::Conflicts;
use super::ehrhart::{LARGE_N, polytope};
use super::equations::Equations;
use super::lattice::Lattice;
use super::moebius::{Pieces, Positions};
use super::torus::Tori;
use super::{Failure, MOST_PIECES, polygon};
use crate::algebra::{CompactSort, Vertices};
use crate::error::Result;
use crate::formula::exponential::SubArmies;
use crate::formula::polygon::Polygon;
use crate::formula::{BoxFamily, Length};
use crate::problem::{Board, Family, Geometry, Glue, Mark, Offset, Problem, Tiling, Vector};
use crate::run::Budget;

/// A vertex is drawn if its board has at most so many rows and columns.
const LARGEST_DRAWN: i64 = 64;

/// A configuration whose coordinates are fractions of n.
pub(crate) struct Vertex {
    /// The power of a prime that it accounts for. That divides the denominator.
    pub factor: u64,
    pub denominator: u64,
    /// Each piece's kind, and the numerators of its file and its rank.
    pub pieces: Vec<(usize, Vector)>,
    /// The board that has a cell for each pair of numerators, if it is small.
    pub board: Option<Board>,
}

/// A denominator, with the numerators of x and y for each piece.
type Candidate = (i64, Vec<i64>);

/// For each of some powers of primes, a vertex with the fewest pieces whose denominator it divides. `first` is any
/// problem of the family. Returns `None` unless the flats suit the family, and its board grows in both directions.
pub(crate) fn vertices(
    family: &Family,
    first: &Problem,
    factors: &[u64],
    budget: &Budget,
) -> Result<Option<Vec<Vertex>>> {
    let tori = BoxFamily::of(family, first.clone()).and_then(|own| Tori::of(&own));
    let found = if let Some(Tori { conflicts, side: Length { slope, .. }, sheets: 1 }) = tori {
        let candidates = |equations: &Equations| {
            let (diagonal, steps) = equations.diagonal()?;
            let wound = |([factor, _], step): ([i64; 2], Vec<i64>)| {
                let common = factor.gcd(&slope);
                let relative = |at: usize| (step[at] - step[at % 2]).rem_euclid(factor) * (slope / common);
                (factor / common, (0..step.len()).map(relative).collect())
            };
            let is_lasting = diagonal.equations.iter().all(|&[factor, _]| factor != 0);
            Ok(diagonal.equations.into_iter().zip(steps).filter(|_| is_lasting).map(wound).collect())
        };
        let board = |n: i64| {
            let side = Some(slope * n).filter(|&side| side <= LARGEST_DRAWN)? as usize;
            Some(Board::open(Geometry::flat(side, side).glued(Glue::Torus)))
        };
        Search { first, conflicts, factors, board: &board, budget }.run(&Equations::none, &candidates)
    } else {
        let polygon = Polygon::of(family, first).filter(|own| own.sides.iter().all(|side| side.slope > 0));
        let Some((conflicts, polygon)) = polygon.as_ref().and_then(polygon::conflicts).zip(polygon) else {
            return Ok(None);
        };
        let candidates = |lattice: &Lattice| {
            let placed = |(denominator, velocity): (i128, Vec<i128>)| {
                let at = |at: usize| {
                    lattice
                        .basis
                        .iter()
                        .zip(&velocity)
                        .map(|(own, times)| i128::from(own[at]) * times)
                        .sum::<i128>()
                };
                (denominator as i64, (0..lattice.origin.len()).map(|own| at(own) as i64).collect())
            };
            let slabs = polytope(lattice, &polygon.bands);
            let vertices =
                Vertices::at(LARGE_N, &slabs, &mut |_| budget.check())?.ok_or(Failure::TooLarge)?;
            Ok(vertices.velocities().map(placed).collect())
        };
        let board = |n: i64| dilated(&polygon, n);
        Search { first, conflicts, factors, board: &board, budget }.run(&Lattice::in_the_plane, &candidates)
    };
    Failure::declined(found).map(Option::flatten)
}

/// The cells of the polygon without the constants in its ends, if they are few.
fn dilated(Polygon { problem, sides, bands, .. }: &Polygon, n: i64) -> Option<Board> {
    let [columns, rows] = sides.map(|side| side.slope * n + 1);
    (columns.max(rows) <= LARGEST_DRAWN).then_some(())?;
    let geometry = match problem.board.geometry.tiling {
        Tiling::Squares => Geometry::flat(rows as usize, columns as usize),
        Tiling::Triangle => return Some(Board::open(Geometry::tiled(Tiling::Triangle, rows as usize))),
        tiling => return Some(Board::open(Geometry::tiled(tiling, rows as usize / 2 + 1))),
    };
    let is_within = |at: Offset| {
        bands.iter().all(|band| {
            let [least, most] = band.ends.map(|end| end.slope * n);
            (least..=most).contains(&(band.form[0] * at.x() + band.form[1] * at.y()))
        })
    };
    let marks = geometry
        .cells()
        .map(|cell| if is_within(geometry.position(cell)) { Mark::Open } else { Mark::Closed });
    Some(Board::drawn(geometry.clone(), marks.collect()))
}

struct Search<'a> {
    first: &'a Problem,
    conflicts: Conflicts,
    factors: &'a [u64],
    /// The board for a denominator.
    board: &'a dyn Fn(i64) -> Option<Board>,
    budget: &'a Budget,
}

impl Search<'_> {
    /// Goes through the sub-armies from the smallest up, until each factor has a vertex. `start` gives all the positions
    /// of so many pieces, and `candidates` the vertices of a flat.
    fn run<P: Positions>(
        &self,
        start: &dyn Fn(usize) -> P,
        candidates: &dyn Fn(&P) -> Result<Vec<Candidate>, Failure>,
    ) -> Result<Option<Vec<Vertex>>, Failure> {
        let mut armies = SubArmies::of(self.first, MOST_PIECES).ok_or(Failure::TooLarge)?.all;
        armies.compact_sort_by_key(|army| (army.iter().sum::<u32>(), army.clone()));
        // A vertex is better with a smaller denominator, and then with fewer pieces on one cell.
        let rank = |(denominator, at): &Candidate| {
            let cells = || at.chunks(2).enumerate();
            let repeats =
                cells().filter(|&(index, own)| cells().take(index).any(|other| other.1 == own)).count();
            (*denominator, repeats, at.clone())
        };
        let mut found = Vec::<Vertex>::new();
        for army in armies {
            let open = self.factors.iter().filter(|&&factor| found.iter().all(|own| own.factor != factor));
            let mut best: Vec<(u64, Option<Candidate>)> = open.map(|&factor| (factor, None)).collect();
            if best.is_empty() {
                break;
            }
            let pieces = Pieces::free(&army);
            let (flats, _lease) = pieces.flats(start(pieces.kinds.len()), &self.conflicts, self.budget)?;
            for flat in flats.iter().filter(|flat| flat.is_connected) {
                self.budget.check()?;
                for candidate in candidates(&flat.positions)? {
                    for (_, best) in best.iter_mut().filter(|own| (candidate.0 as u64).is_multiple_of(own.0))
                    {
                        if best.as_ref().is_none_or(|best| rank(&candidate) < rank(best)) {
                            *best = Some(candidate.clone());
                        }
                    }
                }
            }
            for (factor, (denominator, at)) in
                best.into_iter().filter_map(|(factor, best)| Some((factor, best?)))
            {
                let places = at.chunks(2).map(|own| Vector { x: own[0], y: own[1] });
                let mut pieces: Vec<_> = pieces.kinds.iter().copied().zip(places).collect();
                pieces.compact_sort_by_key(|&(kind, Vector { x, y })| (kind, x, y));
                let board = (self.board)(denominator);
                found.push(Vertex { factor, denominator: denominator as u64, pieces, board });
            }
        }
        found.compact_sort_by_key(|vertex| vertex.factor);
        Ok((found.len() == self.factors.len()).then_some(found))
    }
}

//! Finds the wide bands of a board, and makes the same board with narrower ones.
//!
//! A *band* is a run of columns, or of rows or layers, that all have the same marks, and that lie out of the reach of
//! the given pieces and of the mirrors of the symmetries.

use std::ops::Range;

use crate::algebra::{CompactSort, DisjointSets};
use crate::problem::{
    AXES, Board, Cell, Geometry, Man, Manner, Offset, Path, Problem, Reach, Symmetry, Tiling,
};

/// Each set of bands is a variable of the interpolation, so a board with more is left to other methods.
const MOST_SETS: usize = 8;

struct Band {
    axis: usize,
    places: Range<usize>,
    /// The index of its set of images under the symmetries, which must all have one width.
    set: usize,
}

/// Bands that are images of each other.
struct Set {
    least_width: usize,
    /// How much wider than that they are on the real board.
    excess: usize,
    /// The axes that have such a band, as bits.
    axes: u32,
}

pub(super) struct Bands<'a> {
    problem: &'a Problem,
    generators: &'a [Symmetry],
    bands: Vec<Band>,
    sets: Vec<Set>,
}

/// For each axis, how far a piece can act. Returns `None` if some move has no end.
pub(super) fn longest_moves(problem: &Problem) -> Option<Vec<usize>> {
    let reach = Reach::of_all(problem.army.iter().map(|kind| &kind.reach));
    let along = |axis: usize| {
        let span = |path: Path| {
            let passed = path.leg.0[axis].unsigned_abs().saturating_mul(path.range.into());
            let span = if path.manner == Manner::Lame {
                passed.max(path.step.0[axis].unsigned_abs())
            } else {
                passed
            };
            usize::try_from(span)
                .ok()
                .filter(|&span| path.range != Path::<Offset>::ENDLESS && span < super::MOST_CELLS)
        };
        reach.as_paths().try_fold(0, |longest, path| Some(span(path)?.max(longest)))
    };
    (0..problem.board.geometry.axes()).map(along).collect()
}

/// The width from which weights are linear. If a cluster could meet itself, round a glued axis or in a mirror, the
/// band must be too wide for a cycle of moves.
pub(super) fn least_width(pieces: usize, longest_move: usize, may_meet_itself: bool) -> usize {
    if may_meet_itself { pieces * longest_move + 1 } else { pieces.saturating_sub(1) * longest_move }
}

fn unit(axis: usize) -> Offset {
    Offset::from_fn(|other| (other == axis).into())
}

/// The rotations and reflections of a whole box.
fn turns(geometry: &Geometry) -> Vec<Symmetry> {
    geometry.symmetries(geometry.frame(std::iter::empty()), AXES, 1 << 10).unwrap_or_default()
}

impl<'a> Bands<'a> {
    pub fn of(problem: &'a Problem, generators: &'a [Symmetry], pieces: usize) -> Option<Self> {
        let geometry = &problem.board.geometry;
        let longest = longest_moves(problem)
            .filter(|_| geometry.tiling == Tiling::Squares && !geometry.is_twisted())?;
        let turns = if generators.is_empty() { Vec::new() } else { turns(geometry) };
        generators.iter().all(|generator| turns.contains(generator)).then_some(())?;
        let group = problem.generated(generators).ok()?;
        let least =
            |axis: usize| least_width(pieces, longest[axis], geometry.wraps(axis) || !generators.is_empty());
        let mut bands = Vec::new();
        for (axis, &reach) in longest.iter().enumerate() {
            let is_mirrored = group.iter().any(|symmetry| symmetry.turn.of(unit(axis)) == -unit(axis));
            let wide =
                runs(problem, axis, reach, is_mirrored).into_iter().filter(|run| run.len() > least(axis) + 1);
            bands.extend(wide.map(|places| Band { axis, places, set: 0 }));
        }
        let mut images = DisjointSets::new(bands.len());
        for (symmetry, (index, band)) in
            generators.iter().flat_map(|symmetry| (0..).zip(&bands).map(move |band| (symmetry, band)))
        {
            let turned = symmetry.turn.of(unit(band.axis));
            let axis = turned.0.iter().position(|&entry| entry != 0)?;
            let offset = if turned.0[axis] > 0 { 0 } else { geometry.sides()[axis] - 1 };
            let place = offset.abs_diff(band.places.start);
            let image = bands.iter().position(|other| other.axis == axis && other.places.contains(&place))?;
            images.join(index, image as u32);
        }
        let mut sets = Vec::<Set>::new();
        for index in 0..bands.len() {
            let (root, axis, width) =
                (images.root(index as u32) as usize, bands[index].axis, bands[index].places.len());
            sets.extend((root == index).then(|| Set {
                least_width: least(axis),
                excess: width - least(axis),
                axes: 0,
            }));
            bands[index].set = if root == index { sets.len() - 1 } else { bands[root].set };
            sets[bands[index].set].axes |= 1 << axis;
        }
        (sets.len() <= MOST_SETS).then_some(Self { problem, generators, bands, sets })
    }

    pub fn excesses(&self) -> impl Iterator<Item = usize> {
        self.sets.iter().map(|set| set.excess)
    }

    /// The boards to be counted, each as how much wider than the least each set is. A weight is a sum of products
    /// with at most one width for each axis, which bounds the orders of its differences.
    pub fn widenings(&self) -> Vec<Vec<usize>> {
        let extended = |all: Vec<Vec<usize>>, set: &Set| {
            let longer = |earlier: &Vec<usize>| {
                let alike = earlier.iter().zip(&self.sets).filter(|(_, other)| other.axes == set.axes);
                let left = set.axes.count_ones() as usize - alike.map(|(order, _)| order).sum::<usize>();
                Vec::from_iter((0..=left.min(set.excess)).map(|order| [&earlier[..], &[order]].concat()))
            };
            all.iter().flat_map(longer).collect()
        };
        self.sets.iter().fold(vec![Vec::new()], extended)
    }

    /// The places along an axis that the narrowed board leaves out, in ascending order.
    fn gaps(&self, axis: usize, widening: &[usize]) -> impl Iterator<Item = Range<usize>> {
        let gap = |band: &Band| {
            band.places.start + self.sets[band.set].least_width + widening[band.set]..band.places.end
        };
        self.bands.iter().filter(move |band| band.axis == axis).map(gap)
    }

    fn sides(&self, widening: &[usize]) -> Vec<usize> {
        let sides = self.problem.board.geometry.sides().iter().enumerate();
        sides
            .map(|(axis, side)| side - self.gaps(axis, widening).map(|gap| gap.len()).sum::<usize>())
            .collect()
    }

    pub fn cells(&self, widening: &[usize]) -> usize {
        self.sides(widening).into_iter().fold(1, |cells, side| side.max(1).saturating_mul(cells))
    }

    /// The problem on the narrowed board, for every sub-army, with the generators as they act there.
    pub fn narrowed(&self, widening: &[usize]) -> (Problem, Vec<Symmetry>) {
        let (Problem { board, given, .. }, mut sides) = (self.problem, self.sides(widening));
        sides.swap(0, 1);
        let geometry = Geometry::boxed(sides).glued(board.geometry.glue);
        let moved = |position: Offset, by_gap: fn(usize, Range<usize>) -> usize| {
            Offset::from_fn(|axis| self.gaps(axis, widening).fold(position.0[axis] as usize, by_gap) as i64)
        };
        let mark = |cell| {
            let widened =
                moved(geometry.position(cell), |at, gap| if at >= gap.start { at + gap.len() } else { at });
            board.mark(board.geometry.cell_at(widened).expect("the real board is wider"))
        };
        let man = |man: &Man| {
            let real = board.geometry.position(man.cell);
            let skipped =
                |axis: usize| self.gaps(axis, widening).filter(move |gap| gap.end as i64 <= real.0[axis]);
            let position =
                Offset::from_fn(|axis| real.0[axis] - skipped(axis).map(|gap| gap.len() as i64).sum::<i64>());
            Man { cell: geometry.cell_at(position).expect("no band has a given piece"), ..*man }
        };
        let narrow = if board.is_uniform() {
            Board::open(geometry.clone()).map_marks(|_| board.mark(Cell(0)))
        } else {
            Board::drawn(geometry.clone(), geometry.cells().map(mark).collect())
        };
        let mut problem = Problem {
            given: given.iter().map(man).collect(),
            rules: self.problem.rules.clone(),
            ..Problem::plain(narrow, self.problem.army.clone())
        };
        problem.army.iter_mut().for_each(|kind| kind.quota.least = 0);
        let turns = if self.generators.is_empty() { Vec::new() } else { turns(&geometry) };
        let same = |generator: &Symmetry| {
            *turns.iter().find(|own| own.turn == generator.turn).expect("the sets keep the symmetries")
        };
        (problem, self.generators.iter().map(same).collect())
    }
}

/// The bands along one axis, however narrow.
fn runs(problem: &Problem, axis: usize, longest_move: usize, is_mirrored: bool) -> Vec<Range<usize>> {
    let (board, geometry) = (&problem.board, &problem.board.geometry);
    let (side, reach) = (geometry.sides()[axis] as i64, longest_move as i64);
    let mut near: Vec<Range<i64>> = problem
        .given
        .iter()
        .map(|man| geometry.position(man.cell).0[axis])
        .map(|at| at - reach..at + reach + 1)
        .collect();
    if is_mirrored {
        let before = (side - reach) / 2;
        near.push(before..side - before);
        near.extend(geometry.wraps(axis).then_some(-reach..reach));
    }
    if geometry.wraps(axis) {
        near = near
            .iter()
            .flat_map(|near| [-side, 0, side].map(|turn| near.start + turn..near.end + turn))
            .collect();
    }
    let mut cuts: Vec<i64> = near.iter().flat_map(|near| [near.start, near.end]).chain([0, side]).collect();
    let mut differs = vec![false; if board.is_uniform() { 0 } else { side as usize }];
    for cell in geometry.cells().take(if board.is_uniform() { 0 } else { usize::MAX }) {
        let (place, earlier) = (geometry.position(cell).0[axis] as usize, geometry.step(cell, -unit(axis)));
        differs[place] |= earlier.is_some_and(|earlier| board.mark(earlier) != board.mark(cell));
    }
    cuts.extend((0..).zip(differs).filter(|(_, differs)| *differs).map(|(place, _)| place));
    cuts.retain(|cut| (0..=side).contains(cut));
    cuts.compact_sort_by(Ord::cmp);
    let is_far = |ends: &&[i64]| near.iter().all(|near| !near.contains(&ends[0]));
    cuts.windows(2).filter(is_far).map(|ends| ends[0] as usize..ends[1] as usize).collect()
}

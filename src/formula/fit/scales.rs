//! Heuristic estimates of how late a family's count may settle and how long it may take to repeat, from the
//! constants in the family's description.

use std::collections::BTreeSet;

use super::size::{EXPONENTIAL, Size, clamped, lcm};
use crate::algebra::CompactSort;
use crate::problem::{
    AXES, Cells, Family, Group, Kind, Offset, Path, Problem, Quota, Shape, Statement, Tiling,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Scales {
    /// By this n, every constant has had its effect.
    pub threshold: u64,
    /// An effect that recurs does so within so many values of n.
    pub period: u64,
    /// The degree of a polynomial in n which bounds the count, if there is one.
    pub degree: Option<u64>,
    /// The same for the number of cells.
    pub degree_of_cells: Option<u64>,
}

impl Scales {
    /// `first` is any problem of the family. Returns `None` if an expression compares or divides by terms
    /// that are not linear, since small constants then bound nothing: the Pell equation
    /// `row^2 = 13*col^2 + 1` first holds in row 649.
    pub fn of(family: &Family, first: &Problem) -> Option<Self> {
        let constants = Constants::of(family, first)?;
        let moves = MoveLengths::of(&first.army);
        let is_constant_army = constants.numbers.iter().all(|number| number.degree == 0);
        let is_finite = first.army.iter().all(|kind| kind.quota.most < Quota::ANY.most);
        let degrees = || constants.sides.iter().map(|side| side.degree);
        let degree_of_cells =
            degrees().all(|degree| degree != EXPONENTIAL).then(|| degrees().map(u64::from).sum::<u64>());
        let degree = degree_of_cells
            .filter(|_| is_constant_army && is_finite)
            .map(|own| own.saturating_mul(constants.pieces));
        Some(Self {
            threshold: constants.threshold(first, &moves),
            period: constants.period(first, &moves, is_constant_army && is_finite),
            degree,
            degree_of_cells,
        })
    }
}

/// The sizes of everything in a family that is written with numbers.
struct Constants {
    /// The board's sides, in the order of the geometry's axes.
    sides: Vec<Size>,
    /// The conditions that close cells.
    conditions: Vec<Size>,
    /// The lower and upper bounds on the numbers of pieces.
    numbers: Vec<Size>,
    /// The most pieces that a number or a rule names, and at least 2. A number a·n + b names a + b.
    pieces: u64,
    /// Fixed lengths on the board: sides, the places of boundaries, and the farthest named square.
    lengths: BTreeSet<u64>,
}

impl Constants {
    fn of(family: &Family, first: &Problem) -> Option<Self> {
        let mut lengths = BTreeSet::new();
        let mut size = |expression| Size::of(expression, &mut lengths);
        let sides: Vec<Size> = match &family.shape {
            Shape::Box(sides) => {
                let rows_first = sides.iter().map(|side| size(&side.expression));
                let mut sides = rows_first.collect::<Option<Vec<_>>>()?;
                sides.swap(0, 1);
                sides
            }
            Shape::Tiled(_, side) => vec![size(&side.expression)?; 2],
            Shape::Ferrers(heights) => {
                // The tallest column gives the rows, and the board changes where one overtakes another.
                let heights = heights.iter().map(|height| size(&height.expression));
                let heights = heights.collect::<Option<Vec<_>>>()?;
                vec![Size::constant(heights.len() as u64), Size::greatest(&heights)?]
            }
            Shape::Drawn(board) => {
                board.geometry.sides().iter().map(|&side| Size::constant(side as u64)).collect()
            }
        };
        let (stated_cells, ranges): (Vec<_>, Vec<_>) = family.statements.iter().map(Statement::parts).unzip();
        let (mut named, mut conditions) =
            (Vec::from_iter(&family.modifiers.closed), Vec::from_iter(&family.modifiers.closing));
        for cells in stated_cells.into_iter().flatten() {
            match cells {
                Cells::Named(squares) => named.extend(squares),
                Cells::Where(condition) => conditions.push(condition),
            }
        }
        let conditions = conditions.into_iter().map(|condition| size(&condition.expression));
        let conditions = conditions.collect::<Option<_>>()?;
        let (mut numbers, mut pieces) = (Vec::new(), 0u64);
        for number in family.army.iter().map(|spec| &spec.number).chain(ranges.into_iter().flatten()) {
            let ends = number.least.iter().chain(&number.most).map(|end| size(&end.expression));
            let ends = ends.collect::<Option<Vec<_>>>()?;
            pieces = pieces.saturating_add(ends.iter().map(Size::at_one).max().unwrap_or(0));
            numbers.extend(ends);
        }
        let ends = first
            .rules
            .list
            .iter()
            .filter_map(|rule| rule.range())
            .flat_map(|range| [range.least, range.most]);
        let attackers = ends.filter(|&end| end < u32::MAX).map(|end| u64::from(end) + 1);
        let given = family.given.iter().map(|given| given.square);
        let squares = given.chain(named.into_iter().map(|named| named.square));
        lengths.extend(squares.flat_map(|square| square.coordinates()).max());
        // The roots of a polynomial lie within the sum of its coefficients.
        lengths.extend(sides.iter().map(|side| if side.degree > 1 { side.at_one() } else { side.offset }));
        Some(Self { sides, conditions, numbers, pieces: attackers.fold(pieces.max(2), u64::max), lengths })
    }

    fn growing_sides(&self) -> u32 {
        self.sides.iter().filter(|side| side.degree > 0).count() as u32
    }

    /// The board must outgrow its fixed lengths and a chain of all the pieces, at the pace of its slowest
    /// part.
    fn threshold(&self, first: &Problem, moves: &MoveLengths) -> u64 {
        let all = self.sides.iter().chain(&self.conditions).chain(&self.numbers);
        let divisor_lcm = all.map(|size| size.divisor).fold(1, lcm);
        // Each rider of a chain may cross all the fixed lengths, and a mirror doubles them.
        let crossings = self.pieces.saturating_mul(moves.longest_ride).max(2);
        let fixed =
            product([self.lengths.iter().copied().fold(0, u64::saturating_add), crossings, divisor_lcm]);
        // An army that grows may fit only once the area has overtaken it.
        let army_grows = self.numbers.iter().any(|number| number.degree > 0);
        let axes = if army_grows { self.growing_sides().max(1) } else { 1 };
        let room = (moves.longest + 1).saturating_mul(divisor_lcm).saturating_pow(axes);
        let chain = product([self.pieces, room, moves.longest_ride.max(1)]);
        // On a fixed board, a rule other than peace may first hold when every cell is taken.
        let may_need_all = army_grows
            && self.growing_sides() == 0
            && (first.rules.want_covers() || !first.rules.want_peace());
        let cells = if may_need_all { product(self.sides.iter().map(|side| side.offset)) } else { 0 };
        fixed.saturating_add(chain).max(cells.saturating_mul(divisor_lcm))
    }

    /// Periods from different sources may multiply: every third row of a side `n/10` recurs after 30.
    fn period(&self, first: &Problem, moves: &MoveLengths, has_few_pieces: bool) -> u64 {
        let in_n = self.sides.iter().chain(&self.numbers).map(|size| size.period).fold(1, lcm);
        let on_the_board = self.conditions.iter().map(|size| size.period).fold(1, lcm);
        // A packing or a cover repeats with the span of one piece.
        let span = if has_few_pieces && !first.rules.want_covers() && !first.rules.ask_about_targets() {
            1
        } else {
            2 * moves.longest + 1
        };
        let by_moves = span.max(self.period_of_rides(first, moves, has_few_pieces));
        product([in_n, on_the_board, by_moves, self.period_of_symmetry(first)])
    }

    fn period_of_rides(&self, first: &Problem, moves: &MoveLengths, has_few_pieces: bool) -> u64 {
        let (geometry, axes) = (&first.board.geometry, 0..self.sides.len());
        let is_endless = |&axis: &usize| self.sides[axis].degree > 0 || geometry.wraps(axis);
        let endless: Vec<usize> = axes.filter(is_endless).collect();
        if endless.len() < 2 || moves.longest_ride == 0 {
            return moves.longest_ride;
        }
        // A ride round a glued board depends on the common divisor of two sides, and that of a·n + b and
        // c·n + d divides a·d - b·c.
        let glued = endless.iter().filter(|&&axis| geometry.wraps(axis));
        let pairs = glued.flat_map(|i| endless.iter().filter(move |j| *j != i).map(move |j| (*i, *j)));
        let circumference = pairs.map(|(i, j)| self.sides[i].cross(&self.sides[j]).max(1)).reduce(lcm);
        // Each piece after the second may stand where two lines cross, and on a glued board so may the
        // second.
        let crossings = self.pieces - 2 + u64::from(circumference.is_some());
        let most = if has_few_pieces && moves.lines > 2 { u64::BITS.into() } else { 1 };
        let denominator = moves.determinant.saturating_pow(crossings.min(most) as u32);
        product([moves.longest_ride, denominator, circumference.unwrap_or(1)])
    }

    fn period_of_symmetry(&self, first: &Problem) -> u64 {
        let Problem { board, equivalence, rules, .. } = first;
        // Rotations of a square grid distinguish n modulo 2, and those of a hexagonal grid modulo 2 and 3.
        let parity_period = if board.geometry.tiling == Tiling::Squares { 2 } else { 6 };
        let has_parity = equivalence.distinct
            || equivalence.chequered
            || !equivalence.fixed.is_empty()
            || rules.opposite_bishops;
        // A shift fixes a placement only if its order divides both a side and the number of pieces.
        let has_shifts = equivalence.distinct && equivalence.groups.contains(&Group::Shifts);
        product([if has_parity { parity_period } else { 1 }, if has_shifts { self.pieces } else { 1 }])
    }
}

/// The sizes of an army's moves. A hop counts as a ride.
struct MoveLengths {
    /// The greatest coordinate of any step.
    longest: u64,
    /// The greatest coordinate of a ride's step, or 0 if nothing rides.
    longest_ride: u64,
    /// How many lines are ridden.
    lines: usize,
    /// The greatest determinant of two rides' steps in any coordinate plane, and at least 1. It bounds the
    /// denominator of the point where two such lines cross.
    determinant: u64,
}

impl MoveLengths {
    fn of(army: &[Kind]) -> Self {
        let length = |step: &Offset| step.0.iter().map(|at| at.unsigned_abs()).max().unwrap_or(0);
        let paths = army.iter().flat_map(|kind| kind.reach.as_paths());
        let (rides, leaps): (Vec<_>, Vec<_>) = paths.partition(|path| path.range == Path::<Offset>::ENDLESS);
        let mut lines: Vec<Offset> = rides.iter().map(|path| path.step.max(-path.step)).collect();
        lines.compact_sort_by(Ord::cmp);
        lines.dedup();
        let longest_ride = lines.iter().map(length).max().unwrap_or(0);
        let planes = (0..AXES).flat_map(|j| (0..j).map(move |i| (i, j)));
        let mut projections: Vec<[i128; 2]> = planes
            .flat_map(|(i, j)| lines.iter().map(move |step| [step.0[i].into(), step.0[j].into()]))
            .collect();
        projections.compact_sort_by(Ord::cmp);
        projections.dedup();
        let determinants = projections
            .iter()
            .flat_map(|[a, b]| projections.iter().map(move |[c, d]| clamped(a * d - b * c)));
        Self {
            longest: leaps
                .iter()
                .map(|path| length(&path.step).saturating_mul(path.range.into()))
                .fold(longest_ride, u64::max),
            longest_ride,
            lines: lines.len(),
            determinant: determinants.fold(1, u64::max),
        }
    }
}

fn product(factors: impl IntoIterator<Item = u64>) -> u64 {
    factors.into_iter().fold(1, u64::saturating_mul)
}

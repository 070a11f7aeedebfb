//! Counts the problem spaces of every type, without drawing them.
//!
//! The parallels of one line through q riders cut the plane into q + 1 strips, and a space is the intersection
//! of one strip for each line. By Helly's theorem it is empty exactly when three of its half planes have no
//! common point. Each such triple is a linear condition on the riders' positions, and holds in all the type's
//! drawings, in none, or in some. A problem space has a condition of the last sort, and a drawing that meets all
//! its conditions at once. The order of the riders across the lines settles most conditions, and linear programs
//! settle the rest. `chambers.rs` finds the same spaces by another method, with a drawing for each.

use std::cmp::Reverse;

use num_bigint::{BigInt, BigUint};

use super::chambers::{Chambers, difference_form, offset_form};
use super::{Lines, Recording};
use crate::algebra::{Form, Ordered, Tableau};
use crate::error::Result;
use crate::run::Budget;

/// The problem spaces of all the types of so many riders.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProblemTally {
    /// The number of problem spaces, summed over the types.
    pub total: u64,
    /// The number of types that have a problem space.
    pub types: u64,
    /// The most problem spaces of one type.
    pub most: u64,
    /// The first canonical recording of a type with that many, unless no type has any.
    pub example: Option<Recording>,
    /// The most extra spaces of one type.
    pub most_extra: u64,
    /// The number of extra spaces, summed over the types.
    pub(crate) extra: u64,
}

impl ProblemTally {
    /// The tally of one type.
    pub(crate) fn of(recording: Recording, problem_spaces: u64, extra: u64) -> Self {
        let (total, most, types) = (problem_spaces, problem_spaces, problem_spaces.min(1));
        Self { total, types, most, example: (most > 0).then_some(recording), most_extra: extra, extra }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.total += other.total;
        self.types += other.types;
        self.extra += other.extra;
        self.most_extra = self.most_extra.max(other.most_extra);
        if (other.most, Reverse(&other.example)) > (self.most, Reverse(&self.example)) {
            (self.most, self.example) = (other.most, other.example);
        }
    }
}

/// Whether [`tally`] can run in `i64`. A condition eliminates a further rider from three inequalities, so a
/// program with one condition has the minors of one more rider. A variable's value is a sum of at most 2q + 2
/// minors, and a condition adds up six such values, each times at most twice the cube of a coordinate.
pub(crate) fn tally_fits_words(lines: &Lines, riders: usize) -> bool {
    let factor = BigUint::from(lines.longest()).pow(3) * (32 * (riders + 1));
    lines.squared_minors(riders + 1) * factor.pow(2) < BigUint::from(i64::MAX as u64).pow(2)
}

/// Goes through all the types, of which there are `types`. Each has `spaces` spaces in general position.
pub(crate) fn tally(
    lines: &Lines,
    riders: usize,
    [types, spaces]: [u64; 2],
    budget: &Budget,
) -> Result<ProblemTally> {
    let count = if tally_fits_words(lines, riders) { tally_part::<i64> } else { tally_part::<BigInt> };
    let parts = budget.threads();
    budget.restart_progress();
    let tallies = budget.team(parts, parts, |budget, queue| {
        queue
            .map(|part| count(lines, riders, [types, spaces], [part, parts], budget))
            .collect::<Result<Vec<_>>>()
    })?;
    let mut sum = ProblemTally::default();
    tallies.into_iter().flatten().for_each(|tally| sum.add(tally));
    Ok(sum)
}

/// The types are dealt to the parts in turn. Each part lists them all, which costs little beside their spaces.
fn tally_part<T: Ordered>(
    lines: &Lines,
    riders: usize,
    [types, spaces]: [u64; 2],
    [part, parts]: [usize; 2],
    budget: &Budget,
) -> Result<ProblemTally> {
    let mut chambers = Chambers::<T>::ordered(lines, riders, budget)?.with_variables(2 * riders + 2);
    let (mut sum, mut turn) = (ProblemTally::default(), 0);
    while let Some(tableau) = chambers.next()? {
        turn = (turn + 1) % parts;
        if turn == part {
            let mut search = Search::new(lines, riders, &chambers, tableau);
            search.extend(0);
            sum.add(ProblemTally::of(chambers.recording(), search.problem_spaces, search.spaces - spaces));
            budget.advance(1.0 / types as f64);
        }
    }
    Ok(sum)
}

/// In which drawings of a type a condition holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Never,
    Sometimes,
    Always,
}

/// A depth-first search over the strips of one type, a line at a time.
struct Search<'a, T> {
    lines: &'a Lines,
    riders: usize,
    /// A drawing of the type, with two free variables for a further rider, and the inequalities of the type.
    drawing: Tableau<T>,
    forms: Vec<Form<T>>,
    /// For each line and each strip, the set of the riders that lie anticlockwise of the strip.
    before: Vec<Vec<u32>>,
    /// The strip that is chosen for each line so far.
    strips: Vec<usize>,
    /// What linear programs have shown, by three lines and their three riders, for the condition of `[true,
    /// false, true]` in [`Self::condition`].
    known: Vec<Option<Holds>>,
    /// The spaces that some drawing has, and those of them that another drawing lacks.
    spaces: u64,
    problem_spaces: u64,
}

impl<'a, T: Ordered> Search<'a, T> {
    fn new(lines: &'a Lines, riders: usize, chambers: &Chambers<T>, drawing: Tableau<T>) -> Self {
        let sets = |line: usize| {
            let mut sets = vec![0; riders + 1];
            for rider in 0..riders {
                let rank = (0..riders).filter(|&other| other != rider && chambers.side(rider, other, line));
                sets[rank.count() + 1..].iter_mut().for_each(|set| *set |= 1 << rider);
            }
            sets
        };
        let (before, forms) = ((0..lines.len()).map(sets).collect(), chambers.forms().to_vec());
        let known = vec![None; triple_index([0, 0, lines.len()]) * riders.pow(3)];
        Self {
            lines,
            riders,
            drawing,
            forms,
            before,
            strips: Vec::new(),
            known,
            spaces: 0,
            problem_spaces: 0,
        }
    }

    /// Counts the spaces within the strips so far, of whose conditions `open` hold only sometimes.
    fn extend(&mut self, open: usize) {
        let last = self.strips.len();
        if last == self.lines.len() {
            if open <= 1 || self.has_drawing() {
                self.spaces += 1;
                self.problem_spaces += u64::from(open > 0);
            }
            return;
        }
        for strip in 0..=self.riders {
            self.strips.push(strip);
            if let Some(more) = self.open_conditions(last) {
                self.extend(open + more);
            }
            self.strips.pop();
        }
    }

    /// How many of the conditions with this last line hold only sometimes, or `None` if one never holds.
    fn open_conditions(&mut self, last: usize) -> Option<usize> {
        let mut open = 0;
        for middle in 1..last {
            for first in 0..middle {
                for side in [true, false] {
                    match self.condition([first, middle, last], [side, !side, side]) {
                        Holds::Never => return None,
                        Holds::Sometimes => open += 1,
                        Holds::Always => {}
                    }
                }
            }
        }
        Some(open)
    }

    /// The strip across the clockwise or the anticlockwise edge of a line's chosen strip, and the rider on that
    /// edge. The two outer strips lack one edge.
    fn edge(&self, line: usize, is_clockwise: bool) -> Option<(u32, usize)> {
        let (before, strip) = (&self.before[line], self.strips[line]);
        let next = *before.get(if is_clockwise { strip + 1 } else { strip.checked_sub(1)? })?;
        Some((next, (next ^ before[strip]).trailing_zeros() as usize))
    }

    /// Whether the half planes within these edges of three strips have a common point. The middle edge is on the
    /// other side than the outer two, since any other three half planes always meet.
    fn condition(&mut self, lines: [usize; 3], edges: [bool; 3]) -> Holds {
        // The riders that lie in none of the open half planes, and those that lie in all the closed ones.
        let (mut outside, mut inside, mut riders) = ((1 << self.riders) - 1, (1 << self.riders) - 1, [0; 3]);
        for ((line, is_clockwise), rider) in lines.into_iter().zip(edges).zip(&mut riders) {
            let Some((next, on_edge)) = self.edge(line, is_clockwise) else { return Holds::Always };
            let flip = if is_clockwise { 0 } else { u32::MAX };
            outside &= !self.before[line][self.strips[line]] ^ flip;
            inside &= next ^ flip;
            *rider = on_edge;
        }
        if outside != 0 {
            return Holds::Never;
        }
        if inside != 0 {
            return Holds::Always;
        }
        let index = riders.iter().fold(triple_index(lines), |index, rider| index * self.riders + rider);
        let holds = self.known[index].unwrap_or_else(|| self.solve(lines, riders));
        self.known[index] = Some(holds);
        match (holds, edges[0]) {
            (Holds::Always, false) => Holds::Never,
            (Holds::Never, false) => Holds::Always,
            _ => holds,
        }
    }

    /// Where the weighted offsets of three riders add up to a positive number. Those of one point add up to zero.
    fn solve(&mut self, lines: [usize; 3], riders: [usize; 3]) -> Holds {
        let steps = lines.map(|line| self.lines.0[line]);
        let mut may_have_sign = |sign: i64| {
            let term = |own: usize| {
                let [from, to] = [steps[(own + 1) % 3], steps[(own + 2) % 3]];
                let weight = T::from(from.y) * T::from(to.x) - T::from(from.x) * T::from(to.y);
                offset_form(steps[own], riders[own], &(weight * T::from(sign)))
            };
            self.is_feasible(vec![[0, 1, 2].map(term).concat()])
        };
        if !may_have_sign(1) {
            Holds::Never
        } else if may_have_sign(-1) {
            Holds::Sometimes
        } else {
            Holds::Always
        }
    }

    /// Whether some drawing has room for a further rider within all the chosen strips.
    fn has_drawing(&mut self) -> bool {
        let (further, mut forms) = (self.riders, Vec::new());
        for (line, &step) in self.lines.0.iter().enumerate() {
            forms.extend(self.edge(line, true).map(|(_, rider)| difference_form(step, rider, further)));
            forms.extend(self.edge(line, false).map(|(_, rider)| difference_form(step, further, rider)));
        }
        self.is_feasible(forms)
    }

    /// Whether these forms are all positive in some drawing.
    fn is_feasible(&mut self, more: Vec<Form<T>>) -> bool {
        let own = self.forms.len();
        self.forms.extend(more);
        let is_feasible = self.drawing.clone().satisfy(&self.forms);
        self.forms.truncate(own);
        is_feasible
    }
}

/// The place of three ascending numbers among all such, in colexicographic order.
fn triple_index([first, middle, last]: [usize; 3]) -> usize {
    first + middle * middle.saturating_sub(1) / 2 + last * last.saturating_sub(1) * last.saturating_sub(2) / 6
}

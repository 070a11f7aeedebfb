//! Bounds the armies of a partial colouring from above, for many colourings at once.
//!
//! Give each square that white may still get one weight, and each that black may get another. Share each
//! square's weight in any way among its uncoloured lines. A side gets a square only with all of those lines, so the two
//! armies weigh at most the sum, over the lines, of the heavier side's shares. If that is less than the wanted armies
//! weigh, they do not exist.
//!
//! The best sharing is a maximum flow, and its bound is a minimum cut. It is approached by diffusion: each square in
//! turn moves its shares so as to level the *balances* of its lines, which are white's shares less black's. Every
//! sharing gives a true bound, in whole numbers, so the sweeps may stop at any time. Each colouring has one lane of a vector.

use super::{Armies, BLACK, Colouring, Place, WHITE};

pub(super) const LANES: usize = 32;

type Vector = [i16; LANES];

/// A line's shares add up to at most this, so that three times the difference of two balances fits a lane.
const MOST_LOAD: usize = 5400;

/// The sweeps stop after so many, or once no colouring would be pruned by the second number of further sweeps as good as the
/// last. Both are hand-set.
const MOST_SWEEPS: usize = 24;
const SWEEPS_OF_HOPE: i32 = 3;

/// The steps of one operation on a vector. A rough, hand-set value.
const STEPS_PER_VECTOR: usize = 7;

#[inline(always)]
fn lanes(value: impl Fn(usize) -> i16) -> Vector {
    let mut vector = [0; LANES];
    (0..LANES).for_each(|lane| vector[lane] = value(lane));
    vector
}

/// A square that one of the sides may use.
struct Square {
    /// For each side, all ones if it may.
    is_open: [i16; 2],
    /// The turns of its coloured lines, with repeats to fill the array. Its column is always among them.
    coloured: [u16; 4],
    /// Where its shares lie in [`Level::lines`], and how many it has.
    shares: std::ops::Range<usize>,
}

/// The tables for one number of coloured lines.
pub(super) struct Level {
    turn: usize,
    squares: Vec<Square>,
    /// For each share, its line's turn less `turn`.
    lines: Vec<u16>,
    /// The pairs of shares that a sweep levels, each with its line.
    pairs: Vec<[u16; 4]>,
    uncoloured: usize,
    /// The greater of the two weights.
    heaviest: usize,
}

impl Level {
    pub fn new(problem: &Armies, order: &[usize], turn: usize) -> Self {
        let mut turn_of = vec![0; order.len()];
        (0..).zip(order).for_each(|(turn, &line)| turn_of[line] = turn);
        let (mut squares, mut lines, mut pairs) = (Vec::new(), Vec::<u16>::new(), Vec::new());
        for (point, through) in problem.incidence.lines_through.iter().enumerate() {
            let turns = through.iter().map(|&line| turn_of[usize::from(line)]);
            let (coloured, uncoloured): (Vec<u16>, Vec<u16>) =
                turns.partition(|&own| usize::from(own) < turn);
            let shares = lines.len()..lines.len() + uncoloured.len();
            lines.extend(uncoloured.iter().map(|own| own - turn as u16));
            for first in shares.clone() {
                pairs.extend(
                    (first + 1..shares.end)
                        .map(|second| [first as u16, lines[first], second as u16, lines[second]]),
                );
            }
            squares.push(Square {
                is_open: [WHITE, BLACK].map(|side| -i16::from(problem.places[side][point] != Place::Closed)),
                coloured: std::array::from_fn(|index| coloured[index % coloured.len()]),
                shares,
            });
        }
        // Pairs that follow each other should not share a line, or each would wait for the one before.
        let stride = (7..).find(|&stride| pairs.len() % stride != 0 || pairs.is_empty()).unwrap_or(1);
        let pairs = (0..stride).flat_map(|start| pairs.iter().skip(start).step_by(stride)).copied().collect();
        let longest = problem.incidence.points_on_lines().iter().map(Vec::len).max().unwrap_or(1);
        Self {
            turn,
            squares,
            lines,
            pairs,
            uncoloured: order.len() - turn,
            heaviest: (MOST_LOAD / longest).max(1),
        }
    }
}

/// Scratch space, which one thread reuses for every batch.
#[derive(Default)]
pub(super) struct Flow {
    /// For each coloured line, all ones where it is white.
    is_white: Vec<Vector>,
    /// For each square, 1 where white may get it, -1 where black may, and otherwise 0.
    owners: Vec<Vector>,
    /// White's shares are positive, and black's are negative.
    shares: Vec<Vector>,
    balances: Vec<Vector>,
}

impl Flow {
    /// For each colouring, the colours that its next line is worth giving. It has none if the armies cannot exist.
    /// Also returns the steps taken.
    #[inline(always)]
    pub fn bound(
        &mut self,
        level: &Level,
        batch: &[Colouring],
        sizes: [usize; 2],
    ) -> ([[bool; 2]; LANES], usize) {
        let (squares, on_next_line) = self.find_owners(level, batch);
        // The weights make all of white's squares as heavy as all of black's, so that the balances can cancel.
        let weights = [BLACK, WHITE].map(|other| {
            lanes(|lane| {
                let most = squares[WHITE][lane].max(squares[BLACK][lane]).max(1);
                (level.heaviest as i32 * i32::from(squares[other][lane]) / i32::from(most)) as i16
            })
        });
        let fixed = self.share_equally(level, &weights);
        // Twice the bound is the weight of all the squares, and of the fixed ones again, and the sizes of the balances.
        let mut allowance = [0; LANES];
        for lane in 0..batch.len() {
            let weigh = |side: usize| {
                i32::from(weights[side][lane]) * (2 * sizes[side] as i32 - i32::from(squares[side][lane]))
            };
            let has_enough = [WHITE, BLACK].iter().all(|&side| squares[side][lane] as usize >= sizes[side]);
            allowance[lane] = if has_enough { weigh(WHITE) + weigh(BLACK) - fixed[lane] } else { i32::MAX };
        }
        let (mut alive, mut sweeps) = (u32::MAX >> (LANES - batch.len()), 0);
        let mut previous = [i32::MAX / 8; LANES];
        loop {
            let mut sum = [0; LANES];
            for balance in &self.balances {
                (0..LANES).for_each(|lane| sum[lane] += i32::from(balance[lane].abs()));
            }
            let mut hopeful = 0;
            for lane in 0..LANES {
                alive &= !(u32::from(sum[lane] < allowance[lane]) << lane);
                hopeful |=
                    u32::from(sum[lane] - SWEEPS_OF_HOPE * (previous[lane] - sum[lane]) < allowance[lane])
                        << lane;
            }
            previous = sum;
            if alive & hopeful == 0 || sweeps == MOST_SWEEPS || level.pairs.is_empty() {
                break;
            }
            self.sweep(level);
            sweeps += 1;
        }
        // A line on which one side has no square goes to the other side.
        let choices = |lane: usize| {
            let [white, black] = on_next_line.each_ref().map(|has| has[lane] != 0);
            [white, black || !white].map(|is_worth| is_worth && alive >> lane & 1 == 1)
        };
        (
            std::array::from_fn(choices),
            STEPS_PER_VECTOR * (2 * level.squares.len() + sweeps * level.pairs.len() + 100),
        )
    }

    /// Returns each side's number of squares, and all ones where it has a square on the next line.
    #[inline(always)]
    fn find_owners(&mut self, level: &Level, batch: &[Colouring]) -> ([Vector; 2], [Vector; 2]) {
        self.is_white.clear();
        for first in (0..level.turn).step_by(16) {
            let chunk = lanes(|lane| batch.get(lane).map_or(0, |colouring| colouring.0[first / 16] as i16));
            for bit in 0..(level.turn - first).min(16) {
                self.is_white.push(lanes(|lane| -(chunk[lane] >> bit & 1)));
            }
        }
        self.owners.resize(level.squares.len(), [0; LANES]);
        let [mut squares, mut on_next_line] = [[[0; LANES]; 2]; 2];
        for (square, owner) in level.squares.iter().zip(&mut self.owners) {
            let line = |index: usize| &self.is_white[usize::from(square.coloured[index])];
            let [a, b, c, d] = [line(0), line(1), line(2), line(3)];
            let white = lanes(|lane| a[lane] & b[lane] & c[lane] & d[lane] & square.is_open[WHITE]);
            let black = lanes(|lane| !(a[lane] | b[lane] | c[lane] | d[lane]) & square.is_open[BLACK]);
            *owner = lanes(|lane| black[lane] - white[lane]);
            squares = [
                lanes(|lane| squares[WHITE][lane] - white[lane]),
                lanes(|lane| squares[BLACK][lane] - black[lane]),
            ];
            if level.lines[square.shares.clone()].contains(&0) {
                on_next_line = [
                    lanes(|lane| on_next_line[WHITE][lane] | white[lane]),
                    lanes(|lane| on_next_line[BLACK][lane] | black[lane]),
                ];
            }
        }
        (squares, on_next_line)
    }

    /// Makes the first sharing. Returns the weight of the squares that have no uncoloured line.
    #[inline(always)]
    fn share_equally(&mut self, level: &Level, weights: &[Vector; 2]) -> [i32; LANES] {
        self.shares.resize(level.lines.len(), [0; LANES]);
        self.balances.clear();
        self.balances.resize(level.uncoloured, [0; LANES]);
        let mut fixed = [0; LANES];
        for (square, owner) in level.squares.iter().zip(&self.owners) {
            let mut left = lanes(|lane| {
                owner[lane] * if owner[lane] > 0 { weights[WHITE][lane] } else { weights[BLACK][lane] }
            });
            if square.shares.is_empty() {
                (0..LANES).for_each(|lane| fixed[lane] += i32::from(left[lane].abs()));
            }
            for index in square.shares.clone() {
                let share = if index + 1 == square.shares.end { left } else { lanes(|lane| left[lane] >> 1) };
                let balance = &mut self.balances[usize::from(level.lines[index])];
                *balance = lanes(|lane| balance[lane] + share[lane]);
                left = lanes(|lane| left[lane] - share[lane]);
                self.shares[index] = share;
            }
        }
        fixed
    }

    /// Levels each pair of shares once. It overshoots by half, which converges sooner, and no share changes its sign.
    #[inline(always)]
    fn sweep(&mut self, level: &Level) {
        let (shares, balances) = (&mut self.shares[..], &mut self.balances[..]);
        for pair in &level.pairs {
            let [first, first_line, second, second_line] = [0, 1, 2, 3].map(|index| usize::from(pair[index]));
            let (a, b, from, to) =
                (shares[first], shares[second], balances[first_line], balances[second_line]);
            let moved = lanes(|lane| {
                let wanted = (3 * (from[lane] - to[lane])) >> 2;
                wanted.max(a[lane].min(-b[lane])).min(a[lane].max(-b[lane]))
            });
            shares[first] = lanes(|lane| a[lane] - moved[lane]);
            shares[second] = lanes(|lane| b[lane] + moved[lane]);
            balances[first_line] = lanes(|lane| from[lane] - moved[lane]);
            balances[second_line] = lanes(|lane| to[lane] + moved[lane]);
        }
    }
}

//! Simulated annealing on colourings of the lines, for any number of armies. It finds large armies, and proves nothing.
//!
//! A move gives one line another colour. Each side's *utility* is a concave function of its squares, so the side that is
//! furthest from its size counts most. Each run heats the last colouring and cools it again.

use std::ops::Range;
use std::sync::Arc;

use rand::{Rng, SeedableRng};

use super::{Armies, Place};
use crate::algebra::Random;
use crate::error::Result;
use crate::model::Slot;
use crate::run::{Budget, Poller};

// These were tuned on queens on boards of 14×14 to 25×25.

/// Each run draws how sharply the utilities bend, and its first temperature as a multiple of the root of the largest size.
const CONCAVITY: Range<f32> = 3.0..12.0;
const HEAT: Range<f32> = 0.7..1.2;
const COLDEST: f32 = 0.1;
/// A run cools in so many stages, each of which offers every line a move. Some runs are doubled, up to so many times.
const STAGES: usize = 100;
const MOST_DOUBLINGS: u32 = 5;
/// A move that loses more than so many times the temperature is refused without a draw.
const HOPELESS_LOSS: f32 = 8.0;

/// The steps of a move that is proposed, and for each square and side of one that is made. Rough, hand-set values.
const STEPS_PER_PROPOSAL: usize = 12;
const STEPS_PER_SQUARE: usize = 5;

pub(crate) struct Annealing {
    problem: Arc<Armies>,
    points_on: Vec<Vec<usize>>,
    colours: Vec<usize>,
    /// For each point and side, how many of the point's lines have another colour, and the sum of their numbers. A
    /// point that is closed to the side has more than it has lines.
    against: Vec<(usize, usize)>,
    /// For each line and side, the squares that the side has if it has the line, and not otherwise.
    stakes: Vec<usize>,
    /// Each side's number of squares.
    squares: Vec<usize>,
    runs: usize,
    random: Random,
}

impl Annealing {
    /// All the lines begin with the first colour.
    pub fn new(problem: &Arc<Armies>) -> Self {
        let (incidence, sides) = (&problem.incidence, problem.places.len());
        let mut annealing = Self {
            problem: Arc::clone(problem),
            points_on: incidence.points_on_lines(),
            colours: vec![0; incidence.lines()],
            against: Vec::new(),
            stakes: vec![0; incidence.lines() * sides],
            squares: vec![0; sides],
            runs: 0,
            random: Random::seed_from_u64(0),
        };
        for (point, lines) in incidence.lines_through.iter().enumerate() {
            for (side, places) in problem.places.iter().enumerate() {
                let closed = if places[point] == Place::Closed { 2 } else { 0 };
                let others = lines.iter().filter(|_| side > 0);
                annealing
                    .against
                    .push((closed + others.clone().count(), others.map(|&line| usize::from(line)).sum()));
                annealing.tally(point, side, 1);
            }
        }
        annealing
    }

    /// Adds what a point gives a side to the stakes and the squares, or with -1 takes it away.
    #[inline]
    fn tally(&mut self, point: usize, side: usize, sign: isize) {
        let sides = self.squares.len();
        let add = |number: &mut usize| *number = number.wrapping_add_signed(sign);
        match self.against[point * sides + side] {
            (0, _) => {
                add(&mut self.squares[side]);
                let lines = &self.problem.incidence.lines_through[point];
                lines.iter().for_each(|&line| add(&mut self.stakes[usize::from(line) * sides + side]));
            }
            (1, line) => add(&mut self.stakes[line * sides + side]),
            _ => {}
        }
    }

    fn recolour(&mut self, line: usize, colour: usize) {
        let (old, sides) = (std::mem::replace(&mut self.colours[line], colour), self.squares.len());
        for index in 0..self.points_on[line].len() {
            let point = self.points_on[line][index];
            for (side, sign) in [(old, 1), (colour, -1)] {
                self.tally(point, side, -1);
                let (number, sum) = &mut self.against[point * sides + side];
                (*number, *sum) =
                    (number.wrapping_add_signed(sign), sum.wrapping_add_signed(sign * line as isize));
                self.tally(point, side, 1);
            }
        }
    }

    /// Looks for armies of at least these sizes, for about so many steps. Returns each side's number of squares.
    pub fn search(&mut self, sizes: &[usize], steps: u64, budget: &Budget) -> Result<Option<Vec<usize>>> {
        let (mut poller, mut spent, (sides, lines)) =
            (Poller::new(budget), 0, (sizes.len(), self.colours.len()));
        let largest = sizes.iter().copied().max().unwrap_or(0).max(1) as f32;
        let is_enough = |squares: &[usize]| squares.iter().zip(sizes).all(|(squares, size)| squares >= size);
        while spent < steps && !is_enough(&self.squares) {
            self.runs += 1;
            let concavity = self.random.random_range(CONCAVITY);
            let utility = |size: usize| {
                let of = |squares: usize| {
                    -largest / concavity * (concavity * (1.0 - squares as f32 / size.max(1) as f32)).exp()
                };
                Vec::from_iter((0..=self.problem.incidence.lines_through.len()).map(of))
            };
            let utilities: Vec<Vec<f32>> = sizes.iter().copied().map(utility).collect();
            let stages = STAGES << (self.runs.trailing_zeros() / 2).min(MOST_DOUBLINGS);
            let hottest = self.random.random_range(HEAT) * largest.sqrt();
            for stage in 0..stages {
                let temperature = hottest * (1.0 - stage as f32 / stages as f32) + COLDEST;
                let mut work = STEPS_PER_PROPOSAL * lines;
                for line in 0..lines {
                    let old = self.colours[line];
                    let new = if sides == 2 {
                        1 - old
                    } else {
                        (old + self.random.random_range(1..sides as u32) as usize) % sides
                    };
                    let [lost, won] = [old, new].map(|side| self.stakes[line * sides + side]);
                    let change = |side: usize, squares: usize| {
                        utilities[side][squares] - utilities[side][self.squares[side]]
                    };
                    let gain = change(old, self.squares[old] - lost) + change(new, self.squares[new] + won);
                    if gain > -HOPELESS_LOSS * temperature
                        && self.random.random::<f32>() * (1.0 + (-gain / temperature).exp()) < 1.0
                    {
                        self.recolour(line, new);
                        work += 2 * STEPS_PER_SQUARE * self.points_on[line].len();
                        if is_enough(&self.squares) {
                            return Ok(Some(self.squares.clone()));
                        }
                    }
                }
                poller.record(work)?;
                spent += work as u64;
            }
        }
        Ok(is_enough(&self.squares).then(|| self.squares.clone()))
    }

    /// Armies of these sizes, on the squares of the colouring that the last search found.
    pub fn placement(&self, sizes: &[usize]) -> Vec<Slot> {
        self.problem.placement(|line| self.colours[line], sizes)
    }
}

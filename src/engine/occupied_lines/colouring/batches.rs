//! Branch and bound on colourings, a batch at a time.
//!
//! The colourings wait in one queue for each number of coloured lines. A full queue is bounded as a batch, and
//! what survives is given both colours of the next line.

use super::flow::{Flow, LANES, Level};
use super::{BLACK, Colouring, Search, WHITE};
use crate::engine::cases::{Halt, Meter};
use crate::engine::simd::{Isa, with_isa};

pub(super) struct Batches<'a, 'b> {
    search: &'a Search,
    queues: Vec<Vec<Colouring>>,
    flow: Flow,
    meter: &'a mut Meter<'b>,
}

impl<'a, 'b> Batches<'a, 'b> {
    pub fn new(search: &'a Search, meter: &'a mut Meter<'b>) -> Self {
        Self { search, queues: vec![Vec::new(); search.levels.len()], flow: Flow::default(), meter }
    }

    pub fn sizes(&self) -> [usize; 2] {
        self.search.sizes
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.meter.spend(steps)
    }

    /// Queues a colouring of so many lines, among which are all the columns.
    pub fn add(&mut self, turn: usize, colouring: Colouring) -> Result<(), Halt> {
        self.queues[turn].push(colouring);
        if self.queues[turn].len() == LANES { self.branch(turn) } else { Ok(()) }
    }

    /// Empties the queues.
    pub fn finish(&mut self) -> Result<(), Halt> {
        (0..self.queues.len())
            .try_for_each(|turn| if self.queues[turn].is_empty() { Ok(()) } else { self.branch(turn) })
    }

    fn branch(&mut self, turn: usize) -> Result<(), Halt> {
        let Search { problem, sizes, order, levels, simd, .. } = self.search;
        let level = levels[turn].get_or_init(|| Level::new(problem, order, turn));
        let mut batch = std::mem::take(&mut self.queues[turn]);
        let flow = &mut self.flow;
        let (choices, steps) =
            with_isa!(*simd, isa => isa.run(#[inline(always)] || flow.bound(level, &batch, *sizes)));
        self.meter.spend(steps)?;
        for (colouring, choices) in batch.drain(..).zip(choices) {
            if turn == order.len() && choices != [false; 2] {
                let is_white = |line| {
                    order.iter().position(|&own| own == line).is_some_and(|turn| colouring.is_white(turn))
                };
                return Err(Halt::Found(
                    problem.placement(|line| if is_white(line) { WHITE } else { BLACK }, sizes),
                ));
            }
            for colour in [WHITE, BLACK].into_iter().filter(|&colour| choices[colour]) {
                self.add(turn + 1, colouring.with(turn, colour))?;
            }
        }
        self.queues[turn] = batch;
        Ok(())
    }
}

//! Turns units into batches of tasks for one processor, and the counts of the tasks into a polynomial.

use std::ops::Range;
use std::time::Duration;

use num_bigint::BigUint;

use super::embedding::Embedding;
use super::{FIXED, LEVELS};
use crate::algebra::Polynomial;
use crate::engine::rows::{Rows, further_pieces};
use crate::error::Result;
use crate::model::ones;
use crate::run::clock::Instant;
use crate::run::{Budget, Poller};

// These sizes are rough hand-set values. Under test they are tiny, so that small problems take every path.

/// A batch has about so many seeds, which is some dozens for each thread of a large GPU.
const BATCH_SEEDS: u64 = 1 << if cfg!(test) { 9 } else { 23 };
/// A launch takes between so many seeds, as the speed of the last launch suggests.
const FEWEST_LAUNCH_SEEDS: u64 = BATCH_SEEDS / 32;
const MOST_LAUNCH_SEEDS: u64 = 4 * BATCH_SEEDS;
const MOST_TASKS: usize = 1 << 18;
/// A task is split on the host while each seed looks to have more nodes under it than this, so that no GPU
/// thread keeps the others waiting.
const MOST_NODES_PER_SEED: f64 = if cfg!(test) { 20.0 } else { 3e4 };
/// A launch cannot be stopped, so its seeds are chosen to take about this long.
const LAUNCH_TIME: Duration = Duration::from_millis(300);

/// Some rows that must all be filled. The layout is that of `Task` in `kernel.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Task {
    /// One past the number of its last seed in the batch.
    end: u64,
    first_level: u32,
    levels: u32,
}

/// A row with its candidates. The layout is that of `Level` in `kernel.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Level {
    candidates: u64,
    row: u64,
}

/// Each task has from two to [`LEVELS`] levels, each with a candidate, on ascending rows of the embedding.
#[derive(Default)]
pub(super) struct Batch {
    pub tasks: Vec<Task>,
    pub levels: Vec<Level>,
}

impl Batch {
    fn seeds(&self) -> u64 {
        self.tasks.last().map_or(0, |task| task.end)
    }
}

/// Something that runs the kernel of one embedding.
pub(super) trait Processor: Send {
    /// For each task, the number of placements that extend these seeds.
    /// A step of the kernel adds at most 64, so no
    /// launch that ends can overflow.
    fn fill(&mut self, batch: &Batch, seeds: Range<u64>) -> Result<Vec<u64>>;
}

/// The term that each placement of a task adds to the sum: its number of pieces, and the size of its start's
/// orbit.
type Term = (usize, u64);

pub(super) struct Batcher<'a> {
    job: &'a Rows<'a>,
    embedding: &'a Embedding,
    processor: &'a mut dyn Processor,
    batch: Batch,
    terms: Vec<Term>,
    sum: Polynomial,
    /// The number of seeds that have been launched since the sum was last taken.
    launched: u64,
    /// The number of seeds in the next launch.
    stride: u64,
    budget: &'a Budget,
    poller: Poller<'a>,
}

impl<'a> Batcher<'a> {
    pub fn new(
        job: &'a Rows,
        embedding: &'a Embedding,
        processor: &'a mut dyn Processor,
        budget: &'a Budget,
    ) -> Self {
        let (batch, terms, sum, poller) =
            (Batch::default(), Vec::new(), Polynomial::ZERO, Poller::new(budget));
        Self {
            job,
            embedding,
            processor,
            batch,
            terms,
            sum,
            launched: 0,
            stride: FEWEST_LAUNCH_SEEDS,
            budget,
            poller,
        }
    }

    pub fn add(&mut self, unit: usize) -> Result<()> {
        let (job, start) = (self.job, &self.job.starts.list[unit]);
        let free = start.free(job.model, &job.adjacency);
        let level = |(row, slots): (u64, &Vec<_>)| Level {
            row,
            candidates: slots.iter().map(|&(slot, column)| u64::from(free.contains(slot)) << column).sum(),
        };
        let live: Vec<Level> =
            (0..).zip(&self.embedding.grid).map(level).filter(|level| level.candidates != 0).collect();
        further_pieces(job.model, start.placed.len(), live.len()).try_for_each(|more| {
            self.choose(&mut Vec::new(), &live, more, (start.placed.len() + more, start.ways))
        })
    }

    pub fn is_full(&self) -> bool {
        self.launched + self.batch.seeds() >= BATCH_SEEDS
    }

    /// The sum of the units that were added since it was last taken.
    pub fn take(&mut self) -> Result<Polynomial> {
        self.launch()?;
        self.launched = 0;
        Ok(std::mem::take(&mut self.sum))
    }

    /// Adds a task for the `chosen` levels with each choice of `more` of the `others`.
    fn choose(&mut self, chosen: &mut Vec<Level>, others: &[Level], more: usize, term: Term) -> Result<()> {
        if more == 0 {
            return self.push(chosen, term);
        }
        for index in 0..=others.len() - more {
            chosen.push(others[index]);
            self.choose(chosen, &others[index + 1..], more - 1, term)?;
            chosen.pop();
        }
        Ok(())
    }

    /// The later levels, once a piece is placed in this column of the first.
    fn after(&self, levels: &[Level], column: usize) -> Vec<Level> {
        let compatible = self.embedding.compatible_with(levels[0].row, column);
        let narrowed =
            |level: &Level| Level { candidates: level.candidates & compatible[level.row as usize], ..*level };
        levels[1..].iter().map(narrowed).collect()
    }

    /// Knuth's estimate of the nodes of a search, from a few paths down.
    fn nodes(&self, levels: &[Level]) -> f64 {
        const PATHS: usize = 4;
        let mut nodes = 0.0;
        for path in 0..PATHS {
            let (mut levels, mut breadth) = (levels.to_vec(), 1.0);
            while let [Level { candidates: candidates @ 1.., .. }, _, ..] = levels[..] {
                let width = candidates.count_ones() as usize;
                breadth *= width as f64;
                nodes += breadth;
                let column =
                    ones(candidates).nth((path + 1) * (levels.len() + 2 * path) % width).unwrap_or(0);
                levels = self.after(&levels, column);
            }
        }
        nodes / PATHS as f64
    }

    /// Adds a task for these levels. A trivial task is counted at once, and a large one is split on its first
    /// level.
    fn push(&mut self, levels: &[Level], term: Term) -> Result<()> {
        self.poller.record(20 * levels.len())?;
        let widths = levels.iter().map(|level| u64::from(level.candidates.count_ones()));
        if levels.len() < 2 || levels.iter().any(|level| level.candidates == 0) {
            self.count(widths.min().unwrap_or(1).into(), term);
            return Ok(());
        }
        let seeds: u64 = widths.take(FIXED.min(levels.len() - 2)).product();
        if levels.len() > LEVELS || self.nodes(levels) > MOST_NODES_PER_SEED * seeds as f64 {
            return ones(levels[0].candidates)
                .try_for_each(|column| self.push(&self.after(levels, column), term));
        }
        let (end, first_level) = (self.batch.seeds() + seeds, self.batch.levels.len() as u32);
        self.batch.tasks.push(Task { end, first_level, levels: levels.len() as u32 });
        self.batch.levels.extend(levels);
        self.terms.push(term);
        if end >= MOST_LAUNCH_SEEDS || self.terms.len() >= MOST_TASKS { self.launch() } else { Ok(()) }
    }

    fn count(&mut self, placements: u128, (pieces, ways): Term) {
        let model = self.job.model;
        if placements > 0 {
            let powers = model.power_of(model.kind(0), pieces as u32 * model.power(0));
            self.sum.add_term(powers, BigUint::from(placements) * ways);
        }
    }

    fn launch(&mut self) -> Result<()> {
        let (batch, mut counts, mut next) =
            (std::mem::take(&mut self.batch), vec![0u128; self.terms.len()], 0);
        while next < batch.seeds() {
            self.budget.check()?;
            let (seeds, start) = (next..batch.seeds().min(next + self.stride), Instant::now());
            let filled = self.processor.fill(&batch, seeds.clone())?;
            counts.iter_mut().zip(filled).for_each(|(count, more)| *count += u128::from(more));
            let pace = (seeds.end - seeds.start) as f64 / start.elapsed().as_secs_f64();
            self.stride =
                ((pace * LAUNCH_TIME.as_secs_f64()) as u64).clamp(FEWEST_LAUNCH_SEEDS, MOST_LAUNCH_SEEDS);
            next = seeds.end;
        }
        self.launched += next;
        counts
            .into_iter()
            .zip(std::mem::take(&mut self.terms))
            .for_each(|(count, term)| self.count(count, term));
        Ok(())
    }
}

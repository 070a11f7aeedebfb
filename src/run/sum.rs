//! A sum over numbered units of work. Threads, progress, checkpoints, shards and estimates are all
//! implemented here, so an engine gets them by splitting its work into units.

use std::cell::RefCell;
use std::sync::PoisonError;
use std::time::Duration;

use super::Budget;
use super::checkpoint::{Split, Task, fingerprint};
use super::clock::Instant;
use crate::algebra::Polynomial;
use crate::error::Result;

/// A thread adds its finished units to the checkpoint no more often than this.
const HANDOVER_PERIOD: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 20 });

/// An engine's work on one thread. It sums the units that it takes from the iterator, and returns the part
/// of that sum which it has not handed to [`Share::add_finished`]. A unit counts as progress when the
/// next is asked for.
pub(crate) type Summand<'a> =
    dyn Fn(&mut dyn Iterator<Item = usize>, &Budget, &mut Share) -> Result<Polynomial> + Sync + 'a;

/// The size of a sum.
#[derive(Clone, Copy)]
pub(crate) struct Work {
    pub units: usize,
    pub threads: usize,
    /// Its share of the progress bar.
    pub weight: f64,
}

impl Budget {
    /// Sums all the units. In a shard or an estimate the sum is partial. `identify` gives the key under which
    /// a checkpoint files the sum, and its split into units.
    pub(crate) fn sum(
        &self,
        work: Work,
        identify: impl FnOnce() -> (String, Split),
        summand: &Summand,
    ) -> Result<Polynomial> {
        if let Some(estimate) = &self.estimate {
            return estimate.sample(work, self, summand).map(|()| Polynomial::ZERO);
        }
        let task = self.checkpoint().map(|checkpoint| {
            let (key, split) = identify();
            checkpoint.task(key, split)
        });
        let task = task.transpose()?;
        let _exclusive = task.as_ref().map(|task| task.lock.lock().unwrap_or_else(PoisonError::into_inner));
        let left = task.as_ref().map(Task::left);
        let (all, number) = task
            .as_ref()
            .zip(left.as_ref())
            .map_or((work.units, work.units), |(task, left)| (task.len(), left.len()));
        let size = work.weight / all.max(1) as f64;
        self.advance(size * (all - number) as f64);
        let sums = self.team(work.threads, number, |budget, mut queue| {
            let (taken, mut done) = (RefCell::new(Vec::new()), 0.0);
            let mut units = std::iter::from_fn(|| {
                budget.advance(std::mem::replace(&mut done, size));
                let place = queue.next()?;
                let Some(left) = &left else { return Some(place) };
                taken.borrow_mut().push(left[place]);
                Some(left[place])
            });
            let observer =
                task.as_ref().map_or(Observer::None, |task| Observer::Task(task, &taken, Instant::now()));
            let sum = summand(&mut units, budget, &mut Share { observer, ..Share::new(budget, size) })?;
            let Some(task) = &task else { return Ok(sum) };
            task.add_finished(&taken.take(), sum);
            Ok(Polynomial::ZERO)
        })?;
        let mut sum = task.as_ref().map(Task::sum).unwrap_or_default();
        sums.into_iter().for_each(|part| sum.add(part));
        Ok(sum)
    }
}

/// What is told of finished units.
pub(super) enum Observer<'a> {
    None,
    /// A checkpoint's task, with the units that are taken but not yet added to it, and the time of the last addition.
    Task(&'a Task, &'a RefCell<Vec<usize>>, Instant),
    /// An estimate. It is told the share of a unit that is done, or `None` when all the units taken are done.
    Sampler(&'a dyn Fn(Option<f64>)),
    /// A list that gets the sum of each unit on its own.
    Each(&'a mut Vec<Polynomial>),
}

/// One thread's handle on a sum, through which it reports progress and saves work.
pub(crate) struct Share<'a> {
    pub(super) budget: &'a Budget,
    /// One unit's share of the progress bar.
    pub(super) size: f64,
    /// The share of the current unit that has been reported.
    pub(super) filled: f64,
    pub(super) observer: Observer<'a>,
    /// The fingerprint of the layout of the tables that are saved.
    pub(super) layout: String,
}

impl<'a> Share<'a> {
    pub fn new(budget: &'a Budget, size: f64) -> Self {
        Self { budget, size, filled: 0.0, observer: Observer::None, layout: String::new() }
    }

    /// A handle that adds to `sums` what the engine hands over after each unit.
    pub fn collecting(budget: &'a Budget, sums: &'a mut Vec<Polynomial>) -> Self {
        Self { observer: Observer::Each(sums), ..Self::new(budget, 0.0) }
    }

    /// Records that `done` of `all` steps are done, where this thread has a single unit.
    pub fn reach(&mut self, done: usize, all: usize) {
        let filled = done as f64 / all.max(1) as f64;
        self.budget.advance(self.size * (filled - self.filled));
        self.filled = filled;
        if let Observer::Sampler(hear) = self.observer {
            hear(Some(filled));
        }
    }

    /// Says that every unit taken so far is summed. If a checkpoint wants that sum now, `drain` is called to
    /// hand it over, and the engine must then start again from zero.
    pub fn add_finished(&mut self, drain: impl FnOnce() -> Result<Polynomial>) -> Result<()> {
        match &mut self.observer {
            Observer::Task(task, taken, heard) if heard.elapsed() >= HANDOVER_PERIOD => {
                task.add_finished(&taken.take(), drain()?);
                *heard = Instant::now();
            }
            Observer::Sampler(hear) => hear(None),
            Observer::Each(sums) => sums.push(drain()?),
            _ => {}
        }
        Ok(())
    }

    /// Hands `restore` the tables that [`Self::keep`] last kept of this unit, if there are any. `restore`
    /// returns `None` if they have the wrong shape. `layout` lists all that gives their bits a meaning, and tables
    /// that were saved under another are refused.
    pub fn resume<T, Marks: IntoIterator<Item = u64>>(
        &mut self,
        layout: impl FnOnce() -> Marks,
        restore: impl FnOnce(&[Vec<u64>]) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Observer::Task(task, ..) = self.observer else { return Ok(None) };
        self.layout = fingerprint(layout());
        let Some(layer) = task.layer(&self.layout, self.budget)? else { return Ok(None) };
        restore(&layer.tables)?.ok_or_else(|| task.refuse_layer()).map(Some)
    }

    /// The budget for the steps between layers. A step that is stopped spoils its tables, so under a
    /// checkpoint only [`Self::keep`] stops the work.
    pub fn budget_for_steps(&self) -> Budget {
        if matches!(self.observer, Observer::Task(..)) {
            self.budget.unstoppable()
        } else {
            self.budget.clone()
        }
    }

    /// Whether the tables should be saved now: a period has passed, or the work must stop.
    pub fn wants_layer(&self) -> bool {
        let Observer::Task(task, _, heard) = self.observer else { return false };
        heard.elapsed() >= task.period() || self.budget.check().is_err()
    }

    /// Stands in for [`Self::keep`] where the memory has no room even to lay the tables out.
    pub fn skip_layer(&mut self) -> Result<()> {
        if let Observer::Task(task, _, heard) = &mut self.observer {
            task.skip_layer();
            *heard = Instant::now();
        }
        self.budget.check()
    }

    /// See [`Task::record_device_check`].
    pub fn record_device_check(&self, has_failed: bool) {
        if let Observer::Task(task, ..) = self.observer {
            task.record_device_check(has_failed);
        }
    }

    /// Saves the tables from which this unit can go on, and then checks the budget.
    pub fn keep(&mut self, tables: &[&[u64]]) -> Result<()> {
        if let Observer::Task(task, _, heard) = &mut self.observer {
            task.keep(tables, &self.layout, self.budget);
            *heard = Instant::now();
        }
        self.budget.check()
    }
}

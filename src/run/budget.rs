//! The budget of a question: its threads, memory and time, with cancelling, progress and remarks.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::clock::Instant;
use super::memory::{Lease, MemoryAccount};
use super::pool::Pool;
use super::reporter::Reporter;
use super::{Checkpoint, Device, Estimate};
use crate::error::{Error, Result};

type Listener = Arc<dyn Fn(&str) + Send + Sync>;

/// What a question may spend. Clones share their state, so that another thread can watch the
/// progress or cancel the work.
///
/// The default is all cores, most of the free memory and no time limit.
#[derive(Clone, Default)]
pub struct Budget {
    threads: Option<NonZeroUsize>,
    timeout: Option<(Instant, Duration)>,
    listener: Option<Listener>,
    reporter: Option<Arc<Reporter>>,
    account: Arc<MemoryAccount>,
    cancelled: Arc<AtomicBool>,
    /// The bits of an `f64` from 0 to 1.
    progress: Arc<AtomicU64>,
    headline: Arc<Mutex<String>>,
    memory_needed: Arc<Mutex<Option<String>>>,
    /// Set when one thread of a team fails, to stop the others.
    abandoned: Arc<AtomicBool>,
    pub(super) pool: Arc<Pool>,
    device: Device,
    checkpoint: Option<Checkpoint>,
    pub(super) estimate: Option<Estimate>,
}

impl Budget {
    /// Uses at most this many threads.
    #[must_use]
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Self {
        (self.threads, self.pool) = (Some(threads), Arc::default());
        self
    }

    /// Keeps the tables of the work within this many bytes.
    #[must_use]
    pub fn with_memory(mut self, bytes: u64) -> Self {
        self.account = Arc::new(MemoryAccount::new(bytes));
        self
    }

    /// Gives up when this much time has passed, counted from now.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some((Instant::now(), timeout));
        self
    }

    /// Tells `listener` which engine is chosen and why, one line at a time, before the work starts.
    #[must_use]
    pub fn with_remarks(mut self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// Calls `report` with the [progress](Self::progress) and the [headline](Self::headline) about once
    /// in each period, from a thread that does the work. If it returns false, the work is cancelled.
    #[must_use]
    pub fn with_progress(
        self,
        period: Duration,
        report: impl Fn(f64, String) -> bool + Send + Sync + 'static,
    ) -> Self {
        let watched = Self { reporter: None, ..self.clone() };
        let report = move || {
            if !report(watched.progress(), watched.headline()) {
                watched.cancel();
            }
        };
        Self { reporter: Some(Arc::new(Reporter::new(period, Box::new(report)))), ..self }
    }

    /// Has the rows engine count on this device.
    #[must_use]
    pub fn with_device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Keeps the work of [`count`](crate::count), [`polynomial`](crate::polynomial), [`symmetry`](crate::symmetry),
    /// [`optimum`](crate::optimum), [`formula`](crate::formula()) and [`types::count`](crate::types::count) in this checkpoint, and goes on
    /// from what it holds. If it is one shard of several, those questions do its units and end in [`Error::Partial`].
    #[must_use]
    pub fn with_checkpoint(self, checkpoint: &Checkpoint) -> Self {
        Self { checkpoint: Some(checkpoint.clone()), estimate: None, ..self }
    }

    /// Has counts sample their units, in the place of any checkpoint.
    #[must_use]
    pub fn with_estimate(self, estimate: &Estimate) -> Self {
        Self { checkpoint: None, estimate: Some(estimate.clone()), ..self }
    }

    /// Stops all work under this budget with [`Error::Interrupted`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// The estimated share of the current computation that is done, from 0 to 1. It starts again
    /// from 0 with each computation.
    pub fn progress(&self) -> f64 {
        f64::from_bits(self.progress.load(Relaxed))
    }

    /// What a long search knows so far, in a few words; otherwise empty.
    pub fn headline(&self) -> String {
        self.headline.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn announce(&self, headline: String) {
        let mut old = self.headline.lock().unwrap_or_else(PoisonError::into_inner);
        if *old != headline && !headline.is_empty() {
            self.remark(|| headline.clone());
        }
        *old = headline;
    }

    /// Whether work may go on.
    ///
    /// # Errors
    /// The budget is cancelled, or its time is spent.
    pub fn check(&self) -> Result<()> {
        if let Some(reporter) = &self.reporter {
            reporter.report_if_due();
        }
        match self.timeout {
            _ if self.cancelled.load(Relaxed) || self.abandoned.load(Relaxed) => Err(Error::Interrupted),
            Some((start, timeout)) if start.elapsed() >= timeout => Err(Error::OutOfTime(timeout)),
            _ => Ok(()),
        }
    }

    /// A clone that has this time limit if the budget has none.
    pub(crate) fn or_timeout(&self, timeout: Duration) -> Self {
        Self { timeout: self.timeout.or(Some((Instant::now(), timeout))), ..self.clone() }
    }

    /// The time limit, if there is one.
    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.timeout.map(|(_, timeout)| timeout)
    }

    /// A clone that lasts at most so much longer.
    pub(crate) fn within(&self, longest: Duration) -> Self {
        let left = self.timeout.map_or(longest, |(start, timeout)| timeout.saturating_sub(start.elapsed()));
        self.clone().with_timeout(left.min(longest))
    }

    pub(crate) fn checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint.as_ref()
    }

    pub(crate) fn wants_gpu(&self) -> bool {
        self.device == Device::Gpu
    }

    pub(crate) fn is_estimating(&self) -> bool {
        self.estimate.is_some()
    }

    /// The number of shards that share the units, if the run has a checkpoint or is an estimate.
    pub(crate) fn shards(&self) -> Option<usize> {
        self.checkpoint().map(|checkpoint| checkpoint.shard().of()).or(self.is_estimating().then_some(1))
    }

    /// Fails with [`Error::Partial`] in a shard or an estimate, whose sums are not the whole answer.
    pub(crate) fn check_whole(&self) -> Result<()> {
        if self.is_estimating() || self.shards() > Some(1) { Err(Error::Partial) } else { Ok(()) }
    }

    /// A clone for work that is done whole: it has no checkpoint, shard or estimate.
    pub(crate) fn without_checkpoint(&self) -> Self {
        Self { checkpoint: None, estimate: None, ..self.clone() }
    }

    /// A clone with the same memory and threads, but with no time limit and out of reach of [`Self::cancel`].
    #[must_use]
    pub fn unstoppable(&self) -> Self {
        Self { timeout: None, cancelled: Arc::default(), abandoned: Arc::default(), ..self.clone() }
    }

    /// The most bytes that have been on lease.
    pub(crate) fn peak(&self) -> u64 {
        self.account.peak.load(Relaxed)
    }

    /// Has [`Self::peak`] forget the leases that have ended.
    pub(crate) fn restart_peak(&self) {
        self.account.restart_peak();
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// After an [`Error::OutOfMemory`] that came before the work began: what the work would need, such as `about 3 GiB`.
    pub fn memory_needed(&self) -> Option<String> {
        self.memory_needed.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn set_memory_needed(&self, needed: Option<String>) {
        *self.memory_needed.lock().unwrap_or_else(PoisonError::into_inner) = needed;
    }

    /// The most bytes that may be on lease.
    pub(crate) fn memory(&self) -> u64 {
        self.account.limit()
    }

    /// Whether tables of this size could be leased now.
    pub(crate) fn has_room(&self, bytes: f64) -> bool {
        self.account.has_room(bytes as u64)
    }

    /// Sets memory aside until the lease is dropped.
    pub(crate) fn lease(&self, bytes: usize) -> Result<Lease> {
        Lease::new(Arc::clone(&self.account), bytes)
    }

    pub(crate) fn remark(&self, remark: impl FnOnce() -> String) {
        if let Some(listener) = &self.listener {
            listener(&remark());
        }
    }

    pub(crate) fn without_remarks(&self) -> Self {
        Self { listener: None, ..self.clone() }
    }

    pub(crate) fn restart_progress(&self) {
        self.progress.store(0, Relaxed);
    }

    pub(crate) fn advance(&self, share: f64) {
        let add = |bits| Some((f64::from_bits(bits) + share).clamp(0.0, 1.0).to_bits());
        let _ = self.progress.fetch_update(Relaxed, Relaxed, add);
    }

    /// A clone for a team of threads, which [`Self::abandon`] stops without cancelling it.
    pub(crate) fn for_team(&self) -> Self {
        Self { abandoned: Arc::default(), ..self.clone() }
    }

    /// A clone for one unit of a team's work, which runs on one thread and has progress of its own.
    pub(crate) fn for_part(&self) -> Self {
        Self {
            threads: NonZeroUsize::new(1),
            progress: Arc::default(),
            device: Device::Cpu,
            ..self.without_checkpoint()
        }
    }

    /// A clone for one of so many members of a team, with its part of the threads.
    pub(crate) fn for_one_of(&self, members: usize) -> Self {
        match NonZeroUsize::new((self.threads() / members.max(1)).max(1)) {
            Some(threads) if members > 1 => self.clone().with_threads(threads),
            _ => self.clone(),
        }
    }

    pub(crate) fn abandon(&self) {
        self.abandoned.store(true, Relaxed);
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("threads", &self.threads)
            .field("timeout", &self.timeout.map(|(_, timeout)| timeout))
            .finish_non_exhaustive()
    }
}

/// Checks a budget from a hot loop, about once a millisecond.
pub(crate) struct Poller<'a> {
    budget: &'a Budget,
    steps: usize,
}

impl<'a> Poller<'a> {
    /// The steps between two checks.
    const PERIOD: usize = 1 << 17;

    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, steps: 0 }
    }

    /// Records work, in steps of a few nanoseconds.
    #[inline]
    pub fn record(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < Self::PERIOD {
            return Ok(());
        }
        self.steps = 0;
        self.budget.check()
    }
}

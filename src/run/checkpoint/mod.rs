//! What a long run has done so far.
//!
//! Work is filed under a hash of what it counts. A run that resumes, or that prints merged shards,
//! simply asks its question again, and finds the plans and the sums in place.

mod answers;
mod format;
mod key;
mod matching;
mod merge;
mod ranges;
mod shard;
mod task;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Complaint, Error, Result};
use crate::run::clock::Instant;
use answers::Answer;
pub(crate) use format::Terms;
pub(super) use key::fingerprint;
pub(crate) use key::{Encode, Encoder, key};
pub(crate) use matching::Sort;
use matching::Unmatched;
pub use shard::Shard;
use task::{Layer, SavedSum};
pub(crate) use task::{Split, Task};

const PROGRAM: &str = concat!("bezzel ", env!("CARGO_PKG_VERSION"));

/// What a checkpoint is about, in its owner's words. Only checkpoints with one subject are merged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Subject {
    /// The question: for the command, its name, flags and operands.
    pub words: Vec<String>,
    /// The texts that the question read, by name.
    pub texts: BTreeMap<String, String>,
}

/// What a search for an optimum knows of one part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedBounds {
    /// The targets of all ranks below this have no placement, at least in this shard's units.
    pub refuted: usize,
    /// The incumbent: the rank of its target, and its slots.
    pub best: Option<(usize, Vec<u32>)>,
}

/// How far the sums can be relied on.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Trust {
    #[default]
    Whole,
    /// Some sums come from a GPU, which has passed its spot checks.
    Sampled,
    /// Some sums come from a GPU, which later failed a check.
    Broken,
}

impl Trust {
    fn check(self, name: &str) -> Result<()> {
        let complaint = || Complaint::new(format!("{name} has sums from a GPU that then counted wrongly"));
        if self == Self::Broken { Err(complaint().mend("remove it, and start again").into()) } else { Ok(()) }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    program: String,
    subject: Subject,
    presentation: Vec<String>,
    shard: Shard,
    finished: bool,
    #[serde(default)]
    trust: Trust,
    plans: BTreeMap<String, serde_json::Value>,
    tasks: BTreeMap<String, SavedSum>,
    #[serde(rename = "climbs")]
    optima: BTreeMap<String, SavedBounds>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    answers: BTreeMap<String, Answer>,
}

struct State {
    record: Record,
    unmatched: Unmatched,
    /// If answers are kept: the keys that have been asked for, in order.
    asked: Option<Vec<String>>,
    /// The subject that it takes once all the saved work has matched.
    restated: Option<Subject>,
    refusal: Option<Error>,
    written: Instant,
    has_changed: bool,
    has_new_layer: bool,
    has_skipped_layer: bool,
}

/// The saved work of a question. Give it to a [`Budget`](crate::Budget), and [`write`](Self::write) it from
/// any thread whenever it [is due](Self::is_due). Clones share their contents.
///
/// One that has been [read](Self::read) must be asked the same questions again, in the same order. It
/// [refuses](Self::check_match) new work while it holds work that no question has asked for.
///
/// ```
/// use bezzel::{Checkpoint, Error, Options, Problem, Shard, Subject, count};
///
/// let queens = Problem::parse("10x10", "10 queens")?;
/// let ask = |checkpoint: &Checkpoint| {
///     let mut options = Options::default();
///     options.budget = options.budget.with_checkpoint(checkpoint);
///     count(&queens, &options)
/// };
/// let mut shards = Vec::new();
/// for number in 1..=3 {
///     let shard = Checkpoint::new(Subject::default(), Shard::new(number, 3)?);
///     assert_eq!(ask(&shard), Err(Error::Partial));
///     shard.finish();
///     shards.push((format!("part {number}"), shard));
/// }
/// assert_eq!(ask(&Checkpoint::merge(&shards)?)?.count, 724u32.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
#[derive(Clone)]
pub struct Checkpoint {
    state: Arc<Mutex<State>>,
    /// The record's, unless this view takes all the units.
    shard: Shard,
    period: Duration,
    shares_proofs: bool,
    /// Whether all the work must be there already.
    is_merged: bool,
}

impl Checkpoint {
    /// How often a checkpoint is due, unless [`Self::with_period`] says otherwise.
    pub const PERIOD: Duration = Duration::from_secs(60);

    /// With no work done.
    pub fn new(subject: Subject, shard: Shard) -> Self {
        Self::of(Record {
            program: PROGRAM.into(),
            subject,
            presentation: Vec::new(),
            shard,
            finished: false,
            trust: Trust::Whole,
            plans: BTreeMap::new(),
            tasks: BTreeMap::new(),
            optima: BTreeMap::new(),
            answers: BTreeMap::new(),
        })
    }

    fn of(record: Record) -> Self {
        let shard = record.shard;
        let state = State {
            unmatched: Unmatched::all_of(&record),
            record,
            asked: None,
            restated: None,
            refusal: None,
            written: Instant::now(),
            has_changed: false,
            has_new_layer: false,
            has_skipped_layer: false,
        };
        Self {
            state: Mutex::new(state).into(),
            shard,
            period: Self::PERIOD,
            shares_proofs: false,
            is_merged: false,
        }
    }

    /// Sets how often it [is due](Self::is_due). A sweep copies its table as often.
    #[must_use]
    pub fn with_period(self, period: Duration) -> Self {
        Self { period, ..self }
    }

    /// Has the shards of an [`optimum`](crate::optimum) share its proof, so that it is known only once they
    /// are merged. Otherwise each finds it whole, and they can share what is counted next.
    #[must_use]
    pub fn with_shared_proofs(self) -> Self {
        Self { shares_proofs: true, ..self }
    }

    /// What it is about.
    pub fn subject(&self) -> Subject {
        self.state().record.subject.clone()
    }

    /// The share of the units that it is for.
    pub fn shard(&self) -> Shard {
        self.shard
    }

    /// Words on how to show the answer, which are no part of the subject.
    pub fn presentation(&self) -> Vec<String> {
        self.state().record.presentation.clone()
    }

    /// Replaces the [`Self::presentation`].
    pub fn present(&self, words: Vec<String>) {
        self.state().record.presentation = words;
    }

    /// Records that every question has been asked to its end.
    pub fn finish(&self) {
        self.change(|record| record.finished = true);
    }

    /// Whether [`Self::finish`] has been called.
    pub fn is_finished(&self) -> bool {
        self.state().record.finished
    }

    /// How many of this shard's units are done, and how many it has in the sums that have begun.
    pub fn units(&self) -> (usize, usize) {
        let record = &self.state().record;
        let sums = record.tasks.iter().filter(|(_, saved)| !saved.is_feasibility_search());
        sums.fold((0, 0), |(done, all), (key, saved)| {
            (done + saved.done.len(), all + saved.own(key, record.shard).count())
        })
    }

    /// Whether it should be written now: it has a new table, or has changed and was written a period ago.
    pub fn is_due(&self) -> bool {
        let state = self.state();
        state.has_new_layer || state.has_changed && state.written.elapsed() >= self.period
    }

    /// Whether the memory has had no room for the copy of a table, so that an earlier one was kept.
    pub fn has_skipped_layer(&self) -> bool {
        self.state().has_skipped_layer
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut Record) -> T) -> T {
        let mut state = self.state();
        state.has_changed = true;
        change(&mut state.record)
    }

    pub(crate) fn shares_proofs(&self) -> bool {
        self.shares_proofs
    }

    /// A view that takes all the units.
    pub(crate) fn whole(&self) -> Self {
        Self { shard: Shard::WHOLE, shares_proofs: false, ..self.clone() }
    }

    /// The plan under this key, which is made only once.
    pub(crate) fn plan<T: Serialize + DeserializeOwned>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.state().record.trust.check("the checkpoint")?;
        self.ask_for([&key]);
        let stored = self.state().record.plans.get(&key).cloned();
        if let Some(stored) = stored {
            return serde_json::from_value(stored)
                .map_err(|error| self.refuse(&format!("an unknown plan ({error})")));
        }
        let plan = make()?;
        self.admit(Sort::Plan, [&key])?;
        let stored = serde_json::to_value(&plan).expect("a plan is plain data");
        self.change(|record| record.plans.insert(key, stored));
        Ok(plan)
    }

    pub(crate) fn saved_bounds(&self, key: &str) -> SavedBounds {
        let mut state = self.state();
        state.ask_for(key);
        state.record.optima.get(key).cloned().unwrap_or_default()
    }

    /// Equal parts of a problem share one key, so the stronger bound and the better incumbent are kept.
    pub(crate) fn save_bounds(&self, key: &str, SavedBounds { refuted, best }: SavedBounds) {
        let old = self.state().record.optima.get(key).cloned().unwrap_or_default();
        let best = old.best.iter().cloned().chain(best).min_by_key(|(rank, _)| *rank);
        let saved_bounds = SavedBounds { refuted: refuted.max(old.refuted), best };
        if old != saved_bounds {
            self.change(|record| record.optima.insert(key.to_owned(), saved_bounds));
        }
    }
}

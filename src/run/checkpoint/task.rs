//! One sum over numbered units, as a checkpoint keeps it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::ranges::Ranges;
use super::{Checkpoint, Shard, Trust, foreign, format};
use crate::algebra::Polynomial;
use crate::error::{Complaint, Result};
use crate::run::{Budget, Lease};

/// How some work falls into units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Split {
    pub method: String,
    pub units: usize,
    /// Of what each unit stands for, so that no other split is taken for this one.
    pub fingerprint: String,
}

impl Split {
    /// The method of a search for one placement, which has no sum and may end early.
    pub const HUNT: &str = "hunt";

    pub fn new(method: &str, units: usize, marks: impl IntoIterator<Item = u64>) -> Self {
        let mix = |hash: u64, mark: u64| (hash.rotate_left(23) ^ mark).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self { method: method.into(), units, fingerprint: format!("{:016x}", marks.into_iter().fold(1, mix)) }
    }
}

/// The tables of a unit that is part way done.
pub(crate) struct Layer {
    pub tables: Vec<Vec<u64>>,
    pub(super) _lease: Option<Lease>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Account {
    #[serde(flatten)]
    pub split: Split,
    /// Places in the shard's list of units.
    pub done: Ranges,
    #[serde(with = "format::terms")]
    pub sum: Polynomial,
    /// The lengths of the layer's tables.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<usize>,
    #[serde(skip)]
    pub layer: Option<Arc<Layer>>,
    /// Held while the sum is worked on, since two leaves may be equal.
    #[serde(skip)]
    pub turn: Arc<Mutex<()>>,
}

impl Account {
    pub fn is_hunt(&self) -> bool {
        self.split.method == Split::HUNT
    }

    /// A shard's units. They are dealt in rounds, and each round begins one shard further on. So does
    /// the first, by the key, which spreads sums of a single unit.
    pub fn own(&self, key: &str, Shard { number, of }: Shard) -> impl Iterator<Item = usize> + use<> {
        let offset = key.get(..6).and_then(|digits| usize::from_str_radix(digits, 16).ok()).unwrap_or(0);
        let units = self.split.units;
        (0..)
            .map(move |round| round * of + (number + offset + round) % of)
            .take_while(move |&unit| unit < units)
    }
}

pub(crate) struct Task {
    checkpoint: Checkpoint,
    key: String,
    /// This shard's units, ascending.
    own: Vec<usize>,
    pub(in crate::run) turn: Arc<Mutex<()>>,
}

impl Checkpoint {
    /// This shard's part of a sum, if that is done.
    pub(crate) fn finished_sum(&self, key: &str) -> Option<Polynomial> {
        let state = self.state();
        let account = state.record.tasks.get(key)?;
        (account.done.len() == account.own(key, self.shard).count()).then(|| account.sum.clone())
    }

    pub(crate) fn task(&self, key: String, split: Split) -> Result<Task> {
        if self.is_merged && split.method != Split::HUNT && self.finished_sum(&key).is_none() {
            let complaint =
                Complaint::new(format!("the shards lack a sum by {} that the answer needs", split.method));
            return Err(complaint
                .mend("merge them with the flags and the version of Bezzel that made them")
                .into());
        }
        let mut state = self.state();
        let account = state.record.tasks.entry(key.clone()).or_insert_with(|| Account {
            split: split.clone(),
            done: Ranges::default(),
            sum: Polynomial::ZERO,
            tables: Vec::new(),
            layer: None,
            turn: Arc::default(),
        });
        if account.split != split {
            return Err(foreign(&format!("another split of the work by {}", split.method)));
        }
        let own = account.own(&key, self.shard).collect();
        Ok(Task { checkpoint: self.clone(), key, own, turn: Arc::clone(&account.turn) })
    }
}

impl Task {
    fn with<T>(&self, read: impl FnOnce(&Account) -> T) -> T {
        read(&self.checkpoint.state().record.tasks[&self.key])
    }

    fn change(&self, change: impl FnOnce(&mut Account)) {
        self.checkpoint.change(|record| record.tasks.get_mut(&self.key).map(change));
    }

    /// How many units this shard has.
    pub fn len(&self) -> usize {
        self.own.len()
    }

    /// Those that are not done.
    pub fn left(&self) -> Vec<usize> {
        let own = self.own.iter().enumerate();
        self.with(|account| {
            own.filter(|&(place, _)| !account.done.contains(place)).map(|(_, &unit)| unit).collect()
        })
    }

    pub fn sum(&self) -> Polynomial {
        self.with(|account| account.sum.clone())
    }

    /// Records units as done, together with their sum.
    pub fn bank(&self, units: &[usize], sum: Polynomial) {
        self.change(|account| {
            units.iter().for_each(|unit| account.done.insert(unit / self.checkpoint.shard.of));
            account.sum.add(sum);
            (account.tables, account.layer) = (Vec::new(), None);
        });
    }

    /// Records that a unit of a hunt holds nothing. Equal parts of a problem may both find that.
    pub fn strike(&self, unit: usize) {
        let place = unit / self.checkpoint.shard.of;
        self.change(|account| _ = (!account.done.contains(place)).then(|| account.done.insert(place)));
    }

    /// Records that sums come from a device which is checked only on a sample; or that it has failed a check.
    pub fn doubt(&self, has_failed: bool) {
        self.checkpoint.change(|record| {
            record.trust = match (record.trust, has_failed) {
                (Trust::Whole, true) => Trust::Whole,
                (Trust::Whole | Trust::Sampled, false) => Trust::Sampled,
                _ => Trust::Broken,
            };
        });
    }

    /// Records that a table has no room for its copy.
    pub fn forgo(&self) {
        self.checkpoint.state().is_cramped = true;
    }

    pub fn period(&self) -> Duration {
        self.checkpoint.period
    }

    pub fn layer(&self) -> Option<Arc<Layer>> {
        self.with(|account| account.layer.clone())
    }

    /// Copies the tables, in the place of the last ones. If they do not fit, those stay.
    pub fn keep(&self, tables: &[&[u64]], budget: &Budget) {
        let bytes = tables.iter().map(|table| size_of_val(*table)).sum();
        let mut state = self.checkpoint.state();
        let account = state.record.tasks.get_mut(&self.key).expect("a task has its account");
        let old = account.layer.as_mut().and_then(Arc::get_mut).and_then(|layer| layer._lease.as_mut());
        let lease = match old.map(|lease| lease.cover(bytes)) {
            Some(Ok(())) => {
                account.layer.as_mut().and_then(Arc::get_mut).and_then(|layer| layer._lease.take())
            }
            Some(Err(_)) => None,
            None => budget.lease(bytes).ok(),
        };
        let Some(lease) = lease else {
            state.is_cramped = true;
            return;
        };
        account.layer = None;
        account.tables = tables.iter().map(|table| table.len()).collect();
        let tables = tables.iter().map(|table| table.to_vec()).collect();
        account.layer = Some(Layer { tables, _lease: Some(lease) }.into());
        state.has_new_layer = true;
    }
}

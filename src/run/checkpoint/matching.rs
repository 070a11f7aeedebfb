//! Saved work must be found again, or the checkpoint is refused.
//!
//! A question does its plans, its sums and its searches for optima in one fixed order. So a run that resumes
//! meets all the saved work of a sort before any new work of that sort. If some is left over at that point,
//! it was filed under keys that this program does not make, and going on would silently do it again.

use std::collections::BTreeSet;

use super::{Checkpoint, Record, State, Subject};
use crate::error::{Complaint, Error, Result};

const UNMATCHED: &str = "work that matches no part of this question";

/// The sorts of saved work. They are matched apart, since the form of the output decides whether the
/// placements of an optimum are counted.
#[derive(Clone, Copy)]
pub(crate) enum Sort {
    Plan,
    Sum,
    Optimum,
}

/// For each sort, the keys that were read from the file and not yet asked for.
#[derive(Default)]
pub(super) struct Unmatched([BTreeSet<String>; 3]);

impl Unmatched {
    /// Feasibility searches are left out, since one that is over is never asked for again.
    pub fn all_of(record: &Record) -> Self {
        let sums = record.tasks.iter().filter(|(_, saved)| !saved.is_feasibility_search());
        Self([
            record.plans.keys().cloned().collect(),
            sums.map(|(key, _)| key.clone()).collect(),
            record.optima.keys().cloned().collect(),
        ])
    }
}

impl Record {
    pub(super) fn has(&self, key: &str) -> bool {
        self.plans.contains_key(key) || self.tasks.contains_key(key) || self.optima.contains_key(key)
    }
}

impl State {
    /// Notes that the question has asked for the work under this key.
    pub(super) fn ask_for(&mut self, key: &str) {
        self.unmatched.0.iter_mut().for_each(|keys| _ = keys.remove(key));
        self.restate_if_matched();
        self.asked.iter_mut().for_each(|asked| asked.push(key.to_owned()));
    }

    fn restate_if_matched(&mut self) {
        if let Some(subject) = self.restated.take_if(|_| self.unmatched.0.iter().all(BTreeSet::is_empty)) {
            self.record.subject = subject;
        }
    }
}

impl Checkpoint {
    /// The same work, for a question that is put in other words. It takes the new subject once all of its
    /// work has matched, and until then it has no [match](Self::check_match).
    #[must_use]
    pub fn restated(self, subject: Subject) -> Self {
        let mut state = self.state();
        state.restated = Some(subject);
        state.restate_if_matched();
        drop(state);
        self
    }

    /// Whether any work is saved under this key.
    pub(crate) fn has(&self, key: &str) -> bool {
        self.state().record.has(key)
    }

    /// Whether the file has plans or sums that no question has asked for yet.
    pub(crate) fn has_unclaimed_work(&self) -> bool {
        [Sort::Plan, Sort::Sum].iter().any(|&sort| !self.state().unmatched.0[sort as usize].is_empty())
    }

    /// Says that the question needs the work under these keys, in any order.
    pub(crate) fn ask_for<'a>(&self, keys: impl IntoIterator<Item = &'a String>) {
        let mut state = self.state();
        keys.into_iter().for_each(|key| state.ask_for(key));
    }

    /// Lets the work under these keys begin or go on. If none of them is saved, it is new work, which is
    /// refused while saved work of its sort is left over.
    pub(crate) fn admit<'a>(&self, sort: Sort, keys: impl IntoIterator<Item = &'a String>) -> Result<()> {
        let state = self.state();
        let may_be_new = state.unmatched.0[sort as usize].is_empty() && state.restated.is_none();
        let is_in_order = may_be_new || keys.into_iter().any(|key| state.record.has(key));
        drop(state);
        if is_in_order { Ok(()) } else { Err(self.refuse(UNMATCHED)) }
    }

    /// The checkpoint has something that this program would do otherwise.
    pub(crate) fn refuse(&self, what: &str) -> Error {
        let refusal = refusal(what);
        self.state().refusal = Some(refusal.clone());
        refusal
    }

    /// Whether its file may be saved again.
    ///
    /// # Errors
    /// Its work does not match the question. The file should be left as it is.
    pub fn check_match(&self) -> Result<()> {
        let state = self.state();
        state.refusal.clone().or(state.restated.as_ref().map(|_| refusal(UNMATCHED))).map_or(Ok(()), Err)
    }
}

fn refusal(what: &str) -> Error {
    Complaint::new(format!("the checkpoint has {what}"))
        .mend("go on with the version of Bezzel that wrote it, or name another file")
        .into()
}

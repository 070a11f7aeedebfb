//! Writes the solver's steps in LRAT, the proof format of Cruz-Filipe, Heule, Hunt, Kaufmann and Schneider-Kamp,
//! "Efficient certified RAT verification" (2017).
//!
//! The solver numbers clauses as they come, and derives some before it has read the rest. A checker
//! numbers the formula's clauses first, so the steps are renumbered.

use std::io::Write;
use std::sync::mpsc::SyncSender;

use cadical_sys::ProofTracer;

use super::Case;

const CHUNK_BYTES: usize = 1 << 16;

/// A tracer that sends the proof in chunks. It sends the last chunk when it is dropped.
pub(super) struct Lrat {
    /// The number of the clauses that belong to no case.
    shared: i64,
    /// In the whole formula, the number before that of the case's first clause.
    case_start: i64,
    /// In the whole proof, the number before that of the first step.
    before_steps: i64,
    /// The literal that is added to each step of a case.
    guard: Option<i32>,
    /// The solver's numbers for the formula's clauses that it has read, in ascending order.
    originals: Vec<i64>,
    /// The number of the last step.
    latest: i64,
    /// Deletions wait for the next step, so that the proof ends in the empty clause.
    deleted: Vec<i64>,
    is_complete: bool,
    text: Vec<u8>,
    chunks: SyncSender<Vec<u8>>,
}

impl Lrat {
    /// The solver will read so many clauses, and then those of the case.
    pub fn new(shared: usize, case: Option<&Case>, chunks: SyncSender<Vec<u8>>) -> Self {
        let shared = shared as i64;
        let (case_start, before_steps) = case.map_or((shared, shared), |case| (case.start, case.latest));
        Self {
            shared,
            case_start,
            before_steps,
            guard: case.map(|case| -case.selector),
            originals: Vec::new(),
            latest: before_steps,
            deleted: Vec::new(),
            is_complete: false,
            text: Vec::new(),
            chunks,
        }
    }

    pub fn latest(&self) -> i64 {
        self.latest
    }

    fn renumbered(&self, id: i64) -> i64 {
        let search = match self.originals.last() {
            Some(&last) if id > last => Err(self.originals.len()),
            _ => self.originals.binary_search(&id),
        };
        match search.map(|index| index as i64 + 1) {
            Ok(number) if number <= self.shared => number,
            Ok(number) => self.case_start + number - self.shared,
            Err(earlier) => self.before_steps + id - earlier as i64,
        }
    }

    fn send(&mut self) {
        // The reader leaves only when it cannot write, which it reports.
        let _ = self.chunks.send(std::mem::take(&mut self.text));
    }
}

/// Writes the numbers, each after a space, and then a zero. Writing to memory cannot fail.
fn list(text: &mut Vec<u8>, numbers: impl Iterator<Item = i64>) {
    numbers.chain([0]).for_each(|number| drop(write!(text, " {number}")));
}

impl Drop for Lrat {
    fn drop(&mut self) {
        self.send();
    }
}

impl ProofTracer for Lrat {
    fn add_original_clause(&mut self, id: i64, _: bool, _: &[i32], restored: bool) {
        if !restored {
            self.originals.push(id);
        }
    }

    fn add_derived_clause(&mut self, id: i64, _: bool, _: i32, clause: &[i32], antecedents: &[i64]) {
        if self.is_complete {
            return;
        }
        let mut text = std::mem::take(&mut self.text);
        if !self.deleted.is_empty() {
            let _ = write!(text, "{} d", self.latest);
            list(&mut text, self.deleted.drain(..));
            text.push(b'\n');
        }
        self.latest = self.renumbered(id);
        let _ = write!(text, "{}", self.latest);
        list(&mut text, clause.iter().chain(&self.guard).map(|&literal| literal.into()));
        list(&mut text, antecedents.iter().map(|&id| self.renumbered(id)));
        text.push(b'\n');
        (self.text, self.is_complete) = (text, clause.is_empty());
        if self.text.len() >= CHUNK_BYTES {
            self.send();
        }
    }

    fn delete_clause(&mut self, id: i64, _: bool, _: &[i32]) {
        // The later cases need the shared clauses.
        let number = self.renumbered(id);
        self.deleted.extend((self.guard.is_none() || number > self.shared).then_some(number));
    }

    // LRAT has no place for the rest.
    fn weaken_minus(&mut self, _: i64, _: &[i32]) {}
    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn add_assumption_clause(&mut self, _: i64, _: &[i32], _: &[i64]) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}

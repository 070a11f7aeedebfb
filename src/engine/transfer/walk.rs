//! Goes through the turns, and gives the program of each. Where the steps repeat, the programs of one period
//! are recorded. If that period leads back to the states that it began with, they are replayed, and no keys are
//! made. A long strip then costs only its additions, and its memory does not grow.

use std::ops::Range;
use std::sync::Arc;

use super::{Addition, Program, States, Transfer};
use crate::error::{Complaint, Result};
use crate::run::{Budget, Lease};

/// Roughly the bytes of a recorded program for each state, which has about three additions.
const RECORDED_BYTES: usize = 12;
/// A period is recorded only if the budget has room for this many times its size, so that the tables can grow.
const RECORDING_HEADROOM: f64 = 3.0;
/// Longer periods are not tried, which bounds the time of the search for one.
const LONGEST_PERIOD: usize = 4096;

/// The states at the start of a period, and the programs since then.
struct Recording {
    first_keys: Vec<u64>,
    programs: Vec<Arc<Program>>,
    lease: Lease,
}

pub(in crate::engine) struct Walk<'a> {
    /// The next turn.
    pub turn: usize,
    /// Whether periods may be recorded, and so replayed.
    pub may_replay: bool,
    /// Whether the last program was a replay.
    pub has_replayed: bool,
    /// The layer before the next turn, or during a replay the layer at the start of the period.
    states: Box<dyn States + 'a>,
    program: Arc<Program>,
    period: usize,
    repeating: Range<usize>,
    recording: Option<Recording>,
    budget: &'a Budget,
}

impl<'a> Walk<'a> {
    pub fn new(transfer: &'a dyn Transfer, budget: &'a Budget) -> Result<Self> {
        let (period, repeating) = repetition(transfer.sequence());
        Ok(Self {
            turn: 0,
            may_replay: true,
            has_replayed: false,
            states: transfer.start(budget)?,
            program: Arc::default(),
            period,
            repeating,
            recording: None,
            budget,
        })
    }

    /// Moves to an earlier walk's turn and its [`Self::layer`].
    pub fn restore(&mut self, turn: usize, words: &[u64]) -> Result<()> {
        (self.turn, self.has_replayed, self.recording) = (turn, false, None);
        self.states.restore(words)
    }

    /// The states before the next turn. They are not known in the middle of a period that is replayed.
    pub fn layer(&self) -> Option<&dyn States> {
        (!self.has_replayed || self.phase() == 0).then_some(&*self.states)
    }

    /// Keeps the states whose flag is set. The last program must not have been a replay.
    pub fn retain(&mut self, kept: &[bool]) {
        self.states.retain(kept);
        self.recording = None;
    }

    fn phase(&self) -> usize {
        (self.turn - self.repeating.start) % self.period
    }

    /// Takes the next turn.
    pub fn advance(&mut self) -> Result<Arc<Program>> {
        if self.turn >= self.repeating.start && self.phase() == 0 {
            self.begin_period()?;
        }
        if let Some(recording) = self.recording.as_ref().filter(|_| self.has_replayed) {
            let program = Arc::clone(&recording.programs[self.phase()]);
            self.turn += 1;
            return Ok(program);
        }
        if self.states.len() >= Addition::SOURCES {
            return Err(
                Complaint::new("the problem is too large: the limit is 2^30 states at once").past_limit()
            );
        }
        // The buffers of the last program are used again, unless it has been kept.
        if Arc::get_mut(&mut self.program).is_none() {
            self.program = Arc::default();
        }
        self.states.advance(self.turn, Arc::make_mut(&mut self.program))?;
        self.turn += 1;
        let bytes = self.program.bytes();
        self.recording.take_if(|recording| recording.lease.grow(bytes).is_err());
        self.recording.iter_mut().for_each(|recording| recording.programs.push(Arc::clone(&self.program)));
        Ok(Arc::clone(&self.program))
    }

    /// Decides whether the next period is replayed, recorded or neither.
    fn begin_period(&mut self) -> Result<()> {
        let (keys, periods_left) =
            (self.states.words(), self.repeating.end.saturating_sub(self.turn) / self.period);
        let leads_back = |recording: &Recording| self.has_replayed || recording.first_keys == keys;
        self.has_replayed = periods_left >= 1 && self.recording.as_ref().is_some_and(leads_back);
        if !self.has_replayed {
            self.recording = None;
            let bytes = size_of_val(keys) + self.states.len() * RECORDED_BYTES * self.period;
            if self.may_replay && periods_left >= 2 && self.budget.has_room(RECORDING_HEADROOM * bytes as f64)
            {
                let lease = self.budget.lease(size_of_val(keys))?;
                self.recording = Some(Recording { first_keys: keys.to_vec(), programs: Vec::new(), lease });
            }
        }
        Ok(())
    }
}

/// The shortest period with which the steps repeat at least three times and over a third of all the turns, and
/// the turns over which they do.
pub(in crate::engine) fn repetition(steps: &[u32]) -> (usize, Range<usize>) {
    let middle = steps.len() / 2;
    let stretch = |period: usize| {
        let repeats = |&turn: &usize| steps.get(turn + period) == Some(&steps[turn]);
        let (before, after) =
            ((0..middle).rev().take_while(repeats), (middle..steps.len()).take_while(repeats));
        (period, middle - before.count()..middle + after.count() + period)
    };
    let is_long = |(period, turns): &(usize, Range<usize>)| turns.len() >= (3 * period).max(steps.len() / 3);
    (1..=(steps.len() / 4).min(LONGEST_PERIOD)).map(stretch).find(is_long).unwrap_or((1, 0..0))
}

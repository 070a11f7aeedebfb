//! Many lines of an answer, in few writes, with none held back for long.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use bezzel::Budget;

use crate::failure::{Failure, Outcome};
use crate::{host, terminal};

const BATCH_BYTES: usize = 32 << 10;
const LONGEST_WAIT: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Stream(Mutex<Batch>);

#[derive(Default)]
struct Batch {
    /// Whole lines.
    text: String,
    /// Why a write that nobody was waiting for failed.
    failure: Option<Failure>,
}

impl Batch {
    fn flush(&mut self) -> Outcome {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let written = self.text.strip_suffix('\n').map_or(Ok(()), terminal::print);
        self.text.clear();
        written
    }
}

impl Stream {
    /// Runs `work`, while another thread prints the lines that wait. If it cannot, it cancels the budget.
    pub fn with(budget: &Budget, work: impl FnOnce(&Self) -> Outcome) -> Outcome {
        let stream = &Self::default();
        if host::current().is_some() {
            return work(stream);
        }
        let outcome = thread::scope(|scope| {
            let (_working, done) = mpsc::channel::<()>();
            let printer = move || {
                while done.recv_timeout(LONGEST_WAIT) == Err(RecvTimeoutError::Timeout) {
                    let mut batch = stream.batch();
                    if let Err(failure) = batch.flush() {
                        batch.failure = Some(failure);
                        return budget.cancel();
                    }
                }
            };
            thread::Builder::new().spawn_scoped(scope, printer).map_err(Failure::Start)?;
            work(stream)
        });
        stream.flush().and(outcome)
    }

    pub fn line(&self, line: &str) -> Outcome {
        if host::current().is_some() {
            return terminal::print(line);
        }
        let mut batch = self.batch();
        batch.text.extend([line, "\n"]);
        if batch.text.len() < BATCH_BYTES { Ok(()) } else { batch.flush() }
    }

    /// Prints what waits, as before a remark.
    pub fn flush(&self) -> Outcome {
        self.batch().flush()
    }

    fn batch(&self) -> MutexGuard<'_, Batch> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

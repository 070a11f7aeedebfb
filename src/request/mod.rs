//! One request for every face. The command line, Python and the page each build a [`Request`], and
//! hear [`Event`]s until it is answered.

mod answer;
mod board;
mod command;
mod commands;
mod comparison;
mod event;
mod family;
mod field;
mod fields;
mod forecast;
mod json;
mod numbers;
mod problems;
mod ranges;
mod sequence;
mod session;
mod terms;
#[cfg(test)]
mod tests;
mod values;
mod views;
mod words;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

pub use answer::{Answer, Coefficient, Content, Interim, OptimumReport, Relabelling, RidersReport};
pub use command::Command;
pub use event::{Event, Listener};
pub use field::{Arity, Field, Role};
pub use fields::Request;
#[cfg(feature = "files")]
pub(crate) use session::{Outputs, Session, Work};
pub use values::Source;
pub use views::Views;

use crate::error::{Complaint, Result, field, phrase};
use crate::run::Budget;

impl Request {
    /// A request with no field set.
    pub fn new(command: Command) -> Self {
        Self { command, ..Self::default() }
    }

    /// A budget with this request's threads, memory and timeout. The time counts from now. Keep a
    /// clone to watch or to cancel the work.
    pub fn budget(&self) -> Budget {
        let mut budget = Budget::default();
        if let Some(threads) = self.threads.and_then(NonZeroUsize::new) {
            budget = budget.with_threads(threads);
        }
        if let Some(bytes) = self.memory {
            budget = budget.with_memory(bytes);
        }
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(timeout);
        }
        budget
    }

    /// Answers the request, and tells the listener each answer as soon as it is known. No file is
    /// opened, so a board is always read as text.
    ///
    /// # Errors
    /// The request is refused, the budget is spent, or the listener gives an error.
    pub fn run(&self, budget: &Budget, listener: Arc<dyn Listener>) -> Result<()> {
        if let Some(file) = self.given_fields().find(|given| given.names_file) {
            let cause = phrase![field(file.name), " names a file, and no file can be opened here"];
            return Err(Complaint::new(cause).mend("leave it out").into());
        }
        let session = session::Session::start(self, budget, listener)?;
        let work = session.prepare()?;
        session.run(work)
    }

    /// All the answers: one for each m and n, or for each placement of a list. For an endless range, use
    /// [`Self::run`].
    ///
    /// ```
    /// use bezzel::Request;
    ///
    /// let request = r#"{"command": "count", "board": "nxn", "army": "n queens", "n": "7..8"}"#;
    /// let answers = serde_json::from_str::<Request>(request)?.answers()?;
    /// assert_eq!(serde_json::to_string(&answers)?, r#"[{"n":7,"count":"40"},{"n":8,"count":"92"}]"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::run`].
    pub fn answers(&self) -> Result<Vec<Answer>> {
        let answers = Arc::new(Mutex::new(Vec::new()));
        let heard = Arc::clone(&answers);
        let collect = move |event| {
            if let Event::Answer(answer) = event {
                heard.lock().unwrap_or_else(PoisonError::into_inner).push(answer);
            }
            Ok(())
        };
        self.run(&self.budget(), Arc::new(collect))?;
        Ok(std::mem::take(&mut answers.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// Whether the run gives no answer to the question, because it is one shard or an estimate.
    pub fn is_partial(&self) -> bool {
        self.estimate || self.shard.is_some()
    }
}

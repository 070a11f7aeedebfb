//! Prints the events of a request: answers on standard output, and all else on standard error.

use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bezzel::{Answer, Budget, Command, Content, Error, Event, Interim, Listener, Request, Result, Sizes};

use super::arguments::spell;
use super::failure::{Failure, Outcome};
use super::progress::{self, Progress};
use super::stream::Stream;
use super::terminal;
use super::text::Text;

pub struct Printer {
    budget: Budget,
    /// Whether the answers are a list, whose lines are many and are written in batches.
    is_list: bool,
    stream: Stream,
    state: Mutex<State>,
}

struct State {
    /// Without it, the answers are printed as JSON.
    text: Option<Text>,
    /// Why the request was stopped or fails, where the library does not know.
    failure: Option<Failure>,
    has_breach: bool,
    /// The m of the problem that begins next.
    m: Option<u64>,
}

impl Printer {
    pub fn new(request: &Request, budget: &Budget) -> Arc<Self> {
        // Files, and the exit code of a check or a comparison, matter even when nobody reads what is printed.
        let has_verdict = request.command == Command::Check || request.against.is_some();
        if request.output.is_some() || request.proof.is_some() || has_verdict {
            terminal::outlive_reader();
        }
        let state = State {
            text: request.as_text.then(|| Text::new(request)),
            failure: None,
            has_breach: false,
            m: None,
        };
        let is_list = request.command == Command::List || request.list;
        Arc::new(Self { budget: budget.clone(), is_list, stream: Stream::default(), state: state.into() })
    }

    /// Runs a request with this as its listener, under a progress bar.
    pub fn print(self: &Arc<Self>, run: impl FnOnce(Arc<dyn Listener>) -> Result<()>) -> Outcome {
        let _progress = Progress::show(&self.budget);
        let work = || {
            let outcome = run(self.clone());
            let mut state = self.state();
            // A list that is cut short needs its legend too.
            let ended = self.write_all(state.text.as_mut().and_then(Text::end));
            state.failure.take().map_or(Ok(()), Err).and(outcome.map_err(Failure::from)).and(ended)?;
            if state.has_breach { Err(Failure::Breach) } else { Ok(()) }
        };
        if self.is_list { self.stream.flushed_during(&self.budget, work) } else { work() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_all(&self, lines: impl IntoIterator<Item = String>) -> Outcome {
        lines
            .into_iter()
            .try_for_each(|line| if self.is_list { self.stream.line(&line) } else { terminal::print(line) })
    }

    fn write(&self, event: Event, state: &mut State) -> Outcome {
        // The run has failed already, and its exit code must say so even if the reader has gone.
        match &event {
            Event::Interim(Interim::Optimum(optimum)) if optimum.stopped.is_some() => {
                terminal::outlive_reader()
            }
            Event::Answer(Answer { content: Content::Puzzle(puzzle), .. }) if puzzle.stopped.is_some() => {
                terminal::outlive_reader()
            }
            Event::Answer(Answer { content: Content::Terms(_), .. }) => terminal::outlive_reader(),
            Event::Answer(Answer { content: Content::Verdict(verdict), .. }) => {
                state.has_breach |= !verdict.holds
            }
            _ => {}
        }
        match (event, &mut state.text) {
            (Event::SecondSize { m }, _) => {
                state.m = Some(m);
                Ok(())
            }
            (Event::Begin { n }, text) => {
                let sizes = Sizes { m: state.m, n };
                progress::turn_to(sizes);
                self.write_all(text.as_mut().and_then(|text| text.begin(sizes)))
            }
            (Event::Answer(Answer { content: Content::Export(file), .. }), _) => {
                progress::remove();
                // The file may be far too long to hold as one string.
                let mut stdout = BufWriter::new(io::stdout().lock());
                write!(stdout, "{file}").and_then(|()| stdout.flush()).map_err(Failure::Write)
            }
            (Event::Answer(answer), None) => self.write_all([answer.json()?]),
            (Event::Answer(answer), Some(text)) => self.write_all(text.answer(&answer)?),
            (Event::Interim(interim), Some(text)) => self.write_all(text.interim(&interim)),
            _ => Ok(()),
        }
    }
}

impl Listener for Printer {
    fn hear(&self, event: Event) -> Result<()> {
        if let Event::Remark(remark) | Event::Warning(remark) = &event {
            // The lines that wait come first. If they cannot be written, the next line finds that out.
            self.stream.flush_or_keep_failure();
            terminal::remark(remark.worded(spell));
            return Ok(());
        }
        let mut state = self.state();
        if state.failure.is_none() {
            match self.write(event, &mut state) {
                Err(Failure::Library(error)) => return Err(error),
                written => state.failure = written.err(),
            }
        }
        if state.failure.is_some() { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn is_watched(&self) -> bool {
        terminal::is_watched()
    }
}

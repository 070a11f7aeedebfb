//! One command under way, whose lines Python takes one at a time.

use std::any::Any;
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bezzel::Budget;
use pyo3::prelude::*;

use crate::failure::Failure;
use crate::host::{self, Host, Message};
use crate::watchdog::Watchdog;
use crate::{Views, sources, words, worker};

/// A command runs so many lines ahead of its reader.
const AHEAD: usize = 2;

/// Its sort, its text, and for an answer its views.
type Event = (&'static str, String, Vec<Views>);

#[derive(Default)]
struct Control {
    budget: Option<Budget>,
    is_cancelled: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Line {
    control: Arc<Mutex<Control>>,
    events: SyncSender<Event>,
    /// How many were sent.
    lines: AtomicUsize,
}

impl Host for Line {
    fn watch(&self, budget: Budget) {
        let mut control = lock(&self.control);
        if control.is_cancelled {
            budget.cancel();
        }
        control.budget = Some(budget);
    }

    fn hear(&self, message: Message) -> bool {
        let event = match message {
            Message::Answer(text, views) => ("answer", text, views.into_iter().map(Views).collect()),
            Message::Remark(text) => ("remark", text, Vec::new()),
            Message::Warning(text) => ("warning", text, Vec::new()),
        };
        self.lines.fetch_add(1, Relaxed);
        self.events.send(event).is_ok()
    }
}

pub fn fault(panic: &(dyn Any + Send)) -> String {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("a fault in Bezzel: {}", cause.unwrap_or("no cause is known"))
}

/// Runs a command, and says how it ended.
fn run(words: Vec<OsString>) -> (&'static str, String) {
    sources::open();
    let arguments = words::parse(&words).map_err(Failure::from);
    match arguments.and_then(|arguments| arguments.run(&Watchdog::default())) {
        Ok(()) => ("done", String::new()),
        Err(failure) => {
            (failure.sort(), failure.complaint().map(|cause| cause.to_string()).unwrap_or_default())
        }
    }
}

/// Dropping it cancels the work.
#[pyclass(frozen, module = "bezzel._native")]
pub struct Task {
    control: Arc<Mutex<Control>>,
    events: Mutex<Option<Receiver<Event>>>,
    process: u32,
}

#[pymethods]
impl Task {
    #[new]
    fn new(words: Vec<OsString>) -> PyResult<Self> {
        let (control, (sender, events)) = (Arc::default(), mpsc::sync_channel(AHEAD));
        let line = Arc::new(Line { control: Arc::clone(&control), events: sender, lines: 0.into() });
        worker::start(Box::new(move |rest| {
            host::HOST.set(Some(line.clone()));
            let (sort, text) = catch_unwind(AssertUnwindSafe(|| run(words)))
                .unwrap_or_else(|panic| ("fault", fault(&*panic)));
            host::HOST.set(None);
            host::ATTACHED.take();
            // The next task should find this thread free, unless it may have to wait for a reader.
            if line.lines.load(Relaxed) < AHEAD {
                rest();
            }
            let _ = line.events.send((sort, text, Vec::new()));
            rest();
        }))?;
        Ok(Self { control, events: Mutex::new(Some(events)), process: std::process::id() })
    }

    /// The next event, if it comes within so many milliseconds.
    fn wait(&self, py: Python<'_>, milliseconds: u64) -> Option<Event> {
        let lost = |cause: &str| Some(("fault", cause.to_owned(), Vec::new()));
        if self.process != std::process::id() {
            return lost("this work belongs to the process that began it");
        }
        py.detach(|| {
            match lock(&self.events)
                .as_ref()
                .map(|events| events.recv_timeout(Duration::from_millis(milliseconds)))
            {
                Some(Ok(event)) => Some(event),
                Some(Err(RecvTimeoutError::Timeout)) => None,
                _ => lost("this work has ended"),
            }
        })
    }

    fn progress(&self) -> f64 {
        lock(&self.control).budget.as_ref().map_or(0.0, Budget::progress)
    }

    /// Why the work should have stopped by now, if it should.
    fn overdue(&self) -> Option<String> {
        let error = lock(&self.control).budget.as_ref()?.check().err()?;
        Failure::from(error).complaint().map(|complaint| complaint.to_string())
    }

    /// Stops the work, whose last lines can still be read.
    fn stop(&self) {
        let mut control = lock(&self.control);
        control.is_cancelled = true;
        control.budget.iter().for_each(Budget::cancel);
    }

    fn cancel(&self) {
        if self.process == std::process::id() {
            self.stop();
            lock(&self.events).take();
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.cancel();
    }
}

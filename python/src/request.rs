//! A request as an object of Python's, and the ways to run it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use bezzel::files::{Merged, Opened};
use bezzel::{Arity, Command, Complaint, Error};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::attempt;
use crate::errors::{Failure, Raise, guarded};
use crate::events::Message;
use crate::task::Task;

type Text<'py> = Bound<'py, PyString>;

#[pyclass(frozen, module = "bezzel._native")]
pub struct Request(bezzel::Request);

#[pymethods]
impl Request {
    /// The operands go by their position, and each keyword comes with the text of its value. With
    /// `as_text`, the caller will read only the views of the answers, and not their JSON.
    #[new]
    fn new(
        py: Python<'_>,
        command: &str,
        operands: Vec<Text<'_>>,
        keywords: Vec<(String, Text<'_>)>,
        as_text: bool,
    ) -> PyResult<Self> {
        let command: Command = command.parse().or_raise(py)?;
        let mut request = Self(bezzel::Request::new(command));
        request.0.as_text = as_text;
        // A checkpoint stores how its answer was shown.
        request.0.json = !as_text && Command::LONG.contains(&command);
        let mut operands = operands.iter();
        for field in bezzel::Request::FIELDS {
            if field.is_operand && field.commands.contains(&command) {
                let most = if field.arity() == Arity::Many { usize::MAX } else { 1 };
                operands.by_ref().take(most).try_for_each(|text| request.set(field.name, text))?;
            }
        }
        request.with(&keywords)
    }

    /// The request that [`Self::checked_json`] wrote, with more keywords.
    #[staticmethod]
    fn from_json(py: Python<'_>, json: &str, keywords: Vec<(String, Text<'_>)>) -> PyResult<Self> {
        let request = serde_json::from_str(json).map_err(|error| {
            Failure::Fault(format!("cannot read the request, which another version may have sent: {error}"))
        });
        Self(request.or_raise(py)?).with(&keywords)
    }

    /// Refuses bad input, and gives the request as JSON for another machine, with the contents of its files.
    fn checked_json(&self, py: Python<'_>) -> PyResult<String> {
        let check = || {
            let ignore = Arc::new(|_| Ok(()));
            let opened = Opened::new(self.0.clone(), &*ignore)?;
            opened.check(false, ignore)?;
            Ok(serde_json::to_string(opened.request()).expect("a request is plain data"))
        };
        py.detach(|| guarded(check)).or_raise(py)
    }

    /// All the messages at once, if the request proves to be small. Otherwise it must be started.
    fn attempt(&self, py: Python<'_>) -> Option<Vec<Message>> {
        py.detach(|| attempt::run(&self.0))
    }

    /// Begins the work on a thread of its own.
    fn start(&self, py: Python<'_>) -> PyResult<Task> {
        let request = self.0.clone();
        Task::start(&self.0, |budget, listener| Opened::new(request, &*listener)?.run(budget, listener))
            .or_raise(py)
    }

    /// Begins to merge the checkpoints of shards. They state the question, so only `output`, `against` and
    /// the fields for running are taken from this request.
    fn merge(&self, py: Python<'_>, checkpoints: Vec<PathBuf>) -> PyResult<Task> {
        let own = (self.0.output.clone(), self.0.against.clone(), self.0.verbose);
        let task = Task::start(&self.0, move |budget, listener| {
            let mut merged = Merged::read(&checkpoints, budget)?;
            (merged.request.output, merged.request.against, merged.request.verbose) = own;
            merged.run(budget, listener)
        });
        task.or_raise(py)
    }

    #[getter]
    fn is_verbose(&self) -> bool {
        self.0.verbose
    }

    #[getter]
    fn has_checkpoint(&self) -> bool {
        self.0.checkpoint.is_some()
    }
}

impl Request {
    fn with(mut self, keywords: &[(String, Text<'_>)]) -> PyResult<Self> {
        keywords.iter().try_for_each(|(keyword, text)| {
            self.set(&keyword.trim_end_matches('_').replace('_', "-"), text)
        })?;
        Ok(self)
    }

    fn set(&mut self, name: &str, text: &Text<'_>) -> PyResult<()> {
        let outcome = match text.to_str() {
            Ok(text) => self.0.set(name, text),
            // The name of a file need not be Unicode.
            Err(_) => match text.extract::<OsString>() {
                Ok(path) => self.0.set(name, path),
                Err(error) => bezzel::Field::named(name).and_then(|field| {
                    let mut complaint = Complaint::new(format!("the input is not text: {error}"));
                    complaint.field = Some(field.name);
                    Err(Error::from(complaint))
                }),
            },
        };
        outcome.or_raise(text.py())
    }
}

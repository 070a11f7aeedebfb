//! Requests that name files: boards to read, pictures and proofs to write, and checkpoints. The command
//! line and Python share this. It needs the feature `files`, and nothing else in the library opens a file.

mod clashes;
mod drafts;
mod merge;
mod outputs;
mod proof;
mod saving;
mod sources;
mod store;

use std::sync::Arc;
use std::time::Duration;

pub use drafts::abandon;
pub use merge::Merged;
pub use saving::is_saving;
pub use store::{is_in_use, read_checkpoint, reserve_checkpoint, suits};

use crate::error::{Error, Result};
use crate::request::{Listener, Request, Session};
use crate::run::Budget;
use outputs::OutputFiles;

/// How long a question is tried, to find the mistakes that show only once it is put.
const TRIAL: Duration = Duration::from_millis(500);

/// A request whose input has been read from its files, and whose files for the answer can be written.
///
/// ```
/// use std::sync::Arc;
/// use bezzel::{Command, Request, files::Opened};
///
/// let folder = tempfile::tempdir()?;
/// let mut request = Request::new(Command::Show);
/// request.set("board", "3x3")?;
/// request.output = Some(folder.path().join("board.svg"));
/// let (budget, ignore) = (request.budget(), Arc::new(|_| Ok(())));
/// Opened::new(request, &*ignore)?.run(&budget, ignore)?;
/// assert!(folder.path().join("board.svg").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Opened {
    request: Request,
    outputs: OutputFiles,
}

impl Opened {
    /// Reads the files that the board, the regions and `against` name. `-` is standard input.
    ///
    /// # Errors
    /// A file cannot be read or written, or an output would replace a file that must stay.
    pub fn new(mut request: Request, listener: &dyn Listener) -> Result<Self> {
        request.check_fields()?;
        let outputs = OutputFiles::prepare(&request, &sources::paths(&request))?;
        sources::load(&mut request, listener)?;
        Ok(Self { request, outputs })
    }

    /// The request, with the contents of each file in the place of its name.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// As [`Request::run`], and with the files of `output`, `proof` and `checkpoint`.
    ///
    /// # Errors
    /// As for [`Request::run`], or a file cannot be written.
    pub fn run(&self, budget: &Budget, listener: Arc<dyn Listener>) -> Result<()> {
        let mut session = Session::start(&self.request, budget, listener)?;
        session.outputs = Some(&self.outputs);
        let work = session.prepare().map_err(|error| sources::explain_refusal(&self.request, error))?;
        match &self.request.checkpoint {
            Some(path) => saving::run(path, session, work),
            None => session.run(work),
        }
    }

    /// Refuses bad input, without doing the work. With `tries`, the work runs for a moment, and keeps nothing.
    ///
    /// # Errors
    /// The request is wrong. A limit that shows only in the work may be this machine's alone, and is no error.
    pub fn check(&self, tries: bool, listener: Arc<dyn Listener>) -> Result<()> {
        check(&self.request, tries, listener).map_err(|error| sources::explain_refusal(&self.request, error))
    }
}

/// Whether [`Opened`] might read or write a file, or read standard input, for this request. If not,
/// [`Request::run`] gives the same answers, and may be run twice with no trace.
pub fn may_use_files(request: &Request) -> bool {
    request.given_fields().any(|given| given.names_file) || sources::may_name_files(request)
}

fn check(request: &Request, tries: bool, listener: Arc<dyn Listener>) -> Result<()> {
    let mut session = Session::start(request, &Budget::default(), listener)?;
    let work = session.prepare()?;
    session.options.budget = Budget::default().with_timeout(TRIAL);
    match tries.then(|| work(&session)) {
        Some(refusal @ Err(Error::Input(_))) => refusal,
        _ => Ok(()),
    }
}

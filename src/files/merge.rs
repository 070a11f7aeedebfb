//! The answer that finished shards add up to.

use std::path::PathBuf;
use std::sync::Arc;

use super::outputs::OutputFiles;
use super::saving::kept_in;
use super::sources;
use super::store::read_checkpoint;
use crate::error::Result;
use crate::request::{Listener, Request, Session};
use crate::run::{Budget, Checkpoint};

/// The sums of all the shards of one question.
pub struct Merged {
    /// The question, as the first shard put it. Before it is run, the fields that say how it is run and
    /// shown may be changed, and `output` and `against` may be set.
    pub request: Request,
    sums: Checkpoint,
    files: Vec<PathBuf>,
}

impl Merged {
    /// Reads the checkpoint of each shard, in any order.
    ///
    /// # Errors
    /// A file cannot be read, or as for [`Checkpoint::merge`].
    pub fn read(files: &[PathBuf], budget: &Budget) -> Result<Self> {
        let read = |path: &PathBuf| {
            budget.check().and_then(|()| Ok((format!("`{}`", path.display()), read_checkpoint(path)?)))
        };
        let sums = Checkpoint::merge(&files.iter().map(read).collect::<Result<Vec<_>>>()?)?;
        let mut request = Request::from_subject(&sums.subject(), &sums.presentation())?;
        // The shards have been accepted, so the board's labels are not held against them now.
        request.draws_squares = true;
        Ok(Self { request, sums, files: files.to_vec() })
    }

    /// Asks the question again. It finds every sum there, so nothing is counted.
    ///
    /// # Errors
    /// As for [`Opened::run`](super::Opened::run).
    pub fn run(&self, budget: &Budget, listener: Arc<dyn Listener>) -> Result<()> {
        let budget = kept_in(self.sums.clone(), &self.request, budget);
        let (mut request, mut read) = (self.request.clone(), self.files.clone());
        read.extend(sources::paths(&Request {
            board: None,
            regions: None,
            weights: None,
            ..request.clone()
        }));
        request.check_fields()?;
        sources::load_terms(&mut request, &*listener)?;
        let mut session = Session::start(&request, &budget, listener)?;
        let outputs = OutputFiles::prepare(&request, &read)?;
        session.outputs = Some(&outputs);
        let work = session.prepare()?;
        work(&session)
    }
}

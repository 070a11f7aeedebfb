//! Runs a request under its checkpoint, and saves the work as it goes.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::store::Store;
use crate::error::{Complaint, Error, Result, phrase};
use crate::request::{Event, Request, Session, Work};
use crate::run::{Budget, Checkpoint, Shard};

/// How often the saving thread looks whether a save is due.
const TICK: Duration = Duration::from_millis(20);

static SAVES_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

/// Whether a checkpoint is being written. A program that is told to end should wait for that.
pub fn is_saving() -> bool {
    SAVES_UNDER_WAY.load(Relaxed) > 0
}

fn save(store: &mut Store, checkpoint: &Checkpoint) -> Result<()> {
    SAVES_UNDER_WAY.fetch_add(1, Relaxed);
    let saved = store.save(checkpoint);
    SAVES_UNDER_WAY.fetch_sub(1, Relaxed);
    saved
}

/// The budget, with its work kept in this checkpoint.
pub(super) fn kept_in(checkpoint: Checkpoint, request: &Request, budget: &Budget) -> Budget {
    // Where nothing is counted after an optimum, its shards share the proof.
    let checkpoint = if request.no_count { checkpoint.with_shared_proofs() } else { checkpoint };
    budget.clone().with_checkpoint(&checkpoint)
}

/// Whether several values of m or n are asked for, or several numbers of riders.
fn is_series(request: &Request) -> bool {
    [&request.m, &request.n, &request.riders]
        .into_iter()
        .flatten()
        .any(|values| values.parse::<u64>().is_err())
}

pub(super) fn run(path: &Path, mut session: Session, work: Work) -> Result<()> {
    let request = session.request;
    session.check_device()?;
    let fresh = Checkpoint::new(request.subject(), request.shard.unwrap_or(Shard::WHOLE));
    let (mut store, checkpoint) = Store::open(path, fresh).map_err(|error| error.about("checkpoint"))?;
    let checkpoint = checkpoint.with_period(request.checkpoint_every.unwrap_or(Checkpoint::PERIOD));
    let checkpoint = if is_series(request) { checkpoint.with_answers() } else { checkpoint };
    checkpoint.present(request.presentation());
    if let (done @ 1.., all) = checkpoint.units() {
        session.describe(&format_args!("going on from {}: {done} of {all} units are done", store.name));
    }
    session.options.budget = kept_in(checkpoint.clone(), request, &session.options.budget);
    let outcome = work_and_save(&mut store, &checkpoint, &session, work);
    if let Err(refusal) = checkpoint.check_match() {
        return outcome.and(Err(refusal));
    }
    if outcome.is_ok() {
        checkpoint.finish();
    }
    match (save(&mut store, &checkpoint), &outcome, request.shard) {
        // The file is all that a shard gives.
        (Err(error), Ok(()), Some(_)) => return Err(error),
        (Err(error), ..) => session.warn(error.to_string()),
        (Ok(()), Ok(()), Some(shard)) => session.describe(&format_args!("shard {shard} is finished")),
        (Ok(()), Ok(()) | Err(Error::Input(_) | Error::Limit(_)), _) => {}
        (Ok(()), Err(Error::Incomplete(complaint)), _) if complaint.field == Some("memory") => {
            session.remark(format!("saved in {}", store.name));
        }
        (Ok(()), Err(Error::OutOfMemory(_) | Error::Disagreement(_) | Error::Difference(_)), _) => {
            session.remark(format!("saved in {}", store.name));
        }
        (Ok(()), Err(_), _) => session.remark(format!("saved in {}; the same command goes on", store.name)),
    }
    outcome
}

/// Does the work, while another thread saves when that is due, and at once when the work is told to stop.
fn work_and_save(store: &mut Store, checkpoint: &Checkpoint, session: &Session, work: Work) -> Result<()> {
    let (budget, listener) = (&session.options.budget, &session.listener);
    let warn = |warning: String| drop(listener.hear(Event::Warning(warning.into())));
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        let saver = move || {
            let (mut has_failed, mut has_stopped, mut has_warned_of_memory) = (false, false, false);
            while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if checkpoint.has_skipped_layer() && !std::mem::replace(&mut has_warned_of_memory, true) {
                    warn(
                        "the memory has no room to copy a table for the checkpoint; an earlier one stands"
                            .into(),
                    );
                }
                let stops = budget.check().is_err() && !std::mem::replace(&mut has_stopped, true);
                if (stops || checkpoint.is_due()) && checkpoint.check_match().is_ok() {
                    let failure = save(store, checkpoint).err();
                    if let Some(error) = failure.as_ref().filter(|_| !has_failed) {
                        warn(format!("{error}; the last save stands, and the run goes on"));
                    }
                    has_failed = failure.is_some();
                }
            }
        };
        thread::Builder::new().spawn_scoped(scope, saver).map_err(|error| {
            Error::Incomplete(Complaint::new(phrase!["cannot start a thread: ", error.to_string()]).into())
        })?;
        session.finish(work)
    })
}

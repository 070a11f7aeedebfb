//! Threads with deep stacks, kept for the next task: starting one costs more than a small count.

use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};
use std::{io, process, thread};

use crate::watchdog::STACK_BYTES;

const MOST_IDLE: usize = 8;

/// It calls its argument once the thread is as good as free.
type Job = Box<dyn FnOnce(&mut dyn FnMut()) + Send>;

/// Each with its process, since a fork takes no thread along. For the same reason nobody waits for the lock.
static IDLE: Mutex<Vec<(u32, Sender<Job>)>> = Mutex::new(Vec::new());

pub fn start(job: Job) -> io::Result<()> {
    let job = match IDLE.try_lock().ok().and_then(|mut idle| idle.pop()) {
        Some((owner, worker)) if owner == process::id() => match worker.send(job) {
            Ok(()) => return Ok(()),
            Err(refused) => refused.0,
        },
        Some(forked) => {
            std::mem::forget(forked);
            job
        }
        None => job,
    };
    let work = move || {
        let mut next = Some(job);
        while let Some(job) = next {
            let (sender, jobs) = mpsc::channel();
            let mut sender = Some(sender);
            job(&mut || {
                if let Some(mut idle) = IDLE.try_lock().ok().filter(|idle| idle.len() < MOST_IDLE) {
                    idle.extend(sender.take().map(|sender| (process::id(), sender)));
                }
            });
            drop(sender);
            next = jobs.recv().ok();
        }
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
}

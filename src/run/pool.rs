//! A pool of threads for work that comes in bursts of a millisecond, as the layers of a table do.
//! A thread that is started or woken for so short a time tends to be put on its waker's core, so
//! the pool's threads spin for a moment between bursts, and do not sleep.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

use super::Budget;
use super::clock::Instant;
use crate::error::Result;

/// How long an idle thread waits for the next burst before it sleeps. Hand-set, to outlast the gap between layers.
const SPIN_TIME: Duration = Duration::from_millis(3);

/// Started at the first need. If the system has no threads to give, the caller works alone.
#[derive(Default)]
pub(super) struct Pool(OnceLock<Option<ThreadPool>>);

/// Takes its thread off the count of busy ones when it is dropped, even in a panic.
struct BusyGuard<'a>(&'a AtomicUsize);

impl Drop for BusyGuard<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

fn spin() {
    let start = Instant::now();
    while rayon_core::yield_now() == Some(Yield::Idle) && start.elapsed() < SPIN_TIME {
        std::thread::yield_now();
    }
}

impl Budget {
    /// Runs the tasks on one thread for each scratch space, the caller's among them, until a task fails.
    /// The tasks must be short, and must not recurse deeply, since the pool's stacks are small.
    pub(crate) fn deal<B: Send, T>(
        &self,
        scratches: &mut [B],
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut B, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let tasks = Mutex::new((tasks, Ok(())));
        let shared = || tasks.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || Some(shared()).filter(|shared| shared.1.is_ok())?.0.next();
        let serve = |scratch: &mut B| {
            while let Some(task) = next() {
                if let Err(error) = self.check().and_then(|()| work(scratch, task)) {
                    shared().1 = Err(error);
                }
            }
        };
        let (own, others) = scratches.split_first_mut().expect("there is a scratch space for the caller");
        let helpers = others.len();
        let others = Mutex::new(others.iter_mut());
        let next_scratch = || others.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.with_pool(helpers, &mut || serve(own), &|| next_scratch().into_iter().for_each(serve));
        std::mem::replace(&mut shared().1, Ok(()))
    }

    /// Runs `own` on this thread, and `help` on so many of the pool's, and waits for them all.
    fn with_pool(&self, helpers: usize, own: &mut dyn FnMut(), help: &(dyn Fn() + Sync)) {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads().max(2) - 1).build().ok();
        let Some(pool) = (if helpers == 0 { &None } else { self.pool.0.get_or_init(start) }) else {
            return own();
        };
        let busy = AtomicUsize::new(helpers);
        pool.in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    let _guard = BusyGuard(&busy);
                    help();
                    rayon_core::spawn(spin);
                });
            }
            own();
            while busy.load(Relaxed) > 0 {
                std::thread::yield_now();
            }
        });
    }
}

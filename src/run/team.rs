//! A team of threads, which take numbered units from a shared counter.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Budget;
use crate::error::{Error, Result};

/// Engines recurse once for each piece. Pages that are not touched cost nothing.
const STACK_BYTES: usize = 64 << 20;

/// The units that are left, as one member of a team sees them.
pub(crate) struct Queue<'a> {
    next: &'a AtomicUsize,
    units: usize,
}

impl Iterator for Queue<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&unit| unit < self.units)
    }
}

impl Budget {
    /// Runs `member` on up to `threads` threads, this one among them, until the units are gone.
    /// When one member fails, the others are stopped through the budget that they are given.
    pub(crate) fn team<T: Send>(
        &self,
        threads: usize,
        units: usize,
        member: impl Fn(&Budget, Queue) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        if threads.min(units) <= 1 {
            return Ok(vec![member(self, Queue { next: &next, units })?]);
        }
        let shared = self.for_team();
        let work = || member(&shared, Queue { next: &next, units }).inspect_err(|_| shared.abandon());
        let mut results = std::thread::scope(|scope| {
            // If the system has no more threads to give, fewer do the work.
            let spawn =
                |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
            let others: Vec<_> = (1..threads.min(units)).map_while(spawn).collect();
            let mut results = vec![work()];
            let joined = others.into_iter().map(|other| other.join());
            results
                .extend(joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))));
            results
        });
        // The cause comes before the interruptions that it led to.
        results.sort_by_key(|result| matches!(result, Err(Error::Interrupted)));
        results.into_iter().collect()
    }
}

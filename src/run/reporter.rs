//! Reports progress from within the work, for a caller that has no thread to watch it from.

use std::sync::Mutex;
use std::time::Duration;

use super::clock::Instant;

pub(super) struct Reporter {
    period: Duration,
    last: Mutex<Instant>,
    report: Box<dyn Fn() + Send + Sync>,
}

impl Reporter {
    pub fn new(period: Duration, report: Box<dyn Fn() + Send + Sync>) -> Self {
        Self { period, last: Instant::now().into(), report }
    }

    /// One thread reports at a time, and the others do not wait for it.
    pub fn report_if_due(&self) {
        if let Ok(mut last) = self.last.try_lock()
            && last.elapsed() >= self.period
        {
            (self.report)();
            *last = Instant::now();
        }
    }
}

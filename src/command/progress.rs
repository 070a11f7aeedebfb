//! The progress bar, which appears on a terminal once a run has lasted a second.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use bezzel::{Budget, Sizes};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::terminal;

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// There is one screen, so there is one bar.
static METER: Mutex<Option<Meter>> = Mutex::new(None);

fn meter() -> MutexGuard<'static, Option<Meter>> {
    METER.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Meter {
    budget: Budget,
    sizes: Sizes,
    /// When the computation at hand began.
    began: Instant,
    share: f64,
    bar: Option<ProgressBar>,
}

impl Meter {
    fn tick(&mut self) {
        let share = self.budget.progress();
        if share < self.share {
            self.began = Instant::now();
        }
        self.share = share;
        let bar = self.bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{prefix}{bar:30} {percent:>3}% {elapsed_precise} {wide_msg}");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(STEPS).with_style(style).with_elapsed(DELAY)
        });
        bar.set_prefix(self.sizes.caption().map(|caption| caption + " ").unwrap_or_default());
        bar.set_position((share * STEPS as f64) as u64);
        let headline = self.budget.headline();
        bar.set_message(if headline.is_empty() { estimate(self.began.elapsed(), share) } else { headline });
    }
}

fn estimate(spent: Duration, share: f64) -> String {
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86400);
    match Duration::try_from_secs_f64(spent.as_secs_f64() * (1.0 - share) / share) {
        _ if share <= 0.0 || spent < TICK => "estimating".to_owned(),
        Ok(left) if left < CENTURY => format!("about {} left", HumanDuration(left)),
        _ => "more than a century left".to_owned(),
    }
}

/// Keeps the bar up until it is dropped.
pub struct Progress(());

impl Progress {
    pub fn show(budget: &Budget) -> Self {
        if terminal::is_watched() {
            *meter() = Some(Meter {
                budget: budget.clone(),
                sizes: Sizes::default(),
                began: Instant::now(),
                share: 0.0,
                bar: None,
            });
            // Nothing waits for this thread, and the work can do without it.
            let _ = thread::Builder::new().spawn(|| {
                thread::sleep(DELAY);
                while meter().as_mut().map(Meter::tick).is_some() {
                    thread::sleep(TICK);
                }
            });
        }
        Self(())
    }
}

/// Notes that the work on another problem begins.
pub fn turn_to(sizes: Sizes) {
    if let Some(meter) = meter().as_mut() {
        (meter.sizes, meter.began, meter.share) = (sizes, Instant::now(), 0.0);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        remove();
    }
}

/// Takes the bar off the screen for good.
pub fn remove() {
    if let Some(Meter { bar: Some(bar), .. }) = &meter().take() {
        bar.finish_and_clear();
    }
}

/// Hides the bar while `write` writes.
pub fn without_bar<T>(write: impl FnOnce() -> T) -> T {
    match &*meter() {
        Some(Meter { bar: Some(bar), .. }) => bar.suspend(write),
        _ => write(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_scales_the_time_spent() {
        let minute = Duration::from_secs(60);
        assert_eq!(estimate(minute, 0.25), "about 3 minutes left");
        assert_eq!(estimate(minute, 0.0), "estimating");
        assert_eq!(estimate(minute, 1e-300), "more than a century left");
    }
}

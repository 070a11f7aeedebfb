//! Extrapolates the time and the memory of a sequence's terms, where a term cannot be measured.

use super::Forecast;

/// A quicker term says little about the growth, since fixed costs make up most of its time. Hand-set.
const LEAST_SECONDS: f64 = 0.01;
/// The growth is taken over up to so many steps. An even number evens out the difference between odd and even sizes.
const STEPS: usize = 2;

/// The terms that have been measured so far.
#[derive(Default)]
pub(crate) struct Trend {
    /// Each with its index, which rises.
    measured: Vec<(u64, Forecast)>,
}

impl Trend {
    /// Notes a term's forecast. If that has only lower bounds, it raises them to a geometric series through the latest terms.
    pub fn follow(&mut self, index: u64, forecast: Forecast) -> Forecast {
        if !forecast.at_least {
            self.measured.extend((forecast.seconds >= LEAST_SECONDS).then_some((index, forecast)));
            return forecast;
        }
        let [(from, first), .., (to, last)] = self.measured[self.measured.len().saturating_sub(STEPS + 1)..]
        else {
            return forecast;
        };
        let spans = (index - to) as f64 / (to - from) as f64;
        let extended = |first: f64, last: f64| {
            (last * (last / first.max(f64::MIN_POSITIVE)).max(1.0).powf(spans)).min(f64::MAX)
        };
        let seconds = extended(first.seconds, last.seconds);
        let bytes = if first.bytes == 0 {
            last.bytes
        } else {
            extended(first.bytes as f64, last.bytes as f64) as u64
        };
        // A trend that falls short of what was measured has been broken, and so predicts nothing.
        if seconds < forecast.seconds {
            self.measured.clear();
            return Forecast { bytes: bytes.max(forecast.bytes), ..forecast };
        }
        Forecast {
            seconds,
            bytes: bytes.max(forecast.bytes),
            at_least: false,
            extrapolated: true,
            ..forecast
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lower_bounds_are_raised_to_the_growth_over_the_last_two_steps() {
        let term = |seconds, bytes, at_least| Forecast { seconds, bytes, at_least, ..Forecast::default() };
        let mut trend = Trend::default();
        assert_eq!(trend.follow(1, term(3.0, 5, true)), term(3.0, 5, true));
        for (index, seconds, bytes) in [(2, 0.001, 1), (3, 0.25, 100), (4, 3.0, 100), (5, 4.0, 400)] {
            assert_eq!(trend.follow(index, term(seconds, bytes, false)), term(seconds, bytes, false));
        }
        assert_eq!(
            trend.follow(7, term(12.0, 500, true)),
            Forecast { extrapolated: true, ..term(64.0, 1600, false) }
        );
        assert_eq!(trend.follow(7, term(99.0, 500, true)), term(99.0, 1600, true));
        assert_eq!(trend.follow(8, term(99.0, 500, true)), term(99.0, 500, true));
    }
}

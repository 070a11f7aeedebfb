//! The values of flags: ranges, sizes, times and names.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::time::Duration;

use bezzel::{Error, Rule};
use clap::builder::{PossibleValuesParser, TypedValueParser};

const MOST_THREADS: usize = 4096;
/// JSON carries n as a number, which is exact within 53 bits.
const LARGEST_N: u64 = 1_000_000_000_000_000;

/// One of `all`, by name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).try_map(move |word| {
        all.iter().copied().find(|&value| name(value).eq_ignore_ascii_case(&word)).ok_or("unknown name")
    })
}

pub fn rule(text: &str) -> Result<Rule, String> {
    text.parse().map_err(|error| match error {
        Error::Input(complaint) => format!("{}; {}", complaint.cause, complaint.mend.unwrap_or_default()),
        other => other.to_string(),
    })
}

/// Values of n, as ranges that rise. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbers(pub Vec<RangeInclusive<u64>>);

impl Numbers {
    pub fn each(&self) -> impl Iterator<Item = u64> + use<> {
        self.0.clone().into_iter().flatten()
    }
}

pub fn numbers(text: &str) -> Result<Numbers, String> {
    let ranges = text.split(',').map(range).collect::<Result<Vec<_>, _>>()?;
    match ranges.windows(2).find(|pair| pair[0].end() >= pair[1].start()) {
        Some(pair) => Err(format!("the values must rise, and {} follows {}", pair[1].start(), pair[0].end())),
        None => Ok(Numbers(ranges)),
    }
}

fn range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let end = |end: &str| {
        let value = end.trim().parse().ok().filter(|&n| n <= LARGEST_N);
        value.ok_or("write a whole number from 0 to 10^15, or a range such as 1..12")
    };
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (end(first)?, end(last)?) {
        (first, last) if first > last => Err(format!("the range is empty; write {last}..{first}")),
        (first, last) => Ok(first..=last),
    }
}

pub fn threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads = text.parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= MOST_THREADS);
    threads.ok_or_else(|| format!("write a number from 1 to {MOST_THREADS}"))
}

/// Units are powers of 1024, however they are spelt.
pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let bytes = measure(text).and_then(|(number, unit)| {
        let prefix = unit.strip_suffix("ib").filter(|prefix| !prefix.is_empty());
        let prefix = prefix.or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix)?;
        Some((number * (1u64 << (10 * power)) as f64) as u64)
    });
    bytes.filter(|&bytes| bytes > 0).ok_or("write a size above zero, such as 200M or 4G")
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = measure(text).and_then(|(number, unit)| {
        let seconds = match unit.as_str() {
            "ms" => 0.001,
            "" | "s" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            "d" => 86400.0,
            _ => return None,
        };
        Duration::try_from_secs_f64(number * seconds).ok()
    });
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("write a time above zero: seconds, or such as 5m or 2h")
}

/// A decimal number, and its unit in lower case.
fn measure(text: &str) -> Option<(f64, String)> {
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    Some((number.parse().ok()?, unit.trim().to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        let sizes = ["200M", "4gb", "1.5KiB", "1000"].map(bytes);
        assert_eq!(sizes, [200 << 20, 4 << 30, 1536, 1000].map(Ok));
        for text in ["", "0", "-1G", "G", "4X", "4ib", "nan", "1e9"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times() {
        let times = ["5", "0.25", "5m", "2h", "20ms"].map(|text| duration(text).unwrap().as_millis());
        assert_eq!(times, [5000, 250, 300_000, 7_200_000, 20]);
        for text in ["", "0", "-1", "inf", "5x", "99999999999999999999999d"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn ranges() {
        assert_eq!(numbers("0..2,3, 8").unwrap().each().collect::<Vec<_>>(), [0, 1, 2, 3, 8]);
        for text in ["", "5..2", "1..", "-1..3", "1...3", "1..99999999999999999999", "1,", "1..3,3", "1,000"]
        {
            assert!(numbers(text).is_err(), "{text}");
        }
    }
}

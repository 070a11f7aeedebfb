//! The values of one size that a request asks for: `8`, `1..12`, `4,6,8..10` or `1..`.

use std::ops::RangeInclusive;

use super::Request;
use super::values::invalid;
use crate::error::Result;

/// JSON carries n as a number, which is exact within 53 bits.
pub(super) const LARGEST_N: u64 = 1_000_000_000_000_000;

/// Ranges that rise. There is at least one, and the last is endless if it ends at `u64::MAX`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Numbers(pub Vec<RangeInclusive<u64>>);

impl Numbers {
    /// Reads the text of this field.
    pub fn read(field: &'static str, text: &str) -> Result<Self> {
        let ranges = text.split(',').map(range).collect::<Result<Vec<_>, _>>();
        let ranges = ranges.map_err(|mend| invalid(field, text, mend))?;
        match ranges.windows(2).find(|pair| pair[0].end() >= pair[1].start()) {
            Some(pair) if *pair[0].end() == u64::MAX => {
                Err(invalid(field, text, "put the endless range last"))
            }
            Some(pair) => {
                let mend = format!("the values must rise, and {} follows {}", pair[1].start(), pair[0].end());
                Err(invalid(field, text, mend))
            }
            None => Ok(Self(ranges)),
        }
    }

    pub fn each(&self) -> impl Iterator<Item = u64> + use<> {
        self.0.clone().into_iter().flatten()
    }

    pub fn first(&self) -> u64 {
        *self.0[0].start()
    }

    pub fn last(&self) -> u64 {
        *self.0[self.0.len() - 1].end()
    }

    pub fn is_endless(&self) -> bool {
        self.last() == u64::MAX
    }

    pub fn is_several(&self) -> bool {
        self.first() < self.last()
    }

    pub fn has_gap(&self) -> bool {
        self.0.windows(2).any(|pair| pair[0].end() + 1 < *pair[1].start())
    }

    /// Those from `least` on.
    pub fn each_from(&self, least: u64) -> impl Iterator<Item = u64> + use<> {
        self.0.clone().into_iter().flat_map(move |range| least.max(*range.start())..=*range.end())
    }
}

impl Request {
    pub(super) fn numbers(&self) -> Result<Option<Numbers>> {
        self.n.as_deref().map(|text| Numbers::read("n", text)).transpose()
    }
}

fn range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let end = |end: &str| {
        let value = end.trim().parse().ok().filter(|&n| n <= LARGEST_N);
        value.ok_or("write a whole number from 0 to 10^15, or a range such as 1..12")
    };
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let is_endless = last.trim().is_empty() && text.contains("..");
    match (end(first)?, if is_endless { u64::MAX } else { end(last)? }) {
        (first, last) if first > last => Err(format!("the range is empty; write {last}..{first}")),
        (first, last) => Ok(first..=last),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges() {
        assert_eq!(Numbers::read("n", "0..2,3, 8").unwrap().each().collect::<Vec<_>>(), [0, 1, 2, 3, 8]);
        assert!(Numbers::read("n", "1,5..").unwrap().is_endless());
        for text in [
            "",
            "5..2",
            "..",
            "..5",
            "1..,9",
            "-1..3",
            "1...3",
            "1..99999999999999999999",
            "1,",
            "1..3,3",
            "1,000",
        ] {
            assert!(Numbers::read("n", text).is_err(), "{text}");
        }
    }
}

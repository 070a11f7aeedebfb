//! A set of numbers that are mostly consecutive.

use serde::{Deserialize, Serialize};

/// Half-open, ascending and apart.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Ranges(Vec<[usize; 2]>);

impl Ranges {
    pub fn below(end: usize) -> Self {
        Self((end > 0).then_some([0, end]).into_iter().collect())
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|[start, end]| end - start).sum()
    }

    pub fn lies_below(&self, end: usize) -> bool {
        self.0.as_flattened().is_sorted_by(|a, b| a < b) && self.0.last().is_none_or(|last| last[1] <= end)
    }

    pub fn contains(&self, number: usize) -> bool {
        self.0.as_flattened().partition_point(|&edge| edge <= number) % 2 == 1
    }

    pub fn insert(&mut self, number: usize) {
        assert!(!self.contains(number), "a unit is done once");
        let at = self.0.partition_point(|range| range[0] < number);
        let after = self.0.get(at).is_some_and(|next| next[0] == number + 1).then(|| self.0.remove(at));
        let end = after.map_or(number + 1, |next| next[1]);
        match self.0[..at].last_mut() {
            Some(before) if before[1] == number => before[1] = end,
            _ => self.0.insert(at, [number, end]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_any_order_close_up() {
        let (mut ranges, mut seen) = (Ranges::default(), Vec::new());
        for number in (0..29).map(|turn| turn * 12 % 29) {
            ranges.insert(number);
            seen.push(number);
            assert!(ranges.lies_below(29) && ranges.len() == seen.len());
            assert!((0..30).all(|number| ranges.contains(number) == seen.contains(&number)));
        }
        assert_eq!(ranges.0, [[0, 29]]);
    }
}

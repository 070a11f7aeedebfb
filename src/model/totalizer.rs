//! The totalizer of Bailleux and Boufkhad, "Efficient CNF encoding of Boolean cardinality constraints" (2003): a
//! binary tree of sums in unary, with a quadratic number of clauses.
//!
//! Here each node keeps only the digits that the bounds at the root depend on, so a bound near either end of the
//! range is cheap.

use super::cnf::{Clauses, FALSE, Literal, TRUE};
use crate::algebra::Degrees;
use crate::error::Result;

/// Some digits of a number in unary.
#[derive(Clone)]
pub(crate) struct Unary {
    /// The greatest value that the number can have.
    capacity: usize,
    /// The first digit says that the number is at least this.
    first: usize,
    digits: Vec<Literal>,
}

impl Unary {
    /// The number whose unary digits are these literals. Each must imply the ones before it.
    pub fn new(digits: Vec<Literal>) -> Self {
        Self { capacity: digits.len(), first: 1, digits }
    }

    /// Adds clauses so that each selector, when true, confines the sum of the terms to the matching range.
    pub fn confine(
        clauses: &mut Clauses,
        terms: &[Self],
        ranges: &[Degrees],
        selectors: &[Literal],
    ) -> Result<()> {
        let sum = Self::sum(clauses, terms, ranges)?;
        for (&range, &selector) in ranges.iter().zip(selectors) {
            sum.within(range).into_iter().try_for_each(|bound| clauses.clause(&[-selector, bound]))?;
        }
        Ok(())
    }

    /// The sum of the terms, with the digits that are needed to confine it to any of these ranges.
    pub fn sum(clauses: &mut Clauses, terms: &[Self], ranges: &[Degrees]) -> Result<Self> {
        let capacity = capacity(terms);
        let bounds = ranges.iter().copied().flat_map(bounds).filter(|bound| (1..=capacity).contains(bound));
        match bounds.clone().min().zip(bounds.max()) {
            Some((first, last)) => Self::window(clauses, terms, first, last),
            None => Ok(Self { capacity, first: 1, digits: Vec::new() }),
        }
    }

    /// Two literals that both hold when the number lies in the range.
    pub fn within(&self, range: Degrees) -> [Literal; 2] {
        let [least, past] = bounds(range);
        [self.at_least(least), -self.at_least(past)]
    }

    /// The digit that says that the number is at least this. The sum must have been made for that bound.
    pub fn at_least(&self, bound: usize) -> Literal {
        match bound {
            0 => TRUE,
            _ if bound > self.capacity => FALSE,
            _ => self.digits[bound - self.first],
        }
    }

    /// The digits of the sum from `first` to `last`, as far as it has them.
    fn window(clauses: &mut Clauses, terms: &[Self], first: usize, last: usize) -> Result<Self> {
        if let [only] = terms {
            return Ok(only.clone());
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let a = Self::window(clauses, left, first.saturating_sub(capacity(right)).max(1), last)?;
        let b = Self::window(clauses, right, first.saturating_sub(a.capacity).max(1), last)?;
        let capacity = a.capacity + b.capacity;
        let digit = |sum: usize| {
            let digit = clauses.fresh();
            for part in sum.saturating_sub(b.capacity)..=sum.min(a.capacity) {
                clauses.clause(&[-a.at_least(part), -b.at_least(sum - part), digit])?;
            }
            for part in sum.saturating_sub(b.capacity).max(1)..=sum.min(a.capacity + 1) {
                clauses.clause(&[a.at_least(part), b.at_least(sum + 1 - part), -digit])?;
            }
            Ok(digit)
        };
        Ok(Self { capacity, first, digits: (first..=last.min(capacity)).map(digit).collect::<Result<_>>()? })
    }
}

fn capacity(terms: &[Unary]) -> usize {
    terms.iter().map(|term| term.capacity).sum()
}

/// The least number in a range, and the least past it.
fn bounds(range: Degrees) -> [usize; 2] {
    [range.least as usize, (range.most as usize).saturating_add(1)]
}

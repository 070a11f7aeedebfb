//! Fits a quasi-polynomial by a backtracking search for the cyclotomic factors of its denominator.
//!
//! Berlekamp–Massey needs 2d terms for a recurrence of order d. If the poles are known to be roots of unity,
//! there are few candidates for the denominator, and little more than d terms tell them apart. The limits of
//! the search are hand-set.

use num_bigint::BigInt;

use crate::algebra::Poles;
use crate::algebra::cyclotomic;

/// A choice of poles must fit so many terms beyond those that it needs.
const SPARE: usize = 2;
/// The orders of roots of unity are allowed up to each of these in turn.
const TOP_ORDERS: [usize; 6] = [2, 3, 4, 6, 8, 12];
/// The most nodes of one search.
const MOST_CHOICES: usize = 200_000;
/// Past so many terms, only a general recurrence is looked for.
const MOST_TERMS: usize = 150;

/// Poles whose recurrence the last of these terms obey, for a count that is bounded by a polynomial of this
/// degree. As is usual for Ehrhart series, the multiplicity of an order is assumed to be at most that of each
/// of its divisors.
pub(super) fn search(terms: &[BigInt], degree: u64) -> Option<Poles> {
    if !(SPARE..=MOST_TERMS).contains(&terms.len()) || degree >= MOST_TERMS as u64 {
        return None;
    }
    let word = |number: &BigInt| {
        let low = number.iter_u64_digits().next().unwrap_or(0);
        if *number < BigInt::ZERO { low.wrapping_neg() } else { low }
    };
    let words = |numbers: &[BigInt]| numbers.iter().map(word).collect::<Vec<_>>();
    TOP_ORDERS.into_iter().find_map(|top| {
        let factors = (1..=top).map(|order| words(&cyclotomic(order))).collect();
        let mut search =
            Search { factors, multiplicities: Vec::new(), most: degree as usize + 1, choices: 0 };
        search.extend(words(terms)).then(|| Poles((1..).zip(search.multiplicities).collect()))
    })
}

/// The search works modulo 2^64 for speed. The caller checks its result exactly.
struct Search {
    /// The cyclotomic polynomials, from order 1 up.
    factors: Vec<Vec<u64>>,
    /// The multiplicities chosen so far, from order 1 up.
    multiplicities: Vec<usize>,
    /// The greatest multiplicity.
    most: usize,
    choices: usize,
}

impl Search {
    /// Whether multiplying by factors of the remaining orders can make these terms end in zeros. If so,
    /// `multiplicities` holds the choice.
    fn extend(&mut self, mut terms: Vec<u64>) -> bool {
        let index = self.multiplicities.len();
        if index == self.factors.len() || self.choices > MOST_CHOICES {
            return false;
        }
        let divisors = (0..index).filter(|divisor| (index + 1).is_multiple_of(divisor + 1));
        let most = divisors.map(|divisor| self.multiplicities[divisor]).fold(self.most, usize::min);
        self.multiplicities.push(0);
        loop {
            self.choices += 1;
            if terms[terms.len() - SPARE..] == [0; SPARE] || self.extend(terms.clone()) {
                return true;
            }
            let factor = &self.factors[index];
            if self.multiplicities[index] == most || terms.len() < factor.len() + SPARE - 1 {
                self.multiplicities.pop();
                return false;
            }
            let applied = |window: &[u64]| {
                window.iter().rev().zip(factor).fold(0u64, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(*b)))
            };
            terms = terms.windows(factor.len()).map(applied).collect();
            self.multiplicities[index] += 1;
        }
    }
}

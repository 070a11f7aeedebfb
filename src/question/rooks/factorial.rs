//! The factorial polynomial, and the Ferrers boards that its roots describe.
//!
//! Let at most d rooks fit on a board in a square of side n. Its factorial polynomial is x(x - 1)…(x - n + d + 1) times a
//! monic polynomial of degree d. For columns of heights b(1) ≤ … ≤ b(n) the whole is the product of the x + b(i) - i + 1
//! (Goldman, Joichi and White, "Rook theory I: Rook equivalence of Ferrers boards", 1975). So some Ferrers board has given
//! rook numbers exactly when the other d roots are whole numbers. Each lies below n - d, by what is called its *depth* here.

use num_bigint::{BigInt, BigUint};
use num_integer::binomial;
use num_traits::{One, Zero};

use super::ferrers::Ferrers;
use crate::algebra::dense::{Dense, product};
use crate::algebra::{CompactSort, factors};
use crate::error::Result;
use crate::run::Budget;

/// A factor of higher degree with no small whole root is not split further, which would take seconds.
const MOST_DEGREE_TO_SPLIT: usize = 60;

pub(super) struct FactorialPolynomial {
    /// The number n - d of the roots 0, 1, 2 and so on that any such board has.
    spare: usize,
    /// The depths of the other whole roots that have been found, ascending.
    depths: Vec<u64>,
    /// The monic factor that has the remaining roots. It is 1 if every root is a whole number.
    rest: Dense,
}

impl FactorialPolynomial {
    /// `rooks` is the most that fit.
    pub fn of_ferrers_board(Ferrers { heights }: &Ferrers, rooks: usize, side: usize) -> Self {
        // In a square with just these columns, the roots that any board has get the depths from 1 to `empty`.
        let empty = heights.len() - rooks;
        let mut depths: Vec<u64> =
            (0..).zip(heights).map(|(index, height)| (empty + height - index) as u64).collect();
        depths.sort_unstable();
        for depth in (1..=empty as u64).rev() {
            depths.remove(depths.binary_search(&depth).expect("every board has this root"));
        }
        Self { spare: side - rooks, depths, rest: vec![BigInt::one()] }
    }

    pub fn of(rook_numbers: &[BigUint], side: usize, budget: &Budget) -> Result<Self> {
        let (rooks, mut rest) = (rook_numbers.len() - 1, vec![BigInt::one()]);
        // Horner's rule for falling factorials.
        for (k, number) in rook_numbers.iter().enumerate().skip(1) {
            budget.check()?;
            rest = product(&[-BigInt::from(side - k), BigInt::one()], &rest);
            rest[0] += BigInt::from(number.clone());
        }
        let (spare, mut depths, mut depth) = (side - rooks, Vec::new(), 1);
        // If all the roots left are whole, the least of their depths is at most their mean.
        while let degree @ 1.. = rest.len() - 1
            && (depth <= 2 * side as i64 || BigInt::from(depth - spare as i64) * degree <= rest[degree - 1])
        {
            budget.check()?;
            match without_root(&rest, spare as i64 - depth) {
                Some(quotient) => {
                    rest = quotient;
                    depths.push(depth as u64);
                }
                None => depth += 1,
            }
        }
        Ok(Self { spare, depths, rest })
    }

    /// The board of d columns whose heights strictly increase. Foata and Schützenberger show that each class of Ferrers
    /// boards has one, in "On the rook polynomials of Ferrers relations" (1970).
    pub fn increasing_board(&self) -> Option<Vec<u64>> {
        (self.rest.len() == 1).then(|| (0..).zip(&self.depths).map(|(index, depth)| depth + index).collect())
    }

    /// The number of Ferrers boards with this polynomial and no empty column.
    ///
    /// In a large square, the roots of a board, column by column, begin at 0 and rise by at most 1. Each depth then has one
    /// root more than it has here. The roots of one depth are shared freely among the gaps after those of the next.
    pub fn equivalent_boards(&self) -> BigUint {
        let roots = |depth: u64| {
            self.depths.partition_point(|&own| own <= depth) - self.depths.partition_point(|&own| own < depth)
        };
        let ways = |deeper: &[u64]| {
            let others = if deeper[0] > 1 { roots(deeper[0] - 1) + 1 } else { 0 };
            binomial(BigUint::from(deeper.len() + others), BigUint::from(others))
        };
        if self.rest.len() == 1 {
            self.depths.chunk_by(|a, b| a == b).map(ways).product()
        } else {
            BigUint::ZERO
        }
    }

    /// The factors with their exponents: the linear ones from the lowest root up, and then any others.
    pub fn factors(self) -> Vec<(Dense, usize)> {
        let mut roots = Vec::from_iter(0..self.spare as i64);
        roots.extend(self.depths.iter().map(|&depth| self.spare as i64 - depth as i64));
        roots.sort_unstable();
        let linear = |equal: &[i64]| (vec![BigInt::from(-equal[0]), BigInt::one()], equal.len());
        let mut all = Vec::from_iter(roots.chunk_by(|a, b| a == b).map(linear));
        // The root 0 has been found, so the rest in reverse has the same degree, and the constant term 1.
        let reversed = |polynomial: Dense| Dense::from_iter(polynomial.into_iter().rev());
        match self.rest.len() - 1 {
            0 => {}
            1..=MOST_DEGREE_TO_SPLIT => {
                all.extend(
                    factors(reversed(self.rest)).into_iter().map(|own| (reversed(own.base), own.exponent)),
                );
            }
            _ => all.push((self.rest, 1)),
        }
        all.compact_sort_by_key(|(factor, _)| factor.len());
        all
    }
}

/// The quotient by x - `root`, if that leaves no remainder.
fn without_root(polynomial: &[BigInt], root: i64) -> Option<Dense> {
    // A root divides the constant term, which rules out most numbers at once.
    (root == 0 || (&polynomial[0] % root).is_zero()).then_some(())?;
    let mut quotient = polynomial.to_vec();
    for power in (1..quotient.len()).rev() {
        let carried = &quotient[power] * root;
        quotient[power - 1] += carried;
    }
    quotient.remove(0).is_zero().then_some(quotient)
}

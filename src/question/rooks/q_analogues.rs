//! The q-rook and q-hit numbers of a Ferrers board. \[m\] is 1 + q + … + q^(m-1), and \[m\]! is \[1\]\[2\]…\[m\].

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use super::QAnalogues;
use super::ferrers::Ferrers;
use crate::algebra::dense::{Dense, trimmed};
use crate::error::Result;
use crate::run::Budget;

impl QAnalogues {
    pub(super) fn of(board: &Ferrers, side: usize, budget: &Budget) -> Result<Self> {
        let rook_numbers = rook_numbers(board, budget)?;
        let hit_numbers = hit_numbers(&rook_numbers, side, budget)?;
        let natural = |polynomial: Dense| {
            let mut coefficients = trimmed(polynomial);
            coefficients.resize(coefficients.len().max(1), BigInt::ZERO);
            coefficients
                .into_iter()
                .map(|own| BigUint::try_from(own).expect("it counts placements"))
                .collect()
        };
        let [rook_numbers, hit_numbers] =
            [rook_numbers, hit_numbers].map(|all| all.into_iter().map(natural).collect());
        Ok(Self { rook_numbers, hit_numbers })
    }
}

/// Beside k rooks, a new highest column of height h has h - k cells that are not cancelled. With no rook it leaves
/// them all, and with one it leaves those above the rook.
fn rook_numbers(board: &Ferrers, budget: &Budget) -> Result<Vec<Dense>> {
    let mut numbers = vec![vec![BigInt::one()]];
    for &height in &board.heights {
        budget.check()?;
        let mut next = vec![Dense::new(); (numbers.len() + 1).min(height + 1)];
        for (rooks, number) in numbers.iter().enumerate() {
            add_shifted(&mut next[rooks], number, height - rooks, false);
            if rooks < height {
                next[rooks + 1] = times_bracket(number, height - rooks);
            }
        }
        numbers = next;
    }
    Ok(numbers)
}

/// By Horner's rule on the sum that defines them.
fn hit_numbers(rook_numbers: &[Dense], side: usize, budget: &Budget) -> Result<Vec<Dense>> {
    let mut numbers = Vec::<Dense>::new();
    for (rooks, number) in rook_numbers.iter().enumerate().rev() {
        budget.check()?;
        let free = side - rooks;
        numbers.insert(0, (1..=free).fold(number.clone(), |product, factor| times_bracket(&product, factor)));
        for hits in 1..numbers.len() {
            let (fewer, more) = numbers.split_at_mut(hits);
            add_shifted(&mut fewer[hits - 1], &more[0], free, true);
        }
    }
    numbers.resize(side + 1, Dense::new());
    Ok(numbers)
}

/// Adds or subtracts `terms` times q to the power `shift`.
fn add_shifted(sum: &mut Dense, terms: &[BigInt], shift: usize, subtracts: bool) {
    sum.resize(sum.len().max(shift + terms.len()), BigInt::ZERO);
    for (sum, term) in sum[shift..].iter_mut().zip(terms) {
        if subtracts { *sum -= term } else { *sum += term }
    }
}

/// The product with \[m\] for a positive m, which is the product with 1 - q^m divided by 1 - q.
fn times_bracket(polynomial: &[BigInt], m: usize) -> Dense {
    let mut product = polynomial.to_vec();
    add_shifted(&mut product, polynomial, m, true);
    for power in 1..product.len() {
        let (lower, higher) = product.split_at_mut(power);
        higher[0] += &lower[power - 1];
    }
    trimmed(product)
}

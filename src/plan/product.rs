//! Truncated products of multivariate polynomials, by binary splitting and repeated squaring. A partial
//! product keeps only the terms that can still contribute to a wanted term of the whole.

use num_bigint::BigUint;
use num_traits::Pow;

use crate::algebra::{Degrees, Polynomial, Powers};
use crate::error::Result;
use crate::run::{Budget, Poller};

/// The steps of one term of a binomial expansion, beside those for its digits. Like the next two constants,
/// this is a rough, hand-set value that only decides how often the budget is checked.
const BINOMIAL_TERM_STEPS: usize = 20;

/// The bits of a binomial term that take one step to multiply and divide by small numbers.
const BITS_PER_BINOMIAL_STEP: usize = 16;

/// The steps of adding one term to a product, beside those for multiplying its coefficients.
const PRODUCT_TERM_STEPS: usize = 30;

/// The memory of a term beside its exponents and digits. Like the next two constants, this is a rough,
/// hand-set value that leaves room for a copy in the next product, or in decimal.
const BYTES_PER_TERM: usize = 300;

/// The memory of one exponent of a term, with its copies.
const BYTES_PER_EXPONENT: usize = 12;

/// One byte is set aside for this many bits of a coefficient, which is four times its own size.
const BITS_PER_BYTE_HELD: usize = 2;

/// The terms within `window` of a product of powers.
pub(super) fn of(factors: Vec<(Polynomial, u32)>, window: &[Degrees], budget: &Budget) -> Result<Polynomial> {
    let mut whole = vec![0; window.len()];
    for (factor, exponent) in &factors {
        whole
            .iter_mut()
            .zip(degrees(factor, window.len()))
            .for_each(|(whole, own)| *whole += own * u64::from(*exponent));
    }
    Product { window, whole, budget }.of(&factors).map(|(product, _)| product)
}

/// The highest power of each variable.
fn degrees(polynomial: &Polynomial, variables: usize) -> Vec<u64> {
    let highest = |variable: usize| {
        polynomial.terms().map(|(powers, _)| u64::from(powers[variable])).max().unwrap_or(0)
    };
    (0..variables).map(highest).collect()
}

struct Product<'a> {
    window: &'a [Degrees],
    /// The degrees that the whole product would have without truncation.
    whole: Vec<u64>,
    budget: &'a Budget,
}

/// The product of some of the factors, with the degrees that it would have without truncation.
type Partial = (Polynomial, Vec<u64>);

impl Product<'_> {
    /// The terms to keep in a partial product of these degrees. It must supply whatever part of the least
    /// wanted power the other factors cannot.
    fn window_of(&self, part: &[u64]) -> Vec<Degrees> {
        let narrowed = |((wanted, whole), part): ((&Degrees, &u64), &u64)| Degrees {
            least: u64::from(wanted.least).saturating_sub(whole - part) as u32,
            most: wanted.most,
        };
        self.window.iter().zip(&self.whole).zip(part).map(narrowed).collect()
    }

    /// Multiplies by halves, so that the operands of each product are of similar size.
    fn of(&self, factors: &[(Polynomial, u32)]) -> Result<Partial> {
        match factors {
            [(base, exponent)] => self.power(base, *exponent),
            _ => {
                let (left, right) = factors.split_at(factors.len() / 2);
                self.multiply(&self.of(left)?, &self.of(right)?)
            }
        }
    }

    fn power(&self, base: &Polynomial, exponent: u32) -> Result<Partial> {
        let uncut: Vec<u64> =
            degrees(base, self.window.len()).iter().map(|degree| degree * u64::from(exponent)).collect();
        let window = self.window_of(&uncut);
        let terms: Vec<_> = base.terms().take(3).collect();
        match terms[..] {
            _ if exponent == 1 => {
                let wanted = base.terms().filter(|(powers, _)| Degrees::admit(&window, powers));
                Ok((
                    wanted.map(|(powers, coefficient)| (powers.to_vec(), coefficient.clone())).collect(),
                    uncut,
                ))
            }
            [(lower, a), (upper, b)] if lower.iter().all(|&power| power == 0) => {
                Ok((self.binomial(a, b, upper, exponent, &window)?, uncut))
            }
            _ => {
                let half = self.power(base, exponent / 2)?;
                let square = self.multiply(&half, &half)?;
                if exponent.is_multiple_of(2) {
                    Ok(square)
                } else {
                    self.multiply(&square, &self.power(base, 1)?)
                }
            }
        }
    }

    /// Expands (a + b·x^powers)^exponent by the binomial theorem. Each term is computed from the one before.
    fn binomial(
        &self,
        a: &BigUint,
        b: &BigUint,
        powers: &[u32],
        exponent: u32,
        window: &[Degrees],
    ) -> Result<Polynomial> {
        let (mut sum, mut term) = (Polynomial::ZERO, Pow::pow(a, exponent));
        let (mut poller, mut lease) = (Poller::new(self.budget), self.budget.lease(0)?);
        for taken in 0..=exponent {
            let powers: Powers = powers.iter().map(|power| power * taken).collect();
            if window.iter().zip(&powers).any(|(degrees, &power)| power > degrees.most) {
                break;
            }
            if Degrees::admit(window, &powers) {
                lease.grow(term_bytes(term.bits(), window.len()))?;
                sum.add_term(powers, term.clone());
            }
            poller.record(BINOMIAL_TERM_STEPS + term.bits() as usize / BITS_PER_BINOMIAL_STEP)?;
            term = term * (b * (exponent - taken)) / (a * (taken + 1));
        }
        Ok(sum)
    }

    fn multiply(&self, left: &Partial, right: &Partial) -> Result<Partial> {
        let uncut: Vec<u64> = left.1.iter().zip(&right.1).map(|(left, right)| left + right).collect();
        let window = self.window_of(&uncut);
        let (mut product, mut powers) = (Polynomial::ZERO, Powers::new());
        let (mut poller, mut lease) = (Poller::new(self.budget), self.budget.lease(0)?);
        for (left_powers, a) in left.0.terms() {
            for (right_powers, b) in right.0.terms() {
                powers.clear();
                powers.extend(left_powers.iter().zip(right_powers).map(|(left, right)| left + right));
                poller.record(1)?;
                if Degrees::admit(&window, &powers) {
                    let terms = product.terms().len();
                    product.add_term(powers.clone(), a * b);
                    lease.grow(
                        (product.terms().len() - terms) * term_bytes(a.bits() + b.bits(), window.len()),
                    )?;
                    let word_products = usize::try_from(a.bits() / 64 * (b.bits() / 64));
                    poller.record(word_products.unwrap_or(usize::MAX).saturating_add(PRODUCT_TERM_STEPS))?;
                }
            }
        }
        Ok((product, uncut))
    }
}

/// The memory to set aside for a term whose coefficient has this many bits.
fn term_bytes(bits: u64, variables: usize) -> usize {
    BYTES_PER_TERM + BYTES_PER_EXPONENT * variables + bits as usize / BITS_PER_BYTE_HELD
}

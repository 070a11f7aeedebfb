//! Factorisation of an integer polynomial with constant term 1, by the "big prime" form of Zassenhaus's
//! algorithm (von zur Gathen and Gerhard, "Modern Computer Algebra", chapters 14 and 15).
//!
//! Cyclotomic factors are found by trial division. The rest is factored modulo one prime of 62 bits (Cantor
//! and Zassenhaus, "A new algorithm for factoring polynomials over finite fields", 1981), and products of
//! those factors are tried as divisors over the integers. There is no Hensel lifting, and the number of
//! trials is limited. So the result always multiplies out to the input, but a factor may be reducible.

use num_bigint::BigInt;
use rand::{Rng, SeedableRng};

use super::dense::{Dense, quotient};
use super::poles::{cyclotomic, totient};
use super::prime_field::Field;
use super::{CompactSort, Random};

/// A polynomial with more coefficients than this, once its cyclotomic factors are out, is left unfactored.
const MOST_DEGREE: usize = 300;
/// Recombination is exponential in the worst case, so it gives up after about so many subsets.
const MOST_TRIALS: usize = 20_000;

/// A factor with constant term 1, and its multiplicity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Factor {
    pub base: Dense,
    pub exponent: usize,
    /// For a cyclotomic factor, the order of its roots of unity.
    pub order: Option<usize>,
}

impl Factor {
    pub fn of_unity(order: usize, exponent: usize) -> Self {
        Self { base: cyclotomic(order), exponent, order: Some(order) }
    }

    /// Divides `whole` by `base` as often as it can.
    fn take(whole: &mut Dense, base: Dense, order: Option<usize>) -> Option<Self> {
        let mut exponent = 0;
        while let Some(rest) = quotient(whole, &base) {
            (*whole, exponent) = (rest, exponent + 1);
        }
        (exponent > 0).then_some(Self { base, exponent, order })
    }
}

/// The factors: first the cyclotomic ones by their order, and then the others by their degree.
pub(crate) fn factors(mut whole: Dense) -> Vec<Factor> {
    let (field, mut factors) = (Field::all().next().expect("there are primes"), Vec::new());
    let residues = |polynomial: &[BigInt]| polynomial.iter().map(|entry| field.of(entry)).collect::<Vec<_>>();
    let image = residues(&whole);
    // Below 30,000, an order is less than 6 times its totient, so no later cyclotomic polynomial is short
    // enough.
    for order in (1..6 * whole.len().min(MOST_DEGREE)).filter(|&order| totient(order) < image.len()) {
        let base = cyclotomic(order);
        if field.divide(&image, &residues(&base))[1].is_empty() {
            factors.extend(Factor::take(&mut whole, base, Some(order)));
        }
    }
    let (known, image) = (factors.len(), residues(&whole));
    let is_tractable = (3..=MOST_DEGREE).contains(&image.len()) && image.last() != Some(&0);
    let (mut parts, mut size, mut trials) =
        (if is_tractable { irreducible_factors(field, &image) } else { Vec::new() }, 1, 0);
    while size <= parts.len() && trials < MOST_TRIALS {
        let found = subsets(parts.len(), size).take(MOST_TRIALS).find_map(|subset| {
            trials += 1;
            let product = subset.iter().fold(vec![1], |product, &part| field.product(&product, &parts[part]));
            let scale = field.inverse(product[0]);
            let base: Dense = product.iter().map(|&entry| field.lift(field.times(entry, scale))).collect();
            // Comparing the leading coefficients rules out nearly all candidates without a division.
            let may_divide = whole.last()? % base.last()? == BigInt::ZERO;
            Some((subset, may_divide.then(|| Factor::take(&mut whole, base, None))??))
        });
        size += usize::from(found.is_none());
        if let Some((subset, factor)) = found {
            subset.into_iter().rev().for_each(|part| drop(parts.remove(part)));
            factors.push(factor);
        }
    }
    factors.extend((whole.len() > 1).then_some(Factor { base: whole, exponent: 1, order: None }));
    factors[known..].compact_sort_by_key(|factor| (factor.base.len(), -&factor.base[1]));
    factors
}

/// The subsets of `0..number` with `size` members, each ascending, in lexicographic order.
fn subsets(number: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors((size <= number).then(|| (0..size).collect()), move |last: &Vec<usize>| {
        let place = (0..size).rev().find(|&place| last[place] + size - place < number)?;
        Some(last[..place].iter().copied().chain(last[place] + 1..).take(size).collect())
    })
}

/// The distinct irreducible factors over a prime field, by distinct-degree factorisation of the
/// square-free part.
fn irreducible_factors(field: Field, whole: &[u64]) -> Vec<Vec<u64>> {
    let derivative: Vec<u64> =
        (1..).zip(&whole[1..]).map(|(power, &entry)| field.times(power, entry)).collect();
    let [whole, _] = field.divide(whole, &field.gcd(whole, &derivative));
    let ring = QuotientRing::of(field, &whole);
    let (mut rest, mut power, mut parts) = (whole.clone(), vec![0, 1], Vec::new());
    for degree in 1.. {
        if rest.len() <= 2 * degree {
            break;
        }
        // x^(p^d) - x is the product of the irreducibles whose degree divides d.
        power = ring.frobenius(&power);
        let mut difference = power.clone();
        difference.resize(power.len().max(2), 0);
        difference[1] = field.minus(difference[1], 1);
        let same_degree = field.gcd(&rest, &difference);
        [rest, _] = field.divide(&rest, &same_degree);
        parts.extend(ring.split_equal_degree(same_degree, degree));
    }
    parts.extend((rest.len() > 1).then_some(rest));
    parts
}

/// The ring of polynomials modulo a square-free polynomial.
struct QuotientRing<'a> {
    field: Field,
    modulus: &'a [u64],
    /// The powers of x^p, which make up the matrix of the Frobenius map.
    images: Vec<Vec<u64>>,
}

impl<'a> QuotientRing<'a> {
    fn of(field: Field, modulus: &'a [u64]) -> Self {
        let ring = Self { field, modulus, images: Vec::new() };
        let image = ring.power(&[0, 1], field.0, modulus);
        let images = std::iter::successors(Some(vec![1]), |last| Some(ring.times(last, &image, modulus)));
        Self { images: images.take(modulus.len().max(2)).collect(), ..ring }
    }

    fn times(&self, a: &[u64], b: &[u64], modulus: &[u64]) -> Vec<u64> {
        let [_, rest] = self.field.divide(&self.field.product(a, b), modulus);
        rest
    }

    fn power(&self, base: &[u64], exponent: u64, modulus: &[u64]) -> Vec<u64> {
        (0..64).rev().fold(vec![1], |power, bit| {
            let square = self.times(&power, &power, modulus);
            if exponent >> bit & 1 == 1 { self.times(&square, base, modulus) } else { square }
        })
    }

    /// The p-th power, which is a linear map in characteristic p.
    fn frobenius(&self, base: &[u64]) -> Vec<u64> {
        let mut power = vec![0; self.modulus.len() - 1];
        base.iter()
            .zip(&self.images)
            .for_each(|(&entry, image)| self.field.add_times(&mut power, entry, image));
        power
    }

    /// Equal-degree factorisation: splits a divisor of the modulus whose irreducible factors all have this
    /// degree. A random element's trace is a square modulo about half of them, so a gcd separates those.
    fn split_equal_degree(&self, same_degree: Vec<u64>, degree: usize) -> Vec<Vec<u64>> {
        let (field, mut random) = (self.field, Random::seed_from_u64(0));
        let (mut parts, mut open) = (Vec::new(), vec![same_degree]);
        while let Some(whole) = open.pop() {
            if whole.len() <= degree + 1 {
                parts.extend((whole.len() > 1).then_some(whole));
                continue;
            }
            let mut trace: Vec<u64> =
                self.modulus[1..].iter().map(|_| random.random_range(0..field.0)).collect();
            let mut conjugate = trace.clone();
            for _ in 1..degree {
                conjugate = self.frobenius(&conjugate);
                field.add_times(&mut trace, 1, &conjugate);
            }
            let mut sign = self.power(&trace, field.0 / 2, &whole);
            sign.first_mut().into_iter().for_each(|entry| *entry = field.minus(*entry, 1));
            let some = field.gcd(&whole, &sign);
            let [others, _] = field.divide(&whole, &some);
            open.extend([some, others]);
        }
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::super::dense::{power, product};
    use super::*;

    #[test]
    fn a_product_of_irreducibles_is_factored() {
        // The last base is irreducible, but splits modulo every prime.
        let bases: [(&[i64], usize); 7] = [
            (&[1, -1], 3),
            (&[1, 0, 1], 1),
            (&[1, -2], 2),
            (&[1, -7], 1),
            (&[1, -1, -1], 2),
            (&[1, 0, 0, -5], 1),
            (&[1, 0, -10, 0, 1], 1),
        ];
        let bases = bases
            .map(|(base, exponent)| (base.iter().copied().map(BigInt::from).collect::<Dense>(), exponent));
        let whole = bases
            .iter()
            .fold(vec![1.into()], |whole, (base, exponent)| product(&whole, &power(base, *exponent)));
        let found = factors(whole);
        assert!(found.iter().map(|factor| factor.order).eq([Some(1), Some(4), None, None, None, None, None]));
        assert!(found.into_iter().map(|factor| (factor.base, factor.exponent)).eq(bases));
    }
}

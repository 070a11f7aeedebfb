//! The denominators of quasi-polynomials: products of cyclotomic polynomials.
//!
//! By Möbius inversion such a product is also one of powers of binomials 1 - x^d. To multiply or divide a series by a
//! binomial takes one pass of additions, so the product itself is seldom needed.

use std::collections::BTreeMap;
use std::convert::Infallible;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::dense::Dense;

/// One factor of a larger order has a degree that is past every limit on recurrences.
const LARGEST_ORDER: usize = 1 << 22;

/// Bounds on the poles of a quasi-polynomial's generating function. They are roots of unity, and the map
/// takes each order of roots to a bound on their multiplicity.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Poles(pub BTreeMap<usize, usize>);

/// The cyclotomic polynomial of this order is the product of (1 - x^d)^e over these pairs of d and e. Each e is 1 or -1.
pub(super) fn binomials(order: usize) -> Vec<(usize, isize)> {
    let (mut binomials, mut rest, mut prime) = (vec![(order, 1)], order, 2);
    while rest > 1 {
        if prime * prime > rest {
            prime = rest;
        }
        if rest.is_multiple_of(prime) {
            for index in 0..binomials.len() {
                binomials.push((binomials[index].0 / prime, -binomials[index].1));
            }
        }
        while rest.is_multiple_of(prime) {
            rest /= prime;
        }
        prime += 1;
    }
    binomials
}

/// The cyclotomic polynomial of this order, with the sign that makes its constant term 1.
pub(crate) fn cyclotomic(order: usize) -> Dense {
    Poles([(order, 1)].into()).denominator()
}

/// Euler's totient, which is the degree of [`cyclotomic`].
pub(crate) fn totient(order: usize) -> usize {
    binomials(order).into_iter().map(|(degree, exponent)| degree as isize * exponent).sum::<isize>() as usize
}

/// Whether [`cyclotomic`] divides a polynomial.
pub(super) fn has_cyclotomic_factor(polynomial: &[BigInt], order: usize) -> bool {
    // The remainder by 1 - x^order has the same values at the roots. Its component for the primitive roots is its
    // convolution with Ramanujan's sums, and each binomial adds a multiple of the sums over the classes modulo its degree.
    let folded = |polynomial: &[BigInt], degree: usize| -> Dense {
        (0..degree).map(|class| polynomial.iter().skip(class).step_by(degree).sum()).collect()
    };
    let remainder = folded(polynomial, order);
    let mut component = vec![BigInt::ZERO; order];
    for (step, sign) in binomials(order) {
        let sums = folded(&remainder, step);
        component.iter_mut().zip(sums.iter().cycle()).for_each(|(own, sum)| *own += sum * step * sign);
    }
    component.iter().all(Zero::is_zero)
}

impl Poles {
    /// The poles for a polynomial in n of this degree.
    pub fn of_polynomial(degree: usize) -> Self {
        Self([(1, degree + 1)].into())
    }

    fn allow(&mut self, order: usize, multiplicity: usize) {
        let own = self.0.entry(order).or_default();
        *own = multiplicity.max(*own);
    }

    /// Raises the bounds so that they hold for the sum with a sequence that has the `other` poles.
    pub fn widen(&mut self, other: &Self) {
        other.0.iter().for_each(|(&order, &multiplicity)| self.allow(order, multiplicity));
    }

    /// The poles of a termwise (Hadamard) product: the roots multiply, and the degrees in n add up. Returns `None` if an order
    /// would be past [`LARGEST_ORDER`].
    pub fn times(&self, other: &Self) -> Option<Self> {
        let mut poles = Self::default();
        for ((&a, m), (&b, n)) in self.0.iter().flat_map(|own| other.0.iter().map(move |other| (own, other)))
        {
            let common = a.gcd(&b);
            let multiple = (a / common).checked_mul(b).filter(|&multiple| multiple <= LARGEST_ORDER)?;
            // Where a prime divides a and b to different powers, it divides the product's order to the greater.
            for lost in (1..=common)
                .filter(|&lost| common.is_multiple_of(lost) && lost.gcd(&(multiple / common)) == 1)
            {
                poles.allow(multiple / lost, m + n - 1);
            }
        }
        Some(poles)
    }

    /// The degree of [`Self::denominator`].
    pub fn degree(&self) -> usize {
        self.0
            .iter()
            .map(|(&order, multiplicity)| totient(order) * multiplicity)
            .fold(0, usize::saturating_add)
    }

    pub fn denominator(&self) -> Dense {
        let mut product = vec![BigInt::ZERO; self.degree() + 1];
        product[0] = BigInt::one();
        let Ok(()) = self.multiply(&mut product, &|| Ok::<_, Infallible>(()));
        product
    }

    /// Multiplies the first terms of a power series by [`Self::denominator`]. `check` may stop the work.
    pub fn multiply<E>(&self, terms: &mut [BigInt], check: &dyn Fn() -> Result<(), E>) -> Result<(), E> {
        self.apply(1, terms, check)
    }

    /// The inverse of [`Self::multiply`].
    pub fn divide<E>(&self, terms: &mut [BigInt], check: &dyn Fn() -> Result<(), E>) -> Result<(), E> {
        self.apply(-1, terms, check)
    }

    fn apply<E>(
        &self,
        sign: isize,
        terms: &mut [BigInt],
        check: &dyn Fn() -> Result<(), E>,
    ) -> Result<(), E> {
        let mut exponents = BTreeMap::<usize, isize>::new();
        for (&order, &multiplicity) in &self.0 {
            for (degree, exponent) in binomials(order) {
                *exponents.entry(degree).or_default() += sign * exponent * multiplicity as isize;
            }
        }
        for (degree, exponent) in exponents {
            for _ in 0..exponent.abs() {
                check()?;
                let length = terms.len();
                for step in degree..length {
                    let (earlier, own) =
                        terms.split_at_mut(if exponent > 0 { length - 1 + degree - step } else { step });
                    let other = &earlier[earlier.len() - degree];
                    if exponent > 0 { own[0] -= other } else { own[0] += other }
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algebra::dense::{product, quotient};

    #[test]
    fn the_cyclotomic_polynomials_of_the_divisors_make_up_a_binomial() {
        for order in [1usize, 2, 9, 12, 105] {
            let divisors = (1..=order).filter(|divisor| order.is_multiple_of(*divisor));
            let all = divisors.fold(vec![BigInt::one()], |all, divisor| product(&all, &cyclotomic(divisor)));
            let binomial = |power| BigInt::from(i8::from(power == 0) - i8::from(power == order));
            assert_eq!(all, (0..=order).map(binomial).collect::<Dense>());
            assert_eq!(totient(order), (1..=order).filter(|other| other.gcd(&order) == 1).count());
        }
    }

    #[test]
    fn a_cyclotomic_factor_is_found_as_by_long_division() {
        let known = Poles([(1, 2), (6, 1), (8, 1), (15, 2)].into()).denominator();
        let polynomial = product(&known, &[3.into(), 1.into(), 4.into()]);
        for order in 1..50 {
            let divides = quotient(&polynomial, &cyclotomic(order)).is_some();
            assert_eq!(has_cyclotomic_factor(&polynomial, order), divides, "{order}");
        }
    }

    #[test]
    fn a_termwise_product_has_the_orders_of_the_products_of_the_roots() {
        for (a, b) in (1..=24usize).flat_map(|a| (1..=24usize).map(move |b| (a, b))) {
            let primitive = |order: usize| (0..order).filter(move |root| root.gcd(&order) == 1);
            let orders =
                primitive(a).flat_map(|x| primitive(b).map(move |y| a * b / (x * b + y * a).gcd(&(a * b))));
            let poles = Poles([(a, 2)].into()).times(&Poles([(b, 3)].into())).unwrap();
            let mut exact = Poles(orders.map(|order| (order, 4)).collect());
            // Where both orders are even, the bound may allow an order that no product has.
            assert!(exact.0.keys().all(|order| poles.0.contains_key(order)), "{a} and {b}");
            exact.widen(&if a % 2 + b % 2 == 0 { poles.clone() } else { Poles::default() });
            assert_eq!(poles, exact, "{a} and {b}");
        }
    }
}

//! A sequence of integers that is a quasi-polynomial from some n on, known modulo some primes.
//!
//! It is held as a sum of *parts*, one for each order of roots of unity. The part of order d is a polynomial in n whose
//! coefficients are combinations of ζ^n for the primitive d-th roots ζ, and so are tables of length d. Sums need no
//! common period.

use std::collections::BTreeMap;
use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::{Montgomery, Poles, Polynomial, from_residues};

/// In a [`Polynomial`], each residue has so many 32-bit digits. Then sums of up to 2^64 polynomials never carry from one
/// residue into the next.
const DIGITS_PER_RESIDUE: usize = 4;

pub(crate) struct QuasiPolynomial {
    fields: Vec<Montgomery>,
    /// For each order: a residue for each power of n, each n modulo the order, and each prime.
    parts: BTreeMap<usize, Vec<u64>>,
    /// For each of the first n and each prime: the term less the sum of the parts.
    corrections: Vec<u64>,
}

/// Adds `factors` times some residues to others. Each list goes through the primes in turn.
fn add_times(fields: &[Montgomery], sums: &mut Vec<u64>, factors: &[u64], terms: &[u64]) {
    sums.resize(sums.len().max(terms.len()), 0);
    for ((sum, &term), (field, &factor)) in sums.iter_mut().zip(terms).zip(fields.iter().zip(factors).cycle())
    {
        *sum = field.plus(*sum, field.times(term, factor));
    }
}

fn residue(field: Montgomery, number: &BigInt) -> u64 {
    field.of(number.mod_floor(&field.prime.into()).try_into().expect("a residue fits a word"))
}

impl QuasiPolynomial {
    pub fn zero(fields: &[Montgomery]) -> Self {
        Self { fields: fields.to_vec(), parts: BTreeMap::new(), corrections: Vec::new() }
    }

    /// The table of one part, up to the power `degree` at least.
    pub(super) fn part(&mut self, order: usize, degree: usize) -> &mut [u64] {
        let part = self.parts.entry(order).or_default();
        part.resize(part.len().max((degree + 1) * order * self.fields.len()), 0);
        part
    }

    pub fn add_times(&mut self, factor: i128, other: &Self) {
        let factors: Vec<u64> =
            self.fields.iter().map(|field| field.of(factor % i128::from(field.prime))).collect();
        for (&order, part) in &other.parts {
            add_times(&self.fields, self.parts.entry(order).or_default(), &factors, part);
        }
        add_times(&self.fields, &mut self.corrections, &factors, &other.corrections);
    }

    /// Makes the sequence begin with these terms.
    pub fn begin_with(&mut self, terms: &[BigInt]) {
        let each = terms
            .iter()
            .enumerate()
            .flat_map(|(n, term)| (0..self.fields.len()).map(move |prime| (n, term, prime)));
        let correction = |(n, term, prime): (usize, &BigInt, usize)| {
            let field = self.fields[prime];
            field.minus(residue(field, term), self.sum_of_parts(n, prime))
        };
        self.corrections = each.map(correction).collect();
    }

    /// Makes the sequence agree with another, which has no corrections, for these n.
    pub fn agree_with(&mut self, other: &Self, range: Range<usize>) {
        let primes = self.fields.len();
        self.corrections.resize(self.corrections.len().max(range.end * primes), 0);
        for (n, prime) in range.flat_map(|n| (0..primes).map(move |prime| (n, prime))) {
            self.corrections[n * primes + prime] =
                self.fields[prime].minus(other.sum_of_parts(n, prime), self.sum_of_parts(n, prime));
        }
    }

    fn sum_of_parts(&self, n: usize, prime: usize) -> u64 {
        let (field, primes) = (self.fields[prime], self.fields.len());
        let point = field.of(n as i128);
        self.parts.iter().fold(0, |sum, (&order, part)| {
            let coefficients = part[n % order * primes + prime..].iter().step_by(order * primes);
            field.plus(sum, coefficients.rfold(0, |value, &own| field.plus(field.times(value, point), own)))
        })
    }

    /// The term at n, which must be nearer to 0 than half the product of the primes.
    pub fn term(&self, n: usize) -> BigInt {
        let residues = self.fields.iter().enumerate().map(|(prime, field)| {
            let correction = self.corrections.get(n * self.fields.len() + prime).copied().unwrap_or(0);
            (field.least(field.plus(self.sum_of_parts(n, prime), correction)), field.prime)
        });
        let (least, modulus) = (
            BigInt::from(from_residues(residues)),
            self.fields.iter().map(|field| field.prime).product::<BigInt>(),
        );
        if &least * 2 > modulus { least - modulus } else { least }
    }

    /// These bounds come from the sizes of the tables, and not from their residues, so they hold over the integers.
    pub fn poles(&self) -> Poles {
        Poles(
            self.parts
                .iter()
                .map(|(&order, part)| (order, part.len() / (order * self.fields.len())))
                .collect(),
        )
    }

    /// How many terms determine the sequence, given its [poles](Self::poles).
    pub fn determining_terms(&self) -> usize {
        self.corrections.len() / self.fields.len() + self.poles().degree()
    }

    pub fn bytes(&self) -> usize {
        self.parts.values().chain([&self.corrections]).map(|table| size_of::<u64>() * table.capacity()).sum()
    }

    /// A form that checkpoints can store and add up. The monomial with the exponents d and j has the table of order d
    /// for n^j in its coefficient, and the order 0 stands for the corrections. Each residue is raised by its prime, so
    /// that a table of zeros keeps its size.
    pub fn packed(&self) -> Polynomial {
        let parts = self.parts.iter().flat_map(|(&order, part)| {
            (0..)
                .zip(part.chunks(order * self.fields.len()))
                .map(move |(power, table)| (vec![order as u32, power], table))
        });
        let packed = |(powers, table): (_, &[u64])| {
            let raised = table
                .iter()
                .zip(self.fields.iter().cycle())
                .map(|(&own, field)| field.least(own) + field.prime);
            let digits =
                |own: u64| (0..DIGITS_PER_RESIDUE).map(move |at| (u128::from(own) >> (32 * at)) as u32);
            (powers, BigUint::new(raised.flat_map(digits).collect()))
        };
        parts.chain([(vec![0, 0], &self.corrections[..])]).map(packed).collect()
    }

    /// The inverse of [`Self::packed`], also for a sum of its results. Returns `None` if a table has the wrong size.
    pub fn unpacked(fields: &[Montgomery], packed: &Polynomial) -> Option<Self> {
        let mut sum = Self::zero(fields);
        for (powers, coefficient) in packed.terms() {
            let (&[order, power], digits) = (powers.try_into().ok()?, coefficient.to_u32_digits());
            let residue = |(digits, field): (&[u32], &Montgomery)| {
                let number = digits.iter().rfold(0, |number, &digit| number << 32 | u128::from(digit));
                field.of((number % u128::from(field.prime)) as i128)
            };
            let table: Vec<u64> =
                digits.chunks(DIGITS_PER_RESIDUE).zip(fields.iter().cycle()).map(residue).collect();
            if order == 0 {
                sum.corrections = table;
                continue;
            }
            let part = sum.parts.entry(order as usize).or_default();
            (table.len() / fields.len() == order as usize && part.len() / table.len() == power as usize)
                .then_some(())?;
            part.extend(table);
        }
        Some(sum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_sums_keep_their_terms_and_their_bounds() {
        let fields: Vec<Montgomery> = Montgomery::all().take(2).collect();
        // This is n·(-1)^n after two other terms, with room for a part of order 3.
        let mut one = QuasiPolynomial::zero(&fields);
        let values = [1, -1].into_iter().flat_map(|value| fields.iter().map(move |field| field.of(value)));
        one.part(2, 1)[4..].copy_from_slice(&Vec::from_iter(values));
        one.part(3, 0);
        one.begin_with(&[7.into(), (-1i128 << 100).into()]);
        let mut other = QuasiPolynomial::zero(&fields);
        other.add_times(-3, &one);
        let mut packed = one.packed();
        (0..100).for_each(|_| packed.add(other.packed()));
        let sum = QuasiPolynomial::unpacked(&fields, &packed).unwrap();
        assert!(
            (0..5)
                .map(|n| sum.term(n))
                .eq([7, -1i128 << 100, 2, -3, 4].map(|term| BigInt::from(term * -299)))
        );
        assert_eq!((sum.poles(), sum.determining_terms()), (Poles([(2, 2), (3, 1)].into()), 6));
        assert!(QuasiPolynomial::unpacked(&fields, &Polynomial::monomial(vec![2, 0], 1u8)).is_none());
    }
}

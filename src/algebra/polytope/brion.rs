//! Brion's formula ("Points entiers dans les polyèdres convexes", 1988): the generating function of a polytope's
//! integer points is the sum of those of the cones at its vertices.
//!
//! Each slab is widened by an infinitesimal of its own, which adds no point and makes every cone simplicial. The
//! variables are replaced by exp(τλ) for a generic λ, and the count is the constant term in τ, modulo enough primes.
//! As in Lawrence's form of the formula, a cone that opens downwards is turned over at the cost of a sign. Then all
//! the vertices on one set of slabs share one table, whose length is the determinant of that set.

use num_bigint::BigUint;
use num_integer::Integer;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashMap;

use super::{Slab, invert};
use crate::algebra::{CompactSort, Field, Random, from_residues, subsets};
use crate::error::Result;

/// The longest table.
const LARGEST_DETERMINANT: i128 = 1 << 18;
/// Minors up to this size keep all the arithmetic here within 128 bits.
const LARGEST_MINOR: f64 = 1e17;
/// Each prime has more than so many bits.
const PRIME_BITS: f64 = 61.0;

/// A power series in τ, up to the power of the dimension.
type Series = Vec<u64>;

/// Counts some polytopes whose slabs have the same forms, and which therefore share their tables. Those from the index
/// `settled` on must all have their vertices on the same ends of the same slabs.
///
/// Returns `None` if a determinant is too large. `fields` keeps the primes that have been found.
pub(super) fn count(
    polytopes: &[&[Slab]],
    settled: usize,
    fields: &mut Vec<Field>,
    check: &dyn Fn() -> Result<()>,
) -> Result<Option<Vec<BigUint>>> {
    let (slabs, rank) = (polytopes[0], polytopes[0][0].form.len());
    let product_of_largest = |slabs: &[Slab], size: &dyn Fn(&Slab) -> f64| {
        let mut sizes: Vec<f64> = slabs.iter().map(size).collect();
        sizes.compact_sort_by(|a, b| b.total_cmp(a));
        sizes[..rank].iter().map(|size| size.log2()).sum::<f64>()
    };
    // This is Hadamard's bound on the minors.
    let norm = |slab: &Slab| slab.form.iter().map(|&entry| (entry as f64).powi(2)).sum::<f64>().sqrt();
    if product_of_largest(slabs, &norm) > LARGEST_MINOR.log2() {
        return Ok(None);
    }
    let width = |slab: &Slab| (slab.most - slab.least + 1).max(1) as f64;
    let bits = polytopes.iter().map(|slabs| product_of_largest(slabs, &width)).fold(0.0, f64::max);
    let primes = 1 + (bits / PRIME_BITS) as usize;
    if fields.len() < primes {
        *fields = Field::all().take(primes).collect();
    }
    let mut sums: Vec<Sum> =
        fields[..primes].iter().map(|&field| Sum::new(field, rank, polytopes.len())).collect();
    for chosen in subsets(slabs.len(), rank) {
        let Some((determinant, adjugate)) = invert(chosen.iter().map(|&slab| &slabs[slab].form[..])) else {
            continue;
        };
        let of_one = |slabs: &&[Slab]| vertices(slabs, &chosen, determinant, &adjugate);
        let vertices: Vec<Vec<usize>> = polytopes.iter().take(settled + 1).map(of_one).collect();
        if vertices.iter().all(Vec::is_empty) {
            continue;
        }
        check()?;
        if determinant > LARGEST_DETERMINANT {
            return Ok(None);
        }
        let cones = Cones::new(polytopes, &chosen, determinant, adjugate, &vertices);
        if sums.iter_mut().any(|sum| sum.add(&cones).is_none()) {
            return Ok(None);
        }
    }
    let residues: Vec<_> = sums.iter().map(Sum::residues).collect();
    Ok(Some((0..polytopes.len()).map(|index| from_residues(residues.iter().map(|own| own[index]))).collect()))
}

/// The vertices that lie on an end of each chosen slab. Bit i of a vertex says that it is the upper end of slab i.
fn vertices(slabs: &[Slab], chosen: &[usize], determinant: i128, adjugate: &[Vec<i128>]) -> Vec<usize> {
    let is_empty = chosen.iter().any(|&slab| slabs[slab].least > slabs[slab].most);
    let mut vertices: Vec<usize> = (0..usize::from(!is_empty) << chosen.len()).collect();
    for (index, other) in slabs.iter().enumerate().filter(|(index, _)| !chosen.contains(index)) {
        if vertices.is_empty() {
            break;
        }
        // The other form, times the determinant, is this combination of the chosen forms.
        let weight = |i: usize| other.form.iter().zip(adjugate).map(|(entry, row)| entry * row[i]).sum();
        let weights: Vec<i128> = (0..chosen.len()).map(weight).collect();
        // On a tie, the slab with the least index has the largest infinitesimal, and decides.
        let decider = (0..chosen.len()).find(|&i| weights[i] != 0).filter(|&i| chosen[i] < index);
        vertices.retain(|uppers| {
            let end =
                |i: usize| if uppers >> i & 1 == 1 { slabs[chosen[i]].most } else { slabs[chosen[i]].least };
            let value: i128 = weights.iter().enumerate().map(|(i, weight)| weight * end(i)).sum();
            let drift =
                decider.map_or(0, |i| weights[i].signum() * if uppers >> i & 1 == 1 { 1 } else { -1 });
            (determinant * other.least, 0) <= (value, drift)
                && (value, drift) <= (determinant * other.most, 0)
        });
    }
    vertices
}

/// The cones of the vertices on one set of slabs, in the coordinates u of those slabs' forms.
///
/// Not every whole u comes from a whole point. The *class* of u is the adjugate times u, modulo the determinant,
/// and those of class 0 do.
struct Cones {
    adjugate: Vec<Vec<i128>>,
    /// For each coordinate: the class that each class becomes when that coordinate grows by 1, and the order of that.
    next: Vec<Vec<usize>>,
    orders: Vec<usize>,
    /// For each polytope and each of its cones: the least u, the class that a step from there must have, and whether
    /// the sign is negative.
    apexes: Vec<Vec<(Vec<i128>, usize, bool)>>,
}

impl Cones {
    /// The last list of `vertices` serves all the remaining polytopes.
    fn new(
        polytopes: &[&[Slab]],
        chosen: &[usize],
        determinant: i128,
        adjugate: Vec<Vec<i128>>,
        vertices: &[Vec<usize>],
    ) -> Self {
        let rank = chosen.len();
        let (mut classes, mut next) = (vec![vec![0; rank]], vec![Vec::new(); rank]);
        let mut numbers = FxHashMap::from_iter([(classes[0].clone(), 0)]);
        while let Some(class) = classes.get(next[0].len()).cloned() {
            for (i, next) in next.iter_mut().enumerate() {
                let after: Vec<i128> = class
                    .iter()
                    .zip(&adjugate)
                    .map(|(entry, row)| (entry + row[i]).rem_euclid(determinant))
                    .collect();
                next.push(*numbers.entry(after).or_insert_with_key(|after| {
                    classes.push(after.clone());
                    classes.len() - 1
                }));
            }
        }
        let order = |i: usize| {
            (determinant / adjugate.iter().fold(determinant, |common, row| common.gcd(&row[i]))) as usize
        };
        let apex = |slabs: &[Slab], uppers: usize| {
            let end = |i: usize| {
                if uppers >> i & 1 == 1 { slabs[chosen[i]].most + 1 } else { slabs[chosen[i]].least }
            };
            let least: Vec<i128> = (0..rank).map(end).collect();
            let opposite = |row: &Vec<i128>| {
                (-row.iter().zip(&least).map(|(a, b)| a * b).sum::<i128>()).rem_euclid(determinant)
            };
            let class =
                if determinant == 1 { 0 } else { numbers[&Vec::from_iter(adjugate.iter().map(opposite))] };
            (least, class, (uppers.count_ones() as usize + rank) % 2 == 1)
        };
        let apexes = |(index, slabs): (usize, &&[Slab])| {
            vertices[index.min(vertices.len() - 1)].iter().map(|&uppers| apex(slabs, uppers)).collect()
        };
        Self {
            orders: (0..rank).map(order).collect(),
            apexes: polytopes.iter().enumerate().map(apexes).collect(),
            next,
            adjugate,
        }
    }
}

/// The sum of the constant terms modulo one prime, as a fraction for each polytope.
struct Sum {
    field: Field,
    direction: Vec<u64>,
    /// The series of exp(τ), and of τ / (exp(τ) - 1).
    exponential: Series,
    bernoulli: Series,
    numerators: Vec<u64>,
    denominator: u64,
}

impl Sum {
    fn new(field: Field, rank: usize, polytopes: usize) -> Self {
        let last =
            field.inverse((1..=rank as u64 + 1).fold(1, |product, factor| field.times(product, factor)));
        let mut exponential = vec![last; rank + 2];
        (0..=rank)
            .rev()
            .for_each(|power| exponential[power] = field.times(exponential[power + 1], power as u64 + 1));
        let mut bernoulli = vec![1];
        for _ in 0..rank {
            let terms = bernoulli.iter().rev().zip(&exponential[2..]);
            bernoulli.push(terms.fold(0, |sum, (&a, &b)| field.minus(sum, field.times(a, b))));
        }
        exponential.pop();
        let mut random = Random::seed_from_u64(0);
        let direction = (0..rank).map(|_| random.random_range(0..field.0)).collect();
        Self { field, direction, exponential, bernoulli, numerators: vec![0; polytopes], denominator: 1 }
    }

    /// Each count's residue, with the prime.
    fn residues(&self) -> Vec<(u64, u64)> {
        let (field, inverse) = (self.field, self.field.inverse(self.denominator));
        self.numerators.iter().map(|&numerator| (field.times(numerator, inverse), field.0)).collect()
    }

    fn dot(&self, residues: &[u64], integers: impl Iterator<Item = i128>) -> u64 {
        let field = self.field;
        let residue = |integer: i128| {
            let size = if integer.unsigned_abs() < field.0.into() {
                integer.unsigned_abs()
            } else {
                integer.unsigned_abs() % u128::from(field.0)
            };
            if integer < 0 { field.minus(0, size as u64) } else { size as u64 }
        };
        residues.iter().zip(integers).fold(0, |sum, (&a, b)| field.mul_add(a, residue(b), sum))
    }

    /// A series with `factor`·τ in place of τ.
    fn scaled(&self, series: &[u64], factor: u64) -> Series {
        let powers = std::iter::successors(Some(1), |&power| Some(self.field.times(power, factor)));
        series.iter().zip(powers).map(|(&term, power)| self.field.times(term, power)).collect()
    }

    /// a·b + c. Sixteen products of residues fit in 128 bits, so the sum is reduced only once in eight terms.
    fn mul_add(&self, a: &[u64], b: &[u64], c: &[u64]) -> Series {
        let prime = u128::from(self.field.0);
        let term = |power: usize| {
            let products = (0..=power).map(|i| (i, u128::from(a[i]) * u128::from(b[power - i])));
            let add = |sum: u128, (i, product)| if i % 8 == 7 { sum % prime } else { sum } + product;
            (products.fold(c[power].into(), add) % prime) as u64
        };
        (0..a.len()).map(term).collect()
    }

    /// Adds some cones. Returns `None` if the direction is not generic for them, which has a chance of about 2^-60.
    fn add(&mut self, Cones { adjugate, next, orders, apexes }: &Cones) -> Option<()> {
        let (field, rank) = (self.field, orders.len());
        let rates: Vec<u64> =
            (0..rank).map(|i| self.dot(&self.direction, adjugate.iter().map(|row| row[i]))).collect();
        let zero = vec![0; rank + 1];
        // For each class, the sum of exp(τ·rates·s) over the steps s of that class that are shorter than the orders,
        // times the regular parts of the geometric series for the whole orders.
        let (mut table, mut poles) = (vec![zero.clone(); next[0].len()], 1);
        table[0][0] = 1;
        for (&rate, &order) in rates.iter().zip(orders) {
            let pole = field.times(rate, order as u64);
            table[0] = self.mul_add(&table[0], &self.scaled(&self.bernoulli, pole), &zero);
            poles = field.times(poles, pole);
        }
        for ((&rate, &order), next) in
            rates.iter().zip(orders).zip(next).filter(|((_, order), _)| **order > 1)
        {
            let step = self.scaled(&self.exponential, rate);
            let mut rest =
                self.scaled(&step, order as u64).iter().map(|&term| field.minus(0, term)).collect::<Series>();
            rest[0] = 0;
            // Along a cycle of classes, the first sum comes by Horner's rule and each other from the one before.
            let mut sums = vec![Series::new(); table.len()];
            for first in 0..table.len() {
                if sums[first].is_empty() {
                    let cycle =
                        || std::iter::successors(Some(next[first]), |&class| Some(next[class])).take(order);
                    let mut sum =
                        cycle().fold(zero.clone(), |sum, class| self.mul_add(&sum, &step, &table[class]));
                    for class in cycle() {
                        sum = self.mul_add(&sum, &step, &self.mul_add(&rest, &table[class], &zero));
                        sums[class] = sum.clone();
                    }
                }
            }
            table = sums;
        }
        for (index, apexes) in apexes.iter().enumerate() {
            let mut total = 0;
            for (least, class, is_negative) in apexes {
                let shift = self.dot(&rates, least.iter().copied());
                let terms = table[*class].iter().zip(self.exponential.iter().rev());
                let term = terms.fold(0, |sum, (&a, &b)| field.mul_add(sum, shift, field.times(a, b)));
                total = field.minus(total, if *is_negative { term } else { field.minus(0, term) });
            }
            let numerator = &mut self.numerators[index];
            *numerator = field.mul_add(*numerator, poles, field.times(total, self.denominator));
        }
        self.denominator = field.times(self.denominator, poles);
        (poles != 0).then_some(())
    }
}

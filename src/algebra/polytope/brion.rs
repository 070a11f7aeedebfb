//! Brion's formula ("Points entiers dans les polyèdres convexes", 1988): the generating function of a polytope's
//! integer points is the sum of those of the cones at its vertices.
//!
//! The variables are replaced by exp(τλ) for a generic λ, and the count is the constant term in τ, modulo some primes. In the
//! coordinates u of a vertex's forms, a cone is an orthant, and its function is a mean over [characters](super::characters)
//! of products of geometric series:
//!
//! ```text
//! ± Π (ζ^t·exp(τa))^e / (1 - ζ^t·exp(τa))
//! ```
//!
//! Each factor has an exponent t of the character, a *rate* a from λ, and the lower end e of its slab. For an upper end, e is one
//! past it and the sign changes, as in Lawrence's form of the formula. The ends are linear in n, so the constant term is a
//! quasi-polynomial. Its degree is at most the number of factors with t = 0, since only those have a pole.

use num_integer::Integer;
use rand::{Rng, SeedableRng};

use super::characters::{Characters, Conjugates};
use super::vertices::{Linear, MOST_RANK, RANDOM_LIMIT, Vertex, Vertices};
use crate::algebra::poles::binomials;
use crate::algebra::{Montgomery, QuasiPolynomial, Random};
use crate::error::Result;

/// A vertex takes time and memory in proportion to its determinant, which may be at most this.
const LARGEST_DETERMINANT: i64 = 1 << 20;
/// `reserve` is called when the determinants since its last call add up to this.
const DETERMINANTS_PER_CHECK: i64 = 1 << 10;

/// A power series in τ, from the constant term up.
type Series = [u64; MOST_RANK + 1];

/// The constants modulo one prime.
struct Constants {
    field: Montgomery,
    /// The inverses of 1, 2, 3 and so on, after an entry that is not used. The last is for the highest term of `logarithmic`.
    inverses: [u64; MOST_RANK + 2],
    /// The series of exp(τ).
    exponential: Series,
    /// For τ / (exp(τ) - 1) and for 2 / (exp(τ) + 1): τ times the derivative of the logarithm. Both begin with -τ/2, and
    /// have no other odd power.
    logarithmic: [Series; 2],
}

/// Sums cones modulo some primes.
#[derive(Default)]
pub(crate) struct Brion {
    constants: Vec<Constants>,
    characters: Characters,
    /// For each power s of ζ, a series: the sum over the conjugates of ζ^s times the factors so far.
    traces: Vec<u64>,
}

/// A vertex's cone modulo one prime.
#[derive(Clone, Default)]
struct Cone {
    rank: usize,
    rates: [u64; MOST_RANK],
    /// For each rate, its powers 2, 4, 6 and so on.
    even_powers: [[u64; MOST_RANK / 2]; MOST_RANK],
    /// The numerator is exp(τ·(slope·n + start)). This is the series of exp(τ·slope).
    growth: Series,
    start: u64,
    /// The cone's sign and multiplicity, over the determinant and all the rates.
    scale: u64,
    inverse_of_determinant: u64,
}

impl Constants {
    fn new(field: Montgomery) -> Self {
        let mut inverses = std::array::from_fn(|number| field.of(number.max(1) as i128));
        field.invert_all(&mut inverses).expect("the prime is large");
        let mut exponential = [field.one; MOST_RANK + 1];
        (1..=MOST_RANK)
            .for_each(|power| exponential[power] = field.times(exponential[power - 1], inverses[power]));
        // The derivative g of the logarithm obeys g' = g + g², less 2g/τ + 1/τ in the first case.
        let logarithmic = [2, 0].map(|shift| {
            let mut series = [0; MOST_RANK + 1];
            series[1] = field.minus(0, inverses[2]);
            for power in 1..MOST_RANK {
                let square = field.dot(series[1..=power].iter().zip(series[1..=power].iter().rev()));
                series[power + 1] = field.times(field.plus(series[power], square), inverses[power + shift]);
            }
            series
        });
        Self { field, inverses, exponential, logarithmic }
    }

    /// The series of exp(τ·rate), up to this power.
    #[inline]
    fn exponential_of(&self, rate: u64, degree: usize, series: &mut Series) {
        let mut power = self.field.one;
        for (term, &inverse) in series[..=degree].iter_mut().zip(&self.exponential) {
            (*term, power) = (self.field.times(power, inverse), self.field.times(power, rate));
        }
    }

    /// The product of the factors in which ζ^t is 1 or -1, and which are therefore the same for all conjugates. It includes the
    /// scale, the numerator for n = 0, and a factor τ for each pole. The logarithms are added, and the exponential E of their
    /// sum L comes from E' = L'·E.
    fn real_factors(&self, cone: &Cone, class: &Conjugates, poles: usize) -> Series {
        let field = self.field;
        let (mut scale, mut rates, mut sums) = (cone.scale, 0, [0u128; MOST_RANK / 2]);
        for ((&exponent, &rate), powers) in
            class.exponents[..cone.rank].iter().zip(&cone.rates).zip(&cone.even_powers)
        {
            scale = if exponent == 0 { field.minus(0, scale) } else { field.times(scale, rate) };
            if exponent == 0 || 2 * exponent == class.order {
                let logarithmic = &self.logarithmic[usize::from(exponent != 0)];
                for index in 0..poles / 2 {
                    sums[index] += u128::from(powers[index]) * u128::from(logarithmic[2 * index + 2]);
                }
                rates = field.plus(rates, rate);
                scale = if exponent == 0 { scale } else { field.times(scale, self.inverses[2]) };
            }
        }
        let (linear, mut even) =
            (field.minus(cone.start, field.times(rates, self.inverses[2])), [0; MOST_RANK / 2]);
        (0..poles / 2).for_each(|index| even[index] = field.reduce(sums[index]));
        let mut series = [0; MOST_RANK + 1];
        series[0] = scale;
        for power in 1..=poles {
            let earlier = series[..power - 1].iter().rev().step_by(2);
            let sum = field.dot(even.iter().zip(earlier).chain([(&linear, &series[power - 1])]));
            series[power] = field.times(sum, self.inverses[power]);
        }
        series
    }

    /// Divides the traces by 1 - ζ^`exponent`·exp(τ·`rate`). Each has `length` terms.
    ///
    /// The quotient y of x obeys y(s) - exp(τ·rate)·y(s + exponent) = x(s). For each power of τ in turn, that gives y along each
    /// cycle of s up to a constant. As ζ^`exponent` is not 1, the sum along a cycle is 0.
    fn divide(&self, traces: &mut [u64], length: usize, exponent: usize, rate: u64, inverse_of_order: u64) {
        let (field, order, mut step) = (self.field, traces.len() / length, [0; MOST_RANK + 1]);
        self.exponential_of(rate, length - 1, &mut step);
        let cycles = exponent.gcd(&order);
        let inverse_of_cycle = field.times(inverse_of_order, field.of(cycles as i128));
        for power in 0..length {
            for first in 0..cycles {
                let (mut at, mut value, mut total) = (first, 0, 0);
                loop {
                    let next = (at + exponent).min((at + exponent).wrapping_sub(order));
                    let carried =
                        field.dot(step[1..].iter().zip(traces[next * length..][..power].iter().rev()));
                    let own = std::mem::replace(&mut traces[at * length + power], value);
                    (total, value, at) =
                        (field.plus(total, value), field.minus(value, field.plus(own, carried)), next);
                    if at == first {
                        break;
                    }
                }
                let mean = field.times(total, inverse_of_cycle);
                let cycle = traces[first * length + power..].iter_mut().step_by(cycles * length);
                cycle.for_each(|own| *own = field.minus(*own, mean));
            }
        }
    }

    /// Fills the traces for a class of characters, with `length` terms each.
    fn trace(&self, cone: &Cone, class: &Conjugates, determinant: i64, length: usize, traces: &mut Vec<u64>) {
        let (field, order) = (self.field, class.order as usize);
        let series = &self.real_factors(cone, class, length - 1)[..length];
        traces.clear();
        if order <= 2 {
            traces.extend(series);
            traces.extend(series.iter().filter(|_| order == 2).map(|&term| field.minus(0, term)));
            return;
        }
        // The sums of ζ^s alone are Ramanujan's, each of which is a signed sum over the common divisors of s and the order.
        traces.resize(order * length, 0);
        for (divisor, sign) in binomials(order) {
            let factor = field.of(divisor as i128 * sign as i128);
            for (power, term) in series.iter().map(|&term| field.times(term, factor)).enumerate() {
                traces[power..]
                    .iter_mut()
                    .step_by(divisor * length)
                    .for_each(|own| *own = field.plus(*own, term));
            }
        }
        let inverse_of_order =
            field.times(cone.inverse_of_determinant, field.of((determinant / order as i64).into()));
        for (&exponent, &rate) in class.exponents[..cone.rank].iter().zip(&cone.rates) {
            if exponent != 0 && 2 * exponent != class.order {
                self.divide(traces, length, exponent as usize, rate, inverse_of_order);
            }
        }
    }
}

impl Cone {
    /// Becomes the cone of another vertex. `rates` and `inverse` are from [`rates_and_inverses`], and `numerator` is from
    /// [`numerator`].
    fn renew(
        &mut self,
        constants: &Constants,
        rates: &[i64],
        numerator: [i128; 2],
        inverse: u64,
        multiplicity: i128,
    ) {
        let (field, rank) = (constants.field, rates.len());
        (self.rank, self.start) = (rank, field.in_proportion(numerator[1]));
        (self.scale, self.inverse_of_determinant) = (field.times(inverse, field.of(multiplicity)), inverse);
        constants.exponential_of(field.in_proportion(numerator[0]), rank, &mut self.growth);
        for ((rate, powers), &half) in self.rates.iter_mut().zip(&mut self.even_powers).zip(rates) {
            *rate = field.in_proportion(2 * i128::from(half));
            powers[0] = field.times(*rate, *rate);
            (1..rank / 2).for_each(|index| powers[index] = field.times(powers[index - 1], powers[0]));
            self.inverse_of_determinant = field.times(self.inverse_of_determinant, *rate);
        }
    }
}

/// Half the rates of all the vertices, for a random λ that leaves none of them 0 modulo any prime. Then, for each prime and
/// each vertex, the inverse of the product of its rates and its determinant.
///
/// A constant term stays the same when τ is scaled. So each vertex's rates may have any common factor, and are integers.
fn rates_and_inverses(vertices: &Vertices, constants: &[Constants]) -> (Vec<i64>, Vec<Vec<u64>>) {
    let (rank, mut random) = (vertices.rank, Random::seed_from_u64(0));
    loop {
        let direction: Vec<i64> = (0..rank).map(|_| random.random_range(1..RANDOM_LIMIT)).collect();
        let mut rates = vec![0; rank * vertices.all.len()];
        for (rates, (_, adjugate)) in rates.chunks_exact_mut(rank).zip(vertices.each()) {
            for (row, weight) in adjugate.chunks_exact(rank).zip(&direction) {
                rates.iter_mut().zip(row).for_each(|(rate, &entry)| *rate += weight * i64::from(entry));
            }
        }
        let inverses = |&Constants { field, .. }: &Constants| {
            let product = |(rates, vertex): (&[i64], &Vertex)| {
                let rates = rates.iter().map(|&half| field.in_proportion(2 * i128::from(half)));
                rates.fold(field.of(vertex.determinant.into()), |product, rate| field.times(product, rate))
            };
            let mut products: Vec<u64> = rates.chunks_exact(rank).zip(&vertices.all).map(product).collect();
            field.invert_all(&mut products).map(|()| products)
        };
        if let Some(inverses) = constants.iter().map(inverses).collect() {
            return (rates, inverses);
        }
    }
}

/// The end e of each factor of a vertex's cone.
fn apex(vertices: &Vertices, vertex: &Vertex) -> [Linear; MOST_RANK] {
    let mut apex = [Linear::default(); MOST_RANK];
    for (end, &slab) in apex.iter_mut().zip(&vertex.basis[..vertices.rank]) {
        let is_upper = vertex.is_upper(slab.into());
        *end = vertices.slabs[usize::from(slab)].ends[usize::from(is_upper)];
        end.start += i128::from(is_upper);
    }
    apex
}

/// The slope and the start of the sum of the rates times the ends. In a symmetric polytope the ends are measured from the
/// centre. That leaves the total as it is, and gives opposite vertices the same constant term.
fn numerator(vertices: &Vertices, vertex: &Vertex, apex: &[Linear], half_rates: &[i64]) -> [i128; 2] {
    let mut sums = [0; 2];
    for ((end, &slab), &half) in apex.iter().zip(&vertex.basis).zip(half_rates) {
        let [low, high] =
            if vertices.is_symmetric { vertices.slabs[usize::from(slab)].ends } else { Default::default() };
        sums[0] += i128::from(half) * i128::from(2 * end.slope - low.slope - high.slope);
        sums[1] += i128::from(half) * (2 * end.start - low.start - high.start);
    }
    sums
}

impl Brion {
    /// The first so many of [`Montgomery::all`].
    pub fn fields(&mut self, primes: usize) -> Vec<Montgomery> {
        if self.constants.len() < primes {
            self.constants = Montgomery::all().take(primes).map(Constants::new).collect();
        }
        self.constants[..primes].iter().map(|own| own.field).collect()
    }

    /// The number of integer points, for every n that has these vertices. Returns `None` if a determinant is too
    /// large. `reserve` is called often with the bytes in use, and may stop the work.
    pub fn count(
        &mut self,
        vertices: &Vertices,
        primes: usize,
        reserve: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<Option<QuasiPolynomial>> {
        if vertices.largest_determinant() > LARGEST_DETERMINANT {
            return Ok(None);
        }
        let (mut sum, rank, mut unchecked) = (QuasiPolynomial::zero(&self.fields(primes)), vertices.rank, 0);
        let (rates, inverses) = rates_and_inverses(vertices, &self.constants[..primes]);
        let mut cones = vec![Cone::default(); primes];
        for (index, ((vertex, adjugate), rates)) in vertices.each().zip(rates.chunks_exact(rank)).enumerate()
        {
            unchecked += vertex.determinant;
            if unchecked >= DETERMINANTS_PER_CHECK {
                let each = Characters::BYTES_EACH + size_of::<u64>() * (rank + 1);
                reserve(sum.bytes() + each * vertex.determinant as usize)?;
                unchecked = 0;
            }
            let apex = apex(vertices, vertex);
            let numerator = numerator(vertices, vertex, &apex, rates);
            let sign = if vertex.uppers.count_ones() % 2 == 1 { -1 } else { 1 };
            let multiplicity = if vertices.is_symmetric { 2 * sign } else { sign };
            for ((cone, constants), inverses) in cones.iter_mut().zip(&self.constants).zip(&inverses) {
                cone.renew(constants, rates, numerator, inverses[index], multiplicity);
            }
            for class in self.characters.classes(vertex.determinant as u32, adjugate, rank) {
                let (order, exponents) = (class.order as usize, &class.exponents[..rank]);
                // The numerator has the root ζ^(slope·n + start).
                let residue = |part: &dyn Fn(&Linear) -> i128| {
                    let terms = apex.iter().zip(exponents).filter(|own| *own.1 != 0);
                    let sum: i128 = terms.map(|(end, &exponent)| part(end) * i128::from(exponent)).sum();
                    if order == 1 { 0 } else { sum.rem_euclid(order as i128) as usize }
                };
                let (slope, start) = (residue(&|end| end.slope.into()), residue(&|end| end.start));
                let (period, poles) =
                    (order / order.gcd(&slope), exponents.iter().filter(|own| **own == 0).count());
                let part = sum.part(period, poles);
                for (prime, (constants, cone)) in self.constants.iter().zip(&cones).enumerate() {
                    constants.trace(cone, class, vertex.determinant, poles + 1, &mut self.traces);
                    let (field, mut at) = (constants.field, start);
                    for n in 0..period {
                        let terms = self.traces[at * (poles + 1)..][..=poles].iter().rev().zip(&cone.growth);
                        for (power, (&term, &growth)) in terms.enumerate() {
                            let own = &mut part[(power * period + n) * primes + prime];
                            *own = field.plus(*own, field.times(term, growth));
                        }
                        at = (at + slope).min((at + slope).wrapping_sub(order));
                    }
                }
            }
        }
        Ok(Some(sum))
    }
}

//! Counts the integer points of a polytope of low dimension, in time that does not grow with its size.
//!
//! A polytope is given as *slabs*, each of which bounds a linear form from both sides. It is first split into
//! factors that share no variable. A factor is sliced where it is thin, and otherwise counted by its vertices.
//! [`Vertices`] and [`Brion`] also take slabs that move with n, and then give a quasi-polynomial.

mod brion;
mod characters;
mod vertices;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

pub(crate) use brion::Brion;
pub(crate) use vertices::{Linear, MovingSlab, Vertices};

use super::{CompactSort, DisjointSets, Montgomery};
use crate::error::Result;

/// A variable with a larger coefficient gives the vertices large determinants, so it is tried for slicing. Hand-set.
const LARGE_COEFFICIENT: i128 = 24;

/// The points at which a linear form lies in a range, with both ends included.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slab {
    pub form: Vec<i128>,
    pub least: i128,
    pub most: i128,
}

/// Counts polytopes, and remembers their factors.
pub(crate) struct PointCounter<'a> {
    /// Is called often, so that it can stop the work.
    check: &'a dyn Fn() -> Result<()>,
    brion: Brion,
    factors: FxHashMap<Vec<Slab>, Option<BigUint>>,
}

impl<'a> PointCounter<'a> {
    pub fn new(check: &'a dyn Fn() -> Result<()>) -> Self {
        Self { check, brion: Brion::default(), factors: FxHashMap::default() }
    }

    /// The forms must span the space, and their coefficients and ends must be below 2^44. Returns `None` if the
    /// determinants of the vertices are too large.
    pub fn count(&mut self, slabs: Vec<Slab>) -> Result<Option<BigUint>> {
        let Some(slabs) = tightened(with_short_columns(slabs)) else { return Ok(Some(BigUint::ZERO)) };
        let mut product = BigUint::from(1u8);
        for factor in factors(slabs) {
            if !self.factors.contains_key(&factor) {
                (self.check)()?;
                let count = self.count_factor(&factor)?;
                self.factors.insert(factor.clone(), count);
            }
            let Some(count) = &self.factors[&factor] else { return Ok(None) };
            product *= count;
        }
        Ok(Some(product))
    }

    fn count_by_vertices(&mut self, slabs: &[Slab]) -> Result<Option<BigUint>> {
        let fixed = |Slab { form, least, most }: &Slab| MovingSlab {
            form: form.clone(),
            ends: [*least, *most].map(|start| Linear { slope: 0, start }),
        };
        let (moving, check): (Vec<_>, _) = (slabs.iter().map(fixed).collect(), &mut |_| (self.check)());
        let Some(vertices) = Vertices::at(0, &moving, check)? else { return Ok(None) };
        // The values of some forms, one for each dimension, determine a point.
        let mut bits: Vec<u64> =
            slabs.iter().map(|slab| u64::from((slab.most - slab.least + 1).ilog2()) + 1).collect();
        bits.compact_sort_by(|a, b| b.cmp(a));
        let primes = Montgomery::needed_for(bits[..slabs[0].form.len()].iter().sum::<u64>() + 1);
        Ok(self.brion.count(&vertices, primes, check)?.map(|count| count.term(0).into_parts().1))
    }

    fn count_factor(&mut self, slabs: &[Slab]) -> Result<Option<BigUint>> {
        if let [only] = slabs {
            return Ok(Some(((only.most - only.least + 1) as u128).into()));
        }
        let largest = |variable: usize| slabs.iter().map(|slab| slab.form[variable].abs()).max().unwrap_or(0);
        let variable = (0..slabs[0].form.len()).max_by_key(|&variable| largest(variable)).unwrap_or(0);
        let thin = (largest(variable) > LARGE_COEFFICIENT).then(|| range_of(variable, slabs)).flatten();
        let Some([least, most]) = thin.filter(|[least, most]| most - least <= largest(variable)) else {
            return self.count_by_vertices(slabs);
        };
        let mut sum = BigUint::ZERO;
        for value in least..=most {
            let slice = |slab: &Slab| {
                let mut form = slab.form.clone();
                let part = form.remove(variable) * value;
                Slab { form, least: slab.least - part, most: slab.most - part }
            };
            (self.check)()?;
            let Some(count) = self.count(slabs.iter().map(slice).collect())? else { return Ok(None) };
            sum += count;
        }
        Ok(Some(sum))
    }
}

/// The same polytope in other variables, with no column that a multiple of another would shorten.
fn with_short_columns(mut slabs: Vec<Slab>) -> Vec<Slab> {
    let variables = slabs.first().map_or(0, |slab| slab.form.len());
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (i, j) in (0..variables).flat_map(|i| (0..variables).map(move |j| (i, j))).filter(|(i, j)| i != j)
        {
            let dot = |other: usize| slabs.iter().map(|slab| slab.form[other] * slab.form[j]).sum::<i128>();
            let (along, length) = (dot(i), dot(j));
            if 2 * along.abs() > length {
                let times = Integer::div_floor(&(2 * along + length), &(2 * length));
                slabs.iter_mut().for_each(|slab| slab.form[i] -= times * slab.form[j]);
                has_changed = true;
            }
        }
    }
    slabs
}

/// Makes each form primitive and unites parallel slabs. Returns `None` if that shows that there is no point.
fn tightened(slabs: Vec<Slab>) -> Option<Vec<Slab>> {
    let mut tight = Vec::<Slab>::new();
    for Slab { mut form, least, most } in slabs {
        let Some(&first) = form.iter().find(|entry| **entry != 0) else {
            (least..=most).contains(&0).then_some(())?;
            continue;
        };
        let divisor = form.iter().fold(0, |divisor, entry| entry.gcd(&divisor)) * first.signum();
        form.iter_mut().for_each(|entry| *entry /= divisor);
        let [least, most] = if divisor > 0 { [least, most] } else { [most, least] };
        let (least, most) = (Integer::div_ceil(&least, &divisor), Integer::div_floor(&most, &divisor));
        match tight.iter_mut().find(|slab| slab.form == form) {
            Some(slab) => (slab.least, slab.most) = (slab.least.max(least), slab.most.min(most)),
            None => tight.push(Slab { form, least, most }),
        }
    }
    tight.compact_sort_by(Ord::cmp);
    tight.iter().all(|slab| slab.least <= slab.most).then_some(tight)
}

/// Splits the variables into sets that no slab joins, and gives each set its slabs.
fn factors(slabs: Vec<Slab>) -> Vec<Vec<Slab>> {
    let variables = slabs.first().map_or(0, |slab| slab.form.len()) as u32;
    let first = |slab: &Slab| slab.form.iter().position(|&entry| entry != 0).unwrap_or(0);
    let mut sets = DisjointSets::new(variables as usize);
    for slab in &slabs {
        let used = (0..variables).filter(|&variable| slab.form[variable as usize] != 0);
        used.for_each(|variable| sets.join(variable, first(slab) as u32));
    }
    let roots: Vec<u32> = (0..variables).map(|variable| sets.root(variable)).collect();
    let factor = |root: u32| {
        let within = |slab: &Slab| {
            let form = slab.form.iter().zip(&roots).filter(|(_, own)| **own == root).map(|(&entry, _)| entry);
            Slab { form: form.collect(), ..*slab }
        };
        slabs.iter().filter(|slab| roots[first(slab)] == root).map(within).collect()
    };
    (0..variables).filter(|&variable| roots[variable as usize] == variable).map(factor).collect()
}

/// Bounds on one variable. The part of its column that is orthogonal to the other columns is a combination of the
/// forms in which only this variable is left.
fn range_of(variable: usize, slabs: &[Slab]) -> Option<[i128; 2]> {
    let rational = |number: i128| BigRational::from(BigInt::from(number));
    let dot = |a: &[BigRational], b: &[BigRational]| a.iter().zip(b).map(|(a, b)| a * b).sum::<BigRational>();
    let mut orthogonal = Vec::<Vec<BigRational>>::new();
    for next in (0..slabs[0].form.len()).filter(|&other| other != variable).chain([variable]) {
        let mut column: Vec<_> = slabs.iter().map(|slab| rational(slab.form[next])).collect();
        for earlier in &orthogonal {
            let times = dot(&column, earlier) / dot(earlier, earlier);
            column.iter_mut().zip(earlier).for_each(|(entry, earlier)| *entry -= &times * earlier);
        }
        orthogonal.push(column);
    }
    let own = orthogonal.pop().filter(|own| !own.iter().all(Zero::is_zero))?;
    let end = |is_upper: bool| {
        let end = |(weight, slab): (&BigRational, &Slab)| {
            weight * rational(if weight.is_positive() == is_upper { slab.most } else { slab.least })
        };
        own.iter().zip(slabs).map(end).sum::<BigRational>() / dot(&own, &own)
    };
    Some([end(false).ceil().to_integer().to_i128()?, end(true).floor().to_integer().to_i128()?])
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::algebra::Random;

    #[test]
    fn moving_polytopes_have_the_points_that_a_search_finds() {
        let (mut random, mut brion, check) = (Random::seed_from_u64(2), Brion::default(), &mut |_| Ok(()));
        let (mut symmetric, mut empty, mut periodic) = (0, 0, 0);
        for case in 0..300 {
            let (variables, largest) = (1 + case % 3, [1, 2, 5][case / 3 % 3]);
            let end = |slope, start| Linear { slope, start };
            let unit = |axis: usize| Vec::from_iter((0..variables).map(|other| i128::from(other == axis)));
            let mut slabs: Vec<_> = (0..variables)
                .map(|axis| MovingSlab { form: unit(axis), ends: [end(0, 0), end(1, -1)] })
                .collect();
            for _ in 0..random.random_range(1..4) {
                let form: Vec<i128> =
                    (0..variables).map(|_| random.random_range(-largest..=largest)).collect();
                let low = end(random.random_range(-2..=1), random.random_range(-3..=3));
                // The first choice has the cube's centre as its own.
                let sum: i128 = form.iter().sum();
                let high = if case % 2 == 0 {
                    end(sum as i64 - low.slope, -sum - low.start)
                } else {
                    end(low.slope + random.random_range(0..4), random.random_range(-3..=3))
                };
                slabs.push(MovingSlab { form, ends: [low, high] });
            }
            let vertices =
                Vertices::at(if case % 5 == 0 { 3 } else { 1000 }, &slabs, check).unwrap().unwrap();
            let count = brion.count(&vertices, 2, check).unwrap().unwrap();
            symmetric += usize::from(vertices.is_symmetric);
            empty += usize::from(vertices.all.is_empty());
            periodic += usize::from(count.poles().0.keys().any(|&order| order > 2));
            for n in (vertices.settled..if vertices.is_final { 20 } else { 4 }).take(7) {
                let holds = |point: &usize| {
                    slabs.iter().all(|slab| {
                        let terms = (0..)
                            .zip(&slab.form)
                            .map(|(axis, entry)| entry * (point / n.pow(axis) % n) as i128);
                        let [least, most] =
                            slab.ends.map(|end| end.start + i128::from(end.slope) * n as i128);
                        (least..=most).contains(&terms.sum())
                    })
                };
                assert_eq!(
                    count.term(n),
                    (0..n.pow(variables as u32)).filter(holds).count().into(),
                    "{slabs:?} at {n}"
                );
            }
        }
        assert!(symmetric.min(empty).min(periodic) >= 20, "{symmetric}, {empty}, {periodic}");
    }

    #[test]
    fn random_polytopes_have_the_points_that_a_search_finds() {
        let (mut random, check) = (Random::seed_from_u64(1), || Ok(()));
        for case in 0..400 {
            let (variables, largest) = (1 + case % 4, [1, 2, 3, 30][case / 4 % 4]);
            let unit = |axis: usize| Vec::from_iter((0..variables).map(|other| i128::from(other == axis)));
            let mut slabs: Vec<_> =
                (0..variables).map(|axis| Slab { form: unit(axis), least: -3, most: 4 }).collect();
            for _ in 0..random.random_range(0..4) {
                let form = (0..variables).map(|_| random.random_range(-largest..=largest)).collect();
                let least = random.random_range(-6 * largest..2);
                slabs.push(Slab { form, least, most: least + random.random_range(0..9 * largest) });
            }
            let holds = |point: &usize| {
                slabs.iter().all(|slab| {
                    let terms = slab
                        .form
                        .iter()
                        .enumerate()
                        .map(|(axis, entry)| entry * ((point >> (3 * axis) & 7) as i128 - 3));
                    (slab.least..=slab.most).contains(&terms.sum())
                })
            };
            let expected = (0..1 << (3 * variables)).filter(holds).count();
            assert_eq!(
                PointCounter::new(&check).count(slabs.clone()).unwrap(),
                Some(expected.into()),
                "{slabs:?}"
            );
        }
    }
}

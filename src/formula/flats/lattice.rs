//! A flat as an affine integer lattice: the positions of some pieces in which some conflicts all hold.
//!
//! Each conflict is at most two linear equations or congruences. They are solved by unimodular operations on the
//! basis, as in computing a Hermite normal form.

use num_integer::Integer;

use super::moebius::Positions;
use super::relation::{Congruence, Periods};

/// Entries stay below this, so that sums of products of two fit in 128 bits.
const ENTRY_LIMIT: i128 = 1 << 40;
/// A rough allowance for the memory of a basis vector beside its coordinates.
const VECTOR_OVERHEAD_BYTES: usize = 40;

/// An origin plus the whole multiples of a basis. A point lists x and y for each piece. Along an axis that has a
/// period, a coordinate is a residue, and the basis may be dependent.
#[derive(Clone, Debug)]
pub(super) struct Lattice {
    pub origin: Vec<i64>,
    pub basis: Vec<Vec<i64>>,
    periods: Periods,
}

/// An entry has grown past [`ENTRY_LIMIT`].
pub(super) struct Overflow;

/// The residue that is nearest to 0. Modulo 0, that is the number itself.
#[inline]
pub(super) fn nearest(number: i128, modulus: i64) -> i128 {
    let modulus = i128::from(modulus);
    if modulus == 0 || 2 * number.abs() < modulus {
        number
    } else {
        (number + modulus / 2).rem_euclid(modulus) - modulus / 2
    }
}

fn subtract(from: &mut [i64], times: i128, other: &[i64], periods: Periods) -> Result<(), Overflow> {
    for (coordinate, (entry, &other)) in
        from.iter_mut().zip(other).enumerate().filter(|(_, (_, other))| **other != 0)
    {
        let next = nearest(i128::from(*entry) - times * i128::from(other), periods[coordinate % 2]);
        *entry = if next.abs() < ENTRY_LIMIT { next as i64 } else { return Err(Overflow) };
    }
    Ok(())
}

/// Euclid's algorithm on the values of a linear form: changes the basis until the form is 0 on all its vectors but
/// the first, and returns the value on that one.
fn reduce_by_gcd(
    vectors: &mut [Vec<i64>],
    form: &dyn Fn(&[i64]) -> i128,
    periods: Periods,
) -> Result<i128, Overflow> {
    let Some((first, others)) = vectors.split_first_mut() else { return Ok(0) };
    let mut value = form(first);
    for other in others {
        let mut divisor = form(other);
        while divisor != 0 {
            let times = if divisor.abs() == 1 { value * divisor } else { value / divisor };
            subtract(first, times, other, periods)?;
            std::mem::swap(first, other);
            (value, divisor) = (divisor, value - times * divisor);
        }
    }
    (value.abs() < i64::MAX.into()).then_some(value).ok_or(Overflow)
}

impl Lattice {
    /// All positions of so many pieces.
    pub fn free(pieces: usize, periods: Periods) -> Self {
        let unit = |axis| (0..2 * pieces).map(|other| i64::from(other == axis)).collect();
        Self { origin: vec![0; 2 * pieces], basis: (0..2 * pieces).map(unit).collect(), periods }
    }

    /// All positions of so many pieces on a board with no glued edges.
    pub fn in_the_plane(pieces: usize) -> Self {
        Self::free(pieces, [0, 0])
    }

    /// The points on which a form has this value modulo `modulus`, if there are any. A modulus of 0 asks for equality.
    pub fn solving(
        mut self,
        form: &dyn Fn(&[i64]) -> i128,
        value: i128,
        modulus: i64,
    ) -> Result<Option<Self>, Overflow> {
        let step = reduce_by_gcd(&mut self.basis, &|vector| nearest(form(vector), modulus), self.periods)?;
        let excess = nearest(form(&self.origin) - value, modulus);
        if step == 0 {
            return Ok((excess == 0).then_some(self));
        }
        let (divisor, inverse) = if modulus == 0 {
            (step, 1)
        } else {
            let bezout = step.abs().extended_gcd(&modulus.into());
            (bezout.gcd, bezout.x * step.signum())
        };
        if excess != 0 && excess % divisor != 0 {
            return Ok(None);
        }
        let (first, order) =
            (self.basis.swap_remove(0), if modulus == 0 { 0 } else { modulus / divisor as i64 });
        if excess != 0 {
            subtract(&mut self.origin, nearest(excess / divisor * inverse, order), &first, self.periods)?;
        }
        if order != 0 {
            let mut multiple = vec![0; first.len()];
            subtract(&mut multiple, order.into(), &first, self.periods)?;
            self.basis.extend(multiple.iter().any(|&entry| entry != 0).then_some(multiple));
        }
        Ok(Some(self))
    }

    /// Takes out of an echelon form the vectors that move only along axes with a period. They span a finite group,
    /// whose order is the product of the numbers that are returned.
    pub fn split_off_periodic(&mut self) -> Result<Vec<i64>, Overflow> {
        let (periods, length) = (self.periods, self.origin.len());
        let is_periodic =
            |vector: &mut Vec<i64>| (0..length).all(|at| vector[at] == 0 || periods[at % 2] != 0);
        let basis = self.basis.extract_if(.., is_periodic).collect();
        let (mut group, mut orders) = (Self { origin: vec![0; length], basis, periods }, Vec::new());
        for (coordinate, period) in
            (0..length).map(|at| (at, periods[at % 2])).filter(|&(_, period)| period != 0)
        {
            orders.push(
                period / group.basis.iter().fold(period, |common, vector| common.gcd(&vector[coordinate])),
            );
            let kernel = group.solving(&|vector| vector[coordinate].into(), 0, period)?;
            group = kernel.expect("the origin is a solution");
        }
        Ok(orders)
    }
}

impl Positions for Lattice {
    fn meet(mut self, pair: [usize; 2], congruences: &[Congruence]) -> Result<Option<Self>, Overflow> {
        for congruence in congruences {
            let form = |point: &[i64]| congruence.at(point, pair);
            let Some(narrower) = self.solving(&form, congruence.value, congruence.modulus)? else {
                return Ok(None);
            };
            self = narrower;
        }
        Ok(Some(self))
    }

    fn obeys(&self, pair: [usize; 2], congruences: &[Congruence]) -> Result<bool, Overflow> {
        Ok(congruences.iter().all(|own| {
            self.basis.iter().all(|vector| nearest(own.at(vector, pair), own.modulus) == 0)
                && nearest(own.at(&self.origin, pair) - own.value, own.modulus) == 0
        }))
    }

    /// The same lattice in Hermite normal form, up to signs, on the coordinates that have no period. Each vector's
    /// first nonzero one comes after that of the vector before, and the earlier vectors and the origin are reduced
    /// there. The vectors that move none of them come last.
    fn echelon(mut self) -> Result<Self, Overflow> {
        let mut done = 0;
        for coordinate in (0..self.origin.len()).filter(|coordinate| self.periods[coordinate % 2] == 0) {
            let (earlier, later) = self.basis.split_at_mut(done);
            if reduce_by_gcd(later, &|vector| vector[coordinate].into(), self.periods)? != 0 {
                for vector in earlier.iter_mut().chain([&mut self.origin]) {
                    let times = vector[coordinate] / later[0][coordinate];
                    subtract(vector, times.into(), &later[0], self.periods)?;
                }
                done += 1;
            }
        }
        Ok(self)
    }

    fn dimension(&self) -> Option<usize> {
        (self.periods == [0, 0]).then_some(self.basis.len())
    }

    fn bytes(&self) -> usize {
        (VECTOR_OVERHEAD_BYTES + size_of_val(&self.origin[..])) * self.basis.len()
    }
}

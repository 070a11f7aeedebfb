//! A flat on all square tori at once, as a lattice of equations that hold modulo the side N.
//!
//! A multiple of an equation says less than the equation does, as 2x ≡ 0 shows. So these flats are more than those of
//! the plane, and their numbers of points depend on the common divisors of N and a few constants (Kamiya, Takemura and
//! Terao, "Periodicity of hyperplane arrangements with integral coefficients modulo positive integers", 2008).

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Pow;

use super::MOST_PIECES;
use super::lattice::Overflow;
use super::moebius::Positions;
use super::relation::Congruence;
use crate::algebra::CompactSort;

/// The place of an equation's right-hand side, after the coefficients of x and y for each piece.
const VALUE: usize = 2 * MOST_PIECES as usize;
/// Entries stay below this, so that a product of two and a sum fit in 64 bits.
const ENTRY_LIMIT: i64 = 1 << 30;

type Equation = [i64; VALUE + 1];

/// A basis of the equations, in echelon form.
#[derive(Clone)]
pub(super) struct Equations {
    unknowns: usize,
    /// Each equation comes with the place of its first entry that is not 0. These places rise.
    rows: Vec<(usize, Equation)>,
}

/// The same equations in other unknowns, so that each has only one, as in Smith's normal form.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Diagonal {
    /// How many unknowns are in no equation.
    pub free: usize,
    /// The d and the v of each equation d·u ≡ v in which d is not 1. Where d is 0, the equation has no unknown.
    pub equations: Vec<[i64; 2]>,
}

fn subtract(from: &mut [i64], times: i64, other: &[i64]) -> Result<(), Overflow> {
    from.iter_mut().zip(other).for_each(|(entry, other)| *entry -= times * other);
    from.iter().all(|entry| entry.abs() < ENTRY_LIMIT).then_some(()).ok_or(Overflow)
}

fn equation([i, j]: [usize; 2], congruence: &Congruence) -> Equation {
    let mut row = [0; VALUE + 1];
    for (axis, entry) in congruence.form.into_iter().enumerate() {
        (row[2 * i + axis], row[2 * j + axis]) = (-entry, entry);
    }
    row[VALUE] = congruence.value as i64;
    row
}

/// The congruences must be equations in the plane, with the modulus 0.
impl Positions for Equations {
    fn meet(mut self, pair: [usize; 2], congruences: &[Congruence]) -> Result<Option<Self>, Overflow> {
        for congruence in congruences {
            let mut row = equation(pair, congruence);
            while let Some(place) = row.iter().position(|&entry| entry != 0) {
                let index = self.rows.partition_point(|own| own.0 < place);
                let Some((_, own)) = self.rows.get_mut(index).filter(|own| own.0 == place) else {
                    self.rows.insert(index, (place, row));
                    break;
                };
                // This is one step of Euclid's algorithm.
                let times = row[place] / own[place];
                subtract(&mut row, times, own)?;
                if row[place] != 0 {
                    std::mem::swap(own, &mut row);
                }
            }
        }
        self.echelon().map(Some)
    }

    fn obeys(&self, pair: [usize; 2], congruences: &[Congruence]) -> Result<bool, Overflow> {
        for congruence in congruences {
            let mut row = equation(pair, congruence);
            for (place, own) in &self.rows {
                if row[*place] != 0 {
                    let times = row[*place] / own[*place];
                    subtract(&mut row, times, own)?;
                }
            }
            if row != [0; VALUE + 1] {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Reduces each equation by the later ones, which keeps the entries small.
    fn echelon(mut self) -> Result<Self, Overflow> {
        for index in 1..self.rows.len() {
            let (place, own) = self.rows[index];
            for (_, earlier) in self.rows[..index].iter_mut().filter(|earlier| earlier.1[place] != 0) {
                let times = earlier[place] / own[place];
                subtract(earlier, times, &own)?;
            }
        }
        Ok(self)
    }

    fn dimension(&self) -> Option<usize> {
        None
    }

    fn bytes(&self) -> usize {
        size_of::<(usize, Equation)>() * self.rows.capacity()
    }
}

impl Equations {
    /// No equation for so many pieces.
    pub fn none(pieces: usize) -> Self {
        Self { unknowns: 2 * pieces, rows: Vec::new() }
    }

    pub fn pieces(&self) -> usize {
        self.unknowns / 2
    }

    /// The diagonal form. With each of its equations comes the step of the coordinates that raises its unknown by 1.
    pub fn diagonal(&self) -> Result<(Diagonal, Vec<Vec<i64>>), Overflow> {
        let (rows, unknowns) = (self.rows.len(), self.unknowns);
        // Each column goes on below the equations as a unit vector, which records the operations on the columns.
        let column = |place: usize| {
            let unit = (0..unknowns).map(|own| i64::from(own == place));
            self.rows.iter().map(|(_, row)| row[place]).chain(unit).collect()
        };
        let mut columns: Vec<Vec<i64>> = (0..unknowns).chain([VALUE]).map(column).collect();
        let mut found = Vec::new();
        let mut rank = 0;
        loop {
            let places = (rank..unknowns).flat_map(|column| (rank..rows).map(move |row| (column, row)));
            let size = |&(column, row): &(usize, usize)| columns[column][row].abs();
            let Some((column, row)) = places.filter(|place| size(place) != 0).min_by_key(size) else { break };
            columns.swap(rank, column);
            columns.iter_mut().for_each(|own| own.swap(rank, row));
            let pivot = columns[rank].clone();
            for other in &mut columns[rank + 1..unknowns] {
                let times = other[rank] / pivot[rank];
                subtract(other, times, &pivot)?;
            }
            let multiples: Vec<i64> = pivot[rank + 1..rows].iter().map(|entry| entry / pivot[rank]).collect();
            for own in &mut columns {
                let times = own[rank];
                subtract(&mut own[rank + 1..rows], times, &multiples)?;
            }
            let is_alone = columns[rank][rank + 1..rows].iter().all(|&entry| entry == 0)
                && columns[rank + 1..unknowns].iter().all(|own| own[rank] == 0);
            if is_alone {
                let factor = pivot[rank].abs();
                found.push(([factor, columns[unknowns][rank].gcd(&factor)], pivot[rows..].to_vec()));
                rank += 1;
            }
        }
        let constant = columns[unknowns][rank..rows].iter().fold(0, |common, value| value.gcd(&common));
        found.extend((constant != 0).then(|| ([0, constant], vec![0; unknowns])));
        found.retain(|([factor, _], _)| *factor != 1);
        found.compact_sort_by(Ord::cmp);
        let (equations, steps) = found.into_iter().unzip();
        Ok((Diagonal { free: unknowns - rank, equations }, steps))
    }
}

impl Diagonal {
    /// The number of solutions modulo a positive side.
    pub fn points(&self, side: i64) -> BigInt {
        let solutions = |&[factor, value]: &[i64; 2]| match factor.gcd(&side) {
            common if value % common != 0 => 0,
            _ if factor == 0 => 1,
            common => common,
        };
        self.equations
            .iter()
            .map(solutions)
            .fold(Pow::pow(BigInt::from(side), self.free), |all, own| all * own)
    }
}

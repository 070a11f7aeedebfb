//! How two pieces stand when they conflict, and the same as congruences on the gap between them.

use num_integer::Integer;

use super::lattice::nearest;
use crate::problem::Vector;

/// For files and for ranks: the length after which the board repeats, or 0 if its edges are not joined.
pub(super) type Periods = [i64; 2];

/// How the second of two pieces stands from the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Relation {
    /// Any multiple of this step, as for a rider. Of the step and its opposite, the greater is stored.
    Along(Vector),
    /// Exactly this offset, as for a leaper. The zero offset is two pieces on one cell.
    At(Vector),
}

/// A linear form in x and y has a value, modulo a number. Modulo 0, that is an equation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Congruence {
    pub form: [i64; 2],
    pub value: i128,
    pub modulus: i64,
}

impl Congruence {
    /// The form's value on the gap from piece i to piece j.
    #[inline]
    pub fn at(&self, point: &[i64], [i, j]: [usize; 2]) -> i128 {
        let term =
            |axis: usize| i128::from(self.form[axis]) * i128::from(point[2 * j + axis] - point[2 * i + axis]);
        term(0) + term(1)
    }
}

impl Relation {
    pub fn mapped(self, map: impl Fn(Vector) -> Vector) -> Self {
        match self {
            Self::Along(step) => Self::Along(map(step).max(-map(step))),
            Self::At(leap) => Self::At(map(leap)),
        }
    }

    /// The gaps of this relation are a coset of the lattice that its step and the periods span. Row and column
    /// operations make that lattice diagonal, as for Smith's normal form, and each row is then one congruence.
    pub fn congruences(self, periods: Periods) -> Vec<Congruence> {
        let (step, leap) = match self {
            Self::Along(step) => ([step.x, step.y], [0, 0]),
            Self::At(leap) => ([0, 0], [leap.x, leap.y]),
        };
        // Three generators, and then the identity matrix, which records the operations on the rows.
        let mut rows =
            [[step[0], periods[0], 0, 1, 0], [step[1], 0, periods[1], 0, 1]].map(|row| row.map(i128::from));
        loop {
            for column in 1..3 {
                while rows[0][column] != 0 {
                    let times = rows[0][0] / rows[0][column];
                    rows.iter_mut()
                        .for_each(|row| (row[0], row[column]) = (row[column], row[0] - times * row[column]));
                }
            }
            if rows[1][0] == 0 {
                break;
            }
            while rows[1][0] != 0 {
                let times = rows[1][0].checked_div(rows[0][0]).unwrap_or(0);
                rows[1] = std::array::from_fn(|column| rows[1][column] - times * rows[0][column]);
                if rows[1][0] != 0 {
                    rows.swap(0, 1);
                }
            }
        }
        let congruence = |row: [i128; 5]| {
            let modulus = row[..3].iter().fold(0, |common, entry| entry.gcd(&common)) as i64;
            let form = [row[3], row[4]].map(|entry| nearest(entry, modulus) as i64);
            let value = (0..2).map(|axis| i128::from(form[axis]) * i128::from(leap[axis])).sum();
            (modulus != 1).then_some(Congruence { form, value, modulus })
        };
        rows.into_iter().filter_map(congruence).collect()
    }
}

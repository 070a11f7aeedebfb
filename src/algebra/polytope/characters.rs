//! The characters that tell which values of a vertex's forms come from integer points.
//!
//! The values u come from an integer point exactly if the adjugate times u is 0 modulo the determinant D. So the rows of
//! the adjugate generate a group of D vectors t modulo D, and the mean of exp(2πi·t·u / D) over that group is 1 for such u and
//! 0 for all others. The characters that generate one cyclic subgroup are conjugate, and are summed together.

use num_integer::Integer;

use super::vertices::MOST_RANK;

type Vector = [u32; MOST_RANK];

/// The characters u ↦ ζ^(`exponents`·u), for all primitive roots of unity ζ of this order.
pub(super) struct Conjugates {
    pub order: u32,
    pub exponents: Vector,
}

/// The characters of one vertex at a time. It is kept for its memory.
#[derive(Default)]
pub(super) struct Characters {
    group: Vec<Vector>,
    classes: Vec<Conjugates>,
}

impl Characters {
    /// The memory for each unit of the determinant.
    pub const BYTES_EACH: usize = 2 * size_of::<Vector>();

    /// One class for each cyclic subgroup. The determinant must be below 2^31.
    pub fn classes(&mut self, determinant: u32, adjugate: &[i32], rank: usize) -> &[Conjugates] {
        self.generate(determinant, adjugate, rank);
        self.classes.clear();
        self.classes.push(Conjugates { order: 1, exponents: [0; MOST_RANK] });
        self.classes.extend(self.group[1..].iter().filter_map(|own| least_generator(own, determinant, rank)));
        &self.classes
    }

    /// Each row of the adjugate adds cosets of the subgroup so far, until a multiple of it falls into that subgroup.
    fn generate(&mut self, determinant: u32, adjugate: &[i32], rank: usize) {
        let sum = |a: &Vector, b: &Vector| -> Vector {
            std::array::from_fn(|at| (a[at] + b[at]).min((a[at] + b[at]).wrapping_sub(determinant)))
        };
        self.group.clear();
        self.group.push([0; MOST_RANK]);
        for row in adjugate.chunks_exact(rank) {
            let size = self.group.len();
            if size == determinant as usize {
                break;
            }
            let mut step = [0; MOST_RANK];
            step.iter_mut()
                .zip(row)
                .for_each(|(own, entry)| *own = entry.rem_euclid(determinant as i32) as u32);
            let mut multiple = step;
            while !self.group[..size].contains(&multiple) {
                (0..size).for_each(|index| self.group.push(sum(&self.group[index], &multiple)));
                multiple = sum(&multiple, &step);
            }
        }
    }
}

/// The class of a character that is not 0, if no other generator of its subgroup is lexicographically less.
fn least_generator(character: &Vector, modulus: u32, rank: usize) -> Option<Conjugates> {
    let entries = &character[..rank];
    // The first entry that is not 0 is least when it divides the modulus. Only the factors that keep it are left to try.
    let first = *entries.iter().find(|&&entry| entry != 0).filter(|&&entry| modulus.is_multiple_of(entry))?;
    let common = entries.iter().fold(first, |common, entry| if common == 1 { 1 } else { common.gcd(entry) });
    let (order, step) = (modulus / common, modulus / first);
    let gives_less = |factor: u32| {
        let times = |&entry: &u32| (u64::from(entry) * u64::from(factor) % u64::from(modulus)) as u32;
        entries.iter().map(times).lt(entries.iter().copied()) && factor.gcd(&order) == 1
    };
    let mut exponents = *character;
    exponents[..rank].iter_mut().for_each(|entry| *entry /= common);
    (!(1 + step..order).step_by(step as usize).any(gives_less)).then_some(Conjugates { order, exponents })
}

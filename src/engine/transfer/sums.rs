//! The inner loops that run a list of additions, in each of the semirings.

use super::Addition;
use crate::engine::simd::{Isa, Simd, with_isa};

/// Sums of up to this many limbs have unrolled code of their own.
const UNROLLED: usize = 8;

/// The rank of the empty placement. No value is half as large, so every rank is far from 0.
pub(super) const EMPTY_RANK: i64 = 1 << 40;

/// What a coefficient of a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) enum Semiring {
    /// A number of partial placements, from its lowest limb up.
    Exact,
    /// That number's residue, for a modulus below 2^63.
    Modulo(u64),
    /// The best *rank* of a partial placement, and then the number that have it, if that is counted. A rank
    /// grows with the value if the most is wanted, and shrinks with it otherwise. The rank 0 means none.
    Optimum { counts_ways: bool },
}

/// What placing one slot adds: a power of one kind's variable, and a change of rank.
#[derive(Clone, Copy)]
pub(super) struct Gain {
    pub kind: usize,
    pub power: u32,
    pub rank: i64,
    /// A partial placement is dropped if its new rank is below this.
    pub floor: i64,
}

impl Gain {
    #[inline(always)]
    fn apply(self, rank: u64, places: bool) -> u64 {
        let rank = rank as i64 + self.rank * i64::from(places);
        if rank < self.floor { 0 } else { rank as u64 }
    }
}

/// Coefficients that lie side by side in both the old box and the new.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub from: usize,
    pub to: usize,
    pub length: usize,
}

/// The additions of one step.
pub(super) struct Sums<'a> {
    pub additions: &'a [Addition],
    pub gain: Gain,
    /// The limbs of the number by which placing the slot multiplies an exact sum, unless that is 1.
    pub factor: Option<&'a [u64]>,
    /// Where the coefficients go when the slot is skipped, and when it is placed.
    pub runs: &'a [Vec<Run>; 2],
    /// The volumes of the old box and of the new one.
    pub volumes: [usize; 2],
    pub limbs: usize,
    pub old: &'a [u64],
    pub new: &'a mut [u64],
}

impl Sums<'_> {
    /// Adds up, and says whether every sum fitted its limbs.
    pub fn fit(&mut self, semiring: Semiring, simd: Simd) -> bool {
        match semiring {
            Semiring::Exact if self.factor.is_some() => {
                let factor = self.factor.unwrap_or_default();
                self.combine(self.limbs, |sum, term, places| {
                    add_product(sum, term, if places { factor } else { &[1] })
                })
            }
            Semiring::Exact => with_isa!(simd, isa => self.add_exactly(isa)),
            Semiring::Modulo(modulus) => self.combine(1, |sum, term, _| {
                let whole = sum[0] + term[0];
                sum[0] = whole.min(whole.wrapping_sub(modulus));
                false
            }),
            Semiring::Optimum { counts_ways: false } if self.has_one_coefficient() => self.keep_best_ranks(),
            Semiring::Optimum { .. } => {
                let gain = self.gain;
                self.combine(self.limbs, |sum, term, places| {
                    add_if_best(sum, gain.apply(term[0], places), &term[1..])
                })
            }
        }
    }

    /// Whether each state has one coefficient, which every addition keeps.
    fn has_one_coefficient(&self) -> bool {
        self.volumes == [1, 1] && self.runs.iter().all(|runs| runs.len() == 1)
    }

    fn keep_best_ranks(&mut self) -> bool {
        let (mut best, mut opened) = (0, 0);
        for addition in self.additions {
            opened += usize::from(addition.opens());
            let kept = best & u64::from(addition.opens()).wrapping_sub(1);
            best = kept.max(self.gain.apply(self.old[addition.source()], addition.places()));
            self.new[opened - 1] = best;
        }
        true
    }

    fn add_exactly(&mut self, isa: impl Isa) -> bool {
        isa.run(
            #[inline(always)]
            || match self.limbs {
                1 => self.add(1),
                2 => self.add(2),
                3 => self.add(3),
                4 => self.add(4),
                5 => self.add(5),
                6 => self.add(6),
                7 => self.add(7),
                UNROLLED => self.add(UNROLLED),
                limbs => self.add(limbs),
            },
        )
    }

    /// Inlined, so that a constant `limbs` unrolls the carry chain.
    #[inline(always)]
    fn add(&mut self, limbs: usize) -> bool {
        if self.has_one_coefficient() && limbs <= UNROLLED {
            let (mut overflow, mut opened) = (false, 0);
            // The sum stays in registers, and is stored after every term.
            let sum = &mut [0; UNROLLED][..limbs];
            for addition in self.additions {
                opened += usize::from(addition.opens());
                let kept = u64::from(addition.opens()).wrapping_sub(1);
                sum.iter_mut().for_each(|limb| *limb &= kept);
                overflow |= add_limbs(sum, &self.old[addition.source() * limbs..][..limbs]);
                self.new[(opened - 1) * limbs..][..limbs].copy_from_slice(sum);
            }
            return !overflow;
        }
        self.combine(
            limbs,
            #[inline(always)]
            |sum, term, _| add_limbs(sum, term),
        )
    }

    /// Runs the additions on whole boxes. `add` is told whether the slot is placed, and returns its carry.
    #[inline(always)]
    fn combine(&mut self, limbs: usize, add: impl Fn(&mut [u64], &[u64], bool) -> bool) -> bool {
        let (mut overflow, mut opened) = (false, 0);
        for addition in self.additions {
            if addition.opens() {
                self.new[opened * self.volumes[1] * limbs..][..self.volumes[1] * limbs].fill(0);
                opened += 1;
            }
            for run in &self.runs[usize::from(addition.places())] {
                let sums =
                    &mut self.new[((opened - 1) * self.volumes[1] + run.to) * limbs..][..run.length * limbs];
                let terms = &self.old[(addition.source() * self.volumes[0] + run.from) * limbs..]
                    [..run.length * limbs];
                for (sum, term) in sums.chunks_exact_mut(limbs).zip(terms.chunks_exact(limbs)) {
                    overflow |= add(sum, term, addition.places());
                }
            }
        }
        !overflow
    }
}

/// Adds `term` to `sum`, and returns the carry out of the last limb.
#[inline(always)]
pub(super) fn add_limbs(sum: &mut [u64], term: &[u64]) -> bool {
    let mut carry = false;
    for (sum, &term) in sum.iter_mut().zip(term) {
        (*sum, carry) = sum.carrying_add(term, carry);
    }
    carry
}

/// Adds `term` times `factor` to `sum`, and says whether any of that did not fit.
#[inline]
pub(super) fn add_product(sum: &mut [u64], term: &[u64], factor: &[u64]) -> bool {
    let mut overflow = false;
    for (shift, &digit) in factor.iter().enumerate() {
        let (mut carry, fitting) = (0, sum.len().saturating_sub(shift));
        for (sum, &limb) in sum.iter_mut().skip(shift).zip(term) {
            (*sum, carry) = limb.carrying_mul_add(digit, *sum, carry);
        }
        overflow |= carry != 0 || digit != 0 && term[fitting..].iter().any(|&limb| limb != 0);
    }
    overflow
}

/// Adds the ways of a term if its rank equals the sum's, and replaces the sum if its rank is better. Returns the
/// carry out of the last limb. Which rank wins is hard to predict, so masks stand in for branches.
#[inline(always)]
fn add_if_best(sum: &mut [u64], rank: u64, ways: &[u64]) -> bool {
    let mask = |holds: bool| u64::from(holds).wrapping_neg();
    let (keeps, takes) = (mask(sum[0] >= rank), mask(rank >= sum[0].max(1)));
    sum[0] = sum[0].max(rank);
    let mut carry = false;
    for (sum, &term) in sum[1..].iter_mut().zip(ways) {
        (*sum, carry) = (*sum & keeps).carrying_add(term & takes, carry);
    }
    carry
}

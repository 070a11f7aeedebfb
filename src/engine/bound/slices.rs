//! The gains of all the slots at once, as bit slices: slice b holds bit b of each slot's gain. A set of
//! slots is one vector, so adding a cover or comparing with a number costs a few instructions.

use super::wide::Wide;

const BITS: usize = 5;
/// No slot may reach more covers.
pub(super) const MOST_GAIN: u32 = (1 << BITS) - 1;

pub(super) struct Slices<I: Wide>(I, [I::Vector; BITS]);

impl<I: Wide> Slices<I> {
    #[inline(always)]
    pub fn new(isa: I) -> Self {
        Self(isa, [isa.splat(0); BITS])
    }

    /// Adds 1 to the gains of these slots.
    #[inline(always)]
    pub fn add(&mut self, mut carry: I::Vector) {
        for slice in &mut self.1 {
            (*slice, carry) = (self.0.xor(*slice, carry), self.0.and(*slice, carry));
        }
    }

    /// Of the best `room` gains among some slots, padded with 0: their sum, the least and the best.
    #[inline(always)]
    pub fn best(&self, mut slots: I::Vector, mut room: u64) -> [u64; 3] {
        let (isa, [mut total, mut first]) = (self.0, [0; 2]);
        loop {
            let (mut leaders, mut gain) = (slots, 0);
            for &slice in self.1.iter().rev() {
                let is_any = u64::from(!isa.is_zero(isa.and(leaders, slice)));
                leaders = isa.and(leaders, isa.or(slice, isa.splat(is_any.wrapping_sub(1))));
                gain = 2 * gain + is_any;
            }
            let taken = room.min(isa.words(isa.count_ones(leaders)).iter().sum());
            (total, first, room) = (total + taken * gain, first.max(gain), room - taken);
            if room == 0 || gain == 0 {
                return [total, gain, first];
            }
            slots = isa.xor(slots, leaders);
        }
    }

    /// The slots whose gain is less than this, which is at most [`MOST_GAIN`].
    #[inline(always)]
    pub fn below(&self, gain: u64) -> I::Vector {
        let (isa, mut below) = (self.0, self.0.splat(0));
        for (bit, &slice) in self.1.iter().enumerate() {
            let (is_set, lacks) =
                (isa.splat((gain >> bit & 1).wrapping_neg()), isa.xor(slice, isa.splat(!0)));
            below = isa.or(isa.and(below, lacks), isa.and(is_set, isa.or(below, lacks)));
        }
        below
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::super::wide::{WORDS, Words};
    use super::*;
    use crate::engine::simd::{Simd, with_isa};

    proptest! {
        #![proptest_config(crate::problem::random::config(100))]

        #[test]
        fn slices_agree_with_a_number_for_each_slot(covers in vec(any::<Words>(), 0..=31), among: Words, room in 1..300usize, bound in 0..=31u64) {
            let has = |set: &Words, slot: usize| set[slot / 64] >> (slot % 64) & 1 == 1;
            let gain = |slot| covers.iter().filter(|cover| has(cover, slot)).count() as u64;
            let mut gains: Vec<u64> = (0..64 * WORDS).filter(|&slot| has(&among, slot)).map(gain).collect();
            gains.sort_unstable_by(|a, b| b.cmp(a));
            gains.resize(room, 0);
            for simd in Simd::available() {
                let (best, below) = with_isa!(simd, isa => {
                    let mut slices = Slices::new(isa);
                    covers.iter().for_each(|&cover| slices.add(isa.vector(cover)));
                    (slices.best(isa.vector(among), room as u64), isa.words(slices.below(bound)))
                });
                prop_assert_eq!(best, [gains.iter().sum(), gains[room - 1], gains[0]]);
                prop_assert!((0..64 * WORDS).all(|slot| has(&below, slot) == (gain(slot) < bound)));
            }
        }
    }
}

//! The gains of all the slots at once, as bit slices: slice b holds bit b of each slot's gain. A set of
//! slots is one vector, so adding a cover or comparing with a number costs a few instructions.

pub(super) const WORDS: usize = 8;
const BITS: usize = 5;
/// No slot may reach more covers.
pub(super) const MOST_GAIN: u32 = (1 << BITS) - 1;

pub(super) type Set = [u64; WORDS];

#[inline(always)]
pub(super) fn set_of(words: &[u64]) -> Set {
    std::array::from_fn(
        #[inline(always)]
        |word| words.get(word).copied().unwrap_or(0),
    )
}

#[inline(always)]
pub(super) fn combine(a: &Set, b: &Set, rule: impl Fn(u64, u64) -> u64) -> Set {
    let mut set = [0; WORDS];
    for word in 0..WORDS {
        set[word] = rule(a[word], b[word]);
    }
    set
}

#[derive(Default)]
pub(super) struct Slices([Set; BITS]);

impl Slices {
    /// Adds 1 to the gains of these slots.
    #[inline(always)]
    pub fn add(&mut self, slots: &Set) {
        let mut carry = *slots;
        for slice in &mut self.0 {
            (*slice, carry) = (combine(slice, &carry, |a, b| a ^ b), combine(slice, &carry, |a, b| a & b));
        }
    }

    /// Of the best `room` gains among some slots, padded with 0: their sum, the least and the best.
    #[inline(always)]
    pub fn best(&self, mut slots: Set, mut room: u64) -> [u64; 3] {
        let [mut total, mut first] = [0; 2];
        loop {
            let (mut leaders, mut gain) = (slots, 0);
            for slice in self.0.iter().rev() {
                let ahead = combine(&leaders, slice, |a, b| a & b);
                let is_any = u64::from(ahead.iter().fold(0, |any, word| any | word) != 0);
                leaders = combine(&leaders, slice, |a, b| a & (b | is_any.wrapping_sub(1)));
                gain = 2 * gain + is_any;
            }
            let taken = room.min(leaders.iter().map(|word| u64::from(word.count_ones())).sum());
            (total, first, room) = (total + taken * gain, first.max(gain), room - taken);
            if room == 0 || gain == 0 {
                return [total, gain, first];
            }
            slots = combine(&slots, &leaders, |a, b| a ^ b);
        }
    }

    /// The slots whose gain is less than this, which is at most [`MOST_GAIN`].
    #[inline(always)]
    pub fn below(&self, gain: u64) -> Set {
        let mut below = [0; WORDS];
        for (bit, slice) in self.0.iter().enumerate() {
            let is_set = (gain >> bit & 1).wrapping_neg();
            below = combine(&below, slice, |below, own| below & !own | is_set & (below | !own));
        }
        below
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::problem::random::config(100))]

        #[test]
        fn slices_agree_with_a_number_for_each_slot(covers in vec(any::<Set>(), 0..=31), among: Set, room in 1..300usize, bound in 0..=31u64) {
            let has = |set: &Set, slot: usize| set[slot / 64] >> (slot % 64) & 1 == 1;
            let gain = |slot| covers.iter().filter(|cover| has(cover, slot)).count() as u64;
            let mut slices = Slices::default();
            covers.iter().for_each(|cover| slices.add(cover));
            let mut gains: Vec<u64> = (0..64 * WORDS).filter(|&slot| has(&among, slot)).map(gain).collect();
            gains.sort_unstable_by(|a, b| b.cmp(a));
            gains.resize(room, 0);
            prop_assert_eq!(slices.best(among, room as u64), [gains.iter().sum(), gains[room - 1], gains[0]]);
            prop_assert!((0..64 * WORDS).all(|slot| has(&slices.below(bound), slot) == (gain(slot) < bound)));
        }
    }
}

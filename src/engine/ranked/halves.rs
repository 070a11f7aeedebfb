//! A board in two halves, finished by an inner product.
//!
//! The *lower* table counts the placements in the last turns, and the *upper* table those in all the turns before. If a
//! symmetry takes the first turns to the last, the table after the first turns serves as the lower one. So the lower
//! table is always made first.
//!
//! An upper state says which slots below the cut are barred, and a lower state which above. Neither says where the
//! pieces stand, yet together they show a conflict. Suppose that a king at x below the cut attacks one above. Then the
//! upper state bars x, and the lower state bars all three neighbours of x above the cut. Conversely, if both hold, the
//! king that bars x stands on a barred slot. So two states *clash* just if there is such an x, or a cover that is met in
//! neither.
//!
//! Two passes trade the upper bits for lower ones, a bit in each step. That gives each lower state the sum of the upper
//! states that do not clash with it, and the count is the inner product of those sums with the table.

use rustc_hash::FxHashSet;

use super::graph::Transitions;
use super::layout::Layout;
use super::mirror::BitMirror;
use super::passes::{Pass, first_bits};
use super::steps::{Item, Items, Key, sorted};
use crate::model::Slot;

/// A symmetry that takes the first turns to as many of the last.
pub(super) struct Reflection {
    pub turns: usize,
    images: Vec<Item>,
}

impl Reflection {
    /// For a lower table that comes from so many of the last turns themselves.
    pub fn none(items: &Items, turns: usize) -> Self {
        Self { turns, images: (0..items.touches.len() as Item).collect() }
    }

    /// The one with the most turns, of those that leave each row running the same way. A half turn does not, and the
    /// first pass of its pairing would have no lanes. It must commute with the `mirror` of a row.
    pub fn of(items: &Items, mirror: Option<&[Item]>) -> Option<Self> {
        let (order, all) = (items.order, items.order.len());
        let rate = |images: &[Slot]| {
            let turn = |turn: usize| items.turns[images[order[turn] as usize] as usize] as usize;
            let (mut least, mut cuts) = (all, vec![0]);
            for turns in 1..=all / 2 {
                least = least.min(turn(turns - 1));
                cuts.extend((least == all - turns).then_some(turns));
            }
            let &[before, last] = cuts.last_chunk()?;
            (turn(last - 1) > turn(before) && 4 * last >= all).then_some(last)
        };
        let commutes = |images: &&Vec<Slot>| {
            mirror.is_none_or(|mirror| {
                images.iter().zip(mirror).all(|(&a, &b)| mirror[a as usize] == images[b as usize])
            })
        };
        let rated = items
            .conflicts
            .model
            .symmetries
            .iter()
            .filter(commutes)
            .filter_map(|images| Some((rate(images)?, images)));
        let (turns, images) = rated.max_by_key(|&(turns, _)| turns)?;
        Some(Self { turns, images: items.images(images)? })
    }
}

/// An upper bit, and the lower bits with which it may clash. They clash if all are set, or for a cover if none is.
#[derive(Clone, Copy)]
struct Clash {
    upper: Key,
    lower: Key,
    is_cover: bool,
}

/// A step that chooses a lower bit.
#[derive(Clone)]
struct Choice {
    bit: Key,
    /// The upper bits that then leave.
    clashes: Vec<Clash>,
}

/// The bits of the two passes. A key has the upper bits first, and then the lower ones.
pub(super) struct Pairing {
    upper_bits: usize,
    mirror: Option<BitMirror>,
    choices: [Vec<Choice>; 2],
    /// The lanes of the first pass are upper bits. Those of the second are the lanes that wrote the lower table.
    pub lanes: [Key; 2],
}

impl Pairing {
    /// `lower` and `upper` are the passes that write the two tables. There is none if a key needs too many bits.
    pub fn of(items: &Items, reflection: &Reflection, lower: &Pass, upper: &Pass) -> Option<Self> {
        let (upper_bits, cut) = (upper.frontier.len(), (items.order.len() - reflection.turns) as u32);
        (upper_bits + lower.frontier.len() < Key::BITS as usize).then_some(())?;
        let mut bits: Vec<Key> = vec![0; reflection.images.len()];
        for (bit, &(item, _)) in (upper_bits..).zip(&lower.frontier) {
            bits[reflection.images[item as usize] as usize] = 1 << bit;
        }
        let clash = |(bit, &(item, _)): (usize, &(Item, usize))| {
            let earlier = items.touches[item as usize].iter().filter(|&&turn| turn < cut);
            let neighbours = earlier.fold(0, |all, &turn| all | bits[items.order[turn as usize] as usize]);
            let is_cover = !items.is_slot(item);
            Clash {
                upper: 1 << bit,
                lower: if is_cover { bits[item as usize] } else { neighbours },
                is_cover,
            }
        };
        let clashes: Vec<Clash> = upper.frontier.iter().enumerate().map(clash).collect();
        let second_lanes = lower.shape.renumbered(lower.shape.lanes) << upper_bits;
        let early = clashes.iter().filter(|clash| clash.lower & second_lanes != 0);
        let early = early.fold(second_lanes, |all, clash| all | clash.lower);
        let (mut choices, mut chosen, mut touched) = ([Vec::new(), Vec::new()], 0, 0);
        let place = |(bit, &(_, latest)): (usize, &(Item, usize))| (early >> bit & 1 == 0, latest, bit);
        for (is_late, _, bit) in sorted((upper_bits..).zip(&lower.frontier).map(place)) {
            let bit = 1 << bit;
            chosen |= bit;
            let is_decided = |clash: &&Clash| clash.lower & bit != 0 && clash.lower & !chosen == 0;
            let clashes: Vec<Clash> = clashes.iter().filter(is_decided).copied().collect();
            touched |= clashes.iter().filter(|_| !is_late).fold(0, |all, clash| all | clash.upper);
            choices[usize::from(is_late)].push(Choice { bit, clashes });
        }
        let first_lanes = first_bits(upper_bits) & !touched & !upper.shape.renumbered(upper.shape.lanes);
        let mirror = upper.shape.mirror.as_ref().zip(lower.shape.mirror.as_ref()).map(|(upper, lower)| {
            BitMirror(
                upper.0.iter().copied().chain(lower.0.iter().map(|bit| bit + upper_bits as u8)).collect(),
            )
        });
        Some(Self { upper_bits, mirror, choices, lanes: [first_lanes, second_lanes] })
    }

    /// The lower state in a key.
    pub fn lower(&self, key: Key) -> Key {
        key >> self.upper_bits
    }

    /// The steps of the first or the second pass. They choose only bits that some state of the `lower` table has.
    pub fn pass(&self, number: usize, lower: &Layout) -> impl Transitions + use<'_> {
        let bits = |choices: &[Choice]| choices.iter().fold(0, |all, choice| all | choice.bit);
        let earlier = if number == 0 { 0 } else { bits(&self.choices[0]) & !self.lanes[1] };
        let mut mask = self.lower(bits(&self.choices[number]) | earlier);
        let (mut values, mut allowed) = (FxHashSet::from_iter(lower.projection(mask)), Vec::new());
        for choice in self.choices[number].iter().rev() {
            let earlier = values.iter().map(|key| key & !self.lower(choice.bit)).collect();
            allowed.push((mask, std::mem::replace(&mut values, earlier)));
            mask &= !self.lower(choice.bit);
        }
        allowed.reverse();
        Choosing { choices: &self.choices[number], allowed, pairing: self }
    }
}

struct Choosing<'a> {
    choices: &'a [Choice],
    /// For each step, the bits of a lower state that are chosen by its end, and the values that they may have.
    allowed: Vec<(Key, FxHashSet<Key>)>,
    pairing: &'a Pairing,
}

impl Transitions for Choosing<'_> {
    fn has_factors(&self) -> Vec<[bool; 2]> {
        vec![[false; 2]; self.choices.len()]
    }

    fn successors(&self, step: usize, key: Key) -> [Option<Key>; 2] {
        let (Choice { bit, clashes }, (mask, allowed)) = (&self.choices[step], &self.allowed[step]);
        [key, key | bit].map(|key| {
            let without = |key: Key, &Clash { upper, lower, is_cover }| {
                (key & (upper | lower) != if is_cover { 0 } else { upper | lower }).then_some(key & !upper)
            };
            clashes
                .iter()
                .try_fold(key, without)
                .filter(|key| allowed.contains(&(self.pairing.lower(*key) & mask)))
        })
    }

    fn renumbered(&self, key: Key) -> Key {
        key
    }

    fn mirror(&self) -> Option<BitMirror> {
        self.pairing.mirror.clone()
    }
}

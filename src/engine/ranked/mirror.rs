//! The mirror symmetry of a row.
//!
//! Each row is decided from both ends inwards, a slot and then its mirror image. Between two such pairs a state and its
//! image have the same sum, so a pass needs only one of each two values of its lanes. That halves the table.

use super::steps::{Item, Key};
use crate::model::{Model, Slot, turns_of};

/// An involution of the bits of a key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct BitMirror(pub Vec<u8>);

impl BitMirror {
    /// For keys whose bits are these items, given the image of each item.
    pub fn of(items: &[Item], images: &[Item]) -> Option<Self> {
        let image = |&item: &Item| items.iter().position(|&other| other == images[item as usize]);
        items.iter().map(|item| Some(image(item)? as u8)).collect::<Option<_>>().map(Self)
    }

    pub fn image(&self, key: Key) -> Key {
        self.0.iter().rev().fold(0, |image, &bit| image << 1 | key >> bit & 1)
    }
}

/// The order that takes each slot together with its image, and the mirror. That is the involution among the model's
/// symmetries which moves the slots least far in `order`.
pub(super) fn paired_order<'a>(model: &'a Model, order: &[Slot]) -> Option<(Vec<Slot>, &'a [Slot])> {
    let turns = turns_of(order);
    let is_involution =
        |images: &&Vec<Slot>| model.slots().all(|slot| images[images[slot as usize] as usize] == slot);
    let distance = |images: &&Vec<Slot>| {
        images.iter().zip(&turns).map(|(&image, turn)| turn.abs_diff(turns[image as usize])).max()
    };
    let images = model.symmetries.iter().filter(is_involution).min_by_key(distance)?;
    let pair = |&slot: &Slot| {
        let image = images[slot as usize];
        let slots = [slot].into_iter().chain((image != slot).then_some(image));
        slots.take(if turns[image as usize] < turns[slot as usize] { 0 } else { 2 })
    };
    Some((order.iter().flat_map(pair).collect(), images))
}

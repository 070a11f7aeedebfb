//! A board that wraps round, as one run for each orbit of first rows.
//!
//! The first rows of a torus set bits that nothing reads until the last rows, so those bits would square the number of
//! states. A run fixes them to one *pattern* instead. Runs differ only in factors of 0 and 1, so many share a program,
//! one to each lane. A symmetry that keeps the first rows takes a pattern to one with the same sum.

use rustc_hash::FxHashSet;

use super::steps::{Item, Items, Key, sorted};
use crate::error::Result;
use crate::model::Slot;
use crate::run::Budget;

/// The bytes that a partial pattern takes in its set, with the set's spare room.
const PATTERN_BYTES: usize = 160;

/// From so many patterns on, the rest are given up if the same growth would pass the limit by this factor. Hand-set.
const MANY_PATTERNS: usize = 1 << 18;
const MARGIN: f64 = 30.0;

/// The items that the first rows leave to the last.
pub(super) struct Seam {
    /// Ascending. The place of an item is its bit in a pattern.
    pub items: Vec<Item>,
    /// The number of turns in the first rows.
    pub turns: u32,
}

impl Seam {
    /// An item is on the seam if it is touched in the first third of the turns, and then not for a third of them.
    /// Long leaps on a low board do that in every row, so the first rows must also end within a quarter of the turns.
    pub fn of(items: &Items) -> Option<Self> {
        let (third, mut seam) = (items.order.len() as u32 / 3, Self { items: Vec::new(), turns: 0 });
        for (item, touches) in (0..).zip(&items.touches) {
            if let Some(gap) = touches.windows(2).find(|pair| pair[0] < third && pair[1] - pair[0] > third) {
                seam.items.push(item);
                seam.turns = seam.turns.max(gap[0] + 1);
            }
        }
        let fits = !seam.items.is_empty() && seam.items.len().max(seam.turns as usize) <= Key::BITS as usize;
        (fits && 4 * seam.turns as usize <= items.order.len()).then_some(seam)
    }

    /// One pattern of each orbit, ascending, with the orbit's size. There are none if there are over `most` patterns.
    pub fn orbits(&self, items: &Items, most: usize, budget: &Budget) -> Result<Option<Vec<(Key, u32)>>> {
        let Some(patterns) = self.patterns(items, most, budget)? else { return Ok(None) };
        let generators = self.symmetries(items);
        let (mut is_seen, mut orbits) = (vec![false; patterns.len()], Vec::new());
        for &pattern in &patterns {
            let (mut fresh, mut size) = (vec![pattern], 0);
            while let Some(member) = fresh.pop() {
                let place = patterns.binary_search(&member).expect("a symmetry permutes the patterns");
                if !std::mem::replace(&mut is_seen[place], true) {
                    size += 1;
                    let image = |bits: &Vec<usize>| {
                        (0..).zip(bits).fold(0, |image, (from, to)| image | (member >> from & 1) << to)
                    };
                    fresh.extend(generators.iter().map(image));
                }
            }
            if size > 0 {
                orbits.push((pattern, size));
                budget.check()?;
            }
        }
        Ok(Some(orbits))
    }

    /// The patterns of all peaceful placements in the first rows, ascending.
    fn patterns(&self, items: &Items, most: usize, budget: &Budget) -> Result<Option<Vec<Key>>> {
        let mut lease = budget.lease(0)?;
        // Each is a pattern so far, and the turns of the first rows that are barred.
        let mut partial = FxHashSet::<[Key; 2]>::from_iter([[0, 0]]);
        for turn in 0..self.turns {
            let set_by_turn = |list: &[Item]| -> Key {
                let is_set = |&(_, &item): &(u32, &Item)| items.touches[item as usize].contains(&turn);
                (0..).zip(list).filter(is_set).map(|(bit, _)| 1 << bit).sum()
            };
            let (sets, bars) = (set_by_turn(&self.items), set_by_turn(&items.order[..self.turns as usize]));
            lease.cover(PATTERN_BYTES * partial.len())?;
            budget.check()?;
            let successors = |[pattern, barred]: [Key; 2]| {
                let placed = (barred >> turn & 1 == 0).then_some([pattern | sets, barred | bars]);
                [[pattern, barred]]
                    .into_iter()
                    .chain(placed)
                    .map(|[pattern, barred]| [pattern, barred & !(1 << turn)])
            };
            partial = partial.into_iter().flat_map(successors).collect();
            let foreseen = (partial.len() as f64).powf(f64::from(self.turns) / f64::from(turn + 1));
            if partial.len() > most || partial.len() > MANY_PATTERNS && foreseen > MARGIN * most as f64 {
                return Ok(None);
            }
        }
        Ok(Some(sorted(partial.into_iter().map(|[pattern, _]| pattern))))
    }

    /// Permutations of a pattern's bits that come from symmetries. A model lists no translations, so those along a row
    /// are looked for here: the order is cut into rows of some length, and each is rotated by the same amount.
    fn symmetries(&self, items: &Items) -> Vec<Vec<usize>> {
        let (order, early) = (items.order, self.turns as usize);
        let on_seam = |slots: &Vec<Slot>| -> Option<Vec<usize>> {
            order[..early]
                .iter()
                .all(|&slot| items.turns[slots[slot as usize] as usize] < self.turns)
                .then_some(())?;
            let images = items.images(slots)?;
            self.items.iter().map(|&item| self.items.binary_search(&images[item as usize]).ok()).collect()
        };
        let rotation = |length: usize, by: usize| -> Vec<Slot> {
            let image = |turn: usize| order[turn - turn % length + (turn + by) % length];
            items.turns.iter().map(|&turn| image(turn as usize)).collect()
        };
        let lengths = (2..=early).filter(|length| early % length == 0 && order.len() % length == 0);
        let translations = lengths.filter_map(|length| {
            (1..length).filter(|by| length % by == 0).find_map(|by| on_seam(&rotation(length, by)))
        });
        sorted(items.conflicts.model.symmetries.iter().filter_map(on_seam).chain(translations))
    }
}

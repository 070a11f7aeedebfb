//! Finds families of disjoint sets, such as the rows or the columns, among the sets of slots of a model.

use std::ops::Range;

use crate::algebra::CompactSort;
use crate::model::{Bitset, Slot};

/// A run of sets that share no slot, and the slots that lie in none of them.
pub(super) struct Partition {
    pub sets: Range<usize>,
    pub rest: Bitset,
}

/// The two partitions that hold the fewest pieces, given the most that each set holds. The compiler lists each
/// family of lines together, so it is enough to cut the list into runs.
pub(super) fn tightest<'a>(sets: impl Iterator<Item = (&'a [Slot], u32)>, slots: usize) -> Vec<Partition> {
    // Each run comes with the number of its slots that must stay empty.
    let (mut runs, mut last_set) = (Vec::<(Range<usize>, usize)>::new(), vec![None; slots]);
    let mut members = Vec::new();
    for (index, (set, most)) in sets.enumerate() {
        let empty = set.len().saturating_sub(most as usize);
        match runs.last_mut() {
            Some((run, sum)) if set.iter().all(|&slot| last_set[slot as usize] < Some(run.start)) => {
                (run.end, *sum) = (index + 1, *sum + empty);
            }
            _ => runs.push((index..index + 1, empty)),
        }
        set.iter().for_each(|&slot| last_set[slot as usize] = Some(index));
        members.push(set);
    }
    runs.compact_sort_by_key(|&(_, empty)| std::cmp::Reverse(empty));
    let partition = |(sets, _): (Range<usize>, usize)| {
        let mut rest = Bitset::of(slots, 0..slots as Slot);
        members[sets.clone()].iter().copied().flatten().for_each(|&slot| rest.remove(slot));
        Partition { sets, rest }
    };
    runs.into_iter().take(2).map(partition).collect()
}

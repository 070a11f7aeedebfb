//! Conditions with weights, indexed so that their sum is quick to find for a placement of few pieces.

use std::collections::BTreeMap;

use super::{Condition, Slot};

/// Each term adds its weight while it holds. The weights add up to less than 2^31.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Terms {
    pub list: Vec<(Condition, u32)>,
    /// The terms by the first slot that they need, so that those of an empty slot are skipped together.
    groups: Vec<(Option<Slot>, Vec<Member>)>,
}

/// A second slot that a term needs, and the term's index.
type Member = (Option<Slot>, usize);

impl Terms {
    pub fn new(list: Vec<(Condition, u32)>) -> Self {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (index, (term, _)) in list.iter().enumerate() {
            let needed = term.needed_slots();
            groups.entry(needed.first().copied()).or_default().push((needed.get(1).copied(), index));
        }
        Self { list, groups: groups.into_iter().collect() }
    }

    /// The terms, but for some that need a slot which may not stand.
    fn possible(&self, may_stand: impl Fn(Slot) -> bool + Copy) -> impl Iterator<Item = &(Condition, u32)> {
        let groups = self.groups.iter().filter(move |(first, _)| first.is_none_or(may_stand));
        let members =
            groups.flat_map(|(_, members)| members).filter(move |(second, _)| second.is_none_or(may_stand));
        members.map(|&(_, index)| &self.list[index])
    }

    pub fn sum(&self, is_occupied: impl Fn(Slot) -> bool + Copy) -> u32 {
        self.possible(is_occupied)
            .filter(|(term, _)| term.holds(&is_occupied))
            .map(|(_, weight)| weight)
            .sum()
    }

    /// Whether the terms that pass a test weigh at least `least`. A term must fail it if it needs a slot that may
    /// not stand.
    pub fn reach(
        &self,
        least: u32,
        may_stand: impl Fn(Slot) -> bool + Copy,
        test: impl Fn(&Condition) -> bool,
    ) -> bool {
        let short = |sum: u32, (_, weight): &(Condition, u32)| Some(sum + weight).filter(|&sum| sum < least);
        least == 0 || self.possible(may_stand).filter(|(term, _)| test(term)).try_fold(0, short).is_none()
    }

    /// Roughly the steps of [`Self::sum`].
    pub fn steps(&self) -> usize {
        let steps = |(first, members): &(Option<Slot>, Vec<Member>)| match first {
            Some(_) => 4 + members.len(),
            None => members.iter().map(|&(_, index)| 10 + self.list[index].0.size()).sum(),
        };
        self.groups.iter().map(steps).sum()
    }
}

//! A model in one order, as steps on the bits of a state.
//!
//! A bit stands for an *item*: a later slot, which is set when the slot is barred, or a cover, which is set when it is
//! met. A step has two branches, which skip and place a slot. So it sends each state to at most two others.

use rustc_hash::FxHashMap;

use crate::model::{Conflicts, Slot, turns_of};

/// A slot, or the number of slots plus the number of a cover.
pub(super) type Item = u32;

/// A state, or a set of its bits.
pub(super) type Key = u128;

/// What a branch multiplies by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Factor {
    /// The slot whose weight is a factor.
    pub slot: Option<Slot>,
    /// A bit of the first row's pattern, and the value that it must have. Otherwise the factor is 0.
    pub pattern: Option<(usize, bool)>,
}

/// `S` is a set: a list of items, or a [`Key`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Branch<S> {
    /// The bits that must be set, and those that must be clear, for a state to take the branch.
    pub ones: S,
    pub zeros: S,
    pub sets: S,
    pub has_factor: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Step<S> {
    pub branches: [Branch<S>; 2],
    /// The bits that leave the state afterwards.
    pub leaving: S,
}

impl Step<Vec<Item>> {
    /// The items that the step reads or changes. One may come twice.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        let of_branches = self.branches.iter().flat_map(|branch| [&branch.ones, &branch.zeros, &branch.sets]);
        of_branches.chain([&self.leaving]).flatten().copied()
    }
}

/// The items of a model, with the turns that touch each.
pub(super) struct Items<'a> {
    pub conflicts: &'a Conflicts<'a>,
    pub order: &'a [Slot],
    /// The turn of each slot.
    pub turns: Vec<u32>,
    /// For each item, ascending: the turns that may set it, and for a slot also its own.
    pub touches: Vec<Vec<u32>>,
    /// The item of each cover, by its `touches`. Equal covers are one item.
    covers: FxHashMap<Vec<u32>, Item>,
}

impl<'a> Items<'a> {
    pub fn of(conflicts: &'a Conflicts<'a>, order: &'a [Slot]) -> Self {
        let (model, turns) = (&conflicts.model, turns_of(order));
        let turn = |slot: Slot| turns[slot as usize];
        let earlier = |slot| conflicts.neighbours(slot).map(turn).filter(move |&other| other < turn(slot));
        let mut touches: Vec<_> =
            model.slots().map(|slot| sorted(earlier(slot).chain([turn(slot)]))).collect();
        let mut covers = FxHashMap::default();
        for cover in &model.cover_constraints {
            covers.entry(sorted(cover.guards.iter().copied().map(turn))).or_insert_with_key(|guards| {
                touches.push(guards.clone());
                touches.len() as Item - 1
            });
        }
        Self { conflicts, order, turns, touches, covers }
    }

    pub fn is_slot(&self, item: Item) -> bool {
        (item as usize) < self.order.len()
    }

    /// The image of each item under a permutation of the slots, if that is a symmetry of the weights and constraints.
    pub fn images(&self, slots: &[Slot]) -> Option<Vec<Item>> {
        let (model, image) = (&self.conflicts.model, |slot: Slot| slots[slot as usize]);
        let weight = |slot: Slot| (model.weights[slot as usize], model.factors.get(slot as usize));
        let is_kept = |slot: Slot| {
            weight(slot) == weight(image(slot))
                && sorted(self.conflicts.neighbours(slot).map(image))
                    == sorted(self.conflicts.neighbours(image(slot)))
        };
        model.slots().all(is_kept).then_some(())?;
        let turn = |&turn: &u32| self.turns[image(self.order[turn as usize]) as usize];
        let cover = |guards: &Vec<u32>| self.covers.get(&sorted(guards.iter().map(turn))).copied();
        slots.iter().copied().map(Some).chain(self.touches[slots.len()..].iter().map(cover)).collect()
    }
}

pub(super) fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}

/// The steps of a whole board. There is one for each turn, and there are more where a first row is fixed.
pub(super) struct Steps {
    pub steps: Vec<Step<Vec<Item>>>,
    /// The factors of each step's branches.
    pub factors: Vec<[Factor; 2]>,
    /// A number above all the items.
    pub items: usize,
}

impl Steps {
    /// The `fixed` items get their bits from the pattern of a first row, which ends before the turn `early`. Such an
    /// item leaves the state when the first row has given it the pattern's value. It returns under a new number for
    /// the last rows.
    pub fn of(items: &Items, fixed: &[Item], early: u32) -> Self {
        let (model, count) = (&items.conflicts.model, items.touches.len());
        let mut touched = vec![Vec::new(); items.order.len()];
        for (item, turns) in (0..).zip(&items.touches) {
            turns.iter().for_each(|&turn| touched[turn as usize].push(item));
        }
        let mut all = Self { steps: Vec::new(), factors: Vec::new(), items: count + fixed.len() };
        for ((turn, &slot), touched) in (0..).zip(items.order).zip(touched) {
            let (mut step, mut checks) = (Step::<Vec<Item>>::default(), Vec::new());
            let is_weighted = model.power(slot) > 0 || !model.factors.is_empty();
            let mut factor = Factor { slot: is_weighted.then_some(slot), pattern: None };
            for item in touched {
                let (touches, bit) = (&items.touches[item as usize], fixed.binary_search(&item).ok());
                let name = bit.filter(|_| turn >= early).map_or(item, |bit| (count + bit) as Item);
                if item == slot {
                    step.branches[1].zeros.push(name);
                    step.leaving.push(name);
                    factor.pattern = bit.map(|bit| (bit, false));
                    continue;
                }
                step.branches[1].sets.push(name);
                let next = touches.get(touches.partition_point(|&other| other <= turn));
                match (bit, next) {
                    (Some(bit), Some(&next)) if turn < early && next >= early => {
                        checks.push((name, [Some((bit, true)), Some((bit, false))]));
                    }
                    (Some(bit), None) => checks.push((name, [None, Some((bit, true))])),
                    (None, None) => {
                        step.branches[0].ones.push(name);
                        step.leaving.push(name);
                    }
                    _ => {}
                }
            }
            all.push(step, [Factor::default(), factor]);
            for (name, patterns) in checks {
                let is_set = Branch { ones: vec![name], ..Branch::default() };
                let is_clear = Branch { zeros: vec![name], ..Branch::default() };
                let step = Step { branches: [is_set, is_clear], leaving: vec![name] };
                all.push(step, patterns.map(|pattern| Factor { slot: None, pattern }));
            }
        }
        all
    }

    fn push(&mut self, mut step: Step<Vec<Item>>, factors: [Factor; 2]) {
        for (branch, factor) in step.branches.iter_mut().zip(factors) {
            branch.has_factor = factor != Factor::default();
        }
        self.steps.push(step);
        self.factors.push(factors);
    }
}

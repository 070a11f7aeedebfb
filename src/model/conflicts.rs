//! The conflict graph: as implicit adjacency lists for any model, and as an adjacency matrix for a small one.

use std::borrow::Cow;

use super::{Line, Model, Slot};
use crate::error::Result;
use crate::run::{Budget, Lease};

/// One list for each slot, in compressed sparse row form.
pub(crate) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// Builds the lists by a counting sort, which goes through the entries twice.
    pub fn gather<I: Iterator<Item = (Slot, u32)>>(slots: usize, entries: impl Fn() -> I) -> Self {
        let mut starts = vec![0; slots + 2];
        entries().for_each(|(slot, _)| starts[slot as usize + 2] += 1);
        (1..starts.len()).for_each(|slot| starts[slot] += starts[slot - 1]);
        let mut items = vec![0; starts[slots + 1] as usize];
        entries().for_each(|(slot, item)| {
            let next = &mut starts[slot as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        Self { starts, items }
    }

    #[inline]
    pub fn of(&self, slot: Slot) -> &[u32] {
        &self.items[self.starts[slot as usize] as usize..self.starts[slot as usize + 1] as usize]
    }
}

/// The lines and the pairs of a model, indexed by slot. Its size is linear in the model's.
pub(crate) struct Conflicts<'a> {
    pub model: Cow<'a, Model>,
    ridden: Lists,
    bystander_of: Lists,
    partners: Lists,
}

impl<'a> Conflicts<'a> {
    pub fn of(model: &'a Model) -> Self {
        Self::index(Cow::Borrowed(model))
    }

    pub fn owning(model: Model) -> Self {
        Self::index(Cow::Owned(model))
    }

    fn index(model: Cow<'a, Model>) -> Self {
        let on_lines = |side: fn(&Line) -> &[Slot]| {
            Lists::gather(model.len(), || {
                (0..)
                    .zip(&model.lines)
                    .flat_map(move |(index, line)| side(line).iter().map(move |&slot| (slot, index)))
            })
        };
        Self {
            ridden: on_lines(|line| &line.riders),
            bystander_of: on_lines(|line| &line.bystanders),
            partners: Lists::gather(model.len(), || model.pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)])),
            model,
        }
    }

    /// The numbers of the lines that a slot rides.
    pub fn lines(&self, slot: Slot) -> &[u32] {
        self.ridden.of(slot)
    }

    /// The slots that a pair joins to this one.
    pub fn partners(&self, slot: Slot) -> &[Slot] {
        self.partners.of(slot)
    }

    /// Lists of slots whose union is the slot's neighbours, and perhaps the slot itself.
    fn groups(&self, slot: Slot) -> impl Iterator<Item = &[Slot]> {
        let line = |&index: &u32| &self.model.lines[index as usize];
        let attacked =
            self.lines(slot).iter().map(line).flat_map(|line| [&line.riders[..], &line.bystanders]);
        let attackers = self.bystander_of.of(slot).iter().map(line).map(|line| &line.riders[..]);
        attacked.chain(attackers).chain([self.partners(slot)])
    }

    /// The slots that conflict with this one. A slot may be repeated.
    pub fn neighbours(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        self.groups(slot).flatten().copied().filter(move |&other| other != slot)
    }

    /// Whether two slots cannot both be occupied. A slot conflicts with itself.
    pub fn conflict(&self, a: Slot, b: Slot) -> bool {
        let attacks = |a, b| {
            self.lines(a)
                .iter()
                .any(|line| self.lines(b).contains(line) || self.bystander_of.of(b).contains(line))
        };
        a == b || attacks(a, b) || attacks(b, a) || self.partners(a).contains(&b)
    }

    /// An upper bound on the slot's degree, found without visiting its neighbours.
    pub fn reach(&self, slot: Slot) -> usize {
        self.groups(slot).map(<[Slot]>::len).sum()
    }
}

/// The pairs of a model, as sorted lists in which one is quickly found.
pub(super) struct PairGraph {
    /// The neighbours of each slot, ascending.
    neighbours: Vec<Vec<Slot>>,
}

impl PairGraph {
    pub fn of(model: &Model) -> Self {
        let mut neighbours = vec![Vec::new(); model.len()];
        for &[a, b] in &model.pairs {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        Self { neighbours }
    }

    pub fn around(&self, slot: Slot) -> &[Slot] {
        &self.neighbours[slot as usize]
    }

    pub fn joins(&self, a: Slot, b: Slot) -> bool {
        self.around(a).binary_search(&b).is_ok()
    }

    pub fn is_clique(&self, slots: &[Slot]) -> bool {
        (0..slots.len()).all(|index| slots[..index].iter().all(|&other| self.joins(slots[index], other)))
    }
}

/// The closed neighbourhood of each slot, as a bitset. Its size is quadratic in the number of slots.
pub(crate) struct Adjacency {
    pub words: usize,
    rows: Vec<u64>,
    _lease: Lease,
}

impl Adjacency {
    /// Builds the matrix with rows of `words` words, which must be enough for all the slots.
    pub fn of(conflicts: &Conflicts, words: usize, budget: &Budget) -> Result<Self> {
        let mut lease = budget.lease(0)?;
        let mut rows = lease.table(conflicts.model.len().saturating_mul(words), 0u64)?;
        for (slot, row) in (0..).zip(rows.chunks_exact_mut(words)) {
            conflicts
                .neighbours(slot)
                .chain([slot])
                .for_each(|other| row[other as usize / 64] |= 1 << (other % 64));
            budget.check()?;
        }
        Ok(Self { words, rows, _lease: lease })
    }

    /// The closed neighbourhood of a slot: the slot itself, and those that conflict with it.
    #[inline]
    pub fn barred_by(&self, slot: Slot) -> &[u64] {
        &self.rows[slot as usize * self.words..][..self.words]
    }

    pub fn conflict(&self, a: Slot, b: Slot) -> bool {
        self.barred_by(a)[b as usize / 64] >> (b % 64) & 1 == 1
    }
}

//! The constraints for a range on the number of pieces on each of some sets of cells.

use super::slots::Slots;
use super::{Cardinality, Cover, Model};
use crate::problem::{Cell, Quota, Rule};

impl Slots<'_> {
    /// "At most one" becomes lines and "at least one" becomes covers, which the specialised engines take. Any other
    /// range becomes cardinality constraints. Returns whether the covers were left out, because the army's least
    /// numbers imply them.
    pub(super) fn add_quotas(&self, sets: &[Vec<Cell>], pieces: Quota, model: &mut Model) -> bool {
        let cover = |cells: &[Cell]| Cover {
            guards: cells.iter().flat_map(|&cell| self.on(cell)).collect(),
            rays: Vec::new(),
        };
        if pieces.least > 1 || !matches!(pieces.most, 1 | u64::MAX) {
            for set in sets {
                let covers = set.chunks(1).map(cover).collect();
                model.add_cardinality(Cardinality { when: None, covers, degrees: pieces.degrees() });
            }
            return false;
        }
        let families = disjoint_runs(sets, self.problem.board.geometry.size());
        for family in families.iter().filter(|_| pieces.most == 1) {
            model.add_family(family.iter().map(|set| cover(set).guards));
        }
        // By the pigeonhole principle no set is empty if each holds at most one piece, there are as many pieces as
        // sets, and every slot lies in a set. The rules about one piece more or less ignore the number of pieces.
        let least: u64 = model.tallies.iter().map(|tally| u64::from(tally.degrees.least)).sum();
        let slots: usize = sets.iter().flatten().map(|&cell| self.on(cell).len()).sum();
        let is_implied = pieces.most == 1
            && families.len() == 1
            && least >= sets.len() as u64
            && slots == self.men.len()
            && !self.problem.rules.list.iter().copied().any(Rule::is_about_others);
        if pieces.least == 1 && !is_implied {
            model.cover_constraints.extend(sets.iter().map(|set| cover(set)));
        }
        pieces.least == 1 && is_implied
    }
}

/// Cuts a list of sets into runs, within each of which no two sets share a cell.
fn disjoint_runs(sets: &[Vec<Cell>], cells: usize) -> Vec<&[Vec<Cell>]> {
    let (mut runs, mut start, mut last_set) = (Vec::new(), 0, vec![None; cells]);
    for (index, set) in sets.iter().enumerate() {
        if set.iter().any(|cell| last_set[cell.0] >= Some(start)) {
            runs.push(&sets[std::mem::replace(&mut start, index)..index]);
        }
        set.iter().for_each(|cell| last_set[cell.0] = Some(index));
    }
    runs.push(&sets[start..]);
    runs
}

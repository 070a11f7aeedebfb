//! The frontier of an order of slots, which is what a sweep in that order must remember.
//!
//! The slots are decided one in each *turn*. The frontier holds the undecided slots that conflict with a
//! decided one, and the covers that have guards on both sides. Its greatest size is in essence the vertex
//! separation of the order, and the best order's vertex separation is the pathwidth.

use super::{Cover, Model, Slot};

pub(crate) struct Frontier {
    /// For each slot, its turn, which is its position in the order.
    pub turns: Vec<u32>,
    /// For each slot, the first and the last turn that it interacts with. The first is the earliest of itself
    /// and its neighbours. The last is the latest of those and of the guards that share a cover with it.
    pub reaches: Vec<[u32; 2]>,
    /// The number of slots on the frontier before each turn.
    pub widths: Vec<usize>,
    /// The number of covers on the frontier before each turn. A cover joins after the turn of its first
    /// guard, and leaves one turn after that of its last.
    pub covers: Vec<usize>,
}

impl Frontier {
    pub fn of(model: &Model, order: &[Slot]) -> Self {
        let turns = turns_of(order);
        let mut reaches = reaches(model, &turns);
        let widths =
            overlaps(order.len(), turns.iter().zip(&reaches).map(|(&turn, reach)| (reach[0] + 1, turn + 1)));
        let span = |cover: &Cover| {
            let turns = || cover.guards.iter().map(|&slot| turns[slot as usize]);
            let (first, last) = (turns().min()?, turns().max()?);
            cover
                .guards
                .iter()
                .for_each(|&slot| reaches[slot as usize][1] = last.max(reaches[slot as usize][1]));
            Some((first + 1, last + 2))
        };
        let covers = overlaps(order.len(), model.cover_constraints.iter().filter_map(span));
        Self { turns, reaches, widths, covers }
    }

    /// The greatest number of slots and covers that are on the frontier at once.
    pub fn width(&self) -> usize {
        self.widths.iter().zip(&self.covers).map(|(slots, covers)| slots + covers).max().unwrap_or(0)
    }
}

/// For each slot, its position in an order of all the slots.
pub(crate) fn turns_of(order: &[Slot]) -> Vec<u32> {
    let mut turns = vec![0; order.len()];
    (0..).zip(order).for_each(|(turn, &slot)| turns[slot as usize] = turn);
    turns
}

/// For each turn, how many of these half-open spans contain it.
fn overlaps(turns: usize, spans: impl Iterator<Item = (u32, u32)>) -> Vec<usize> {
    let mut changes = vec![0isize; turns + 2];
    for (from, to) in spans {
        changes[from as usize] += 1;
        changes[to as usize] -= 1;
    }
    let running = |sum: &mut isize, change: &isize| {
        *sum += change;
        Some(*sum as usize)
    };
    changes.iter().scan(0, running).collect()
}

/// For each slot, the first and the last turn among itself and its neighbours. This takes one pass over the
/// model, however long its lines are.
fn reaches(model: &Model, turns: &[u32]) -> Vec<[u32; 2]> {
    let mut reaches: Vec<[u32; 2]> = turns.iter().map(|&turn| [turn; 2]).collect();
    let mut widen = |slots: &[Slot], by: &[Slot]| {
        let by = || by.iter().map(|&slot| turns[slot as usize]);
        let (first, last) = (by().min().unwrap_or(u32::MAX), by().max().unwrap_or(0));
        for &slot in slots {
            let reach = &mut reaches[slot as usize];
            *reach = [reach[0].min(first), reach[1].max(last)];
        }
    };
    for line in &model.lines {
        widen(&line.riders, &line.riders);
        widen(&line.riders, &line.bystanders);
        widen(&line.bystanders, &line.riders);
    }
    model.pairs.iter().for_each(|pair| widen(pair, pair));
    reaches
}

//! The frontier of an order of slots: the later ones that an earlier one may have barred.

use super::{Model, Slot};

pub(crate) struct Frontier {
    /// For each slot, its place in the order.
    pub turns: Vec<u32>,
    /// For each slot, the first and the last turn among itself and its neighbours.
    pub reaches: Vec<[u32; 2]>,
    /// The slots on the frontier before each turn.
    pub widths: Vec<usize>,
}

impl Frontier {
    pub fn of(model: &Model, order: &[Slot]) -> Self {
        let mut turns = vec![0; order.len()];
        (0..).zip(order).for_each(|(turn, &slot)| turns[slot as usize] = turn);
        let reaches = reaches(model, &turns);
        let mut changes = vec![0isize; turns.len() + 1];
        for (&turn, &[first, _]) in turns.iter().zip(&reaches) {
            changes[first as usize + 1] += 1;
            changes[turn as usize + 1] -= 1;
        }
        let running = |width: &mut isize, change: &isize| {
            *width += change;
            Some(*width as usize)
        };
        Self { turns, reaches, widths: changes.iter().scan(0, running).collect() }
    }

    pub fn width(&self) -> usize {
        self.widths.iter().copied().max().unwrap_or(0)
    }
}

/// One pass over the model, however long its lines.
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

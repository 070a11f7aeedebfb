//! Divides the rows of a program among strips that run along a sweep, so that each strip has a short frontier.

use super::program::{Program, Row};
use crate::model::Slot;

/// An order of the slots for the sweep, and an order of the rows across it.
pub(super) struct Layout {
    pub order: Vec<Slot>,
    pub turn_of: Vec<usize>,
    across: Vec<usize>,
}

fn places(order: &[Slot]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &slot)| places[slot as usize] = place);
    places
}

/// The turns after which a row has begun and not ended.
fn span(row: &Row, turn_of: &[usize]) -> std::ops::Range<usize> {
    let turns = || row.slots.iter().map(|&slot| turn_of[slot as usize]);
    turns().min().unwrap_or(0)..turns().max().unwrap_or(0)
}

/// The most rows that are under way at once in a sweep of the whole program.
pub(super) fn width(program: &Program, order: &[Slot]) -> usize {
    let (turn_of, mut rows) = (places(order), vec![0; program.slots]);
    program.rows.iter().for_each(|row| rows[span(row, &turn_of)].iter_mut().for_each(|rows| *rows += 1));
    rows.into_iter().max().unwrap_or(0)
}

impl Layout {
    /// The pair of the program's orders that has the narrowest strips when there are so many.
    pub fn best(program: &Program, strips: usize) -> Option<Self> {
        let orders = || program.orders.iter().enumerate();
        let pairs = orders().flat_map(|a| orders().filter(move |b| a.0 != b.0).map(move |b| (a.1, b.1)));
        let layouts = pairs.map(|(along, across)| Self::new(program, along, across));
        layouts.min_by_key(|layout| layout.narrowest(program, strips))
    }

    fn new(program: &Program, along: &[Slot], across: &[Slot]) -> Self {
        let place_of = places(across);
        let median = |row: &Row| {
            let mut places: Vec<usize> = row.slots.iter().map(|&slot| place_of[slot as usize]).collect();
            places.sort_unstable();
            places[places.len() / 2] + places[(places.len() - 1) / 2]
        };
        let mut across: Vec<usize> = (0..program.rows.len()).collect();
        across.sort_by_cached_key(|&row| median(&program.rows[row]));
        Self { order: along.to_vec(), turn_of: places(along), across }
    }

    /// Fills each strip in turn, for as long as its states have at most so many bits.
    pub fn strips<'a>(&self, program: &'a Program, width: u32) -> Vec<Vec<&'a Row>> {
        let (mut strips, mut bits) = (vec![Vec::new()], vec![0; program.slots]);
        for row in self.across.iter().map(|&row| &program.rows[row]) {
            let span = span(row, &self.turn_of);
            if bits[span.clone()].iter().any(|&bits| bits > 0 && bits + row.bound > width) {
                strips.push(Vec::new());
                bits.fill(0);
            }
            bits[span].iter_mut().for_each(|bits| *bits += row.bound);
            strips.last_mut().expect("there is a strip").push(row);
        }
        strips
    }

    /// The least width, found by bisection, that gives at most so many strips.
    pub fn narrowest(&self, program: &Program, strips: usize) -> u32 {
        let (mut low, mut high) = (0, program.rows.iter().map(|row| row.bound).sum::<u32>());
        while low < high {
            let middle = low.midpoint(high);
            if self.strips(program, middle).len() <= strips { high = middle } else { low = middle + 1 }
        }
        high
    }
}

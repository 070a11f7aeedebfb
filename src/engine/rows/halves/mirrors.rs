//! The symmetries that keep the two halves or swap them. One split of the columns stands for its orbit.

use super::Columns;
use super::layout::Layout;
use crate::model::{Model, Slot, ones};

struct Mirror {
    /// The image of each column.
    columns: Vec<usize>,
    swaps: bool,
}

pub(super) struct Mirrors {
    list: Vec<Mirror>,
    /// Whether the far half's last row is a middle row, which a swap leaves in its place.
    has_middle: bool,
}

impl Mirrors {
    pub fn of(model: &Model, layout: &Layout) -> Self {
        let side = layout.side();
        let part = |row: usize| (2 * row + 1).cmp(&side);
        let mirror = |images: &Vec<Slot>| {
            let moves =
                || layout.places.iter().zip(images).map(|(from, &to)| (from, layout.places[to as usize]));
            let mut columns = vec![0; side];
            moves().for_each(|(from, to)| columns[from[1]] = to[1]);
            let swaps = moves().all(|(from, to)| part(from[0]) == part(to[0]).reverse());
            let suits = |(from, to): (&[usize; 2], [usize; 2])| {
                columns[from[1]] == to[1] && (swaps || part(from[0]) == part(to[0]))
            };
            moves().all(suits).then_some(Mirror { columns, swaps })
        };
        Self { list: model.symmetries.iter().filter_map(mirror).collect(), has_middle: side % 2 == 1 }
    }

    pub fn order(&self) -> usize {
        self.list.len() + 1
    }

    /// Each size of orbit that this split leads, with the columns of the far half's last piece for which it does.
    pub fn weights(&self, near: Columns, far: Columns) -> Vec<(u128, Columns)> {
        if !self.has_middle {
            return self.orbit(near, 0, far).map(|size| (size, far)).into_iter().collect();
        }
        let mut weights: Vec<(u128, Columns)> = Vec::new();
        for middle in ones(far.into()).map(|column| 1 << column) {
            let Some(size) = self.orbit(near, middle, far ^ middle) else { continue };
            match weights.iter_mut().find(|(other, _)| *other == size) {
                Some((_, middles)) => *middles |= middle,
                None => weights.push((size, middle)),
            }
        }
        weights
    }

    /// The size of the orbit, if this is its least member.
    fn orbit(&self, near: Columns, middle: Columns, far: Columns) -> Option<u128> {
        let mut fixers = 1;
        for Mirror { columns, swaps } in &self.list {
            let image = |set: Columns| ones(set.into()).map(|column| 1 << columns[column]).sum::<Columns>();
            match (image(if *swaps { far } else { near }), image(middle)).cmp(&(near, middle)) {
                std::cmp::Ordering::Less => return None,
                std::cmp::Ordering::Equal => fixers += 1,
                std::cmp::Ordering::Greater => {}
            }
        }
        Some((self.order() / fixers) as u128)
    }
}

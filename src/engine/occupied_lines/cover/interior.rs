//! What is left to cover inside a frame.
//!
//! The lines outside the box are occupied, so the choice of the other lines depends only on the box's targets, and
//! not on where the box lies. Frames with equal boxes therefore share one search, which has the box's own symmetries.

use rustc_hash::FxHashMap;

use super::lines::{Families, Line, Lines, Renumbering, members};
use super::{Frame, RiderCover};
use crate::algebra::CompactSort;
use crate::engine::occupied_lines::{MOST_FAMILIES, MOST_LINES};
use crate::error::Result;
use crate::run::{Budget, Lease};

/// A box, with each family's lines numbered as its targets meet them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub families: usize,
    /// For each target, its line in each family.
    pub targets: Vec<[u8; MOST_FAMILIES]>,
    /// The empty lines that bound the box, among the columns and among the rows.
    pub ends: [Lines; 2],
    /// The lines on which no piece may stand.
    pub unusable: Families,
    /// How many lines each family may occupy, beside the margins.
    pub room: [i32; MOST_FAMILIES],
}

impl Shape {
    /// Renumbers the lines, and returns the map from the new numbers to the old. The new family f is `order[f]`.
    fn renumbered(&self, order: [usize; MOST_FAMILIES]) -> (Self, Renumbering) {
        let (mut numbers, mut old) = ([[None; MOST_LINES]; MOST_FAMILIES], Renumbering::default());
        let mut targets = vec![[0; MOST_FAMILIES]; self.targets.len()];
        for family in 0..self.families {
            for (new, lines) in targets.iter_mut().zip(&self.targets) {
                let line = usize::from(lines[order[family]]);
                new[family] = *numbers[family][line].get_or_insert_with(|| {
                    old.0[family].push(Line::new(order[family], line));
                    (old.0[family].len() - 1) as u8
                });
            }
        }
        let renumbered = |family: usize, lines: Lines| {
            members(lines).filter_map(|line| numbers[family][line]).map(|line| 1 << line).sum()
        };
        let ends = [0, 1].map(|family| renumbered(family, self.ends[order[family]]));
        let unusable = std::array::from_fn(|family| renumbered(family, self.unusable[order[family]]));
        (Self { targets, ends, unusable, room: order.map(|family| self.room[family]), ..*self }, old)
    }
}

/// Where a box lies on the board.
struct Embedding {
    lines: Renumbering,
    /// The margins, and the four lines of the frame.
    occupied: Families,
    empty: Families,
}

pub(super) struct Interior {
    pub shape: Shape,
    embeddings: Vec<Embedding>,
    /// A group of permutations of the box's lines that preserve its shape, with the identity.
    pub automorphisms: Vec<Renumbering>,
}

impl Interior {
    /// The boxes of all the frames of so many pieces.
    pub fn all(problem: &RiderCover, pieces: usize, lease: &mut Lease, budget: &Budget) -> Result<Vec<Self>> {
        let families = &problem.incidence.families;
        let targets = (0..problem.slots.len()).filter(|&point| problem.is_target[point]);
        let targets: Vec<_> = targets.map(|point| problem.incidence.numbers_within_families(point)).collect();
        let mut unusable = [Lines::MAX; MOST_FAMILIES];
        for point in (0..problem.slots.len()).filter(|&point| problem.slots[point].is_some()) {
            let lines = problem.incidence.numbers_within_families(point);
            (0..MOST_FAMILIES).for_each(|family| unusable[family] &= !(1 << lines[family]));
        }
        let (mut interiors, mut numbers) = (Vec::<Self>::new(), FxHashMap::default());
        for frame in Frame::all(&problem.incidence, pieces) {
            budget.check()?;
            let [mut occupied, mut empty] = [Families::default(); 2];
            for (family, lines) in families[..2].iter().enumerate() {
                frame
                    .margins(family, lines.clone())
                    .for_each(|line| occupied[family] |= 1 << (line - lines.start));
                frame.0[family].iter().flatten().for_each(|line| empty[family] |= 1 << (line - lines.start));
            }
            if (0..2).any(|family| occupied[family] & unusable[family] != 0) {
                continue;
            }
            let is_inside =
                |lines: &[u8; MOST_FAMILIES]| (0..2).all(|family| occupied[family] >> lines[family] & 1 == 0);
            let room = |family: usize| {
                if family < families.len() { pieces as i32 - occupied[family].count_ones() as i32 } else { 0 }
            };
            let on_the_board = Shape {
                families: families.len(),
                targets: targets.iter().copied().filter(is_inside).collect(),
                ends: [empty[0], empty[1]],
                unusable,
                room: std::array::from_fn(room),
            };
            let (shape, lines) = on_the_board.renumbered(std::array::from_fn(|family| family));
            let shapes = if numbers.contains_key(&shape) { 0 } else { 2 * size_of_val(&shape.targets[..]) };
            lease
                .grow(shapes + size_of::<Embedding>() + 2 * size_of::<Line>() * problem.incidence.lines())?;
            let number = *numbers.entry(shape).or_insert_with_key(|shape| {
                interiors.push(Self {
                    shape: shape.clone(),
                    embeddings: Vec::new(),
                    automorphisms: Vec::new(),
                });
                interiors.len() - 1
            });
            interiors[number].embeddings.push(Embedding { lines, occupied, empty });
        }
        Ok(interiors)
    }

    /// Tries the reflections of the columns and of the rows, and their exchange, each with the other two families
    /// kept or exchanged. A map counts if it gives the same shape again, and only a whole group is kept.
    pub fn find_automorphisms(&mut self) {
        let shape = &self.shape;
        let orders = [[0, 1, 2, 3], [0, 1, 3, 2], [1, 0, 2, 3], [1, 0, 3, 2]];
        let signs = [[1, 1], [1, -1], [-1, 1], [-1, -1]];
        let turned = |order: [usize; MOST_FAMILIES], signs: [i32; 2]| {
            let mut turned = shape.clone();
            turned.targets.compact_sort_by_key(|lines| {
                [0, 1].map(|family| signs[family] * i32::from(lines[order[family]]))
            });
            turned.renumbered(order)
        };
        let (sorted, from_sorted) = turned(orders[0], signs[0]);
        let mut group: Vec<Renumbering> = Vec::new();
        for order in orders.into_iter().filter(|order| order[2] == 2 || shape.families == MOST_FAMILIES) {
            for (_, from_turned) in
                signs.map(|signs| turned(order, signs)).iter().filter(|(own, _)| *own == sorted)
            {
                let mut map = from_sorted.clone();
                for (line, &image) in from_sorted.0.iter().flatten().zip(from_turned.0.iter().flatten()) {
                    map.0[line.family()][line.bit().trailing_zeros() as usize] = image;
                }
                group.extend((!group.contains(&map)).then_some(map));
            }
        }
        let product = |a: &Renumbering, b: &Renumbering| {
            Renumbering(b.0.each_ref().map(|lines| lines.iter().map(|&line| a.of(line)).collect()))
        };
        if !group.iter().all(|a| group.iter().all(|b| group.contains(&product(a, b)))) {
            group.truncate(1);
        }
        self.automorphisms = group;
    }

    /// The occupied and the empty lines of the board, for each image of a choice of lines and each place of the box.
    pub fn on_the_board(&self, choice: [Families; 2]) -> impl Iterator<Item = [Families; 2]> {
        let images = self.automorphisms.iter().map(move |map| choice.map(|lines| map.of_set(lines)));
        images.flat_map(|image| {
            self.embeddings.iter().map(move |own| {
                let [occupied, empty] = image.map(|lines| own.lines.of_set(lines));
                [[occupied, own.occupied], [empty, own.empty]]
                    .map(|[a, b]| std::array::from_fn(|family| a[family] | b[family]))
            })
        })
    }
}

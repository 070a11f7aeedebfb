//! A partial choice of occupied and empty lines, and what follows from it.
//!
//! A target with one undecided line left makes that line occupied. Three sets of targets are also counted: the
//! border of the box, its two columns, and its two rows. A line's *gain* is the number of a set's uncovered targets on it.
//! The best gains of the lines that each family may still occupy must add up to the whole set. What they have over
//! is the *slack*, and a line that would cost more than the slack is decided.

#![expect(clippy::needless_range_loop, reason = "one index runs over several arrays of fixed length")]

use std::cmp::Ordering;

use super::interior::Interior;
use super::lines::{Families, Line, Lines, Renumbering, members};
use crate::engine::occupied_lines::MOST_FAMILIES;

// The line to branch on has the highest score, which is weight · (BASE_FACTOR + WASTE_FACTOR · waste) − WASTE_PENALTY · waste.
// These were tuned on 8 queens on 15×15 and 10 on 20×20, and saved searches depend on them.

/// What an uncovered target adds to the weight: for having two undecided lines, for having at most three, and in any case.
const TARGET_WEIGHTS: [u32; 3] = [6, 2, 1];
const BASE_FACTOR: i32 = 3;
const WASTE_FACTOR: i32 = 2;
const WASTE_PENALTY: i32 = 10;

/// What all the nodes of one box share.
pub(super) struct Tables<const WORDS: usize> {
    /// For each family and line, the targets on it.
    targets_on: Vec<Vec<[u64; WORDS]>>,
    /// For each target, its line in each family.
    lines_through: Vec<[u8; MOST_FAMILIES]>,
    /// The empty lines that bound the box, among the columns and among the rows.
    ends: [Lines; 2],
    unusable: Families,
    room: [i32; MOST_FAMILIES],
    least_deficit: i32,
    pub automorphisms: Vec<Renumbering>,
}

impl<const WORDS: usize> Tables<WORDS> {
    pub fn of(interior: &Interior, least_deficit: usize) -> Self {
        let shape = &interior.shape;
        let mut targets_on = vec![Vec::new(); shape.families];
        for (target, lines) in shape.targets.iter().enumerate() {
            for (targets_on, line) in targets_on.iter_mut().zip(lines.map(usize::from)) {
                targets_on.resize(targets_on.len().max(line + 1), [0; WORDS]);
                targets_on[line][target / 64] |= 1 << (target % 64);
            }
        }
        let (lines_through, least_deficit) = (shape.targets.clone(), least_deficit as i32);
        Self {
            targets_on,
            lines_through,
            ends: shape.ends,
            unusable: shape.unusable,
            room: shape.room,
            least_deficit,
            automorphisms: Vec::new(),
        }
    }
}

/// What a node calls for.
pub(super) enum Next {
    Refuted,
    /// Every target is on an occupied line.
    Leaf,
    Branch(Line),
}

/// The gains of the lines for one set of targets. No gain is above 2.
#[derive(Clone, Default)]
struct Gains {
    /// The lines that gain at least 1, and those that gain 2.
    one: Families,
    two: Families,
    /// The number of the set's targets that are uncovered.
    uncovered: u32,
}

#[derive(Clone)]
pub(super) struct Node<const WORDS: usize> {
    uncovered: [u64; WORDS],
    /// Entry j has the targets with more than j empty lines.
    empty_lines: [[u64; WORDS]; MOST_FAMILIES],
    /// The uncovered targets that are counted on the box's columns, and on its rows.
    sides: [[u64; WORDS]; 2],
    /// For the columns, the rows, and both together.
    gains: [Gains; 3],
    undecided: Families,
    occupied: Families,
    /// How many more lines each family may occupy. It is negative if the family has too many.
    room: [i32; MOST_FAMILIES],
    /// The automorphisms that keep all the branchings before the current orbit, as bits.
    stabiliser: u32,
    /// A line whose orbit under the stabiliser is being decided.
    orbit: Option<Line>,
}

impl<const WORDS: usize> Node<WORDS> {
    #[inline(always)]
    pub fn root(tables: &Tables<WORDS>) -> Self {
        let lines = |family: usize| tables.targets_on.get(family).map_or(0, Vec::len);
        let mut node = Self {
            uncovered: std::array::from_fn(|word| tables.targets_on[0].iter().map(|on| on[word]).sum()),
            empty_lines: [[0; WORDS]; MOST_FAMILIES],
            sides: [[0; WORDS]; 2],
            gains: Default::default(),
            undecided: std::array::from_fn(|family| (0..lines(family)).map(|line| 1 << line).sum()),
            occupied: Families::default(),
            room: tables.room,
            stabiliser: (1 << tables.automorphisms.len()) - 1,
            orbit: None,
        };
        (0..2).for_each(|family| node.decide(tables, family, tables.ends[family], false));
        (0..tables.targets_on.len())
            .for_each(|family| node.decide(tables, family, tables.unusable[family], false));
        for (target, lines) in tables.lines_through.iter().enumerate() {
            let is_on = [0, 1].map(|family| tables.ends[family] >> lines[family] & 1 == 1);
            if is_on != [false; 2] {
                node.count(tables, target, is_on);
            }
        }
        node
    }

    /// Propagates, and chooses the line to branch on. While some automorphisms keep all that is decided, whole orbits
    /// of lines are decided, and only the least image of each outcome is kept.
    #[inline(always)]
    pub fn next(&mut self, tables: &Tables<WORDS>) -> Next {
        if !self.propagate(tables) {
            return Next::Refuted;
        }
        if let Some(line) = self.orbit.take() {
            let stabiliser =
                crate::model::ones(self.stabiliser.into()).map(|own| (own, &tables.automorphisms[own]));
            let (stabiliser, has) = (Vec::from_iter(stabiliser), |set: &Families, line: Line| {
                set[line.family()] & line.bit() != 0
            });
            let orbit = || stabiliser.iter().map(|(_, map)| map.of(line));
            if let Some(undecided) = orbit().find(|&line| has(&self.undecided, line)) {
                self.orbit = Some(line);
                return Next::Branch(undecided);
            }
            for (own, map) in &stabiliser {
                let image = orbit().map(|line| has(&self.occupied, map.of(line)));
                match image.cmp(orbit().map(|line| has(&self.occupied, line))) {
                    Ordering::Less => return Next::Refuted,
                    Ordering::Equal => {}
                    Ordering::Greater => self.stabiliser ^= 1 << own,
                }
            }
        }
        let line = self.branching_line(tables);
        self.orbit = line.filter(|_| self.stabiliser.count_ones() > 1);
        line.map_or(Next::Leaf, Next::Branch)
    }

    /// Adds a target to the border, and to the sides that it is on. It is left out if it would raise a gain above
    /// 2, as it may where lines wrap round. The bound holds for any set of targets.
    #[inline(always)]
    fn count(&mut self, tables: &Tables<WORDS>, point: usize, is_on: [bool; 2]) {
        let lines: Families =
            std::array::from_fn(|family| 1 << tables.lines_through[point][family] & self.undecided[family]);
        if (0..MOST_FAMILIES).any(|family| lines[family] & self.gains[2].two[family] != 0) {
            return;
        }
        (0..2).for_each(|side| self.sides[side][point / 64] |= u64::from(is_on[side]) << (point % 64));
        for (gains, _) in self.gains.iter_mut().zip([is_on[0], is_on[1], true]).filter(|(_, is_in)| *is_in) {
            gains.uncovered += 1;
            for family in 0..MOST_FAMILIES {
                gains.two[family] |= gains.one[family] & lines[family];
                gains.one[family] |= lines[family];
            }
        }
    }

    pub fn occupied(&self) -> Families {
        self.occupied
    }

    /// The empty lines. Numbers past a family's last line are among them.
    pub fn empty(&self) -> Families {
        std::array::from_fn(|family| !self.occupied[family] & !self.undecided[family])
    }

    /// Makes those of these lines that are undecided occupied, or empty.
    #[inline(always)]
    pub fn decide(&mut self, tables: &Tables<WORDS>, family: usize, lines: Lines, is_occupied: bool) {
        let lines = lines & self.undecided[family];
        self.undecided[family] ^= lines;
        let mut targets = [0; WORDS];
        for line in members(lines) {
            let on = &tables.targets_on[family][line];
            (0..WORDS).for_each(|word| targets[word] |= on[word]);
        }
        if !is_occupied {
            for word in 0..WORDS {
                for level in (1..MOST_FAMILIES).rev() {
                    self.empty_lines[level][word] |= self.empty_lines[level - 1][word] & targets[word];
                }
                self.empty_lines[0][word] |= targets[word];
            }
            return;
        }
        self.occupied[family] |= lines;
        self.room[family] -= lines.count_ones() as i32;
        for word in 0..WORDS {
            let covered = targets[word] & self.uncovered[word];
            self.uncovered[word] ^= covered;
            let [columns, rows] = [self.sides[0][word], self.sides[1][word]];
            for bit in crate::model::ones(covered & (columns | rows)) {
                let lines = tables.lines_through[64 * word + bit].map(|line| (1 as Lines) << line);
                for (gains, set) in self.gains.iter_mut().zip([columns, rows, u64::MAX]) {
                    if set >> bit & 1 == 1 {
                        gains.uncovered -= 1;
                        for family in 0..MOST_FAMILIES {
                            gains.one[family] &= gains.two[family] | !lines[family];
                            gains.two[family] &= !lines[family];
                        }
                    }
                }
            }
        }
    }

    /// The first uncovered target that has more than so many empty lines.
    #[inline(always)]
    fn first(&self, level: usize) -> Option<usize> {
        (0..WORDS).find_map(|word| {
            let targets = self.uncovered[word] & self.empty_lines[level][word];
            (targets != 0).then(|| 64 * word + targets.trailing_zeros() as usize)
        })
    }

    /// The first undecided line through a point, as its family and its number there.
    #[inline(always)]
    fn undecided_line(&self, tables: &Tables<WORDS>, point: usize) -> Option<(usize, usize)> {
        let lines = tables.lines_through[point].into_iter().map(usize::from).enumerate();
        lines.into_iter().find(|&(family, line)| self.undecided[family] >> line & 1 == 1)
    }

    /// Decides all the lines that are forced, and returns whether a cover is still possible.
    #[inline(always)]
    pub fn propagate(&mut self, tables: &Tables<WORDS>) -> bool {
        let families = tables.targets_on.len();
        loop {
            if self.first(families - 1).is_some() {
                return false;
            }
            while let Some(point) = self.first(families - 2) {
                let Some((family, line)) = self.undecided_line(tables, point) else { return false };
                self.decide(tables, family, 1 << line, true);
            }
            let Some([empty, occupied]) = self.forced_by_gains(tables) else { return false };
            if (0..families).all(|family| empty[family] | occupied[family] == 0) {
                return true;
            }
            for family in 0..families {
                if empty[family] & occupied[family] != 0 {
                    return false;
                }
                for (lines, is_occupied) in [(empty[family], false), (occupied[family], true)] {
                    if lines != 0 {
                        self.decide(tables, family, lines, is_occupied);
                    }
                }
            }
        }
    }

    /// The undecided lines that must be empty, and those that must be occupied. Returns `None` if the gains fall short.
    #[inline(always)]
    fn forced_by_gains(&self, tables: &Tables<WORDS>) -> Option<[Families; 2]> {
        // The most lines that may still be occupied in all.
        let total_room = self.room.iter().sum::<i32>() - tables.least_deficit;
        (total_room >= 0 && self.room.iter().all(|&room| room >= 0)).then_some(())?;
        let mut empty: Families = std::array::from_fn(|family| {
            if self.room[family] == 0 || total_room == 0 { self.undecided[family] } else { 0 }
        });
        let mut occupied = Families::default();
        for gains in &self.gains {
            // A best choice of lines gains 1 for each of these, and 1 more for each of those.
            let numbers = |lines: &Families| -> [i32; MOST_FAMILIES] {
                std::array::from_fn(|family| (lines[family] & self.undecided[family]).count_ones() as i32)
            };
            let [ones, twos] = [numbers(&gains.one), numbers(&gains.two)];
            let taken = |numbers: [i32; MOST_FAMILIES]| -> i32 {
                (0..MOST_FAMILIES).map(|family| numbers[family].min(self.room[family])).sum()
            };
            let [taken_ones, taken_twos] = [taken(ones), taken(twos)];
            let slack = taken_ones.min(total_room) + taken_twos.min(total_room) - gains.uncovered as i32;
            if slack < 0 {
                return None;
            } else if slack >= 2 {
                continue;
            }
            for family in 0..MOST_FAMILIES {
                let (room, undecided) = (self.room[family], self.undecided[family]);
                // The best gains are a sum over the lines of `one`, and a sum over those of `two`. For either sum, this gives the
                // lines that lower it by being occupied, and those that lower it by being empty.
                let costly = |lines: Lines, number: i32, taken: i32| {
                    let is_full = number >= room || taken >= total_room;
                    let is_needed = number <= room && taken <= total_room;
                    [if is_full { !lines } else { 0 }, if is_needed { lines } else { 0 }]
                };
                let first = costly(gains.one[family], ones[family], taken_ones);
                let second = costly(gains.two[family], twos[family], taken_twos);
                let past_slack = |a: Lines, b: Lines| undecided & if slack == 0 { a | b } else { a & b };
                empty[family] |= past_slack(first[0], second[0]);
                occupied[family] |= past_slack(first[1], second[1]);
            }
        }
        Some([empty, occupied])
    }

    /// The line on which both outcomes promise the most: if empty, it leaves many targets short of lines, and if
    /// occupied, it wastes meetings with the border. Returns `None` if every target is covered.
    #[inline(always)]
    fn branching_line(&self, tables: &Tables<WORDS>) -> Option<Line> {
        let with_empty = |level: usize| -> [u64; WORDS] {
            std::array::from_fn(|word| self.uncovered[word] & self.empty_lines[level][word])
        };
        // The uncovered targets with two undecided lines, and those with at most three.
        let [urgent, near] = match tables.targets_on.len() {
            2 => [self.uncovered; 2],
            3 => [with_empty(0), self.uncovered],
            _ => [with_empty(1), with_empty(0)],
        };
        let (mut best, mut choice) = (i32::MIN, None);
        for (family, targets_on) in tables.targets_on.iter().enumerate() {
            for line in members(self.undecided[family]) {
                let mut weight = 0;
                for word in 0..WORDS {
                    let on = |set: &[u64; WORDS]| (targets_on[line][word] & set[word]).count_ones();
                    weight += TARGET_WEIGHTS[0] * on(&urgent)
                        + TARGET_WEIGHTS[1] * on(&near)
                        + TARGET_WEIGHTS[2] * on(&self.uncovered);
                }
                let Gains { one, two, .. } = &self.gains[2];
                let waste = (!one[family] >> line & 1) as i32 + (!two[family] >> line & 1) as i32;
                let score = weight as i32 * (BASE_FACTOR + WASTE_FACTOR * waste) - WASTE_PENALTY * waste;
                if weight > 0 && score > best {
                    (best, choice) = (score, Some(Line::new(family, line)));
                }
            }
        }
        choice
    }
}

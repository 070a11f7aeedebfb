//! One node of branch and bound on the linear program, with strong and orbital branching.
//!
//! The most promising columns are each tried empty and occupied, all at once in `lanes`. A trial whose bound passes the
//! limit fixes its column the other way. If none does, the node branches on the column whose two bounds rise most.
//!
//! While some symmetries keep the node's fixings, a column is either occupied, or empty along with all its images. A
//! solution that occupies an image has an image that occupies the column.

use super::lanes::{FULL, LANES, Lanes, PIECE, Probe};
use super::program::Program;
use super::residual::{Fixing, Node, Residual};
use crate::engine::simd::Simd;
use crate::model::Slot;

// These are hand-set on knights. They never affect an answer.

/// The passes of the linear program at the root, at a node with symmetries, and at any other.
const ROOT_PASSES: usize = 400;
const SYMMETRIC_PASSES: usize = 30;
const PASSES: usize = 12;
/// Every trial is taken to raise the bound by at least this many pieces.
const LEAST_RISE: f32 = 0.005;
/// The weight of the latest trial in a slot's mean rise.
const LEARNING_RATE: f32 = 0.1;
/// A rise is taken to come from a change of at least this much in the column's value.
const LEAST_CHANGE: f32 = 0.1;
/// A node with at most so many pieces looks among all the symmetries, and any other among its parent's.
const FEW_PIECES: usize = 3;
/// The steps to reduce the program, for each of its entries.
const STEPS_PER_ENTRY: u64 = 5;

pub(super) enum Outcome {
    Refuted,
    Solved(Vec<Slot>),
    /// The node has more fixings.
    Tightened,
    /// The node has become the child with an occupied slot, and this is the other.
    Branched(Node),
}

/// The scratch space of one thread, and what it has learnt.
pub(super) struct Brancher {
    residual: Residual,
    lanes: Lanes,
    /// For each slot, its pseudo-costs: the mean rise of the bound for each unit by which its value falls, and grows.
    rises: Vec<[f32; 2]>,
    simd: Simd,
    pub steps: u64,
}

impl Brancher {
    pub fn new(program: &Program, simd: Simd) -> Self {
        let rises = vec![[1.0; 2]; program.slots];
        Self { residual: Residual::default(), lanes: Lanes::default(), rises, simd, steps: 0 }
    }

    /// The root, and by how many pieces its bound falls short of the limit. That is negative if it is refuted.
    pub fn root(&mut self, program: &Program) -> (Node, f64) {
        let mut node = Node {
            fixings: vec![Fixing::Free; program.slots],
            values: vec![0; program.slots],
            prices: vec![0; program.rows.len()],
            symmetries: Vec::new(),
            depth: 0,
        };
        if !self.residual.reduce(program, &mut node) {
            return (node, -1.0);
        }
        self.steps += self.lanes.solve(&self.residual, &[], ROOT_PASSES, self.simd);
        self.adopt(0, false, &mut node);
        (node, self.slack(0) as f64 / f64::from(PIECE))
    }

    fn slack(&self, lane: usize) -> i64 {
        i64::from(self.residual.limit * PIECE) - self.lanes.bounds[lane]
    }

    pub fn visit(&mut self, program: &Program, node: &mut Node) -> Outcome {
        self.steps += STEPS_PER_ENTRY * program.entries() as u64;
        if !self.residual.reduce(program, node) {
            return Outcome::Refuted;
        }
        let occupied = (0..).zip(&node.fixings).filter(|(_, fixing)| **fixing == Fixing::Occupied);
        if self.residual.slots.is_empty() {
            let slots = occupied.map(|(slot, _)| slot).collect();
            return if self.residual.limit < 0 { Outcome::Refuted } else { Outcome::Solved(slots) };
        }
        if occupied.count() <= FEW_PIECES || node.depth == 0 {
            node.symmetries = (0..program.symmetries.len() as u32).collect();
        }
        node.symmetries.retain(|&symmetry| {
            let images = program.symmetries[symmetry as usize].iter();
            images.zip(&node.fixings).all(|(&image, &fixing)| node.fixings[image as usize] == fixing)
        });
        let is_symmetric = !node.symmetries.is_empty();
        let candidates = self.candidates(program, node);
        let probes = self.probes(program, node, &candidates);
        let passes = if is_symmetric { SYMMETRIC_PASSES } else { PASSES };
        self.steps += self.lanes.solve(&self.residual, &probes, passes, self.simd);
        let best = self.learn(&candidates);

        // A lane is forced if the other lane of its pair is refuted.
        let mut forced = Vec::new();
        for empty in (0..2 * candidates.len()).step_by(2) {
            match [empty, empty + 1].map(|lane| self.slack(lane) < 0) {
                [true, true] => return Outcome::Refuted,
                [false, true] => forced.push(empty),
                // With symmetries, this holds only up to symmetry, and so cannot be joined with another.
                [true, false] if !is_symmetric => forced.push(empty + 1),
                _ => {}
            }
        }
        let enter = |lane: usize, node: &mut Node| {
            for probe in probes.iter().filter(|probe| probe.lane == lane) {
                node.fixings[self.residual.slots[probe.column] as usize] =
                    if probe.is_occupied { Fixing::Occupied } else { Fixing::Empty };
            }
        };
        if let Some(&tightest) = forced.iter().min_by_key(|&&lane| self.slack(lane)) {
            forced.iter().for_each(|&lane| enter(lane, node));
            if !is_symmetric {
                self.adopt(tightest, true, node);
            }
            return Outcome::Tightened;
        }
        node.depth += 1;
        let mut other = node.clone();
        for (lane, child) in [(2 * best, &mut other), (2 * best + 1, node)] {
            enter(lane, child);
            self.adopt(lane, !is_symmetric, child);
        }
        Outcome::Branched(other)
    }

    /// The changes in a column's value if it is made empty, and occupied.
    fn changes(&self, column: usize) -> [f32; 2] {
        let value = f32::from(self.residual.values[column]) / f32::from(FULL);
        [value, 1.0 - value]
    }

    /// The columns to try, at most one of each orbit.
    fn candidates(&self, program: &Program, node: &Node) -> Vec<usize> {
        let is_least = |slot: Slot| {
            node.symmetries
                .iter()
                .all(|&symmetry| program.symmetries[symmetry as usize][slot as usize] >= slot)
        };
        let promise = |(column, &slot): (usize, &Slot)| {
            let (rises, changes) = (self.rises[slot as usize], self.changes(column));
            let [fall, growth] = [0, 1].map(|way| rises[way] * changes[way] + 2.0 * LEAST_RISE);
            let degree = self.residual.degrees[column] as f32;
            is_least(slot).then(|| (fall * growth * degree * degree.sqrt(), column))
        };
        let mut ranked: Vec<(f32, usize)> =
            self.residual.slots.iter().enumerate().filter_map(promise).collect();
        if ranked.len() > LANES / 2 {
            ranked.select_nth_unstable_by(LANES / 2, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        }
        ranked.iter().take(LANES / 2).map(|&(_, column)| column).collect()
    }

    /// Each candidate has an even lane, in which it and its images are empty, and the next, in which it is occupied.
    fn probes(&self, program: &Program, node: &Node, candidates: &[usize]) -> Vec<Probe> {
        let mut probes = Vec::with_capacity(LANES);
        for (index, &column) in candidates.iter().enumerate() {
            let slot = self.residual.slots[column] as usize;
            let images = node.symmetries.iter().map(|&symmetry| program.symmetries[symmetry as usize][slot]);
            let mut orbit: Vec<usize> =
                images.map(|image| self.residual.columns[image as usize].into()).chain([column]).collect();
            orbit.sort_unstable();
            orbit.dedup();
            probes.extend(orbit.into_iter().map(|column| Probe {
                lane: 2 * index,
                column,
                is_occupied: false,
            }));
            probes.push(Probe { lane: 2 * index + 1, column, is_occupied: true });
        }
        probes
    }

    /// Updates the pseudo-costs, and returns the index of the candidate whose two rises have the greatest product.
    fn learn(&mut self, candidates: &[usize]) -> usize {
        let bounds = &self.lanes.bounds[..2 * candidates.len()];
        let (lowest, mut best) = (bounds.iter().copied().min().unwrap_or(0), (0.0, 0));
        for (index, &column) in candidates.iter().enumerate() {
            let rises =
                [0, 1].map(|way| (bounds[2 * index + way] - lowest) as f32 / PIECE as f32 + LEAST_RISE);
            let changes = self.changes(column);
            for (way, mean) in self.rises[self.residual.slots[column] as usize].iter_mut().enumerate() {
                *mean += LEARNING_RATE * (rises[way] / changes[way].max(LEAST_CHANGE) - *mean);
            }
            if rises[0] * rises[1] > best.0 {
                best = (rises[0] * rises[1], index);
            }
        }
        best.1
    }

    /// Takes the values and prices of a lane whose fixings the node has. With `fixes`, each free slot whose reduced cost
    /// exceeds the lane's slack is fixed too, which may break a symmetry.
    fn adopt(&self, lane: usize, fixes: bool, node: &mut Node) {
        let slack = self.slack(lane);
        for (column, &slot) in self.residual.slots.iter().enumerate() {
            let (reduced, fixing) = (self.lanes.reduced_cost(column, lane), &mut node.fixings[slot as usize]);
            node.values[slot as usize] = self.lanes.value(column, lane);
            if fixes && *fixing == Fixing::Free && i64::from(reduced.abs()) > slack {
                *fixing = if reduced > 0 { Fixing::Empty } else { Fixing::Occupied };
            }
        }
        for (index, (row, _)) in self.residual.rows().enumerate() {
            node.prices[row.index] = self.lanes.price(index, lane);
        }
    }
}

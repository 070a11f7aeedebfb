//! Good weights for the covers: a near-optimal dual of the covering linear program, by subgradient
//! steps from the parent's weights. Floats only guide. The weights are rounded to whole numbers, and
//! the bound that uses them is exact whatever they are.

use super::branch::{Node, for_common};
use super::tables::Tables;
use crate::model::Slot;

/// The steps at a node with no weights to start from, and at any other.
const ROUNDS: [usize; 2] = [300, 20];
const UNIT: f32 = 4096.0;

#[derive(Default)]
pub(super) struct Relaxation {
    open: Vec<usize>,
    /// Each free slot with its pieces, and the end of its open covers in `reached`.
    slots: Vec<(Slot, f32, usize)>,
    reached: Vec<u16>,
    trial: Vec<f32>,
    slope: Vec<f32>,
    heading: Vec<f32>,
    gains: Vec<u64>,
}

impl Relaxation {
    /// Of a free slot, under the last weights.
    #[inline(always)]
    pub fn gain(&self, slot: usize) -> u64 {
        self.gains[slot]
    }

    /// Looks for weights that `room` pieces cannot reach, and returns their sum.
    #[inline(always)]
    pub fn weigh(&mut self, tables: &Tables, node: &mut Node, room: f32, steps: &mut usize) -> u64 {
        self.open.clear();
        self.slots.clear();
        self.reached.clear();
        for_common(&node.open.0, &node.open.0, |cover| self.open.push(cover));
        for_common(&node.free.0, &node.free.0, |slot| {
            for_common(tables.reach.row(slot), &node.open.0, |cover| self.reached.push(cover as u16));
            self.slots.push((slot as Slot, tables.model.weights[slot].size.into(), self.reached.len()));
        });
        let rounds = ROUNDS[usize::from(!node.weights.is_empty())];
        node.weights.resize(tables.covers, self.slots.len() as f32 / self.reached.len().max(1) as f32);
        self.trial.clone_from(&node.weights);
        self.slope.resize(tables.covers, 0.0);
        self.heading.clear();
        self.heading.resize(tables.covers, 0.0);
        let (mut best, mut stride) = (f32::MIN, 1.0);
        for _ in 0..rounds {
            *steps += self.reached.len() + 3 * self.open.len() + 4 * self.slots.len();
            let bound = self.lagrangian();
            if bound > best {
                best = bound;
                node.weights.clone_from(&self.trial);
            } else {
                stride *= 1.0 - 3.0 / rounds as f32;
            }
            if best > room + 0.01 {
                break;
            }
            let mut length = 1e-6;
            for &cover in &self.open {
                let heading = self.slope[cover] + 0.7 * self.heading[cover];
                self.heading[cover] = if self.trial[cover] <= 0.0 { heading.max(0.0) } else { heading };
                length += self.heading[cover] * self.heading[cover];
            }
            let step = stride * (room + 0.3 - bound) / length;
            self.open.iter().for_each(|&cover| {
                self.trial[cover] = (self.trial[cover] + step * self.heading[cover]).clamp(0.0, 48.0)
            });
        }

        let weight = |cover: usize| (node.weights[cover] * UNIT) as u64;
        self.gains.resize(tables.model.len(), 0);
        let mut start = 0;
        for &(slot, _, end) in &self.slots {
            self.gains[slot as usize] =
                self.reached[start..end].iter().map(|&cover| weight(cover.into())).sum();
            start = end;
        }
        self.open.iter().map(|&cover| weight(cover)).sum()
    }

    /// The bound on the pieces that `trial` gives. Leaves its subgradient in `slope`.
    #[inline(always)]
    fn lagrangian(&mut self) -> f32 {
        let (mut bound, mut start) = (0.0, 0);
        for &cover in &self.open {
            bound += self.trial[cover];
            self.slope[cover] = 1.0;
        }
        for &(_, pieces, end) in &self.slots {
            let covers = &self.reached[start..end];
            let excess = covers.iter().map(|&cover| self.trial[usize::from(cover)]).sum::<f32>() - pieces;
            if excess > 0.0 {
                bound -= excess;
                covers.iter().for_each(|&cover| self.slope[usize::from(cover)] -= 1.0);
            }
            start = end;
        }
        bound
    }
}

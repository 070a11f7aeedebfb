//! Lagrangian relaxation of set cover, by subgradient optimisation (Fisher, "The Lagrangian relaxation method
//! for solving integer programming problems", 1981).
//!
//! The multipliers are a weight for each open cover, and approach an optimal dual of the covering linear
//! program. A node starts from its parent's weights, and takes Polyak steps along a subgradient that is
//! deflected by the previous direction. A round costs one pass over the pairs of a free slot and an open
//! cover that it reaches.
//!
//! Floats only guide the choice of weights. The weights are then rounded to whole numbers, and the bound in
//! `gains` is valid whatever they are.

use super::bits::{for_common, for_members};
use super::node::Node;
use super::tables::Tables;
use crate::model::Slot;

// These are rough hand-set values. They affect how much is pruned, and never an answer.

/// The rounds at a node that inherits no weights.
const COLD_ROUNDS: usize = 300;
/// The rounds at a node that starts from its parent's weights.
const WARM_ROUNDS: usize = 20;
/// A round that does not improve the bound shortens later steps by this number over the number of rounds.
const STEP_DECAY: f32 = 3.0;
/// The share of the previous direction that is added to the subgradient.
const MOMENTUM: f32 = 0.7;
/// Each step aims at a bound that is so far above the number of pieces left.
const TARGET_MARGIN: f32 = 0.3;
/// The rounds stop once the bound is so far above the number of pieces left, which should survive rounding.
const PRUNING_MARGIN: f32 = 0.01;
/// Keeps a step finite when the direction is zero.
const LEAST_NORM_SQUARED: f32 = 1e-6;
/// Keeps the weights, and so the sums of the rounded weights, bounded.
const MOST_WEIGHT: f32 = 48.0;
/// Weights are multiplied by this before they are rounded down.
const WEIGHT_SCALE: f32 = 4096.0;

/// Scratch space, which one thread reuses at every node.
#[derive(Default)]
pub(super) struct Relaxation {
    open: Vec<usize>,
    /// Each free slot, with its number of pieces and the end of its open covers in `reached`.
    slots: Vec<(Slot, f32, usize)>,
    reached: Vec<u16>,
    /// The weights of the current round. The best weights so far are kept in the node.
    trial: Vec<f32>,
    subgradient: Vec<f32>,
    direction: Vec<f32>,
    gains: Vec<u64>,
}

impl Relaxation {
    /// The gain of a free slot under the rounded weights of the last [`Self::solve`].
    #[inline]
    pub fn gain(&self, slot: usize) -> u64 {
        self.gains[slot]
    }

    /// Looks for weights whose sum `room` pieces cannot reach, and returns the sum of the rounded weights.
    pub fn solve(&mut self, tables: &Tables, node: &mut Node, room: f32, steps: &mut u64) -> u64 {
        self.open.clear();
        self.slots.clear();
        self.reached.clear();
        for_members(&node.open.0, |cover| self.open.push(cover));
        for_members(&node.free.0, |slot| {
            for_common(tables.reach.row(slot), &node.open.0, |cover| self.reached.push(cover as u16));
            self.slots.push((slot as Slot, tables.model.weights[slot].size.into(), self.reached.len()));
        });
        let rounds = if node.weights.is_empty() { COLD_ROUNDS } else { WARM_ROUNDS };
        node.weights.resize(tables.covers, self.slots.len() as f32 / self.reached.len().max(1) as f32);
        self.trial.clone_from(&node.weights);
        self.subgradient.resize(tables.covers, 0.0);
        self.direction.clear();
        self.direction.resize(tables.covers, 0.0);
        let (mut best, mut step_scale) = (f32::MIN, 1.0);
        for _ in 0..rounds {
            *steps += (self.reached.len() + 3 * self.open.len() + 4 * self.slots.len()) as u64;
            let bound = self.lagrangian();
            if bound > best {
                best = bound;
                node.weights.clone_from(&self.trial);
            } else {
                step_scale *= 1.0 - STEP_DECAY / rounds as f32;
            }
            if best > room + PRUNING_MARGIN {
                break;
            }
            let mut norm_squared = LEAST_NORM_SQUARED;
            for &cover in &self.open {
                let direction = self.subgradient[cover] + MOMENTUM * self.direction[cover];
                self.direction[cover] = if self.trial[cover] <= 0.0 { direction.max(0.0) } else { direction };
                norm_squared += self.direction[cover] * self.direction[cover];
            }
            let step = step_scale * (room + TARGET_MARGIN - bound) / norm_squared;
            self.open.iter().for_each(|&cover| {
                self.trial[cover] = (self.trial[cover] + step * self.direction[cover]).clamp(0.0, MOST_WEIGHT)
            });
        }

        let weight = |cover: usize| (node.weights[cover] * WEIGHT_SCALE) as u64;
        self.gains.resize(tables.model.len(), 0);
        let mut start = 0;
        for &(slot, _, end) in &self.slots {
            self.gains[slot as usize] =
                self.reached[start..end].iter().map(|&cover| weight(cover.into())).sum();
            start = end;
        }
        self.open.iter().map(|&cover| weight(cover)).sum()
    }

    /// The lower bound on the number of pieces that the `trial` weights give. Also sets the `subgradient`
    /// there.
    #[inline]
    fn lagrangian(&mut self) -> f32 {
        let (mut bound, mut start) = (0.0, 0);
        for &cover in &self.open {
            bound += self.trial[cover];
            self.subgradient[cover] = 1.0;
        }
        for &(_, pieces, end) in &self.slots {
            let covers = &self.reached[start..end];
            let excess = covers.iter().map(|&cover| self.trial[usize::from(cover)]).sum::<f32>() - pieces;
            if excess > 0.0 {
                bound -= excess;
                covers.iter().for_each(|&cover| self.subgradient[usize::from(cover)] -= 1.0);
            }
            start = end;
        }
        bound
    }
}

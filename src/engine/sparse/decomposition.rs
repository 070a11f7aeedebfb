//! A lower bound on the cost of a program, by Lagrangian decomposition into strips.
//!
//! The cost of each slot is split into *shares*, one for each strip that has the slot. A solution is a path in every
//! strip, so it costs at least the sum of the strips' cheapest paths. That holds for any shares, and from any nodes on.
//!
//! Good shares make the strips agree. Give each path the weight exp(-cost / temperature). One slot at a time, the shares
//! are changed so that every strip gives the slot the same odds of being occupied, and the temperature falls in
//! stages. Floats only guide this. The shares are then rounded to whole numbers that add up to the cost exactly.

use super::program::Program;
use super::strip::{DEAD, LIVE, Strip};
use crate::error::Result;
use crate::model::Slot;
use crate::run::Budget;

/// The cost of one piece as a whole number.
pub(super) const UNIT: i32 = 1 << 10;
/// The cost of a node from which no path goes on. With the limits on slots, strips and shares, any path costs less than
/// half of this either way.
pub(super) const NO_PATH: i32 = 1 << 29;

// These are hand-set on grids, triangles and kings. They never affect an answer.

/// The temperature of each stage, in pieces. Below these the weights would underflow.
const TEMPERATURES: [f64; 4] = [0.08, 0.052, 0.034, 0.022];
/// The passes of a stage. They go forward and back in turn, and the first only renews the weights.
const PASSES: usize = 7;
/// The part of a share's last change that is added to its next.
const MOMENTUM: f64 = 0.45;
/// No share is further from zero than this, in pieces.
const MOST_SHARE: f64 = 4.0;
/// The odds that a strip gives a slot are taken to lie within this factor of even.
const MOST_ODDS: f64 = 1e30;

pub(super) struct Decomposition {
    /// The order of the slots, which the layers of each strip follow.
    pub order: Vec<Slot>,
    pub strips: Vec<Strip>,
    /// For each slot, the strips that have it, each with the layer that decides it.
    pub places: Vec<Vec<(usize, usize)>>,
    /// For each strip and layer, its share of the slot's cost.
    pub shares: Vec<Vec<i32>>,
    /// For each strip, layer and node, the cost of the cheapest path from there to the end.
    pub rest: Vec<Vec<Vec<i32>>>,
}

/// Scales the weights of a layer so that they add up to 1.
fn normalise(weights: &mut [f64]) {
    weights[DEAD as usize] = 0.0;
    let mut sums = [f64::MIN_POSITIVE; 4];
    weights.chunks(4).for_each(|four| sums.iter_mut().zip(four).for_each(|(sum, weight)| *sum += weight));
    let scale = sums.iter().sum::<f64>().recip();
    weights.iter_mut().for_each(|weight| *weight *= scale);
}

/// The weights of the paths in one strip. The layers that a pass has reached have those of the paths from where it
/// began, and the other layers those of the paths to where it will end.
struct Paths<'a> {
    strip: &'a Strip,
    weights: Vec<Vec<f64>>,
    shares: Vec<f64>,
    /// The last change of each share.
    changes: Vec<f64>,
}

impl Paths<'_> {
    /// The logarithm of the odds that the slot of a layer is occupied, but for its own share.
    fn log_odds(&self, layer: usize) -> f64 {
        let (after, mut sums) = (&self.weights[layer + 1], [f64::MIN_POSITIVE; 2]);
        for (arcs, weight) in self.strip.arcs[layer].iter().zip(&self.weights[layer]) {
            sums = [0, 1].map(|choice| sums[choice] + weight * after[arcs[choice] as usize]);
        }
        (sums[1] / sums[0]).clamp(MOST_ODDS.recip(), MOST_ODDS).ln()
    }

    fn step(&mut self, layer: usize, is_forward: bool, temperature: f64) {
        let factor = (-self.shares[layer] / temperature).exp();
        let [before, after] = &mut self.weights[layer..layer + 2] else { unreachable!("two layers") };
        let arcs = self.strip.arcs[layer].iter().map(|arcs| arcs.map(|node| node as usize));
        if is_forward {
            after.fill(0.0);
            for ([empty, occupied], weight) in arcs.zip(before) {
                after[empty] += *weight;
                after[occupied] += *weight * factor;
            }
            normalise(after);
        } else {
            for ([empty, occupied], weight) in arcs.zip(&mut *before) {
                *weight = after[empty] + factor * after[occupied];
            }
            normalise(before);
        }
    }
}

impl Decomposition {
    pub fn new(program: &Program, strips: Vec<Strip>, order: &[Slot], budget: &Budget) -> Result<Self> {
        let mut places = vec![Vec::new(); program.slots];
        for (index, strip) in strips.iter().enumerate() {
            (0..).zip(&strip.slots).for_each(|(layer, &slot)| places[slot as usize].push((index, layer)));
        }
        let tuned = tuned_shares(&strips, &places, order, program.cost.into(), budget)?;
        let whole = |share: &f64| (share.clamp(-MOST_SHARE, MOST_SHARE) * f64::from(UNIT)).round() as i32;
        let mut shares: Vec<Vec<i32>> = tuned.iter().map(|own| own.iter().map(whole).collect()).collect();
        for places in &places {
            let sum: i32 = places.iter().map(|&(strip, layer)| shares[strip][layer]).sum();
            if let Some(&(strip, layer)) = places.first() {
                shares[strip][layer] += program.cost * UNIT - sum;
            }
        }
        let rest = strips.iter().zip(&shares).map(|(strip, shares)| cheapest_paths(strip, shares)).collect();
        Ok(Self { order: order.to_vec(), strips, places, shares, rest })
    }

    /// No solution costs less. A slot in no strip is occupied if that is cheaper.
    pub fn bound(&self, program: &Program) -> i64 {
        let loose = self.places.iter().filter(|places| places.is_empty()).count() as i64;
        let paths: i64 = self.rest.iter().map(|rest| i64::from(rest[0][LIVE as usize])).sum();
        paths + loose * i64::from(program.cost.min(0) * UNIT)
    }
}

fn tuned_shares(
    strips: &[Strip],
    places: &[Vec<(usize, usize)>],
    order: &[Slot],
    cost: f64,
    budget: &Budget,
) -> Result<Vec<Vec<f64>>> {
    let equal = |slot: &Slot| cost / places[*slot as usize].len() as f64;
    let mut paths: Vec<Paths> = strips
        .iter()
        .map(|strip| Paths {
            strip,
            weights: strip.table(1.0),
            shares: strip.slots.iter().map(equal).collect(),
            changes: vec![0.0; strip.slots.len()],
        })
        .collect();
    let mut even = Vec::new();
    for pass in 0..TEMPERATURES.len() * PASSES {
        let (temperature, is_forward) = (TEMPERATURES[pass / PASSES], pass % 2 == 1);
        for own in &mut paths {
            own.weights[if is_forward { 0 } else { own.shares.len() }] = vec![0.0, 1.0];
        }
        for turn in 0..order.len() {
            budget.check()?;
            let places = &places[order[if is_forward { turn } else { order.len() - 1 - turn }] as usize];
            if places.len() > 1 && pass % PASSES > 0 {
                // With these shares, each strip would give even odds.
                even.clear();
                even.extend(places.iter().map(|&(strip, layer)| temperature * paths[strip].log_odds(layer)));
                let surplus = (even.iter().sum::<f64>() - cost) / places.len() as f64;
                let momentum = if pass % PASSES > 1 { MOMENTUM } else { 0.0 };
                for (&(strip, layer), even) in places.iter().zip(&even) {
                    let Paths { shares, changes, .. } = &mut paths[strip];
                    changes[layer] = even - surplus - shares[layer] + momentum * changes[layer];
                    shares[layer] = (shares[layer] + changes[layer]).clamp(-MOST_SHARE, MOST_SHARE);
                }
            }
            places.iter().for_each(|&(strip, layer)| paths[strip].step(layer, is_forward, temperature));
        }
    }
    Ok(paths.into_iter().map(|paths| paths.shares).collect())
}

fn cheapest_paths(strip: &Strip, shares: &[i32]) -> Vec<Vec<i32>> {
    let mut rest = strip.table(NO_PATH);
    rest[shares.len()][LIVE as usize] = 0;
    for (layer, &share) in shares.iter().enumerate().rev() {
        let [before, after] = &mut rest[layer..layer + 2] else { unreachable!("two layers") };
        for (cheapest, arcs) in before.iter_mut().zip(&strip.arcs[layer]) {
            let [empty, occupied] = arcs.map(|node| after[node as usize]);
            *cheapest = if occupied == NO_PATH { empty } else { empty.min(occupied + share) };
        }
    }
    rest
}

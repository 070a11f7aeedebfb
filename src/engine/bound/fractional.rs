//! Decides whether k riders fit at peace, by branch and bound on the fractional packing of their lines.
//!
//! Give each line a price. A placement pays for each line at most once, so its number of pieces is at most the sum of
//! the prices, plus what each slot's lines fall short of costing 1. Subgradient steps lower that bound towards the
//! optimum of the linear program (Held, Wolfe and Crowder, "Validation of subgradient optimization", 1974). A slot
//! that costs more than the bound can spare is dropped, and the cheapest slot of a dear line is tried first.
//!
//! Floats only guide the prices. These are rounded to whole numbers before anything is pruned.

use rand::{Rng, SeedableRng};

use crate::algebra::Random;
use crate::engine::{Found, Survey};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::Budget;

// These are hand-set on queens on half boards and triangles, and on nightriders. They never affect an answer.

/// The search recurses once for each piece, and a round passes over all the slots.
const MOST_PIECES: u32 = 300;
const MOST_SLOTS: usize = 20_000;
/// The rounds of subgradient steps at the root, and at any other node.
const COLD_ROUNDS: usize = 3000;
const WARM_ROUNDS: usize = 20;
/// A round that does not improve the bound shortens later steps by this number over the number of rounds.
const STEP_DECAY: f32 = 3.0;
/// The share of the previous direction that is added to the subgradient.
const MOMENTUM: f32 = 0.7;
/// Each step aims so far below the number of pieces, and the rounds stop once the bound is the second number below.
const TARGET_MARGIN: f32 = 0.1;
const PRUNING_MARGIN: f32 = 0.002;
/// The search is given up if the root's bound exceeds the number of pieces by this much, or if it is not at least the
/// second number below the bound of a partition into cliques.
const WIDEST_GAP: f32 = 3.0;
const LEAST_GAIN: f32 = 0.05;
/// The nodes of the first attempt. Each restart has one part in so many more.
const FIRST_NODES: usize = 300;
const GROWTH_DIVISOR: usize = 5;
/// Random noise of up to these shares varies the choice of a line and of its slot.
const LINE_NOISE: f32 = 0.1;
const SLOT_NOISE: f32 = 0.02;
/// The price 1 as a whole number.
const UNIT: i64 = 1 << 20;

pub(crate) struct FractionalSearch {
    /// The lines of each slot.
    lines: Vec<Vec<u32>>,
    pieces: u32,
    root_prices: Vec<f32>,
    nodes_allowed: usize,
    nodes: usize,
    steps: u64,
    random: Random,
}

impl FractionalSearch {
    /// Returns `None` unless the model asks for an exact number of one kind with only lines as conflicts, and the
    /// prices promise to prune.
    pub fn new(model: &Model) -> Option<Self> {
        let [kind] = model.kinds()[..] else { return None };
        let (tally, is_plain) = (model.tallies[kind], model.slots().all(|slot| model.power(slot) == 1));
        let others_are_met =
            (0..).zip(&model.tallies).all(|(other, tally)| other == kind || tally.degrees.least == 0);
        let suits = (model.has_only_conflicts() && model.pairs.is_empty() && is_plain && others_are_met)
            && model.lines.iter().all(|line| line.bystanders.is_empty())
            && (tally.degrees.span() == 1 && tally.degrees.least <= MOST_PIECES && model.len() <= MOST_SLOTS);
        suits.then_some(())?;
        // A slot on no line gets one to itself.
        let (mut lines, mut number) = (vec![Vec::new(); model.len()], model.lines.len() as u32);
        for (index, line) in (0..).zip(&model.lines) {
            line.riders.iter().for_each(|&slot| lines[slot as usize].push(index));
        }
        for own in lines.iter_mut().filter(|own| own.is_empty()) {
            own.push(number);
            number += 1;
        }
        let families = lines.iter().map(Vec::len).max()?;
        let (mut prices, pieces) = (vec![1.0 / families as f32; number as usize], tally.degrees.least);
        let mut search = Self {
            lines,
            pieces,
            root_prices: Vec::new(),
            nodes_allowed: FIRST_NODES,
            nodes: 0,
            steps: 0,
            random: Random::seed_from_u64(0),
        };
        let bound = search.improve(&Vec::from_iter(model.slots()), &mut prices, pieces, COLD_ROUNDS);
        let by_cliques = Survey::of(model).clique_partitions[0].1[0].capacity as f32;
        let promises = bound < pieces as f32 + WIDEST_GAP && bound < by_cliques - LEAST_GAIN;
        promises.then_some(Self { root_prices: prices, ..search })
    }

    /// The approximate steps of [`Self::new`].
    pub fn setup_steps(model: &Model) -> u64 {
        COLD_ROUNDS as u64 * model.constraint_size() as u64
    }

    /// Restarts until it has taken so many steps in all. An attempt that ends within its nodes has seen everything.
    pub fn run(&mut self, steps: u64, budget: &Budget) -> Result<Found> {
        while self.steps < steps {
            let (free, prices) = ((0..self.lines.len() as Slot).collect(), self.root_prices.clone());
            self.nodes = 0;
            match self.branch(free, prices, self.pieces, budget)? {
                Found::Undecided => self.nodes_allowed += self.nodes_allowed / GROWTH_DIVISOR,
                decided => return Ok(decided),
            }
        }
        Ok(Found::Undecided)
    }

    /// The lines that have a free slot.
    fn live_lines(&self, free: &[Slot], number: usize) -> Vec<usize> {
        let mut is_live = vec![false; number];
        free.iter()
            .flat_map(|&slot| &self.lines[slot as usize])
            .for_each(|&line| is_live[line as usize] = true);
        (0..number).filter(|&line| is_live[line]).collect()
    }

    /// Leaves the best prices that it finds, and returns their bound.
    fn improve(&mut self, free: &[Slot], prices: &mut [f32], pieces: u32, rounds: usize) -> f32 {
        let (live, mut trial, goal) = (self.live_lines(free, prices.len()), prices.to_vec(), pieces as f32);
        let (mut subgradient, mut direction) = (vec![0.0; prices.len()], vec![0.0f32; prices.len()]);
        let (mut best, mut scale) = (f32::MAX, 1.0);
        for _ in 0..rounds {
            let mut bound = 0.0;
            for &line in &live {
                (bound, subgradient[line]) = (bound + trial[line], 1.0);
            }
            for lines in free.iter().map(|&slot| &self.lines[slot as usize]) {
                let shortfall = lines.iter().fold(1.0, |left, &line| left - trial[line as usize]);
                if shortfall > 0.0 {
                    bound += shortfall;
                    lines.iter().for_each(|&line| subgradient[line as usize] -= 1.0);
                }
                self.steps += lines.len() as u64;
            }
            self.steps += (3 * live.len()) as u64;
            if bound < best {
                best = bound;
                prices.copy_from_slice(&trial);
            } else {
                scale *= 1.0 - STEP_DECAY / rounds as f32;
            }
            if best < goal - PRUNING_MARGIN {
                break;
            }
            let mut norm_squared = f32::EPSILON;
            for &line in &live {
                let deflected = subgradient[line] + MOMENTUM * direction[line];
                direction[line] = if trial[line] <= 0.0 { deflected.min(0.0) } else { deflected };
                norm_squared += direction[line] * direction[line];
            }
            let step = scale * (bound - goal + TARGET_MARGIN) / norm_squared;
            live.iter()
                .for_each(|&line| trial[line] = (trial[line] - step * direction[line]).clamp(0.0, 1.0));
        }
        best
    }

    /// Tries one slot, and then goes on without it.
    fn branch(
        &mut self,
        mut free: Vec<Slot>,
        mut prices: Vec<f32>,
        pieces: u32,
        budget: &Budget,
    ) -> Result<Found> {
        if pieces == 0 {
            return Ok(Found::Placement(Vec::new()));
        }
        while self.nodes < self.nodes_allowed {
            self.nodes += 1;
            budget.check()?;
            self.improve(&free, &mut prices, pieces, WARM_ROUNDS);
            let whole: Vec<i64> = prices.iter().map(|price| (price * UNIT as f32) as i64).collect();
            let lines = |slot: Slot| self.lines[slot as usize].iter().map(|&line| line as usize);
            let excess = |slot: Slot| lines(slot).map(|line| whole[line]).sum::<i64>() - UNIT;
            let bound = self.live_lines(&free, prices.len()).into_iter().map(|line| whole[line]).sum::<i64>()
                + free.iter().map(|&slot| (-excess(slot)).max(0)).sum::<i64>();
            let spare = bound - UNIT * i64::from(pieces);
            free.retain(|&slot| spare >= 0 && excess(slot) <= spare);
            let mut choices = vec![0u32; prices.len()];
            free.iter().flat_map(|&slot| lines(slot)).for_each(|line| choices[line] += 1);
            let mut least = |scores: &mut dyn Iterator<Item = (usize, f32, f32)>| {
                let noisy =
                    scores.map(|(item, score, noise)| (item, score + noise * self.random.random::<f32>()));
                noisy.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(item, _)| item)
            };
            // A line that is too dear to stay empty has one choice less.
            let of_line = |line: usize| {
                let score = (choices[line] + u32::from(whole[line] <= spare)) as f32
                    / (prices[line] + PRUNING_MARGIN);
                (line, score, LINE_NOISE * score)
            };
            let Some(line) = least(&mut (0..prices.len()).filter(|&line| choices[line] > 0).map(of_line))
            else {
                return Ok(Found::Nothing);
            };
            let on_line = free.iter().filter(|&&slot| lines(slot).any(|own| own == line));
            let chosen = least(
                &mut on_line.map(|&slot| (slot as usize, excess(slot) as f32 / UNIT as f32, SLOT_NOISE)),
            );
            let chosen = chosen.expect("the line has a free slot") as Slot;
            lines(chosen).for_each(|line| choices[line] = 0);
            let left =
                free.iter().copied().filter(|&slot| lines(slot).all(|line| choices[line] > 0)).collect();
            match self.branch(left, prices.clone(), pieces - 1, budget)? {
                Found::Nothing => free.retain(|&slot| slot != chosen),
                Found::Placement(slots) => return Ok(Found::Placement([slots, vec![chosen]].concat())),
                Found::Undecided => break,
            }
        }
        Ok(Found::Undecided)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::reference;
    use crate::model::{Conflicts, Counted, compile};
    use crate::problem::{Orthodox, Quota, random};

    proptest! {
        #![proptest_config(random::config(100))]

        #[test]
        fn the_most_riders_fit_and_one_more_does_not(
            mut problem in random::problem(5, 1, prop_oneof![3 => random::orthodox(&[Orthodox::Queen]), 1 => random::piece()]),
        ) {
            (problem.army[0].quota, problem.given) = (Quota::ANY, Vec::new());
            prop_assume!(!problem.army[0].reach.rides.is_empty());
            let budget = &Budget::default();
            let most = reference::polynomial(&problem, budget).unwrap().terms().last().unwrap().0[0];
            for pieces in [most, most + 1] {
                problem.army[0].quota = Quota::exactly(pieces.into());
                let model = compile(&problem, Counted::EveryKind, budget).unwrap().model;
                match FractionalSearch::new(&model).map(|mut search| search.run(u64::MAX, budget).unwrap()) {
                    Some(Found::Placement(slots)) => {
                        let conflicts = Conflicts::of(&model);
                        prop_assert_eq!((pieces, slots.len()), (most, most as usize));
                        prop_assert!((0..slots.len()).all(|i| (0..i).all(|j| !conflicts.conflict(slots[i], slots[j]))));
                    }
                    Some(found) => prop_assert!(found == Found::Nothing && pieces > most),
                    None => {}
                }
            }
        }
    }
}

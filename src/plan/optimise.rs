//! Anytime optimisation, which closes the gap between an incumbent and a bound from both sides.
//!
//! The *incumbent* is the best placement found so far, and local search improves it. The *bound* is the best
//! target value that has not been refuted, and exact methods tighten it by refuting one target after another.
//! In scheduling this is called destructive improvement of a bound, and in MaxSAT a linear UNSAT-SAT search.
//! The two sides take turns, in rounds whose length grows geometrically, until they meet. A run that is stopped
//! early still has a placement and a proved bound. On a narrow board, one pass of the frontier engine ends the
//! search.

use num_bigint::BigUint;

use super::feasibility::Portfolio;
use super::frontier_pass::{Attempt, FrontierPass};
use super::line_cover::LineCoverBound;
use super::targets::{Objective, TargetValues};
use crate::algebra::Degrees;
use crate::engine::{Engine, Found, LocalSearch, Outcome, best_assignment, most_by_matching};
use crate::error::{Error, Result};
use crate::model::{Model, Part, Slot};
use crate::problem::Extreme;
use crate::run::Budget;
use crate::run::checkpoint::{SavedBounds, Sort};

/// The limit on steps in the first round, which is under a millisecond. Hand-set.
const FIRST_ROUND_STEPS: usize = 400_000;

/// Each round has this many times the steps of the round before. Hand-set.
const ROUND_GROWTH: usize = 3;

/// Each target of a score lies this many times as far from the bound as the one before. Hand-set.
const STRIDE_GROWTH: usize = 4;

/// For each target, local search gets the round's steps divided by this. Hand-set.
const LOCAL_SEARCH_DIVISOR: usize = 12;

/// Local search also gets steps for this many passes over the model, so that even a short round gets past
/// the setup of a large model. Hand-set.
const LOCAL_SEARCH_PASSES: usize = 10;

/// Where no exact method takes the model, local search gives up after a round of this many steps. Hand-set,
/// so that it stops after some seconds.
const LAST_HEURISTIC_ROUND_STEPS: usize = 2usize.saturating_pow(35);

/// The fixed part of the cost of setting up one decision problem. A rough, hand-set value.
const SETUP_STEPS: usize = 2000;

/// Setting up a decision problem also builds bitsets, with bits for every pair of slots. It is taken to cost
/// one step for this many pairs. A rough, hand-set value.
const SLOT_PAIRS_PER_SETUP_STEP: usize = 16;

/// What is known of an optimum when the search ends.
pub(crate) struct Bounds {
    /// The incumbent: the value and the slots of the best placement found.
    pub best: Option<(u64, Vec<Slot>)>,
    /// No placement has a better value than this. It is `None` if there is proved to be no placement at all.
    pub bound: Option<u64>,
    /// What stopped the search, if the incumbent has not met the bound.
    pub stopped: Option<Error>,
    /// The number of optimal placements, if the search has come to know it.
    pub ways: Option<BigUint>,
}

/// How to search for an optimum.
#[derive(Clone, Copy, Default)]
pub(crate) struct Methods<'a> {
    pub line_cover: Option<&'a LineCoverBound>,
    /// The engine that must rule out the better values, if one is forced.
    pub engine: Option<Engine>,
    /// Whether a pass of the frontier engine should count the optima too. There must be no checkpoint.
    pub counts_ways: bool,
    /// The optimal value, if it is known already and only a placement is wanted.
    pub optimum: Option<u64>,
}

/// Finds the optimum among the placements that contain the `given` slots. Every kind must be counted.
pub(crate) fn optimise(
    model: &Model,
    given: &[Slot],
    objective: Objective,
    extreme: Extreme,
    methods: Methods,
    budget: &Budget,
) -> Bounds {
    let Some(rest) = model.placing(given) else {
        return Bounds { best: None, bound: None, stopped: None, ways: None };
    };
    // The objective on the remaining slots, and what the given pieces add to its value.
    let scored = |model: &Model| model.score.as_ref().map_or(0, |score| score.covers.len());
    let (objective, offset) = match objective {
        Objective::Pieces => (Objective::Pieces, given.len()),
        Objective::Score => (Objective::Score, scored(model) - scored(&rest.model)),
        Objective::Weight(weights) => {
            let of = |slots: &[Slot]| Vec::from_iter(slots.iter().map(|&slot| weights[slot as usize]));
            (Objective::Weight(of(&rest.origins)), of(given).iter().sum::<u32>() as usize)
        }
        Objective::Listed(values) => {
            let powers = model.powers(given);
            let lowered = |(value, window): (u64, Vec<Degrees>)| {
                let window = window.iter().zip(&powers).map(|(degrees, &power)| degrees.after(power));
                Some((value, window.collect::<Option<_>>()?))
            };
            (Objective::Listed(values.into_iter().filter_map(lowered).collect()), 0)
        }
    };
    let mut subproblems: Vec<Subproblem> = independent_parts(rest, &objective)
        .into_iter()
        .map(|part| Subproblem::new(part, objective.clone(), extreme, methods))
        .collect();
    let is_whole = subproblems.len() == 1;
    for subproblem in &mut subproblems {
        if let Some(line_cover) = methods.line_cover {
            let (fewest, targets) =
                (line_cover.fewest_pieces(&subproblem.origins) as u64, &subproblem.targets);
            subproblem.refuted = (0..targets.len).take_while(|&rank| targets.value(rank) < fewest).count();
        }
        if let Some(optimum) = methods.optimum.filter(|_| is_whole) {
            let targets = &subproblem.targets;
            subproblem.refuted =
                (0..targets.len).take_while(|&rank| targets.value(rank) + offset as u64 != optimum).count();
        }
        subproblem.restore(budget);
    }
    let total = |subproblems: &[Subproblem], value: fn(&Subproblem) -> Option<u64>| {
        subproblems.iter().map(value).sum::<Option<u64>>().map(|sum| sum + offset as u64)
    };
    let mut run_rounds = || {
        subproblems.iter_mut().try_for_each(|subproblem| subproblem.start(budget))?;
        let mut steps = FIRST_ROUND_STEPS;
        loop {
            let best = total(&subproblems, Subproblem::incumbent_value);
            let bound = methods.optimum.or(total(&subproblems, Subproblem::bound));
            let Some(bound) = bound.filter(|&bound| best != Some(bound)) else { return Ok(()) };
            if subproblems.iter().all(Subproblem::is_solved) {
                return Err(Error::Disagreement(format!(
                    "the search does not find the optimum {bound}, which a count gave"
                )));
            }
            // A subproblem without progress is not saved, so one known key is enough to show that the
            // checkpoint belongs to this problem.
            if let Some(checkpoint) = budget.checkpoint() {
                checkpoint.admit(Sort::Optimum, subproblems.iter().map(|subproblem| &subproblem.key))?;
            }
            let best = best.map_or("none yet".into(), |best| best.to_string());
            budget.announce(format!("best {best}, bound {bound}"));
            for subproblem in subproblems.iter_mut().filter(|subproblem| !subproblem.is_solved()) {
                subproblem.round(steps, budget)?;
            }
            steps = steps.saturating_mul(ROUND_GROWTH);
        }
    };
    let stopped = run_rounds().err();
    subproblems.iter().for_each(|subproblem| subproblem.save(budget));
    budget.announce(String::new());
    let slots = subproblems.iter().flat_map(Subproblem::incumbent_slots).chain(given.iter().copied());
    let best = total(&subproblems, Subproblem::incumbent_value).map(|value| (value, slots.collect()));
    let bound = methods.optimum.or(total(&subproblems, Subproblem::bound));
    let ways = subproblems.into_iter().map(|subproblem| subproblem.ways).product();
    Bounds { stopped: stopped.filter(|_| best.as_ref().map(|best| best.0) != bound), best, bound, ways }
}

/// Splits a model into parts whose optima add up. The connected components are such parts if the objective is
/// the number of pieces and no quota ties them together. Otherwise the model stays whole.
fn independent_parts(rest: Part, objective: &Objective) -> Vec<Part> {
    let model = &rest.model;
    let is_untied = model.tallies.iter().enumerate().all(|(kind, tally)| {
        tally.degrees.least == 0
            && (tally.degrees.most as usize >= model.len()
                || model.slots().all(|slot| model.kind(slot) != kind))
    });
    if !matches!(objective, Objective::Pieces) || !is_untied || model.is_infeasible() || model.len() == 0 {
        return vec![rest];
    }
    rest.split(model.components())
}

/// The search for the optimum of one independent part.
///
/// The targets with ranks in `refuted..incumbent_rank()` are still open. The part is solved when none is left.
struct Subproblem {
    targets: TargetValues,
    /// For each slot of the part, its number in the whole model.
    origins: Vec<Slot>,
    /// The engine that must do the refuting, if one is forced.
    engine: Option<Engine>,
    /// The number of targets, from rank 0 on, that are known to have no placement.
    refuted: usize,
    /// The rank and the slots of the best placement found.
    incumbent: Option<(usize, Vec<Slot>)>,
    local_search: Option<LocalSearch>,
    /// The frontier engine's pass, for as long as there may yet be one.
    pass: Option<FrontierPass>,
    /// Whether the objective suits a pass. The portfolio then has no use for the frontier engine.
    suits_pass: bool,
    /// The number of optimal placements, if the pass has counted them.
    ways: Option<BigUint>,
    /// The rank of the open target that the exact methods are deciding.
    target: usize,
    /// How far the next target may lie from the bound.
    stride: usize,
    /// The windows of that target that are not yet refuted.
    windows: Vec<Vec<Degrees>>,
    /// The exact methods at work on the last of those windows.
    portfolio: Option<Portfolio>,
    /// The key under which a checkpoint saves the incumbent and the bound.
    key: String,
}

impl Subproblem {
    fn new(
        Part { model, origins, .. }: Part,
        objective: Objective,
        extreme: Extreme,
        Methods { engine, counts_ways, .. }: Methods,
    ) -> Self {
        let targets = TargetValues::new(model, objective, extreme);
        let pass = FrontierPass::new(&targets, engine, counts_ways);
        Self {
            targets,
            suits_pass: pass.is_some(),
            pass,
            ways: None,
            origins,
            engine,
            refuted: 0,
            incumbent: None,
            local_search: None,
            target: 0,
            stride: 1,
            windows: Vec::new(),
            portfolio: None,
            key: String::new(),
        }
    }

    /// Takes the incumbent and the bound from the checkpoint, if there is one.
    fn restore(&mut self, budget: &Budget) {
        let Some(checkpoint) = budget.checkpoint() else { return };
        self.key = self.targets.key(checkpoint.shares_proofs());
        let SavedBounds { refuted, best } = checkpoint.saved_bounds(&self.key);
        best.into_iter().for_each(|(_, slots)| _ = self.update_incumbent(slots));
        self.refuted = self.refuted.max(refuted).min(self.incumbent_rank());
    }

    fn save(&self, budget: &Budget) {
        if let Some(checkpoint) = budget.checkpoint() {
            let bounds = SavedBounds { refuted: self.refuted, best: self.incumbent.clone() };
            checkpoint.save_bounds(&self.key, bounds);
        }
    }

    fn incumbent_value(&self) -> Option<u64> {
        self.incumbent.as_ref().map(|(rank, _)| self.targets.value(*rank))
    }

    /// The incumbent's slots, numbered as in the whole model.
    fn incumbent_slots(&self) -> impl Iterator<Item = Slot> {
        self.incumbent.iter().flat_map(|(_, slots)| slots).map(|&slot| self.origins[slot as usize])
    }

    /// The incumbent's rank. With no incumbent, this is one past the weakest target.
    fn incumbent_rank(&self) -> usize {
        self.incumbent.as_ref().map_or(self.targets.len, |(rank, _)| *rank)
    }

    /// The best value that is not refuted, or `None` if every value is.
    fn bound(&self) -> Option<u64> {
        (self.refuted < self.targets.len).then(|| self.targets.value(self.refuted))
    }

    fn is_solved(&self) -> bool {
        self.refuted >= self.incumbent_rank()
    }

    /// Makes these slots the incumbent if they are a better placement, and says whether they were.
    fn update_incumbent(&mut self, slots: Vec<Slot>) -> bool {
        let rank = self.targets.rank_of(&slots).filter(|&rank| rank < self.incumbent_rank());
        // A shard refutes a target only within its own units, so a placement may beat its bound.
        self.refuted = self.refuted.min(rank.unwrap_or(usize::MAX));
        rank.map(|rank| self.incumbent = Some((rank, slots))).is_some()
    }

    /// Starts from a greedy placement. Where the optimum follows from a bipartite matching or from an
    /// assignment, this solves the part outright.
    fn start(&mut self, budget: &Budget) -> Result<()> {
        if self.is_solved() {
            return Ok(());
        }
        let TargetValues { model, objective, extreme, .. } = &self.targets;
        let is_packing = matches!((objective, extreme), (Objective::Pieces, Extreme::Max));
        let mut local_search = LocalSearch::new(model.clone());
        let greedy = local_search.build(is_packing || matches!(objective, Objective::Score));
        self.update_incumbent(greedy);
        if is_packing
            && !self.is_solved()
            && self.engine.is_none_or(|engine| engine == Engine::Bound)
            && let Some(most) = most_by_matching(&self.targets.model, budget)?
            && let Some(rank) = self.targets.rank_of(&most)
        {
            (self.incumbent, self.refuted) = (Some((rank, most)), rank);
        }
        // Local search repairs conflicts and covers, and knows nothing of weights.
        if let TargetValues { model, objective: Objective::Weight(weights), extreme, .. } = &self.targets {
            if self.engine.is_none()
                && let Some(best) = best_assignment(model, weights, *extreme)
                && let Some(rank) = self.targets.rank_of(&best)
            {
                (self.incumbent, self.refuted) = (Some((rank, best)), rank);
            }
        } else if !self.is_solved() {
            self.local_search = Some(local_search);
        }
        Ok(())
    }

    /// Gives local search a turn, and then the exact methods. Those go on to the next window or target for as
    /// long as each is decided within `steps`, and the costs of setting them up stay within `steps` too.
    fn round(&mut self, steps: usize, budget: &Budget) -> Result<()> {
        let model = &self.targets.model;
        let setup_steps = SETUP_STEPS + model.len().saturating_pow(2) / SLOT_PAIRS_PER_SETUP_STEP;
        let local_steps = steps / LOCAL_SEARCH_DIVISOR + LOCAL_SEARCH_PASSES * model.constraint_size();
        self.improve_incumbent(local_steps, budget)?;
        self.try_pass(steps, budget)?;
        // Bisection of a weight makes few decisions in all, so their setup is not rationed.
        let is_bisected = matches!(self.targets.objective, Objective::Weight(_));
        for _ in 0..=if is_bisected { usize::MAX } else { steps / setup_steps } {
            self.save(budget);
            if self.is_solved() {
                break;
            }
            match self.tighten_bound(steps, budget) {
                Ok(Found::Placement(slots)) => {
                    assert!(self.update_incumbent(slots), "a placement of an open target beats the incumbent")
                }
                Ok(Found::Nothing) => {}
                Ok(Found::Undecided) => break,
                // No exact method takes the model, but local search may still improve the incumbent.
                Err(Error::Limit(_) | Error::OutOfMemory(_))
                    if self.engine.is_none() && steps < LAST_HEURISTIC_ROUND_STEPS =>
                {
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Solves the part by the frontier engine, if its turn has come.
    fn try_pass(&mut self, steps: usize, budget: &Budget) -> Result<()> {
        self.save(budget);
        let is_open = !self.is_solved();
        let Some(pass) = self.pass.as_mut().filter(|_| is_open) else { return Ok(()) };
        match pass.try_within(&self.targets, self.incumbent.as_ref().map(|(rank, _)| *rank), steps, budget)? {
            Attempt::Declined => self.pass = None,
            Attempt::NotYet => {}
            Attempt::Solved(Outcome { better, ways }) => {
                better.into_iter().for_each(|slots| _ = self.update_incumbent(slots));
                (self.refuted, self.ways) = (self.incumbent_rank(), ways);
            }
        }
        Ok(())
    }

    /// Runs the exact methods on one window of the best open target. The target is refuted once all of its
    /// windows are.
    fn tighten_bound(&mut self, steps: usize, budget: &Budget) -> Result<Found> {
        // Local search may have reached the target meanwhile.
        if self.windows.is_empty() || self.target >= self.incumbent_rank() {
            self.portfolio = None;
            self.target = self.targets.next(self.refuted..self.incumbent_rank(), self.stride);
            // Shards share a proof only if they all refute the same targets.
            if budget.checkpoint().is_none() {
                self.stride = self.stride.saturating_mul(STRIDE_GROWTH);
            }
            self.windows = self.targets.windows(self.target)?;
        }
        if self.portfolio.is_none() {
            let window = self.windows.last();
            let part =
                window.and_then(|window| self.targets.decision_model(self.target, window).placing(&[]));
            // A sweep for one number of pieces prunes much under a maximum, and little under a minimum. There it
            // would cost more than the pass, which settles all the targets.
            let excluded: &[Engine] = match (self.suits_pass, self.targets.extreme) {
                (true, Extreme::Min) if self.pass.is_some() => {
                    &[Engine::Bound, Engine::Frontier, Engine::Sweep]
                }
                (true, _) => &[Engine::Bound, Engine::Frontier],
                (false, _) => &[Engine::Bound],
            };
            self.portfolio = part.map(|part| Portfolio::new(part, self.engine, excluded));
        }
        let found =
            self.portfolio.as_mut().map_or(Ok(Found::Nothing), |portfolio| portfolio.run(steps, budget))?;
        if found == Found::Nothing {
            (self.portfolio, _) = (None, self.windows.pop());
            if self.windows.is_empty() {
                self.refuted = self.target + 1;
            }
        } else if found != Found::Undecided {
            (self.portfolio, self.windows) = (None, Vec::new());
        }
        Ok(found)
    }

    /// Runs local search on targets that beat the incumbent, by galloping: the stride doubles after a success,
    /// and returns to 1 after a failure. A failure at stride 1 ends the turn.
    ///
    /// With no incumbent, it tries the weakest target. When minimising pieces, though, the weakest target
    /// crowds the board and may well have no placement. There it gallops from the bound towards weaker targets
    /// instead, until it has an incumbent.
    fn improve_incumbent(&mut self, steps: usize, budget: &Budget) -> Result<()> {
        let mut stride = 1;
        while !self.is_solved() {
            let from_the_bound = self.incumbent.is_none()
                && self.targets.extreme == Extreme::Min
                && !matches!(self.targets.objective, Objective::Score);
            let rank = if from_the_bound {
                self.refuted + stride - 1
            } else {
                self.incumbent_rank().saturating_sub(stride).max(self.refuted)
            };
            if rank >= self.incumbent_rank() {
                break;
            }
            // Only one window is tried. `steps` differs from round to round, and so varies the choice.
            let windows = self.targets.windows(rank).unwrap_or_default();
            let (Some(window), Some(local_search)) =
                (windows.get(steps % windows.len().max(1)), &mut self.local_search)
            else {
                break;
            };
            let goal = self.targets.decision_model(rank, window);
            // Local search needs an exact number of each kind. More pieces help to attack squares, and fewer
            // help to avoid conflicts.
            let wants_more = !goal.cover_constraints.is_empty()
                || goal.score.as_ref().is_some_and(|score| score.degrees.least > 0);
            let number = |degrees: &Degrees| {
                if wants_more && (degrees.most as usize) < goal.len() { degrees.most } else { degrees.least }
            };
            let found =
                local_search.search(&goal, &window.iter().map(number).collect::<Vec<_>>(), steps, budget)?;
            stride = match (found.is_some_and(|slots| self.update_incumbent(slots)), from_the_bound) {
                (true, true) => 1,
                (true, false) | (false, true) => 2 * stride,
                (false, false) if stride > 1 => 1,
                (false, false) => break,
            };
        }
        Ok(())
    }
}

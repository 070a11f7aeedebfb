//! The search for the optimum of one independent part of a problem, a round at a time.

use num_bigint::BigUint;

use super::Methods;
use super::by_lines::LineSearch;
use super::feasibility::Portfolio;
use super::frontier_pass::{Attempt, FrontierPass};
use super::heuristics::Heuristics;
use super::targets::{Objective, TargetValues};
use crate::algebra::Degrees;
use crate::engine::{Engine, Found, Outcome, SparseSearch, best_assignment, greedy, most_by_matching};
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::model::{CliqueCover, Part, Slot};
use crate::problem::Extreme;
use crate::run::Budget;
use crate::run::checkpoint::{SavedBounds, key};

/// Each target of a score lies this many times as far from the bound as the one before. Hand-set.
const STRIDE_GROWTH: usize = 4;

/// Where no exact method takes the model, local search gives up after a round of this many steps. Hand-set,
/// so that it stops after a minute or so.
const LAST_HEURISTIC_ROUND_STEPS: u64 = 1 << 35;

/// The fixed part of the cost of setting up one decision problem. A rough, hand-set value.
const SETUP_STEPS: u64 = 2000;

/// Setting up a decision problem also builds bitsets, with bits for every pair of slots. It is taken to cost
/// one step for this many pairs. A rough, hand-set value.
const SLOT_PAIRS_PER_SETUP_STEP: u64 = 16;

/// The searches on sublattices soon end or succeed, so they get all of a round's steps up to this many. Hand-set.
const MOST_SUBLATTICE_STEPS: u64 = 1_000_000_000;

/// The search for sparse models is favoured, so only one part in so many of its setup counts. Hand-set.
const SPARSE_SETUP_DIVISOR: u64 = 4;

/// A part is nearly solved once at most so many targets are open. Hand-set.
const NARROW_GAP: usize = 2;

/// A target that passes over others gets local search's steps divided by this. Hand-set.
const GALLOPING_DIVISOR: u64 = 8;

/// A search by lines is *promising* if its last turn refuted this share of its cases. Hand-set.
const PROMISING_PROGRESS: f64 = 0.04;

/// The round's steps are divided by these, for the search by lines and for the portfolio: for armies, where the lines are promising,
/// where they are likely to be best, and elsewhere. Hand-set.
const DIVISORS_FOR_ARMIES: [u64; 2] = [1, 16];
const DIVISORS_IF_PROMISING: [u64; 2] = [1, 6];
const DIVISORS_IF_LIKELY_BEST: [u64; 2] = [1, 2];
const DIVISORS_OTHERWISE: [u64; 2] = [4, 1];

/// The targets with ranks in `refuted..incumbent_rank()` are still open. The part is solved when none is left.
pub(super) struct Subproblem {
    pub targets: TargetValues,
    /// For each slot of the part, its number in the whole model.
    pub origins: Vec<Slot>,
    /// The engine that must do the refuting, if one is forced.
    engine: Option<Engine>,
    /// The number of targets, from rank 0 on, that are known to have no placement.
    refuted: usize,
    /// The rank and the slots of the best placement found.
    incumbent: Option<(usize, Vec<Slot>)>,
    heuristics: Heuristics,
    lines: Option<LineSearch>,
    /// Whether the search by lines refutes targets, and does not only look for placements.
    refutes_by_lines: bool,
    /// Whether shards divide the search by lines among them, in place of branch and bound.
    divides_lines: bool,
    /// The frontier engine's pass, for as long as there may yet be one.
    pass: Option<FrontierPass>,
    /// Whether the objective suits a pass. The portfolio then has no use for the frontier engine.
    suits_pass: bool,
    /// The number of optimal placements, if the pass has counted them.
    pub ways: Option<BigUint>,
    /// The method that refuted the last target, if that was not branch and bound or a count.
    pub method: Option<&'static str>,
    /// The rank of the open target that the exact methods are deciding.
    target: usize,
    /// How far the next target may lie from the bound.
    stride: usize,
    /// The windows of that target that are not yet refuted.
    windows: Vec<Vec<Degrees>>,
    /// The exact methods at work on the last of those windows.
    portfolio: Option<Portfolio>,
    /// The key under which a checkpoint saves the incumbent and the bound.
    pub key: String,
}

impl Subproblem {
    pub fn new(
        Part { model, origins, .. }: Part,
        objective: Objective,
        extreme: Extreme,
        Methods { engine, counts_ways, lines, .. }: Methods,
    ) -> Self {
        let targets = TargetValues::new(model, objective, extreme);
        let pass = FrontierPass::new(&targets, engine, counts_ways);
        let lines = lines.and_then(|lines| LineSearch::new(lines, &targets));
        let refuting = lines.as_ref().filter(|_| engine.is_none());
        Self {
            refutes_by_lines: refuting.is_some_and(LineSearch::has_cases),
            refuted: refuting.map_or(0, LineSearch::refuted_at_once),
            divides_lines: false,
            lines,
            targets,
            suits_pass: pass.is_some(),
            pass,
            ways: None,
            method: None,
            origins,
            engine,
            incumbent: None,
            heuristics: Heuristics::default(),
            target: 0,
            stride: 1,
            windows: Vec::new(),
            portfolio: None,
            key: String::new(),
        }
    }

    /// Takes the incumbent and the bound from the checkpoint, if there is one.
    pub fn restore(&mut self, budget: &Budget) {
        let Some(checkpoint) = budget.checkpoint() else { return };
        self.key = self.targets.key(checkpoint.shares_proofs());
        // A shard's bound holds only within its own units, so all the shards must divide the same method. The key says
        // which that is. Work that was begun by dividing branch and bound goes on so.
        self.divides_lines = self.refutes_by_lines
            && self.lines.as_ref().is_some_and(LineSearch::is_likely_best)
            && checkpoint.shares_proofs()
            && !checkpoint.has(&self.key);
        if self.divides_lines {
            self.key = key(&[&self.key.as_str(), &"lines"]);
        }
        let SavedBounds { refuted, best } = checkpoint.saved_bounds(&self.key);
        best.into_iter().for_each(|(_, slots)| _ = self.update_incumbent(slots));
        self.refuted = self.refuted.max(refuted).min(self.incumbent_rank());
        if checkpoint.has(&key(&[&self.key.as_str(), &"lines"])) && !self.is_solved() {
            budget.remark(|| "the shards divided two different methods, so the proof is made again".into());
        }
    }

    /// Records that so many targets, from rank 0 on, are known to have no placement.
    pub fn raise_bound(&mut self, refuted: usize) {
        self.refuted = self.refuted.max(refuted);
    }

    pub fn save(&self, budget: &Budget) {
        if let Some(checkpoint) = budget.checkpoint() {
            let bounds = SavedBounds { refuted: self.refuted, best: self.incumbent.clone() };
            checkpoint.save_bounds(&self.key, bounds);
        }
    }

    pub fn incumbent_value(&self) -> Option<u64> {
        self.incumbent.as_ref().map(|(rank, _)| self.targets.value(*rank))
    }

    /// The incumbent's slots, numbered as in the whole model.
    pub fn incumbent_slots(&self) -> impl Iterator<Item = Slot> {
        self.incumbent.iter().flat_map(|(_, slots)| slots).map(|&slot| self.origins[slot as usize])
    }

    /// The incumbent's rank. With no incumbent, this is one past the weakest target.
    fn incumbent_rank(&self) -> usize {
        self.incumbent.as_ref().map_or(self.targets.len, |(rank, _)| *rank)
    }

    /// The best value that is not refuted, or `None` if every value is.
    pub fn bound(&self) -> Option<u64> {
        (self.refuted < self.targets.len).then(|| self.targets.value(self.refuted))
    }

    pub fn is_solved(&self) -> bool {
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
    pub fn start(&mut self, budget: &Budget) -> Result<()> {
        if self.is_solved() {
            return Ok(());
        }
        let TargetValues { model, objective, extreme, .. } = &self.targets;
        let is_packing = matches!((objective, extreme), (Objective::Pieces, Extreme::Max));
        let greedy = greedy(model, is_packing || matches!(objective, Objective::Score));
        self.update_incumbent(greedy.clone());
        if is_packing
            && !self.is_solved()
            && self.engine.is_none_or(|engine| engine == Engine::Bound)
            && let Some(most) = most_by_matching(&self.targets.model, budget)?
            && let Some(rank) = self.targets.rank_of(&most)
        {
            (self.incumbent, self.refuted) = (Some((rank, most)), rank);
        }
        self.bound_packing(budget)?;
        // Local search knows nothing of weights.
        if let TargetValues { model, objective: Objective::Weight(weights), extreme, .. } = &self.targets {
            if self.engine.is_none()
                && let Some(best) = best_assignment(model, weights, *extreme)
                && let Some(rank) = self.targets.rank_of(&best)
            {
                (self.incumbent, self.refuted) = (Some((rank, best)), rank);
            }
        } else if !self.is_solved() {
            self.lines
                .iter()
                .filter(|_| self.refutes_by_lines)
                .for_each(|lines| budget.remark(|| lines.description().into()));
            self.heuristics = Heuristics::new(greedy);
        }
        Ok(())
    }

    /// Bounds the most pieces of one kind by a fractional clique cover. An army such as `max knights` has its targets
    /// listed, and gets its bound and its incumbent from a matching where there is one.
    fn bound_packing(&mut self, budget: &Budget) -> Result<()> {
        let TargetValues { model, objective, extreme, .. } = &self.targets;
        let is_listed = matches!(objective, Objective::Listed(_));
        let is_packing = *extreme == Extreme::Max && (is_listed || matches!(objective, Objective::Pieces));
        if self.is_solved() || self.engine.is_some() || !is_packing || !model.suits_clique_cover() {
            return Ok(());
        }
        let matched = if is_listed { most_by_matching(model, budget)? } else { None };
        let most = match &matched {
            Some(slots) => slots.len() as u64,
            None => CliqueCover::bound(model, self.incumbent_slots().count() as u64, budget)?,
        };
        matched.into_iter().for_each(|slots| _ = self.update_incumbent(slots));
        let refuted = self.targets.ranks_with_more_than(most);
        if refuted > self.refuted {
            (self.refuted, self.method) = (refuted, Some("a clique cover"));
        }
        Ok(())
    }

    /// Gives local search a turn, and then the exact methods.
    pub fn round(&mut self, steps: u64, budget: &Budget) -> Result<()> {
        let model = &self.targets.model;
        let setup_steps = SETUP_STEPS + (model.len() as u64).pow(2) / SLOT_PAIRS_PER_SETUP_STEP;
        let is_nearly_solved =
            self.incumbent_rank() <= self.refuted + NARROW_GAP || self.are_lines_promising();
        let local_steps = self.heuristics.steps(steps, model, is_nearly_solved);
        self.improve_incumbent(local_steps, budget)?;
        self.try_sublattices(local_steps.max(steps.min(MOST_SUBLATTICE_STEPS)), budget)?;
        self.try_pass(steps, budget)?;
        if !self.refutes_by_lines {
            return self.run_portfolio(steps, setup_steps, budget);
        }
        let whole = budget.without_checkpoint();
        let undivided = if budget.shards() > Some(1) { &whole } else { budget };
        let (of_lines, of_portfolio) =
            if self.divides_lines { (budget, undivided) } else { (undivided, budget) };
        self.search_by_lines(steps / self.divisors()[0], of_lines)?;
        self.run_portfolio(steps / self.divisors()[1], setup_steps, of_portfolio)?;
        self.save(budget);
        Ok(())
    }

    fn try_sublattices(&mut self, steps: u64, budget: &Budget) -> Result<()> {
        let open = self.refuted..self.incumbent_rank();
        let Some(lines) = &mut self.lines else { return Ok(()) };
        lines
            .try_sublattices(open, &self.targets, steps, budget)?
            .into_iter()
            .for_each(|slots| self.take_placement(slots));
        Ok(())
    }

    fn divisors(&self) -> [u64; 2] {
        match &self.lines {
            Some(lines) if lines.anneals() => DIVISORS_FOR_ARMIES,
            _ if self.are_lines_promising() => DIVISORS_IF_PROMISING,
            Some(lines) if lines.is_likely_best() => DIVISORS_IF_LIKELY_BEST,
            _ => DIVISORS_OTHERWISE,
        }
    }

    fn are_lines_promising(&self) -> bool {
        let lines = self.lines.as_ref().filter(|_| !self.is_solved());
        lines.is_some_and(|lines| {
            lines.last_progress(lines.next(self.refuted..self.incumbent_rank())) >= PROMISING_PROGRESS
        })
    }

    /// Decides one target after another by lines, until one takes more than `steps`.
    fn search_by_lines(&mut self, steps: u64, budget: &Budget) -> Result<()> {
        while !self.is_solved() {
            let open = self.refuted..self.incumbent_rank();
            let Some(lines) = &mut self.lines else { break };
            let rank = lines.next(open);
            match lines.decide(rank, &self.targets, steps, budget)? {
                Found::Placement(slots) => self.take_placement(slots),
                Found::Nothing => (self.refuted, self.method) = (rank + 1, Some(lines.name())),
                Found::Undecided => break,
            }
            self.save(budget);
        }
        Ok(())
    }

    /// Refuses an estimate, unless the proof is in cases or is not needed.
    pub fn check_estimable(&self) -> Result<()> {
        if self.is_solved() || self.refutes_by_lines { Ok(()) } else { Err(no_units()) }
    }

    /// Times a sample of the cases that show that the incumbent is optimal.
    pub fn sample_proof(&self, budget: &Budget) -> Result<()> {
        let Some(lines) = self.lines.as_ref().filter(|_| !self.is_solved()) else { return Ok(()) };
        lines.sample(self.incumbent_rank() - 1, &self.targets, budget)?.then_some(()).ok_or_else(no_units)
    }

    fn take_placement(&mut self, slots: Vec<Slot>) {
        assert!(self.update_incumbent(slots), "a placement of an open target beats the incumbent");
    }

    /// The methods go on to the next window or target for as long as each is decided within `steps`, and the costs
    /// of setting them up stay within `steps` too.
    fn run_portfolio(&mut self, steps: u64, setup_steps: u64, budget: &Budget) -> Result<()> {
        // Bisection of a weight makes few decisions in all, so their setup is not rationed.
        let is_bisected = matches!(self.targets.objective, Objective::Weight(_));
        let mut allowance = Some(steps);
        while let Some(left) = allowance {
            self.save(budget);
            if self.is_solved() {
                break;
            }
            match self.tighten_bound(steps, budget) {
                Ok(Found::Placement(slots)) => self.take_placement(slots),
                Ok(Found::Nothing) => {}
                Ok(Found::Undecided) => break,
                // No exact method takes the model, but local search may still improve the incumbent.
                Err(Error::Limit(_) | Error::OutOfMemory(_))
                    if self.engine.is_none()
                        && (self.refutes_by_lines || steps < LAST_HEURISTIC_ROUND_STEPS) =>
                {
                    break;
                }
                Err(error) => return Err(error),
            }
            // The search for sparse models has a setup of its own.
            let own = if self.method == Some(SparseSearch::NAME) {
                SparseSearch::setup_steps(&self.targets.model) / SPARSE_SETUP_DIVISOR
            } else {
                0
            };
            allowance = left.checked_sub(if is_bisected { 0 } else { setup_steps.saturating_add(own) });
        }
        Ok(())
    }

    /// Solves the part by the frontier engine, if its turn has come.
    fn try_pass(&mut self, steps: u64, budget: &Budget) -> Result<()> {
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
    fn tighten_bound(&mut self, steps: u64, budget: &Budget) -> Result<Found> {
        // Other methods may have reached or refuted the target meanwhile.
        if self.windows.is_empty() || !(self.refuted..self.incumbent_rank()).contains(&self.target) {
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
            let (method, _) =
                (self.portfolio.take().and_then(|portfolio| portfolio.method), self.windows.pop());
            if self.windows.is_empty() {
                (self.refuted, self.method) = (self.target + 1, method);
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
    fn improve_incumbent(&mut self, steps: u64, budget: &Budget) -> Result<()> {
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
            let steps = if stride > 1 && !from_the_bound { steps / GALLOPING_DIVISOR } else { steps };
            let found = match &mut self.lines {
                Some(lines) if lines.anneals() => lines.anneal(rank, steps, budget)?,
                _ => self.heuristics.search(&self.targets, rank, steps, budget)?,
            };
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

fn no_units() -> Error {
    let complaint = Complaint::new("the search for this optimum has no fixed units to sample");
    let mend = phrase!["run it with ", field("timeout"), ", which gives the best so far and a bound"];
    complaint.about("estimate").mend(mend).into()
}

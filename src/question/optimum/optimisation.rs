//! An optimisation problem, seen as a family of ordinary problems. Each value of the objective has one or a
//! few of them, whose placements are exactly those with that value. Counting, listing, checking and proving
//! optima then need nothing beyond the ordinary questions.

use super::Goal;
use crate::algebra::Degrees;
use crate::engine::reference;
use crate::error::{Complaint, Result, field, phrase};
use crate::model::{Compiled, Counted, MOST_CELLS};
use crate::plan::Objective;
use crate::problem::{Extreme, Man, Problem, Quota, Rule, Score, Weights};
use crate::question::Options;
use crate::run::Budget;
use crate::structure::{Task, best_numbers};

/// The values of k are tried up to this, or up to [`LIMIT_ON_K_PER_CELL`] for each cell if that is more.
const MIN_LIMIT_ON_K: u64 = 4096;

/// k may exceed the number of cells, since an army can grow more slowly than k, as `k/2 queens` does.
const LIMIT_ON_K_PER_CELL: u64 = 8;

/// The quantity that is maximised or minimised.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Measure {
    /// The number of pieces.
    Pieces,
    /// The number of squares attacked.
    Score,
    /// The sum of the weights under the pieces.
    Weight,
    /// The army's parameter k. The list has each k whose army fits on the board, with the quota of each kind.
    K(Vec<(u64, Vec<Quota>)>),
}

/// A problem with an objective.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Optimisation {
    /// The problem with no constraint on the objective. It has the placements of every value.
    pub relaxed: Problem,
    pub extreme: Extreme,
    measure: Measure,
    /// Whether the answer is given as the number of safe squares, which are those that the score leaves.
    pub is_about_safety: bool,
}

impl Optimisation {
    pub fn new(mut problem: Problem, goal: Goal) -> Result<Self> {
        let (extreme, measure) = match (goal, problem.unknown.take()) {
            (Goal::Coverage { least, occupied }, _) => {
                problem.rules.score = Some(Score { occupied, squares: Quota::ANY });
                (if least { Extreme::Min } else { Extreme::Max }, Measure::Score)
            }
            (Goal::Safe { least }, _) => {
                problem.rules.score = Some(Score { occupied: true, squares: Quota::ANY });
                (if least { Extreme::Max } else { Extreme::Min }, Measure::Score)
            }
            (goal, None) if problem.weights.is_some() => {
                problem.weights = problem.weights.as_ref().map(Weights::added).transpose()?;
                (if goal == Goal::Min { Extreme::Min } else { Extreme::Max }, Measure::Weight)
            }
            (goal, unknown) => {
                let extreme = if goal == Goal::Min { Extreme::Min } else { Extreme::Max };
                let cells = problem.board.tally(|mark| !mark.is_closed()).min(MOST_CELLS) as u64;
                (
                    extreme,
                    unknown.map_or(Ok(Measure::Pieces), |unknown| {
                        values_of_k(|k| unknown.quotas(k), cells, extreme).map(Measure::K)
                    })?,
                )
            }
        };
        // Kinds with no number of their own share one variable, since only their total matters.
        let free_kinds = problem.army.iter().filter(|kind| kind.quota == Quota::ANY).count();
        problem.rules.pool = (measure == Measure::Pieces && free_kinds > 1).then_some(Quota::ANY);
        let all_admit_zero =
            |quotas: &mut dyn Iterator<Item = Quota>| quotas.map(|quota| quota.least).all(|least| least == 0);
        let admits_empty = match &measure {
            Measure::K(values) => {
                values.first().is_some_and(|(_, quotas)| all_admit_zero(&mut quotas.iter().copied()))
            }
            _ => all_admit_zero(&mut problem.army.iter().map(|kind| kind.quota)),
        };
        if goal == Goal::Min
            && admits_empty
            && problem.given.is_empty()
            && problem.regions.is_none()
            && !problem.rules.demand_pieces()
            && !problem.restrictions.demand_pieces()
        {
            return Err(Complaint::new("the empty board obeys these rules, so the fewest is 0")
                .about("rule")
                .mend(phrase!["ask for a cover too, with ", field("rule").with("peace,cover")])
                .into());
        }
        Ok(Self { relaxed: problem, extreme, measure, is_about_safety: matches!(goal, Goal::Safe { .. }) })
    }

    /// Turns a value of the objective into that of the answer, and back.
    pub fn mirrored(&self, value: u64) -> u64 {
        if self.is_about_safety { self.relaxed.targets().count() as u64 - value } else { value }
    }

    pub fn is_about_weight(&self) -> bool {
        self.measure == Measure::Weight
    }

    /// Whether the objective is the number of squares attacked.
    pub fn counts_squares(&self) -> bool {
        self.measure == Measure::Score
    }

    /// Whether the question is only how many squares the given pieces attack, so that no model is needed. A
    /// forced engine or a checkpoint does need one.
    pub fn is_one_position(&self, options: &Options) -> bool {
        self.counts_squares()
            && self.relaxed.is_all_given()
            && options.engine.is_none()
            && options.budget.checkpoint().is_none()
    }

    pub fn is_about_k(&self) -> bool {
        matches!(self.measure, Measure::K(_))
    }

    /// The same pieces under the rule of peace, if the question is the domination number of one kind of rider
    /// on the whole board. The model of that problem has the lines from which a `LineCoverBound` is made.
    pub fn peace_for_line_cover(&self) -> Option<Problem> {
        let Problem { army, given, targets, rules, .. } = &self.relaxed;
        let suits = matches!(&army[..], [kind] if kind.reach.leaps.is_empty() && kind.reach.paths.is_empty() && kind.reach.rides.len() <= 4)
            && (self.extreme, &self.measure) == (Extreme::Min, &Measure::Pieces)
            && (rules.has(Rule::Cover) || rules.has(Rule::Guard))
            && given.is_empty()
            && targets.is_none();
        suits.then(|| self.relaxed.under_only(Rule::Peace))
    }

    /// The optimal value, if there is a placement and the problem's structure makes its polynomial cheap.
    pub fn by_structure(&self, options: &Options) -> Result<Option<u64>> {
        // The numbers of pieces must decide the value, and a greater total must make it greater.
        let value_of: &dyn Fn(&[u32]) -> Option<u64> = match &self.measure {
            _ if options.engine.is_some() => return Ok(None),
            Measure::Pieces => &|numbers| Some(numbers.iter().copied().map(u64::from).sum()),
            Measure::K(all)
                if all
                    .iter()
                    .zip(0..)
                    .all(|((k, quotas), index)| *k == index && self.has_k_of_one_kind(*k, quotas)) =>
            {
                &|numbers| {
                    self.relaxed
                        .army
                        .iter()
                        .position(|kind| kind.quota == Quota::ANY)
                        .map(|kind| numbers[kind].into())
                }
            }
            _ => return Ok(None),
        };
        let (Ok(generators), problem) = (self.relaxed.fixing(), &self.relaxed.unfixed()) else {
            return Ok(None);
        };
        let Options { formulas, budget, .. } = options;
        let task = Task { problem, generators: &generators, counted: Counted::EveryKind, formulas, budget };
        Ok(best_numbers(&task, self.extreme)?.and_then(|all| value_of(all.first()?)))
    }

    /// Whether these quotas ask for exactly k of one kind, and for the same exact numbers of the others as ever.
    fn has_k_of_one_kind(&self, k: u64, quotas: &[Quota]) -> bool {
        let (free, fixed): (Vec<_>, Vec<_>) =
            self.relaxed.army.iter().zip(quotas).partition(|(kind, _)| kind.quota == Quota::ANY);
        matches!(free[..], [(_, quota)] if *quota == Quota::exactly(k))
            && fixed.iter().all(|(kind, quota)| kind.quota == **quota && quota.least == quota.most)
    }

    /// The objective, in the planner's terms.
    pub fn objective(&self, compiled: &Compiled) -> Objective {
        match &self.measure {
            Measure::Pieces => Objective::Pieces,
            Measure::Score => Objective::Score,
            Measure::Weight => Objective::Weight(compiled.summands().unwrap_or_default()),
            Measure::K(values) => Objective::Listed(
                values
                    .iter()
                    .map(|(k, quotas)| (*k, quotas.iter().map(|quota| quota.degrees()).collect()))
                    .collect(),
            ),
        }
    }

    /// For a problem of the optimal value: a kind whose number cannot be bettered while the others stay, in the
    /// form of [`Options::optimal`].
    pub fn optimal_kind(&self, problem: &Problem) -> Option<(usize, Extreme)> {
        let kind = match self.measure {
            // Where the army itself limits a kind on the better side, placements beyond that limit may exist.
            Measure::Pieces => {
                let is_free = |quota: Quota| {
                    if self.extreme == Extreme::Min {
                        quota.least == 0
                    } else {
                        quota.most == Quota::ANY.most
                    }
                };
                let kinds =
                    problem.quotas().enumerate().filter(|&(kind, _)| is_free(self.relaxed.army[kind].quota));
                kinds.max_by_key(|(_, quota)| quota.most)?.0
            }
            Measure::Score => problem.army.len(),
            Measure::K(_) | Measure::Weight => return None,
        };
        Some((kind, self.extreme))
    }

    /// Disjoint problems that together have the placements with this value.
    pub fn with_value(&self, value: u64) -> Result<Vec<Problem>> {
        self.with_values_in(Quota { least: value, most: value })
    }

    /// Like [`Self::with_value`], for a value that is proved optimal. No placement attacks more squares than
    /// the maximum, so that range is left open above, which makes the search quicker.
    pub fn with_best_value(&self, value: u64) -> Result<Vec<Problem>> {
        let is_open = self.counts_squares() && self.extreme == Extreme::Max;
        self.with_values_in(Quota { least: value, most: if is_open { Quota::ANY.most } else { value } })
    }

    /// Problems that together have every placement better than `value`. With no value, they have all
    /// placements.
    pub fn better_than(&self, value: Option<u64>) -> Result<Vec<Problem>> {
        match (value, self.extreme) {
            (None, _) => self.with_values_in(Quota::ANY),
            (Some(value), Extreme::Max) => self.with_values_in(Quota { least: value + 1, ..Quota::ANY }),
            (Some(value), Extreme::Min) => value
                .checked_sub(1)
                .map_or(Ok(Vec::new()), |most| self.with_values_in(Quota { least: 0, most })),
        }
    }

    /// Problems that together have the placements whose value lies in a range.
    fn with_values_in(&self, values: Quota) -> Result<Vec<Problem>> {
        let mut problem = self.relaxed.clone();
        match &self.measure {
            Measure::Score => {
                problem.rules.score.iter_mut().for_each(|score| score.squares = values);
                Ok(vec![problem])
            }
            Measure::Weight => {
                problem.weights.iter_mut().for_each(|weights| weights.total = Some(values));
                Ok(vec![problem])
            }
            Measure::K(all) => Ok(all
                .iter()
                .filter(|(k, _)| values.contains(*k))
                .map(|(_, quotas)| self.with_quotas(quotas))
                .collect()),
            Measure::Pieces => {
                let cells = problem.board.geometry.size() as u64;
                let mut window: Vec<Degrees> = problem
                    .army
                    .iter()
                    .map(|kind| Quota { most: kind.quota.most.min(cells), ..kind.quota }.degrees())
                    .collect();
                // The first of the pooled kinds stands for their total while the number is divided.
                let pooled: Vec<usize> = problem.pooled().collect();
                pooled.iter().skip(1).for_each(|&kind| window[kind] = Degrees::exactly(0));
                let share = |window: Vec<Degrees>| {
                    let mut quotas: Vec<Quota> = window
                        .iter()
                        .map(|degrees| Quota { least: degrees.least.into(), most: degrees.most.into() })
                        .collect();
                    let pool = pooled.first().map(|&kind| quotas[kind]);
                    pooled.iter().for_each(|&kind| quotas[kind] = Quota::ANY);
                    let mut share = self.with_quotas(&quotas);
                    share.rules.pool = pool;
                    share
                };
                Ok(Degrees::shares(&window, values.degrees())?.into_iter().map(share).collect())
            }
        }
    }

    fn with_quotas(&self, quotas: &[Quota]) -> Problem {
        let mut problem = self.relaxed.clone();
        problem.army.iter_mut().zip(quotas).for_each(|(kind, &quota)| kind.quota = quota);
        problem
    }

    /// The optimal value and a placement that has it, by brute force.
    pub fn by_reference(&self, budget: &Budget) -> Result<Option<(u64, Vec<Man>)>> {
        let mut best: Option<(u64, Vec<Man>)> = None;
        reference::visit(&self.relaxed, budget, &mut |men| {
            let number = |kind: usize| men.iter().filter(|man| man.kind == kind).count() as u64;
            let values = match &self.measure {
                Measure::Pieces => vec![men.len() as u64],
                Measure::Score => Vec::from_iter(
                    self.relaxed
                        .rules
                        .score
                        .map(|score| reference::covered(&self.relaxed, men, score.occupied).count() as u64),
                ),
                Measure::Weight => {
                    Vec::from_iter(self.relaxed.weights.as_ref().map(|weights| weights.sum(men)))
                }
                Measure::K(all) => all
                    .iter()
                    .filter(|(_, quotas)| (0..).zip(quotas).all(|(kind, quota)| quota.contains(number(kind))))
                    .map(|(k, _)| *k)
                    .collect(),
            };
            for value in values {
                if best.as_ref().is_none_or(|best| {
                    if self.extreme == Extreme::Max { value > best.0 } else { value < best.0 }
                }) {
                    best = Some((value, men.to_vec()));
                }
            }
        })?;
        Ok(best)
    }
}

/// Each k whose least numbers of pieces fit on `cells` cells, in ascending order, with its quotas.
fn values_of_k(
    quotas: impl Fn(u64) -> Option<Vec<Quota>>,
    cells: u64,
    extreme: Extreme,
) -> Result<Vec<(u64, Vec<Quota>)>> {
    let limit = MIN_LIMIT_ON_K.max(LIMIT_ON_K_PER_CELL * cells);
    let fits =
        |quotas: &Vec<Quota>| quotas.iter().fold(0u64, |sum, quota| sum.saturating_add(quota.least)) <= cells;
    if extreme == Extreme::Max && quotas(limit).filter(fits).is_some() {
        return Err(Complaint::new(format!("the army still fits the board at k = {limit}, the limit on k"))
            .about("army")
            .mend("let the least number of some kind grow with k")
            .past_limit());
    }
    let mut values: Vec<_> = (0..=limit).filter_map(|k| Some((k, quotas(k).filter(fits)?))).collect();
    // Upper quotas beyond the number of cells are all equivalent. Of several consecutive k with equivalent
    // quotas, only the first can be the least.
    if extreme == Extreme::Min {
        values.dedup_by_key(|(_, quotas)| {
            quotas.iter().map(|quota| (quota.least, quota.most.min(cells))).collect::<Vec<_>>()
        });
    }
    Ok(values)
}

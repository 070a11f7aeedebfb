//! Encodes a model as clauses. Restricted to the slots' variables, the solutions are exactly the placements.

use crate::algebra::Degrees;
use crate::error::Result;
use crate::model::{Clauses, Cliques, Cnf, Conflicts, Literal, Model, Slot, Sort, TRUE, Unary, variable};
use crate::run::Budget;

/// The numbers of pieces and the score that a placement must have. They replace the model's own ranges.
pub(crate) struct Demand {
    /// The range of the number of pieces of each kind.
    pub quotas: Vec<Degrees>,
    /// The range of the score, which is ignored if the model has no score.
    pub score: Degrees,
}

impl Demand {
    pub const ANY_SCORE: Degrees = Degrees { least: 0, most: u32::MAX };

    pub fn of(model: &Model) -> Self {
        Self {
            quotas: model.window(),
            score: model.score.as_ref().map_or(Self::ANY_SCORE, |score| score.degrees),
        }
    }
}

/// A formula for the placements that hold the given slots and meet one of the demands. With one demand, each
/// placement has exactly one solution. With several, the variables that follow the slots select among the
/// demands, in order.
pub(crate) fn encode(model: &Model, given: &[Slot], demands: &[Demand], budget: &Budget) -> Result<Cnf> {
    encode_open(model, given, demands, budget).map(Clauses::finish)
}

/// The same formula, to which more can be added.
pub(crate) fn encode_open<'a>(
    model: &Model,
    given: &[Slot],
    demands: &[Demand],
    budget: &'a Budget,
) -> Result<Clauses<'a>> {
    let mut formula = Clauses::new(model.len(), model.constraint_size() + demands.len(), budget)?;
    let clauses = &mut formula;
    let selectors: Vec<Literal> =
        if demands.len() == 1 { vec![TRUE] } else { demands.iter().map(|_| clauses.fresh()).collect() };
    clauses.clause(&selectors)?;
    given.iter().try_for_each(|&slot| clauses.clause(&[variable(slot)]))?;
    for (_, constraint) in model.constraints().filter(|&(sort, _)| sort != Sort::Score) {
        constraint.clauses(clauses)?;
    }
    if let Some(score) = &model.score {
        let terms = score.terms(clauses)?;
        let ranges: Vec<Degrees> = demands.iter().map(|demand| demand.score).collect();
        Unary::confine(clauses, &terms, &ranges, &selectors)?;
    }
    let conflicts = Conflicts::of(model);
    for kind in 0..model.tallies.len() {
        budget.check()?;
        let ranges: Vec<Degrees> = demands.iter().map(|demand| demand.quotas[kind]).collect();
        quota(clauses, &conflicts, kind, &ranges, &selectors)?;
    }
    Ok(formula)
}

fn variables(slots: &[Slot]) -> Vec<Literal> {
    slots.iter().copied().map(variable).collect()
}

/// Confines the number of pieces of a kind to the selected range. It counts occupied cliques and not slots,
/// which spares the solver a pigeonhole argument.
fn quota(
    clauses: &mut Clauses,
    conflicts: &Conflicts,
    kind: usize,
    ranges: &[Degrees],
    selectors: &[Literal],
) -> Result<()> {
    let model = &*conflicts.model;
    let slots = model.slots().filter(|&slot| model.kind(slot) == kind);
    let total: u64 = slots.map(|slot| u64::from(model.power(slot))).sum();
    if ranges.iter().all(|range| range.least == 0 && u64::from(range.most) >= total) {
        return Ok(());
    }
    let heaviest = |clique: &[Slot]| clique.iter().map(|&slot| model.power(slot)).max().unwrap_or(0);
    let partitions: Vec<_> = Cliques::tightest(conflicts, kind).iter().map(Cliques::members).collect();
    let mut terms = Vec::new();
    for clique in partitions.first().into_iter().flatten() {
        let digit = |power| {
            let heavy = clique.iter().copied().filter(|&slot| model.power(slot) >= power);
            clauses.any(heavy.map(variable).collect())
        };
        terms.push(Unary::new((1..=heaviest(clique)).map(digit).collect::<Result<_>>()?));
    }
    Unary::confine(clauses, &terms, ranges, selectors)?;

    // These clauses are implied, but help propagation: a clique holds a piece if the others cannot fill the
    // quota.
    for cliques in &partitions {
        let capacity: u32 = cliques.iter().map(|clique| heaviest(clique)).sum();
        let widest = cliques.iter().map(|clique| heaviest(clique)).max().unwrap_or(0);
        for (range, &selector) in ranges.iter().zip(selectors) {
            let Some(spare) = capacity.checked_sub(range.least).filter(|&spare| spare < widest) else {
                continue;
            };
            for clique in cliques.iter().filter(|clique| heaviest(clique) > spare) {
                clauses.clause(&[variables(clique), vec![-selector]].concat())?;
            }
        }
    }
    Ok(())
}

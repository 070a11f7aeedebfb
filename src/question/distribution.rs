//! Placements by their number of safe squares, or of attacking pairs.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::optimum::with_optimum_resolved;
use super::solve::deferring_partial;
use super::symmetry::count_classes;
use super::{ChessPolynomial, Options, Verification};
use crate::algebra::Polynomial;
use crate::engine::count_by_sum;
use crate::error::{Error, Result};
use crate::model::{Compiled, Condition, Counted, Model, Substitution, Terms, compile};
use crate::plan::Planner;
use crate::problem::{Equivalence, Problem, Quota, Rule, Score};

/// The steps to reach one placement in a search. A rough, hand-set value.
const STEPS_PER_VISIT: f64 = 30.0;
/// The steps to plan the count for one value. A rough, hand-set value.
const STEPS_PER_COUNT: f64 = 1e7;
/// With more placements than this, a count for each value, which prunes, is taken to beat a visit to each.
const MOST_VISITS: f64 = 1e11;

/// What [`distribution`] sorts the placements by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Statistic {
    /// The squares that are neither occupied nor attacked.
    Safe,
    /// The pairs of pieces that have an attack between them. The default rule is [`Rule::Any`].
    Pairs,
}

impl Statistic {
    /// Every statistic.
    pub const ALL: &[Self] = &[Self::Safe, Self::Pairs];

    /// Its name in a request.
    pub fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Pairs => "pairs",
        }
    }

    /// The rule that holds unless others are chosen.
    pub fn default_rule(self) -> Option<Rule> {
        (self == Self::Pairs).then_some(Rule::Any)
    }

    /// An upper bound on the value. A shard does not learn when all placements are counted, and so needs it.
    fn most(self, problem: &Problem, greatest: u64) -> u64 {
        let pieces = problem.army.iter().fold(0u64, |sum, kind| sum.saturating_add(kind.quota.most));
        match self {
            Self::Safe => greatest,
            Self::Pairs => greatest.min(pieces.saturating_mul(pieces.saturating_sub(1)) / 2),
        }
    }

    /// The problem whose placements have this value. `greatest` is the number of squares or pairs that there are.
    fn with_value(self, problem: &Problem, value: u64, greatest: u64) -> Problem {
        let mut problem = problem.clone();
        match self {
            Self::Safe => {
                problem.rules.score =
                    Some(Score { occupied: true, squares: Quota::exactly(greatest - value) })
            }
            Self::Pairs => problem.rules.pairs = Some(Quota::exactly(value)),
        }
        problem
    }
}

/// Counts the placements by a statistic. In the polynomial, the coefficient of x^j is the number that have the
/// value j.
///
/// ```
/// use bezzel::{Options, Problem, Statistic, distribution};
///
/// let by_pairs = distribution(&Problem::parse("2x2", "2 rooks")?, Statistic::Pairs, &Options::default())?;
/// assert_eq!([0, 1].map(|pairs| by_pairs.polynomial.coefficient(&[pairs])), [2u8, 4].map(Into::into));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// As for [`count`](super::count).
pub fn distribution(problem: &Problem, statistic: Statistic, options: &Options) -> Result<ChessPolynomial> {
    let problem = match statistic.default_rule() {
        Some(rule) => problem.clone().with_default_rule(rule),
        None => problem.clone(),
    };
    let problem = &*with_optimum_resolved(&problem, options)?;
    let count = |problem: &Problem| {
        let counted = deferring_partial(count_classes(problem, Counted::WhereNeeded, options))?;
        Ok::<_, Error>(counted.ok().map(|(sum, verification)| (sum.total(), verification)))
    };
    let (all, terms) = (count(problem)?, terms(problem, statistic, options)?);
    let greatest = terms.len() as u64;
    if let Some((all, _)) = &all
        && let Some(polynomial) = in_one_pass(problem, terms, all, options)?
    {
        return Ok(ChessPolynomial { polynomial, verification: Verification::NotAsked });
    }
    let (mut left, mut verification) = all.unzip();
    let mut polynomial = Polynomial::ZERO;
    for value in 0..=statistic.most(problem, greatest) {
        if left == Some(BigUint::ZERO) {
            break;
        }
        let Some((number, own)) = count(&statistic.with_value(problem, value, greatest))? else { continue };
        left = left.map(|left| left - &number);
        polynomial.add_term(vec![value as u32], number);
        verification =
            verification.filter(|earlier| matches!(earlier, Verification::Unavailable(_))).or(Some(own));
    }
    options.budget.check_whole()?;
    Ok(ChessPolynomial { polynomial, verification: verification.unwrap_or(Verification::NotAsked) })
}

/// The conditions that the statistic counts, on the slots of the problem's model.
fn terms(problem: &Problem, statistic: Statistic, options: &Options) -> Result<Vec<Condition>> {
    let mut bare = problem.under_only(Rule::Any);
    bare.targets.clone_from(&problem.targets);
    bare.rules.score =
        (statistic == Statistic::Safe).then_some(Score { occupied: true, squares: Quota::ANY });
    let compiled = compile(&bare, Counted::WhereNeeded, &options.budget)?;
    match compiled.model.score {
        Some(score) => {
            Ok(score.covers.into_iter().map(|cover| Condition::met(Some(cover)).negated()).collect())
        }
        None => compiled.attacking_pairs(&options.budget),
    }
}

/// The whole polynomial at once, by the frontier engine or by a visit to each of `all` placements, if that looks
/// quicker than a count for each value.
fn in_one_pass(
    problem: &Problem,
    terms: Vec<Condition>,
    all: &BigUint,
    options: &Options,
) -> Result<Option<Polynomial>> {
    let budget = &options.budget;
    if options.engine.is_some()
        || options.verify
        || budget.shards().is_some()
        || problem.equivalence != Equivalence::default()
    {
        return Ok(None);
    }
    let all = all.to_f64().unwrap_or(f64::MAX);
    let by_values = terms.len() as f64 * (STEPS_PER_COUNT + STEPS_PER_VISIT * all);
    let compiled = compile(problem, Counted::WhereNeeded, budget)?.with_factors();
    // A visit to each placement takes no weights, and saves nothing in a checkpoint.
    let visit = (all <= MOST_VISITS && compiled.model.factors.is_empty() && budget.checkpoint().is_none())
        .then(|| rest_with_terms(&compiled, &terms))
        .flatten();
    let to_beat = visit.as_ref().map_or(by_values, |(model, terms)| {
        all * (STEPS_PER_VISIT + terms.steps() as f64) / (1 + model.symmetries.len()) as f64
    });
    let by_frontier = || {
        let planner = Planner::new(budget, None, false).without_enumeration(to_beat);
        let plan = planner.plan(&compiled.model.with_indicators(terms), &compiled.given)?;
        let sum = (plan.cost() <= to_beat).then(|| plan.execute(budget)).transpose()?;
        let last_power =
            |(powers, ways): (&[u32], &BigUint)| (powers[powers.len() - 1..].to_vec(), ways.clone());
        Ok(sum.map(|sum| sum.terms().map(last_power).collect()))
    };
    let unless_too_large = |sum| match sum {
        Err(Error::Limit(_) | Error::OutOfMemory(_)) => Ok(None),
        other => other,
    };
    match (unless_too_large(by_frontier())?, visit) {
        (None, Some((model, terms))) => unless_too_large(count_by_sum(&model, &terms, budget).map(Some)),
        (sum, _) => Ok(sum),
    }
}

/// The model and the terms that remain once the given pieces are placed, unless those pieces conflict.
fn rest_with_terms(compiled: &Compiled, terms: &[Condition]) -> Option<(Model, Terms)> {
    let rest = compiled.model.placing(&compiled.given)?;
    let mut substitutions = vec![Substitution::Empty; compiled.model.len()];
    compiled.given.iter().for_each(|&slot| substitutions[slot as usize] = Substitution::Occupied);
    (0..).zip(&rest.origins).for_each(|(new, &old)| substitutions[old as usize] = Substitution::Renamed(new));
    let term = |term: &Condition| (term.substituted(&|slot| substitutions[slot as usize]), 1);
    Some((rest.model, Terms::new(terms.iter().map(term).collect())))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::{Engine, reference};
    use crate::problem::random;

    proptest! {
        #![proptest_config(random::config(100))]

        #[test]
        fn one_pass_and_each_value_agree_with_the_reference(
            problem in random::ruled(random::problem(3, 2, random::piece())),
            statistic in prop::sample::select(Statistic::ALL),
        ) {
            let problem = random::thinned(problem, 5);
            let by = |engine| distribution(&problem, statistic, &Options { engine, ..Options::default() }).unwrap().polynomial;
            let (expected, options) = (by(Some(Engine::Reference)), Options::default());
            prop_assert_eq!(expected.total(), reference::polynomial(&problem, &options.budget).unwrap().total());
            prop_assert_eq!(&by(Some(Engine::Bound)), &expected);
            let terms = terms(&problem, statistic, &options).unwrap();
            let compiled = compile(&problem, Counted::WhereNeeded, &options.budget).unwrap();
            if let Some((model, terms)) = rest_with_terms(&compiled, &terms).filter(|_| problem.weights.is_none()) {
                prop_assert_eq!(&count_by_sum(&model, &terms, &options.budget).unwrap(), &expected);
            }
            let whole = in_one_pass(&problem, terms, &u64::MAX.into(), &options).unwrap();
            prop_assert!(whole.is_none_or(|whole| whole == expected));
        }
    }
}

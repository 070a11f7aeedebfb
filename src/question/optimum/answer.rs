//! An optimum, and what can be asked of it.

use std::io::Write;

use num_bigint::BigUint;

use super::quest::Quest;
use crate::error::{Error, Result};
use crate::problem::{Piece, Problem};
use crate::question::proof::refute;
use crate::question::symmetry::count_and_distinct;
use crate::question::{Options, Placement, Placements, Verification, list};

/// Classes of optima that are listed for a tally.
const MOST_TALLIED: u32 = 100_000;

/// The answer of [`optimum`](super::optimum).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optimum {
    /// The best value found. If proved and nothing, no placement obeys the rules.
    pub value: Option<u64>,
    /// Whether nothing is better.
    pub proved: bool,
    /// No placement is better than this. It is the value, if that is proved.
    pub bound: Option<u64>,
    /// A placement with the value, which has passed [`Placement::check`].
    pub example: Option<Placement>,
    /// Why the value is not proved.
    pub stopped: Option<Error>,
    /// Whether a second method confirmed that nothing is better.
    pub verification: Verification,
    pub(super) quest: Quest,
}

/// How many placements have an optimum's value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optima {
    /// In all.
    pub count: BigUint,
    /// Up to symmetry.
    pub distinct: BigUint,
    /// Whether a second method confirmed both.
    pub verification: Verification,
}

impl Optimum {
    /// What the value counts: `pieces`, `squares` or `k`.
    pub fn unit(&self) -> &'static str {
        if self.quest.counts_squares() {
            "squares"
        } else if self.quest.is_about_k() {
            "k"
        } else {
            "pieces"
        }
    }

    fn problems(&self) -> Result<Vec<Problem>> {
        self.value.map_or(Ok(Vec::new()), |value| self.quest.with_value(value))
    }

    /// The placements that have the value.
    ///
    /// # Errors
    /// As for [`count`](crate::count).
    pub fn count(&self, options: &Options) -> Result<Optima> {
        // The SAT solver does not count.
        let options = Options {
            engine: options.engine.filter(|&engine| engine != crate::engine::Engine::Sat),
            ..options.clone()
        };
        let mut sum =
            Optima { count: BigUint::ZERO, distinct: BigUint::ZERO, verification: Verification::NotAsked };
        for problem in self.problems()? {
            let (count, distinct, verification) = count_and_distinct(&problem, &options)?;
            (sum.count, sum.distinct) = (sum.count + count, sum.distinct + distinct);
            if !matches!(sum.verification, Verification::Unavailable(_)) {
                sum.verification = verification;
            }
        }
        Ok(sum)
    }

    /// One placement of each class that has the value, or all of them.
    ///
    /// # Errors
    /// As for [`list`].
    pub fn list(&self, distinct: bool, options: &Options) -> Result<Placements> {
        let listed = |mut problem: Problem| {
            problem.sameness.distinct = distinct;
            list(&problem, options)
        };
        Ok(Placements::chained(self.problems()?.into_iter().map(listed).collect::<Result<_>>()?))
    }

    /// Writes a `formula` in DIMACS which says that some placement is better, and a `proof` in LRAT
    /// that refutes it. The SAT solver is poor at counting, so this may take far longer than the
    /// optimum did.
    ///
    /// # Errors
    /// A better placement exists, writing fails, the budget is spent, or the build has no solver.
    pub fn prove(&self, formula: &mut dyn Write, proof: &mut dyn Write, options: &Options) -> Result<()> {
        refute(&self.quest.widest, &self.quest.better_than(self.value)?, formula, proof, &options.budget)
    }

    /// If the best coverage is one square short: for each piece of the army, and first for no piece,
    /// in how many classes of optima it stands on the unguarded square. `counts` must be this optimum's;
    /// with more than 100,000 classes there is no tally.
    ///
    /// # Errors
    /// As for [`list`].
    #[expect(clippy::type_complexity)]
    pub fn on_the_unguarded_square(
        &self,
        counts: &Optima,
        options: &Options,
    ) -> Result<Option<Vec<(Option<&Piece>, u32)>>> {
        let problem = &self.quest.widest;
        let counts_attacks = problem.rules.score.is_some_and(|score| !score.occupied);
        if !counts_attacks
            || counts.distinct > MOST_TALLIED.into()
            || self.value.is_none_or(|value| value + 1 != problem.targets().count() as u64)
        {
            return Ok(None);
        }
        let mut tally: Vec<_> =
            [None].into_iter().chain(problem.pieces().map(Some)).map(|piece| (piece, 0)).collect();
        for placement in self.list(true, options)? {
            let verdict = placement?.check(&options.budget)?;
            let standing = verdict.unguarded.first().and_then(|&cell| verdict.man_on(cell));
            tally[standing.map_or(0, |man| man.kind + 1)].1 += 1;
        }
        Ok(Some(tally))
    }
}

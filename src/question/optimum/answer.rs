//! The answer to an optimum question, and the further questions about it: how many placements are optimal,
//! which they are, and a proof that none is better.

use std::io::Write;

use num_bigint::BigUint;

use super::optimisation::Optimisation;
use crate::engine::Engine;
use crate::error::{Complaint, Error, Result};
use crate::problem::{Piece, Problem};
use crate::question::list::{gathered, of_given};
use crate::question::proof::refute;
use crate::question::symmetry::count_and_distinct;
use crate::question::{Options, Placement, Placements, Verification, list};

/// At most this many symmetry classes of optimal coverages are held in memory at once.
const MOST_COLLECTED_CLASSES: usize = 100_000;

/// The answer of [`optimum`](super::optimum).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optimum {
    /// The best value found. If it is `None` and [`Self::proved`] is true, no placement obeys the rules.
    pub value: Option<u64>,
    /// Whether it is proved that no placement is better.
    pub proved: bool,
    /// No placement has a better value than this. It equals [`Self::value`] once that is proved.
    pub bound: Option<u64>,
    /// A placement that has the value. It has passed [`Placement::check`].
    pub example: Option<Placement>,
    /// What stopped the search, if the value is not proved.
    pub stopped: Option<Error>,
    /// Whether a second method confirmed that nothing is better.
    pub verification: Verification,
    pub(super) optimisation: Optimisation,
    /// The number of optimal placements, if the search has counted them.
    pub(super) ways: Option<BigUint>,
}

/// The answer of [`Optimum::count`]: how many placements have the optimal value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optima {
    /// The number of optimal placements.
    pub count: BigUint,
    /// The number of optimal placements up to symmetry.
    pub distinct: BigUint,
    /// Where the best coverage misses exactly one square, this says what stands on that square. The first
    /// entry, `None`, has the number of symmetry classes in which the square is empty, and an entry for each
    /// piece of the army follows. It is given only if there are at most about 100,000 classes.
    pub on_unguarded_square: Option<Vec<(Option<Piece>, usize)>>,
    /// Whether a second method confirmed the two numbers.
    pub verification: Verification,
}

impl Optimum {
    /// An optimum that is known without a search, so that its placements are not yet counted.
    pub(super) fn without_search(
        optimisation: Optimisation,
        value: Option<u64>,
        example: Option<Placement>,
        verification: Verification,
    ) -> Self {
        Self {
            value,
            proved: true,
            bound: value,
            example,
            stopped: None,
            verification,
            optimisation,
            ways: None,
        }
    }

    /// What the value counts: `pieces`, `squares`, `safe squares`, `weight` or `k`.
    pub fn unit(&self) -> &'static str {
        if self.optimisation.is_about_safety {
            "safe squares"
        } else if self.optimisation.is_about_weight() {
            "weight"
        } else if self.optimisation.counts_squares() {
            "squares"
        } else if self.optimisation.is_about_k() {
            "k"
        } else {
            "pieces"
        }
    }

    /// The value as the search has it.
    fn objective(&self) -> Option<u64> {
        self.value.map(|value| self.optimisation.mirrored(value))
    }

    /// Ordinary problems that together have the placements with the value.
    fn problems(&self) -> Result<Vec<Problem>> {
        let with = if self.proved { Optimisation::with_best_value } else { Optimisation::with_value };
        let problems = self.objective().map_or(Ok(Vec::new()), |value| with(&self.optimisation, value))?;
        if problems.len() > 1 && self.optimisation.relaxed.group()?.swaps_sides() {
            let complaint =
                Complaint::new("colours cannot be swapped among optima that share out several ranges");
            return Err(complaint
                .about("group")
                .mend("leave the numbers free, write them with k, or leave `colours` out")
                .into());
        }
        Ok(problems)
    }

    /// Counts the placements that have the value, in all and up to symmetry.
    ///
    /// # Errors
    /// As for [`count`](crate::count).
    pub fn count(&self, options: &Options) -> Result<Optima> {
        let mut sum = Optima {
            count: BigUint::ZERO,
            distinct: BigUint::ZERO,
            on_unguarded_square: None,
            verification: Verification::NotAsked,
        };
        if (self.is_one_short() || self.optimisation.is_one_position(options))
            && let Some(classes) = self.collected_classes(options)?
        {
            sum.on_unguarded_square =
                self.is_one_short().then(|| self.on_unguarded_square(&classes, options)).transpose()?;
            if !options.verify && options.engine.is_none() {
                return Ok(Optima {
                    count: classes.iter().map(|&(_, size)| size).sum(),
                    distinct: classes.len().into(),
                    ..sum
                });
            }
        }
        // The SAT solver does not count.
        let mut options =
            Options { engine: options.engine.filter(|&engine| engine != Engine::Sat), ..options.clone() };
        let problems = self.problems()?;
        let is_plain_run = options.budget.shards().is_none() && !options.verify;
        let ways = self.ways.as_ref().filter(|_| problems.len() == 1 && is_plain_run);
        for problem in problems {
            options.optimal = self.optimisation.optimal_kind(&problem).filter(|_| self.proved);
            let (count, distinct, verification) = match count_and_distinct(&problem, ways, &options) {
                Err(Error::Partial) => continue,
                counted => counted?,
            };
            (sum.count, sum.distinct) = (sum.count + count, sum.distinct + distinct);
            if !matches!(sum.verification, Verification::Unavailable(_)) {
                sum.verification = verification;
            }
        }
        options.budget.check_whole().map(|()| sum)
    }

    /// Computes [`Optima::on_unguarded_square`] from the classes.
    fn on_unguarded_square(
        &self,
        classes: &[(Placement, usize)],
        options: &Options,
    ) -> Result<Vec<(Option<Piece>, usize)>> {
        let pieces = [None].into_iter().chain(self.optimisation.relaxed.pieces().cloned().map(Some));
        let mut tally: Vec<_> = pieces.map(|piece| (piece, 0)).collect();
        for (placement, _) in classes {
            let verdict = placement.check(&options.budget)?;
            let standing = verdict.unguarded.first().and_then(|&cell| verdict.man_on(cell));
            tally[standing.map_or(0, |man| man.kind + 1)].1 += 1;
        }
        Ok(tally)
    }

    /// Whether the value is a coverage that leaves exactly one target square unattacked.
    fn is_one_short(&self) -> bool {
        let problem = &self.optimisation.relaxed;
        problem.rules.score.is_some_and(|score| !score.occupied)
            && self.value.is_some_and(|value| value + 1 == problem.targets().count() as u64)
    }

    /// For a coverage with few optima, one placement of each symmetry class with the size of that class.
    fn collected_classes(&self, options: &Options) -> Result<Option<Vec<(Placement, usize)>>> {
        match &self.problems()?[..] {
            [only] if only.equivalence.kind.is_some() => Ok(None),
            [only] if self.optimisation.is_one_position(options) => of_given(only, &options.budget).map(Some),
            [only] if self.optimisation.counts_squares() => {
                gathered(only, MOST_COLLECTED_CLASSES, &options.budget)
            }
            _ => Ok(None),
        }
    }

    /// Lists the placements that have the value, one from each symmetry class.
    ///
    /// # Errors
    /// As for [`list`].
    pub fn classes(&self, options: &Options) -> Result<Placements> {
        if let Some(classes) = self.collected_classes(options)? {
            return Ok(Placements::of(classes.into_iter().map(|(placement, _)| Ok(placement))));
        }
        let lists = self.problems()?.into_iter().map(|problem| list(&problem.distinct(), options));
        Ok(Placements::of(lists.collect::<Result<Vec<_>>>()?.into_iter().flatten()))
    }

    /// Writes a certificate of optimality that an outside checker can confirm. `formula` receives a DIMACS
    /// formula which says that some placement is better, and `proof` receives its refutation in LRAT. A SAT
    /// solver is poor at counting arguments, so this may take far longer than finding the optimum did.
    ///
    /// # Errors
    /// Fails if a better placement exists, if writing fails, if the budget is spent, or if the build has no
    /// SAT solver.
    pub fn prove(&self, formula: &mut dyn Write, proof: &mut dyn Write, options: &Options) -> Result<()> {
        refute(
            &self.optimisation.relaxed,
            &self.optimisation.better_than(self.objective())?,
            formula,
            proof,
            &options.budget,
        )
    }
}

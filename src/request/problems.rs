//! The problems that a request asks about: a family, with the values of n.

use super::numbers::Numbers;
use super::session::Session;
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::problem::{Family, Problem};

/// A family, with the values of n that are asked for.
pub(super) struct Problems {
    pub family: Family,
    pub values: Option<Numbers>,
}

/// What a command makes of the army.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// It places the army.
    Army,
    /// It places the army, and its answer names squares, which must agree with the board's own labels.
    ArmyOnNamedSquares,
    /// It takes the pieces as they stand, with or without an army.
    Position,
    /// Without an army, it takes the kinds that the board shows.
    AnyArmy,
}

impl Session<'_> {
    /// Reads the problem of a command that counts or lists placements, or under `distinct` their classes.
    pub(super) fn placements_problem(&self, reading: Reading) -> Result<Problems> {
        self.request.requires("group", &["distinct"])?;
        let problems = self.problems(reading)?;
        if self.request.distinct {
            self.warn_of_unused_targets(&problems);
        } else {
            problems.refuse_unused_targets()?;
        }
        Ok(problems)
    }

    /// Reads the problem. The caller decides what targets mean where no rule covers them.
    pub(super) fn problems(&self, reading: Reading) -> Result<Problems> {
        let request = self.request;
        let values = request.numbers()?;
        let family = self.family(reading)?;
        if values.is_some() && !family.uses_n() {
            let cause = phrase![field("n"), " is given, but neither the board nor the army uses n"];
            let mend = phrase!["write them in n, as in `nxn n queens`, or ", leave_out(field("n"))];
            return Err(Complaint::new(cause).mend(mend).into());
        }
        Ok(Problems { family, values })
    }

    pub(super) fn warn_of_unused_targets(&self, problems: &Problems) {
        if problems.family.has_unused_targets() {
            self.warn(phrase![
                "no rule here covers the ",
                field("targets"),
                ", so they only cut the group of symmetries"
            ]);
        }
    }

    /// Calls `answer` for each value of n, in order.
    pub(super) fn for_each(
        &self,
        problems: &Problems,
        answer: &mut dyn FnMut(&Problem, Option<u64>) -> Result<()>,
    ) -> Result<()> {
        for (index, (n, problem)) in problems.each().enumerate() {
            let problem = problem?;
            self.begin(n)?;
            if index == 0 {
                self.describe(&problems.family);
            }
            match answer(&problem, n) {
                // A shard or an estimate has no answer, and goes on to the next n.
                Err(Error::Partial) => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }
}

impl Problems {
    /// For an answer that the symmetries do not change, so that targets matter to a cover alone.
    pub fn refuse_unused_targets(&self) -> Result<()> {
        if !self.family.has_unused_targets() {
            return Ok(());
        }
        let cause = phrase![field("targets"), " names the squares to cover, but no rule here covers any"];
        let rule = |rules| field("rule").with(rules);
        let mend =
            phrase!["add ", rule("cover"), " or ", rule("peace,cover"), ", or ", leave_out(field("targets"))];
        Err(Complaint::new(cause).mend(mend).into())
    }

    /// Refuses several values of n. `why` says what takes only one problem.
    pub fn refuse_several(&self, why: impl Into<crate::error::Phrase>) -> Result<()> {
        if self.values.as_ref().is_none_or(|values| values.each().nth(1).is_none()) {
            return Ok(());
        }
        let complaint = Complaint::new(phrase![why.into(), ", but ", field("n"), " asks for several"]);
        Err(complaint.about("n").mend("give one value of n").into())
    }

    /// Each problem with its n, made only when its turn comes.
    pub fn each(&self) -> impl Iterator<Item = (Option<u64>, Result<Problem>)> {
        let only = self.values.is_none().then(|| (None, self.family.problem()));
        let several = self.values.iter().flat_map(Numbers::each).map(|n| (Some(n), self.family.at(n)));
        only.into_iter().chain(several)
    }
}

//! The problems that a request asks about: a family, with the values of m and n.

use std::borrow::Cow;

use super::ranges::Ranges;
use super::session::Session;
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::problem::{Family, Problem, Sizes};

/// A family, with the values of m and n that are asked for.
pub(super) struct Problems {
    pub family: Family,
    pub ranges: Ranges,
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
    /// It takes no army, and places any number of rooks.
    Rooks,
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
        let ranges = request.ranges()?;
        let family = self.family(reading)?;
        if ranges.n.is_some() && !family.uses_n() {
            let cause = phrase![field("n"), " is given, but neither the board nor the army uses n"];
            let mend = phrase!["write them in n, as in `nxn n queens`, or ", leave_out(field("n"))];
            return Err(Complaint::new(cause).mend(mend).into());
        }
        if ranges.m.is_some() && !family.uses_m() {
            let cause = phrase![field("m"), " is given, but neither the board nor the army uses m"];
            let mend = phrase!["write them in m, as in `mxn kings`, or ", leave_out(field("m"))];
            return Err(Complaint::new(cause).mend(mend).into());
        }
        Ok(Problems { family, ranges })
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

    /// Calls `answer` for each problem, in order.
    pub(super) fn for_each(
        &self,
        problems: &Problems,
        answer: &mut dyn FnMut(&Problem, Sizes) -> Result<()>,
    ) -> Result<()> {
        for (index, (sizes, problem)) in problems.each().enumerate() {
            self.check_wants_more()?;
            let problem = problem?;
            self.begin(sizes)?;
            if index == 0 {
                self.describe(&problems.family);
            }
            match answer(&problem, sizes) {
                // A shard or an estimate has no answer, and goes on to the next problem.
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

    /// Refuses several values of m or n. `why` says what takes only one problem.
    pub fn refuse_several(&self, why: impl Into<crate::error::Phrase>) -> Result<()> {
        let Some((size, _)) = self.ranges.several().next() else { return Ok(()) };
        let complaint = Complaint::new(phrase![why.into(), ", but ", field(size), " asks for several"]);
        Err(complaint.about(size).mend(format!("give one value of {size}")).into())
    }

    /// The family in n alone.
    pub fn with_m(&self, m: Option<u64>) -> Cow<'_, Family> {
        m.map_or(Cow::Borrowed(&self.family), |m| Cow::Owned(self.family.clone().with_m(m)))
    }

    /// Each problem with its sizes, made only when its turn comes.
    pub fn each(&self) -> impl Iterator<Item = (Sizes, Result<Problem>)> {
        self.ranges.each().map(|sizes| {
            let family = self.with_m(sizes.m);
            (sizes, sizes.n.map_or_else(|| family.problem(), |n| family.at(n)))
        })
    }
}

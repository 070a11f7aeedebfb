//! The placements themselves: all of them in a repeatable order, or drawn uniformly at random.

mod domain;
mod every;
mod gathered;
mod samples;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(super) use domain::Domain;
use every::EveryPlacement;
pub(super) use gathered::{gathered, of_given};
use samples::Samples;

use super::optimum::with_optimum_resolved;
use super::symmetry::kind_asked;
use super::{Chequering, Options, Placement};
use crate::algebra::Subgroup;
use crate::error::Result;
use crate::problem::{Man, Problem, Symmetry, SymmetryGroup};
use crate::run::Budget;

/// An iterator over placements. Each one is found when it is asked for, and has passed [`Placement::check`].
/// After an error, the iterator ends.
pub struct Placements(Option<Box<dyn Iterator<Item = Result<Placement>> + Send>>);

/// Produces placements that have not been checked yet.
trait Source: Send + 'static {
    fn next(&mut self) -> Result<Option<Placement>>;
}

impl Placements {
    pub(super) fn of(placements: impl Iterator<Item = Result<Placement>> + Send + 'static) -> Self {
        Self(Some(Box::new(placements)))
    }

    fn checked(mut source: impl Source, options: &Options) -> Self {
        let budget = options.budget.clone();
        Self::of(
            std::iter::from_fn(move || source.next().transpose())
                .map(move |placement| placement?.checked(&budget)),
        )
    }
}

impl Iterator for Placements {
    type Item = Result<Placement>;

    fn next(&mut self) -> Option<Result<Placement>> {
        let next = self.0.as_mut()?.next();
        if !matches!(next, Some(Ok(_))) {
            self.0 = None;
        }
        next
    }
}

impl std::fmt::Debug for Placements {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Placements").finish_non_exhaustive()
    }
}

/// Lists every placement once. For a [`Problem::distinct`], it lists one placement of each symmetry class.
///
/// The order is the same on every run, and the memory does not grow with the number of placements. Of the
/// options, only the budget applies.
///
/// ```
/// use bezzel::{Options, Problem, list};
///
/// let queens = Problem::parse("8x8", "8 queens")?.distinct();
/// let classes = list(&queens, &Options::default())?.collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(classes.len(), 12);
/// assert_eq!(classes.iter().filter(|class| class.symmetry() == Some("half turn")).count(), 1);
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if the problem is past a limit, or if the budget is spent.
pub fn list(problem: &Problem, options: &Options) -> Result<Placements> {
    Ok(Placements::checked(
        EveryPlacement::new(
            Classes::of(&*with_optimum_resolved(problem, options)?, &options.budget)?,
            &options.budget,
        )?,
        options,
    ))
}

/// Draws placements independently and uniformly at random. For a [`Problem::distinct`], the draws are uniform
/// over the symmetry classes.
///
/// The same seed gives the same draws. The iterator never ends, unless there is no placement.
/// [`Options::verify`] does not apply.
///
/// ```
/// use bezzel::{Options, Problem, sample};
///
/// let rooks = Problem::parse("30x30", "30 rooks")?;
/// for placement in sample(&rooks, 7, &Options::default())?.take(3) {
///     assert_eq!(placement?.pieces().len(), 30);
/// }
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// As for [`list`].
pub fn sample(problem: &Problem, seed: u64, options: &Options) -> Result<Placements> {
    Ok(Placements::checked(
        Samples::new(
            Classes::of(&*with_optimum_resolved(problem, options)?, &options.budget)?,
            seed,
            options,
        )?,
        options,
    ))
}

/// A problem, with the group whose orbits are its classes of placements.
struct Classes {
    problem: Arc<Problem>,
    group: SymmetryGroup,
    /// The symmetries that must keep each placement.
    fixing: Vec<Symmetry>,
    /// If set, only the classes with this kind of symmetry are wanted.
    kind: Option<String>,
}

/// A class of placements.
struct Class {
    /// The canonical form, which is the least member.
    least: (Vec<Man>, Chequering),
    /// The stabiliser of that member.
    stabiliser: Subgroup,
    /// The number of members.
    size: usize,
}

impl Classes {
    fn of(problem: &Problem, budget: &Budget) -> Result<Self> {
        let group = problem.identifying_group()?;
        let (fixing, kind) = (problem.fixing()?, kind_asked(problem, &group, budget)?);
        Ok(Self { problem: Arc::new(problem.clone()), group, fixing, kind })
    }

    fn wants(&self, stabiliser: &Subgroup) -> bool {
        self.kind.as_ref().is_none_or(|kind| *kind == self.group.kind(stabiliser))
    }

    fn chequerings(&self) -> &'static [Chequering] {
        &[Chequering::DarkA1, Chequering::LightA1][..self.problem.chequerings()]
    }

    /// The image of a colouring under a symmetry.
    fn image(&self, symmetry: &Symmetry, chequering: Chequering) -> Chequering {
        let other =
            self.chequerings().iter().find(|&&other| other != chequering && !symmetry.keeps_chequering());
        other.copied().unwrap_or(chequering)
    }

    /// The class of a placement. Its members are those of its images that are as symmetric as they must be.
    fn class_of(&self, men: &[Man], chequering: Chequering) -> Class {
        let images = |men: &[Man], chequering| -> Vec<_> {
            let image = |symmetry| (self.problem.image(symmetry, men), self.image(symmetry, chequering));
            self.group.symmetries.iter().map(image).collect()
        };
        let mut members = images(men, chequering);
        members
            .retain(|(men, _)| self.fixing.iter().all(|symmetry| self.problem.image(symmetry, men) == *men));
        let (number, least) = (members.len(), members.into_iter().min().expect("a group has its identity"));
        let stabiliser: Subgroup = (0..)
            .zip(images(&least.0, least.1))
            .filter(|(_, image)| *image == least)
            .map(|(element, _)| element)
            .collect();
        Class { least, size: number / stabiliser.len(), stabiliser }
    }

    fn placement(&self, mut men: Vec<Man>, chequering: Chequering, stabiliser: &Subgroup) -> Placement {
        let equivalence = &self.problem.equivalence;
        men.sort_unstable();
        Placement {
            problem: Arc::clone(&self.problem),
            men,
            symmetry: equivalence.distinct.then(|| self.group.kind(stabiliser)),
            caption: None,
            chequering: equivalence.chequered.then_some(chequering),
        }
    }
}

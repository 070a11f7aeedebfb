//! Burnside's lemma: the number of classes is the mean number of placements that a symmetry fixes.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;

use super::optimum::settled;
use super::solve::solve;
use super::{Options, Verification};
use crate::algebra::{Polynomial, Subgroup};
use crate::error::Result;
use crate::model::Counted;
use crate::problem::{Problem, SymmetryGroup};

/// The answer of [`symmetry`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Burnside {
    /// The number of placements.
    pub count: BigUint,
    /// The number of orbits: of placements up to symmetry.
    pub distinct: BigUint,
    /// Each symmetry of the problem by name, with the number of placements that it fixes.
    pub fixed: Vec<(&'static str, BigUint)>,
    /// The orbits by kind of symmetry, the least symmetric first. Kinds with no orbit are left out.
    pub orbits: Vec<Orbits>,
    /// Whether a second method confirmed the numbers.
    pub verification: Verification,
}

/// The orbits whose placements have one kind of symmetry.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Orbits {
    /// As for [`Placement::symmetry`](super::Placement::symmetry).
    pub kind: &'static str,
    /// How many placements each orbit has.
    pub size: usize,
    /// How many orbits there are.
    pub number: BigUint,
}

impl Burnside {
    /// The number of orbits of each size that occurs.
    pub fn orbit_sizes(&self) -> BTreeMap<usize, BigUint> {
        let mut sizes = BTreeMap::<usize, BigUint>::new();
        self.orbits.iter().for_each(|orbits| *sizes.entry(orbits.size).or_default() += &orbits.number);
        sizes
    }
}

/// Counts the placements that each symmetry fixes, and the orbits by their kind of symmetry.
///
/// ```
/// use bezzel::{Options, Problem, symmetry};
///
/// let queens = symmetry(&Problem::parse("8x8", "8 queens")?, &Options::default())?;
/// assert_eq!(queens.distinct, 12u32.into());
/// assert_eq!((queens.orbits[1].kind, &queens.orbits[1].number), ("half turn", &1u32.into()));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// As for [`count`](super::count).
pub fn symmetry(problem: &Problem, options: &Options) -> Result<Burnside> {
    let problem = &*settled(problem, options)?;
    let group = problem.group();
    let subgroups = group.table.subgroups();
    let (fixed, verification) = fixed_by(problem, &group, &subgroups, Counted::WhereNeeded, options)?;
    let fixed: BTreeMap<&Subgroup, BigUint> =
        subgroups.iter().zip(fixed.iter().map(Polynomial::total)).collect();

    // What a subgroup fixes has it or a larger one as its stabiliser, and the larger come first.
    let mut stabilised: Vec<BigUint> = Vec::new();
    let mut kinds = BTreeMap::<_, BigUint>::new();
    for subgroup in &subgroups {
        let larger = subgroups.iter().zip(&stabilised).filter(|(larger, _)| larger.is_superset(subgroup));
        let placements = &fixed[subgroup] - larger.map(|(_, placements)| placements).sum::<BigUint>();
        *kinds.entry((subgroup.len(), group.kind(subgroup))).or_default() += &placements;
        stabilised.push(placements);
    }
    let orbits = |((order, kind), placements): ((usize, _), BigUint)| {
        let size = group.table.order() / order;
        Orbits { kind, size, number: placements / size }
    };
    let orbits: Vec<Orbits> =
        kinds.into_iter().filter(|(_, placements)| !placements.is_zero()).map(orbits).collect();
    let named = group.symmetries.iter().enumerate();
    let fixed: Vec<_> = named
        .map(|(element, symmetry)| (symmetry.name, fixed[&group.table.generated_by(&[element])].clone()))
        .collect();
    Ok(Burnside {
        count: fixed[0].1.clone(),
        distinct: orbits.iter().map(|orbits| &orbits.number).sum(),
        fixed,
        orbits,
        verification,
    })
}

/// The polynomial of a problem's placements, or of their classes if it asks for those.
pub(super) fn tally(
    problem: &Problem,
    counted: Counted,
    options: &Options,
) -> Result<(Polynomial, Verification)> {
    let problem = &*settled(problem, options)?;
    burnside(problem, &problem.identifying_group(), counted, options)
        .map(|(_, classes, verification)| (classes, verification))
}

/// The number of placements, and of their classes.
pub(super) fn count_and_distinct(
    problem: &Problem,
    options: &Options,
) -> Result<(BigUint, BigUint, Verification)> {
    let (all, classes, verification) = burnside(problem, &problem.group(), Counted::WhereNeeded, options)?;
    Ok((all, classes.total(), verification))
}

/// The number of placements, and the polynomial of their orbits under a group.
fn burnside(
    problem: &Problem,
    group: &SymmetryGroup,
    counted: Counted,
    options: &Options,
) -> Result<(BigUint, Polynomial, Verification)> {
    let cycles: Vec<Subgroup> =
        (0..group.table.order()).map(|element| group.table.generated_by(&[element])).collect();
    let (fixed, verification) = fixed_by(problem, group, &cycles, counted, options)?;
    let (all, mut sum) = (fixed[0].total(), Polynomial::ZERO);
    fixed.into_iter().for_each(|fixed| sum.add(fixed));
    Ok((all, sum.scaled(1, cycles.len()), verification))
}

/// The placements that each subgroup fixes. Conjugate subgroups fix equally many, so one is counted.
fn fixed_by(
    problem: &Problem,
    group: &SymmetryGroup,
    subgroups: &[Subgroup],
    counted: Counted,
    options: &Options,
) -> Result<(Vec<Polynomial>, Verification)> {
    let classes: Vec<Subgroup> =
        subgroups.iter().map(|subgroup| group.table.least_conjugate(subgroup)).collect();
    // On a chequered board, a symmetry that swaps the colours fixes nothing.
    let may_fix = |class: &&Subgroup| {
        problem.chequerings() == 1 || group.members(class).iter().all(|symmetry| symmetry.keeps_colours())
    };
    let mut wanted: Vec<&Subgroup> = classes.iter().filter(may_fix).collect();
    wanted.sort();
    wanted.dedup();
    let members: Vec<_> = wanted.iter().map(|class| group.members(class)).collect();
    let (fixed, verification) = solve(problem, &members, counted, options)?;
    let of = |class| {
        wanted
            .binary_search(&class)
            .map_or(Polynomial::ZERO, |index| fixed[index].scaled(problem.chequerings(), 1))
    };
    Ok((classes.iter().map(of).collect(), verification))
}

#[cfg(test)]
mod tests;

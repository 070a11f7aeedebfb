//! Counting up to symmetry. By Burnside's lemma, the number of orbits is the mean number of placements that a
//! symmetry fixes.

mod stabilisers;

use std::collections::BTreeMap;

use num_bigint::BigUint;
use stabilisers::{Stabilisers, all_subgroups, unnormalised_fixing, wanted_kind};

use super::optimum::with_optimum_resolved;
use super::solve::{deferring_partial, solve};
use super::{Options, Verification};
use crate::algebra::{Class, Lattice, Polynomial};
use crate::error::{Complaint, Result};
use crate::model::Counted;
use crate::problem::{Kind, Problem, Symmetry, SymmetryGroup};
use crate::run::Budget;

/// The answer of [`symmetry`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Burnside {
    /// The number of placements.
    pub count: BigUint,
    /// The number of orbits, which is the number of placements up to symmetry. If the problem asks for one kind of
    /// symmetry, or for fixed placements, only the orbits that have such a placement count.
    pub distinct: BigUint,
    /// Each symmetry of the problem by name, with the number of placements that it fixes.
    pub fixed: Vec<(String, BigUint)>,
    /// The orbits by kind of symmetry, the least symmetric first. Kinds with no orbit are left out.
    pub orbits: Vec<Orbits>,
    /// Whether a second method confirmed the numbers.
    pub verification: Verification,
}

/// The orbits whose placements have one kind of symmetry.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Orbits {
    /// The kind of symmetry, named as by [`Placement::symmetry`](super::Placement::symmetry).
    pub kind: String,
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
/// assert_eq!((&*queens.orbits[1].kind, &queens.orbits[1].number), ("half turn", &1u32.into()));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// As for [`count`](super::count).
pub fn symmetry(problem: &Problem, options: &Options) -> Result<Burnside> {
    let options = &Options { optimal: problem.optimal_kind(), ..options.clone() };
    let problem = &*with_optimum_resolved(problem, options)?;
    let group = problem.group()?;
    let mut lease = options.budget.lease(0)?;
    let lattice = all_subgroups(&group, &mut lease, &options.budget)?;
    // Where only some classes are wanted, conjugate symmetries may fix different numbers, so each is counted.
    let each: Vec<_> =
        (0..group.symmetries.len()).map(|element| group.members(&[element][..element.min(1)])).collect();
    let by_each = needs_stabilisers(problem, &group)?
        .then(|| fixed_by(problem, &each, Counted::WhereNeeded, None, options));
    let by_each = by_each.map(deferring_partial).transpose()?;
    let Stabilisers { fixed, orbits, verification } =
        Stabilisers::of(problem, &group, &lattice, Counted::WhereNeeded, options)?;
    let mut kinds = BTreeMap::<_, BigUint>::new();
    for (class, number) in orbits {
        *kinds.entry((class.order(), group.kind(&class.conjugates[0]))).or_default() += number.total();
    }
    let orbits = |((order, kind), number): ((usize, _), BigUint)| Orbits {
        kind: String::from(kind),
        size: group.table.order() / order,
        number,
    };
    let orbits: Vec<Orbits> = kinds.into_iter().map(orbits).collect();
    let fixed: Vec<BigUint> = match by_each {
        Some(each) => each?.0.iter().map(Polynomial::total).collect(),
        None => lattice.cycles.iter().map(|&class| fixed[class].total()).collect(),
    };
    let names = group.symmetries.iter().map(|symmetry| problem.board.geometry.name(symmetry));
    Ok(Burnside {
        count: fixed[0].clone(),
        distinct: orbits.iter().map(|orbits| &orbits.number).sum(),
        fixed: names.zip(fixed).collect(),
        orbits,
        verification,
    })
}

/// Whether only some of the group's classes are wanted, so that Burnside's lemma alone does not count them.
fn needs_stabilisers(problem: &Problem, group: &SymmetryGroup) -> Result<bool> {
    Ok(problem.equivalence.kind.is_some() || unnormalised_fixing(problem, group)?.is_some())
}

/// The kind of symmetry that a problem asks for, as its group names it.
pub(super) fn kind_asked(
    problem: &Problem,
    group: &SymmetryGroup,
    budget: &Budget,
) -> Result<Option<String>> {
    if problem.equivalence.kind.is_none() {
        return Ok(None);
    }
    wanted_kind(problem, group, &all_subgroups(group, &mut budget.lease(0)?, budget)?)
}

/// The polynomial of a problem's placements, or of their symmetry classes if the problem asks for those.
pub(super) fn count_classes(
    problem: &Problem,
    counted: Counted,
    options: &Options,
) -> Result<(Polynomial, Verification)> {
    let options = &Options { optimal: problem.optimal_kind(), ..options.clone() };
    let problem = &*with_optimum_resolved(problem, options)?;
    let group = problem.identifying_group()?;
    let has_range = |kind: &Kind| kind.piece.side().is_some() && kind.quota.least < kind.quota.most;
    let swaps_sides = group.swaps_sides() || problem.fixing()?.iter().any(Symmetry::swaps_sides);
    if counted == Counted::EveryKind && swaps_sides && problem.army.iter().any(has_range) {
        let complaint = Complaint::new("when colours are swapped, a class has no one number of each kind");
        return Err(complaint
            .about("army")
            .mend("give the coloured pieces exact numbers, or use `count`")
            .into());
    }
    if needs_stabilisers(problem, &group)? {
        return by_stabilisers(problem, &group, counted, options);
    }
    burnside(problem, &group, counted, None, options)
        .map(|(_, classes, verification)| (classes, verification))
}

/// The number of placements, and the number of their symmetry classes. The first may be `known` already.
pub(super) fn count_and_distinct(
    problem: &Problem,
    known: Option<&BigUint>,
    options: &Options,
) -> Result<(BigUint, BigUint, Verification)> {
    let group = problem.group()?;
    if needs_stabilisers(problem, &group)? {
        let all = deferring_partial(fixed_by(problem, &[Vec::new()], Counted::WhereNeeded, known, options))?;
        let (classes, verification) = by_stabilisers(problem, &group, Counted::WhereNeeded, options)?;
        return Ok((all?.0[0].total(), classes.total(), verification));
    }
    let (all, classes, verification) = burnside(problem, &group, Counted::WhereNeeded, known, options)?;
    Ok((all, classes.total(), verification))
}

/// The polynomial of the orbits that have a wanted stabiliser.
fn by_stabilisers(
    problem: &Problem,
    group: &SymmetryGroup,
    counted: Counted,
    options: &Options,
) -> Result<(Polynomial, Verification)> {
    let mut lease = options.budget.lease(0)?;
    let lattice = all_subgroups(group, &mut lease, &options.budget)?;
    let Stabilisers { orbits, verification, .. } =
        Stabilisers::of(problem, group, &lattice, counted, options)?;
    let mut sum = Polynomial::ZERO;
    orbits.into_iter().for_each(|(_, orbits)| sum.add(orbits));
    Ok((sum, verification))
}

/// Where only the total has a meaning, the terms are added up. After a swap of colours, the single terms need not be
/// divisible by the order of the group.
fn meaningful_part(sum: Polynomial, counted: Counted) -> Polynomial {
    if counted == Counted::WhereNeeded { Polynomial::monomial(Vec::new(), sum.total()) } else { sum }
}

/// The number of placements, and the polynomial of their orbits under a group.
fn burnside(
    problem: &Problem,
    group: &SymmetryGroup,
    counted: Counted,
    known: Option<&BigUint>,
    options: &Options,
) -> Result<(BigUint, Polynomial, Verification)> {
    let mut lease = options.budget.lease(0)?;
    let lattice = Lattice::of(&group.table, &mut |bytes| lease.grow(bytes))?;
    let generators = |class: &Class| group.members(&class.generators);
    let subgroups: Vec<_> = lattice.classes.iter().map(generators).collect();
    let (fixed, verification) = fixed_by(problem, &subgroups, counted, known, options)?;
    let (all, mut sum) = (fixed[0].total(), Polynomial::ZERO);
    for (class, fixed) in fixed.into_iter().enumerate() {
        sum.add(
            meaningful_part(fixed, counted)
                .scaled(lattice.cycles.iter().filter(|&&cycle| cycle == class).count(), 1),
        );
    }
    Ok((all, sum.scaled(1, group.table.order()), verification))
}

/// For each subgroup, given by its generators, the polynomial of the placements that it fixes. If the number of all
/// the placements is `known`, they are not counted again.
fn fixed_by(
    problem: &Problem,
    subgroups: &[Vec<Symmetry>],
    counted: Counted,
    known: Option<&BigUint>,
    options: &Options,
) -> Result<(Vec<Polynomial>, Verification)> {
    // On a chequered board, a symmetry that swaps the colours fixes nothing.
    let may_fix = |generators: &Vec<Symmetry>| {
        problem.chequerings() == 1 || generators.iter().all(Symmetry::keeps_chequering)
    };
    let generators = subgroups.iter().cloned();
    let known_for = |generators: &Vec<Symmetry>| known.filter(|_| generators.is_empty());
    let unknown: Vec<_> = generators.clone().filter(|own| may_fix(own) && known_for(own).is_none()).collect();
    let (fixed, verification) = solve(problem, &unknown, counted, options)?;
    let mut fixed = fixed.into_iter();
    let of = |generators: Vec<Symmetry>| {
        let own = match known_for(&generators) {
            Some(number) => Some(Polynomial::monomial(Vec::new(), number.clone())),
            None => may_fix(&generators).then(|| fixed.next()).flatten(),
        };
        own.unwrap_or_default().scaled(problem.chequerings(), 1)
    };
    Ok((generators.map(of).collect(), verification))
}

#[cfg(test)]
mod tests;

//! Counting up to symmetry. By Burnside's lemma, the number of orbits is the mean number of placements that a
//! symmetry fixes. The orbits with each stabiliser follow by Möbius inversion over the lattice of subgroups.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;

use super::optimum::with_optimum_resolved;
use super::solve::solve;
use super::{Options, Verification};
use crate::algebra::{Class, CompactSort, Lattice, Polynomial};
use crate::error::{Complaint, Result, field, phrase};
use crate::model::Counted;
use crate::problem::{Kind, Problem, Symmetry, SymmetryGroup};
use crate::run::{Budget, Lease};

const MOST_SUBGROUPS: usize = 50_000;

/// The answer of [`symmetry`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Burnside {
    /// The number of placements.
    pub count: BigUint,
    /// The number of orbits, which is the number of placements up to symmetry.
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
    let (fixed, verification) =
        fixed_by(problem, &group, &lattice.classes, Counted::WhereNeeded, None, options)?;
    let fixed: Vec<BigUint> = fixed.iter().map(Polynomial::total).collect();

    // A placement that a subgroup fixes has that subgroup or a larger one as its stabiliser. So the larger
    // subgroups are done first, and their placements are subtracted.
    let mut classes: Vec<_> =
        lattice.classes.iter().zip(&fixed).filter(|(_, fixed)| !fixed.is_zero()).collect();
    classes.compact_sort_by_key(|(class, _)| Reverse(class.order()));
    let mut stabilised: Vec<(&Class, BigUint)> = Vec::new();
    let mut kinds = BTreeMap::<_, BigUint>::new();
    for (class, fixed) in classes {
        options.budget.check()?;
        let placements =
            fixed - stabilised.iter().map(|(larger, each)| each * larger.holding(class)).sum::<BigUint>();
        *kinds.entry((class.order(), group.kind(&class.conjugates[0]))).or_default() +=
            &placements * class.conjugates.len();
        stabilised.extend((!placements.is_zero()).then_some((class, placements)));
    }
    let orbits = |((order, kind), placements): ((usize, _), BigUint)| {
        let size = group.table.order() / order;
        Orbits { kind: String::from(kind), size, number: placements / size }
    };
    let orbits: Vec<Orbits> =
        kinds.into_iter().filter(|(_, placements)| !placements.is_zero()).map(orbits).collect();
    let named = group.symmetries.iter().zip(&lattice.cycles);
    let fixed: Vec<_> = named
        .map(|(symmetry, &class)| (problem.board.geometry.name(symmetry), fixed[class].clone()))
        .collect();
    Ok(Burnside {
        count: fixed[0].1.clone(),
        distinct: orbits.iter().map(|orbits| &orbits.number).sum(),
        fixed,
        orbits,
        verification,
    })
}

fn all_subgroups<'a>(group: &'a SymmetryGroup, lease: &mut Lease, budget: &Budget) -> Result<Lattice<'a>> {
    let allow = &mut |bytes| budget.check().and_then(|()| lease.grow(bytes));
    Lattice::of(&group.table, allow)?.complete(MOST_SUBGROUPS, allow)?.ok_or_else(|| {
        let cause = format!("the group has too many subgroups for a table: the limit is {MOST_SUBGROUPS}");
        Complaint::new(cause)
            .about("group")
            .mend(phrase!["`count` with ", field("distinct"), " needs only a few of them"])
            .past_limit()
    })
}

/// The polynomial of a problem's placements, or of their symmetry classes if the problem asks for those.
pub(super) fn count_by_engines(
    problem: &Problem,
    counted: Counted,
    options: &Options,
) -> Result<(Polynomial, Verification)> {
    let options = &Options { optimal: problem.optimal_kind(), ..options.clone() };
    let problem = &*with_optimum_resolved(problem, options)?;
    let group = problem.identifying_group()?;
    let has_range = |kind: &Kind| kind.piece.side().is_some() && kind.quota.least < kind.quota.most;
    if counted == Counted::EveryKind && group.swaps_sides() && problem.army.iter().any(has_range) {
        let complaint = Complaint::new("when colours are swapped, a class has no one number of each kind");
        return Err(complaint
            .about("army")
            .mend("give the coloured pieces exact numbers, or use `count`")
            .into());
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
    let (all, classes, verification) =
        burnside(problem, &problem.group()?, Counted::WhereNeeded, known, options)?;
    Ok((all, classes.total(), verification))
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
    let (fixed, verification) = fixed_by(problem, group, &lattice.classes, counted, known, options)?;
    // Where only the total has a meaning, the terms are added up first. After a swap of colours, the single
    // terms need not be divisible by the order of the group.
    let is_total = counted == Counted::WhereNeeded;
    let mut sum = Polynomial::ZERO;
    for (class, fixed) in fixed.iter().enumerate() {
        let terms = if is_total { &Polynomial::monomial(Vec::new(), fixed.total()) } else { fixed };
        sum.add(terms.scaled(lattice.cycles.iter().filter(|&&cycle| cycle == class).count(), 1));
    }
    Ok((fixed[0].total(), sum.scaled(1, group.table.order()), verification))
}

/// For each conjugacy class of subgroups, the polynomial of the placements that one of its subgroups fixes. If
/// the number of all the placements is `known`, they are not counted again.
fn fixed_by(
    problem: &Problem,
    group: &SymmetryGroup,
    classes: &[Class],
    counted: Counted,
    known: Option<&BigUint>,
    options: &Options,
) -> Result<(Vec<Polynomial>, Verification)> {
    // On a chequered board, a symmetry that swaps the colours fixes nothing.
    let may_fix = |generators: &Vec<Symmetry>| {
        problem.chequerings() == 1 || generators.iter().all(Symmetry::keeps_chequering)
    };
    let generators = classes.iter().map(|class| group.members(&class.generators));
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

//! The classes of placements by their stabilisers, by Möbius inversion over the lattice of subgroups.

use std::cmp::Reverse;

use super::{fixed_by, meaningful_part};
use crate::algebra::{Class, CompactSort, Lattice, Polynomial, Subgroup};
use crate::error::{Complaint, Result, field, leave_out, phrase};
use crate::model::Counted;
use crate::problem::{Problem, SymmetryGroup, quote};
use crate::question::{Options, Verification};
use crate::run::{Budget, Lease};

const MOST_SUBGROUPS: usize = 50_000;

pub(super) fn all_subgroups<'a>(
    group: &'a SymmetryGroup,
    lease: &mut Lease,
    budget: &Budget,
) -> Result<Lattice<'a>> {
    let allow = &mut |bytes| budget.check().and_then(|()| lease.grow(bytes));
    Lattice::of(&group.table, allow)?.complete(MOST_SUBGROUPS, allow)?.ok_or_else(|| {
        let cause = format!("the group has too many subgroups for a table: the limit is {MOST_SUBGROUPS}");
        Complaint::new(cause)
            .about("group")
            .mend(phrase!["`count` with ", field("distinct"), " needs only a few of them"])
            .past_limit()
    })
}

/// The elements of the subgroup that must fix each placement, if some symmetry takes such a placement to one that
/// only a conjugate subgroup fixes. Burnside's lemma then does not apply. A class counts if some member is fixed,
/// which its stabilisers tell.
pub(super) fn unnormalised_fixing(problem: &Problem, group: &SymmetryGroup) -> Result<Option<Subgroup>> {
    let fixing = problem.generated(&problem.fixing()?)?;
    if group.symmetries.iter().all(|symmetry| problem.normalises(symmetry, &fixing)) {
        return Ok(None);
    }
    let elements = fixing.iter().map(|own| group.symmetries.iter().position(|element| element == own));
    let mend = match elements.collect::<Option<Subgroup>>() {
        Some(elements) if problem.chequerings() == 1 => return Ok(Some(elements)),
        Some(_) => leave_out(field("chequered")),
        None => phrase![
            "add them to ",
            field("group"),
            " if they keep the problem, or count each placement with ",
            field("group").with("identity")
        ],
    };
    let cause =
        phrase!["the group moves the symmetries of ", field("fixed"), ", so its classes cannot be counted"];
    Err(Complaint::new(cause).about("fixed").mend(mend).into())
}

/// The kind of symmetry that a problem asks for, as the group names it. It is refused if no subgroup has it.
pub(super) fn wanted_kind(
    problem: &Problem,
    group: &SymmetryGroup,
    lattice: &Lattice,
) -> Result<Option<String>> {
    let Some(written) = &problem.equivalence.kind else { return Ok(None) };
    let plain = written
        .to_lowercase()
        .split([' ', '-', '_'])
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let mut classes = Vec::from_iter(&lattice.classes);
    classes.compact_sort_by_key(|class| (class.order(), group.kind(&class.conjugates[0])));
    let mut kinds: Vec<_> = classes.into_iter().map(|class| group.kind(&class.conjugates[0])).collect();
    kinds.dedup();
    if kinds.iter().any(|kind| *kind == plain) {
        return Ok(Some(plain));
    }
    let complaint = Complaint::new(format!("the problem's group has no kind of symmetry {}", quote(written)));
    Err(complaint
        .about("symmetry")
        .at(written, 0..written.len())
        .mend(format!("its kinds are {}", kinds.join(", ")))
        .into())
}

pub(super) struct Stabilisers<'a> {
    /// For each class of subgroups, the placements that one of its subgroups fixes. It is 0 where it was not needed.
    pub fixed: Vec<Polynomial>,
    /// Each class of subgroups that is wanted, with the orbits whose stabilisers lie in it.
    pub orbits: Vec<(&'a Class, Polynomial)>,
    pub verification: Verification,
}

impl<'a> Stabilisers<'a> {
    /// Counts only the placements that a wanted subgroup fixes, so symmetric classes cost only their quotients.
    pub fn of(
        problem: &Problem,
        group: &SymmetryGroup,
        lattice: &'a Lattice,
        counted: Counted,
        options: &Options,
    ) -> Result<Self> {
        let (fixing, kind) = (unnormalised_fixing(problem, group)?, wanted_kind(problem, group, lattice)?);
        let has_fixing =
            |subgroup: &Subgroup| fixing.iter().flatten().all(|element| subgroup.contains(element));
        let is_wanted = |class: &&Class| {
            class.conjugates.iter().any(has_fixing)
                && kind.as_ref().is_none_or(|kind| *kind == group.kind(&class.conjugates[0]))
        };
        let wanted: Vec<&Class> = lattice.classes.iter().filter(is_wanted).collect();
        let is_needed = |class: &Class| {
            is_wanted(&class) || kind.is_some() && wanted.iter().any(|own| class.holding(own) > 0)
        };
        let needed: Vec<usize> =
            (0..lattice.classes.len()).filter(|&index| is_needed(&lattice.classes[index])).collect();
        let subgroups: Vec<_> =
            needed.iter().map(|&index| group.members(&lattice.classes[index].generators)).collect();
        let whole = if fixing.is_some() { &problem.unfixed() } else { problem };
        let (sums, verification) = fixed_by(whole, &subgroups, counted, None, options)?;
        let mut fixed = vec![Polynomial::ZERO; lattice.classes.len()];
        needed.into_iter().zip(sums).for_each(|(index, sum)| fixed[index] = meaningful_part(sum, counted));

        // A placement that a subgroup fixes has that subgroup or a larger one as its stabiliser. So the larger
        // subgroups are done first, and their placements are subtracted.
        let mut classes: Vec<_> =
            lattice.classes.iter().zip(&fixed).filter(|(_, sum)| **sum != Polynomial::ZERO).collect();
        classes.compact_sort_by_key(|(class, _)| Reverse(class.order()));
        let mut stabilised: Vec<(&Class, Polynomial)> = Vec::new();
        for (class, fixed) in classes {
            options.budget.check()?;
            let mut larger = Polynomial::ZERO;
            stabilised.iter().for_each(|(other, each)| larger.add(each.scaled(other.holding(class), 1)));
            let exactly =
                fixed.terms().map(|(powers, all)| (powers.to_vec(), all - larger.coefficient(powers)));
            stabilised.extend(Some((class, exactly.collect())).filter(|(_, own)| *own != Polynomial::ZERO));
        }
        let orbits = |(class, placements): (&'a Class, Polynomial)| {
            (class, placements.scaled(class.conjugates.len() * class.order(), group.table.order()))
        };
        let orbits = stabilised.into_iter().filter(|(class, _)| is_wanted(class)).map(orbits).collect();
        Ok(Self { fixed, orbits, verification })
    }
}

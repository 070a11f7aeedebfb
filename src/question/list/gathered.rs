//! Collects all the symmetry classes at once, for problems whose placements are few and hard to find. Unlike
//! a list, this searches up to symmetry and on all threads, but it holds every class in memory.

use std::collections::BTreeMap;

use super::{Class, Classes};
use crate::algebra::Subgroup;
use crate::engine::orbit_representatives;
use crate::error::Result;
use crate::model::{Counted, compile};
use crate::problem::{Man, Problem};
use crate::question::{Chequering, Placement};
use crate::run::Budget;

/// One placement of each class, with the size of the class. Returns `None` if the search finds more than
/// `most` placements.
pub(in crate::question) fn gathered(
    problem: &Problem,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<(Placement, usize)>>> {
    let (classes, symmetries) = (Classes::of(&problem.clone().distinct(), budget)?, problem.symmetries());
    let compiled = compile(problem, Counted::EveryKind, budget)?;
    let Some(rest) = compiled.model.placing(&compiled.given) else { return Ok(Some(Vec::new())) };
    let Some(found) = orbit_representatives(&rest.model, most, budget)? else { return Ok(None) };
    let mut orbits = BTreeMap::new();
    for slots in found {
        budget.check()?;
        let placed = slots.iter().map(|&slot| compiled.slots.men[rest.origins[slot as usize] as usize]);
        let men: Vec<Man> = placed.chain(problem.given.iter().copied()).collect();
        // The search used every symmetry, and the classes may use fewer.
        for image in symmetries.iter().map(|symmetry| problem.image(symmetry, &men)) {
            classes.gather(&image, &mut orbits);
        }
    }
    classes.with_sizes(orbits, budget).map(Some)
}

/// Like [`gathered`], for a problem whose given pieces are its only placement.
pub(in crate::question) fn of_given(problem: &Problem, budget: &Budget) -> Result<Vec<(Placement, usize)>> {
    let classes = Classes::of(&problem.clone().distinct(), budget)?;
    let mut orbits = BTreeMap::new();
    classes.gather(&problem.given, &mut orbits);
    classes.with_sizes(orbits, budget)
}

impl Classes {
    /// Files the classes of a position, on each colouring, under their canonical forms.
    fn gather(&self, men: &[Man], orbits: &mut BTreeMap<(Vec<Man>, Chequering), (Subgroup, usize)>) {
        let classes = self.chequerings().iter().map(|&chequering| self.class_of(men, chequering));
        orbits.extend(classes.map(|Class { least, stabiliser, size }| (least, (stabiliser, size))));
    }

    /// Turns the canonical form and the stabiliser of each class into a checked placement and the size of the
    /// class.
    fn with_sizes(
        &self,
        orbits: BTreeMap<(Vec<Man>, Chequering), (Subgroup, usize)>,
        budget: &Budget,
    ) -> Result<Vec<(Placement, usize)>> {
        let class = |((men, chequering), (stabiliser, size))| {
            let placement = self.placement(men, chequering, &stabiliser).checked(budget)?;
            Ok((placement, size))
        };
        orbits.into_iter().map(class).collect()
    }
}

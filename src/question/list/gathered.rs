//! All the classes at once, where they are few and hard to find. Unlike a list, this searches up to
//! symmetry and on all threads.

use std::collections::BTreeMap;

use super::Classes;
use crate::engine::gather;
use crate::error::Result;
use crate::model::{Counted, compile};
use crate::problem::{Man, Problem};
use crate::question::Placement;
use crate::run::Budget;

/// One placement of each class, with the size of the class; nothing, if there are more than `most`.
pub(in crate::question) fn gathered(
    problem: &Problem,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<(Placement, usize)>>> {
    let (classes, symmetries) = (Classes::of(&problem.clone().distinct())?, problem.symmetries());
    let compiled = compile(problem, Counted::EveryKind, budget)?;
    let Some(rest) = compiled.model.placing(&compiled.given) else { return Ok(Some(Vec::new())) };
    let Some(found) = gather(&rest.model, most, budget)? else { return Ok(None) };
    let mut orbits = BTreeMap::new();
    for slots in found {
        budget.check()?;
        let placed = slots.iter().map(|&slot| compiled.slots.men[rest.origins[slot as usize] as usize]);
        let men: Vec<Man> = placed.chain(problem.given.iter().copied()).collect();
        // The search used every symmetry, and the classes may use fewer.
        for image in symmetries.iter().map(|symmetry| problem.image(symmetry, &men)) {
            orbits.extend(classes.chequerings().iter().map(|&chequering| classes.least(&image, chequering)));
        }
    }
    let class = |((men, chequering), stabiliser)| {
        let placement = classes.placement(men, chequering, &stabiliser).checked(budget)?;
        Ok((placement, classes.group.symmetries.len() / stabiliser.len()))
    };
    orbits.into_iter().map(class).collect::<Result<_>>().map(Some)
}

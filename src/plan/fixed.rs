//! Plans the count of the placements that a subgroup of symmetries fixes, as Burnside's lemma needs. Those
//! are the placements of the quotient model.

use super::{Plan, Planner};
use crate::algebra::{Degrees, Polynomial};
use crate::error::Result;
use crate::model::{Compiled, Quotient};
use crate::problem::Symmetry;

impl Planner<'_> {
    /// The plan for the placements that all the `generators` fix. With no generators, that is all placements.
    pub fn fixed(&self, compiled: &Compiled, generators: &[Symmetry]) -> Result<Plan> {
        if generators.is_empty() {
            return self.plan(&compiled.model, &compiled.given);
        }
        let problem = compiled.slots.problem;
        self.remark(|| {
            let names: Vec<_> =
                generators.iter().map(|symmetry| problem.board.geometry.name(symmetry)).collect();
            format!("fixed by {}:", names.join(" and "))
        });
        let Some(Quotient { model, given, .. }) = compiled.fixed_by(generators) else {
            return Ok(Plan::ZERO);
        };
        // Where a symmetry swaps two kinds, the quotient counts only the pieces of the first. A monomial puts
        // those of the second back.
        let swaps = generators.iter().any(Symmetry::swaps_sides);
        let seconds = (0..problem.army.len()).map(|kind| {
            let is_second = swaps && model.tallies[kind] != compiled.model.tallies[kind];
            compiled.model.tallies[kind].degrees.least * u32::from(is_second)
        });
        let seconds = Plan::Constant(Polynomial::monomial(seconds.collect(), 1u8));
        let window = vec![Degrees { least: 0, most: u32::MAX }; model.tallies.len()];
        Ok(Plan::Product { factors: vec![(self.plan(&model, &given)?, 1), (seconds, 1)], window })
    }
}

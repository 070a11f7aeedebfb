//! The placements that a subgroup fixes, by the quotient model.

use super::{Plan, Planner};
use crate::error::Result;
use crate::model::Compiled;
use crate::problem::Symmetry;

impl Planner<'_> {
    /// `subgroup` lists all its members, the identity first.
    pub fn fixed(&self, compiled: &Compiled, subgroup: &[Symmetry]) -> Result<Plan> {
        let others = &subgroup[1..];
        if others.is_empty() {
            return self.plan(&compiled.model, &compiled.given);
        }
        self.budget.remark(|| {
            format!(
                "fixed by {}:",
                others.iter().map(|symmetry| symmetry.name).collect::<Vec<_>>().join(", ")
            )
        });
        let permutations: Vec<_> =
            others.iter().map(|symmetry| compiled.slots.permutation(symmetry)).collect();
        let quotient = compiled.model.quotient(&permutations, &compiled.given);
        quotient.map_or(Ok(Plan::ZERO), |(model, given)| self.plan(&model, &given))
    }
}

//! The planner: it reduces a model to connected components, chooses an engine for each, and runs the result.
//!
//! A [`Plan`] is an expression tree, like a query plan in a database. Its inner nodes are sums and products
//! of polynomials, and each leaf is a model together with the method that counts it.
//!
//! Costs are in *steps* of about a nanosecond. They come from counted operations and seeded probes, and never
//! from a clock, so the same problem always gets the same plan. `bench/run --planner` tests the cost model as
//! a whole: it compares the planner's choice with every forced engine on the problems of `bench/planner.txt`.
//! A constant that is called *hand-set* here has no recorded fit of its own.

mod by_lines;
mod cases;
mod choose;
mod components;
mod execute;
mod feasibility;
mod fixed;
mod frontier_pass;
mod heuristics;
mod line_cover;
mod occupancy;
mod optimise;
mod product;
mod room;
mod sample;
mod subproblem;
mod targets;
#[cfg(test)]
pub(crate) mod tests;
mod tight;
mod unit_counts;

pub(crate) use by_lines::RiderLines;
use cases::Cases;
pub(crate) use choose::Planner;
pub(crate) use line_cover::LineCoverBound;
pub(crate) use optimise::{Bounds, Methods, optimise};
pub(crate) use sample::Sampler;
pub(crate) use targets::Objective;

use crate::algebra::{Degrees, Polynomial};
use crate::engine::Offer;
use crate::model::Model;

/// How to compute the polynomial of a model.
#[derive(Clone, Debug)]
pub(crate) enum Plan {
    Constant(Polynomial),
    /// A polynomial that the named method has found without a model. The plan, if there is one, is kept for verifying.
    Found(Polynomial, &'static str, Option<Box<Plan>>),
    Leaf(Box<Leaf>),
    /// A sum over the placements of the blockers. The leaf, if there is one, counts the same model in one
    /// piece, and is kept for verifying.
    Cases(Box<Cases>, Option<Box<Leaf>>),
    /// The plan of a tight packing. The second plan, if there is one, counts the model as it was, and is kept for
    /// verifying.
    Tight(Box<Plan>, Option<Box<Plan>>),
    /// The terms within `window` of a product of powers.
    Product {
        factors: Vec<(Plan, u32)>,
        window: Vec<Degrees>,
    },
}

/// A connected model, with the method that counts it.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    model: Model,
    offer: Offer,
    /// The cheapest other method, if the planner was asked to keep one for verifying.
    runner_up: Option<Offer>,
}

impl Plan {
    const ZERO: Self = Self::Constant(Polynomial::ZERO);

    fn leaves(&self) -> Vec<&Leaf> {
        match self {
            Self::Constant(_) | Self::Found(..) | Self::Cases(..) => Vec::new(),
            Self::Leaf(leaf) => vec![leaf],
            Self::Tight(plan, _) => plan.leaves(),
            Self::Product { factors, .. } => factors.iter().flat_map(|(factor, _)| factor.leaves()).collect(),
        }
    }

    /// The approximate memory that the models of the leaves take.
    pub fn bytes(&self) -> usize {
        self.leaves().iter().map(|leaf| size_of::<Leaf>() + leaf.model.bytes()).sum()
    }

    /// The estimated steps of the whole plan.
    pub fn cost(&self) -> f64 {
        self.method_costs().iter().map(|(_, cost)| cost).sum()
    }

    /// The name and the estimated cost of each method in the plan.
    fn method_costs(&self) -> Vec<(&'static str, f64)> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Found(_, name, _) => vec![(name, 0.0)],
            Self::Leaf(leaf) => vec![(leaf.offer.method.name(), leaf.offer.cost)],
            Self::Cases(cases, _) => vec![("cases by the blockers", cases.cost)],
            Self::Tight(plan, _) => [vec![("a tight packing", 0.0)], plan.method_costs()].concat(),
            Self::Product { factors, .. } => {
                factors.iter().flat_map(|(factor, _)| factor.method_costs()).collect()
            }
        }
    }

    /// The names of the methods in some plans, as one phrase for the user.
    pub fn methods(plans: &[Self]) -> String {
        let mut names: Vec<&str> = plans.iter().flat_map(Self::method_costs).map(|(name, _)| name).collect();
        names.sort_unstable();
        names.dedup();
        if names.is_empty() { "a closed form".into() } else { names.join(" with ") }
    }

    /// The same plans with the second cheapest method at every leaf, for verifying. Returns `None` if some
    /// leaf has no second method, or if there is no leaf at all.
    pub fn with_runners_up(plans: &[Self]) -> Option<Vec<Self>> {
        fn swap(plan: &mut Plan) -> Option<()> {
            match plan {
                Plan::Constant(_) => {}
                Plan::Found(_, _, other) => *plan = *other.take()?,
                Plan::Leaf(leaf) => leaf.offer = leaf.runner_up.take()?,
                Plan::Cases(_, leaf) => *plan = Plan::Leaf(leaf.take()?),
                Plan::Tight(_, unreduced @ Some(_)) => *plan = *unreduced.take()?,
                Plan::Tight(reduced, None) => (!reduced.leaves().is_empty()).then(|| swap(reduced))??,
                Plan::Product { factors, .. } => {
                    factors.iter_mut().try_for_each(|(factor, _)| swap(factor))?
                }
            }
            Some(())
        }
        let mut second = plans.iter().any(|plan| !plan.method_costs().is_empty()).then(|| plans.to_vec())?;
        second.iter_mut().try_for_each(swap).map(|()| second)
    }
}

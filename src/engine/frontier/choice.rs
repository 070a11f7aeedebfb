//! Chooses the order in which the frontier is narrowest. That takes a small share of what the best other method
//! would. Costs are in steps of about a nanosecond, and the constants are rough hand-set values.

use super::Order;
use super::orders::{Hypergraph, handicap};
use super::product::{OPERATIONS_PER_ENTRY, Product, WIDEST, most_work, too_wide};
use crate::algebra::CompactSort;
use crate::engine::transfer::Transfer;
use crate::error::Error;
use crate::model::{Model, Slot};
use crate::run::Budget;

/// The products may take the cost to beat divided by this.
const PLANNING_DIVISOR: f64 = 50.0;
/// A dry run takes at least this many steps, since a shorter one tells too little.
pub(super) const LEAST_DRY_RUN_STEPS: f64 = 1e6;
/// Nothing is planned unless the cost to beat is this many times the least that planning takes.
const LEAST_RIVAL_RATIO: f64 = 15.0;

/// The steps to find the orders and the product, for each entry of the model.
const SETUP_STEPS: f64 = 300.0;
/// One more order is tried for each so many times those steps that planning may take.
const SETUPS_PER_ORDER: f64 = 20.0;
/// The steps of one operation on diagrams.
const STEPS_PER_OPERATION: f64 = 20.0;
/// Each order is first tried with about this many operations, and then with so many times more.
const FIRST_OPERATIONS: usize = 1 << 19;
const OPERATIONS_GROWTH: usize = 6;
/// A model with more entries than this is tried only in the geometry's orders.
const MOST_ENTRIES_TO_ORDER: usize = 1 << 22;

/// An order's product is made only if its rough width is at most this many times the least.
const MOST_WIDTH_RATIO: f64 = 1.5;
/// No product is made past this rough width.
const MOST_ROUGH_WIDTH: f64 = 600.0;
/// No other order is tried once a product is this narrow.
const NARROW_BITS: usize = 12;

/// Why the engine declines a model.
pub(super) struct Refusal {
    pub reason: String,
    /// Whether more effort would not change the outcome.
    pub is_final: bool,
}

impl Refusal {
    pub fn no_narrower() -> Self {
        Self { reason: "its frontier is no narrower than the sweep's".into(), is_final: true }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { reason: error.complaint().cause.to_string(), is_final: true }
    }
}

pub(super) fn setup_steps(model: &Model) -> f64 {
    SETUP_STEPS * model.constraint_size() as f64
}

/// The narrowest order of a model, with its product.
pub(super) struct Choice {
    pub order: Order,
    pub slots: Vec<Slot>,
    pub product: Product,
    /// The greatest width of the product.
    pub bits: usize,
}

impl Choice {
    /// Ranks the orders by a rough width, and then compares the products of the best. `is_promising` is given the
    /// least rough width, and the least of the geometry's, and may decline.
    pub fn of(
        model: &Model,
        cost_to_beat: f64,
        is_promising: &dyn Fn(f64, f64) -> bool,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        let not_worth = || Refusal { reason: "planning it would take too long".into(), is_final: false };
        if LEAST_RIVAL_RATIO * (setup_steps(model) + LEAST_DRY_RUN_STEPS) > cost_to_beat {
            return Err(not_worth());
        }
        let _lease = budget.lease(4 * model.bytes())?;
        let graph = Hypergraph::of(model);
        let from_graph = [Order::Layers, Order::Greedy]
            .into_iter()
            .filter(|_| model.constraint_size() <= MOST_ENTRIES_TO_ORDER);
        let mut candidates = Vec::new();
        for order in (0..model.orders.len()).map(Order::Geometry).chain(from_graph) {
            budget.check()?;
            let slots = graph.order(order, model);
            candidates.push((graph.width(&slots), order, slots));
        }
        drop(graph);
        let geometric =
            candidates[..model.orders.len()].iter().map(|own| own.0).fold(f64::INFINITY, f64::min);
        candidates.compact_sort_by(|a, b| a.0.total_cmp(&b.0));
        // Orders of equal width are mostly mirror images.
        candidates.dedup_by_key(|candidate| candidate.0);
        let least = candidates[0].0;
        if least > MOST_ROUGH_WIDTH {
            let reason = format!(
                "its frontier holds about {:.0} slots, and the limit is {}",
                least / 2.0,
                MOST_ROUGH_WIDTH / 2.0
            );
            return Err(Refusal { reason, is_final: true });
        }
        if !is_promising(least, geometric) {
            return Err(Refusal::no_narrower());
        }

        let allowed = cost_to_beat / PLANNING_DIVISOR + setup_steps(model);
        candidates.retain(|candidate| candidate.0 <= MOST_WIDTH_RATIO * least);
        // The orders share the effort, and the roughly narrowest are the first to get what they usually need.
        candidates.truncate((allowed / setup_steps(model) / SETUPS_PER_ORDER).max(1.0) as usize);
        let most = most_work(model).min((allowed / STEPS_PER_OPERATION / candidates.len() as f64) as usize);
        // A bad order can have huge diagrams, so the work that each may take is raised only until one succeeds.
        let mut work = FIRST_OPERATIONS + OPERATIONS_PER_ENTRY * model.constraint_size();
        loop {
            let (mut best, mut unfinished, mut cause) = (None::<(f64, Self)>, Vec::new(), too_wide());
            for (rough, order, slots) in candidates {
                let most_bits = best.as_ref().map_or(WIDEST, |(_, best)| best.bits + 1);
                let product = match Product::bounded(model, &slots, most_bits, work.min(most), budget) {
                    Ok(Some(product)) => product,
                    Ok(None) => continue,
                    Err(error) => {
                        unfinished.push((rough, order, slots));
                        cause = error;
                        continue;
                    }
                };
                let widths = || (0..product.len()).map(|turn| product.width(turn));
                let bits = widths().max().unwrap_or(0);
                let width = (bits as f64 + widths().sum::<usize>() as f64 / slots.len() as f64)
                    * handicap(product.sequence());
                if best.as_ref().is_none_or(|best| width < best.0) {
                    best = Some((width, Self { order, slots, product, bits }));
                }
                if bits <= NARROW_BITS {
                    break;
                }
            }
            if let Some((_, choice)) = best {
                return Ok(choice);
            }
            if unfinished.is_empty() || work >= most {
                return Err(Refusal {
                    is_final: unfinished.is_empty() || most == most_work(model),
                    ..cause.into()
                });
            }
            (candidates, work) = (unfinished, work.saturating_mul(OPERATIONS_GROWTH));
        }
    }
}

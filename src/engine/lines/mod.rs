//! Rook polynomials, and more generally matching polynomials.
//!
//! Where each slot lies on at most two lines, as for rooks and bishops, the lines are the vertices of a multigraph
//! and the slots are its edges, so a placement is a matching. The quotient of a board by a quarter turn or a
//! diagonal flip gives a graph that is not bipartite.
//!
//! Counting matchings is #P-hard, so there are three methods for three sorts of graph: `twins` takes polynomial
//! time on regular boards, `complement` serves nearly full ones, and `subsets` any bipartite graph with a short
//! side. Their costs are in steps of about a nanosecond. The constants in them are rough hand-set values, not a
//! fit; the choices that they lead to are audited by `bench/run --planner`.

mod complement;
mod elimination;
mod graph;
mod occupancy;
mod permanent;
mod sample;
mod subsets;
mod twins;

use num_bigint::BigUint;

pub(super) use occupancy::{occupancy, occupancy_offer};
pub(super) use permanent::Permanent;
pub(super) use sample::sample;

use complement::Complement;
use elimination::Elimination;
use graph::{Bipartite, Graph};

use super::{Method, Offer, Survey};
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::model::{Conflicts, Model};
use crate::run::{Budget, Share};

/// The steps to build the graph, for each unit of the model's constraint size.
const SETUP_STEPS: f64 = 30.0;
/// If counting by twins costs at most this many times the set-up, the other methods are not even priced.
const CHEAP_ENOUGH: f64 = 4.0;

/// A polynomial in one variable, as powers with their coefficients. A power may come twice.
type Terms = Vec<(u32, BigUint)>;

/// How the matchings are counted. An `order` is an index into [`Graph::orders`]. Checkpoints store these
/// names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Algorithm {
    Twins { order: usize },
    Complement { order: usize },
    Subsets,
}

impl Algorithm {
    pub fn name(self) -> &'static str {
        match self {
            Self::Twins { .. } => "lines (twins)",
            Self::Complement { .. } => "lines (complement)",
            Self::Subsets => "lines (subset table)",
        }
    }
}

/// Fails with the reason unless the placements are the matchings of a graph.
fn check_matchings(survey: &Survey) -> Result<(), String> {
    let model = survey.model;
    if survey.clique_partitions.len() > 1 || model.lines.iter().any(|line| !line.bystanders.is_empty()) {
        return Err("the pieces are of several kinds".into());
    }
    if !model.pairs.is_empty() {
        return Err("the pieces leap".into());
    }
    if model.slots().any(|slot| survey.conflicts.lines(slot).len() > 2) {
        return Err("the pieces ride more than two lines".into());
    }
    Ok(())
}

pub(super) fn offers(survey: &Survey) -> Result<Vec<Offer>, String> {
    let model = survey.model;
    check_matchings(survey)?;
    if !model.factors.is_empty() {
        return Permanent::offer(survey)
            .map(|offer| vec![offer])
            .ok_or("the weights make no permanent of up to 62 rows".into());
    }
    let graph = Graph::of(&survey.conflicts);
    let most = survey.capacities()[model.kind(0)] as usize;
    let setup = SETUP_STEPS * model.constraint_size() as f64;
    let offer = |algorithm, cost: f64, memory, how: &str| Offer {
        method: Method::Lines(algorithm),
        cost: cost + setup,
        memory,
        reason: format!("matchings of {} lines, {how}", graph.len()),
    };
    let mut offers = Vec::new();
    if let Some((order, plan)) = Elimination::cheapest(&graph, most) {
        offers.push(offer(
            Algorithm::Twins { order },
            plan.cost,
            plan.memory,
            "counting twins instead of listing them",
        ));
    }
    if survey.thorough || offers.iter().all(|offer| offer.cost > CHEAP_ENOUGH * setup) {
        offers.extend(Permanent::offer(survey));
        let bipartite = Bipartite::of(&graph);
        if let Some((cost, memory)) = bipartite.as_ref().and_then(subsets::cost_and_memory) {
            offers.push(offer(
                Algorithm::Subsets,
                cost,
                memory,
                "by a table over the subsets of the shorter side",
            ));
        }
        if let Some(complement) = Complement::of(&graph, bipartite.as_ref())
            && let Some((order, plan)) = Elimination::cheapest(&complement.missing, most)
        {
            let cost = plan.cost + complement.cost();
            offers.push(offer(
                Algorithm::Complement { order },
                cost,
                plan.memory,
                "by inclusion and exclusion over the missing slots",
            ));
        }
    }
    if offers.is_empty() {
        Err(format!("its {} lines are too many and too irregular", graph.len()))
    } else {
        Ok(offers)
    }
}

pub(super) fn count(
    model: &Model,
    algorithm: &Algorithm,
    budget: &Budget,
    share: &mut Share,
) -> Result<Polynomial> {
    const OFFERED: &str = "this way was offered for this graph";
    let graph = Graph::of(&Conflicts::of(model));
    let kind = model.kind(0);
    let degrees = model.tallies[kind].degrees;
    let eliminate =
        |graph: &Graph, order: usize| Elimination::of(graph, &graph.orders()[order], 0).expect(OFFERED);
    let terms = match *algorithm {
        Algorithm::Twins { order } => {
            twins::count(&graph, &eliminate(&graph, order), degrees, budget, share)?
        }
        Algorithm::Subsets => subsets::count(&Bipartite::of(&graph).expect(OFFERED), degrees, share)?,
        Algorithm::Complement { order } => {
            let complement = Complement::of(&graph, Bipartite::of(&graph).as_ref()).expect(OFFERED);
            let elimination = eliminate(&complement.missing, order);
            let missing =
                twins::count(&complement.missing, &elimination, complement.wanted(degrees), budget, share)?;
            complement.count(missing, degrees, budget)?
        }
    };
    let wanted = terms.into_iter().filter(|&(power, _)| degrees.contains(power));
    Ok(wanted.map(|(power, coefficient)| (model.power_of(kind, power), coefficient)).collect())
}

//! The *occupancy* of a slot: the number of placements in which it is occupied. Some methods find that of every slot at
//! once, for the cost of a few counts. This file holds what they share, and says which they are.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Engine, Method, Offer, Survey, bound, frontier, lines, rows, search, sweep};
use crate::algebra::Powers;
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::Budget;

/// The rest of the problem, as one component of it sees it.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    /// The number of ways to complete a placement of the component that has these powers.
    pub completions: &'a (dyn Fn(&[u32]) -> BigUint + Sync),
    /// The number of bits in the count of the whole problem, which no occupancy exceeds.
    pub bits: usize,
}

impl Engine {
    /// As [`Self::offers`], but only the methods that have [`Method::occupancy`].
    pub(crate) fn occupancy_offers(self, survey: &Survey, budget: &Budget) -> Result<Vec<Offer>, String> {
        self.check_sorts(survey.model)?;
        let mut offers = match self {
            Self::Lines => Vec::from_iter(lines::occupancy_offer(survey)),
            Self::Search => Vec::from_iter(search::occupancy_offer(survey)),
            // The ranked engine has no such method, but it counts the states, which gives a sweep its true cost.
            _ => self.offers(survey, budget)?,
        };
        offers.retain(|offer| match offer.method {
            Method::Frontier { sum, .. } => sum == frontier::Sum::Exact,
            Method::Sweep { .. }
            | Method::Rows { .. }
            | Method::Bound { .. }
            | Method::Lines(_)
            | Method::Pairs => true,
            _ => false,
        });
        if offers.is_empty() { Err("it would need a count for each square".into()) } else { Ok(offers) }
    }
}

impl Method {
    /// The occupancy of each slot of a model that has no score. The method must come from
    /// [`Engine::occupancy_offers`].
    pub fn occupancy(&self, model: &Model, rest: Surroundings, budget: &Budget) -> Result<Vec<BigUint>> {
        match *self {
            Self::Sweep { order } => sweep::occupancy(model, &model.orders[order], rest, budget),
            Self::Frontier { order, .. } => frontier::occupancy(model, order, rest, budget),
            Self::Rows { units } => rows::Rows::new(model, units, budget)?.occupancy(rest, budget),
            Self::Bound { units } => bound::Bound::new(model, units, budget)?.occupancy(rest, budget),
            Self::Lines(_) => lines::occupancy(model, rest, budget),
            Self::Pairs => search::occupancy(model, rest, budget),
            _ => unreachable!("no other method is offered for occupancies"),
        }
    }
}

/// How often one thread's search has met each slot, by the powers of the placement. Each step of a search adds less
/// than 2^32, so the numbers fit.
#[derive(Default)]
pub(super) struct Visits(FxHashMap<Powers, Vec<u128>>);

impl Visits {
    pub fn with_powers(&mut self, powers: &[u32], model: &Model) -> &mut [u128] {
        if !self.0.contains_key(powers) {
            self.0.insert(powers.to_vec(), vec![0; model.len()]);
        }
        self.0.get_mut(powers).expect("the entry has been made")
    }

    /// Adds to each slot's sum its visits, each counted once for each completion.
    pub fn add_to(self, sums: &mut [BigUint], rest: Surroundings) {
        for (powers, visits) in self.0 {
            let completions = (rest.completions)(&powers);
            sums.iter_mut().zip(visits).for_each(|(sum, visits)| *sum += &completions * visits);
        }
    }
}

/// The occupancies, from each thread's sums in a search where a placement stands for its symmetric images. Such sums
/// are right only in their total over an orbit of slots, and the slots of an orbit share it equally.
pub(super) fn averaged_over_orbits(model: &Model, parts: &[Vec<BigUint>]) -> Vec<BigUint> {
    let mean = |slot: Slot| {
        let images = model.symmetries.iter().map(|images| images[slot as usize]);
        let mut orbit: Vec<Slot> = images.chain([slot]).collect();
        orbit.sort_unstable();
        orbit.dedup();
        let sums = parts.iter().flat_map(|sums| orbit.iter().map(|&image| &sums[image as usize]));
        sums.sum::<BigUint>() / orbit.len()
    };
    model.slots().map(mean).collect()
}

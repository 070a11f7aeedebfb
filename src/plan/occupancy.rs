//! Plans the occupancy of every slot: the number of placements in which it is occupied.
//!
//! The given pieces are placed, and each connected component gets a method that finds all its occupancies at once. A
//! placement of one component counts as many times as the others can complete it, which their polynomials tell.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Planner, product};
use crate::algebra::{CompactSort, Degrees, Polynomial};
use crate::engine::{Offer, Surroundings, Survey};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::Budget;

/// A method takes about this many times as long for all the occupancies as for the count. Hand-set.
const COUNTS_FOR_OCCUPANCIES: f64 = 4.0;

pub(crate) struct OccupancyPlan {
    slots: usize,
    given: Vec<Slot>,
    /// The product of the factors of the given slots.
    factor: BigUint,
    /// The quotas that are left for all the components together.
    window: Vec<Degrees>,
    components: Vec<Component>,
}

struct Component {
    model: Model,
    /// For each copy, where its slots are in the whole model.
    copies: Vec<Vec<Slot>>,
    /// A single slot needs no method.
    offer: Option<Offer>,
}

impl Planner<'_> {
    /// The plan for the placements with the `given` slots, of which there must be one. The model must have no score. The
    /// planner is refused if some component has no method.
    pub fn occupancy(self, model: &Model, given: &[Slot], cost_to_beat: f64) -> Result<OccupancyPlan> {
        let planner = self.for_occupancies();
        planner.competing_with(cost_to_beat / COUNTS_FOR_OCCUPANCIES);
        let rest = model.placing(given).expect("the given pieces are in some placement");
        let mut distinct = FxHashMap::<Model, Vec<Vec<Slot>>>::default();
        for part in rest.split(rest.model.components()) {
            distinct.entry(part.model).or_default().push(part.origins);
        }
        let component = |(model, copies)| Component { model, copies, offer: None };
        let mut components: Vec<Component> = distinct.into_iter().map(component).collect();
        components.compact_sort_by_key(|component| component.copies[0][0]);

        let own: Vec<Vec<u32>> = components.iter().map(|own| Survey::of(&own.model).capacities()).collect();
        let mut capacities = vec![0u64; model.tallies.len()];
        for (own, Component { copies, .. }) in own.iter().zip(&components) {
            capacities
                .iter_mut()
                .zip(own)
                .for_each(|(all, &own)| *all += u64::from(own) * copies.len() as u64);
        }
        for (own, Component { model, copies, offer }) in own.iter().zip(&mut components) {
            super::components::narrow_quotas(model, own, &capacities);
            if model.len() > 1 {
                *offer = Some(planner.choose(model, copies.len() as u32)?.0);
            }
        }
        let (factor, window) = (model.factor(given), rest.model.window());
        Ok(OccupancyPlan { slots: model.len(), given: given.to_vec(), factor, window, components })
    }
}

impl OccupancyPlan {
    fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.components.iter().flat_map(|component| &component.offer)
    }

    /// The estimated steps.
    pub fn cost(&self) -> f64 {
        COUNTS_FOR_OCCUPANCIES * self.offers().map(|offer| offer.cost).sum::<f64>()
    }

    /// The occupancy of each slot. `count` is the number of placements.
    pub fn execute(&self, count: &BigUint, budget: &Budget) -> Result<Vec<BigUint>> {
        let mut occupancy = vec![BigUint::ZERO; self.slots];
        self.given.iter().for_each(|&slot| occupancy[slot as usize].clone_from(count));
        let quiet = &budget.without_remarks();
        let is_connected = matches!(&self.components[..], [only] if only.copies.len() == 1);
        let polynomial = |own: &Component| match is_connected {
            true => Ok(Polynomial::ZERO),
            false => Planner::new(quiet, None, false).plan(&own.model, &[])?.execute(quiet),
        };
        let polynomials = self.components.iter().map(polynomial).collect::<Result<Vec<_>>>()?;
        for (index, Component { model, copies, offer }) in self.components.iter().enumerate() {
            let others = self.others(index, &polynomials, budget)?;
            let completions = |own: &[u32]| {
                let fits = |powers: &[u32]| {
                    self.window.iter().zip(own).zip(powers).all(|((quota, a), b)| quota.contains(a + b))
                };
                others.terms().filter(|(powers, _)| fits(powers)).map(|(_, ways)| ways).sum()
            };
            budget.restart_progress();
            let found = match offer {
                Some(offer) => {
                    let rest = Surroundings { completions: &completions, bits: count.bits() as usize };
                    offer.method.occupancy(model, rest, budget)?
                }
                None if model.others_hold(|_| true) => {
                    vec![model.factor(&[0]) * completions(&model.powers(&[0]))]
                }
                None => Vec::new(),
            };
            for (&slot, found) in copies.iter().flat_map(|slots| slots.iter().zip(&found)) {
                occupancy[slot as usize].clone_from(found);
            }
        }
        Ok(occupancy)
    }

    /// The polynomial of the given pieces' factor and of all the components but one copy of this one.
    fn others(&self, index: usize, polynomials: &[Polynomial], budget: &Budget) -> Result<Polynomial> {
        let mut factors = vec![(Polynomial::monomial(vec![0; self.window.len()], self.factor.clone()), 1)];
        for (other, (component, polynomial)) in self.components.iter().zip(polynomials).enumerate() {
            let copies = component.copies.len() as u32 - u32::from(other == index);
            factors.extend((copies > 0).then(|| (polynomial.clone(), copies)));
        }
        let left =
            |(all, own): (&Degrees, Degrees)| Degrees { least: all.least.saturating_sub(own.most), ..*all };
        let window: Vec<_> =
            self.window.iter().zip(self.components[index].model.window()).map(left).collect();
        product::of(factors, &window, budget)
    }
}

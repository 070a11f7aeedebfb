//! Decomposition into connected components.
//!
//! The given pieces are placed first. The polynomial of what remains is the product of the polynomials of its
//! components, as for the independence polynomial of a graph. Components that are equal, or images of each
//! other under a symmetry, are counted once and raised to a power.

use rustc_hash::FxHashMap;

use super::{Plan, Planner};
use crate::algebra::{CompactSort, Degrees, Polynomial};
use crate::engine::Survey;
use crate::error::Result;
use crate::model::{Bitset, Model, Slot};

/// A model as a product whose factors are not yet planned.
#[derive(Clone)]
pub(super) struct Components {
    /// The factors that need no engine, with their exponents.
    constants: Vec<(Plan, u32)>,
    /// The connected models, each with its number of copies.
    models: Vec<(Model, u32)>,
    window: Vec<Degrees>,
}

impl Components {
    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.models.iter().map(|(model, _)| model)
    }

    pub fn plan(self, planner: &Planner) -> Result<Plan> {
        let mut factors = self.constants;
        for (model, copies) in self.models {
            factors.push((planner.leaf(model, copies)?, copies));
        }
        Ok(Plan::Product { factors, window: self.window })
    }
}

/// A component must hold at least the pieces that do not fit into the others, and at most its own capacity. The
/// capacities are by kind: the component's own, and those of all the components together.
pub(super) fn narrow_quotas(component: &mut Model, own: &[u32], all: &[u64]) {
    for ((tally, &own), all) in component.tallies.iter_mut().zip(own).zip(all) {
        let least = u64::from(tally.degrees.least).saturating_sub(all - u64::from(own));
        tally.degrees = Degrees { least: least as u32, most: if tally.counted { own } else { u32::MAX } };
    }
}

impl Planner<'_> {
    /// The plan for the placements that contain the `given` slots.
    pub fn plan(&self, model: &Model, given: &[Slot]) -> Result<Plan> {
        let Some(rest) = model.placing(given) else {
            self.remark(|| "no engine is needed: the given pieces conflict, or are too many".into());
            return Ok(Plan::ZERO);
        };
        let rest = rest.model;
        if rest.is_infeasible() || rest.len() == 0 && !rest.others_hold(|_| false) {
            self.remark(|| "no engine is needed: nothing can meet the rules".into());
            return Ok(Plan::ZERO);
        }
        let (isolated, mut components) = self.components(&rest)?;
        let mut factors =
            vec![(Plan::Constant(Polynomial::monomial(model.powers(given), model.factor(given))), 1)];
        // For each kind, an upper bound on the pieces that all the components hold together.
        let mut capacities = vec![0u64; rest.tallies.len()];
        for &(slot, copies) in &isolated {
            capacities[rest.kind(slot)] += u64::from(rest.power(slot)) * u64::from(copies);
            let choices = [&[][..], &[slot]].map(|slots| (rest.powers(slots), rest.factor(slots)));
            factors.push((Plan::Constant(choices.into_iter().collect()), copies));
            self.remark(|| format!("no engine is needed for {copies} slots that conflict with nothing"));
        }
        let own: Vec<Vec<u32>> =
            components.iter().map(|(component, _)| Survey::of(component).capacities()).collect();
        for (own, (_, copies)) in own.iter().zip(&components) {
            capacities
                .iter_mut()
                .zip(own)
                .for_each(|(all, &own)| *all += u64::from(own) * u64::from(*copies));
        }
        if rest
            .tallies
            .iter()
            .zip(&capacities)
            .any(|(tally, &capacity)| u64::from(tally.degrees.least) > capacity)
        {
            self.remark(|| "no engine is needed: so many pieces cannot fit".into());
            return Ok(Plan::ZERO);
        }
        for (own, (component, _)) in own.iter().zip(&mut components) {
            narrow_quotas(component, own, &capacities);
        }
        let components = Components { constants: factors, models: components, window: model.window() };
        self.tight(model, given, &rest, &components)?.map_or_else(|| components.plan(self), Ok)
    }

    /// Returns one isolated slot of each weight, and one of each set of equal larger components. Each comes
    /// with its number of copies.
    #[expect(clippy::type_complexity)]
    fn components(&self, model: &Model) -> Result<(Vec<(Slot, u32)>, Vec<(Model, u32)>)> {
        let mut isolated = Vec::<(Slot, u32)>::new();
        let (mut sets, mut images) = (Vec::new(), Vec::new());
        let mut is_image = vec![false; model.len()];
        let mut is_constrained = Bitset::of(model.len(), []);
        for (_, constraint) in model.other_constraints() {
            constraint.scope(&mut |slot| is_constrained.insert(slot));
        }
        for set in model.components() {
            if let [slot] = set[..]
                && !is_constrained.contains(slot)
                && model.score.is_none()
            {
                let weight = |slot: Slot| (model.weights[slot as usize], model.factors.get(slot as usize));
                match isolated.binary_search_by_key(&weight(slot), |&(first, _)| weight(first)) {
                    Ok(index) => isolated[index].1 += 1,
                    Err(index) => isolated.insert(index, (slot, 1)),
                }
            } else if !is_image[set[0] as usize] {
                // A component is identified by its least slot. Its images are marked, so that they are
                // skipped.
                let least = |symmetry: &Vec<Slot>| set.iter().map(|&slot| symmetry[slot as usize]).min();
                let others = model.symmetries.iter().filter_map(least).filter(|&slot| slot != set[0]);
                images.push(
                    1 + others.filter(|&slot| !std::mem::replace(&mut is_image[slot as usize], true)).count()
                        as u32,
                );
                sets.push(set);
            }
        }
        self.budget.check()?;
        let mut distinct = FxHashMap::<Model, (usize, u32)>::default();
        for (index, (part, copies)) in model.split(sets).into_iter().zip(images).enumerate() {
            distinct.entry(part.model).or_insert((index, 0)).1 += copies;
        }
        let mut distinct: Vec<_> = distinct.into_iter().collect();
        distinct.compact_sort_by_key(|(_, (index, _))| *index);
        Ok((isolated, distinct.into_iter().map(|(model, (_, copies))| (model, copies)).collect()))
    }
}

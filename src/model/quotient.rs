//! Symmetry as a map from model to model. The placements that a subgroup fixes are the placements
//! of its orbits of slots, each weighing its size, without the orbits that attack themselves.

use rustc_hash::FxHashSet;

use super::{Compiled, Model, Slot, Sort, Substitution, Weight};
use crate::algebra::Degrees;
use crate::problem::Symmetry;

pub(crate) struct Quotient {
    pub model: Model,
    /// The orbits of the given slots.
    pub given: Vec<Slot>,
    /// For each slot of the original model, its orbit, unless that attacks itself.
    pub orbits: Vec<Option<Slot>>,
}

impl Compiled<'_> {
    /// The model of the placements that all these symmetries fix. It is `None` if no placement has the given pieces.
    pub fn fixed_by(&self, generators: &[Symmetry]) -> Option<Quotient> {
        let permutations: Vec<_> =
            generators.iter().map(|symmetry| self.slots.permutation(symmetry)).collect();
        self.model.quotient(&permutations, self.slots.problem.is_kept_by_all(generators), &self.given)
    }
}

impl Model {
    /// Returns the model of the orbits of the subgroup that `generators` generate, or `None` if the orbit of a
    /// `given` slot attacks itself. If the subgroup `keeps_constraints`, those of one slot of each orbit are enough.
    ///
    /// The subgroup may permute some kinds, which must then have the same quota. Each of their orbits has equally
    /// many pieces of all. It weighs those of the first kind, and the quotas of the others become 0.
    pub fn quotient(
        &self,
        generators: &[Vec<Slot>],
        keeps_constraints: bool,
        given: &[Slot],
    ) -> Option<Quotient> {
        // An orbit is represented by its least slot, and only that slot gets a size.
        let (mut representatives, mut tallies) = (vec![Slot::MAX; self.len()], self.tallies.clone());
        let (mut kinds, mut sizes) = (vec![0; self.len()], vec![0; self.len()]);
        for representative in self.slots() {
            let (mut orbit, mut fresh) = (Vec::new(), vec![representative]);
            while let Some(slot) = fresh.pop() {
                if representatives[slot as usize] == Slot::MAX {
                    representatives[slot as usize] = representative;
                    orbit.push(self.kind(slot));
                    fresh.extend(generators.iter().map(|images| images[slot as usize]));
                }
            }
            let Some(&first) = orbit.iter().min() else { continue };
            kinds[representative as usize] = first as u16;
            for kind in orbit {
                if kind == first {
                    sizes[representative as usize] += 1;
                } else {
                    tallies[kind].degrees = Degrees::exactly(0);
                }
            }
        }
        // An orbit attacks itself if it has two riders on one line, or both slots of a pair.
        let mut last_line = vec![usize::MAX; self.len()];
        for (number, line) in self.lines.iter().enumerate() {
            for representative in line.riders.iter().map(|&slot| representatives[slot as usize] as usize) {
                if std::mem::replace(&mut last_line[representative], number) == number {
                    sizes[representative] = 0;
                }
            }
        }
        for [a, b] in self.pairs.iter().map(|pair| pair.map(|slot| representatives[slot as usize] as usize)) {
            if a == b {
                sizes[a] = 0;
            }
        }

        let kept: Vec<Slot> = self.slots().filter(|&slot| sizes[slot as usize] > 0).collect();
        let mut numbers = vec![None; self.len()];
        (0..)
            .zip(&kept)
            .for_each(|(number, &representative)| numbers[representative as usize] = Some(number));
        let orbit = |slot: Slot| numbers[representatives[slot as usize] as usize];
        let orbits = |slots: &[Slot]| {
            let mut orbits: Vec<Slot> = slots.iter().copied().filter_map(orbit).collect();
            orbits.sort_unstable();
            orbits.dedup();
            orbits
        };
        given.iter().all(|&slot| orbit(slot).is_some()).then_some(())?;

        let order = |order: &Vec<Slot>| {
            let mut met = vec![false; kept.len()];
            order
                .iter()
                .copied()
                .filter_map(orbit)
                .filter(|&orbit| !std::mem::replace(&mut met[orbit as usize], true))
                .collect()
        };
        // A symmetry survives if it takes orbits to orbits.
        let symmetry = |images: &Vec<Slot>| {
            let image = |slot: Slot| representatives[images[slot as usize] as usize];
            let survives = self.slots().all(|slot| image(slot) == image(representatives[slot as usize]));
            survives.then(|| kept.iter().map(|&representative| orbit(image(representative))).collect())?
        };
        let substitution = |slot| orbit(slot).map_or(Substitution::Empty, Substitution::Renamed);
        let mut quotient = Self {
            score: self.score.as_ref().and_then(|score| score.substituted(substitution)),
            weights: kept
                .iter()
                .map(|&representative| Weight {
                    size: sizes[representative as usize],
                    kind: kinds[representative as usize],
                })
                .collect(),
            tallies,
            orders: self.orders.iter().map(order).collect(),
            symmetries: self.symmetries.iter().filter_map(symmetry).collect(),
            ..Self::default()
        };
        for (_, constraint) in self.constraints().filter(|&(sort, _)| sort != Sort::Score) {
            constraint.quotient(
                &substitution,
                &|slot| !keeps_constraints || representatives[slot as usize] == slot,
                &mut quotient,
            );
        }
        // The images of a line or a cover have all become the same.
        let (mut lines, mut covers) = (FxHashSet::default(), FxHashSet::default());
        quotient.lines.retain(|line| lines.insert((line.riders.clone(), line.bystanders.clone())));
        quotient.cover_constraints.retain(|cover| covers.insert(cover.clone()));
        quotient.sort_pairs();
        quotient.dedup_symmetries();
        quotient.factors = vec![1u8.into(); if self.factors.is_empty() { 0 } else { kept.len() }];
        for (slot, factor) in (0..).zip(&self.factors) {
            orbit(slot).inspect(|&orbit| quotient.factors[orbit as usize] *= factor);
        }
        Some(Quotient { model: quotient, given: orbits(given), orbits: self.slots().map(orbit).collect() })
    }
}

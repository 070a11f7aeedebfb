//! Symmetry as a map from model to model. The placements that a subgroup fixes are the placements
//! of its orbits of slots, each weighing its size, without the orbits that attack themselves.

use rustc_hash::FxHashSet;

use super::{Model, Slot, Sort, Substitution, Weight};
use crate::algebra::Degrees;

impl Model {
    /// Returns the model of the orbits of the subgroup that `generators` generate, and the orbits of the
    /// `given` slots. Returns `None` if the orbit of a given slot attacks itself.
    ///
    /// The subgroup may swap two kinds, which must then have the same quota. Each of their orbits has equally
    /// many pieces of both. It weighs those of the first kind, and the quota of the second becomes 0.
    pub fn quotient(&self, generators: &[Vec<Slot>], given: &[Slot]) -> Option<(Self, Vec<Slot>)> {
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
            constraint.quotient(&substitution, &|slot| representatives[slot as usize] == slot, &mut quotient);
        }
        // The images of a line or a cover have all become the same.
        let (mut lines, mut covers) = (FxHashSet::default(), FxHashSet::default());
        quotient.lines.retain(|line| lines.insert((line.riders.clone(), line.bystanders.clone())));
        quotient.cover_constraints.retain(|cover| covers.insert(cover.clone()));
        quotient.sort_pairs();
        quotient.dedup_symmetries();
        Some((quotient, orbits(given)))
    }
}

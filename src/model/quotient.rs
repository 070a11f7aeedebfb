//! Symmetry as a map from model to model. The placements that a subgroup fixes are the placements
//! of its orbits of slots, each weighing its size, without the orbits that attack themselves.

use rustc_hash::FxHashSet;

use super::covers::Fate;
use super::{Line, Model, Slot, Weight};

impl Model {
    /// The model of the orbits of a subgroup, which is given by all its permutations, and the
    /// orbits of the `given` slots. Nothing, if one of those attacks itself.
    pub fn quotient(&self, subgroup: &[Vec<Slot>], given: &[Slot]) -> Option<(Self, Vec<Slot>)> {
        let least = |slot: Slot| subgroup.iter().map(|images| images[slot as usize]).fold(slot, Slot::min);
        let leaders: Vec<Slot> = self.slots().map(least).collect();
        let mut sizes = vec![0; self.len()];
        leaders.iter().for_each(|&leader| sizes[leader as usize] += 1);
        let mut last_line = vec![usize::MAX; self.len()];
        for (number, line) in self.lines.iter().enumerate() {
            for leader in line.riders.iter().map(|&slot| leaders[slot as usize] as usize) {
                if std::mem::replace(&mut last_line[leader], number) == number {
                    sizes[leader] = 0;
                }
            }
        }
        for [a, b] in self.pairs.iter().map(|pair| pair.map(|slot| leaders[slot as usize] as usize)) {
            if a == b {
                sizes[a] = 0;
            }
        }

        let kept: Vec<Slot> = self.slots().filter(|&slot| sizes[slot as usize] > 0).collect();
        let mut numbers = vec![None; self.len()];
        (0..).zip(&kept).for_each(|(number, &leader)| numbers[leader as usize] = Some(number));
        let orbit = |slot: Slot| numbers[leaders[slot as usize] as usize];
        let orbits = |slots: &[Slot]| {
            let mut orbits: Vec<Slot> = slots.iter().copied().filter_map(orbit).collect();
            orbits.sort_unstable();
            orbits.dedup();
            orbits
        };
        given.iter().all(|&slot| orbit(slot).is_some()).then_some(())?;

        let mut seen = FxHashSet::default();
        let image = |line: &Line| Line {
            riders: orbits(&line.riders),
            bystanders: orbits(&line.bystanders),
            ..*line
        };
        let is_new =
            |line: &Line| line.constrains() && seen.insert((line.riders.clone(), line.bystanders.clone()));
        let mut pairs: Vec<[Slot; 2]> =
            self.pairs.iter().filter_map(|pair| orbits(pair).try_into().ok()).collect();
        pairs.sort_unstable();
        pairs.dedup();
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
            let image = |slot: Slot| leaders[images[slot as usize] as usize];
            let survives = self.slots().all(|slot| image(slot) == image(leaders[slot as usize]));
            survives.then(|| kept.iter().map(|&leader| orbit(image(leader))).collect())?
        };
        let fate = |slot| orbit(slot).map_or(Fate::Empty, Fate::Becomes);
        let mut met = FxHashSet::default();
        let covers = self
            .covers
            .iter()
            .filter_map(|cover| cover.mapped(fate))
            .filter(|cover| met.insert(cover.clone()));
        let mut quotient = Self {
            covers: covers.collect(),
            score: self.score.as_ref().map(|score| score.mapped(fate)),
            weights: kept
                .iter()
                .map(|&leader| Weight { size: sizes[leader as usize], ..self.weights[leader as usize] })
                .collect(),
            tallies: self.tallies.clone(),
            lines: self.lines.iter().map(image).filter(is_new).collect(),
            pairs,
            orders: self.orders.iter().map(order).collect(),
            symmetries: self.symmetries.iter().filter_map(symmetry).collect(),
        };
        quotient.tidy_symmetries();
        Some((quotient, orbits(given)))
    }
}

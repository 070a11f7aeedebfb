//! Symmetries by their names, and the groups that they generate.

use rustc_hash::FxHashSet;

use super::group::{MOST_TRIED, too_many};
use super::{AXES, Problem, Recolouring, Symmetry, quote};
use crate::algebra::Group;
use crate::error::{Complaint, Result};

impl Problem {
    /// The symmetry of the bare board that has this name, such as `rotate-90` or `flip-diagonal+shift(1,0)`.
    pub(super) fn symmetry_named(&self, name: &str) -> Result<Symmetry> {
        let geometry = &self.board.geometry;
        let turns =
            geometry.symmetries(self.frame(), AXES, MOST_TRIED).ok_or_else(|| too_many(MOST_TRIED))?;
        let shifts =
            if name.contains("shift") { geometry.shifts(MOST_TRIED).unwrap_or_default() } else { Vec::new() };
        let recoloured = |colours| geometry.identity().recolouring(colours);
        let recolourings = Recolouring::all_of(&self.sides()).into_iter().map(recoloured);
        let known: Vec<Symmetry> = turns.iter().copied().chain(shifts).chain(recolourings).collect();
        let (mut symmetry, mut start) = (geometry.identity(), 0);
        for part in name.split('+') {
            let plain = part.to_ascii_lowercase().replace(' ', "").replace("color", "colour");
            let Some(next) = known.iter().find(|known| geometry.name(known) == plain) else {
                let names: Vec<_> = turns.iter().skip(1).take(11).map(|turn| geometry.name(turn)).collect();
                let more = if turns.len() > names.len() + 1 { " and more" } else { "" };
                return Err(Complaint::new(format!(
                    "the board ({geometry}) has no symmetry named {}",
                    quote(part)
                ))
                .at(name, start..start + part.len())
                .mend(format!("its rotations and reflections are {}{more}", names.join(", ")))
                .into());
            };
            (symmetry, start) = (geometry.compose(next, &symmetry), start + part.len() + 1);
        }
        Ok(symmetry)
    }

    /// The symmetries with these names, each of which must pass the test. `kept` says what the test is about.
    pub(super) fn symmetries_named(
        &self,
        names: &[String],
        kept: &str,
        test: &dyn Fn(&Symmetry) -> bool,
    ) -> Result<Vec<Symmetry>> {
        let symmetry = |name: &String| {
            Some(self.symmetry_named(name)?).filter(test).ok_or_else(|| {
                let complaint = Complaint::new(format!("{} does not keep {kept}", quote(name)));
                let mend = "choose one that `symmetry` lists for this problem, or make the problem symmetric";
                complaint.at(name, 0..name.len()).mend(mend).into()
            })
        };
        names.iter().map(symmetry).collect()
    }

    /// The symmetries that must keep every placement. They need keep only where pieces may stand.
    pub(crate) fn fixing(&self) -> Result<Vec<Symmetry>> {
        let test = |symmetry: &Symmetry| self.keeps_slots(symmetry, self.frame());
        self.symmetries_named(&self.equivalence.fixed, "the army and the cells where it may stand", &test)
            .map_err(|error| error.about("fixed"))
    }

    /// The same problem with the placements of every symmetry.
    pub(crate) fn unfixed(&self) -> Self {
        let mut problem = self.clone();
        problem.equivalence.fixed.clear();
        problem
    }

    /// Every product of the generators, with the identity first.
    pub(crate) fn generated(&self, generators: &[Symmetry]) -> Result<Vec<Symmetry>> {
        let geometry = &self.board.geometry;
        let (mut elements, mut next) = (vec![geometry.identity()], 0);
        let mut known: FxHashSet<Symmetry> = elements.iter().copied().collect();
        while let Some(&element) = elements.get(next) {
            let products = generators.iter().map(|generator| geometry.compose(generator, &element));
            elements.extend(products.filter(|&product| known.insert(product)));
            if elements.len() > Group::LARGEST {
                return Err(too_many(Group::LARGEST));
            }
            next += 1;
        }
        Ok(elements)
    }

    /// Whether a symmetry takes the placements that a subgroup fixes to such placements again.
    pub(crate) fn normalises(&self, symmetry: &Symmetry, subgroup: &[Symmetry]) -> bool {
        let geometry = &self.board.geometry;
        let coset: FxHashSet<Symmetry> =
            subgroup.iter().map(|element| geometry.compose(element, symmetry)).collect();
        subgroup.iter().all(|element| coset.contains(&geometry.compose(symmetry, element)))
    }
}

//! Counts a few pieces on one board of any size, by Möbius inversion over the flats of their conflicts.
//!
//! A given piece or a hole is a piece whose position is pinned. A symmetry ties the positions of each orbit of pieces
//! together. A flat's points on the board are those of a polytope, times a finite group along the glued axes.

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::conflicts::{Conflicts, MOST_RELATIONS};
use super::lattice::Lattice;
use super::moebius::Pieces;
use super::region::{Band, Region};
use super::{Failure, MOST_PIECES, STEPS_PER_CONFLICT_AND_PAIR, classes_of_flats, longest_line};
use crate::algebra::{Degrees, PointCounter, Polynomial, Slab};
use crate::error::Result;
use crate::problem::{Cell, Geometry, Offset, Problem, Symmetry, Vector};
use crate::run::Budget;

/// The largest group whose subgroups are listed, and the most generators that have bits for their ties.
const LARGEST_GROUP: usize = 16;
const MOST_GENERATORS: usize = (u128::BITS as usize - MOST_RELATIONS) / 2;
/// The steps to sum the cones on one set of slabs. A rough, hand-set value.
const STEPS_PER_SET_OF_SLABS: f64 = 3e3;
/// On a cylinder the lines wind round, so there are more flats, and their polytopes must be sliced. Hand-set.
const CYLINDER_FACTOR: f64 = 5.0;

/// One sort of orbit of pieces: a kind, with the subgroup that fixes the orbit's first piece.
struct Species {
    kind: usize,
    /// For each piece of the orbit and each generator, the piece that is its image.
    images: Vec<Vec<usize>>,
}

pub(crate) struct Arrangement<'a> {
    problem: &'a Problem,
    generators: &'a [Symmetry],
    region: Region,
    conflicts: Conflicts,
    species: Vec<Species>,
    /// The number of each kind that is given.
    given: Vec<u32>,
}

impl<'a> Arrangement<'a> {
    /// For the placements that the generators fix. The rule must be peace, and the generators must keep the problem.
    pub fn of(problem: &'a Problem, generators: &'a [Symmetry]) -> Option<Self> {
        let (army, geometry) = (&problem.army, &problem.board.geometry);
        let most = army.iter().map(|kind| kind.quota.most).fold(0, u64::saturating_add);
        (!army.is_empty() && most <= MOST_PIECES && problem.given.len() as u64 <= MOST_PIECES)
            .then_some(())?;
        let group = problem.generated(generators).ok().filter(|group| group.len() <= LARGEST_GROUP)?;
        let region = Region::of(problem).filter(|_| generators.len() <= MOST_GENERATORS)?;
        let is_free = generators.is_empty() && problem.given.is_empty() && region.holes.is_empty();
        let symmetries = if is_free { problem.symmetries() } else { vec![geometry.identity()] };
        let turn = |symmetry: &Symmetry| {
            let turn = symmetry.turn;
            move |step: Vector| {
                let image = turn.of(step.into());
                Vector { x: image.x(), y: image.y() }
            }
        };
        let turns: Vec<_> = symmetries.iter().map(turn).collect();
        let turns: Vec<&dyn Fn(Vector) -> Vector> = turns.iter().map(|turn| turn as _).collect();
        let conflicts = Conflicts::of(army, region.periods, &turns)?;
        let actions = coset_actions(problem, &group, generators)?;
        let species = (0..army.len())
            .flat_map(|kind| actions.iter().map(move |images| Species { kind, images: images.clone() }));
        Some(Self {
            problem,
            generators,
            region,
            conflicts,
            species: species.collect(),
            given: problem.numbers_of(&problem.given),
        })
    }

    /// The estimated steps of [`Self::polynomial`].
    pub fn cost(&self) -> f64 {
        let army = &self.problem.army;
        let mut numbers: Vec<u64> = army
            .iter()
            .zip(&self.given)
            .map(|(kind, &given)| kind.quota.most.saturating_sub(given.into()))
            .collect();
        let (free, pinned) = (numbers.iter().sum::<u64>(), self.problem.given.len());
        let men = (free as usize + pinned + self.region.holes.len()) as f64;
        // Under a symmetry about half of the pieces are free, and each conflicts with the images of the others too.
        let images = if self.generators.is_empty() { 1 } else { 2 };
        numbers.iter_mut().for_each(|number| *number = (*number + images / 2).div_ceil(images).min(*number));
        let moving = numbers.iter().sum::<u64>() as f64;
        numbers.extend(std::iter::repeat_n(1, pinned));
        let flats = classes_of_flats(army, &numbers, images as f64)
            * (1.0 + moving).powi(self.region.holes.len() as i32)
            / self.conflicts.symmetries.len() as f64;
        let conflicts = men * men / 2.0 * self.conflicts.relations.len() as f64;
        let (slabs, rank) = (
            self.region.bands.len() as f64 * moving,
            (moving + 1.0).min(self.region.bands.len() as f64 * moving),
        );
        let sets: f64 = (0..rank as u32).map(|i| (slabs - f64::from(i)) / f64::from(i + 1)).product();
        let determinant =
            if self.region.bands.is_empty() { 0.0 } else { longest_line(army).powf(1.5 * moving) };
        let is_cylinder = self.region.bands.len() == 1;
        flats.max(1.0)
            * if is_cylinder { CYLINDER_FACTOR } else { 1.0 }
            * (STEPS_PER_CONFLICT_AND_PAIR * conflicts * men * men / 2.0
                + STEPS_PER_SET_OF_SLABS * sets * determinant)
    }

    /// The chess polynomial, or `None` if the numbers outgrow the method.
    pub fn polynomial(&self, budget: &Budget) -> Result<Option<Polynomial>> {
        let check = || budget.check();
        let (mut counter, mut sums) =
            (PointCounter::new(&check), std::collections::BTreeMap::<_, BigRational>::new());
        let window: Vec<Degrees> = self.problem.army.iter().map(|kind| kind.quota.degrees()).collect();
        // Each multiset of species, with its numbers of pieces and the number of ways to label one of its placements.
        let mut pending = vec![(Vec::<usize>::new(), self.given.clone(), BigInt::one())];
        while let Some((orbits, powers, labellings)) = pending.pop() {
            if Degrees::admit(&window, &powers) {
                let Some(ways) = Failure::declined(self.labelled(&orbits, &mut counter, budget))? else {
                    return Ok(None);
                };
                *sums.entry(powers.clone()).or_insert_with(Zero::zero) +=
                    BigRational::new(ways, labellings.clone());
            }
            for (index, Species { kind, images }) in
                self.species.iter().enumerate().skip(orbits.last().map_or(0, |&last| last))
            {
                let mut powers = powers.clone();
                powers[*kind] += images.len() as u32;
                if powers[*kind] <= window[*kind].most {
                    let alike = 1 + orbits.iter().filter(|&&species| species == index).count();
                    pending.push((
                        [&orbits[..], &[index]].concat(),
                        powers,
                        &labellings * alike * images.len(),
                    ));
                }
            }
        }
        let whole = |(powers, sum): (_, BigRational)| {
            assert!(sum.is_integer(), "each placement has been counted once for each of its labellings");
            (powers, BigUint::try_from(sum.to_integer()).expect("a count is not negative"))
        };
        Ok(Some(sums.into_iter().map(whole).collect()))
    }

    /// The number of peaceful positions of labelled orbits of these species.
    fn labelled(
        &self,
        orbits: &[usize],
        counter: &mut PointCounter,
        budget: &Budget,
    ) -> Result<BigInt, Failure> {
        let Some((pieces, positions)) = self.pieces(orbits)? else { return Ok(BigInt::ZERO) };
        let (flats, _lease) = pieces.flats(positions, &self.conflicts, budget)?;
        let (mut sum, share) = (BigInt::ZERO, 1.0 / flats.len() as f64);
        budget.restart_progress();
        for flat in flats {
            sum += self.points(flat.positions, counter)? * flat.value;
            budget.advance(share);
        }
        Ok(sum)
    }

    /// The pieces of these orbits, and then the pinned ones, with their positions. Returns `None` if they have none.
    fn pieces(&self, orbits: &[usize]) -> Result<Option<(Pieces, Lattice)>, Failure> {
        let (Problem { army, given, board, .. }, periods) = (self.problem, self.region.periods);
        let (mut kinds, mut images) = (Vec::new(), Vec::<Vec<usize>>::new());
        for Species { kind, images: own } in orbits.iter().map(|&species| &self.species[species]) {
            let first = kinds.len();
            images.extend(own.iter().map(|row| row.iter().map(|image| first + image).collect()));
            kinds.resize(images.len(), *kind);
        }
        let pins = given
            .iter()
            .map(|man| (man.cell, man.kind))
            .chain(self.region.holes.iter().map(|&cell| (cell, army.len())));
        let pins: Vec<(Cell, usize)> = pins.collect();
        let number = kinds.len() + pins.len();
        let (mut colours, mut ties) = (kinds.clone(), vec![vec![0; number]; number]);
        // Each equation says that a piece stands on the image of a piece or of the origin, plus an offset.
        let mut equations = Vec::<(usize, Option<(usize, &Symmetry)>, Offset)>::new();
        for (piece, row) in images.iter().enumerate() {
            for (bit, (&image, symmetry)) in
                (MOST_RELATIONS..).step_by(2).zip(row.iter().zip(self.generators))
            {
                colours[piece] = 2 * colours[piece] + usize::from(image == piece);
                ties[piece][image] |= 1 << bit;
                ties[image][piece] |= 2 << bit;
                equations.push((image, Some((piece, symmetry)), symmetry.shift()));
            }
        }
        for (cell, kind) in pins {
            equations.push((kinds.len(), None, board.geometry.position(cell)));
            colours.push(usize::MAX - kinds.len());
            kinds.push(kind);
        }
        let mut positions = Lattice::free(number, periods);
        for (&(piece, source, offset), axis) in
            equations.iter().flat_map(|equation| [(equation, 0), (equation, 1)])
        {
            let form = |point: &[i64]| {
                let turned = source.map_or(0, |(source, symmetry)| {
                    symmetry.turn.of(Vector { x: point[2 * source], y: point[2 * source + 1] }.into()).0[axis]
                });
                i128::from(point[2 * piece + axis] - turned)
            };
            let Some(narrower) = positions.solving(&form, offset.0[axis].into(), periods[axis])? else {
                return Ok(None);
            };
            positions = narrower;
        }
        Ok(Some((Pieces { kinds, colours, ties }, positions)))
    }

    /// The number of a flat's points with every piece in the polygon.
    fn points(&self, mut lattice: Lattice, counter: &mut PointCounter) -> Result<BigInt, Failure> {
        let periodic: BigInt = lattice.split_off_periodic()?.into_iter().product();
        let slab = |(piece, band): (usize, &Band)| {
            let value = |point: &Vec<i64>| {
                i128::from(band.form[0] * point[2 * piece] + band.form[1] * point[2 * piece + 1])
            };
            let [least, most] = [band.least, band.most].map(|end| i128::from(end) - value(&lattice.origin));
            Slab { form: lattice.basis.iter().map(value).collect(), least, most }
        };
        let slabs = (0..lattice.origin.len() / 2)
            .flat_map(|piece| self.region.bands.iter().map(move |band| (piece, band)));
        Ok(periodic * BigInt::from(counter.count(slabs.map(slab).collect())?.ok_or(Failure::TooLarge)?))
    }
}

/// For each subgroup, how the generators permute its cosets. That is how they permute an orbit of pieces, one of
/// which has this subgroup as its stabiliser.
fn coset_actions(
    problem: &Problem,
    group: &[Symmetry],
    generators: &[Symmetry],
) -> Option<Vec<Vec<Vec<usize>>>> {
    let geometry: &Geometry = &problem.board.geometry;
    let bits = |members: &mut dyn Iterator<Item = Symmetry>| {
        members
            .filter_map(|member| group.iter().position(|own| *own == member))
            .map(|index| 1u32 << index)
            .sum::<u32>()
    };
    let members = |bits: u32| {
        group.iter().enumerate().filter(move |(index, _)| bits >> index & 1 == 1).map(|(_, own)| *own)
    };
    let (mut subgroups, mut done) = (vec![1], 0);
    while let Some(&subgroup) = subgroups.get(done) {
        for &element in group {
            let larger = bits(
                &mut problem.generated(&Vec::from_iter(members(subgroup).chain([element]))).ok()?.into_iter(),
            );
            subgroups.extend((!subgroups.contains(&larger)).then_some(larger));
        }
        done += 1;
    }
    let action = |subgroup: u32| {
        let (mut cosets, mut images) = (vec![subgroup], Vec::new());
        while let Some(&coset) = cosets.get(images.len()) {
            let image = |generator: &Symmetry| {
                let image = bits(&mut members(coset).map(|member| geometry.compose(generator, &member)));
                cosets.iter().position(|&own| own == image).unwrap_or_else(|| {
                    cosets.push(image);
                    cosets.len() - 1
                })
            };
            images.push(generators.iter().map(image).collect());
        }
        images
    };
    Some(subgroups.into_iter().map(action).collect())
}

//! Counts, samples and occupancies by the frontier engine.

use num_bigint::BigUint;

use super::{Order, Product};
use crate::algebra::{Extreme, Polynomial, Powers, Random, from_residues, moduli, weighted_choice};
use crate::engine::transfer::{self, PieceCount, Semiring, Summation, Table, Target, Unit};
use crate::engine::{Job, Surroundings, Survey};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::{Budget, Share};

/// How the polynomial of a model is summed. Checkpoints store these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Sum {
    /// In one pass, with as many words for a coefficient as it needs.
    Exact,
    /// In one word for a coefficient, with a pass for each of enough moduli for this many bits. Each pass is a
    /// unit.
    Residues { bits: usize },
    /// In one pass that keeps only the optimum of a kind, and its ways. That is the whole polynomial if no
    /// placement is better than the kind's quota allows.
    Optimal { kind: usize, extreme: Extreme },
}

impl Sum {
    /// `survey` is of a model with no score.
    pub(super) fn summation<'a>(self, survey: &Survey<'a>, order: &'a [Slot]) -> Summation<'a> {
        let Self::Optimal { kind, extreme } = self else { return Summation::exact(survey, order) };
        let (tallies, quota) = (&survey.model.tallies, survey.model.tallies[kind].degrees);
        let objective = PieceCount {
            extreme,
            kinds: (0..tallies.len()).map(|other| other == kind).collect(),
            weights: Vec::new(),
            worst: Some(if extreme == Extreme::Max { quota.least } else { quota.most }),
        };
        Summation::optimum(survey, order, objective, &|other| other != kind, true)
    }
}

pub(in crate::engine) struct Count<'a> {
    pub model: &'a Model,
    pub order: Order,
    pub sum: Sum,
}

impl Count<'_> {
    fn moduli(&self) -> Vec<u64> {
        if let Sum::Residues { bits } = self.sum { moduli(bits) } else { Vec::new() }
    }
}

impl Job for Count<'_> {
    fn units(&self) -> usize {
        self.moduli().len().max(1)
    }

    /// The residue for the i-th modulus is returned as the i-th digit in base 2^64, so that the units add up.
    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        let Some(first) = units.next() else { return Ok(Polynomial::ZERO) };
        let model = self.model.with_score_as_kind();
        let (order, moduli) = (self.order.slots(&model), self.moduli());
        let product = Product::of(&model, &order, budget)?;
        let (mut summation, mut sum) = (self.sum.summation(&Survey::of(&model), &order), Polynomial::ZERO);
        for unit in [first].into_iter().chain(units) {
            moduli.get(unit).inspect(|&&modulus| summation.semiring = Semiring::Modulo(modulus));
            for (powers, coefficient) in transfer::run(&product, &summation, Unit::Pass(unit), share)?.terms()
            {
                let mut powers = powers.to_vec();
                if let Sum::Optimal { kind, .. } = self.sum {
                    powers.swap_remove(kind);
                    if !model.tallies[kind].degrees.contains(powers[kind]) {
                        continue;
                    }
                }
                powers.truncate(self.model.tallies.len());
                sum.add_term(powers, coefficient << (64 * unit));
            }
            share.add_finished(|| Ok(std::mem::take(&mut sum)))?;
        }
        Ok(sum)
    }
}

/// The polynomial whose residues are the digits of these coefficients.
pub(in crate::engine) fn from_digits(digits: &Polynomial, bits: usize) -> Polynomial {
    let moduli = moduli(bits);
    let number = |digits: &BigUint| {
        from_residues(digits.iter_u64_digits().chain(std::iter::repeat(0)).zip(moduli.iter().copied()))
    };
    digits.terms().map(|(powers, digits)| (powers.to_vec(), number(digits))).collect()
}

/// Draws one uniform placement for each of the target monomials, which must all have placements.
pub(in crate::engine) fn sample(
    original: &Model,
    order: Order,
    targets: &[Powers],
    random: &mut Random,
    budget: &Budget,
) -> Result<Vec<Vec<Slot>>> {
    let model = original.with_score_as_kind();
    let order = order.slots(&model);
    let product = Product::of(&model, &order, budget)?;
    // A target says nothing of the score, so that is drawn too.
    let choose = |table: &Table, random: &mut Random| {
        let target = |wanted: &Powers| {
            let mut powers = wanted.clone();
            if original.score.is_some() {
                let terms = table.terms().filter(|(powers, ..)| powers.starts_with(wanted));
                let choices: Vec<_> = terms.map(|(powers, _, ways)| (powers, ways)).collect();
                powers = weighted_choice(&choices, random).clone();
            }
            Target { powers, rank: 0 }
        };
        targets.iter().map(target).collect()
    };
    let summation = Summation::exact(&Survey::of(&model), &order);
    let mut samples = transfer::sample(&product, &summation, &choose, random, budget)?;
    samples.iter_mut().for_each(|slots| slots.retain(|&slot| (slot as usize) < original.len()));
    Ok(samples)
}

pub(in crate::engine) fn occupancy(
    model: &Model,
    order: Order,
    rest: Surroundings,
    budget: &Budget,
) -> Result<Vec<BigUint>> {
    let order = order.slots(model);
    let product = Product::of(model, &order, budget)?;
    transfer::occupancy(&product, &Summation::exact(&Survey::of(model), &order), rest, budget)
}

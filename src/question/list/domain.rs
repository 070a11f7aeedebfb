//! The model in which placements are sought. Where symmetries must fix them, that is the quotient model.

use crate::error::Result;
use crate::model::{Compiled, Counted, Model, Quotient, Slot, compile};
use crate::problem::{Man, Problem, Symmetry};
use crate::run::{Budget, Lease};

pub(in crate::question) struct Domain {
    pub model: Model,
    pub given: Vec<Slot>,
    pub pieces: Pieces,
    /// The permutation of the slots under each symmetry that was asked for. A quotient has none.
    pub permutations: Vec<Vec<Slot>>,
    pub lease: Lease,
}

/// The pieces that each slot stands for.
pub(in crate::question) enum Pieces {
    One(Vec<Man>),
    Orbit(Vec<Vec<Man>>),
}

impl Pieces {
    pub fn len(&self) -> usize {
        match self {
            Self::One(men) => men.len(),
            Self::Orbit(orbits) => orbits.len(),
        }
    }

    pub fn of(&self, slots: &[Slot]) -> Vec<Man> {
        match self {
            Self::One(men) => slots.iter().map(|&slot| men[slot as usize]).collect(),
            Self::Orbit(orbits) => slots.iter().flat_map(|&slot| &orbits[slot as usize]).copied().collect(),
        }
    }
}

impl Domain {
    pub fn of(problem: &Problem, counted: Counted, symmetries: &[Symmetry], budget: &Budget) -> Result<Self> {
        let (fixing, unfixed) = (problem.fixing()?, problem.unfixed());
        let compiled = compile(&unfixed, counted, budget)?;
        if fixing.is_empty() {
            let Compiled { model, slots, given, mut lease, .. } = compiled;
            lease.grow(size_of::<Slot>() * model.len() * symmetries.len())?;
            let permutations = symmetries.iter().map(|symmetry| slots.permutation(symmetry)).collect();
            return Ok(Self { model, given, pieces: Pieces::One(slots.men), permutations, lease });
        }
        // A cover that has no guard makes a model with no placement.
        let Quotient { model, given, orbits } = compiled.fixed_by(&fixing).unwrap_or_else(|| {
            let model = Model { cover_constraints: vec![Default::default()], ..Model::default() };
            Quotient { model, given: Vec::new(), orbits: Vec::new() }
        });
        let mut pieces = vec![Vec::new(); model.len()];
        for (orbit, &man) in orbits.into_iter().zip(&compiled.slots.men) {
            orbit.inspect(|&orbit| pieces[orbit as usize].push(man));
        }
        Ok(Self {
            model,
            given,
            pieces: Pieces::Orbit(pieces),
            permutations: Vec::new(),
            lease: compiled.lease,
        })
    }
}

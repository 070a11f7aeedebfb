//! Every placement. A class is listed by the member that the search meets first.

use std::cmp::Ordering;

use super::{Classes, Source};
use crate::algebra::Subgroup;
use crate::engine::{Listed, Lister};
use crate::error::Result;
use crate::model::{Compiled, Counted, Slot, compile};
use crate::plan::Planner;
use crate::problem::Man;
use crate::question::{Chequering, Placement};
use crate::run::{Budget, Lease};

/// After this many restarts, a count of at most so many steps may show that there is nothing to find.
const DOUBT: (u32, f64) = (20, 1e10);

pub(super) struct Every {
    classes: Classes,
    lister: Lister,
    men: Vec<Man>,
    given: Vec<Slot>,
    /// One for each symmetry but the identity.
    permutations: Vec<Vec<Slot>>,
    /// The colourings on which the placement at hand is still to be listed.
    pending: &'static [Chequering],
    budget: Budget,
    _lease: Lease,
}

impl Every {
    pub fn new(classes: Classes, budget: &Budget) -> Result<Self> {
        let Compiled { model, slots, given, lease } = compile(&classes.problem, Counted::EveryKind, budget)?;
        let permutations =
            classes.group.symmetries[1..].iter().map(|symmetry| slots.permutation(symmetry)).collect();
        let (lister, men) = (Lister::new(model, &given), slots.men);
        Ok(Self {
            classes,
            lister,
            men,
            given,
            permutations,
            pending: &[],
            budget: budget.clone(),
            _lease: lease,
        })
    }

    /// The stabiliser of the placement at hand, if it is the first of its class.
    fn stabiliser_if_first(&self, chequering: Chequering) -> Option<Subgroup> {
        let mut stabiliser = Subgroup::from([0]);
        for (element, images) in (1..).zip(&self.permutations) {
            let colours =
                self.classes.image(&self.classes.group.symmetries[element], chequering).cmp(&chequering);
            match self.lister.compare_image(images).then(colours) {
                Ordering::Less => return None,
                Ordering::Equal => stabiliser.extend([element]),
                Ordering::Greater => {}
            }
        }
        Some(stabiliser)
    }

    /// A search is slow to prove that, where a count may be quick.
    fn counts_to_zero(&self) -> bool {
        let plan = Planner::new(&self.budget, None, false).plan(self.lister.model(), &self.given);
        plan.is_ok_and(|plan| {
            plan.cost() < DOUBT.1 && plan.execute(&self.budget).is_ok_and(|count| count.terms().len() == 0)
        })
    }
}

impl Source for Every {
    fn next(&mut self) -> Result<Option<Placement>> {
        loop {
            while let Some(&chequering) = self.pending.split_off_first() {
                if let Some(stabiliser) = self.stabiliser_if_first(chequering) {
                    let men = self.lister.standing().iter().map(|&slot| self.men[slot as usize]).collect();
                    return Ok(Some(self.classes.placement(men, chequering, &stabiliser)));
                }
            }
            self.budget.check()?;
            match self.lister.advance(&self.budget)? {
                Listed::Placement => self.pending = self.classes.chequerings(),
                Listed::NotYet if self.lister.restarts() != DOUBT.0 || !self.counts_to_zero() => {}
                Listed::NotYet | Listed::NoMore => return Ok(None),
            }
        }
    }
}

//! Every placement. A class is listed by the member that the search meets first.

use std::cmp::Ordering;

use super::{Classes, Source};
use crate::algebra::Subgroup;
use crate::engine::{Found, Listed, Lists, lister, sat};
use crate::error::Result;
use crate::model::{Compiled, Counted, Slot, compile};
use crate::plan::Planner;
use crate::problem::Man;
use crate::question::{Chequering, Placement};
use crate::run::{Budget, Lease};

/// After this many pauses, a count of at most so many steps may show that there is nothing to find.
const DOUBT: (u32, f64) = (16, 1e10);

pub(super) struct Every {
    classes: Classes,
    lister: Box<dyn Lists>,
    /// How often the search has paused without a placement; nothing, once it has one.
    pauses: Option<u32>,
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
        let Compiled { model, slots, given, mut lease } =
            compile(&classes.problem, Counted::EveryKind, budget)?;
        lease.grow(size_of::<Slot>() * model.len() * classes.group.symmetries.len())?;
        let permutations =
            classes.group.symmetries[1..].iter().map(|symmetry| slots.permutation(symmetry)).collect();
        let (lister, men) = (lister(model, &given, budget)?, slots.men);
        Ok(Self {
            classes,
            lister,
            pauses: Some(0),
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
        let mut stabiliser = vec![0];
        for (element, images) in (1..).zip(&self.permutations) {
            let colours =
                self.classes.image(&self.classes.group.symmetries[element], chequering).cmp(&chequering);
            match self.lister.compare_image(images).then(colours) {
                Ordering::Less => return None,
                Ordering::Equal => stabiliser.push(element),
                Ordering::Greater => {}
            }
        }
        Some(stabiliser)
    }

    /// A search is slow to prove that, where a count or a SAT solver may be quick. The solver has
    /// more time whenever the pauses double, and a placement that it finds guides the search.
    fn has_nothing_to_find(&mut self) -> bool {
        self.pauses = self.pauses.map(|pauses| pauses + 1);
        let Some(pauses) = self.pauses.filter(|&pauses| pauses >= DOUBT.0 && pauses.is_power_of_two()) else {
            return false;
        };
        let (model, budget) = (self.lister.model(), &self.budget.without_remarks());
        let count = || {
            Planner::new(budget, None, false)
                .plan(model, &self.given)
                .ok()
                .filter(|plan| plan.cost() < DOUBT.1)?
                .execute(budget)
                .ok()
        };
        if pauses == DOUBT.0 && count().is_some_and(|count| count.terms().len() == 0) {
            return true;
        }
        match sat::find(model, &self.given, Some(u64::from(pauses.min(1 << 12)).pow(4) / 4), budget) {
            Ok(Found::Placement(placement)) => {
                self.lister.prefer(&placement);
                self.pauses = None;
                false
            }
            found => found == Ok(Found::Nothing),
        }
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
                Listed::Placement => (self.pending, self.pauses) = (self.classes.chequerings(), None),
                Listed::NotYet if !self.has_nothing_to_find() => {}
                Listed::NotYet | Listed::NoMore => return Ok(None),
            }
        }
    }
}

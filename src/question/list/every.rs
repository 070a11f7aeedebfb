//! Enumerates every placement. Up to symmetry, it keeps only the member of each class that the search meets
//! first. That is the lex-leader test, which needs no memory of the classes seen.

use std::cmp::Ordering;
use std::ops::Range;

use super::domain::{Domain, Pieces};
use super::{Class, Classes, Source};
use crate::algebra::Subgroup;
use crate::engine::{Enumerator, Found, Listed, find_locally, lister, sat};
use crate::error::Result;
use crate::model::{Counted, Slot};
use crate::plan::Planner;
use crate::problem::Man;
use crate::question::{Chequering, Placement};
use crate::run::{Budget, Lease};

/// If the search has paused this many times without a placement, other methods begin to test whether there is
/// one at all. Hand-set.
const PAUSES_BEFORE_OTHER_METHODS: u32 = 16;

/// A count is used for that test if it takes fewer steps than this, which is about ten seconds. Hand-set.
const MOST_COUNTING_STEPS: f64 = 1e10;

/// The SAT solver's limit on conflicts stops growing after this many pauses, so that it cannot overflow.
const PAUSES_FOR_MOST_CONFLICTS: u32 = 1 << 12;

/// Local search gets so many steps for each of the SAT solver's conflicts, which is about as long. Hand-set.
const LOCAL_STEPS_PER_CONFLICT: u64 = 10_000;

/// The estimates of counts run about this many times too high. Hand-set.
const COUNT_FAVOUR: f64 = 4.0;

pub(super) struct EveryPlacement {
    classes: Classes,
    lister: Box<dyn Enumerator>,
    /// How often the search has paused without a placement. It is `None` once a placement is known to exist.
    pauses: Option<u32>,
    /// The canonical form of a class that was listed ahead of its turn, until the search comes to it.
    early: Option<(Vec<Man>, Chequering)>,
    pieces: Pieces,
    given: Vec<Slot>,
    /// The permutation of the slots under each symmetry but the identity.
    permutations: Vec<Vec<Slot>>,
    /// The colourings on which the current placement is still to be listed.
    pending: &'static [Chequering],
    budget: Budget,
    _lease: Lease,
}

impl EveryPlacement {
    pub fn new(classes: Classes, budget: &Budget) -> Result<Self> {
        let Domain { model, given, pieces, permutations, lease } =
            Domain::of(&classes.problem, Counted::EveryKind, &classes.group.symmetries[1..], budget)?;
        let lister = lister(model, &given, budget)?;
        Ok(Self {
            classes,
            lister,
            pauses: Some(0),
            early: None,
            pieces,
            given,
            permutations,
            pending: &[],
            budget: budget.clone(),
            _lease: lease,
        })
    }

    /// The stabiliser of the current placement, if that placement is the first of its class.
    fn stabiliser_if_first(&self, chequering: Chequering) -> Option<Subgroup> {
        // The group does not act on a quotient model, so there each class is listed by its canonical form.
        if !self.classes.fixing.is_empty() {
            let mut men = self.pieces.of(self.lister.placement());
            men.sort_unstable();
            let Class { least, stabiliser, .. } = self.classes.class_of(&men, chequering);
            return (least == (men, chequering)).then_some(stabiliser);
        }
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

    /// Records a pause of the search, and lets other methods look for a first placement whenever the number of pauses
    /// has doubled. Backtracking is slow to find a rare placement, or to prove that there is none. Local search may be quick at
    /// the one, a count at the other, and the SAT solver at both.
    fn race(&mut self) -> Found {
        self.pauses = self.pauses.map(|pauses| pauses + 1);
        let Some(pauses) =
            self.pauses.filter(|&pauses| pauses >= PAUSES_BEFORE_OTHER_METHODS && pauses.is_power_of_two())
        else {
            return Found::Undecided;
        };
        let (model, budget) = (self.lister.model(), &self.budget.without_remarks());
        // The limit starts at 16,384 conflicts, and grows sixteenfold whenever the pauses double. Hand-set.
        let conflicts = u64::from(pauses.min(PAUSES_FOR_MOST_CONFLICTS)).pow(4) / 4;
        let steps = conflicts.saturating_mul(LOCAL_STEPS_PER_CONFLICT);
        let plan = (pauses == PAUSES_BEFORE_OTHER_METHODS)
            .then(|| Planner::new(budget, None, false).plan(model, &self.given).ok());
        let counts_none = |costs: Range<f64>| {
            let plan = plan.iter().flatten().find(|plan| costs.contains(&plan.cost()));
            plan.is_some_and(|plan| plan.execute(budget).is_ok_and(|count| count.terms().len() == 0))
        };
        // The cheaper of the count and local search goes first.
        let dearest_first = MOST_COUNTING_STEPS.min(COUNT_FAVOUR * steps as f64);
        if counts_none(0.0..dearest_first) {
            return Found::Nothing;
        } else if let Ok(Some(placement)) = find_locally(model, &self.given, steps, budget) {
            return Found::Placement(placement);
        } else if counts_none(dearest_first..MOST_COUNTING_STEPS) {
            return Found::Nothing;
        }
        sat::find(model, &self.given, Some(conflicts), budget).unwrap_or(Found::Undecided)
    }

    /// Lists a placement that another method has found, ahead of its turn, and steers the search towards it.
    fn listed_early(&mut self, slots: &[Slot]) -> Option<Placement> {
        self.lister.prefer(slots);
        self.pauses = None;
        let Class { least, stabiliser, .. } = self.class_of(slots, self.classes.chequerings()[0]);
        self.classes.wants(&stabiliser).then(|| {
            self.early = Some(least.clone());
            self.classes.placement(least.0, least.1, &stabiliser)
        })
    }

    fn class_of(&self, slots: &[Slot], chequering: Chequering) -> Class {
        let mut men = self.pieces.of(slots);
        men.sort_unstable();
        self.classes.class_of(&men, chequering)
    }
}

impl Source for EveryPlacement {
    fn next(&mut self) -> Result<Option<Placement>> {
        loop {
            while let Some(&chequering) = self.pending.split_off_first() {
                if let Some(stabiliser) =
                    self.stabiliser_if_first(chequering).filter(|own| self.classes.wants(own))
                {
                    if self.early.as_ref().is_some_and(|early| {
                        *early == self.class_of(self.lister.placement(), chequering).least
                    }) {
                        self.early = None;
                        continue;
                    }
                    let men = self.pieces.of(self.lister.placement());
                    return Ok(Some(self.classes.placement(men, chequering, &stabiliser)));
                }
            }
            self.budget.check()?;
            match self.lister.advance(&self.budget)? {
                Listed::Placement => (self.pending, self.pauses) = (self.classes.chequerings(), None),
                Listed::NotYet => match self.race() {
                    Found::Placement(slots) => {
                        if let Some(placement) = self.listed_early(&slots) {
                            return Ok(Some(placement));
                        }
                    }
                    Found::Nothing => return Ok(None),
                    Found::Undecided => {}
                },
                Listed::NoMore => return Ok(None),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::problem::Problem;

    #[test]
    fn a_placement_that_is_listed_early_is_listed_once() {
        let (queens, budget) = (Problem::parse("7x7", "7 queens").unwrap(), Budget::default());
        // OEIS A000170 and A002562.
        for (problem, number) in [(queens.clone(), 40), (queens.distinct(), 6)] {
            let mut every = EveryPlacement::new(Classes::of(&problem, &budget).unwrap(), &budget).unwrap();
            let found = find_locally(every.lister.model(), &[], u64::MAX, &budget).unwrap().unwrap();
            let early = every.listed_early(&found).unwrap();
            let later = std::iter::from_fn(|| every.next().unwrap());
            let all = Vec::from_iter([early].into_iter().chain(later).map(|placement| placement.men));
            let group = problem.identifying_group().unwrap();
            let least = |men: &Vec<Man>| group.symmetries.iter().map(|own| problem.image(own, men)).min();
            assert_eq!((all.len(), BTreeSet::from_iter(all.iter().map(least)).len()), (number, number));
        }
    }
}

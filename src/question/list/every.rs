//! Enumerates every placement. Up to symmetry, it keeps only the member of each class that the search meets
//! first. That is the lex-leader test, which needs no memory of the classes seen.

use std::cmp::Ordering;

use super::domain::{Domain, Pieces};
use super::{Class, Classes, Source};
use crate::algebra::Subgroup;
use crate::engine::{Enumerator, Found, Listed, lister, sat};
use crate::error::Result;
use crate::model::{Counted, Slot};
use crate::plan::Planner;
use crate::question::{Chequering, Placement};
use crate::run::{Budget, Lease};

/// If the search has paused this many times without a placement, other methods begin to test whether there is
/// one at all. Hand-set.
const PAUSES_BEFORE_OTHER_METHODS: u32 = 16;

/// A count is used for that test if it takes fewer steps than this, which is about ten seconds. Hand-set.
const MOST_COUNTING_STEPS: f64 = 1e10;

/// The SAT solver's limit on conflicts stops growing after this many pauses, so that it cannot overflow.
const PAUSES_FOR_MOST_CONFLICTS: u32 = 1 << 12;

pub(super) struct EveryPlacement {
    classes: Classes,
    lister: Box<dyn Enumerator>,
    /// How often the search has paused without a placement. It is `None` once a placement is known to exist.
    pauses: Option<u32>,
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

    /// Records a pause of the search, and says whether another method has proved that there is no placement.
    /// Backtracking is slow to prove that, where a count or the SAT solver may be quick. The solver runs
    /// whenever the number of pauses has doubled. If it finds a placement, the search is steered towards that
    /// one.
    fn is_proved_empty(&mut self) -> bool {
        self.pauses = self.pauses.map(|pauses| pauses + 1);
        let Some(pauses) =
            self.pauses.filter(|&pauses| pauses >= PAUSES_BEFORE_OTHER_METHODS && pauses.is_power_of_two())
        else {
            return false;
        };
        let (model, budget) = (self.lister.model(), &self.budget.without_remarks());
        let count = || {
            Planner::new(budget, None, false)
                .plan(model, &self.given)
                .ok()
                .filter(|plan| plan.cost() < MOST_COUNTING_STEPS)?
                .execute(budget)
                .ok()
        };
        if pauses == PAUSES_BEFORE_OTHER_METHODS && count().is_some_and(|count| count.terms().len() == 0) {
            return true;
        }
        // The limit starts at 16,384 conflicts, and grows sixteenfold whenever the pauses double. Hand-set.
        let conflicts = u64::from(pauses.min(PAUSES_FOR_MOST_CONFLICTS)).pow(4) / 4;
        match sat::find(model, &self.given, Some(conflicts), budget) {
            Ok(Found::Placement(placement)) => {
                self.lister.prefer(&placement);
                self.pauses = None;
                false
            }
            found => found == Ok(Found::Nothing),
        }
    }
}

impl Source for EveryPlacement {
    fn next(&mut self) -> Result<Option<Placement>> {
        loop {
            while let Some(&chequering) = self.pending.split_off_first() {
                if let Some(stabiliser) =
                    self.stabiliser_if_first(chequering).filter(|own| self.classes.wants(own))
                {
                    let men = self.pieces.of(self.lister.placement());
                    return Ok(Some(self.classes.placement(men, chequering, &stabiliser)));
                }
            }
            self.budget.check()?;
            match self.lister.advance(&self.budget)? {
                Listed::Placement => (self.pending, self.pauses) = (self.classes.chequerings(), None),
                Listed::NotYet if !self.is_proved_empty() => {}
                Listed::NotYet | Listed::NoMore => return Ok(None),
            }
        }
    }
}

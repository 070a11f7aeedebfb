//! What engines and the planner say to each other.

use super::{Engine, Survey, bound, lines, rows, search, sweep};
use crate::algebra::{Polynomial, Powers, Random};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::{Budget, Share};

/// A way to count a model, and its price.
#[derive(Clone, Debug)]
pub(crate) struct Offer {
    pub method: Method,
    /// Estimated from counted steps of about a nanosecond, never from a clock.
    pub cost: f64,
    /// Estimated bytes.
    pub memory: f64,
    /// The structure that the engine found.
    pub reason: String,
}

impl Offer {
    /// The same offer at its true price, if a short trial shows that to be below `rival`.
    pub fn rehearsed(&self, survey: &Survey, rival: f64, budget: &Budget) -> Option<Self> {
        let Method::Sweep { order } = self.method else { return None };
        // Only covers, or a quota that leaves no line empty, put the estimate further out.
        let is_full = survey
            .covers
            .iter()
            .all(|(kind, covers)| survey.model.tallies[*kind].degrees.least >= covers[0].capacity);
        let may_win = !survey.model.covers.is_empty() || is_full || self.cost < 300.0 * rival;
        may_win.then(|| sweep::rehearse(survey, order, rival, budget))?
    }
}

/// An engine with its choices made. With the model, this fixes the units and what each one counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// Takes the slots in this one of the model's orders.
    Sweep {
        order: usize,
    },
    Lines(lines::Way),
    /// Splits into about this many units.
    Rows {
        units: usize,
    },
    /// The rows met in the middle, in this many units.
    Halves {
        units: usize,
    },
    /// Splits into about this many units.
    Search {
        units: usize,
    },
    /// A search for at most two pieces, which needs no bitsets.
    Couples,
    /// A sweep over the covers, by inclusion and exclusion.
    Sieve,
    /// Splits into about this many units.
    Bound {
        units: usize,
    },
}

impl Method {
    pub fn engine(&self) -> Engine {
        match self {
            Self::Sweep { .. } | Self::Sieve => Engine::Sweep,
            Self::Bound { .. } => Engine::Bound,
            Self::Lines(_) => Engine::Lines,
            Self::Rows { .. } | Self::Halves { .. } => Engine::Rows,
            Self::Search { .. } | Self::Couples => Engine::Search,
        }
    }

    /// Methods with different names are independent checks of each other.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Lines(way) => way.name(),
            Self::Halves { .. } => "rows (meeting in the middle)",
            Self::Sieve => "sweep (inclusion and exclusion)",
            _ => self.engine().name(),
        }
    }

    /// Whether the job is one unit, which one thread must do.
    pub fn is_indivisible(&self) -> bool {
        matches!(self, Self::Sweep { .. } | Self::Sieve | Self::Lines(_))
    }

    /// For each of these monomials, which must have placements, one of them uniformly. Nothing, if
    /// the method keeps no layers to draw from.
    pub fn draw(
        &self,
        model: &Model,
        targets: &[Powers],
        random: &mut Random,
        budget: &Budget,
    ) -> Option<Result<Vec<Vec<Slot>>>> {
        match *self {
            Self::Sweep { order } => Some(sweep::draw(model, &model.orders[order], targets, random, budget)),
            Self::Lines(lines::Way::Twins { order }) => {
                Some(lines::draw(model, order, targets, random, budget))
            }
            _ => None,
        }
    }

    pub fn job<'a>(&'a self, model: &'a Model, budget: &Budget) -> Result<Box<dyn Job + 'a>> {
        Ok(match *self {
            Self::Sweep { order } => Box::new(Whole(move |budget: &Budget, share: &mut Share| {
                sweep::count(model, &model.orders[order], budget, share)
            })),
            Self::Lines(ref way) => {
                Box::new(Whole(|budget: &Budget, share: &mut Share| lines::count(model, way, budget, share)))
            }
            Self::Rows { units } => Box::new(rows::Rows::new(model, units, budget)?),
            Self::Halves { units } => Box::new(rows::Halves::new(model, units)?),
            Self::Search { units } => Box::new(search::Search::new(model, units, budget)?),
            Self::Sieve => {
                Box::new(Whole(|budget: &Budget, share: &mut Share| sweep::sift(model, budget, share)))
            }
            Self::Bound { units } => Box::new(bound::Bound::new(model, units, budget)?),
            Self::Couples => Box::new(search::Couples::new(model)),
        })
    }
}

/// Work in numbered units. The sum over all units is the model's polynomial, within its quotas.
pub(crate) trait Job: Sync {
    fn units(&self) -> usize;

    /// The sum over some units, on one thread. A unit counts as progress when the next is asked
    /// for; a job of one unit fills `share` instead.
    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial>;
}

/// A job of one unit.
struct Whole<F>(F);

impl<F: Fn(&Budget, &mut Share) -> Result<Polynomial> + Sync> Job for Whole<F> {
    fn units(&self) -> usize {
        1
    }

    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial> {
        units.next().map_or_else(|| Ok(Polynomial::default()), |_| self.0(budget, share))
    }
}

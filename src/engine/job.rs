//! The interface between the engines and the planner. An engine makes an [`Offer`] of a [`Method`], and the
//! method that is chosen becomes a [`Job`], which the executor runs unit by unit.

use super::{Engine, Survey, bound, frontier, lines, ranked, rows, search, sweep};
use crate::algebra::{Extreme, Polynomial, Powers, Random};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::checkpoint::{Encode, Encoder};
use crate::run::{Budget, Share};

/// Units differ widely in cost, so each shard gets about this many, for its total to come near the mean.
/// Hand-set.
const UNITS_PER_SHARD: usize = 400;

/// The most units that a job is asked for, which bounds the size of its checkpoint. Hand-set.
const MOST_UNITS: f64 = (1 << 19) as f64;

/// The steps that a unit should take: enough to repay its bookkeeping, and at most about a second, so that a
/// run which is stopped loses little. Hand-set. Tests use tiny units, so that small problems are split too.
const UNIT_STEPS: std::ops::Range<f64> = if cfg!(test) { 1e2..1e3 } else { 2e4..1e9 };

/// A sweep is split among shards only if it takes more steps than this. Hand-set.
const MIN_STEPS_TO_SPLIT_SWEEP: f64 = UNIT_STEPS.end / 10.0;

/// The factor by which the estimate of a sweep is assumed to be too high at worst, unless the model has
/// covers or is packed full. It is hand-set, and dates from the first audit on `bench/planner.txt`.
const MOST_SWEEP_OVERESTIMATE: f64 = 300.0;

/// Among riders, a sweep's estimate is mostly at least this many times too high. That decides a close race in which
/// the dry run has been given up. Hand-set on rooks on triangles.
const USUAL_OVERESTIMATE_WITH_LINES: f64 = 2.0;

/// A method that can count a model, with its estimated cost.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Offer {
    pub method: Method,
    /// The estimated steps, each of about a nanosecond. They are counted, and never read from a clock.
    #[serde(with = "three_digits")]
    pub cost: f64,
    /// The estimated memory, in bytes.
    #[serde(with = "three_digits")]
    pub memory: f64,
    /// The structure that the engine found in the model, in words for the user.
    #[serde(skip)]
    pub reason: String,
}

/// Stores an estimate as text with three significant digits. All processors agree on those, and text can hold
/// an infinite estimate, which a JSON number cannot.
mod three_digits {
    use serde::de::{Deserialize, Deserializer, Error};

    pub fn serialize<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{number:.2e}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl Offer {
    /// The same offer, split into units that are short enough to checkpoint, and numerous enough to divide
    /// evenly among this many shards.
    pub fn for_shards(mut self, shards: usize) -> Self {
        let for_balance = if shards > 1 {
            ((UNITS_PER_SHARD * shards) as f64).min(self.cost / UNIT_STEPS.start)
        } else {
            0.0
        };
        let wanted = for_balance.max(self.cost / UNIT_STEPS.end).min(MOST_UNITS) as usize;
        match &mut self.method {
            Method::Rows { units }
            | Method::Halves { units }
            | Method::Search { units }
            | Method::Bound { units } => {
                *units = wanted.max(*units);
            }
            &mut Method::Sweep { order } if shards > 1 && self.cost > MIN_STEPS_TO_SPLIT_SWEEP => {
                self.method = Method::Seam { order, units: shards };
            }
            _ => {}
        }
        self
    }

    /// The same offer with a better estimate, such as a cost below `cost_to_beat` that a dry run has measured. Only a
    /// sweep has a dry run, which generates its states without their sums.
    pub fn after_dry_run(&self, survey: &Survey, cost_to_beat: f64, budget: &Budget) -> Option<Self> {
        let Method::Sweep { order } = self.method else { return None };
        if let Some(known) = sweep::from_known_states(survey) {
            return Some(known);
        }
        // The estimate can be too high by any factor if there are cover constraints, or if the quota leaves no clique
        // empty.
        let is_full = survey
            .clique_partitions
            .iter()
            .all(|(kind, partitions)| survey.model.tallies[*kind].degrees.least >= partitions[0].capacity);
        let may_win = !survey.model.cover_constraints.is_empty()
            || is_full
            || self.cost < MOST_SWEEP_OVERESTIMATE * cost_to_beat;
        let measured =
            may_win.then(|| sweep::dry_run(survey, order, self.cost, cost_to_beat, budget)).flatten();
        let has_lines = !survey.model.lines.is_empty() && survey.model.cover_constraints.is_empty();
        measured.or_else(|| {
            has_lines.then(|| Self { cost: self.cost / USUAL_OVERESTIMATE_WITH_LINES, ..self.clone() })
        })
    }
}

/// An engine with all its choices made. Together with the model, it fixes the units and what each one counts.
///
/// Checkpoints store a method, so its serialised names and its [`Self::name`] must never change. A new order
/// of slots, or a new split into units, must be a new method.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Method {
    /// A sweep that takes the slots in the order `model.orders[order]`.
    Sweep { order: usize },
    /// A sweep that is split at one layer, the *seam*. Each unit continues from its own share of that layer's
    /// states.
    Seam { order: usize, units: usize },
    /// One of the ways to count matchings.
    Lines(lines::Algorithm),
    /// Backtracking row by row, split into about this many units.
    Rows { units: usize },
    /// The rows engine's meet in the middle, split into this many units.
    Halves { units: usize },
    /// Backtracking over bitsets, split into about this many units.
    Search { units: usize },
    /// A search for at most two pieces, which needs no bitsets.
    #[serde(rename = "Couples")]
    Pairs,
    /// A sweep over the covers, by inclusion and exclusion.
    Sieve,
    /// Branch and bound, split into about this many units.
    Bound { units: usize },
    /// The product of the constraints' automata.
    Frontier { order: frontier::Order, sum: frontier::Sum },
    /// Glynn's formula, for a matrix of this order that includes so many rows and columns of ones.
    Permanent { order: usize, borders: [usize; 2] },
    /// Passes over ranked states.
    Ranked(ranked::Variant),
}

impl Encode for Method {
    fn encode(&self, encoder: &mut Encoder) {
        encoder.json(self);
    }
}

impl Method {
    pub fn engine(&self) -> Engine {
        match self {
            Self::Sweep { .. } | Self::Seam { .. } | Self::Sieve => Engine::Sweep,
            Self::Ranked(_) => Engine::Ranked,
            Self::Bound { .. } => Engine::Bound,
            Self::Frontier { .. } => Engine::Frontier,
            Self::Lines(_) | Self::Permanent { .. } => Engine::Lines,
            Self::Rows { .. } | Self::Halves { .. } => Engine::Rows,
            Self::Search { .. } | Self::Pairs => Engine::Search,
        }
    }

    /// The method's name, for the user and for checkpoints. Methods with different names are independent
    /// checks of each other.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Lines(way) => way.name(),
            Self::Ranked(variant) => variant.name(),
            Self::Halves { .. } => "rows (meeting in the middle)",
            Self::Permanent { .. } => "lines (permanent)",
            Self::Sieve => "sweep (inclusion and exclusion)",
            Self::Frontier { sum: frontier::Sum::Residues { .. }, .. } => "frontier (residues)",
            _ => self.engine().name(),
        }
    }

    /// The fact that the method relies on, in the form of [`Survey::optimal`].
    pub fn optimal(&self) -> Option<(usize, Extreme)> {
        let &Self::Frontier { sum: frontier::Sum::Optimal { kind, extreme }, .. } = self else { return None };
        Some((kind, extreme))
    }

    /// The model's polynomial, given the sum of all the units.
    pub fn finish(&self, model: &Model, sum: Polynomial, budget: &Budget) -> Result<Polynomial> {
        Ok(match *self {
            // The part that a shard or an estimate has would fail the check by the spare prime.
            Self::Ranked(variant) if budget.check_whole().is_ok() => variant.finish(model, sum, budget)?,
            Self::Frontier { sum: frontier::Sum::Residues { bits }, .. } => frontier::from_digits(&sum, bits),
            Self::Permanent { order, borders } => {
                let (kind, count) = (model.kind(0), lines::Permanent::finish(&sum, order, borders));
                Polynomial::monomial(model.power_of(kind, model.tallies[kind].degrees.least), count)
            }
            _ => sum,
        })
    }

    /// Whether the method will run on a GPU. A job of one unit does not, since it would be over before the
    /// kernel is compiled.
    pub fn takes_gpu(&self, budget: &Budget) -> bool {
        budget.wants_gpu() && matches!(self, Self::Rows { units: 2.. })
    }

    /// Whether a run takes the job's units one at a time. Such a method may use threads within a unit.
    pub fn is_indivisible(&self) -> bool {
        matches!(
            self,
            Self::Sweep { .. } | Self::Seam { .. } | Self::Sieve | Self::Lines(_) | Self::Frontier { .. }
        ) || matches!(self, Self::Ranked(variant) if variant.units() == 1)
    }

    /// How many times the mean the slowest of so many shards takes, roughly. Where a method is indivisible, each of them
    /// may have nearly all of the work to do.
    pub fn imbalance(&self, shards: usize) -> f64 {
        match self {
            Self::Ranked(variant) => variant.units().next_multiple_of(shards) as f64 / variant.units() as f64,
            _ if self.is_indivisible() => shards as f64,
            _ => 1.0,
        }
    }

    /// For each of the `targets`, draws a uniformly random placement with those numbers of pieces. Each
    /// target must have a placement. Returns `None` if the method keeps no tables to draw from.
    pub fn draw(
        &self,
        model: &Model,
        targets: &[Powers],
        random: &mut Random,
        budget: &Budget,
    ) -> Option<Result<Vec<Vec<Slot>>>> {
        match *self {
            Self::Sweep { order } => {
                Some(sweep::sample(model, &model.orders[order], targets, random, budget))
            }
            Self::Lines(lines::Algorithm::Twins { order }) => {
                Some(lines::sample(model, order, targets, random, budget))
            }
            Self::Frontier { order, sum: frontier::Sum::Exact } => {
                Some(frontier::sample(model, order, targets, random, budget))
            }
            _ => None,
        }
    }

    /// Prepares the method's work on a model.
    pub fn job<'a>(&'a self, model: &'a Model, budget: &Budget) -> Result<Box<dyn Job + 'a>> {
        Ok(match *self {
            Self::Sweep { order } => Box::new(sweep::Sweep::new(model, order, 1)),
            Self::Seam { order, units } => Box::new(sweep::Sweep::new(model, order, units)),
            Self::Lines(ref way) => Box::new(SingleUnit(|budget: &Budget, share: &mut Share| {
                lines::count(model, way, budget, share)
            })),
            Self::Rows { units } if self.takes_gpu(budget) => {
                Box::new(rows::OnGpus::new(rows::Rows::new(model, units, budget)?, budget)?)
            }
            Self::Rows { units } => Box::new(rows::Rows::new(model, units, budget)?),
            Self::Halves { units } => Box::new(rows::Halves::new(model, units)?),
            Self::Search { units } => Box::new(search::Search::new(model, units, budget)?),
            Self::Sieve => Box::new(SingleUnit(|_: &Budget, share: &mut Share| sweep::sieve(model, share))),
            Self::Bound { units } => Box::new(bound::Bound::new(model, units, budget)?),
            Self::Frontier { order, sum } => Box::new(frontier::Count { model, order, sum }),
            Self::Permanent { .. } => {
                Box::new(lines::Permanent::of(model).expect("it was offered for this model"))
            }
            Self::Pairs => Box::new(search::Pairs::new(model)),
            Self::Ranked(variant) => Box::new(ranked::Count::new(model, variant, budget)?),
        })
    }
}

/// Work in numbered units. The sum over all units is the model's polynomial, within its quotas.
pub(crate) trait Job: Sync {
    fn units(&self) -> usize;

    /// The number of threads that the job needs, if the executor is not to choose it.
    fn threads(&self) -> Option<usize> {
        None
    }

    /// A fingerprint of the split: numbers that change if the units come to mean anything else. A checkpoint
    /// whose fingerprint differs is refused.
    fn marks(&self) -> Vec<u64> {
        Vec::new()
    }

    /// If a unit counts the completions of a partial placement, each for all its symmetric images: the slots that
    /// are placed, and those that may be added.
    fn partial_placement(&self, _unit: usize) -> Option<(Vec<Slot>, Vec<Slot>)> {
        None
    }

    /// Sums some units on one thread. Between units, the job may hand its sum so far to `share`, which saves
    /// it. The result is the part that has not been handed over.
    fn sum(
        &self,
        units: &mut dyn Iterator<Item = usize>,
        budget: &Budget,
        share: &mut Share,
    ) -> Result<Polynomial>;
}

/// A job of one unit, which the function computes.
struct SingleUnit<F>(F);

impl<F: Fn(&Budget, &mut Share) -> Result<Polynomial> + Sync> Job for SingleUnit<F> {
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

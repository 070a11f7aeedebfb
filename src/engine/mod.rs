//! The engines, each a method of counting.
//!
//! An engine looks at a connected model, and either offers methods with their estimated costs or says why it
//! cannot take the model. The method that the planner chooses then splits its work into numbered units. No
//! engine recognises a famous problem: each recognises a structure, such as a narrow frontier or a full set
//! of rows.

mod bound;
mod cases;
mod enumerator;
mod frontier;
mod job;
mod lines;
mod lister;
mod local;
mod occupancy;
pub(crate) mod occupied_lines;
mod orbits;
mod ranked;
pub(crate) mod reference;
mod rows;
pub(crate) mod sat;
mod search;
mod simd;
mod sparse;
mod survey;
mod sweep;
mod transfer;
mod vector;

pub(crate) use bound::{
    FeasibilitySearch, FractionalSearch, best_assignment, count_by_sum, most_by_matching,
    orbit_representatives,
};
pub(crate) use cases::{CaseSearch, Cases};
pub(crate) use enumerator::{Enumerator, Listed};
pub(crate) use frontier::{OptimumPass, Outcome, Planned, Product};
pub(crate) use job::{Job, Method, Offer};
pub(crate) use lister::{Lister, lister};
pub(crate) use local::{LocalGoal, LocalSearch, find_locally, greedy};
pub(crate) use occupancy::Surroundings;
pub(crate) use occupied_lines::{
    Annealing, Armies, CaseClauses, Company, Incidence, LineNumber, MOST_FAMILIES, MOST_LINES, MOST_POINTS,
    Place, RiderCover,
};
pub(crate) use ranked::suits_ranked;
pub(crate) use sat::Found;
pub(crate) use sparse::SparseSearch;
pub(crate) use survey::Survey;
pub(crate) use sweep::{memory_lacked, sweep_has_room};
pub(crate) use transfer::PieceCount;

use crate::model::{Model, Sort};
use crate::run::Budget;

/// The steps that an engine takes to make its offers, for each entry of [`Model::constraint_size`]. A rough,
/// hand-set value.
const ESTIMATION_STEPS_PER_ENTRY: f64 = 100.0;

/// The further steps that branch and bound takes to make its offer, since it probes its search tree: a fixed
/// number, and so many for each pair of slots. Rough, hand-set values.
const BOUND_ESTIMATION_STEPS: f64 = 2e7;
const BOUND_ESTIMATION_STEPS_PER_PAIR: f64 = 50.0;

/// A method of counting. The planner picks one for each component, unless one is forced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Brute force: visits every placement, straight from the definitions. It suits only small problems.
    Reference,
    /// The transfer-matrix method, for peace and for covers that nothing blocks. It suits leapers and narrow
    /// boards.
    Sweep,
    /// Counts the matchings of a graph whose vertices are lines. It suits pieces that move along at most two
    /// families of lines, such as rooks and bishops.
    Lines,
    /// Backtracking row by row, with vector instructions. It suits problems with a piece on every row or
    /// nearly, such as n queens.
    Rows,
    /// Backtracking over bitsets. It suits few pieces, dense conflicts and mixed armies.
    Search,
    /// Branch and bound. It suits dominating sets of few pieces, pieces that block each other, and optima.
    Bound,
    /// A SAT solver. It finds optima, and does not count.
    Sat,
    /// Dynamic programming over a frontier, for any rules and for optima. It suits narrow boards, however they
    /// wind.
    Frontier,
    /// The transfer-matrix method with ranked states and vector instructions. It suits leapers on large squares and
    /// tori, at peace or covering.
    Ranked,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[
        Self::Reference,
        Self::Sweep,
        Self::Ranked,
        Self::Frontier,
        Self::Lines,
        Self::Rows,
        Self::Search,
        Self::Bound,
        Self::Sat,
    ];

    /// The engine's name in a request.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Sweep => "sweep",
            Self::Ranked => "ranked",
            Self::Frontier => "frontier",
            Self::Lines => "lines",
            Self::Rows => "rows",
            Self::Search => "search",
            Self::Bound => "bound",
            Self::Sat => "sat",
        }
    }

    /// The sorts of constraint that the engine accepts. It is `None` for an engine that asks each constraint
    /// itself, and so accepts all.
    fn sorts(self) -> Option<&'static [Sort]> {
        match self {
            Self::Lines => Some(&[Sort::Line, Sort::Pair, Sort::Factors]),
            Self::Rows | Self::Search => Some(Sort::CONFLICTS),
            Self::Sweep => Some(sweep::SORTS),
            Self::Ranked => Some(&[Sort::Line, Sort::Pair, Sort::Cover, Sort::Factors]),
            Self::Bound | Self::Frontier | Self::Sat | Self::Reference => None,
        }
    }

    /// Fails with the reason if the model has a sort of constraint that the engine does not accept.
    fn check_sorts(self, model: &Model) -> Result<(), String> {
        self.sorts()
            .and_then(|sorts| model.sort_outside(sorts))
            .map_or(Ok(()), |sort| Err(sort.demand().into()))
    }

    /// The methods by which the engine can count a connected model, or the reason why there is none.
    pub(crate) fn offers(self, survey: &Survey, budget: &Budget) -> Result<Vec<Offer>, String> {
        self.check_sorts(survey.model)?;
        match self {
            Self::Reference => Err("it works from the problem, not from a model".into()),
            Self::Sat => Err("it only finds optima".into()),
            Self::Bound => bound::offer(survey, budget).map(|offer| vec![offer]),
            Self::Sweep => sweep::offers(survey),
            Self::Ranked => ranked::offers(survey, budget),
            Self::Frontier => frontier::offers(survey, budget),
            Self::Lines => lines::offers(survey),
            Self::Rows => rows::offers(survey),
            Self::Search => search::offer(survey).map(|offer| vec![offer]),
        }
    }

    /// The approximate steps that [`Self::offers`] itself takes.
    pub(crate) fn estimation_cost(self, model: &Model) -> f64 {
        let probing = BOUND_ESTIMATION_STEPS + BOUND_ESTIMATION_STEPS_PER_PAIR * (model.len() as f64).powi(2);
        ESTIMATION_STEPS_PER_ENTRY * model.constraint_size() as f64
            + if self == Self::Bound { probing } else { 0.0 }
    }
}

impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

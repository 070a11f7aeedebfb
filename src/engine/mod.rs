//! The methods of counting. An engine says what it can serve and what that would cost, and then
//! splits the work into numbered units. None recognises a famous problem: they recognise structure.

mod job;
mod lines;
mod lister;
mod orbits;
pub(crate) mod reference;
mod rows;
pub(crate) mod sat;
mod search;
mod simd;
mod survey;
mod sweep;

pub(crate) use job::{Job, Method, Offer};
pub(crate) use lister::{Listed, Lister};
pub(crate) use survey::Survey;

/// A method of counting. The planner picks one for each component, unless one is forced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Visits every placement, straight from the definitions. For small problems.
    Reference,
    /// Dynamic programming over a frontier. For leapers and strips.
    Sweep,
    /// Counts matchings. For pieces that ride at most two lines.
    Lines,
    /// The vector kernel. For a piece on every row, or nearly.
    Rows,
    /// Backtracking over bitsets. For few pieces, dense conflicts and mixed armies.
    Search,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Reference, Self::Sweep, Self::Lines, Self::Rows, Self::Search];

    /// The name that `--engine` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Sweep => "sweep",
            Self::Lines => "lines",
            Self::Rows => "rows",
            Self::Search => "search",
        }
    }

    /// The ways in which the engine can count a connected model, or why there is none.
    pub(crate) fn offers(self, survey: &Survey) -> Result<Vec<Offer>, String> {
        match self {
            _ if !survey.model.has_only_conflicts() => Err("the rules ask for covers".into()),
            Self::Reference => Err("it works from the problem, not from a model".into()),
            Self::Sweep => sweep::offer(survey).map(|offer| vec![offer]),
            Self::Lines => lines::offers(survey),
            Self::Rows => rows::offer(survey).map(|offer| vec![offer]),
            Self::Search => search::offer(survey).map(|offer| vec![offer]),
        }
    }
}

impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

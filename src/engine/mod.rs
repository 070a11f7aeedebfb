//! The methods of counting.

pub(crate) mod reference;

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
}

impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

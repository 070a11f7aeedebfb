//! Which placements count as the same, and which symmetries they must have.

use super::{Family, Problem};

/// Which symmetries make two placements the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// Rotations and reflections.
    All,
    /// Rotations alone.
    Rotations,
    /// The shifts of a board whose edges are joined.
    Shifts,
    /// Permuting the colours of the pieces.
    Colours,
}

impl Group {
    /// Every choice.
    pub const ALL: &[Self] = &[Self::All, Self::Rotations, Self::Shifts, Self::Colours];

    /// Its name in a request.
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Rotations => "rotations",
            Self::Shifts => "shifts",
            Self::Colours => "colours",
        }
    }
}

/// Which placements count as the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Equivalence {
    /// Whether the placements of one orbit count once.
    pub distinct: bool,
    /// Whether each placement comes on both colourings of the board.
    pub chequered: bool,
    pub groups: Vec<Group>,
    /// The names of further symmetries, which generate the group together with the `groups`.
    pub generators: Vec<String>,
    /// If set, only the classes with this kind of symmetry count.
    pub kind: Option<String>,
    /// The names of the symmetries that must keep each placement.
    pub fixed: Vec<String>,
}

impl Default for Equivalence {
    fn default() -> Self {
        Self {
            distinct: false,
            chequered: false,
            groups: vec![Group::All],
            generators: Vec::new(),
            kind: None,
            fixed: Vec::new(),
        }
    }
}

macro_rules! equivalence_builders {
    ($($owner:ty),+) => {$(
        impl $owner {
            /// Counts, or lists, one placement of each class under the problem's symmetries.
            #[must_use]
            pub fn distinct(mut self) -> Self {
                self.equivalence.distinct = true;
                self
            }

            /// Counts the two ways to chequer the board apart.
            #[must_use]
            pub fn chequered(mut self) -> Self {
                self.equivalence.chequered = true;
                self
            }

            /// Takes only the symmetries of these groups, instead of [`Group::All`].
            #[must_use]
            pub fn with_group(mut self, groups: &[Group]) -> Self {
                self.equivalence.groups = groups.to_vec();
                self
            }

            /// Takes the group that these groups and these symmetries generate. A symmetry is named as
            /// [`symmetry`](crate::symmetry) names it: `flip-left-right`.
            #[must_use]
            pub fn with_generators(mut self, groups: &[Group], names: &[&str]) -> Self {
                self.equivalence.generators = names.iter().map(|&name| name.into()).collect();
                self.with_group(groups)
            }

            /// Counts, or lists, only the classes with exactly this kind of symmetry, such as `half turn`.
            #[must_use]
            pub fn distinct_with_symmetry(mut self, kind: &str) -> Self {
                self.equivalence.kind = Some(kind.into());
                self.distinct()
            }

            /// Takes only the placements that these symmetries keep, such as `rotate-90`.
            #[must_use]
            pub fn fixed_by(mut self, names: &[&str]) -> Self {
                self.equivalence.fixed = names.iter().map(|&name| name.into()).collect();
                self
            }
        }
    )+};
}

equivalence_builders!(Problem, Family);
